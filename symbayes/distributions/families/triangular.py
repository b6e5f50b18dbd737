"""A density that rises in a straight line from a to its mode c, and falls in one to b."""

from typing import Any

import sympy as sp

from symbayes.algebra.signs import Inequality, at_least
from symbayes.distributions.parameters import REAL, Parameter
from symbayes.distributions.univariate import Univariate


class Triangular(Univariate):
    a = Parameter("low", REAL, ("a", "min"))
    c = Parameter("mode", REAL, ("c",))
    b = Parameter("high", REAL, ("b", "max"))

    def constraints(self) -> list[tuple[Inequality, str]]:
        a, c, b = self.args
        order = at_least(c, a), at_least(b, c), at_least(b, a, strict=True)
        return [(condition, "the order must be low, mode, high") for condition in order]

    def density(self, x: Any) -> Any:
        a, c, b = self.args
        sides = [((x - end) / (c - end), where) for end, where in ((a, x < c), (b, x > c)) if end != c]
        return sp.Piecewise(*sides, (1, True)) * 2 / (b - a)

    def support(self) -> tuple[Any, Any]:
        return self.a, self.b

    def mean_formula(self) -> Any:
        return sum(self.args) / 3
