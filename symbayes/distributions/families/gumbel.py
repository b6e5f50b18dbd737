"""The distribution of a largest value, whose cdf is exp(−exp(−(x − μ)/β))."""

from typing import Any

import sympy as sp

from symbayes.distributions.parameters import POSITIVE, REAL, Parameter
from symbayes.distributions.univariate import Univariate


class Gumbel(Univariate):
    mu = Parameter("location", REAL, ("mu", "loc"))
    beta = Parameter("scale", POSITIVE, ("beta",))

    def density(self, x: Any) -> Any:
        z = (x - self.mu) / self.beta
        return sp.exp(-z - sp.exp(-z)) / self.beta

    def support(self) -> tuple[Any, Any]:
        return -sp.oo, sp.oo

    def lower_tail(self, x: Any) -> Any:
        return sp.exp(-sp.exp((self.mu - x) / self.beta))

    def mean_formula(self) -> Any:
        return self.mu + self.beta * sp.EulerGamma

    def variance_formula(self) -> Any:
        return (sp.pi * self.beta) ** 2 / 6

    def mode_formula(self) -> Any:
        return self.mu
