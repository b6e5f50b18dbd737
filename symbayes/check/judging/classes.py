"""Boundaries, which are equal up to a factor, and discriminants, which are equal up to common terms."""

from dataclasses import replace
from functools import lru_cache
from itertools import combinations, permutations
from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import ONE, linear, separate
from symbayes.check.judging.findings import Finding, Fit, best, differing, unlike, unsure, worst
from symbayes.check.judging.scalars import Scalars
from symbayes.check.keys import Key
from symbayes.check.reading.claims import Equation, Side, is_scalar
from symbayes.derive.classes.boundary import Boundary
from symbayes.derive.classes.choice import Choice, choice_in
from symbayes.derive.statements import owner

_MOST_POINTS = 5
_MOST_CONSTANTS = 8


def boundary_fit(expected: Boundary, given: Any, scalars: Scalars) -> Finding:
    points = _points(given, expected)
    if isinstance(given, sp.Tuple) and (points is None or len(expected.points) == 1):  # steps of the working
        steps = worst(boundary_fit(expected, step, scalars) for step in given)
        if steps.is_match:
            return steps
    if points is not None and expected.points:
        if len(points) != len(expected.points) or len(points) > _MOST_POINTS:
            return differing("it has another number of points")
        orders = permutations(points)
        return best(worst(map(scalars.compare, expected.points, order)) for order in orders)
    sides: Any = given.args if isinstance(given, Equation) else (given, sp.S.Zero)
    sides = [side[0] if getattr(side, "shape", None) == (1, 1) else side for side in sides]
    if not all(map(is_scalar, sides)):
        return unlike("an equation is expected")
    forms = [sides[0] - sides[1]]
    if all(side.has(sp.exp) and side.is_positive for side in sides):  # prior × density, for each class
        forms.append(sp.log(sides[0]) - sp.log(sides[1]))
    return best(_same_zeros(expected, form, scalars) for form in forms)


def region_doubt(key: Key, edge: Any, side: Side) -> Finding | None:
    """Why a rule whose edge is the boundary may still not be right."""
    classes: Any = key.source.bound[1:3] if key.source and key.source.kind == "boundary" else ()
    is_plain = isinstance(edge, Equation) and all(map(is_scalar, edge.args))
    if not (is_plain and side.classes and set(side.classes) <= set(classes)):
        return unsure("it gives a region, where an equation is expected")
    x = list(key.value.features)
    wanted, parts = separate(key.value.function, x), separate(edge.difference, x)
    agrees = side.is_above == (side.classes[0] == classes[0])
    signs = [parts.get(term, 0) / own * (1 if agrees else -1) for term, own in wanted.items() if own != 0]
    if wanted.keys() == parts.keys() and all(sign.is_positive for sign in signs):
        return None
    return unsure("the boundary is right, but the classes may be on the wrong sides of it")


def _points(given: Any, expected: Boundary) -> list[Any] | None:
    """The values in `3/2`, `x = 3/2`, `2x = 3` or `x = 1 or x = 2`."""
    points = []
    for item in given if isinstance(given, sp.Tuple | sp.MatrixBase) else [given]:
        if isinstance(item, Equation) and all(map(is_scalar, item.args)):
            line = linear(item.difference, expected.features[0])
            item = line and -line[0] / line[1]
        if not isinstance(item, sp.Expr) or item.has(*expected.features):
            return None
        points.append(item)
    return points


def _same_zeros(expected: Boundary, function: Any, scalars: Scalars) -> Finding:
    x = list(expected.features)
    found = scalars.proportional(expected.function, function, x)
    if found.fit is Fit.EQUAL or not scalars.has_points:
        return found
    wanted, parts = separate(expected.function, x), separate(function, x)
    if wanted.keys() != parts.keys():
        return found
    scales = [ONE, -ONE, *(parts[feature] / wanted[feature] for feature in wanted)]
    rounded = best(
        worst(
            scalars.compare(scale * wanted[feature], parts[feature], may_be_whole=False) for feature in wanted
        )
        for scale in scales
    )
    return replace(rounded, comparison=found.comparison) if rounded.fit < Fit.DIFFERENT else found


def features_of(key: Key) -> list[Any]:
    """Those of a discriminant that it has, in order."""
    if key.source is None or key.source.kind != "discriminant" or not is_scalar(key.value):
        return []
    state = key.source.state
    return sorted((own for own in key.symbols if owner(own) in state.variables), key=str)


@lru_cache(maxsize=64)
def common_terms(key: Key) -> tuple[Any, ...]:
    """For a discriminant, the terms of log prior + log density that every class has."""
    if key.source is None or key.source.kind != "discriminant":
        return ()
    c, label, features, *losses = key.source.bound
    choice = choice_in(key.source.state, c, features, losses[0] if losses else None)
    if not choice.weights:
        return ()
    terms = [_terms(choice, k) for k in range(len(choice.labels))]
    shared = [term for term in terms[choice.index(label)] if all(term in own for own in terms)]
    in_x = sp.Add(*(feature * c for feature, c in shared if feature is not ONE))
    return (in_x, *[c for feature, c in shared if feature is ONE and c != 0][:_MOST_CONSTANTS])


def _terms(choice: Choice, k: int) -> list[tuple[Any, Any]]:
    candidate = choice.rule.candidates[k]
    constant = [(ONE, -len(choice.symbols) * sp.log(2 * sp.pi) / 2)] if choice.gaussians else []
    return [*candidate.law.log_density(choice.symbols), (ONE, sp.log(candidate.weight)), *constant]


def discriminant_fit(expected: Any, given: Any, common: tuple[Any, ...], scalars: Scalars) -> Finding:
    """`common` has the shared terms in the features as one sum, and then each shared constant."""
    if expected.is_Piecewise and not given.has(sp.Piecewise):
        expected, support = expected.args[0].args
        scalars = scalars.assuming(support)
    in_x, *constants = common
    written = separate(given, in_x.free_symbols)
    kept = sp.Add(*(c * f for f, c in separate(in_x, in_x.free_symbols).items() if f in written))
    found = scalars.compare(expected, given)
    for extra in dict.fromkeys([sp.S.Zero, in_x, kept]):
        for size in range(len(constants) + 1):
            for chosen in combinations(constants, size):
                if found.fit is Fit.EQUAL:
                    return found
                found = best([found, scalars.compare(expected + extra + sp.Add(*chosen), given)])
    return found
