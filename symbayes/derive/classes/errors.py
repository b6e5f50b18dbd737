"""The least expected loss that any rule can have, which under 0-1 loss is the Bayes error rate."""

from collections.abc import Callable, Iterator
from itertools import combinations, pairwise, product
from math import prod
from typing import Any

import sympy as sp

from symbayes.algebra.extrema import greatest
from symbayes.algebra.quadrature import Quadrature
from symbayes.algebra.roots import in_order
from symbayes.algebra.signs import at_least, holds, point_between, positive, require
from symbayes.algebra.special import Phi
from symbayes.algebra.tidy import neat
from symbayes.core.errors import IntractableError, SymbayesError
from symbayes.derive.classes import theory
from symbayes.derive.classes.choice import Choice
from symbayes.derive.classes.overlap import Overlap
from symbayes.derive.classes.regions import regions
from symbayes.derive.classes.rule import Gaussian
from symbayes.derive.classes.showing import rounded
from symbayes.distributions.elimination import finished
from symbayes.distributions.families import Normal
from symbayes.notation.display import Beside, Between, Over, Plus, Times, applied, shortened
from symbayes.working.steps import Chain, Step, Table, note

Found = tuple[Any, Callable[[Chain], Iterator[Step]]]  # the value, and working that ends on a given chain

_MOST_CASES = 5_000  # values of the features that are taken one at a time
_DELTA, _L, _U = sp.Symbol("Delta"), sp.Symbol("L"), sp.Symbol("u", real=True)


def least_loss(choice: Choice) -> Found:
    size = len(choice.labels)
    if choice.gaussians and choice.weights:
        is_shared = choice.rule.shares_covariance(range(size))
        if is_shared and size == 2:
            return _by_distance(choice, choice.gaussians, choice.weights)
        if len(choice.symbols) > 1 and (is_shared or size == 2):
            return (_by_polygons if is_shared else _by_overlap)(choice, choice.gaussians, choice.weights)
    if cases := _cases(choice):
        return _by_cases(choice, cases)
    if len(choice.symbols) == 1:
        return _by_regions(choice)
    raise IntractableError(
        "with several features, the Bayes error is known only for two Gaussian classes, for Gaussian classes "
        "with one covariance and their means in a plane, and for features with finitely many values"
    )


def _unavoidable(choice: Choice) -> Any:
    """The loss even when the class is chosen rightly."""
    return sp.Add(*(choice.losses[k, k] * prior for k, prior in enumerate(choice.priors)))


def _by_distance(choice: Choice, laws: list[Gaussian], weights: list[Any]) -> Found:
    gap, (first, second) = laws[0].mean - laws[1].mean, weights
    square, odds = neat(gap.dot(laws[0].precision * gap)), sp.log(first / second)
    if square == 0:
        least = sp.Min(first, second) + _unavoidable(choice)
        return least, lambda chain: iter(chain.concludes(least, "same-law", "the classes have one law"))
    if odds != 0:
        require(positive(square), SymbayesError("the means must differ"))
    (pi_1, mu_1, _), (pi_2, mu_2, _) = map(theory.letters, choice.rule.marks)
    distance = sp.sqrt(sp.factor(square))
    misses = [Phi(neat(-distance / 2 - side * odds / distance)) for side in (1, -1)]
    result = finished(first * misses[0] + second * misses[1] + _unavoidable(choice))

    def working(chain: Chain) -> Iterator[Step]:
        yield from choice.rule.numbering([0, 1])
        apart = Plus(mu_1, -mu_2)
        yield from (
            Chain(_DELTA**2).equals(theory.form(apart, theory.SIGMA, apart), "distance").concludes(square)
        )
        yield from Chain(_L).equals(sp.log(Over(pi_1, pi_2), evaluate=False), "odds").concludes(odds)
        yield note(
            "projected-law",
            "The difference of the discriminants is normal with variance {}, and its mean is {} in the first "
            "class and {} in the second. A case is missed when it has the wrong sign.",
            _DELTA**2,
            *(Plus(_L, side * _DELTA**2 / 2) for side in (1, -1)),
        )
        tails = (Beside(pi, Phi(Plus(-_DELTA / 2, s * _L / _DELTA))) for pi, s in ((pi_1, -1), (pi_2, 1)))
        floor = [floor] if (floor := _unavoidable(choice)) else []
        yield from chain.equals(Plus(*tails, *floor), "tails").concludes(result, "substitute")

    return result, working


def _by_overlap(choice: Choice, laws: list[Gaussian], weights: list[Any]) -> Found:
    matrices = laws[0].mean - laws[1].mean, laws[0].covariance, laws[1].covariance
    if not all(entry.is_Rational for entries in (weights, *matrices) for entry in entries):
        raise IntractableError(
            "with different covariances, this needs fractions or decimals for the parameters"
        )
    result = finished(Overlap(*weights, *matrices) + _unavoidable(choice))

    def working(chain: Chain) -> Iterator[Step]:
        yield note(
            "overlap", "At each point the class with the lower prior × density is the one that is missed."
        )
        yield from chain.concludes(result, "overlap", "by certified integration")

    return result, working


