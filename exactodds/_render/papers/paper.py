"""What the renderers of a worksheet are given."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from exactodds._notation.phrase import parts_of, say
from exactodds._render.page import StepsPage


@dataclass(frozen=True)
class Exercise:
    """A question as it is printed. It has `working` in a key, and `room` to write, in centimetres, otherwise."""

    number: str
    text: str
    marks: str
    room: float
    working: StepsPage | None

    @property
    def paragraphs(self) -> list[str]:
        """Each line of the text, so that its parts (a) and (b) stay apart."""
        lines: list[list[Any]] = [[]]
        for part in parts_of(self.text):
            first, *others = re.split(r"\s*[\r\n]\s*", part) if isinstance(part, str) else [part]
            lines[-1].append(first)
            lines += [[other] for other in others]
        return list(filter(None, (say("{}" * len(line), *line) for line in lines)))


@dataclass(frozen=True)
class Paper:
    """A worksheet, or its key."""

    name: str
    marks: str
    exercises: Sequence[Exercise]
    is_key: bool

    @property
    def title(self) -> str:
        return say("{} (answer key)", self.name) if self.is_key else self.name
