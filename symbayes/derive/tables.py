"""Functions of finitely many values as dense tables, and variable elimination over them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import compress
from math import prod
from typing import Any, NamedTuple

import sympy as sp
from flint import fmpq

from symbayes.algebra import columns
from symbayes.algebra.columns import Column
from symbayes.algebra.signs import decide
from symbayes.algebra.terms import Term
from symbayes.algebra.tidy import tidy
from symbayes.core.errors import IntractableError
from symbayes.core.limits import check_time
from symbayes.core.numbers import from_flint
from symbayes.derive.factors import Factor, Indicator
from symbayes.derive.state import check_cases, grid
from symbayes.distributions.elimination import value_of
from symbayes.notation.unicode import pretty

Domains = Mapping[Any, Column]


class Table(NamedTuple):
    """One value for each combination of values of `scope`, with the last symbol changing fastest."""

    scope: tuple[Any, ...]
    values: Column

    def spread(self, scope: tuple[Any, ...], domains: Domains) -> Column:
        """The values in the order of a wider scope."""
        if scope == self.scope:
            return self.values
        check_cases(prod(len(domains[symbol]) for symbol in scope))
        strides = {s: prod(len(domains[t]) for t in self.scope[i + 1 :]) for i, s in enumerate(self.scope)}
        indices = [0]
        for symbol in scope:
            steps = [k * strides.get(symbol, 0) for k in range(len(domains[symbol]))]
            indices = [index + step for index in indices for step in steps]
        return [self.values[index] for index in indices]


def multiplied(tables: Iterable[Table], scope: tuple[Any, ...], domains: Domains) -> Table:
    values = None
    for table in tables:
        check_time()
        spread = table.spread(scope, domains)
        values = spread if values is None else columns.times(values, spread)
    return Table(scope, Table((), [fmpq(1)]).spread(scope, domains) if values is None else values)


def summed_out(
    tables: list[Table], keep: Iterable[Any], domains: Domains, log: list[tuple[Any, Table]]
) -> Table:
    """The product of the tables, summed over all but `keep`. The symbol that makes the smallest table goes first."""
    keep, left = tuple(keep), dict(enumerate(tables))
    holding: dict[Any, dict[int, Table]] = defaultdict(dict)
    for number, table in left.items():
        for symbol in table.scope:
            holding[symbol][number] = table

    def neighbours(symbol: Any) -> tuple[Any, ...]:
        return tuple(dict.fromkeys(s for t in holding[symbol].values() for s in t.scope if s != symbol))

    def cost(symbol: Any) -> int:
        return prod(len(domains[other]) for other in neighbours(symbol))

    costs = {symbol: cost(symbol) for symbol in domains if symbol in holding and symbol not in keep}
    for number in range(len(tables), len(tables) + len(costs)):
        symbol = min(costs, key=costs.__getitem__)
        del costs[symbol]
        scope, size, used = neighbours(symbol), len(domains[symbol]), holding[symbol]
        values = multiplied(map(left.pop, used), (*scope, symbol), domains).values
        totals = [columns.total(values[start : start + size]) for start in range(0, len(values), size)]
        left[number] = made = Table(scope, totals)
        log.append((symbol, made))
        for other in scope:
            holding[other] = {n: table for n, table in holding[other].items() if n not in used} | {
                number: made
            }
        costs |= {other: cost(other) for other in scope if other in costs}
    return multiplied(left.values(), keep, domains)


def tabulate(factor: Factor, domains: Domains) -> Table:
    """A factor whose unknowns are all listed."""
    inner = [
        symbol for symbol in domains if symbol in factor.inner_symbols and symbol not in factor.selectors
    ]
    table, size = grid(inner, domains)
    by_values = {tuple(when.values()): (when, terms) for when, terms in factor.cases}
    outer, count = grid(factor.selectors, domains)
    blocks = []
    for row in zip(*map(columns.as_sympy, outer.values()), strict=True) if outer else [()] * count:
        when, terms = by_values.get(row, ({}, []))
        terms = factor.at(when) if when and factor.inner_symbols else terms
        blocks.append(_sum_of_terms(terms, table, size))
    if not all(map(columns.is_rational, blocks)):
        blocks = list(map(columns.as_sympy, blocks))
    return Table((*factor.selectors, *inner), [value for block in blocks for value in block])


def _sum_of_terms(terms: list[Term], table: dict[Any, Column], size: int) -> Column:
    if not table:
        is_plain = (
            len(terms) == 1
            and not terms[0].region
            and len(terms[0].factors) == 1
            and terms[0].factors[0].is_Rational
        )
        return columns.as_column([terms[0].factors[0] if is_plain else tidy(value_of(terms))])
    each = [_term(term, table, size) for term in terms] or [[fmpq(0)] * size]
    if not all(map(columns.is_rational, each)):
        each = list(map(columns.as_sympy, each))
    return each[0] if len(each) == 1 else list(map(columns.total, zip(*each, strict=True)))


def _term(term: Term, table: dict[Any, Column], size: int) -> Column:
    """The factors are evaluated only in rows where the region holds, since elsewhere they may have no value."""
    inside = [True] * size
    for condition in term.region:
        margins = columns.evaluate(condition.expr, table, size)
        if columns.is_rational(margins):
            holds = (
                [margin > 0 for margin in margins]
                if condition.strict
                else [margin >= 0 for margin in margins]
            )
        else:
            holds = [
                _settled(decide(condition._replace(expr=margin)), condition.relation()) for margin in margins
            ]
        inside = list(map(min, inside, holds))
    for event in (factor.args[0] for factor in term.factors if isinstance(factor, Indicator)):
        inside = list(
            map(min, inside, (_settled(truth, event) for truth in columns.evaluate(event, table, size)))
        )
    kept: dict[Any, Column] = {symbol: list(compress(column, inside)) for symbol, column in table.items()}
    formula = sp.Mul(*(factor for factor in term.factors if not isinstance(factor, Indicator)))
    values = columns.evaluate(formula, kept, sum(inside))
    zero, found = fmpq(0) if columns.is_rational(values) else sp.S.Zero, iter(values)
    return [next(found) if is_inside else zero for is_inside in inside]


def _settled(truth: Any, condition: Any) -> bool:
    if truth not in (True, False):
        raise IntractableError(f"cannot tell for which values {pretty(condition)}")
    return bool(truth)


def total(table: Table) -> Any:
    return from_flint(columns.total(table.values))
