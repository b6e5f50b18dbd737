"""Grading a class, from its files to its grades."""

from collections.abc import Callable
from contextlib import closing
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING

from symbayes.check.grading.decisions import with_duplicates, with_overrides
from symbayes.check.grading.marking import Marker, Rules
from symbayes.check.grading.marks import Grades
from symbayes.check.grading.workers import marked
from symbayes.core.errors import SymbayesError
from symbayes.files.problem import Problem
from symbayes.files.submissions import read_submission, read_submissions

if TYPE_CHECKING:
    from symbayes.files.responses import Override


def grade(
    problem: Problem | str | Path,
    submissions: str | Path,
    *,
    digits: int | None = None,
    exact: bool = False,
    carry_forward: float | Decimal = 0,
    overrides: str | Path | None = None,
    proofread: bool = False,
    one_student: bool = False,
    jobs: int | None = 1,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Grades:
    """Grade a table, a folder or one file of answers. With `one_student`, a folder's files are all one's own.

    `jobs=None` allows a process for each core, if `problem` is a path. `progress` hears of each student.
    """
    if not 0 <= carry_forward <= 1:
        raise SymbayesError("the credit for an error carried forward is a share of the points, from 0 to 1")
    loaded = problem if isinstance(problem, Problem) else Problem.load(problem)
    path, source = None if isinstance(problem, Problem) else Path(problem), Path(submissions)
    decisions = _read_overrides(Path(overrides)) if overrides else []
    if one_student and source.is_dir():
        entries = [read_submission(source.resolve(), list(loaded.questions))]
    else:
        entries = read_submissions(
            source, {name: (q.text, q.question) for name, q in loaded.questions.items()}
        )
    marker, students = Marker(loaded, Rules(digits, exact, Decimal(str(carry_forward)), proofread)), []
    with closing(marked(marker, entries, path, jobs)) as each:
        for student in each:
            students.append(student)
            progress(len(students), len(entries))
    return Grades(loaded.title, marker.points, tuple(with_overrides(with_duplicates(students), decisions)))


def _read_overrides(path: Path) -> "list[Override]":
    from symbayes.files.responses import read_overrides  # NumPy is needed only for tables

    return read_overrides(path)
