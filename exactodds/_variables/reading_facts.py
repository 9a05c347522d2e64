"""Reading a fact's text, such as "positive | not ill"."""

from __future__ import annotations

import re
from collections.abc import Sequence

from exactodds._arguments.events import unknown
from exactodds._kernels import limits
from exactodds._kernels.digits import brief
from exactodds._variables.model.facts import Outline
from exactodds._variables.model.nodes import Node, joined, negation
from exactodds.errors import InputError

_SIGNS = {"&": "and", "∩": "and", "∧": "and", "∪": "or", "∨": "or", "~": "not", "¬": "not", "|": "given", "∣": "given"}
_SIGNS |= {"[": "(", "]": ")", "’": "'", "′": "'", "ᶜ": "'", "^c": "'"}
WORDS = ("and", "or", "not", "given", "neither", "nor")
_TOKEN = re.compile(r"\^c|[^\s()\[\]&∩∧∪∨~¬|∣'’′ᶜ^,]+|\S")
_ADVICE = 'Write the names with and, or, not, brackets and |, as in "A and not B" or "B | A".'


def is_one_word(name: str) -> bool:
    return _TOKEN.findall(name) == [name] and name.lower() not in (*WORDS, *_SIGNS, *"()',^")


class _FactReader:
    def __init__(self, text: str, names: Sequence[str]) -> None:
        self.text, self.names = text, names
        limits.require(len(text), limits.NOTATION_LENGTH, "A fact has {} characters", "Shorten it.")
        limits.require(text.count("(") + text.count("not"), limits.NESTING, "A fact has {} brackets", "Use fewer.")
        wrapped = re.fullmatch(r"\s*Pr? ?[(\[](.*)[)\]]\s*", text, re.DOTALL)
        words = _TOKEN.findall(wrapped[1] if wrapped else text)
        self.tokens = [word.lower() if word.lower() in WORDS else _SIGNS.get(word, word) for word in words][::-1]

    def fault(self, what: str) -> InputError:
        return InputError(f"Cannot read the fact {brief(self.text)}: {what}. {_ADVICE}")

    def take(self, *wanted: str) -> str:
        return self.tokens.pop() if self.tokens and self.tokens[-1] in wanted else ""

    def whole(self) -> tuple[Outline, Outline]:
        event = self.run()
        given = self.run() if self.take("given") else None
        if self.tokens:
            raise self.fault(f"{brief(self.tokens[-1])} is out of place")
        return event, given

    def run(self) -> Outline:
        parts, signs = [self.part()], set()
        while sign := self.take("and", "or"):
            signs.add(sign)
            parts.append(self.part())
        if len(signs) > 1:
            raise InputError(
                f"The fact {brief(self.text)} mixes and with or, so it reads two ways, as "
                '"(A and B) or C" and "A and (B or C)" do. Put in the brackets.'
            )
        return (signs.pop(), *parts) if signs else parts[0]

    def part(self) -> Outline:
        negated = False
        while self.take("not"):
            negated = not negated
        if self.take("neither"):
            parts = [self.part()]
            while self.take("nor"):
                parts.append(self.part())
            if len(parts) < 2:
                raise self.fault("neither needs a nor")
            part: Outline = ("not", ("or", *parts))
        elif self.take("("):
            part = self.run()
            if not self.take(")"):
                raise self.fault("a bracket is not closed, or holds a condition")
        elif not self.tokens or not is_one_word(self.tokens[-1]):
            raise self.fault("a name is missing")
        elif self.tokens[-1] in self.names:
            part = self.names.index(self.tokens.pop())
        else:
            raise InputError(f"In the fact {brief(self.text)}: {unknown('event', self.tokens[-1], self.names)}")
        while self.take("'"):
            negated = not negated
        return ("not", part) if negated else part


def read_fact(text: object, names: Sequence[str]) -> tuple[Outline, Outline]:
    """The event of a fact, and its condition or None."""
    if not isinstance(text, str):
        raise InputError(f"A fact is text, not {brief(text)}. {_ADVICE}")
    return _FactReader(text, names).whole()


def built(sketch: Outline, events: Sequence[Node]) -> Node:
    if isinstance(sketch, int):
        return events[sketch]
    op, *parts = sketch
    nodes = [built(part, events) for part in parts]
    return negation(nodes[0]) if op == "not" else joined(op, nodes)
