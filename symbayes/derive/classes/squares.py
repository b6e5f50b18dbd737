"""A quadric's squares completed in ball arithmetic, since fractions from data run to thousands of digits."""

from typing import Any

import sympy as sp
from flint import arb, ctx

from symbayes.algebra.balls import tightening
from symbayes.algebra.quadrics import Quadric
from symbayes.core.numbers import to_flint

_BITS = 256


def of_the_same_shape(quadric: Quadric) -> Quadric:
    """±y₁² ± 2y₂² ± … ± 1, if balls prove each of those signs, and else the quadric itself."""
    matrix, half = quadric.matrix.tolist(), [entry / 2 for entry in quadric.vector.flat()]
    rows: list[list[Any]] = [[*row, end] for row, end in zip(matrix, half, strict=True)]
    is_numeric = quadric.constant.is_number and all(entry.is_Rational for row in rows for entry in row)
    if not is_numeric or quadric.matrix.is_diagonal():  # only a diagonal one can be round
        return quadric
    with ctx.workprec(_BITS):
        rows = [[arb(to_flint(entry)) for entry in row] for row in rows]
        rows.append([*(row[-1] for row in rows), next(tightening(quadric.constant, _BITS), arb.nan())])
        signs = []
        while rows:
            (pivot, *top), *rest = rows
            if not (pivot > 0 or pivot < 0):
                return quadric
            signs.append(1 if pivot > 0 else -1)
            rows = [[a - first * b / pivot for a, b in zip(row, top, strict=True)] for first, *row in rest]
    *squares, side = signs
    diagonal = sp.diag(*(sign * k for k, sign in enumerate(squares, 1)))
    return Quadric(diagonal, sp.zeros(len(squares), 1), sp.Integer(side))
