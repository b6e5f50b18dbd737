"""The sum of one shape over whole numbers."""

from typing import Any

import sympy as sp
from flint import fmpq_poly

from symbayes.algebra import columns
from symbayes.algebra.factoring import factored
from symbayes.algebra.hypergeometric import hypergeometric
from symbayes.algebra.polynomials import (
    ONE,
    ZERO,
    as_rational_function,
    coefficients,
    from_coefficients,
    separate,
)
from symbayes.algebra.quadrature import Series, divergence
from symbayes.algebra.shapes import Shape
from symbayes.algebra.signs import assuming, holds, positive, recording, require
from symbayes.algebra.special import Digamma, HurwitzZeta
from symbayes.algebra.tidy import tidy
from symbayes.core import limits
from symbayes.core.errors import IntractableError
from symbayes.core.numbers import from_flint, to_flint
from symbayes.distributions.integrals import Total, by_kernel, polynomial_parts
from symbayes.distributions.kernels import match
from symbayes.notation.unicode import pretty

_FEW = 60


def closed_sum(shape: Shape) -> Total | None:
    """The first closed form that a rule finds. Raises if the sum is seen to diverge."""
    count = shape.high - shape.low + 1
    if count.is_Integer and (count <= 2 or (shape.kernel.free_symbols <= {shape.x} and shape.low.is_Integer)):
        return _term_by_term(shape)
    with assuming(shape.region):
        if (
            count.is_Integer and count <= _FEW
        ):  # part of a series may need conditions that a short sum does not
            with recording() as conditions:
                whole = by_kernel(shape)
            return (
                whole
                if whole and whole.match and whole.match.is_whole and not conditions
                else _term_by_term(shape)
            )
        found = (
            by_kernel(shape)
            or _by_moments(shape)
            or _of_a_polynomial(shape)
            or _by_zeta(shape)
            or _as_hypergeometric(shape)
        )
    return found or (_term_by_term(shape) if count.is_Integer else None)


def _term_by_term(shape: Shape) -> Total:
    kernel, count = shape.kernel, int(shape.high - shape.low) + 1
    if kernel.free_symbols <= {shape.x} and shape.low.is_Integer:
        values = columns.evaluate(kernel, {shape.x: columns.whole_numbers(shape.low, shape.high)}, count)
        return Total((from_flint(columns.total(values)),), "sum")
    limits.at_most(count, limits.TERMS, "this sum has more than {} terms")
    return Total(tuple(kernel.xreplace({shape.x: shape.low + k}) for k in range(count)), "sum")


def _by_moments(shape: Shape) -> Total | None:
    """A polynomial times a kernel sums to the kernel's total times a mean."""
    for polynomial, kernel in polynomial_parts(shape):
        found = match(kernel) if len(polynomial) > 1 else None
        if found is None or found.law.moment_formula(len(polynomial) - 1) is None:
            continue
        start, stop = found.law.support()
        if not (found.is_whole or (found.high == stop and (found.low - start).is_Integer)):
            continue
        u = sp.Dummy(integer=True)
        moved = coefficients(from_coefficients(polynomial, found.offset + found.scale * u), u) or []
        mean = sp.Add(*(c * found.law.moment(order) for order, c in enumerate(moved) if c != 0))
        limits.at_most(found.low - start, limits.TERMS, "this sum has more than {} terms")
        head = (
            from_coefficients(moved, start + k) * found.law.density(start + k)
            for k in range(found.low - start)
        )
        return Total((found.integral * (mean - tidy(sp.Add(*head))),), "moments", found)
    return None


def _of_a_polynomial(shape: Shape) -> Total | None:
    """Faulhaber's formula."""
    polynomial = coefficients(tidy(shape.kernel) if shape.gammas else shape.kernel, shape.x, most=100)
    if polynomial is None:
        return None
    if shape.high == sp.oo or shape.low == -sp.oo:
        raise divergence(shape.x, shape.high if shape.high == sp.oo else shape.low)
    sums = (
        sp.bernoulli(k + 1, shape.high + 1) - sp.bernoulli(k + 1, shape.low) for k in range(len(polynomial))
    )
    total = sp.Add(*(c * total / (k + 1) for k, (c, total) in enumerate(zip(polynomial, sums, strict=True))))
    return Total((factored(total),), "sum")


