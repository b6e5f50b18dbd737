"""Modes, quantiles and highest-density intervals, found from a density with no formula for them."""

from itertools import accumulate, groupby, pairwise
from typing import Any

import sympy as sp

from symbayes.algebra.bracketing import Root
from symbayes.algebra.extrema import Slope, edges_of, greatest, highest_points, slopes
from symbayes.algebra.polynomials import ZERO, linear
from symbayes.algebra.roots import least_whole, rising_root
from symbayes.algebra.signs import assuming, at_least, decide, holds, positive, require, sign
from symbayes.algebra.special import Bound
from symbayes.algebra.terms import KINKS, inside
from symbayes.algebra.tidy import neat, tidy
from symbayes.core.errors import IntractableError, SymbayesError
from symbayes.core.limits import check_time
from symbayes.core.numbers import scalar
from symbayes.notation.display import shortened
from symbayes.notation.unicode import pretty


def checked_level(level: Any) -> Any:
    level = scalar(level)
    for condition in (positive(level), positive(1 - level)):
        require(
            condition,
            SymbayesError(f"an interval's level must lie strictly between 0 and 1, not {pretty(level)}"),
        )
    return level


def _slopes(law: Any) -> list[Slope]:
    shapes = law.shapes()
    return list(slopes([(sp.Mul(*s.constant, s.kernel), s.low, s.high) for s in shapes], shapes[0].x))


def only_mode(modes: list[Any], of: Any) -> Any:
    if len(modes) > 1:
        tied = ", ".join(map(pretty, shortened(modes)))
        raise SymbayesError(f"{pretty(of)} has no single mode: it is as high at each of {tied}")
    return modes[0]


def height_at_an_end(law: Any, x: Any) -> Any:
    """The density's limit at a point where its formula has no value."""
    slope = next((slope for slope in _slopes(law) if x in (slope.low, slope.high)), None)
    if slope is None:
        raise SymbayesError(f"the density of {pretty(law)} has no value at {pretty(x)}")
    return slope.height(x)


def modes(law: Any) -> list[Any]:
    return _discrete_modes(law) if law.discrete else highest_points(_slopes(law))


def _discrete_modes(law: Any) -> list[Any]:
    shapes, (low, high) = law.shapes(), law.support()
    if len(shapes) == 1:  # the mass rises while p(x + 1)/p(x) exceeds 1
        x, kernel = shapes[0].x, shapes[0].kernel
        with assuming([at_least(x, low), at_least(high - 1, x)], [x]):
            gain = neat(sp.powsimp(tidy(kernel.xreplace({x: x + 1}) / kernel))) - 1
            top, bottom = sp.fraction(sp.together(gain))
            line = linear(top * (sign(bottom) or 0), x)
            if side := sign(gain):
                return [high if side == 1 else low]
            if line and sign(line[1]) == -1:
                return _around(neat(-line[0] / line[1]), low, high)
    if law.free_symbols - {shapes[0].x} or low.is_infinite:
        raise IntractableError(f"cannot find the mode of {pretty(law)}")
    return greatest(_most_of_the_mass(law, lambda masses: max(masses, key=lambda mass: mass.evalf())))


def _around(turn: Any, low: Any, high: Any) -> list[Any]:
    """The modes of a mass function that rises up to `turn` and falls after it."""
    if not turn.is_number:
        return [sp.floor(turn + 1)]
    return [k for k in ([turn, turn + 1] if turn.is_integer else [sp.ceiling(turn)]) if low <= k <= high] or [
        low if turn < low else high
    ]


def _most_of_the_mass(law: Any, enough: Any) -> list[tuple[Any, Any]]:
    """(value, mass) from the least value up, until less than `enough(masses)` is left beyond them."""
    (low, high), found = law.support(), []
    while True:
        check_time()
        start = low + len(found)
        found += [
            (k, law.pdf(k)) for k in map(sp.Integer, range(start, min(high, start + len(found) + 15) + 1))
        ]
        if found[-1][0] == high or holds(
            positive(enough([mass for _, mass in found]) - law.sf(found[-1][0]))
        ):
            return found


def quantile(law: Any, q: Any) -> Any:
    if law.discrete:
        return _discrete_quantile(law, q)
    points = [part for part in getattr(law, "parts", ()) if hasattr(part, "table")]
    if points:
        edges = edges_of(
            [*(part.support() for part in law.parts), *((v, v) for part in points for v in part.table)]
        )
        if holds(at_least(law.cdf(edges[0]), q)):
            return edges[0]
    else:
        is_one_piece = law.parameters and not law.density(law.variable()).has(*KINKS)
        edges = list(law.support()) if is_one_piece else edges_of((s.low, s.high) for s in law.shapes())
    for low, high in pairwise(edges):
        reached = True if high == edges[-1] else decide(at_least(law.cdf(high), q))
        if reached is None:
            break
        if reached:
            if (
                high.is_finite
                and (points or high != edges[-1])
                and holds(at_least(q, neat(1 - law.mass_between(high, sp.oo))))
            ):
                return high
            x = law.variable()
            with assuming(inside(x, low, high)):
                gap = law.mass_between(-sp.oo, x) - q
            return rising_root(gap, x, low, high)
    raise IntractableError(f"cannot tell on which piece of {pretty(law)} this quantile lies")


