"""The ways to average something over the posterior, which every kind of question shares."""

from contextlib import suppress
from functools import partial
from math import prod
from typing import Any

import sympy as sp

from symbayes.algebra import columns
from symbayes.core.errors import IntractableError
from symbayes.core.numbers import from_flint
from symbayes.derive import joint, tables
from symbayes.derive.answers import Answer
from symbayes.derive.explain import hypotheses, integrals
from symbayes.derive.factors import Factor, of_event, of_function
from symbayes.derive.laws import law, shortcut, weights
from symbayes.derive.state import State
from symbayes.distributions.density import Density
from symbayes.distributions.elimination import finished
from symbayes.distributions.families import Binomial, DiscreteUniform
from symbayes.distributions.finite import Finite
from symbayes.distributions.naming import without_common
from symbayes.working.derivation import Derivation

_LONG = 10_000  # rows


def marginal(state: State, expr: Any) -> Derivation | None:
    """The law of `expr`, if it has a density that is easier to work with than the joint one."""
    try:
        found = law(state, expr)
    except IntractableError:
        return None
    is_awkward = isinstance(found.result, Density) and any(shape.others for shape in found.result.shapes())
    return None if is_awkward or found.result.has(Finite) else found


def only_unknown(state: State, expr: Any) -> Any | None:
    symbols = [symbol for symbol in expr.free_symbols if symbol in state.unknowns]
    return symbols[0] if len(symbols) == 1 else None


def as_unknown(state: State, expr: Any) -> Any | None:
    """The unknown variable that `expr` is the whole of, if there is one."""
    return next((v for v in state.unknowns_in(expr.free_symbols) if v.symbol == expr), None)


def shown(state: State, expr: Any) -> Any:
    variable = as_unknown(state, expr)
    return expr if variable is None else variable.shown


def _as_factor(state: State, measured: Any) -> Factor:
    return of_function(measured) if isinstance(measured, sp.Expr) else of_event(state, measured)


def _long_draws(state: State, expr: Any) -> frozenset[Any]:
    """New draws whose table, against the values of their parents, would be far larger than either's own."""
    return frozenset(
        draw.symbol
        for draw in state.unknowns_in(expr.free_symbols)
        if draw not in state.informed
        and isinstance(draw.law, DiscreteUniform | Binomial)
        and prod(len(state.domains[s]) for s in state.listed({draw.symbol, *draw.inputs})) > _LONG
    )


def by_table(state: State, subject: Any, expr: Any, measured: Any) -> Answer:
    """The mean of `measured`, which is a formula or an event in the same listed unknowns as `expr`."""
    if long_draws := _long_draws(state, expr):
        with suppress(IntractableError):
            return by_ratio(state.changed(unlisted=long_draws), subject, expr, measured)
    factor, source = _as_factor(state, measured), weights(state, tuple(state.listed(expr.free_symbols)))
    table, total = source.result
    values = tables.tabulate(factor, state.domains).spread(table.scope, state.domains)
    alive = [row for row, weight in enumerate(table.values) if weight != 0]  # elsewhere it may have no value
    weighted = columns.times([values[row] for row in alive], [table.values[row] for row in alive])
    result = finished(from_flint(columns.total(weighted)) / total)
    return Answer(
        (), result, partial(hypotheses.average, state, subject, expr, source.result, values, result), [source]
    )


def by_ratio(state: State, subject: Any, expr: Any, measured: Any) -> Answer:
    """∫ measured × prior × likelihood over ∫ prior × likelihood."""
    short, uses = shortcut(state, expr.free_symbols)
    factors = joint.relevant_factors(short, expr.free_symbols)
    below = None if joint.is_normalised(short, factors) else joint.total(short, factors)
    above = joint.reduce(short, [*factors, _as_factor(short, measured)])
    top, bottom = without_common([above.constants, below.constants if below else []])
    result = finished(top / bottom)
    return Answer(
        (), result, partial(integrals.ratio, short, subject, above, below, (top, bottom), result), uses
    )
