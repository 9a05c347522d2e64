"""A class's scores, by student and by question."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from exactodds._classroom.marking.scoring import BLANK, SET_ASIDE, Score
from exactodds._classroom.marking.students import Student
from exactodds._classroom.question import Points, Question
from exactodds._kernels.convolution import as_key

_COMMONEST = 3


@dataclass(frozen=True)
class Attempt:
    """One student's scores, by the number of the question."""

    student: Student
    scores: Mapping[str, Score]
    questions: Mapping[str, Question]

    def earned(self, number: str) -> Points:
        return self.questions[number].marks if self.scores[number].accepted else 0

    @cached_property
    def total(self) -> Points:
        return as_key(sum(map(self.earned, self.scores)))

    @cached_property
    def set_aside(self) -> dict[str, Score]:
        return {number: score for number, score in self.scores.items() if score.status == SET_ASIDE}

    @property
    def undecided(self) -> Points:
        """The marks that the teacher may yet give."""
        return as_key(sum(self.questions[number].marks for number in self.set_aside))

    @property
    def feedback(self) -> dict[str, str]:
        """For each question that earned nothing. Why an answer is set aside is for the teacher."""
        return {
            number: "The teacher will look at this answer." if score.status == SET_ASIDE else score.explanation
            for number, score in self.scores.items()
            if not score.accepted
        }


@dataclass(frozen=True)
class Mistake:
    """A wrong answer in its commonest spelling, and how many gave it in any."""

    answer: str
    count: int
    cause: str


@dataclass(frozen=True)
class Turnout:
    """How the class did on one question."""

    number: str
    text: str
    question: Question
    scores: Sequence[Score]

    @cached_property
    def counts(self) -> dict[str, int]:
        kinds = Counter(
            "right" if s.accepted else s.status if s.status in (BLANK, SET_ASIDE) else "wrong" for s in self.scores
        )
        return {kind: kinds[kind] for kind in ("right", "wrong", BLANK, SET_ASIDE)}

    @property
    def share_right(self) -> float:
        return self.counts["right"] / len(self.scores)

    @cached_property
    def mistakes(self) -> list[Mistake]:
        groups: dict[Hashable, list[Score]] = {}
        for score in self.scores:
            if score.mistake is not None:
                groups.setdefault(score.mistake, []).append(score)
        commonest = sorted(groups.values(), key=lambda group: (-len(group), not group[0].cause))[:_COMMONEST]
        return [Mistake(Counter(s.answer for s in g).most_common(1)[0][0], len(g), g[0].cause) for g in commonest]


@dataclass(frozen=True)
class Results:
    """`notes` are what the teacher should know about the students."""

    attempts: Sequence[Attempt]
    turnouts: Sequence[Turnout]
    notes: Sequence[str]

    @property
    def out_of(self) -> Points:
        return as_key(sum(turnout.question.marks for turnout in self.turnouts))

    @property
    def set_aside(self) -> int:
        return sum(len(attempt.set_aside) for attempt in self.attempts)
