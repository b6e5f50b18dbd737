"""Floats as the decimals that they print as, found for a whole column at once."""

from decimal import Decimal
from typing import Any

import numpy as np

from symbayes.core.arrays import Decimals, decimal_entry

SHORT = 10**15  # the digits of a short decimal are below this, if it is a 64-bit float
_POWERS = np.array([float(10**k) for k in range(23)])  # the powers of ten that a float holds exactly
_MOST_DIGITS = {2: 5, 4: 9, 8: 17}  # that a float of so many bytes may print with
_DOUBT = 1e-6  # of a unit in the last digit; nearer to a boundary than this, printing decides


def printed_decimals(values: np.ndarray) -> Decimals:
    """For finite floats of any width.

    >>> printed_decimals(np.array([0.1, 0.1 + 0.2])).rationals()
    [1/10, 7500000000000001/25000000000000000]
    """
    with np.errstate(all="ignore"):
        if (short := short_decimals(values)) is not None:
            return short
        if values.itemsize <= 8:
            found, is_sure = _long(values)
        else:
            found, is_sure = Decimals.zeros(len(values)), values == 0
    rest = np.flatnonzero(~is_sure)
    return found.replaced(rest, [decimal_entry(Decimal(str(value))) for value in values[rest]])


def short_decimals(values: np.ndarray) -> Decimals | None:
    """No two decimals of 15 digits round to one float, so any that rounds to it is the one it prints as."""
    if values.itemsize > 8:
        return None
    bound, trial = 10.0 ** np.finfo(values.dtype).precision, slice(32)
    top = float(max(values.max(), -values.min()))
    for places, power in enumerate(_POWERS):
        if top * power >= bound:
            break
        if rounded_digits(values[trial], power)[1].all():
            digits, is_right = rounded_digits(values, power)
            if is_right.all():
                return Decimals(digits.astype(np.int64), np.full(len(values), places, np.int16))
            trial = np.flatnonzero(~is_right)[:32]
    return None


def rounded_digits(values: np.ndarray, power: Any) -> tuple[np.ndarray, np.ndarray]:
    """The whole numbers nearest `values` × `power`, and whether each, over `power`, rounds to its value."""
    digits = np.multiply(values, power, dtype=float)
    np.rint(digits, out=digits)
    return digits, (digits / power).astype(values.dtype, copy=False) == values


def _long(values: np.ndarray) -> tuple[Decimals, np.ndarray]:
    """The nearest of the shortest decimals that round to each float, and where that is sure."""
    fewest, most = np.finfo(values.dtype).precision, _MOST_DIGITS[values.itemsize]
    size, spacing = np.abs(values).astype(float), np.spacing(np.abs(values)).astype(float)
    places = (most - 1 - np.floor(np.log10(size))).clip(0, len(_POWERS) - 1).astype(np.int16)
    power = _POWERS.take(places)
    high, low = _exact_product(size, power)
    # Below a power of two the floats are closer together, so the reach there is not symmetric.
    is_sure = (np.frexp(size)[0] != 0.5) & (size > np.finfo(values.dtype).smallest_normal)
    is_sure &= (high > 1.000001 * 10 ** (most - 1)) & (high < 0.999999 * 10**most)
    nearest = np.where(is_sure, high, 0).astype(np.int64)
    low += high - nearest
    digits, reach = nearest, spacing * power / 2
    for unit in (10**cut for cut in range(most - fewest + 1)):
        base = nearest // unit * unit
        beyond = (nearest - base) + low
        step = np.rint(beyond / unit) * unit
        distance = np.abs(beyond - step)
        is_sure &= (np.abs(distance - reach) > _DOUBT) & (np.abs(distance - unit / 2) > _DOUBT)
        digits = np.where(distance < reach, base + step.astype(np.int64), digits)
    digits = np.where(values < 0, -digits, digits) * is_sure
    return Decimals(digits, places * is_sure), is_sure | (values == 0)


def _exact_product(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """a·b as a rounded product and its exact error, by Dekker's splitting into halves."""

    def halves(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        spread = x * (2**27 + 1)
        top = spread - (spread - x)
        return top, x - top

    (a1, a2), (b1, b2), product = halves(a), halves(b), a * b
    return product, ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2
