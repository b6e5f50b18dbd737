"""A model together with what has been observed. Every question is answered from one of these."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from math import prod
from typing import Any

import sympy as sp

from symbayes.algebra import columns
from symbayes.algebra.columns import Column
from symbayes.algebra.signs import Inequality
from symbayes.algebra.terms import Term, indicator
from symbayes.core import limits
from symbayes.derive.data import Draws, Observation, Supposed, Value
from symbayes.derive.statements import Branch, name_of, owner
from symbayes.derive.variables import Variable
from symbayes.distributions.density import Density
from symbayes.distributions.matrices import Entry, inverse
from symbayes.distributions.univariate import Univariate

Assignment = Mapping[Any, Any]


@dataclass(frozen=True, eq=False)
class State:
    """`data` is keyed by symbol, for constants and variables alike. `events` are further conditions.

    `given` is how all of that is written after a bar, and `supposed` is the part of it that is not data.
    """

    variables: Mapping[str, Variable]
    data: Mapping[Any, Observation] = field(default_factory=dict)
    events: tuple[Any, ...] = ()
    given: tuple[Any, ...] = ()
    supposed: tuple[Any, ...] = ()
    unlisted: frozenset[Any] = frozenset()  # symbols to be summed by formula, although they could have tables
    base: "State | None" = None  # this state without its last variable, if that is a new draw
    cache: dict[Any, Any] = field(default_factory=dict, init=False)

    @cached_property
    def known(self) -> dict[Any, Any]:
        """The symbols that have one value."""
        values = {}
        for symbol, observation in self.data.items():
            if isinstance(observation, Value):
                values |= entries(symbol, observation.value)
        return values

    @cached_property
    def rows(self) -> dict[Any, Column]:
        """The symbols that have a value in each row."""
        found = {}
        for symbol, observation in self.data.items():
            if isinstance(observation, Draws) and not symbol.is_Matrix:
                found[symbol] = observation.values
            elif isinstance(observation, Draws) and observation.values:
                each = [entries(symbol, value) for value in observation.values]
                found |= {entry: columns.as_column([row[entry] for row in each]) for entry in each[0]}
        return found

    @cached_property
    def samples(self) -> set[str]:
        """The names whose data are more than one value."""
        return {name_of(symbol) for symbol, data in self.data.items() if not isinstance(data, Value)}

    @cached_property
    def observed(self) -> list[Variable]:
        return [variable for variable in self.variables.values() if variable.symbol in self.data]

    @cached_property
    def unknowns(self) -> dict[Any, Variable]:
        """Each symbol of each variable that is not observed."""
        hidden = (variable for variable in self.variables.values() if variable.symbol not in self.data)
        return {symbol: variable for variable in hidden for symbol in variable.unknown.symbols}

    @cached_property
    def inputs(self) -> set[Any]:
        """Every symbol that some law or branch uses."""
        return set().union(*(variable.inputs for variable in self.variables.values()))

    def changed(self, **changes: Any) -> "State":
        return replace(self, base=None, **changes)

    def unconditioned(self) -> "State":
        """With only the constants and the covariates."""
        drawn = {variable.symbol for variable in self.observed}
        return State(self.variables, {s: value for s, value in self.data.items() if s not in drawn})

    def before_data(self) -> "State":
        """Likewise, but still under what a question supposes."""
        supposed = {s: value for s, value in self.data.items() if isinstance(value, Supposed)}
        return self.changed(data={**self.unconditioned().data, **supposed}, given=self.supposed)

    def simplest_for(self, symbols: set[Any]) -> "State":
        """The state without the new draws that `symbols` do not involve, so that earlier work is shared."""
        draw = list(self.variables.values())[-1] if self.base else None
        return (
            self.base.simplest_for(symbols)
            if self.base and draw and symbols.isdisjoint(draw.unknown.symbols)
            else self
        )

    def unknowns_in(self, symbols: Iterable[Any]) -> list[Variable]:
        """In the model's order."""
        names = {self.unknowns[symbol].name for symbol in symbols if symbol in self.unknowns}
        return [variable for name, variable in self.variables.items() if name in names]

    def own_limits(self, x: Variable) -> list[Inequality]:
        """The limits on a variable that no other unknown enters."""
        others = self.unknowns.keys() - {x.symbol}
        return [limit for limit in x.laws[0].region(x.symbol) if limit.expr.free_symbols.isdisjoint(others)]

    def within(self, x: Variable) -> list[Inequality]:
        """Those limits, less the ends of a continuous range, which have no weight."""
        return [limit._replace(strict=not x.discrete) for limit in self.own_limits(x)]

    def ancestry(self, variables: Iterable[Variable]) -> list[Variable]:
        """The variables with all that they depend on, in the model's order."""
        names = {variable.name for variable in variables}
        for name, variable in reversed(list(self.variables.items())):
            if name in names:
                names |= {owner(symbol) for symbol in variable.inputs if symbol not in self.known}
        return [variable for name, variable in self.variables.items() if name in names]

    @cached_property
    def informed(self) -> list[Variable]:
        """The variables that the data and the events depend on."""
        return self.ancestry(
            [*self.observed, *self.unknowns_in(s for event in self.events for s in event.free_symbols)]
        )

    @cached_property
    def domains(self) -> dict[Any, Column]:
        """The values of each unknown that is summed over by a table."""
        found: dict[Any, Column] = {}
        for variable in self.variables.values():
            if (
                variable.discrete
                and variable.symbol not in self.data
                and variable.symbol not in self.unlisted
                and (values := self._domain(variable, found))
            ):
                found[variable.symbol] = values
        return found

    def _domain(self, variable: Variable, listed: dict[Any, Column]) -> Column | None:
        tables = [getattr(law, "table", None) for law in variable.laws]
        if all(table and not any(value.free_symbols for value in table) for table in tables):
            return columns.as_column(list(dict.fromkeys(value for table in tables for value in table or ())))
        if not isinstance(variable.laws[0], Univariate) or any(
            s in self.unknowns and s not in listed for s in variable.inputs
        ):
            return None
        ends = []
        for end in (
            e.xreplace(self.known)
            for law, t in zip(variable.laws, tables, strict=True)
            for e in t or law.support()
        ):
            if end.is_infinite or not end.free_symbols <= set(listed):
                return None
            ends += columns.as_sympy(columns.evaluate(end, *grid(end.free_symbols, listed)))
        if all(tables):
            return columns.as_column(list(dict.fromkeys(ends)))
        if not all(end.is_Integer for end in ends) or max(ends) - min(ends) >= limits.CASES:
            return None
        return columns.whole_numbers(min(ends), max(ends))

    def assignments(self, symbols: Iterable[Any]) -> Iterator[dict[Any, Any]]:
        """Every way to give values to some listed unknowns."""
        symbols = list(symbols)
        check_cases(prod(len(self.domains[symbol]) for symbol in symbols))
        for values in product(*(columns.as_sympy(self.domains[symbol]) for symbol in symbols)):
            limits.check_time()
            yield dict(zip(symbols, values, strict=True))

    def listed(self, symbols: Iterable[Any]) -> list[Any]:
        """Those of `symbols` that have tables, in the model's order."""
        return sorted(self.domains.keys() & set(symbols), key=self._places.__getitem__)

    @cached_property
    def _places(self) -> dict[Any, int]:
        return {symbol: place for place, symbol in enumerate(self.domains)}

    def cases(
        self, variable: Variable, row: Assignment
    ) -> Iterator[tuple[Assignment, list[tuple[Branch, list[Term]]]]]:
        """For each assignment of the listed selectors, the branches that may apply and the regions where they do."""
        selectors = self.listed(symbol for branch in variable.branches for symbol in branch.selectors)
        for when in self.assignments(selectors):
            values = {**self.known, **row, **when}
            yield when, [(branch, where) for branch in variable.branches if (where := _where(branch, values))]


