"""Distributions given by a table of values and their probabilities."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import accumulate
from typing import Any

import sympy as sp

from symbayes.algebra import columns
from symbayes.algebra.extrema import greatest
from symbayes.algebra.factoring import factored
from symbayes.algebra.roots import in_order
from symbayes.algebra.signs import Inequality, at_least, decide, holds
from symbayes.algebra.special import Atom
from symbayes.algebra.terms import Term, between
from symbayes.core.errors import IntractableError, SymbayesError, expect
from symbayes.core.labels import Label
from symbayes.core.numbers import exact, from_flint, scalar
from symbayes.distributions import conventions, summaries
from symbayes.distributions.elimination import finished
from symbayes.distributions.parameters import NONNEGATIVE, PROBABILITY, Domain, Parameter, vector_of
from symbayes.distributions.univariate import Univariate
from symbayes.notation.display import Braced, Keyed, Listing, applied
from symbayes.notation.unicode import pretty

SHARES = vector_of(NONNEGATIVE)  # that they sum to 1 is a constraint


def as_value(value: Any) -> Any:
    """A string as a label, and anything else as an exact number."""
    return Label(value) if isinstance(value, str) else exact(value)


def sums_to_one(shares: Any) -> list[tuple[Inequality, str]]:
    total = from_flint(columns.total(columns.as_column(list(shares))))
    excess = total - 1 if total.is_Rational else factored(total - 1)
    cause = f"the probabilities must sum to 1, not {pretty(excess + 1)}"
    return [(Inequality(excess), cause), (Inequality(-excess), cause)]


def as_probabilities(weights: list[Any]) -> list[Any]:
    """Whole-number weights are a ratio; any others are probabilities already."""
    if not all(weight.is_Integer for weight in weights):
        return weights
    if min(weights) < 0 or not (total := sum(weight.p for weight in weights)):
        raise SymbayesError("weights cannot be negative, or all zero")
    return [sp.Rational(weight.p, total) for weight in weights]


class Finite(Univariate):
    """`Finite({"red": 30, "blue": 70})`, or `Finite(["H1", "H2"])` for equally likely values. A string is a label."""

    discrete = True

    def __new__(cls, table: Any) -> Any:
        table = expect(table, Iterable, "a dict from values to weights, or a list of values")
        pairs = list(table.items()) if isinstance(table, Mapping) else [(value, 1) for value in table]
        if not pairs:
            raise SymbayesError("a table needs at least one value")
        values = sp.Tuple(*(as_value(value) for value, _ in pairs), sympify=False)
        weights = as_probabilities([scalar(weight) for _, weight in pairs])
        return cls.rebuilt(conventions.active(), values, sp.Tuple(*weights, sympify=False))

    @cached_property
    def table(self) -> dict[Any, Any]:
        """Each value with its probability."""
        return dict(zip(*self.args, strict=True))

    @property
    def has_labels(self) -> bool:
        return isinstance(next(iter(self.table)), Label)

    def slots(self) -> Iterator[tuple[str, Any, Domain]]:
        doubtful = ((value, p) for value, p in self.table.items() if not (p.is_Rational and 0 <= p.p <= p.q))
        return ((f"the probability of {pretty(value)}", p, PROBABILITY) for value, p in doubtful)

    def check_form(self) -> None:
        super().check_form()
        values = list(self.args[0]) if type(self) is Finite else []
        if len(self.table) < len(values):
            raise SymbayesError(f"{pretty(next(v for v in values if values.count(v) > 1))} is listed twice")
        if any(
            isinstance(value, Label) != self.has_labels or value.is_Matrix or not isinstance(value, sp.Expr)
            for value in values
        ):
            raise SymbayesError("the values must be all labels or all numbers")

    def constraints(self) -> list[tuple[Inequality, str]]:
        return sums_to_one(self.table.values())

    def _numbers(self) -> list[Any]:
        """The values in order."""
        if self.has_labels:
            raise SymbayesError(f"this needs numbers, and {pretty(self)} has labels")
        return (
            in_order(self.table)
            if not all(v.is_Rational for v in self.table)
            else sorted(self.table, key=columns.to_flint)
        )

    def support(self) -> tuple[Any, Any]:
        values = self._numbers()
        return values[0], values[-1]

    def density(self, x: Any) -> Any:
        if x in self.table or isinstance(x, Label) or x.is_number:
            return self.table.get(x, sp.S.Zero)
        return sp.Mul(*(p ** sp.KroneckerDelta(x, value) for value, p in self.table.items()))

    def terms(self, x: Any) -> list[Term]:
        if any(value.free_symbols for value in self.table):
            return self.atoms_at(x, whole=True)
        return [Term(sp.Mul.make_args(self.density(x)))]

    def atoms_at(self, x: Any, whole: bool) -> list[Term]:
        """The terms for a variable that is summed over whole numbers, or integrated."""
        return [
            Term((p,), between(x, v, v)) if whole else Term((p, Atom(x - v))) for v, p in self.table.items()
        ]

    def pdf(self, x: Any) -> Any:
        return self.density(Label(x) if isinstance(x, str) else scalar(x))

    pmf = pdf

    def _mean_of(self, function: Callable[[Any], Any]) -> Any:
        weighted = (p * scalar(function(value)) for value in self._numbers() if (p := self.table[value]) != 0)
        return finished(sp.Add(*weighted))

    def _mass(self, condition: Any) -> Any:
        return self.expect(lambda value: int(_certain(condition(value))))

    def cdf(self, x: Any) -> Any:
        return self._mass(lambda value: at_least(scalar(x), value))

    def sf(self, x: Any) -> Any:
        return 1 - self.cdf(x)

    def mass_between(self, low: Any, high: Any) -> Any:
        return self.cdf(high) - self._mass(lambda value: at_least(low, value, strict=True))

    def mode(self) -> Any:
        return summaries.only_mode(greatest(self.table.items()), self)

    def quantile_formula(self, q: Any) -> Any:
        values = self._numbers()
        reached = accumulate(self.table[value] for value in values)
        return next(
            value
            for value, total in zip(values, reached, strict=True)
            if _certain(at_least(finished(total), q))
        )

    def hdi(self, level: Any) -> sp.Tuple:
        values = [value for value in self._numbers() if self.table[value] != 0]
        least = summaries.least_needed(
            [self.table[value] for value in values], summaries.checked_level(level)
        )
        return sp.Tuple(
            *summaries.as_run(values, [holds(at_least(self.table[value], least)) for value in values], self)
        )

    def notation(self) -> Any:
        return Braced(Listing(*(Keyed(value, p) for value, p in self.table.items())))


class Categorical(Finite):
    """The values 1, 2, …, with the probabilities in a vector."""

    p = Parameter("p", SHARES)
    nicknames = ("Cat",)

    def __new__(cls, *positional: Any, **named: Any) -> Any:
        return cls.rebuilt(
            conventions.active(), *cls.bind((positional,) if len(positional) > 1 else positional, named)
        )

    @cached_property
    def table(self) -> dict[Any, Any]:
        return {sp.Integer(value): p for value, p in enumerate(self.p, 1)}

    def slots(self) -> Iterator[tuple[str, Any, Domain]]:
        return Univariate.slots(self)

    def notation(self) -> Any:
        return applied("Categorical", self.p)


def _certain(condition: Inequality) -> bool:
    verdict = decide(condition)
    if verdict is None:
        raise IntractableError(f"cannot tell whether {pretty(condition.relation())}")
    return verdict
