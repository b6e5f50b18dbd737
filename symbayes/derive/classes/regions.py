"""Where along one feature each class is the best choice."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import Any, NamedTuple

import sympy as sp

from symbayes.algebra.balls import enclose, midpoint, numeric_sign
from symbayes.algebra.extrema import greatest
from symbayes.algebra.polynomials import separate
from symbayes.algebra.roots import in_order, zeros
from symbayes.algebra.signs import assuming, at_least, decide, holds, point_between, positive, require, sign
from symbayes.algebra.tidy import tidy
from symbayes.core.errors import IntractableError, SymbayesError
from symbayes.derive.classes.choice import Choice, has_range, log_terms
from symbayes.derive.classes.rule import gathered
from symbayes.derive.classes.showing import as_sum, rounded
from symbayes.distributions.elimination import shapes
from symbayes.notation.display import Between
from symbayes.notation.plain import plain
from symbayes.working.steps import Table

HALF = sp.S.Half
_LONGEST = 60  # characters of an end that is worth showing exactly


class Region(NamedTuple):
    """For a feature that counts, `low` and `high` are whole and belong to it."""

    low: Any
    high: Any
    best: int


def regions(choice: Choice, rivals: Sequence[int]) -> list[Region]:
    """The best of `rivals` on each stretch where the feature can fall. A tie goes to the first."""
    if found := _in_symbols(choice, rivals):
        return found
    (x,), whole = choice.symbols, choice.features[0].is_discrete
    margin, u = HALF if whole else sp.S.Zero, sp.Dummy("x", real=True)
    found: list[Region] = []
    for low, high, densities in _stretches(choice, margin):
        if all(densities[k] == 0 for k in (rivals if choice.weights else range(len(densities)))):
            continue
        gaps = (advantage(choice, densities, a, b).xreplace({x: u}) for a, b in combinations(rivals, 2))
        crossings = {zero for gap in gaps if gap.has(u) for zero in zeros(gap, u, low, high)}
        for start, end in pairwise(in_order({low, high, *(_around(crossings) if whole else crossings)})):
            at = sp.floor(point_between(start, end) + HALF) if whole else _plain_point(start, end)
            heights = [tidy(density.xreplace({x: at})) for density in densities]
            best = greatest((j, -choice.cost(j, heights)) for j in rivals)[0]
            start = found.pop().low if found and found[-1].best == best else start + margin
            found.append(Region(start, end - margin, best))
    return found


def within(choice: Choice, low: Any, high: Any) -> Any:
    """A region as an inequality."""
    sign, has_low = "<=" if choice.features[0].is_discrete else "<", low != -sp.oo or high == sp.oo
    return Between(*[low, sign] * has_low, *choice.symbols, *[sign, high] * (high != sp.oo))


def region_table(choice: Choice, found: list[Region], actions: Sequence[Any]) -> Table:
    """With the ends exactly, where those can be read, and in decimals, where they say more."""
    ends = [end for region in found for end in region[:2] if end.is_finite is not False]
    forms: dict[str, Any] = {"where": lambda end: end}
    if all(end.is_number for end in ends) and not all(end.is_Rational for end in ends):
        is_legible = all(len(plain(end)) <= _LONGEST for end in ends)
        forms["in decimals" if is_legible else "where"] = lambda end: rounded(end) if end in ends else end
    rows = tuple(
        (*(within(choice, form(low), form(high)) for form in forms.values()), actions[best])
        for low, high, best in found
    )
    reason = "The best choice changes only where two have the same expected loss, or a support ends."
    return Table("regions", (reason,), (*forms, "choice"), rows)


def _stretches(choice: Choice, margin: Any) -> Iterator[tuple[Any, Any, list[Any]]]:
    """The ends of each stretch on which every class's density has one formula, and those formulas."""
    (x,), whole = choice.symbols, choice.features[0].is_discrete
    with assuming(unknowns=[x]):
        pieces = [[shape for shape, _ in shapes(own.laws[x].terms(x), x, whole)] for own in choice.laws]
    ends = {end for own in pieces for shape in own for end in (shape.low - margin, shape.high + margin)}

    def density(own: list[Any], low: Any, high: Any) -> Any:
        live = (
            s for s in own if holds(at_least(low, s.low - margin)) and holds(at_least(s.high + margin, high))
        )
        return sp.Add(*(sp.Mul(*shape.constant, shape.kernel) for shape in live))

    for low, high in pairwise(in_order(ends)):
        yield low, high, [density(own, low, high) for own in pieces]


