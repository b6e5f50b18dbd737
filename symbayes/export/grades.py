"""A class's grades as text, CSV, JSON or Gradescope's results. What students wrote stays text in each."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from decimal import Decimal
from textwrap import indent
from typing import Any

from symbayes.check.grading.marks import Grades, Student, doubts_about
from symbayes.core.errors import SymbayesError, display_width


def points(value: Decimal) -> str:
    return f"{value.normalize():f}"


def as_text(grades: Grades) -> str:
    rows = [
        [student.name, *(points(m.points) for m in student.marks.values()), points(student.total)]
        for student in grades.students
    ]
    worth = ["out of", *map(points, grades.points.values()), points(grades.out_of)]
    doubts = [[d.student, d.question, _clipped(d.answer), d.reason] for d in grades.review]
    mistakes = [
        [name, mistake, f"{count} of {len(rows)}"] for name, mistake, count in grades.commonest_mistakes
    ]
    parts = [
        grades.title,
        _aligned([["student", *grades.points, "total"], *rows, worth], numbers_from=1),
        f"For a person to look at\n{indent(_aligned(doubts), '  ')}" if doubts else "",
        f"Commonest mistakes\n{indent(_aligned(mistakes), '  ')}" if mistakes else "",
        *(
            feedback(student, grades, only_lost=True)
            for student in grades.students
            if _has_news(student, grades)
        ),
    ]
    return "\n\n".join(part.rstrip() for part in parts if part) + "\n"


def _has_news(student: Student, grades: Grades) -> bool:
    return student.total != grades.out_of or bool(student.slips)


def feedback(student: Student, grades: Grades, only_lost: bool = False) -> str:
    """What one student is told."""
    lines = [f"{_one_line(student.name)}: {points(student.total)} of {points(grades.out_of)}"]
    for name, mark in student.marks.items():
        if not only_lost or mark.points != grades.points[name]:
            score = f"{points(mark.points)}/{points(grades.points[name])}"
            lines.append(f"  ({name}) {score}  {_one_line(mark.answer)}".rstrip())
            lines += [f"      {_printable(line)}" for line in mark.feedback.splitlines()]
    lines += [f"  In your working: {_one_line(slip)}" for slip in student.slips]
    return "\n".join(lines) + "\n"


def _printable(text: str) -> str:
    """A control character could rewrite the grader's terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def _one_line(text: str) -> str:
    return " ".join(_printable(text).split())


def _clipped(text: str) -> str:
    return text if len(text) <= 40 else text[:39] + "…"


def _aligned(rows: Sequence[Sequence[str]], numbers_from: int | None = None) -> str:
    rows = [list(map(_one_line, row)) for row in rows]
    widths = [min(40, max(map(display_width, column))) for column in zip(*rows, strict=True)]

    def padded(index: int, cell: str) -> str:
        padding = " " * (widths[index] - display_width(cell))
        return padding + cell if numbers_from is not None and index >= numbers_from else cell + padding

    return "\n".join("  ".join(padded(*pair) for pair in enumerate(row)).rstrip() for row in rows)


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

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([cell(*pair) for pair in enumerate(row)] for row in rows)
    return text.getvalue()


def as_json(grades: Grades) -> str:
    students = [
        {**vars(s), "marks": {name: asdict(m) for name, m in s.marks.items()}, "total": s.total}
        for s in grades.students
    ]
    return _json(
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
    return _json({"score": student.total, "output": output, "output_format": "text", "tests": tests})


def _json(content: Any) -> str:
    def number(value: Decimal) -> int | float:
        return int(value) if value == int(value) else float(value)

    return json.dumps(content, indent=2, ensure_ascii=False, default=number) + "\n"


def _as_html(grades: Grades) -> str:
    from symbayes.export.gradebook import page

    return page(grades)


FORMATS: dict[str, Callable[[Grades], str]] = {
    "text": as_text,
    "csv": as_csv,
    "json": as_json,
    "html": _as_html,
    "gradescope": as_gradescope,
    "review": as_review,
}
