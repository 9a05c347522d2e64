"""Several laws of numbers side by side, as a designer compares rolls."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import sympy as sp

from exactodds._arguments.events import Bound
from exactodds._derivation.derivation import Derivation
from exactodds._derivation.table import Column, Table, decimal_cell, tabulate
from exactodds._distributions import plots, questions
from exactodds._distributions.law import Law
from exactodds._distributions.methods import CHANCE
from exactodds._kernels.digits import in_full, to_places
from exactodds._kernels.field import Number, ratio, tail_sums, to_number, to_sympy
from exactodds._notation.exhibits import Label
from exactodds._notation.phrase import listed, say
from exactodds._render import as_json
from exactodds._render.page import TablePage
from exactodds._render.rendered import Rendered
from exactodds.errors import LimitError

_ROWS = 61  # with more outcomes, so many are shown, evenly spaced
_SETTLED: Any = ratio(1, 20_000)


class SideBySide(Rendered):
    """A row for each outcome, with each law's chance of it and of at least it."""

    def __init__(self, laws: Mapping[str, Law], for_exact_chances: str = "JSON has them exactly") -> None:
        self.laws, self.for_exact_chances = laws, for_exact_chances
        self.title = listed(list(laws), most=len(laws))

    @cached_property
    def outcomes(self) -> list[Any]:
        """Every outcome of a finite law, and those of an endless one until less than one in a thousand is left."""
        found = sorted({outcome for law in self.laws.values() for outcome, _ in plots.points_of(law)})
        # A total that cannot come, as 6 on a d6!, is still a target to reach.
        is_close = all(type(outcome) is int for outcome in found) and found[-1] - found[0] < 3 * len(found) // 2
        return list(range(found[0], found[-1] + 1)) if is_close else found

    @cached_property
    def chances(self) -> dict[str, list[tuple[Number, Number]]]:
        """For each law and outcome, the chance of it and of at least it."""

        def of(law: Law) -> list[tuple[Number, Number]]:
            if not law.finite:
                signs = "≥", ">"
                sides = ([to_number(CHANCE(law, Bound(sign, x, ())).value) for sign in signs] for x in self.outcomes)
                return [(reached - passed, reached) for reached, passed in sides]
            exactly = list(map(law.finite.table.value, self.outcomes))
            return list(zip(exactly, tail_sums(exactly), strict=True))

        return {text: of(law) for text, law in self.laws.items()}

    def _summary(self, law: Law, question: Any) -> sp.Expr | None:
        try:
            return question(law).value
        except LimitError:  # some endless pools have chances, but no spread in closed form
            return None

    @cached_property
    def summaries(self) -> dict[str, list[sp.Expr | None]]:
        asked = {"mean": questions.mean, "SD": questions.deviation}
        return {name: [self._summary(law, question) for law in self.laws.values()] for name, question in asked.items()}

    def _shown_places(self) -> list[int]:
        """All the rows if they are few. Otherwise some, evenly spaced, of those where the chances are not settled."""
        places = list(range(len(self.outcomes)))
        if len(places) > _ROWS:
            columns = self.chances.values()
            places = [p for p in places if any(_SETTLED < each[p][1] < 1 - _SETTLED for each in columns)] or places
        return sorted({places[round(row * (len(places) - 1) / (_ROWS - 1))] for row in range(_ROWS)})

    def _page(self) -> TablePage:
        count, note = len(self.outcomes), f"The percentages are rounded; {self.for_exact_chances}."
        places = self._shown_places()
        note += f" Of {count:,} outcomes, {len(places)} are shown." * (len(places) < count)
        note += " The outcomes go on without end, and 'at least' counts them all." * (
            not all(law.finite for law in self.laws.values())
        )
        heads = ["Outcome", *(head for text in self.laws for head in (text, "at least"))]
        rows = [
            [
                Label(self.outcomes[place]),
                *(_percent(chance) for each in self.chances.values() for chance in each[place]),
            ]
            for place in places
        ]
        figures = [
            [name.title() if name.islower() else name, *(cell for value in values for cell in (_rounded(value), ""))]
            for name, values in self.summaries.items()
        ]
        return TablePage(say("{}: the chance of each outcome", self.title), note, heads, [*rows, *figures])

    def json(self) -> str:
        """JSON text with a column for each expression, and every value whole."""
        columns = [
            {
                "key": text,
                **{
                    name.lower(): None if values[place] is None else in_full(values[place])
                    for name, values in self.summaries.items()
                },
                "rows": [
                    {
                        "key": str(Label(outcome)),
                        "value": in_full(to_sympy(exactly)),
                        "at_least": in_full(to_sympy(reached)),
                    }
                    for outcome, (exactly, reached) in zip(self.outcomes, self.chances[text], strict=True)
                ],
            }
            for place, text in enumerate(self.laws)
        ]
        return as_json.document(title=str(self.title), assumptions=[], columns=columns)

    def figure(self) -> Any:
        return plots.side_by_side(self.title, self.outcomes, self.chances)

    def of_one_question(self, answers: Mapping[str, Derivation]) -> Table:
        """The same question of each, with a row for each."""
        first = next(iter(answers.values()))
        decimal = Column(
            "Percent" if first._percent else "Decimal", lambda _, d: decimal_cell(d.value, percent=d._percent)
        )
        title = say("{}: {}", self.title, first.title.rpartition(": ")[2])
        return tabulate(title, "Dice", list(answers), answers.__getitem__, [Column("Value"), decimal])


def _percent(chance: Number) -> str:
    """Two places, so that a column can be read down."""
    if chance in (0, 1):
        return "100%" if chance else ""
    places = to_places(100 * chance, 2)
    return "<0.01%" if places == 0 else ">99.99%" if places == 100 else f"{places}%"


def _rounded(value: sp.Expr | None) -> str:
    return "?" if value is None else f"{to_places(to_number(sp.Rational(value.n(30))), 2)}"
