"""From a function to the law of what it returns: searching until the plan holds, and choosing the kind of law."""

from __future__ import annotations

import functools
import random
from collections.abc import Callable
from typing import Any

from exactodds._distributions.law import Law
from exactodds._notation.exhibits import Label, Notation
from exactodds._notation.phrase import say
from exactodds._programs import faults
from exactodds._programs.rounds import Rounds
from exactodds._programs.run import BARE, DERIVED, Lot, signature
from exactodds._programs.running.machine import Machine
from exactodds._programs.search import Search
from exactodds._programs.signals import Declined, Exhausted, Refused, Rethink
from exactodds._programs.standins.counters import OpenCount
from exactodds._programs.working.chain import ProgramMoves
from exactodds._programs.working.counts import returned_count
from exactodds._programs.working.listed import as_it_is_drawn, of_one_move
from exactodds._programs.working.returned import Returned
from exactodds._programs.working.runs import Writing
from exactodds._programs.working.sometimes import sometimes_a_count
from exactodds._programs.working.values import cut, show, written
from exactodds.errors import ExactOddsError, InputError

_RETHINK_STEPS, _HELPERS_SHARE, _HELPERS_OUTCOMES = 5_000, 5, 200


def _rounds(machine: Machine, inspect: Callable[[Any], None]) -> Rounds:
    machine.run.show = show
    while True:
        search = Search(machine, inspect)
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
        given = [
            *("rng" if isinstance(each, random.Random) else show(each) for each in play.args),
            *(f"{name}={show(value)}" for name, value in play.keywords.items()),
        ]
        return f"{getattr(play.func, '__name__', 'play')}({cut(', '.join(given))})"
    name = getattr(play, "__name__", "play")
    if name != "<lambda>":
        return f"{name}()"
    return written(machine.outside.admit(play, name).routine.instructions[-2].node) or "the game"


def _of_its_kind(rounds: Rounds, subject: str) -> Law:
    floats = {number: meant for number, meant in rounds.search.machine.run.floats.items() if meant.denominator > 1}
    writing = Writing(in_decimals=bool(floats) and all(10**6 % meant.denominator == 0 for meant in floats.values()))
    if rounds.fixed:
        return sometimes_a_count(rounds, subject, writing)
    if rounds.is_one_move:
        law = of_one_move(rounds, subject, writing)
        return (as_it_is_drawn(law) if DERIVED in rounds.search.machine.run.used else None) or law
    moves = ProgramMoves(rounds, subject, writing)
    return returned_count(moves) if rounds.counts else Returned(moves)


def _law(play: Any, machine: Machine, rounds: Rounds) -> Law:
    call = Label(_called(play, machine))
    law = _of_its_kind(rounds, say("{}", call))
    # Its titles read as in "The chance that craps() = 1".
    vars(law).update(subject=say("{}", call), scored=("", Notation("{}", call)), is_titled=False, is_a_variable=True)
    return law


def _is_its_own_outcome(value: Any) -> bool:
    return type(value) in BARE or type(value) is bool or (type(value) is tuple and all(map(_is_its_own_outcome, value)))


def _lot_of(outer: Machine, play: Any) -> Lot | None:
    """The lot of a game within a game. If anything stands in the way, it is played as part of the whole instead."""
    machine, spellings = _machine_for(play), dict[Any, Any]()

    def require_plain(value: Any) -> None:
        value = 0 if type(value) is OpenCount and value.kind is int else value
        if not _is_its_own_outcome(value) or spellings.setdefault(value, signature(value)) != signature(value):
            raise Declined

    machine.run.allowance = (outer.run.allowance - outer.run.work) // _HELPERS_SHARE
    try:
        rounds = _rounds(machine, require_plain)
        law = (
            None
            if machine.plan.assigned or rounds.fixed or (rounds.counts and bool in map(type, spellings))
            else _law(play, machine, rounds)
        )
        table = None if law is None else law.finite
    except ExactOddsError:
        return None
    finally:
        outer.run.work += machine.run.work
    if (
        law is None
        or table is None
        or (table.high - table.low if rounds.counts else len(table.table)) > _HELPERS_OUTCOMES
    ):
        return None
    return Lot(table.outcomes, [int(table.table.weight(outcome).numerator) for outcome in table.outcomes], source=law)


def _machine_for(play: Any, *, takes_generator: bool = False) -> Machine:
    machine: Machine = Machine(play, lambda call: _lot_of(machine, call), takes_generator=takes_generator)
    return machine


def law_of(play: Any, *, takes_generator: bool) -> Law:
    machine = _machine_for(play, takes_generator=takes_generator)
    rounds = _rounds(machine, lambda _: None)
    if list(rounds.endings.values()) == [None]:
        raise InputError("The game returns nothing. End it with return and the result: what it prints is ignored.")
    return _law(play, machine, rounds)
