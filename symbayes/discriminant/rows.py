"""Rows of features, held column by column."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from flint import fmpq

from symbayes.core import limits
from symbayes.core.arrays import Decimals, on_all_cores
from symbayes.core.errors import SymbayesError, suggest
from symbayes.discriminant.entries import rational
from symbayes.discriminant.floats import printed_decimals

Column = Decimals | np.ndarray  # an array holds 64-bit floats, whose decimals are found when needed
Group = range | np.ndarray  # some rows, by their indices
Block = slice | np.ndarray  # the same, as NumPy takes them


class Rows:
    """Features, both exactly and as floats that are within three roundings of them."""

    def __init__(self, columns: Sequence[Column] | np.ndarray, names: Sequence[str] | None = None) -> None:
        self._columns, self.is_named = columns, names is not None
        self.is_array = isinstance(columns, np.ndarray)
        self.names = list(names or (f"x{j + 1}" for j in range(len(columns))))

    def __len__(self) -> int:
        return len(self._columns[0])

    @cached_property
    def decimals(self) -> list[Decimals]:
        return on_all_cores(_as_decimals, list(self._columns), len(self) * len(self.names))

    @cached_property
    def floats(self) -> np.ndarray:
        """One row of this array for each feature."""
        if isinstance(self._columns, np.ndarray):
            return self._columns
        floats = np.empty((len(self._columns), len(self)))

        def fill(j: int) -> None:
            column = self._columns[j]
            floats[j] = column.floats() if isinstance(column, Decimals) else column

        on_all_cores(fill, range(len(floats)), floats.size)
        return floats

    def exact(self, row: int, features: Sequence[int] | None = None) -> tuple[fmpq, ...]:
        columns = self._columns if features is None else (self._columns[j] for j in features)
        return tuple(c[row] if isinstance(c, Decimals) else rational(c[row]) for c in columns)

    def varying(self) -> list[int]:
        """All the features but those that are plainly constant."""

        def is_constant(column: Column) -> bool:
            parts = (column.digits, column.places) if isinstance(column, Decimals) else (column,)
            return all((part[:64] == part[0]).all() and (part == part[0]).all() for part in parts)

        return [j for j, column in enumerate(self._columns) if not is_constant(column)]

    def only(self, features: Sequence[int]) -> "Rows":
        if list(features) == list(range(len(self.names))):
            return self
        columns = self.floats[list(features)] if self.is_array else [self._columns[j] for j in features]
        return Rows(columns, [self.names[j] for j in features])

    def header(self) -> "Rows":
        """The features without any rows."""
        return Rows(np.empty((len(self.names), 0)), self.names if self.is_named else None)

    def first(self, count: int | None) -> "Rows":
        if count is None:
            return self
        return Rows(
            [c.first(count) if isinstance(c, Decimals) else c[:count] for c in self._columns], self.names
        )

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

    def blocks(self, length: int, among: Group | None = None) -> Iterator[tuple[Block, np.ndarray]]:
        """`length` rows at a time, each block with its floats."""
        for block in pieces(range(len(self)) if among is None else among, length):
            yield block, self.floats_at(block)

    def floats_at(self, block: Block) -> np.ndarray:
        floats = self.floats
        if isinstance(block, slice):
            return floats[:, block]
        # `take` is quick only on an array in its own order.
        return floats.T.take(block, axis=0).T if floats.flags.f_contiguous else floats.take(block, axis=1)


def pieces(rows: Group, length: int) -> Iterator[Block]:
    for start in range(0, len(rows), length):
        piece = rows[start : start + length]
        yield slice(piece.start, piece.stop) if isinstance(piece, range) else piece


def _as_decimals(column: Column) -> Decimals:
    return column if isinstance(column, Decimals) else printed_decimals(column)


def check_features(count: int) -> None:
    limits.at_most(count, limits.FEATURES, "there are more than {} features; choose some columns")
