"""Dice in the playground: one question of each roll, their plots, and their chances."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from exactodds._arguments.events import pick
from exactodds._claims.outcomes import outcomes_in
from exactodds._derivation.derivation import Derivation
from exactodds._distributions import plots
from exactodds._distributions.comparing import SideBySide
from exactodds._distributions.distribution import Distribution
from exactodds._expressions.reader import read
from exactodds._kernels import limits
from exactodds._pools.notation.calls import dice
from exactodds._render.drawing.charts import Histogram
from exactodds._site.pane import Pane
from exactodds.errors import InputError, LimitError

_BETWEEN = r"(?im)[\r\n]|\svs\.?\s|,\s*(?=\d*d\d[^(){}\[\]\n]*$)"
_QUESTIONS = ("mean", "std", "at_least", "at_most", "exactly")


def rolls_in(text: str, dialect: str) -> dict[str, Distribution]:
    """One to a line, or with "vs" or a comma between them."""
    texts = list(dict.fromkeys(filter(None, map(str.strip, re.split(_BETWEEN, text)))))
    limits.require(len(texts), limits.COMPARED, "That compares {} rolls", "Give fewer.")
    try:
        return {each: dice(each, dialect=dialect or None) for each in texts}
    except InputError as error:
        cure = str(error).replace("with dialect= (--dialect in the command)", "in the menu of notations")
        raise InputError(re.sub(r"give dialect='(\w+)'", lambda name: f"choose {name[1].title()}", cure)) from None


def _asked(roll: Distribution, question: str, total: str) -> tuple[Derivation, Callable[[Any], Any] | None]:
    """The working, and if it is of a chance, what says whether an outcome counts."""
    if question in ("mean", "std"):
        return getattr(roll, question)(), None
    if not total.strip():
        raise InputError(
            f"The chance of {question.replace('_', ' ')} what? Type a total in the box beside the question."
        )
    if question == "exactly":
        outcomes = outcomes_in(total, roll)
        return roll.probability(outcomes), lambda outcome: read(outcome) in outcomes
    bound, sign = read(total, infinite=True), 1 if question == "at_least" else -1
    return getattr(roll, question)(total), lambda outcome: (sign * (outcome - bound)).is_extended_nonnegative


def _plot(pane: Pane, rolls: dict[str, Distribution], counts: Callable[[Any], Any] | None) -> None:
    """All on one scale, so that they can be compared."""
    points = {text: plots.points_of(roll._law) for text, roll in rolls.items()}
    ends = [end for each in points.values() for end in plots.in_view(each)]
    top = max(chance for each in points.values() for _, chance in each)
    for text, each in points.items():
        shaded = None if counts is None else {outcome for outcome, _ in each if counts(outcome)}
        pane.drawing(text, Histogram(each, (min(ends), max(ends)), top, shaded))


def show_rolls(pane: Pane, rolls: dict[str, Distribution], question: str, total: str) -> None:
    comparison = SideBySide({text: roll._law for text, roll in rolls.items()}, "ask about a total for its exact chance")
    if not question and all(roll._law.finite and set(roll) == {0, 1} for roll in rolls.values()):
        question, total = "exactly", "1"  # a roll against a target, such as 1d20+5>=15
    question, answers, counts = pick(question or "mean", _QUESTIONS, "question"), {}, None
    for text, roll in rolls.items():
        try:
            answers[text], counts = _asked(roll, question, total)
        except LimitError as error:  # some endless pools have chances, but no mean in closed form
            pane.send("note", text=f"{text}: {error}")
    if len(answers) > 1:
        pane.result(comparison.of_one_question(answers))
    _plot(pane, rolls, counts)
    for result in (*answers.values(), comparison):
        pane.result(result)
