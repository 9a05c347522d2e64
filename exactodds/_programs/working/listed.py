"""What a call returns when its runs can simply be listed: a program with no loop to speak of, or a helper."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property

from exactodds._arguments.events import OutcomeEvent
from exactodds._distributions.addition import addition, complement, outcomes_of
from exactodds._distributions.law import Finite, Law
from exactodds._distributions.methods import CHANCE, Answer, letter_of
from exactodds._distributions.tables import example_line, has_table, shown_table, table_line
from exactodds._expressions.written import minus
from exactodds._kernels import graphs
from exactodds._kernels.convolution import as_key
from exactodds._kernels.field import ONE, Number, to_sympy
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Label, Recomputed
from exactodds._notation.phrase import counted, in_a_row, say
from exactodds._programs.rounds import Rounds
from exactodds._programs.run import Lot
from exactodds._programs.running.helpers import Helper
from exactodds._programs.working import short_cuts
from exactodds._programs.working.runs import MOST_RUNS, ToldRun, Writing, courses_from, derived_lots, open_draws
from exactodds._programs.working.values import course, cut, drawn_by, show
from exactodds._steps.draft import Draft, Line

_RUNS_LISTED, _EXAMPLES, _HELPERS_SHOWN = 12, 3, 2


class ByRuns(Finite):
    """`find` gives the runs, each with the outcome as its end, and `again` works out the table by another route."""

    def __init__(
        self,
        subject: str,
        chances: dict[Hashable, Number],
        find: Callable[[], list[ToldRun] | None],
        again: Callable[[], dict[Hashable, Number]],
        writing: Writing,
        notes: Callable[[], list[str]] = list,
    ) -> None:
        super().__init__(subject)
        self.table, self.find, self.again, self.writing, self.notes = Weights.of(chances), find, again, writing, notes
        self.decimal_chances, self.meaning = writing.in_decimals, say("what {} returns", subject)

    @cached_property
    def runs(self) -> list[ToldRun] | None:
        return self.find()

    def opening(self, draft: Draft) -> str:
        """What its letter is, and how many ways it can go."""
        runs = self.runs
        show_helpers(draft, runs or [], self.writing)
        if runs is None:
            ways = f"Its draws can go over {MOST_RUNS:,} ways, so take them in turn, and merge the runs that agree."
        elif len(runs) == 1:
            ways = "Nothing is left to chance."
        elif len({run.chance for run in runs}) == 1:
            ways = f"Its draws fall into {len(runs):,} equally likely cases."
        else:
            ways = f"Its draws fall into {len(runs):,} cases, which are not equally likely."
        sentences = [say("Let {} be {}.", letter_of(draft, self), self.meaning), *self.notes(), ways]
        return in_a_row(sentences)


def added_up(pairs: Sequence[tuple[Hashable, Number]]) -> dict[Hashable, Number]:
    chances: dict[Hashable, Number] = {}
    for outcome, chance in pairs:
        chances[outcome] = chances.get(outcome, 0) + chance
    return chances


def of_one_move(rounds: Rounds, subject: str, writing: Writing) -> ByRuns:
    def outcome(there: int, amount: Hashable) -> Hashable:
        return as_key(amount) if rounds.counts else rounds.endings[there]

    def find() -> list[ToldRun] | None:
        runs = courses_from(rounds, 0)
        return runs and [ToldRun(run.draws, outcome(run.end, run.amount)) for run in runs]

    def again() -> dict[Hashable, Number]:
        """Forward from the start, where the table came back from the endings."""
        reached, ended = {0: {0: ONE}}, []
        for (here,) in reversed(graphs.components([[there for there, _ in moves] for moves in rounds.all_moves])):
            for before, chance in reached.pop(here, {}).items():
                ended += [(outcome(here, before), chance)] if here in rounds.endings else []
                for (there, amount), share in rounds.all_moves[here].items():
                    totals = reached.setdefault(there, {})
                    totals[before + amount] = totals.get(before + amount, 0) + chance * share
        return added_up(ended)

    run, chances = rounds.search.machine.run, added_up([(outcome(*move), p) for move, p in rounds.moves[0].items()])
    return ByRuns(
        subject, chances, find, again, writing, lambda: short_cuts.about_draws(run) + short_cuts.about_floats(run)
    )


def _of_a_helper(lot: Lot, writing: Writing) -> ByRuns:
    helper = lot.source
    run, names = helper.outside.run, helper.outside.names

    def key(value: Hashable) -> Hashable:
        return value if type(value) in (int, bool, str) else show(value)

    def find() -> list[ToldRun]:
        return [ToldRun(tuple(run.told), key(value)) for value in helper.runs(told=True)]

    given = [names.get(id(value)) or show(value) for value in helper.arguments]
    given += [f"{name}={show(value)}" for name, value in helper.keywords.items()]
    subject = say("{}", Label(f"{helper.function.__name__}({cut(', '.join(given)).replace('the generator', 'rng')})"))
    chances = added_up([(key(value), ONE * lot.weight(place) / lot.total) for place, value in enumerate(lot.values)])
    law = ByRuns(subject, chances, find, lambda: added_up([(each.end, each.chance) for each in find()]), writing)
    law.identity, law.wish = helper, "DEFG"
    return law


def show_helpers(draft: Draft, runs: Sequence[ToldRun], writing: Writing) -> None:
    """Derive the chances of the draws that are not plain to see."""
    for drawn in derived_lots(runs)[:_HELPERS_SHOWN]:
        lot, source = drawn.lot, drawn.lot.source
        if not draft.is_first((source.function if isinstance(source, Helper) else source, "derived")):
            continue
        if isinstance(source, Helper):
            law = _of_a_helper(lot.whole or lot, writing)
            if len(law.table) < len(law.runs or ()) or (lot.whole or lot).weights is not None:
                shown_table(draft, law)
            continue
        table = shown_table(draft, source.finite)
        if not source.is_a_variable:
            truth = ", with 1 for True" * (show(lot.values[0]) in ("True", "False"))
            draft.add(say("In the program, {} is {}{}.", table.letter, Label(drawn_by(drawn)), truth))


def as_it_is_drawn(law: ByRuns) -> Law | None:
    """The law of a program that returns its one draw, if that has working of its own."""
    lots = [(run.end, each.lot, each.place) for run in law.runs or () for each in run.draws if len(run.draws) == 1]
    source = lots[0][1].source if lots and len(lots) == len(law.runs or ()) else None
    is_it = all(
        type(end) is int and lot.source is source and show(lot.values[place]) == str(end) for end, lot, place in lots
    )
    return source.reworded() if isinstance(source, Law) and is_it else None


@table_line.register
def _(law: ByRuns, draft: Draft) -> Line:
    how = " Add the chances of the cases that give the same value." * (
        law.runs is not None and len(law.runs) > len(law.table)
    )
    return Line(say("{}{}", law.opening(draft), how), Recomputed(lambda _: Weights.of(law.again())))


@example_line.register
def _(law: ByRuns, draft: Draft, outcome: Hashable) -> tuple[Hashable, Line] | None:
    if law.runs is None or all(
        len(open_draws(run)) < 2 and not any(each.lot.form for each in run.draws) for run in law.runs
    ):
        return None
    groups = [[run for run in law.runs if run.end == each] for each in (outcome, *law.outcomes[:20])]
    runs = next((group for group in groups if 1 < len(group) <= _EXAMPLES), groups[0])
    one = say(", such as {}", Label(course(runs[0].draws))) if len(runs) > _EXAMPLES else ""
    reason = say("{} comes from {}{}:", law.label(runs[0].end), counted(len(runs), "case"), one)
    return runs[0].end, Line(reason, *law.writing.forms(runs))


def by_listing_runs(law: ByRuns, event: OutcomeEvent) -> Answer | None:
    members = set(law.members(event))

    def argue(draft: Draft) -> Line:
        runs = law.runs
        if runs is None or has_table(draft, law) or not 0 < len(members) < len(law.table):
            return (complement(law, event) or addition(law, event)).argue(draft)
        inside = [run for run in runs if run.end in members]
        is_rest = len(inside) > _RUNS_LISTED and len(inside) > 2 * (len(runs) - len(inside))
        listed = [run for run in runs if (run.end in members) != is_rest]
        shown = listed if len(listed) <= _RUNS_LISTED else [*listed[: _EXAMPLES - 1], listed[-1]]
        which = outcomes_of(law, [outcome for outcome in law.outcomes if (outcome in members) != is_rest], "or")
        if len(listed) == 1:
            forms, rest = law.writing.forms(listed), ", so take the complement" * is_rest
            reason = say("{} Only one returns {}{}.", law.opening(draft), which, rest)
            return Line(reason, *(minus(1, form) if is_rest else form for form in forms))
        legend, table = law.writing.table(shown)
        multiplies = any(len(open_draws(run)) > 1 for run in shown)
        reason = say(
            "{} Of them, {} return {}{}.{}{}",
            law.opening(draft),
            len(listed),
            which,
            ", such as these" * (shown is not listed),
            legend,
            " The chance of a case is the product of those of its draws, each given the ones before." * multiplies,
        )
        draft.add(reason, None, *table)
        terms = law.writing.sum(listed)
        if is_rest:
            return Line("Add the chances of those cases, and take the complement.", minus(1, terms))
        return Line("Add the chances of those cases.", terms)

    return Answer(to_sympy(law.table.sum_over(members)), argue)


CHANCE.tries(ByRuns, by_listing_runs)
