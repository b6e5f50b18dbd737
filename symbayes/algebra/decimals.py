"""Decimals that are correct to the last digit printed."""

from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context, Decimal
from typing import Any

from flint import arb

from symbayes.algebra.balls import tightening
from symbayes.core.errors import IntractableError, SymbayesError
from symbayes.core.numbers import digits as integer_digits
from symbayes.core.numbers import exact

DIGITS = 6


def decimal(value: Any, digits: int = DIGITS) -> str:
    """`value` rounded to `digits` significant digits. One that ends sooner is not padded with zeros.

    >>> import sympy
    >>> decimal(sympy.Rational(5, 7)), decimal(1 - sympy.erf(30), 3), decimal(sympy.Rational(1, 4))
    ('0.714286', '2.56e-393', '0.25')
    """
    value = exact(value)
    if not (isinstance(digits, int) and digits > 0 and value.is_number):
        raise SymbayesError("a decimal needs a number, and at least one digit")
    if value.is_Rational:
        rounded = _rounding(digits).divide(Decimal(integer_digits(value.p)), Decimal(integer_digits(value.q)))
        return _spell(rounded, digits)
    last = arb.nan()
    for last in tightening(value, int(digits * 3.33) + 8):
        if (rounded := _round(last, digits)) is not None:
            return _spell(rounded, digits)
    if (rounded := _round(last, digits + 1)) is not None:  # on a rounding boundary
        return _spell(rounded, digits + 1)
    if last.is_finite() and abs(last) < 1e-30:
        return "0." + "0" * digits
    raise IntractableError("cannot find certain digits for this value")


def _rounding(digits: int) -> Context:
    return Context(prec=digits, rounding=ROUND_HALF_UP, Emax=MAX_EMAX, Emin=MIN_EMIN)


def _round(value: arb, digits: int) -> Decimal | None:
    """The rounding that every number in a ball shares."""
    if not value.is_finite():
        return None
    middle, radius, exponent = value.mid_rad_10exp(digits + value.bits() // 3 + 5)
    if abs(exponent) > MAX_EMAX // 2:
        raise IntractableError("this value is too far from 1 to write as a decimal")
    low, high = (_rounding(digits).create_decimal(f"{middle + side * radius}e{exponent}") for side in (-1, 1))
    return low if low == high else None


def _spell(value: Decimal, digits: int) -> str:
    return (
        "0"
        if not value
        else f"{value:f}"
        if -5 < value.adjusted() < digits
        else f"{value:e}".replace("e+", "e")
    )
