"""Working for finitely many hypotheses: the Bayes table, sums over it, and variable elimination."""

import heapq
from collections.abc import Iterator
from typing import Any

import sympy as sp

from symbayes.algebra import columns
from symbayes.algebra.columns import Column
from symbayes.core.numbers import from_flint
from symbayes.derive import joint, tables
from symbayes.derive.answers import of
from symbayes.derive.explain import likelihoods, parts
from symbayes.derive.factors import Factor
from symbayes.derive.state import State, grid
from symbayes.derive.variables import Variable
from symbayes.distributions.working import reduced
from symbayes.notation.display import DOTS, Across, Beside, Listing, Plus, Rounded, Times, shortened
from symbayes.working.digits import decimals
from symbayes.working.steps import Chain, Note, Step, Table, listed, note, words

_ROWS = 10


def _picked(weights: Column) -> list[int | None]:
    """The rows to show: all of a short table; of a long one, its ends and its likeliest. None is a gap."""
    if len(weights) <= 2 * _ROWS:
        return list(range(len(weights)))
    alive = [row for row, weight in enumerate(weights) if weight != 0]
    peaks = heapq.nlargest(5, alive, key=weights.__getitem__) if columns.is_rational(weights) else []
    rows = sorted({0, *alive[:3], *peaks, *alive[-2:]})
    return [
        entry
        for row, before in zip(rows, [-1, *rows], strict=False)
        for entry in [None] * (row > before + 1) + [row]
    ]


def _entry(column: Column, row: int, scale: Any = 1) -> Any:
    return reduced(from_flint(column[row]) * scale)


def _prior_and_likelihood(
    state: State, variable: Variable, factors: list[Factor]
) -> tuple[Column, Column, Any] | None:
    """The two columns, and a constant factor of the second, if the variable depends on no other unknown."""
    if state.unknowns_in(variable.inputs):
        return None
    own = [factor for factor in factors if factor.variable is variable]
    rest = joint.reduce(state, [factor for factor in factors if factor not in own], [variable.symbol])
    assert rest.table is not None
    return (
        tables.tabulate(own[0], state.domains).spread((variable.symbol,), state.domains),
        rest.table.values,
        sp.Mul(*rest.constants),
    )


def working(state: State, reduction: joint.Reduction) -> Iterator[Step]:
    if reduction.table is None:
        return
    scope, factors = reduction.table.scope, reduction.factors
    variables = state.unknowns_in(scope)
    others = [
        v for v in state.unknowns_in(s for factor in factors for s in factor.symbols) if v not in variables
    ]
    yield from parts.preamble(state, factors)
    informed = any(factor.variable in state.observed or factor.variable is None for factor in factors)
    chain = Chain(of(state, "P", *scope))
    formula = parts.over(parts.labels(state, factors), others)
    yield from (
        chain.then("∝", formula, "bayes-rule", "Bayes' rule")
        if informed
        else chain.equals(formula, "total-probability", "total probability")
    )
    yield from parts.integrals(reduction)
    yield from eliminations(state, reduction)
    if len(scope) == 1 and not others:
        yield from likelihoods.working(
            state, scope[0], [factor for factor in factors if factor.variable in state.observed]
        )
    yield _bayes_table(
        state,
        reduction,
        _prior_and_likelihood(state, variables[0], factors) if len(scope) == 1 and informed else None,
        informed,
    )


def _bayes_table(state: State, reduction: joint.Reduction, split: Any, informed: bool) -> Table:
    assert reduction.table is not None
    scope, weights = reduction.table
    values, total, scale = (
        grid(scope, state.domains)[0],
        tables.total(reduction.table),
        sp.Mul(*reduction.constants),
    )
    header = (
        *scope,
        *(("prior", "likelihood") if split else ()),
        *(("product", "posterior") if informed else ("probability",)),
        "decimal",
    )

    def cells(row: int) -> tuple[Any, ...]:
        share = _entry(weights, row, 1 / total)
        both = (_entry(split[0], row), _entry(split[1], row, split[2])) if split else ()
        product = (_entry(weights, row, scale),) if informed else ()
        return (
            *(from_flint(values[symbol][row]) for symbol in scope),
            *both,
            *product,
            share,
            decimals(share) or share,
        )

    rows = [(DOTS,) * len(header) if row is None else cells(row) for row in _picked(weights)]
    footer = ("total", *[""] * (len(header) - 4), reduced(total * scale), sp.S.One, "") if informed else ()
    rows = [tuple(map(parts.cell, row)) for row in rows]
    is_repeated = all(isinstance(row[-2], Rounded) or row[-2] == row[-1] for row in rows)
    if is_repeated or rows[0][-1].free_symbols:
        header, rows, footer = header[:-1], [row[:-1] for row in rows], footer[:-1]
    return Table(
        "bayes-table",
        (),
        header,
        tuple(rows),
        tuple(cell if isinstance(cell, str) else parts.cell(cell) for cell in footer),
    )


