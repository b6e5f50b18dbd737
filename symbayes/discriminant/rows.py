"""Rows of features and their labels, from lists, arrays, data frames and the table reader."""

import numbers
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

import numpy as np
import sympy as sp
from flint import fmpq

from symbayes.core.arrays import Decimals, Entry, decimal_entry
from symbayes.core.errors import Place, SymbayesError, located, suggest
from symbayes.discriminant.floats import printed_decimals

BLOCK = 5000  # rows worked on at a time. They stay in cache; `moments` is exact for up to 9,000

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
        return tuple(column[row] for column in self.decimals)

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

    def blocks(self) -> Iterator[tuple[slice, np.ndarray]]:
        """Some rows at a time, with their floats."""
        for start in range(0, len(self), BLOCK):
            block = slice(start, start + BLOCK)
            yield block, np.ascontiguousarray(self.floats[:, block])


def as_rows(data: Any, keep: bool = True) -> Rows:
    """With `keep` they are a copy, which later changes to `data` do not reach."""
    if isinstance(data, Rows):
        return data
    names = None
    if hasattr(data, "columns"):
        columns = [np.asarray(c) for _, c in data.items()] if hasattr(data, "iloc") else map(np.asarray, data)
        columns = list(columns)
        names = list(data.columns) if all(isinstance(name, str) for name in data.columns) else None
    else:
        array = np.asarray(data) if hasattr(data, "dtype") else np.array(_listed(data), dtype=object)
        if array.ndim != 2:
            raise SymbayesError("X must be rows of one length, such as [[1.5, 2], [3, 4]] or [[1.5], [3]]")
        if np.ma.is_masked(data):
            raise SymbayesError("X has masked values; fill them in, or leave out their rows")
        if array.dtype == np.float64 and array.size and np.isfinite(array).all():
            return Rows(_transposed(array) if keep else array.T)
        columns = list(array.T)
    if not columns or not len(columns[0]):
        raise SymbayesError("X is empty")
    shown = Rows(columns, names).names
    return Rows([_column(column, name) for column, name in zip(columns, shown, strict=True)], names)


def _listed(data: Any) -> Any:
    """NumPy would widen the entries of a row of 32-bit floats, and so change how they print."""
    if isinstance(data, list | tuple):
        return [list(row) if isinstance(row, np.ndarray) and row.ndim else row for row in data]
    return data.tolist() if isinstance(data, sp.MatrixBase) else data


def _transposed(array: np.ndarray) -> np.ndarray:
    columns = np.empty(array.shape[::-1])
    for start in range(0, len(array), BLOCK):
        columns[:, start : start + BLOCK] = array[start : start + BLOCK].T
    return columns


def _column(values: np.ndarray, name: str) -> Column:
    if values.dtype == object and set(map(type, values)) <= {int, float, np.float64}:
        with suppress(OverflowError):
            floats = values.astype(float)
            values = floats if (np.abs(floats) < 2**53).all() else values
    if values.dtype.kind == "f" and np.isfinite(values).all():
        return values.copy() if values.dtype == np.float64 else printed_decimals(values)
    if np.can_cast(values.dtype, np.int64) and values.min() > -(2**63):
        return Decimals(values.astype(np.int64), np.zeros(len(values), np.int16))
    entries: list[Entry] = []
    try:
        entries.extend(map(entry, values))
    except SymbayesError:
        with located(Place(part=f"row {len(entries)}, column '{name}'")):
            raise
    return Decimals.zeros(len(values)).replaced(np.arange(len(values)), entries)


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
    raise SymbayesError("the value is missing" if _is_missing(value) else f"'{text[:40]}' is not a number")


def _is_missing(value: Any) -> bool:
    return value is None or (not isinstance(value, str) and str(value).lower() in ("nan", "<na>", "nat"))


@dataclass(frozen=True)
class Labels:
    """The classes in sorted order, and the index among them of each row's class."""

    classes: np.ndarray
    codes: np.ndarray

    @classmethod
    def of(cls, y: Any, size: int) -> Self:
        if isinstance(y, cls):
            return y
        values = np.asarray(y) if hasattr(y, "dtype") else np.array(y, dtype=object)
        values = values.ravel() if values.shape == (size, 1) else values
        if values.shape != (size,):
            raise SymbayesError(f"y must hold one label for each of the {size} rows of X")
        if values.dtype.kind in "iu" and values.min() >= 0 and values.max() < size:
            is_used = np.bincount(values.astype(np.intp, copy=False)) > 0
            return cls(np.flatnonzero(is_used).astype(values.dtype), (is_used.cumsum() - 1).take(values))
        items = values.tolist()
        try:
            distinct = set(items)
            if any(map(_is_missing, distinct)):
                row = next(i for i, item in enumerate(items) if _is_missing(item))
                raise SymbayesError("the label is missing", Place(part=f"row {row}"))
            classes = sorted(distinct)
        except TypeError:
            raise SymbayesError("the labels must be all numbers or all text") from None
        index = {label: k for k, label in enumerate(classes)}
        kind = values.dtype if hasattr(y, "dtype") else None
        return cls(np.array(classes, kind), np.fromiter(map(index.__getitem__, items), np.intp, size))

    @cached_property
    def members(self) -> list[np.ndarray]:
        """The rows of each class."""
        order = np.argsort(self.codes.astype(np.min_scalar_type(len(self.classes))), kind="stable")
        return np.split(order, np.bincount(self.codes).cumsum()[:-1])


def in_blocks(rows: np.ndarray) -> list[np.ndarray]:
    return [rows[start : start + BLOCK] for start in range(0, len(rows), BLOCK)]
