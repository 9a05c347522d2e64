"""Text to written forms, by the grammar in numbers.lark. Nothing here executes its input."""

from __future__ import annotations

import re
from functools import cache
from importlib.resources import files
from typing import Any

import sympy as sp
from lark import Lark, Token, Transformer, Tree, UnexpectedInput, v_args
from lark.exceptions import VisitError

from exactodds._expressions import operations, written
from exactodds._expressions.numerals import read_numeral, scale_of
from exactodds._expressions.typography import normalise
from exactodds._expressions.written import Factors, Figure, Form, Negative, Power, Ratio, Terms
from exactodds._kernels import limits
from exactodds._kernels.digits import brief, from_decimal
from exactodds._kernels.field import to_sympy
from exactodds.errors import InputError

BARE_NUMBER = re.compile(r"([0-9]{1,20}(?:\.[0-9]{1,20})?)(?:(%)|/([0-9]{1,20}))?")
"""Most answers are a decimal, a percentage or a fraction and nothing more, which need no tidying and no parser."""

CONSTANTS = {"e": sp.E, "pi": sp.pi, "π": sp.pi}
_CALLS: dict[str, type[written.Call]] = {
    "C": written.Choose,
    "comb": written.Choose,
    "binomial": written.Choose,
    "P": written.Arrange,
    "perm": written.Arrange,
    "factorial": written.Factorial,
    "sqrt": written.Root,
    "exp": written.Exponential,
    "log": written.Logarithm,
    "ln": written.Logarithm,
    "Phi": written.Phi,
    "Φ": written.Phi,
    "probit": written.Probit,
    **dict.fromkeys(("Γ", "Gamma", "gamma"), written.GammaFunction),
    "erf": written.Erf,
    "erfc": written.Erfc,
    "erfinv": written.InverseErf,
    "sin": written.Sine,
    "cos": written.Cosine,
    "tan": written.Tangent,
    "asin": written.Arcsine,
    "arcsin": written.Arcsine,
    "acos": written.Arccosine,
    "arccos": written.Arccosine,
    "atan": written.Arctangent,
    "arctan": written.Arctangent,
    "abs": written.Absolute,
}
_RELATIONS = {"=": "==", "≤": "<=", "≥": ">=", "≠": "!="}

_FLAT = {"add", "subtract", "multiply"}


@cache
def _parser(start: str) -> Lark:
    grammar = files(__package__).joinpath("numbers.lark").read_text(encoding="utf-8")
    return Lark(grammar, start=start, parser="lalr")


class Scaled(Factors):
    """An amount with a word after it, as in 9.5 million."""


