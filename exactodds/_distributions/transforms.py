"""Finite distributions made from others: mapped, conditioned, multiplied or taken together."""

from __future__ import annotations

import itertools
import math
from collections.abc import Collection, Hashable, Mapping, Sequence

from exactodds._arguments.events import Event
from exactodds._distributions.chance import explain_chance
from exactodds._distributions.source import Finite
from exactodds._expressions.written import Factors, Form, Ratio, Scope, product_of, sum_over
from exactodds._kernels import convolution
from exactodds._kernels.convolution import as_key
from exactodds._kernels.field import Number, product, to_number, total
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Computed, Label, Notation, fraction
from exactodds._notation.phrase import Name, labels, listed, say
from exactodds._steps.draft import Draft


def _known(*sources: Finite) -> Collection[Hashable]:
    return {label for source in sources for label in source.labels}


class Mapped(Finite):
    """Each outcome of `base` leads to an outcome, or to a further distribution."""

    def __init__(self, base: Finite, images: Mapping[Hashable, Hashable | Finite], subject: str = "") -> None:
        self.base, self.images = base, images
        further = list({image.identity: image for image in images.values() if isinstance(image, Finite)}.values())
        named = say("a result of {}", base.subject) if " " not in base.subject else "the result"
        super().__init__(subject or named, (base, *further))
        self.reduced, self.labels = any(part.reduced for part in (base, *further)), _known(*further)
        laws = {key: image.law if isinstance(image, Finite) else Weights({image: 1}) for key, image in images.items()}
        if further:
            self.law = convolution.mix([(base.law.weight(key), law) for key, law in laws.items()], base.law.scale)
        else:
            entries: dict[Hashable, Number] = {}
            for key, image in images.items():
                entries[image] = entries.get(image, 0) + base.law.weight(key)
            self.law = Weights(entries, base.law.scale)

    def recompute(self, working: Draft) -> Computed:
        """The table afresh from those of the parts, one outcome at a time."""
        tables = {part.identity: part.table(working) for part in self.parts if isinstance(part, Finite)}

        def again(scope: Scope) -> Weights:
            base = tables[self.base.identity].value(scope)
            shares: dict[Hashable, list[Number]] = {}
            for key in base.entries:
                image = self.images[key]
                law = tables[image.identity].value(scope) if isinstance(image, Finite) else Weights({image: 1})
                for outcome in law.entries:
                    shares.setdefault(outcome, []).append(base.value(key) * law.value(outcome))
            return Weights.of({outcome: total(terms) for outcome, terms in shares.items()})

        return Computed(None, again)

    def explain_table(self, working: Draft) -> tuple[str, list[Form]]:
        letters = self.letter(working), self.base.letter(working)
        if len(self.parts) == 1:
            reason = "Let {} be what {} leads to. Add the chances of the outcomes that lead to the same result."
        else:
            reason = (
                "Let {} be what {} leads to, which may be a further throw. Multiply the chances along each way "
                "to a result, and add the ways."
            )
        return say(reason, *letters), [self.recompute(working)]

    def example(self, working: Draft, outcome: Hashable) -> tuple[str, list[Form]]:
        def leads(image: Hashable | Finite) -> bool:
            return image.law.weight(outcome) != 0 if isinstance(image, Finite) else image == outcome

        def term(key: Hashable) -> Form:
            image, first = self.images[key], self.base.written(key)
            return Factors(first, image.written(outcome)) if isinstance(image, Finite) else first

        keys = [key for key in self.base.outcomes if leads(self.images[key])]
        verb = "comes" if len(self.parts) == 1 else "can come"
        return say("For example, {} {} from {}.", Label(outcome), verb, labels(keys, "or")), [sum_over(keys, term)]


