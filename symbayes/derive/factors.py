"""A function of the unknowns, as terms for each value of the listed ones."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import sympy as sp

from symbayes.algebra.special import Atom
from symbayes.algebra.terms import Term, indicator, substitute
from symbayes.derive.samples import Sample
from symbayes.derive.state import Assignment, State
from symbayes.derive.variables import Variable


class Case(NamedTuple):
    when: Assignment
    terms: list[Term]


@dataclass(eq=False)
class Factor:
    """A function of the unknowns. Every case fixes the same listed ones; a case left out is zero."""

    cases: list[Case]
    variable: Variable | None = None
    samples: list[Sample] = field(default_factory=list)
    event: Any = None  # what it is the indicator of, if it stands for a condition
    split: tuple[list[Any], "Factor"] | None = None  # its constants and the rest, once they are found

    @property
    def selectors(self) -> list[Any]:
        return list(self.cases[0].when) if self.cases else []

    @cached_property
    def inner_symbols(self) -> set[Any]:
        """The symbols inside the terms."""
        parts = (
            part
            for _, terms in self.cases
            for term in terms
            for part in (*term.factors, *(c.expr for c in term.region))
        )
        return set().union(*(part.free_symbols for part in parts if not part.is_Number))

    @property
    def symbols(self) -> set[Any]:
        return self.inner_symbols | set(self.selectors)

    @cached_property
    def _by_values(self) -> dict[tuple[Any, ...], list[Term]]:
        return {tuple(when.values()): terms for when, terms in self.cases}

    def without(self, parts: list[Any]) -> "Factor":
        def stripped(term: Term) -> Term:
            return term._replace(factors=tuple(part for part in term.factors if part not in parts))

        return Factor([Case(when, list(map(stripped, terms))) for when, terms in self.cases], self.variable)

    def at(self, values: Assignment) -> list[Term]:
        """The terms where the selectors, and perhaps other unknowns, have given values."""
        terms = self._by_values.get(tuple(values[selector] for selector in self.selectors), [])
        return terms if self.inner_symbols.isdisjoint(values) else substitute(terms, dict(values))


def of_function(expr: Any) -> Factor:
    return Factor([Case({}, [Term(sp.Mul.make_args(expr))])])


def of_event(state: State, event: Any) -> Factor:
    """One where the event happens. An event on listed unknowns alone stays whole, to be evaluated by the column."""
    if isinstance(event, Atom):
        return of_function(event)
    listed = state.listed(event.free_symbols)
    if len(listed) == len(event.free_symbols):
        return Factor([Case({}, [Term((Indicator(event),))])])
    return Factor([Case(when, indicator(event.xreplace(when))) for when in state.assignments(listed)])


class Indicator(sp.Function):
    """1 if an event happens, else 0."""

    is_commutative = True

    @classmethod
    def eval(cls, *args: Any) -> Any:
        (event,) = args
        truth = event.func(*event.args) if event.is_Relational and not event.free_symbols else event
        return {sp.true: sp.S.One, sp.false: sp.S.Zero}.get(truth)
