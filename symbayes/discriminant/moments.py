"""Exact counts, means and scatter matrices.

Each column is scaled to whole numbers and cut into limbs of 21 bits. Over one block of rows, a sum of
products of limbs stays below 2⁵³, so the floating-point matrix product makes no rounding error.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Self

import numpy as np
from flint import fmpq, fmpq_mat

from symbayes.core.arrays import Decimals, on_all_cores
from symbayes.discriminant.blocks import in_floats
from symbayes.discriminant.rows import Rows

_LIMB, _WORD = 21, 63  # bits
_BLOCK = 2048  # rows
_BLOCKS_IN_A_SUM = 512  # sums below 2⁵³ that one 64-bit integer can total
_WRAPPED_POWERS = np.array([10**k % 2**64 for k in range(32)], np.uint64).view(np.int64)
_FLOAT_POWERS = np.array([float(10**k) for k in range(32)])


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


@in_floats()
def moments_of(rows: Rows, groups: Sequence[np.ndarray]) -> list[Moments]:
    """The moments of each group of rows."""
    limbs = _Limbs(rows.decimals)
    return on_all_cores(limbs.moments, groups, len(rows) * len(rows.names))


class _Limbs:
    """Limb i of a row is `(words[sources[i]] >> shifts[i]) & masks[i]`. A column's top limb has its sign."""

    def __init__(self, columns: list[Decimals]) -> None:
        ones = Decimals(np.ones(len(columns[0]), int), np.zeros(len(columns[0]), int))  # they give the sums
        self.words, self.scales, lengths, layout = [], [], [], []
        for words, scale in on_all_cores(_as_words, [*columns, ones], len(ones) * len(columns)):
            top = max(int(words[-1].max()), -int(words[-1].min()), 1)
            length = -(-(_WORD * (len(words) - 1) + top.bit_length()) // _LIMB)
            for k in range(length):
                word, shift = divmod(k * _LIMB, _WORD)
                layout.append((len(self.words) + word, shift, -1 if k == length - 1 else 2**_LIMB - 1))
            self.words += words
            self.scales.append(scale)
            lengths.append(length)
        self.sources, self.shifts, self.masks = np.array(layout).T
        self.starts = list(accumulate(lengths[:-1], initial=0))
        self.weights = np.array([1 << _LIMB * k for length in lengths for k in range(length)], dtype=object)

    def moments(self, rows: np.ndarray) -> Moments:
        gram = self._sums(rows) * np.outer(self.weights, self.weights)
        gram = np.add.reduceat(np.add.reduceat(gram, self.starts, axis=0), self.starts, axis=1)
        *products, sums = (
            [fmpq(gram[i, j], a * b) for j, b in enumerate(self.scales[:-1])]
            for i, a in enumerate(self.scales)
        )
        return Moments(len(rows), column(sums), fmpq_mat(products))

    def _sums(self, rows: np.ndarray) -> np.ndarray:
        """Of the product of each two limbs, as Python's integers."""
        blocks = np.split(rows, range(_BLOCK, len(rows), _BLOCK))
        sums = np.zeros((len(blocks) // _BLOCKS_IN_A_SUM + 1, len(self.sources), len(self.sources)), np.int64)
        for i, block in enumerate(blocks):
            limbs = np.array([word.take(block) for word in self.words]).take(self.sources, axis=0)
            limbs >>= self.shifts[:, None]
            limbs &= self.masks[:, None]
            floats = limbs.astype(float)
            sums[i // _BLOCKS_IN_A_SUM] += (floats @ floats.T).astype(np.int64)
        return sums.astype(object).sum(axis=0)


def _as_words(decimals: Decimals) -> tuple[list[np.ndarray], int]:
    """A column times a scale that makes it whole, as digits in base 2⁶³ from the lowest; and that scale."""
    digits, most = decimals.digits, max(int(decimals.places.max()), 0)
    scale, zeros, mask = 10**most * decimals.divisor, most - decimals.places, 2**_WORD - 1
    if digits.dtype != object and not zeros.any():
        return [digits], scale
    if digits.dtype != object and zeros.max() < len(_FLOAT_POWERS):
        # Machine products are right in their low bits, and floats in their high ones.
        low = digits * _WRAPPED_POWERS.take(zeros)
        if max(int(digits.max()), -int(digits.min())) * 10 ** int(zeros.max()) < 2**62:
            return [low], scale
        rough = digits * _FLOAT_POWERS.take(zeros)
        if (size := np.abs(rough).max()) < 2.0**62:
            return [low], scale
        if size < 2.0**110:
            low &= mask
            return [low, np.rint((rough - low) / 2.0**_WORD).astype(np.int64)], scale
    whole = digits.astype(object) * 10 ** zeros.astype(object)
    *lower, top = range(0, np.abs(whole).max().bit_length() + 1, _WORD)
    return [word.astype(np.int64) for word in [*(whole >> k & mask for k in lower), whole >> top]], scale
