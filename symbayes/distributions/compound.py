"""Distributions made from others: mixtures, truncations, shifts and stretches."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import ONE, ZERO
from symbayes.algebra.signs import Inequality, at_least, holds, positive
from symbayes.algebra.terms import Region, Term, between, multiply
from symbayes.algebra.tidy import tidy
from symbayes.core.errors import SymbayesError, expect
from symbayes.core.numbers import scalar
from symbayes.distributions import conventions
from symbayes.distributions.elimination import finished
from symbayes.distributions.finite import Finite, as_probabilities, sums_to_one
from symbayes.distributions.parameters import PROBABILITY, Domain
from symbayes.distributions.univariate import Univariate
from symbayes.notation.display import Braced, Keyed, Listing, Plus, Times, applied

_ONE_NUMBER = "a distribution of one number"


class _Compound(Univariate):
    @property
    def parts(self) -> list[Any]:
        return [self.args[0]]

    @property
    def discrete(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        return all(part.discrete for part in self.parts)

    def check_form(self) -> None:
        if not all(
            isinstance(part, Univariate) and not getattr(part, "has_labels", False) for part in self.parts
        ):
            raise SymbayesError(f"{self.title()} needs distributions of one number")
        if len({part.discrete for part in self.parts if not isinstance(part, Finite)}) > 1:
            raise SymbayesError("a mixture cannot have both counts and densities for its components")
        values = [value for part in self.parts if isinstance(part, Finite) for value in part.table]
        if self.discrete and any(value.is_integer is False for value in values):
            raise SymbayesError("a mixture cannot have both counts and fractions for its components")
        super().check_form()

    def slots(self) -> Iterator[tuple[str, Any, Domain]]:
        return (slot for part in self.parts for slot in part.slots())

    def constraints(self) -> list[tuple[Inequality, str]]:
        return [constraint for part in self.parts for constraint in part.constraints()]

    def density(self, x: Any) -> Any:
        return sp.Add(*(term.value for term in self.terms(x)))


class Mixture(_Compound):
    """`Mixture([(1, Beta(10, 20)), (1, Beta(20, 10))])`: weights and components. Whole-number weights are a ratio."""

    def __new__(cls, pairs: Any) -> Any:
        pairs = expect(pairs, Iterable, "pairs (weight, distribution)")
        pairs = (
            [(weight, law) for law, weight in pairs.items()] if isinstance(pairs, Mapping) else list(pairs)
        )
        if not pairs or not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
            raise SymbayesError("a mixture takes pairs (weight, distribution)")
        weights = as_probabilities([scalar(weight) for weight, _ in pairs])
        pairs = [(weight, law if isinstance(law, Univariate) else Finite([law])) for weight, law in pairs]
        if all(isinstance(law, Finite) for _, law in pairs):
            table: dict[Any, Any] = {}
            for weight, (_, law) in zip(weights, pairs, strict=True):
                table |= {value: table.get(value, 0) + weight * p for value, p in law.table.items()}
            return Finite(table)
        return cls.rebuilt(conventions.active(), sp.Tuple(*weights), sp.Tuple(*(law for _, law in pairs)))

    @property
    def weights(self) -> list[Any]:
        return list(self.args[0])

    @property
    def parts(self) -> list[Any]:
        return list(self.args[1])

    def slots(self) -> Iterator[tuple[str, Any, Domain]]:
        yield from (("a weight of a mixture", weight, PROBABILITY) for weight in self.weights)
        yield from super().slots()

    def constraints(self) -> list[tuple[Inequality, str]]:
        return sums_to_one(self.weights) + super().constraints()

    def support(self) -> tuple[Any, Any]:
        lows, highs = zip(*(part.support() for part in self.parts), strict=True)
        return sp.Min(*lows), sp.Max(*highs)

    def terms(self, x: Any) -> list[Term]:
        each = (
            part.atoms_at(x, self.discrete) if isinstance(part, Finite) else part.terms(x)
            for part in self.parts
        )
        return [
            Term((weight,)).times(term)
            for weight, terms in zip(self.weights, each, strict=True)
            for term in terms
        ]

    def _weighted(self, quantity: Any) -> Any:
        return sp.Add(
            *(weight * quantity(part) for weight, part in zip(self.weights, self.parts, strict=True))
        )

    def mass_between(self, low: Any, high: Any) -> Any:
        return self._weighted(lambda part: part.mass_between(low, high))

    def sf(self, x: Any) -> Any:
        return finished(self._weighted(lambda part: part.sf(x)))

    def mean(self) -> Any:
        return finished(self._weighted(lambda part: part.mean()))

    def moment(self, order: int) -> Any:
        return finished(self._weighted(lambda part: part.moment(order)))

    def notation(self) -> Any:
        parts = (Braced(*p.table) if isinstance(p, Finite) and len(p.table) == 1 else p for p in self.parts)
        return applied("Mixture", Listing(*map(Keyed, self.weights, parts)))


class Truncated(_Compound):
    """A distribution, given that it lies between `low` and `high`, both included."""

    def __new__(cls, law: Any, low: Any = -sp.oo, high: Any = sp.oo) -> Any:
        law, low, high = expect(law, Univariate, _ONE_NUMBER), scalar(low), scalar(high)
        if isinstance(law, Finite) and not law.has_labels and (kept := law.mass_between(low, high)):
            return Finite(
                {
                    v: p / kept
                    for v, p in law.table.items()
                    if holds(at_least(v, low)) and holds(at_least(high, v))
                }
            )
        return cls.rebuilt(conventions.active(), law, low, high)

    def constraints(self) -> list[tuple[Inequality, str]]:
        law, low, high = self.args
        first, last = law.support()
        low, high = (sp.ceiling(low), sp.floor(high)) if self.discrete else (low, high)
        overlaps = (
            at_least(b, a, strict=not self.discrete) for a, b in ((low, high), (low, last), (first, high))
        )
        return [
            (overlap, "the limits must enclose some of the distribution") for overlap in overlaps
        ] + super().constraints()

    def support(self) -> tuple[Any, Any]:
        law, low, high = self.args
        first, last = law.support()
        low, high = (sp.ceiling(low), sp.floor(high)) if self.discrete else (low, high)
        start = low if holds(at_least(low, first)) else sp.Max(low, first)
        return start, high if holds(at_least(last, high)) else sp.Min(high, last)

    @property
    def kept(self) -> Any:
        """The probability that the limits keep."""
        return tidy(self.parts[0].mass_between(*self.support()))

    def terms(self, x: Any) -> list[Term]:
        return multiply(self.parts[0].terms(x), [Term((1 / self.kept,), between(x, *self.args[1:]))])

    def lower_tail(self, x: Any) -> Any:
        return self.parts[0].mass_between(self.support()[0], x) / self.kept

    def upper_tail(self, x: Any) -> Any:
        return self.parts[0].mass_between(x + int(self.discrete), self.support()[1]) / self.kept

    def notation(self) -> Any:
        return applied("Truncated", *self.args)


class Shifted(_Compound):
    """offset + scale × a draw from another distribution. The scale is positive, or −1."""

    def __new__(cls, law: Any, offset: Any = ZERO, scale: Any = ONE) -> Any:
        return cls.rebuilt(
            conventions.active(), expect(law, Univariate, _ONE_NUMBER), scalar(offset), scalar(scale)
        )

    def constraints(self) -> list[tuple[Inequality, str]]:
        _, offset, scale = self.args
        allowed = (
            positive(int(abs(scale) == 1 and offset.is_integer is not False))
            if self.discrete
            else positive(ONE if scale == -1 else scale)
        )
        return [
            (allowed, "the scale must be positive or −1, and counts must stay whole and adjacent"),
            *super().constraints(),
        ]

    def _moved(self, value: Any) -> Any:
        return (
            value * (-1 if self.args[2] == -1 else 1)
            if value.is_infinite
            else self.args[1] + self.args[2] * value
        )

    def _restored(self, x: Any) -> Any:
        return x * (-1 if self.args[2] == -1 else 1) if x.is_infinite else (x - self.args[1]) / self.args[2]

    def _in_order(self, low: Any, high: Any) -> tuple[Any, Any]:
        return (high, low) if self.args[2] == -1 else (low, high)

    def support(self) -> tuple[Any, Any]:
        return self._in_order(*map(self._moved, self.parts[0].support()))

    def region(self, x: Any) -> Region:
        return between(x, *self.support())

    def terms(self, x: Any) -> list[Term]:
        return multiply(
            self.parts[0].terms(self._restored(x)), [Term((ONE if self.args[2] == -1 else 1 / self.args[2],))]
        )

    def mass_between(self, low: Any, high: Any) -> Any:
        return self.parts[0].mass_between(*self._in_order(self._restored(low), self._restored(high)))

    def mean(self) -> Any:
        return finished(self._moved(self.parts[0].mean()))

    def var(self) -> Any:
        return finished(self.args[2] ** 2 * self.parts[0].var())

    def notation(self) -> Any:
        law, offset, scale = self.args
        scaled = law if scale == 1 else Times(scale, law)
        return scaled if offset == 0 else Plus(offset, scaled)
