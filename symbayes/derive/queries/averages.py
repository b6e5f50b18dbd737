"""The ways to average something over the posterior, which every kind of question shares."""

from functools import partial
from typing import Any

from symbayes.algebra import columns
from symbayes.core.errors import IntractableError
from symbayes.core.numbers import from_flint
from symbayes.derive import joint, tables
from symbayes.derive.answers import Answer
from symbayes.derive.explain import hypotheses, integrals
from symbayes.derive.factors import Factor
from symbayes.derive.laws import law, shortcut, weights
from symbayes.derive.state import State
from symbayes.distributions.density import Density
from symbayes.distributions.elimination import finished
from symbayes.distributions.finite import Finite
from symbayes.distributions.naming import without_common
from symbayes.working.derivation import Derivation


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


def by_table(state: State, subject: Any, expr: Any, factor: Factor) -> Answer:
    source = weights(state, tuple(state.listed(expr.free_symbols)))
    table, total = source.result
    values = tables.tabulate(factor, state.domains).spread(table.scope, state.domains)
    alive = [row for row, weight in enumerate(table.values) if weight != 0]  # elsewhere it may have no value
    weighted = columns.times([values[row] for row in alive], [table.values[row] for row in alive])
    result = finished(from_flint(columns.total(weighted)) / total)
    return Answer(
        (), result, partial(hypotheses.average, state, subject, expr, source.result, values, result), [source]
    )


def by_ratio(state: State, subject: Any, expr: Any, factor: Factor) -> Answer:
    """∫ factor × prior × likelihood over ∫ prior × likelihood."""
    short, uses = shortcut(state, expr.free_symbols)
    factors = joint.relevant_factors(short, expr.free_symbols)
    below = None if joint.is_normalised(short, factors) else joint.total(short, factors)
    above = joint.reduce(short, [*factors, factor])
    top, bottom = without_common([above.constants, below.constants if below else []])
    result = finished(top / bottom)
    return Answer(
        (), result, partial(integrals.ratio, short, subject, above, below, (top, bottom), result), uses
    )
