"""The shape of the set where a polynomial of degree at most two is zero, decided exactly."""

from itertools import pairwise, product
from typing import Any, NamedTuple

import sympy as sp
from sympy.polys.matrices import DomainMatrix

from symbayes.algebra.signs import sign

_FLATS = ("point", "line", "plane")
_MOST_OPEN_SIGNS = 3


class Quadric(NamedTuple):
    """xᵀ · matrix · x + vector · x + constant, with a symmetric matrix."""

    matrix: Any
    vector: Any
    constant: Any

    @classmethod
    def of(cls, parts: dict[Any, Any], x: list[Any]) -> "Quadric | None":
        """From the coefficient of each monomial; None if there is any other term."""
        place, matrix, vector = {v: i for i, v in enumerate(x)}, sp.zeros(len(x)), sp.zeros(len(x), 1)
        for term, coefficient in parts.items():
            factors = [term.base] * 2 if term.is_Pow and term.exp == 2 else sp.Mul.make_args(term)
            match [place.get(factor) for factor in factors]:
                case [int(i)]:
                    vector[i] = coefficient
                case [int(i), int(j)]:
                    matrix[i, j] = matrix[j, i] = coefficient / (1 if i == j else 2)
                case _ if term != 1:
                    return None
        return cls(matrix, vector, parts.get(sp.S.One, sp.S.Zero))

    def shape(self) -> tuple[str, list[Any]]:
        """Its name, and any symbolic values of which one must not be 0 for that name to hold.

        Where the name turns on other signs that are not known, it is the general one, such as `conic`.
        """
        size, slopes, height = self._completed()
        matrix = _exact(self.matrix)
        coefficients = [matrix.domain.to_sympy(c) for c in matrix.charpoly()]
        while coefficients[-1] == 0:
            coefficients.pop()
        options = [_signs(c) for c in [*coefficients, sp.S.One if slopes else height]]
        names = set()
        if sum(len(signs) > 1 for signs in options) <= _MOST_OPEN_SIGNS and len(options[-2]) == 1:
            is_round = matrix.is_diagonal and len(set(matrix.diagonal())) == 1
            for *signs, side in product(*options):
                # All the eigenvalues are real, so Descartes' rule of signs counts the positive ones.
                up = sum(a != b for a, b in pairwise(filter(None, signs)))
                names.add(_name(size, up, len(signs) - 1 - up, None if slopes else side, is_round))
        if len(names) != 1:
            return {1: "up to two points", 2: "conic"}.get(size, "quadric"), []
        return names.pop(), [] if any(len(_signs(slope)) == 1 for slope in slopes) else slopes

    def _completed(self) -> tuple[int, list[Any], Any]:
        """After completing squares: the dimension, the slopes that remain, and the constant."""
        size = self.matrix.rows
        if not self.matrix.values():
            return size, [slope for slope in self.vector if slope != 0], self.constant
        echelon, pivots = _exact(self.matrix.row_join(-self.vector / 2)).rref()
        if size in pivots:
            flat = _exact(self.matrix).nullspace().to_Matrix() * self.vector
            return size, [slope for slope in map(sp.factor, flat) if slope != 0], None
        centre = echelon.to_Matrix()[:, size]
        return size, [], self.constant + sum(self.vector[j] * centre[i] for i, j in enumerate(pivots)) / 2


def _exact(matrix: Any) -> DomainMatrix:
    return DomainMatrix.from_Matrix(matrix).to_field().to_dense()


def _signs(value: Any) -> tuple[int, ...]:
    """The signs that a value may have."""
    found = sign(value)
    if found is None:
        value = sp.expand(value) if value.is_number else sp.factor(value)
        found = sign(value)
    return (-1, 0, 1) if found is None else (found,)


def _name(size: int, up: int, down: int, side: int | None, is_round: bool) -> str:
    """For `up` squares, less `down` squares, plus a constant of sign `side` or else one more coordinate."""
    if down > up:
        up, down, side = down, up, side and -side
    rank = up + down
    extent = "" if rank + (side is None) == size else " cylinder"
    if side is None:
        if rank == 0:
            return _flat(size - 1, size)
        if rank == 1:
            return "parabolic cylinder" if extent else "parabola"
        return f"{'hyperbolic' if down else 'elliptic'} paraboloid{extent}"
    if down == 0 and side >= 0:
        return (
            "empty" if side else "everywhere" if rank == 0 else _flat(size - rank, size, is_double=rank == 1)
        )
    if rank == 0:
        return "empty"
    if rank == 1:
        return "two points" if size == 1 else f"parallel {_flat(size - 1, size)}s"
    if side == 0:
        return f"crossing {_flat(size - 1, size)}s" if rank == 2 else "cone"
    if rank == 2 and extent:
        return "hyperbolic cylinder" if down else "elliptic cylinder"
    if rank == 2:
        return "hyperbola" if down else "circle" if is_round else "ellipse"
    return ("hyperboloid" if down else "sphere" if is_round else "ellipsoid") + extent


def _flat(dimension: int, size: int, is_double: bool = False) -> str:
    name = _FLATS[dimension] if dimension < len(_FLATS) else "hyperplane" if dimension == size - 1 else "flat"
    return f"double {name}" if is_double else name
