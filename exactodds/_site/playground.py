"""The playground's side in Python: it takes the page's requests, and sends back what to show."""

from __future__ import annotations

import ast
import json
import re
import textwrap
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import exactodds
from exactodds._claims import allowed
from exactodds._claims.problems import posed
from exactodds._claims.verdict import verify
from exactodds._site import blocks
from exactodds._site.complaints import complaint
from exactodds._site.pane import Pane
from exactodds._site.rolls import rolls_in, show_rolls
from exactodds._site.setting import working
from exactodds.errors import InputError

_DIE = re.compile(r"(?i)(?<![a-z_])d[0-9%f(]")
_CALL = re.compile(r"(?i)\b(?!(?:floor|ceil|round|abs|max|min|d)\()[a-z_]\w*\(|^\s*mosteller")
_SENTENCE = re.compile(r"""[^"'(]*\b[^\W\d]+ [^\W\d]+ [^\W\d]+""")
_ONLY_PYTHON = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.Lambda, ast.For, ast.While, ast.If)


def _as_script(code: str) -> str:
    """Pasted code may be indented, or be a transcript. Its lines keep their numbers."""
    code = textwrap.dedent(code)
    is_transcript = code.lstrip().startswith(">>>")
    return "\n".join(line[4:] * line.startswith((">>>", "...")) for line in code.split("\n")) if is_transcript else code


def _nodes(code: str) -> list[ast.AST]:
    try:
        return list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def _is_python(text: str) -> bool:
    nodes = _nodes(_as_script(text))
    return text.lstrip().startswith(">>>") or any(
        isinstance(node, _ONLY_PYTHON) or getattr(node, "id", "") == "print" for node in nodes
    )


class Playground:
    """`post` takes each message as JSON, and `graphviz` turns DOT into SVG."""

    def __init__(self, post: Callable[[str], None], graphviz: Callable[[str], str]) -> None:
        self.post, self.graphviz, self.pane = post, graphviz, Pane(self._send)

    def _send(self, kind: str, /, **fields: Any) -> None:
        self.post(json.dumps({"type": kind, **fields}))

    def serve(self, message: str) -> None:
        request = json.loads(message)
        try:
            if "answer" in request:
                verdict = verify(request["answer"], self.pane.answers[request["number"]])
                self._send("verdict", html=working(verdict), accepted=bool(verdict))
            else:
                self._run(**request)
        except BaseException as error:  # the reader's code may raise anything
            text, line = complaint(error, _as_script(request.get("text", "")))
            self._send("error", text=text, line=line)

    def _run(self, kind: str, text: str, dialect: str = "", ask: str = "", total: str = "") -> None:
        self.pane = Pane(self._send)
        if not text.strip():
            raise InputError("There is nothing to work out yet. Type something, or choose an example.")
        with self.pane.in_use(self.graphviz):
            if kind == "python" and (_nodes(_as_script(text)) or not self._is_dice(kind, text, dialect)):
                self._python(_as_script(text))
            elif self._is_dice(kind, text, dialect):
                self._send("kind", kind="dice")
                show_rolls(self.pane, rolls_in(text, dialect), ask, total)
            else:
                self._problem(text)

    def _is_dice(self, kind: str, text: str, dialect: str) -> bool:
        """Dice and problems are told apart, whichever was chosen. Neither is executed, so nothing is risked."""
        if kind != "dice":
            return bool(_DIE.search(text)) and not (_CALL.search(text) or _SENTENCE.match(text) or _is_python(text))
        if not (_CALL.search(text) or _is_python(text)):
            return True
        with suppress(InputError):  # a roll's comment may look like a call
            return bool(rolls_in(text, dialect))
        return False

    def _problem(self, text: str) -> None:
        self._send("kind", kind="problem")
        try:
            result = posed(text)
        except InputError:
            if _is_python(text):
                return self._send("python", text="This is Python. A problem is only read, and Python has to be run.")
            if _SENTENCE.match(text):
                raise InputError(
                    "A problem is written as calls, and not in words. For two dice that total 7, write "
                    'X, Y = variables("X Y", die(6)); P(X + Y == 7). The examples have more.'
                ) from None
            raise
        return self.pane.show(result)

    def _python(self, code: str) -> None:
        with suppress(SystemExit):
            self.pane.show(blocks.run(code, {"__name__": "__main__", "eo": exactodds}))
        if not self.pane.pieces + self.pane.characters:
            self._send("note", text="The code ran, and printed nothing. End it with a question, or use print(...).")


def completions() -> str:
    """The names that the editor offers, as JSON."""
    return json.dumps(
        {
            "problem": [*allowed.NAMES, *allowed.WHEN_CALLED, *allowed.MODULES],
            "python": exactodds.__all__,
            "methods": allowed.methods(),
        }
    )
