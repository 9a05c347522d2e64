"""A verdict for someone who is still trying, which gives nothing of the answer away."""

from __future__ import annotations

from typing import Any

from exactodds._claims.claim import IMPRECISE, WRONG
from exactodds._claims.verdict import Verdict
from exactodds._notation.phrase import say
from exactodds._render import as_json
from exactodds._render.page import TablePage
from exactodds._render.rendered import Rendered


class SelfTest(Rendered):
    """Right or wrong. A near miss and a likely slip are kept back too, since either points to the answer."""

    def __init__(self, verdict: Verdict, hint: str) -> None:
        self._accepted = bool(verdict)
        self.status = verdict.status if verdict or verdict.status == IMPRECISE else WRONG
        if self.status == WRONG:
            self.explanation = say("That is not the answer. Hint: {}", hint) if hint else "That is not the answer."
        else:
            self.explanation = "That is the answer." if verdict else say("Give at least {}.", verdict._wanted)

    def __bool__(self) -> bool:
        return self._accepted

    def _page(self) -> TablePage:
        title = "Right" if self else "Wrong" if self.status == WRONG else "Too rough to tell"
        return TablePage(title, self.explanation, [], [])

    def _record(self) -> dict[str, Any]:
        return {"status": self.status, "accepted": bool(self), "explanation": str(self.explanation), "value": None}

    def json(self) -> str:
        return as_json.document(**self._record())
