"""The distribution whose cdf is the logistic function of (x − μ)/s."""

from typing import Any

import sympy as sp

from symbayes.distributions.parameters import POSITIVE, REAL, Parameter
from symbayes.distributions.univariate import Univariate


class Logistic(Univariate):
    mu = Parameter("location", REAL, ("mu", "loc"))
    s = Parameter("scale", POSITIVE, ("s",))
    symmetric = True

    def density(self, x: Any) -> Any:
        odds = sp.exp((x - self.mu) / self.s)
        return odds / (self.s * (1 + odds) ** 2)

    def support(self) -> tuple[Any, Any]:
        return -sp.oo, sp.oo

    def lower_tail(self, x: Any) -> Any:
        return 1 / (1 + sp.exp((self.mu - x) / self.s))

    def mean_formula(self) -> Any:
        return self.mu

    def variance_formula(self) -> Any:
        return (sp.pi * self.s) ** 2 / 3

    def mode_formula(self) -> Any:
        return self.mu

    def quantile_formula(self, q: Any) -> Any:
        return self.mu + self.s * sp.log(q / (1 - q))
