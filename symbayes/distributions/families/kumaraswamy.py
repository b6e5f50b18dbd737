"""a b x^(a − 1) (1 − x^a)^(b − 1), on [0, 1]."""

from typing import Any

from symbayes.algebra.polynomials import ONE, ZERO
from symbayes.distributions.parameters import POSITIVE, Parameter
from symbayes.distributions.univariate import Univariate


class Kumaraswamy(Univariate):
    a = Parameter("a", POSITIVE)
    b = Parameter("b", POSITIVE)

    def density(self, x: Any) -> Any:
        a, b = self.args
        return a * b * x ** (a - 1) * (1 - x**a) ** (b - 1)

    def support(self) -> tuple[Any, Any]:
        return ZERO, ONE
