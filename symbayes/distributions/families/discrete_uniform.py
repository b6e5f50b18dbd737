"""1/(b − a + 1), on a, …, b."""

from typing import Any

from symbayes.algebra.shapes import Shape
from symbayes.algebra.signs import Inequality, at_least
from symbayes.distributions.kernels import Match
from symbayes.distributions.parameters import INTEGER, Parameter
from symbayes.distributions.univariate import Discrete


class DiscreteUniform(Discrete):
    a = Parameter("low", INTEGER, ("a", "min"))
    b = Parameter("high", INTEGER, ("b", "max"))

    def constraints(self) -> list[tuple[Inequality, str]]:
        return [(at_least(self.b, self.a), "the low end must not be above the high end")]

    def density(self, x: Any) -> Any:
        return 1 / (self.b - self.a + 1)

    def support(self) -> tuple[Any, Any]:
        return self.a, self.b

    @classmethod
    def recognise(cls, shape: Shape) -> Match | None:
        if not shape.fits() or shape.low.is_infinite or shape.high.is_infinite:
            return None
        return Match(cls.unchecked(shape.low, shape.high), shape.high - shape.low + 1, {})

    def lower_tail(self, x: Any) -> Any:
        return (x - self.a + 1) / (self.b - self.a + 1)

    def mean_formula(self) -> Any:
        return (self.a + self.b) / 2

    def variance_formula(self) -> Any:
        return ((self.b - self.a + 1) ** 2 - 1) / 12
