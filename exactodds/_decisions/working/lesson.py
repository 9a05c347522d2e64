"""What every working of best play has: its definitions, its equations, and the strategy in words."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from exactodds._chains.algebra import Linear
from exactodds._chains.solving import Solving
from exactodds._decisions.working.advice import state_in_names
from exactodds._decisions.working.comparisons import worths_of
from exactodds._decisions.working.lines import Scribe
from exactodds._decisions.working.telling import Telling
from exactodds._expressions.written import Form
from exactodds._kernels.field import total
from exactodds._notation.entries import equated
from exactodds._notation.exhibits import Label, Notation, Recomputed, in_numbers
from exactodds._notation.phrase import in_a_row, labels, say
from exactodds._steps.draft import Draft

TOGETHER = 6  # states whose equations are solved in full
_SEARCHED = 400  # states that are looked through for examples
_SHORT_GOAL = 24  # characters


class Lesson:
    """The working for play from some states."""

    def __init__(self, telling: Telling, draft: Draft, starts: Sequence[int]) -> None:
        self.telling, self.draft, self.starts = telling, draft, starts
        self.game, self.contest, self.moves = telling.game, telling.contest, telling.arena.moves
        self.scribe = Scribe(self.game, draft.fresh("v"), telling.false_ties)
        self.live = list(itertools.islice(telling.met(starts, ()), _SEARCHED))
        """The first states that any play can meet before it ends."""
        self.met = list(itertools.islice(telling.met(starts), _SEARCHED))
        """The same for best play."""
        live = set(self.live)
        self.counsels = [c for c in telling.counsels(starts) if len(live) == _SEARCHED or not live.isdisjoint(c.states)]
        target = self.game.aim.target
        self.goal = "" if target is None else target.words if len(target.words) <= _SHORT_GOAL else "the goal"

    def is_choice(self, state: int) -> bool:
        return len(self.contest.rows[state]) > 1

    def is_cycle(self, members: Sequence[int]) -> bool:
        return len(members) > 1 or members[0] in self.contest.successors[members[0]]

    def names(self, states: Sequence[int]) -> str:
        return labels([self.game.states[state] for state in states])

    def whose(self, states: Sequence[int]) -> str:
        """A clause that says where the opponent chooses, if anywhere."""
        theirs = [state for state in states if state in self.game.arena.opponents]
        if len(theirs) in (0, len(states)):
            return ", where the opponent chooses" * bool(theirs)
        return say(" (the opponent chooses at {})", self.names(theirs))

    def turn_among(self, states: Sequence[int]) -> Sequence[int]:
        """The first two neighbours whose best options differ, or else the first state."""
        best = self.game.best
        return next((pair for pair in itertools.pairwise(states) if best(pair[0]) != best(pair[1])), states[:1])

    def define(self, *, options: bool = False) -> None:
        """Say what v is. Its value in the check is the game, once best play there is certified."""
        telling, table, target, keys = self.telling, self.scribe.table, self.game.aim.target, self.game.states
        (s, v), a = table.heads(self.moves.letter), Notation(self.moves.free_letter("acdo"))
        ruled = [keys[counsel.states[0]] for counsel in self.counsels if counsel.advice.pattern]
        names = state_in_names(telling.arena.rule, ruled or [keys[state] for state in self.live], needed=bool(ruled))
        sentences = [say("A state is {}.", names)] if names else []
        if target is None:
            meaning = "Let {} be the {} from state {}, with best play. It is 0 once play has ended."
            sentences.append(say(meaning, v, telling.quantity, s))
        else:
            sentences += [say("The goal is {}.", target.words)] * (self.goal != target.words)
            meaning = "Let {} be the chance of reaching {} from state {}, with best play."
            sentences += [say(meaning, v, self.goal, s), "It is 1 on arrival, and 0 if play ends otherwise."]
        if self.counsels or options:
            first, second = ("greatest", "least")[:: self.game.aim.side]
            worth = Notation("{}({} | {})", table.name.notation, s, a)
            pay = (
                ""
                if target
                else "its mean reward plus "
                if self.game.aim.side > 0
                else "what it adds on average, plus "
            )
            opponent = f", or the {second} where the opponent chooses" * telling.has_opponent
            sentences += [
                say(
                    "An option {} is worth {}: {}the mean of {} over where it leads.",
                    a,
                    worth,
                    pay,
                    table.name.notation,
                ),
                say("Then {} is the {} of these{}.", v, first, opponent),
            ]
        sentences += telling.cautions
        self.draft.add(in_a_row(sentences), table.name, Recomputed(lambda _: telling.proved(self.counsels)))

    def solve(self, states: Sequence[int], reason: str, *, whole: bool) -> None:
        """The equations of some states under their picks, and their solution. All else that they lead to is known."""
        game, scribe, contest = self.game, self.scribe, self.contest
        rows = {state: contest.rows[state][game.pick(state)] for state in states}
        idle = [state for state in states if state in self.telling.endless]
        unknown = [s for s in states if s not in idle and any(j in rows and j not in idle for j in rows[s])]
        equations, lines = {}, []

        def name(state: int) -> Form:
            return scribe.name(state, known=state not in unknown)

        if idle:
            loss = say("never reaches {}", self.goal) if self.goal else "is paid nothing"
            reason = say("{} From {} play then goes round for ever, and {}.", reason, self.names(idle), loss)
            lines.append(equated(*map(name, idle), 0))
        lines += [scribe.line(state, game.pick(state), own=True) for state in states if state not in idle + unknown]
        for state in unknown:
            pick, row = game.pick(state), rows[state]
            known = total(p * game.play.worths[j] for j, p in row.items() if j not in unknown)
            equations[state] = Linear(contest.gain(state, pick) + known, {j: p for j, p in row.items() if j in unknown})
            formula = scribe.formula(state, pick, name)
            numbers = [in_numbers(formula)] * scribe.is_short(*(game.worth(j) for j in row if j not in unknown))
            lines.append(equated(name(state), formula, *numbers))
        self.draft.add(reason, None, *lines)
        wanted = [state for state in self.starts if state in unknown]
        if unknown and not Solving(game.amounts, equations, name).write(self.draft, wanted, whole=whole):
            self.draft.add("Solve these equations.", None, worths_of(scribe, unknown))

    def advise(self) -> None:
        """State the strategy, and why an option that only seems as good is not taken."""
        told = []
        for counsel in self.counsels:
            advice, whose = counsel.advice, "The opponent's best play" if counsel.is_opponent else "Best play"
            where = say(" where the options are {}", labels(counsel.menu)) if counsel.menu else ""
            rule = where, advice.words, advice.chart and (advice.chart.sides, advice.chart.tops, advice.chart.entries)
            if not advice.words:
                self.draft.add(say("{}{} is too varied to state here. It is in the strategy's table.", whose, where))
            elif counsel.is_opponent and advice.pattern and rule in told:
                self.draft.add(say("{}{} follows the same rule.", whose, where))
            else:
                scope = ", at the states that it can lead to" * (not counsel.is_whole)
                charts = [] if advice.chart is None else [advice.chart]
                self.draft.add(say("{}{}{}. {}", whose, where, scope, advice.words), None, *charts)
            told.append(rule)
        self.warn_of_stalling()

    def warn_of_stalling(self) -> None:
        stall = next((state for state in self.live if state in self.telling.false_ties), None)
        if stall is not None:
            option = self.telling.false_ties[stall]
            aim = say("reach {}", self.goal) if self.goal else "attain that worth"
            if not self.contest.is_free(stall, option):
                aim = "settle on a total, though its gains and losses would cancel"
            reason = say(
                "At {} the option {} ties with the best. But whoever kept taking such ties could go round for ever, "
                "and never {}. The strategy avoids that.",
                self.moves.label(stall),
                Label(self.game.arena.options[stall][option]),
                aim,
            )
            self.draft.add(reason, None, equated(self.scribe.name(stall, option), self.scribe.name(stall)))
