"""A formula as a constant plus multiples of terms."""

from __future__ import annotations

from dataclasses import dataclass, field

import sympy as sp

from exactodds._arguments.events import as_form
from exactodds._kernels.convolution import as_key
from exactodds._variables.model.nodes import Node, fixed, joined, squared
from exactodds._variables.model.values import Arithmetic, Unlisted

_ARITHMETIC = Arithmetic()


@dataclass
class LinearForm:
    """Each term with its factor, and a constant. A statement as a term counts 1 if it holds, and otherwise 0."""

    terms: dict[Node, sp.Expr] = field(default_factory=dict)
    constant: sp.Expr = sp.S.Zero

    def is_only(self, node: Node) -> bool:
        return self.terms == {node: 1} and self.constant == 0

    @property
    def node(self) -> Node:
        parts = [_multiple(factor, term) for term, factor in self.terms.items()]
        return joined("+", parts + [fixed(as_key(self.constant))] * (self.constant != 0 or not parts))


def as_quantity(term: Node) -> Node:
    return Node("count", term) if term.is_statement else term


def _multiple(factor: sp.Expr, term: Node) -> Node:
    if factor.could_extract_minus_sign():
        return Node("neg", _multiple(-factor, term))
    return as_quantity(term) if factor == 1 else joined("*", [fixed(as_key(factor)), as_quantity(term)])


def _number(node: Node) -> sp.Expr | None:
    value = None if node.sources else _ARITHMETIC.value(node, {})
    return None if value is None or type(value) is Unlisted else as_form(value)


def linear(node: Node, *, deep: bool = True) -> LinearForm:
    """Unless it is `deep`, names and counts inside it are terms, and are not opened."""
    result = LinearForm()
    top = node.bare

    def add(part: Node, factor: sp.Expr) -> None:
        numbers = [_number(inner) for inner in part.args] if part.op in ("*", "/") else []
        if (number := _number(part)) is not None:
            result.constant += factor * number
        elif part.op == "+" or (part.op in ("name", "count") and (deep or part is top)):
            for inner in part.args:
                add(inner, factor)
        elif part.op == "neg":
            add(part.args[0], -factor)
        elif part.op == "/" and numbers[1]:
            add(part.args[0], factor / numbers[1])
        elif part.op == "*" and any(number is not None for number in numbers):
            rest = [inner for inner, number in zip(part.args, numbers, strict=True) if number is None]
            add(joined("*", rest), factor * sp.Mul(*(number for number in numbers if number is not None)))
        else:
            result.terms[part] = result.terms.get(part, 0) + factor

    add(top, sp.S.One)
    result.terms = {term: factor for term, factor in result.terms.items() if factor != 0}
    return result


def product(first: Node, second: Node) -> Node:
    """The product of two terms. That of two statements is 1 when both hold."""
    if first.is_statement and second.is_statement:
        return first if first == second else joined("and", [first, second])
    return squared(first) if first == second else joined("*", [as_quantity(first), as_quantity(second)])
