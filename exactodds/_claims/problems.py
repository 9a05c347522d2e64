"""A problem as text: calls of the public API, which are never executed as Python."""

from __future__ import annotations

import ast
import inspect
import re
from decimal import Decimal
from types import ModuleType
from typing import Any

import sympy as sp

from exactodds._arguments.events import pick
from exactodds._claims import allowed
from exactodds._claims.syntax import ADVICE, read_sentences
from exactodds._claims.walking import Walker
from exactodds._derivation.derivation import Derivation, MatrixDerivation
from exactodds._derivation.table import Table
from exactodds._distributions.distribution import Distribution
from exactodds._expressions.reader import read, read_form
from exactodds._expressions.written import Figure, Form, Negative
from exactodds._kernels.digits import brief
from exactodds._steps.step import Step
from exactodds._variables.variable import Event, Variable
from exactodds.errors import ExactOddsError, InputError


def plain_value(title: str, typed: Form, value: sp.Expr) -> Derivation:
    """A value that comes with no working. A decimal stays as it was typed."""
    size = typed.args[0] if isinstance(typed, Negative) else typed
    if isinstance(size, Figure) or size.is_Rational:
        return Derivation(title, [Step("The value is", None, typed)])
    return Derivation(title, [Step("Work it out.", None, typed, value)])


def _as_derivation(value: Any, text: str) -> Derivation:
    """Plain arithmetic, shown as it was written if the number reader can read it."""
    try:
        typed = read_form(text) if read(text) == value else value
    except ExactOddsError:
        typed = value
    return plain_value(f"The value of {brief(text)[1:-1]}", typed, value)


def in_textbook(problem: str) -> Any:
    """The textbook's record of a problem that is one of its ids, or None."""
    if not problem.strip().casefold().startswith("mosteller"):
        return None
    problems = allowed.lookup("textbook").problems()
    return problems[pick(problem.replace("–", "-"), problems, "problem")]


def posed(problem: str) -> Derivation | Table | Distribution:
    if in_textbook(problem):
        return allowed.lookup("textbook").solve(problem.replace("–", "-"))
    if re.fullmatch(r"-?[0-9.]+ ?%", problem.strip()):
        return _as_derivation(read(problem), problem)
    sentences = read_sentences(problem)
    result, question = Walker().answer(sentences), sentences[-1]
    if isinstance(result, Variable | Event):
        kind, ask = ("an event", "P(...)") if isinstance(result, Event) else ("a variable", "E(...) or Var(...)")
        raise InputError(f"{brief(question.text)} names {kind} but asks nothing. Ask {ask} of it.")
    if isinstance(result, Derivation | Table | Distribution):
        return result
    is_number = type(result) is int or isinstance(result, sp.Expr | Decimal)
    if is_number and not (isinstance(question.tree.value, ast.Name) and isinstance(result, sp.Symbol)):
        return _as_derivation(read(result, infinite=True), question.text)
    questions = allowed.attributes(result)
    if inspect.isroutine(result) or questions:
        cure = f"Go on with one of: .{', .'.join(questions)}." if questions else "Call it, with brackets."
        kind = "game" if isinstance(result, ModuleType) else "model" if questions else "function"
        raise InputError(f"{brief(problem)} names a {kind} but asks nothing. {cure}")
    raise InputError(f"{brief(problem)} has no number for its answer. {ADVICE}")


def derive_problem(problem: str) -> Derivation | Table:
    """What a problem asks for. A distribution gives its table."""
    result = posed(problem)
    return result.table() if isinstance(result, Distribution) else result


def hint_for(problem: str) -> str:
    record = in_textbook(problem)
    return record.hint if record else ""


def solve_problem(problem: str) -> Derivation:
    """The one value that a problem asks for."""
    result = derive_problem(problem)
    if not isinstance(result, Derivation) or isinstance(result, MatrixDerivation):
        raise InputError(f"{brief(problem)} has many values. Pick one with [...], or ask a question such as .mean().")
    return result
