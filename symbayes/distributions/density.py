"""A distribution with no name, given by a formula that is normalised for it."""

from functools import cached_property
from typing import Any, Self

import sympy as sp

from symbayes.algebra.negativity import negative_point
from symbayes.algebra.signs import Inequality, assuming, at_least, holds, varies
from symbayes.algebra.special import bound, hold
from symbayes.algebra.terms import Term, between
from symbayes.algebra.tidy import neat
from symbayes.core.errors import DivergenceError, ImproperError, SymbayesError, expect
from symbayes.core.numbers import scalar
from symbayes.distributions import conventions
from symbayes.distributions.elimination import eliminate, value_of
from symbayes.distributions.univariate import Univariate
from symbayes.notation.display import Between, Keyed, Plus, applied
from symbayes.notation.unicode import pretty


class Density(Univariate):
    """`Density(x**2, x, 0, 1)` is proportional to x² on [0, 1].

    Its `args` are the variable, the pieces (formula, low, high) that add up to it, and, once known, their total.
    """

    def __new__(cls, formula: Any, x: Any, low: Any = -sp.oo, high: Any = sp.oo) -> Any:
        x = expect(x, sp.Symbol, "the symbol that the formula is written in")
        piece = sp.Tuple(hold(scalar(formula)).xreplace({x: bound(x)}), scalar(low), scalar(high))
        return cls.rebuilt(conventions.active(), bound(x), sp.Tuple(piece))

    @classmethod
    def of_pieces(cls, pieces: list[tuple[Any, Any, Any]], x: Any, total: Any) -> Self:
        moved = (sp.Tuple(formula.xreplace({x: bound(x)}), low, high) for formula, low, high in pieces)
        return cls.unchecked(bound(x), sp.Tuple(*moved), total)

    @property
    def free_symbols(self) -> set[Any]:
        return super().free_symbols - {self.args[0]}

    def constraints(self) -> list[tuple[Inequality, str]]:
        return [
            (at_least(high, low, not self.discrete), "the low end must be below the high end")
            for _, low, high in self.args[1]
        ]

    def support(self) -> tuple[Any, Any]:
        _, lows, highs = zip(*self.args[1], strict=True)
        return sp.Min(*lows), sp.Max(*highs)

    def variable(self) -> Any:
        anonymous = super().variable()
        return sp.Dummy(self.args[0].name, **anonymous.assumptions0)

    def raw_terms(self, x: Any) -> list[Term]:
        """The terms as given, before normalising."""
        return [
            Term(sp.Mul.make_args(f.xreplace({self.args[0]: x})), between(x, low, high))
            for f, low, high in self.args[1]
        ]

    @cached_property
    def total(self) -> Any:
        """What the formula is divided by; infinite if it is improper."""
        if len(self.args) > 2:
            return self.args[2]
        x = self.variable()
        for term in self.raw_terms(x):
            self._refuse_negative(term, x)
        try:
            total = neat(value_of(eliminate(self.raw_terms(x), x, self.discrete, nested=True)))
        except DivergenceError:
            return sp.oo
        if total == 0:
            raise SymbayesError(f"{pretty(self)} is zero everywhere")
        return total

    def _refuse_negative(self, term: Term, x: Any) -> None:
        """Symbolic constants are taken to be such that the formula is a density."""
        formula = sp.Mul(*(f for f in term.factors if all(s == x or varies(s) for s in f.free_symbols)))
        others = (
            f for f in term.factors if f.has(x) and not all(s == x or varies(s) for s in f.free_symbols)
        )
        if all(holds(Inequality(factor)) for factor in others):
            with assuming(term.region):
                point = None if holds(Inequality(formula)) else negative_point(formula)
            if point is not None:
                where = ", ".join(f"{pretty(symbol)} = {pretty(value)}" for symbol, value in point.items())
                raise SymbayesError(
                    f"{pretty(self)} is negative, or not real" + (f", at {where}" if where else "")
                )

    def normalised(self) -> Self:
        """The same distribution, remembering its total when its parameters are later replaced."""
        return self.func(*self.args[:2], self.total)

    def terms(self, x: Any) -> list[Term]:
        if self.total == sp.oo:
            raise ImproperError(f"{pretty(self)} is improper: its total is infinite")
        return [Term((1 / self.total,)).times(term) for term in self.raw_terms(x)]

    def density(self, x: Any) -> Any:
        terms = self.terms(x)
        if len({term.region for term in terms}) == 1:
            return sp.Add(*(term.value for term in terms))
        return sp.Add(
            *(sp.Piecewise((t.value, sp.And(*(c.relation() for c in t.region))), (0, True)) for t in terms)
        )

    def notation(self) -> Any:
        x, pieces, (low, high) = self.args[0], self.args[1], self.support()
        if len({piece[1:] for piece in pieces}) == 1:
            formula = sp.Add(*(piece[0] for piece in pieces))
        else:
            sign = "<=" if self.discrete else "<"
            formula = Plus(
                *(
                    applied(
                        "piecewise",
                        Keyed(
                            Between(a, "<" if a.is_infinite else sign, x, "<" if b.is_infinite else sign, b),
                            f,
                        ),
                    )
                    for f, a, b in pieces
                )
            )
        return applied("mass" if self.discrete else "density", formula, low, high)


class Mass(Density):
    """`Mass(1 / n**2, n, 1, oo)` is proportional to 1/n² on the whole numbers from 1."""

    discrete = True


class Jeffreys(Univariate):
    """Stands for Jeffreys' prior in a model, which derives it from the Fisher information of the draws."""

    def support(self) -> tuple[Any, Any]:
        return -sp.oo, sp.oo

    def density(self, x: Any) -> Any:
        raise SymbayesError("Jeffreys() has a density only inside a model, as the whole prior of a parameter")
