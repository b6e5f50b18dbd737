"""λ exp(−λx), on [0, ∞). Its kernel is a Gamma one."""

from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import ZERO
from symbayes.distributions.parameters import POSITIVE, Parameter, reciprocal
from symbayes.distributions.univariate import Univariate


class Exponential(Univariate):
    lam = Parameter("rate", POSITIVE, ("lambda",), dict.fromkeys(["scale", "mean"], reciprocal("theta")))
    topic = "gamma"
    nicknames = ("Exp", "Expo")

    def density(self, x: Any) -> Any:
        return self.lam * sp.exp(-self.lam * x)

    def support(self) -> tuple[Any, Any]:
        return ZERO, sp.oo

    def lower_tail(self, x: Any) -> Any:
        return 1 - sp.exp(-self.lam * x)

    def upper_tail(self, x: Any) -> Any:
        return sp.exp(-self.lam * x)

    def mean_formula(self) -> Any:
        return 1 / self.lam

    def variance_formula(self) -> Any:
        return 1 / self.lam**2

    def quantile_formula(self, q: Any) -> Any:
        return -sp.log(1 - q) / self.lam
