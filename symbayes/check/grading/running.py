"""Grading every submission, on several cores when that pays, and then applying a person's decisions."""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING

from symbayes.check.grading.marking import Marker, Rules
from symbayes.check.grading.marks import Grades, Mark, Student
from symbayes.core.errors import SymbayesError, suggest
from symbayes.files.problem import Problem
from symbayes.files.submissions import Submission, read_submissions

if TYPE_CHECKING:
    from symbayes.files.responses import Override

_TRIAL_SECONDS = 0.3  # of marking alone, to see how long the rest would take
_WORTH_SHARING = 1.5  # seconds
_markers: dict[tuple[Path, Rules], Marker] = {}  # in each worker; a forked one inherits it


def grade(
    problem: Problem | str | Path,
    submissions: str | Path,
    *,
    digits: int | None = None,
    exact: bool = False,
    carry_forward: float | Decimal = 0,
    overrides: str | Path | None = None,
    proofread: bool = False,
    jobs: int | None = 1,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Grades:
    """Grade a table, a folder or one file of answers.

    `jobs=None` allows a process for each core, if `problem` is a path. `progress` hears of each student.
    """
    if not 0 <= carry_forward <= 1:
        raise SymbayesError("the credit for an error carried forward is a share of the points, from 0 to 1")
    loaded = problem if isinstance(problem, Problem) else Problem.load(problem)
    decisions = _read_overrides(overrides)
    wordings = {name: (question.text, question.question) for name, question in loaded.questions.items()}
    entries = read_submissions(Path(submissions), wordings)
    marker = Marker(loaded, Rules(digits, exact, Decimal(str(carry_forward))))
    workers = 1 if isinstance(problem, Problem) else jobs or os.cpu_count() or 1
    students = []
    for student, entry in zip(_marked(marker, entries, problem, workers), entries, strict=True):
        students.append(_with_slips(student, entry) if proofread else student)
        progress(len(students), len(entries))
    students = _with_overrides(_with_duplicates(students), decisions, list(marker.points))
    return Grades(loaded.title, marker.points, tuple(students))


def _with_slips(student: Student, entry: Submission) -> Student:
    from symbayes.check.proofread.feedback import slips_in

    return replace(student, slips=tuple(slips_in(entry.files)))


def _read_overrides(path: str | Path | None) -> "list[Override]":
    if path is None:
        return []
    from symbayes.files.responses import read_overrides

    return read_overrides(Path(path))


def _marked(marker: Marker, entries: list[Submission], problem: object, workers: int) -> Iterator[Student]:
    """The first student also pays for re-deriving the mistakes, so the clock starts after that one."""
    started = 0.0
    for done, entry in enumerate(entries):
        started = time.monotonic() if done <= 1 else started
        spent = time.monotonic() - started
        if workers > 1 and spent > _TRIAL_SECONDS and spent * (len(entries) - done) > _WORTH_SHARING * done:
            with suppress(BrokenProcessPool):  # as when the system kills a worker; the rest are marked here
                for student in _shared(marker, entries[done:], Path(str(problem)), workers):
                    done += 1
                    yield student
            yield from map(marker.student, entries[done:])
            return
        yield marker.student(entry)


def _shared(marker: Marker, entries: list[Submission], path: Path, workers: int) -> Iterator[Student]:
    _markers[path, marker.rules] = marker
    try:
        with ProcessPoolExecutor(min(workers, len(entries), 61)) as pool:
            tasks = [(path, marker.rules, entry) for entry in entries]
            yield from pool.map(
                _mark_in_worker, tasks, chunksize=max(1, min(20, len(tasks) // (4 * workers)))
            )
    finally:
        _markers.clear()


def _mark_in_worker(task: tuple[Path, Rules, Submission]) -> Student:
    path, rules, entry = task
    if (path, rules) not in _markers:
        _markers[path, rules] = Marker(Problem.load(path), rules)
    return _markers[path, rules].student(entry)


def _identity(name: str) -> str:
    return " ".join(name.casefold().split())


def _with_duplicates(students: list[Student]) -> list[Student]:
    """Each of a student's submissions is graded; which one counts is for a person to say."""
    counts = Counter(_identity(student.name) for student in students)
    return [
        replace(
            student,
            notes=(*student.notes, f"duplicate student: {student.origin} is one of {count} submissions"),
        )
        if (count := counts[_identity(student.name)]) > 1
        else student
        for student in students
    ]


def _with_overrides(
    students: list[Student], overrides: "Sequence[Override]", questions: list[str]
) -> list[Student]:
    places: dict[str, list[int]] = {}
    for index, student in enumerate(students):
        places.setdefault(_identity(student.name), []).append(index)
    marks = [dict(student.marks) for student in students]
    for override in overrides:
        if override.question not in questions:
            cause = f"there is no question '{override.question}'{suggest(override.question, questions)}"
            raise SymbayesError(cause, override.place)
        if not (own := places.get(_identity(override.student))):
            names = [student.name for student in students]
            raise SymbayesError(
                f"there is no student '{override.student}'{suggest(override.student, names)}", override.place
            )
        fitting = [i for i in own if _is_about(override, marks[i][override.question])]
        for index in fitting or own:
            marks[index][override.question] = _overridden(
                marks[index][override.question], override, bool(fitting)
            )
    return [replace(student, marks=own) for student, own in zip(students, marks, strict=True)]


def _is_about(override: "Override", mark: Mark) -> bool:
    return not override.answer or override.answer.split() == mark.answer.split()


def _overridden(mark: Mark, override: "Override", holds: bool) -> Mark:
    if not holds:
        stale = f"the override of {override.points} was for another answer, and is not applied"
        return mark if mark.override is not None else replace(mark, review=stale)
    feedback = f"Marked by a person. {override.comment}".strip()
    return replace(mark, points=override.points, feedback=feedback, review="", override=override.comment)
