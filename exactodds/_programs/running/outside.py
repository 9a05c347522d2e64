"""Everything that existed before the call. The program gets copies, which it may read but not change."""

from __future__ import annotations

import builtins
import enum
import functools
import importlib
import itertools
import random
import secrets
import sys
import time
from collections import ChainMap, Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from types import BuiltinMethodType, FunctionType, MethodDescriptorType, ModuleType
from typing import Any

from exactodds._programs.compiling.assembly import Surroundings
from exactodds._programs.compiling.routines import Routine
from exactodds._programs.compiling.source import source_of
from exactodds._programs.compiling.statements import compiled
from exactodds._programs.run import ProgramRun, is_numpy, is_plain
from exactodds._programs.running import classes, library, substitutes
from exactodds._programs.running.draws import Chooser
from exactodds._programs.running.frames import Closure, Nesting
from exactodds._programs.signals import Refused, Rethink

_MODULES = {"random", "secrets", "time", "math", "itertools", "collections", "numpy", "numpy.random", "statistics"}
CHANGES = (
    "It changes {}, which outlives the game, so one game could affect the next. Make that inside the function, or "
    "work on a copy, as in deck = list(DECK)."
)


def _ignored(*arguments: Any, **keywords: Any) -> None:
    """Printing and pausing, which change no outcome."""


class ModuleView:
    """A module, whose names are admitted one by one as they are used."""

    def __init__(self, module: ModuleType, outside: Outside) -> None:
        self.__module, self.__outside = module, outside

    def __getattr__(self, name: str) -> Any:
        module, outside = self.__module, self.__outside
        if (id(vars(module)), name) in outside.run.plan.assigned:
            return outside.shared(id(vars(module)), name)
        value = outside.admit(getattr(module, name), f"{module.__name__}.{name}")
        # Only the user's own modules can turn out to have names that the game assigns.
        return vars(self).setdefault(name, value) if library.is_library_file(vars(module).get("__file__")) else value


class OuterNames(dict[str, Any]):
    """A function's outer names. One that the program assigns belongs to the run, and starts with no value."""

    def __init__(self, outside: Outside, function: FunctionType) -> None:
        self.outside, self.home, cells = outside, id(function.__globals__), {}
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # it has no value yet
                cells[name] = cell.cell_contents
        self.real = ChainMap(cells, function.__globals__, vars(builtins))

    def __missing__(self, name: str) -> Any:
        run = self.outside.run
        if (self.home, name) in run.plan.assigned and name not in self.real.maps[0]:
            return self.outside.shared(self.home, name)
        if name not in self.real:
            raise NameError(f"name {name!r} is not defined")
        return self.setdefault(name, self.outside.admit(self.real[name], name))

    def assign(self, name: str, value: Any) -> None:
        self.outside.run.shared[self.home, name] = value


