"""The value of a problem's text, found by walking Python's syntax tree. Nothing is executed."""

from __future__ import annotations

import ast
import inspect
import operator
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import reduce
from types import MappingProxyType
from typing import Any

import sympy as sp

from exactodds._arguments.events import unknown
from exactodds._claims import allowed
from exactodds._claims.syntax import ADVICE, Sentence
from exactodds._derivation.derivation import Derivation, MatrixDerivation
from exactodds._derivation.table import Table
from exactodds._distributions.distribution import Distribution
from exactodds._expressions import operations
from exactodds._expressions.parsing import CONSTANTS
from exactodds._expressions.reader import read
from exactodds._kernels import limits
from exactodds._notation.phrase import counted
from exactodds._variables.variable import Event, Variable
from exactodds.errors import ExactOddsError, InputError

_OPERATORS: dict[type, tuple[Callable[[Any, Any], Any], Callable[[Any, Any], Any] | None]] = {
    ast.Add: (operator.add, lambda a, b: operations.subtract(a, -b)),
    ast.Sub: (operator.sub, operations.subtract),
    ast.Mult: (operator.mul, lambda a, b: operations.multiply([a, b])),
    ast.Div: (operator.truediv, operations.divide),
    ast.Pow: (operator.pow, operations.power),
    ast.MatMult: (operator.matmul, None),
    ast.FloorDiv: (operator.floordiv, None),
    ast.Mod: (operator.mod, None),
    ast.BitAnd: (operator.and_, None),
    ast.BitOr: (operator.or_, None),
}
"""How each works on models, and on plain numbers."""

_COMPARISONS = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_MISUSE = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


def _plain(number: Any) -> Any:
    return int(number) if isinstance(number, sp.Integer) else number


def _exact(key: Any) -> Any:
    return read(key) if isinstance(key, Decimal) else key


def _size(value: Any) -> int:
    """The items in a literal, however they are nested."""
    inner = (
        [*value, *value.values()] if isinstance(value, dict) else value if isinstance(value, list | tuple | set) else ()
    )
    return 1 + sum(map(_size, inner))


