"""(x/σ²) exp(−x²/(2σ²)), on [0, ∞): the length of a normal vector in the plane."""

import sympy as sp

from symbayes.distributions.families.weibull import Weibull
from symbayes.distributions.parameters import POSITIVE, Parameter
from symbayes.distributions.univariate import SpecialCase, Univariate


class Rayleigh(SpecialCase):
    sigma = Parameter("scale", POSITIVE, ("sigma",))

    def general(self) -> Univariate:
        return Weibull(2, sp.sqrt(2) * self.sigma)
