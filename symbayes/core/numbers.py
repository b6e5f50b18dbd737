"""Exact numbers: in from Python, across to FLINT, and out as digits."""

import math
import numbers
import operator
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Any, TypeVar

import sympy as sp
from flint import fmpq, fmpz

from symbayes.core.errors import SymbayesError, expect
from symbayes.core.limits import GIVEN_DIGITS, ROOT_DIGITS, at_most, check_digits

T = TypeVar("T")

# SymPy finds these facts about an integer by trying others in a random order, and half the time tests it for
# primality on the way, which takes minutes on a long one. The values are the same.
_SIGNS = {
    "negative": operator.lt,
    "nonnegative": operator.ge,
    "nonpositive": operator.le,
    "nonzero": operator.ne,
}
for _fact, _compare in _SIGNS.items():
    for _name in (f"is_{_fact}", f"is_extended_{_fact}"):
        setattr(sp.Integer, _name, property(lambda integer, compare=_compare: compare(integer.p, 0)))


def exact(value: Any) -> Any:
    """`value` as an exact SymPy object. A float means the decimal that it prints as.

    >>> exact(0.1), exact([1, 0.5]).T
    (1/10, Matrix([[1, 1/2]]))
    """
    if isinstance(value, sp.MatrixBase):
        return sp.ImmutableMatrix(value.rows, value.cols, [exact(entry) for entry in value.flat()])
    if isinstance(value, sp.Basic):
        floats = () if value.is_Rational or value.is_Symbol else value.atoms(sp.Float)
        return value.xreplace({f: from_decimal(Decimal(str(f))) for f in floats}) if floats else value
    if isinstance(value, numbers.Rational):
        return sp.Rational(int(value.numerator), int(value.denominator))
    if isinstance(value, numbers.Real | Decimal):
        return from_decimal(Decimal(str(value)))
    if isinstance(value, fmpq):
        return from_flint(value)
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | dict):
        return stack([exact(item) for item in value])
    raise SymbayesError(f"expected a number or a SymPy expression, not {value!r}")


def scalar(value: Any) -> Any:
    """`exact`, for one number or formula."""
    found = exact(value)
    if not isinstance(found, sp.Expr) or found.is_Matrix:
        raise SymbayesError(f"expected one number or formula, not {found}")
    return found


def scalars(values: Any) -> tuple[Any, ...]:
    return tuple(map(scalar, expect(values, Iterable | sp.MatrixBase, "a sequence of numbers or formulas")))


def stack(items: list[Any]) -> sp.ImmutableMatrix:
    """A vector from numbers, or a matrix from its rows."""
    if items and all(isinstance(item, sp.Expr) and not item.is_Matrix for item in items):
        return sp.ImmutableMatrix(len(items), 1, items)
    if items and all(item.is_Matrix and item.shape == (len(items[0]), 1) for item in items):
        return sp.ImmutableMatrix([item.flat() for item in items])
    raise SymbayesError("a vector needs numbers, and a matrix needs rows of one length")


def from_decimal(value: Decimal) -> sp.Expr:
    """The fraction that a decimal spells."""
    if value.is_nan():
        raise SymbayesError("a value is missing (NaN)")
    if value.is_infinite():
        return sp.oo if value > 0 else -sp.oo
    check_digits(abs(value.adjusted()))
    if len(text := str(value)) < GIVEN_DIGITS:
        return sp.Rational.from_coprime_ints(*value.as_integer_ratio())
    check_digits(len(text))  # Python's own conversion takes time quadratic in the digits
    whole, _, places = f"{value:f}".partition(".")
    return from_flint(fmpq(fmpz(whole + places), fmpz(10) ** len(places)))


def from_flint(value: Any) -> Any:
    """A FLINT number as a SymPy one; anything else is passed through."""
    if isinstance(value, fmpq | fmpz | int):
        return sp.Rational.from_coprime_ints(int(value.numerator), int(value.denominator))
    return value


def to_flint(value: Any) -> Any:
    """A SymPy rational as a FLINT one, whose arithmetic is far quicker; anything else is passed through."""
    return fmpq(value.p, value.q) if isinstance(value, sp.Rational) else value


def digits(number: int) -> str:
    """An integer's digits. `str` refuses more than 4,300 of them."""
    return str(fmpz(number))


def check_given(value: Any) -> None:
    """Refuse a parameter or a datum with a very long number in it."""
    for number in value.atoms(sp.Rational):
        length = max(number.p.bit_length(), number.q.bit_length()) * math.log10(2)
        at_most(length - 1, GIVEN_DIGITS, "a number in a model or its data may have at most {} digits")


def is_too_long_for_a_root(number: Any, degree: int) -> bool:
    """SymPy tries to factor a fraction under a root, in one call that nothing could interrupt."""
    parts = [part for part in (abs(number.p), number.q) if part.bit_length() > 64]
    bits = sum(part.bit_length() for part in parts if not sp.integer_nthroot(part, degree)[1])
    return bits * math.log10(2) > ROOT_DIGITS


def fold(operation: Callable[[T, T], T], values: Iterable[T], empty: T) -> T:
    """Combine values in a balanced tree, which keeps long sums and products of big numbers near linear."""
    level = list(values)
    while len(level) > 1:
        level = [*map(operation, level[::2], level[1::2]), *level[len(level) & ~1 :]]
    return level[0] if level else empty
