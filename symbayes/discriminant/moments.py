"""Exact counts, means and scatter matrices.

Each column is scaled to whole numbers and cut into limbs of six digits. Over one block of rows, a sum
of products of limbs stays below 2⁵³, so the floating-point matrix product makes no rounding error.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Self

import numpy as np
from flint import fmpq, fmpq_mat, fmpz

from symbayes.core import limits
from symbayes.core.arrays import Decimals
from symbayes.discriminant.rows import Rows, in_blocks

_LIMB = 6  # digits
_BASE = 10**_LIMB
_POWERS = 10 ** np.arange(19)
_NARROW, _PIECE = 32, 250  # few limbs are multiplied in short pieces, which BLAS does not share among threads
_BLOCKS_IN_A_WORD = 1024  # sums below 2⁵³ that one 64-bit integer can total


@dataclass(frozen=True)
class Moments:
    """Of some rows x: their number, Σ x as a column, and Σ x xᵀ."""

    count: int
    total: fmpq_mat
    products: fmpq_mat

    def __add__(self, other: Self) -> "Moments":
        return Moments(self.count + other.count, self.total + other.total, self.products + other.products)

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


def column(entries: Sequence[fmpq]) -> fmpq_mat:
    return fmpq_mat(len(entries), 1, list(entries))


def total(parts: Sequence[Moments]) -> Moments:
    return sum(parts[1:], parts[0])


def within(classes: Sequence[Moments]) -> fmpq_mat:
    """The scatter of the rows about the means of their own classes."""
    return sum((moments.scatter for moments in classes[1:]), classes[0].scatter)


def moments_of(rows: Rows, groups: Sequence[np.ndarray]) -> list[Moments]:
    """The moments of each group of rows."""
    limits.at_most(len(rows.names), limits.FEATURES, "there are more than {} features")
    columns = [_Scaled(decimals) for decimals in rows.decimals]
    return [_moments(columns, group) for group in groups]


class _Scaled:
    """A column times `scale`, which makes it whole: `digits` followed by `shifts` zeros."""

    def __init__(self, decimals: Decimals) -> None:
        digits, places = decimals.digits, decimals.places
        most, fewest = max(int(places.max()), 0), int(places.min())
        self.scale, self.digits, self.shifts = 10**most * decimals.divisor, digits, None
        length = len(str(fmpz(max(int(digits.max()), -int(digits.min())))))
        if fewest < most and length + most - fewest < len(_POWERS):
            self.digits = digits * _POWERS.take(most - places)
            length = len(str(np.abs(self.digits).max()))
        elif fewest < most:
            self.shifts = np.where(digits == 0, 0, most - places)
        self.pieces = -(-length // _LIMB)
        self.limbs = self.pieces + (0 if self.shifts is None else int(self.shifts.max()) // _LIMB + 1)

    def cut(self, rows: np.ndarray, limbs: np.ndarray) -> None:
        """Write the limbs of some entries, lowest first. None exceeds 10⁶; the top one has the sign."""
        rest, pieces = self.digits.take(rows), []
        for _ in range(self.pieces - 1):
            higher = rest // _BASE
            pieces.append(rest - higher * _BASE)
            rest = higher
        pieces.append(rest)
        if self.shifts is None:
            for limb, piece in zip(limbs, pieces, strict=True):
                limb[:] = piece
            return
        offsets, shifts = np.divmod(self.shifts.take(rows), _LIMB)
        factor, carry, entries = _POWERS.take(shifts), 0, np.arange(len(rows))
        limbs[:] = 0
        for k, piece in enumerate(pieces):
            value = piece * factor + carry
            carry = value // _BASE
            limbs[offsets + k, entries] = value - carry * _BASE
        limbs[offsets + self.pieces, entries] = carry


def _moments(columns: list[_Scaled], rows: np.ndarray) -> Moments:
    starts = list(accumulate((c.limbs for c in columns), initial=0))
    size, blocks = starts[-1] + 1, in_blocks(rows)  # the last limb is all ones, and gives the sums
    sums = np.zeros((len(blocks) // _BLOCKS_IN_A_WORD + 1, size, size), np.int64)
    space = np.ones((size, -(-len(blocks[0]) // _PIECE) * _PIECE))
    pieces = space.reshape(size, -1, _PIECE).swapaxes(0, 1) if size <= _NARROW else space[None]
    for i, block in enumerate(blocks):
        space[:, len(block) :] = 0
        for scaled, (start, end) in zip(columns, pairwise(starts), strict=True):
            scaled.cut(block, space[start:end, : len(block)])
        sums[i // _BLOCKS_IN_A_WORD] += (pieces @ pieces.swapaxes(1, 2)).sum(axis=0).astype(np.int64)
    weights = np.array([_BASE**k for c in columns for k in range(c.limbs)] + [1], dtype=object)
    weighted = sums.astype(object).sum(axis=0) * np.outer(weights, weights)
    gram = np.add.reduceat(np.add.reduceat(weighted, starts, axis=0), starts, axis=1)
    scales = [c.scale for c in columns]
    products = [[fmpq(gram[i, j], a * b) for j, b in enumerate(scales)] for i, a in enumerate(scales)]
    return Moments(
        len(rows), column([fmpq(gram[i, -1], a) for i, a in enumerate(scales)]), fmpq_mat(products)
    )
