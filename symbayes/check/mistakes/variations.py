"""A problem as it would be with something changed: another prior, a misread parameter, fewer data."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import sympy as sp

from symbayes.algebra.columns import as_column, as_sympy
from symbayes.check.mistakes.changes import Change
from symbayes.derive.data import CENSORED, Counts, Draws, Observation, Summary, Value
from symbayes.derive.state import State
from symbayes.derive.statements import Branch
from symbayes.derive.variables import Variable
from symbayes.distributions import families
from symbayes.distributions.density import Density, Mass
from symbayes.distributions.equality import listed_values
from symbayes.distributions.finite import Finite
from symbayes.distributions.univariate import Univariate


def hidden(state: State) -> list[Variable]:
    """The unobserved variables that the data bear on, or with no data, those that others depend on."""
    parents = state.unknowns_in(symbol for variable in state.variables.values() for symbol in variable.inputs)
    return [variable for variable in state.informed if variable.symbol not in state.data] or parents


def with_law(state: State, variable: Variable, law: Any) -> State:
    return replace(
        state, variables={**state.variables, variable.name: Variable(variable.symbol, (Branch(law),))}
    )


def believing(state: State, variable: Variable, law: Any) -> State:
    """No data, and `law` in their place as all that is known of `variable`."""
    return with_law(state.unconditioned(), variable, law)


def with_flat_priors(state: State) -> Iterator[State]:
    """Each prior made flat in turn, and then all of them."""
    roots = [v for v in hidden(state) if v.law is not None and not state.unknowns_in(v.inputs)]
    every = state
    for variable in roots:
        if (law := _flat(variable.law, variable.symbol)) is not None:
            yield with_law(state, variable, law)
            every = with_law(every, variable, law)
    if len(roots) > 1:
        yield every


def _flat(law: Any, x: Any) -> Any | None:
    if isinstance(law, families.Dirichlet):
        return families.Dirichlet(*[1] * law.shape[0])
    if not isinstance(law, Univariate):
        return None
    if values := listed_values(law):
        return Finite(values)
    low, high = law.support()
    if low.is_finite and high.is_finite:
        return (families.DiscreteUniform if law.discrete else families.Uniform)(low, high)
    return (Mass if law.discrete else Density)(1, x, low, high)


def misread(state: State, change: Change) -> Iterator[State]:
    """`change` made to the laws of each variable that it applies to, and then of all of them."""
    changed = {}
    for name, variable in state.variables.items():
        branches = tuple(
            replace(branch, law=change(branch.law) or branch.law) for branch in variable.branches
        )
        if any(new.law != old.law for new, old in zip(branches, variable.branches, strict=True)):
            changed[name] = Variable(variable.symbol, branches)
            yield replace(state, variables={**state.variables, name: changed[name]})
    if len(changed) > 1:
        yield replace(state, variables={**state.variables, **changed})


def with_one_observation(state: State) -> Iterator[State]:
    """A sample's mean taken as a single draw, or only its last or its first draw."""
    for variable in state.observed:
        ends, means = [], []
        match state.data[variable.symbol]:
            case Draws(values=values, censored=censored) if len(values) > 1 and not censored:
                draws = as_sympy(values)
                ends, means = (
                    [draws[-1], draws[0]],
                    [] if variable.discrete else [sum(draws[1:], draws[0]) / len(draws)],
                )
            case Summary(statistics={"mean": mean}) if not variable.discrete:
                means = [mean]
        yield from (_with_data(state, variable, Value(one)) for one in dict.fromkeys(ends + means))


def uncensored(state: State) -> Iterator[State]:
    """Censored draws taken as seen at their bounds, or left out."""
    for variable in state.observed:
        if isinstance(draws := state.data[variable.symbol], Draws) and draws.censored:
            values = list(enumerate(as_sympy(draws.values)))
            bounds = {
                row: next(s for s in event.args if s != CENSORED) for row, event in draws.censored.items()
            }
            for kept in (
                [bounds.get(row, x) for row, x in values],
                [x for row, x in values if row not in bounds],
            ):
                yield _with_data(state, variable, Draws(as_column(kept)))


def _with_data(state: State, variable: Variable, observation: Observation) -> State:
    return replace(state, data={**state.data, variable.symbol: observation})


def sizes(state: State) -> Iterator[Any]:
    """Of each sample."""
    for variable in state.observed:
        match state.data[variable.symbol]:
            case Draws(values=values):
                yield sp.Integer(len(values))
            case Summary(statistics={"n": n}):
                yield n


def orderings(state: State) -> Any:
    """The binomial and multinomial coefficients that the evidence holds."""
    count = sp.S.One
    for variable in state.observed:
        match state.data[variable.symbol]:
            case Counts(counts=counts):
                count *= sp.factorial(sum(counts.values())) / sp.Mul(*map(sp.factorial, counts.values()))
            case Value(value=value) if all(type(law) is families.Binomial for law in variable.laws):
                count *= sp.binomial(variable.laws[0].args[0].xreplace(state.known), value)
    return count


def knowing(state: State, variable: Variable, value: Any) -> State:
    """`variable` as a constant with that value."""
    variables = {name: other for name, other in state.variables.items() if name != variable.name}
    return _with_data(replace(state, variables=variables), variable, Value(value))
