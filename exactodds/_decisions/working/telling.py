"""What all the working of one solved game shares: its words, and its strategy as a reader is told it."""

from __future__ import annotations

from collections.abc import Container, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from exactodds._arguments.naming import function_name
from exactodds._decisions.aims import SolvedGame
from exactodds._decisions.solving.forcing import held, loops
from exactodds._decisions.working.advice import Advice, advice_for
from exactodds._decisions.working.comparisons import Heading
from exactodds._decisions.working.patterns import is_amount, parts_of_state
from exactodds._kernels.field import to_sympy
from exactodds._notation.exhibits import Label
from exactodds._notation.phrase import say
from exactodds.errors import DerivationError

_MENUS = 3  # different lists of options, each of which gets a rule of its own
_ANYTHING = Heading("anything")
_SHORT_LIST = 100  # characters
_TOLD_WHOLE = 250  # choices, which a table can still hold


@dataclass(frozen=True)
class Counsel:
    """The advice for some of one side's choices."""

    is_opponent: bool
    states: list[int]
    advice: Advice
    menu: tuple[Hashable, ...] = ()
    """The options at those states, if other advice is for other options."""
    is_whole: bool = True
    """Whether states that the strategy never leads to are among them."""


class Telling:
    """What is found once for a solved game, however many derivations are asked of it."""

    def __init__(self, solved: SolvedGame) -> None:
        self.solved, self.arena, self.contest = solved, solved.arena, solved.play.contest

    @cached_property
    def choosing(self) -> list[int]:
        """The states at which there is really something to choose."""
        return self.arena.moves.in_order([state for state in self.arena.options if len(self.contest.rows[state]) > 1])

    @cached_property
    def has_opponent(self) -> bool:
        return not self.arena.opponents.isdisjoint(self.choosing)

    @cached_property
    def quantity(self) -> str:
        aim, contest = self.solved.aim, self.contest
        if aim.target is not None:
            return say("chance of reaching {}", aim.target.words)
        if not contest.bonuses and all(
            contest.pays.get(s, {}) == dict.fromkeys(row, 1) for s, row in enumerate(contest.successors)
        ):
            return "expected number of moves"
        name = None if aim.reward is None or contest.bonuses else function_name(aim.reward)
        if name in (None, "reward", "f"):
            return "expected total reward" if aim.side > 0 else "expected total"  # what is kept low may be a cost
        return say("expected total of {}", Label(name))

    @property
    def cautions(self) -> list[str]:
        """What a reader who meant another question would want to be told."""
        contest, target = self.contest, self.solved.aim.target
        if target is None:
            is_unpaid = not contest.pays and not any(amount != 0 for own in contest.bonuses.values() for amount in own)
            stops = list(self.arena.unpriced_stops.values()) if contest.pays else []
            free = [
                say("The option {} ends play with no move, and so adds nothing.", Label(stop)) for stop in stops[:1]
            ]
            return ["In this game every reward is 0."] * is_unpaid + free
        unused = ["The rewards of options play no part in it."] * bool(self.arena.bonuses)
        return unused + ["This game has no such state to reach."] * (not target.states)

    @property
    def question(self) -> str:
        extreme = "greatest" if self.solved.aim.side > 0 else "least"
        return say("the {} {}{}", extreme, self.quantity, " against the best opponent" * self.has_opponent)

    @cached_property
    def _extreme(self) -> tuple[str, SolvedGame] | None:
        """Where options are amounts, the strategy of always the largest or the smallest, if that is as good as any."""
        solved, options = self.solved, self.arena.options
        amounts = [options[state] for state in self.choosing]
        if self.has_opponent or len(amounts) < 3 or not all(is_amount(option) for own in amounts for option in own):
            return None
        for word, extreme in (("largest", max), ("smallest", min)):
            picks = {state: options[state].index(extreme(options[state])) for state in self.choosing}  # type: ignore[type-var]
            if len({options[state][pick] for state, pick in picks.items()}) == 1:
                continue
            if all(picks[state] == solved.pick(state) for state in picks):
                return word, solved
            try:
                return word, solved.with_picks(picks)
            except DerivationError:
                continue
        return None

    @property
    def game(self) -> SolvedGame:
        """The game with the strategy that the working tells, which may settle ties in a way that is simpler to say."""
        return self.solved if self._extreme is None else self._extreme[1]

    @cached_property
    def _is_indifferent(self) -> bool:
        play = self.solved.play
        options = ((s, a) for s in self.choosing for a in range(len(self.contest.rows[s])))
        return not play.unbounded and all(play.worths.edge(*pair) == 0 for pair in options) and not self.false_ties

    @cached_property
    def _is_won_or_lost(self) -> bool:
        """Whether two play, and every state is a sure win for one of them."""
        worths = self.solved.play.worths
        return self.has_opponent and bool(self.solved.aim.target) and all(worths[s] in (0, 1) for s in self.choosing)

    def advised(self, state: int) -> Hashable:
        """The best option, unless none is better than losing."""
        is_lost = self._is_won_or_lost and self.solved.play.worths[state] == int(self.contest.sides[state] < 0)
        return _ANYTHING if is_lost else self.game.best(state)

    def _counsels(self, states: list[int], *, is_whole: bool = True) -> list[Counsel]:
        """One rule for some choices of one side, or else one for each of a few lists of options."""
        menus, whole = self.by_menu(states), self._counsel(states, is_whole)
        is_plain = whole.advice.is_brief and (whole.advice.pattern or len(whole.advice.words) <= _SHORT_LIST)
        if not 1 < len(menus) <= _MENUS or is_plain:
            return [whole]
        apart = [replace(self._counsel(own, is_whole), menu=menu * (len(own) > 2)) for menu, own in menus.items()]
        return [whole] if whole.advice.words and not all(counsel.advice.is_brief for counsel in apart) else apart

    def _counsel(self, states: list[int], is_whole: bool) -> Counsel:
        keys = self.game.states

        def liveliness(place: int) -> int:
            moves = ((keys[s], keys[j]) for s in states[:: len(states) // 200 + 1] for j in self.contest.successors[s])
            parts = (map(parts_of_state, move) for move in moves)
            return sum(len(here) == len(there) and here[place] != there[place] for here, there in parts)

        choices = {keys[state]: self.advised(state) for state in states}
        advice = advice_for(choices, self.arena.rule, liveliness, open_ended=is_whole)
        if advice.words and _ANYTHING in choices.values():
            advice = replace(advice, words=say("{} Where anything will do, every option loses.", advice.words))
        return Counsel(states[0] in self.arena.opponents, states, advice, is_whole=is_whole)

    @cached_property
    def _for_all_states(self) -> list[list[Counsel]]:
        sides = ([s for s in self.choosing if (s in self.arena.opponents) == theirs] for theirs in (False, True))
        return [self._counsels(states) for states in sides if states]

    def counsels(self, starts: Sequence[int]) -> list[Counsel]:
        """The strategy in words. If that is not brief, it is told only for the states that it can lead to."""
        game = self.game
        if self.choosing and self._is_indifferent:
            return [Counsel(False, self.choosing, Advice("No choice matters: at every state, all the options tie."))]
        if self._extreme is not None:
            words = f"Always choose the {self._extreme[0]} option."
            if other := [s for s in (*starts, *self.choosing) if game.pick(s) != self.solved.pick(s)]:
                tie = Label(game.states[other[0]]), Label(self.solved.best(other[0]))
                words = say("{} It is not the only best play: at {}, for example, {} is as good.", words, *tie)
            return [Counsel(False, self.choosing, Advice(words))]
        told = []
        for counsels in self._for_all_states:
            if not all(counsel.advice.is_brief for counsel in counsels):
                side = self.contest.sides[counsels[0].states[0]]
                met = set(self.met(starts, (side,)))
                states = [state for state in self.choosing if state in met and self.contest.sides[state] == side]
                if sum(len(counsel.states) for counsel in counsels) > max(len(states), _TOLD_WHOLE):
                    counsels = self._counsels(states, is_whole=False) if states else []
            told += counsels
        return told

    def by_menu(self, states: Iterable[int]) -> dict[tuple[Hashable, ...], list[int]]:
        menus: dict[tuple[Hashable, ...], list[int]] = {}
        for state in states:
            menus.setdefault(self.arena.options[state], []).append(state)
        return menus

    def proved(self, counsels: Iterable[Counsel] = ()) -> SolvedGame:
        """The game, once best play is certified and the advice is seen to give the one that is told."""
        game = self.solved.certified and self.game
        for counsel in counsels:
            option_at = counsel.advice.option_at
            for state in counsel.states:
                if option_at and option_at(game.states[state]) != self.advised(state):
                    raise DerivationError(f"the rule does not give the best option at {Label(game.states[state])}")
        return game

    def met(self, starts: Iterable[int], following: Container[int] = (1, -1)) -> Iterator[int]:
        """The states that play can meet before it ends, nearest first, if some sides are `following` the strategy."""
        order, contest = list(starts), self.contest
        seen = set(order)
        for state in order:
            if rows := contest.rows[state]:
                yield state
                row = rows[self.game.pick(state)] if contest.sides[state] in following else contest.successors[state]
                order += [after for after in row if after not in seen]
                seen.update(row)

    @cached_property
    def endless(self) -> dict[int, int]:
        """The states at which best play can go round for ever, each with the number of its loop."""
        picked = {state: [option] for state, option in self.game.play.picks.items()}
        return {state: number for number, loop in enumerate(loops(self.contest, picked)) for state in loop}

    @cached_property
    def false_ties(self) -> dict[int, int]:
        """For some states, an option that is worth as much as the best, and that would attain less if always taken."""
        play, found = self.game.play, dict[int, int]()
        bounded = self.contest.offers(state for state in play.picks if state not in play.unbounded)
        for loop in loops(self.contest, bounded):
            ties = {s: [a for a in options if play.worths.edge(s, a) == 0] for s, options in loop.items()}
            for side in (1, -1):
                for stall in loops(self.contest, held(self.contest, ties, -side, play.picks)):
                    for state, options in stall.items():
                        worth, others = to_sympy(play.worths[state]), [a for a in options if a != play.picks[state]]
                        is_forgone = worth != 0 and not (side * worth).is_negative
                        if others and (is_forgone or not self.contest.is_free(state, others[0])):
                            found[state] = others[0]
        return found
