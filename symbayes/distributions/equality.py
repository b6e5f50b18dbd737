"""Two distributions are equal when their laws are, whatever they are called: Beta(1, 1) is Uniform(0, 1)."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import sympy as sp

from symbayes.algebra.equality import PROVED, Comparison, Grounds, all_of, compare
from symbayes.algebra.signs import Inequality, assuming, holds
from symbayes.algebra.special import Atom
from symbayes.core import limits
from symbayes.core.errors import IntractableError, LimitError
from symbayes.distributions.compound import Mixture
from symbayes.distributions.families import VonMises
from symbayes.distributions.finite import Finite
from symbayes.distributions.univariate import Univariate

_FEW_VALUES = 40
_LARGEST_COUNT = 1_000_000


def same_law(first: Any, second: Any, where: Iterable[Any] = ()) -> Comparison:
    """A witness is a value at which the two densities differ, or for vectors an entry of a parameter.

    >>> from symbayes.distributions.families import Beta, Uniform
    >>> same_law(Beta(1, 1), Uniform(0, 1)).equal, same_law(Beta(5, 2), Beta(2, 5)).equal
    (True, False)
    """
    where = list(where)
    if first == second:
        return PROVED
    by_parameters = _by_parameters(first, second, where)
    if by_parameters.witness and not first.discrete and first.parameters and type(first) is not VonMises:
        return by_parameters  # in these families, each law has one set of parameters
    if by_parameters.equal or not (isinstance(first, Univariate) and isinstance(second, Univariate)):
        return by_parameters
    try:
        return _by_densities(first, second, where)
    except (IntractableError, LimitError) as error:
        return Comparison(None, Grounds.LIMIT, error.cause)


def density_on(law: Any, x: Any, facts: Iterable[Inequality] = ()) -> Any:
    """The density as one formula, which is zero off the support, wherever `facts` hold."""
    facts, pieces = list(facts), []
    with assuming(facts):
        for term in law.terms(x):
            doubtful = [c.relation() for c in term.region if c not in facts and not holds(c)]
            pieces.append(
                sp.Piecewise((term.value, sp.And(*doubtful)), (0, True)) if doubtful else term.value
            )
    return sp.Add(*pieces)


def _by_parameters(first: Any, second: Any, where: list[Any]) -> Comparison:
    if isinstance(first, Mixture) and isinstance(second, Mixture) and len(first.parts) == len(second.parts):
        parts = (same_law(a, b, where) for a, b in zip(first.parts, second.parts, strict=True))
        return all_of([compare(first.weights, second.weights, where), *parts])
    if type(first) is not type(second) or not first.parameters:
        return Comparison(False, Grounds.FORM, "they are different kinds of distribution")
    pairs = zip(first.parameters, first.args, second.args, strict=True)
    return all_of(
        _about(compare(a, b, where), f"the parameter '{parameter.name}'") for parameter, a, b in pairs
    )


def _about(comparison: Comparison, subject: str) -> Comparison:
    return replace(comparison, detail=subject) if comparison.witness else comparison


def _by_densities(first: Any, second: Any, where: list[Any]) -> Comparison:
    """Both total 1, so it is enough that they agree on the support of one."""
    if first.discrete != second.discrete:
        return Comparison(False, Grounds.FORM, "only one of them is discrete")
    if values := listed_values(first) or listed_values(second):
        if getattr(first, "has_labels", False) != getattr(second, "has_labels", False):
            return Comparison(False, Grounds.FORM, "only one of them has labels")
        counts = (
            part.p
            for law in (first, second)
            if law.parameters
            for part in law.args
            if isinstance(part, sp.Integer)
        )
        limits.at_most(
            max(counts, default=0), _LARGEST_COUNT, "exact masses are compared only for counts up to {}"
        )
        masses = ((value, _mass(first, value), _mass(second, value)) for value in values)
        return all_of(_about(compare(a, b, where), f"the probability of {value}") for value, a, b in masses)
    ends = _about(compare(first.support(), second.support(), where), "the support")
    if ends.equal is False and first.parameters and second.parameters:
        return ends
    taken = {symbol.name for symbol in first.free_symbols | second.free_symbols}
    name = next(name for name in ("x", "u", "value") if name not in taken)
    x = sp.Dummy(name, **first.variable().assumptions0)
    inside = [c._replace(strict=not first.discrete) for c in first.region(x)]
    densities = [density_on(law, x, inside) for law in (first, second)]
    if any(density.has(Atom) for density in densities):
        raise IntractableError("cannot compare mixtures that put weight on single points in different ways")
    subject = "the probability" if first.discrete else "the density"
    found = _about(compare(densities[0], densities[1], [*where, *inside]), subject)
    return ends if found.equal and found.grounds != Grounds.PROVED and ends.equal is False else found


def listed_values(law: Any) -> list[Any]:
    """A law's values, if it is a table or has only a few."""
    if isinstance(law, Finite):
        return list(law.table)
    low, high = law.support()
    is_few = law.discrete and low.is_Integer and high.is_Integer and high - low < _FEW_VALUES
    return [sp.Integer(value) for value in range(low, high + 1)] if is_few else []


def _mass(law: Any, value: Any) -> Any:
    if not isinstance(law, Finite) or value in law.table or law.has_labels:
        return law.pdf(value)
    others = [other for other in law.table if not (other.is_Rational and value.is_Rational)]
    return sp.Add(*(law.table[other] for other in others if compare(other, value).equal))
