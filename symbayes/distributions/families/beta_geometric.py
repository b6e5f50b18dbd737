"""B(a + 1, b + x − 1) / B(a, b), on 1, 2, …: the trials up to a success whose chance is Beta(a, b)."""

from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import ONE
from symbayes.algebra.shapes import Shape
from symbayes.algebra.special import CompleteBeta, CompleteGamma
from symbayes.distributions.kernels import Match
from symbayes.distributions.parameters import POSITIVE, Parameter
from symbayes.distributions.univariate import Discrete


class BetaGeometric(Discrete):
    a = Parameter("a", POSITIVE, ("alpha",))
    b = Parameter("b", POSITIVE, ("beta",))

    def density(self, x: Any) -> Any:
        return CompleteBeta(self.a + 1, self.b + x - 1) / CompleteBeta(self.a, self.b)

    def support(self) -> tuple[Any, Any]:
        return ONE, sp.oo

    @classmethod
    def recognise(cls, shape: Shape) -> Match | None:
        match not shape.exponent and shape.low == 1 and shape.gamma_factors():
            case [start], [end], [], []:
                a, b = end - start - 1, start + 1
                integral = CompleteBeta(a, b) / CompleteGamma(a + 1)
                return Match(cls.unchecked(a, b), integral, {cls.a.letter: a, cls.b.letter: b})
        return None

    def lower_tail(self, x: Any) -> Any:
        return 1 - CompleteBeta(self.a, self.b + x) / CompleteBeta(self.a, self.b)

    def moments_below(self) -> Any:
        return self.a

    def factorial_moment(self, order: int) -> Any:
        return (
            sp.factorial(order)
            * CompleteBeta(self.a - order, self.b + order - 1)
            / CompleteBeta(self.a, self.b)
        )

    def mean_formula(self) -> Any:
        return (self.a + self.b - 1) / (self.a - 1)
