"""The working of first-step analysis: the equations, where they come from, and their solution."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass

import sympy as sp

from exactodds._chains.origins import in_words
from exactodds._chains.play import start_in_words
from exactodds._chains.solving import Solving
from exactodds._chains.system import Solved, System, by_state
from exactodds._distributions.transforms import Mapped
from exactodds._expressions.written import Factors, Form, Terms, sum_of, sum_over, times
from exactodds._kernels.elimination import Row
from exactodds._kernels.field import ZERO, Number, is_symbolic, to_sympy
from exactodds._notation.entries import Entries, Equations, Figures, KnownEntry, Unknown, equated
from exactodds._notation.exhibits import TERMS_SHOWN, Recomputed, in_numbers
from exactodds._notation.phrase import Name, counted, listed, say
from exactodds._steps.draft import Draft, Line

WRITTEN_OUT = 12  # unknowns; a larger system shows a few typical equations
_STOPS_LISTED = 3


@dataclass(frozen=True)
class FirstStep:
    """A system in the words of its question.

    `meaning` says what x(s) is. `lead` comes before that, and `why` explains what the equations add to the chances.
    """

    system: System
    letter: str
    meaning: str
    lead: str = ""
    why: str = ""
    gain: Callable[[int], Form] | None = None
    """How a state's gain is written, if not as a number."""
    amount: Callable[[Number], Form] | None = None
    """How a reward is written, if not as the chain's numbers are."""

    def _right_side(self, state: int, unknown: Callable[[int], Form], *, solved: bool) -> Form:
        """The right side of a state's equation. Once it is `solved`, its loop has gone to the left."""
        system, play, moves = self.system, self.system.play, self.system.play.moves
        row, amount = moves.rows[state], self.amount or moves.figure
        rewards = {j: system.reward(state, j) for j in row} if system.reward else {}
        gained = system.gain(state) if system.gain else ZERO
        if rewards and all(reward == rewards[next(iter(row))] for reward in rewards.values()):
            gained, rewards = gained + rewards[next(iter(row))], {}
        terms = [self.gain(state) if self.gain else amount(gained)] * (gained != 0)
        terms = list(map(in_numbers, terms)) if solved else terms
        row = row if rewards else self._with_stops_merged(row)
        for following, chance in row.items():
            parts = [amount(rewards[following])] if rewards else []
            if following not in play.place:
                parts += [to_sympy(system.at(following))] * bool(system.final or not parts)
            elif not (solved and following == state):
                parts.append(unknown(following))
            share = sum_of(parts[1:] if parts[:-1] == [0] else parts)
            # Terms such as 1/2·0 show how an equation is formed, but only clutter one that is long.
            if not (solved or is_symbolic(chance) or chance == 1) and parts:
                terms.append(Factors(moves.written(chance), share))
            elif share != 0:
                terms.append(times(moves.written(chance), share))
        return sum_over(terms, lambda term: term)

    def _with_stops_merged(self, row: Row) -> Row:
        """The moves that stop play with the same value make one term, as in 5/6·0."""
        system, merged, firsts = self.system, dict[int, Number](), dict[bool, int]()
        for following, chance in row.items():
            state = (
                following if following in system.play.place else firsts.setdefault(system.at(following) == 0, following)
            )
            merged[state] = merged.get(state, ZERO) + chance
        return merged

    def _at_the_stops(self, table: Entries) -> str:
        """The sentences that give the values which need no equation."""
        system, play, moves = self.system, self.system.play, self.system.play.moves
        hopeless = [state for state in play.exits if state not in play.goals and moves.rows[state]]

        def lookup(key: Hashable) -> Number:
            return system.at(moves.numbers[key])

        claims, groups = [], {value: [s for s in play.exits if system.at(s) == value] for value in (1, 0)}
        for value, states in groups.items():
            if len(states) > _STOPS_LISTED:
                claims.append(say("{} is {} at {}", table.name.notation, value, play.names(states)))
            elif states:
                claims.append(
                    equated(*(KnownEntry(table, key, lookup) for key in play.keys(states)), sp.Integer(value))
                )
        lost = say(" From {} there is no way back.", play.names(hopeless, "or")) if hopeless else ""
        return say("{} Then {}.", lost, listed(claims)) if claims else ""

    def _write_equations(self, draft: Draft) -> Entries:
        system, play, moves = self.system, self.system.play, self.system.play.moves
        play.introduce(draft)
        table, count, move = Entries(Name(draft.fresh(self.letter))), len(play.live), moves.wording.move

        def unknown(state: int) -> Unknown:
            return Unknown(table, moves.states[state])

        example = next((s for s in (*play.first, *play.live) if len(moves.rows[s]) > 1), play.live[0])
        typical = [example, *(play.live[i] for i in list(system.constants)[-1:]), play.live[count // 3]]
        shown = play.live if count <= WRITTEN_OUT else list(dict.fromkeys(typical))
        equations = [(unknown(state), self._right_side(state, unknown, solved=False)) for state in shown]
        is_explained = moves.wording.rules or moves.proviso or isinstance(moves.throws.get(example), Mapped)
        is_new = not is_explained and draft.is_first((moves, "example"))
        reason = say(
            "{}Let {} be {}.{} Condition on the first {}{}.{}{}",
            self.lead and say("{} ", self.lead),
            table.heads(moves.letter)[1],
            self.meaning,
            self._at_the_stops(table),
            move,
            say(": {}", in_words(moves, example)) if is_new else "",
            self.why and say(" {}", self.why),
            f" That gives {count:,} equations, one for each state on the way, such as:" * (count > WRITTEN_OUT),
        )
        draft.add(reason, table.name, Equations(equations, count, system.row, lambda: Solved(system)))
        return table

    def stated(self, draft: Draft) -> Entries:
        return draft.once(self.system, lambda: self._write_equations(draft))

    def solved(self, draft: Draft, *, whole: bool = True) -> Entries:
        """State the system once, and solve it if it is small: for every state, or only as far as the start."""
        system, play, moves, table = self.system, self.system.play, self.system.play.moves, self.stated(draft)
        if len(play.live) > WRITTEN_OUT or draft.has((system, "whole")):
            return table

        def unknown(state: int) -> Form:
            return table(moves.states[state])

        is_new = draft.is_first((system, "solved"))
        solving = Solving(moves, system.equations, unknown, lambda s, put: self._right_side(s, put, solved=True))
        if not (is_new and solving.write(draft, play.first, whole=whole)) and (is_new or whole):
            solution, whole = by_state(play, system.solution), True
            listing = Figures(table.heads(moves.letter), play.keys(play.live), solution, moves.figure)
            reason = "Solve it." if len(play.live) == 1 else f"Solve the {len(play.live)} equations together."
            draft.add(reason, None, Recomputed(table.name.value), listing)
        if whole:
            draft.is_first((system, "whole"))
        return table

    def at_the_start(self, draft: Draft, *, whole: bool = False) -> Line:
        """The argument for the system's value at the start."""
        system, play, moves = self.system, self.system.play, self.system.play.moves
        states, start = moves.states, start_in_words(moves, play.start)
        settled = [
            Factors(moves.figure(p), to_sympy(system.at(s))) for s, p in play.start.items() if s not in play.place
        ]
        if not play.live:
            play.introduce(draft)
            reason = say(
                "{}The chain {}, and no {} can change the answer.",
                self.lead and say("{} ", self.lead),
                start,
                moves.wording.move,
            )
            return Line(reason, sum_of(settled) if len(settled) > 1 else to_sympy(system.settled))
        table, is_large = self.solved(draft, whole=whole), len(play.live) > WRITTEN_OUT
        method = "from the end backward" if len(play.components) == len(play.live) else "together"
        solve = f"Solve the {counted(len(play.live), 'equation')} {method}, exactly. " * is_large
        if play.only_start is not None:
            return Line(
                say(
                    "{}{}.",
                    solve,
                    "Take the value at the start"
                    if moves.is_called_start(play.only_start)
                    else say("The chain {}", start),
                ),
                table(states[play.only_start]),
            )
        chances = {states[state]: play.start[state] for state in play.first}

        def term(key: Hashable) -> Form:
            value = None if is_large else moves.figure(system.at(moves.numbers[key]))
            return Factors(moves.figure(chances[key]), table(key, value))

        live = table.sum(list(chances), term, chances.__getitem__, at_once=len(chances) > TERMS_SHOWN)
        terms = [*(live.args if isinstance(live, Terms) else [live]), *settled]
        return Line(say("{}The chain {}. Weight each start by its chance.", solve, start), sum_over(terms, lambda t: t))
