"""A class's grades as one HTML page, with no scripts and nothing to fetch."""

from collections.abc import Iterable
from html import escape

from symbayes.check.grading.marks import Grades, Mark, Student
from symbayes.export.grades import points
from symbayes.working import html

_STYLE = """
body { font: 16px/1.45 system-ui, sans-serif }
h1 { margin-bottom: 0 } h2 { margin-top: 2rem } h3 { margin: 1.5rem 0 .3rem }
a { color: inherit }
th, td { padding: .3rem .8rem; border-bottom: 1px solid #d9dee5; text-align: left; vertical-align: top }
code, pre, a { overflow-wrap: anywhere } a { display: inline-block; min-width: 5em } div { overflow-x: auto }
.points { white-space: nowrap } @media print { th, td { padding: .2em .3em } }
pre { margin: 0; white-space: pre-wrap; font-size: .85rem }
h3 + table { width: 100% } h3 + table td { width: 2rem } h3 + table td:nth-child(3) { width: 30% }
h3 + table td:last-child { width: auto }
.points { text-align: right; font-variant-numeric: tabular-nums }
.full { background: #e3f4e6 } .part { background: #e3edfb }
.none { background: #fce8e6 } .open { background: #fff2c7 }
span { padding: .1rem .5rem } small { color: #566070; font-weight: normal }
"""
_LEGEND = {"full": "full points", "part": "some points", "none": "none", "open": "? for a person to look at"}


def page(grades: Grades) -> str:
    title = escape(grades.title or "Grades")
    doubts = [
        _cells(escape(d.student), escape(d.question), _code(d.answer), escape(d.reason))
        for d in grades.review
    ]
    mistakes = [
        _cells(escape(name), m, str(count), escape(m.hint)) for name, m, count in grades.commonest_mistakes
    ]
    worth = [f"{name} / {points(value)}" for name, value in grades.points.items()]
    body = [
        f"<h1>{title}</h1>",
        f"<p><small>{len(grades.students)} submissions, out of {points(grades.out_of)} points</small></p>",
        _table("For a person to look at", ["Student", "Question", "Answer", "Why"], doubts),
        _table("Commonest mistakes", ["Question", "Mistake", "Students", "Hint"], mistakes),
        _table(
            "Points",
            ["Student", *worth, "Total"],
            [_summary(*pair, grades) for pair in enumerate(grades.students)],
        ),
        "<p><small>"
        + " ".join(f'<span class="{kind}">{text}</span>' for kind, text in _LEGEND.items())
        + "</small></p>",
        "<h2>Feedback</h2>",
        *(_feedback(*pair, grades) for pair in enumerate(grades.students)),
    ]
    return html.page(grades.title or "Grades", _STYLE, body)


def _table(heading: str, columns: list[str], rows: list[str]) -> str:
    header = "".join(f"<th>{escape(column)}</th>" for column in columns)
    return f"<h2>{heading}</h2><div>{_rows([header, *rows])}</div>" if rows else ""


def _rows(rows: Iterable[str]) -> str:
    return "<table>" + "\n".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


def _cells(*cells: str) -> str:
    return "".join(f"<td>{cell}</td>" for cell in cells)


def _code(text: str) -> str:
    return f"<code>{escape(text)}</code>"


def _score(name: str, mark: Mark, grades: Grades) -> str:
    kind = (
        "open"
        if mark.review
        else "full"
        if mark.points >= grades.points[name]
        else "part"
        if mark.points
        else "none"
    )
    text = points(mark.points) + " ?" * bool(mark.review)
    return f'<td class="points {kind}" title="{mark.verdict}">{text}</td>'


def _summary(index: int, student: Student, grades: Grades) -> str:
    scores = "".join(_score(name, mark, grades) for name, mark in student.marks.items())
    total = f'<td class="points"><b>{points(student.total)}</b></td>'
    return f'<td><a href="#s{index}">{escape(student.name)}</a></td>{scores}{total}'


def _feedback(index: int, student: Student, grades: Grades) -> str:
    rows = (
        _cells(f"({escape(name)})")
        + _score(name, mark, grades)
        + _cells(_code(mark.answer), f"<pre>{escape(mark.feedback)}</pre>")
        for name, mark in student.marks.items()
    )
    slips = "".join(f"<p>In the working: {_code(slip)}</p>" for slip in student.slips)
    total = f"{points(student.total)} of {points(grades.out_of)}"
    return f'<h3 id="s{index}">{escape(student.name)} <small>{total}</small></h3>{_rows(rows)}{slips}'
