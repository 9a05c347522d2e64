"""Every public name, found as a user would find it."""

import importlib
import inspect
import pkgutil

import exactodds
import exactodds.games

GAMES = [f"exactodds.games.{game.name}" for game in pkgutil.iter_modules(exactodds.games.__path__)]
MODULES = ["exactodds", *GAMES, "exactodds.textbook", "exactodds.errors", "exactodds.authoring"]


def _members(kind):
    """The names that a class has from this package, and not from `Mapping` or `Exception`."""
    owners = [owner for owner in kind.__mro__ if owner.__module__.startswith("exactodds")]
    return sorted({name for owner in owners for name in vars(owner) if not name.startswith("_")})


def _walk():
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            path, value = f"{module.__name__}.{name}", getattr(module, name)
            yield path, value
            if inspect.isclass(value):
                yield from ((f"{path}.{member}", getattr(value, member)) for member in _members(value))


NAMES = dict(_walk())
CALLS = {
    path: value
    for path, value in NAMES.items()
    if ((inspect.isfunction(value) or inspect.ismethod(value)) and value.__name__ != "<lambda>")
    or (inspect.isclass(value) and not issubclass(value, Exception))
}


def parameters(call):
    """What a caller may pass. A class that only other calls build takes private fields, or nothing."""
    every = inspect.signature(call).parameters.values()
    return [each for each in every if each.name != "self" and not (inspect.isclass(call) and each.name[0] == "_")]


def spelled(parameter):
    return {parameter.VAR_POSITIONAL: "*", parameter.VAR_KEYWORD: "**"}.get(parameter.kind, "") + parameter.name
