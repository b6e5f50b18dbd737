"""Where along one feature each class is the best choice."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import Any, NamedTuple

import sympy as sp

from symbayes.algebra.balls import enclose, midpoint
from symbayes.algebra.extrema import greatest
from symbayes.algebra.roots import in_order, zeros
from symbayes.algebra.signs import assuming, at_least, decide, holds, point_between, positive, require
from symbayes.algebra.tidy import tidy
from symbayes.core.errors import SymbayesError
from symbayes.derive.classes.choice import Choice, log_terms
from symbayes.derive.classes.rule import gathered
from symbayes.derive.classes.showing import as_sum
from symbayes.distributions.elimination import shapes

HALF = sp.S.Half


class Region(NamedTuple):
    """For a feature that counts, `low` and `high` are whole and belong to it."""

    low: Any
    high: Any
    best: int


def regions(choice: Choice, rivals: Sequence[int]) -> list[Region]:
    """The best of `rivals` on each stretch where the feature can fall. A tie goes to the first."""
    if choice.gaussians and choice.weights:
        found = _of_symbolic_variances(choice, *rivals) if len(rivals) == 2 else _of_symbolic_means(choice)
        if found:
            return found
    (x,), whole = choice.symbols, choice.features[0].is_discrete
    margin, u = HALF if whole else 0, sp.Dummy("x", real=True)
    with assuming(unknowns=[x]):
        pieces = [[shape for shape, _ in shapes(own.laws[x].terms(x), x, whole)] for own in choice.laws]
    ends = in_order(
        {end for own in pieces for shape in own for end in (shape.low - margin, shape.high + margin)}
    )
    found = []
    for low, high in pairwise(ends):
        live = [
            [
                s
                for s in own
                if holds(at_least(low, s.low - margin)) and holds(at_least(s.high + margin, high))
            ]
            for own in pieces
        ]
        if not any(live[k] for k in (rivals if choice.weights else range(len(live)))):
            continue
        densities = [sp.Add(*(sp.Mul(*s.constant, s.kernel) for s in own)) for own in live]
        gaps = (_gap(choice, densities, a, b).xreplace({x: u}) for a, b in combinations(rivals, 2))
        crossings = {zero for gap in gaps for zero in zeros(gap, u, low, high)}
        for start, end in pairwise(in_order({low, high, *(_around(crossings) if whole else crossings)})):
            at = {x: sp.floor(point_between(start, end) + HALF) if whole else point_between(start, end)}
            heights = [tidy(density.xreplace(at)) for density in densities]
            best = greatest((j, -choice.cost(j, heights)) for j in rivals)[0]
            start = found.pop().low if found and found[-1].best == best else start + margin
            found.append(Region(start, end - margin, best))
    return found


def _of_symbolic_means(choice: Choice) -> list[Region]:
    """With one variance and equal weights, the nearest mean wins. They rise as listed, if that is open."""
    classes, means = range(len(choice.labels)), [one.law.mean[0] for one in choice.rule.candidates]
    rises = [positive(after - before) for before, after in pairwise(means)]
    is_even = choice.rule.shares_covariance(classes) and len(set(choice.weights or ())) == 1
    if not is_even or {decide(rise) for rise in rises} - {True} != {None}:
        return []
    for rise in rises:
        require(rise, SymbayesError("the means must rise in the order of the classes"))
    cuts = [-sp.oo, *(tidy((before + after) / 2) for before, after in pairwise(means)), sp.oo]
    return [Region(low, high, k) for k, (low, high) in enumerate(pairwise(cuts))]


def _of_symbolic_variances(choice: Choice, a: int, b: int) -> list[Region]:
    """The narrower class, which is a if that is open, wins between the points."""
    excess = choice.rule.candidates[b].law.covariance[0] - choice.rule.candidates[a].law.covariance[0]
    if excess.is_number or len(points := choice.rule.boundary(a, b).result.points) != 2:
        return []
    if decide(positive(excess)) is False:
        a, b, excess = b, a, -excess
    require(positive(excess), SymbayesError("the variances must differ"))
    return [Region(-sp.oo, points[0], b), Region(points[0], points[1], a), Region(points[1], sp.oo, b)]


def _gap(choice: Choice, densities: list[Any], a: int, b: int) -> Any:
    """A function that is 0 where choosing a and choosing b cost the same, in the form easiest to solve."""
    if not choice.weights:
        return choice.cost(a, densities) - choice.cost(b, densities)
    if 0 in (densities[a], densities[b]):
        return sp.S.One
    if choice.gaussians:
        return as_sum(choice.rule.difference(a, b))
    (x,), first, second = choice.symbols, choice.weights[a] * densities[a], choice.weights[b] * densities[b]
    ratio = tidy(first / second)
    if not ratio.has(x):
        return sp.S.One
    if ratio.has(sp.exp) or any(power.exp.has(x) for power in ratio.atoms(sp.Pow)):
        is_product = not (densities[a].is_Add or densities[b].is_Add)
        return as_sum(gathered(log_terms(ratio, [x]))) if is_product else first - second
    return ratio - 1


def _around(crossings: set[Any]) -> set[Any]:
    """Cuts that give the whole number nearest each crossing a stretch of its own."""
    nearest = (sp.floor(midpoint(enclose(crossing, 64)) + HALF) for crossing in crossings)
    return {whole + side for whole in nearest for side in (-HALF, HALF)}
