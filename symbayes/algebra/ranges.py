"""The limits that a region sets on one variable."""

from itertools import permutations
from typing import Any, NamedTuple

import sympy as sp

from symbayes.algebra.polynomials import depends, linear
from symbayes.algebra.roots import stretches
from symbayes.algebra.signs import Inequality, assuming, at_least, decide, holds, sign, varies
from symbayes.algebra.terms import Region, extremes
from symbayes.core.errors import IntractableError
from symbayes.notation.unicode import pretty


class Range(NamedTuple):
    """low ≤ x ≤ high, wherever the other variables lie in `rest`."""

    low: Any
    high: Any
    rest: Region


def ranges(region: Region, x: Any, whole: bool) -> list[Range]:
    """Disjoint ranges of `x` that make up `region`; `whole` if `x` takes whole numbers only."""
    rest = tuple(condition for condition in region if not depends(condition.expr, [x]))
    lows, highs, curved = [], [], []
    with assuming(rest):
        for condition in region:
            if depends(condition.expr, [x]):
                line = linear(condition.expr, x)
                side = line and sign(line[1])
                if line and side:
                    (lows if side > 0 else highs).append(
                        _limit(-line[0] / line[1], side, condition.strict, whole)
                    )
                else:
                    curved.append(condition)
        if curved:
            return _straightened(region, curved[0], x, whole)
        found = []
        for low, below in _tightest(lows, greatest=True):
            for high, above in _tightest(highs, greatest=False):
                with assuming(below + above):
                    room = at_least(high, low, strict=not whole)
                    verdict = decide(room)
                if verdict is not False:
                    needed = not verdict and not (not whole and holds(room._replace(strict=False)))
                    found.append(Range(low, high, (*rest, *below, *above, *[room] * needed)))
    return found


def joined(found: list[Range], whole: bool) -> list[Range]:
    """With each range that starts where another ends made one with it."""
    for first, second in permutations(found, 2):
        if first.rest == second.rest and first.high + int(whole) == second.low and first.high.is_finite:
            return joined(
                [first._replace(high=second.high), *(r for r in found if r not in (first, second))], whole
            )
    return found


def _limit(value: Any, side: int, strict: bool, whole: bool) -> Any:
    if not whole:
        return value
    if side > 0:
        return _rounded(sp.floor, value) + 1 if strict else _rounded(sp.ceiling, value)
    return _rounded(sp.ceiling, value) - 1 if strict else _rounded(sp.floor, value)


def _rounded(function: Any, value: Any) -> Any:
    return value if value.is_integer else function(value)


def _tightest(limits: list[Any], greatest: bool) -> list[tuple[Any, Region]]:
    """The limit that binds. Where that turns on another unknown, there is one for each case."""
    side, kept = 1 if greatest else -1, []
    for limit in dict.fromkeys(limits):
        if not any(holds(Inequality(side * (other - limit))) for other in kept):
            kept = [other for other in kept if not holds(Inequality(side * (limit - other)))] + [limit]
    constant = [limit for limit in kept if not varies(limit)]
    if len(constant) > 1:
        kept = [limit for limit in kept if varies(limit)] + [(sp.Max if greatest else sp.Min)(*constant)]
    return extremes(kept, greatest) if kept else [(-side * sp.oo, ())]


def _straightened(region: Region, curved: Inequality, x: Any, whole: bool) -> list[Range]:
    """The ranges, with one condition that is not linear in `x` replaced by ones that are."""
    others = tuple(condition for condition in region if condition != curved)
    top, bottom = sp.fraction(sp.together(curved.expr))
    with assuming(others):
        verdict = decide(curved)
        side = sign(bottom) or (holds(Inequality(bottom)) and not whole)  # a pole is one point, of no weight
    if verdict is not None:
        return ranges(others, x, whole) if verdict else []
    if bottom != 1 and side:
        return ranges((*others, Inequality(int(side) * top, curved.strict)), x, whole)
    if (line := linear(curved.expr, x)) and not whole:  # the slope is zero only on a set of no weight
        slopes = (Inequality(line[1], True), Inequality(-line[1], True))
        return [found for slope in slopes for found in ranges((*region, slope), x, whole)]
    if any(varies(symbol) for symbol in curved.expr.free_symbols - {x}):
        raise IntractableError(f"cannot solve {pretty(curved.relation())} for {pretty(x)}")
    found = []
    for low, high, rest in ranges(others, x, whole):
        margin = sp.S.Half if whole else 0
        for start, stop, side in _merged(stretches(curved.expr, x, low - margin, high + margin)):
            closed = not curved.strict
            ends = (
                at_least(x, start, not closed),
                at_least(stop, x, not closed),
                at_least(x, low),
                at_least(high, x),
            )
            found += (
                ranges((*rest, *(end for end in ends if end.expr.free_symbols)), x, whole) if side > 0 else []
            )
    if whole and not found and not curved.strict:
        raise IntractableError(f"cannot solve {pretty(curved.relation())} for {pretty(x)}")
    return found


def _merged(pieces: list[tuple[Any, Any, int]]) -> list[tuple[Any, Any, int]]:
    merged = pieces[:1]
    for start, stop, side in pieces[1:]:
        merged[-1:] = (
            [(merged[-1][0], stop, side)] if merged[-1][2] == side else [merged[-1], (start, stop, side)]
        )
    return merged