def _by_zeta(shape: Shape) -> Total | None:
    """Sums to infinity of (x + c)⁻ˢ, and of ratios of polynomials by their partial fractions."""
    x, low = shape.x, shape.low
    if shape.high != sp.oo or low == -sp.oo or shape.exponent:
        return None
    lines = shape.lines()
    if len(lines) == 1 and shape.fits(powers=lines):
        ((base, (root, _)),) = lines.items()
        if holds(positive(low - root)):
            require(positive(-1 - shape.power(base)), divergence(x, sp.oo))
            return Total((_zeta(-shape.power(base), low - root, low - root),), "zeta")
    fraction = as_rational_function(_without_gammas(shape), x)
    if fraction is None:
        return None
    top, bottom = fraction
    if top.degree() > bottom.degree() - 2:
        raise divergence(x, sp.oo)
    poles = bottom.roots()
    if sum(times for _, times in poles) < bottom.degree() or not all(
        holds(positive(low - from_flint(r))) for r, _ in poles
    ):
        return None
    addends, nearest = [], low - from_flint(max(root for root, _ in poles))
    for root, times in poles:
        shift, power = fmpq_poly([root, 1]), fmpq_poly([0, 1]) ** times
        series = top(shift) * (bottom(shift) // power).xgcd(power)[1] % power
        addends += [
            from_flint(series[times - s]) * _zeta(sp.Integer(s), low - from_flint(root), nearest)
            for s in range(1, times + 1)
        ]
    return Total((sp.expand_mul(sp.Add(*addends)),), "zeta")


def _without_gammas(shape: Shape) -> Any:
    """The kernel with Γ(x + c) as a polynomial times one common Γ, which has to cancel."""
    shifts = {argument: separate(argument, [shape.x]) for argument in shape.gammas}
    if sum(shape.gammas.values()) != 0 or not all(
        set(p) <= {ONE, shape.x} and p[shape.x] == 1 for p in shifts.values()
    ):
        return shape.kernel
    offsets = {argument: parts.get(ONE, ZERO) for argument, parts in shifts.items()}
    if not all(c.is_Integer and abs(c) < 2000 for c in offsets.values()):
        return shape.kernel
    least = min(offsets.values(), default=0)
    rising = [
        (shape.x + k) ** shape.gammas[argument] for argument, c in offsets.items() for k in range(least, c)
    ]
    return sp.Mul(*rising, *(base**power for base, power in (shape.powers | shape.others).items()))


def _zeta(s: Any, start: Any, anchor: Any) -> Any:
    """Σ (start + k)⁻ˢ, by way of the sum from `anchor`, so that sums which telescope come out rational.

    For s = 1 it leaves out the infinite part, which cancels in a convergent sum.
    """
    anchor = ONE if anchor.is_Integer and anchor <= 12 else anchor
    steps = start - anchor
    if not (s.is_Integer and anchor.is_Rational and steps.is_Integer and steps < limits.DEGREE):
        anchor, steps = start, 0
    whole = -Digamma(anchor) if s == 1 else sp.zeta(s) if anchor == 1 else HurwitzZeta(s, anchor)
    return whole - from_flint(columns.total([to_flint(anchor + k) ** -int(s) for k in range(steps)]))


def _as_hypergeometric(shape: Shape) -> Total | None:
    """A series whose ratio of terms is a rational function is its first term times a pFq."""
    if shape.high != sp.oo or not shape.low.is_Integer or shape.kernel.free_symbols != {shape.x}:
        return None
    match shape.gamma_factors():
        case above, below, [], [] if all(holds(positive(c + shape.low)) for c in (*above, *below)):
            if len(above) < len(below) or (len(above) == len(below) and holds(positive(1 - shape.ratio))):
                tops, bottoms = [*(c + shape.low for c in above), ONE], [c + shape.low for c in below]
                first = shape.kernel.xreplace({shape.x: shape.low})
                return Total((first * hypergeometric(tops, bottoms, shape.ratio),), "special-function")
    return None


def numerical_sum(shape: Shape) -> Total:
    x, kernel = shape.x, shape.kernel
    if shape.low.is_infinite and shape.high.is_infinite:
        halves = Series.of(kernel, x, ZERO, sp.oo), Series.of(kernel.xreplace({x: -x}), x, ONE, sp.oo)
        return Total(halves, "series")
    if shape.low.is_infinite:
        return Total((Series.of(kernel.xreplace({x: -x}), x, -shape.high, sp.oo),), "series")
    if shape.low.is_number and not shape.low.is_Integer:
        raise IntractableError(f"cannot tell where the sum over {pretty(x)} starts")
    return Total((Series.of(kernel, x, shape.low, shape.high),), "series")
