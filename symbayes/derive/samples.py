"""Sums and products over the rows of a sample, whether its draws are listed, summarised or symbolic."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import sympy as sp

from symbayes.algebra import columns
from symbayes.algebra.columns import Column
from symbayes.algebra.polynomials import ONE, ZERO, linear, separate
from symbayes.algebra.signs import Inequality, assuming, holds, positive, require, sign, varies
from symbayes.algebra.special import Gammas, power
from symbayes.algebra.terms import Region, put
from symbayes.core import limits
from symbayes.core.errors import SymbayesError
from symbayes.core.numbers import from_flint
from symbayes.notation.display import Across, applied
from symbayes.notation.plain import plain
from symbayes.notation.unicode import pretty

INDEX = sp.Symbol("i", integer=True)


class Statistic(sp.Symbol):
    """A statistic of a symbolic sample. It is one symbol while deriving, and its `definition` in a result."""

    definition: Any
    written: Any
    summand: Any  # g, if this is Σ g(xᵢ) times `scale`
    scale: Any
    size: Any

    def notation(self) -> Any:
        return self.written


class Missing(sp.Symbol):
    """A statistic that a summary does not give. It is an error only if a result depends on it."""

    complaint: str
    written: Any

    def notation(self) -> Any:
        return self.written


def indexed(expr: Any, symbols: Any) -> Any:
    """`expr` for the i-th row."""
    return expr.xreplace(
        {
            s: sp.Indexed(sp.IndexedBase(s.name.replace("[", "_").rstrip("]"), real=True), INDEX)
            for s in symbols
        }
    )


class Sample:
    """`symbols` change from row to row. `used` keeps each statistic that was asked for, as it is written."""

    def __init__(self, symbols: list[Any], size: Any) -> None:
        self.symbols, self.size = symbols, size
        self.used: dict[Any, Any] = {}

    def sum(self, expr: Any) -> Any:
        """Σ expr, whose coefficients may hold any other symbols."""
        parts = separate(expr, self.symbols)
        return sp.Add(*(c * (self.size if f is ONE else self.statistic(f)) for f, c in parts.items()))

    def statistic(self, feature: Any) -> Any:
        written = Across("sum", indexed(feature, self.symbols), INDEX)
        if written not in self.used:
            self.used[written] = self._sum(feature)
        return self.used[written]

    def _sum(self, feature: Any) -> Any:
        raise NotImplementedError

    def product(self, factor: Any) -> list[Any]:
        """Factors that multiply to Π factor."""
        raise NotImplementedError

    def everywhere(self, condition: Inequality) -> Region:
        """Conditions that together say that `condition` holds in every row."""
        own = [symbol for symbol in self.symbols if condition.expr.has(symbol)]
        line = linear(condition.expr, own[0]) if len(own) == 1 else None
        side = line and sign(line[1])
        if side and (extreme := self.extreme(own[0], greatest=side < 0)) is not None:
            return (condition.at({own[0]: extreme}),)
        return self._each(condition) if own else (condition,)

    def extreme(self, symbol: Any, greatest: bool) -> Any | None:
        raise NotImplementedError

    def _each(self, condition: Inequality) -> Region:
        raise NotImplementedError


class Rows(Sample):
    def __init__(self, table: Mapping[Any, Column]) -> None:
        self.table, self.count = dict(table), len(next(iter(table.values())))
        super().__init__(list(table), sp.Integer(self.count))

    def distinct(self, expr: Any) -> list[tuple[dict[Any, Any], int]]:
        """Each combination of values that the symbols of `expr` take, and how often."""
        used = [symbol for symbol in self.symbols if expr.has(symbol)]
        counts = (
            Counter(zip(*(self.table[symbol] for symbol in used), strict=True)) if used else {(): self.count}
        )
        limits.at_most(
            len(counts),
            limits.TERMS,
            "this likelihood has no sufficient statistics, so it takes at most {} distinct draws",
        )
        return [(dict(zip(used, map(from_flint, row), strict=True)), count) for row, count in counts.items()]

    def _column(self, expr: Any) -> Column | None:
        return columns.in_rationals(expr, self.table, self.count)

    def _sum(self, feature: Any) -> Any:
        if feature.func is sp.log and (column := self._column(feature.args[0])):
            return sp.log(columns.product(column))
        if column := self._column(feature):
            return from_flint(columns.total(column))
        return sp.Add(*(count * feature.xreplace(row) for row, count in self.distinct(feature)))

    def product(self, factor: Any) -> list[Any]:
        base, exponent = factor.as_base_exp()
        if not factor.has(Gammas) and not exponent.has(*self.symbols) and (column := self._column(base)):
            return [power(columns.product(column), exponent)]
        return [power(put(factor, row), sp.Integer(count)) for row, count in self.distinct(factor)]

    def extreme(self, symbol: Any, greatest: bool) -> Any | None:
        column = self.table[symbol]
        return from_flint((max if greatest else min)(column)) if columns.is_rational(column) else None

    def _each(self, condition: Inequality) -> Region:
        if (column := self._column(condition.expr)) is not None:
            return (condition._replace(expr=from_flint(min(column))),)
        return tuple(condition.at(row) for row, _ in self.distinct(condition.expr))


class Summarised(Sample):
    """Draws of `x` (a symbol or a vector) known by some statistics. With none but n, each is a `Statistic`."""

    def __init__(self, x: Any, name: str, statistics: Mapping[str, Any], support: Region) -> None:
        super().__init__(x.flat() if x.is_Matrix else [x], statistics["n"])
        self.name, self.given, self.support = name, dict(statistics), support
        self.symbolic = set(statistics) == {"n"}
        self.centred = False  # whether to write Σx as n x̄, as is usual beside Σ(x − x̄)²
        for key, value in statistics.items():
            shape = (
                None if key == "n" or not x.is_Matrix else (len(x), 1 if key in ("sum", "mean") else len(x))
            )
            if (value.shape if value.is_Matrix else None) != shape:
                raise SymbayesError(f"the {key} of {name} has the wrong shape")
        for first, second in (
            ("sum", "mean"),
            ("sample_variance", "sample_sd"),
            ("sample_variance", "sum_of_squares"),
            ("sample_sd", "sum_of_squares"),
        ):
            if first in statistics and second in statistics:
                raise SymbayesError(f"give either the {first} or the {second} of {name}, not both")
        if "mean" in self.given:
            self.given["sum"] = self.size * self.given["mean"]
        if "sample_sd" in self.given:
            self.given["sample_variance"] = self.given["sample_sd"] ** 2
        for margin, what in () if x.is_Matrix else _consistency(self.given):
            if margin.is_number:
                require(Inequality(margin), SymbayesError(f"no sample has this summary of {name}: {what}"))

    def sum(self, expr: Any) -> Any:
        """A symbolic Σ(x − c)² is kept whole, as a textbook has it."""
        scale, rest = expr.as_independent(*self.symbols, as_Add=False)
        if (
            self.symbolic
            and not self.centred
            and rest.is_Pow
            and rest.exp == 2
            and not varies_beyond(rest, self.symbols)
        ):
            return scale * self._placeholder(rest)
        return super().sum(expr)

    def _sum(self, feature: Any) -> Any:
        factors = [
            base
            for factor in sp.Mul.make_args(feature)
            for base, n in [factor.as_base_exp()]
            if n in (1, 2)
            for _ in range(int(n))
        ]
        if sp.Mul(*factors) == feature and len(factors) <= 2 and set(factors) <= set(self.symbols):
            indices = tuple(self.symbols.index(factor) for factor in factors)
            if len(factors) == 1:
                return self._first_moment(feature, indices[0])
            if "sum_of_squares" in self.given:
                return _entry(self.given["sum_of_squares"], indices)
            return (
                self._scatter(factors, indices)
                + self.statistic(factors[0]) * self.statistic(factors[1]) / self.size
            )
        if feature == sp.log(self.symbols[0]) and "sum_of_logs" in self.given:
            return self.given["sum_of_logs"]
        return self._placeholder(feature, "sum_of_logs" if feature == sp.log(self.symbols[0]) else None)

    def _first_moment(self, x: Any, index: int) -> Any:
        if "sum" in self.given:
            return _entry(self.given["sum"], index)
        if not self.centred:
            return self._placeholder(x, "mean or sum")
        mean = self._placeholder(x, scale=1 / self.size)
        mean.written = sp.Symbol(f"{self.name}bar" + x.name[len(self.name) :])
        return self.size * mean

    def _scatter(self, factors: list[Any], indices: tuple[int, ...]) -> Any:
        """Σ (x − x̄)(y − ȳ)"""
        if "sample_variance" in self.given:
            return (self.size - 1) * _entry(self.given["sample_variance"], indices)
        if self.size == 1:
            return ZERO
        return self._placeholder(
            sp.Mul(*(x - self.statistic(x) / self.size for x in factors)), "sample_variance"
        )

    def _placeholder(
        self, summand: Any, key: str | None = None, scale: Any = ONE, operator: str = "sum"
    ) -> Any:
        row = indexed(summand, self.symbols)
        with assuming([c._replace(strict=not self.symbols[0].is_integer) for c in self.support]):
            side = next(
                (
                    name
                    for name, s in (("nonnegative", 1), ("nonpositive", -1))
                    if holds(Inequality(s * summand))
                ),
                "real",
            )
            side = "positive" if holds(positive(summand)) else side
        definition = scale * (sp.Sum if operator == "sum" else sp.Product)(row, (INDEX, 1, self.size))
        return self._symbol(definition, Across(operator, row, INDEX), key, {side: True}, summand, scale)

    def _symbol(
        self,
        definition: Any,
        written: Any,
        key: str | None,
        flags: dict[str, bool],
        summand: Any = None,
        scale: Any = ONE,
    ) -> Any:
        symbol: Any = (Statistic if self.symbolic else Missing)("~" + plain(definition), **flags)
        symbol.definition, symbol.written, symbol.summand, symbol.scale = definition, written, summand, scale
        symbol.size = self.size
        symbol.complaint = f"this depends on {pretty(written)}, so the data for {self.name} need " + (
            f"its {key}" if key else "the draws themselves"
        )
        return symbol

    def product(self, factor: Any) -> list[Any]:
        if varies_beyond(factor, self.symbols):
            raise SymbayesError(
                f"this likelihood has no sufficient statistics, so the data for {self.name} need the draws themselves"
            )
        base, exponent = factor.as_base_exp()
        if base in self.symbols:
            return [sp.exp(exponent * self.statistic(sp.log(base)))]
        return [
            self._placeholder(base, operator="product") ** exponent
            if exponent.is_Number
            else self._placeholder(factor, operator="product")
        ]

    def extreme(self, symbol: Any, greatest: bool) -> Any | None:
        key = "max" if greatest else "min"
        if key in self.given:
            return self.given[key]
        written = applied(key, indexed(symbol, self.symbols))
        definition = sp.Symbol(f"{self.name}_{key}", real=True)
        return self._symbol(
            definition, written, key, {"positive": True} if symbol.is_positive else {"real": True}
        )

    def everywhere(self, condition: Inequality) -> Region:
        """A limit that no unknown enters is checked on the statistics that are given."""
        if varies_beyond(condition.expr, self.symbols):
            return super().everywhere(condition)
        means = (
            {x: _entry(self.given["sum"], i) / self.size for i, x in enumerate(self.symbols)}
            if "sum" in self.given
            else {}
        )
        points = [means] * bool(means) + [
            {self.symbols[0]: self.given[key]} for key in ("min", "max") if key in self.given
        ]
        if "sum_of_logs" in self.given:
            points.append({self.symbols[0]: sp.exp(self.given["sum_of_logs"] / self.size)})
        if (
            self.symbolic
            and len(self.symbols) == 1
            and not (condition.expr.is_Symbol and condition.expr.is_nonnegative)
        ):
            points = [{self.symbols[0]: self._placeholder(self.symbols[0]) / self.size}]
        return tuple(
            condition._replace(expr=sp.expand_mul(condition.expr.xreplace(point) * self.size))
            for point in points
        )

    def _each(self, condition: Inequality) -> Region:
        raise SymbayesError(
            f"the data for {self.name} need the draws themselves, to tell whether {pretty(condition.relation())}"
        )


def _consistency(given: Mapping[str, Any]) -> Iterator[tuple[Any, str]]:
    """What cannot be negative in any real sample, and what to say if it is."""
    n, total = given["n"], given.get("sum", sp.nan)
    for key in given.keys() & {"sample_sd", "sample_variance", "sum_of_squares"}:
        yield given[key], f"its {key} is negative"
    for key in (
        given.keys() - {"n", "mean"} if n == 0 else given.keys() & {"sample_variance"} if n == 1 else ()
    ):
        yield -abs(given[key]), f"with n = {n}, its {key} has to be 0"
    if {"min", "max"} <= given.keys():
        yield given["max"] - given["min"], "its min is above its max"
    bounds = {
        "min": lambda least: total - n * least,
        "max": lambda greatest: n * greatest - total,
        "sum_of_squares": lambda squares: n * squares - total**2,
        "sum_of_logs": lambda logs: total - n * sp.exp(logs / n),
    }
    for key in given.keys() & bounds.keys() if "sum" in given and n != 0 else ():
        yield bounds[key](given[key]), f"its {key} does not fit its mean"


def varies_beyond(expr: Any, symbols: list[Any]) -> bool:
    """Whether `expr` holds an unknown besides the row's own symbols."""
    return any(varies(symbol) for symbol in expr.free_symbols - set(symbols))


def _entry(value: Any, index: Any) -> Any:
    return value[index] if value.is_Matrix else value
