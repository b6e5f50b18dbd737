"""(1 + (x − μ)ᵀ Σ⁻¹ (x − μ)/ν)^(−(ν + d)/2), normalised."""

from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import separate
from symbayes.algebra.signs import positive, require, sign
from symbayes.algebra.special import CompleteGamma, power, sqrt
from symbayes.algebra.terms import Region
from symbayes.algebra.tidy import neat
from symbayes.core.errors import DivergenceError
from symbayes.distributions.families.student_t import StudentT
from symbayes.distributions.kernels import Match
from symbayes.distributions.matrices import POSITIVE_DEFINITE, determinant, inverse, quadratic_form
from symbayes.distributions.multivariate import Block, Multivariate
from symbayes.distributions.parameters import POSITIVE, REAL, Parameter, vector_of


class MultivariateT(Multivariate):
    nu = Parameter("df", POSITIVE, ("nu",))
    mu = Parameter("location", vector_of(REAL), ("mu",))
    Sigma = Parameter("scale", POSITIVE_DEFINITE)

    @property
    def shape(self) -> tuple[int, int]:
        return self.Sigma.rows, 1

    def density(self, x: Any) -> Any:
        nu, mu, scale = self.args
        kernel = (1 + quadratic_form(inverse(scale), x - mu) / nu) ** (-(nu + len(x)) / 2)
        return kernel / _volume(nu, len(x), determinant(nu * scale))

    @classmethod
    def recognise(cls, block: Block, region: Region) -> Match | None:
        if region or block.exponent or len(block.powers) != 1:
            return None
        ((base, exponent),) = block.powers.items()
        parts, nu = block.quadratic(separate(base, block.symbols)), -2 * exponent - len(block.x)
        if not parts or determinant(parts[0]) == 0 or sign(nu) in (0, -1):
            return None
        square, line, constant = parts
        mu = neat(-inverse(square) * line / 2)
        least = neat(constant + line.dot(mu) / 2)
        law = cls.unchecked(nu, mu, neat(inverse(square) * least / nu))
        integral = power(least, exponent) * _volume(nu, len(mu), least ** len(mu) / determinant(square))
        return Match(law, integral, {cls.nu.letter: nu, cls.mu.letter: mu})

    def component(self, index: int) -> Any:
        return StudentT.unchecked(self.nu, self.mu[index], sqrt(self.Sigma[index, index]))

    def cov(self) -> sp.ImmutableMatrix:
        require(positive(self.nu - 2), DivergenceError("the covariance does not exist unless df is above 2"))
        return neat(self.Sigma * self.nu / (self.nu - 2))

    def mode(self) -> sp.ImmutableMatrix:
        return self.mu


def _volume(nu: Any, size: int, spread: Any) -> Any:
    """∫ (1 + xᵀA⁻¹x)^(−(ν + d)/2) dx, where `spread` is det A."""
    return (
        sp.pi ** sp.Rational(size, 2) * sqrt(spread) * CompleteGamma(nu / 2) / CompleteGamma((nu + size) / 2)
    )