@v_args(inline=True)
class FormBuilder(Transformer[Token, Any]):
    """Turns a parse tree into a written form."""

    def __init__(self, *, decimal_comma: bool) -> None:
        super().__init__()
        self.decimal_comma = decimal_comma
        self.bracketed: dict[int, Form] = {}

    def _is_open(self, form: Form, kind: type) -> bool:
        return isinstance(form, kind) and id(form) not in self.bracketed

    def number(self, text: str) -> Form:
        digits = read_numeral(text, decimal_comma=self.decimal_comma)
        plain = digits.as_tuple().exponent == 0 and "e" not in text.lower()
        return to_sympy(from_decimal(digits)) if plain else Figure(digits)

    def percentage(self, text: str) -> Form:
        return Figure(read_numeral(text, percent=True, decimal_comma=self.decimal_comma), percent=True)

    def per_mille(self, text: str) -> Form:
        return self.bracket(Ratio(self.number(text), 1000))

    def hundredths(self, form: Form) -> Form:
        return self.bracket(Ratio(form, 100))

    def scaled(self, amount: Form, word: str) -> Form:
        return Scaled(amount, scale_of(word))

    def mixed(self, text: str) -> Form:
        whole, top, bottom = map(self.number, re.findall(r"\d+", text))
        if top >= bottom:
            raise InputError(
                f"{brief(str(text))} is no mixed number, as its fraction is not below 1. Put + or * before that."
            )
        return self.bracket(Terms(whole, Ratio(top, bottom)))

    def mixed_percentage(self, text: str) -> Form:
        return self.hundredths(self.mixed(text))

    def recurring(self, text: str) -> Form:
        whole, start, cycle = re.split(r"[.,]|\\\w+\{", text[:-1])
        top = self.number(whole + start + cycle) - self.number(whole + start)
        return self.bracket(Ratio(top, self.number("9" * len(cycle) + "0" * len(start))))

    def recurring_percentage(self, text: str) -> Form:
        return self.hundredths(self.recurring(text))

    def count(self, text: str) -> Form:
        items, letter, chosen = re.split(r" ?([CP]) ?", text)
        return _CALLS[letter](self.number(items), self.number(chosen))

    def choose(self, items: Form, chosen: Form) -> Form:
        return written.Choose(items, chosen)

    def fraction(self, top: Form, bottom: Form) -> Form:
        return self.bracket(Ratio(top, bottom))

    def fraction_percentage(self, top: Form, bottom: Form) -> Form:
        return self.hundredths(self.fraction(top, bottom))

    def root(self, inside: Form) -> Form:
        return written.Root(inside)

    def root_of_digits(self, text: str) -> Form:
        return written.Root(self.number(text))

    def name(self, text: str) -> Form:
        return CONSTANTS[text] if text in CONSTANTS else sp.Symbol(str(text))

    def bracket(self, inside: Form) -> Form:
        self.bracketed[id(inside)] = inside
        return inside

    def call(self, opening: str, *arguments: Form) -> Form:
        name = opening.rstrip(" (")
        wanted = operations.FUNCTIONS[_CALLS[name].function][0]
        if len(arguments) != wanted:
            raise InputError(
                f"{name}(...) takes {('one number', 'two numbers')[wanted - 1]}, not {len(arguments)}. "
                "Inside a call a comma separates numbers, so write them with no commas of their own."
            )
        return _CALLS[name](*arguments)

    def terms(self, *terms: Form) -> Form:
        return Terms(*terms)

    def factors(self, *factors: Form) -> Form:
        return Factors(*factors)

    def negate(self, form: Form) -> Form:
        return Negative(form)

    def divide(self, top: Form, bottom: Form) -> Form:
        if self._is_open(bottom, Scaled):
            raise InputError(
                "A fraction before a word, as in 1/2 million, reads two ways. Write (1/2) million or 1/(2 million)."
            )
        if self._is_open(bottom, Factors):
            raise InputError("A product after a division sign, as in 1/2p, reads two ways. Write 1/(2p) or (1/2)p.")
        if (
            top.is_Integer
            and self._is_open(bottom, Figure)
            and bottom.percent
            and bottom.digits.as_tuple().exponent == 0
        ):
            raise InputError("A fraction before a percent sign, as in 1/2%, reads two ways. Write (1/2)% or 1/(2%).")
        if self._is_open(top, Factors) and top.args[-1].is_Integer and self._is_open(top.args[-2], Ratio):
            # 1/6*5/6 is a product of two fractions.
            return Factors(*top.args[:-1], Ratio(top.args[-1], bottom))
        return Ratio(top, bottom)

    def juxtapose(self, left: Form, right: Form) -> Form:
        return Factors(*left.args, right) if self._is_open(left, Factors) else Factors(left, right)

    def exponentiate(self, base: Form, exponent: Form) -> Form:
        return Power(base, exponent)

    def factorial_of(self, size: Form) -> Form:
        return written.Factorial(size)

    def comparison(self, *parts: Any) -> Form:
        return written.compare(*(_RELATIONS.get(p, str(p)) if isinstance(p, Token) else p for p in parts))


def _flatten(tree: Tree[Token]) -> None:
    """Make each run of + and -, or of *, one node, so that a long sum is not a deep one."""
    for node in tree.iter_subtrees():
        if node.data in _FLAT:
            left, right = node.children
            kind = "factors" if node.data == "multiply" else "terms"
            earlier = left.children if isinstance(left, Tree) and left.data == kind else [left]
            node.children = [*earlier, Tree("negate", [right]) if node.data == "subtract" else right]
            node.data = kind


def _depth(tree: Tree[Token]) -> int:
    depths: dict[int, int] = {}
    for node in tree.iter_subtrees():
        depths[id(node)] = 1 + max((depths.get(id(child), 0) for child in node.children), default=0)
    return depths[id(tree)]


def _bare(top: str, percent: str | None, bottom: str | None) -> Tree[Token]:
    first = Tree("percentage" if percent else "number", [Token("NUMBER", top)])
    return Tree("divide", [first, _bare(bottom, None, None)]) if bottom else first


def parse_plain(plain: str, text: str, start: str, advice: str) -> Tree[Token]:
    """The tree of normalised text. An error quotes `text`, as it was given."""
    if bare := BARE_NUMBER.fullmatch(plain):
        return _bare(*bare.groups())
    try:
        tree = _parser(start).parse(plain)
    except UnexpectedInput as error:
        ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        rest = plain[error.pos_in_stream or 0 :]
        fault = "it is empty" if not plain else "it ends too soon" if ended else f"at {brief(rest, 24)}"
        raise InputError(f"Cannot read {brief(text)}: {fault}. {advice}") from None
    _flatten(tree)
    limits.require(_depth(tree), limits.NESTING, "The text is nested {} deep", "Use fewer brackets.")
    return tree


def build(tree: Tree[Token], builder: FormBuilder) -> Any:
    try:
        return builder.transform(tree)
    except VisitError as error:
        raise error.orig_exc from None


def parse(text: str, *, decimal_comma: bool = False) -> Form:
    """A number, a formula or a run of relations, as it was written."""
    tree = parse_plain(normalise(text), text, "form", 'Write a number or a formula, such as "1/6", "0.6%" or "1 - p".')
    return build(tree, FormBuilder(decimal_comma=decimal_comma))
