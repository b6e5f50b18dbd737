"""exp(−|x − μ|/b) / (2b), on the real line."""

from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import ONE
from symbayes.distributions.parameters import POSITIVE, REAL, Parameter
from symbayes.distributions.univariate import Univariate


class Laplace(Univariate):
    mu = Parameter("location", REAL, ("mu", "loc"))
    b = Parameter("scale", POSITIVE, ("b",))
    nicknames = ("DoubleExponential",)
    symmetric = True

    def density(self, x: Any) -> Any:
        return sp.exp(-sp.Abs(x - self.mu) / self.b) / (2 * self.b)

    def support(self) -> tuple[Any, Any]:
        return -sp.oo, sp.oo

    def mean_formula(self) -> Any:
        return self.mu

    def variance_formula(self) -> Any:
        return 2 * self.b**2

    def mode_formula(self) -> Any:
        return self.mu

    def quantile_formula(self, q: Any) -> Any:
        return self.mu - sp.sign(q - ONE / 2) * self.b * sp.log(1 - sp.Abs(2 * q - 1))
