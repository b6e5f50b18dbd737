"""The lines of a model, as data."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from numbers import Integral
from typing import Any

import sympy as sp

from symbayes.core.errors import Place, SymbayesError, expect
from symbayes.distributions.finite import as_value
from symbayes.distributions.matrices import unknown_matrix


@dataclass(frozen=True)
class Branch:
    """A law, for when some variables have given values and some further `event` holds.

    `spreads` are the standard deviations that were written in it, whose signs its variances have lost.
    """

    law: Any
    when: Mapping[Any, Any] = field(default_factory=dict)
    event: Any = sp.true
    place: Place = field(default_factory=Place)
    spreads: tuple[Any, ...] = ()

    @property
    def selectors(self) -> set[Any]:
        return set(self.when) | self.event.free_symbols

    def renamed(self, symbols: Mapping[Any, Any]) -> "Branch":
        when = {symbols.get(symbol, symbol): value for symbol, value in self.when.items()}
        return Branch(
            self.law.xreplace(symbols),
            when,
            self.event.xreplace(symbols),
            self.place,
            tuple(sd.xreplace(symbols) for sd in self.spreads),
        )


class Cases:
    """A law that depends on other variables' values: `Cases(urn, {"H1": …, "H2": …})`.

    With a tuple of variables, each key is a tuple of values.
    """

    def __init__(self, selectors: Any, laws: Mapping[Any, Any]) -> None:
        several = isinstance(selectors, tuple | list)
        symbols = [
            expect(s, sp.Symbol, "a symbol to branch on") for s in (selectors if several else [selectors])
        ]
        self.branches = []
        for key, law in expect(laws, Mapping, "a dict from values to distributions").items():
            values = key if several else (key,)
            if not isinstance(values, tuple) or len(values) != len(symbols):
                raise SymbayesError(f"each key needs a value for each of {selectors}, but one is {key!r}")
            self.branches.append(Branch(law, dict(zip(symbols, map(as_value, values), strict=True))))


def vector(name: str, size: int) -> sp.ImmutableMatrix:
    """Symbols for a vector-valued variable."""
    return sp.ImmutableMatrix(
        [sp.Symbol(f"{name}[{i + 1}]", real=True) for i in range(_checked_size(name, size))]
    )


def matrix(name: str, size: int) -> sp.ImmutableMatrix:
    """Symbols for a variable that is a covariance or precision matrix."""
    return unknown_matrix(name, _checked_size(name, size), is_precision=False)


def _checked_size(name: str, size: int) -> int:
    if not (isinstance(name, str) and name and isinstance(size, Integral) and size > 0):
        raise SymbayesError('this takes a name and a size, as in ("p", 3)')
    return int(size)


def as_variable(symbol: Any) -> Any:
    """`symbol`, if it could be a model's variable."""
    entries = symbol.flat() if isinstance(symbol, sp.ImmutableMatrix) else [symbol]
    if not (entries and all(isinstance(entry, sp.Symbol) for entry in entries)):
        raise SymbayesError(f"a variable is a SymPy symbol, an sb.vector or an sb.matrix, not {symbol!r}")
    return symbol


def name_of(symbol: Any) -> str:
    """The name of a variable, from its symbol or from the matrix of its entries."""
    return symbol[0].name.rpartition("[")[0] if symbol.is_Matrix else symbol.name


def owner(symbol: Any) -> str:
    """The name of the variable that a symbol is, or is an entry of."""
    return symbol.name.rpartition("[")[0].removeprefix("inv_") or symbol.name


def parents_first(parents: Mapping[str, Iterable[str]], places: Mapping[str, Place]) -> list[str]:
    """The names in their given order, except that each comes after those it depends on."""
    try:
        TopologicalSorter(parents).prepare()
    except CycleError as error:
        circle = error.args[1]
        raise SymbayesError(f"the model goes in a circle: {' → '.join(circle)}", places[circle[0]]) from None
    ordered: dict[str, None] = {}
    pending = list(reversed(list(parents)))
    while pending:
        waiting = [parent for parent in parents[pending[-1]] if parent not in ordered]
        pending += waiting
        if not waiting:
            ordered[pending.pop()] = None
    return list(ordered)
