"""λ^x exp(−λ) / x!, on 0, 1, 2, …."""

from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import ZERO
from symbayes.algebra.shapes import Shape
from symbayes.algebra.special import Factorial, GammaP, GammaQ
from symbayes.distributions.kernels import Match
from symbayes.distributions.parameters import NONNEGATIVE, Parameter
from symbayes.distributions.univariate import Discrete


class Poisson(Discrete):
    lam = Parameter("rate", NONNEGATIVE, ("lambda", "mean", "mu"))
    nicknames = ("Pois", "Po")

    def density(self, x: Any) -> Any:
        return self.lam**x * sp.exp(-self.lam) / Factorial(x)

    def support(self) -> tuple[Any, Any]:
        return ZERO, sp.oo

    @classmethod
    def recognise(cls, shape: Shape) -> Match | None:
        if shape.gamma_factors(below=[1]) != ([], [], [], []):
            return None
        return Match(cls.unchecked(shape.ratio), sp.exp(shape.ratio), {cls.lam.letter: shape.ratio})

    def lower_tail(self, x: Any) -> Any:
        return GammaQ(x + 1, self.lam)

    def upper_tail(self, x: Any) -> Any:
        return GammaP(x + 1, self.lam)

    def factorial_moment(self, order: int) -> Any:
        return self.lam**order

    def variance_formula(self) -> Any:
        return self.lam
