"""Rows of features, from lists, arrays, data frames and the table reader."""

import numbers
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
import sympy as sp
from flint import fmpq

from symbayes.core import limits
from symbayes.core.arrays import Decimals, Entry, decimal_entry
from symbayes.core.errors import Place, SymbayesError, located, suggest
from symbayes.discriminant.floats import printed_decimals
from symbayes.discriminant.labels import is_missing

Column = Decimals | np.ndarray  # an array holds 64-bit floats, whose decimals are found when needed


class Rows:
    """Features, both exactly and as floats that are within three roundings of them."""

    def __init__(self, columns: Sequence[Column] | np.ndarray, names: Sequence[str] | None = None) -> None:
        self._columns, self.is_named = columns, names is not None
        self.names = list(names or (f"x{j + 1}" for j in range(len(columns))))

    def __len__(self) -> int:
        return len(self._columns[0])

    @cached_property
    def decimals(self) -> list[Decimals]:
        return [c if isinstance(c, Decimals) else printed_decimals(c) for c in self._columns]

    @cached_property
    def floats(self) -> np.ndarray:
        """One row of this array for each feature."""
        if isinstance(self._columns, np.ndarray):
            return self._columns
        floats = np.empty((len(self._columns), len(self)))
        for row, column in zip(floats, self._columns, strict=True):
            row[:] = column.floats() if isinstance(column, Decimals) else column
        return floats

    def exact(self, row: int) -> tuple[fmpq, ...]:
        return tuple(c[row] if isinstance(c, Decimals) else rational(c[row]) for c in self._columns)

    def only(self, features: Sequence[int]) -> "Rows":
        if list(features) == list(range(len(self.names))):
            return self
        return Rows([self._columns[j] for j in features], [self.names[j] for j in features])

    def like(self, fitted: "Rows") -> "Rows":
        """With the features that a model was fitted to, matched by name if both have names."""
        if self.is_named and fitted.is_named and self.names != fitted.names:
            for name in fitted.names:
                if name not in self.names:
                    raise SymbayesError(f"there is no column '{name}'{suggest(name, self.names)}")
            return self.only([self.names.index(name) for name in fitted.names])
        if len(self.names) != len(fitted.names):
            raise SymbayesError(
                f"a row needs {len(fitted.names)} values ({', '.join(fitted.names)}), not {len(self.names)}"
            )
        return self

    def blocks(self, length: int, among: np.ndarray | None = None) -> Iterator[tuple[Any, np.ndarray]]:
        """`length` rows at a time, each block with its floats."""
        floats = self.floats
        for start in range(0, len(self if among is None else among), length):
            block = slice(start, start + length)
            if among is None:
                yield block, floats[:, block]
            elif floats.flags.f_contiguous:  # `take` is quick only on an array in its own order
                yield among[block], floats.T.take(among[block], axis=0).T
            else:
                yield among[block], floats.take(among[block], axis=1)


def check_features(count: int) -> None:
    limits.at_most(count, limits.FEATURES, "there are more than {} features; choose some columns")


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


def rational(value: Any) -> fmpq:
    digits, places, divisor = entry(value)
    return fmpq(digits, divisor) / fmpq(10) ** places


def entry(value: Any) -> Entry:
    """Any finite number, or the text of one."""
    if isinstance(value, numbers.Rational | fmpq):
        return int(value.numerator), 0, int(value.denominator)
    if isinstance(value, np.bool_):
        return int(value), 0, 1
    text = str(value)
    with suppress(ArithmeticError, ValueError):
        number = Fraction(text) if "/" in text else Decimal(text)
        if isinstance(number, Fraction):
            return entry(number)
        if number.is_finite():
            return decimal_entry(number)
    raise SymbayesError("the value is missing" if is_missing(value) else f"'{text[:40]}' is not a number")
