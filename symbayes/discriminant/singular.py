"""Why a scatter matrix is singular, told exactly and in the user's own column names."""

from collections.abc import Sequence
from dataclasses import dataclass

import sympy as sp
from flint import fmpq, fmpq_mat

from symbayes.core.errors import SymbayesError
from symbayes.core.numbers import from_flint
from symbayes.discriminant.moments import Moments
from symbayes.notation.display import AsTyped, Plus
from symbayes.notation.plain import Plain


@dataclass(frozen=True)
class Relation:
    """Feature `index`, less a weighted sum of earlier features, does not vary."""

    index: int
    weights: dict[int, fmpq]

    def equation(self, names: Sequence[str], moments: Moments) -> str:
        """Such as `x5 = x1 + x2`, with the constant that it has over the rows of `moments`."""
        mean = moments.mean
        constant = mean[self.index, 0] - sum((w * mean[j, 0] for j, w in self.weights.items()), fmpq(0))
        return f"{names[self.index]} = {_written(self.weights, names, constant)}"

    def combination(self, names: Sequence[str]) -> str:
        """Such as `x5 - x1 - x2`."""
        return _written({self.index: fmpq(1)} | {j: -w for j, w in self.weights.items()}, names, fmpq(0))


def _written(weights: dict[int, fmpq], names: Sequence[str], constant: fmpq) -> str:
    terms = [from_flint(weight) * sp.Symbol(names[j]) for j, weight in weights.items()]
    if constant or not terms:
        terms.append(from_flint(constant))
    return Plain(shorten=True)(AsTyped(Plus(*terms)))


def relations(scatter: fmpq_mat) -> list[Relation]:
    """One for each feature that the earlier ones determine."""
    echelon, rank = scatter.rref()
    size = scatter.nrows()
    pivots = [next(j for j in range(i, size) if echelon[i, j]) for i in range(rank)]
    return [
        Relation(j, {pivot: echelon[i, j] for i, pivot in enumerate(pivots) if echelon[i, j]})
        for j in range(size)
        if j not in pivots
    ]


def check_within(scatter: fmpq_mat, names: Sequence[str], rows: int, classes: int) -> None:
    """Refuse a singular pooled scatter, of features that are independent over all the rows."""
    if not (found := relations(scatter)):
        return
    simplest = min(found, key=lambda relation: len(relation.weights))
    if rows - classes < len(names) and (simplest.weights or rows == classes):
        raise SymbayesError(
            f"there are too few rows: a covariance for {len(names)} independent columns in {classes} classes "
            f"needs at least {len(names) + classes}, and there are {rows}"
        )
    raise SymbayesError(
        f"{simplest.combination(names)} is constant within each class but differs between them, "
        f"so it separates them with no spread for a Gaussian model to fit; leave out {names[simplest.index]}"
    )


def check_class(label: object, moments: Moments, names: Sequence[str]) -> None:
    """Refuse a class whose own scatter is singular."""
    advice = "use LDA or fewer columns"
    if moments.count <= len(names):
        raise SymbayesError(
            f"class '{label}' has too few rows for a covariance of its own: it needs {len(names) + 1}, "
            f"and has {moments.count}; {advice}"
        )
    if found := relations(moments.scatter):
        raise SymbayesError(
            f"class '{label}' lies in a subspace, where {found[0].equation(names, moments)}, "
            f"so its covariance is singular; {advice}"
        )
