"""(1 + (x − μ)²/(νσ²))^(−(ν + 1)/2) / (σ √ν B(ν/2, 1/2)), on the real line."""

from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import ONE, coefficients
from symbayes.algebra.shapes import Shape
from symbayes.algebra.signs import sign
from symbayes.algebra.special import CompleteBeta, StudentPhi, power, sqrt
from symbayes.algebra.tidy import neat
from symbayes.distributions.kernels import Match
from symbayes.distributions.parameters import POSITIVE, REAL, Parameter
from symbayes.distributions.univariate import Univariate


class StudentT(Univariate):
    nu = Parameter("df", POSITIVE, ("nu",))
    mu = Parameter("location", REAL, ("mu", "loc"), default=0)
    sigma = Parameter("scale", POSITIVE, ("sigma",), default=1)
    nicknames = ("Student", "t")
    symmetric = True

    def density(self, x: Any) -> Any:
        nu, mu, sigma = self.args
        return (1 + (x - mu) ** 2 / (nu * sigma**2)) ** (-(nu + 1) / 2) / (
            sigma * sqrt(nu) * CompleteBeta(nu / 2, ONE / 2)
        )

    def support(self) -> tuple[Any, Any]:
        return -sp.oo, sp.oo

    @classmethod
    def recognise(cls, shape: Shape) -> Match | None:
        if len(shape.powers) != 1 or not shape.fits(powers=shape.powers):
            return None
        ((base, exponent),) = shape.powers.items()
        match coefficients(base, shape.x, most=2):
            case [c, b, 1] if sign(spread := neat(c - b**2 / 4)) not in (0, -1) and sign(
                nu := -2 * exponent - 1
            ) not in (0, -1):
                integral = CompleteBeta(nu / 2, ONE / 2) * power(spread, -nu / 2)
                letters = cls.nu.letter, cls.mu.letter, cls.sigma.letter
                readings = {letters[0] + 1: nu + 1, letters[1]: -b / 2, letters[0] * letters[2] ** 2: spread}
                return Match(cls.unchecked(nu, -b / 2, sqrt(spread / nu)), integral, readings)
        return None

    def lower_tail(self, x: Any) -> Any:
        return StudentPhi((x - self.mu) / self.sigma, self.nu)

    def upper_tail(self, x: Any) -> Any:
        return StudentPhi((self.mu - x) / self.sigma, self.nu)

    def moments_below(self) -> Any:
        return self.nu

    def mean_formula(self) -> Any:
        return self.mu

    def variance_formula(self) -> Any:
        return self.sigma**2 * self.nu / (self.nu - 2)

    def mode_formula(self) -> Any:
        return self.mu
