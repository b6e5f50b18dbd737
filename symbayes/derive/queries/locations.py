"""Modes, quantiles and intervals."""

from functools import partial
from typing import Any

import sympy as sp

from symbayes.algebra import columns
from symbayes.algebra.extrema import greatest
from symbayes.algebra.signs import Inequality, holds
from symbayes.algebra.terms import KINKS
from symbayes.core.errors import SymbayesError
from symbayes.core.numbers import from_flint
from symbayes.derive.answers import Answer, derivation, of
from symbayes.derive.explain import summaries
from symbayes.derive.laws import law, weights
from symbayes.derive.queries.averages import only_unknown, shown
from symbayes.derive.state import State, grid
from symbayes.derive.tables import Table
from symbayes.distributions.elimination import finished
from symbayes.distributions.summaries import only_mode
from symbayes.notation.display import AsTyped
from symbayes.notation.unicode import pretty
from symbayes.working.derivation import Derivation
from symbayes.working.steps import Chain, words


@derivation
def mode(state: State, expr: Any) -> Answer:
    title, subject = words("Mode of {}", shown(state, expr)), of(state, "mode", shown(state, expr))
    symbols = expr.flat() if expr.is_Matrix else [expr]
    if all(symbol in state.domains for symbol in symbols):
        source = weights(state, tuple(state.listed(symbols)))
        result = only_mode([expr.xreplace(row) for row in _heaviest(state, source.result[0])], expr)
        chain = Chain(subject)
        return Answer(
            title, result, lambda: chain.concludes(result, "mode", "the most probable value"), [source]
        )
    source = law(state, expr)
    result = source.result.mode()
    return Answer(
        title, result, partial(summaries.mode, subject, shown(state, expr), source.result, result), [source]
    )


def _heaviest(state: State, table: Table) -> list[dict[Any, Any]]:
    """The values of the unknowns in each row of greatest weight."""
    if columns.is_rational(table.values):
        top = max(table.values)
        rows = [row for row, weight in enumerate(table.values) if weight == top]
    else:
        rows = greatest(enumerate(table.values))
    values, _ = grid(table.scope, state.domains)
    return [{symbol: from_flint(column[row]) for symbol, column in values.items()} for row in rows]


def _univariate(state: State, expr: Any) -> Derivation:
    if expr.is_Matrix:
        raise SymbayesError(f"{pretty(shown(state, expr))} has several entries; ask about one of them")
    return law(state, expr)


def _count_that_it_rises_with(state: State, expr: Any) -> Any | None:
    """A formula in an unbounded count has gaps between its values, and so no law to work from."""
    x = None if expr.is_Matrix or expr.is_Symbol else only_unknown(state, expr)
    if (
        x is None
        or x in state.domains
        or not x.is_nonnegative
        or not x.is_integer
        or expr.has(*KINKS, sp.floor, sp.ceiling)
    ):
        return None
    u = sp.Dummy(**{"positive" if x.is_positive else "nonnegative": True})
    formula = expr.xreplace({x: u})
    return x if formula.is_finite and holds(Inequality(formula.diff(u))) else None


@derivation
def quantile(state: State, expr: Any, q: Any) -> Answer:
    title = (
        words("Median of {}", expr) if q == sp.S.Half else words("The {} quantile of {}", AsTyped(q), expr)
    )
    if (x := _count_that_it_rises_with(state, expr)) is not None:
        inner = quantile(state, x, q)
        result = finished(expr.xreplace({x: inner.result}))
        why = words("it rises with {}, and so keeps its quantiles", x)
        return Answer(
            title, result, lambda: Chain(sp.Symbol("q")).concludes(result, "quantile", why), [inner]
        )
    source = _univariate(state, expr)
    result = source.result.quantile(q)
    symbol = sp.Symbol("m" if q == sp.S.Half and expr != sp.Symbol("m") else "q")
    return Answer(
        title, result, partial(summaries.quantile, state, expr, source.result, q, symbol, result), [source]
    )


@derivation
def interval(state: State, expr: Any, level: Any, highest: bool) -> Answer:
    source = _univariate(state, expr)
    result = source.result.hdi(level) if highest else source.result.interval(level)
    title = words(
        ("Highest-density" if highest else "Equal-tailed") + " interval for {} at level {}",
        expr,
        AsTyped(level),
    )
    return Answer(
        title,
        result,
        partial(summaries.interval, state, expr, source.result, level, highest, result),
        [source],
    )
