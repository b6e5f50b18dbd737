"""The least loss for several features that count, summed until what is left out is negligible."""

from functools import reduce
from itertools import count, product
from math import prod
from typing import Any

import sympy as sp
from flint import acb, arb, arb_mat, ctx

from symbayes.algebra.balls import ball_function
from symbayes.core import limits
from symbayes.derive.classes import theory
from symbayes.derive.classes.risk.missed import Missed, as_balls, give_or_take, height
from symbayes.notation.display import Across, Beside, applied


class Counts(Missed):
    """`Counts(costs, laws)`: `costs[k, j]` is prior × loss for choosing j when k is true.

    `laws` has for each feature, for each class, its mass function and the two ends of its support.
    """

    def notation(self) -> Any:
        costs = (Beside(sp.Symbol(f"L_k{j + 1}"), height("k")) for j in range(self.args[0].cols))
        return Across("sum", applied("min", *(Across("sum", cost, theory.K) for cost in costs)), theory.X)

    def compute(self, bits: int) -> arb:
        with ctx.workprec(bits + 32):
            costs = as_balls(self.args[0])
            tables = [_masses(laws, bits) for laws in self.args[1]]
            limits.at_most(prod(map(len, tables)), limits.CASES, "this needs a sum of more than {} cases")
            total = arb(0)
            for case in product(*tables):
                limits.check_time()
                chances = arb_mat([list(map(prod, zip(*case, strict=True)))])
                total += reduce(arb.min, (chances * costs).entries())
            left_out = len(tables) * arb(2) ** -bits * sum(map(abs, costs.entries()))
            return total + give_or_take(left_out)


def _masses(laws: Any, bits: int) -> list[list[arb]]:
    """A row for each value and a column for each class, until each class has less than 2^−bits left."""
    functions = [(ball_function(mass.expr, *mass.variables), low, high) for mass, low, high in laws]
    rows, left, tolerance = [], [arb(1)] * len(laws), arb(2) ** -bits
    for value in count(min(int(low) for _, low, _ in laws)):
        limits.check_time()
        if all(rest < tolerance for rest in left):
            break
        row = [
            mass(acb(value), False).real if low <= value <= high else arb(0) for mass, low, high in functions
        ]
        left = [rest - mass for rest, mass in zip(left, row, strict=True)]
        rows.append(row)
    return rows
