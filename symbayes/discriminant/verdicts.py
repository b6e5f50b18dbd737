"""Exact verdicts on many rows: floating point settles what it can prove, and exact arithmetic the rest."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from symbayes.discriminant.blocks import in_floats
from symbayes.discriminant.rows import Rows
from symbayes.discriminant.screen import LIBRARY, Screen

_TOLERANCE = 1e-7  # in a probability
_NEGLIGIBLE = 30  # a class whose log odds are below minus this adds less than LIBRARY to any error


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


def settled(codes: np.ndarray, best: Callable[[int], tuple[int, ...]]) -> Verdicts:
    """With `best` asked about each row whose code is −1."""
    others = {}
    for row in np.flatnonzero(codes < 0).tolist():
        classes = best(row)
        codes[row] = classes[0] if classes else 0
        if len(classes) != 1:
            others[row] = classes
    return Verdicts(codes, others)


def only_rival(costs: np.ndarray, ceiling: np.ndarray) -> np.ndarray:
    """For each row the one class that may cost no more than the ceiling, or −1 if that is not so."""
    is_rival, kind = ~(costs > ceiling), np.min_scalar_type(-len(costs) - 1)
    ranks = np.arange(len(costs), dtype=kind)[:, None]
    is_sure = (is_rival.sum(axis=0, dtype=kind) == 1) & (costs.max(axis=0) < np.inf)
    return np.where(is_sure, (is_rival * ranks).sum(axis=0, dtype=kind), -1)


@in_floats()
def decide(screen: Screen, rows: Rows) -> Verdicts:
    rows, codes = rows.only(screen.kept), np.empty(len(rows), np.intp)
    for block, floats in rows.blocks(screen.block):
        costs = screen.costs(floats)
        least = costs.min(axis=0)
        codes[block] = only_rival(costs, least + 3 * screen.error(least))
    best = cache(lambda row: screen.fit.best(row))
    return settled(codes, lambda row: best(rows.exact(row)))


@in_floats()
def probabilities(screen: Screen, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    """One row for each of `rows`, and a bound on its errors, which is at most 10⁻⁷."""
    rows = rows.only(screen.kept)
    found, bounds = np.empty((len(screen.counts), len(rows))).T, np.empty(len(rows))
    for block, floats in rows.blocks(screen.block):
        costs = screen.costs(floats)
        least = costs.min(axis=0)
        weights = np.exp((least - costs) * 0.5)
        share = 1 / weights.sum(axis=0)
        np.multiply(weights, share, out=found[block].T)
        # The leader's weight is exactly 1; each other is within a factor exp(doubt) of the truth.
        doubt = screen.error(least + _NEGLIGIBLE)
        is_bounded = (doubt < 1) & (costs.max(axis=0) < np.inf)
        bounds[block] = np.where(is_bounded, (1 - share) * doubt * (1 + doubt) + 10 * LIBRARY, np.inf)
    posterior = cache(lambda row: list(map(float, screen.fit.posterior(row))))
    for row in np.flatnonzero(~(bounds <= _TOLERANCE)).tolist():
        found[row], bounds[row] = posterior(rows.exact(row)), LIBRARY
    return found, bounds
