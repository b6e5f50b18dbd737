"""Rows seen along a few axes: Fisher's, which set the classes apart, or the principal components."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np
import sympy as sp
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from symbayes.algebra.balls import numeric_sign
from symbayes.algebra.polynomials import from_coefficients
from symbayes.core.errors import SymbayesError
from symbayes.core.numbers import from_flint
from symbayes.derive.classes.showing import number_tables
from symbayes.discriminant.axes import Axes, T
from symbayes.discriminant.blocks import ROUNDING, TINY, block_length, in_floats
from symbayes.discriminant.enclosed import Enclosed
from symbayes.discriminant.entries import rational
from symbayes.discriminant.fit import Fit
from symbayes.discriminant.method import Method
from symbayes.discriminant.moments import Moments, column
from symbayes.discriminant.rows import Rows
from symbayes.notation.display import equation
from symbayes.working.derivation import Derivation
from symbayes.working.steps import Step, note

_BITS = 128
_SHOWN = 6  # axes in the working
_LONGEST = 200  # bits in the coefficients of a polynomial that is worth showing


@dataclass(frozen=True)
class Projection:
    """x ↦ vᵀ(x − centre) for the first `size` axes. `kept` lists the features that the axes have."""

    title: str
    prefix: str
    axes: Axes
    size: int
    centre: fmpq_mat
    names: list[str]
    kept: list[int]
    explanation: Sequence[Step]

    @property
    def headings(self) -> list[str]:
        return [f"{self.prefix}{k + 1}" for k in range(self.size)]

    @property
    def eigenvalues(self) -> list[Any]:
        return [value.exact for value in self.axes.eigenvalues[: self.size]]

    @property
    def shares(self) -> list[Any]:
        """Each eigenvalue over the sum of them all."""
        return [value / self.axes.total for value in self.eigenvalues]

    @property
    def weights(self) -> Any:
        """One row for each axis, and a 0 for any feature that was dropped."""
        place = {j: i for i, j in enumerate(self.kept)}
        return sp.ImmutableMatrix(
            self.size, len(self.names), lambda k, j: self.axes.weight(k, place[j]) if j in place else 0
        )

    @in_floats()
    def floats(self, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
        """One row for each of `rows`, with a bound on each error."""
        rows = rows.only(self.kept)
        with ctx.workprec(_BITS):
            weights = arb_mat([self.axes.vector(k, _BITS) for k in range(self.size)])
            values, errors = _affine(weights, -weights * arb_mat(self.centre), rows.floats)
            # Far from the origin, subtracting the centre in floats would leave few digits.
            some = slice(None, None, 1 + values.shape[1] // 1000)  # fewer rows can only make this stricter
            sizes = np.abs(values[:, some]) - errors[:, some]
            reach = np.nan_to_num(sizes, nan=0, posinf=0).max(axis=1, keepdims=True)
            for row in np.flatnonzero(~(errors <= 1e-9 * reach).all(axis=0)).tolist():
                balls = (weights * arb_mat(column(rows.exact(row)) - self.centre)).entries()
                values[:, row] = list(map(float, balls))
                errors[:, row] = [float(ball.rad() + abs(ball) * 2.0**-50) for ball in balls]
        return values.T, errors.T

    def coordinate(self, rows: Rows, k: int, row: int) -> Any:
        """Exactly."""
        gap = (column(rows.exact(row, self.kept)) - self.centre).entries()
        return Enclosed(lambda bits: sum(map(arb.__mul__, self.axes.vector(k, bits), map(arb, gap)), arb(0)))

    def derivation(self) -> Derivation:
        return Derivation((self.title,), sp.Tuple(*self.eigenvalues), self._working)

    def _working(self) -> Iterator[Step]:
        yield from self.explanation
        polynomial, shown = self.axes.polynomial, min(self.size, _SHOWN)
        if polynomial.numer().height_bits() * polynomial.degree() < _LONGEST:
            written = equation(from_coefficients(polynomial.coeffs(), T), 0)
            yield note("eigenvalues", "The eigenvalues other than 0 are the roots of {}.", written)
        weights = self.weights
        rows = [
            ("eigenvalue", *self.eigenvalues[:shown]),
            ("share of the total", *self.shares[:shown]),
            *((self.names[j], *weights[:shown, j]) for j in self.kept),
        ]
        some = f"The first {shown} of the {self.size} axes" if shown < self.size else "The axes"
        reason = f"{some}, with each column's weight. The largest weight of an axis is made positive."
        yield from number_tables("axes", (reason,), ("", *self.headings[:shown]), rows, widest=3)
        if len(set(self.axes.eigenvalues)) < len(self.axes):
            yield note("repeated", "An eigenvalue is repeated, so its axes are one choice among many.")


def _affine(weights: arb_mat, offsets: arb_mat, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """weights · x + offsets in floats, and bounds on its errors."""
    (matrix, matrix_sizes), (shift, shift_sizes) = _as_floats(weights), _as_floats(offsets)
    values, errors = np.empty((2, len(matrix), x.shape[1]))
    length = block_length(4 * len(x))
    for block in (slice(start, start + length) for start in range(0, x.shape[1], length)):
        values[:, block] = matrix @ x[:, block] + shift
        errors[:, block] = (
            (len(x) + 16) * ROUNDING * (matrix_sizes @ (np.abs(x[:, block]) + TINY) + shift_sizes)
        )
    return values, errors


def _as_floats(balls: arb_mat) -> tuple[np.ndarray, np.ndarray]:
    """The middles of some balls, and sizes such that each is right to two roundings of its size."""
    middles, radii = (
        np.array([float(part(ball)) for ball in balls.entries()]).reshape(balls.nrows(), -1)
        for part in (arb.mid, arb.rad)
    )
    return middles, np.abs(middles) + TINY + radii / ROUNDING


def fisher(fit: Fit, size: float | None) -> Projection:
    spread, overall = fit.spreads[0], fit.overall.only(fit.kept)
    axes = Axes(overall.scatter - spread.scatter, spread.scatter, spread.covariance)
    if not axes:
        raise SymbayesError("the classes all have the same mean, so no axis sets them apart")
    explanation = note(
        "fisher",
        "Fisher's axes make the scatter B between the class means greatest against the scatter W within "
        "the classes, so they solve Bv = tWv. Each is scaled to a variance of 1 within the classes, with "
        "the divisor {}, and measured from the mean of all rows. The priors do not enter.",
        fit.method.divisor_words(overall.count, len(fit.labels)),
    )
    size = _checked(size, axes)
    return Projection(
        "Fisher's projection", "LD", axes, size, overall.mean, fit.all_names, fit.kept, [explanation]
    )


def principal(
    moments: Moments, names: list[str], size: float | None, standardise: bool, method: Method
) -> Projection:
    kept = [j for j in range(len(names)) if moments.scatter[j, j]]
    if not kept:
        raise SymbayesError("every column is constant, so there is no axis along which the rows vary")
    moments = moments.only(kept)
    covariance = moments.scatter / method.divisor(moments.count)
    scales = [covariance[j, j] if standardise else fmpq(1) for j in range(len(kept))]
    metric = fmpq_mat([[scale * (i == j) for j in range(len(kept))] for i, scale in enumerate(scales)])
    axes = Axes(covariance, metric, metric, scales)
    explanation = [
        note(
            "principal-components",
            "The principal components are the unit eigenvectors of the {} matrix, and their eigenvalues "
            "are the variances along them. The columns are centred{}; variances have the divisor {}. "
            "The classes do not enter.",
            "correlation" if standardise else "covariance",
            " and divided by their standard deviations" if standardise else ", and not standardised",
            method.divisor_words(moments.count),
        ),
        *(
            note("dropped", "{} is constant, and is dropped.", n)
            for j, n in enumerate(names)
            if j not in kept
        ),
    ]
    return Projection(
        "Principal components", "PC", axes, _checked(size, axes), moments.mean, names, kept, explanation
    )


def _checked(size: Any, axes: Axes) -> int:
    """A size between 0 and 1 asks for enough axes to reach that share of the total."""
    if isinstance(size, float) and 0 < size < 1:
        needed, sums = from_flint(rational(size)) * axes.total, accumulate(v.exact for v in axes.eigenvalues)
        return next(k for k, reached in enumerate(sums, 1) if numeric_sign(reached - needed) != -1)
    if size is not None and not (isinstance(size, int | np.integer) and 1 <= size <= len(axes)):
        raise SymbayesError(
            f"the number of axes must be a whole number from 1 to {len(axes)} here, not {size}"
        )
    return int(size or len(axes))
