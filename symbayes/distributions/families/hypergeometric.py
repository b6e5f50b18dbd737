"""C(K, x) C(N − K, n − x) / C(N, n): the successes in n draws without replacement."""

from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import ZERO
from symbayes.algebra.signs import Inequality, at_least
from symbayes.algebra.special import Choose
from symbayes.algebra.terms import Region
from symbayes.distributions.parameters import COUNT, Parameter
from symbayes.distributions.univariate import Discrete


class Hypergeometric(Discrete):
    N = Parameter("population", COUNT)
    K = Parameter("successes", COUNT)
    n = Parameter("draws", COUNT)

    def constraints(self) -> list[tuple[Inequality, str]]:
        return [
            (at_least(self.N, self.K), "the successes cannot outnumber the population"),
            (at_least(self.N, self.n), "the draws cannot outnumber the population"),
        ]

    def density(self, x: Any) -> Any:
        N, K, n = self.args
        return Choose(K, x) * Choose(N - K, n - x) / Choose(N, n)

    def support(self) -> tuple[Any, Any]:
        N, K, n = self.args
        return sp.Max(0, n + K - N), sp.Min(n, K)

    def factorial_moment(self, order: int) -> Any:
        return (
            sp.ff(self.n, order) * sp.ff(self.K, order) / sp.ff(self.N, order)
            if not (self.N - order).is_negative
            else ZERO
        )

    def mean_formula(self) -> Any:
        return self.n * self.K / self.N

    def region(self, x: Any) -> Region:
        return at_least(x, 0), at_least(self.n, x), at_least(self.K, x), at_least(self.N - self.K, self.n - x)
