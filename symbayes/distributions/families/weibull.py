"""(k/λ) (x/λ)^(k − 1) exp(−(x/λ)^k), on [0, ∞)."""

from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import ZERO
from symbayes.algebra.shapes import Shape
from symbayes.algebra.signs import positive, sign
from symbayes.algebra.special import CompleteGamma, power
from symbayes.algebra.terms import Region
from symbayes.distributions.kernels import Match
from symbayes.distributions.parameters import POSITIVE, Parameter
from symbayes.distributions.univariate import Univariate


class Weibull(Univariate):
    k = Parameter("shape", POSITIVE, ("k",))
    lam = Parameter("scale", POSITIVE, ("lambda",))

    def density(self, x: Any) -> Any:
        k, lam = self.args
        return k * x ** (k - 1) * sp.exp(-(x**k) / lam**k) / lam**k

    def support(self) -> tuple[Any, Any]:
        return ZERO, sp.oo

    @classmethod
    def recognise(cls, shape: Shape) -> Match | None:
        x = shape.x
        k = shape.power(x) + 1
        if (
            not shape.powers
            or not shape.exponent
            or not shape.fits(powers=[x], features=[x**k])
            or sign(rate := -shape.coefficient(x**k)) != 1
        ):
            return None
        return Match(
            cls.unchecked(k, rate ** (-1 / k)),
            1 / (k * rate),
            {cls.k.letter: k, cls.lam.letter**-cls.k.letter: rate},
        )

    def lower_tail(self, x: Any) -> Any:
        return 1 - self.upper_tail(x)

    def upper_tail(self, x: Any) -> Any:
        return sp.exp(-power(x, self.k) / power(self.lam, self.k))

    def moment_formula(self, order: int) -> Any:
        return self.lam**order * CompleteGamma(1 + order / self.k)

    def mean_formula(self) -> Any:
        return self.moment_formula(1)

    def mode_formula(self) -> Any:
        return self.lam * (1 - 1 / self.k) ** (1 / self.k)

    def peak_conditions(self) -> Region:
        return (positive(self.k - 1),)

    def quantile_formula(self, q: Any) -> Any:
        return self.lam * (-sp.log(1 - q)) ** (1 / self.k)
