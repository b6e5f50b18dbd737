"""One value of any numeric type, as the exact number that it prints as."""

import numbers
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq

from symbayes.core.arrays import Entry, decimal_entry
from symbayes.core.errors import SymbayesError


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


def is_missing(value: Any) -> bool:
    return value is None or (not isinstance(value, str) and str(value).lower() in ("nan", "<na>", "nat"))
