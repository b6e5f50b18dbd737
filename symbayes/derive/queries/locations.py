"""Modes, quantiles and intervals."""

from functools import partial
from typing import Any

import sympy as sp

from symbayes.algebra import columns
from symbayes.algebra.extrema import greatest
from symbayes.core.errors import SymbayesError
from symbayes.core.numbers import from_flint
from symbayes.derive.answers import Answer, derivation, of
from symbayes.derive.explain import summaries
from symbayes.derive.laws import law, weights
from symbayes.derive.queries.averages import shown
from symbayes.derive.state import State
from symbayes.distributions.summaries import only_mode
from symbayes.notation.display import AsTyped
from symbayes.notation.unicode import pretty
from symbayes.working.derivation import Derivation
from symbayes.working.steps import Chain, words


@derivation
def mode(state: State, expr: Any) -> Answer:
    title, subject = words("Mode of {}", shown(state, expr)), of(state, "mode", shown(state, expr))
    if expr in state.domains:
        source = weights(state, (expr,))
        values, heights = state.domains[expr], source.result[0].values
        if columns.is_rational(heights):
            top = max(heights)
            best = [from_flint(value) for value, height in zip(values, heights, strict=True) if height == top]
        else:
            best = greatest(zip(columns.as_sympy(values), heights, strict=True))
        result = only_mode(best, expr)
        return Answer(
            title,
            result,
            lambda: Chain(subject).concludes(result, "mode", "the most probable value"),
            [source],
        )
    source = law(state, expr)
    result = source.result.mode()
    return Answer(
        title, result, partial(summaries.mode, subject, shown(state, expr), source.result, result), [source]
    )


def _univariate(state: State, expr: Any) -> Derivation:
    if expr.is_Matrix:
        raise SymbayesError(f"{pretty(shown(state, expr))} has several entries; ask about one of them")
    return law(state, expr)


@derivation
def quantile(state: State, expr: Any, q: Any) -> Answer:
    source = _univariate(state, expr)
    result = source.result.quantile(q)
    title = (
        words("Median of {}", expr) if q == sp.S.Half else words("The {} quantile of {}", AsTyped(q), expr)
    )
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
