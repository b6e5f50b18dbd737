"""A classifier that works in floating point while that proves enough, and is fitted exactly on demand."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

import numpy as np

from symbayes.discriminant.costs import Costs
from symbayes.discriminant.fit import Fit
from symbayes.discriminant.labels import Labels
from symbayes.discriminant.method import Method
from symbayes.discriminant.moments import moments_of
from symbayes.discriminant.rows import Rows
from symbayes.discriminant.straightening import Straightening

Found = TypeVar("Found")


class Screen:
    """`kept` lists the features in use."""

    def __init__(self, method: Method, rows: Rows, labels: Labels) -> None:
        self.method, self.rows, self.labels = method, rows, labels
        self.kept = rows.varying()
        self.costs = Costs(method, rows.only(self.kept), labels)
        # Floats prove that nothing is singular, or else the exact fit says what is.
        if not self.costs.whitenings and self.fit.kept != self.kept:
            self.kept = self.fit.kept
            self.costs = Costs(method, rows.only(self.kept), labels)

    @cached_property
    def fit(self) -> Fit:
        moments = moments_of(self.rows, self.labels.members)
        return Fit(self.method, self.labels.classes.tolist(), self.rows.names, moments)

    def run(
        self, attempt: Callable[[Costs, Rows], tuple[Found, np.ndarray]], rows: Rows
    ) -> tuple[Found, list[int]]:
        """What `attempt` finds, and the rows that it leaves in doubt. If those are many, it tries again."""
        is_fitted = rows is self.rows
        rows = self.costs.rows if is_fitted else rows.only(self.kept)
        found, is_doubtful = attempt(self.costs, rows)
        if is_doubtful.sum() > 20 + (len(rows) + len(self.rows)) / 100:
            straighten, costs = self._straightened
            found, is_doubtful = attempt(costs, costs.rows if is_fitted else straighten(rows))
        return found, np.flatnonzero(is_doubtful).tolist()

    @cached_property
    def _straightened(self) -> tuple[Straightening, Costs]:
        straighten = Straightening(self.fit)
        return straighten, Costs(self.method, straighten(self.costs.rows), self.labels)
