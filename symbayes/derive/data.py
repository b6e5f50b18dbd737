"""The forms that data take, and how Python values become them."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import sympy as sp
from flint import fmpq

from symbayes.algebra.columns import Column, as_column
from symbayes.core.errors import Place, SymbayesError, suggest
from symbayes.core.labels import Label
from symbayes.core.numbers import check_given, exact, stack
from symbayes.distributions.matrices import Entry
from symbayes.notation.unicode import pretty

CENSORED = sp.Symbol("draw", real=True)  # stands for the draw in a condition such as "> 5"
STATISTICS = (
    "n",
    "sum",
    "mean",
    "sample_variance",
    "sample_sd",
    "sum_of_squares",
    "sum_of_logs",
    "min",
    "max",
)


@dataclass(frozen=True)
class Observation:
    place: Place = field(default_factory=Place, kw_only=True)

    def mapped(self, function: Callable[[Any], Any]) -> "Observation":
        """With `function` applied to every SymPy value."""
        raise NotImplementedError

    @property
    def symbols(self) -> set[Any]:
        """Those in its values; `CENSORED` is none of them."""
        found: set[Any] = set()
        self.mapped(lambda value: found.update(value.free_symbols) or value)
        return found - {CENSORED}


@dataclass(frozen=True)
class Value(Observation):
    """One draw, or the value of a constant."""

    value: Any

    def mapped(self, function: Callable[[Any], Any]) -> Observation:
        return replace(self, value=function(self.value))


class Supposed(Value):
    """A value that a question supposes, as in E[t | M = a]. It is no part of the data."""


@dataclass(frozen=True)
class Draws(Observation):
    """Draws in order, or a covariate. `censored` holds conditions on `CENSORED`, by row."""

    values: Column
    censored: Mapping[int, Any] = field(default_factory=dict)

    def first(self, count: int) -> "Draws":
        censored = {row: event for row, event in self.censored.items() if row < count}
        return replace(self, values=self.values[:count], censored=censored)

    def mapped(self, function: Callable[[Any], Any]) -> Observation:
        values = (
            self.values
            if not self.values or type(self.values[0]) is fmpq
            else list(map(function, self.values))
        )
        return replace(
            self, values=values, censored={row: function(event) for row, event in self.censored.items()}
        )


@dataclass(frozen=True)
class Counts(Observation):
    """Unordered draws."""

    counts: Mapping[Any, Any]

    def mapped(self, function: Callable[[Any], Any]) -> Observation:
        return replace(self, counts={value: function(count) for value, count in self.counts.items()})


@dataclass(frozen=True)
class Summary(Observation):
    """A sample known by its size and some statistics. With only a size, it is the symbolic x₁, …, xₙ."""

    statistics: Mapping[str, Any]

    def mapped(self, function: Callable[[Any], Any]) -> Observation:
        return replace(self, statistics={name: function(value) for name, value in self.statistics.items()})


class Interpreter:
    """Turns the data for one name into an `Observation`. `read` evaluates mathematics given as text."""

    def __init__(self, name: str, symbol: Any, labels: Iterable[Any], read: Callable[[str], Any]) -> None:
        self.name, self.symbol, self.read = name, symbol, read
        self.labels = {str(label): label for label in labels}

    def observation(self, raw: Any) -> Observation:
        if isinstance(raw, Observation):
            return raw
        if isinstance(raw, Mapping):
            return self._table({str(key).lower(): value for key, value in raw.items()})
        raw = raw.tolist() if hasattr(raw, "tolist") and not getattr(raw, "is_Matrix", False) else raw
        items = list(raw) if isinstance(raw, list | tuple | range) else None
        if items is None or (
            self.symbol.is_Matrix and _depth(items) == 1 + isinstance(self.symbol[0], Entry)
        ):
            value = self.value(raw)
            if value.is_Relational or value.is_Boolean:
                return Draws([fmpq(0)], {0: value})
            if not value.is_Matrix or self.symbol.is_Matrix:
                return Value(self._checked(value))
            items = value.flat()
        return self.draws(items)

    def draws(self, items: list[Any]) -> Draws:
        if not self.labels and not self.symbol.is_Matrix and all(type(item) in (int, fmpq) for item in items):
            return Draws(list(map(fmpq, items)))
        cache: dict[Any, Any] = {}
        values, censored = [], {}
        for row, item in enumerate(items):
            try:
                key = (type(item), item) if isinstance(item, Hashable) else repr(item)
                value = cache[key] if key in cache else cache.setdefault(key, self.value(item))
                if not isinstance(value, sp.Expr):
                    censored[row], value = value, sp.S.Zero
                values.append(self._checked(value))
            except SymbayesError as error:
                error.cause = f"draw {row + 1} of {self.name}: {error.cause}"
                raise
        return Draws(values if self.symbol.is_Matrix else as_column(values), censored)

    def value(self, raw: Any) -> Any:
        """A label, a number, a vector, or a condition on `CENSORED`."""
        if self.labels:
            return self._label(raw)
        if isinstance(raw, str):
            if re.fullmatch(r"[-+\d.]+(,[\d.]+)+", raw.strip()) and not self.symbol.is_Matrix:
                raise SymbayesError(
                    f"'{raw}' could be one number or several; write a decimal point, or a list in [ ]"
                )
            is_bound = re.match(r"\s*([<>≤≥≠]|!=|\\[lgn]eq?\b)", raw)
            value = self.read(f"{self.name} {raw}" if is_bound else raw)
            if isinstance(value, sp.Expr) and not isinstance(value, Label):
                return value
            if not getattr(value, "free_symbols", None) or not value.has(self.symbol):
                raise SymbayesError(f"'{raw}' is neither a value nor a condition on {self.name}")
            return value.xreplace({self.symbol: CENSORED})
        if isinstance(raw, list | tuple):
            return stack([self.value(item) for item in raw])
        value = exact(raw)
        return value if isinstance(value, sp.Expr) else value.xreplace({self.symbol: CENSORED})

    def _label(self, raw: Any) -> Any:
        text = str(raw).strip()
        if text in self.labels:
            return self.labels[text]
        alike = [label for name, label in self.labels.items() if _folded(name) == _folded(text)]
        if len(alike) != 1:
            raise SymbayesError(f"{self.name} has no label '{text}'{suggest(text, self.labels)}")
        return alike[0]

    def _checked(self, value: Any) -> Any:
        shape = self.symbol.shape if self.symbol.is_Matrix else None
        if (value.shape if value.is_Matrix else None) != shape:
            expected = (
                "one number" if shape is None else " × ".join(str(n) for n in shape if n > 1) + " numbers"
            )
            raise SymbayesError(f"a value of {self.name} is {expected}, not {pretty(value)}")
        check_given(value)
        if not value.is_Rational and (value.has(sp.oo, -sp.oo) or (value.is_number and not value.is_real)):
            raise SymbayesError(f"a value of {self.name} must be a finite real number, not {pretty(value)}")
        return value

    def _number(self, raw: Any) -> Any:
        value = Interpreter(self.name, self.symbol, (), self.read).value(raw)
        if not isinstance(value, sp.Expr):
            raise SymbayesError(f"'{raw}' is no number")
        check_given(value)
        return value

    def _count(self, raw: Any, what: str) -> Any:
        count = self._number(raw)
        if count.is_Matrix or (count.is_number and not (count.is_Integer and count >= 0)):
            raise SymbayesError(f"{what} must be a whole number, zero or more, not {pretty(count)}")
        return count

    def _table(self, raw: dict[str, Any]) -> Observation:
        for key in raw.keys() - {"counts", *STATISTICS}:
            hint = suggest(key, ["counts", "file", "column", *STATISTICS])
            raise SymbayesError(f"unknown key '{key}' in the data for {self.name}{hint}")
        if "counts" in raw:
            if len(raw) > 1 or not isinstance(raw["counts"], Mapping):
                raise SymbayesError("counts stand alone, as in { counts = { red = 8, blue = 4 } }")
            counts: dict[Any, Any] = {}
            for key, count in raw["counts"].items():
                value = self._checked(self._label(key) if self.labels else self._number(key))
                counts[value] = counts.get(value, 0) + self._count(count, f"the count of {key}")
            return Counts(counts)
        if "n" not in raw:
            raise SymbayesError(f"a summary of {self.name} needs its sample size n")
        if self.labels:
            raise SymbayesError(f"{self.name} takes labels, so give its draws or its counts")
        return Summary(
            {key: self._count(v, "n") if key == "n" else self._number(v) for key, v in raw.items()}
        )


def _folded(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().replace("_", "")


def _depth(items: Any) -> int:
    return (
        1 + _depth(items[0])
        if isinstance(items, list | tuple) and items
        else int(getattr(items, "is_Matrix", 0))
    )
