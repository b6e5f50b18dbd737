"""Π xᵢ^(aᵢ − 1) / B(a), on vectors of shares that add up to 1."""

from typing import Any

import sympy as sp

from symbayes.algebra.signs import Inequality, positive, require
from symbayes.algebra.special import CompleteGamma
from symbayes.algebra.terms import Region
from symbayes.algebra.tidy import neat
from symbayes.core.errors import SymbayesError
from symbayes.distributions.families.beta import Beta
from symbayes.distributions.families.beta_prime import BetaPrime
from symbayes.distributions.kernels import Match
from symbayes.distributions.multivariate import Block, Multivariate
from symbayes.distributions.parameters import POSITIVE, Parameter, vector_of
from symbayes.notation.display import applied
from symbayes.notation.unicode import pretty


def adding_up_to(total: Any, x: Any) -> Region:
    """The region where the entries of `x` are not negative, and sum to `total`."""
    return (*map(Inequality, x), Inequality(total - sum(x)), Inequality(sum(x) - total))


def multivariate_beta(a: Any) -> Any:
    return sp.Mul(*map(CompleteGamma, a)) / CompleteGamma(sum(a))


class Dirichlet(Multivariate):
    """`Dirichlet(1, 1, 1)` and `Dirichlet([1, 1, 1])` are the same. The density is that of all shares but the last."""

    a = Parameter("concentration", vector_of(POSITIVE), ("alpha", "a"))
    nicknames = ("Dir",)

    @classmethod
    def bind(cls, positional: tuple[Any, ...], named: dict[str, Any]) -> list[Any]:
        return super().bind((positional,) if len(positional) > 1 else positional, named)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.a), 1

    def assumptions_of_a_draw(self) -> dict[str, bool]:
        return {"positive": True}

    def density(self, x: Any) -> Any:
        return sp.Mul(*(share ** (a - 1) for share, a in zip(x, self.a, strict=True))) / multivariate_beta(
            self.a
        )

    def region(self, x: Any) -> Region:
        return adding_up_to(1, x)

    @classmethod
    def recognise(cls, block: Block, region: Region) -> Match | None:
        if (
            block.exponent
            or set(region) != set(adding_up_to(1, block.x))
            or not set(block.powers) <= set(block.x)
        ):
            return None
        a = sp.ImmutableMatrix([block.powers.get(share, 0) + 1 for share in block.x])
        return Match(cls.unchecked(a), multivariate_beta(a), {cls.a.letter: a})

    def component(self, index: int) -> Any:
        return Beta.unchecked(self.a[index], sum(self.a) - self.a[index])

    def of_formula(self, expr: Any, x: Any) -> Any | None:
        """Some shares as a part of some more, or of all, are Beta; against other shares, they are Beta prime."""
        weights = dict(zip(x, self.a, strict=True))
        top, bottom = (set(x) if part == 1 else set(sp.Add.make_args(part)) for part in sp.fraction(expr))
        if not top | bottom <= set(x) or not (top < bottom or top.isdisjoint(bottom)):
            return None
        a, b = (sp.Add(*group).xreplace(weights) for group in (top, bottom - top))
        return Beta.unchecked(a, b) if top < bottom else BetaPrime.unchecked(a, b, sp.S.One)

    def cov(self) -> sp.ImmutableMatrix:
        mean = self.a / sum(self.a)
        return neat(sp.ImmutableMatrix(sp.diag(*mean) - mean * mean.T) / (sum(self.a) + 1))

    def mode(self) -> sp.ImmutableMatrix:
        excess = self.a.applyfunc(lambda a: a - 1)
        for condition in (*map(Inequality, excess), positive(sum(excess))):
            require(condition, SymbayesError(f"{pretty(self)} has no single mode"))
        return neat(excess / sum(excess))

    def notation(self) -> Any:
        return applied("Dirichlet", *self.a)
