"""Long columns of exact numbers, held as whole numbers and their decimal places."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from flint import fmpq, fmpz

from symbayes.core.limits import check_digits

_LARGEST = 2**63 - 1


@dataclass(frozen=True)
class Decimals:
    """Entry i is `digits[i] / (10**places[i] * divisor)`.

    `digits` are 64-bit integers where they fit, and Python's where not. `divisor` is 1 unless
    some entry, such as 1/3, is no decimal.
    """

    digits: np.ndarray
    places: np.ndarray
    divisor: int = 1

    def __len__(self) -> int:
        return len(self.digits)

    def __getitem__(self, row: int) -> fmpq:
        return fmpq(int(self.digits[row]), self.divisor) / fmpq(10) ** int(self.places[row])

    def rationals(self) -> list[fmpq]:
        units = {int(p): fmpq(1, self.divisor) / fmpq(10) ** int(p) for p in np.unique(self.places)}
        return [units[p] * d for d, p in zip(self.digits.tolist(), self.places.tolist(), strict=True)]

    def replaced(self, rows: np.ndarray, entries: Sequence[tuple[int, int, int]]) -> Self:
        """With (digits, places, divisor) written into each of `rows`."""
        if not len(rows):
            return self
        divisor = self.divisor
        for other in {entry[2] for entry in entries}:
            divisor = math.lcm(divisor, other)
            check_digits(divisor.bit_length() // 3)
        new = [digits * (divisor // own) for digits, _, own in entries]
        fits = divisor == self.divisor and max(map(abs, new)) <= _LARGEST
        digits = self.digits.copy() if fits else self.digits.astype(object) * (divisor // self.divisor)
        places = self.places.astype(np.int32)
        digits[rows], places[rows] = new, [entry[1] for entry in entries]
        return type(self)(digits, places, divisor)


def whole(digits: str) -> int:
    """The integer that digits spell. `int` refuses more than 4,300 of them."""
    return int(digits) if len(digits) < 4000 else int(fmpz(digits))
