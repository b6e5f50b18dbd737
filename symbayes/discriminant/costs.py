"""The cost of each class in floating point, with a proved bound on its error."""

from functools import cached_property

import numpy as np

from symbayes.core.arrays import nearest_float
from symbayes.discriminant.blocks import ROUNDING, block_length, in_floats
from symbayes.discriminant.labels import Labels
from symbayes.discriminant.method import Method
from symbayes.discriminant.rows import Rows
from symbayes.discriminant.whitening import Whitening, lifted

LIBRARY = 1e-13  # allowed for the relative error of NumPy's exp and log, some hundreds of roundings
_BAND = 12  # rows of a triangular matrix that are multiplied together


class Costs:
    """A class's cost at x is −2 log(prior × density) plus a constant: its distance plus its penalty.

    Methods take a block of floats with a row for each feature, and give a row for each class.
    Where floats prove nothing, they give NaN.
    """

    @in_floats()
    def __init__(self, method: Method, rows: Rows, labels: Labels) -> None:
        self.method, self.rows, self.labels = method, rows, labels
        self.counts, self.size = list(map(len, labels.members)), len(rows.names)
        self.whitenings = self._whitenings() if self.size else []

    def divisor(self, k: int) -> int:
        if self.method.is_pooled:
            return self.method.divisor(len(self.rows), len(self.counts))
        return self.method.divisor(self.counts[k])

    def _whitenings(self) -> list[Whitening]:
        """One for each covariance, or none at all."""
        rows, members = self.rows, self.labels.members
        origin = rows.floats[:, :: 1 + len(rows) // 100].mean(axis=1)
        groups = [members] if self.method.is_pooled else [[own] for own in members]
        found = []
        for k, classes in enumerate(groups):
            if not (whitening := Whitening.of(rows, classes, self.divisor(k), origin)):
                return []
            found.append(whitening)
        return found

    def distances(self, floats: np.ndarray) -> np.ndarray:
        """Squared Mahalanobis distances."""
        if not self.whitenings:
            return np.full((len(self.counts), floats.shape[1]), np.nan)
        first = self.whitenings[0]
        gaps = lifted(floats, first.origin)
        if self.method.is_pooled:  # |z + offset|², multiplied out so that z is found once
            z = first.matrix @ gaps[1:]
            found = 2 * first.offsets @ z
            found += np.einsum("ij,ij->j", z, z)
            found += np.vecdot(first.offsets, first.offsets)[:, None]
            return found
        found = np.zeros((len(self.counts), floats.shape[1]))
        for band in self._bands:
            z = (band @ gaps[: band.shape[1]]).reshape(len(found), -1, floats.shape[1])
            found += np.einsum("kij,kij->kj", z, z)
        return found

    @cached_property
    def _bands(self) -> list[np.ndarray]:
        """A few rows of every class's triangular map, without the zeros on their right."""
        maps, size = np.array([whitening.affine(0) for whitening in self.whitenings]), self.size
        bands = np.array_split(range(size), -(-size // _BAND))
        return [maps[:, band, : band[-1] + 2].reshape(-1, band[-1] + 2) for band in bands]

    @property
    def block(self) -> int:
        """How many rows to pass at a time."""
        classes = len(self.counts)
        products = 0 if self.method.is_pooled else min(self.size, _BAND) * classes
        return block_length(2 * (self.size + classes) + products)

    def __call__(self, floats: np.ndarray) -> np.ndarray:
        found = self.distances(floats)
        found += self.penalties
        return found

    @cached_property
    def penalties(self) -> np.ndarray:
        """log |Σ| − 2 log prior as a column, less the least of them."""
        found = -2 * self._logarithms.sum(axis=1, keepdims=True)
        return found - found.min()

    @cached_property
    def _logarithms(self) -> np.ndarray:
        """For each class, those of its prior and of the factors of 1/√|Σ|."""
        weights = self.method.weights(self.counts)
        terms = np.array([[nearest_float(weight / max(weights))] for weight in weights])
        if self.whitenings and not self.method.is_pooled:
            terms = np.hstack([terms, [whitening.matrix.diagonal() for whitening in self.whitenings]])
        return np.log(np.where(terms > 1e-300, terms, np.nan))

    def error(self, values: np.ndarray) -> np.ndarray:
        """The most by which distances, penalties or costs of these values can be wrong."""
        rate, least = self._error_terms
        return rate * values + least

    @cached_property
    def _error_terms(self) -> tuple[float, float]:
        if not self.whitenings:
            return np.nan, np.nan
        slack, size = max(whitening.slack for whitening in self.whitenings), self.size
        in_a_row = (size + 8) * ROUNDING
        # An error of slack · (1 + r) in r is one of less than 3 · slack · (1 + r²) in r².
        rate = 3 * slack + 4 * in_a_row
        logarithms = 4 * (LIBRARY + in_a_row) * (1 + np.abs(self._logarithms).sum(axis=1).max())
        if self.method.is_pooled:
            cancelled = np.square(self.whitenings[0].offsets).sum(axis=1).max()  # in multiplying out
            return rate, rate + logarithms + 10 * in_a_row * cancelled
        return rate, rate + logarithms + 2.1 * size * slack  # the last term is for log |Σ|
