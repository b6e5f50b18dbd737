"""The usual functions and constants. Each checks the size of its result before computing it."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from contextvars import ContextVar
from functools import partial
from typing import Any

import sympy as sp
from flint import fmpz

from symbayes.core import limits
from symbayes.core.context import setting
from symbayes.core.errors import LimitError, SymbayesError
from symbayes.core.numbers import is_too_long_for_a_root

_most_digits: ContextVar[int] = ContextVar("most_digits", default=limits.DIGITS)


def at_most_digits(digits: int) -> AbstractContextManager[None]:
    """A tighter limit on exact numbers, for text that must be judged quickly."""
    return setting(_most_digits, digits)


def check_digits(digits: float) -> None:
    limits.at_most(digits, _most_digits.get(), "this needs an exact number of more than {} digits")


def power(base: Any, exponent: Any) -> Any:
    if exponent.is_Matrix or (base.is_Matrix and not (base.is_square and exponent.is_Integer)):
        raise SymbayesError("only a square matrix has powers, and only whole ones")
    if base.is_Matrix and exponent < 0 and base.det() == 0:
        raise SymbayesError("this matrix has no inverse")
    if exponent.is_Rational:
        parts: Any = (
            base.flat() if base.is_Matrix else [factor.as_base_exp()[0] for factor in sp.Mul.make_args(base)]
        )
        height = sum(math.log10(max(abs(part.p), part.q)) for part in parts if part.is_Rational)
        height += math.log10(base.rows) if base.is_Matrix else 0
        check_digits(height * min(abs(exponent.p) // exponent.q, 10**18))
        if not base.is_Matrix and is_too_long_for_a_root(base.as_coeff_Mul(rational=True)[0], exponent.q):
            raise LimitError(f"this needs the root of a number of more than {limits.ROOT_DIGITS:,} digits")
    return base**exponent


def check_factorial(n: Any) -> None:
    if n.is_Rational and abs(n) > 2:
        size = min(abs(n.p) // n.q, 10**18)
        check_digits(size * math.log10(size / math.e))


def factorial(n: Any) -> Any:
    check_factorial(n)
    return sp.Integer(int(fmpz.fac_ui(n.p))) if n.is_Integer and n >= 0 else sp.factorial(n)


def gamma(a: Any) -> Any:
    check_factorial(a)
    return factorial(a - 1) if a.is_Integer and a > 0 else sp.gamma(a)


def beta(a: Any, b: Any) -> Any:
    return gamma(a) * gamma(b) / gamma(a + b) if a.is_Rational and b.is_Rational else sp.beta(a, b)


def binomial(n: Any, k: Any) -> Any:
    if n.is_Integer and k.is_Integer and 0 <= k <= n:
        fewer = min(k.p, n.p - k.p)
        check_digits(fewer and min(fewer, 10**18) * (math.log10(n.p) - math.log10(fewer) + 0.44))
        return sp.Integer(math.comb(n.p, fewer))
    check_factorial(k)
    return sp.binomial(n, k)


def logarithm(x: Any, base: Any = None) -> Any:
    return sp.log(x) if base is None else sp.log(x) / sp.log(base)


def dot(left: Any, right: Any) -> Any:
    if not (left.is_Matrix and right.is_Matrix and len(left) == len(right)):
        raise SymbayesError("a dot product needs two vectors of one length")
    return sp.Add(*(a * b for a, b in zip(left.flat(), right.flat(), strict=True)))


def _logistic(x: Any) -> Any:
    return 1 / (1 + sp.exp(-x))


def _arcsine(x: Any) -> Any:
    """By the arctangent, which has certain digits and antiderivatives."""
    return 2 * sp.atan(x / (1 + power(1 - power(x, sp.S(2)), sp.S.Half)))


def _of_a_square_matrix(method: str) -> Callable[[Any], Any]:
    def function(matrix: Any) -> Any:
        if not (matrix.is_Matrix and matrix.is_square):
            raise SymbayesError(f"{method} needs a square matrix")
        return getattr(matrix, method)()

    return function


# name: (function, least arguments, most arguments)
SCALAR_FUNCTIONS: dict[str, tuple[Callable[..., Any], int, float]] = {
    **{
        name: (getattr(sp, name), 1, 1)
        for name in ["exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "erf", "erfc"]
    },
    "sqrt": (lambda x: power(x, sp.S.Half), 1, 1),
    **dict.fromkeys(["log", "ln"], (logarithm, 1, 2)),
    **dict.fromkeys(["abs", "Abs"], (sp.Abs, 1, 1)),
    **dict.fromkeys(["min", "Min"], (sp.Min, 2, math.inf)),
    **dict.fromkeys(["max", "Max"], (sp.Max, 2, math.inf)),
    **dict.fromkeys(["gamma", "Gamma"], (gamma, 1, 1)),
    **dict.fromkeys(["beta", "B"], (beta, 2, 2)),
    **dict.fromkeys(
        ["binomial", "binom", "choose", "comb", "C", "nCr", "nchoosek", "COMBIN"], (binomial, 2, 2)
    ),
    **dict.fromkeys(["logistic", "sigmoid", "expit"], (_logistic, 1, 1)),
    "logit": (lambda p: sp.log(p / (1 - p)), 1, 1),
    **{
        spelling: (partial(logarithm, base=base), 1, 1)
        for name, base in {"2": 2, "10": 10, "e": None}.items()
        for spelling in (f"log{name}", f"log_{name}")
    },
    **dict.fromkeys(["atan", "arctan"], (sp.atan, 1, 1)),
    **dict.fromkeys(["asin", "arcsin"], (_arcsine, 1, 1)),
    **dict.fromkeys(["acos", "arccos"], (lambda x: sp.pi / 2 - _arcsine(x), 1, 1)),
    "factorial": (factorial, 1, 1),
    "floor": (sp.floor, 1, 1),
    **dict.fromkeys(["ceiling", "ceil"], (sp.ceiling, 1, 1)),
}
MATRIX_FUNCTIONS: dict[str, tuple[Callable[..., Any], int, float]] = {
    "dot": (dot, 2, 2),
    "det": (_of_a_square_matrix("det"), 1, 1),
    "trace": (_of_a_square_matrix("trace"), 1, 1),
    "inv": (lambda matrix: power(matrix, sp.S.NegativeOne), 1, 1),
    "diag": (lambda *entries: sp.ImmutableMatrix(sp.diag(*entries)), 1, math.inf),
}

# These may go without brackets, as in `ln 2`; the others are then plain names.
PREFIX_FUNCTIONS = {"exp", "log", "ln", "sqrt", "sin", "cos", "tan", "sinh", "cosh", "tanh", "arctan", "det"}
PREFIX_FUNCTIONS |= {"arcsin", "arccos", "log_2", "log_10", "log_e"}

INVERSES = {"sin": "asin", "cos": "acos", "tan": "atan", "Phi": "InversePhi"}  # written with a power of −1

CONSTANTS = {"pi": sp.pi, "e": sp.E, "oo": sp.oo, "inf": sp.oo, "infinity": sp.oo}
