"""Decision rules as functions of data that are not yet seen, with their risk and Bayes risk."""

from collections.abc import Callable
from math import comb
from typing import Any

import sympy as sp

from symbayes.algebra import columns
from symbayes.algebra.polynomials import ONE, separate
from symbayes.algebra.signs import Inequality, assuming, recording, require
from symbayes.algebra.terms import KINKS, regions
from symbayes.core.errors import IntractableError, SymbayesError
from symbayes.derive import decisions, queries
from symbayes.derive.answers import Answer, derivation
from symbayes.derive.data import Counts, Draws, Summary, Value
from symbayes.derive.decisions import Loss
from symbayes.derive.samples import Statistic
from symbayes.derive.state import State
from symbayes.derive.variables import Variable
from symbayes.distributions.elimination import finished
from symbayes.distributions.finite import Finite
from symbayes.distributions.naming import ImpossibleError
from symbayes.notation.display import Verbatim, applied, equation
from symbayes.notation.unicode import pretty
from symbayes.working.derivation import Derivation
from symbayes.working.steps import Chain, Table, words

Losses = tuple[tuple[Any, Any], ...]  # each action with its loss


def best_action(state: State, theta: Any, loss: Loss | Losses) -> Derivation:
    if not isinstance(loss, Loss):
        return decisions.decide(state, loss)
    return (
        decisions.standard_estimate(state, theta, loss.name)
        if loss.name
        else decisions.estimate(state, theta, loss)
    )


def _unseen(state: State, x: Variable) -> State:
    given = tuple(part for part in state.given if not part.has(x.symbol) and not isinstance(part, Verbatim))
    data = {symbol: value for symbol, value in state.data.items() if symbol != x.symbol}
    return state.changed(
        data=data, given=given or ((Verbatim("data"),) if len(state.observed) > (x in state.observed) else ())
    )


def _seen(state: State, symbol: Any, observation: Any, shown: Any) -> State:
    return state.changed(data={**state.data, symbol: observation}, given=(*state.given, shown))


def sample_size(state: State, x: Variable) -> Any | None:
    """The rule is for as many draws as the data have."""
    match state.data.get(x.symbol):
        case Draws(values=values):
            return sp.Integer(len(values))
        case Summary(statistics=statistics):
            return statistics["n"]
        case Counts(counts=counts):
            return sp.Add(*counts.values())
    return None


@derivation
def bayes_rule(state: State, theta: Any, name: str, loss: Loss | Losses) -> Answer:
    if not state.unknowns_in(theta.free_symbols) and isinstance(loss, Loss):
        raise SymbayesError(f"a rule estimates an unknown, and {pretty(theta)} is none")
    x, before = state.variables[name], _unseen(state, state.variables[name])
    size, title, subject = (
        sample_size(state, x),
        words("Bayes rule from {}", x.shown),
        applied("delta", x.shown),
    )
    values = _few_values(before, x)
    is_smooth = isinstance(loss, Loss) and not loss.formula.has(*KINKS) and theta not in state.domains
    if (
        size is not None
        or values is None
        or (is_smooth and not any(isinstance(law, Finite) for law in x.laws))
    ):
        observation = Value(x.symbol) if size is None else Summary({"n": size})
        with assuming(_own_limits(state, x) if size is None else ()), recording():
            source = best_action(_seen(before, x.symbol, observation, x.shown), theta, loss)
        return Answer(
            title,
            source.result,
            lambda: Chain(subject).equals(source.result, "decision-rule"),
            [source],
            source.conditions,
        )
    actions = {}
    for value in values:
        try:
            actions[value] = best_action(
                _seen(before, x.symbol, Value(value), equation(x.shown, value)), theta, loss
            ).result
        except ImpossibleError:
            continue
    rule = sp.Piecewise(*((action, sp.Eq(x.symbol, value)) for value, action in actions.items()))
    why = words("For each value, take the action with the least expected posterior loss.")
    return Answer(
        title, rule, lambda: [Table("decision-rule", why, (x.shown, subject), tuple(actions.items()))]
    )


def _own_limits(state: State, x: Variable) -> list[Inequality]:
    """The limits on a variable that no other unknown enters."""
    others = state.unknowns.keys() - {x.symbol}
    return [limit for limit in x.laws[0].region(x.symbol) if limit.expr.free_symbols.isdisjoint(others)]


def _few_values(state: State, x: Variable) -> list[Any] | None:
    if x.symbol in state.domains:
        return list(columns.as_sympy(state.domains[x.symbol]))
    ends = (
        [end.xreplace(state.known) for law in x.laws for end in law.support()]
        if x.discrete and not x.symbol.is_Matrix
        else []
    )
    return (
        [sp.Integer(k) for k in range(min(ends), max(ends) + 1)]
        if ends and all(end.is_Integer for end in ends)
        else None
    )


