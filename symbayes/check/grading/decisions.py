"""What is for a person to decide: which of a student's submissions counts, and any points that they set."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING
from unicodedata import normalize

from symbayes.check.grading.marks import Mark, Student
from symbayes.core.errors import SymbayesError, suggest

if TYPE_CHECKING:
    from symbayes.files.responses import Override


def with_duplicates(students: Sequence[Student]) -> list[Student]:
    """Each of a student's submissions is graded, and listed."""
    places = _places(students)

    def noted(student: Student) -> Student:
        count = len(places[_identity(student.name)])
        note = f"duplicate student: {student.origin} is one of {count} submissions"
        return replace(student, notes=(*student.notes, note)) if count > 1 else student

    return list(map(noted, students))


def with_overrides(students: Sequence[Student], overrides: "Iterable[Override]") -> list[Student]:
    places, marks = _places(students), [dict(student.marks) for student in students]
    for override in overrides:
        name, question = override.student, override.question
        if question not in marks[0]:
            raise SymbayesError(
                f"there is no question '{question}'{suggest(question, marks[0])}", override.place
            )
        if not (own := places.get(_identity(name))):
            advice = suggest(name, (student.name for student in students))
            raise SymbayesError(f"there is no student '{name}'{advice}", override.place)
        fitting = [index for index in own if _is_about(override, marks[index][question])]
        for index in fitting or own:
            marks[index][question] = (_overridden if fitting else _stale)(marks[index][question], override)
    return [replace(student, marks=own) for student, own in zip(students, marks, strict=True)]


def _identity(name: str) -> str:
    return " ".join(normalize("NFKC", name).casefold().split())


def _places(students: Sequence[Student]) -> dict[str, list[int]]:
    places = defaultdict(list)
    for index, student in enumerate(students):
        places[_identity(student.name)].append(index)
    return places


def _is_about(override: "Override", mark: Mark) -> bool:
    return not override.answer or override.answer.split() == mark.answer.split()


def _overridden(mark: Mark, override: "Override") -> Mark:
    feedback = f"Marked by a person. {override.comment}".strip()
    return replace(mark, points=override.points, feedback=feedback, review="", override=override.comment)


def _stale(mark: Mark, override: "Override") -> Mark:
    review = f"the override of {override.points} was for another answer, and is not applied"
    return mark if mark.override is not None else replace(mark, review=review)
