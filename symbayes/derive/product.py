"""The joint density as a product: one factor for each variable's law, and one for each variable's data."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import sympy as sp

from symbayes.algebra.signs import assuming, require, varies
from symbayes.algebra.terms import Term, multiply, substitute
from symbayes.core.errors import IntractableError, SymbayesError, located
from symbayes.core.numbers import from_flint
from symbayes.derive import likelihood
from symbayes.derive.data import Counts, Draws, Summary, Supposed, Value
from symbayes.derive.factors import Case, Factor
from symbayes.derive.samples import Rows, Sample, Summarised
from symbayes.derive.state import Assignment, State, is_improper
from symbayes.derive.statements import owner
from symbayes.derive.variables import Variable
from symbayes.distributions.finite import Finite
from symbayes.distributions.naming import ImpossibleError
from symbayes.notation.unicode import pretty


def factors_of(state: State, variables: Iterable[Variable]) -> list[Factor]:
    found = []
    for variable in variables:
        if (key := ("factors", variable.name)) not in state.cache:
            observation = state.data.get(variable.symbol)
            with (
                located(observation.place if observation else variable.place),
                assuming(unknowns=state.unknowns),
            ):
                state.cache[key] = (
                    list(_of_data(state, variable)) if observation else [_of_law(state, variable)]
                )
        found += state.cache[key]
    return found


def _of_law(state: State, variable: Variable) -> Factor:
    x = variable.symbol
    _refuse_rows(state, variable, "is not observed")
    cases, tabled = [], x in state.domains and all(_has_fixed_table(law) for law in variable.laws)
    whole = x in state.domains or variable.unknown.whole
    if variable.discrete and not whole and not all(isinstance(law, Finite) for law in variable.laws):
        raise IntractableError(f"{variable.name} cannot be a count in one branch and a fraction in another")
    for when, active in state.cases(variable, {}):
        values = {**state.known, **when}
        if tabled:
            by_value: dict[Any, list[Term]] = {}
            for branch, where in active:
                for value, p in branch.law.table.items():
                    own = [Term((p,))] if p.is_Number else substitute([Term(sp.Mul.make_args(p))], values)
                    by_value.setdefault(value, []).extend(own if where == [Term()] else multiply(own, where))
            cases += [Case({**when, x: value}, terms) for value, terms in by_value.items()]
        else:
            each = (
                multiply(substitute(_terms(branch.law, x, whole), values), where) for branch, where in active
            )
            cases.append(Case(when, [term for terms in each for term in terms]))
    return Factor(cases, variable)


def _has_fixed_table(law: Any) -> bool:
    return hasattr(law, "table") and not any(value.free_symbols for value in law.table)


def _terms(law: Any, x: Any, whole: bool) -> list[Term]:
    if isinstance(law, Finite):
        return law.atoms_at(x, whole)
    return law.raw_terms(x) if is_improper(law) else law.terms(x)


def _refuse_rows(state: State, variable: Variable, because: str) -> None:
    """Only a list of draws can depend on something that has many values, and then only on another list."""
    y = variable.name
    for symbol in sorted(variable.inputs, key=str):
        if (x := owner(symbol)) in state.samples and (because or symbol not in state.rows):
            raise SymbayesError(
                f"{y} {because or 'is listed'}, but depends on {x}, which has many values; "
                f"list one {y} for each {x}, or ask for next({y}, {x} = …)"
            )


def _of_data(state: State, variable: Variable) -> Iterator[Factor]:
    x, observation = variable.symbol, state.data[variable.symbol]
    if any(map(is_improper, variable.laws)) and not isinstance(observation, Supposed):
        raise SymbayesError(
            f"{variable.name} is observed, so its density must have a finite total", variable.place
        )
    _refuse_rows(state, variable, "" if isinstance(observation, Draws) else "has no list of draws")
    samples: list[Sample] = []
    points = _observed_points(state, variable)

    def whole(law: Any) -> list[Term]:
        match observation:
            case Value(value=value):
                return (
                    substitute(law.raw_terms(x), {x: value})
                    if is_improper(law)
                    else likelihood.of_one(law, x, value)
                )
            case Counts(counts=counts):
                return likelihood.of_counts(law, x, counts)
        assert isinstance(observation, Summary)
        support = () if isinstance(law, Finite) else tuple(c for c in law.region(x) if not varies(c.expr))
        samples.append(Summarised(x, variable.name, observation.statistics, support))
        return likelihood.of_sample(law, x, samples[-1])

    groups = (
        _row_groups(state, variable, observation, samples)
        if isinstance(observation, Draws)
        else [({}, whole)]
    )
    for row, terms_under in groups:
        cases, found = [], {}
        for when, active in state.cases(variable, row):
            if not active and not when and row:
                raise SymbayesError(
                    f"no branch of {variable.name} covers {', '.join(f'{s} = {pretty(v)}' for s, v in row.items())}"
                )
            terms = []
            for branch, where in active:
                if id(branch) not in found:
                    fixed = {s: v for s, v in state.known.items() if s in variable.inputs}
                    law = branch.law.xreplace(fixed) if fixed else branch.law
                    found[id(branch)] = terms_under(law) if points <= likelihood.points_of(law) else []
                own = found[id(branch)]
                terms += multiply(substitute(own, dict(when)) if when else own, where)
            cases.append(Case(when, terms))
        yield _checked(state, Factor(cases, variable, samples))


def _observed_points(state: State, variable: Variable) -> set[Any]:
    """The draws that some branch gives weight to as single points. Beside that, a density there counts for nothing."""
    points = {point for law in variable.laws for point in likelihood.points_of(law)}
    if any(not parent.discrete for point in points for parent in state.unknowns_in(point.free_symbols)):
        raise IntractableError(
            f"{variable.name} is a choice among continuous unknowns, so it cannot be observed"
        )
    if variable.discrete or not points:
        return set()
    observation = state.data[variable.symbol]
    if isinstance(observation, Draws):
        return points & {
            from_flint(v) for i, v in enumerate(observation.values) if i not in observation.censored
        }
    return points & {getattr(observation, "value", None)}


def _row_groups(
    state: State, variable: Variable, draws: Draws, samples: list[Sample]
) -> Iterator[tuple[Assignment, Any]]:
    """The rows, grouped by the values that pick a branch, each group with its likelihood under a law."""
    x, count = variable.symbol, len(draws.values)
    covariates = [symbol for symbol in state.rows if symbol in variable.inputs]
    for symbol in covariates:
        source = state.data.get(symbol)
        if len(state.rows[symbol]) != count:
            raise SymbayesError(
                f"{variable.name} has {count} draws, but {owner(symbol)} has {len(state.rows[symbol])} values"
            )
        if isinstance(source, Draws) and source.censored:
            raise SymbayesError(
                f"{variable.name} depends on {symbol}, so no value of {symbol} can be censored"
            )
    if not count:
        return
    table = {symbol: state.rows[symbol] for symbol in (*variable.unknown.symbols, *covariates)}
    selectors = [
        symbol for symbol in covariates if any(symbol in branch.selectors for branch in variable.branches)
    ]
    groups: dict[Any, Any] = {} if selectors or draws.censored else {(): None}
    for index in range(count) if not groups else ():
        groups.setdefault(tuple(table[symbol][index] for symbol in selectors), []).append(index)
    for values, indices in groups.items():

        def terms_under(law: Any, indices: list[int] | None = indices) -> list[Term]:
            exact = None if indices is None else [i for i in indices if i not in draws.censored]
            samples.append(
                Rows(
                    table if exact is None else {s: [column[i] for i in exact] for s, column in table.items()}
                )
            )
            limits = Counter(
                (draws.censored[i], *(table[s][i] for s in covariates))
                for i in indices or ()
                if i in draws.censored
            )
            censored = (
                likelihood.of_censored(
                    law.xreplace(dict(zip(covariates, map(from_flint, row), strict=True))), x, event, times
                )
                for (event, *row), times in limits.items()
            )
            return multiply(likelihood.of_sample(law, x, samples[-1]), *censored)

        yield dict(zip(selectors, map(from_flint, values), strict=True)), terms_under


def _checked(state: State, factor: Factor) -> Factor:
    """Refuse data that no value of the unknowns allows, and state what symbolic data must satisfy."""
    assert factor.variable is not None
    cases = [Case(when, [term for term in terms if 0 not in term.factors]) for when, terms in factor.cases]
    terms = [term for _, own in cases for term in own]
    if not terms:
        raise impossible(state, factor.variable)
    if any(part.has(sp.zoo, sp.nan) for term in terms for part in term.factors):
        raise SymbayesError(f"the density of {factor.variable.name} is infinite or undefined at its data")
    shared = [c for c in terms[0].region if not varies(c.expr) and all(c in term.region for term in terms)]
    for condition in shared:
        require(condition, impossible(state, factor.variable))
    factor.cases = [
        Case(when, [Term(t.factors, tuple(c for c in t.region if c not in shared)) for t in own])
        for when, own in cases
    ]
    return factor


def impossible(state: State, variable: Variable) -> ImpossibleError:
    """Names the draw at fault, if one alone is."""
    observation, law = state.data[variable.symbol], variable.law
    values = (
        [observation.value] if isinstance(observation, Value) else list(getattr(observation, "counts", ()))
    )
    if isinstance(observation, Draws):
        values = list(
            map(
                from_flint,
                dict.fromkeys(v for i, v in enumerate(observation.values) if i not in observation.censored),
            )
        )
    for value in values[:1000]:
        if (
            not any(likelihood.of_one(law, variable.symbol, value) for law in variable.laws)
            or len(values) == 1
        ):
            under = (
                f"{pretty(variable.shown)} ~ {pretty(law)}"
                if law is not None
                else f"every branch of {variable.name}"
            )
            return ImpossibleError(
                f"{variable.name} = {pretty(value)} is impossible under {under}", observation.place
            )
    return ImpossibleError(f"the data for {variable.name} are impossible under the model", observation.place)
