"""A problem as text: a call of the public API, walked over Python's syntax tree and never executed."""

from __future__ import annotations

import ast
import inspect
import operator
import re
import warnings
from collections.abc import Callable
from types import ModuleType
from typing import Any

import sympy as sp

from exactodds._arguments.events import unknown
from exactodds._claims import allowed
from exactodds._derivation.derivation import Derivation, MatrixDerivation
from exactodds._derivation.table import Table
from exactodds._distributions.distribution import Distribution
from exactodds._expressions import operations
from exactodds._expressions.parsing import CONSTANTS
from exactodds._expressions.reader import read, read_form
from exactodds._kernels import limits
from exactodds._kernels.digits import brief
from exactodds._steps.step import Step
from exactodds.errors import ExactOddsError, InputError

_ADVICE = 'Write a call such as dice("2d6").at_least(10), with any percentage in quotes.'
_STRAIGHT = str.maketrans("“”„‘’\u00a0\u3000（），", '"""\'\'  (),')
_SIGNS = str.maketrans({"^": "**", "−": "-", "–": "-", "×": "*", "÷": "/"})
_OPERATORS: dict[type, tuple[Callable[[Any, Any], Any], Callable[[Any, Any], Any] | None]] = {
    ast.Add: (operator.add, lambda a, b: operations.subtract(a, -b)),
    ast.Sub: (operator.sub, operations.subtract),
    ast.Mult: (operator.mul, lambda a, b: operations.multiply([a, b])),
    ast.Div: (operator.truediv, operations.divide),
    ast.Pow: (operator.pow, operations.power),
    ast.MatMult: (operator.matmul, None),
}
"""How each works on models, and on plain numbers."""

_MISUSE = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


def _plain(number: Any) -> Any:
    return int(number) if isinstance(number, sp.Integer) else number


def _size(value: Any) -> int:
    """The items in a literal, however they are nested."""
    inner = (
        [*value, *value.values()] if isinstance(value, dict) else value if isinstance(value, list | tuple | set) else ()
    )
    return 1 + sum(map(_size, inner))


