"""α m^α / x^(α + 1), on [m, ∞)."""

from typing import Any

import sympy as sp

from symbayes.algebra.shapes import Shape
from symbayes.algebra.signs import sign
from symbayes.algebra.special import power
from symbayes.algebra.terms import Region
from symbayes.distributions.kernels import Match
from symbayes.distributions.parameters import POSITIVE, Parameter
from symbayes.distributions.univariate import Univariate


class Pareto(Univariate):
    m = Parameter("scale", POSITIVE, ("xm", "x_m", "minimum"))
    alpha = Parameter("shape", POSITIVE, ("alpha",))

    def density(self, x: Any) -> Any:
        return self.alpha * power(self.m, self.alpha) / x ** (self.alpha + 1)

    def support(self) -> tuple[Any, Any]:
        return self.m, sp.oo

    @classmethod
    def recognise(cls, shape: Shape) -> Match | None:
        if not shape.powers or not shape.fits(powers=[shape.x]) or sign(shape.low) != 1:
            return None
        alpha = -shape.power(shape.x) - 1
        readings = {cls.alpha.letter + 1: alpha + 1, cls.m.letter: shape.low}
        return Match(cls.unchecked(shape.low, alpha), power(shape.low, -alpha) / alpha, readings)

    def lower_tail(self, x: Any) -> Any:
        return 1 - self.upper_tail(x)

    def upper_tail(self, x: Any) -> Any:
        return power(self.m / x, self.alpha)

    def moments_below(self) -> Any:
        return self.alpha

    def mean_formula(self) -> Any:
        return self.alpha * self.m / (self.alpha - 1)

    def variance_formula(self) -> Any:
        return self.alpha * self.m**2 / ((self.alpha - 1) ** 2 * (self.alpha - 2))

    def mode_formula(self) -> Any:
        return self.m

    def peak_conditions(self) -> Region:
        return ()

    def quantile_formula(self, q: Any) -> Any:
        return self.m / (1 - q) ** (1 / self.alpha)
