"""A program's values and draws, written as its author would write them."""

from __future__ import annotations

import ast
import enum
import itertools
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from exactodds._distributions.runs import in_order
from exactodds._kernels.digits import brief
from exactodds._programs.compiling.routines import Does
from exactodds._programs.run import Drawn, is_numpy
from exactodds._programs.running import library
from exactodds._programs.standins.alike import Token
from exactodds._programs.standins.base import Abstract
from exactodds._programs.standins.cards import DealtCard
from exactodds._programs.standins.counters import is_count
from exactodds._programs.standins.lumps import OneOf
from exactodds._programs.standins.uniforms import Words

_ITEMS, _LETTERS, _CALL = 8, 48, 26
_OF_A_HAND = ("set", "sorted", "sum", "max", "min", "Counter")
_GENERATOR = re.compile(r"^(np\.|numpy\.|self\.)?(random|rng)\.")


def cut(text: str, most: int = _LETTERS) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _strung(parts: Sequence[Any], depth: int) -> str:
    shown = [show(part, depth + 1) for part in parts[: _ITEMS + 1]]
    return ", ".join(shown if len(parts) <= _ITEMS else [*shown[:3], "…", show(parts[-1], depth + 1)])


def show(value: Any, depth: int = 0) -> str:
    """This calls none of the program's own methods. What is not known, or not kept, is a question mark."""
    if type(value) is DealtCard and not value.is_down:
        return show(value.value, depth)
    if type(value) is OneOf:
        return value.called or "{" + _strung(list(dict.fromkeys(value.values)), depth) + "}"
    if isinstance(value, Abstract) or depth > 3:
        return value.spread.name(value.number) if type(value) is Token else "?"
    if isinstance(value, enum.Enum):
        return value.name
    if is_numpy(value) and hasattr(value, "tolist"):
        return show(value.tolist(), depth)
    if isinstance(value, Words | Fraction):
        return str(value)
    if isinstance(value, dict):
        return (
            "{"
            + _strung([Words(f"{show(key, depth)}: {show(each, depth + 1)}") for key, each in value.items()], depth)
            + "}"
        )
    if isinstance(value, set | frozenset):
        return "{" + _strung(sorted(value, key=lambda each: (len(show(each)), show(each))), depth) + "}"
    if isinstance(value, list) and len(value) > _ITEMS:
        runs = [(text, len(list(run))) for text, run in itertools.groupby(show(part, depth + 1) for part in value)]
        if len(runs) <= _ITEMS // 2:
            return " + ".join(f"[{text}]" + f"*{count}" * (count > 1) for text, count in runs)
    if isinstance(value, tuple | list) or type(value).__name__ == "deque":
        return ("({})" if isinstance(value, tuple) else "[{}]").format(_strung(list(value), depth))
    if not library.is_library(type(value)):
        return f"{type(value).__name__}({_strung(list(vars(value).values()), depth)})"
    return (
        brief(value, _LETTERS)
        if isinstance(value, int | float | str | range | None)
        else getattr(value, "__name__", "…")
    )


def written(node: ast.AST | None) -> str:
    return "" if node is None else cut(ast.unparse(node))


def _briefly(node: ast.AST) -> str:
    """An expression, without the generator's name, and without the arguments of a call if they are long."""
    text = _GENERATOR.sub("", ast.unparse(node))
    if len(text) <= _CALL or not isinstance(node, ast.Call):
        return cut(text, _CALL)
    callee = node.func
    if isinstance(callee, ast.Attribute) and not isinstance(callee.value, ast.Name | ast.Attribute):
        return f"the array's {callee.attr}"
    return _GENERATOR.sub("", ast.unparse(callee)) + "(…)"


def drawn_by(drawn: Drawn) -> str:
    """What a draw is called: the variable that it goes to, or else what the program wrote for it."""
    instruction, lot, _ = drawn
    if lot.called:
        return lot.called
    node: Any = instruction.node
    name = "" if instruction.routine.is_ours else instruction.routine.variables.get(instruction.target)
    if instruction.routine.is_ours or node is None:
        return name or "the draw"
    function = getattr(node.func, "attr", getattr(node.func, "id", "")) if isinstance(node, ast.Call) else ""
    if function == "shuffle" and node.args:
        return written(node.args[0])
    if lot.of_cards == "hand":
        hand = node.args[0] if function in _OF_A_HAND else node.func.value if function in ("count", "sort") else None
        return hand.id if isinstance(hand, ast.Name) else "the hand"
    if lot.of_cards and function not in ("pop", "popleft", "next") and instruction.does is not Does.NEXT:
        looked_at = [each for each in ast.walk(node) if isinstance(each, ast.Subscript)]
        return (name if looked_at == [node] else "") or (_briefly(looked_at[0]) if len(looked_at) == 1 else "the item")
    return name or _briefly(node)


def either(values: Sequence[Any]) -> str:
    """As in "2, 3 or 12", and "4 to 6"."""
    parts = [show(value) for value in values[: _ITEMS + 1]]
    if len(values) > 2 and all(map(is_count, values)):
        runs: list[Any] = in_order([(int(value), int(value)) for value in values])
        parts = [text for a, b in runs for text in ([f"{a} to {b}"] if b - a > 2 else map(str, range(a, b + 1)))]
    if len(parts) > _ITEMS:
        parts = [*parts[:3], "…", show(values[-1])]
    return " or ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def stated(*alike: Drawn) -> str:
    """That a draw went a certain way, or one of several, as in "roll = 4"."""
    lot, name = alike[0].lot, drawn_by(alike[0])
    if lot.say is not None:
        return " or ".join(lot.say(name, drawn.place) for drawn in alike)
    groups = [drawn.lot.groups[drawn.place] if drawn.lot.groups else [drawn.lot.values[drawn.place]] for drawn in alike]
    return f"{name} = {either([value for group in groups for value in group])}"


def told(draws: Sequence[Drawn]) -> list[str]:
    """The draws of a run, in order. A name that comes again at once is not repeated."""
    said, last = list[str](), ""
    for text in filter(None, map(stated, draws)):
        name, sign, value = text.partition(" = ")
        is_again = sign and name == last and len(said[-1]) < _LETTERS
        said[len(said) - bool(is_again) :], last = [f"{said[-1]}, then {value}" if is_again else text], name
    return said


def course(draws: Sequence[Drawn]) -> str:
    said = told(draws)
    return "; ".join(said if len(said) <= _ITEMS else [*said[:4], "…", *said[-2:]])
