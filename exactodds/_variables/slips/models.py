"""The right question, put to the wrong variables: a deal with replacement, or a law that is taken for another."""

from __future__ import annotations

from collections.abc import Iterator

import sympy as sp

from exactodds._derivation.slips import COMMON, Slip
from exactodds._distributions.continuous.named import GammaLaw
from exactodds._distributions.law import SMALL_TABLE, Law
from exactodds._distributions.slips.lookalikes import NOT_REPLACED, REPLACED, Lookalike, as_count, lookalikes
from exactodds._distributions.stated import EvenChoice, Stated, Tabled
from exactodds._kernels.field import to_number, to_sympy
from exactodds._kernels.weights import Weights
from exactodds._notation.phrase import say
from exactodds._variables.model.nodes import Node
from exactodds._variables.model.patterns import parental
from exactodds._variables.model.sources import Dealt, Stock, Thrown
from exactodds._variables.slips.rework import Rework


@lookalikes.register
def _(law: GammaLaw) -> Iterator[Lookalike]:
    size = "mean" if law.is_exponential else "scale"
    given, taken = (size, "rate") if law.by_scale else ("rate", size)
    other = GammaLaw(law.shape, law.pace, law.assumptions, by_scale=not law.by_scale)
    yield Lookalike(
        other, say("have taken {} for the {}", law.pace, taken), f"it is the {given}, and each is 1 over the other"
    )


def _free(rework: Rework, kind: type[Node]) -> list[Node]:
    """The sources of a kind, if another variable's law depends on none of them."""
    sources: list[Node] = [source for source in rework.posed.sources if type(source) is kind]
    parents = parental(rework.query.roots)
    return sources if rework.is_modest and all(parents.isdisjoint(each.origins) for each in sources) else []


def _first_two(rework: Rework, draws: list[Node]) -> list[sp.Basic]:
    return [rework.script(draw) for draw in sorted(draws, key=lambda draw: getattr(draw, "serial", 0))[:2]]


def with_replacement(rework: Rework) -> Iterator[Slip]:
    draws = [draw for draw in _free(rework, Dealt) if isinstance(draw, Dealt)]
    if len(draws) > 1 and len({draw.deal for draw in draws}) == 1:
        deal = draws[0].deal
        chances = Weights.of({kind: to_number(count / deal.size) for kind, count in deal.stock.items()})
        law = Stated("", "", chances, deal.assumptions)
        throws: dict[Node, Node] = {draw: Thrown(draw.name, law) for draw in draws}
        detail = say("it fits if {} is replaced before {} is drawn, and here it is not", *_first_two(rework, [*draws]))
        yield Slip(rework.with_sources(throws.get), REPLACED, detail, digits=COMMON)


def _one_law(rework: Rework) -> tuple[list[Node], Law | None]:
    throws = _free(rework, Thrown)
    laws = {throw.law.identity: throw.law for throw in throws if isinstance(throw, Thrown)}
    return throws, laws.popitem()[1] if len(laws) == 1 else None


def without_replacement(rework: Rework) -> Iterator[Slip]:
    """Chances such as 3/10 and 7/10 are taken to come from a bag of 10. Decimals and dice suggest none."""
    throws, law = _one_law(rework)
    if not isinstance(law, Tabled | EvenChoice) or law.decimal_chances or not law.table.is_whole or len(throws) < 2:
        return
    if max(len(throws), 4) <= to_sympy(law.table.scale) and len(law.table) <= SMALL_TABLE:
        stock = Stock({kind: to_sympy(weight) for kind, weight in law.table.entries.items()}, ())
        draws: dict[Node, Node] = {throw: Dealt(throw.name, stock, place) for place, throw in enumerate(throws)}
        detail = say(
            "it fits if {} is not replaced before {} is drawn, and here they are independent",
            *_first_two(rework, throws),
        )
        yield Slip(rework.with_sources(draws.get), NOT_REPLACED, detail)


def of_another_law(rework: Rework) -> Iterator[Slip]:
    throws, law = _one_law(rework)
    for each in () if law is None else lookalikes(as_count(law)):
        others: dict[Node, Node] = {throw: Thrown(throw.name, each.law) for throw in throws}
        yield each.giving(rework.with_sources(others.get))
