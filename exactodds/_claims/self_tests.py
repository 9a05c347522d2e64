"""A verdict for someone who is still trying, which gives nothing of the answer away."""

from __future__ import annotations

from typing import Any

from exactodds._claims.claim import WRONG
from exactodds._claims.verdict import Verdict
from exactodds._notation.phrase import in_a_row, say
from exactodds._render import as_json
from exactodds._render.page import TablePage
from exactodds._render.rendered import Rendered


class SelfTest(Rendered):
    """Right or wrong. A near miss and a likely slip are kept back too, since either points to the answer."""

    def __init__(self, verdict: Verdict, hint: str) -> None:
        self._accepted = bool(verdict)
        self.status = verdict.status if verdict else WRONG
        # Said of every wrong answer, since to call one too rough would confirm its digits.
        rough = [f"A rounding needs {verdict._figures} significant figures."] * (verdict._figures > 1)
        advice = ["That is not the answer.", *rough, *[say("Hint: {}", hint)] * bool(hint)]
        self.explanation = "That is the answer." if verdict else in_a_row(advice)

    def __bool__(self) -> bool:
        return self._accepted

    def _page(self) -> TablePage:
        return TablePage("Right" if self else "Wrong", self.explanation, [], [])

    def _record(self) -> dict[str, Any]:
        return {"status": self.status, "accepted": bool(self), "explanation": str(self.explanation), "value": None}

    def json(self) -> str:
        return as_json.document(**self._record())
