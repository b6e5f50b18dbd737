"""Exact linear algebra, including the inverse and the determinant of a matrix that is itself unknown."""

from typing import Any

import sympy as sp
from sympy.polys.matrices import DomainMatrix

from symbayes.algebra.factoring import factored
from symbayes.algebra.signs import Inequality, positive
from symbayes.core.errors import SymbayesError
from symbayes.distributions.parameters import Domain


class Entry(sp.Symbol):
    """An entry of an unknown symmetric matrix, or of its inverse.

    Densities are written in the entries of the precision side, where they are exponentials of linear forms.
    """


class Precision(Entry):
    """An entry on the precision side."""


_INVERSE = "inv_"


def unknown_matrix(name: str, size: int, is_precision: bool) -> sp.ImmutableMatrix:
    kind = Precision if is_precision else Entry

    def entry(i: int, j: int) -> Entry:
        return kind(
            f"{name}[{min(i, j) + 1},{max(i, j) + 1}]", **({"positive": True} if i == j else {"real": True})
        )

    return sp.ImmutableMatrix(size, size, entry)


def as_unknown(matrix: Any) -> tuple[Any, Any] | None:
    """(c, M), if `matrix` is c times an unknown matrix M."""
    corner = next(iter(matrix[0, 0].atoms(Entry)), None)
    if corner is None:
        return None
    unknown = unknown_matrix(corner.name.rpartition("[")[0], matrix.rows, isinstance(corner, Precision))
    scale = factored(matrix[0, 0] / corner)
    return (
        (scale, unknown)
        if not scale.has(Entry) and all(factored(gap) == 0 for gap in matrix - scale * unknown)
        else None
    )


def inverse(matrix: Any) -> sp.ImmutableMatrix:
    if found := as_unknown(matrix):
        scale, unknown = found
        name = unknown[0, 0].name.rpartition("[")[0]
        name = name.removeprefix(_INVERSE) if name.startswith(_INVERSE) else _INVERSE + name
        return unknown_matrix(name, matrix.rows, not isinstance(unknown[0, 0], Precision)) / scale
    if determinant(matrix) == 0:
        raise SymbayesError("this matrix has no inverse")
    return sp.ImmutableMatrix(DomainMatrix.from_Matrix(matrix).to_field().inv().to_Matrix())


def determinant(matrix: Any) -> Any:
    scale, matrix = as_unknown(matrix) or (sp.S.One, matrix)
    if type(matrix[0, 0]) is Entry:
        return scale**matrix.rows / determinant(inverse(matrix))
    exact = DomainMatrix.from_Matrix(matrix).to_field()
    return scale**matrix.rows * exact.domain.to_sympy(exact.det())


def quadratic_form(matrix: Any, vector: Any) -> Any:
    """vᵀ M v, with the entries of v left unexpanded."""
    pairs = ((i, j) for i in range(len(vector)) for j in range(i + 1))
    return sp.Add(*(sp.Mul(1 if i == j else 2, matrix[i, j], vector[i], vector[j]) for i, j in pairs))


def _leading_minors(matrix: Any) -> list[Inequality]:
    if found := matrix.is_square and as_unknown(matrix):
        return [positive(found[0])]
    if not matrix.is_square or not (matrix - matrix.T).expand().is_zero_matrix:
        return [positive(0)]
    return [positive(determinant(matrix[:k, :k])) for k in range(1, matrix.rows + 1)]


POSITIVE_DEFINITE = Domain("a symmetric positive definite matrix", _leading_minors, {}, is_array=True)
