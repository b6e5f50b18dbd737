"""The law of exp(Y), where Y is Normal(μ, σ²)."""

from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import ZERO
from symbayes.algebra.shapes import Shape
from symbayes.algebra.special import InversePhi, Phi, sqrt
from symbayes.distributions.kernels import Match
from symbayes.distributions.parameters import POSITIVE, REAL, SPREADS, Parameter
from symbayes.distributions.univariate import Univariate


class LogNormal(Univariate):
    mu = Parameter("mu", REAL)
    sigma2 = Parameter("variance", POSITIVE, ("var",), SPREADS, squared=True)
    topic = "normal"

    def density(self, x: Any) -> Any:
        return sp.exp(-((sp.log(x) - self.mu) ** 2) / (2 * self.sigma2)) / (x * sqrt(2 * sp.pi * self.sigma2))

    def support(self) -> tuple[Any, Any]:
        return ZERO, sp.oo

    @classmethod
    def recognise(cls, shape: Shape) -> Match | None:
        x, log = shape.x, sp.log(shape.x) if shape.exponent else None
        if log is None or not shape.fits(powers=[x], features=[log**2]):
            return None
        precision, pull = -2 * shape.coefficient(log**2), shape.power(x) + 1
        integral = sqrt(2 * sp.pi / precision) * sp.exp(pull**2 / (2 * precision))
        readings = {1 / cls.sigma2.letter: precision, cls.mu.letter / cls.sigma2.letter: pull}
        return Match(cls.unchecked(pull / precision, 1 / precision), integral, readings)

    def lower_tail(self, x: Any) -> Any:
        return Phi((sp.log(x) - self.mu) / sqrt(self.sigma2))

    def upper_tail(self, x: Any) -> Any:
        return Phi((self.mu - sp.log(x)) / sqrt(self.sigma2))

    def mean_formula(self) -> Any:
        return sp.exp(self.mu + self.sigma2 / 2)

    def variance_formula(self) -> Any:
        return (sp.exp(self.sigma2) - 1) * sp.exp(2 * self.mu + self.sigma2)

    def mode_formula(self) -> Any:
        return sp.exp(self.mu - self.sigma2)

    def quantile_formula(self, q: Any) -> Any:
        return sp.exp(self.mu + sqrt(self.sigma2) * InversePhi(q))