class Walker:
    sentence: Sentence

    def __init__(self) -> None:
        self.names: dict[str, Any] = {}
        self.steps = 0

    def answer(self, sentences: Sequence[Sentence]) -> Any:
        """Make the assignments, and give the value of the question."""
        for self.sentence in sentences:
            result = self.value(self.sentence.tree.value)
            for target in getattr(self.sentence.tree, "targets", ()):
                limits.require(_size(result), limits.PROBLEM_ITEMS + 1, "A list has {} items", "Use fewer.")
                self._assign(target, result)
        return result

    def _assign(self, target: ast.expr, value: Any) -> None:
        if isinstance(target, ast.Name):
            self.names[target.id] = value
            return
        if not isinstance(target, ast.Tuple | ast.List):
            raise InputError(f"Only names can be assigned to, and {self.quoted(target)} is none. Write X, Y = ....")
        count = len(value) if isinstance(value, list | tuple) else 1
        if not isinstance(value, list | tuple) or count != len(target.elts):
            raise InputError(
                f"{self.quoted(target)} is {len(target.elts)} names, for {counted(count, 'value')}. Give one name to "
                "each."
            )
        for part, each in zip(target.elts, value, strict=True):
            self._assign(part, each)

    def quoted(self, node: ast.AST) -> str:
        return self.sentence.quoted(node)

    def value(self, node: ast.AST) -> Any:
        self.steps += 1
        limits.require(self.steps, limits.PROBLEM_STEPS, "Its loops take at least {} steps", "Use shorter ones.")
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
            text = (
                (ast.get_source_segment(self.sentence.text, node) or "").replace("_", "").replace(".e", "e").rstrip(".")
            )
            number = read(text)
            return int(number) if number.is_Integer else Decimal(text)  # so that it is worked in decimals
        if node.value is None or isinstance(node.value, int | str):
            return node.value
        raise InputError(f"A problem cannot hold {self.quoted(node)}. {ADVICE}")

    def _name(self, node: ast.Name) -> Any:
        if node.id in self.names:
            return self.names[node.id]
        if node.id in allowed.NAMES or node.id in allowed.MODULES:
            return allowed.lookup(node.id)
        return sp.oo if node.id == "oo" else CONSTANTS.get(node.id, sp.Symbol(node.id))

    def _called(self, node: ast.expr) -> Any:
        """A function keeps its meaning when it is called, so that an event may be named E."""
        functions = allowed.NAMES | allowed.WHEN_CALLED
        return functions[node.id] if isinstance(node, ast.Name) and node.id in functions else self._known(node)

    def _known(self, node: ast.expr) -> Any:
        """What is called or asked for an attribute, which a symbol cannot be."""
        if isinstance(node, ast.Name) and node.id not in (*self.names, *allowed.NAMES, *allowed.MODULES):
            if meant := allowed.written_in_full(node.id):
                raise InputError(f"There is no function {node.id!r}. Write {meant}(...).")
            raise unknown("function or game", node.id, [*allowed.MODULES, *allowed.NAMES, *allowed.WHEN_CALLED])
        return self.value(node)

    def _attribute(self, node: ast.Attribute) -> Any:
        return _plain(allowed.attribute(self._known(node.value), node.attr))

    def _items(self, nodes: list[ast.expr]) -> list[Any]:
        items: list[Any] = []
        for node in nodes:
            value = self.value(node.value if isinstance(node, ast.Starred) else node)
            if isinstance(node, ast.Starred) and not isinstance(value, list | tuple | str):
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
        if len(set(map(_exact, mapping))) < len(keys):
            raise InputError(f"{self.quoted(node)} has a key twice, so one entry would be lost. Merge them.")
        return mapping

    def _call(self, node: ast.Call) -> Any:
        function = self._called(node.func)
        if not (inspect.isroutine(function) or isinstance(function, type)):
            raise InputError(f"{self.quoted(node.func)} cannot be called. Leave out the brackets after it.")
        arguments, options = self._items(node.args), {word.arg or "": self.value(word.value) for word in node.keywords}
        if len(options) < len(node.keywords):
            raise InputError(f"{self.quoted(node)} gives one keyword twice. Keep one.")
        for name in options.keys() & self.names.keys():
            if isinstance(self.names[name], Variable) and name not in inspect.signature(function).parameters:
                raise InputError(f"In {self.quoted(node)} a single = names an argument. For equality write ==.")
        if function is not range:
            signature = inspect.signature(function)
            try:
                signature.bind(*arguments, **options)
            except TypeError as error:
                usable = (p for p in signature.parameters.values() if p.annotation != "Never")  # not those it refuses
                takes = [p.name + "=" * (p.kind is p.KEYWORD_ONLY) for p in usable]
                raise InputError(f"In {self.quoted(node)}: {error}. It takes ({', '.join(takes)}).") from None
        return _plain(function(*arguments, **options))

    def _subscript(self, node: ast.Subscript) -> Any:
        owner, key = self._known(node.value), self.value(node.slice)
        if isinstance(owner, Distribution):
            return owner.probability(key)
        if not isinstance(owner, Table | MatrixDerivation | dict | MappingProxyType | list | tuple):
            raise InputError(f"{self.quoted(node.value)} has no entries to index. Index a table or a distribution.")
        return _plain(owner[_exact(key)])

    def _slice(self, node: ast.Slice) -> Any:
        return slice(*(None if end is None else self.value(end) for end in (node.lower, node.upper, node.step)))

    def _listcomp(self, node: ast.ListComp | ast.GeneratorExp) -> Any:
        outer = dict(self.names)
        items = [self.value(node.elt) for _ in self._turns(node.generators)]
        self.names = outer
        limits.require(_size(items), limits.PROBLEM_ITEMS + 1, "A list has {} items", "Use fewer.")
        return items

    _generatorexp = _listcomp

    def _turns(self, loops: Sequence[ast.comprehension]) -> Iterator[None]:
        for item in allowed.items(self.value(loops[0].iter)):
            self._assign(loops[0].target, item)
            yield from self._turns(loops[1:]) if loops[1:] else [None]

    def _compare(self, node: ast.Compare) -> Any:
        sides = [self.value(side) for side in (node.left, *node.comparators)]
        links = list(zip(node.ops, sides, sides[1:], strict=False))
        for _, *pair in links:
            if not any(isinstance(side, Variable) for side in pair):
                is_tuple = any(isinstance(side, tuple) for side in pair)
                raise InputError(
                    f"{self.quoted(node)} compares no variable. "
                    + (
                        "Those from variables() and deal() come as a tuple: pick one, as in X[0]."
                        if is_tuple
                        else 'Name one first, as in X = variable("X", die(6)); P(X > 3), or use at_least or at_most.'
                    )
                )
        return reduce(operator.and_, (_COMPARISONS[type(sign)](left, right) for sign, left, right in links))

    def _unaryop(self, node: ast.UnaryOp) -> Any:
        value = self.value(node.operand)
        if isinstance(node.op, ast.Invert):
            if not isinstance(value, Event | Variable):
                raise InputError(f"In {self.quoted(node)} the ~ means not, so it needs an event. {ADVICE}")
            return ~value
        return value if isinstance(node.op, ast.UAdd) else value.copy_negate() if isinstance(value, Decimal) else -value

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
        if isinstance(node.op, ast.Mod) and not isinstance(left, Variable):
            raise InputError(
                f"In {self.quoted(node)} the % could be a percentage or a remainder. Put a percentage in quotes."
            )
        if any(isinstance(side, Derivation | Distribution | Variable | Event) for side in (left, right)):
            if not any(isinstance(side, list | tuple) for side in (left, right)):
                return on_models(left, right)
        elif isinstance(left, list) and isinstance(right, list) and isinstance(node.op, ast.Add):
            return left + right
        elif isinstance(node.op, ast.BitOr) and isinstance(left, MappingProxyType) and isinstance(right, dict):
            return left | right  # a game's own table, with some entries changed
        elif isinstance(node.op, ast.Mult) and {type(left), type(right)} == {list, int}:
            items, copies = (left, right) if isinstance(left, list) else (right, left)
            limits.require(
                (_size(items) - 1) * copies, limits.PROBLEM_ITEMS, "A list would have {} items", "Use fewer."
            )
            return items * copies
        elif on_numbers is not None:
            return _plain(read(on_numbers(read(left), read(right))))
        raise InputError(f"The two sides of {self.quoted(node)} cannot be combined so. {ADVICE}")
