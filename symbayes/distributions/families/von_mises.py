"""exp(κ cos(x − μ)) / (2π I₀(κ)), on [−π, π]: a normal distribution for angles."""

from typing import Any

import sympy as sp

from symbayes.algebra.shapes import Shape
from symbayes.algebra.special import sqrt
from symbayes.distributions.kernels import Match
from symbayes.distributions.parameters import POSITIVE, REAL, Parameter
from symbayes.distributions.univariate import Univariate


class VonMises(Univariate):
    mu = Parameter("direction", REAL, ("mu", "location"))
    kappa = Parameter("concentration", POSITIVE, ("kappa",))

    def density(self, x: Any) -> Any:
        return sp.exp(self.kappa * sp.cos(x - self.mu)) / (2 * sp.pi * sp.besseli(0, self.kappa))

    def support(self) -> tuple[Any, Any]:
        return -sp.pi, sp.pi

    @classmethod
    def recognise(cls, shape: Shape) -> Match | None:
        if (shape.low, shape.high) != (-sp.pi, sp.pi) or not shape.exponent:
            return None
        waves = [sp.cos(shape.x), sp.sin(shape.x)]
        if not shape.fits(features=waves):
            return None
        c, s = map(shape.coefficient, waves)
        kappa, (mu, size) = sqrt(c**2 + s**2), cls.in_letters().args
        integral = 2 * sp.pi * sp.besseli(0, kappa)
        return Match(
            cls.unchecked(sp.atan2(s, c), kappa), integral, {size * sp.cos(mu): c, size * sp.sin(mu): s}
        )

    def mode_formula(self) -> Any:
        return self.mu
