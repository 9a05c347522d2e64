"""Slips in the rules of chance: conditions, "or", "and", and the ends of a range."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import sympy as sp

from exactodds._derivation.slips import COMMON, Slip
from exactodds._distributions.binomial import Binomial
from exactodds._distributions.hypergeometric import Hypergeometric
from exactodds._distributions.law import Law
from exactodds._distributions.methods import CHANCE
from exactodds._distributions.slips.ends import miscounted
from exactodds._distributions.slips.formulas import of_a_condition, of_its_formula
from exactodds._distributions.slips.lookalikes import as_count, lookalikes
from exactodds._distributions.slips.wording import BOUND_WORDS
from exactodds._expressions.written import Factors, Terms
from exactodds._kernels.words import grouped
from exactodds._notation.phrase import say
from exactodds._variables.model.linear import linear
from exactodds._variables.model.nodes import (
    Node,
    both,
    clusters,
    failure,
    is_flag,
    negation,
    rewritten,
    walk,
)
from exactodds._variables.model.patterns import against_number, one_of_each
from exactodds._variables.model.sources import Dealt
from exactodds._variables.slips.rework import Rework
from exactodds._variables.solving import laws
from exactodds._variables.solving.solver import Query

_OTHER_READING = {">=": ">", ">": ">=", "<=": "<", "<": "<="}
_SIGNS = {">=": "≥", ">": ">", "<=": "≤", "<": "<"}
_INDEPENDENCE = "have assumed independence"
_NAMED = 3  # parts of an event


def condition(rework: Rework) -> Iterator[Slip]:
    event, given = rework.query.node, rework.query.given
    if given is not None and rework.is_modest:
        plain = [Query("P", (statement,)) for statement in (both(event, given), event, given)]
        together = rework.solver.value(plain[0])
        if together != 0:  # a condition on one value of a continuous variable has no chance to reverse
            names = [rework.written(query) for query in (rework.query, Query("P", (given,), event), *plain)]
            yield from of_a_condition(together, lambda: rework.solver.value(plain[1]), names)


def are_draws(parts: Sequence[Node]) -> bool:
    """Whether to take them as independent is to draw with replacement, which is the better name for it."""
    sources = [source for part in parts for source in part.sources]
    return len(set(sources)) == len(sources) and all(isinstance(source, Dealt) for source in sources)


def _may_be_linked(rework: Rework, parts: Sequence[Node]) -> bool:
    return not are_draws(parts) and (rework.query.given is not None or len(clusters(parts)) < len(parts))


def _of_any(rework: Rework, statement: Node) -> Iterator[Slip]:
    parts = statement.args
    chances, asked = [rework.value("P", part) for part in parts], rework.name("P", statement)
    overlap = rework.name("P", both(*parts)) if len(parts) == 2 else None
    if overlap is None:
        mistake, detail = "have added the chances for “at least one”", "that counts the overlaps more than once"
    else:
        found = Terms(*(rework.name("P", part) for part in parts))
        mistake, detail = "not have taken off the overlap", say("{} counts {} twice", found, overlap)
    yield Slip(sp.Add(*chances), mistake, detail, digits=COMMON)
    if _may_be_linked(rework, parts):
        product = Factors(*(rework.name("P", part) for part in parts)) if overlap else None
        detail = (
            say("it takes {} to be {}", overlap, product) if overlap else "it multiplies the chances that each fails"
        )
        yield Slip(1 - sp.Mul(*(1 - chance for chance in chances)), _INDEPENDENCE, detail)
    if len(parts) == 2:
        together = sp.Add(*chances) - rework.value("P", statement)
        yield Slip(together, "have read “or” as “and”", found=overlap, asked=asked)
        detail = say("{} includes the case where both happen", asked)
        yield Slip(sp.Add(*chances) - 2 * together, "have read “or” as “one but not both”", detail)


def _of_all(rework: Rework, statement: Node) -> Iterator[Slip]:
    parts, asked = statement.args, rework.name("P", statement)
    chances = [rework.value("P", part) for part in parts]
    names = [rework.name("P", part) for part in parts] if len(parts) <= _NAMED else []
    if _may_be_linked(rework, parts):
        found = Factors(*names) if names else "the product of the chances"
        yield Slip(sp.Mul(*chances), _INDEPENDENCE, found=found, asked=asked, digits=COMMON)
    if names and not _is_range(parts) and not all(map(_is_denial, parts)):
        yield Slip(sp.Add(*chances), "have added the chances for “and”", found=Terms(*names), asked=asked)


def _is_range(parts: Sequence[Node]) -> bool:
    return len({laws.subject_of(part) or part for part in parts}) == 1


def _is_denial(statement: Node) -> bool:
    return statement.op in ("not", "!=") or (is_flag(statement) and not statement.args[1].detail)


def joining(rework: Rework) -> Iterator[Slip]:
    """For "or" and "and", and for "neither" and "not both", which a student finds by way of those."""
    statement = rework.query.node
    if not rework.is_modest:
        return
    if statement.op in ("or", "and"):
        yield from (_of_any if statement.op == "or" else _of_all)(rework, statement)
    opposite = negation(statement) if statement.op == "not" else failure(statement)
    is_neither = statement.op == "and" and all(map(_is_denial, statement.args))
    if opposite.op in ("or", "and") and (statement.op == "not" or is_neither):
        for slip in (_of_any if opposite.op == "or" else _of_all)(rework, opposite):
            # Independence has been tried already, in the question's own terms.
            if not (is_neither and slip.mistake == _INDEPENDENCE) and not (1 - slip.value).is_negative:
                yield slip.leading_to(1 - slip.value)


def _reread(comparison: Node) -> Node:
    return Node(_OTHER_READING[comparison.op], *comparison.args)


def _end(comparison: Node) -> tuple[str, Node | None]:
    """Its sign and its number, or None if it compares two variables."""
    bound = against_number(comparison)
    return (comparison.op, None) if bound is None else bound[1:]


def _misread(rework: Rework, statement: Node, comparisons: Sequence[Node], digits: int) -> Iterator[Slip]:
    kinds = list(dict.fromkeys(map(_end, comparisons)))
    (read,) = rewritten([statement], {node: _reread(node) for node in comparisons}.get)
    (sign, limit), limits = kinds[0], [rework.script(limit) for _, limit in kinds if limit is not None]
    slip = miscounted(rework.value("P", read), limits, are_included="=" in sign)
    if limit is not None and len(kinds) == 1:
        meant, taken = (BOUND_WORDS[_SIGNS[each]] for each in (sign, _OTHER_READING[sign]))
        slip = slip._replace(mistake=say("have read “{}” as “{}”", meant, taken))
    if slip.value != 1:
        yield slip._replace(found=rework.name("P", read), asked=rework.asked, digits=digits)


def ends(rework: Rework) -> Iterator[Slip]:
    """Comparisons that are read alike, as in "some die is at least 5", are misread together."""
    statement = rework.query.node
    if not rework.is_modest or rework.posed.has_density:
        return
    if statement.op == "between":
        subject, low, high = statement.args
        statement = both(Node(">=", subject, low), Node("<=", subject, high))
    comparisons = [node for node in walk([statement], stop=lambda n: not n.is_statement) if node.op in _OTHER_READING]
    groups = grouped(comparisons, _end)
    if len(comparisons) == len(groups) == 2 and _is_range(comparisons) and len({"=" in c.op for c in comparisons}) == 1:
        groups.insert(0, comparisons)
    for place, group in enumerate(groups if len(groups) <= _NAMED else ()):
        yield from _misread(rework, statement, group, 3 if place else COMMON)


def only_the_end(rework: Rework) -> Iterator[Slip]:
    bound = against_number(rework.query.node)
    if bound is not None and bound[1] in (">=", "<=") and rework.is_modest and not rework.posed.has_density:
        exact, mistake = Node("==", bound[0], bound[2]), say("have counted only {}", rework.script(bound[2]))
        yield Slip(rework.value("P", exact), mistake, found=rework.name("P", exact), asked=rework.asked)


def law_of(rework: Rework, subject: Node) -> Law | None:
    """The law of a source, of a sum of them, or of how many of some like events happen."""
    form = linear(subject)
    events = list(form.terms)
    if not all(event.is_statement for event in events):
        law = laws.law_of(subject, {})
        return law and as_count(law)
    sources = one_of_each(events)
    if not sources or form.constant != 0 or set(form.terms.values()) != {1}:
        return None
    size, chance = sp.Integer(len(events)), rework.value("P", events[0])
    if isinstance(first := sources[0], Dealt):
        return Hypergeometric(chance * first.deal.size, (1 - chance) * first.deal.size, size)
    is_apart = len(clusters(events)) == len(events)
    return Binomial(size, chance, rework.posed.assumptions, decimal=rework.posed.in_decimals) if is_apart else None


def of_a_count(rework: Rework) -> Iterator[Slip]:
    """The slips of the law that the subject follows, such as a missing C(n, k) or totals taken as equally likely."""
    statement = rework.query.node
    subject = laws.subject_of(statement)
    if subject is None or rework.query.given is not None or rework.posed.has_density:
        return
    if (law := law_of(rework, subject)) is None:
        return
    event = laws.put_to(law, statement)
    yield from of_its_formula(law.named(subject.name) if subject.name else law, event, rework.truth)
    # A lone source has had its lookalikes tried, and so has a deal.
    if len(subject.sources) > 1 and not isinstance(law, Hypergeometric) and rework.is_modest:
        yield from (each.giving(CHANCE(each.law, event).value) for each in lookalikes(law))
