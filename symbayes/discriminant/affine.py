"""An affine map with exact coefficients, applied to many rows in floating point with a proved error."""

from collections.abc import Callable
from functools import cache

import numpy as np
from flint import arb, arb_mat, ctx, fmpq_mat

from symbayes.discriminant.blocks import ROUNDING, TINY, block_length, in_floats
from symbayes.discriminant.moments import column
from symbayes.discriminant.rows import Rows

BITS = 128
_FINE, _ENOUGH = 1e-11, 1e-9  # errors, as shares of an output's largest value


class Affine:
    """x ↦ weights · (x − centre) + offsets, for the features x that are `kept`.

    `balls` gives the weights and the offsets at the working precision, which it is told.
    In floats it is matrix · x + shift.
    """

    def __init__(
        self, kept: list[int], centre: fmpq_mat, balls: Callable[[int], tuple[arb_mat, arb_mat]]
    ) -> None:
        self.kept, self.centre, self._balls = kept, centre, cache(balls)
        with ctx.workprec(BITS):
            weights, offsets = self._balls(BITS)
            self.matrix, self._matrix_sizes = _as_floats(weights)
            self.shift, self._shift_sizes = _as_floats(offsets - weights * arb_mat(centre))

    def widened(self, width: int) -> np.ndarray:
        """`matrix` with a 0 for each feature that is not kept."""
        found = np.zeros((len(self.matrix), width))
        found[:, self.kept] = self.matrix
        return found

    @in_floats()
    def __call__(self, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
        """One row for each of `rows`, with a bound on each error."""
        rows = rows.only(self.kept)
        values, tops = np.empty((len(self.matrix), len(rows))), np.zeros((len(self.kept), 1))
        for block, floats in rows.blocks(block_length(len(self.kept))):
            x = np.array(floats, order="C")
            np.matmul(self.matrix, x, out=values[:, block])
            values[:, block] += self.shift
            tops = np.maximum(tops, np.abs(x, out=x).max(axis=1, keepdims=True))
        some = slice(None, None, 1 + len(rows) // 1000)  # fewer rows can only make this stricter
        sizes = np.abs(values[:, some]) - self._errors(rows.floats[:, some])
        reach = np.nan_to_num(sizes, nan=0, posinf=0).max(axis=1, keepdims=True)
        if ((errors := self._errors(tops)) <= _FINE * reach).all():  # one bound serves all the rows
            return values.T, np.broadcast_to(errors, values.shape).T
        # Far from the origin, subtracting the centre in floats would leave few digits.
        errors = self._errors(rows.floats)
        allowed = (_FINE * reach).ravel().tolist()
        for row in np.flatnonzero(~(errors <= _ENOUGH * reach).all(axis=0)).tolist():
            balls = self._closely(column(rows.exact(row)) - self.centre, allowed)
            values[:, row] = list(map(float, balls))
            errors[:, row] = [float(ball.rad() + abs(ball) * 2.0**-50) for ball in balls]
        return values.T, errors.T

    def _closely(self, gap: fmpq_mat, allowed: list[float]) -> list[arb]:
        """Where the columns' scales are far apart, their terms may cancel in more than `BITS` bits."""
        bits = BITS
        while True:
            with ctx.workprec(bits):
                weights, offsets = self._balls(bits)
                balls = (weights * arb_mat(gap) + offsets).entries()
            pairs = zip(balls, allowed, strict=True)
            if all(ball.rel_accuracy_bits() > 53 or float(ball.rad()) <= most for ball, most in pairs):
                return balls
            bits *= 4

    def _errors(self, x: np.ndarray) -> np.ndarray:
        """The most by which floats can miss the map, for features of these sizes or less."""
        return (len(x) + 16) * ROUNDING * (self._matrix_sizes @ (np.abs(x) + TINY) + self._shift_sizes)


def _as_floats(balls: arb_mat) -> tuple[np.ndarray, np.ndarray]:
    """The middles of some balls, and sizes such that each is right to two roundings of its size."""
    middles, radii = (
        np.array([float(part(ball)) for ball in balls.entries()]).reshape(balls.nrows(), -1)
        for part in (arb.mid, arb.rad)
    )
    return middles, np.abs(middles) + TINY + radii / ROUNDING
