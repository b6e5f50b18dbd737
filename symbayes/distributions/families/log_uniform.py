"""1/(x log(b/a)), on [a, b]: flat in the logarithm."""

from typing import Any

import sympy as sp

from symbayes.algebra.signs import Inequality, at_least
from symbayes.distributions.parameters import POSITIVE, Parameter
from symbayes.distributions.univariate import Univariate


class LogUniform(Univariate):
    a = Parameter("low", POSITIVE, ("a", "min"))
    b = Parameter("high", POSITIVE, ("b", "max"))

    def constraints(self) -> list[tuple[Inequality, str]]:
        return [(at_least(self.b, self.a, strict=True), "the low end must be below the high end")]

    def density(self, x: Any) -> Any:
        return 1 / (x * sp.log(self.b / self.a))

    def support(self) -> tuple[Any, Any]:
        return self.a, self.b
