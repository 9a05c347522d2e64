"""What a call returns when its runs can simply be listed: a program with no loop to speak of, or a helper."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property

from exactodds._arguments.events import OutcomeEvent
from exactodds._distributions.addition import addition, complement, outcomes_of
from exactodds._distributions.law import Finite
from exactodds._distributions.methods import CHANCE, Answer, letter_of
from exactodds._distributions.tables import example_line, has_table, shown_table, table_line
from exactodds._expressions.written import minus
from exactodds._kernels import graphs
from exactodds._kernels.convolution import as_key
from exactodds._kernels.field import ONE, Number, to_sympy
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Label, Recomputed
from exactodds._notation.phrase import counted, say
from exactodds._programs.rounds import Rounds
from exactodds._programs.run import Lot
from exactodds._programs.running.helpers import Helper
from exactodds._programs.working import short_cuts
from exactodds._programs.working.runs import MOST_RUNS, ToldRun, Writing, courses_from, derived_lots
from exactodds._programs.working.values import cut, drawn_by, show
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
        self.decimal_chances = writing.in_decimals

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
        else:
            even = "equally likely " * (len({run.chance for run in runs}) == 1)
            ways = f"Its draws can go {len(runs):,} {even}ways."
        sentences = [say("Let {} be what {} returns.", letter_of(draft, self), self.subject), *self.notes(), ways]
        return say(" ".join(["{}"] * len(sentences)), *sentences)


def _added(pairs: Sequence[tuple[Hashable, Number]]) -> dict[Hashable, Number]:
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
        return _added(ended)

    run, chances = rounds.search.machine.run, _added([(outcome(*move), p) for move, p in rounds.moves[0].items()])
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
    chances = _added([(key(value), ONE * lot.weight(place) / lot.total) for place, value in enumerate(lot.values)])
    law = ByRuns(subject, chances, find, lambda: _added([(each.end, each.chance) for each in find()]), writing)
    law.identity, law.wish = helper, "DEFG"
    return law


def show_helpers(draft: Draft, runs: Sequence[ToldRun], writing: Writing) -> None:
    for instruction, lot, _ in derived_lots(runs)[:_HELPERS_SHOWN]:
        if isinstance(lot.source, Helper):
            if draft.is_first((lot.source.function, "helper")):
                shown_table(draft, _of_a_helper(lot.whole or lot, writing))
        elif lot.source.is_a_variable or getattr(getattr(lot.source, "whole", None), "is_a_variable", False):
            if draft.is_first((instruction, "derived")):
                shown_table(draft, lot.source)
        elif draft.is_first((instruction, "derived")):
            shown_table(draft, lot.source)
            said = "That is the table of {}" + ", with 1 for True." * (show(lot.values[0]) in ("True", "False"))
            draft.add(say(said.rstrip(".") + ".", Label(drawn_by(instruction))))


@table_line.register
def _(law: ByRuns, draft: Draft) -> Line:
    how = " Add up the chances of those that return the same." * (
        law.runs is not None and len(law.runs) > len(law.table)
    )
    return Line(say("{}{}", law.opening(draft), how), Recomputed(lambda _: Weights.of(law.again())))


@example_line.register
def _(law: ByRuns, draft: Draft, outcome: Hashable) -> tuple[Hashable, Line] | None:
    if law.runs is None or len(law.runs) == 1:
        return None
    groups = [[run for run in law.runs if run.end == each] for each in (outcome, *law.outcomes[:20])]
    runs = next((group for group in groups if 1 < len(group) <= _EXAMPLES), groups[0])
    reason = say("{} {} {}:", counted(len(runs), "way"), "gives" if len(runs) == 1 else "give", law.label(runs[0].end))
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
        if len(listed) == 1 and not is_rest:
            return Line(say("{} Only one returns {}.", law.opening(draft), which), *law.writing.forms(listed))
        reason = say(
            "{} Of them, {} {} {}{}. Multiply the chances of the draws along {}.",
            law.opening(draft),
            len(listed),
            "returns" if len(listed) == 1 else "return",
            which,
            ", such as these" * (shown is not listed),
            "it" if len(listed) == 1 else "each",
        )
        draft.add(reason, None, *law.writing.table(shown))
        terms = law.writing.sum(listed)
        if is_rest:
            return Line("Add them up, and take the complement.", minus(1, terms))
        return Line("Add them up.", terms)

    return Answer(to_sympy(law.table.sum_over(members)), argue)


CHANCE.tries(ByRuns, by_listing_runs)
