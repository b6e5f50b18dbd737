"""β^α x^(−α − 1) exp(−β/x) / Γ(α), on (0, ∞)."""

from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import ZERO
from symbayes.algebra.shapes import Shape
from symbayes.algebra.special import CompleteGamma, GammaP, GammaQ, power
from symbayes.distributions.kernels import Match
from symbayes.distributions.parameters import POSITIVE, Parameter
from symbayes.distributions.univariate import Univariate


class InverseGamma(Univariate):
    alpha = Parameter("shape", POSITIVE, ("alpha", "a"))
    beta = Parameter("scale", POSITIVE, ("beta", "b"))
    nicknames = ("InvGamma", "IG")

    def density(self, x: Any) -> Any:
        alpha, beta = self.args
        return power(beta, alpha) * x ** (-alpha - 1) * sp.exp(-beta / x) / CompleteGamma(alpha)

    def support(self) -> tuple[Any, Any]:
        return ZERO, sp.oo

    @classmethod
    def recognise(cls, shape: Shape) -> Match | None:
        x = shape.x
        if not shape.exponent or not shape.fits(powers=[x], features=[1 / x]):
            return None
        alpha, beta = -shape.power(x) - 1, -shape.coefficient(1 / x)
        readings = {cls.alpha.letter + 1: alpha + 1, cls.beta.letter: beta}
        return Match(cls.unchecked(alpha, beta), CompleteGamma(alpha) * power(beta, -alpha), readings)

    def lower_tail(self, x: Any) -> Any:
        return GammaQ(self.alpha, self.beta / x)

    def upper_tail(self, x: Any) -> Any:
        return GammaP(self.alpha, self.beta / x)

    def moments_below(self) -> Any:
        return self.alpha

    def mean_formula(self) -> Any:
        return self.beta / (self.alpha - 1)

    def variance_formula(self) -> Any:
        return self.beta**2 / ((self.alpha - 1) ** 2 * (self.alpha - 2))

    def mode_formula(self) -> Any:
        return self.beta / (self.alpha + 1)
