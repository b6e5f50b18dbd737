"""A problem as it would be with something changed: another prior, a misread parameter, fewer data."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import sympy as sp

from symbayes.algebra.columns import as_sympy
from symbayes.derive.data import Counts, Draws, Summary, Value
from symbayes.derive.state import State
from symbayes.derive.statements import Branch
from symbayes.derive.variables import Variable
from symbayes.distributions import families
from symbayes.distributions.density import Density, Mass
from symbayes.distributions.equality import listed_values
from symbayes.distributions.finite import Finite
from symbayes.distributions.univariate import Univariate

Change = Callable[[Any], Any | None]  # of a law; None where it does not apply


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
        match state.data[variable.symbol]:
            case Draws(values=values, censored=censored) if len(values) > 1 and not censored:
                draws = as_sympy(values)
                singles = [
                    draws[-1],
                    draws[0],
                    *([] if variable.discrete else [sum(draws[1:], draws[0]) / len(draws)]),
                ]
            case Summary(statistics={"mean": mean}) if not variable.discrete:
                singles = [mean]
            case _:
                singles = []
        yield from (
            replace(state, data={**state.data, variable.symbol: Value(one)}) for one in dict.fromkeys(singles)
        )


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


def on_spread(function: Callable[[Any], Any]) -> Change:
    """`function` applied to a normal's variance."""
    return lambda law: law.func(law.args[0], function(law.args[1])) if type(law) is families.Normal else None


def inverted_covariance(law: Any) -> Any | None:
    return law.func(law.mean(), law.cov().inv()) if type(law) is families.MultivariateNormal else None


def inverted_rate(law: Any) -> Any | None:
    has_rate = type(law) in (families.Gamma, families.Exponential, families.InverseGamma)
    return law.func(*law.args[:-1], 1 / law.args[-1]) if has_rate else None


def exponents(law: Any) -> Any | None:
    """The law whose parameters are the exponents in this one's kernel."""
    match type(law), law.args:
        case families.Beta, (a, b):
            return law.func(a - 1, b - 1)
        case families.Gamma, (shape, rate):
            return law.func(shape - 1, rate)
        case families.InverseGamma, (shape, scale):
            return law.func(shape + 1, scale)
        case families.Dirichlet, (alphas,):
            return law.func(alphas.applyfunc(lambda alpha: alpha - 1))
    return None


def swapped(law: Any) -> Any | None:
    return (
        law.func(*law.args[::-1])
        if type(law) in (families.Beta, families.Gamma, families.InverseGamma)
        else None
    )


def knowing(state: State, variable: Variable, value: Any) -> State:
    """`variable` as a constant with that value."""
    variables = {name: other for name, other in state.variables.items() if name != variable.name}
    return replace(state, variables=variables, data={**state.data, variable.symbol: Value(value)})


def known_parameters(law: Any, state: State) -> list[Any]:
    return [value.xreplace(state.known) for value in law.args]
