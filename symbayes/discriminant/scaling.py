"""Columns scaled to whole numbers, and given a block of rows at a time."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from symbayes.core.arrays import Decimals, on_all_cores
from symbayes.discriminant.floats import SHORT, rounded_digits, short_decimals
from symbayes.discriminant.rows import Block, Rows

WORD = 63  # bits
_SAMPLE = 256  # rows
_WRAPPED_POWERS = np.array([10**k % 2**64 for k in range(32)], np.uint64).view(np.int64)
_FLOAT_POWERS = np.array([float(10**k) for k in range(32)])


class WrongGuessError(Exception):
    """A block has a longer number than the sample had."""


class Scaled(NamedTuple):
    """Column j times `scales[j]` is whole, and of size below 2 to the power `bits[j]`.

    `words` gives a block's digits in base 2⁶³: column after column, each from its lowest word.
    """

    scales: list[int]
    bits: list[int]
    words: Callable[[Block], np.ndarray]


def guessed(rows: Rows) -> Scaled | None:
    """For floats that are short in a sample. Each block is converted, and checked, while it is in the cache."""
    if not rows.is_array:
        return None
    sample = rows.floats[:, :: 1 + len(rows) // _SAMPLE]
    found = [short for own in sample if (short := short_decimals(own))]
    if len(found) < len(sample):
        return None
    scales = [10 ** int(short.places[0]) for short in found]
    powers = np.array(scales, float)[:, None]
    bits = max(int(np.abs(short.digits).max()) for short in found).bit_length() + 6  # room for outliers

    @np.errstate(all="ignore")
    def words(block: Block) -> np.ndarray:
        digits, is_right = rounded_digits(np.ascontiguousarray(rows.floats_at(block)), powers)
        if not (is_right.all() and max(digits.max(), -digits.min()) < min(2**bits, SHORT)):
            raise WrongGuessError
        return digits.astype(np.int64)

    return Scaled(scales, [bits] * len(scales), words)


def scaled(rows: Rows) -> Scaled:
    """For any numbers."""
    columns, scales = zip(*on_all_cores(_as_words, rows.decimals, len(rows) * len(rows.names)), strict=True)
    bits = [
        WORD * len(lower) + max(int(top.max()), -int(top.min()), 1).bit_length() for *lower, top in columns
    ]
    return Scaled(
        list(scales), bits, lambda block: np.array([word[block] for own in columns for word in own])
    )


def _as_words(decimals: Decimals) -> tuple[list[np.ndarray], int]:
    """A column times a scale that makes it whole, as digits in base 2⁶³ from the lowest; and that scale."""
    digits, most = decimals.digits, max(int(decimals.places.max()), 0)
    scale, zeros, mask = 10**most * decimals.divisor, most - decimals.places, 2**WORD - 1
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
            return [low, np.rint((rough - low) / 2.0**WORD).astype(np.int64)], scale
    whole = digits.astype(object) * 10 ** zeros.astype(object)
    *lower, top = range(0, np.abs(whole).max().bit_length() + 1, WORD)
    return [word.astype(np.int64) for word in [*(whole >> k & mask for k in lower), whole >> top]], scale
