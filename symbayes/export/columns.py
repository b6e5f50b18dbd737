"""What the reports on tables share: certified decimals for many rows, and CSV."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np

from symbayes.algebra.balls import midpoint, tightening
from symbayes.core.errors import IntractableError
from symbayes.core.numbers import digits
from symbayes.files.datasets import Dataset
from symbayes.files.numerals import is_number
from symbayes.working.steps import Note, Step, listed, note

SHOWN = 12  # rows of a table in a report


def fixed(values: np.ndarray, errors: np.ndarray, places: int, exact: Callable[[int], Any]) -> list[str]:
    """Decimals correct to the last place. `exact` gives the value of a row that floats leave in doubt."""
    with np.errstate(all="ignore"):
        scale = np.float64(10) ** places
        scaled = values * scale
        nearest = np.rint(scaled)
        is_sure = np.abs(scaled - nearest) + 2 * errors * scale + np.abs(scaled) * 1e-14 < 0.5 - 1e-9
        texts = [f"{value:.{places}f}" for value in (nearest / scale + 0.0).tolist()]
    for row in np.flatnonzero(~is_sure).tolist():
        texts[row] = _fixed(exact(row), places)
    return texts


def _fixed(value: Any, places: int) -> str:
    """A value that sits on the boundary between two roundings gets one more place."""
    for shown in (places, places + 1):
        for ball in tightening(value * 10**shown, 128):
            low, high = ((2 * (midpoint(ball) + side * midpoint(ball.rad())) + 1) // 2 for side in (-1, 1))
            if low == high and not (ball.is_exact() and (2 * midpoint(ball)).is_odd):
                return f"{Decimal(f'{digits(int(low))}e-{shown}'):f}"
    raise IntractableError("cannot find certain digits for this value")


def as_csv(header: Sequence[str], columns: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([list(map(as_text, header)), *zip(*columns, strict=True)])
    return text.getvalue()


def as_text(cell: str) -> str:
    """Marked so that a spreadsheet does not run it as a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r")) and not is_number(cell) else cell


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def file_name(data: Dataset) -> str:
    return Path(data.table.file).name


def source(data: Dataset) -> Iterator[Step]:
    """What was read, and what was passed over."""
    classes = (
        f", in {counted(len(data.labels.classes), 'class', 'classes')} by {data.label}" if data.labels else ""
    )
    size = f"{counted(len(data.rows), 'row')} of {counted(len(data.rows.names), 'feature')}"
    yield Note("data", (f"The table has {size}{classes}.",))
    alike: dict[str, str] = {}
    for label in data.labels.classes if data.labels else ():
        if (other := alike.setdefault(normalize("NFKC", label).casefold().rstrip("."), label)) != label:
            yield note(
                "alike", "'{}' and '{}' are spelt nearly alike, and count as two classes.", other, label
            )
    if data.ignored:
        yield Note("ignored", ("Left out for holding no numbers: ", *listed(data.ignored), "."))
    if data.indices:
        words = ("Left out for only numbering the rows: ", *listed(data.indices))
        yield Note("index", (*words, ". Name a column in --columns to use it."))
    if data.unnamed:
        yield Note("unnamed", ("Left out for having no name: ", *listed(data.unnamed), "."))


def some_of(total: int) -> str:
    """How a table that shows the first rows of several says so."""
    return f" Here are the first {SHOWN} of {total:,}; --save writes every row." if total > SHOWN else ""
