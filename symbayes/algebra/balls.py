"""Rigorous evaluation: a value is a ball that is certain to contain it."""

import operator
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

import sympy as sp
from flint import acb, arb, ctx, fmpq

from symbayes.core.dynamic import Dynamic
from symbayes.core.errors import IntractableError
from symbayes.core.limits import check_digits, check_time
from symbayes.core.numbers import from_flint

# The flag asks for a non-finite ball wherever the function may fail to be analytic, as quadrature needs.
BallFunction = Callable[[acb, bool], acb]

UNDEFINED = acb(arb.nan())
_MOST_EXTRA_BITS = 1 << 13

_CONSTANTS = {sp.pi: arb.pi, sp.E: arb.const_e, sp.EulerGamma: arb.const_euler}
_MEROMORPHIC: dict[type, Callable[..., acb]] = {
    **{
        getattr(sp, name): getattr(acb, name)
        for name in ["exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "erf", "erfc", "gamma"]
    },
    sp.factorial: lambda n: (n + 1).gamma(),
    sp.binomial: lambda n, k: (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma(),
    sp.beta: lambda a, b: a.gamma() * b.gamma() * (a + b).rgamma(),
    sp.polygamma: lambda order, x: x.polygamma(order),
    sp.zeta: acb.zeta,
    sp.lerchphi: acb.lerch_phi,
    sp.besseli: lambda order, x: x.bessel_i(order),
}
_WITH_CUTS: dict[type, Callable[..., acb]] = {
    sp.log: lambda analytic, x: x.log(analytic=analytic),
    sp.atan: lambda analytic, x: UNDEFINED if analytic and 0 in x.real and not abs(x.imag) < 1 else x.atan(),
    sp.atan2: lambda analytic, y, x: UNDEFINED if analytic else acb(arb.atan2(y.real, x.real)),
    sp.Abs: lambda analytic, x: x.real_abs(analytic=analytic),
    sp.floor: lambda analytic, x: x.real_floor(analytic=analytic),
    sp.ceiling: lambda analytic, x: x.real_ceil(analytic=analytic),
    sp.Max: lambda analytic, *xs: reduce(lambda a, b: a.real_max(b, analytic=analytic), xs),
    sp.Min: lambda analytic, *xs: reduce(lambda a, b: a.real_min(b, analytic=analytic), xs),
    sp.Pow: lambda analytic, x, y: x.pow(y, analytic=analytic),
    sp.Add: lambda _, *xs: reduce(operator.add, xs),
    sp.Mul: lambda _, *xs: reduce(operator.mul, xs),
}


class Certified(Dynamic):
    """Mixed into a SymPy class whose digits come from ball arithmetic, so that `sympy.N` is right.

    A function of its arguments defines `ball(analytic, *balls)`. A node that binds a variable,
    such as an integral, defines `enclose()` instead.
    """

    def _eval_evalf(self, prec: int) -> sp.Float | None:
        expr: Any = self
        if expr.free_symbols:
            return None
        mantissa, exponent = enclose(expr, prec + 4).mid().man_exp()
        return sp.Float((int(mantissa < 0), abs(int(mantissa)), int(exponent)), precision=prec)


def operation(expr: Any) -> Callable[..., acb]:
    """The ball version of the function at the top of `expr`; it takes the analytic flag first."""
    if expr.func in _MEROMORPHIC:
        function = _MEROMORPHIC[expr.func]
        return lambda _, *balls: function(*balls)
    if found := getattr(expr, "ball", None) or _WITH_CUTS.get(expr.func):
        return found
    raise IntractableError(f"cannot give certain digits for {type(expr).__name__}")


def ball_function(expr: Any, variable: Any) -> BallFunction:
    """`expr` as a function of a ball. Its constants are fixed at the present precision."""
    if expr == variable:
        return lambda x, _: x
    if variable not in expr.free_symbols:
        value = ball(expr)
        return lambda x, _: value
    if hasattr(expr, "enclose"):
        return lambda x, _: ball(expr.xreplace({variable: midpoint(x.real)})) if x.is_exact() else UNDEFINED
    if expr.is_Pow and expr.exp.is_Integer:
        base, exponent = ball_function(expr.base, variable), expr.exp.p
        if exponent > 0:
            return lambda x, analytic: base(x, analytic) ** exponent
        return lambda x, analytic: (1 / base(x, analytic)) ** -exponent  # a wide ball's power may reach zero
    function, parts = operation(expr), [ball_function(arg, variable) for arg in expr.args]
    return lambda x, analytic: function(analytic, *[part(x, analytic) for part in parts])


def ball(expr: Any) -> acb:
    """A ball around a number, at the present precision."""
    if expr.is_Rational:
        return acb(fmpq(expr.p, expr.q))
    if expr.is_Float:  # from a caller's own substitution
        return ball(sp.Rational(expr))
    if expr in _CONSTANTS:
        return acb(_CONSTANTS[expr]())
    if hasattr(expr, "enclose"):
        return acb(expr.enclose())
    return operation(expr)(False, *map(ball, expr.args))


def tightening(expr: Any, bits: int) -> Iterator[arb]:
    """Balls around a real number, from `bits` of precision upwards, for as long as that is cheap."""
    extra = 32
    while extra <= (256 if is_costly(expr) else _MOST_EXTRA_BITS):
        check_time()
        with ctx.workprec(bits + extra):
            value = ball(expr)
        if value.is_finite() and 0 not in value.imag:
            raise IntractableError("this is not a real number")
        yield value.real
        extra *= 4 if extra > 128 else 2


@sp.cacheit
def is_costly(expr: Any) -> bool:
    """Whether evaluating `expr` takes quadrature or a search."""
    return hasattr(expr, "enclose") or any(map(is_costly, expr.args))


def enclose(expr: Any, bits: int) -> arb:
    """A ball with `bits` correct bits, or, for what cannot be told from zero, a tiny ball around zero."""
    value = arb.nan()
    for value in tightening(expr, bits):
        if value.rel_accuracy_bits() >= bits:
            return value
    if value.is_finite() and 0 in value and value.rad() < arb(2) ** -bits:
        return arb(0, value.abs_upper())
    raise IntractableError("cannot find certain digits for this value")


def numeric_sign(expr: Any) -> int | None:
    """The sign of a number, or None if it cannot be told from zero."""
    if expr.is_Rational:
        return (expr.p > 0) - (expr.p < 0)
    if expr in (sp.oo, -sp.oo):
        return 1 if expr == sp.oo else -1
    for value in tightening(expr, 32):
        if value > 0 or value < 0 or value.is_zero():
            return (value > 0) - (value < 0)
    return None


def midpoint(value: arb) -> sp.Rational:
    mantissa, exponent = value.mid().man_exp()
    check_digits(abs(int(exponent)) // 3)
    return from_flint(mantissa * fmpq(2) ** int(exponent))


def interval(low: Any, high: Any) -> arb:
    """The ball that holds two others and all between."""
    return arb(low).union(arb(high))
