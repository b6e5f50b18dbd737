"""The least loss for Gaussian classes."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import sympy as sp

from symbayes.algebra.balls import numeric_sign
from symbayes.algebra.decimals import decimal
from symbayes.algebra.signs import positive, require
from symbayes.algebra.special import Phi
from symbayes.core.errors import IntractableError, SymbayesError
from symbayes.derive.classes import theory
from symbayes.derive.classes.choice import Choice
from symbayes.derive.classes.risk.conics import Conics
from symbayes.derive.classes.risk.found import Found, numerically
from symbayes.derive.classes.risk.overlap import Overlap
from symbayes.derive.classes.risk.polygons import own_chance
from symbayes.derive.classes.risk.polyhedra import Polyhedra
from symbayes.derive.classes.rule import Gaussian
from symbayes.derive.classes.showing import rounded
from symbayes.distributions.elimination import finished
from symbayes.notation.display import Beside, Over, Plus
from symbayes.working.steps import Chain, Step, Table, note

_DELTA, _L = sp.Symbol("Delta"), sp.Symbol("L")


def by_distance(choice: Choice, laws: list[Gaussian], weights: list[Any]) -> Found:
    gap, (first, second) = laws[0].mean - laws[1].mean, weights
    square, odds = sp.factor(gap.dot(laws[0].precision * gap)), sp.log(first / second)
    if square == 0:
        least = sp.Min(first, second) + choice.unavoidable
        return least, lambda chain: iter(chain.concludes(least, "same-law", "the classes have one law"))
    if odds != 0:
        require(positive(square), SymbayesError("the means must differ"))
    (pi_1, mu_1, _), (pi_2, mu_2, _) = map(theory.letters, choice.rule.marks)
    distance = sp.sqrt(square)
    misses = [Phi(-distance / 2 - side * odds / distance) for side in (1, -1)]
    result = first * misses[0] + second * misses[1] + choice.unavoidable
    result = finished(result) if result.is_number else result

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
        floor = [floor] if (floor := choice.unavoidable) else []
        yield from chain.equals(Plus(*tails, *floor), "tails").concludes(result, "substitute")

    return result, working


def by_integration(choice: Choice, laws: list[Gaussian], weights: list[Any]) -> Found:
    """For classes that differ in every direction of two or more."""
    size, is_shared = len(choice.symbols), choice.rule.shares_covariance(range(len(laws)))
    means, covariances = (sp.Tuple(*own) for own in zip(*((g.mean, g.covariance) for g in laws), strict=True))
    if unknown := sp.Tuple(means, covariances, *weights).free_symbols:
        raise IntractableError(
            f"the Bayes error of these classes has no formula; give {min(map(str, unknown))} a value"
        )
    if is_shared and size == 2:
        return _by_polygons(choice, _whitened(laws), weights)
    if is_shared and size == 3:
        value, how = Polyhedra(sp.Tuple(*weights), _whitened(laws)), "along the edges of the regions"
    elif len(laws) == 2 and (value := _overlap(weights, laws)) is not None:
        how = "along a line in the complex plane"
    elif size == 2:
        value, how = Conics(sp.Tuple(*weights), means, covariances), "along the boundaries"
    else:
        raise IntractableError(_out_of_reach(choice, laws, weights))
    return numerically(value + choice.unavoidable, f"by certified integration {how}")


def _overlap(weights: Sequence[Any], laws: Sequence[Gaussian]) -> Any:
    """None unless all is rational."""
    matrices = laws[0].mean - laws[1].mean, laws[0].covariance, laws[1].covariance
    is_rational = all(entry.is_Rational for entries in (weights, *matrices) for entry in entries)
    return Overlap(*weights, *matrices) if is_rational else None


def _whitened(laws: list[Gaussian]) -> Any:
    """The means, in coordinates where the one covariance is the identity.

    The axes follow the gaps between the means, so that a rectangle stands upright and has a closed form.
    """
    precision, gaps, axes = laws[0].precision, [law.mean - laws[0].mean for law in laws], []
    for gap in gaps:
        for axis in axes:
            gap -= axis * gap.dot(precision * axis) / axis.dot(precision * axis)
        axes += [gap] if numeric_sign(gap.dot(precision * gap)) else []
    units = [precision * axis / sp.sqrt(axis.dot(precision * axis)) for axis in axes]
    if len(units) != precision.rows:
        raise IntractableError("cannot tell in how many directions the means differ")
    return sp.Tuple(*(sp.ImmutableMatrix([gap.dot(unit) for unit in units]).expand() for gap in gaps))


def _by_polygons(choice: Choice, means: Any, weights: list[Any]) -> Found:
    hits = [own_chance(weights, means, k) for k in range(len(means))]
    result = finished(
        sp.Add(*(w * (1 - hit) for w, hit in zip(weights, hits, strict=True))) + choice.unavoidable
    )

    def working(chain: Chain) -> Iterator[Step]:
        reason = "With the covariance made the identity, each region is a polygon."
        rows = zip(choice.labels, means, (rounded(finished(hit)) for hit in hits), strict=True)
        yield Table("polygons", (reason,), (choice.c, "mean", "chance of its own region"), tuple(rows))
        yield from chain.then("≈", rounded(result), "total", "adding up the misses")

    return result, working


def _out_of_reach(choice: Choice, laws: list[Gaussian], weights: list[Any]) -> str:
    """The refusal, with the bounds that the pairs of classes give."""
    pairs = list(combinations(range(len(laws)), 2))
    overlaps = {(a, b): _overlap([weights[a], weights[b]], [laws[a], laws[b]]) for a, b in pairs}
    if None in overlaps.values():
        return f"in {len(choice.symbols)} dimensions, this needs fractions or decimals for the parameters"
    # At any point the missed weight is at most that of all the pairs, and at least that of any tree of them.
    tree, joined = [], {0}
    while len(joined) < len(laws):
        link = max(
            (pair for pair in pairs if len(joined & {*pair}) == 1), key=lambda p: overlaps[p].enclose().mid()
        )
        tree.append(overlaps[link])
        joined |= {*link}
    low, high = (sp.Add(choice.unavoidable, *terms) for terms in (tree, overlaps.values()))
    return (
        f"these {len(laws)} classes differ in {len(choice.symbols)} dimensions, too many for certain digits; "
        f"from the overlap of each pair, the answer lies between {decimal(low)} and {decimal(high)}"
    )