class _Walker:
    def __init__(self, text: str) -> None:
        self.text = text

    def quoted(self, node: ast.AST) -> str:
        return brief(ast.get_source_segment(self.text, node) or self.text)

    def value(self, node: ast.AST) -> Any:
        try:
            return getattr(self, f"_{type(node).__name__.lower()}")(node)
        except ExactOddsError:
            raise
        except _MISUSE:
            raise InputError(
                f"In {self.quoted(node)} a part is of the wrong kind. Check it against the manual."
            ) from None

    def _constant(self, node: ast.Constant) -> Any:
        if isinstance(node.value, float):
            return _plain(
                read((ast.get_source_segment(self.text, node) or "").replace("_", "").replace(".e", "e").rstrip("."))
            )
        if node.value is None or isinstance(node.value, int | str):
            return node.value
        raise InputError(f"A problem cannot hold {self.quoted(node)}. {_ADVICE}")

    def _name(self, node: ast.Name) -> Any:
        if node.id in allowed.NAMES or node.id in allowed.MODULES:
            return allowed.lookup(node.id)
        return sp.oo if node.id == "oo" else CONSTANTS.get(node.id, sp.Symbol(node.id))

    def _known(self, node: ast.expr) -> Any:
        """What is called or asked for an attribute, which a symbol cannot be."""
        if isinstance(node, ast.Name) and node.id not in (*allowed.NAMES, *allowed.MODULES):
            raise unknown("function or game", node.id, [*allowed.MODULES, *allowed.NAMES])
        return self.value(node)

    def _attribute(self, node: ast.Attribute) -> Any:
        return _plain(allowed.attribute(self._known(node.value), node.attr))

    def _items(self, nodes: list[ast.expr]) -> list[Any]:
        items: list[Any] = []
        for node in nodes:
            value = self.value(node.value if isinstance(node, ast.Starred) else node)
            if isinstance(node, ast.Starred) and not isinstance(value, list | tuple):
                raise InputError(f"Only a list can be spread with *, and {self.quoted(node)} is none. Write *[...].")
            items += value if isinstance(node, ast.Starred) else [value]
            limits.require(len(items), limits.PROBLEM_ITEMS, "A list has {} items", "Use fewer.")
        return items

    def _list(self, node: ast.List) -> Any:
        return self._items(node.elts)

    def _tuple(self, node: ast.Tuple) -> Any:
        return tuple(self._items(node.elts))

    def _set(self, node: ast.Set) -> Any:
        return set(self._items(node.elts))

    def _dict(self, node: ast.Dict) -> Any:
        keys = [key for key in node.keys if key is not None]
        mapping = dict(zip(map(self.value, keys), map(self.value, node.values), strict=True))
        if len(mapping) < len(keys):
            raise InputError(f"{self.quoted(node)} has a key twice, so one entry would be lost. Merge them.")
        return mapping

    def _call(self, node: ast.Call) -> Any:
        function = self._known(node.func)
        if not (inspect.isroutine(function) or isinstance(function, type)):
            raise InputError(f"{self.quoted(node.func)} cannot be called. Leave out the brackets after it.")
        arguments, options = self._items(node.args), {word.arg or "": self.value(word.value) for word in node.keywords}
        if len(options) < len(node.keywords):
            raise InputError(f"{self.quoted(node)} gives one keyword twice. Keep one.")
        if function is not range:
            signature = inspect.signature(function)
            try:
                signature.bind(*arguments, **options)
            except TypeError as error:
                takes = [name + "=" * (p.kind is p.KEYWORD_ONLY) for name, p in signature.parameters.items()]
                raise InputError(f"In {self.quoted(node)}: {error}. It takes ({', '.join(takes)}).") from None
        return _plain(function(*arguments, **options))

    def _subscript(self, node: ast.Subscript) -> Any:
        owner, key = self._known(node.value), self.value(node.slice)
        if isinstance(owner, Distribution):
            return owner.probability(key)
        if not isinstance(owner, Table | MatrixDerivation | dict | list | tuple):
            raise InputError(f"{self.quoted(node.value)} has no entries to index. Index a table or a distribution.")
        return _plain(owner[key])

    def _unaryop(self, node: ast.UnaryOp) -> Any:
        value = self.value(node.operand)
        return value if isinstance(node.op, ast.UAdd) else -value

    def _binop(self, node: ast.BinOp) -> Any:
        run = [node]
        while isinstance(run[-1].left, ast.BinOp):  # a long sum is a deep tree
            run.append(run[-1].left)
        result = self.value(run[-1].left)
        for link in reversed(run):
            result = self._apply(link, result, self.value(link.right))
        return result

    def _apply(self, node: ast.BinOp, left: Any, right: Any) -> Any:
        on_models, on_numbers = _OPERATORS[type(node.op)]
        if any(isinstance(side, Derivation | Distribution) for side in (left, right)):
            if not any(isinstance(side, list | tuple) for side in (left, right)):
                return on_models(left, right)
        elif isinstance(left, list) and isinstance(right, list) and isinstance(node.op, ast.Add):
            return left + right
        elif isinstance(node.op, ast.Mult) and {type(left), type(right)} == {list, int}:
            items, copies = (left, right) if isinstance(left, list) else (right, left)
            limits.require(
                (_size(items) - 1) * copies, limits.PROBLEM_ITEMS, "A list would have {} items", "Use fewer."
            )
            return items * copies
        elif on_numbers is not None:
            return _plain(read(on_numbers(read(left), read(right))))
        raise InputError(f"The two sides of {self.quoted(node)} cannot be combined so. {_ADVICE}")


