"""1/(b − a), on [a, b]."""

from typing import Any

from symbayes.algebra.shapes import Shape
from symbayes.algebra.signs import Inequality, positive
from symbayes.distributions.kernels import Match
from symbayes.distributions.parameters import REAL, Parameter
from symbayes.distributions.univariate import Univariate


class Uniform(Univariate):
    a = Parameter("low", REAL, ("a", "min"))
    b = Parameter("high", REAL, ("b", "max"))
    nicknames = ("U", "Unif")

    def constraints(self) -> list[tuple[Inequality, str]]:
        return [(positive(self.b - self.a), "the low end must be below the high end")]

    def density(self, x: Any) -> Any:
        return 1 / (self.b - self.a)

    def support(self) -> tuple[Any, Any]:
        return self.a, self.b

    @classmethod
    def recognise(cls, shape: Shape) -> Match | None:
        if not shape.fits() or shape.low.is_infinite or shape.high.is_infinite:
            return None
        return Match(cls.unchecked(shape.low, shape.high), shape.high - shape.low, {})

    def lower_tail(self, x: Any) -> Any:
        return (x - self.a) / (self.b - self.a)

    def mean_formula(self) -> Any:
        return (self.a + self.b) / 2

    def variance_formula(self) -> Any:
        return (self.b - self.a) ** 2 / 12

    def quantile_formula(self, q: Any) -> Any:
        return self.a + q * (self.b - self.a)
