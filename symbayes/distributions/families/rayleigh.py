"""(x/σ²) exp(−x²/(2σ²)), on [0, ∞): the length of a normal vector in the plane."""

from symbayes.algebra.special import sqrt
from symbayes.distributions.families.weibull import Weibull
from symbayes.distributions.parameters import POSITIVE, Parameter
from symbayes.distributions.univariate import SpecialCase, Univariate


class Rayleigh(SpecialCase):
    sigma = Parameter("scale", POSITIVE, ("sigma",))

    def general(self) -> Univariate:
        return Weibull(2, sqrt(2) * self.sigma)
