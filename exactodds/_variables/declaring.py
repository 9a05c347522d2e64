"""Naming variables and events: the calls with which a problem begins."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import sympy as sp

from exactodds._arguments.chances import ChanceReader
from exactodds._arguments.events import canonical
from exactodds._derivation.quantity import as_given
from exactodds._distributions.continuous.reading import from_region
from exactodds._distributions.distribution import Distribution, as_pairs
from exactodds._expressions.assumptions import joined, positive, tightest, whole_number
from exactodds._expressions.reader import Exact, read_count, read_items, read_size, together
from exactodds._kernels import limits
from exactodds._kernels.digits import brief
from exactodds._variables.continuous import Continuous
from exactodds._variables.linking import as_law, link_for, parents_in, rule_for
from exactodds._variables.model.facts import Fact, Facts, Regions
from exactodds._variables.model.independent import Independent
from exactodds._variables.model.linear import as_quantity
from exactodds._variables.model.nodes import Called
from exactodds._variables.model.sources import Coordinate, Dealt, Linked, Stock, Thrown
from exactodds._variables.moments import MomentLike, Moments, case_by_case, correlated, one_each, summarised
from exactodds._variables.reading_facts import WORDS, built, is_one_word, read_fact
from exactodds._variables.variable import Event, Variable, wrap
from exactodds.errors import InputError

Names = str | Iterable[str]
LawLike = Distribution | Continuous | Mapping[Any, Any] | Callable[..., Any] | Variable | Event | None
Parents = Variable | Event | Sequence[Variable | Event] | None


def _name(name: Any) -> str:
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"A name is text, and comes first, not {brief(name)}. Write variable('X', die(6)).")
    limits.require(len(name), limits.NAME_LENGTH, "The name has {} characters", "Put the rest in about=.")
    return " ".join(name.split())


def _names(names: Names, count: Exact | None = None) -> tuple[list[str], str]:
    """The names, and their stem if they are numbered."""
    if isinstance(names, Distribution | Mapping) or not isinstance(names, Iterable):
        raise InputError(f"The names come first, not {brief(names)}. Write them as in 'X Y'.")
    words = re.findall(r"[^\s,]+", names) if isinstance(names, str) else names
    listed = [_name(name) for name in read_items(words, limits.VARIABLES, "names", "Use fewer.")]
    if not listed:
        raise InputError("There are no names. Write them as in 'X Y'.")
    if len(set(listed)) < len(listed):
        raise InputError(f"The name {Counter(listed).most_common(1)[0][0]!r} is there twice. Give each its own.")
    number = None if count is None else read_count(count, "count=", least=1)
    if number is None or number == len(listed) > 1:
        return listed, ""
    if len(listed) > 1:
        raise InputError(f"There are {len(listed)} names but count= is {number}. Give one name to be numbered.")
    limits.require(number, limits.VARIABLES, "That is {} variables", "For their sum, use a law: n @ law.")
    return [f"{listed[0]}_{place}" for place in range(1, number + 1)], listed[0]


def _as_siblings(nodes: Sequence[Called], stem: str) -> tuple[Variable, ...]:
    for node in nodes:
        node.stem, node.siblings = stem, nodes
    return tuple(map(wrap, nodes))


def _given(**options: Any) -> dict[str, Any]:
    return {what: value for what, value in options.items() if value is not None}


def _require_sense(law: Any, about: str, moments: Moments) -> None:
    if not isinstance(about, str):
        raise InputError(f"about= is text, not {brief(about)}. Write about='the total'.")
    if law is not None and moments:
        raise InputError("A law has its own mean and spread. Give either the law, or mean= and sd= alone.")


def _maker(name: str, law: Any, given: Any, about: str, moments: Moments) -> Callable[[str], Called]:
    """What makes each source that follows a law."""
    _require_sense(law, about, moments)
    if given is None:
        own = summarised(name, moments) if moments else as_law(law, name)
        return lambda each: Thrown(each, own, about)
    parents = parents_in(given, name)
    link = link_for(name, case_by_case(name, moments, parents) if moments else rule_for(law, name, parents), parents)
    return lambda each: Linked(each, link, about)


def variable(
    name: str,
    law: LawLike = None,
    *,
    given: Parents = None,
    about: str = "",
    mean: MomentLike = None,
    sd: MomentLike = None,
    variance: MomentLike = None,
) -> Variable:
    """One named variable. It is independent of the others, unless `given` or a formula links them.

    Args:
        name: What the working calls it, such as `"X"`.
        law: A `Distribution`, a `Continuous` or a mapping of chances. With `given`, a mapping from the given values to
            laws, or a function of them. It may also be a formula in other variables, or an event, which counts 1 if it
            happens and otherwise 0. Leave it out to give only a mean and a spread.
        given: The variable or event that its law depends on, or a tuple of them.
        about: What it is in words, such as `"the total"`, for the working.
        mean: Its mean, in place of a law, which is enough for `E`. With `given`, it may be a mapping or a function.
        sd: Its standard deviation, in place of a law, which is enough for `Var`. It takes the forms that `mean` does.
        variance: The square of `sd`, to give in place of that.

    >>> from exactodds import P, die
    >>> sides = variable("sides", {4: "1/2", 6: "1/2"})
    >>> throw = variable("throw", die, given=sides)
    >>> P(sides == 4, given=throw == 3).value
    3/5
    """
    name = _name(name)
    if isinstance(law, Variable | Event) and isinstance(about, str):
        if any(option is not None for option in (given, mean, sd, variance)):
            raise InputError(
                f"{name} only names a formula, so it takes no given= or moments. Put given= in the question."
            )
        return wrap(Called("name", name, as_quantity(law._node), about=about))
    return wrap(_maker(name, law, given, about, _given(mean=mean, sd=sd, variance=variance))(name))


def variables(
    names: Names,
    law: LawLike = None,
    *,
    count: Exact | None = None,
    given: Parents = None,
    joint: bool | None = None,
    about: str = "",
    mean: MomentLike | Sequence[Exact] = None,
    sd: MomentLike | Sequence[Exact] = None,
    variance: MomentLike | Sequence[Exact] = None,
    covariance: Exact | None = None,
    correlation: Exact | None = None,
) -> tuple[Variable, ...]:
    """Independent variables with one law, as a tuple.

    Args:
        names: Text such as `"X Y"`, split at spaces and commas, or a list of names.
        law: A `Distribution`, a `Continuous` or a mapping of chances. With `given`, a mapping from the given values to
            laws, or a function of them. Leave it out to give only means and spreads.
        count: How many to make from one name, which is numbered from 1. By default, one for each name.
        given: The variable or event that their law depends on, or a tuple of them.
        joint: Needed if the law's outcomes are tuples. True makes each variable one place of a single throw, and False
            makes each a whole tuple.
        about: What they are in words, for the working.
        mean: In place of a law, one mean for all or a list with one for each. With `given`, one for all, or a mapping
            or a function.
        sd: Their standard deviation, in the forms that `mean` takes.
        variance: The square of `sd`, to give in place of that.
        covariance: That of two variables that have spreads and no law. By default they are independent.
        correlation: From -1 to 1, to give in place of `covariance`.

    >>> from exactodds import Cov
    >>> X, Y = variables("X Y", {(0, 0): "1/2", (0, 1): "1/4", (1, 1): "1/4"}, joint=True)
    >>> Cov(X, Y).value
    1/8
    """
    listed, stem = _names(names, count)
    moments = _given(mean=mean, sd=sd, variance=variance)
    ties = _given(covariance=covariance, correlation=correlation)
    if ties or any(isinstance(moment, list | tuple) for moment in moments.values()):
        _require_sense(law, about, moments | ties)
        if given is not None or joint:
            raise InputError("Moments that are listed or linked take no given= or joint=. Leave that out.")
        if ties:
            return _as_siblings(correlated(listed, moments, ties, about), stem)
        return _as_siblings([Thrown(each.subject, each, about) for each in one_each(listed, moments)], stem)
    make = _maker(stem or listed[0], law, given, about, moments)
    first = make("" if joint else listed[0])
    outcomes = list(first.known)  # type: ignore[attr-defined]
    if joint is None and any(isinstance(outcome, tuple) for outcome in outcomes):
        raise InputError(
            "The outcomes are tuples, which reads two ways. Say joint=True if each variable is one place of a single "
            "tuple, or joint=False if each is a whole tuple."
        )
    if not joint:
        return _as_siblings([first, *map(make, listed[1:])], stem)
    for outcome in outcomes:
        if not isinstance(outcome, tuple) or len(outcome) != len(listed):
            raise InputError(
                f"A joint outcome is a tuple of {len(listed)}, one for each name, not {brief(outcome)}. Mend it."
            )
    first.siblings = [Called("part", name, first, detail=place) for place, name in enumerate(listed)]
    return _as_siblings(first.siblings, stem)


def point(
    names: Names, *, where: Any, density: Exact | None = None, constant: str | None = None
) -> tuple[Variable, ...]:
    """The coordinates of a random point in a region, as a tuple of variables.

    Args:
        names: Text such as `"X Y"`, split at spaces and commas, or a list of names.
        where: The region, as inequalities in the names, joined by `and` or in a list.
        density: The joint density, as a formula in the names. By default the point is uniform.
        constant: The name of a symbol in the density, to be found so that the total is 1. Other symbols are parameters.

    >>> from exactodds import E
    >>> X, Y = point("X Y", where="0 < X < Y < 1", density="c*X*Y", constant="c")
    >>> E(X, given=Y == "1/2").value
    1/3
    """
    listed, _ = _names(names)
    limits.require(len(listed), limits.COORDINATES, "That is {} coordinates", "Use fewer.")
    law = from_region(listed, where, density, constant)
    return _as_siblings([Coordinate(name, law, place) for place, name in enumerate(listed)], "")


def deal(
    names: Names, items: Mapping[Any, Exact] | Iterable[Any], *, count: Exact | None = None
) -> tuple[Variable, ...]:
    """Draws in turn, without replacement, as a tuple of variables.

    Args:
        names: One for each draw: text such as `"first second"`, or a list.
        items: A mapping from each kind to its number, which may be a symbol, or a list of all the items.
        count: How many draws to make from one name, which is numbered from 1. By default, one for each name.

    >>> from exactodds import P
    >>> first, second = deal("first second", {"red": 5, "blue": 3})
    >>> P((first == "blue") & (second == "blue")).value
    3/28
    """
    listed, stem = _names(names, count)
    if isinstance(items, Distribution) or not isinstance(items, Iterable):
        raise InputError(f"deal() takes the items, not {brief(items)}. Write {{'red': 5, 'blue': 3}}, or list them.")
    if not isinstance(items, Mapping):
        items = Counter(map(canonical, read_items(items, limits.DEALT_KINDS, "items", "Give the number of each kind.")))
    limits.require(len(items), limits.DEALT_KINDS, "That is {} kinds of item", "Group them.")
    sizes = together(*(read_size(size, f"The number of {brief(kind)}") for kind, size in items.items()))
    stock: dict[Any, sp.Expr] = {}
    for kind, size in zip(map(canonical, items), sizes, strict=True):
        stock[kind] = stock.get(kind, 0) + size
    spare = sp.Add(*sizes) - len(listed)
    if spare.is_negative:
        raise InputError(f"Cannot draw {len(listed):,} from {brief(sp.Add(*sizes))} without replacement. Draw fewer.")
    enough = [positive(spare, strict=False)] if spare.free_symbols else []
    drawn = Stock(stock, tightest(joined(*map(whole_number, sizes), enough)))
    return _as_siblings([Dealt(name, drawn, place) for place, name in enumerate(listed)], stem)


def events(names: Names, facts: Mapping[str, Exact], *, independent: bool = False) -> tuple[Event, ...]:
    """Events that are known only by facts about their chances, as a tuple.

    Facts that clash are refused, and so is a question that they leave open, with its range.

    Args:
        names: One word for each event: text such as `"A B"`, or a list.
        facts: A mapping from text to its chance. The text is the names with `and`, `or`, `not` and brackets, and `|` or
            `given` before a condition.
        independent: If true, the events are all mutually independent. By default that is not assumed.

    >>> from exactodds import P
    >>> A, B = events("A B", {"A": 0.3, "B": 0.4, "not (A or B)": 0.35})
    >>> P(A & B).value
    1/20
    """
    listed, _ = _names(names)
    for name in listed:
        if not is_one_word(name):
            raise InputError(f"A fact could not tell {name!r} from its signs or {', '.join(WORDS)}. Use another name.")
    if not isinstance(independent, bool):
        raise InputError(f"independent= is True or False, not {brief(independent)}. True means all of them, mutually.")
    pairs = as_pairs(facts, "{'A': 0.3, 'B | A': 0.5}")
    limits.require(len(pairs), limits.VARIABLES if independent else limits.FACTS, "That is {} facts", "Give fewer.")
    reader, sketched = ChanceReader(), []
    for text, value in pairs:
        event, given = read_fact(text, listed)
        if type(value) is int and value > 1:
            raise InputError(
                f"The chance of {brief(text)} is {value}, but it must lie from 0 to 1. Put a head count over the "
                "total, "
                f"as in '{value}/...', and keep the sign of a percentage, as in '{value}%'."
            )
        chance = reader.rate(value, f"The chance of {brief(text)}")
        sketched.append(Fact(text, event, given, chance, as_given(value)))
    known: Facts = (Independent if independent else Regions)(listed, sketched, reader.assumptions)
    known.facts = [
        Fact(
            f.text,
            built(f.event, known.events),
            None if f.given is None else built(f.given, known.events),
            f.chance,
            f.form,
        )
        for f in sketched
    ]
    return tuple(map(wrap, known.events))
