"""Runs of draws as the working lists them, each with its chance."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import sympy as sp
from flint import fmpq

from exactodds._expressions.written import Factors, Form, Ratio, Scope, evaluate, product_of, sum_over
from exactodds._kernels.field import product, to_sympy, total
from exactodds._notation.decimals import decimal_form, ends
from exactodds._notation.exhibits import TERMS_SHOWN, Label, LabelledMatrix, Notation, Recomputed, Shorthand
from exactodds._notation.phrase import ordinal_ending, say
from exactodds._programs.rounds import Rounds
from exactodds._programs.run import Drawn
from exactodds._programs.working.values import cut, drawn_by, stated

MOST_RUNS = 5_000
_SPELLED_OUT, _COLUMNS = 3, 6  # runs in one line, and draws side by side in a table


class ToldRun(NamedTuple):
    """A run's draws, and where they lead."""

    draws: tuple[Drawn, ...]
    end: Any
    amount: Any = 0

    @property
    def chance(self) -> fmpq:
        return product(fmpq(lot.weight(place), lot.total) for _, lot, place in self.draws)


def courses_from(rounds: Rounds, number: int) -> list[ToldRun] | None:
    """The runs from a state that is shown to the next, or None if there are too many to go through."""
    search, machine, steps = rounds.search, rounds.search.machine, dict[int, list[ToldRun]]()
    machine.run.allowance = math.inf

    def one_step(here: int) -> list[ToldRun]:
        if here not in steps:
            stops = itertools.islice(machine.runs(search.states[here], told=True), MOST_RUNS + 1)
            steps[here] = [ToldRun(tuple(machine.run.told), *rounds.move_for(*search.move_for(stop))) for stop in stops]
        return steps[here]

    found, pending = list[ToldRun](), one_step(number)[::-1]
    while pending and len(found) + len(pending) <= MOST_RUNS:
        run = pending.pop()
        if run.end in rounds.moves or run.end in rounds.endings:
            found.append(run)
        else:
            pending += [ToldRun(run.draws + on.draws, on.end, run.amount + on.amount) for on in one_step(run.end)[::-1]]
    return None if pending else found


class DrawChance(Shorthand):
    """P(roll = 4), or P(roll = 7 or 11), given the draws before it."""

    def __init__(self, *ways: Drawn) -> None:
        self.ways = list(ways)

    @property
    def shown(self) -> Form:
        return Notation("P({})", Label(stated(*self.ways)))

    def worth(self, scope: Scope) -> sp.Expr:
        return to_sympy(total(fmpq(lot.weight(place), lot.total) for _, lot, place in self.ways))


def open_draws(run: ToldRun) -> list[Drawn]:
    """All but the comparisons whose result was certain."""
    return [each for each in run.draws if len(each.lot.values) > 1 or stated(each)]


class RunTable(LabelledMatrix):
    """Its value is its last column."""

    def worth(self, scope: Scope) -> sp.ImmutableMatrix:
        return sp.ImmutableMatrix([evaluate(row[-1], scope) for row in self.entries])


class Writing:
    """How chances are written: as counts over what was drawn from, or as the decimals that the program has."""

    def __init__(self, *, in_decimals: bool) -> None:
        self.in_decimals = in_decimals

    def share(self, top: int, bottom: int) -> Form:
        value = sp.Rational(top, bottom)
        if self.in_decimals and ends(value.q):
            return decimal_form(value)
        return Ratio(top, bottom) if 1 < bottom < 10**9 else value

    def factors(self, run: ToldRun) -> Form:
        shares = [
            self.share(lot.weight(place), lot.total) if lot.form is None else lot.form
            for _, lot, place in open_draws(run)
        ]
        return product_of(shares) if shares else sp.S.One

    def table(self, runs: Sequence[ToldRun]) -> tuple[str, list[Form]]:
        """Runs as rows, with a column for each draw: what the columns are, if that needs saying, and the forms."""
        said = [[(drawn_by(each), stated(each)) for each in open_draws(run)] for run in runs]
        width = max(map(len, said))
        names = [{row[place][0] for row in said if place < len(row)} for place in range(width)]
        heads = [min(each) if len(each) == 1 else "" for each in names]
        cells = [
            [text.removeprefix(head + " ").removeprefix("= ") for head, (_, text) in zip(heads, row, strict=False)]
            for row in said
        ]
        cells, legend = [row + ["–"] * (width - len(row)) for row in cells], ""
        if width > 1 and len(set(heads)) == 1 and heads[0]:
            legend = say(" Each draw is {}.", Label(heads[0]))
        heads = [
            head
            if head and heads.count(head) == 1
            else f"{place}{ordinal_ending(place)}" + f" {head}" * (bool(head) and not legend)
            for place, head in enumerate(heads, 1)
        ]
        if width > _COLUMNS:
            heads, cells = ["draws, in turn"], [[cut(", ".join(text for text in row if text != "–"))] for row in cells]
        rows = [
            [*(Notation("{}", Label(text)) for text in row), self.factors(run)]
            for row, run in zip(cells, runs, strict=True)
        ]
        again = Recomputed(lambda _: sp.ImmutableMatrix([to_sympy(run.chance) for run in runs]))
        return legend, [again, RunTable([str(place + 1) for place in range(len(runs))], [*heads, "chance"], rows)]

    def chance(self, run: ToldRun) -> Form:
        """A run's chance, not reduced."""
        top = math.prod(lot.weight(place) for _, lot, place in run.draws)
        return self.share(top, math.prod(each.lot.total for each in run.draws))

    def sum(self, runs: Sequence[ToldRun]) -> Form:
        """Runs with the same chance are counted."""
        if len(runs) <= _SPELLED_OUT or len({run.chance for run in runs}) * 2 > len(runs) <= TERMS_SHOWN // 2:
            return sum_over(runs, self.chance)
        counts, first = Counter(run.chance for run in runs), {run.chance: run for run in reversed(runs)}
        return sum_over(
            list(counts),
            lambda p: Factors(counts[p], self.chance(first[p])) if counts[p] > 1 else self.chance(first[p]),
        )

    def forms(self, runs: Sequence[ToldRun]) -> list[Form]:
        """The chance of some runs, from what they draw."""
        draws = list(map(open_draws, runs))
        if all(len(each) == 1 and each[0].instruction is draws[0][0].instruction for each in draws) and (
            len(runs) == 1 or draws[0][0].lot.say is None
        ):
            return [
                DrawChance(*(each[0] for each in draws)),
                self.factors(runs[0]) if len(runs) == 1 else self.sum(runs),
            ]
        if len(runs) > _SPELLED_OUT:
            return [self.sum(runs)]
        named = [sum_over(draws, lambda each: product_of(map(DrawChance, each)))]
        return [*named * (all(draws) and sum(map(len, draws)) <= _COLUMNS), sum_over(runs, self.factors)]


def derived_lots(runs: Sequence[ToldRun]) -> list[Drawn]:
    """Of the draws whose chances need working of their own, one of each."""
    return list(
        {id(each.lot.source): each for run in runs for each in run.draws if each.lot.source is not None}.values()
    )
