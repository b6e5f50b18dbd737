"""The sum of ν squared standard normals, its scaled reciprocal, and the ratio of two such."""

from symbayes.algebra.polynomials import ONE
from symbayes.distributions.families.beta_prime import BetaPrime
from symbayes.distributions.families.gamma import Gamma
from symbayes.distributions.families.inverse_gamma import InverseGamma
from symbayes.distributions.parameters import POSITIVE, Parameter
from symbayes.distributions.univariate import SpecialCase, Univariate


class ChiSquared(SpecialCase):
    nu = Parameter("df", POSITIVE, ("nu", "k"))
    nicknames = ("ChiSquare", "Chi2")

    def general(self) -> Univariate:
        return Gamma(self.nu / 2, ONE / 2)


class ScaledInverseChiSquared(SpecialCase):
    nu = Parameter("df", POSITIVE, ("nu",))
    s2 = Parameter("variance", POSITIVE, squared=True)
    nicknames = ("ScaledInvChi2",)

    def general(self) -> Univariate:
        return InverseGamma(self.nu / 2, self.nu * self.s2 / 2)


class FisherF(SpecialCase):
    m = Parameter("df1", POSITIVE)
    n = Parameter("df2", POSITIVE)

    def general(self) -> Univariate:
        return BetaPrime(self.m / 2, self.n / 2, self.n / self.m)
