"""The axes v with A v = λ M v, for exact symmetric A and M: Fisher's axes, and principal components."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import count, pairwise
from typing import Any

import sympy as sp
from flint import arb, arb_mat, ctx, fmpq_mat, fmpq_poly

from symbayes.algebra.decimals import decimal
from symbayes.algebra.polynomials import from_coefficients
from symbayes.algebra.roots import in_order, solutions
from symbayes.algebra.signs import real_roots
from symbayes.core.numbers import from_flint
from symbayes.discriminant.enclosed import Enclosed

T = sp.Symbol("t")
_SHORT = 128  # bits in the coefficients of a quadratic whose roots are still worth writing with √


class RootOf(Enclosed):
    """A root of `polynomial`, which is irreducible; `index` counts its roots from the least."""

    __slots__ = ("_polynomial", "index")

    def __new__(cls, ball: Callable[[int], arb], polynomial: fmpq_poly, index: int) -> Any:
        root = super().__new__(cls, ball)
        root._polynomial, root.index = polynomial, index
        return root

    @property
    def polynomial(self) -> Any:
        return from_coefficients(self._polynomial.coeffs(), T)


@dataclass(frozen=True)
class Eigenvalue:
    """A real root of an irreducible polynomial, by its place among them from the least."""

    roots: "_Roots"
    index: int
    multiplicity: int

    def ball(self, bits: int) -> arb:
        return self.roots.balls(bits)[self.index]

    @cached_property
    def exact(self) -> Any:
        polynomial = self.roots.polynomial
        if polynomial.degree() == 1:
            return from_flint(-polynomial[0] / polynomial[1])
        if polynomial.degree() == 2 and polynomial.numer().height_bits() < _SHORT:
            return in_order(solutions(from_coefficients(polynomial.coeffs(), T), T))[self.index]
        return RootOf(self.ball, polynomial, self.index)


class _Roots:
    def __init__(self, polynomial: fmpq_poly) -> None:
        self.polynomial, self._bits, self._balls = polynomial, 0, []

    def balls(self, bits: int) -> list[arb]:
        if bits > self._bits:
            with ctx.workprec(bits):
                self._bits, self._balls = bits, real_roots(self.polynomial)
        return self._balls


class Axes:
    """Those with λ > 0, from the greatest λ down. Each has vᵀ · unit · v = 1, for `unit` a multiple of M.

    The sign of an axis makes its largest weight positive. Weights are compared as they print, after
    multiplying by the square roots of `squared_scales`, and the first of any that tie is the one that counts.
    """

    def __init__(
        self, a: fmpq_mat, m: fmpq_mat, unit: fmpq_mat, squared_scales: list[Any] | None = None
    ) -> None:
        self.a, self.m, self.unit = a, m, unit
        self.squared_scales = squared_scales or [1] * a.nrows()
        self.polynomial = _characteristic(a, m)
        distinct = [
            Eigenvalue(roots, index, multiplicity)
            for factor, multiplicity in self.polynomial.factor()[1]
            for roots in [_Roots(factor)]
            for index in range(factor.degree())
        ]
        self.eigenvalues = [value for value in _descending(distinct) for _ in range(value.multiplicity)]
        self._spaces: dict[Eigenvalue, tuple[int, list[list[arb]]]] = {}
        self._signs: dict[int, int] = {}

    def __len__(self) -> int:
        return len(self.eigenvalues)

    @property
    def total(self) -> Any:
        """The sum of the eigenvalues."""
        *_, second, first = self.polynomial.coeffs()
        return from_flint(-second / first)

    def vector(self, k: int, bits: int) -> list[arb]:
        """Balls around the weights of axis k."""
        if k not in self._signs:
            weights = [self.weight(k, j, is_signed=False) for j in range(self.a.nrows())]
            sizes = [abs(weight.enclose()) for weight in weights]
            floor = max(size.lower() for size in sizes) / 2  # a weight below this is not worth printing
            printed = [
                Decimal(decimal(w)) for w, size in zip(weights, sizes, strict=True) if not size < floor
            ]
            self._signs[k] = 1 if max(printed, key=abs) > 0 else -1
        return [entry if self._signs[k] > 0 else entry.neg(exact=True) for entry in self._unsigned(k, bits)]

    def weight(self, k: int, j: int, is_signed: bool = True) -> Any:
        """Of feature j in axis k, on the scale of `squared_scales`."""
        vector = self.vector if is_signed else self._unsigned
        return Enclosed(lambda bits: vector(k, bits)[j] * arb(self.squared_scales[j]).sqrt())

    def _unsigned(self, k: int, bits: int) -> list[arb]:
        value = self.eigenvalues[k]
        if self._spaces.get(value, (0,))[0] < bits:
            bits = max(bits, 128)
            attempts = (self._space(value, bits, 128 << attempt) for attempt in count())
            self._spaces[value] = bits, next(filter(None, attempts))
        return self._spaces[value][1][k - self.eigenvalues.index(value)]

    def _space(self, value: Eigenvalue, bits: int, extra: int) -> list[list[arb]] | None:
        """An orthonormal basis for one eigenvalue, or None if `extra` bits were too few to find it."""
        size, draw = self.a.nrows(), random.Random(extra)
        with ctx.workprec(bits + extra):
            # If A − λM + RRᵀ has an inverse, that maps R into the null space of A − λM. Almost any R will do.
            r = arb_mat([[draw.randint(1, 10**6) for _ in range(value.multiplicity)] for _ in range(size)])
            shifted = arb_mat(self.a) - arb_mat(self.m) * value.ball(bits + extra)
            basis = (shifted + r * r.transpose()).solve(r, nonstop=True)
            gram = basis.transpose() * arb_mat(self.unit) * basis
            projector, axes = basis * gram.solve(basis.transpose(), nonstop=True), []
            # A repeated λ leaves a choice, which is made by projecting the features onto its space in turn.
            for j in range(size):
                if len(axes) < value.multiplicity and projector[j, j] > 0:
                    axis = arb_mat([[projector[i, j]] for i in range(size)]) / projector[j, j].sqrt()
                    projector -= axis * axis.transpose()
                    axes.append(axis.entries())
            is_tight = all(
                max(entry.rad() for entry in axis)
                < max(entry.abs_lower() for entry in axis) * arb(2) ** -bits
                for axis in axes
            )
        return axes if len(axes) == value.multiplicity and is_tight else None


def _characteristic(a: fmpq_mat, m: fmpq_mat) -> fmpq_poly:
    """det(A − tM) without its roots at 0, with whole coefficients. Interpolating keeps the numbers short."""
    rank, size = a.rank(), a.nrows()
    if m == fmpq_mat(size, size, [int(i == j) for i in range(size) for j in range(size)]):
        return _primitive(a.charpoly().right_shift(size - rank))
    points = range(1, rank + 2)
    values = fmpq_mat([[(a - m * t).det() / t ** (size - rank)] for t in points])
    return _primitive(
        fmpq_poly(fmpq_mat([[t**p for p in range(rank + 1)] for t in points]).solve(values).entries())
    )


def _primitive(polynomial: fmpq_poly) -> fmpq_poly:
    return fmpq_poly((polynomial / polynomial.leading_coefficient()).numer())


def _descending(values: list[Eigenvalue]) -> list[Eigenvalue]:
    for bits in (256 << doubling for doubling in count()):
        values.sort(key=lambda value, bits=bits: value.ball(bits).mid(), reverse=True)
        if all(high.ball(bits) > low.ball(bits) for high, low in pairwise(values)):
            break
    return values
