"""The chance that a standard normal pair falls in a polygon."""

from itertools import combinations, pairwise
from typing import Any

import sympy as sp

from symbayes.algebra.extrema import greatest
from symbayes.algebra.quadrature import Quadrature
from symbayes.algebra.roots import in_order
from symbayes.algebra.signs import at_least, holds, point_between
from symbayes.algebra.special import Phi
from symbayes.distributions.families import Normal

_U = sp.Symbol("u", real=True)


def own_chance(weights: list[Any], means: list[Any], own: int) -> Any:
    """That a case falls in the region of its own class, among standard normal classes in the plane."""
    gaps = [mean - means[own] for mean in means]
    sides = [(gap, gap.dot(gap) / 2 + sp.log(weights[own] / w)) for gap, w in zip(gaps, weights, strict=True)]
    return _polygon(sides, own)


def _polygon(sides: list[tuple[Any, Any]], own: int) -> Any:
    """The chance that a standard normal (u, v) has normal · (u, v) < offset for each side but its own."""
    for j, (normal, offset) in enumerate(sides):  # of classes with one mean, the first of the likeliest wins
        if normal.is_zero_matrix and (offset < 0 or (offset == 0 and j < own)):
            return sp.S.Zero
    low = in_order({-sp.oo, *(offset / a for (a, b), offset in sides if b == 0 and a < 0)})[-1]
    high = in_order({sp.oo, *(offset / a for (a, b), offset in sides if b == 0 and a > 0)})[0]
    roofs, floors = ([sp.expand((c - a * _U) / b) for (a, b), c in sides if sign * b > 0] for sign in (1, -1))
    corners = {
        sp.expand((g - f).subs(_U, 0) / slope)
        for f, g in combinations(roofs + floors, 2)
        if (slope := (f - g).coeff(_U)) != 0
    }
    cuts, total = in_order({low, high, *corners}), sp.S.Zero
    for a, b in pairwise(cuts[cuts.index(low) : cuts.index(high) + 1]):
        at = {_U: point_between(a, b)}
        roof: Any = greatest((line, -line.xreplace(at)) for line in roofs)[0] if roofs else sp.oo
        floor: Any = greatest((line, line.xreplace(at)) for line in floors)[0] if floors else -sp.oo
        if holds(at_least(roof.xreplace(at), floor.xreplace(at), strict=True)):
            total += _under(roof, a, b) - _under(floor, a, b)
    return total


def _under(line: Any, low: Any, high: Any) -> Any:
    """The chance that low < u < high and v < line(u)."""
    if not line.has(_U):
        return Phi(line) * Normal.unchecked(0, 1).mass_between(low, high)
    return Quadrature.of(sp.exp(-(_U**2) / 2) * Phi(line), _U, low, high) / sp.sqrt(2 * sp.pi)
