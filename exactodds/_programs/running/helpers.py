"""A short helper with constant arguments, such as `roll_dice()`, is played through once and is then one draw."""

from __future__ import annotations

from collections.abc import Callable, Generator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exactodds._programs.run import Lot, is_plain, signature
from exactodds._programs.running.frames import Closure
from exactodds._programs.running.outside import Outside
from exactodds._programs.signals import Declined, Exhausted, Refused

_MOST_RUNS, _MOST_DRAWS = 1_300, 6


@dataclass(frozen=True, eq=False)
class Helper:
    """One call."""

    outside: Outside
    function: Closure
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]

    def runs(self, *, told: bool = False) -> Generator[Any, None, None]:
        """Each way that the call can go, as what it returns. Meanwhile the run is the helper's own."""
        run, stacks = self.outside.run, self.outside.machine.stacks
        outer, depth = dict(vars(run)), len(stacks)

        def count_draws() -> None:
            if run.depth == _MOST_DRAWS:
                raise Declined

        run.follow([], told=told)
        run.on_new_draw, run.is_in_helper, run.luck = count_draws, True, None
        try:
            while True:
                run.begin()
                yield self.outside.machine.nested(self.function.frame(self.arguments, self.keywords))[1]
                if not run.advance():
                    return
        finally:
            vars(run).update(outer, work=run.work)
            del stacks[depth:]

    def results(self, otherwise: Callable[[Helper], Lot | None]) -> tuple[Any, bool] | None:
        """Its lot, or its one value if it does not draw; and which. None if it is no mere function.

        If it has too many runs, `otherwise` may find its lot.
        """
        run, values, chances, draws = self.outside.run, list[Any](), [], False
        runs = self.runs()
        try:
            for value in runs:
                if not is_plain(value) or run.shared:
                    return None
                if len(values) == _MOST_RUNS:
                    raise Declined
                values.append(value)
                chances.append(Fraction(run.top, run.bottom))
                draws = draws or run.depth > 0
        except Declined:
            runs.close()
            lot = otherwise(self)
            return None if lot is None else (lot, True)
        except (Exception, Refused, Exhausted):
            return None
        finally:
            runs.close()
        if not draws:
            return values[0], False
        lot = Lot.of(values, chances)
        lot.source = self
        return lot, True


def known_results(outside: Outside, function: Closure, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    """As `Helper.results`, for a function from outside whose arguments cannot change."""
    names, results = outside.names, outside.results
    if id(function) not in names or (
        arguments and type(arguments[0]) in outside.classes and id(arguments[0]) not in names
    ):
        return None
    key: list[Any] = [function, *keywords]
    for value in (*arguments, *keywords.values()):
        if is_plain(value):
            key.append(signature(value))
        elif id(value) in names:
            key.append((id, id(value)))
        else:
            return None
    call = tuple(key)
    if call not in results and function not in results:
        # Until it is done, a call of itself is not a helper's.
        results[function] = None
        try:
            found = Helper(outside, function, arguments, dict(keywords)).results(outside.machine.solve_apart)
        finally:
            results.pop(function, None)
        results[function if found is None else call] = found
    return results.get(call)
