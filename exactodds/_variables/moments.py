"""Reading what is known of variables that have no law: means, spreads and a covariance."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import sympy as sp

from exactodds._derivation.quantity import as_given
from exactodds._distributions.distribution import Distribution, of
from exactodds._expressions import operations
from exactodds._expressions.assumptions import positive
from exactodds._expressions.reader import Exact, read, together
from exactodds._kernels.digits import brief
from exactodds._variables.linking import rule_for
from exactodds._variables.model.nodes import Node
from exactodds._variables.model.sources import Correlated, Pairing, Summarised
from exactodds._variables.variable import Variable
from exactodds.errors import InputError

MomentLike = Exact | Mapping[Any, Exact] | Callable[..., Exact] | None
Moments = Mapping[str, Any]
"""Those of mean=, sd= and variance= that were given."""


def _varies(moment: Any) -> bool:
    return isinstance(moment, Mapping) or (callable(moment) and not isinstance(moment, sp.Basic))


def _unsaid(what: str, name: str) -> InputError:
    return InputError(
        f"The {what} of {name} depends on something. Say what with given=, and make it a mapping or a function of its "
        f"values, as in {what}=lambda n: 8 * n, given=N."
    )


def summarised(name: str, moments: Moments) -> Summarised:
    if "sd" in moments and "variance" in moments:
        raise InputError("sd= and variance= say the same thing. Give one of them.")
    for what, moment in moments.items():
        if isinstance(moment, Variable) or _varies(moment):
            raise _unsaid(what, name)
    values = dict(zip(moments, together(*map(read, moments.values())), strict=True))
    spread = values.get("sd", values.get("variance"))
    if spread is not None and spread.is_negative:
        raise InputError(f"The spread of {name} cannot be {brief(spread)}. Give 0 or more.")
    needs = (positive(spread),) if spread is not None and spread.free_symbols else ()
    values |= {"variance": values["sd"] ** 2} if "sd" in values else {}
    return Summarised(name, {what: as_given(value) for what, value in moments.items()}, values, needs)


def case_by_case(name: str, moments: Moments, parents: Sequence[Node]) -> Callable[..., Distribution]:
    """The rule for a variable whose moments depend on its parents."""
    for what in (what for what, moment in moments.items() if isinstance(moment, Variable)):
        raise _unsaid(what, name)
    rules = {what: rule_for(moment, name, parents) for what, moment in moments.items() if _varies(moment)}
    return lambda *values: of(summarised(name, {**moments, **{what: f(*values) for what, f in rules.items()}}))


def one_each(names: Sequence[str], moments: Moments) -> list[Summarised]:
    """A law for each name, from moments that are listed in their order or are the same for all."""
    columns = {what: x if isinstance(x, list | tuple) else [x] * len(names) for what, x in moments.items()}
    for what, column in columns.items():
        if len(column) != len(names):
            raise InputError(f"{what}= lists {len(column)} for {len(names)} names. Give one for each, or one for all.")
    return [summarised(name, {what: x[place] for what, x in columns.items()}) for place, name in enumerate(names)]


def correlated(names: Sequence[str], moments: Moments, ties: Moments, about: str) -> list[Correlated]:
    """`ties` has covariance= or correlation=."""
    if len(ties) > 1:
        raise InputError("covariance= and correlation= say the same thing. Give one of them.")
    ((what, given),) = ties.items()
    if len(names) != 2 or moments.keys().isdisjoint(("sd", "variance")):
        raise InputError(f"{what}= is for two variables with their spreads, as in variables('X Y', sd=[2, 3], ...).")
    laws, value = one_each(names, moments), read(given)
    most = operations.square_root(laws[0].values["variance"] * laws[1].values["variance"])
    bound = most if what == "covariance" else sp.S.One
    if (room := bound**2 - value**2).is_negative:
        raise InputError(f"The {what} of {' and '.join(names)} cannot be further from 0 than {brief(bound)}. Check it.")
    pairing = Pairing(what, as_given(given), value * most / bound if most != 0 else most)
    needs = (positive(room, strict=False),) if room.free_symbols else ()
    return [Correlated(name, law, pairing, needs, about) for name, law in zip(names, laws, strict=True)]
