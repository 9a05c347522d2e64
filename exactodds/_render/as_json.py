"""Pages as JSON. The keys are public: add to them, but never change one."""

from __future__ import annotations

import json
from typing import Any

from exactodds._render import as_text
from exactodds._render.page import Shown
from exactodds._render.typeset import Typesetter

VERSION = 1
_SETTER = Typesetter(str, str, str)


def step_record(shown: Shown, percent: bool) -> dict[str, Any]:
    blocks = as_text.blocks(shown, as_text.WIDTH, percent)
    return {
        "reason": str(shown.reason),
        "name": shown.step.name and str(shown.step.name),
        "text": ["\n".join(as_text.block_lines(block)) for block in blocks],
        "latex": _SETTER.displays(shown, percent),
        "substeps": [step_record(inner, percent) for inner in shown.inner],
    }


def document(**content: Any) -> str:
    return json.dumps({"version": VERSION, **content}, indent=2)
