"""Pieces of working that every kind of question shares."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

import sympy as sp

from symbayes.algebra.terms import Term
from symbayes.derive.data import Counts, Draws, Value
from symbayes.derive.factors import Factor
from symbayes.derive.joint import Reduction
from symbayes.derive.samples import Missing, Statistic
from symbayes.derive.state import Assignment, State
from symbayes.derive.statements import owner
from symbayes.derive.variables import Variable
from symbayes.distributions.working import brief, is_short, move_steps
from symbayes.notation.abridging import is_cut
from symbayes.notation.display import (
    Across,
    Beside,
    Between,
    Listing,
    Plus,
    Rounded,
    Times,
    applied,
    equation,
    shortened,
)
from symbayes.notation.unicode import pretty
from symbayes.working.digits import decimals
from symbayes.working.steps import Note, Step, listed, note, words

_SIGNS = 6  # sums or integrals in a row that are written out
_WIDEST = 15  # characters of an exact value in a table


def cell(value: Any, widest: int = _WIDEST) -> Any:
    """A long number in a table is rounded."""
    digits = decimals(value) if is_cut(value) or len(pretty(value)) > widest else None
    return value if digits is None else Rounded(digits, value)


def conditions(when: Assignment) -> list[Any]:
    return [equation(symbol, value) for symbol, value in when.items()]


def range_of(x: Any, low: Any, high: Any) -> Any:
    return Between(low, "<" if low.is_infinite else "<=", x, "<" if high.is_infinite else "<=", high)


def _indicator(event: Any) -> Any:
    """One value of a continuous quantity is a δ already."""
    return event if isinstance(event, sp.Expr) else applied("I", event)


def label(state: State, factor: Factor) -> Any:
    """p(z = 4 | θ)"""
    variable = factor.variable
    if variable is None:
        return _indicator(factor.event)
    observation = state.data.get(variable.symbol)
    subject = (
        equation(variable.shown, observation.value)
        if isinstance(observation, Value)
        and not variable.symbol.is_Matrix
        and observation.value != variable.symbol
        else variable.shown
    )
    names = {owner(symbol) for symbol in variable.inputs}
    parents = [parent.shown for name, parent in state.variables.items() if name in names]
    return applied(
        "P" if variable.symbol in state.domains or hasattr(variable.laws[0], "table") else "p",
        subject,
        given=[*parents, *variable.given],
    )


def labels(state: State, factors: Iterable[Factor]) -> Any:
    named = (factor for factor in factors if factor.variable or factor.event is not None)
    return Beside(*shortened(list(dict.fromkeys(label(state, factor) for factor in named)), most=10))


def over(body: Any, variables: Iterable[Variable]) -> Any:
    """`body` under an integral or a sum for each variable, or for each long run of them."""
    for is_discrete, run in groupby(variables, lambda variable: variable.discrete):
        names = [variable.shown for variable in run]
        together = (Listing if is_discrete else sp.Tuple)(*shortened(names, 6))
        for name in names if len(names) <= _SIGNS else [together]:
            body = Across("sum" if is_discrete else "integral", body, name)
    return body


def formula(terms: list[Term]) -> Any:
    values = [term.value for term in terms]
    return values[0] if len(values) == 1 else Plus(*values)


def product_of(factors: list[Factor]) -> Any | None:
    """The factors written out, if each is one formula."""
    if any(
        factor.selectors or len({term.region for term in factor.cases[0].terms}) != 1 for factor in factors
    ):
        return None
    written = Times(
        *(
            formula(factor.cases[0].terms) if factor.event is None else _indicator(factor.event)
            for factor in factors
            if factor.variable or factor.event is not None or factor.cases[0].terms[0].factors
        )
    )
    return written if is_short(written) else None


def preamble(state: State, factors: list[Factor]) -> Iterator[Step]:
    """Where a prior came from, what the draws share, and the statistics that they enter by."""
    for variable, factor in {factor.variable: factor for factor in factors if factor.variable}.items():
        yield from variable.origin()
        observation = state.data.get(variable.symbol)
        if observation is None or isinstance(observation, Value):
            continue
        shared = [parent.shown for parent in state.unknowns_in(variable.inputs)]
        text = words("The draws of {} are independent", variable.shown)
        text += (" given ", *listed(shared), ", which they share.") if shared else (".",)
        if isinstance(observation, Counts):
            text += (" Their order is not given, so the likelihood counts every order.",)
        elif isinstance(observation, Draws) and observation.censored:
            text += (" A censored draw contributes the probability of its range.",)
        if len(factor.samples) == 1 and (used := factor.samples[0].used):
            size = [equation(sp.Symbol("n"), factor.samples[0].size)] * (str(factor.samples[0].size) != "n")
            means = [
                equation(m, m.definition)
                for value in used.values()
                for m in value.atoms(Statistic)
                if m.scale != 1
            ]
            facts = (
                size
                + list(dict.fromkeys(means))
                + [
                    equation(written, value)
                    for written, value in used.items()
                    if not value.has(Statistic, Missing) and is_short(value)
                ]
            )
            text += (" Here ", *listed(shortened(facts)), ".") if facts else ()
        yield Note("independence", text)


def integrals(reduction: Reduction, most: int = 8) -> Iterator[Step]:
    """The integrals that were done, case by case. If they cannot all be shown, half as many give the pattern."""
    moves = [(when, move) for when, log in reduction.integrals for move in log]
    most = most if len(moves) <= most else most // 2
    for when, own in groupby(moves[:most], itemgetter(0)):
        if when:
            yield Note("case", ("If ", *listed(conditions(when)), ":"))
        distinct = dict.fromkeys(tuple(move_steps(move)) for _, move in own)
        yield from (step for steps in distinct for step in steps)
    if len(moves) > most:
        yield note("omitted", f"{len(moves) - most} more integrals go the same way.")


def tidy_constants(expr: Any, x: Any) -> Any:
    """`expr` with the factors free of `x` multiplied out, unless they make a long number."""
    constant, kernel = expr.as_independent(x, as_Add=False)
    return brief(constant) * kernel
