"""Rows seen along a few axes: Fisher's, which set the classes apart, or the principal components."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np
import sympy as sp
from flint import arb, arb_mat, fmpq, fmpq_mat

from symbayes.algebra.balls import numeric_sign
from symbayes.algebra.polynomials import from_coefficients
from symbayes.core.errors import SymbayesError
from symbayes.core.numbers import from_flint
from symbayes.derive.classes.showing import number_tables
from symbayes.discriminant.affine import Affine
from symbayes.discriminant.axes import Axes, T
from symbayes.discriminant.enclosed import Enclosed
from symbayes.discriminant.entries import rational
from symbayes.discriminant.fit import Fit
from symbayes.discriminant.method import Method
from symbayes.discriminant.moments import Moments, column
from symbayes.discriminant.rows import Rows
from symbayes.notation.display import equation
from symbayes.working.derivation import Derivation
from symbayes.working.steps import Step, note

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

    @cached_property
    def floats(self) -> Affine:
        """The projection in floating point."""

        def balls(bits: int) -> tuple[arb_mat, arb_mat]:
            return arb_mat([self.axes.vector(k, bits) for k in range(self.size)]), arb_mat(self.size, 1)

        return Affine(self.kept, self.centre, balls)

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
