"""A density as a sum of terms, each a product of factors on a region."""

import operator
from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise, product
from typing import Any, NamedTuple

import sympy as sp

from symbayes.algebra.polynomials import depends, linear
from symbayes.algebra.signs import Inequality, assuming, at_least, decide
from symbayes.algebra.special import exponential, power
from symbayes.core import limits
from symbayes.core.errors import IntractableError
from symbayes.notation import functions
from symbayes.notation.unicode import pretty

Region = tuple[Inequality, ...]

KINKS = (sp.Abs, sp.Min, sp.Max, sp.Piecewise)


class Term(NamedTuple):
    """The product of `factors` where all of `region` holds, and zero elsewhere.

    The factors are not multiplied, so a constant that cancels later is never computed.
    """

    factors: tuple[Any, ...] = ()
    region: Region = ()

    @property
    def value(self) -> Any:
        return sp.Mul(*self.factors)

    @property
    def symbols(self) -> set[Any]:
        return set().union(
            *(f.free_symbols for f in self.factors), *(c.expr.free_symbols for c in self.region)
        )

    def times(self, other: "Term") -> "Term":
        return Term(self.factors + other.factors, tuple(dict.fromkeys(self.region + other.region)))

    def at(self, values: dict[Any, Any]) -> "Term":
        return Term(tuple(f.xreplace(values) for f in self.factors), tuple(c.at(values) for c in self.region))


def multiply(*sums: Iterable[Term]) -> list[Term]:
    """The product of sums of terms."""
    terms = [Term()]
    for factor in map(list, sums):
        limits.at_most(len(terms) * len(factor), limits.TERMS, "this multiplies out to more than {} terms")
        terms = [left.times(right) for left in terms for right in factor]
    return terms


def put(expr: Any, values: Mapping[Any, Any]) -> Any:
    """`xreplace`, except that a huge power is held, and no time goes on ordering the arguments of `Min` and `Max`."""
    if expr in values:
        return values[expr]
    if not expr.args or expr.is_Matrix or hasattr(expr, "enclose"):
        return expr.xreplace(values)
    args = [put(arg, values) for arg in expr.args]
    if all(map(operator.is_, args, expr.args)):
        return expr
    if expr.func in (sp.Min, sp.Max):
        if all(arg.is_Rational for arg in args):
            return (min if expr.func is sp.Min else max)(args)
        return expr.func(*args, evaluate=all(arg.is_number for arg in args))
    if expr.is_Pow and args[0].is_Rational:
        return power(*args, longest=limits.DIGITS)
    if expr.func is sp.exp and args[0].free_symbols:
        return exponential(*args)
    return functions.factorial(*args) if expr.func is sp.factorial else expr.func(*args)


def substitute(terms: Iterable[Term], values: dict[Any, Any]) -> list[Term]:
    """The terms at given values, less those whose region then fails; their factors may have no value there."""
    kept = []
    for term in terms:
        region = narrowed(condition.at(values) for condition in term.region)
        if region is not None:
            kept.append(Term(tuple(put(factor, values) for factor in term.factors), region))
    return kept


def narrowed(conditions: Iterable[Inequality]) -> Region | None:
    """The conditions that still hold a symbol, or None if one of the others is false."""
    region = []
    for condition in conditions:
        verdict = None if condition.expr.free_symbols else decide(condition)
        if verdict is False:
            return None
        if verdict is None:
            region.append(condition)
    return tuple(region)


def between(x: Any, low: Any, high: Any) -> Region:
    """low ≤ x ≤ high, without the ends that are infinite."""
    return tuple(at_least(a, b) for a, b in ((x, low), (high, x)) if a != sp.oo and b != -sp.oo)


def inside(x: Any, low: Any, high: Any) -> Region:
    """low < x < high"""
    return tuple(condition._replace(strict=True) for condition in between(x, low, high))


