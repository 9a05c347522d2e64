"""Reading the items to arrange or select from."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterable
from typing import Any

from exactodds._arguments.events import unknown
from exactodds._expressions.reader import read_items
from exactodds._kernels.digits import brief
from exactodds._notation.exhibits import Label
from exactodds.errors import InputError


def tally(items: Any, call: str, most: int) -> Counter[Hashable]:
    """The different items of a text or a list, in their first order, with their numbers of copies."""
    if isinstance(items, str) and re.search(r"[\s,]", items):
        words, letters = re.findall(r"[^\s,]+", items), re.sub(r"[\s,]", "", items)
        raise InputError(f"{brief(items)} could be words or letters. Write {brief(words)} or {brief(letters)}.")
    if not isinstance(items, Iterable):
        raise InputError(
            f"{call}() takes the items themselves, not {brief(items)}. Give text or a list, as in 'ABCDE'."
        )
    found = read_items(items, most, "items", "Use fewer, or count with comb(), perm() and multinomial().")
    if not found:
        raise InputError(f"{call}() has no items. Give text or a list, as in 'ABCDE'.")
    try:
        return Counter(
            sorted(found, key=lambda item: str(Label(item))) if isinstance(items, set | frozenset) else found
        )
    except TypeError:
        raise InputError("An item cannot be a list or a mapping. Use text, a number or a tuple for each.") from None


def known(item: Any, items: Collection[Hashable], what: str) -> Hashable:
    """The item, which must be one of these."""
    try:
        if item in items:
            return item
    except TypeError:
        raise InputError(f"{brief(item)} is not one {what}. Name one, such as {brief(next(iter(items)))}.") from None
    for candidate in items:
        if str(candidate) == str(item):
            raise InputError(f"There is no {what} {item!r}, but there is {candidate!r}. Write that.")
    raise unknown(what, item, items)


def flag(value: Any, name: str) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"{name} cannot be {brief(value)}. Write {name}=True or {name}=False.")
    return value