class Outside:
    """The copies. `names` has what each is called, by its `id`, and `constants` keeps them alive."""

    def __init__(
        self, machine: Nesting, run: ProgramRun, chooser: Chooser, guards: Callable[[], dict[str, Any]]
    ) -> None:
        self.machine, self.run, self.chooser, self.guards = machine, run, chooser, guards
        self.names: dict[int, str] = {}
        self.constants: dict[int, Any] = {}
        self.classes: set[type] = set()
        self.results: dict[Any, Any] = {}
        """What the program's helpers give, which holds as long as their outer names are constants."""
        self._copies: dict[int, tuple[Any, Any]] = {}
        self._scopes: list[OuterNames] = []
        self.remember(chooser, chooser, "the generator")

    def remember(self, original: Any, copy: Any, name: str) -> Any:
        self._copies[id(original)] = original, copy
        self.names.setdefault(id(copy), name)
        self.constants[id(copy)] = copy
        return copy

    def shared(self, home: int, name: str) -> Any:
        """A global that the game assigns, by the `id` of its module's names."""
        if (home, name) not in self.run.shared:
            raise Refused(
                f"It reads {name}, which the game also changes, so one game could affect the next. "
                "Give it its first value inside the function."
            )
        return self.run.shared[home, name]

    def original(self, value: Any) -> Any:
        if value is self.chooser:
            return random.Random()
        return next((original for original, copy in self._copies.values() if copy is value), value)

    def admit(self, value: Any, name: str) -> Any:
        if id(value) in self._copies:
            return self._copies[id(value)][1]
        if isinstance(value, enum.Enum):
            self.admit(type(value), name)
        if is_plain(value) and not isinstance(value, tuple):
            return value
        try:
            copy = self._definition(value, name) if callable(value) else self._data(value, name)
        except Exception:
            # The program must not take it for an error of its own.
            raise library.unknown(name) from None
        return self.remember(value, copy, name)

    def substitute(self, name: str) -> Closure:
        function = getattr(substitutes, name)
        if id(function) not in self._copies:
            self.remember(function, self._closure(function, is_ours=True), name)
        return self._copies[id(function)][1]

    def imported(self, name: str) -> Any:
        if name not in _MODULES and name not in sys.modules:
            raise Refused(f"Importing {name} would run its code. Import it at the top of the file.")
        return self.admit(importlib.import_module(name), name)

    def _definition(self, value: Any, name: str) -> Any:
        if value is print or value is time.sleep:
            return _ignored
        if value in (random.Random, random.SystemRandom):
            return self.chooser.unseeded
        if value in (itertools.count, itertools.cycle, itertools.repeat):
            return self.substitute(value.__name__)
        if value is secrets.randbelow:
            return self.chooser.randrange
        if value is getattr(sys.modules.get("numpy.random"), "default_rng", None):
            return self._numpy_chooser("Generator").unseeded
        if library.is_allowed(value) or (
            type(value) is MethodDescriptorType and library.is_allowed(value.__objclass__)
        ):
            return value
        if type(value) is functools.partial:
            function, arguments, keywords = self.admit((value.func, value.args, value.keywords), name)
            return functools.partial(function, *arguments, **keywords)
        owner = getattr(value, "__self__", None)
        if (
            owner is not None
            and not isinstance(owner, ModuleType)
            and (type(value) is BuiltinMethodType or hasattr(value, "__func__"))
        ):
            return getattr(self.admit(owner, name), value.__name__)
        if not isinstance(value, type | FunctionType):
            return self._data(value, name)
        if library.is_library(value):
            raise library.unknown(name, value)
        if isinstance(value, FunctionType):
            return self._closure(value, is_ours=False)
        if issubclass(value, enum.Enum):
            classes.require_harmless(value, lambda each: is_plain(each) or each is value)
            return value
        twin = classes.twin_of(value, self.admit, lambda twin: self.remember(value, twin, name))
        self.classes.add(twin)
        return twin

    def _numpy_chooser(self, kind: str) -> Any:
        from exactodds._programs.running.numpy_draws import CHOOSERS  # NumPy is slow to load

        if id(CHOOSERS[kind]) not in self._copies:
            self.remember(CHOOSERS[kind], CHOOSERS[kind](self.chooser.dealer), "the generator")
        return self._copies[id(CHOOSERS[kind])][1]

    def _data(self, value: Any, name: str) -> Any:
        kind = type(value)
        if kind is ModuleType:
            return ModuleView(value, self)
        if kind in (random.Random, random.SystemRandom):
            return self.chooser
        if kind.__module__.startswith("numpy.random") and kind.__name__ in ("Generator", "RandomState"):
            return self._numpy_chooser(kind.__name__)
        if is_numpy(value) and kind.__name__ == "ndarray" and not value.dtype.hasobject:
            copy = value.copy()
            copy.flags.writeable = False
            return copy
        if kind in (set, frozenset):
            members = [self.admit(member, name) for member in value]
            # A copy of a set may have another order, so one that holds only plain values is read as it is.
            is_as_it_was = all(map(is_plain, value)) and list(map(type, value)) == list(map(type, members))
            return value if is_as_it_was else kind(members)
        if isinstance(value, tuple) and (kind is tuple or not library.is_library(kind)):
            return tuple.__new__(self.admit(kind, name), [self.admit(part, name) for part in value])
        if kind in (list, deque):
            copy = self.remember(value, [] if kind is list else deque(maxlen=value.maxlen), name)
            copy.extend(self.admit(part, name) for part in value)
            return copy
        if kind in (dict, Counter, OrderedDict, defaultdict):
            copy = self.remember(
                value, kind(self.admit(value.default_factory, name)) if kind is defaultdict else kind(), name
            )
            for key, part in value.items():
                copy[self.admit(key, name)] = self.admit(part, name)
            return copy
        if library.is_library(kind):
            raise library.unknown(name, value if callable(value) else kind)
        copy = self.remember(value, object.__new__(self.admit(kind, name)), name)
        attributes: Any = object.__getstate__(value) or {}
        for part in attributes if isinstance(attributes, tuple) else [attributes]:
            vars(copy).update({key: self.admit(each, f"{name}.{key}") for key, each in (part or {}).items()})
        return copy

    def _closure(self, function: FunctionType, *, is_ours: bool) -> Closure:
        @functools.cache
        def routine() -> Routine:
            source, names = source_of(function), OuterNames(self, function)
            file, namespace = function.__code__.co_filename, {**self.guards(), "G": names}
            self._scopes.append(names)
            return compiled(source.node, Surroundings(names.real, namespace, file, source.owner, is_ours))

        def defaults() -> tuple[Any, Any]:
            name = f"a default value of {function.__name__}"
            return self.admit(function.__defaults__, name), self.admit(function.__kwdefaults__, name)

        return Closure(self.machine, function.__name__, lambda: self._noted(routine(), function), (), defaults)

    def _noted(self, routine: Routine, function: FunctionType) -> Routine:
        """Tell the plan what a routine changes. States that were saved without knowing that are out of date."""
        plan, assigned = self.run.plan, {(id(function.__globals__), name) for name in routine.assigns}
        changed = {name for name in routine.growing | routine.stores if not name.startswith("$")}
        plan.falling |= routine.falling
        if not assigned <= plan.assigned:
            plan.assigned |= assigned
            for cache in (self.results, *self._scopes):
                cache.clear()
        elif routine.is_ours or changed <= plan.growing:
            return routine
        plan.growing |= changed
        raise Rethink