def regions(event: Any, happens: bool = True) -> list[Region]:
    """Disjoint regions that make up an event, or its complement."""
    if event in (sp.true, sp.false):
        return [()] if bool(event) == happens else []
    if isinstance(event, sp.Not):
        return regions(event.args[0], not happens)
    if isinstance(event, sp.And | sp.Or):
        settles = isinstance(event, sp.Or)  # the outcome of one part that settles the whole
        undecided: list[Region] = [()]
        settled = []
        for part in event.args:
            settled += _both(undecided, regions(part, settles))
            undecided = _both(undecided, regions(part, not settles))
        return settled if happens == settles else undecided
    if event.func in (sp.Eq, sp.Ne):
        gap = event.lhs - event.rhs
        if isinstance(event, sp.Eq) == happens:
            return [(Inequality(gap), Inequality(-gap))]
        return [(Inequality(gap, True),), (Inequality(-gap, True),)]
    if not event.is_Relational:
        raise IntractableError(f"{pretty(event)} is no condition on numbers")
    condition = at_least(event.gts, event.lts, strict=event.rel_op in "<>")
    return [(condition if happens else condition.negated(),)]


def _both(first: list[Region], second: list[Region]) -> list[Region]:
    limits.at_most(len(first) * len(second), limits.TERMS, "this event has more than {} cases")
    return [a + b for a, b in product(first, second)]


def indicator(event: Any) -> list[Term]:
    return [Term((), kept) for region in regions(event) if (kept := narrowed(region)) is not None]


def smooth(term: Term, variables: Collection[Any]) -> list[Term]:
    """`term` cut into pieces free of `Abs`, `min`, `max` and cases in `variables`."""
    limits.check_time()
    parts = (*term.factors, *(condition.expr for condition in term.region))
    kinks = [kink for part in parts for kink in _kinks(part) if depends(kink, variables)]
    if not kinks:
        return [term]
    pieces = []
    cases = _between_corners(kinks) or [({kinks[0]: value}, region) for value, region in _branches(kinks[0])]
    with assuming(term.region):
        cases = [(values, region) for values, region in cases if all(decide(c) is not False for c in region)]
    for values, region in cases:
        for piece in substitute([Term(term.factors, term.region + region)], values):
            pieces += smooth(piece, variables) if 0 not in piece.factors else []
    limits.at_most(len(pieces), limits.TERMS, "this density has more than {} pieces")
    return pieces


def _kinks(expr: Any) -> Iterable[Any]:
    """Outermost first, and never inside an integral."""
    if isinstance(expr, KINKS) or (expr.is_Pow and expr.base == 0):
        yield expr
    elif not hasattr(expr, "enclose"):
        for arg in expr.args:
            yield from _kinks(arg)


def _between_corners(kinks: list[Any]) -> list[tuple[dict[Any, Any], Region]]:
    """Several of the form |ax + b|, as a Laplace sample has, are all opened at once between neighbouring roots."""
    x, *others = kinks[0].free_symbols
    lines = {kink: linear(kink.args[0], x) for kink in kinks if isinstance(kink, sp.Abs) and not others}
    corners = {
        kink: (-line[0] / line[1], sp.sign(line[1]) * kink.args[0])
        for kink, line in lines.items()
        if line and all(number.is_Rational for number in line)
    }
    ends = [-sp.oo, *sorted({root for root, _ in corners.values()}), sp.oo] if len(corners) > 1 else []
    rank = {end: k for k, end in enumerate(ends)}
    return [
        (
            {kink: rising if rank[root] <= k else -rising for kink, (root, rising) in corners.items()},
            between(x, low, sp.oo) + inside(x, -sp.oo, high),
        )
        for k, (low, high) in enumerate(pairwise(ends))
    ]


def _branches(kink: Any) -> list[tuple[Any, Region]]:
    if kink.is_Pow:  # 0⁰ = 1, as in a binomial whose p is 1
        return [(sp.S.One, between(kink.exp, 0, 0)), (sp.S.Zero, (Inequality(kink.exp, True),))]
    if kink.is_Piecewise:
        found, earlier = [], sp.false
        for value, condition in kink.args:
            found += [
                (value, region) for region in _both(regions(earlier, happens=False), regions(condition))
            ]
            earlier = sp.Or(earlier, condition)
        return found
    options = (kink.args[0], -kink.args[0]) if isinstance(kink, sp.Abs) else kink.args
    return extremes(options, greatest=not isinstance(kink, sp.Min))


def extremes(options: Any, greatest: bool) -> list[tuple[Any, Region]]:
    """Each option with the region where it is the greatest, or the least. A tie goes to the first."""
    side = 1 if greatest else -1
    return [
        (
            option,
            tuple(Inequality(side * (option - other), j < i) for j, other in enumerate(options) if j != i),
        )
        for i, option in enumerate(options)
    ]
