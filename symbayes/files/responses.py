"""Tables of students' answers and of overrides, as form tools and spreadsheets export them.

Their cells are text and their columns are known by name, so the header is the row that names the most.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import NamedTuple

from symbayes.core.errors import Place, SymbayesError, located, suggest
from symbayes.files.cells import Cells
from symbayes.files.labelled import name_for
from symbayes.files.tables import table_text

_TOP = 30  # rows in which the header is looked for
_NAMES = ("student", "student name", "name", "full name", "your name")
_IDS = (
    "student id",
    "student number",
    "id number",
    "email",
    "email address",
    "e-mail",
    "username",
    "sid",
    "id",
)
_STUDENT = [f" {heading}" for heading in _NAMES + _IDS]  # the space keeps each apart from any question's name
_NOT_AN_ANSWER = re.compile(r"\[(score|feedback)\]$", re.IGNORECASE)
_NUMBERED = re.compile(r"(response|answer|question|q) ?(\d{1,3})")

Columns = dict[str, list[int]]
Meanings = list[str | None]  # what each heading of a row names


class Row(NamedTuple):
    line: int
    cells: dict[str, str]
    fault: str


class Override(NamedTuple):
    """A person's decision. If `answer` is given, it holds only while the student's answer is that."""

    student: str
    question: str
    points: Decimal
    comment: str
    answer: str | None
    place: Place


def read_responses(
    path: Path, questions: Mapping[str, tuple[str, ...]]
) -> Iterator[tuple[str, str, dict[str, tuple[str, ...]], str]]:
    """(student, origin, answers, fault) for each row."""
    wordings = {_folded(text): name for name, texts in questions.items() for text in texts if text}

    names = list(questions)

    def meaning(heading: str) -> str | None:
        if f" {_folded(heading)}" in _STUDENT and heading not in questions:
            return f" {_folded(heading)}"
        if _NOT_AN_ANSWER.search(heading):
            return None
        wording = re.sub(r"^\d{4,}: ", "", heading)  # Canvas puts its own number in front
        return name_for(wording, names) or wordings.get(_folded(wording))

    def meanings(headings: list[str]) -> Meanings:
        return _in_order(headings, list(map(meaning, headings)), names)

    def required(columns: Columns) -> list[str]:
        return [next((name for name in _STUDENT if name in columns), _STUDENT[0]), *questions]

    for line, cells, fault in _rows(path, meanings, required):
        student = next(filter(None, map(cells.get, _STUDENT)), "")
        answers = {name: (cells[name],) for name in questions if cells[name] and not fault}
        yield student, f"line {line}", answers, fault


def _in_order(headings: list[str], by_name: Meanings, names: list[str]) -> Meanings:
    """`Response 2` is the second question.

    Where questions have numbers of their own, that is only so if there is one such column for each question,
    and the headings do not name them all.
    """
    places = dict(enumerate(names, 1))
    numbers = [int(found[2]) if (found := _NUMBERED.fullmatch(_folded(text))) else 0 for text in headings]
    if any(map(str.isdigit, "".join(names))) and (
        set(names) <= set(by_name) or set(numbers) - {0} != places.keys()
    ):
        return by_name
    return [places.get(number, name) for number, name in zip(numbers, by_name, strict=True)]


def read_overrides(path: Path) -> list[Override]:
    """Rows whose points are empty are still open, and are passed over."""
    names = ("student", "question", "points", "comment", "answer")
    rows = _rows(
        path,
        lambda headings: [name if name in names else None for name in map(_folded, headings)],
        lambda _: list(names[:3]),
    )
    return [_override(row, Place(str(path), row.line)) for row in rows if row.cells["points"] or row.fault]


def _override(row: Row, place: Place) -> Override:
    cells = row.cells
    try:
        points = Decimal(cells["points"].replace(",", "."))
    except InvalidOperation:
        points = Decimal("NaN")
    if row.fault or not points.is_finite() or not 0 <= points < 10**6:
        raise SymbayesError(
            row.fault or f"points must be a number, zero or more, not '{cells['points']}'", place
        )
    return Override(
        cells["student"], cells["question"], points, cells.get("comment", ""), cells.get("answer"), place
    )


def _rows(
    path: Path, meanings: Callable[[list[str]], Meanings], required: Callable[[Columns], list[str]]
) -> list[Row]:
    with located(Place(file=str(path))):
        text = table_text(path)
        delimiters = [delimiter for delimiter in "\t;,|" if delimiter.encode() in text] or [","]
        tables = [Cells(text, delimiter) for delimiter in delimiters]
        headers = [(table, int(row)) for table in tables for row in table.filled_rows()[:_TOP]]
        if not headers:
            raise SymbayesError("the table is empty")
        table, header = max(headers, key=lambda pair: len(_columns(pair[0].row(pair[1]), meanings)))
        headings = table.row(header)
        columns = _columns(headings, meanings)
        for name in required(columns):
            if len(columns.get(name, ())) != 1:
                count = f"{len(columns[name])} columns" if name in columns else "no column"
                advice = "" if name in columns else suggest(name.strip(), filter(None, headings))
                raise SymbayesError(
                    f"the header has {count} for '{name.strip()}'{advice}", Place(line=table.line(header))
                )
    body = ((int(row), table.row(row)) for row in table.filled_rows() if row > header)
    filled = ((row, cells) for row, cells in body if cells != headings and cells != ["```"])
    return [_row(table.line(row), cells, columns, len(headings)) for row, cells in filled]


def _columns(headings: list[str], meanings: Callable[[list[str]], Meanings]) -> Columns:
    columns: Columns = {}
    for index, name in enumerate(meanings([text if len(text) < 2000 else "" for text in headings])):
        if name:
            columns.setdefault(name, []).append(index)

    def responses(indices: list[int]) -> list[int]:
        """Moodle gives a question's wording one column, and the response another."""
        return [index for index in indices if _folded(headings[index]).startswith("response")] or indices

    return {name: responses(indices) for name, indices in columns.items()}


def _row(line: int, cells: list[str], columns: Columns, width: int) -> Row:
    """A leading apostrophe is how a spreadsheet keeps a cell as text."""
    padded = [re.sub(r"^'(?!.*'$)", "", cell) for cell in cells] + [""] * width
    fault = (
        f"this row has {len(cells)} cells, but the header has {width}; a cell that holds a comma needs quotes"
    )
    own = {name: padded[index] for name, (index, *_) in columns.items()}
    return Row(line, own, fault if any(cells[width:]) else "")


def _folded(heading: str) -> str:
    return " ".join(heading.replace("_", " ").casefold().split()).rstrip(":?")
