"""Decision rules as functions of data that are not yet seen, with their risk and Bayes risk."""

from collections.abc import Callable, Iterator
from itertools import product
from math import comb, prod
from typing import Any

import sympy as sp

from symbayes.algebra import columns
from symbayes.algebra.polynomials import ONE, separate
from symbayes.algebra.signs import assuming, recording, require
from symbayes.algebra.terms import KINKS, regions
from symbayes.core.errors import IntractableError, SymbayesError
from symbayes.derive import decisions, queries
from symbayes.derive.answers import Answer, derivation
from symbayes.derive.classes.acting import best_choice
from symbayes.derive.classes.choice import OneClassError, choice_in
from symbayes.derive.data import Counts, Draws, Summary, Value
from symbayes.derive.decisions import STANDARD_LOSSES, Loss
from symbayes.derive.explain.losses import Losses, stated
from symbayes.derive.samples import Statistic
from symbayes.derive.state import State
from symbayes.derive.variables import Variable
from symbayes.distributions.elimination import finished
from symbayes.distributions.finite import Finite
from symbayes.distributions.naming import ImpossibleError
from symbayes.notation.display import AsTyped, Listing, Plus, Times, Verbatim, applied, equation
from symbayes.notation.unicode import pretty
from symbayes.working.derivation import CONCLUSION, Derivation
from symbayes.working.steps import Chain, Step, Table, Words, listed, note, words

Names = tuple[str, ...]  # of the variables that a rule is a function of

_MOST_CASES = 1000  # of several variables together
_MOST_COLUMNS = 4  # of expected losses


def best_action(state: State, theta: Any, loss: Loss | Losses) -> Derivation:
    if not isinstance(loss, Loss):
        return decisions.decide(state, loss)
    return (
        decisions.standard_estimate(state, theta, loss.name)
        if loss.name
        else decisions.estimate(state, theta, loss)
    )