def predictive(state: State, draw: Variable, source: tuple[tables.Table, Any]) -> Iterator[Step]:
    """Average over the one hypothesis that a new draw depends on."""
    (table, total), x = source, draw.symbol
    h = table.scope[0]
    (own,) = joint.factors_of(state, [draw])
    chances = tables.tabulate(own, state.domains).spread((x, h), state.domains)
    yield from Chain(of(state, "P", x)).equals(
        Across("sum", Beside(parts.label(state, own), of(state, "P", h)), h),
        "total-probability",
        "total probability",
    )
    size, alive = len(table.values), [row for row, weight in enumerate(table.values) if weight != 0]
    values = columns.as_sympy(state.domains[x])
    shown = values if len(values) <= _ROWS else values[:3]
    for index, value in enumerate(shown):
        column = chances[index * size : (index + 1) * size]
        terms = [
            row if row is DOTS else Times(_entry(column, row), _entry(table.values, row, 1 / total))
            for row in shortened(alive, 5)
        ]
        result = reduced(from_flint(columns.total(columns.times(column, table.values))) / total)
        yield from (
            Chain(of(state, "P", sp.Eq(x, value, evaluate=False)))
            .equals(Plus(*terms), "substitute")
            .concludes(result)
        )
    if len(shown) < len(values):
        yield note("omitted", f"{len(values) - len(shown):,} more values go the same way.")


def eliminations(state: State, reduction: joint.Reduction) -> Iterator[Step]:
    if len(reduction.sums) > 4:
        order = shortened([symbol for symbol, _ in reduction.sums], 12)
        yield Note(
            "variable-elimination",
            ("Sum out ", *listed(order), " in turn, each from the factors that hold it."),
        )
    for symbol, table in reduction.sums if len(reduction.sums) <= 4 else ():
        values = grid(table.scope, state.domains)[0]
        if table.scope and len(table.values) <= _ROWS:
            rows = tuple(
                (*(from_flint(values[s][row]) for s in table.scope), _entry(table.values, row))
                for row in range(len(table.values))
            )
            why = words("Multiply the factors that hold {}, and sum it out.", symbol)
            yield Table("variable-elimination", why, (*table.scope, "sum"), rows)
        else:
            yield note("variable-elimination", "Multiply the factors that hold {}, and sum it out.", symbol)


def evidence(state: State, chain: Chain, variable: Variable, factors: list[Factor], result: Any) -> Chain:
    if split := _prior_and_likelihood(state, variable, factors):
        prior, likelihood, scale = split
        rows = shortened([row for row, value in enumerate(likelihood) if value != 0], 5)
        chain.equals(
            Plus(
                *(
                    row if row is DOTS else Times(_entry(prior, row), _entry(likelihood, row, scale))
                    for row in rows
                )
            ),
            "substitute",
        )
    return chain.concludes(result)


def average(
    state: State, subject: Any, expr: Any, source: tuple[tables.Table, Any], values: Column, result: Any
) -> Chain:
    """A probability or a mean, as a sum over the table."""
    (table, total), chain = source, Chain(subject)
    is_mean = subject.args[0].name == "E"
    rows = shortened([row for row, weight in enumerate(table.values) if weight != 0 and values[row] != 0], 6)

    def term(row: int) -> Any:
        share = _entry(table.values, row, 1 / total)
        return Times(_entry(values, row), share) if is_mean else share

    if is_mean and table.scope:
        chain.equals(
            Across("sum", Beside(expr, of(state, "P", *table.scope)), Listing(*table.scope)), "expectation"
        )
    if len(rows) > 1:
        chain.equals(Plus(*(row if row is DOTS else term(row) for row in rows)), "substitute")
    return chain.concludes(result)