def _by_polygons(choice: Choice, laws: list[Gaussian], weights: list[Any]) -> Found:
    """One covariance makes every boundary flat, and only the directions in which the means differ count."""
    if not all(entry.is_number for law in laws for entry in [*law.mean, *law.covariance, *weights]):
        raise IntractableError("with three classes or more, this needs numbers for the parameters")
    places = _in_a_plane(laws)
    hits = [
        _polygon(
            [
                (p - centre, (p - centre).dot(p - centre) / 2 + sp.log(own / w))
                for p, w in zip(places, weights, strict=True)
            ],
            k,
        )
        for k, (centre, own) in enumerate(zip(places, weights, strict=True))
    ]
    result = finished(
        sp.Add(*(w * (1 - hit) for w, hit in zip(weights, hits, strict=True))) + _unavoidable(choice)
    )

    def working(chain: Chain) -> Iterator[Step]:
        reason = "In the plane of the means, with the covariance made the identity, each region is a polygon."
        rows = zip(choice.labels, places, (rounded(finished(hit)) for hit in hits), strict=True)
        yield Table("polygons", (reason,), (choice.c, "mean", "chance of its own region"), tuple(rows))
        yield from chain.then("≈", rounded(result), "total", "adding up the misses")

    return result, working


def _in_a_plane(laws: list[Gaussian]) -> list[Any]:
    """The means in two orthonormal coordinates, by the inner product of the precision."""
    precision, gaps = laws[0].precision, [law.mean - laws[0].mean for law in laws]
    axes: list[Any] = []
    for gap in gaps:
        for axis in axes:
            gap -= axis * gap.dot(precision * axis) / axis.dot(precision * axis)
        axes += [] if gap.expand().is_zero_matrix else [gap]
    if len(axes) > 2:
        raise IntractableError("the means do not lie in a plane, and the Bayes error is then not known here")
    units = [precision * axis / sp.sqrt(axis.dot(precision * axis)) for axis in axes]
    return [sp.ImmutableMatrix([*(gap.dot(unit) for unit in units), 0, 0][:2]) for gap in gaps]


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


def _cases(choice: Choice) -> list[tuple[Any, ...]] | None:
    """Every value of the features, if there are few."""
    columns = []
    for feature in choice.features:
        values: dict[Any, None] = {}
        for law in (own.laws[feature.symbol] for own in choice.laws):
            if hasattr(law, "table"):
                values |= dict.fromkeys(law.table)
            elif law.discrete and not feature.symbol.is_Matrix and all(e.is_Integer for e in law.support()):
                low, high = law.support()
                values |= dict.fromkeys(map(sp.Integer, range(low, min(high, low + _MOST_CASES) + 1)))
            else:
                return None
        columns.append(values)
    return list(product(*columns)) if prod(map(len, columns)) <= _MOST_CASES else None


def _by_cases(choice: Choice, cases: list[tuple[Any, ...]]) -> Found:
    rows = []
    for case in cases:
        chances = [
            sp.Mul(*(law.pdf(v) for law, v in zip(own.laws.values(), case, strict=True)))
            for own in choice.laws
        ]
        best = greatest((j, -choice.cost(j, chances)) for j in range(len(chances)))[0]
        joint = (prior * chance for prior, chance in zip(choice.priors, chances, strict=True))
        rows.append((*case, *joint, choice.labels[best], choice.cost(best, chances)))
    result = finished(sp.Add(*(row[-1] for row in rows)))

    def working(chain: Chain) -> Iterator[Step]:
        header = (*(feature.shown for feature in choice.features), *choice.labels, "choice", "loss")
        reason = "Prior × likelihood for each class, the best choice, and the expected loss that it leaves:"
        yield Table("cases", (reason,), header, tuple(shortened(rows, 16, gap=("…",) * len(header))))
        yield from chain.concludes(result, "total", "the sum of the last column")

    return result, working


def _by_regions(choice: Choice) -> Found:
    (x,), found = choice.symbols, regions(choice, range(len(choice.labels)))
    sign = "<=" if choice.features[0].discrete else "<"
    losses = [
        (choice.losses[k, best] * choice.priors[k], k, low, high)
        for low, high, best in found
        for k in range(len(choice.labels))
    ]
    masses = [
        (w, k, low, high, choice.laws[k].laws[x].mass_between(low, high))
        for w, k, low, high in losses
        if w != 0
    ]
    masses = [row for row in masses if row[-1] != 0]
    result = finished(sp.Add(*(row[0] * row[-1] for row in masses)))

    def within(low: Any, high: Any) -> Any:
        has_low = low != -sp.oo or high == sp.oo
        return Between(*[low, sign] * has_low, x, *[sign, high] * (high != sp.oo))

    def working(chain: Chain) -> Iterator[Step]:
        reason = "The best choice changes only where two have the same expected loss, or a support ends."
        rows = tuple((within(low, high), choice.labels[best]) for low, high, best in found)
        yield Table("regions", (reason,), ("where", "choice"), rows)
        for weight, k, low, high, mass in masses:
            chance = applied(
                "P", within(low, high), given=[sp.Eq(choice.c, choice.labels[k], evaluate=False)]
            )
            yield from Chain(Times(weight, chance)).concludes(finished(weight * mass), "miss")
        yield from chain.concludes(result, "total", "the sum of these")

    return result, working
