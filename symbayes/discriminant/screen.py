"""Scores in floating point, each with a rigorous bound on its error.

A sum of m products, added in any order, is off by at most about m roundings of the sum of their sizes.
The bounds below are that rule with room to spare, which also covers their own rounding. Overflow gives
an infinity or a NaN, and then nothing is settled here.
"""

from functools import cached_property
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx

from symbayes.discriminant.fit import Fit

ROUNDING = 2.0**-53
SLACK = 16 * ROUNDING  # a handful of roundings
_TINY = 2.0**-500  # added to every size, so that no bound underflows

Bounded = tuple[np.ndarray, np.ndarray]  # values and their greatest errors


def size(values: Any) -> Any:
    return np.abs(values) + _TINY


def as_floats(balls: Any) -> tuple[np.ndarray, np.ndarray]:
    """The middles of a matrix of balls, and sizes such that each is right to two roundings of its size."""
    balls = balls if isinstance(balls, arb_mat) else arb_mat(balls)
    middles, radii = (
        np.array([float(part(ball)) for ball in balls.entries()]).reshape(balls.nrows(), -1)
        for part in (arb.mid, arb.rad)
    )
    return middles, size(middles) + radii / ROUNDING


class Affine:
    """x ↦ weights · x + offsets, from balls around the two."""

    def __init__(self, weights: arb_mat, offsets: arb_mat) -> None:
        (self.weights, weight_sizes), (self.offsets, offset_sizes) = as_floats(weights), as_floats(offsets)
        error = weights.ncols() * ROUNDING + SLACK
        self.weight_errors = error * weight_sizes
        self.offset_errors = error * (offset_sizes + _TINY * weight_sizes.sum(axis=1, keepdims=True))

    def __call__(self, x: np.ndarray) -> Bounded:
        return self.weights @ x + self.offsets, self.weight_errors @ np.abs(x) + self.offset_errors


class Screen:
    """Each method takes a block of floats with one row for each feature, and gives one row for each class."""

    def __init__(self, fit: Fit) -> None:
        self.fit = fit

    def scores(self, x: np.ndarray) -> Bounded:
        """Log posteriors, less a term that all classes share."""
        if self.fit.method.is_pooled:
            return self._linear(x)
        distances, errors = self.distances(x)
        heights, height_sizes = self.log_heights
        return (heights - distances) / 2, (errors + SLACK * height_sizes) / 2

    def distances(self, x: np.ndarray) -> Bounded:
        """Squared Mahalanobis distances."""
        means, precisions, roots = self._quadratics
        distances, reach = np.empty((2, len(means), x.shape[1]))
        gap, pull = np.empty(x.shape), np.empty(x.shape)
        for k, (mean, precision) in enumerate(zip(means, precisions, strict=True)):
            np.subtract(x, mean, out=gap)
            np.einsum("ij,ij->j", np.matmul(precision, gap, out=pull), gap, out=distances[k])
            np.matmul(roots[k], np.abs(gap, out=gap), out=reach[k])
        # No entry of a positive definite matrix exceeds the product of two roots of its diagonal. So the
        # sizes of the products sum to at most reach², and rounding the mean moves reach by less than slip.
        reach += _TINY * (1 + roots.sum(axis=1, keepdims=True))
        slip = 2 * SLACK * (roots * size(means[:, :, 0])).sum(axis=1, keepdims=True)
        return distances, ((2 * len(x) * ROUNDING + 3 * SLACK) * reach + 2 * slip) * reach + slip**2

    @cached_property
    def log_heights(self) -> tuple[np.ndarray, np.ndarray]:
        with ctx.workprec(128):
            return as_floats([[arb(height / self.fit.heights[0]).log()] for height in self.fit.heights])

    @cached_property
    def _quadratics(self) -> list[np.ndarray]:
        """The means, the precisions, and the roots of their diagonals."""
        precisions = {spread: as_floats(spread.precision[0]) for spread in set(self.fit.spreads)}
        found = []
        for mean, spread in zip(self.fit.means, self.fit.spreads, strict=True):
            precision, sizes = precisions[spread]
            roots = np.sqrt(sizes.diagonal())
            roots *= np.sqrt((sizes / np.outer(roots, roots)).max())  # 1, unless a ball is wide
            with ctx.workprec(128):
                found.append((as_floats(mean)[0], precision, roots))
        return [np.array(part) for part in zip(*found, strict=True)]

    @cached_property
    def _linear(self) -> Affine:
        """Measured from the overall mean, which keeps the weights small when the data lie far from 0."""
        fit, weights, offsets = self.fit, [], []
        precision, bits = fit.spreads[0].precision
        centre = fit.overall.only(fit.kept).mean
        with ctx.workprec(bits):
            for mean, prior in zip(fit.means, fit.priors, strict=True):
                weight = arb_mat(mean - centre).transpose() * precision
                weights.append(weight.entries())
                offsets.append([arb(prior).log() - (weight * arb_mat(mean + centre))[0, 0] / 2])
        return Affine(arb_mat(weights), arb_mat(offsets))


def leaders(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """For each row the class whose score is surely the greatest, or −1 where the bounds do not tell."""
    floor = low.max(axis=0)
    is_rival = high >= floor
    ranks = np.arange(len(low), dtype=np.int32)[:, None]
    is_sure = (is_rival.sum(axis=0, dtype=np.int32) == 1) & np.isfinite(high.sum(axis=0) + floor)
    return np.where(is_sure, (is_rival * ranks).sum(axis=0, dtype=np.int32), -1)
