"""The positive halves of symmetric distributions, which are the usual priors for a scale."""

from symbayes.distributions.compound import Truncated
from symbayes.distributions.families.cauchy import Cauchy
from symbayes.distributions.families.normal import Normal
from symbayes.distributions.families.student_t import StudentT
from symbayes.distributions.parameters import POSITIVE, Parameter
from symbayes.distributions.univariate import SpecialCase, Univariate


class HalfNormal(SpecialCase):
    sigma = Parameter("scale", POSITIVE, ("sd", "sigma"))

    def general(self) -> Univariate:
        return Truncated(Normal(0, sd=self.sigma), 0)


class HalfCauchy(SpecialCase):
    gamma = Parameter("scale", POSITIVE, ("gamma",))

    def general(self) -> Univariate:
        return Truncated(Cauchy(0, self.gamma), 0)


class HalfStudentT(SpecialCase):
    nu = Parameter("df", POSITIVE, ("nu",))
    sigma = Parameter("scale", POSITIVE, ("sigma",), default=1)

    def general(self) -> Univariate:
        return Truncated(StudentT(self.nu, 0, self.sigma), 0)
