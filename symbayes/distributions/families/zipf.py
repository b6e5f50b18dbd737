"""x^(−s)/ζ(s), on 1, 2, …."""

from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import ONE
from symbayes.algebra.signs import Inequality, at_least
from symbayes.distributions.parameters import POSITIVE, Parameter
from symbayes.distributions.univariate import Discrete


class Zipf(Discrete):
    s = Parameter("exponent", POSITIVE, ("s",))

    def constraints(self) -> list[tuple[Inequality, str]]:
        return [(at_least(self.s, 1, strict=True), "the exponent must be above 1")]

    def density(self, x: Any) -> Any:
        return x**-self.s / sp.zeta(self.s)

    def support(self) -> tuple[Any, Any]:
        return ONE, sp.oo
