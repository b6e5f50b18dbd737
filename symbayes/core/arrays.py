"""Long columns of exact numbers, held as whole numbers and their decimal places."""

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Self, TypeVar

import numpy as np
from flint import fmpq, fmpz

from symbayes.core import limits

_LARGEST = 2**63 - 1
_WORTH_THREADS = 500_000  # cells
_FAR = 280  # places within which floats neither overflow nor lose digits
_UNITS = np.array([float(f"1e{-places}") for places in range(-_FAR, _FAR + 1)])

T = TypeVar("T")
U = TypeVar("U")
Entry = tuple[int, int, int]  # digits, places and divisor


@dataclass(frozen=True)
class Decimals:
    """Entry i is `digits[i] / (10**places[i] * divisor)`.

    `digits` are machine integers where they fit, and Python's where not. `divisor` is 1 unless
    some entry, such as 1/3, is no decimal.
    """

    digits: np.ndarray
    places: np.ndarray
    divisor: int = 1

    @classmethod
    def zeros(cls, size: int) -> Self:
        return cls(np.zeros(size, np.int64), np.zeros(size, np.int16))

    def __len__(self) -> int:
        return len(self.digits)

    def __getitem__(self, row: int) -> fmpq:
        return fmpq(int(self.digits[row]), self.divisor) / fmpq(10) ** int(self.places[row])

    def first(self, count: int) -> Self:
        return type(self)(self.digits[:count], self.places[:count], self.divisor)

    def rationals(self) -> list[fmpq]:
        units = {int(p): fmpq(1, self.divisor) / fmpq(10) ** int(p) for p in np.unique(self.places)}
        return [units[p] * d for d, p in zip(self.digits.tolist(), self.places.tolist(), strict=True)]

    def floats(self) -> np.ndarray:
        """Each within three roundings of its entry, unless it is beyond the range of floats."""
        is_long = self.digits.dtype == object and np.abs(self.digits).max() > 10**25
        if is_long or self.divisor > 1 or np.abs(self.places).max() > _FAR:
            return np.array([nearest_float(value) for value in self.rationals()])
        return self.digits.astype(float) * _UNITS.take(self.places + _FAR)

    def replaced(self, rows: np.ndarray, entries: Sequence[Entry]) -> Self:
        """With an entry written into each of `rows`."""
        if not len(rows):
            return self
        divisor = self.divisor
        for other in {entry[2] for entry in entries}:
            divisor = math.lcm(divisor, other)
            limits.check_digits(divisor.bit_length() // 3)
        new = [digits * (divisor // own) for digits, _, own in entries]
        fits = divisor == self.divisor and max(map(abs, new)) <= _LARGEST
        digits = self.digits.copy() if fits else self.digits.astype(object) * (divisor // self.divisor)
        places = self.places.astype(np.int32)
        digits[rows], places[rows] = new, [entry[1] for entry in entries]
        return type(self)(digits, places, divisor)


def whole(digits: str) -> int:
    """The integer that digits spell. `int` refuses more than 4,300 of them."""
    return int(digits) if len(digits) < 4000 else int(fmpz(digits))


def decimal_entry(value: Decimal) -> Entry:
    sign, digits, exponent = value.as_tuple()
    return (-1) ** sign * whole("".join(map(str, digits))), checked_places(-int(exponent)), 1


def checked_places(places: int) -> int:
    limits.at_most(abs(places), limits.PLACES, "a number in a table may have at most {} decimal places")
    return places


def nearest_float(value: fmpq) -> float:
    try:
        return int(value.p) / int(value.q)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def on_all_cores(work: Callable[[T], U], items: Sequence[T], size: int) -> list[U]:
    """`map`, in threads if the `size` of the whole job repays them. NumPy lets go of the interpreter as it works."""
    if size < _WORTH_THREADS:
        return list(map(work, items))
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        return list(pool.map(work, items))
