"""p^x (1 − p)^(1 − x), on 0 and 1."""

from typing import Any

from symbayes.algebra.polynomials import ONE, ZERO
from symbayes.distributions.parameters import PROBABILITY, Parameter
from symbayes.distributions.univariate import Discrete


class Bernoulli(Discrete):
    p = Parameter("p", PROBABILITY)
    nicknames = ("Bern",)

    @property
    def table(self) -> dict[Any, Any]:
        return {ZERO: 1 - self.p, ONE: self.p}

    def density(self, x: Any) -> Any:
        return self.p**x * (1 - self.p) ** (1 - x)

    def support(self) -> tuple[Any, Any]:
        return ZERO, ONE

    def lower_tail(self, x: Any) -> Any:
        return 1 - self.p + self.p * x

    def moment_formula(self, order: int) -> Any:
        return self.p

    def mean_formula(self) -> Any:
        return self.p

    def variance_formula(self) -> Any:
        return self.p * (1 - self.p)
