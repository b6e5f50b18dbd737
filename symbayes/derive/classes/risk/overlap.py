"""The overlap ∫ min(π₁ p₁, π₂ p₂) dx of two Gaussians with different covariances, in any dimension.

For positive a and b, min(a, b) is the integral of aˢ b¹⁻ˢ / (2πi s (1 − s)) up the line Re s = ½. The
integral of p₁ˢ p₂¹⁻ˢ over x has a closed form, so one integral over s is left. Its singularities are all
real, so the line may lean to whichever side makes the integrand decay.
"""

from typing import Any

import sympy as sp
from flint import acb, arb, arb_poly, ctx, fmpq_mat, fmpq_poly

from symbayes.algebra.balls import UNDEFINED, numeric_sign
from symbayes.algebra.signs import real_roots
from symbayes.core.limits import check_time
from symbayes.core.numbers import from_flint, to_flint
from symbayes.derive.classes import theory
from symbayes.derive.classes.risk.missed import Missed, height, integral
from symbayes.notation.display import Across, applied

_GUARD_BITS = 32
_S = fmpq_poly([0, 1])


class Overlap(Missed):
    """`Overlap(π₁, π₂, μ₁ − μ₂, Σ₁, Σ₂)`, all rational."""

    is_positive = True  # pyright: ignore

    def notation(self) -> Any:
        return Across("integral", applied("min", height(1), height(2)), theory.X)

    def compute(self, bits: int) -> arb:
        with ctx.workprec(bits + _GUARD_BITS):
            return _Contour(*self.args).value(bits)


class _Contour:
    """π₁ˢ π₂¹⁻ˢ ∫ p₁ˢ p₂¹⁻ˢ dx = π₂ exp(odds · s + s (s − 1) distance(s)/2) / Π √(1 − s/root).

    Here distance(s) = gapᵀ ((1 − s) Σ₁ + s Σ₂)⁻¹ gap = level + Σ share/(1 − s/pole), with no negative
    level or share. In that form its terms do not cancel, however alike the covariances are.
    """

    def __init__(self, first: Any, second: Any, gap: Any, one: Any, two: Any) -> None:
        gap, one, two = (fmpq_mat(m.rows, m.cols, list(map(to_flint, m))) for m in (gap, one, two))
        bottom = _determinant(one, two - one)
        top = _determinant(one + gap * gap.transpose(), two - one) - bottom  # the matrix determinant lemma
        self.roots = [root for factor, count in bottom.factor()[1] for root in real_roots(factor) * count]
        top, bottom = top // (common := top.gcd(bottom)), bottom // common
        with ctx.workprec(2 * ctx.prec + bottom.numer().height_bits()):
            self.poles = [
                (pole, -_at(top, pole) / (pole * _at(bottom.derivative(), pole)))
                for pole in real_roots(bottom)
            ]
        ratio = to_flint(first / second) ** 2 * two.det() / one.det()
        self.scale, self.level, self.odds = (
            arb(to_flint(second)),
            arb((top // bottom)[0]),
            arb(ratio).log() / 2,
        )
        # Far out the exponent is level · s²/2 + slope · s + O(1).
        slope = (_S * (_S - 1) * top / 2 // bottom)[1]
        lean = -(numeric_sign(from_flint(slope) + sp.log(from_flint(ratio)) / 2) or 0)
        self.slope, self.direction = slope + self.odds, acb(lean / 2, 1)

    def height(self, s: acb, analytic: bool = False) -> acb:
        distance = sum((share / (1 - s / pole) for pole, share in self.poles), acb(self.level))
        value = self.scale * (s * (self.odds + (s - 1) * distance / 2)).exp() / (s * (1 - s))
        for root in self.roots:
            value *= (1 - s / root).rsqrt(analytic=analytic)
        return value if value.is_finite() else UNDEFINED

    def tail(self, far: arb) -> arb:
        """A bound on the integral beyond Im s = far, where |s (1 − s)| ≥ (Im s)² and Re s² < 0."""
        if not all(abs(root) < far for root in self.roots):
            return arb.pos_inf()
        inverse = acb(arb(0, 1 / far), arb(0, 1 / far))
        rest = sum((share * p * (1 - p) / (1 - p * inverse) for p, share in self.poles), acb(0)) / 2
        return 2 * self.scale * (self.slope * (0.5 + self.direction.real * far) + rest.real).exp() / far

    def value(self, bits: int) -> arb:
        def along(u: acb, analytic: bool) -> acb:
            return self.height(0.5 + self.direction * u.sinh(), analytic) * self.direction * u.cosh()

        tolerance, reach = abs(self.height(acb(0.5))).lower() * arb(2) ** -(bits + 16), 2
        while not (rest := self.tail(arb(reach).sinh())) < tolerance:
            check_time()
            reach += 1 + reach // 4
        total = integral(along, 0, reach, tolerance)
        return (total.imag + arb(0, rest.upper())) / arb.pi()


def _at(polynomial: fmpq_poly, x: arb) -> arb:
    return arb_poly(list(map(arb, polynomial.coeffs())))(x)


def _determinant(start: fmpq_mat, step: fmpq_mat) -> fmpq_poly:
    """det(start + s · step), as a polynomial in s."""
    return fmpq_poly((-start.solve(step)).charpoly().coeffs()[::-1]) * start.det()
