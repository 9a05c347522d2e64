"""An exact value together with its working."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any

import sympy as sp

from exactodds._derivation import carried_slips
from exactodds._derivation.combination import Combination, apply
from exactodds._derivation.combined import CombinedWorking
from exactodds._derivation.slips import Finder, Slip, tried
from exactodds._derivation.standin import StandIn
from exactodds._derivation.substitution import Substitution
from exactodds._expressions import proof
from exactodds._expressions.assumptions import Assumptions, essential, joined
from exactodds._expressions.reader import Exact, read, read_form, typed_form
from exactodds._expressions.written import Form, evaluate
from exactodds._kernels.digits import brief, in_full
from exactodds._render import as_json
from exactodds._render.page import StepsPage, premise
from exactodds._render.rendered import Rendered
from exactodds._steps import check
from exactodds._steps.ledger import own_names
from exactodds._steps.step import Step, as_steps
from exactodds.errors import InputError


class Derivation(StandIn, Rendered):
    """An exact value, the steps that lead to it, and a check of those steps.

    Every question returns one, and you can write your own. `print` shows its working.

    A derivation stands in for its value in `float`, `int`, `round`, comparisons and f-strings. `+`, `-`, `*`, `/`, `**`
    and `abs` give a new derivation, with working.

    Args:
        title: What is being derived, as a heading.
        steps: Each `Step`, in order. The last form of the last step is the value.
        assumptions: Relations that the steps may rely on, such as `["0 < p < 1"]`.

    >>> from exactodds import Step
    >>> d = Derivation("A six in four throws", [
    ...     Step("No six in one throw.", "q", "5/6"),
    ...     Step("Take the complement.", "P", "1 - q^4", "671/1296"),
    ... ])
    >>> d.value, d.check(), f"{d:.1%}"
    (671/1296, True, '51.8%')
    """

    _formula: Form | None = None  # a count's own notation, which arithmetic uses in place of a letter
    _combination: Combination | None = None
    _percent = False
    _premises: Assumptions = ()  # on symbols that have since been given values, for the earlier steps
    _names: frozenset[str] = frozenset()  # those that the user gave to steps
    _find_slips: Finder | None = None
    _diagnosis: Any = None  # what diagnosing a wrong answer keeps for the next
    _op_priority = 100.0  # so that sympy leaves `expression * derivation` to us
    __array_ufunc__ = None  # and NumPy too

    def __init__(self, title: str, steps: Iterable[Step], *, assumptions: Iterable[Exact] = ()) -> None:
        if not isinstance(title, str):
            raise InputError(f"A derivation starts with its title, not {brief(title)}. Put that first.")
        listed = as_steps(steps)
        value = check.value_of(listed, {})
        if not isinstance(value, sp.Basic):
            raise InputError("A derivation needs a value. End it with a step such as Step(reason, 'P', '1/6').")
        self._begin(lambda: title, value, lambda: listed, read_assumptions(assumptions))
        self._names = frozenset(own_names(listed))

    def _begin(
        self, title: Callable[[], str], value: Any, steps: Callable[[], Iterable[Step]], needs: Assumptions
    ) -> None:
        self._write_title, self._value, self._write_steps, self._needs = title, value, steps, needs

    @property
    def value(self) -> Any:
        """The exact answer, a sympy expression."""
        return self._value

    @cached_property
    def _title(self) -> str:
        return self._write_title()

    @property
    def title(self) -> str:
        """What is being derived."""
        return self._title

    @cached_property
    def _steps(self) -> tuple[Step, ...]:
        return tuple(self._write_steps())

    @property
    def steps(self) -> tuple[Step, ...]:
        """The working, built when it is first read. Its wording and shape may change between versions."""
        return self._steps

    @cached_property
    def _assumptions(self) -> Assumptions:
        return essential(self._needs)

    @property
    def assumptions(self) -> Assumptions:
        """The sympy relations that the value needs, such as `0 < p`."""
        return self._assumptions

    @cached_property
    def _slips(self) -> tuple[Slip, ...]:
        """How its method is usually got wrong, the likeliest first."""
        return tuple(tried([self._find_slips])) if self._find_slips else ()

    def check(self) -> bool:
        """Prove every equality and relation of the working, apart from the code that found the value.

        Returns True, or raises `DerivationError` naming the first step that fails or cannot be
        decided. This checks the algebra, not whether the model fits the game.
        """
        check.check(self.steps, self.value, joined(self.assumptions, self._premises))
        return True

    def subs(self, values: Mapping[Any, Exact]) -> Derivation:
        """The same derivation, with values put in for symbols.

        Args:
            values: A mapping from symbol or name to value, such as `{"p": "1/2"}`. They must meet the assumptions.
        """
        change = Substitution(self.value, self.assumptions, values)
        if not change.numbers:
            return self
        change.require_apart_from(self._names)
        result = deferred(
            lambda: change.title(self.title),
            change.result,
            lambda: change.steps(self.steps),
            change.assumptions,
            slips=lambda: carried_slips.at_values(self, change.numbers),
        )
        result._percent, result._premises = self._percent, joined(self._premises, self.assumptions)
        result._names = self._names
        return result

    def json(self) -> str:
        """JSON text with the whole value, and the steps as they are displayed."""
        page = self._page()
        return as_json.document(
            title=str(self.title),
            value=in_full(self.value),
            assumptions=[in_full(condition) for condition in self.assumptions],
            steps=[as_json.step_record(shown, page.percent) for shown in page.shown],
        )

    def _page(self) -> StepsPage:
        return StepsPage(self.title, premise(self.assumptions), self.steps, self._percent)

    def __repr__(self) -> str:
        return f"<Derivation {brief(str(self.title), 80)}: {brief(self.value)}>"

    def __deepcopy__(self, memo: dict[int, Any]) -> Derivation:
        return self

    def __add__(self, other: Exact) -> Derivation:
        return _combine("+", self, other)

    def __radd__(self, other: Exact) -> Derivation:
        return self if type(other) is int and other == 0 else _combine("+", other, self)  # as sum() starts

    def __sub__(self, other: Exact) -> Derivation:
        return _combine("-", self, other)

    def __rsub__(self, other: Exact) -> Derivation:
        return _combine("-", other, self)

    def __mul__(self, other: Exact) -> Derivation:
        return _combine("*", self, other)

    def __rmul__(self, other: Exact) -> Derivation:
        return _combine("*", other, self)

    def __truediv__(self, other: Exact) -> Derivation:
        return _combine("/", self, other)

    def __rtruediv__(self, other: Exact) -> Derivation:
        return _combine("/", other, self)

    def __pow__(self, other: Exact) -> Derivation:
        return _combine("^", self, other)

    def __rpow__(self, other: Exact) -> Derivation:
        return _combine("^", other, self)

    def __neg__(self) -> Derivation:
        return _combine("negate", self, 0)

    def __pos__(self) -> Derivation:
        return self

    def __abs__(self) -> Derivation:
        return -self if self < 0 else self


class MatrixDerivation(Derivation):
    """A derivation whose value is a matrix, which it stands in for too."""

    @classmethod
    def of(cls, derivation: Derivation) -> MatrixDerivation:
        matrix = object.__new__(cls)
        vars(matrix).update(vars(derivation))
        return matrix

    @property
    def shape(self) -> tuple[int, int]:
        return self.value.shape

    def __getitem__(self, place: Any) -> Any:
        return self.value[place]

    def __array__(self, *options: Any, **named: Any) -> Any:
        return self.value.__array__(*options, **named)


def deferred(
    title: str | Callable[[], str],
    value: sp.Basic,
    steps: Callable[[], Iterable[Step]],
    assumptions: Assumptions = (),
    *,
    percent: bool = False,
    slips: Finder | None = None,
) -> Derivation:
    """A kernel's value, with working that is written only when it is read."""
    derivation = object.__new__(Derivation)
    derivation._begin((lambda: title) if isinstance(title, str) else title, value, steps, assumptions)
    derivation._percent, derivation._find_slips = percent, slips
    return derivation


