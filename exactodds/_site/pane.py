"""What a run in the playground shows, as messages for the page."""

from __future__ import annotations

import builtins
import io
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from exactodds._chains import diagram
from exactodds._derivation.derivation import Derivation, MatrixDerivation
from exactodds._distributions import plots
from exactodds._distributions.distribution import Distribution
from exactodds._distributions.law import Law
from exactodds._kernels import limits
from exactodds._kernels.digits import brief
from exactodds._notation.pictures import Picture
from exactodds._notation.printer import visible
from exactodds._render.drawing.charts import Histogram, NamedBars, Settling
from exactodds._render.drawing.svg import as_svg
from exactodds._render.rendered import Rendered
from exactodds._site.setting import picture, working
from exactodds.errors import InputError, LimitError

Send = Callable[..., None]
"""Takes the type of a message, and then its fields by name."""

_print = print


class Pane(io.TextIOBase):
    """`answers` are the derivations shown so far that have one value, against which an answer can be judged."""

    def __init__(self, send: Send) -> None:
        self.send, self.pieces, self.characters = send, 0, 0
        self.answers: list[Derivation] = []

    def write(self, text: str) -> int:
        room, self.characters = limits.PLAYGROUND_TEXT - self.characters, self.characters + len(text)
        if text and room > 0:
            self.send("text", text=text[:room])
        limits.require(self.characters, limits.PLAYGROUND_TEXT, "The code has printed {} characters", "Print less.")
        return len(text)

    def _count(self) -> None:
        self.pieces += 1
        limits.require(self.pieces, limits.PLAYGROUND_RESULTS, "That shows {} results", "Print only their .value.")

    def result(self, result: Rendered) -> None:
        self._count()
        self.send("result", html=working(result), latex=result.latex(), checked=hasattr(result, "check"))
        if isinstance(result, Derivation) and not isinstance(result, MatrixDerivation):
            self.send("question", title=visible(result.title), number=len(self.answers))
            self.answers.append(result)

    def drawing(self, title: str, drawn: Picture | diagram.Svg) -> None:
        self._count()
        self.send("picture", title=visible(title), html=picture(drawn if isinstance(drawn, str) else as_svg(drawn)))

    def bars(self, law: Law, title: str, *_: Any) -> None:
        points = plots.points_of(law)
        if plots.is_on_a_scale(points):
            self.drawing(title, Histogram(points, plots.in_view(points), max(chance for _, chance in points)))
        else:
            self.drawing(title, NamedBars(points))

    def _settling(
        self, title: str, path: Sequence[tuple[int, float]], deviation: float, final: float, exact: Any, *_: Any
    ) -> None:
        line = f" The line is the exact value, {brief(exact[1], 30)}." if exact else ""
        rows = plots.margins(path, deviation)
        self.drawing(f"{title}. The band holds 95% of runs.{line}", Settling(rows, exact[0] if exact else final))

    def show(self, value: Any) -> None:
        """As a notebook shows the value of a cell. A distribution gives its plot, if it has one, and its table."""
        if isinstance(value, Distribution):
            try:
                value.plot()
            except (InputError, LimitError) as error:
                self.send("note", text=f"There is no plot. {error}")
            value = value.table()
        if value is not None:
            self.print(value if isinstance(value, Rendered | diagram.Svg) else repr(value))

    def print(self, *values: Any, **options: Any) -> None:
        """Only a result or a diagram is set in type, so text that looks like markup stays text."""
        if options.get("file") is not None or not any(isinstance(value, Rendered | diagram.Svg) for value in values):
            return _print(*values, **options)
        for value in values:
            if isinstance(value, Rendered):
                self.result(value)
            elif isinstance(value, diagram.Svg):
                self.drawing("", value)
            else:
                _print(value)
        return None

    @contextmanager
    def in_use(self, graphviz: Callable[[str], str]) -> Iterator[None]:
        """It stands in for the terminal, and for matplotlib and pygraphviz, which no browser has."""
        stand_ins: dict[tuple[Any, str], Any] = {
            (builtins, "print"): self.print,  # `exact` would refuse a print that is not the built-in one
            (sys, "stdout"): self,
            (sys, "stderr"): self,
            (sys, "stdin"): io.StringIO(),
            (plots, "distribution"): self.bars,
            (plots, "density"): lambda curve, title, _: self.drawing(title, curve),
            (plots, "convergence"): self._settling,
            (diagram, "laid_out"): graphviz,
        }
        before = {place: getattr(*place) for place in stand_ins}
        try:
            for place, stand_in in stand_ins.items():
                setattr(*place, stand_in)
            yield
        finally:
            for place, original in before.items():
                setattr(*place, original)
