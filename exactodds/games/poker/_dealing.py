"""The working of a count of dealt hands: products of binomials, with what each factor chooses."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import sympy as sp

from exactodds._expressions.reader import tidy
from exactodds._expressions.written import (
    Choose,
    Factors,
    Form,
    Terms,
    evaluate,
    minus,
    product_of,
    raised,
    sum_of,
    times,
)
from exactodds._notation.phrase import Name, capitalised, listed, say
from exactodds._steps.draft import Draft, Fact
from exactodds._steps.step import Step
from exactodds.games.poker._cards import NUMBERS, WORDS, by_repeats
from exactodds.games.poker._counts import Deal, Shape

_GROUPS = {1: "single card", 2: "pair", 3: "triple"}


@dataclass(frozen=True)
class Choice:
    """One factor: what it chooses, and the number of ways. `numbers` is the form with its names filled in."""

    words: str
    form: Form
    numbers: Form | None = None

    @property
    def value(self) -> sp.Expr:
        return tidy(evaluate(self.form if self.numbers is None else self.numbers))


def _group(copies: int, count: int) -> str:
    noun = _GROUPS.get(copies, f"set of {NUMBERS[copies]}")
    return noun if count == 1 else f"{NUMBERS[count]} {noun}s"


def _describe(shape: Shape) -> str:
    if shape[0] == 1:
        return f"{NUMBERS[len(shape)]} different ranks"
    return listed(["a " * (count == 1) + _group(copies, count) for copies, count in Counter(shape).items()])


class _Counter:
    def __init__(self, working: Draft, deal: Deal) -> None:
        self.working, self.deal = working, deal

    def _runs(self, size: int) -> Fact:
        """The sets of so many ranks that hold a straight."""
        return self.working.once(("runs", size), lambda: self._count_runs(size))

    def _count_runs(self, size: int) -> Fact:
        ranks, lower, name = self.deal.ranks, self.deal.lower_runs, Name(f"S_{size}")
        if size == 5:
            reason = say(
                "Five ranks in a row can end at the top rank, or at any of {} lower ones, as the top rank also plays "
                "low.",
                lower,
            )
            reason = reason if lower != 0 else "With five ranks there is only one straight."
            return self.working.fact(reason, name, Terms(1, lower), tidy(1 + lower))
        form = Terms(Choose(ranks - 5, size - 5), Factors(lower, Choose(ranks - 6, size - 5)))
        reason = say(
            "Count the sets of {} ranks that hold a straight, by the best one that they hold. The top straight takes "
            "any {} of the other {} ranks. Each of the {} lower ones must also avoid the rank just above it.",
            NUMBERS[size],
            size - 5,
            ranks - 5,
            lower,
        )
        return self.working.fact(reason, name, form, evaluate(form))

    def _rank_set(self, size: int, *, straight: bool) -> Choice:
        runs, every = self._runs(size), Choose(self.deal.ranks, size)
        if straight:
            return Choice(
                f"Choose {NUMBERS[size]} ranks that {'make' if size == 5 else 'hold'} a straight.",
                runs.name.form,
                runs.value,
            )
        words = f"Choose {NUMBERS[size]} ranks, but not those that {'make' if size == 5 else 'hold'} a straight."
        return Choice(words, minus(every, runs.name.form), minus(evaluate(every), runs.value))

    def _flushes(self, shape: Shape) -> Form:
        """The suits of a shape in which five or more of its ranks share one."""
        others, singles = self.deal.suits - 1, shape.count(1)
        repeated = shape[: len(shape) - singles]
        terms = []
        for has in itertools.product((1, 0), repeat=len(repeated)):
            for matching in range(singles, max(5 - sum(has), 0) - 1, -1):
                rest = [Choose(others, copies - own) for copies, own in zip(repeated, has, strict=True)]
                if matching < singles:
                    rest += [Choose(singles, matching), raised(others, singles - matching)]
                terms.append(product_of(rest))
        return times(Choose(self.deal.suits, 1), sum_of(terms))

    def _unsuited(self, shape: Shape) -> Choice:
        every = product_of(raised(Choose(self.deal.suits, copies), count) for copies, count in Counter(shape).items())
        flushes = self._flushes(shape)
        if shape == (1,) * 5:
            words = "Give each a suit, but not the same suit to all five."
        elif len(shape) == 5:
            words = (
                "Choose the suits of each rank. Take off the flushes: choose a suit for all five ranks to share, and "
                "other suits for the spare cards."
            )
        else:
            shared = listed([NUMBERS[count] for count in range(len(shape), 4, -1)], "or")
            words = (
                f"Choose the suits of each rank. Take off the flushes: choose a suit, the {shared} ranks that show "
                "it, and other suits for the other cards."
            )
        return Choice(words, minus(every, flushes), minus(tidy(evaluate(every)), tidy(evaluate(flushes))))

    def _wide_shape(self, shape: Shape, *, straight: bool) -> Iterator[Choice]:
        """Five ranks or more, so that straights and flushes must be minded."""
        yield self._rank_set(len(shape), straight=straight)
        if shape[0] > 1:
            count = shape.count(shape[0])
            yield Choice(
                f"Choose which of them {'makes' if count == 1 else 'make'} the {_group(shape[0], count)}.",
                Choose(len(shape), count),
            )
        yield self._unsuited(shape)

    def _narrow_shape(self, shape: Shape) -> Iterator[Choice]:
        left, suits = self.deal.ranks, self.deal.suits
        for copies, count in Counter(shape).items():
            among = "" if left == self.deal.ranks else say(", from the other {}", left)
            yield Choice(
                say("Choose the {} of the {}{}.", "rank" if count == 1 else "ranks", _group(copies, count), among),
                Choose(left, count),
            )
            words = say("Choose {} of the {} suits for {}.", copies, suits, "it" if count == 1 else "each")
            yield Choice(words, raised(Choose(suits, copies), count))
            left -= count

    def _by_shape(self, hand: str) -> Iterator[tuple[str, list[Choice]]]:
        for shape in self.deal.shapes:
            if len(shape) >= 5 and hand in ("straight", by_repeats(shape)):
                yield _describe(shape), list(self._wide_shape(shape, straight=hand == "straight"))
            elif hand == by_repeats(shape):
                yield _describe(shape), list(self._narrow_shape(shape))

    def _suit(self) -> Choice:
        return Choice("Choose the suit.", Choose(self.deal.suits, 1))

    def _spare(self, count: int, among: sp.Expr, words: str) -> list[Choice]:
        cards = "one more card" if count == 1 else f"{NUMBERS[count]} more cards"
        return [Choice(say("Choose {} from the {} {}.", cards, among, words), Choose(among, count))] if count else []

    def cases(self, hand: str) -> list[tuple[str, list[Choice]]]:
        deal, spare = self.deal, self.deal.cards - 5
        if hand == "royal_flush":
            others = self._spare(spare, deal.deck - 5, "that are left")
            return [("the top five ranks in one suit", [self._suit(), *others])] if deal.has_runs else []
        if hand == "straight_flush":
            if deal.lower_runs == 0:
                return []
            top = Choice(
                "Choose its highest card: not the top rank, which would be royal, nor one of the three lowest.",
                Choose(deal.lower_runs, 1),
            )
            others = self._spare(
                spare,
                deal.deck - 6,
                "that are left without the next card of the suit, which would make it a higher one",
            )
            return [("five ranks in a row in one suit", [self._suit(), top, *others])]
        if hand == "flush":
            sizes = [size for size in range(5, deal.cards + 1) if not (deal.ranks - size).is_negative]
            return [
                (
                    f"{'exactly ' * bool(spare)}{NUMBERS[size]} cards of one suit",
                    [
                        self._suit(),
                        self._rank_set(size, straight=False),
                        *self._spare(deal.cards - size, deal.deck - deal.ranks, "of other suits"),
                    ],
                )
                for size in sizes
            ]
        return list(self._by_shape(hand))


def _multiplied(choices: Sequence[Choice]) -> tuple[list[Step], list[Form]]:
    """A step for each factor, and the forms of their product."""
    steps = [Step(c.words, None, c.form, *[c.numbers] * (c.numbers is not None), c.value) for c in choices]
    values = product_of(choice.value for choice in choices)
    return steps, [product_of(choice.form for choice in choices), values, tidy(evaluate(values))]


def explain_count(working: Draft, deal: Deal, hand: str, value: sp.Expr) -> Fact:
    cases, name, what = _Counter(working, deal).cases(hand), Name("ways"), capitalised(WORDS[hand])
    if not cases:
        return working.fact(
            f"This deck cannot deal {WORDS[hand]}: it has too few ranks or suits.", name, sum_of([]), value
        )
    if len(cases) == 1 and len(cases[0][1]) == 1:
        (words, (choice,)) = cases[0]
        return working.fact(say("{} is {}. {}", what, words, choice.words), name, choice.form, value)
    if len(cases) == 1:
        steps, forms = _multiplied(cases[0][1])
        reason = say("Build {}: {}. The choices are independent, so they multiply.", WORDS[hand], cases[0][0])
        return working.fact(reason, name, *forms[:-1], value, substeps=steps)
    facts: list[Fact] = []
    for letter, (words, choices) in zip("abcdfghjklmuvw", cases, strict=False):
        steps, forms = _multiplied(choices)
        lead = (
            ""
            if facts
            else say("{} comes in {} separate forms. ", what, NUMBERS[len(cases)] if len(cases) < 8 else len(cases))
        )
        reason = say("{}{} {}.", lead, "Next," if facts else "First,", words)
        facts.append(working.fact(reason, Name(letter), *forms, substeps=steps))
    sums = sum_of(fact.name.form for fact in facts), sum_of(fact.value for fact in facts)
    return working.fact("No deal has two of these forms, so add them.", name, *sums, value)
