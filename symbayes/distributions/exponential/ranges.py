"""SymPy's sets as the ranges of parameters and draws."""

from collections.abc import Mapping
from typing import Any, cast

import sympy as sp

from symbayes.algebra.signs import at_least, holds
from symbayes.algebra.terms import Region, between, inside
from symbayes.core.errors import SymbayesError, expect
from symbayes.core.numbers import exact
from symbayes.distributions.exponential.normaliser import Space
from symbayes.distributions.families.dirichlet import adding_up_to
from symbayes.distributions.marginals import Unknown


def as_range(symbol: Any, values: Any) -> tuple[Unknown, Region]:
    """An interval, a run of whole numbers, or for a vector `"simplex"` or a range for each entry."""
    if expect(symbol, sp.Symbol | sp.ImmutableMatrix, "a symbol").is_Matrix:
        if values == "simplex":
            return Unknown(symbol), adding_up_to(1, symbol)
        each = [as_range(entry, values) for entry in symbol]
        return Unknown(symbol, each[0][0].whole), tuple(
            condition for _, region in each for condition in region
        )
    if isinstance(values, sp.Interval):
        return Unknown(symbol), inside(symbol, values.start, values.end)
    if values in (sp.S.Naturals, sp.S.Naturals0, sp.S.Integers):
        return Unknown(symbol, True), between(symbol, values.inf, sp.oo)
    if type(values) is sp.Range and (run := cast(Any, values)).step == 1:
        return Unknown(symbol, True), between(symbol, run.start, run.stop - 1)
    if isinstance(values, set | range | sp.FiniteSet) and (ordered := sorted(map(exact, cast(Any, values)))):
        steps = [value - ordered[0] for value in ordered]
        if ordered[0].is_Integer and steps == list(range(len(steps))):
            return Unknown(symbol, True), between(symbol, ordered[0], ordered[-1])
    raise SymbayesError(f"the range of {symbol} must be an interval or a run of whole numbers, not {values}")


def as_space(theta: Mapping[Any, Any] | Space) -> Space:
    if isinstance(theta, Space):
        return theta
    found = [
        as_range(sp.ImmutableMatrix(s) if isinstance(s, tuple) else s, values)
        for s, values in expect(theta, Mapping, "a dict from parameters to their ranges").items()
    ]
    if not found:
        raise SymbayesError("an exponential family needs a parameter")
    return Space(
        [unknown for unknown, _ in found], tuple(condition for _, region in found for condition in region)
    )


def with_signs(expr: Any) -> dict[Any, Any]:
    """A twin for each plain symbol that SymPy itself knows to be real, or positive if the facts say so."""
    plain = [
        symbol
        for symbol in expr.free_symbols
        if type(symbol) is sp.Symbol and not symbol.is_positive and not symbol.is_integer
    ]
    return {s: sp.Symbol(s.name, **{"positive" if holds(at_least(s, 0)) else "real": True}) for s in plain}
