"""The output methods that derivations and tables share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any

from exactodds._render import as_html, as_latex, as_markdown, as_text
from exactodds._render.page import Page


class Rendered(ABC):
    """A result that can be given as text, LaTeX, Markdown and HTML."""

    @abstractmethod
    def _page(self) -> Page: ...

    @abstractmethod
    def json(self) -> str:
        """The text of a JSON object, whose `"version"` is 1."""

    def __str__(self) -> str:
        return as_text.render(self._page())

    def latex(self, *, standalone: bool = False) -> str:
        """LaTeX text, which needs amsmath.

        Args:
            standalone: If true, a whole document. By default, a fragment to put in your own.
        """
        return as_latex.render(self._page(), standalone=standalone)

    def markdown(self) -> str:
        """Markdown, with its mathematics between dollar signs."""
        return as_markdown.render(self._page())

    def html(self, *, standalone: bool = False) -> str:
        """HTML text, with its mathematics in MathML.

        Args:
            standalone: If true, a whole page that needs no network. By default, a fragment to put in your own.
        """
        return as_html.render(self._page(), standalone=standalone)

    def _repr_html_(self) -> str:
        return f"<style>{as_html.STYLE}</style>\n{self.html()}"

    def _repr_markdown_(self) -> str:
        return self.markdown()

    def _repr_latex_(self) -> str:
        return self.latex()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))
