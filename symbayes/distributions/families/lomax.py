"""α λ^α / (x + λ)^(α + 1), on [0, ∞): the predictive of an exponential draw."""

from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import ZERO
from symbayes.algebra.shapes import Shape
from symbayes.algebra.special import power
from symbayes.algebra.terms import Region
from symbayes.distributions.kernels import Match
from symbayes.distributions.parameters import POSITIVE, Parameter
from symbayes.distributions.univariate import Univariate


class Lomax(Univariate):
    alpha = Parameter("shape", POSITIVE, ("alpha",))
    lam = Parameter("scale", POSITIVE, ("lambda",))

    def density(self, x: Any) -> Any:
        alpha, lam = self.args
        return alpha * power(lam, alpha) / (x + lam) ** (alpha + 1)

    def support(self) -> tuple[Any, Any]:
        return ZERO, sp.oo

    @classmethod
    def recognise(cls, shape: Shape) -> Match | None:
        match list(shape.lines().items()):
            case [(base, (root, 1))] if root != 0 and shape.fits(powers=[base]):
                alpha = -shape.power(base) - 1
                readings = {cls.alpha.letter + 1: alpha + 1, cls.lam.letter: -root}
                return Match(cls.unchecked(alpha, -root), power(-root, -alpha) / alpha, readings)
        return None

    def lower_tail(self, x: Any) -> Any:
        return 1 - self.upper_tail(x)

    def upper_tail(self, x: Any) -> Any:
        return power(self.lam / (x + self.lam), self.alpha)

    def moments_below(self) -> Any:
        return self.alpha

    def mean_formula(self) -> Any:
        return self.lam / (self.alpha - 1)

    def variance_formula(self) -> Any:
        return self.alpha * self.lam**2 / ((self.alpha - 1) ** 2 * (self.alpha - 2))

    def mode_formula(self) -> Any:
        return ZERO

    def peak_conditions(self) -> Region:
        return ()

    def quantile_formula(self, q: Any) -> Any:
        return self.lam * ((1 - q) ** (-1 / self.alpha) - 1)
