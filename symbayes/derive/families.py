"""A model's likelihood as an exponential family."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import sympy as sp

from symbayes.algebra.signs import Inequality, assuming
from symbayes.core.errors import SymbayesError, suggest
from symbayes.derive.answers import Answer, derivation
from symbayes.derive.state import State
from symbayes.derive.variables import Variable
from symbayes.distributions import conventions
from symbayes.distributions.exponential import working
from symbayes.distributions.exponential.family import ExponentialFamily
from symbayes.distributions.exponential.normaliser import Normaliser, Space
from symbayes.distributions.families.dirichlet import adding_up_to
from symbayes.distributions.marginals import Unknown
from symbayes.notation.parser import parse
from symbayes.notation.reader import name_key
from symbayes.working.derivation import Derivation

if TYPE_CHECKING:
    from symbayes.derive.posterior import Posterior


def space_of(variables: list[Variable]) -> Space:
    """Where the unknowns' priors let them lie."""
    region = []
    for variable in variables:
        law = variable.laws[0]
        if variable.law is None or hasattr(law, "table"):
            raise SymbayesError(
                f"a conjugate prior is for a parameter with a range of values, and {variable.name} has a table"
            )
        region += law.region(variable.symbol)
    return Space([variable.unknown for variable in variables], tuple(region))


def family_of(state: State, x: Variable, space: Space) -> ExponentialFamily:
    if x.law is None:
        raise SymbayesError(f"{x.name} has branches; an exponential family needs one formula")
    known = {symbol: value for symbol, value in state.known.items() if symbol in x.inputs}
    return ExponentialFamily.of_law(x.law.xreplace(known), x.symbol, space)


@derivation
def family(state: State, name: str) -> Answer:
    x = state.variables[name]
    if not (unknowns := state.unknowns_in(x.inputs)):
        raise SymbayesError(f"{name} depends on no unknown, so it has no conjugate prior")
    found = family_of(state, x, space_of(unknowns))
    return Answer(found.derivation().title, found, lambda: found.derivation().steps)


@derivation
def normaliser(state: State, theta: Any, phi: Any = None) -> Answer:
    variables = state.unknowns_in(theta.free_symbols)
    if not variables:
        raise SymbayesError("normaliser(…) needs an unknown variable of the model first")
    if phi is None:
        children = [
            v for v in state.variables.values() if v not in variables and v.inputs & theta.free_symbols
        ]
        if len(children) != 1:
            raise SymbayesError("say which φ is meant, as in normaliser(theta, phi = [-theta^2/2, theta])")
        found = family_of(state, children[0], space_of(variables)).normaliser
    else:
        found = Normaliser(phi.flat() if phi.is_Matrix else [phi], space_of(variables))
    found.require_conditions()
    return Answer(("The normaliser z(v)",), found.z, lambda: working.normaliser(found))


def conjugate(posterior: "Posterior", known: Iterable[str]) -> Derivation:
    """For the model's last variable. With no prior lines, each parameter ranges wherever the likelihood allows."""
    state = posterior.state
    *priors, x = state.variables.values()
    constants = {name_key(symbol.name): symbol for symbol in sorted(x.inputs, key=sp.default_sort_key)}
    fixed = {name_key(getattr(parse(name), "text", name)) for name in known}
    for name in fixed - set(constants):
        raise SymbayesError(f"the likelihood has no parameter '{name}'{suggest(name, constants)}")
    if priors:
        return posterior.family(x.symbol)
    thetas = [symbol for name, symbol in constants.items() if name not in fixed and not symbol.is_integer]
    if not thetas:
        raise SymbayesError("the likelihood has no unknown parameter")
    region = [fact for fact in posterior.facts if fact.expr.has(*thetas)] + [
        Inequality(theta, True) for theta in thetas if theta.is_positive
    ]
    block = next(
        (arg for arg in x.laws[0].args if getattr(arg, "is_Matrix", False) and set(arg) == set(thetas)), None
    )
    if block is not None and block.cols == 1:
        space = Space([Unknown(block)], adding_up_to(1, block) if x.discrete else ())
    else:
        space = Space([Unknown(theta) for theta in thetas], tuple(region))
    with (
        conventions.following(posterior.model.conventions),
        assuming(fact for fact in posterior.facts if fact not in region),
    ):
        return family_of(state, x, space).derivation()
