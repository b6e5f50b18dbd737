"""Expressions as sums over what varies, expanded no further than that needs."""

from collections.abc import Collection
from typing import Any

import sympy as sp
from flint import fmpq, fmpq_poly, fmpz

from symbayes.algebra.special import BetaRatio
from symbayes.core import limits
from symbayes.core.numbers import from_flint, to_flint

ONE, ZERO = sp.S.One, sp.S.Zero


def depends(expr: Any, symbols: Collection[Any]) -> bool:
    return not expr.is_Number and not expr.free_symbols.isdisjoint(symbols)


def separate(expr: Any, symbols: Collection[Any]) -> dict[Any, Any]:
    """`expr` as Σ coefficient · feature, where only the features hold `symbols`; keyed by feature.

    >>> x, m = sp.symbols("x m")
    >>> separate(-((x - 3) ** 2) * m / 2, [m])
    {m: -(x - 3)**2/2}
    """
    if not depends(expr, symbols):
        return {ONE: expr} if expr != 0 else {}
    if expr.is_Add:
        return _gather(pair for term in expr.args for pair in separate(term, symbols).items())
    if expr.is_Mul:
        product = {ONE: sp.Mul(*(factor for factor in expr.args if not depends(factor, symbols)))}
        for factor in expr.args:
            product = _convolve(product, separate(factor, symbols)) if depends(factor, symbols) else product
        return product
    if expr.is_Pow and not depends(expr.exp, symbols) and not expr.base.is_Symbol:
        return _separate_power(separate(expr.base, symbols), expr) or {expr: ONE}
    if isinstance(expr, sp.exp) and expr.exp.is_Add:
        parts = separate(expr.exp, symbols)
        constant = sp.exp(parts.pop(ONE, ZERO))
        return {sp.exp(join(parts)): constant}
    if isinstance(expr, sp.log) and (logs := _separate_logarithm(expr.args[0], symbols)) is not None:
        return separate(logs, symbols)
    if expr.func in (sp.cos, sp.sin) and expr.args[0].is_Add:
        return _separate_wave(expr, symbols)
    return {expr: ONE}


def _separate_wave(wave: Any, symbols: Collection[Any]) -> dict[Any, Any]:
    fixed, moving = wave.args[0].as_independent(*symbols)
    return _gather([(sp.cos(moving), wave.func(fixed)), (sp.sin(moving), wave.func(fixed + sp.pi / 2))])


def join(parts: dict[Any, Any]) -> Any:
    """The inverse of `separate`."""
    return sp.Add(*(coefficient * feature for feature, coefficient in parts.items()))


def _gather(pairs: Any) -> dict[Any, Any]:
    lists: dict[Any, list[Any]] = {}
    for feature, coefficient in pairs:
        number, feature = feature.as_coeff_Mul()
        lists.setdefault(feature, []).append(coefficient if number is ONE else number * coefficient)
    return {feature: total for feature, terms in lists.items() if (total := sp.Add(*terms)) != 0}


def _convolve(left: dict[Any, Any], right: dict[Any, Any]) -> dict[Any, Any]:
    limits.check_time()
    limits.at_most(len(left) * len(right), limits.TERMS, "this multiplies out to more than {} terms")
    return _gather((f * g, a * b) for f, a in left.items() for g, b in right.items())


def _separate_power(base: dict[Any, Any], power: Any) -> dict[Any, Any] | None:
    if len(base) == 1:
        ((feature, coefficient),) = base.items()
        if power.exp.is_Integer or coefficient.is_positive:
            return {feature**power.exp: coefficient**power.exp}
    elif power.exp.is_Integer and power.exp > 0:
        check_degree(power.exp.p)
        product = base
        for _ in range(power.exp.p - 1):
            product = _convolve(product, base)
        return product
    return None


def _separate_logarithm(inside: Any, symbols: Collection[Any]) -> Any | None:
    """log of a product or a power as a sum, where the signs allow it."""
    if inside.is_Pow and inside.base.is_positive:
        return inside.exp * sp.log(inside.base)
    if inside.is_Mul and sum(not factor.is_positive for factor in inside.args) <= 1:
        return sp.Add(*map(sp.log, inside.args))
    return None


def check_degree(degree: int) -> None:
    limits.at_most(degree, limits.DEGREE, "this needs a polynomial of degree above {}")