def read_assumptions(conditions: Iterable[Exact]) -> Assumptions:
    relations: list[sp.Basic] = []
    for condition in [conditions] if isinstance(conditions, str | sp.Basic) else conditions:
        relation = evaluate(read_form(condition))
        links = relation.args if isinstance(relation, sp.Tuple | sp.And) else [relation]
        if not all(link.is_Relational or link is sp.true for link in links):
            raise InputError(f"{brief(condition)} is not a relation. Write an assumption as in '0 < p'.")
        if not all(link.free_symbols or proof.holds(link) for link in links):
            raise InputError(f"The assumption {brief(condition)} is false. Correct it, or leave it out.")
        relations += [link.reversed if link.rel_op[0] == ">" else link for link in links if link.is_Relational]
    return tuple(relations)


def _combine(sign: str, left: Exact, right: Exact) -> Any:
    sides = (left, right)
    if any(getattr(side, "_op_priority", 0) > Derivation._op_priority for side in sides):
        return NotImplemented  # a distribution or a quantity knows what to do with a derivation
    values = [side.value if isinstance(side, Derivation) else read(side) for side in sides]
    value = apply(sign, *values)
    derivations = [side for side in sides if isinstance(side, Derivation)]
    combination = Combination.of(sign, *(s if isinstance(s, Derivation) else typed_form(s) for s in sides))
    working = CombinedWorking(combination, value)
    result = deferred(working.title, value, working.steps, joined(*(side._needs for side in derivations)))
    result._combination, result._premises = combination, joined(*(side._premises for side in derivations))
    result._find_slips = lambda: carried_slips.of_arithmetic(combination)
    counts_or_chances = all(d._percent or d.value.is_Integer for d in derivations)
    result._percent = bool(counts_or_chances and value.is_Rational and 0 < value < 1)
    return result
