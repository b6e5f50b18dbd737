"""A class's grades as a document, CSV, JSON or Gradescope's results. What students wrote stays text in each."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from decimal import Decimal
from typing import Any

from symbayes.check.grading.marks import Grades, Student, doubts_about
from symbayes.core.errors import SymbayesError
from symbayes.export import verdict
from symbayes.export.document import Document, Section
from symbayes.export.formats import as_text
from symbayes.export.records import dumped
from symbayes.working.steps import Code, Note, Step, Table


def points(value: Decimal) -> str:
    return f"{value.normalize():f}"


def document(grades: Grades) -> Document:
    rows = tuple(
        (student.name, *(points(mark.points) for mark in student.marks.values()), points(student.total))
        for student in grades.students
    )
    worth = ("out of", *map(points, grades.points.values()), points(grades.out_of))
    doubts = tuple((d.student, d.question, _clipped(d.answer, 40), d.reason) for d in grades.review)
    mistakes = tuple(
        (name, mistake, f"{count} of {len(rows)}") for name, mistake, count in grades.commonest_mistakes
    )
    tables = {
        "For a person to look at": Table("review", (), ("student", "part", "answer", "why"), doubts),
        "Commonest mistakes": Table("mistakes", (), ("part", "mistake", "students"), mistakes),
    }
    sections = [Section((title,), [table]) for title, table in tables.items() if table.rows]
    sections += [
        _told(s, grades, only_lost=True) for s in grades.students if s.total != grades.out_of or s.slips
    ]
    scores = Table("points", (), ("student", *grades.points, "total"), rows, worth)
    return Document(grades.title or "Grades", [scores], sections=sections)


def _told(student: Student, grades: Grades, only_lost: bool) -> Section:
    steps: list[Step] = []
    for name, mark in student.marks.items():
        if not only_lost or mark.points != grades.points[name]:
            score = f"({name}) {points(mark.points)}/{points(grades.points[name])}"
            answer = _clipped(mark.answer, 400)
            steps.append(Code("answer", (score,), answer) if answer else Note("answer", (score,)))
            steps += verdict.feedback(mark.feedback)
    steps += [Code("slip", ("In your working:",), slip) for slip in student.slips]
    return Section((f"{student.name}: {points(student.total)} of {points(grades.out_of)}",), steps)


def feedback(student: Student, grades: Grades) -> str:
    """What one student is told."""
    told = _told(student, grades, only_lost=False)
    return as_text(Document(grades.title, sections=[told]))


def _clipped(answer: str, most: int) -> str:
    return answer if len(answer) <= most else answer[: most - 1] + "…"


def as_csv(grades: Grades) -> str:
    details = [f"{name} {detail}" for name in grades.points for detail in ("answer", "verdict", "mistake")]
    rows = (
        [
            student.name,
            *(mark.points for mark in student.marks.values()),
            student.total,
            "; ".join(
                f"({d.question}) {d.reason}" if d.question else d.reason for d in doubts_about(student)
            ),
            *(
                cell
                for mark in student.marks.values()
                for cell in (mark.answer, mark.verdict, mark.mistake or "")
            ),
        ]
        for student in grades.students
    )
    return _spreadsheet([["student", *grades.points, "total", "review", *details], *rows])


def as_review(grades: Grades) -> str:
    """The sheet that a person fills in and `--overrides` reads back, with the decisions made so far."""

    def rows(student: Student) -> Iterator[list[Any]]:
        yield from ([student.name, "", "", "", "", note] for note in student.notes)
        for name, mark in student.marks.items():
            if mark.override is not None:
                yield [student.name, name, mark.points, mark.override, mark.answer, ""]
            elif mark.review:
                yield [student.name, name, "", "", mark.answer, mark.review]

    header = ["student", "question", "points", "comment", "answer", "reason"]
    return _spreadsheet([header, *(row for student in grades.students for row in rows(student))], guarded=4)


def _spreadsheet(rows: Iterable[Sequence[Any]], guarded: int | None = None) -> str:
    """An apostrophe keeps a cell from running as a formula, and in column `guarded` from becoming a date."""

    def cell(index: int, value: Any) -> str:
        if isinstance(value, Decimal):
            return points(value)
        is_live = value.lstrip().startswith(("=", "+", "-", "@")) or (
            index == guarded and value[:1].isdigit()
        )
        return f"'{value}" if is_live else value

    sheet = io.StringIO()
    csv.writer(sheet, lineterminator="\n").writerows([cell(*pair) for pair in enumerate(row)] for row in rows)
    return sheet.getvalue()


def as_json(grades: Grades) -> str:
    students = [
        {**vars(s), "marks": {name: asdict(m) for name, m in s.marks.items()}, "total": s.total}
        for s in grades.students
    ]
    return dumped(
        {
            "title": grades.title,
            "points": dict(grades.points),
            "students": students,
            "review": [doubt._asdict() for doubt in grades.review],
            "mistakes": [{"question": q, "mistake": m, "count": n} for q, m, n in grades.commonest_mistakes],
        }
    )


def as_gradescope(grades: Grades) -> str:
    """results.json. A folder may hold other files beside the one with the answers."""
    answered = [
        s for s in grades.students if any(mark.answer for mark in s.marks.values())
    ] or grades.students[:1]
    if len(answered) != 1:
        raise SymbayesError(f"Gradescope's results are for one submission, and there are {len(answered)}")
    (student,) = answered
    tests = [
        {
            "name": name,
            "score": mark.points,
            "max_score": grades.points[name],
            "status": "passed" if mark.points >= grades.points[name] else "failed",
            "output": mark.feedback,
            "output_format": "text",
            "extra_data": {"verdict": mark.verdict, "mistake": mark.mistake, "review": mark.review},
        }
        for name, mark in student.marks.items()
    ]
    output = "\n".join([*student.notes, *student.slips])
    return dumped({"score": student.total, "output": output, "output_format": "text", "tests": tests})


def _as_html(grades: Grades) -> str:
    from symbayes.export.gradebook import page

    return page(grades)


FORMATS: dict[str, Callable[[Grades], str]] = {
    "csv": as_csv,
    "json": as_json,
    "html": _as_html,
    "gradescope": as_gradescope,
    "review": as_review,
}