def _where(branch: Branch, values: Assignment) -> list[Term]:
    """Where a branch applies, once some symbols have values; nowhere is an empty list."""
    undecided: list[Any] = []
    for symbol, wanted in branch.when.items():
        value = values.get(symbol, symbol)
        if value.free_symbols:
            undecided.append(sp.Eq(value, wanted))
        elif value != wanted:
            return []
    if not undecided:  # SymPy takes far longer to compare numbers
        row = {s: columns.as_column([values.get(s, s)]) for s in branch.event.free_symbols}
        if truth := [True] if branch.event is sp.true else columns.in_rationals(branch.event, row, 1):
            return [Term()] if truth[0] else []
    return indicator(sp.And(branch.event.xreplace(values), *undecided))


def is_improper(law: Any) -> bool:
    return isinstance(law, Density) and law.total == sp.oo


def entries(symbol: Any, value: Any) -> dict[Any, Any]:
    """The value of each symbol of a variable."""
    if not symbol.is_Matrix:
        return {symbol: value}
    pairs = (
        [(symbol, value), (inverse(symbol), inverse(value))]
        if isinstance(symbol[0], Entry)
        else [(symbol, value)]
    )
    return {entry: number for names, numbers in pairs for entry, number in zip(names, numbers, strict=True)}


def check_cases(count: int) -> None:
    limits.at_most(count, limits.CASES, "this needs a table of more than {} cases")


def grid(symbols: Iterable[Any], domains: Mapping[Any, Column]) -> tuple[dict[Any, Column], int]:
    """Every combination of values, as a column for each symbol with the last changing fastest, and their number."""
    symbols = list(symbols)
    size = inner = prod(len(domains[symbol]) for symbol in symbols)
    check_cases(size)
    found = {}
    for symbol in symbols:
        inner //= len(domains[symbol])
        block = [value for value in domains[symbol] for _ in range(inner)]
        found[symbol] = block * (size // len(block))
    return found, size
