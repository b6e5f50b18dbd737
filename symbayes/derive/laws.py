"""The distribution of a variable, or of any formula in the variables, given the data."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import sympy as sp

from symbayes.algebra import columns
from symbayes.algebra.signs import Inequality, holds
from symbayes.algebra.special import Atom
from symbayes.algebra.terms import Term, between
from symbayes.core.errors import DivergenceError, IntractableError, SymbayesError
from symbayes.core.numbers import from_flint
from symbayes.derive import joint, tables
from symbayes.derive.answers import Answer, derivation
from symbayes.derive.explain import densities, hypotheses
from symbayes.derive.factors import Case, Factor
from symbayes.derive.state import State, grid, is_improper
from symbayes.derive.statements import Branch, owner
from symbayes.derive.variables import Variable
from symbayes.distributions.elimination import finished, shapes
from symbayes.distributions.families import Bernoulli
from symbayes.distributions.finite import Categorical, Finite
from symbayes.distributions.marginals import Unknown, name_block
from symbayes.distributions.naming import ImpossibleError, Named, name, unnamed
from symbayes.notation.alphabet import spare_letter
from symbayes.notation.unicode import pretty
from symbayes.working.derivation import Derivation
from symbayes.working.steps import Words, words

_SHOWN_ZEROS = 12  # a table this short keeps the values that the data rule out


def is_listed(state: State, expr: Any) -> bool:
    return all(symbol in state.domains for symbol in expr.free_symbols if symbol in state.unknowns)


@derivation
def weights(state: State, symbols: tuple[Any, ...]) -> Answer:
    """The result is prior × likelihood for some listed unknowns, as a table, and its total."""
    short, uses = shortcut(state, symbols)
    reduction, result = _summed(short, symbols)
    if not (parent := _only_hypothesis(short, symbols)):
        return Answer((), result, partial(hypotheses.working, short, reduction), uses)
    if parent in short.informed:
        uses = [weights(short, (parent.symbol,))]
        before = uses[0].result
    else:
        _, before = _summed(short, (parent.symbol,))
    return Answer((), result, partial(hypotheses.predictive, short, short.unknowns[symbols[0]], before), uses)


def _summed(state: State, symbols: tuple[Any, ...]) -> tuple[joint.Reduction, tuple[tables.Table, Any]]:
    factors = joint.relevant_factors(state, symbols)
    try:
        reduction = joint.reduce(state, factors, symbols)
    except DivergenceError as error:
        raise joint.improper(state, factors, error) from None
    table = reduction.table or tables.Table((), columns.as_column([sp.S.One]))
    total = tables.total(table)
    if total.has(sp.nan, sp.zoo):
        raise SymbayesError(
            "for some values of the unknowns, the density of the data is infinite or undefined"
        )
    if total == 0 or 0 in reduction.constants:
        raise joint.zero_probability(state, factors)
    return reduction, (table, total)


def _only_hypothesis(state: State, symbols: tuple[Any, ...]) -> Variable | None:
    """The one listed unknown that a new draw depends on, if that is all there is to it."""
    draws = state.unknowns_in(symbols)
    parents = state.unknowns_in(draws[0].inputs) if len(draws) == 1 and draws[0] not in state.informed else []
    return parents[0] if len(parents) == 1 and parents[0].symbol in state.domains else None


def shares(table: tables.Table, total: Any) -> list[Any]:
    """Each weight over the total."""
    if columns.is_rational(table.values):
        scale = 1 / columns.to_flint(total)
        return [from_flint(weight * scale) for weight in table.values]
    return [finished(weight / total) for weight in table.values]


@derivation
def law(state: State, expr: Any, nested: bool = False) -> Answer:
    """`nested` allows a density that is itself an integral."""
    variables = state.unknowns_in(expr.free_symbols)
    variable = variables[0] if len(variables) == 1 and variables[0].symbol == expr else None
    shown = variable.shown if variable else expr
    title = _title(state, variable, shown)
    if variable and _is_as_declared(state, variable):
        joint.relevant_factors(state, ())
        declared = variable.laws[0].xreplace(state.known)
        return Answer(
            title, declared, lambda: [*variable.origin(), densities.conclusion(state, shown, declared)]
        )
    if is_listed(state, expr) and not expr.is_Matrix:
        source = weights(state, tuple(state.listed(expr.free_symbols)))
        found = _finite(state, expr, variable, *source.result)
        return Answer(title, found, lambda: [densities.conclusion(state, shown, found)], [source])
    if not variable and len(variables) == 1 and (found := _from_the_whole(state, expr, variables[0].symbol)):
        return found._replace(title=title)
    return _from_terms(state, expr, variable, nested)._replace(title=title)


def _from_the_whole(state: State, expr: Any, x: Any) -> Answer | None:
    """From the named law of the vector `x` that `expr` is made from."""
    try:
        whole = law(state, x) if x.is_Matrix and not expr.is_Matrix else None
    except IntractableError:
        return None
    if whole is None or (part := whole.result.of_formula(expr, x)) is None:
        return None
    part = type(part).unchecked(*map(finished, part.args))
    why = "one component" if expr.is_Symbol else "the parameters of pooled components add up"
    return Answer((), part, lambda: [densities.conclusion(state, expr, part, why)], [whole])


def _title(state: State, variable: Variable | None, shown: Any) -> Words:
    if variable is None:
        return words("Distribution of {}", shown)
    is_draw = variable not in state.informed and any(symbol in state.unknowns for symbol in variable.inputs)
    kind = (
        ("Predictive" if state.given else "Prior predictive")
        if is_draw
        else "Posterior"
        if state.given
        else "Prior"
    )
    return words(kind + " of {}", shown)


def _is_as_declared(state: State, variable: Variable) -> bool:
    fixed = all(
        symbol not in state.unknowns and (symbol in state.known or symbol not in state.data)
        for symbol in variable.inputs
    )
    return (
        fixed
        and variable.law is not None
        and variable not in state.informed
        and not is_improper(variable.law)
        and variable.inputs.isdisjoint(state.rows)
    )


def _finite(state: State, expr: Any, variable: Variable | None, table: tables.Table, total: Any) -> Any:
    values = columns.as_sympy(columns.evaluate(expr, *grid(table.scope, state.domains)))
    merged: dict[Any, Any] = {}
    for value, share in zip(values, shares(table, total), strict=True):
        if share != 0 or (variable and len(values) <= _SHOWN_ZEROS):
            value = finished(value) if share != 0 else value
            merged[value] = finished(merged[value] + share) if value in merged else share
    if variable and all(isinstance(own, Bernoulli) for own in variable.laws):
        return Bernoulli.unchecked(merged[sp.S.One])
    if variable and all(isinstance(own, Categorical) for own in variable.laws):
        return Categorical.unchecked(sp.ImmutableMatrix([merged.get(value, 0) for value in values]))
    return Finite.unchecked(sp.Tuple(*merged), sp.Tuple(*merged.values()))


def _from_terms(state: State, expr: Any, variable: Variable | None, nested: bool) -> Answer:
    short, uses = (state, []) if variable in state.informed else shortcut(state, expr.free_symbols)
    factors = joint.relevant_factors(short, expr.free_symbols)
    target, extra = (variable.unknown, []) if variable else _stand_in(short, expr)
    try:
        reduction = joint.reduce(short, factors + extra, target.symbols, nested)
        if not reduction.terms or 0 in reduction.constants:
            raise joint.zero_probability(short, factors)
        if target.symbol.is_Matrix:
            named = Named(*name_block(reduction.terms, target))
        elif nested:  # the total has to come from another order of integration
            total = sp.Mul(*joint.total(short, factors).constants) / sp.Mul(*reduction.constants)
            named = Named(unnamed([shape for shape, _ in shapes(reduction.terms, *target)], total), [])
        else:
            total = 1 / sp.Mul(*reduction.constants) if joint.is_normalised(short, factors) else None
            named = name(reduction.terms, *target, total)
    except DivergenceError as error:
        raise joint.improper(short, factors, error) from None
    except ImpossibleError:
        raise joint.zero_probability(short, factors) from None
    shown = variable.shown if variable else expr
    return Answer((), named.law, partial(densities.working, short, shown, target, reduction, named), uses)


def _stand_in(state: State, expr: Any) -> tuple[Unknown, list[Factor]]:
    """An unknown that equals `expr`, and the factor that says so."""
    variables = state.unknowns_in(expr.free_symbols)
    letter = spare_letter([*state.inputs, *state.unknowns, *expr.free_symbols])
    if expr.is_Matrix:
        if len(set(expr)) < len(expr) or any(
            entry not in state.unknowns or entry in state.domains or state.unknowns[entry].symbol != entry
            for entry in expr
        ):
            raise IntractableError(
                f"cannot name the joint distribution of {pretty(expr)}; ask about its entries"
            )
        return Unknown(expr, all(variable.discrete for variable in variables)), []
    if expr.func in (sp.floor, sp.ceiling) or all(
        variable.unknown.whole or variable.symbol in state.domains for variable in variables
    ):
        if not expr.is_integer:
            raise IntractableError(
                f"{pretty(expr)} takes infinitely many values that are not whole; ask for a probability or a mean"
            )
        d = sp.Dummy(letter, integer=True)
        return Unknown(d, True), [Factor([Case({}, [Term((), between(d, expr, expr))])])]
    d = sp.Dummy(letter, positive=True) if holds(Inequality(expr)) else sp.Dummy(letter, real=True)
    return Unknown(d), [
        Factor([Case({}, [Term((Atom(d - expr),), between(d, 0 if d.is_positive else -sp.oo, sp.oo))])])
    ]


def shortcut(state: State, symbols: Iterable[Any]) -> tuple[State, list[Derivation]]:
    """Yesterday's posterior as today's prior: the same answers for `symbols`, from a state with no data.

    That works when the data reach `symbols` only through unknowns that are independent of each other.
    """
    informed = {variable.name for variable in state.informed}
    names = {variable.name for variable in state.unknowns_in(symbols)}
    for variable in reversed(list(state.variables.values())):
        if variable.name in names - informed:
            names |= {owner(symbol) for symbol in variable.inputs if symbol in state.unknowns}
    frontier = tuple(name for name in state.variables if name in names & informed)
    if ("shortcut", frontier) not in state.cache:
        state.cache["shortcut", frontier] = _shortcut(state, [state.variables[name] for name in frontier])
    short = state.cache["shortcut", frontier]
    return (short, [law(state, state.variables[name].symbol) for name in frontier]) if short else (state, [])


def _shortcut(state: State, frontier: list[Variable]) -> State | None:
    if not frontier or any(variable.symbol in state.domains for variable in frontier):
        return None
    for group in joint.components(joint.all_factors(state), state.unknowns):
        if sum(factor.variable in frontier for factor in group) > 1:
            return None
    try:
        found = {
            v.name: Variable(v.symbol, (Branch(law(state, v.symbol).result, place=v.place),), state.given)
            for v in frontier
        }
    except IntractableError:
        return None
    informed = {variable.name for variable in state.informed}
    variables = {
        name: found.get(name, v)
        for name, v in state.variables.items()
        if name in found or name not in informed
    }
    return state.changed(variables=variables, events=())
