"""The public call: from a function that simulates a game to the distribution of what it returns."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from exactodds._distributions.distribution import Distribution, of
from exactodds._kernels.digits import brief
from exactodds._programs.solving import law_of
from exactodds.errors import InputError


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


def exact(play: Callable[..., Any]) -> Distribution:
    """The exact distribution of what an ordinary simulation returns. This runs the function's code.

    Its loops need no bound. What cannot be modelled raises `InputError` with the line.

    Args:
        play: A function that plays one game, and draws through `random` or NumPy. If it has one required parameter, it
            is given a generator, as by `simulate`.

    >>> import random
    >>> def rolls_to_a_six():
    ...     rolls = 1
    ...     while random.randint(1, 6) != 6:
    ...         rolls += 1
    ...     return rolls
    >>> exact(rolls_to_a_six).mean().value
    6
    """
    return of(law_of(play, takes_generator=_takes_generator(play)))