class Given(Finite):
    def __init__(self, base: Finite, event: Event, members: Sequence[Hashable]) -> None:
        super().__init__(
            say("{}, given {}", base.subject, event.words) if len(base.subject) < 60 else "the result",
            (base,),
        )
        self.base, self.event, self.members = base, event, members
        self.reduced, self.labels = base.reduced, {*base.labels, *base.law.entries}
        entries = {key: base.law.weight(key) for key in members}
        self.law = Weights(entries, total(entries.values()))

    def explain_table(self, working: Draft) -> tuple[str, list[Form]]:
        table, letter = self.base.table(working), self.base.letter(working)
        statement = self.event.statement(letter)
        chance = Name("P({})", statement if statement.parts != ["event"] else Notation(working.fresh("condition")))
        value = self.base.law.sum_over(self.members)
        explain_chance(working, self.base, self.event, self.members, chance, value, what="condition")

        def again(scope: Scope) -> Weights:
            base, divisor = table.value(scope), to_number(chance.value(scope))
            return Weights.of({key: base.value(key) / divisor for key in self.members})

        reason = say(
            "Let {} be {} given the condition. Keep the outcomes that meet it, and divide their chances by its own.",
            self.letter(working),
            letter,
        )
        return reason, [Computed(None, again)]

    def example(self, working: Draft, outcome: Hashable) -> tuple[str, list[Form]]:
        condition = fraction(self.law.scale, self.base.law.scale, reduced=self.reduced)
        return say("For example, for {}:", Label(outcome)), [Ratio(self.base.written(outcome), condition)]


class Joint(Finite):
    has_formula = True

    def __init__(self, sources: Sequence[Finite]) -> None:
        short = all(" " not in source.subject for source in sources)
        super().__init__(
            listed([source.subject for source in sources]) if short else "the results together",
            tuple(sources),
        )
        self.sources, self.reduced = sources, any(source.reduced for source in sources)
        size = math.prod(len(source.law) for source in sources)
        convolution.require_table(size, sum(convolution.scale_digits(source.law) for source in sources))
        weights = itertools.product(*([source.law.weight(key) for key in source.outcomes] for source in sources))
        keys = itertools.product(*(source.outcomes for source in sources))
        self.law = Weights(dict(zip(keys, map(math.prod, weights), strict=True)), product(s.law.scale for s in sources))
        self.labels = {
            (*(s.outcomes[0] for s in sources[:place]), label, *(s.outcomes[0] for s in sources[place + 1 :]))
            for place, source in enumerate(sources)
            for label in source.labels
        }

    def _reason(self, working: Draft) -> str:
        alike = len({source.identity for source in self.sources}) == 1
        letters = listed([source.letter(working) for source in self.sources[: 1 if alike else None]])
        throws = say("{}independent throws of {}", f"{len(self.sources)} " * alike, letters)
        return say(
            "Let {} list {}. Its {} outcomes each have the product of their parts' chances.",
            self.letter(working),
            throws,
            len(self.law),
        )

    def introduce(self, working: Draft) -> None:
        self.letter(working)
        for source in self.sources:
            source.table(working)
        working.add(self._reason(working))

    def formula(self, working: Draft, outcome: Hashable) -> Form:
        assert isinstance(outcome, tuple)
        pairs = zip(self.sources, outcome, strict=True)
        return product_of(source.table(working).entry(part, source.written(part)) for source, part in pairs)

    def explain_table(self, working: Draft) -> tuple[str, list[Form]]:
        tables = [source.table(working) for source in self.sources]

        def again(scope: Scope) -> Weights:
            law = Weights({(): 1})
            for table in tables:
                law = convolution.combine(law, table.value(scope), lambda throws, last: (*throws, last))
            return law

        return self._reason(working), [Computed(None, again)]


def product_of_two(first: Finite, second: Finite) -> Mapped:
    both = Joint([first, second])
    short = " " not in first.subject + second.subject
    images: dict[Hashable, Hashable] = {(x, y): as_key(x * y) for x, y in both.law.entries}
    return Mapped(both, images, f"{first.subject} × {second.subject}" if short else "a product")
