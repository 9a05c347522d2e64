"""The code in a transcript, without its prompts and its output."""

import ast
import doctest
import inspect
import pkgutil
import re
import textwrap

from slicing import unknown_names

_PUBLIC = ("exactodds", "exactodds.games", "exactodds.authoring", "exactodds.errors")


def commands(text, prompt=""):
    """Comments go too, since zsh and cmd would pass them to the command."""
    lines = re.findall(rf"(?m)^{re.escape(prompt)}((?:.*\\\n)*.+)", text)
    bare = (re.match(r"""(?:'[^']*'|"[^"]*"|(?!(?:^|\s)#).)*""", line, re.DOTALL)[0].rstrip() for line in lines)
    return "\n".join(filter(None, bare))


def _statement(example):
    """At the prompt a value is shown, and in a script it has to be printed."""
    source = re.sub(r"\s*# doctest:.*", "", example.source).rstrip()
    if example.exc_msg:
        return f"try:\n{textwrap.indent(source, '    ')}\nexcept Exception as error:\n    print(error)"
    match ast.parse(source).body:
        case [ast.Expr() as shown] if example.want and not source.startswith("print("):
            value = ast.get_source_segment(source, shown)
            return source.replace(value, f"print({value})", 1)
    return source


def script(text):
    """None if a line is there only to be looked at."""
    examples = doctest.DocTestParser().get_examples(text)
    return (
        None if any(doctest.SKIP in example.options for example in examples) else "\n".join(map(_statement, examples))
    )


def _home(name, value, owner):
    """The public module that has it. Every game has a `table`, so the name alone does not say."""
    parts = owner.split(".")
    for place in (*_PUBLIC, *(".".join(parts[:count]) for count in range(1, len(parts) + 1))):
        home = pkgutil.resolve_name(place)
        if inspect.ismodule(home) and hasattr(home, name) and (value is None or getattr(home, name) is value):
            return place
    foreign = getattr(value, "__module__", "exactodds")
    return None if foreign.startswith("exactodds") else foreign


def imports(code, owner):
    """The lines that give a docstring's example the names that doctest takes from its module."""
    if not (names := sorted(unknown_names(code))):
        return []
    documented = pkgutil.resolve_name(owner)
    module = inspect.getmodule(getattr(documented, "fget", None) or getattr(documented, "func", documented))
    lines, wanted = [], {}
    for name in names:
        value = getattr(module, name, None)
        if inspect.ismodule(value) and not value.__name__.startswith("exactodds."):
            lines.append(f"import {value.__name__}" + f" as {name}" * (value.__name__ != name))
        elif home := _home(name, value, owner):
            wanted.setdefault(home, []).append(name)
    return lines + [f"from {home} import {', '.join(names)}" for home, names in sorted(wanted.items())]
