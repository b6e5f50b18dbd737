"""The limits that a region sets on one variable."""

from collections.abc import Iterator
from itertools import compress, permutations
from typing import Any, NamedTuple

import sympy as sp

from symbayes.algebra.polynomials import coefficients, depends, linear
from symbayes.algebra.roots import stretches
from symbayes.algebra.signs import Inequality, assuming, at_least, decide, holds, positive, sign, varies
from symbayes.algebra.special import sqrt
from symbayes.algebra.terms import Region, between, extremes, inside, narrowed
from symbayes.core.errors import IntractableError, SymbayesError
from symbayes.notation.unicode import pretty


class Range(NamedTuple):
    """low ≤ x ≤ high, wherever the other variables lie in `rest`."""

    low: Any
    high: Any
    rest: Region


def ranges(region: Region, x: Any, whole: bool) -> list[Range]:
    """Disjoint ranges of `x` that make up `region`; `whole` if `x` takes whole numbers only."""
    rest = tuple(condition for condition in region if not depends(condition.expr, [x]))
    lows, highs = [], []
    with assuming(rest):
        own = (condition for condition in region if condition not in rest)
        for condition in sorted(own, key=lambda c: bool(c.expr.is_polynomial(x))):  # a root before its domain
            line = linear(condition.expr, x)
            if not (line and (side := sign(line[1]))):
                return _straightened(region, condition, x, whole)
            (lows if side > 0 else highs).append(_limit(-line[0] / line[1], side, condition.strict, whole))
        if x.is_nonnegative:  # a region leaves out what the symbol itself says
            lows.append(sp.S.Zero)
        return list(_between(lows, highs, rest, whole))


def _between(lows: list[Any], highs: list[Any], rest: Region, whole: bool) -> Iterator[Range]:
    if whole and (point := next((low for low in lows if low in highs and varies(low)), None)) is not None:
        others = [*(at_least(point, low) for low in lows), *(at_least(high, point) for high in highs)]
        if False not in (verdicts := list(map(decide, others))):
            yield Range(point, point, (*rest, *compress(others, (not verdict for verdict in verdicts))))
        return
    for low, below in _tightest(lows, greatest=True):
        for high, above in _tightest(highs, greatest=False):
            with assuming(below + above):
                room = at_least(high, low, strict=not whole)
                verdict = decide(room)
            if verdict is not False:
                needed = not verdict and (whole or not holds(room._replace(strict=False)))
                yield Range(low, high, (*rest, *below, *above, *[room] * needed))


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
    """The ranges, with one condition that is not linear in `x` replaced by simpler ones."""
    others = tuple(condition for condition in region if condition != curved)
    with assuming(others):
        cases = _simpler(curved, x, whole)
    if cases is not None:
        return [found for case in cases for found in ranges((*others, *case), x, whole)]
    if any(varies(symbol) for symbol in curved.expr.free_symbols - {x}):
        raise IntractableError(f"cannot solve {pretty(curved.relation())} for {pretty(x)}")
    return joined(
        [
            found
            for low, high, rest in ranges(others, x, whole)
            for case in _by_roots(curved, x, low, high, whole)
            for found in ranges((*rest, *case), x, whole)
        ],
        whole,
    )


def _simpler(curved: Inequality, x: Any, whole: bool) -> list[Region] | None:
    """Disjoint regions that together say what `curved` does, if its form gives any."""
    if (verdict := decide(curved)) is not None:
        return [()] if verdict else []
    top, bottom = sp.fraction(sp.together(curved.expr))
    if bottom != 1 and (side := sign(bottom) or (holds(Inequality(bottom)) and not whole)):
        return [(curved._replace(expr=int(side) * top),)]  # a pole is one point, of no weight
    match coefficients(curved.expr, x, most=2):
        case [constant, slope]:
            return _by_slope(curved, constant, slope)
        case [c, b, a] if curved.expr.free_symbols != {x} and sign(a):
            return _of_a_parabola(x + b / (2 * a), b**2 / (4 * a**2) - c / a, sign(a) == 1, curved.strict)
    return _unrounded(curved, x)


def _by_slope(curved: Inequality, constant: Any, slope: Any) -> list[Region]:
    """A slope in continuous unknowns is zero only on a set of no weight."""
    cases = [(curved, positive(slope)), (curved, positive(-slope))]
    if all(varies(symbol) and not symbol.is_integer for symbol in slope.free_symbols):
        return cases
    flat = narrowed([*between(slope, 0, 0), curved._replace(expr=constant)])
    return cases if flat is None else [*cases, flat]


def _of_a_parabola(u: Any, square: Any, outside: bool, strict: bool) -> list[Region]:
    """Where u² is above `square`, or where it is below."""
    square = sp.expand_mul(square)
    width, is_real = sqrt(square), Inequality(square, strict != outside)
    if outside:
        return [(is_real.negated(),), *((is_real, Inequality(side * u - width, strict)) for side in (-1, 1))]
    return [(is_real, Inequality(width + u, strict), Inequality(width - u, strict))]


def _unrounded(curved: Inequality, x: Any) -> list[Region] | None:
    """A limit on ⌊u⌋ or ⌈u⌉ as a limit on u."""
    rounded, k = next((f for f in curved.expr.atoms(sp.floor, sp.ceiling) if f.has(x)), None), sp.Dummy()
    line = linear(curved.expr.xreplace({rounded: k}), k)
    if rounded is None or not line or depends(sp.Tuple(*line), [x]) or not (side := sign(line[1])):
        return None
    gap = side * (rounded.args[0] - _limit(-line[0] / line[1], side, curved.strict, whole=True))
    return [(Inequality(gap) if isinstance(rounded, sp.floor) == (side > 0) else positive(gap + 1),)]


def _by_roots(curved: Inequality, x: Any, low: Any, high: Any, whole: bool) -> Iterator[Region]:
    """Where `curved` holds between two limits. Among whole numbers, each root and each end has weight too."""
    pieces = stretches(curved.expr, x, low, high) if low != high else []
    yield from (inside(x, start, stop) for start, stop, side in pieces if side > 0)
    if whole and not curved.strict:
        yield from (between(x, root, root) for root, _, _ in pieces[1:])
    for end, is_new in ((low, ()), (high, (at_least(high, low, strict=True),))) if whole else ():
        if not end.is_infinite:
            if (there := curved.at({x: end})).expr.has(sp.zoo, sp.nan):
                raise SymbayesError(f"{pretty(curved.relation())} has no meaning at {pretty(x)} = {end}")
            if (kept := narrowed([there, *is_new])) is not None:
                yield (*kept, *between(x, end, end))