def coefficients(expr: Any, x: Any, most: float = limits.DEGREE) -> list[Any] | None:
    """The coefficients of a polynomial in `x`, lowest first; None for anything else, or past degree `most`."""
    if expr == x:
        return [ZERO, ONE]
    if _degree_bound(expr, x) > most:
        return None
    if (fraction := as_rational_function(expr, x)) and fraction[1] == 1:
        return [from_flint(c) for c in fraction[0].coeffs()] or [ZERO]
    by_degree = {}
    for feature, coefficient in separate(expr, [x]).items():
        base, degree = (x, ZERO) if feature is ONE else feature.as_base_exp()
        if base != x or not degree.is_Integer or degree < 0:
            return None
        by_degree[degree.p] = coefficient
    return [by_degree.get(degree, ZERO) for degree in range(max(by_degree, default=0) + 1)]


def _degree_bound(expr: Any, x: Any) -> float:
    """Cheap, so that what is no polynomial is never multiplied out."""
    if expr == x or not depends(expr, [x]):
        return expr == x
    if expr.is_Add or expr.is_Mul:
        return (max if expr.is_Add else sum)(_degree_bound(arg, x) for arg in expr.args)
    if expr.is_Pow and expr.exp.is_Integer and expr.exp > 0:
        return _degree_bound(expr.base, x) * expr.exp.p
    if _is_beta_polynomial(expr):
        return _degree_bound(expr.args[0], x) * (expr.args[1].p + expr.args[2].p - 1)
    return float("inf")


@sp.cacheit
def linear(expr: Any, x: Any) -> tuple[Any, Any] | None:
    """(constant, slope), if `expr` is a straight line in `x` that is not flat."""
    found = coefficients(expr, x, most=1)
    return (found[0], found[1]) if found and len(found) == 2 else None


def from_coefficients(values: Any, x: Any) -> Any:
    return sp.Add(*(from_flint(value) * x**degree for degree, value in enumerate(values)))


def as_rational_function(expr: Any, x: Any) -> tuple[fmpq_poly, fmpq_poly] | None:
    """Numerator and monic denominator in lowest terms, if `expr` is a ratio of polynomials over ℚ."""
    fraction = _fraction(expr, x)
    if fraction is None or fraction[1] == 1:
        return fraction
    common = fraction[0].gcd(fraction[1]) * fraction[1].leading_coefficient()
    return fraction[0] // common, fraction[1] // common


def _fraction(expr: Any, x: Any) -> tuple[fmpq_poly, fmpq_poly] | None:
    if expr == x or expr.is_Rational:
        return fmpq_poly([0, 1] if expr == x else [to_flint(expr)]), fmpq_poly([1])
    if not (expr.is_Add or expr.is_Mul or (expr.is_Pow and expr.exp.is_Integer) or _is_beta_polynomial(expr)):
        return None
    parts = []
    for arg in expr.args if expr.is_Add or expr.is_Mul else expr.args[:1]:
        if (part := _fraction(arg, x)) is None:
            return None
        parts.append(part)
    top, bottom = parts[0]
    if expr.is_Pow:
        power = abs(expr.exp.p)
        if power * max(top.degree(), bottom.degree()) > limits.DEGREE:
            return None
        return (top**power, bottom**power) if expr.exp > 0 else (bottom**power, top**power)
    if _is_beta_polynomial(expr):
        return _composed(beta_polynomial(expr.args[1].p, expr.args[2].p), top, bottom)
    for p, q in parts[1:]:
        if expr.is_Mul:
            top, bottom = top * p, bottom * q
        else:
            common = bottom.gcd(q)
            top, bottom = top * (q // common) + p * (bottom // common), bottom * (q // common)
    return top, bottom


def _composed(outer: fmpq_poly, top: fmpq_poly, bottom: fmpq_poly) -> tuple[fmpq_poly, fmpq_poly]:
    """outer(top/bottom)"""
    if bottom == 1:
        return outer if top.is_gen() else outer(top), bottom
    total, scale = fmpq_poly([outer.leading_coefficient()]), fmpq_poly([1])
    for coefficient in reversed(outer.coeffs()[:-1]):
        scale *= bottom
        total = total * top + coefficient * scale
    return total, scale


def _is_beta_polynomial(expr: Any) -> bool:
    return (
        isinstance(expr, BetaRatio)
        and all(a.is_Integer for a in expr.args[1:])
        and sum(expr.args[1:]) <= limits.DEGREE
    )


def beta_polynomial(a: int, b: int) -> fmpq_poly:
    """The Beta(a, b) cdf, for whole a and b."""
    density = (fmpq_poly([1, -1]) ** (b - 1)).left_shift(a - 1) * fmpq(a * fmpz.bin_uiui(a + b - 1, a))
    return density.integral()
