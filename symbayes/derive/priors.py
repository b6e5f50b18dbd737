"""Laws that have to be worked out before use: the user's own densities, and Jeffreys' prior."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import sympy as sp

from symbayes.algebra.factoring import factored
from symbayes.algebra.polynomials import depends
from symbayes.algebra.ranges import ranges
from symbayes.algebra.shapes import Shape
from symbayes.algebra.signs import assuming
from symbayes.algebra.terms import Term, between, multiply, smooth
from symbayes.algebra.tidy import neat
from symbayes.core.errors import DivergenceError, IntractableError, SymbayesError, located
from symbayes.derive.data import Draws
from symbayes.derive.samples import Rows
from symbayes.derive.state import State
from symbayes.derive.validation import facts_about
from symbayes.derive.variables import Variable
from symbayes.distributions.density import Density, Jeffreys
from symbayes.distributions.elimination import eliminate, value_of
from symbayes.distributions.families import Multinomial
from symbayes.distributions.multivariate import Multivariate
from symbayes.distributions.naming import name
from symbayes.notation.display import applied
from symbayes.working.steps import Chain, Step, note, words


def with_variable(state: State, variable: Variable) -> State:
    return state.changed(variables={**state.variables, variable.name: variable})


def worked_out(state: State) -> State:
    """Jeffreys' prior needs its range first, then the densities that use it, and only then its formula."""
    pending = [variable for variable in state.variables.values() if variable.laws[0] == Jeffreys.unchecked()]
    for variable in pending:
        with located(variable.place):
            state = with_variable(
                state,
                _with_law(
                    variable,
                    Density.of_pieces([(sp.S.One, *_range(state, variable))], variable.symbol, sp.oo),
                ),
            )
    for variable in list(state.variables.values()):
        if variable not in pending and any(
            not hasattr(law, "table") and law.has(Density) for law in variable.laws
        ):
            state = with_variable(state, replace(variable, branches=tuple(_normalised(state, variable))))
    for variable in pending:
        with located(variable.place):
            state = with_variable(state, _jeffreys(state, state.variables[variable.name]))
    return state


def _with_law(variable: Variable, law: Any) -> Variable:
    return replace(variable, branches=(replace(variable.branches[0], law=law),))


def _normalised(state: State, variable: Variable) -> Iterator[Any]:
    for branch in variable.branches:
        with located(branch.place), assuming(facts_about(state, variable, branch.when), state.unknowns):
            law = branch.law
            yield replace(branch, law=law.xreplace({own: own.normalised() for own in law.atoms(Density)}))


def _children(state: State, variable: Variable) -> list[Variable]:
    """The draws that Jeffreys' prior is for: those that were observed, or else all."""
    children = [child for child in state.variables.values() if variable.symbol in child.inputs]
    if not children or len(variable.branches) > 1 or any(child.law is None for child in children):
        raise SymbayesError(
            f"Jeffreys() needs a draw that depends on {variable.name}, and neither may have branches"
        )
    return [child for child in children if child.symbol in state.data] or children


def _range(state: State, variable: Variable) -> tuple[Any, Any]:
    """The values for which the draws' parameters make sense."""
    theta = variable.symbol
    conditions = [
        c.at(state.known) for child in _children(state, variable) for c, _ in child.laws[0].conditions()
    ]
    own = tuple(c for c in conditions if c.expr.free_symbols == {theta}) + between(
        theta, 0 if theta.is_positive else -sp.oo, sp.oo
    )
    found = ranges(own, theta, whole=False)
    if not found:
        raise SymbayesError(f"no value of {variable.name} suits the draws that depend on it")
    return found[-1][:2]


def _jeffreys(state: State, variable: Variable) -> Variable:
    theta, (low, high) = variable.symbol, variable.laws[0].support()
    found = []
    for child in _children(state, variable):
        with assuming(facts_about(state, child, {}), state.unknowns):
            found.append(
                (
                    child,
                    *_information(child, theta, {s: v for s, v in state.known.items() if s in child.inputs}),
                )
            )
    information = neat(sp.Add(*(_over_draws(state, child, each, len(found)) for child, _, each in found)))
    if information == 0:
        raise SymbayesError(
            f"the draws have no Fisher information about {variable.name}, so Jeffreys() is undefined"
        )
    kernel = Shape.of([sp.sqrt(factored(information))], theta, low, high).kernel
    if any(symbol in state.unknowns for symbol in kernel.free_symbols - {theta}):
        raise IntractableError(
            f"Jeffreys' prior for {variable.name} depends on another unknown; write it with density(…)"
        )
    try:
        law = name([Term((kernel,), between(theta, low, high))], theta, whole=False).law
    except DivergenceError:
        law = Density.of_pieces([(kernel, low, high)], theta, sp.oo)

    def origin() -> Iterator[Step]:
        fixed = " Any other parameter is held fixed." * (len(state.unknowns) > 1 + len(found))
        yield note("jeffreys", "Jeffreys' prior is the square root of the Fisher information." + fixed)
        for child, score, each in found:
            chain = Chain(applied("I", theta), where=[c.relation() for c in between(theta, low, high)])
            yield from chain.equals(
                applied("E", score**2, given=[theta]),
                "fisher",
                words("the mean squared score of {}", child.shown),
            ).equals(each)
        chain = Chain(applied("p", theta), [theta], [c.relation() for c in between(theta, low, high)])
        yield from chain.then("∝", sp.sqrt(information), "jeffreys").then("∝", kernel, "drop-constants")

    return replace(_with_law(variable, law), origin=origin)


def _information(child: Variable, theta: Any, known: dict[Any, Any]) -> tuple[Any, Any]:
    """The score of one draw, and the mean of its square."""
    law, x = child.laws[0].xreplace(known), child.symbol
    if isinstance(law, Multinomial):
        return sum(count * p.diff(theta) / p for count, p in zip(x, law.p, strict=True)), neat(
            law.n * sum(p.diff(theta) ** 2 / p for p in law.p)
        )
    if isinstance(law, Multivariate):
        raise IntractableError("Jeffreys() needs draws of one number, or multinomial counts")
    if hasattr(law, "table"):
        score = (
            sp.log(law.density(x)).diff(theta)
            if not getattr(law, "has_labels", False)
            else applied("score", x)
        )
        return neat(score), neat(sum(p.diff(theta) ** 2 / p for p in law.table.values() if p != 0))
    terms = law.terms(x)
    if len({term.region for term in terms}) < len(terms):
        terms = [Term((law.density(x),), terms[0].region)]
    pieces = [piece for term in terms for piece in smooth(term, [x, theta])]
    scores = [
        sp.Add(*(sp.powsimp(f.diff(theta) / f) for f in piece.factors if depends(f, [theta])))
        for piece in pieces
    ]
    weighted = [
        term
        for piece, score in zip(pieces, scores, strict=True)
        for term in multiply([piece], [Term((score**2,))])
    ]
    return scores[0], neat(value_of(eliminate(weighted, x, law.discrete)))


def _over_draws(state: State, child: Variable, each: Any, kinds: int) -> Any:
    """The information in all of a child's draws, up to a constant if they are the only kind."""
    observation = state.data.get(child.symbol)
    rows = {symbol: column for symbol, column in state.rows.items() if each.has(symbol)}
    if rows:
        return Rows(rows).sum(each)
    if kinds == 1 or observation is None:
        return each
    counts = getattr(observation, "counts", {0: getattr(observation, "statistics", {}).get("n", 1)})
    return each * (len(observation.values) if isinstance(observation, Draws) else sum(counts.values()))
