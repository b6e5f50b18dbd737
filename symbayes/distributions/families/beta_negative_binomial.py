"""The failures before the r-th success, when the chance of success is Beta(a, b)."""

from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import ZERO
from symbayes.algebra.shapes import Shape
from symbayes.algebra.special import CompleteBeta, CompleteGamma, Factorial
from symbayes.distributions.kernels import Match
from symbayes.distributions.parameters import POSITIVE, Parameter
from symbayes.distributions.univariate import Discrete


class BetaNegativeBinomial(Discrete):
    r = Parameter("r", POSITIVE)
    a = Parameter("a", POSITIVE, ("alpha",))
    b = Parameter("b", POSITIVE, ("beta",))

    def density(self, x: Any) -> Any:
        r, a, b = self.args
        return (
            CompleteGamma(x + r)
            / (CompleteGamma(r) * Factorial(x))
            * CompleteBeta(a + r, b + x)
            / CompleteBeta(a, b)
        )

    def support(self) -> tuple[Any, Any]:
        return ZERO, sp.oo

    @classmethod
    def recognise(cls, shape: Shape) -> Match | None:
        match not shape.exponent and shape.gamma_factors(below=[1]):
            case [r, b], [end], [], []:  # the law is the same with r and b swapped
                a = end - r - b
                integral = CompleteBeta(a, b) * CompleteGamma(r) / CompleteGamma(a + r)
                return Match(
                    cls.unchecked(r, a, b), integral, {cls.r.letter: r, cls.a.letter: a, cls.b.letter: b}
                )
        return None

    def moments_below(self) -> Any:
        return self.a

    def factorial_moment(self, order: int) -> Any:
        return sp.rf(self.r, order) * sp.rf(self.b, order) / sp.ff(self.a - 1, order)
