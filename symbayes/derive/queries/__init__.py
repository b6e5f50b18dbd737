"""The questions whose answers are numbers. Each takes a `State`, and returns a `Derivation`."""

from symbayes.derive.queries.averages import shown
from symbayes.derive.queries.evidences import bayes_factor, evidence
from symbayes.derive.queries.locations import interval, mode, quantile
from symbayes.derive.queries.moments import by_linearity, covariance, expectation, variance
from symbayes.derive.queries.probabilities import density, probability

__all__ = [
    "bayes_factor",
    "by_linearity",
    "covariance",
    "density",
    "evidence",
    "expectation",
    "interval",
    "mode",
    "probability",
    "quantile",
    "shown",
    "variance",
]