class _Observed:
    """The variables that a rule is a function of. `before` is the state without their data."""

    def __init__(self, state: State, names: Names) -> None:
        self.variables = [state.variables[name] for name in names]
        self.symbols = [symbol for x in self.variables for symbol in x.unknown.symbols]
        self.shown = Listing(*(x.shown for x in self.variables)) if names[1:] else self.variables[0].shown
        self.subject = applied("delta", *(x.shown for x in self.variables))
        self.size, *others = (sample_size(state, x) for x in self.variables)
        if others and any(size is not None for size in (self.size, *others)):
            raise IntractableError("a rule takes a sample of one variable, or one value each of several")
        self.before = state
        for x in self.variables:
            self.before = _unseen(self.before, x)

    def title(self, start: Words, theta: Any, loss: Loss | Losses) -> Words:
        """It says the whole question, but for a table of losses."""
        sample = () if self.size is None else words(f"{{}} draw{'s' * (self.size != 1)} of ", self.size)
        title = (*start, " for ", queries.shown(self.before, theta), " from ", *sample)
        title += listed(x.shown for x in self.variables)
        if not isinstance(loss, Loss):
            return title
        if loss.name:
            return (*title, f" under {STANDARD_LOSSES[loss.name]} loss")
        return (*title, " under the loss ", AsTyped(equation(applied("L", theta, loss.action), loss.formula)))

    def named(self, rule: Any | None) -> Words:
        return (
            ("the Bayes rule",)
            if rule is None
            else words("the rule {}", AsTyped(equation(self.subject, rule)))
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
def bayes_rule(state: State, theta: Any, names: Names, loss: Loss | Losses) -> Answer:
    if not state.unknowns_in(theta.free_symbols) and isinstance(loss, Loss):
        raise SymbayesError(f"a rule estimates an unknown, and {pretty(theta)} is none")
    x = _Observed(state, names)
    is_smooth = isinstance(loss, Loss) and not loss.formula.has(*KINKS) and theta not in state.domains
    few = {
        one.name: values
        for one in x.variables
        if x.size is None
        and (not is_smooth or any(isinstance(law, Finite) for law in one.laws))
        and (values := _few_values(x.before, one)) is not None
    }
    if few:
        found = _case_by_case(x, theta, loss, few)
    elif x.size is None and (table := _class_losses(x, theta, loss)):
        found = _by_class(x, theta, table)
    else:
        found = _as_a_formula(x, theta, loss)
    ending = () if len(few) == len(names) else Chain(x.subject).equals(found.result, CONCLUSION)
    return found._replace(
        title=x.title(("Bayes rule",), theta, loss),
        working=lambda: [*found.working(), *ending],
        uses=[*_stated(x, loss), *found.uses],
    )


def _stated(x: _Observed, loss: Loss | Losses) -> list[Derivation]:
    return [] if isinstance(loss, Loss) else [stated(x.before, loss)]


def _by_class(x: _Observed, theta: Any, losses: Losses) -> Answer:
    try:
        return best_choice(choice_in(x.before, theta, [one.symbol for one in x.variables], None), losses)
    except OneClassError:
        certain = note("certain", "Only one value of {} is possible, so {} adds nothing.", theta, x.shown)
        return Answer((), decisions.decide(x.before, losses).result, lambda: [certain])


def _as_a_formula(x: _Observed, theta: Any, loss: Loss | Losses) -> Answer:
    state, limits = x.before, []
    for one in x.variables:
        limits += x.before.own_limits(one) if x.size is None else ()
        state = _seen(
            state, one.symbol, Value(one.symbol) if x.size is None else Summary({"n": x.size}), one.shown
        )
    with assuming(limits), recording():
        source = best_action(state, theta, loss)
    return Answer((), source.result, tuple, [source], source.conditions)


def _case_by_case(x: _Observed, theta: Any, loss: Loss | Losses, few: dict[str, list[Any]]) -> Answer:
    """For each value of the variables that have few: the best action, or the best rule from the others."""
    cases, rest = (
        [x.before.variables[name] for name in few],
        tuple(v.name for v in x.variables if v.name not in few),
    )
    if len(few) > 1 and prod(map(len, few.values())) > _MOST_CASES:
        raise IntractableError(f"this rule would list more than {_MOST_CASES:,} cases")
    states, found, pieces = {}, {}, []
    for values in product(*few.values()):
        state, when = x.before, []
        for one, value in zip(cases, values, strict=True):
            state = _seen(state, one.symbol, Value(value), equation(one.shown, value))
            when.append(sp.Eq(one.symbol, value))
        try:
            found[values] = bayes_rule(state, theta, rest, loss) if rest else best_action(state, theta, loss)
        except ImpossibleError:
            continue
        states[values], rule = state, found[values].result
        own = rule.args if rest and rule.is_Piecewise else [(rule, True)]
        pieces += [(action, sp.And(*when, condition)) for action, condition in own]

    def working() -> Iterator[Step]:
        if rest:
            for values, source in found.items():
                yield note("case", "If {}:", Listing(*map(equation, (one.shown for one in cases), values)))
                yield from source.own_steps
            return
        compared = () if isinstance(loss, Loss) or len(loss) > _MOST_COLUMNS else loss
        header = (*(one.shown for one in cases), *(applied("rho", a) for a, _ in compared), x.subject)
        rows = tuple(
            (
                *values,
                *(queries.expectation(states[values], cost).result for _, cost in compared),
                best.result,
            )
            for values, best in found.items()
        )
        why = words("For each value, take the action with the least expected posterior loss.")
        yield Table("decision-rule", why, header, rows)

    provided = [condition for source in found.values() for condition in source.conditions] if rest else []
    return Answer((), sp.Piecewise(*pieces), working, provided=provided)


def _class_losses(x: _Observed, theta: Any, loss: Loss | Losses) -> Losses | None:
    """Finitely many actions, if their losses turn on a listed `theta` alone and nothing is known about x."""
    state = x.before
    if theta not in state.domains or any(one in state.informed for one in x.variables):
        return None
    if isinstance(loss, Loss):
        # A median, like a mode, is one of the values.
        values = columns.as_sympy(state.domains[theta]) if loss.name in ("zero_one", "absolute") else ()
        loss = tuple((value, loss.formula.xreplace({loss.action: value})) for value in values)
    return loss if all(cost.free_symbols & state.unknowns.keys() <= {theta} for _, cost in loss) else None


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
    state: State, theta: Any, names: Names, loss: Loss | Losses, rule: Any | None
) -> tuple[Any, list[Derivation]]:
    """The loss of following a rule, which is the Bayes rule unless one is given."""
    x = _Observed(state, names)
    uses = [bayes_rule(state, theta, names, loss)] if rule is None else _stated(x, loss)
    action: Any = uses[0].result if rule is None else rule
    for condition in (condition for source in uses for condition in source.conditions):
        if condition.has(*x.symbols, Statistic):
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


