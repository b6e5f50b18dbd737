"""Each row's class under the model fitted to all the other rows.

Taking a row x out of class k, of m rows, takes α u uᵀ from the scatter, where u = x − mean and
α = m/(m − 1). By the Sherman–Morrison formula the new distances follow from the old ones, so bounds on
those settle most rows. The rest are refitted exactly.
"""

from functools import cache

import numpy as np
from flint import fmpq

from symbayes.core.errors import SymbayesError
from symbayes.discriminant.blocks import in_floats
from symbayes.discriminant.costs import Costs
from symbayes.discriminant.rows import Rows
from symbayes.discriminant.screen import Screen
from symbayes.discriminant.verdicts import Verdicts, only_rival, settled

_MARGIN = 1e-10  # dwarfs the rounding of the few steps here

Bounds = tuple[np.ndarray, np.ndarray]  # below and above


def leave_one_out(screen: Screen) -> Verdicts:
    rows, labels = screen.rows, screen.labels
    codes, doubtful = screen.run(_cheapest_without, rows)

    @cache
    def refitted(row: tuple[fmpq, ...], k: int) -> tuple[int, ...]:
        if screen.costs.counts[k] == 1:
            return ()
        try:
            smaller = screen.fit.without(row, k)
        except SymbayesError:
            return ()
        return smaller.best([row[j] for j in smaller.kept])

    return settled(codes, doubtful, lambda row: refitted(rows.exact(row), int(labels.codes[row])))


@in_floats()
def _cheapest_without(costs: Costs, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    codes = np.full(len(rows), -1)
    for k, members in enumerate(costs.labels.members):
        if len(members) > 1 and costs.divisor(k) > 1 and costs.whitenings:
            for block, floats in rows.blocks(costs.block, members):
                low, high = _costs_without(costs, k, costs.distances(floats))
                codes[block] = only_rival(low, high.min(axis=0))
    return codes, codes < 0


def _costs_without(costs: Costs, k: int, distances: np.ndarray) -> Bounds:
    """For rows of class k, each left out by itself."""
    divisor, alpha = costs.divisor(k), costs.counts[k] / (costs.counts[k] - 1)
    stretch, weight = (divisor - 1) / divisor, alpha / divisor
    errors = costs.error(distances)
    low, high = np.maximum(distances - errors, 0), distances + errors
    # The factor by which the scatter's determinant falls; NaN if it may fall to 0.
    least, most = 1 - _MARGIN - weight * high[k], 1 + _MARGIN - weight * low[k]
    least[least <= 0] = np.nan
    own = stretch * alpha**2 * low[k] / most, stretch * alpha**2 * high[k] / least
    if costs.method.is_pooled:
        small, large = _inner_products(costs, k, distances, errors)
        low, high = stretch * (low + weight * small**2 / most), stretch * (high + weight * large**2 / least)
        low[k], high[k] = own
    else:
        growth = -costs.size * np.log(stretch)
        low[k], high[k] = own[0] + np.log(least) + growth, own[1] + np.log(most) + growth
    penalties = costs.penalties.copy()
    penalties[k] += 2 * np.log(alpha) * (costs.method.priors == "frequencies")
    doubt = costs.error(costs.penalties) + _MARGIN * (1 + penalties + np.abs(low) + np.abs(high))
    return low + penalties - doubt, high + penalties + doubt


def _inner_products(costs: Costs, k: int, distances: np.ndarray, errors: np.ndarray) -> Bounds:
    """The size of (x − mean)ᵀ Σ⁻¹ u for each class's mean, by the law of cosines."""
    offsets = costs.whitenings[0].offsets
    apart = np.square(offsets - offsets[k]).sum(axis=1, keepdims=True)
    middle, radius = np.abs(distances + distances[k] - apart) / 2, errors + errors[k] + costs.error(apart)
    return np.maximum(middle - radius, 0), middle + radius
