"""One formula at many points at once, in FLINT's rationals where it can be and in SymPy where not.

A column holds FLINT rationals only, or SymPy objects only, so that the two never meet in arithmetic.
"""

import math
import operator
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import repeat
from typing import Any

import sympy as sp
from flint import fmpq, fmpz

from symbayes.algebra.special import Gammas, Power
from symbayes.algebra.tidy import tidy
from symbayes.core import limits
from symbayes.core.errors import SymbayesError
from symbayes.core.numbers import fold, from_flint, to_flint
from symbayes.notation.unicode import pretty

Column = Sequence[Any]

_LARGEST_FACTORIAL = 20_000  # past this, ratios of factorials are better cancelled first
_OPERATORS: dict[Any, Callable[[Any, Any], Any]] = {
    sp.Add: operator.add,
    sp.Mul: operator.mul,
    sp.Min: min,
    sp.Max: max,
    sp.Eq: operator.eq,
    sp.Ne: operator.ne,
    sp.Lt: operator.lt,
    sp.Le: operator.le,
    sp.Gt: operator.gt,
    sp.Ge: operator.ge,
    sp.And: operator.and_,
    sp.Or: operator.or_,
}


class _NotRationalError(Exception):
    pass


def is_rational(column: Column) -> bool:
    return not column or type(column[0]) is fmpq


def as_column(values: Sequence[Any]) -> Column:
    """SymPy values, in FLINT if they are all rational."""
    return [to_flint(value) for value in values] if all(value.is_Rational for value in values) else values


def as_sympy(column: Column) -> Column:
    return [from_flint(value) for value in column] if is_rational(column) else column


def in_rationals(expr: Any, columns: dict[Any, Column], size: int) -> Column | None:
    """`expr` in each of `size` rows, if it is rational in all of them."""
    try:
        return list(_rational(expr, columns, size))
    except (_NotRationalError, ZeroDivisionError):
        return None


def evaluate(expr: Any, columns: dict[Any, Column], size: int) -> Column:
    """`expr` in each of `size` rows. A condition gives booleans."""
    if (found := in_rationals(expr, columns, size)) is not None:
        return found
    used = {symbol: as_sympy(column) for symbol, column in columns.items() if expr.has(symbol)}
    values = []
    for row in range(size):
        limits.check_time()
        point = {symbol: column[row] for symbol, column in used.items()}
        try:
            values.append(tidy(expr.xreplace(point)))
        except TypeError:  # SymPy refuses to compare what is not real
            where = ", ".join(f"{symbol} = {pretty(value)}" for symbol, value in point.items())
            raise SymbayesError(f"{pretty(expr)} has no meaning at {where}") from None
    return as_column(values) if isinstance(expr, sp.Expr) else values


def _rational(expr: Any, columns: dict[Any, Column], size: int) -> Any:
    limits.check_time()
    if expr.is_Rational:
        return repeat(to_flint(expr), size)
    if expr in columns and is_rational(columns[expr]):
        return columns[expr]
    parts = [_rational(arg, columns, size) for arg in expr.args]
    if expr.func in _OPERATORS:
        return reduce(lambda left, right: map(_OPERATORS[expr.func], left, right), parts)
    if expr.is_Pow and expr.exp.is_Integer and abs(expr.exp) <= 64:
        return map(pow, parts[0], repeat(expr.exp.p))
    if expr.is_Pow or isinstance(expr, Power):
        return map(_power, *parts)
    if isinstance(expr, Gammas):
        return (_gammas(expr.gammas(*row)) for row in zip(*parts, strict=True))
    if isinstance(expr, sp.Abs | sp.Not):
        return map(abs if isinstance(expr, sp.Abs) else operator.not_, *parts)
    raise _NotRationalError


def _power(base: fmpq, exponent: fmpq) -> fmpq:
    if exponent.q != 1:
        raise _NotRationalError
    limits.check_digits((base.height_bits() - 1) * abs(int(exponent.p)) // 3)
    return base ** int(exponent.p)


def _gammas(powers: list[tuple[fmpq, int]]) -> fmpq:
    if not all(argument.q == 1 and 0 < argument <= _LARGEST_FACTORIAL for argument, _ in powers):
        raise _NotRationalError
    return math.prod(
        (fmpq(fmpz.fac_ui(argument.p - 1)) ** power for argument, power in powers), start=fmpq(1)
    )


def times(left: Column, right: Column) -> Column:
    if not (is_rational(left) and is_rational(right)):
        left, right = as_sympy(left), as_sympy(right)
    return list(map(operator.mul, left, right))


def total(column: Column) -> Any:
    """The sum of a column, of the same kind as its entries."""
    return fold(operator.add, column, fmpq(0)) if is_rational(column) else sp.Add(*column)


def product(column: Column) -> Any:
    """The product of a column, in SymPy."""
    return from_flint(fold(operator.mul, column, fmpq(1))) if is_rational(column) else sp.Mul(*column)


def whole_numbers(low: Any, high: Any) -> list[fmpq]:
    limits.at_most(high - low + 1, limits.CASES, "this needs a table of more than {} cases")
    return list(map(fmpq, range(int(low), int(high) + 1)))
