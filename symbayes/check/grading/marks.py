"""What grading produces. It is plain data, so that it can cross between processes."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from symbayes.check.mistakes import Mistake
from symbayes.check.results import Verdict


@dataclass(frozen=True)
class Mark:
    """`feedback` is for the student, and keeps the answer back; `review` says why a person should look."""

    answer: str
    verdict: Verdict
    points: Decimal
    feedback: str
    mistake: Mistake | None = None
    review: str = ""
    carried_from: str = ""  # the earlier question whose wrong answer this follows from
    override: str | None = None  # a person's comment, if they set the points


@dataclass(frozen=True)
class Student:
    """`notes` are for a person to look at, and `slips` are what proofreading found in the working."""

    name: str
    origin: str
    marks: Mapping[str, Mark]
    notes: tuple[str, ...] = ()
    slips: tuple[str, ...] = ()

    @property
    def total(self) -> Decimal:
        return sum((mark.points for mark in self.marks.values()), Decimal(0))


class Doubt(NamedTuple):
    """`question` is empty if it is about a whole submission."""

    student: str
    question: str
    answer: str
    reason: str


@dataclass(frozen=True)
class Grades:
    """`points` is what each question is worth."""

    title: str
    points: Mapping[str, Decimal]
    students: tuple[Student, ...]

    @property
    def out_of(self) -> Decimal:
        return sum(self.points.values(), Decimal(0))

    @property
    def review(self) -> list[Doubt]:
        return [doubt for student in self.students for doubt in doubts_about(student)]

    @property
    def commonest_mistakes(self) -> list[tuple[str, Mistake, int]]:
        """(question, mistake, how many made it)"""
        marks = ((name, mark) for student in self.students for name, mark in student.marks.items())
        counts = Counter((name, mark.mistake) for name, mark in marks if mark.mistake)
        return [(name, mistake, count) for (name, mistake), count in counts.most_common()]


def doubts_about(student: Student) -> Iterator[Doubt]:
    yield from (Doubt(student.name, "", "", note) for note in student.notes)
    for name, mark in student.marks.items():
        if mark.review:
            yield Doubt(student.name, name, mark.answer, mark.review)