def _plain_point(low: Any, high: Any) -> Any:
    """A short fraction between the two. At an end's own logarithms, SymPy would work out vast powers."""
    point = point_between(low, high)
    if point.is_Rational or not point.is_number:
        return point
    near = (sp.floor(midpoint(enclose(point, 64 + bits)) * 2**bits) / 2**bits for bits in range(0, 256, 4))
    return next((p for p in near if numeric_sign(p - low) == 1 == numeric_sign(high - p)), point)


def _in_symbols(choice: Choice, rivals: Sequence[int]) -> list[Region]:
    """The usual arrangements, under stated conditions, where symbols leave the order of things open."""
    if not choice.weights:
        return []
    if len(rivals) > 2:
        return _of_symbolic_means(choice) if choice.gaussians else []
    is_quadratic = choice.gaussians and not choice.rule.shares_covariance(rivals)
    return (_of_symbolic_variances if is_quadratic else _of_one_crossing)(choice, *rivals)


def _of_one_crossing(choice: Choice, a: int, b: int) -> list[Region]:
    """Where the gap between two classes has the sign of a linear function. If that is open, a wins first."""
    (x,), laws = choice.symbols, [choice.laws[k].laws[choice.symbols[0]] for k in (a, b)]
    if not sp.Tuple(*laws, *choice.priors, *choice.losses).free_symbols or not all(map(has_range, laws)):
        return []
    (low, high), *others = {law.support() for law in laws}
    if others:
        return []
    top, bottom = sp.fraction(sp.together(advantage(choice, [own.density() for own in choice.laws], a, b)))
    parts = separate(sp.expand(top), [x])
    if set(parts) - {sp.S.One} != {x} or not (side := sign(bottom)):
        return []
    slope, point = tidy(side * parts[x]), sp.factor(-parts.get(sp.S.One, 0) / parts[x])
    inside = [at_least(point, low, strict=True), at_least(high, point, strict=True)]
    if (point.is_number and slope.is_number) or False in map(decide, inside):
        return []
    if decide(positive(-slope)) is False:
        a, b, slope = b, a, -slope
    for condition in [positive(-slope), *inside]:
        require(condition, SymbayesError("the classes have one law"))
    last, first = (sp.floor(point), sp.floor(point) + 1) if choice.features[0].is_discrete else (point, point)
    return [Region(low, last, a), Region(first, high, b)]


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


def advantage(choice: Choice, densities: list[Any], a: int, b: int) -> Any:
    """A function with the sign of what choosing a saves over choosing b, in the form easiest to solve."""
    if choice.weights and choice.gaussians:
        return as_sum(choice.rule.difference(a, b))
    stakes = choice.joint(choice.losses[:, b] - choice.losses[:, a])
    live = [(sign(stake), stake * density) for stake, density in zip(stakes, densities, strict=True)]
    if choice.weights:  # which are positive, even where a sign takes a condition
        live = [(1, choice.weights[a] * densities[a]), (-1, -choice.weights[b] * densities[b])]
    live = [(side, term) for side, term in live if term != 0]
    sides, total = {side for side, _ in live}, sp.Add(*(term for _, term in live))
    if sides in ({1}, {-1}):
        return sp.Integer(sides.pop())
    if len(live) != 2 or sides != {1, -1}:
        return total
    gain, loss = dict(live)[1], -dict(live)[-1]
    ratio, x = tidy(gain / loss), choice.symbols
    if ratio.has(*x) and (ratio.has(sp.exp) or any(power.exp.has(*x) for power in ratio.atoms(sp.Pow))):
        constants = (factor.as_base_exp()[0] for factor in sp.Mul.make_args(ratio) if not factor.has(*x))
        is_product = not (gain.is_Add or loss.is_Add) and all(holds(positive(base)) for base in constants)
        return as_sum(gathered(log_terms(ratio, x))) if is_product else total
    return ratio - 1


def _around(crossings: set[Any]) -> set[Any]:
    """Cuts that give the whole number nearest each crossing a stretch of its own."""
    if not all(crossing.is_number for crossing in crossings):
        raise IntractableError("with these counts, this needs numbers for the parameters")
    nearest = (sp.floor(midpoint(enclose(crossing, 64)) + HALF) for crossing in crossings)
    return {whole + side for whole in nearest for side in (-HALF, HALF)}
