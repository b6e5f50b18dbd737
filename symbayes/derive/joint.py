"""The engine: the joint density with all unknowns but some summed or integrated out."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import sympy as sp

from symbayes.algebra.signs import assuming
from symbayes.algebra.terms import KINKS, Term, between, multiply
from symbayes.core.errors import DivergenceError, ImproperError, IntractableError, SymbayesError
from symbayes.core.numbers import from_flint
from symbayes.derive import tables
from symbayes.derive.factors import Case, Factor, of_event
from symbayes.derive.product import factors_of, impossible
from symbayes.derive.state import Assignment, State, is_improper
from symbayes.derive.tables import Table
from symbayes.distributions.elimination import value_of
from symbayes.distributions.marginals import Log, integrate_out
from symbayes.distributions.naming import ImpossibleError
from symbayes.notation.unicode import pretty

_FEW = 16  # values of a listed unknown that are taken one at a time through an integral


@dataclass
class Reduction:
    """What is left: Π `constants`, times `table` for kept listed unknowns or `terms` for other kept ones.

    `integrals` and `sums` record the work, for the steps to show.
    """

    factors: list[Factor]
    constants: list[Any] = field(default_factory=list)
    table: Table | None = None
    terms: list[Term] = field(default_factory=list)
    integrals: list[tuple[Assignment, Log]] = field(default_factory=list)
    sums: list[tuple[Any, Table]] = field(default_factory=list)


def components(factors: Iterable[Factor], through: Any) -> list[list[Factor]]:
    """The factors, in groups that share no variable. `through` maps each symbol that links them to its variable."""
    factors = list(factors)
    groups: list[tuple[set[str], list[Factor]]] = []
    for factor in factors:
        names = {through[symbol].name for symbol in factor.symbols if symbol in through}
        if factor.variable and factor.variable.unknown.symbols[0] in through:
            names.add(factor.variable.name)
        touching = [group for group in groups if not names.isdisjoint(group[0])]
        merged = (
            names.union(*(group[0] for group in touching)),
            [*(f for group in touching for f in group[1]), factor],
        )
        groups = [*(group for group in groups if names.isdisjoint(group[0])), merged]
    return [sorted(group, key=factors.index) for _, group in groups]


def all_factors(state: State, symbols: Iterable[Any] = ()) -> list[Factor]:
    """Those of the data, of `symbols`, and of all that they depend on. Any other variable sums to 1."""
    if "events" not in state.cache:
        state.cache["events"] = [replace(of_event(state, event), event=event) for event in state.events]
    return [
        *factors_of(state, state.ancestry([*state.informed, *state.unknowns_in(symbols)])),
        *state.cache["events"],
    ]


def relevant_factors(state: State, symbols: Iterable[Any]) -> list[Factor]:
    """The factors that bear on `symbols`. The others cancel, provided that their data are possible."""
    symbols = set(symbols)
    link = Factor([Case({}, [Term(tuple(symbols))])])
    relevant = []
    for group in components([*all_factors(state, symbols), link], state.unknowns):
        if link in group:
            relevant = group[:-1]
        elif (key := ("possible", *group)) not in state.cache:
            try:
                state.cache[key] = total(state, group)
            except IntractableError:
                state.cache[key] = None
    return relevant


def is_normalised(state: State, factors: list[Factor]) -> bool:
    """With no data and no improper prior, the factors integrate to 1."""
    laws = (law for factor in factors if factor.variable for law in factor.variable.laws)
    return not state.informed and not any(map(is_improper, laws))


def total(state: State, factors: list[Factor]) -> Reduction:
    """The integral of prior × likelihood, which has to be positive and finite."""
    if (key := ("total", *factors)) not in state.cache:
        try:
            found = reduce(state, factors)
        except DivergenceError as error:
            raise improper(state, factors, error) from None
        if 0 in found.constants:
            raise zero_probability(state, factors)
        state.cache[key] = found
    return state.cache[key]


def improper(state: State, factors: list[Factor], error: SymbayesError) -> SymbayesError:
    variables = [factor.variable for factor in factors if factor.variable]
    culprit = next((variable for variable in variables if any(map(is_improper, variable.laws))), None)
    what = "posterior" if any(variable.symbol in state.data for variable in variables) else "prior"
    return ImproperError(f"the {what} is improper: {error.cause}", culprit and culprit.place)


def zero_probability(state: State, factors: list[Factor]) -> SymbayesError:
    observed = [
        factor.variable for factor in factors if factor.variable and factor.variable.symbol in state.data
    ]
    if state.events or not observed:
        return ImpossibleError(f"the condition {', '.join(map(pretty, state.given))} has probability zero")
    if len({variable.name for variable in observed}) == 1:
        return impossible(state, observed[0])
    names = " and ".join(dict.fromkeys(variable.name for variable in observed))
    return ImpossibleError(
        f"the data for {names} are impossible together", state.data[observed[-1].symbol].place
    )


def reduce(state: State, factors: list[Factor], keep: Iterable[Any] = (), nested: bool = False) -> Reduction:
    """Remove every unknown but the symbols in `keep`, which are all listed or all not."""
    keep = list(keep)
    result, kept_group, listed = Reduction(factors), None, []
    unlisted = {
        symbol: variable for symbol, variable in state.unknowns.items() if symbol not in state.domains
    }
    for group in components([_without_constants(state, f, result.constants) for f in factors], unlisted):
        symbols = set().union(*(factor.symbols for factor in group))
        owners = [
            factor.variable
            for factor in group
            if factor.variable and factor.variable.unknown.symbols[0] in unlisted
        ]
        if any(
            symbol in keep for variable in owners for symbol in variable.unknown.symbols
        ) or not symbols.isdisjoint(set(keep) - set(state.domains)):
            kept_group = [*(kept_group or ()), *group]
        else:
            listed += [_integrated(state, group, result)] if owners else group
    for factor in [factor for factor in listed if not state.listed(factor.symbols)]:
        result.constants += sp.Mul.make_args(value_of(factor.at({})))
        listed.remove(factor)
    selectors = state.listed(s for factor in kept_group for s in factor.symbols) if kept_group else keep
    weights = tables.summed_out(
        [tables.tabulate(f, state.domains) for f in listed], selectors, state.domains, result.sums
    )
    if kept_group:
        for when, weight in zip(state.assignments(selectors), map(from_flint, weights.values), strict=True):
            if weight != 0:
                terms = _integral(state, kept_group, when, result, keep, nested)
                result.terms += multiply([Term((weight,))], terms) if weight != 1 else terms
    elif keep:
        result.table = weights
    else:
        result.constants.append(tables.total(weights))
    return result


def _without_constants(state: State, factor: Factor, constants: list[Any]) -> Factor:
    """What every term of a factor has, and no unknown enters, is set aside unevaluated: it often cancels."""
    if factor.split is None:
        first, *others = [term.factors for _, terms in factor.cases for term in terms] or [()]
        common = [
            part
            for part in first
            if state.unknowns.keys().isdisjoint(part.free_symbols)
            and all(other.count(part) == first.count(part) for other in others)
        ]
        factor.split = common, factor.without(common) if common else factor
    common, rest = factor.split
    constants += common
    return rest


def _integrated(state: State, group: list[Factor], result: Reduction) -> Factor:
    """A group with its unlisted unknowns gone. A listed one with many whole values stays symbolic if it can."""
    listed = state.listed(symbol for factor in group for symbol in factor.symbols)
    parts = (part for f in group for _, terms in f.cases for term in terms for part in term.factors)
    kinks = [kink for part in parts for kink in part.atoms(*KINKS)] if listed else []
    selecting = set().union(*(factor.selectors for factor in group), *(kink.free_symbols for kink in kinks))
    symbolic = [s for s in listed if s not in selecting and s.is_integer and len(state.domains[s]) > _FEW]
    if symbolic:
        facts = [
            c for s in symbolic for c in between(s, *(from_flint(f(state.domains[s])) for f in (min, max)))
        ]
        mark = len(result.integrals)
        try:
            with assuming(facts, symbolic):
                cases = state.assignments(s for s in listed if s not in symbolic)
                return Factor([Case(when, _integral(state, group, when, result)) for when in cases])
        except (IntractableError, DivergenceError):
            del result.integrals[mark:]
    return Factor([Case(when, _integral(state, group, when, result)) for when in state.assignments(listed)])


def _integral(
    state: State,
    group: list[Factor],
    when: Assignment,
    result: Reduction,
    keep: Iterable[Any] = (),
    nested: bool = False,
) -> list[Term]:
    variables = [f.variable for f in reversed(group) if f.variable and f.variable.symbol not in state.data]
    unknowns = [
        v.unknown
        for v in variables
        if v.symbol not in state.domains and not set(keep) & set(v.unknown.symbols)
    ]
    log: Log = []
    result.integrals.append((when, log))
    with assuming(unknowns=keep):
        return integrate_out(multiply(*(factor.at(when) for factor in group)), unknowns, log, nested)