def _require_allowed(tree: ast.Expression, walker: _Walker) -> None:
    """Refuse the whole text before any of it is worked out."""
    pending: list[tuple[ast.AST, int]] = [(tree.body, 1)]
    while pending:
        node, depth = pending.pop()
        limits.require(depth, limits.NESTING, "The problem is nested {} deep", "Use fewer brackets.")
        known = hasattr(walker, f"_{type(node).__name__.lower()}") or isinstance(node, ast.Starred | ast.keyword)
        sign = getattr(node, "op", None)
        name = getattr(node, "id", None) or getattr(node, "attr", None) or getattr(node, "arg", None) or ""
        if name.startswith("_"):
            raise InputError(f"{brief(name)} is a private name, which a problem cannot use. {_ADVICE}")
        if not known or not (sign is None or type(sign) in (*_OPERATORS, ast.UAdd, ast.USub)):
            cure = (
                "For an event use a set, a range, at_least or at_most."
                if isinstance(node, ast.Lambda | ast.Compare)
                else _ADVICE
            )
            raise InputError(
                f"A problem holds only numbers, text, arithmetic and calls, not {walker.quoted(node)}. {cure}"
            )
        for child in ast.iter_child_nodes(node):
            in_run = isinstance(node, ast.BinOp) and child is node.left and isinstance(child, ast.BinOp)
            if isinstance(child, ast.expr | ast.keyword):
                pending.append((child, depth + (not in_run)))


def _parse(problem: str) -> tuple[ast.Expression, _Walker]:
    limits.require(len(problem), limits.PROBLEM_LENGTH, "The problem has {} characters", "Shorten it.")
    pieces = re.split(
        r"""("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')""",
        problem if '"' in problem and "“" not in problem else problem.translate(_STRAIGHT),
    )
    outside = (re.sub(r"\b(?:eo|exactodds)\.(?:games\.)?", "", piece.translate(_SIGNS)) for piece in pieces[::2])
    pieces[::2] = [re.sub(r"\s", " ", piece) for piece in outside]
    text = "".join(pieces).strip()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Python's own advice on its syntax
            if "#" in "".join(pieces[::2]):
                raise SyntaxError("a # would hide the rest")
            return ast.parse(text, mode="eval"), _Walker(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        fault = "it is empty" if not text else str(getattr(error, "msg", "it is nested too deep")).split(";")[0]
        raise InputError(f"Cannot read the problem {brief(problem)}: {fault}. {_ADVICE}") from None


def _as_derivation(value: Any, text: str) -> Derivation:
    """Plain arithmetic, shown as it was written if the number reader can read it."""
    try:
        forms = [read_form(text)] * (read(text) == value)
    except ExactOddsError:
        forms = []
    return Derivation(f"The value of {brief(text)[1:-1]}", [Step("Work it out.", None, *forms, value)])


def derive_problem(problem: str) -> Derivation | Table:
    """What a problem asks for. A distribution gives its table."""
    if problem.strip().casefold().startswith("mosteller"):
        return allowed.lookup("textbook").solve(problem.replace("–", "-"))
    tree, walker = _parse(problem)
    _require_allowed(tree, walker)
    result = walker.value(tree.body)
    if isinstance(result, Derivation | Table | Distribution):
        return result.table() if isinstance(result, Distribution) else result
    is_number = type(result) is int or isinstance(result, sp.Expr)
    if is_number and not (isinstance(tree.body, ast.Name) and result.is_Symbol):
        return _as_derivation(read(result, infinite=True), walker.text)
    questions = allowed.attributes(result)
    if inspect.isroutine(result) or questions:
        cure = f"Go on with one of: .{', .'.join(questions)}." if questions else "Call it, with brackets."
        kind = "game" if isinstance(result, ModuleType) else "model" if questions else "function"
        raise InputError(f"{brief(problem)} names a {kind} but asks nothing. {cure}")
    raise InputError(f"{brief(problem)} has no number for its answer. {_ADVICE}")


def solve_problem(problem: str) -> Derivation:
    """The one value that a problem asks for."""
    result = derive_problem(problem)
    if not isinstance(result, Derivation) or isinstance(result, MatrixDerivation):
        raise InputError(f"{brief(problem)} has many values. Pick one with [...], or ask a question such as .mean().")
    return result
