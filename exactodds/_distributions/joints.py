"""Independent laws taken together, as tuples."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

from exactodds._arguments.lettering import Letter, strung
from exactodds._distributions.law import Finite
from exactodds._distributions.methods import let_it_be, letter_of, own_letter, plain_letter
from exactodds._distributions.tables import formula_for, is_said_in_words, share, shown_table, table_line
from exactodds._expressions.written import Form, Scope, product_of
from exactodds._kernels import convolution
from exactodds._kernels.field import product
from exactodds._kernels.weights import Weights
from exactodds._notation.exhibits import Notation, Recomputed
from exactodds._notation.phrase import Code, listed, say
from exactodds._steps.draft import Draft, Line

_SPELLED_OUT = 4  # parts


class Joint(Finite):
    """Independent laws taken together, as tuples."""

    def __init__(self, laws: Sequence[Finite]) -> None:
        codes = [law.code for law in laws]
        is_one_kind = len(laws) > 1 and len(set(codes)) == 1 and codes[0] != ""
        subject = say("{} throws of {}", len(laws), Code(codes[0])) if is_one_kind else listed(list(map(Code, codes)))
        super().__init__(subject if all(codes) else say("{} independent quantities", len(laws)), tuple(laws))
        self.is_titled = all(codes)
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


def _places(law: Joint, draft: Draft) -> list[Form]:
    """A letter for each part, numbered where several are alike."""
    letters = [letter_of(draft, part) for part in law.laws]
    return [
        Notation(f"{{}}_{letters[: place + 1].count(letter)}", letter) if letters.count(letter) > 1 else letter
        for place, letter in enumerate(letters)
    ]


@own_letter.register
def _(law: Joint, draft: Draft) -> Notation:
    places = _places(law, draft)
    if law.name or len(places) > _SPELLED_OUT:
        return Letter(Letter.of(plain_letter(law, draft)).bare, law.label, places)
    return Letter(Notation("({})", strung(places, ", ")), law.label, places)


def _together(law: Joint, draft: Draft) -> str:
    for part in law.laws:
        shown_table(draft, part)
    places, size = _places(law, draft), len(law.table)
    noun = {2: "pairs", 3: "triples"}.get(len(places), "outcomes")
    if not draft.is_first((law.identity, "opening")):
        return say("Do that for all {} {}.", size, noun)
    is_lettered = law.name or len(places) > _SPELLED_OUT
    lead = say("{}. ", let_it_be(draft, law, say("the list of {}", listed(places)))) if is_lettered else ""
    are_alike = len({part.identity for part in law.laws}) == 1 < len(places)
    reason = "{}Take {} to be independent{}. Each of the {} {} has the product of its parts' chances."
    alike = say(" copies of {}", letter_of(draft, law.laws[0])) if are_alike else ""
    return say(reason, lead, listed(places), alike, size, noun)


is_said_in_words.register(Joint, lambda _: True)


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
