"""C(x + r − 1, x) p^r (1 − p)^x, on 0, 1, 2, …: the failures before the r-th success."""

from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import ZERO
from symbayes.algebra.shapes import Shape
from symbayes.algebra.special import BetaRatio, CompleteGamma, Factorial, power
from symbayes.distributions import conventions
from symbayes.distributions.kernels import Match
from symbayes.distributions.parameters import CHANCE, POSITIVE, Parameter
from symbayes.distributions.univariate import Discrete
from symbayes.notation.display import applied


class NegativeBinomial(Discrete):
    r = Parameter("r", POSITIVE, ("n", "successes"))
    p = Parameter("p", CHANCE)
    meaning = "counts the failures before the r-th success"
    nicknames = ("NegBin", "NegBinomial", "NB")

    def density(self, x: Any) -> Any:
        r, p = self.args
        return (
            power(p, r)
            * (1 - p) ** x
            * (CompleteGamma(x + r) / (CompleteGamma(r) * Factorial(x)) if r != 1 else 1)
        )

    def support(self) -> tuple[Any, Any]:
        return ZERO, sp.oo

    @classmethod
    def recognise(cls, shape: Shape) -> Match | None:
        match shape.gamma_factors(below=[1]):
            case [r], [], [], [] if shape.exponent:
                p = 1 - shape.ratio
                readings = {cls.r.letter: r, 1 - cls.p.letter: shape.ratio}
                return Match(cls.unchecked(r, p), CompleteGamma(r) * power(p, -r), readings)
        return None

    def lower_tail(self, x: Any) -> Any:
        return BetaRatio(self.p, self.r, x + 1)

    def upper_tail(self, x: Any) -> Any:
        return BetaRatio(1 - self.p, x + 1, self.r)

    def factorial_moment(self, order: int) -> Any:
        return sp.rf(self.r, order) * (1 - self.p) ** order / self.p**order

    def variance_formula(self) -> Any:
        return self.r * (1 - self.p) / self.p**2

    @classmethod
    def convention(cls, style: conventions.Conventions) -> str:
        return super().convention(style) + (
            ", and Geometric(p) those before the first" if style["geometric"] == "failures" else ""
        )

    def notation(self) -> Any:
        counts_failures = self._conventions["geometric"] == "failures"
        return applied("Geometric", self.p) if self.r == 1 and counts_failures else super().notation()