def _incurred(
    state: State, theta: Any, name: str, loss: Loss | Losses, rule: Any | None
) -> tuple[Any, list[Derivation]]:
    """The loss of following a rule, which is the Bayes rule unless one is given."""
    uses = [bayes_rule(state, theta, name, loss)] if rule is None else []
    action: Any = uses[0].result if rule is None else rule
    for condition in (condition for source in uses for condition in source.conditions):
        if condition.has(state.variables[name].symbol, Statistic):
            raise IntractableError(
                f"the Bayes rule holds only where {pretty(condition)}, so its risk cannot be found"
            )
        require(regions(condition)[0][0], SymbayesError("the conditions contradict each other"))
    cost: Callable[[Any], Any] = (
        (lambda action: loss.formula.xreplace({loss.action: action}))
        if isinstance(loss, Loss)
        else dict(loss).__getitem__
    )
    if not isinstance(loss, Loss) and rule is not None:
        for chosen in {piece for piece, _ in rule.args} if rule.is_Piecewise else {rule}:
            if chosen not in dict(loss):
                raise SymbayesError(f"the rule takes the action {pretty(chosen)}, which has no loss")
    if action.is_Piecewise:
        return sp.Piecewise(*((cost(chosen), when) for chosen, when in action.args), (0, True)), uses
    return cost(action), uses


def _over_samples(state: State, x: Variable, cost: Any) -> Any:
    """The mean of a polynomial in one sum Σ g(xᵢ), from the cumulants of g, which add."""
    statistics = list(cost.atoms(Statistic))
    powers = separate(cost, statistics)
    if (
        len(statistics) > 1
        or not cost.is_polynomial(*statistics)
        or (statistics and statistics[0].summand is None)
    ):
        raise IntractableError(
            "for a sample, the risk is found only where the loss is a polynomial in one sum"
        )
    if not statistics:
        return cost
    (total,) = statistics
    degrees = {0 if feature is ONE else int(feature.as_base_exp()[1]): c for feature, c in powers.items()}
    moments = [
        ONE,
        *(queries.expectation(state, total.summand**k).result for k in range(1, max(degrees) + 1)),
    ]
    cumulants: list[Any] = [ONE]
    summed: list[Any] = [ONE]
    for k in range(1, len(moments)):
        cumulants.append(
            moments[k] - sum(comb(k - 1, j - 1) * cumulants[j] * moments[k - j] for j in range(1, k))
        )
        summed.append(
            sum(comb(k - 1, j - 1) * total.size * cumulants[j] * summed[k - j] for j in range(1, k + 1))
        )
    return finished(sp.Add(*(c * total.scale**k * summed[k] for k, c in degrees.items())))


@derivation
def risk(state: State, theta: Any, name: str, loss: Loss | Losses, rule: Any | None) -> Answer:
    """The mean loss over the data, for a fixed value of the unknown."""
    x, (cost, uses) = state.variables[name], _incurred(state, theta, name, loss, rule)
    if theta not in state.unknowns or state.unknowns[theta].symbol != theta:
        raise SymbayesError("a risk is a function of one unknown variable")
    before, subject = _unseen(state, x), applied("R", theta)

    def at(value: Any) -> Any:
        fixed = _seen(before, theta, Value(value), theta if value == theta else equation(theta, value))
        fixed = fixed.changed(variables={n: v for n, v in fixed.variables.items() if v.symbol != theta})
        here = cost.xreplace({theta: value})
        return (
            _over_samples(fixed, x, here)
            if sample_size(state, x) is not None
            else queries.expectation(fixed, here).result
        )

    if theta in state.domains:
        risks = {value: at(value) for value in columns.as_sympy(state.domains[theta])}
        result = sp.Piecewise(*((value, sp.Eq(theta, at_value)) for at_value, value in risks.items()))
        why = words("Average the loss over {}, for each {}.", x.shown, theta)
        return Answer(
            ("Risk",), result, lambda: [Table("risk", why, (theta, subject), tuple(risks.items()))], uses
        )
    unknown = state.unknowns[theta]
    with assuming(c._replace(strict=not unknown.discrete) for c in _own_limits(state, unknown)):
        result = at(theta)
    chain = Chain(subject).equals(
        applied("E", cost, given=[theta]), "risk", words("the mean loss over {}", x.shown)
    )
    return Answer(("Risk",), result, lambda: chain.concludes(result), uses)


@derivation
def bayes_risk(state: State, theta: Any, name: str, loss: Loss | Losses, rule: Any | None) -> Answer:
    x = state.variables[name]
    before = _unseen(state, x)
    try:
        source = risk(state, theta, name, loss, rule)
        cost, uses, written = source.result, [source], applied("R", theta)
    except IntractableError:
        if sample_size(state, x) is not None:
            raise
        cost, uses = _incurred(state, theta, name, loss, rule)
        written = cost
    result = queries.expectation(before, cost).result
    chain = Chain(sp.Symbol("r")).equals(applied("E", written), "bayes-risk", "the mean over the prior")
    return Answer(("Bayes risk",), result, lambda: chain.concludes(result), uses)
