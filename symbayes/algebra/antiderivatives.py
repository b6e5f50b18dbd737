"""Integrals that algebra alone settles: ratios of polynomials, and a polynomial times a kernel."""

from typing import Any

import sympy as sp
from flint import fmpq_poly

from symbayes.algebra.columns import as_column, is_rational
from symbayes.algebra.factoring import factored
from symbayes.algebra.polynomials import ZERO, as_rational_function, coefficients, from_coefficients
from symbayes.algebra.quadrature import divergence
from symbayes.algebra.roots import zeros
from symbayes.algebra.shapes import Shape
from symbayes.algebra.signs import at_least, holds, sign
from symbayes.algebra.special import sqrt
from symbayes.core.limits import check_time
from symbayes.core.numbers import from_flint, to_flint


def rational_integral(shape: Shape) -> Any | None:
    """The integral of a ratio of polynomials over ℚ, if its poles are roots of quadratics."""
    x, ends = shape.x, (shape.low, shape.high)
    fraction = None if shape.exponent or shape.gammas else as_rational_function(shape.kernel, x)
    if fraction is None:
        return None
    top, bottom = fraction
    for end in ends:
        if end.is_infinite and top.degree() > bottom.degree() - 2:
            raise divergence(x, end)
    factors = [(factor / factor.leading_coefficient(), times) for factor, times in bottom.factor()[1]]
    if any(factor.degree() > 2 for factor, _ in factors):
        return None
    for pole in (
        z for factor, _ in factors for z in zeros(from_coefficients(factor.coeffs(), x), x, -sp.oo, sp.oo)
    ):
        if holds(at_least(pole, shape.low)) and holds(at_least(shape.high, pole)):
            raise divergence(x, pole)
        if not (holds(at_least(shape.low, pole)) or holds(at_least(pole, shape.high))):
            return None
    whole = (top // bottom).integral()
    parts = [_pole_part(top, bottom, factor, times) for factor, times in factors]
    low, high = (
        sp.Add(ZERO if end.is_infinite else _at(whole, end), *(part(end) for part in parts)) for end in ends
    )
    return high - low


def _at(polynomial: fmpq_poly, point: Any) -> Any:
    return (
        from_flint(polynomial(to_flint(point)))
        if point.is_Rational
        else from_coefficients(polynomial.coeffs(), point)
    )


def _pole_part(top: fmpq_poly, bottom: fmpq_poly, factor: fmpq_poly, times: int) -> Any:
    """The antiderivative of one partial fraction, by Hermite's reduction.

    At infinity it leaves out the logarithms, which cancel among the poles of a convergent integral.
    """
    power = factor**times
    rest = top * (bottom // power).xgcd(power)[1] % power
    inverse_slope = factor.derivative().xgcd(factor)[1]
    fractions = []
    for order in range(times - 1, 0, -1):
        check_time()
        part = rest * inverse_slope % factor
        fractions.append((-part / order, order))
        rest = (rest - part * factor.derivative()) // factor + part.derivative() / order
    logarithm = from_flint(rest[factor.degree() - 1]) / factor.degree()

    def antiderivative(point: Any) -> Any:
        value = ZERO
        if not point.is_infinite:
            base = _at(factor, point)
            value = sp.Add(*(_at(part, point) / base**order for part, order in fractions)) + logarithm * _log(
                base
            )
        if factor.degree() == 1:
            return value
        centre = -from_flint(factor[1]) / 2
        gap, weight = from_flint(factor[0]) - centre**2, _at(rest, centre)
        width, distance = sqrt(abs(gap)), point - centre
        if gap > 0:
            return value + weight / width * sp.atan(distance / width)
        return (
            value
            if point.is_infinite
            else value + weight / (2 * width) * _log((distance - width) / (distance + width))
        )

    return antiderivative


def _log(value: Any) -> Any:
    side = sign(value)
    size: Any = value * side if side else sp.Abs(value)
    return (
        sp.expand_log(sp.log(size), factor=True)
        if size.is_Rational and size.p * size.q < 10**12
        else sp.log(size)
    )


def by_parts(polynomial: list[Any], kernel: Shape) -> tuple[Any, Any] | None:
    """(c, rest) with ∫ polynomial × kernel = c ∫ kernel + rest.

    A kernel K has K′/K = N/B for small polynomials N and B, so (xᵏ B K)′ is a polynomial times K.
    Taking away multiples of those lowers the degree step by step, and leaves end terms.
    """
    x, numbers = kernel.x, {c: sp.Dummy() for c in polynomial if c.is_Add and c.is_number}
    if numbers:  # SymPy is slow with sums of irrational numbers, and the result is linear in them
        found = by_parts([numbers.get(c, c) for c in polynomial], kernel)
        restored = {dummy: number for number, dummy in numbers.items()}
        return found and (found[0].xreplace(restored), found[1].xreplace(restored))
    slope = sp.Add(
        *(p * b.diff(x) / b for b, p in kernel.powers.items()),
        *(c * f.diff(x) for f, c in kernel.exponent.items()),
    )
    denominator = sp.Mul(*kernel.powers) * x ** (2 - (x in kernel.powers) if 1 / x in kernel.exponent else 0)
    if (below := coefficients(denominator, x, most=2)) is None:
        return None
    product = sp.Add(*(term * denominator for term in sp.Add.make_args(slope)))
    numerator = [] if slope == 0 else coefficients(sp.expand(product), x)
    if numerator is None or (step := max(len(below) - 2, len(numerator) - 1)) > 1:
        return None
    sizes = len(polynomial), len(below)
    values = as_column([*polynomial, *below, *numerator])
    rest, below, numerator = list(values[: sizes[0]]), values[sizes[0] : sum(sizes)], values[sum(sizes) :]
    clean = (lambda value: value) if is_rational(values) else _cleaned
    multiples = [ZERO] * (len(rest) + 1)
    for k in range(len(rest) - 1 - step, -min(step + 1, 1), -1):
        check_time()
        derivative = {k + j: value for j, value in enumerate(numerator)}
        for j, value in enumerate(below):
            derivative[k + j - 1] = derivative.get(k + j - 1, 0) + (k + j) * value
        if derivative.get(k + step, 0) == 0:
            return None
        multiples[k] = clean(rest[k + step] / derivative[k + step])
        for degree, value in derivative.items():
            if 0 <= degree < k + step:
                rest[degree] = clean(rest[degree] - multiples[k] * value)
    roots = {root for root, _ in kernel.lines().values()} | ({ZERO} if 1 / x in kernel.exponent else set())
    low, high = (
        ZERO
        if end.is_infinite or end in roots
        else from_coefficients(multiples, end) * (denominator * kernel.kernel).xreplace({x: end})
        for end in (kernel.low, kernel.high)
    )
    return from_flint(rest[0]) if step == 1 else ZERO, high - low


def _cleaned(value: Any) -> Any:
    return sp.expand_mul(value) if value.is_number else factored(value)
