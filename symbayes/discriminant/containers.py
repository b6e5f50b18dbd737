"""Rows from lists, arrays and data frames."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import sympy as sp

from symbayes.core.arrays import Decimals, Entry
from symbayes.core.errors import Place, SymbayesError, located
from symbayes.discriminant.entries import entry
from symbayes.discriminant.floats import printed_decimals
from symbayes.discriminant.rows import Column, Rows


def as_rows(data: Any, keep: bool = True) -> Rows:
    """With `keep` they are a copy, which later changes to `data` do not reach."""
    if isinstance(data, Rows):
        return data
    return _rows(_columns(data), list(getattr(data, "columns", [None])), keep)


def _rows(columns: Any, headings: Sequence[Any], keep: bool) -> Rows:
    names = headings if all(isinstance(name, str) for name in headings) else None
    if not len(columns) or not len(columns[0]):
        raise SymbayesError("X is empty")
    if isinstance(columns, np.ndarray) and (floats := _as_doubles(columns, keep)) is not None:
        return Rows(floats, names)
    shown = Rows(columns, names).names
    return Rows([_column(column, name) for column, name in zip(columns, shown, strict=True)], names)


def as_point(point: Any) -> Any:
    """As a table of one row, whose names, if it has any, are kept."""
    if isinstance(point, Mapping) or (hasattr(point, "iloc") and point.ndim == 1):
        values = dict(point)
        return _rows(_columns([list(values.values())]), list(values), keep=True)
    return [[[point]], [point], point][min(np.array(point, dtype=object).ndim, 2)]


def _columns(data: Any) -> np.ndarray | list[np.ndarray]:
    if hasattr(data, "columns"):
        columns = [c for _, c in data.items()] if hasattr(data, "iloc") else list(data)
        if len({str(column.dtype) for column in columns}) != 1:  # one array would change some of them
            return list(map(np.asarray, columns))
        return np.asarray(data).T
    array = np.asarray(data) if hasattr(data, "dtype") else np.array(_listed(data), dtype=object)
    if array.ndim != 2:
        raise SymbayesError("X must be dense rows of one length, such as [[1.5, 2], [3, 4]] or [[1.5], [3]]")
    if np.ma.is_masked(data):
        raise SymbayesError("X has masked values; fill them in, or leave out their rows")
    return array.T


def _listed(data: Any) -> Any:
    """NumPy would widen the entries of a row of 32-bit floats, and so change how they print."""
    if isinstance(data, list | tuple):
        return [list(row) if isinstance(row, np.ndarray) and row.ndim else row for row in data]
    return data.tolist() if isinstance(data, sp.MatrixBase) else data


@np.errstate(all="ignore")
def _as_doubles(values: np.ndarray, copy: bool) -> np.ndarray | None:
    """As finite 64-bit floats, if those print as the same numbers."""
    if values.dtype == np.float64:
        is_whole = values.flags.c_contiguous or values.flags.f_contiguous
        floats = values if is_whole and not copy else values.copy("K")
        return floats if np.isfinite(floats.sum()) else None
    if values.dtype.kind in "biu" or (
        values.dtype == object and set(map(type, values.ravel("K"))) <= {int, float, np.float64}
    ):
        with suppress(OverflowError):
            floats = values.astype(float)
            return floats if max(floats.max(), -floats.min()) < 2**53 else None
    return None


def _column(values: np.ndarray, name: str) -> Column:
    if (floats := _as_doubles(values, copy=True)) is not None:
        return floats
    if values.dtype.kind == "f" and np.isfinite(values).all():
        return printed_decimals(values)
    entries: list[Entry] = []
    try:
        entries.extend(map(entry, values))
    except SymbayesError:
        with located(Place(part=f"row {len(entries)}, column '{name}'")):
            raise
    return Decimals.zeros(len(values)).replaced(np.arange(len(values)), entries)
