"""exp(−(x − μ)²/(2σ²)) / √(2πσ²), on the real line."""

from typing import Any

import sympy as sp

from symbayes.algebra.shapes import Shape
from symbayes.algebra.special import InversePhi, Phi, exponential, sqrt
from symbayes.core.numbers import exact
from symbayes.distributions.families.multivariate_normal import MultivariateNormal
from symbayes.distributions.kernels import Match
from symbayes.distributions.parameters import POSITIVE, REAL, SPREADS, Parameter
from symbayes.distributions.univariate import Univariate


class Normal(Univariate):
    """With a vector for its mean, this gives a `MultivariateNormal`."""

    mu = Parameter("mean", REAL, ("mu", "location", "loc"))
    sigma2 = Parameter("variance", POSITIVE, ("var",), SPREADS, squared=True)
    topic = "normal"
    nicknames = ("N", "Gaussian")
    symmetric = True

    def __new__(cls, *positional: Any, **named: Any) -> Any:
        if any(exact(value).is_Matrix for value in (*positional, *named.values())):
            return MultivariateNormal(*positional, **named)
        return super().__new__(cls, *positional, **named)

    def density(self, x: Any) -> Any:
        return sp.Mul(*self.factors(x))

    def factors(self, x: Any) -> tuple[Any, ...]:
        square = sp.Pow(x - self.mu, 2, evaluate=not x.free_symbols)
        return 1 / sqrt(2 * sp.pi * self.sigma2), exponential(-square / (2 * self.sigma2))

    def support(self) -> tuple[Any, Any]:
        return -sp.oo, sp.oo

    @classmethod
    def recognise(cls, shape: Shape) -> Match | None:
        x = shape.x
        if x**2 not in shape.exponent or not shape.fits(features=[x, x**2]):
            return None
        precision, pull = -2 * shape.coefficient(x**2), shape.coefficient(x)
        integral = sqrt(2 * sp.pi) / sqrt(precision) * exponential(pull**2 / (2 * precision))
        readings = {1 / cls.sigma2.letter: precision, cls.mu.letter / cls.sigma2.letter: pull}
        return Match(cls.unchecked(pull / precision, 1 / precision), integral, readings)

    def lower_tail(self, x: Any) -> Any:
        return Phi((x - self.mu) / sqrt(self.sigma2))

    def upper_tail(self, x: Any) -> Any:
        return Phi((self.mu - x) / sqrt(self.sigma2))

    def mean_formula(self) -> Any:
        return self.mu

    def variance_formula(self) -> Any:
        return self.sigma2

    def mode_formula(self) -> Any:
        return self.mu

    def quantile_formula(self, q: Any) -> Any:
        return self.mu + sqrt(self.sigma2) * InversePhi(q)
