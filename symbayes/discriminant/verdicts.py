"""Exact verdicts on many rows: floating point settles what it can prove, and exact arithmetic the rest."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from symbayes.discriminant.blocks import in_floats
from symbayes.discriminant.costs import LIBRARY, Costs
from symbayes.discriminant.rows import Rows
from symbayes.discriminant.screen import Screen

_TOLERANCE = 1e-7  # in a probability
_NEGLIGIBLE = 30  # a class whose log odds are below minus this adds less than LIBRARY to any error

Bounded = tuple[np.ndarray, np.ndarray]  # values and their greatest errors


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


def settled(codes: np.ndarray, doubtful: list[int], best: Callable[[int], tuple[int, ...]]) -> Verdicts:
    """With `best` asked about each row in doubt."""
    others = {}
    for row in doubtful:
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


def decide(screen: Screen, rows: Rows) -> Verdicts:
    codes, doubtful = screen.run(_cheapest, rows)
    best = cache(lambda row: screen.fit.best(row))
    return settled(codes, doubtful, lambda row: best(rows.exact(row, screen.kept)))


@in_floats()
def _cheapest(costs: Costs, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    codes = np.empty(len(rows), np.intp)
    for block, floats in rows.blocks(costs.block):
        own = costs(floats)
        least = own.min(axis=0)
        codes[block] = only_rival(own, least + 3 * costs.error(least))
    return codes, codes < 0


def probabilities(screen: Screen, rows: Rows) -> Bounded:
    """One row for each of `rows`, and a bound on its errors, which is at most 10⁻⁷."""
    (found, bounds), doubtful = screen.run(_posteriors, rows)
    posterior = cache(lambda row: list(map(float, screen.fit.posterior(row))))
    for row in doubtful:
        found[row], bounds[row] = posterior(rows.exact(row, screen.kept)), LIBRARY
    return found, bounds


@in_floats()
def _posteriors(costs: Costs, rows: Rows) -> tuple[Bounded, np.ndarray]:
    found, bounds = np.empty((len(costs.counts), len(rows))), np.empty(len(rows))
    for block, floats in rows.blocks(costs.block):
        own = costs(floats)
        least = own.min(axis=0)
        weights = np.exp((least - own) * 0.5)
        share = 1 / weights.sum(axis=0)
        np.multiply(weights, share, out=found[:, block])
        # The leader's weight is exactly 1; each other is within a factor exp(doubt) of the truth.
        doubt = costs.error(least + _NEGLIGIBLE)
        is_bounded = (doubt < 1) & (own.max(axis=0) < np.inf)
        bounds[block] = np.where(is_bounded, (1 - share) * doubt * (1 + doubt) + 10 * LIBRARY, np.inf)
    return (found.T, bounds), bounds > _TOLERANCE
