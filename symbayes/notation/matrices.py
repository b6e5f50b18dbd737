"""Arithmetic on values that may be vectors or matrices, with a message wherever shapes do not fit."""

from collections.abc import Iterable
from typing import Any

import sympy as sp

from symbayes.core.errors import SymbayesError
from symbayes.core.labels import Label
from symbayes.notation.functions import dot


def is_matrix(value: Any) -> bool:
    return isinstance(value, sp.MatrixBase)


def add(terms: list[Any]) -> Any:
    if len({term.shape if term.is_Matrix else None for term in terms}) > 1:
        raise SymbayesError("the terms of this sum have different shapes")
    return sum(terms[1:], terms[0]) if terms[0].is_Matrix else sp.Add(*terms)


def multiply(factors: Iterable[Any]) -> Any:
    """Two columns side by side are a dot product."""
    factors = list(factors)
    if len(factors) == 1:
        return factors[0]
    if not all(isinstance(factor, sp.Expr) and not isinstance(factor, Label) for factor in factors):
        raise SymbayesError("only numbers, vectors and matrices can be multiplied")
    product: Any = sp.Mul(*(factor for factor in factors if not factor.is_Matrix))
    for matrix in filter(is_matrix, factors):
        if product.is_Matrix and product.cols == matrix.cols == 1:
            product = dot(product, matrix)
        elif product.is_Matrix and product.cols != matrix.rows:
            raise SymbayesError("these matrices have shapes that cannot be multiplied")
        else:
            product = product * matrix
    return product[0] if product.is_Matrix and product.shape == (1, 1) else product


def component(matrix: Any, indices: list[sp.Expr]) -> Any:
    """An entry, counting from 1."""
    sizes = [len(matrix)] if 1 in matrix.shape else list(matrix.shape)
    fits = (i.is_Integer and 1 <= i <= size for i, size in zip(indices, sizes, strict=False))
    if len(indices) != len(sizes) or not all(fits):
        raise SymbayesError(f"components run from {[1] * len(sizes)} to {sizes}")
    return matrix[tuple(i - 1 for i in indices) if len(sizes) == 2 else indices[0] - 1]
