"""The overlap ∫ min(π₁ p₁, π₂ p₂) dx of two Gaussians with different covariances, in any dimension.

For positive a and b, min(a, b) is the integral of aˢ b¹⁻ˢ / (2πi s (1 − s)) up the line Re s = ½. The
integral of p₁ˢ p₂¹⁻ˢ over x has a closed form, so one integral over s is left. Its singularities are all
real, so the line may lean to whichever side makes the integrand decay.
"""

from functools import lru_cache
from typing import Any

import sympy as sp
from flint import acb, acb_poly, arb, ctx, fmpq_mat, fmpq_poly

from symbayes.algebra.balls import UNDEFINED, Certified, numeric_sign
from symbayes.algebra.signs import real_roots
from symbayes.core.errors import IntractableError
from symbayes.core.limits import check_time
from symbayes.core.numbers import from_flint, to_flint
from symbayes.derive.classes import theory
from symbayes.notation.display import Across, Beside, applied

_GUARD_BITS = 32
_S = fmpq_poly([0, 1])


class Overlap(Certified, sp.Expr):
    """`Overlap(π₁, π₂, μ₁ − μ₂, Σ₁, Σ₂)`, all rational."""

    is_number = is_positive = is_commutative = True  # pyright: ignore

    def notation(self) -> Any:
        heights = (Beside(theory.letters(k)[0], applied(f"p_{k}", theory.X)) for k in (1, 2))
        return Across("integral", applied("min", *heights), theory.X)

    def enclose(self) -> arb:
        return _enclose(self, -(-ctx.prec // 64) * 64)


@lru_cache(maxsize=64)
def _enclose(overlap: Any, bits: int) -> arb:
    with ctx.workprec(bits + _GUARD_BITS):
        value = _Contour(*overlap.args).integral(bits)
    if not value.is_finite():
        raise IntractableError("cannot find certain digits for the overlap of these two classes")
    return value


class _Contour:
    """π₁ˢ π₂¹⁻ˢ ∫ p₁ˢ p₂¹⁻ˢ dx = π₂ exp(curve · s² + slope · s + top(s)/bottom(s)) / Π √(1 − s/root)."""

    def __init__(self, first: Any, second: Any, gap: Any, one: Any, two: Any) -> None:
        gap, one, two = (fmpq_mat(m.rows, m.cols, list(map(to_flint, m))) for m in (gap, one, two))
        bottom = _determinant(one, two - one)
        # gapᵀ ((1 − s) Σ₁ + s Σ₂)⁻¹ gap, by the matrix determinant lemma
        distance = _determinant(one + gap * gap.transpose(), two - one) - bottom
        whole, top = divmod(_S * (_S - 1) * distance / 2, bottom)
        top += bottom * whole[0]
        ratio = to_flint(first / second) ** 2 * two.det() / one.det()
        lean = -(numeric_sign(from_flint(whole[1]) + sp.log(from_flint(ratio)) / 2) or 0)
        self.scale, self.direction = arb(to_flint(second)), acb(lean / 2, 1)
        self.curve, self.slope = arb(whole[2]), whole[1] + arb(ratio).log() / 2
        self.top, self.bottom = ([acb(p[i]) for i in range(bottom.degree() + 1)] for p in (top, bottom))
        self.roots = [root for factor, count in bottom.factor()[1] for root in real_roots(factor) * count]

    def height(self, s: acb, analytic: bool = False) -> acb:
        check_time()
        top, bottom = (
            acb_poly(p[::-1])(1 / s) if abs(s) > 2 else acb_poly(p)(s) for p in (self.top, self.bottom)
        )
        value = self.scale * ((self.curve * s + self.slope) * s + top / bottom).exp() / (s * (1 - s))
        for root in self.roots:
            value *= (1 - s / root).rsqrt(analytic=analytic)
        return value if value.is_finite() else UNDEFINED

    def tail(self, far: arb) -> arb:
        """A bound on the integral beyond Im s = far, where |s (1 − s)| ≥ (Im s)² and Re s² < 0."""
        if not all(abs(root) < far for root in self.roots):
            return arb.pos_inf()
        inverse = acb(arb(0, 1 / far), arb(0, 1 / far))
        rest = acb_poly(self.top[::-1])(inverse) / acb_poly(self.bottom[::-1])(inverse)
        return 2 * self.scale * (self.slope / 2 + rest.real).exp() / far

    def integral(self, bits: int) -> arb:
        def along(u: acb, analytic: bool) -> acb:
            return self.height(0.5 + self.direction * u.sinh(), analytic) * self.direction * u.cosh()

        tolerance, reach = abs(self.height(acb(0.5))).lower() * arb(2) ** -(bits + 16), 2
        while not (rest := self.tail(arb(reach).sinh())) < tolerance:
            check_time()
            reach *= 2
        limits = {"eval_limit": 10**6, "depth_limit": 10**5, "use_heap": True}
        total = acb.integral(along, 0, reach, abs_tol=tolerance, rel_tol=arb(2) ** -(bits + 16), **limits)
        return (total.imag + arb(0, rest.upper())) / arb.pi()


def _determinant(start: fmpq_mat, step: fmpq_mat) -> fmpq_poly:
    """det(start + s · step), as a polynomial in s."""
    return fmpq_poly((-start.solve(step)).charpoly().coeffs()[::-1]) * start.det()
