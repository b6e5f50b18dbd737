"""Exact counts, means and scatter matrices.

Each column is scaled to whole numbers and cut into limbs of 21 bits. Over one run of rows, a sum of
products of limbs stays below 2⁵³, so the floating-point matrix product makes no rounding error.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, Self

import numpy as np
from flint import fmpq, fmpq_mat

from symbayes.core.arrays import on_all_cores
from symbayes.discriminant.blocks import in_floats
from symbayes.discriminant.rows import Group, Rows, pieces
from symbayes.discriminant.scaling import WORD, Scaled, WrongGuessError, guessed, scaled

_LIMB = 21  # bits
_RUN = 2048  # rows in one floating-point sum
_PART = 128 * _RUN  # rows in one sum of 64-bit integers, and one thread's task


@dataclass(frozen=True)
class Moments:
    """Of some rows x: their number, Σ x as a column, and Σ x xᵀ."""

    count: int
    total: fmpq_mat
    products: fmpq_mat

    def __add__(self, other: Self) -> "Moments":
        return Moments(self.count + other.count, self.total + other.total, self.products + other.products)

    def __reduce__(self) -> Any:
        """FLINT's matrices cannot be pickled, but their entries can."""
        return _unpickled, (self.count, self.total.entries(), self.products.tolist())

    def without(self, row: Sequence[fmpq]) -> "Moments":
        x = column(row)
        return Moments(self.count - 1, self.total - x, self.products - x * x.transpose())

    def only(self, features: Sequence[int]) -> "Moments":
        if len(features) == self.total.nrows():
            return self
        total = column([self.total[i, 0] for i in features])
        return Moments(
            self.count, total, fmpq_mat([[self.products[i, j] for j in features] for i in features])
        )

    @cached_property
    def mean(self) -> fmpq_mat:
        return self.total / self.count

    @cached_property
    def scatter(self) -> fmpq_mat:
        """Σ (x − mean)(x − mean)ᵀ"""
        return self.products - self.total * self.mean.transpose()


def _unpickled(count: int, total: list[fmpq], products: list[list[fmpq]]) -> Moments:
    return Moments(count, column(total), fmpq_mat(products))


def column(entries: Sequence[fmpq]) -> fmpq_mat:
    return fmpq_mat(len(entries), 1, list(entries))


def total(parts: Sequence[Moments]) -> Moments:
    return sum(parts[1:], parts[0])


def within(classes: Sequence[Moments]) -> fmpq_mat:
    """The scatter of the rows about the means of their own classes."""
    return sum((moments.scatter for moments in classes[1:]), classes[0].scatter)


@in_floats()
def moments_of(rows: Rows, groups: Sequence[Group]) -> list[Moments]:
    """The moments of each group of rows."""
    with suppress(WrongGuessError):
        if guess := guessed(rows):
            return _Limbs(guess).moments(groups)
    return _Limbs(scaled(rows)).moments(groups)


class _Limbs:
    """Limb i of a row is `(words[sources[i]] >> shifts[i]) & masks[i]`. A column's top limb has its sign.

    A last limb, and column, of ones gives the sums.
    """

    def __init__(self, columns: Scaled) -> None:
        self.words, self.scales = columns.words, [*columns.scales, 1]
        lengths, layout, first = [-(-bits // _LIMB) for bits in columns.bits], [], 0
        for length in lengths:
            for k in range(length):
                word, shift = divmod(k * _LIMB, WORD)
                layout.append((first + word, shift, -1 if k == length - 1 else 2**_LIMB - 1))
            first = layout[-1][0] + 1
        self.sources, self.shifts, self.masks = np.array(layout).T
        self.starts = list(accumulate(lengths, initial=0))
        self.weights = np.array([1 << _LIMB * k for length in [*lengths, 1] for k in range(length)], object)

    def moments(self, groups: Sequence[Group]) -> list[Moments]:
        cells = sum(map(len, groups)) * len(self.scales)
        parts = [[group[start : start + _PART] for start in range(0, len(group), _PART)] for group in groups]
        sums = iter(on_all_cores(self._sums, [part for own in parts for part in own], cells))
        return [self._joined([next(sums) for _ in own]) for own in parts]

    def _sums(self, rows: Group) -> np.ndarray:
        """Of the product of each two columns, as Python's integers."""
        size = len(self.weights)
        length = min(len(rows), _RUN * (4 if size < 50 else 1))
        gram, floats = np.zeros((size, size), np.int64), np.ones((size, length))
        for block in pieces(rows, length):
            limbs = self.words(block).take(self.sources, axis=0)
            limbs >>= self.shifts[:, None]
            limbs &= self.masks[:, None]
            filled = floats[:, : limbs.shape[1]]
            filled[:-1] = limbs
            for run in (filled[:, start : start + _RUN] for start in range(0, limbs.shape[1], _RUN)):
                gram += (run @ run.T).astype(np.int64)
        for _ in range(2):
            gram = np.add.reduceat(gram * self.weights, self.starts, axis=1).T
        return gram

    def _joined(self, sums: list[np.ndarray]) -> Moments:
        gram = sum(sums[1:], sums[0])
        *products, totals = (
            [fmpq(gram[i, j], a * b) for j, b in enumerate(self.scales[:-1])]
            for i, a in enumerate(self.scales)
        )
        return Moments(gram[-1, -1], column(totals), fmpq_mat(products))
