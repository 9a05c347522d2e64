"""The errors for a program that is refused, that can fail, that may never end, or that has too many states."""

from __future__ import annotations

import linecache
import math
import operator
from collections.abc import Sequence
from contextlib import suppress

from exactodds._kernels import graphs
from exactodds._programs.compiling.routines import Instruction
from exactodds._programs.run import Drawn
from exactodds._programs.running.machine import Machine
from exactodds._programs.search import Ending, Search
from exactodds._programs.signals import Exhausted
from exactodds._programs.standins.histories import SORTED
from exactodds._programs.working.situations import Situations
from exactodds._programs.working.values import course, cut
from exactodds.errors import InputError, LimitError

_MANY_GAMES = 500
_PILED_UP = 3  # calls that wait at a place where another does


def _at(instruction: Instruction | None) -> str:
    """As in "Line 12 (total += roll)"."""
    if instruction is None:
        return "The game"
    text = linecache.getline(instruction.routine.file, instruction.line).strip()
    return f"Line {instruction.line}" + f" ({cut(text, 70)})" * bool(text)


def refusal(machine: Machine, cause: BaseException) -> InputError:
    where = machine.where()
    return InputError(f"{_at(where)} cannot be made exact. {cause}")


def _draws_to(search: Search, number: int, script: Sequence[int] | None = None) -> str:
    """The draws of a run from the start to a state, and then along a script that fails."""
    machine, legs = search.machine, [] if script is None else [(number, script)]
    while number:
        legs.append(search.parents[number])
        number = legs[-1][0]
    draws: list[Drawn] = []
    machine.run.allowance = math.inf
    for here, leg in reversed(legs):
        with suppress(Exception):
            next(machine.runs(search.states[here], leg, told=True))
        draws += machine.run.told
    return f"after the draws {course(draws)}" if course(draws) else "before any draw"


def failure(search: Search, error: Exception) -> InputError:
    """For an exception that the program does not catch."""
    machine, run = search.machine, search.machine.run
    if isinstance(error, TypeError) and "Chooser" in str(error):
        return InputError(
            f"{_at(machine.where())} fails, since a function with one required parameter is given a random.Random for "
            "it. To give it another value, write as in exact(lambda: play(6))."
        )
    where, kind = _at(machine.where()), type(error).__name__
    said = ", ".join(str(part) for part in error.args if isinstance(part, str | int))
    return InputError(
        f"The game can fail. {where} raises {kind}{f' ({cut(said, 120)})' * bool(said)} "
        f"{_draws_to(search, search.in_hand, list(run.script[: run.depth]))}. Mend the function."
    )


def require_an_end(search: Search) -> None:
    graph = [[there for there, _ in moves] for moves in search.moves]
    endings = [number for number, state in enumerate(search.states) if type(state) is Ending]
    hopeful = set(graphs.reachable(graphs.predecessors(graph, range(len(graph))), endings))
    if len(hopeful) == len(graph):
        return
    lost = min(set(range(len(graph))) - hopeful)
    loop = graphs.reachable(graph, [lost])[-1]
    where = Situations(search, [loop]).reading(loop).line
    when = _draws_to(search, lost) if lost else "whatever is drawn"
    raise InputError(f"The game may never end. {_at(where)} goes round for ever {when}. Give the loop a way out.")


def _growing(search: Search) -> tuple[str, Instruction | None]:
    """The variables that have the most values among the states so far."""
    numbers = [number for number, state in enumerate(search.states) if number and type(state) is not Ending]
    sample = Situations(search, numbers).sample
    deepest = max(sample, key=lambda reading: len(reading.place), default=None)
    if deepest is not None and deepest.line is not None and len(deepest.place) > len(set(deepest.place)) + _PILED_UP:
        return f"calls of {deepest.line.routine.name} keep piling up within each other", deepest.line
    values: dict[str, dict[str, None]] = {}
    for reading in sample:
        for name, text in reading.values.items():
            values.setdefault(name, {})[text] = None
    names = sorted((name for name in values if len(values[name]) > 3), key=lambda name: -len(values[name]))
    if not names:
        return "", None
    name = max(
        (name for name in names if 2 * len(values[name]) > len(values[names[0]])),
        key=lambda name: not name.startswith("the "),
    )
    last = next(reading for reading in reversed(sample) if name in reading.values)
    return f"{name} keeps growing, or takes too many values, such as {cut(last.values[name])}", last.line


def _rounds_left(search: Search) -> int:
    """The most that a loop of the outermost call has still to go, at the latest state."""
    state = next((state for state in reversed(search.states) if state and type(state) is not Ending), None)
    values = search.machine.stack_of(state)[0].variables.values() if state else ()
    return max((operator.length_hint(each) for each in values if type(each).__name__ == "range_iterator"), default=0)


def _cure(search: Search) -> str:
    plan, used = search.machine.plan, search.machine.run.used
    kinds = {key[0] for key in (*used, *plan.ruled_out) if type(key) is tuple}
    if search.machine.obstacle:
        return f"{search.machine.obstacle}, or estimate the answer with eo.simulate."
    if _rounds_left(search) >= _MANY_GAMES:
        return "If a loop plays the game again and again, give exact the function that plays it once."
    if "cards" in kinds:
        return (
            "For a hand of cards or a lottery draw, use eo.hand(deck, size), eo.draw or poker.probability, "
            "which count without dealing."
        )
    is_a_pool = any(facts == (SORTED,) for key, facts in plan.notes.items() if key[0] == "facts")  # type: ignore[index]
    if is_a_pool or kinds & {"dice", "batch"}:
        return "For many dice or birthdays at once, use a pool, as in eo.pool([eo.die(365)] * 23).largest_set()."
    return "Give it a bound, or if it is a counter, return it by itself. eo.simulate estimates any game."


def too_large(search: Search, limit: Exhausted) -> LimitError:
    where, search.machine.run.allowance = search.machine.where(), math.inf
    cure = _cure(search)
    growing, line = _growing(search)
    cause = f"{_at(line)}: {growing}." if growing else f"{_at(where)} is where it had got to."
    return LimitError(f"The game has too many states: finding them passed the limit of {limit}. {cause} {cure}")
