"""The models, in a game's own words and inside its own working."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from exactodds._arguments.chances import ChanceReader, is_one, not_one
from exactodds._arguments.events import Outcome, canonical
from exactodds._chains.chain import MarkovChain
from exactodds._chains.moves import Wording
from exactodds._derivation.quantity import Quantity, form_of
from exactodds._derivation.work import Work, in_game, require_writer
from exactodds._distributions.cases import Case, Cases
from exactodds._distributions.distribution import Distribution, as_pairs, of
from exactodds._distributions.law import Finite
from exactodds._distributions.questions import read_event
from exactodds._distributions.tables import entry, share, shown_table
from exactodds._expressions.reader import Exact
from exactodds._expressions.written import Form
from exactodds._kernels.digits import brief
from exactodds._kernels.field import total
from exactodds._notation.phrase import counted
from exactodds._steps.draft import Draft
from exactodds._wagers import Wager, named_wager
from exactodds.errors import InputError

Model = TypeVar("Model", Distribution, MarkovChain)


def worded(
    model: Model, subject: str, *, rules: str = "", meaning: str = "", letter: str = "", move: str = "move"
) -> Model:
    """The same distribution or chain, with its working in a game's own words.

    Args:
        model: A `Distribution` or a `MarkovChain`.
        subject: The words that start its titles, such as `"Craps"`.
        rules: Sentences that open its working. A chain that has them is worked with its matrices.
        meaning: For a distribution, the words that follow "Let X be".
        letter: For a distribution, the letter to use in place of X.
        move: For a chain, the word for one move, such as `"throw"`.
    """
    if not isinstance(model, Distribution | MarkovChain):
        raise InputError(f"worded() takes a Distribution or a MarkovChain, not {brief(model)}. Put that first.")
    if isinstance(model, MarkovChain):
        return object.__new__(MarkovChain)._begin(
            replace(model._moves, wording=Wording(subject, move, rules)), model._start
        )
    words = {"subject": subject, "rules": rules, "meaning": meaning, "wish": letter}
    return of(model._law.reworded(**{name: text for name, text in words.items() if text}))


def chances(work: Work, distribution: Distribution, *, example: Outcome = None) -> Callable[[Any], Quantity]:
    """Write the table of a distribution, and give a function that reads it.

    For an outcome that gives a quantity such as P(X = 7). For any other event, it gives one number such as 8/36.

    Args:
        work: The `Work` to write the table in.
        distribution: One with finitely many outcomes.
        example: An outcome whose chance is worked out beside the table.
    """
    if not isinstance(work, Work) or not isinstance(distribution, Distribution):
        raise InputError("chances() takes the working and then a Distribution. Write chances(w, dice('2d6')).")
    law, draft = distribution._law.tabled("A table"), work._draft
    if example is not None:
        draft.focus.setdefault(law.identity, canonical(example))
    shown_table(draft, law)

    def chance(event: Any) -> Quantity:
        read = read_event(law, event)
        if isinstance(read.members, tuple):
            return Quantity(entry(draft, law, read.members[0]))
        return Quantity(share(draft, law, law.members(read)))

    return chance


def wager(
    title: str,
    endings: Sequence[tuple[Exact | Distribution, Exact]],
    write: Callable[[Work], Sequence[Quantity]],
    *,
    stake: Exact = 1,
    is_profit: bool = True,
    meaning: str = "the profit on a bet of 1",
) -> Wager:
    """A bet whose chances have working of their own.

    Args:
        title: The bet's name, which starts its titles.
        endings: A list of `(amount, chance)` pairs, with chances taken from a model. An amount may be a Distribution.
        write: A function that is given a `Work`, argues to the same chances, and returns them in the same order.
        stake: The money at risk, 0 or more: a number, a symbol or text such as `"$5"`.
        is_profit: If true, the amounts are what is won or lost. If false, they are all that is paid back.
        meaning: What the amounts are in words, for the working.
    """

    def amount_of(amount: Exact | Distribution) -> Form | Finite:
        if not isinstance(amount, Distribution):
            return form_of(amount)
        amounts = amount._law.tabled("A prize")
        amounts.require_numbers("A prize")
        return amounts

    def explain(draft: Draft) -> list[Form]:
        written = write(in_game(draft))
        if not isinstance(written, Sequence) or len(written) != len(cases):
            raise InputError(
                f"The working of {brief(title)} gives {brief(written)}. Have it return a list with a quantity for "
                f"each of its {counted(len(cases), 'ending')}."
            )
        return list(map(form_of, written))

    require_writer(write)
    reader, pairs = ChanceReader(), as_pairs(endings, "[(35, '1/37'), (-1, '36/37')]")
    cases = [
        Case(amount_of(amount), reader.read(chance, lambda: "The chance of an ending")) for amount, chance in pairs
    ]
    if not is_one(whole := total(case.chance for case in cases)):
        raise not_one("The chances of the endings", whole, "")
    amounts = Cases("the profit" if is_profit else "the prize", meaning, cases, explain, reader.assumptions)
    return named_wager(title, amounts, stake, is_profit=is_profit)
