"""Where a function that is given in pieces rises, falls and peaks."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import sympy as sp

from symbayes.algebra.factoring import factored
from symbayes.algebra.polynomials import ZERO, depends
from symbayes.algebra.roots import in_order, stretches
from symbayes.algebra.signs import assuming, at_least, holds, point_between, sign
from symbayes.algebra.tails import T, Tail, distances, towards
from symbayes.algebra.terms import inside
from symbayes.algebra.tidy import neat, tidy
from symbayes.core.errors import IntractableError
from symbayes.notation.unicode import pretty

Piece = tuple[Any, Any, Any]  # formula, low, high


class Slope(NamedTuple):
    """A stretch on which a function, given by `formula` in `x`, rises (1), falls (−1) or is flat (0)."""

    x: Any
    low: Any
    high: Any
    direction: int
    formula: Any

    def height(self, end: Any) -> Any:
        """The function as `x` approaches one end."""
        value = (
            sp.nan
            if end.is_infinite and self.formula.has(self.x)
            else tidy(self.formula.xreplace({self.x: end}))
        )
        if not value.has(sp.zoo, sp.nan, sp.oo):
            return value
        approach = self.formula.xreplace({self.x: towards(end, point_between(self.low, self.high))})
        if (
            not approach.free_symbols - {T}
            and (limit := Tail(T, distances()[-1]).limit(approach)) is not None
        ):
            return limit
        return ZERO if (end == self.low) == (self.direction > 0) else sp.oo


def edges_of(ranges: Iterable[tuple[Any, Any]]) -> list[Any]:
    return in_order({end for ends in ranges for end in ends})


def summed(pieces: list[Piece]) -> Iterator[Piece]:
    """Pieces that overlap, as pieces that follow one another."""
    for low, high in pairwise(edges_of(piece[1:] for piece in pieces)):
        yield (
            sp.Add(*(f for f, a, b in pieces if holds(at_least(low, a)) and holds(at_least(b, high)))),
            low,
            high,
        )


def slopes(pieces: list[Piece], x: Any) -> Iterator[Slope]:
    for formula, low, high in summed(pieces):
        with assuming(inside(x, low, high), [x]):
            slope = _slope(formula, x)
            found = [(low, high, 0)] if slope == 0 else stretches(slope, x, low, high)
        yield from (Slope(x, *stretch, formula) for stretch in found)


def _slope(formula: Any, x: Any) -> Any:
    """Something with the sign of the derivative. For a kernel, the slope of its logarithm is far simpler."""
    constant, kernel = formula.as_independent(x, as_Add=False)
    factors = [factor for factor in sp.Mul.make_args(kernel) if depends(factor, [x])]
    if not formula.is_Add and all(sign(factor) == 1 for factor in factors):
        return sp.Add(*(factored(sp.powsimp(factor.diff(x) / factor)) for factor in factors)) * (
            sign(constant) or 1
        )
    return tidy(formula).diff(x)


def highest_points(found: list[Slope]) -> list[Any]:
    """Every point at which the greatest value is reached; a flat top counts as its two ends."""
    before, after = [None, *found[:-1]], [*found[1:], None]
    peaks = [
        (s, s.low) for s, b in zip(found, before, strict=True) if s.direction <= 0 and not _runs_on(b, s, -1)
    ]
    peaks += [
        (s, s.high) for s, a in zip(found, after, strict=True) if s.direction >= 0 and not _runs_on(a, s, 1)
    ]
    if len({end for _, end in peaks}) == 1:
        return [peaks[0][1]]
    return greatest((end, slope.height(end)) for slope, end in peaks)


def _runs_on(neighbour: Slope | None, slope: Slope, direction: int) -> bool:
    return neighbour is not None and neighbour.direction == direction and neighbour.formula == slope.formula


def greatest(heights: Iterable[tuple[Any, Any]]) -> list[Any]:
    """The keys whose heights tie for the greatest."""
    best: list[tuple[Any, Any]] = []
    for key, height in heights:
        gap = ZERO if not best or height == best[0][1] else neat(at_least(height, best[0][1]).expr)
        side = sign(gap) if gap == 0 or sp.expand(gap) != 0 else 0
        if side is None:
            raise IntractableError(f"cannot tell whether {pretty(key)} or {pretty(best[0][0])} comes first")
        best = [(key, height)] if side > 0 else [*best, (key, height)] if side == 0 else best
    return list(dict.fromkeys(key for key, _ in best))
