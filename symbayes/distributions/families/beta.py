"""x^(a − 1) (1 − x)^(b − 1) / B(a, b), on [0, 1]."""

from typing import Any

from symbayes.algebra.polynomials import ONE, ZERO
from symbayes.algebra.shapes import Shape
from symbayes.algebra.signs import positive
from symbayes.algebra.special import BetaRatio, CompleteBeta
from symbayes.algebra.terms import Region
from symbayes.distributions.kernels import Match
from symbayes.distributions.parameters import POSITIVE, Parameter
from symbayes.distributions.univariate import Univariate


class Beta(Univariate):
    a = Parameter("a", POSITIVE, ("alpha",))
    b = Parameter("b", POSITIVE, ("beta",))

    def density(self, x: Any) -> Any:
        return x ** (self.a - 1) * (1 - x) ** (self.b - 1) / CompleteBeta(self.a, self.b)

    def support(self) -> tuple[Any, Any]:
        return ZERO, ONE

    @classmethod
    def recognise(cls, shape: Shape) -> Match | None:
        x = shape.x
        if not shape.powers or not shape.fits(powers=[x, 1 - x]):
            return None
        p, q = shape.power(x), shape.power(1 - x)
        readings = {cls.a.letter - 1: p, cls.b.letter - 1: q}
        return Match(cls.unchecked(p + 1, q + 1), CompleteBeta(p + 1, q + 1), readings)

    def lower_tail(self, x: Any) -> Any:
        return BetaRatio(x, self.a, self.b)

    def upper_tail(self, x: Any) -> Any:
        return BetaRatio(1 - x, self.b, self.a)

    def mean_formula(self) -> Any:
        return self.a / (self.a + self.b)

    def variance_formula(self) -> Any:
        a, b = self.args
        return a * b / ((a + b) ** 2 * (a + b + 1))

    def moment_formula(self, order: int) -> Any:
        return CompleteBeta(self.a + order, self.b) / CompleteBeta(self.a, self.b)

    def mode_formula(self) -> Any:
        return (self.a - 1) / (self.a + self.b - 2)

    def peak_conditions(self) -> Region:
        return positive(self.a - 1), positive(self.b - 1)
