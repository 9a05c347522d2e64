"""A set of questions, to print and to mark."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from exactodds._classroom.numbering import own_numbers
from exactodds._classroom.question import Points, Question, in_figures, in_marks
from exactodds._expressions.reader import Exact
from exactodds._kernels.convolution import as_key
from exactodds._kernels.digits import brief
from exactodds._render import as_html, as_json
from exactodds._render.papers import html, latex, markdown, plain
from exactodds._render.papers.paper import Exercise, Paper
from exactodds.errors import DerivationError, InputError

if TYPE_CHECKING:
    from exactodds._classroom.marking.marks import Marks
    from exactodds._files.reading import Path

_LEAST_ROOM, _MOST_ROOM = 2.5, 5.5  # centimetres; with the most, three questions still fit on a page


@dataclass(frozen=True, init=False, eq=False)
class Worksheet:
    """A quiz: print it for the class, print its key, and mark the responses.

    Args:
        title: The heading of the paper.
        questions: Each `Question`, in order. They are numbered from 1, unless each text starts with a number of its
            own, such as "2(a)".

    >>> from exactodds import Question, dice
    >>> seven = Question("Two dice are thrown. Find the chance of a 7.", dice("2d6").probability(7), marks=2)
    >>> print(Worksheet("Quiz 3", [seven]))
    Quiz 3
    ======
    <BLANKLINE>
    Total: 2 marks
    <BLANKLINE>
    Q1  Two dice are thrown. Find the chance of a 7. [2 marks]
    """

    title: str
    """The heading of the paper."""
    questions: tuple[Question, ...]
    """A tuple of each `Question`, in order."""

    def __init__(self, title: str, questions: Iterable[Question]) -> None:
        if not isinstance(title, str):
            raise InputError(f"A worksheet starts with its title, not {brief(title)}. Put that first.")
        listed = (
            tuple(questions) if isinstance(questions, Iterable) and not isinstance(questions, str) else (questions,)
        )
        for question in listed:
            if not isinstance(question, Question):
                raise InputError(f"Expected a Question, not {brief(question)}. Write Question(text, derivation).")
        if not listed:
            raise InputError("A worksheet needs a question. List at least one.")
        object.__setattr__(self, "title", title)
        object.__setattr__(self, "questions", listed)

    @cached_property
    def _texts(self) -> dict[str, str]:
        """Each question's text by its number. One that is only a number has its derivation's title."""
        if own := own_numbers([question.text.strip() for question in self.questions]):
            return {n.number: n.rest or q.answer.title for n, q in zip(own, self.questions, strict=True)}
        return {str(place): question.text for place, question in enumerate(self.questions, 1)}

    @cached_property
    def _by_number(self) -> dict[str, Question]:
        return dict(zip(self._texts, self.questions, strict=True))

    @cached_property
    def _total(self) -> Points:
        return as_key(sum(question.marks for question in self.questions))

    @cached_property
    def _checked(self) -> bool:
        for number, question in self._by_number.items():
            try:
                question.answer.check()
            except DerivationError as error:
                raise DerivationError(f"The working of Q{number} fails its check. {error}") from None
        return True

    def _paper(self, key: bool) -> Paper:
        def exercise(number: str, question: Question) -> Exercise:
            room = round(min(_LEAST_ROOM + float(question.marks), _MOST_ROOM), 1)
            working = question.answer._page() if key and self._checked else None
            return Exercise(number, self._texts[number], in_marks(question.marks), room, working)

        return Paper(self.title, in_marks(self._total), [exercise(*q) for q in self._by_number.items()], bool(key))

    def latex(self, *, key: bool = False) -> str:
        """A whole LaTeX document, with room to write.

        Args:
            key: If true, give the answer key, with the checked working in place of the room to write.
        """
        return latex.render(self._paper(key))

    def html(self, *, key: bool = False) -> str:
        """A whole web page with room to write, which needs no network and prints well.

        Args:
            key: If true, give the answer key, with the checked working in place of the room to write.
        """
        return html.render(self._paper(key))

    def markdown(self, *, key: bool = False) -> str:
        """The paper as Markdown.

        Args:
            key: If true, give the answer key, with the checked working under each question.
        """
        return markdown.render(self._paper(key))

    def mark(
        self,
        responses: Path,
        *,
        student: str | None = None,
        figures: Exact | None = 2,
        lenient: bool = False,
        worksheet: str | None = None,
        encoding: str | None = None,
    ) -> Marks:
        """Mark a class's answers, each as `verify` judges it.

        Args:
            responses: The path of a CSV, TSV or xlsx file, with a row for each student and a column for each question.
            student: The heading of the column that names the students. By default, that of their name, email or ID.
            figures: The fewest significant figures that a rounded answer must show. None asks for only one.
            lenient: If true, a last digit that was cut off or pushed up also passes.
            worksheet: The name of the tab to read in an xlsx file. It is needed only if several have such columns.
            encoding: The encoding of a text file, such as `"cp1252"`. By default it is detected.
        """
        from exactodds._classroom.marking.marks import marked
        from exactodds._classroom.marking.responses import Responses

        found = Responses(responses, self._texts, student=student, worksheet=worksheet, encoding=encoding)
        return marked(self._by_number, self._texts, found, figures=figures, lenient=lenient)

    def _plain(self, *, key: bool) -> str:
        return plain.render(self._paper(key))

    def _json(self, *, key: bool) -> str:
        def record(number: str, question: Question) -> dict[str, Any]:
            answer = {"answer": json.loads(question.answer.json())} if key and self._checked else {}
            return {"number": number, "text": str(self._texts[number]), "marks": in_figures(question.marks), **answer}

        questions = [record(*pair) for pair in self._by_number.items()]
        return as_json.document(title=str(self.title), marks=in_figures(self._total), questions=questions)

    def __str__(self) -> str:
        return self._plain(key=False)

    def __repr__(self) -> str:
        return f"<Worksheet {brief(self.title)}: {in_marks(self._total)}>"

    def _repr_html_(self) -> str:
        return f"<style>{as_html.STYLE}{html.STYLE}</style>\n{html.fragment(self._paper(False))}"
