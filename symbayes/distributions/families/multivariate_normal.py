"""exp(−(x − μ)ᵀ Σ⁻¹ (x − μ)/2) / √det(2πΣ)."""

from typing import Any

import sympy as sp

from symbayes.algebra.factoring import factored
from symbayes.algebra.signs import Inequality, positive
from symbayes.algebra.special import sqrt
from symbayes.algebra.terms import Region
from symbayes.distributions.kernels import Match
from symbayes.distributions.matrices import POSITIVE_DEFINITE, determinant, inverse, quadratic_form
from symbayes.distributions.multivariate import Block, Multivariate
from symbayes.distributions.parameters import REAL, Alternative, Parameter, vector_of
from symbayes.notation.display import Verbatim


class MultivariateNormal(Multivariate):
    """Its second parameter is the covariance under every convention."""

    mu = Parameter("mean", vector_of(REAL), ("mu",))
    Sigma = Parameter(
        "covariance",
        POSITIVE_DEFINITE,
        ("cov", "variance"),
        {"precision": Alternative(inverse, inverse, "Lambda")},
    )
    nicknames = ("MVN", "MultivariateNormal")

    @classmethod
    def title(cls) -> str:
        return "Normal"

    @property
    def shape(self) -> tuple[int, int]:
        return self.Sigma.rows, 1

    def constraints(self) -> list[tuple[Inequality, str]]:
        return [
            (
                positive(int(self.mu.shape == self.shape)),
                "the mean needs one entry for each row of the covariance",
            )
        ]

    def density(self, x: Any) -> Any:
        spread = (2 * sp.pi) ** sp.Rational(-len(x), 2) * sqrt(1 / determinant(self.Sigma))
        return spread * sp.exp(-quadratic_form(inverse(self.Sigma), x - self.mu) / 2)

    @classmethod
    def recognise(cls, block: Block, region: Region) -> Match | None:
        if region or block.powers or not (parts := block.quadratic(block.exponent)):
            return None
        precision, pull = -2 * parts[0], parts[1]
        if determinant(precision) == 0:
            return None
        covariance = inverse(precision)
        mean = _solved(precision, pull)
        height = sp.exp(sp.expand(pull.dot(mean)) / 2)
        integral = (2 * sp.pi) ** sp.Rational(len(mean), 2) / sqrt(determinant(precision)) * height
        readings = {Verbatim("precision"): precision, cls.mu.letter: mean}
        return Match(cls.unchecked(mean, covariance), integral, readings)

    def component(self, index: int) -> Any:
        from symbayes.distributions.families.normal import Normal

        return Normal.unchecked(self.mu[index], self.Sigma[index, index])

    def cov(self) -> sp.ImmutableMatrix:
        return self.Sigma

    def mode(self) -> sp.ImmutableMatrix:
        return self.mu


def _solved(matrix: Any, vector: Any) -> sp.ImmutableMatrix:
    """matrix⁻¹ vector, by plain entries, so that an unknown matrix cancels from it."""
    entries = {symbol: sp.Dummy() for symbol in matrix.free_symbols}
    solution = inverse(matrix.xreplace(entries)) * vector.xreplace(entries)
    return solution.applyfunc(factored).xreplace({dummy: symbol for symbol, dummy in entries.items()})
