"""C(n, x) B(a + x, b + n − x) / B(a, b), on 0, …, n: the predictive of a binomial count."""

from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import ZERO
from symbayes.algebra.shapes import Shape
from symbayes.algebra.special import Choose, CompleteBeta, CompleteGamma, Factorial
from symbayes.distributions.kernels import Match
from symbayes.distributions.parameters import COUNT, POSITIVE, Parameter
from symbayes.distributions.univariate import Discrete


class BetaBinomial(Discrete):
    n = Parameter("n", COUNT, ("trials",))
    a = Parameter("a", POSITIVE, ("alpha",))
    b = Parameter("b", POSITIVE, ("beta",))

    def density(self, x: Any) -> Any:
        n, a, b = self.args
        return Choose(n, x) * CompleteBeta(a + x, b + n - x) / CompleteBeta(a, b)

    def support(self) -> tuple[Any, Any]:
        return ZERO, self.n

    @classmethod
    def recognise(cls, shape: Shape) -> Match | None:
        n = shape.high
        match not shape.exponent and n.is_finite and shape.gamma_factors(below=[1], falling_below=[n + 1]):
            case [a], [], [end], [] if (a, end) != (1, n + 1):
                b = end - n
                integral = CompleteBeta(a, b) * CompleteGamma(a + b + n) / Factorial(n)
                return Match(
                    cls.unchecked(n, a, b), integral, {cls.n.letter: n, cls.a.letter: a, cls.b.letter: b}
                )
        return None

    def factorial_moment(self, order: int) -> Any:
        return sp.ff(self.n, order) * sp.rf(self.a, order) / sp.rf(self.a + self.b, order)

    def variance_formula(self) -> Any:
        n, a, b = self.args
        return n * a * b * (a + b + n) / ((a + b) ** 2 * (a + b + 1))
