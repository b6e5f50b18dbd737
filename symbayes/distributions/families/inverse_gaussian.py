"""√(λ/(2πx³)) exp(−λ (x − μ)²/(2μ²x)), on [0, ∞): the time that a drifting walk takes to reach a level."""

from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import ONE, ZERO
from symbayes.algebra.special import Phi, sqrt
from symbayes.distributions.parameters import POSITIVE, Parameter
from symbayes.distributions.univariate import Univariate


class InverseGaussian(Univariate):
    mu = Parameter("mean", POSITIVE, ("mu",))
    lam = Parameter("shape", POSITIVE, ("lambda",))
    nicknames = ("Wald",)

    def density(self, x: Any) -> Any:
        mu, lam = self.args
        return sqrt(lam / (2 * sp.pi)) * x ** (-3 * ONE / 2) * sp.exp(-lam * (x - mu) ** 2 / (2 * mu**2 * x))

    def support(self) -> tuple[Any, Any]:
        return ZERO, sp.oo

    def lower_tail(self, x: Any) -> Any:
        mu, lam = self.args
        root = sqrt(lam / x)
        return Phi(root * (x / mu - 1)) + sp.exp(2 * lam / mu) * Phi(-root * (x / mu + 1))

    def mean_formula(self) -> Any:
        return self.mu

    def variance_formula(self) -> Any:
        return self.mu**3 / self.lam
