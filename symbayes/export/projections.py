"""A projection as a document, and the projected rows as CSV."""

from collections.abc import Iterable
from decimal import Decimal
from functools import partial

import sympy as sp

from symbayes.algebra.decimals import decimal
from symbayes.discriminant import working
from symbayes.discriminant.estimators import LDA, Projector
from symbayes.discriminant.projection import Projection
from symbayes.discriminant.rows import Rows
from symbayes.export import columns
from symbayes.export.columns import SHOWN
from symbayes.export.document import Document, Part
from symbayes.files.datasets import Dataset
from symbayes.notation.display import Digits
from symbayes.working.derivation import Derivation
from symbayes.working.steps import Table

_WIDEST = 5  # axes in a table of rows
_DIGITS = 6  # of a coordinate that is as large as its axis's standard deviation


def report(model: Projector, data: Dataset, new: Dataset | None, points: Rows | None) -> Document:
    projection = model.projection_
    extra = {
        "features": projection.names,
        "polynomial": [str(c) for c in reversed(projection.axes.polynomial.coeffs())],
        "eigenvalues": list(map(decimal, projection.eigenvalues)),
        "weights": [list(map(decimal, row)) for row in projection.weights.tolist()],
    }
    parts = {"axes": Part(projection.derivation(), extra=extra)}
    for name, table in (("rows", data), ("new_rows", new)):
        if table:
            title = f"The rows of {columns.file_name(table)}"
            parts[name] = _rows(projection, title, table.rows, map(table.position, range(len(table.rows))))
    if points:
        parts["points"] = _rows(
            projection, "The new points", points, (f"point {i + 1}" for i in range(len(points)))
        )
    dropped = working.dropped(model.fit_) if isinstance(model, LDA) else ()
    preamble = [*columns.source(data), *dropped]
    return Document(f"Projection of {columns.file_name(data)}", preamble, parts, lettered=False)


def _coordinates(projection: Projection, rows: Rows, count: int | None = None) -> list[list[str]]:
    """A column of decimals for each axis, for the first `count` rows."""
    values, errors = projection.floats(rows.first(count))
    spreads = [Decimal(decimal(value)).adjusted() // 2 for value in projection.eigenvalues]
    places = [max(0, _DIGITS - 1 - spread) if projection.prefix == "PC" else _DIGITS for spread in spreads]
    return [
        columns.fixed(values[:, k], errors[:, k], places[k], partial(projection.coordinate, rows, k))
        for k in range(projection.size)
    ]


def _rows(projection: Projection, title: str, rows: Rows, names: Iterable[str]) -> Part:
    shown = list(zip(*_coordinates(projection, rows, SHOWN), strict=True))
    cells = tuple((name, *map(Digits, row[:_WIDEST])) for row, name in zip(shown, names, strict=False))
    reason = (f"Coordinates along the axes.{columns.some_of(len(rows))}",)
    table = Table("coordinates", reason, ("", *projection.headings[:_WIDEST]), cells)
    return Part(Derivation((title,), sp.Integer(len(rows)), lambda: [table]), extra={"coordinates": shown})


def as_csv(model: Projector, data: Dataset) -> str:
    header = ["row", *model.projection_.headings]
    found = [list(map(str, range(len(data.rows)))), *_coordinates(model.projection_, data.rows)]
    if data.label and data.labels:
        labels = list(map(columns.as_text, data.labels.classes))
        header, found = [*header, data.label], [*found, [labels[k] for k in data.labels.codes.tolist()]]
    return columns.as_csv(header, found)
