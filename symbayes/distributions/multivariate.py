"""Distributions of a vector or a matrix, whose kernels are matched a block of variables at a time."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import ONE, depends, separate
from symbayes.algebra.signs import Inequality, holds
from symbayes.algebra.terms import Region, substitute
from symbayes.core.errors import SymbayesError
from symbayes.core.numbers import exact
from symbayes.distributions.base import Distribution
from symbayes.distributions.elimination import finished, value_of
from symbayes.distributions.kernels import Match
from symbayes.notation.unicode import pretty

FAMILIES: list[Any] = []


class Block:
    """A product in several variables, as constant × Π base^power × exp(Σ coefficient · feature)."""

    def __init__(self, factors: Iterable[Any], x: Any, symbols: Iterable[Any]) -> None:
        self.x, self.symbols = x, set(symbols)
        self.constant: list[Any] = []
        self.powers: dict[Any, Any] = {}
        self.exponent: dict[Any, Any] = {}
        for factor in factors:
            self._absorb(factor, ONE)

    @property
    def kernel(self) -> Any:
        exponent = sp.Add(*(coefficient * feature for feature, coefficient in self.exponent.items()))
        return sp.Mul(*(base**power for base, power in self.powers.items()), sp.exp(exponent))

    def _absorb(self, factor: Any, power: Any) -> None:
        if not depends(factor, self.symbols):
            self.constant.append(factor**power)
        elif isinstance(factor, sp.exp):
            parts = separate(factor.exp * power, self.symbols)
            self.constant.append(sp.exp(parts.pop(ONE, 0)))
            for feature, coefficient in parts.items():
                if isinstance(feature, sp.log):
                    self._absorb(feature.args[0], coefficient)
                else:
                    self.exponent[feature] = self.exponent.get(feature, 0) + coefficient
        elif factor.is_Pow and not depends(factor.exp, self.symbols):
            self._absorb(factor.base, factor.exp * power)
        elif factor.is_Mul and (
            power.is_Integer or sum(not holds(Inequality(part)) for part in factor.args) <= 1
        ):
            for part in factor.args:
                self._absorb(part, power)
        else:
            self.powers[factor] = self.powers.get(factor, 0) + power
            if self.powers[factor] == 0:
                del self.powers[factor]

    def quadratic(self, parts: dict[Any, Any]) -> tuple[Any, Any, Any] | None:
        """(A, b, c) with Σ coefficient · feature = xᵀAx + bᵀx + c."""
        x, parts = self.x, dict(parts)
        if x.cols > 1:
            return None
        products = {(i, j): parts.pop(x[i] * x[j], sp.S.Zero) for i in range(len(x)) for j in range(i + 1)}
        square = sp.ImmutableMatrix(
            len(x), len(x), lambda i, j: products[max(i, j), min(i, j)] / (1 if i == j else 2)
        )
        line, constant = sp.ImmutableMatrix([parts.pop(entry, 0) for entry in x]), parts.pop(ONE, sp.S.Zero)
        return (
            None
            if any(coefficient != 0 for coefficient in parts.values()) or 0 in square.diagonal()
            else (square, line, constant)
        )


class Multivariate(Distribution):
    """`var` gives each component's variance, and `cov` the whole matrix."""

    __slots__ = ()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "recognise" in vars(cls):
            FAMILIES.append(cls)

    @property
    def shape(self) -> tuple[int, int]:
        raise NotImplementedError

    def unknown(self, name: str) -> sp.ImmutableMatrix:
        """Symbols to stand for a draw: `p[1]`, `p[2]`, …"""
        return sp.ImmutableMatrix(
            [sp.Symbol(f"{name}[{i + 1}]", **self.assumptions_of_a_draw()) for i in range(self.shape[0])]
        )

    def assumptions_of_a_draw(self) -> dict[str, bool]:
        return {"integer": True, "nonnegative": True} if self.discrete else {"real": True}

    @classmethod
    def recognise(cls, block: Block, region: Region) -> Match | None:
        """The member of the family whose kernel `block` is, if `region` is all of its support."""
        return None

    def region(self, x: Any) -> Region:
        return ()

    def marginal(self, index: int) -> Any:
        """The distribution of one component, counting from 0."""
        count = self.shape[0] * self.shape[1]
        if not (isinstance(index, Integral) and 0 <= int(index) < count):
            raise SymbayesError(f"the components of {pretty(self)} run from 0 to {count - 1}, not {index!r}")
        return self.component(int(index))

    def component(self, index: int) -> Any:
        """What a family declares for `marginal`."""
        raise NotImplementedError

    def of_formula(self, expr: Any, x: Any) -> Any | None:
        """The distribution of a formula in the entries of a draw `x`, if the family knows it."""
        return self.component(x.flat().index(expr)) if expr in x.flat() else None

    def pdf(self, x: Any) -> Any:
        x = exact(x)
        if getattr(x, "shape", None) != self.shape:
            raise SymbayesError(
                f"a value of {pretty(self)} has {' × '.join(str(n) for n in self.shape if n > 1)} entries"
            )
        if self.discrete and any(entry.is_integer is False for entry in x):
            return sp.S.Zero
        return finished(value_of(substitute(self.terms(x), {})))

    pmf = pdf

    def mean(self) -> sp.ImmutableMatrix:
        return sp.ImmutableMatrix(
            *self.shape, [self.marginal(i).mean() for i in range(self.shape[0] * self.shape[1])]
        )

    def var(self) -> sp.ImmutableMatrix:
        return sp.ImmutableMatrix(self.cov().diagonal().T)

    def cov(self) -> sp.ImmutableMatrix:
        raise SymbayesError(f"cannot give the covariance of {pretty(self)}; ask about its entries")

    def mode(self) -> sp.ImmutableMatrix:
        raise SymbayesError(f"cannot give the mode of {pretty(self)}")


def match_block(block: Block, region: Region, discrete: bool) -> Match | None:
    for family in FAMILIES:
        if family.discrete == discrete and (found := family.recognise(block, region)):
            return found
    return None
