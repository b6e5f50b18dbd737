"""β^α x^(α − 1) exp(−βx) / Γ(α), on [0, ∞)."""

from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import ZERO
from symbayes.algebra.shapes import Shape
from symbayes.algebra.special import CompleteGamma, GammaP, GammaQ, power
from symbayes.distributions.kernels import Match
from symbayes.distributions.parameters import POSITIVE, Parameter, reciprocal
from symbayes.distributions.univariate import Univariate


class Gamma(Univariate):
    alpha = Parameter("shape", POSITIVE, ("alpha", "a", "k"))
    beta = Parameter("rate", POSITIVE, ("beta", "b", "lambda"), {"scale": reciprocal("theta")})
    topic = "gamma"
    nicknames = ("Ga", "Gam", "Erlang")

    def density(self, x: Any) -> Any:
        alpha, beta = self.args
        return power(beta, alpha) * x ** (alpha - 1) * sp.exp(-beta * x) / CompleteGamma(alpha)

    def support(self) -> tuple[Any, Any]:
        return ZERO, sp.oo

    @classmethod
    def recognise(cls, shape: Shape) -> Match | None:
        x = shape.x
        if not shape.exponent or not shape.fits(powers=[x], features=[x]):
            return None
        alpha, beta = shape.power(x) + 1, -shape.coefficient(x)
        readings = {cls.alpha.letter - 1: alpha - 1, cls.beta.letter: beta}
        return Match(cls.unchecked(alpha, beta), CompleteGamma(alpha) * power(beta, -alpha), readings)

    def lower_tail(self, x: Any) -> Any:
        return GammaP(self.alpha, self.beta * x)

    def upper_tail(self, x: Any) -> Any:
        return GammaQ(self.alpha, self.beta * x)

    def mean_formula(self) -> Any:
        return self.alpha / self.beta

    def variance_formula(self) -> Any:
        return self.alpha / self.beta**2

    def moment_formula(self, order: int) -> Any:
        return CompleteGamma(self.alpha + order) / (CompleteGamma(self.alpha) * self.beta**order)

    def mode_formula(self) -> Any:
        return (self.alpha - 1) / self.beta

    def quantile_formula(self, q: Any) -> Any:
        return -sp.log(1 - q) / self.beta if self.alpha == 1 else None
