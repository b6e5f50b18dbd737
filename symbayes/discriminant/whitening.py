"""Coordinates in which a covariance is the identity, found in floating point with a proved error.

A sum of m products, added in any order, is off by at most about m roundings of the sum of their sizes.
Each bound here is that rule with room to spare. Overflow gives an infinity or a NaN, which proves nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from symbayes.discriminant.blocks import ROUNDING, TINY, block_length
from symbayes.discriminant.rows import Rows

_TRIAL = 32  # rows for each feature in a first estimate
_PIECE = 512  # rows in one sum, whose error grows with its length
_GOOD, _USABLE = 1e-9, 1e-2  # slacks


def lifted(floats: np.ndarray, origin: np.ndarray) -> np.ndarray:
    """x − origin below a row of ones, so that an affine map is one matrix product."""
    gaps = np.empty((len(floats) + 1, floats.shape[1]))
    np.subtract(floats, origin[:, None], out=gaps[1:])
    gaps[0] = 1
    return gaps


@dataclass(frozen=True)
class Whitening:
    """For the classes that share one covariance Σ: z = matrix · (x − origin) + offsets[k].

    If x is at the Mahalanobis distance r from the mean of class k, by exact arithmetic on the decimals,
    then |z| as computed from its floats is within slack · (1 + r) of r. `matrix` is lower triangular, and
    the singular values of matrix · √Σ are within `slack` of 1.
    """

    origin: np.ndarray
    matrix: np.ndarray
    offsets: np.ndarray
    slack: float = np.inf

    @classmethod
    def of(cls, rows: Rows, classes: Sequence[np.ndarray], divisor: int, origin: np.ndarray) -> Self | None:
        """None if floats cannot prove that the covariance has an inverse.

        Squaring the data would square its condition number, so a few rows first make it nearly white.
        """
        size = len(origin)
        start = cls(origin, np.eye(size), np.zeros((len(classes), size)))
        some = [members[:: 1 + len(members) // (_TRIAL * size)] for members in classes]
        trial = start._refined(rows, some, sum(map(len, some))) or start
        found = trial._refined(rows, classes, divisor)
        if found and not found.slack < _GOOD:
            found = found._refined(rows, classes, divisor)
        return found if found and found.slack < _USABLE else None

    def affine(self, k: int) -> np.ndarray:
        """The map for class k, as a matrix that acts on lifted rows."""
        return np.column_stack([self.offsets[k], self.matrix])

    @property
    def _block(self) -> int:
        return max(_PIECE, block_length(3 * len(self.origin)))

    def _refined(self, rows: Rows, classes: Sequence[np.ndarray], divisor: int) -> Self | None:
        """Measure the covariance in these coordinates, and divide it out."""
        counts = np.array([[len(members)] for members in classes])
        scatter, means, z_sizes, x_sizes = np.zeros_like(self.matrix), [], [], []
        for k, members in enumerate(classes):
            products, squares = (total / len(members) for total in self._totals(rows, k, members))
            mean, products = products[0, 1:], products[1:, 1:]
            scatter += (products - np.outer(mean, mean)) * len(members)
            means.append(mean)
            z_sizes.append(np.sqrt(products.diagonal()))
            x_sizes.append(np.sqrt(squares))
        if divisor < 1 or (correction := _inverse_root(covariance := scatter / divisor)) is None:
            return None

        def length(sizes: np.ndarray) -> float:
            """The most that errors of these sizes in each z can come to after the correction."""
            return float(np.linalg.norm(np.abs(correction) @ sizes) * np.sqrt(counts.sum() / divisor))

        size = len(self.origin)
        additions = _PIECE + self._block / _PIECE + counts.max() / self._block + len(classes)
        in_a_row, in_a_total = (size + 8) * ROUNDING, (additions + 2 * size + 16) * ROUNDING
        x_errors = in_a_row * np.max(x_sizes, axis=0) + 4 * ROUNDING * np.abs(self.origin) + TINY
        offset_sizes = np.max(np.abs(self.offsets) + np.abs(means), axis=0)
        z_errors = np.abs(self.matrix) @ x_errors + in_a_row * offset_sizes
        # The errors in z enter three times: in these rows, in the corrected map, and in a new row.
        # Then come the errors of the totals, and what the correction leaves over.
        slack = (
            3 * length(z_errors)
            + 2 * in_a_total * length(np.max(z_sizes, axis=0)) ** 2
            + float(np.linalg.norm(correction @ covariance @ correction.T - np.eye(size)))
        )
        return type(self)(self.origin, correction @ self.matrix, (self.offsets - means) @ correction.T, slack)

    def _totals(self, rows: Rows, k: int, members: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Σ z zᵀ with z lifted, and Σ (x − origin)², over some rows of class k."""
        size = len(self.origin)
        affine = np.vstack([np.eye(1, size + 1), self.affine(k)])
        products, squares = np.zeros_like(affine), np.zeros(size)
        for _, floats in rows.blocks(self._block, members):
            gaps = lifted(floats, self.origin)
            z = affine @ gaps
            pieces = (z[:, start : start + _PIECE] for start in range(0, z.shape[1], _PIECE))
            products += sum(piece @ piece.T for piece in pieces)
            squares += np.vecdot(gaps[1:], gaps[1:])
        return products, squares


def _inverse_root(covariance: np.ndarray) -> np.ndarray | None:
    scales = np.sqrt(covariance.diagonal())
    try:
        root = np.tril(np.linalg.inv(np.linalg.cholesky(covariance / np.outer(scales, scales)))) / scales
    except np.linalg.LinAlgError:
        return None
    return root if np.isfinite(root).all() else None
