"""Distributions of one number. Every method works from the density alone; a family adds the formulas it has."""

from collections.abc import Callable
from functools import wraps
from typing import Any, ClassVar

import sympy as sp
from sympy.functions.combinatorial.numbers import stirling

from symbayes.algebra.balls import numeric_sign
from symbayes.algebra.shapes import Shape
from symbayes.algebra.signs import assuming, at_least, decide, holds, positive, require, varies
from symbayes.algebra.special import sqrt
from symbayes.algebra.terms import Region, Term, between, multiply, substitute
from symbayes.algebra.tidy import tidy
from symbayes.core.errors import DivergenceError, SymbayesError
from symbayes.core.numbers import exact, scalar
from symbayes.distributions import kernels, summaries
from symbayes.distributions.base import Distribution
from symbayes.distributions.elimination import eliminate, finished, shapes, value_of
from symbayes.notation.unicode import pretty


def entrywise(method: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """Makes the argument exact, and takes a list or an array entry by entry."""

    @wraps(method)
    def each(law: Any, x: Any) -> Any:
        x = exact(x)
        if not isinstance(x, sp.Expr):
            raise SymbayesError(f"expected a number, not {pretty(x)}")
        return (
            x.applyfunc(lambda entry: method(law, entry)) if isinstance(x, sp.MatrixBase) else method(law, x)
        )

    return each


class Univariate(Distribution):
    """Methods have SciPy's names. At a symbolic point, `pdf` and `cdf` give the formula that holds on the support."""

    __slots__ = ()

    symmetric: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "recognise" in vars(cls):
            kernels.FAMILIES.append(cls)

    # What a family declares. Only `density` and `support` are needed.

    def support(self) -> tuple[Any, Any]:
        """The least and the greatest value."""
        raise NotImplementedError

    @classmethod
    def recognise(cls, shape: Shape) -> kernels.Match | None:
        """The member of the family whose kernel `shape` is."""
        return None

    def lower_tail(self, x: Any) -> Any:
        """P(X ≤ x), for x in the support; None if there is no formula."""
        return None

    def upper_tail(self, x: Any) -> Any | None:
        """P(X > x), where 1 − `lower_tail` would lose its digits."""
        return None

    def mean_formula(self) -> Any | None:
        return None

    def variance_formula(self) -> Any | None:
        return None

    def moment_formula(self, order: int) -> Any | None:
        return None

    def mode_formula(self) -> Any | None:
        """Where the density's slope is zero, which is the mode if it lies inside the support."""
        return None

    def quantile_formula(self, q: Any) -> Any | None:
        return None

    def moments_below(self) -> Any:
        """Moments exist for orders less than this."""
        return sp.oo

    # What follows from that.

    def region(self, x: Any) -> Region:
        return between(x, *self.support())

    def variable(self) -> Any:
        """A symbol to stand for a draw."""
        kind = (
            {"integer": True}
            if self.discrete
            else {"positive": True}
            if holds(at_least(self.support()[0], 0))
            else {"real": True}
        )
        return sp.Dummy("x", **kind)

    def shapes(self) -> list[Shape]:
        x = self.variable()
        with assuming(unknowns=[x]):
            return [shape for shape, _ in shapes(self.terms(x), x, self.discrete)]

    @entrywise
    def pdf(self, x: Any) -> Any:
        """The density, or for a discrete distribution the probability."""
        if x.is_infinite or (self.discrete and x.is_number and not x.is_integer):
            return sp.S.Zero
        u = self.variable()
        terms = self.terms(u)
        if (
            not self.discrete and x.is_number and x != self.support()[1]
        ):  # where pieces meet, the right one counts
            terms = [
                Term(t.factors, tuple(c._replace(strict=bool(c.expr.coeff(u).is_negative)) for c in t.region))
                for t in terms
            ]
        value = tidy(value_of(substitute(terms, {u: x})))
        return summaries.height_at_an_end(self, x) if value.has(sp.zoo, sp.nan) else finished(value)

    pmf = pdf

    def logpdf(self, x: Any) -> Any:
        return sp.log(value) if (value := self.pdf(x)) != 0 else -sp.oo

    logpmf = logpdf

    @entrywise
    def cdf(self, x: Any) -> Any:
        """P(X ≤ x)"""
        return finished(self.mass_between(-sp.oo, sp.floor(x) if self.discrete else x))

    @entrywise
    def sf(self, x: Any) -> Any:
        """P(X > x)"""
        return finished(self.mass_between(sp.floor(x) + 1 if self.discrete else x, sp.oo))

    def mass_between(self, low: Any, high: Any) -> Any:
        """P(low ≤ X ≤ high), not yet tidied. The limits of a discrete distribution are whole."""
        first, last = self.support()
        if any(
            holds(at_least(a, b, strict=self.discrete)) for a, b in ((low, high), (low, last), (first, high))
        ):
            return sp.S.Zero
        from_first, to_last = holds(at_least(first, low)), holds(at_least(high, last))
        if from_first and to_last:
            return sp.S.One
        if self.discrete and low == high and self.parameters and not any(map(varies, (low, *self.support()))):
            return value_of(substitute(self.terms(k := self.variable()), {k: low}))
        before = low - 1 if self.discrete else low
        if self.lower_tail(before if to_last else high) is None:
            return self._mass_from_density(low, high)
        for end in [low] * (not from_first) + [high] * (not to_last):
            for condition in self.region(end):
                require(condition, SymbayesError(f"{pretty(end)} is outside the support"))
        if from_first:
            return self.lower_tail(high)
        if to_last:
            return self._above(before)
        below = self.lower_tail(before)
        if below.is_number and numeric_sign(below - sp.S.Half) == 1:
            return self._above(before) - self._above(high)
        return self.lower_tail(high) - below

    def _above(self, x: Any) -> Any:
        tail = self.upper_tail(x)
        return 1 - self.lower_tail(x) if tail is None else tail

    def _mass_from_density(self, low: Any, high: Any) -> Any:
        x, (first, last) = self.variable(), self.support()
        if self.discrete and self.parameters and high == last == sp.oo and first.is_finite:
            return 1 - self._mass_from_density(first, low - 1)
        return value_of(
            eliminate(multiply(self.terms(x), [Term((), between(x, low, high))]), x, self.discrete)
        )

    def expect(self, function: Callable[[Any], Any]) -> Any:
        """The mean of `function(X)`."""
        if not callable(function) or isinstance(function, sp.Expr):
            raise SymbayesError("expect takes a function, such as lambda x: x**2")
        return self._mean_of(function)

    def _mean_of(self, function: Callable[[Any], Any]) -> Any:
        x = self.variable()
        factor = scalar(function(x))
        try:
            return finished(value_of(eliminate(multiply(self.terms(x), [Term((factor,))]), x, self.discrete)))
        except DivergenceError as error:
            raise DivergenceError(f"this mean does not exist under {pretty(self)}: {error.cause}") from None

    def _from_formula(self, formula: Any | None, order: int, name: str, otherwise: Callable[[], Any]) -> Any:
        error = (
            DivergenceError(f"the {name} of {pretty(self)} does not exist: its tail is too heavy")
            if self.moments_below() != sp.oo
            else None
        )
        if error:
            require(positive(self.moments_below() - order), error)
        return otherwise() if formula is None else finished(formula)

    def mean(self) -> Any:
        return self._from_formula(self.mean_formula(), 1, "mean", lambda: self.expect(lambda x: x))

    def var(self) -> Any:
        return self._from_formula(
            self.variance_formula(), 2, "variance", lambda: finished(self.moment(2) - self.mean() ** 2)
        )

    def std(self) -> Any:
        return sqrt(self.var())

    def moment(self, order: int) -> Any:
        """The mean of X to a power."""
        if not (type(order) is int and order >= 0):
            return self.expect(lambda x: x ** scalar(order))
        formula = self.moment_formula(order) if order else sp.S.One
        return self._from_formula(
            formula, order, f"moment of order {order}", lambda: self.expect(lambda x: x**order)
        )

    def mode(self) -> Any:
        """The most probable value. It is an error if several tie."""
        if self.discrete and self.variance_formula() == 0:
            return self.mean()
        peak = self.mode_formula()
        if peak is not None and not peak.has(sp.zoo, sp.nan):
            inside = [condition._replace(strict=True) for condition in self.peak_conditions()]
            if all(decide(condition) is not False for condition in inside):
                for condition in inside:
                    require(condition, SymbayesError("no mode"))
                return finished(peak)
        return finished(summaries.only_mode(summaries.modes(self), self))

    def peak_conditions(self) -> Region:
        """When `mode_formula` is the mode."""
        return self.region(self.mode_formula())

    @entrywise
    def quantile(self, q: Any) -> Any:
        """The least value whose cumulative probability reaches `q`."""
        for condition in between(q, 0, 1):
            require(
                condition, SymbayesError(f"a quantile's probability must be between 0 and 1, not {pretty(q)}")
            )
        if q in (0, 1):
            is_certain = self.discrete and self.variance_formula() == 0
            return self.mean() if is_certain else self.support()[q]
        if self.symmetric and q == sp.S.Half:
            return self.mode_formula()
        formula = self.quantile_formula(q)
        return finished(summaries.quantile(self, q) if formula is None else formula)

    ppf = quantile

    def median(self) -> Any:
        return self.quantile(sp.S.Half)

    def interval(self, level: Any) -> sp.Tuple:
        """The interval that leaves equal probability in each tail."""
        level = summaries.checked_level(level)
        return sp.Tuple(self.quantile((1 - level) / 2), self.quantile((1 + level) / 2))

    def hdi(self, level: Any) -> sp.Tuple:
        """The highest-density interval."""
        level = summaries.checked_level(level)
        return (
            self.interval(level)
            if self.symmetric
            else sp.Tuple(*map(finished, summaries.highest_density(self, level)))
        )


class SpecialCase(Univariate):
    """A name for some members of another family. Its parameters are checked, and the result is that member."""

    __slots__ = ()

    def __new__(cls, *positional: Any, **named: Any) -> Any:
        return super().__new__(cls, *positional, **named).general()

    def general(self) -> Univariate:
        raise NotImplementedError


class Discrete(Univariate):
    """A distribution on whole numbers."""

    __slots__ = ()

    discrete = True

    def factorial_moment(self, order: int) -> Any | None:
        """The mean of X (X − 1) … (X − order + 1)."""
        return None

    def moment_formula(self, order: int) -> Any | None:
        falling = [self.factorial_moment(k) for k in range(1, order + 1)]
        if None in falling:
            return None
        return sp.Add(*(stirling(order, k) * moment for k, moment in enumerate(falling, 1)))

    def mean_formula(self) -> Any | None:
        return self.factorial_moment(1)
