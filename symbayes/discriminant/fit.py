"""A Gaussian classifier fitted exactly, and its exact verdict on one row."""

from collections.abc import Sequence
from functools import cached_property
from itertools import count
from typing import Any

from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from symbayes.core.errors import SymbayesError
from symbayes.discriminant import singular
from symbayes.discriminant.method import Method
from symbayes.discriminant.moments import Moments, column, total, within

_BITS = 192  # of precision, in the first balls that are tried


class Spread:
    """A scatter matrix that is not singular, and the number that divides it into a covariance."""

    def __init__(self, scatter: fmpq_mat, divisor: int) -> None:
        self.scatter, self.divisor = scatter, divisor

    @cached_property
    def covariance(self) -> fmpq_mat:
        return self.scatter / self.divisor

    @cached_property
    def determinant(self) -> fmpq:
        return self.covariance.det()

    @cached_property
    def precision(self) -> tuple[arb_mat, int]:
        """Balls around the covariance's inverse, and the bits that they took. The exact one is far longer."""
        size = self.scatter.nrows()
        for bits in (_BITS << doubling for doubling in count()):
            with ctx.workprec(bits):
                inverse = arb_mat(self.covariance).solve(arb_mat(size, size, 1), nonstop=True)
            if all(inverse[i, i].rel_accuracy_bits() > bits // 2 for i in range(size)):
                return inverse, bits
        raise AssertionError


class Fit:
    """Everything that follows from the moments of the classes.

    `kept` lists the features in use; the means, the spreads and every row passed in have only those.
    """

    def __init__(self, method: Method, labels: list[Any], names: list[str], moments: list[Moments]) -> None:
        self.method, self.labels, self.all_names, self.all_moments = method, labels, names, moments
        self.overall = total(moments)
        self.dropped = singular.relations(self.overall.scatter)
        self.kept = sorted(set(range(len(names))) - {relation.index for relation in self.dropped})
        if not self.kept:
            raise SymbayesError("every column is constant, so nothing tells the classes apart")
        self.names = [names[j] for j in self.kept]
        self.moments = [own.only(self.kept) for own in moments]
        self.counts = [own.count for own in moments]
        self.means = [own.mean for own in self.moments]
        weights = method.weights(self.counts)
        self.priors = [weight / sum(weights, fmpq(0)) for weight in weights]
        self.spreads = self._spreads()

    def _spreads(self) -> list[Spread]:
        rows, classes, pooled = self.overall.count, len(self.labels), within(self.moments)
        singular.check_within(pooled, self.names, rows, classes)
        if self.method.is_pooled:
            return [Spread(pooled, self.method.divisor(rows, classes))] * classes
        for label, own in zip(self.labels, self.moments, strict=True):
            singular.check_class(label, own, self.names)
        return [Spread(own.scatter, self.method.divisor(own.count)) for own in self.moments]

    def without(self, row: Sequence[fmpq], k: int) -> "Fit":
        """Fitted afresh without one row of class k. The row has all the features."""
        moments = [own.without(row) if j == k else own for j, own in enumerate(self.all_moments)]
        return Fit(self.method, self.labels, self.all_names, moments)

    @property
    def parameters(self) -> int:
        """How many numbers were estimated."""
        size, classes = len(self.kept), len(self.labels)
        priors = classes - 1 if self.method.priors == "frequencies" else 0
        return classes * size + (1 if self.method.is_pooled else classes) * size * (size + 1) // 2 + priors

    @cached_property
    def heights(self) -> list[fmpq]:
        """For each class the h for which prior × density is proportional to √h · exp(−distance/2)."""
        return [
            prior**2 if self.method.is_pooled else prior**2 / spread.determinant
            for prior, spread in zip(self.priors, self.spreads, strict=True)
        ]

    def distance(self, row: Sequence[fmpq], k: int) -> fmpq:
        """The squared Mahalanobis distance to the mean of class k."""
        gap = column(row) - self.means[k]
        return (gap.transpose() * self.spreads[k].covariance.solve(gap))[0, 0]

    def best(self, row: Sequence[fmpq]) -> tuple[int, ...]:
        """The class with the greatest posterior, or all those that tie for it exactly."""
        scores = self.scores(row)
        rivals = [k for k, score in enumerate(scores) if not any(other > score for other in scores)]
        distances = {k: self.distance(row, k) for k in rivals} if len(rivals) > 1 else {}
        best = rivals[:1]
        for k in rivals[1:]:
            side = _log_against(self.heights[k] / self.heights[best[0]], distances[k] - distances[best[0]])
            best = [k] if side > 0 else [*best, k] if side == 0 else best
        return tuple(best)

    def _rough_distance(self, row: Sequence[fmpq], k: int) -> arb:
        """A ball around `distance`, which is far quicker to find."""
        precision, bits = self.spreads[k].precision
        with ctx.workprec(bits):
            gap = arb_mat(column(row) - self.means[k])
            return (gap.transpose() * (precision * gap))[0, 0]

    def scores(self, row: Sequence[fmpq]) -> list[arb]:
        """Balls around log prior + log density, less a term that all classes share."""
        with ctx.workprec(_BITS):
            return [(log - self._rough_distance(row, k)) / 2 for k, log in enumerate(self._log_heights)]

    @cached_property
    def _log_heights(self) -> list[arb]:
        with ctx.workprec(_BITS):
            return [arb(height).log() for height in self.heights]

    def posterior(self, row: Sequence[fmpq], bits: int = _BITS) -> list[arb]:
        """To about a third of `bits` or better, however far out the row lies."""
        scores = self.scores(row)
        with ctx.workprec(bits):
            if not all(score.rad() < arb(2) ** (-bits // 3) for score in scores):
                distances = [self.distance(row, k) for k in range(len(scores))]
                scores = [
                    (arb(height).log() - (distance - min(distances))) / 2
                    for height, distance in zip(self.heights, distances, strict=True)
                ]
            top = max(score.mid() for score in scores)
            weights = [(score - top).exp() if score - top > -1e6 else arb(0, 2.0**-1074) for score in scores]
            return [weight / sum(weights) for weight in weights]


def _log_against(ratio: fmpq, difference: fmpq) -> int:
    """The sign of log(ratio) − difference. The logarithm of a rational other than 1 is irrational."""
    if ratio == 1:
        return (difference < 0) - (difference > 0)
    for doubling in count():
        with ctx.workprec(128 << doubling):
            value = arb(ratio).log() - difference
        if 0 not in value:
            return 1 if value > 0 else -1
    raise AssertionError
