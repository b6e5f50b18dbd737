"""A product split by how it depends on one variable, which is what a kernel is matched against."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import sympy as sp

from symbayes.algebra import special
from symbayes.algebra.polynomials import (
    ONE,
    ZERO,
    as_rational_function,
    coefficients,
    depends,
    from_coefficients,
    join,
    linear,
    separate,
)
from symbayes.algebra.signs import Inequality, assuming, at_least, holds, positive, sign
from symbayes.algebra.special import HELD, CompleteGamma, Gammas, exponential, hold
from symbayes.algebra.terms import between
from symbayes.algebra.tidy import tidy
from symbayes.core.numbers import from_flint

_LONGEST_POWER = 10_000  # bits
_FACTORED_DEGREE = 40  # a longer polynomial stays whole


@dataclass
class Shape:
    """constant × Π base^power × exp(Σ coefficient · feature) × Π Γ(argument)^power × others, from low to high.

    A base is a polynomial in x with leading coefficient ±1, turned to be positive where that is known.
    """

    x: Any
    low: Any
    high: Any
    whole: bool = False
    constant: list[Any] = field(default_factory=list)
    powers: dict[Any, Any] = field(default_factory=dict)
    exponent: dict[Any, Any] = field(default_factory=dict)
    gammas: dict[Any, Any] = field(default_factory=dict)
    others: dict[Any, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, factors: Iterable[Any], x: Any, low: Any, high: Any, whole: bool = False) -> "Shape":
        shape = cls(x, sp.S(low), sp.S(high), whole)
        with assuming(shape.region):
            for factor, times in Counter(factors).items():
                if depends(factor, [x]):
                    shape._absorb(factor, sp.Integer(times))
                else:
                    shape.constant += [factor] * times
            if not whole and len(shape.gammas) > 1:  # Γ(x + 1)/Γ(x) is x
                gammas, shape.gammas = shape.gammas, {}
                shape._absorb(tidy(sp.Mul(*(CompleteGamma(a) ** power for a, power in gammas.items()))), ONE)
        return shape

    @property
    def region(self) -> tuple[Inequality, ...]:
        return tuple(c._replace(strict=not self.whole) for c in between(self.x, self.low, self.high))

    @property
    def factors(self) -> list[Any]:
        """All but the constant."""
        powers = [base**power for base, power in (*self.powers.items(), *self.others.items())]
        gammas = [CompleteGamma(argument) ** power for argument, power in self.gammas.items()]
        rate = self.exponent.get(self.x) if self.whole else None
        exponent = join({f: c for f, c in self.exponent.items() if f != self.x or rate is None})
        return [
            *powers,
            *gammas,
            *([] if rate is None else [self.ratio**self.x]),
            *[sp.exp(exponent)] * (exponent != 0),
        ]

    @property
    def kernel(self) -> Any:
        return sp.Mul(*self.factors)

    @property
    def ratio(self) -> Any:
        """The z of a factor zˣ."""
        terms = [term.as_coeff_Mul() for term in sp.Add.make_args(self.exponent.get(self.x, ZERO))]
        return sp.Mul(
            *(part.args[0] ** n if isinstance(part, sp.log) else sp.exp(n * part) for n, part in terms)
        )

    def fits(self, *, powers: Iterable[Any] = (), features: Iterable[Any] = ()) -> bool:
        """Whether there is nothing but these bases and these features in the exponential."""
        return (
            not (self.gammas or self.others)
            and set(self.powers) <= set(powers)
            and set(self.exponent) <= set(features)
        )

    def within(self, low: Any, high: Any) -> bool:
        return holds(at_least(self.low, low)) and holds(at_least(high, self.high))

    def power(self, base: Any) -> Any:
        return self.powers.get(base, ZERO)

    def coefficient(self, feature: Any) -> Any:
        return self.exponent.get(feature, ZERO)

    def lines(self) -> dict[Any, tuple[Any, int]]:
        """(root, direction) for each base of the form x − root or root − x."""
        found = {base: linear(base, self.x) for base in self.powers}
        return {
            base: (-line[0] * line[1], int(line[1]))
            for base, line in found.items()
            if line and line[1] in (1, -1)
        }

    def without(self, *bases: Any) -> "Shape":
        powers, others = (
            {b: p for b, p in part.items() if b not in bases} for part in (self.powers, self.others)
        )
        return replace(self, powers=powers, others=others)

    def substituted(self, value: Any, u: Any, low: Any, high: Any, jacobian: Any = ONE) -> "Shape":
        """The kernel at x = value(u), times a Jacobian, as a shape in u."""
        return Shape.of(
            [jacobian, *(f.xreplace({self.x: value}) for f in self.factors)], u, low, high, self.whole
        )

    def gamma_factors(
        self, below: Iterable[Any] = (), falling_below: Iterable[Any] = ()
    ) -> tuple[list[Any], ...] | None:
        """The c of each Γ(c + x) above the line, then below it, and likewise for Γ(c − x); None unless zˣ is all else.

        The Γ's named in the arguments are taken to be below the line, and are not listed. A whole power
        of x + c counts too, as Γ(x + c + 1)/Γ(x + c).
        """
        if self.others or set(self.exponent) - {self.x}:
            return None
        pairs = [
            (base + step, side * power)
            for base, power in self.powers.items()
            for step, side in ((1, 1), (0, -1))
        ]
        counts = {1: Counter(map(sp.S, below)), -1: Counter(falling_below)}
        for argument, power in (*self.gammas.items(), *pairs):
            line = linear(argument, self.x)
            if not (line and line[1] in counts and power.is_Integer and abs(power) < 5):
                return None
            counts[line[1]][line[0]] += power.p
        sides = (+counts[1], -counts[1], +counts[-1], -counts[-1])
        return tuple(sorted(side.elements(), key=sp.default_sort_key) for side in sides)

    def _absorb(self, factor: Any, power: Any) -> None:
        if not depends(factor, [self.x]):
            self.constant.append(_raised(factor, power))
        elif factor == self.x:
            self._polynomial([ZERO, ONE], power)
        elif isinstance(factor, sp.exp):
            self._exponential(factor.exp * power)
        elif factor.is_Pow and depends(factor.exp, [self.x]):
            self._variable_power(factor, power)
        elif factor.is_Pow and (power.is_Integer or self._nonnegative(factor.base)):
            self._absorb(factor.base, factor.exp * power)
        elif factor.is_Mul and (power.is_Integer or all(map(self._nonnegative, factor.args))):
            for part in factor.args:
                self._absorb(part, power)
        elif isinstance(factor, Gammas) or factor.func in HELD:
            factor = hold(factor)
            for argument, side in factor.gammas(*factor.args):
                if depends(argument, [self.x]):
                    _add(self.gammas, argument, side * power)
                else:
                    self.constant.append(CompleteGamma(argument) ** (side * power))
        elif isinstance(factor, sp.Abs) and (side := sign(factor.args[0])):
            self._absorb(side * factor.args[0], power)
        else:
            self._compound(factor, power)

    def _nonnegative(self, expr: Any) -> bool:
        return holds(Inequality(expr))

    def _as_fraction(self, expr: Any) -> tuple[Any, Any] | None:
        """A ratio of polynomials over ℚ whose denominator is more than a power of x, as Gaussian integrals leave."""
        fraction = as_rational_function(expr, self.x) if expr.free_symbols == {self.x} else None
        return fraction if fraction and any(c != 0 for c in fraction[1].coeffs()[:-1]) else None

    def _exponential(self, exponent: Any) -> None:
        if fraction := self._as_fraction(exponent):  # multiplying it out would take an age
            whole, rest, bottom = (
                from_coefficients(p.coeffs(), self.x) for p in (*divmod(*fraction), fraction[1])
            )
            _add(self.exponent, rest / bottom, ONE)
            exponent = whole
        for feature, coefficient in separate(exponent, [self.x]).items():
            if feature is ONE:
                self.constant.append(exponential(coefficient))
            else:
                self._exponential_part(feature, coefficient)

    def _variable_power(self, factor: Any, power: Any) -> None:
        if factor.base == 0 or holds(positive(-factor.base)):
            return _add(self.others, factor, power)
        parts = separate(factor.exp * power, [self.x])
        if not depends(factor.base, [self.x]):
            self.constant.append(factor.base ** parts.pop(ONE, ZERO))
            for feature, coefficient in parts.items():
                self._exponential_part(feature, coefficient * sp.log(factor.base))
            return None
        self._absorb(factor.base, parts.pop(ONE, ZERO))
        return self._exponential(join(parts) * sp.log(factor.base))

    def _exponential_part(self, feature: Any, coefficient: Any) -> None:
        if isinstance(feature, sp.log):
            self._absorb(feature.args[0], coefficient)
        else:
            _add(self.exponent, feature, coefficient)

    def _compound(self, factor: Any, power: Any) -> None:
        """A sum, or a product whose factors may be negative."""
        if (
            values := coefficients(factor, self.x, most=_FACTORED_DEGREE)
        ) is not None and factor.is_polynomial(self.x):
            return self._polynomial(values, power)
        if factor.is_rational_function(self.x) or _is_logistic(factor):
            fraction = self._as_fraction(factor)
            top, bottom = (
                (from_coefficients(p.coeffs(), self.x) for p in fraction)
                if fraction
                else sp.fraction(sp.together(factor))
            )
            if depends(bottom, [self.x]) and (side := 1 if power.is_Integer else sign(bottom)):
                self._absorb(side * top, power)
                return self._absorb(side * bottom, -power)
        return _add(self.others, factor, power)

    def _polynomial(self, values: list[Any], power: Any) -> None:
        parts = self._factored(values)
        turned = [(self._turned(part), times) for part, times in parts]
        if (
            not power.is_Integer
            and len(parts) > 1
            and not all(self._nonnegative(base) for (_, base), _ in turned)
        ):
            turned = [(self._turned(values), 1)]
        scale = sp.Mul(*(lead**times for (lead, _), times in turned))
        if not power.is_Integer and sign(scale) != 1:  # the sign stays inside the root
            side = sign(scale) if len(turned) == 1 and turned[0][1] == 1 else None
            turned, scale = (
                ([((ONE, -turned[0][0][1]), 1)], -scale)
                if side
                else ([((ONE, from_coefficients(values, self.x)), 1)], ONE)
            )
        if scale is not ONE:
            self.constant.append(_raised(scale, power))
        for (_, base), times in turned:
            if base != 1:
                _add(self.powers, base, times * power)

    def _factored(self, values: list[Any]) -> list[tuple[list[Any], int]]:
        if len(values) > 2 and all(value.is_Rational for value in values):
            fraction = as_rational_function(from_coefficients(values, self.x), self.x)
            assert fraction is not None
            lead, parts = fraction[0].factor()
            return [
                ([from_flint(lead)], 1),
                *(([from_flint(c) for c in part.coeffs()], times) for part, times in parts),
            ]
        if len(values) == 3 and self._vanishes_at_both_ends(values):
            return [([values[2]], 1), ([-self.low, ONE], 1), ([-self.high, ONE], 1)]
        zeros = next((degree for degree, value in enumerate(values) if value != 0), 0)
        return [([ZERO, ONE], zeros), (values[zeros:], 1)] if zeros and values != [0, 1] else [(values, 1)]

    def _vanishes_at_both_ends(self, values: list[Any]) -> bool:
        return self.low != self.high and all(
            not end.is_infinite and sp.expand(from_coefficients(values, end)) == 0
            for end in (self.low, self.high)
        )

    def _turned(self, values: list[Any]) -> tuple[Any, Any]:
        """A polynomial as (constant, base)."""
        lead = values[-1]
        if len(values) == 1:
            return lead, ONE
        if lead is not ONE and not sign(lead):
            return ONE, from_coefficients(values, self.x)
        monic = from_coefficients([value / lead for value in values], self.x) if values != [0, 1] else self.x
        if len(values) == 2:
            root = -values[0] / lead
            falling = holds(at_least(root, self.high)) or (
                not holds(at_least(self.low, root)) and sign(lead) == -1
            )
        else:
            falling = sign(monic) == -1
        return (-lead, -monic) if falling else (lead, monic)


def _raised(constant: Any, exponent: Any) -> Any:
    """A long sample makes huge powers, which are held until they cancel."""
    return special.power(constant, exponent, longest=_LONGEST_POWER)


def _add(table: dict[Any, Any], key: Any, amount: Any) -> None:
    table[key] = table[key] + amount if key in table else amount
    if table[key] == 0:
        del table[key]


def _is_logistic(factor: Any) -> bool:
    """Such as 1 − eˣ/(eˣ + 1), which is simpler over one line."""
    return factor.is_Add and any(
        (below := sp.denom(term)).is_Add and below.has(sp.exp) for term in factor.args
    )