def _discrete_quantile(law: Any, q: Any) -> Any:
    def reaches(k: Any) -> bool:
        check_time()
        verdict = decide(at_least(law.cdf(k), q))
        if verdict is None:
            raise IntractableError(
                f"cannot tell where the cumulative probability of {pretty(law)} reaches {pretty(q)}"
            )
        return verdict

    return least_whole(reaches, law.support()[0])


def highest_density(law: Any, level: Any) -> tuple[Any, Any]:
    """Both ends have one density, unless an end of the support cuts the interval short."""
    if law.discrete:
        return _most_probable_run(law, level)
    sides = [
        (direction, list(group))
        for direction, group in groupby(_slopes(law), key=lambda slope: slope.direction)
    ]
    pattern, (low, high) = [direction for direction, _ in sides], law.support()
    if pattern not in ([1], [-1], [1, -1]):
        raise SymbayesError(
            f"{pretty(law)} has no single peak, so its highest-density region need not be one interval"
        )
    if len(pattern) == 1:
        return (low, law.quantile(level)) if pattern == [-1] else (law.quantile(1 - level), high)
    if law.free_symbols - {sides[0][1][0].x} or any(
        len({slope.formula for slope in group}) > 1 for _, group in sides
    ):
        raise IntractableError(f"cannot find the highest-density interval of {pretty(law)}")
    (_, (rising, *_)), (_, (*_, falling)) = sides
    peak, x = sides[0][1][-1].high, rising.x
    left, right = (
        ZERO if end.is_infinite else side.height(end) for side, end in ((rising, low), (falling, high))
    )
    if left != 0 and holds(at_least(left, law.pdf(end := law.quantile(level)))):
        return low, end
    if right != 0 and holds(at_least(right, law.pdf(start := law.quantile(1 - level)))):
        return start, high
    # The end on the higher side is the unknown: every height there is met on the other side too.
    a, b, other = (Bound(name, real=True) for name in "luw")
    gap = _logarithm(rising.formula.xreplace({x: a}) / falling.formula.xreplace({x: b}))
    with assuming(inside(a, low, peak) + inside(b, peak, high)):
        excess = law.mass_between(a, b) - level
    if holds(at_least(left, right)):
        partner = Root(gap, b, peak, high)
        start = Root(-excess.xreplace({b: partner}), a, low, peak)
        return start, Root(gap.xreplace({a: start, b: other}), other, peak, high)
    partner = Root(gap, a, low, peak)
    end = Root(excess.xreplace({a: partner}), b, peak, high)
    return Root(gap.xreplace({a: other, b: end}), other, low, peak), end


def _logarithm(product: Any) -> Any:
    """Factor by factor, so that no high power is multiplied out."""
    return sp.Add(
        *(
            exponent * sp.log(base)
            for base, exponent in (factor.as_base_exp() for factor in sp.Mul.make_args(product))
        )
    )


def least_needed(masses: list[Any], level: Any) -> Any:
    """The least of the greatest masses that together reach the level; 0 if all of them do not."""
    if not all(value.is_number for value in (level, *masses)):
        raise IntractableError("the most probable values need numbers for the level and the probabilities")
    ordered = sorted(masses, key=lambda mass: -mass.evalf(30))
    return next(
        (
            mass
            for mass, total in zip(ordered, accumulate(ordered), strict=True)
            if holds(at_least(total, level))
        ),
        ZERO,
    )


def _most_probable_run(law: Any, level: Any) -> tuple[Any, Any]:
    if law.free_symbols or law.support()[0].is_infinite:
        raise IntractableError(f"cannot find the highest-density interval of {pretty(law)}")
    found = _most_of_the_mass(law, lambda masses: least_needed(masses, level))
    least = least_needed([mass for _, mass in found], level)
    return as_run([value for value, _ in found], [holds(at_least(mass, least)) for _, mass in found], law)


def as_run(values: list[Any], chosen: list[bool], law: Any) -> tuple[Any, Any]:
    """The first and the last of the chosen values, which have to be neighbours."""
    run = [value for value, taken in zip(values, chosen, strict=True) if taken]
    if values.index(run[-1]) - values.index(run[0]) >= len(run):
        raise SymbayesError(
            f"the most probable values of {pretty(law)} make no interval: {', '.join(map(pretty, shortened(run)))}"
        )
    return run[0], run[-1]
