"""The public call: from a function that simulates a game to the distribution of what it returns."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

from exactodds._distributions.distribution import Distribution, of
from exactodds._distributions.law import Law
from exactodds._kernels.digits import brief
from exactodds._notation.exhibits import Label, Notation
from exactodds._notation.phrase import say
from exactodds._programs import faults
from exactodds._programs.rounds import Rounds
from exactodds._programs.running.machine import Machine
from exactodds._programs.search import Search
from exactodds._programs.signals import Declined, Exhausted, Refused, Rethink
from exactodds._programs.working.accrued import returned_count
from exactodds._programs.working.chain import ProgramMoves
from exactodds._programs.working.listed import of_one_move
from exactodds._programs.working.returned import Returned
from exactodds._programs.working.runs import Writing
from exactodds._programs.working.values import cut, show, written
from exactodds.errors import InputError

_RETHINK_STEPS = 2_000


def _takes_generator(play: Any) -> bool:
    if not callable(play):
        raise InputError(
            f"The game must be a function, not {brief(play)}. Give it without brackets, as in exact(play)."
        )
    try:
        parameters = inspect.signature(play, follow_wrapped=False).parameters.values()
    except ValueError:
        raise InputError(f"{brief(play)} is not a function of your own. Call it from one, as in lambda: ...") from None
    needed = [
        each
        for each in parameters
        if each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]
    if len(needed) > 1 or (needed and needed[0].kind is needed[0].KEYWORD_ONLY):
        names = ", ".join(each.name for each in needed)
        raise InputError(
            f"The game needs values for {names}. Give them with a lambda, as in exact(lambda: play(10, 20))."
        )
    return bool(needed)


def _rounds(machine: Machine) -> Rounds:
    while True:
        search = Search(machine)
        try:
            machine.run.spend(_RETHINK_STEPS)
            try:
                search.complete()
            except Exception as error:
                raise faults.failure(search, error) from None
            faults.require_an_end(search)
            return Rounds(search)
        except Rethink:
            continue
        except (Refused, Declined) as cause:
            raise faults.refusal(machine, cause) from None
        except Exhausted as limit:
            raise faults.too_large(search, limit) from None


def _called(play: Any, machine: Machine) -> str:
    """The call, as a title has it."""
    if isinstance(play, functools.partial):
        given = [*map(show, play.args), *(f"{name}={show(value)}" for name, value in play.keywords.items())]
        return f"{getattr(play.func, '__name__', 'play')}({cut(', '.join(given))})"
    name = getattr(play, "__name__", "play")
    if name != "<lambda>":
        return f"{name}()"
    return written(machine.outside.admit(play, name).routine.operations[-2].node) or "the game"


def _law(rounds: Rounds, subject: str) -> Law:
    floats = {number: meant for number, meant in rounds.search.machine.run.floats.items() if meant.denominator > 1}
    writing = Writing(in_decimals=bool(floats) and all(10**6 % meant.denominator == 0 for meant in floats.values()))
    if rounds.is_one_move:
        return of_one_move(rounds, subject, writing)
    moves = ProgramMoves(rounds, subject, writing)
    return returned_count(moves) if rounds.counts else Returned(moves)


def exact(play: Callable[..., Any]) -> Distribution:
    """The exact distribution of what an ordinary simulation returns. This runs the function's code.

    `play` plays one game, and draws through `random` or NumPy. If it has one required parameter, it is given a
    generator, as by `simulate`. Its loops need no bound. What cannot be modelled raises `InputError` with the line.

    >>> import random
    >>> def rolls_to_a_six():
    ...     rolls = 1
    ...     while random.randint(1, 6) != 6:
    ...         rolls += 1
    ...     return rolls
    >>> exact(rolls_to_a_six).mean().value
    6
    """
    machine = Machine(play, takes_generator=_takes_generator(play))
    machine.run.show = show
    rounds = _rounds(machine)
    if list(rounds.endings.values()) == [None]:
        raise InputError("The game returns nothing. End it with return and the result: what it prints is ignored.")
    call = _called(play, machine)
    law = _law(rounds, say("{}", Label(call)))
    # Its titles read as in "The chance that craps() = 1".
    vars(law).update(
        subject=say("{}", Label(call)), scored=("", Notation("{}", Label(call))), is_titled=False, is_a_variable=True
    )
    return of(law)
