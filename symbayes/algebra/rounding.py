"""Whether a written decimal is a value rounded, or cut off, at the digits shown."""

from decimal import Decimal
from typing import Any

import sympy as sp
from flint import ctx

from symbayes.algebra.equality import compare
from symbayes.algebra.evaluation import Evaluation, NoValueError
from symbayes.core.errors import IntractableError, LimitError
from symbayes.core.numbers import from_decimal


def rounds_to(value: Any, written: Decimal) -> bool | None:
    """None if that cannot be told. A `Decimal` keeps its trailing zeros, so 0.50 claims more than 0.5.

    >>> [rounds_to(sp.Rational(2, 3), Decimal(text)) for text in ("0.67", "0.66", "0.660", "6.7e-1")]
    [True, True, False, True]
    """
    if value.free_symbols or value.is_infinite:
        return False
    size, unit = from_decimal(written.copy_abs()), last_place(written)
    value = -value if written.is_signed() else value
    bits = 64 + 4 * significant_digits(written)
    below = _order(value, size - unit / 2 if size else -unit, bits)
    if below == -1 or (below == 0 and not size):
        return False
    above = _order(value, size + unit, bits)
    return False if above in (0, 1) else None if None in (below, above) else True


def last_place(written: Decimal) -> sp.Expr:
    """What one in the last digit is worth."""
    return from_decimal(Decimal((0, (1,), int(written.as_tuple().exponent))))


def significant_digits(written: Decimal) -> int:
    """Leading zeros do not count, and trailing ones do."""
    return len(written.as_tuple().digits) if written else 0


def _order(value: Any, bound: Any, bits: int) -> int | None:
    """The sign of value − bound."""
    if value.is_Rational:
        gap = value.p * bound.q - bound.p * value.q
        return (gap > 0) - (gap < 0)
    for precision in (bits, 4 * bits, 64 * bits):
        try:
            with ctx.workprec(precision):
                evaluate = Evaluation({})
                gap = (evaluate(value) - evaluate(bound)).real
            if gap > 0 or gap < 0:
                return (1 if gap > 0 else -1) if evaluate.is_real else None
        except NoValueError:
            continue
        except (IntractableError, LimitError):
            break
        if precision > bits and compare(value, bound).equal:
            return 0
    return None
