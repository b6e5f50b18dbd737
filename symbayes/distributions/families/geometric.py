"""p (1 − p)^(x − 1), on 1, 2, …: the trials up to the first success."""

from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import ONE
from symbayes.algebra.shapes import Shape
from symbayes.algebra.special import power
from symbayes.distributions import conventions
from symbayes.distributions.kernels import Match
from symbayes.distributions.parameters import CHANCE, Parameter
from symbayes.distributions.univariate import Discrete
from symbayes.notation.display import Plus


class Geometric(Discrete):
    p = Parameter("p", CHANCE)
    topic = "geometric"
    nicknames = ("Geom", "Geo")

    def density(self, x: Any) -> Any:
        return self.p * (1 - self.p) ** (x - 1)

    def support(self) -> tuple[Any, Any]:
        return ONE, sp.oo

    @classmethod
    def recognise(cls, shape: Shape) -> Match | None:
        if shape.low != 1 or not shape.exponent or not shape.fits(features=[shape.x]):
            return None
        miss = shape.ratio
        return Match(cls.unchecked(1 - miss), miss / (1 - miss), {1 - cls.p.letter: miss})

    def lower_tail(self, x: Any) -> Any:
        return 1 - power(1 - self.p, x)

    def factorial_moment(self, order: int) -> Any:
        return sp.factorial(order) * (1 - self.p) ** (order - 1) / self.p**order

    def variance_formula(self) -> Any:
        return (1 - self.p) / self.p**2

    @classmethod
    def convention(cls, style: conventions.Conventions) -> str:
        counted = "the failures before" if style["geometric"] == "failures" else "the trials up to"
        return f"Geometric(p) counts {counted} the first success"

    def notation(self) -> Any:
        written = super().notation()
        return Plus(1, written) if self._conventions["geometric"] == "failures" else written
