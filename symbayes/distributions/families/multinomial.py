"""n! Π pᵢ^xᵢ / xᵢ!, on vectors of counts that add up to n; and its predictive under a Dirichlet."""

from typing import Any

import sympy as sp

from symbayes.algebra.signs import Inequality
from symbayes.algebra.special import CompleteGamma, Factorial
from symbayes.algebra.terms import Region
from symbayes.algebra.tidy import neat
from symbayes.distributions.families.beta_binomial import BetaBinomial
from symbayes.distributions.families.binomial import Binomial
from symbayes.distributions.families.dirichlet import Dirichlet, adding_up_to, multivariate_beta
from symbayes.distributions.finite import SHARES, sums_to_one
from symbayes.distributions.kernels import Match
from symbayes.distributions.multivariate import Block, Multivariate
from symbayes.distributions.parameters import COUNT, POSITIVE, Parameter, vector_of


def arrangements(counts: Any) -> Any:
    """The multinomial coefficient."""
    return Factorial(sp.Add(*counts)) / sp.Mul(*map(Factorial, counts))


class _Counts(Multivariate):
    discrete = True

    @property
    def shape(self) -> tuple[int, int]:
        return self.args[1].shape

    def region(self, x: Any) -> Region:
        return adding_up_to(self.args[0], x)

    def _orders(self, x: Any) -> Any:
        return Factorial(self.args[0]) / sp.Mul(*map(Factorial, x))


class Multinomial(_Counts):
    n = Parameter("n", COUNT, ("trials", "size"))
    p = Parameter("p", SHARES)
    nicknames = ("Mult",)

    def constraints(self) -> list[tuple[Inequality, str]]:
        return sums_to_one(self.p)

    def density(self, x: Any) -> Any:
        return self._orders(x) * sp.Mul(*(p**count for p, count in zip(self.p, x, strict=True)))

    def component(self, index: int) -> Any:
        return Binomial.unchecked(self.n, self.p[index])

    def cov(self) -> sp.ImmutableMatrix:
        return neat(self.n * sp.ImmutableMatrix(sp.diag(*self.p) - self.p * self.p.T))


class DirichletMultinomial(_Counts):
    n = Parameter("n", COUNT, ("trials",))
    a = Parameter("concentration", vector_of(POSITIVE), ("alpha", "a"))

    def density(self, x: Any) -> Any:
        rising = sp.Mul(*map(CompleteGamma, self.a + x)) / CompleteGamma(sum(self.a) + self.n)
        return self._orders(x) * rising / multivariate_beta(self.a)

    @classmethod
    def recognise(cls, block: Block, region: Region) -> Match | None:
        x = block.x
        n = next((c.expr + sum(x) for c in region if not (c.expr + sum(x)).has(*x)), None)
        rising = {f.args[0]: power for f, power in block.powers.items() if isinstance(f, CompleteGamma)}
        a = [next((arg - count for arg in rising if not (arg - count).has(*x)), None) for count in x]
        if n is None or None in a or block.exponent or set(region) != set(adding_up_to(n, x)):
            return None
        law = cls.unchecked(n, sp.ImmutableMatrix(a))
        ratio = (block.kernel / law.density(x)).xreplace(
            {CompleteGamma(sum(law.a + x)): CompleteGamma(sum(law.a) + n)}
        )
        return None if ratio.has(*x) else Match(law, ratio, {cls.n.letter: n, cls.a.letter: law.a})

    def component(self, index: int) -> Any:
        return BetaBinomial.unchecked(self.n, self.a[index], sum(self.a) - self.a[index])

    def cov(self) -> sp.ImmutableMatrix:
        return neat(Dirichlet.unchecked(self.a).cov() * self.n * (self.n + sum(self.a)))
