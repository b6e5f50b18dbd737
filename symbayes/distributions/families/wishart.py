"""Laws of a precision matrix and of a covariance matrix: a power of a determinant times exp(−trace/2)."""

from typing import Any

import sympy as sp

from symbayes.algebra.factoring import factored
from symbayes.algebra.signs import Inequality, positive, require
from symbayes.algebra.special import CompleteGamma
from symbayes.algebra.terms import Region
from symbayes.algebra.tidy import neat
from symbayes.core.errors import DivergenceError, IntractableError, SymbayesError
from symbayes.distributions.families.gamma import Gamma
from symbayes.distributions.families.inverse_gamma import InverseGamma
from symbayes.distributions.kernels import Match
from symbayes.distributions.matrices import (
    POSITIVE_DEFINITE,
    Entry,
    Precision,
    determinant,
    inverse,
    unknown_matrix,
)
from symbayes.distributions.multivariate import Block, Multivariate
from symbayes.distributions.parameters import POSITIVE, Parameter
from symbayes.notation.unicode import pretty


class _OfMatrices(Multivariate):
    """Both are det(K)^power exp(−tr(R K)/2) in the precision K, where R is the `rate`."""

    side: int  # 1 if a draw is K itself, and −1 if it is K's inverse

    @property
    def shape(self) -> tuple[int, int]:
        return self.args[1].shape

    @property
    def rate(self) -> Any:
        return inverse(self.args[1]) if self.side == 1 else self.args[1]

    def unknown(self, name: str) -> sp.ImmutableMatrix:
        return unknown_matrix(name, self.shape[0], is_precision=self.side == 1)

    def constraints(self) -> list[tuple[Inequality, str]]:
        return [(positive(self.args[0] - self.shape[0] + 1), "df must exceed the number of rows less 1")]

    def density(self, x: Any) -> Any:
        precision = x if self.side == 1 else inverse(x)
        power = (self.args[0] - self.side * (x.rows + 1)) / 2
        return determinant(precision) ** power * sp.exp(-(self.rate * precision).trace() / 2) / self.volume()

    def region(self, x: Any) -> Region:
        return () if x.has(Entry) else tuple(POSITIVE_DEFINITE.conditions(x))

    def volume(self) -> Any:
        nu, size = self.args[0], self.shape[0]
        gammas = sp.pi ** sp.Rational(size * (size - 1), 4) * sp.Mul(
            *(CompleteGamma((nu - j) / 2) for j in range(size))
        )
        return 2 ** (nu * size / 2) * gammas * determinant(self.rate) ** (-nu / 2)

    @classmethod
    def matched(cls, block: Block, region: Region) -> Match | None:
        if (
            region
            or not isinstance(block.x[0], Entry)
            or isinstance(block.x[0], Precision) != (cls.side == 1)
        ):
            return None
        precision, size = block.x if cls.side == 1 else inverse(block.x), block.x.rows
        scales = {base: factored(base / determinant(precision)) for base in block.powers}
        if set(block.exponent) - set(precision.flat()) or any(scale.has(Entry) for scale in scales.values()):
            return None
        rate = sp.ImmutableMatrix(
            size, size, lambda i, j: -block.exponent.get(precision[i, j], 0) * (2 if i == j else 1)
        ).expand()
        if determinant(rate) == 0:
            return None
        nu = 2 * sum(block.powers.values()) + cls.side * (size + 1)
        law = cls.unchecked(nu, inverse(rate) if cls.side == 1 else rate)
        integral = law.volume() * sp.Mul(*(scales[base] ** power for base, power in block.powers.items()))
        return Match(
            law, integral, {p.letter: value for p, value in zip(cls.parameters, law.args, strict=True)}
        )

    def _diagonal(self, index: int) -> Any:
        row, column = divmod(index, self.shape[0])
        if row != column:
            raise IntractableError(f"an entry off the diagonal of {pretty(self)} has no named distribution")
        return self.args[1][row, row]


class Wishart(_OfMatrices):
    nu = Parameter("df", POSITIVE, ("nu",))
    V = Parameter("scale", POSITIVE_DEFINITE)
    side = 1

    @classmethod
    def recognise(cls, block: Block, region: Region) -> Match | None:
        return cls.matched(block, region)

    def component(self, index: int) -> Any:
        return Gamma.unchecked(self.nu / 2, 1 / (2 * self._diagonal(index)))

    def mean(self) -> sp.ImmutableMatrix:
        return neat(self.nu * self.V)

    def mode(self) -> sp.ImmutableMatrix:
        excess = self.nu - self.V.rows - 1
        require(positive(excess), SymbayesError(f"{pretty(self)} has no mode"))
        return neat(excess * self.V)


class InverseWishart(_OfMatrices):
    nu = Parameter("df", POSITIVE, ("nu",))
    Psi = Parameter("scale", POSITIVE_DEFINITE)
    nicknames = ("InvWishart", "IW")
    side = -1

    @classmethod
    def recognise(cls, block: Block, region: Region) -> Match | None:
        return cls.matched(block, region)

    def component(self, index: int) -> Any:
        return InverseGamma.unchecked((self.nu - self.Psi.rows + 1) / 2, self._diagonal(index) / 2)

    def mean(self) -> sp.ImmutableMatrix:
        excess = self.nu - self.Psi.rows - 1
        require(positive(excess), DivergenceError(f"the mean of {pretty(self)} does not exist"))
        return neat(self.Psi / excess)

    def mode(self) -> sp.ImmutableMatrix:
        return neat(self.Psi / (self.nu + self.Psi.rows + 1))
