"""What a problem is, and what solutions share."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import sympy as sp

from exactodds import Derivation, Distribution, Work
from exactodds.authoring import Exact, Quantity, derive

Write = Callable[[Work], object]

k, n, p, r, s = sp.symbols("k n p r s")


@dataclass(frozen=True)
class Problem:
    """A textbook problem, without its solution."""

    title: str
    question: str
    hint: str
    source: str


SOLVED: dict[str, tuple[Problem, Callable[[], Derivation]]] = {}
"""Each problem by its number in the book, with what derives its answer."""


def problem(
    number: str, title: str, question: str, hint: str, answer: Callable[[], Exact], *, percent: bool = True
) -> Callable[[Write], None]:
    """Set a problem. `answer` asks a model or makes a search, and the function below argues its own way there."""
    source = f"After F. Mosteller, Fifty Challenging Problems in Probability, problem {number.rstrip('abc')}"

    def record(write: Write) -> None:
        SOLVED[number] = Problem(title, question, hint, source), lambda: derive(title, answer(), write, percent=percent)

    return record


def over(top: Exact, bottom: Exact) -> Quantity:
    """A fraction that is not reduced."""
    return Quantity(top) / bottom


def trial(chance: Exact) -> Distribution:
    """1 with this chance, and otherwise 0."""
    return Distribution.binomial(1, chance)
