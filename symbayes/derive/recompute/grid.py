"""The joint density on a grid: every discrete value, and double-exponential nodes between the kinks."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from symbayes.algebra.columns import as_sympy
from symbayes.algebra.polynomials import linear
from symbayes.algebra.terms import Term
from symbayes.core.errors import IntractableError
from symbayes.derive.data import Draws, Value
from symbayes.derive.product import factors_of
from symbayes.derive.recompute.arrays import Values, evaluate, log_density
from symbayes.derive.state import State, entries, is_improper
from symbayes.derive.variables import Variable
from symbayes.distributions.families import Dirichlet
from symbayes.distributions.finite import Finite
from symbayes.distributions.matrices import Entry

_MOST_POINTS = 6_000_000
_MOST_ROWS = 300


class Resolution(NamedTuple):
    step: float  # between nodes
    reach: float  # of the nodes towards each end
    counts: int  # values of an unbounded whole number


class Part(NamedTuple):
    """One factor of the joint density: the sum of its cases, each an event and its terms, to a power."""

    cases: list[tuple[Any, list[Term]]]
    power: int = 1

    @property
    def symbols(self) -> set[Any]:
        return {
            s
            for event, terms in self.cases
            for s in event.free_symbols.union(*(term.symbols for term in terms))
        }

    def edges(self) -> Iterator[Any]:
        for event, terms in self.cases:
            yield from edges_of(event)
            for term in terms:
                yield from (condition.expr for condition in term.region)
                yield from (edge for factor in term.factors for edge in edges_of(factor))


def edges_of(expr: Any) -> Iterator[Any]:
    """Formulas that are zero where `expr` may jump or bend."""
    yield from (relation.lhs - relation.rhs for relation in expr.atoms(sp.core.relational.Relational))
    yield from (size.args[0] for size in expr.atoms(sp.Abs))
    yield from (a - b for extreme in expr.atoms(sp.Min, sp.Max) for a, b in combinations(extreme.args, 2))


def _equations(when: Any) -> list[Any]:
    return [sp.Eq(symbol, value, evaluate=False) for symbol, value in when.items()]


def _law_part(variable: Variable, values: dict[Any, Any], power: int = 1) -> Part:
    cases = []
    for branch in variable.branches:
        law, x, events = branch.law, variable.symbol, [branch.event, *_equations(branch.when)]
        if isinstance(law, Finite) and variable.discrete:
            cases += [
                (sp.And(*events, *_equations({x: value})), [Term((p,))]) for value, p in law.table.items()
            ]
        else:
            terms = (
                law.atoms_at(x, False)
                if isinstance(law, Finite)
                else law.raw_terms(x)
                if is_improper(law)
                else law.terms(x)
            )
            cases.append((sp.And(*events), terms))
    kept = ((event.xreplace(values), terms) for event, terms in cases)
    return Part(
        [(event, [term.at(values) for term in terms]) for event, terms in kept if event != sp.false], power
    )


def parts_of(state: State, variable: Variable) -> list[Part]:
    """Draw by draw from the declared density. Summarised, censored or very many draws go by statistics."""
    observation = state.data.get(variable.symbol)
    if observation is None or isinstance(observation, Value):
        return [_law_part(variable, state.known)]
    if isinstance(observation, Draws) and not observation.censored and observation.values:
        symbols = [
            symbol
            for symbol in state.rows
            if symbol in variable.inputs or symbol in entries(variable.symbol, variable.symbol)
        ]
        rows = Counter(
            zip(*(as_sympy(state.rows[symbol][: 100 * _MOST_ROWS]) for symbol in symbols), strict=True)
        )
        if len(rows) <= _MOST_ROWS and len(observation.values) <= 100 * _MOST_ROWS:
            return [
                _law_part(variable, state.known | dict(zip(symbols, row, strict=True)), count)
                for row, count in rows.items()
            ]
    return [
        Part([(sp.And(*_equations(when)), terms) for when, terms in factor.cases])
        for factor in factors_of(state, [variable])
    ]


class Grid:
    """Points in `values`, with the logarithm of each one's weight. `pinned` unknowns are held at one value."""

    def __init__(
        self,
        state: State,
        formulas: Iterable[Any],
        constants: dict[Any, Any],
        pinned: dict[Any, float] | None = None,
    ) -> None:
        formulas, self.state, self.pinned = list(formulas), state, pinned or {}
        wanted = state.unknowns_in(
            {*self.pinned, *(symbol for formula in formulas for symbol in formula.free_symbols)}
        )
        variables = state.ancestry([*state.informed, *wanted])
        self.parts = [part for variable in variables for part in parts_of(state, variable)]
        self.parts += [Part([(event, [Term()])]) for event in state.events]
        self.order = [symbol for v in variables if v.symbol not in state.data for symbol in v.unknown.symbols]
        if any(isinstance(symbol, Entry) for symbol in self.order):
            raise IntractableError("it involves an unknown matrix")
        self.constants = {symbol: np.float64(value) for symbol, value in constants.items()}
        edges = {
            *(edge for part in self.parts for edge in part.edges()),
            *(edge for f in formulas for edge in edges_of(f)),
        }
        self.cuts = self._cuts({edge.xreplace(constants) for edge in edges})
        self.spreads = dict.fromkeys(self.order, (0.0, 1.0))

    def _cuts(self, edges: set[Any]) -> dict[Any, list[Any]]:
        """Where each continuous unknown's range is cut, as formulas in those before it."""
        cuts = {}
        for x in reversed(self.order):
            own = {edge for edge in edges if edge.has(x)}
            lines = [] if self.state.unknowns[x].discrete else [(edge, linear(edge, x)) for edge in own]
            cuts[x] = list({-line[0] / line[1] for _, line in lines if line})
            cuts[x] += [
                sp.Float(root)
                for edge, line in lines
                if not line and edge.free_symbols == {x}
                for root in _roots(edge, x)
            ]
            edges = (edges - own) | {a - b for a, b in combinations(cuts[x][:8], 2)}
        return cuts

    def focus(self, rounds: int = 8) -> None:
        """Centre each unknown's nodes on where its weight lies."""
        for _ in range(rounds):
            values, weights, _ = self.points(Resolution(0.5, 3.0, 200))
            before = dict(self.spreads)
            if not len(weights):
                return
            for x in self.order:
                ranked = np.argsort(values[x])
                places = np.searchsorted(
                    np.cumsum(weights[ranked]), np.array([0.16, 0.5, 0.84]) * weights.sum()
                )
                low, middle, high = values[x][ranked][places]
                self.spreads[x] = (
                    middle,
                    (high - low) / 2 or max(before[x][1] / 8, abs(middle - before[x][0]) / 2),
                )
            if all(
                abs(self.spreads[x][0] - c) < s / 2 and 0.6 < self.spreads[x][1] / s < 1.6
                for x, (c, s) in before.items()
                if not self._is_fixed(x)
            ):
                return

    def _is_fixed(self, x: Any) -> bool:
        return x in self.pinned or x in self.state.domains

    def points(self, resolution: Resolution) -> tuple[Values, Any, float]:
        """The values, their weights scaled so that the greatest is 1, and the logarithm of that scale."""
        values: Values = {}
        logs, pending = np.zeros(1), list(self.parts)
        with np.errstate(all="ignore"):
            for x in [None, *self.order]:
                if x is not None:
                    nodes, widths = self._nodes(x, values | self.constants, len(logs), resolution)
                    values = {
                        symbol: np.repeat(column, nodes.shape[1]) for symbol, column in values.items()
                    } | {x: nodes.ravel()}
                    logs = (logs[:, None] + np.log(widths)).ravel()
                for part in [
                    part for part in pending if part.symbols.intersection(self.order) <= set(values)
                ]:
                    pending.remove(part)
                    logs = logs + part.power * _log_part(part, values | self.constants)
                    alive = np.isfinite(logs)
                    values, logs = {symbol: column[alive] for symbol, column in values.items()}, logs[alive]
                if not len(logs):
                    return values, logs, -np.inf
        return values | self.constants, np.exp(logs - logs.max()), float(logs.max())

    def _hull(self, variable: Variable) -> tuple[float, float]:
        if variable.symbol.is_Matrix or variable.symbol in self.state.domains:
            return 0, np.inf
        ends = [
            end.xreplace(self.state.known)
            for law in variable.laws
            for end in getattr(law, "table", None) or law.support()
        ]
        if all(end.is_number for end in ends):
            return float(min(ends)), float(max(ends))
        return (0 if variable.symbol.is_nonnegative else -np.inf), np.inf

    def _nodes(self, x: Any, values: Values, count: int, resolution: Resolution) -> tuple[Any, Any]:
        variable, (centre, scale) = self.state.unknowns[x], self.spreads[x]
        if x in self.pinned or (isinstance(variable.laws[0], Dirichlet) and x == variable.symbol[-1]):
            value = (
                self.pinned[x]
                if x in self.pinned
                else 1 - sum(values[share] for share in variable.symbol[:-1])
            )
            return np.broadcast_to(value, (count,))[:, None], np.ones((count, 1))
        if variable.discrete:
            reach = resolution.counts + 40 * scale
            listed = [evaluate(value, {}) for value in as_sympy(self.state.domains.get(x, []))]
            low, high = self._hull(variable)
            row = (
                np.array(listed)
                if listed
                else np.arange(max(low, np.floor(centre - reach)), min(high + 1, max(low, centre) + reach))
            )
            _check_size(count * len(row))
            return np.tile(row, (count, 1)), np.ones((count, len(row)))
        cuts = [*(evaluate(cut, values) for cut in self.cuts[x]), *(centre + k * scale for k in (-3, 0, 3))]
        ends = np.sort(
            np.nan_to_num(
                np.column_stack([np.broadcast_to(cut, (count,)) for cut in cuts]),
                posinf=centre,
                neginf=centre,
            ),
            axis=1,
        )
        t = np.arange(-resolution.reach, resolution.reach + 1e-9, resolution.step)
        _check_size(count * len(t) * (len(cuts) + 1))
        growth, rate = np.exp(np.pi * np.sinh(t)), np.pi * np.cosh(t) * resolution.step
        share = growth / (1 + growth)
        lengths = np.diff(ends, axis=1)[:, :, None]
        inner = np.where(
            share < 0.5, ends[:, :-1, None] + lengths * share, ends[:, 1:, None] - lengths / (1 + growth)
        )
        outward = scale * np.sqrt(growth)
        nodes = [ends[:, :1] - outward, inner.reshape(count, -1), ends[:, -1:] + outward]
        tail = np.tile(outward * rate / 2, (count, 1))
        return np.hstack(nodes), np.hstack(
            [tail, (lengths * share / (1 + growth) * rate).reshape(count, -1), tail]
        )


def _check_size(points: int) -> None:
    if points > _MOST_POINTS:
        raise IntractableError("it has too many unknowns for a grid")


def _log_part(part: Part, values: Values) -> Any:
    total = np.float64(-np.inf)
    for event, terms in part.cases:
        total = np.logaddexp(total, np.where(evaluate(event, values), log_density(terms, values), -np.inf))
    return total


def _roots(edge: Any, x: Any) -> Iterator[float]:
    """Where a formula in one symbol changes sign, by scanning and bisecting."""
    points = np.sinh(np.linspace(-14, 14, 20001) + 1e-5)
    with np.errstate(all="ignore"):
        signs = np.sign(evaluate(edge, {x: points}))
        for index in np.flatnonzero(signs[:-1] * signs[1:] < 0)[:8]:
            low, high = points[index : index + 2]
            for _ in range(60):
                middle = (low + high) / 2
                low, high = (
                    (middle, high) if np.sign(evaluate(edge, {x: middle})) == signs[index] else (low, middle)
                )
            yield float(low)
