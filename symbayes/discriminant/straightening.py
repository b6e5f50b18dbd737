"""An exact change of coordinates, for data that floats cannot resolve.

Such data lie far from 0, or have a column that the others nearly determine. No affine map changes a
distance or a verdict, so the rows are moved exactly to where they are round, and only then rounded.
"""

import math
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq

from symbayes.core.arrays import Decimals
from symbayes.discriminant.fit import Fit, Spread
from symbayes.discriminant.moments import within
from symbayes.discriminant.rows import Rows

_BLOCK = 5000  # rows


class Straightening:
    """x ↦ matrix · (x − centre), which makes the pooled covariance nearly the identity."""

    def __init__(self, fit: Fit) -> None:
        self.centre = fit.overall.only(fit.kept).mean.entries()
        self.matrix = _inverse_root(Spread(within(fit.moments), fit.overall.count))

    def __call__(self, rows: Rows) -> Rows:
        """As the nearest floats."""
        floats = np.empty((len(self.centre), len(rows)))
        places = [max(int(column.places.max()), 0) for column in rows.decimals]
        scales = [10**own * column.divisor for own, column in zip(places, rows.decimals, strict=True)]
        offsets = self.matrix @ np.array(self.centre)
        affine: Any = np.column_stack([self.matrix / np.array(scales, object), offsets])
        denominator = math.lcm(*(int(entry.q) for entry in affine.flat))
        affine = np.array([[int(entry * denominator) for entry in row] for row in affine], object)
        for start in range(0, len(rows), _BLOCK):
            block = slice(start, start + _BLOCK)
            whole = np.array([_whole(*pair, block) for pair in zip(rows.decimals, places, strict=True)])
            moved = affine[:, :-1] @ whole - affine[:, -1:]
            # A row that is too far out for a float is left to exact arithmetic.
            is_far = np.abs(moved) > denominator << 500
            floats[:, block] = np.where(
                is_far, np.nan, (np.where(is_far, 0, moved) / denominator).astype(float)
            )
        return Rows(floats)


def _whole(column: Decimals, places: int, block: slice) -> np.ndarray:
    return column.digits[block].astype(object) * 10 ** (places - column.places[block].astype(object))


def _inverse_root(spread: Spread) -> np.ndarray:
    """Fractions near the inverse of the covariance's Cholesky factor, by elimination."""
    size = spread.scatter.nrows()
    with ctx.workprec(spread.precision[1]):
        rows = np.hstack([np.array(spread.covariance.tolist()), np.eye(size, dtype=object)]) * arb(1)
        for j in range(size):
            rows[j] /= rows[j, j].sqrt()
            rows[j + 1 :] -= np.outer(rows[j, j + 1 : size], rows[j])
    return np.array([[_fraction(entry) for entry in row[size:]] for row in rows])


def _fraction(ball: arb) -> fmpq:
    mantissa, exponent = ball.mid().man_exp()
    return mantissa * fmpq(2) ** int(exponent)
