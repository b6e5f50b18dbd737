"""C(n, x) p^x (1 − p)^(n − x), on 0, …, n."""

from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import ZERO
from symbayes.algebra.shapes import Shape
from symbayes.algebra.special import BetaRatio, Choose, Factorial
from symbayes.algebra.tidy import neat
from symbayes.distributions.kernels import Match
from symbayes.distributions.parameters import COUNT, PROBABILITY, Parameter
from symbayes.distributions.univariate import Discrete


class Binomial(Discrete):
    n = Parameter("n", COUNT, ("trials", "size"))
    p = Parameter("p", PROBABILITY)
    nicknames = ("Bin", "Binom")

    def density(self, x: Any) -> Any:
        return Choose(self.n, x) * self.p**x * (1 - self.p) ** (self.n - x)

    def support(self) -> tuple[Any, Any]:
        return ZERO, self.n

    @classmethod
    def recognise(cls, shape: Shape) -> Match | None:
        match shape.gamma_factors(below=[1]):
            case [], [], [], [end]:
                n, odds = end - 1, shape.ratio
                readings = {cls.n.letter: n, cls.p.letter / (1 - cls.p.letter): odds}
                p = neat(odds / (1 + odds))
                return Match(cls.unchecked(n, p), (1 - p) ** -n / Factorial(n), readings)
        return None

    def lower_tail(self, x: Any) -> Any:
        return BetaRatio(1 - self.p, self.n - x, x + 1)

    def upper_tail(self, x: Any) -> Any:
        return BetaRatio(self.p, x + 1, self.n - x)

    def factorial_moment(self, order: int) -> Any:
        return sp.ff(self.n, order) * self.p**order

    def variance_formula(self) -> Any:
        return self.n * self.p * (1 - self.p)