def _over_samples(state: State, cost: Any) -> Any:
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
def risk(state: State, theta: Any, names: Names, loss: Loss | Losses, rule: Any | None) -> Answer:
    """The mean loss over the data, for a fixed value of the unknown."""
    x, (cost, uses) = _Observed(state, names), _incurred(state, theta, names, loss, rule)
    if theta not in state.unknowns or state.unknowns[theta].symbol != theta:
        raise SymbayesError("a risk is a function of one unknown variable")
    title, subject = x.title(("Risk of ", *x.named(rule)), theta, loss), applied("R", theta)
    chain = Chain(subject).equals(
        applied("E", applied("L", theta, x.subject), given=[theta]),
        "risk",
        words("the mean loss over {}", x.shown),
    )

    def mean(formula: Any, value: Any = theta) -> Any:
        fixed = _seen(x.before, theta, Value(value), theta if value == theta else equation(theta, value))
        fixed = fixed.changed(variables={n: v for n, v in fixed.variables.items() if v.symbol != theta})
        here = formula.xreplace({theta: value})
        return queries.expectation(fixed, here).result if x.size is None else _over_samples(fixed, here)

    if theta in state.domains:
        risks = {value: mean(cost, value) for value in columns.as_sympy(state.domains[theta])}
        result = sp.Piecewise(*((value, sp.Eq(theta, at_value)) for at_value, value in risks.items()))
        table = Table("risk", (), (theta, subject), tuple(risks.items()))
        return Answer(title, result, lambda: [*chain, table], uses)
    unknown, action = state.unknowns[theta], uses[0].result if rule is None else rule
    if not cost.has(sp.Piecewise):
        chain.equals(applied("E", cost, given=[theta]), "substitute")
    with assuming(state.within(unknown)):
        result = mean(cost)
        is_squared = isinstance(loss, Loss) and loss.name == "squared"
        if is_squared and action.is_polynomial(*x.symbols, *action.atoms(Statistic)):
            result = _by_bias_and_variance(chain, theta, x.subject, mean(action), result)
    return Answer(title, result, lambda: chain.concludes(result), uses)


def _by_bias_and_variance(chain: Chain, theta: Any, rule: Any, centre: Any, error: Any) -> Any:
    """The mean squared `error` of a rule whose mean is `centre`, in the shorter of two forms."""
    bias: Any = sp.factor(centre - theta)
    spread = finished(sp.factor(error - bias**2))
    variance, mean = (applied(head, rule, given=[theta]) for head in ("Var", "E"))
    chain.equals(Plus(variance, Plus(mean, -theta) ** 2), "bias-variance", "variance plus squared bias")
    if bias != 0:
        chain.equals(spread + bias**2, "substitute")
    return min(spread + bias**2, finished(sp.factor(error)), key=sp.count_ops)


@derivation
def bayes_risk(state: State, theta: Any, names: Names, loss: Loss | Losses, rule: Any | None) -> Answer:
    x = _Observed(state, names)
    try:
        source = risk(state, theta, names, loss, rule)
        cost, uses, written = source.result, [source], applied("R", theta)
    except IntractableError:
        if x.size is not None:
            raise
        cost, uses = _incurred(state, theta, names, loss, rule)
        written = applied("L", theta, x.subject)
    result = queries.expectation(x.before, cost).result

    def working() -> Chain:
        chain = Chain(sp.Symbol("r")).equals(applied("E", written), "bayes-risk", "the mean over the prior")
        if not cost.has(*x.symbols) and 0 < len(values := state.domains.get(theta, ())) <= _MOST_COLUMNS:
            terms = (
                Times(
                    queries.probability(x.before, sp.Eq(theta, v, evaluate=False)).result,
                    cost.xreplace({theta: v}),
                )
                for v in columns.as_sympy(values)
            )
            chain.equals(Plus(*terms), "substitute")
        return chain.concludes(result)

    start = ("Bayes risk",) if rule is None else ("Bayes risk of ", *x.named(rule))
    return Answer(x.title(start, theta, loss), result, working, uses)
