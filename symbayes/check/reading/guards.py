"""The functions that an answer may use. Sizes are checked before SymPy sees them, so no answer takes long."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import sympy as sp

from symbayes.algebra import special
from symbayes.algebra.evaluation import Evaluation, NoValueError, magnitude
from symbayes.algebra.points import plain_symbols
from symbayes.core import limits
from symbayes.core.errors import IntractableError, LimitError
from symbayes.notation import functions

_ARGUMENT_BITS = 4096  # of an exponent, or of the argument of exp, Γ and the like
_SMALL = 1000  # SymPy works out roots beyond this by methods that take minutes
_SYMBOLIC_ROWS = 6
_SYMBOLIC_BITS = 22  # of an exponent in a formula, which may later be worked out exactly at some point


def modest(value: Any) -> Any:
    """`value`, unless it is so large that a power or a factorial of it could never be worked with."""
    if value.is_Rational:
        bits = value.p.bit_length() - value.q.bit_length()
    elif value.is_Matrix or not value.is_number or value.is_Atom or value.has(sp.Integral, sp.Sum):
        return value
    else:
        try:
            bits = magnitude(Evaluation({})(value))
        except (NoValueError, IntractableError):
            return value
    if bits > _ARGUMENT_BITS:
        raise LimitError(f"an exponent or an argument may be at most 2^{_ARGUMENT_BITS}")
    return value


def power(base: Any, exponent: Any) -> Any:
    """A root or a power of a number that is too long to work out is held, and compared by its digits."""
    modest(exponent)
    if base is not sp.E and (base.free_symbols or exponent.free_symbols):
        _check_size(exponent)
    if base.is_Matrix and base.free_symbols:
        limits.at_most(base.rows + abs(exponent), 2 * _SYMBOLIC_ROWS, "this matrix's power is past {}")
    number, rest = (sp.S.One, base) if base.is_Matrix else base.as_coeff_Mul(rational=True)
    root = exponent.as_coeff_Add(rational=True)[0].q
    if number > 0 and root > 1 and max(root, number.p.bit_length(), number.q.bit_length()) > _SMALL:
        return special.Power(number, exponent) * functions.power(rest, exponent)
    try:
        return functions.power(base, exponent)
    except LimitError:
        if not (base.is_Rational and base > 0):
            raise
        return special.Power(base, exponent)


def _check_size(exponent: Any) -> None:
    """Its size is tried with every symbol at 1, and at 30. An exponential in it is never exact, so is harmless."""
    is_small = all(abs(number.p) < _SMALL for number in exponent.atoms(sp.Rational))
    if (is_small and not exponent.has(sp.Pow, sp.factorial)) or exponent.has(sp.Sum, sp.Integral):
        return
    exact = exponent.replace(sp.exp, lambda _: sp.S.One)
    for value in (sp.S.One, sp.Integer(30)):
        with suppress(NoValueError, IntractableError):
            if magnitude(Evaluation(dict.fromkeys(plain_symbols(exact), value))(exact)) > _SYMBOLIC_BITS:
                raise LimitError(f"an exponent or a factorial in a formula may be at most 2^{_SYMBOLIC_BITS}")


def binomial(n: Any, k: Any) -> Any:
    is_quick = not k.is_number or (k.is_Integer and (abs(k) <= 50 or (n.is_Integer and n >= 0)))
    return functions.binomial(n, k) if is_quick else special.Choose(n, modest(k))


def factorial(n: Any) -> Any:
    if n.free_symbols:
        _check_size(n)
    return functions.factorial(modest(n))


def substituted(expr: Any, symbol: Any, value: Any) -> Any:
    """Like `subs`, which would work out an enormous power in one step that no time limit can interrupt."""
    if expr == symbol or symbol not in expr.free_symbols:
        return value if expr == symbol else expr
    guarded = {sp.Pow: power, sp.factorial: factorial, sp.gamma: functions.gamma, sp.binomial: binomial}
    return guarded.get(expr.func, expr.func)(*(substituted(part, symbol, value) for part in expr.args))


def normal_density(x: Any) -> Any:
    return sp.exp(-power(x, sp.S(2)) / 2) / sp.sqrt(2 * sp.pi)


def _guarded(function: Callable[..., Any]) -> Callable[..., Any]:
    if function is functions.logarithm:
        return function
    return lambda *arguments: function(*map(modest, arguments))


def _spelt(names: str, function: Callable[..., Any], count: int) -> dict[str, Any]:
    return dict.fromkeys(names.split(), (function, count, count))


_USUAL = functions.SCALAR_FUNCTIONS
_SPECIAL = {
    **_spelt("Phi pnorm NORMSDIST", special.Phi, 1),
    **_spelt("dnorm", normal_density, 1),
    **_spelt("Phibar", lambda x: special.Phi(-x), 1),
    **_spelt("InversePhi qnorm NORMSINV", special.InversePhi, 1),
    **_spelt("psi Digamma digamma", special.Digamma, 1),
    **_spelt("BetaRatio I pbeta", special.BetaRatio, 3),
    **_spelt("T pt", special.StudentPhi, 2),
    **_spelt("GammaP", special.GammaP, 2),
    **_spelt("GammaQ", special.GammaQ, 2),
    **_spelt("Beta", functions.beta, 2),
    **_spelt("Binomial Binom Choose Comb combin ncr", binomial, 2),
    **_spelt("nPr perm PERMUT", lambda n, k: binomial(n, k) * factorial(k), 2),
    **_spelt("Factorial fact FACT", factorial, 1),
    **{spelling: _USUAL[name] for name in ("exp", "ln") for spelling in (name.capitalize(), name.upper())},
    **{name.capitalize(): _USUAL[name] for name in ("log", "erf", "erfc")},
    **{name: (binomial, 2, 2) for name, (function, *_) in _USUAL.items() if function is functions.binomial},
    **{
        name: (partial(getattr(sp, name), evaluate=False), least, most)
        for name, least, most in [("zeta", 1, 2), ("polygamma", 2, 2), ("besseli", 2, 2), ("lerchphi", 3, 3)]
    },
}

FUNCTIONS: dict[str, tuple[Callable[..., Any], int, float]] = {
    **functions.MATRIX_FUNCTIONS,
    **{
        name: (_guarded(function), least, most)
        for name, (function, least, most) in (_USUAL | _SPECIAL).items()
    },
    **_spelt("sqrt Sqrt SQRT", lambda x: power(x, sp.S.Half), 1),
    **_spelt("cbrt", lambda x: power(x, sp.Rational(1, 3)), 1),
    **_spelt("pow POWER", power, 2),
}
