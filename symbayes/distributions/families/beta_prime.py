"""s^b x^(a − 1) / (B(a, b) (x + s)^(a + b)), on [0, ∞): the law of odds, and of a ratio of Gammas."""

from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import ZERO
from symbayes.algebra.shapes import Shape
from symbayes.algebra.special import BetaRatio, CompleteBeta, power
from symbayes.distributions.kernels import Match
from symbayes.distributions.parameters import POSITIVE, Parameter
from symbayes.distributions.univariate import Univariate


class BetaPrime(Univariate):
    a = Parameter("a", POSITIVE, ("alpha",))
    b = Parameter("b", POSITIVE, ("beta",))
    s = Parameter("scale", POSITIVE, default=1)

    def density(self, x: Any) -> Any:
        a, b, s = self.args
        return power(s, b) * x ** (a - 1) / (CompleteBeta(a, b) * (x + s) ** (a + b))

    def support(self) -> tuple[Any, Any]:
        return ZERO, sp.oo

    @classmethod
    def recognise(cls, shape: Shape) -> Match | None:
        x = shape.x
        match [(base, line) for base, line in shape.lines().items() if base != x]:
            case [(base, (root, 1))] if x in shape.powers and shape.fits(powers=[x, base]):
                a = shape.power(x) + 1
                b = -shape.power(base) - a
                readings = {cls.a.letter - 1: a - 1, cls.a.letter + cls.b.letter: a + b, cls.s.letter: -root}
                return Match(cls.unchecked(a, b, -root), CompleteBeta(a, b) * power(-root, -b), readings)
        return None

    def lower_tail(self, x: Any) -> Any:
        return BetaRatio(x / (x + self.s), self.a, self.b)

    def upper_tail(self, x: Any) -> Any:
        return BetaRatio(self.s / (x + self.s), self.b, self.a)

    def moments_below(self) -> Any:
        return self.b

    def mean_formula(self) -> Any:
        return self.s * self.a / (self.b - 1)

    def variance_formula(self) -> Any:
        a, b, s = self.args
        return s**2 * a * (a + b - 1) / ((b - 1) ** 2 * (b - 2))

    def mode_formula(self) -> Any:
        return self.s * (self.a - 1) / (self.b + 1)
