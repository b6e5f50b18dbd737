"""Where a function that is given in pieces rises, falls and peaks."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import sympy as sp

from symbayes.algebra.factoring import factored
from symbayes.algebra.polynomials import ZERO, depends, linear
from symbayes.algebra.roots import in_order, rising_root, stretches
from symbayes.algebra.signs import assuming, at_least, holds, point_between, sign
from symbayes.algebra.special import BetaRatio, GammaP, GammaQ, Phi
from symbayes.algebra.tails import T, Tail, distances, towards
from symbayes.algebra.terms import inside
from symbayes.algebra.tidy import neat, tidy
from symbayes.core.errors import IntractableError
from symbayes.notation.unicode import pretty

Piece = tuple[Any, Any, Any]  # formula, low, high

_TAILS = (Phi, GammaP, GammaQ, BetaRatio)  # each is log-concave when its shapes are at least 1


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
            found = _stretches(formula, x, low, high)
        yield from (Slope(x, *stretch, formula) for stretch in found)


def _stretches(formula: Any, x: Any, low: Any, high: Any) -> list[tuple[Any, Any, int]]:
    slope = _slope(formula, x)
    if slope == 0:
        return [(low, high, 0)]
    if formula.has(*_TAILS) and formula.free_symbols == {x} and _is_log_concave(formula, x):
        falling = -sp.Add(*(factor.diff(x) / factor for factor in sp.Mul.make_args(formula)))
        if all(_has_sign_near(falling, x, side, low, high) for side in (-1, 1)):
            peak = rising_root(falling, x, low, high)
            return [(low, peak, 1), (peak, high, -1)]
    return stretches(slope, x, low, high)


def _is_log_concave(product: Any, x: Any) -> bool:
    """Then the slope of its logarithm only falls, even where that is too wild at an end to be bisected."""

    def is_so(factor: Any) -> bool:
        base, power = factor.as_base_exp()
        if base is sp.E:
            return holds(at_least(0, power.diff(x, 2)))
        if depends(power, [x]) or sign(power) != 1:
            return False
        if not isinstance(base, _TAILS):
            return bool(linear(base, x)) and sign(base) == 1
        (inner, *more), shapes = ([a for a in base.args if depends(a, [x]) == side] for side in (True, False))
        is_in_its_place = inner == base.args[0 if isinstance(base, BetaRatio) else -1] and not more
        return is_in_its_place and bool(linear(inner, x)) and all(holds(at_least(a, 1)) for a in shapes)

    return all(
        is_so(factor) if depends(factor, [x]) else sign(factor) == 1 for factor in sp.Mul.make_args(product)
    )


def _has_sign_near(expr: Any, x: Any, side: int, low: Any, high: Any) -> bool:
    """Whether `expr` is seen to be negative towards the low end (side −1), or positive towards the high one."""
    path = towards(high if side == 1 else low, point_between(low, high))
    return any(sign(expr.xreplace({x: path.xreplace({T: sp.Integer(t)})})) == side for t in (1, 4, 64, 4096))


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
