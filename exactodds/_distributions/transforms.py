"""Finite laws made from others: mapped, multiplied or taken together."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

from exactodds._distributions.law import Finite
from exactodds._distributions.methods import letter_of
from exactodds._distributions.tables import example_line, formula_for, share, shown_table, table_line
from exactodds._expressions.written import Factors, Form, Scope, product_of, sum_over
from exactodds._kernels import convolution
from exactodds._kernels.convolution import as_key
from exactodds._kernels.field import Number, product, total
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Label, Recomputed
from exactodds._notation.phrase import Code, labels, listed, say
from exactodds._steps.draft import Draft, Line


class Mapped(Finite):
    """A function of a finite law. Each outcome of `base` leads to an outcome, or to a further law."""

    def __init__(self, base: Finite, images: Mapping[Hashable, Hashable | Finite], subject: str = "") -> None:
        self.base, self.images = base, images
        self.further = list({image.identity: image for image in images.values() if isinstance(image, Finite)}.values())
        super().__init__(subject or (f"a result of {base.code}" if base.code else "the result"), (base, *self.further))
        self.reduced = any(part.reduced for part in (base, *self.further))
        self.labels = {label for part in self.further for label in part.labels}
        if self.further:
            tables = (image.table if isinstance(image, Finite) else Weights({image: 1}) for image in images.values())
            self.table = convolution.mix(
                list(zip(map(base.table.weight, images), tables, strict=True)), base.table.scale
            )
        else:
            entries: dict[Hashable, Number] = {}
            for key, image in images.items():
                entries[image] = entries.get(image, 0) + base.table.weight(key)
            self.table = Weights(entries, base.table.scale)


def mapped_again(law: Mapped, draft: Draft) -> Recomputed:
    """Its table afresh from those of its parts, one outcome at a time."""
    tables = {part.identity: shown_table(draft, part).name for part in (law.base, *law.further)}

    def again(scope: Scope) -> Weights:
        base = tables[law.base.identity].value(scope)
        shares: dict[Hashable, list[Number]] = {}
        for key in base.entries:
            image = law.images[key]
            table = tables[image.identity].value(scope) if isinstance(image, Finite) else Weights({image: 1})
            for outcome in table.entries:
                shares.setdefault(outcome, []).append(base.value(key) * table.value(outcome))
        return Weights.of({outcome: total(terms) for outcome, terms in shares.items()})

    return Recomputed(again)


@table_line.register
def _(law: Mapped, draft: Draft) -> Line:
    if law.further:
        how = ", which may be a further throw. Multiply the chances along each way to a result, and add the ways."
    else:
        how = ". Add the chances of the outcomes that lead to the same result."
    reason = say("Let {} be what {} leads to{}", letter_of(draft, law), letter_of(draft, law.base), how)
    return Line(reason, mapped_again(law, draft))


@example_line.register
def _(law: Mapped, draft: Draft, outcome: Hashable) -> tuple[Hashable, Line]:
    def leads(image: Hashable | Finite) -> bool:
        return image.table.weight(outcome) != 0 if isinstance(image, Finite) else image == outcome

    def term(key: Hashable) -> Form:
        image, first = law.images[key], law.base.written(key)
        return Factors(first, image.written(outcome)) if isinstance(image, Finite) else first

    keys = [key for key in law.base.outcomes if leads(law.images[key])]
    reason = say("{} {} from {}.", Label(outcome), "can come" if law.further else "comes", labels(keys, "or"))
    return outcome, Line(reason, sum_over(keys, term))


class Joint(Finite):
    """Independent laws taken together, as tuples."""

    def __init__(self, laws: Sequence[Finite]) -> None:
        subject = listed([law.subject for law in laws]) if all(law.code for law in laws) else "the results together"
        super().__init__(subject, tuple(laws))
        self.laws, self.reduced = laws, any(law.reduced for law in laws)
        size = math.prod(len(law.table) for law in laws)
        convolution.require_table(size, sum(convolution.scale_digits(law.table) for law in laws))
        weights = itertools.product(*([law.table.weight(key) for key in law.outcomes] for law in laws))
        keys = itertools.product(*(law.outcomes for law in laws))
        scale = product(law.table.scale for law in laws)
        self.table = Weights(dict(zip(keys, map(math.prod, weights), strict=True)), scale)
        firsts = [law.outcomes[0] for law in laws]
        self.labels = {
            (*firsts[:place], label, *firsts[place + 1 :]) for place, law in enumerate(laws) for label in law.labels
        }


def _together(law: Joint, draft: Draft) -> str:
    own = letter_of(draft, law)
    letters = [shown_table(draft, part).letter for part in law.laws]
    alike = len(set(letters)) == 1
    throws = say("{}independent throws of {}", f"{len(letters)} " * alike, listed(letters[: 1 if alike else None]))
    reason = "Let {} list {}. Its {} outcomes each have the product of their parts' chances."
    return say(reason, own, throws, len(law.table))


@formula_for.register
def _(law: Joint, draft: Draft) -> Callable[[Any], Form]:
    draft.once((law.identity, "formula"), lambda: draft.add(_together(law, draft)))
    return lambda outcome: product_of(share(draft, part, [x]) for part, x in zip(law.laws, outcome, strict=True))


@table_line.register
def _(law: Joint, draft: Draft) -> Line:
    tables = [shown_table(draft, part).name for part in law.laws]

    def again(scope: Scope) -> Weights:
        joint = Weights({(): 1})
        for table in tables:
            joint = convolution.combine(joint, table.value(scope), lambda throws, last: (*throws, last))
        return joint

    return Line(_together(law, draft), Recomputed(again))


def product_of_two(first: Finite, second: Finite) -> Mapped:
    both = Joint([first, second])
    images: dict[Hashable, Hashable] = {(x, y): as_key(x * y) for x, y in both.table.entries}
    return Mapped(both, images, Code(f"{first.code} × {second.code}") if first.code and second.code else "a product")
