"""The probability of an event, and the density at a point."""

from functools import partial
from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import ONE, linear, separate
from symbayes.algebra.ranges import joined, ranges
from symbayes.algebra.signs import at_least, holds
from symbayes.algebra.special import Atom
from symbayes.algebra.terms import Term, indicator, multiply, smooth
from symbayes.core.errors import IntractableError
from symbayes.derive.answers import Answer, derivation, of
from symbayes.derive.explain import summaries
from symbayes.derive.laws import is_listed, law
from symbayes.derive.queries.averages import by_ratio, by_table, marginal, only_unknown, shown
from symbayes.derive.state import State
from symbayes.distributions.density import Density
from symbayes.distributions.elimination import finished, value_of
from symbayes.notation.display import AsTyped, equation
from symbayes.working.steps import words


@derivation
def probability(state: State, event: Any) -> Answer:
    subject = of(state, "P", event)
    title = words("Probability that {}", AsTyped(event))
    if is_listed(state, event) and event.free_symbols <= set(state.unknowns):
        return by_table(state, subject, event, event)._replace(title=title)
    x, condition = _as_one_quantity(state, event)
    if (
        x is not None
        and (source := marginal(state, x))
        and (x.is_Symbol or not isinstance(source.result, Density))
    ):
        u, found = source.result.variable(), source.result
        pieces = [piece for term in indicator(condition(u)) for piece in smooth(term, [u])]
        if not all(linear(limit.expr, u) for piece in pieces for limit in piece.region):
            pieces = multiply(
                pieces, [Term((), found.region(u))]
            )  # log(x) < 0 has a meaning only on the support
        stretches = joined(
            [r for piece in pieces for r in ranges(piece.region, u, found.discrete)], found.discrete
        )
        masses = [Term((found.mass_between(low, high),), rest) for low, high, rest in stretches]
        result = finished(value_of(masses))
        return Answer(
            title,
            result,
            partial(summaries.probability, subject, x, found, stretches, masses, result),
            [source],
        )
    return by_ratio(state, subject, event, event)._replace(title=title)


def _as_one_quantity(state: State, event: Any) -> tuple[Any | None, Any]:
    """One quantity whose law settles the event, and the event as a function of it.

    For a > b that is a − b if they range over the line, and a/b if they are positive and unbounded.
    """
    if (x := only_unknown(state, event)) is not None:
        return x, lambda u: event.xreplace({x: u})
    variables = state.unknowns_in(event.free_symbols)
    relations = event.atoms(sp.core.relational.Relational)
    if any(variable.discrete for variable in variables):
        return None, None
    if any(variable.symbol.is_Matrix and variable.symbol[0].is_positive for variable in variables):
        return _as_one_share(state, event) if len(variables) == 1 else (None, None)
    gaps = {
        relation: (relation.lhs - relation.rhs).as_independent(*state.unknowns, as_Add=True)
        for relation in relations
    }
    quantities = {max(gap, -gap, key=lambda g: not g.could_extract_minus_sign()) for _, gap in gaps.values()}
    if len(quantities) > 1:
        return None, None
    (x,) = quantities
    supports = [
        own.support() for variable in variables if not variable.symbol.is_Matrix for own in variable.laws
    ]
    if isinstance(x, sp.Abs) and all(low == -sp.oo for low, _ in supports):
        return x.args[0], lambda u: event.xreplace(
            {r: r.func(c + gap.xreplace({x: abs(u)}), 0) for r, (c, gap) in gaps.items()}
        )
    if any(high != sp.oo for _, high in supports):
        return None, None
    if (
        len(relations) == 1
        and x.is_Add
        and len(x.args) == 2
        and all(holds(at_least(low, 0)) for low, _ in supports)
    ):
        ((relation, (constant, gap)),) = gaps.items()
        above, below = sorted(gap.args, key=lambda term: term.could_extract_minus_sign())
        if constant == 0 and above.is_positive and below.is_negative:
            return -above / below, lambda u: event.xreplace({relation: relation.func(u, 1)})
    return x, lambda u: event.xreplace(
        {r: r.func(c + (u if gap == x else -u), 0) for r, (c, gap) in gaps.items()}
    )


def _as_one_share(state: State, event: Any) -> tuple[Any | None, Any]:
    """p₁ + p₂ > c is about p₁ + p₂, and p₁ > 2p₂ is about p₁/(p₁ + p₂)."""
    parts = separate(event.lhs - event.rhs, state.unknowns) if event.is_Relational else {}
    constant, pooled = parts.pop(ONE, 0), {}
    for share, slope in parts.items():
        pooled[slope] = pooled.get(slope, 0) + share
    match sorted(pooled.items(), key=lambda pair: pair[0].could_extract_minus_sign()):
        case [(slope, share)] if all(sp.numer(feature).is_Symbol for feature in parts):
            return sp.together(share), lambda u: event.func(constant + slope * u, 0)
        case [(first, share), (second, other)] if constant == 0 and all(f.is_Symbol for f in parts):
            return share / (share + other), lambda u: event.func(first * u + second * (1 - u), 0)
    return None, None


@derivation
def density(state: State, expr: Any, at: Any) -> Answer:
    title = words("Density of {} at {}", shown(state, expr), AsTyped(at))
    subject, event = of(state, "p", equation(shown(state, expr), at)), sp.Eq(expr, at, evaluate=False)
    if is_listed(state, expr):
        return by_table(state, subject, expr, event)._replace(title=title)
    try:
        source = law(state, expr)
    except IntractableError:
        if expr.is_Matrix:
            raise
        is_discrete = all(variable.discrete for variable in state.unknowns_in(expr.free_symbols))
        return by_ratio(state, subject, expr, event if is_discrete else Atom(expr - at))._replace(title=title)
    result = source.result.pdf(at)
    return Answer(title, result, partial(summaries.density, subject, source.result, at, result), [source])
