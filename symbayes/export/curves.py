"""A distribution as points to draw. Heights are logarithms, which hold up under a million draws."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import sympy as sp
from flint import acb, arb, ctx

from symbayes.algebra.balls import ball_function
from symbayes.algebra.special import Atom
from symbayes.algebra.terms import Term, smooth
from symbayes.core import limits
from symbayes.core.errors import IntractableError
from symbayes.derive.state import is_improper
from symbayes.distributions.compound import Mixture
from symbayes.distributions.finite import Finite

_BITS = 160  # a posterior's constant and its kernel are both huge, and must cancel
_ZOOMS = 12
_LEVELS = [0.002, 0.02, 0.25, 0.5, 0.75, 0.98, 0.998]  # the window lies between the outer two on each side
_SPREADS = 5  # interquartile ranges from the median, where a heavy tail is cut off
_FAR = np.geomspace(1e-12, 1e15, 109)


@dataclass(frozen=True)
class Curve:
    """`law` has no symbols, and takes numbers."""

    law: Any

    @cached_property
    def atoms(self) -> dict[float, float]:
        """The point masses of a table, or of a mixture with tables in it."""
        mixed = zip(self.law.weights, self.law.parts, strict=True) if isinstance(self.law, Mixture) else ()
        tables = [(1, self.law)] if isinstance(self.law, Finite) else [] if self.law.discrete else mixed
        return {
            float(value): float(weight * p)
            for weight, part in tables
            if isinstance(part, Finite)
            for value, p in part.table.items()
        }

    @cached_property
    def _terms(self) -> list[Callable[[acb], arb]]:
        x = self.law.variable()
        terms = self.law.raw_terms(x) if is_improper(self.law) else self.law.terms(x)
        pieces = [p for t in terms for p in (smooth(t, [x]) if t.value.has(sp.Piecewise) else [t])]
        with ctx.workprec(_BITS):
            return [_function(piece, x) for piece in pieces if not piece.value.has(Atom)]

    def log_heights(self, xs: np.ndarray) -> np.ndarray:
        if isinstance(self.law, Finite):
            with np.errstate(divide="ignore"):
                return np.log([self.atoms.get(x, 0) for x in xs.tolist()])
        terms, end = self._terms, self.support[1]
        with ctx.workprec(_BITS):
            nudge = 0 if self.law.discrete else arb(2) ** -100  # where pieces meet, only one of them counts
            points = (acb(x + (abs(x) or 1e-100) * (nudge if x < end else -nudge)).mid() for x in xs.tolist())
            totals = [sum((term(point) for term in terms), arb(0)) for point in points]
            return np.array([float(t.log()) if t > 0 else -np.inf if t.is_zero() else np.nan for t in totals])

    def heights(self, xs: np.ndarray) -> np.ndarray:
        return np.exp(np.minimum(self.log_heights(xs), 700))

    def grid(self, low: float, high: float, count: int = 241) -> np.ndarray:
        """The points to draw between two ends: every value, for a discrete law that has few."""
        if isinstance(self.law, Finite):
            return np.array(sorted(x for x in self.atoms if low <= x <= high))
        points = np.linspace(low, high, count)
        return np.unique(np.rint(points)) if self.law.discrete else points

    @cached_property
    def support(self) -> tuple[float, float]:
        low, high = map(float, self.law.support())
        return low, high

    @cached_property
    def window(self) -> tuple[float, float]:
        """Where nearly all the mass is, found by zooming in on it."""
        if isinstance(self.law, Finite):
            xs = self.grid(*self.support)
            return self.support if len(xs) <= 40 else self._bulk(xs, self.log_heights(xs))
        if isinstance(self.law, Mixture):
            weights = list(map(float, self.law.weights))
            least = _LEVELS[0] / len(weights)
            parts = [part for w, part in zip(weights, self.law.parts, strict=True) if w >= least]
            lows, highs = zip(*(Curve(part).window for part in parts), strict=True)
            return min(lows), max(highs)
        logs: dict[float, float] = {}  # every point is kept, so that each look weighs the whole line
        further, bulk = self._everywhere(), self.support
        for _ in range(_ZOOMS):
            logs |= zip(further.tolist(), self.log_heights(further).tolist(), strict=True)
            before, bulk = bulk, self._bulk(*np.array(sorted(logs.items())).T)
            if bulk[1] - bulk[0] >= 0.8 * (before[1] - before[0]) and len(further) <= 41:
                break
            further = self.grid(*bulk, 41)
        return bulk

    def _everywhere(self) -> np.ndarray:
        """Points at every scale, near each end of the support."""
        low, high = self.support
        ends = [end for end in (low, high) if np.isfinite(end)] or [0]
        xs = np.concatenate(
            [np.linspace(ends[0], ends[-1], 41), *(end + _FAR * side for end in ends for side in (-1, 1))]
        )
        return np.unique((np.rint(xs) if self.law.discrete else xs).clip(low, high))

    def _bulk(self, xs: np.ndarray, logs: np.ndarray) -> tuple[float, float]:
        """The part of a grid that holds the mass, with a point to spare on each side."""
        logs = np.nan_to_num(logs, nan=-np.inf, neginf=-np.inf)
        if not np.isfinite(logs).any():
            raise IntractableError("its density could not be evaluated")
        steps = np.gradient(xs) if len(xs) > 1 else np.ones(1)
        masses = np.exp(logs - logs.max()) * steps
        if not self.law.discrete:
            masses[np.isin(xs, self.support)] = 0  # there may be a pole
        first, low, lower, median, upper, high, last = _quantiles(masses, _LEVELS)
        reach = _SPREADS * (xs[upper] - xs[lower] + steps[median])
        start, end = xs[max(first - 1, 0)], xs[min(last + 1, len(xs) - 1)]
        ends = np.clip([xs[median] - reach, xs[median] + reach], [start, xs[high]], [xs[low], end])
        return float(ends[0]), float(ends[1])


def _quantiles(masses: np.ndarray, levels: list[float]) -> np.ndarray:
    """As indices."""
    return np.searchsorted(np.cumsum(masses) / masses.sum(), levels).clip(0, len(masses) - 1)


def _function(term: Term, x: Any) -> Callable[[acb], arb]:
    factors = [ball_function(factor, x) for factor in term.factors]
    conditions = [(ball_function(c.expr, x), c.strict) for c in term.region]

    def at(point: acb) -> arb:
        limits.check_time()
        sides = ((side(point, False).real, strict) for side, strict in conditions)
        if any(value <= 0 if strict else value < 0 for value, strict in sides):
            return arb(0)
        return math.prod((factor(point, False) for factor in factors), start=acb(1)).real

    return at
