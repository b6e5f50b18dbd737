"""γ / (π ((x − μ)² + γ²)), on the real line. Its kernel is a Student t one."""

from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import ONE
from symbayes.distributions.parameters import POSITIVE, REAL, Parameter
from symbayes.distributions.univariate import Univariate


class Cauchy(Univariate):
    mu = Parameter("location", REAL, ("mu", "loc"))
    gamma = Parameter("scale", POSITIVE, ("gamma",))
    symmetric = True

    def density(self, x: Any) -> Any:
        return self.gamma / (sp.pi * ((x - self.mu) ** 2 + self.gamma**2))

    def support(self) -> tuple[Any, Any]:
        return -sp.oo, sp.oo

    def lower_tail(self, x: Any) -> Any:
        return ONE / 2 + sp.atan((x - self.mu) / self.gamma) / sp.pi

    def moments_below(self) -> Any:
        return ONE

    def mode_formula(self) -> Any:
        return self.mu

    def quantile_formula(self, q: Any) -> Any:
        return self.mu + self.gamma * sp.tan(sp.pi * (q - ONE / 2))
