"""Exact verdicts on many rows: floating point settles what it can prove, and exact arithmetic the rest."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from flint import fmpq

from symbayes.core.arrays import nearest_float
from symbayes.core.errors import SymbayesError
from symbayes.discriminant.fit import Fit
from symbayes.discriminant.rows import Labels, Rows, in_blocks
from symbayes.discriminant.screen import SLACK, Bounded, Screen, leaders, size

_TOLERANCE = 1e-10  # in a probability
_LIBRARY = 1e-13  # allowed for the relative error of NumPy's exp and log, some hundreds of roundings


@dataclass(frozen=True)
class Verdicts:
    """The class of each row, by index.

    A row in `others` has no single class: it has the several that tie, the first of which is in `codes`,
    or none, if no model can be fitted without it.
    """

    codes: np.ndarray
    others: dict[int, tuple[int, ...]]

    def __getitem__(self, row: int) -> tuple[int, ...]:
        return self.others.get(row, (int(self.codes[row]),))


def _settled(codes: np.ndarray, best: Callable[[int], tuple[int, ...]]) -> Verdicts:
    others = {}
    for row in np.flatnonzero(codes < 0).tolist():
        classes = best(row)
        codes[row] = classes[0] if classes else 0
        if len(classes) != 1:
            others[row] = classes
    return Verdicts(codes, others)


@np.errstate(all="ignore")
def decide(screen: Screen, rows: Rows) -> Verdicts:
    rows, codes = rows.only(screen.fit.kept), np.empty(len(rows), np.int32)
    for block, floats in rows.blocks():
        scores, errors = screen.scores(floats)
        codes[block] = leaders(scores - errors, scores + errors)
    best = cache(screen.fit.best)
    return _settled(codes, lambda row: best(rows.exact(row)))


@np.errstate(all="ignore")
def probabilities(screen: Screen, rows: Rows) -> Bounded:
    """One row for each of `rows`, and a bound on its errors, which is at most 10⁻¹⁰."""
    rows = rows.only(screen.fit.kept)
    found, bounds = np.empty((len(rows), len(screen.fit.labels))), np.empty(len(rows))
    for block, floats in rows.blocks():
        scores, errors = screen.scores(floats)
        gaps = scores - scores.max(axis=0)
        weights, doubt = np.exp(gaps), 2 * errors.max(axis=0)
        found[block] = (weights / weights.sum(axis=0)).T
        # The leader's weight is exactly 1; each other is within a factor exp(doubt) of the truth.
        bounds[block] = (np.exp(gaps + doubt).sum(axis=0) - np.exp(doubt)) * np.minimum(doubt, 1) + _LIBRARY
        bounds[block][~(doubt < 1)] = np.inf
    posterior = cache(screen.fit.posterior)
    for row in np.flatnonzero(~(bounds <= _TOLERANCE)).tolist():
        found[row], bounds[row] = list(map(float, posterior(rows.exact(row)))), SLACK
    return found, bounds


@np.errstate(all="ignore")
def leave_one_out(screen: Screen, rows: Rows, labels: Labels) -> Verdicts:
    """Each row's class under the model fitted to all the other rows."""
    fit, codes = screen.fit, np.full(len(rows), -1, np.int32)
    floats = rows.only(fit.kept).floats
    for k, members in enumerate(labels.members):
        if len(members) > 1:
            bounds = _pooled_without(fit, k) if fit.method.is_pooled else _separate_without(screen, k)
            for block in in_blocks(members):
                distances, errors = screen.distances(floats.take(block, axis=1))
                codes[block] = leaders(*bounds(np.maximum(distances - errors, 0), distances + errors))

    @cache
    def refitted(row: tuple[fmpq, ...], k: int) -> tuple[int, ...]:
        if fit.counts[k] == 1:
            return ()
        try:
            smaller = fit.without(row, k)
        except SymbayesError:
            return ()
        return smaller.best([row[j] for j in smaller.kept])

    return _settled(codes, lambda row: refitted(rows.exact(row), int(labels.codes[row])))


# Taking a row x out of class k, of m rows, takes α u uᵀ from the scatter, where u = x − mean and
# α = m/(m − 1). By the Sherman–Morrison formula the new distances follow from the old ones. Each function
# below maps bounds on the old distances to bounds on twice the new scores.
Bounds = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]


def _pooled_without(fit: Fit, k: int) -> Bounds:
    divisor, alpha = fit.spreads[k].divisor, fit.counts[k] / (fit.counts[k] - 1)
    apart = np.array([[_apart(fit, j, k)] for j in range(len(fit.labels))])
    priors, stretch = 2 * np.log(_weights_without(fit, k)), (divisor - 1) / divisor

    def bounds(low: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        least, most = _shrinkage(low[k], high[k], alpha / divisor)
        # The inner product of x − mean_j and u, by the law of cosines.
        middle = np.abs(low + high + (low[k] + high[k] - 2 * apart)) / 4
        radius = (high - low + (high[k] - low[k])) / 4 + SLACK * (high + high[k] + apart)
        near = low + np.maximum(middle - radius, 0) ** 2 * (alpha / divisor / most)
        far = high + (middle + radius) ** 2 * (alpha / divisor / least)
        near[k], far[k] = alpha**2 * low[k] / most, alpha**2 * high[k] / least
        return _widened(priors, priors, stretch * near, stretch * far)

    return bounds


def _separate_without(screen: Screen, k: int) -> Bounds:
    fit = screen.fit
    divisor, alpha = fit.spreads[k].divisor, fit.counts[k] / (fit.counts[k] - 1)
    stretch = (divisor - 1) / divisor
    heights = screen.log_heights[0] + 2 * np.log(_weights_without(fit, k) / _weights_without(fit, None))
    heights[k] += len(fit.kept) * np.log(stretch)

    def bounds(low: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        least, most = _shrinkage(low[k], high[k], alpha / divisor)
        lower, upper = np.tile(heights, (2, 1, low.shape[1]))
        lower[k], upper[k] = lower[k] - np.log(most), upper[k] - np.log(least)
        low[k], high[k] = stretch * alpha**2 * low[k] / most, stretch * alpha**2 * high[k] / least
        return _widened(lower, upper, low, high)

    return bounds


def _shrinkage(low: np.ndarray, high: np.ndarray, factor: float) -> tuple[np.ndarray, np.ndarray]:
    """Bounds on the factor by which the scatter's determinant falls; NaN if it may fall to 0."""
    least = 1 - SLACK - factor * high
    return np.where(least > 0, least, np.nan), 1 + SLACK - factor * low


def _widened(lower: Any, upper: Any, near: np.ndarray, far: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Bounds on height − distance. The margin dwarfs the rounding of the few steps that led here."""
    margin = 1e-10
    return (
        lower - margin * (1 + size(lower)) - (1 + margin) * far,
        upper + margin * (1 + size(upper)) - (1 - margin) * near,
    )


def _apart(fit: Fit, j: int, k: int) -> float:
    """The squared distance between two means."""
    mean = fit.means[j].entries()
    rough = fit.rough_distance(mean, k)
    return float(rough) if rough.rel_accuracy_bits() > 53 else nearest_float(fit.distance(mean, k))


def _weights_without(fit: Fit, k: int | None) -> np.ndarray:
    counts = [count - (j == k) for j, count in enumerate(fit.counts)]
    return np.array([[nearest_float(weight)] for weight in fit.method.weights(counts)])
