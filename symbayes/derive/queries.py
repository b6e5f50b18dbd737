"""Probabilities, means and other summaries, and the evidence."""

from functools import partial
from typing import Any

import sympy as sp

from symbayes.algebra import columns
from symbayes.algebra.extrema import greatest
from symbayes.algebra.polynomials import ONE, linear, separate
from symbayes.algebra.ranges import joined, ranges
from symbayes.algebra.signs import at_least, holds
from symbayes.algebra.special import Atom
from symbayes.algebra.terms import Term, indicator, multiply, smooth
from symbayes.core.errors import DivergenceError, IntractableError, SymbayesError
from symbayes.core.numbers import from_flint
from symbayes.derive import joint, tables
from symbayes.derive.answers import Answer, derivation, of
from symbayes.derive.explain import hypotheses, integrals, summaries
from symbayes.derive.factors import Case, Factor, of_event, of_function
from symbayes.derive.laws import is_listed, law, shortcut, weights
from symbayes.derive.state import State, is_improper
from symbayes.distributions.density import Density
from symbayes.distributions.elimination import finished, value_of
from symbayes.distributions.families import Binomial, Multinomial, Poisson
from symbayes.distributions.finite import Finite
from symbayes.distributions.matrices import Entry
from symbayes.distributions.naming import without_common
from symbayes.distributions.summaries import only_mode
from symbayes.notation.display import AsTyped, Over, Times, applied, equation
from symbayes.notation.unicode import pretty
from symbayes.working.derivation import Derivation
from symbayes.working.steps import Chain, words


def _marginal(state: State, expr: Any) -> Derivation | None:
    """The law of `expr`, if it has a density that is easier to work with than the joint one."""
    try:
        found = law(state, expr)
    except IntractableError:
        return None
    is_awkward = isinstance(found.result, Density) and any(shape.others for shape in found.result.shapes())
    return None if is_awkward or found.result.has(Finite) else found


def _only_unknown(state: State, expr: Any) -> Any | None:
    symbols = [symbol for symbol in expr.free_symbols if symbol in state.unknowns]
    return symbols[0] if len(symbols) == 1 else None


def _by_table(state: State, subject: Any, expr: Any, factor: Factor) -> Answer:
    source = weights(state, tuple(state.listed(expr.free_symbols)))
    table, total = source.result
    values = tables.tabulate(factor, state.domains).spread(table.scope, state.domains)
    alive = [row for row, weight in enumerate(table.values) if weight != 0]  # elsewhere it may have no value
    weighted = columns.times([values[row] for row in alive], [table.values[row] for row in alive])
    result = finished(from_flint(columns.total(weighted)) / total)
    return Answer(
        (), result, partial(hypotheses.average, state, subject, expr, source.result, values, result), [source]
    )


def _by_ratio(state: State, subject: Any, expr: Any, factor: Factor) -> Answer:
    """∫ factor × prior × likelihood over ∫ prior × likelihood."""
    short, uses = shortcut(state, expr.free_symbols)
    factors = joint.relevant_factors(short, expr.free_symbols)
    below = None if joint.is_normalised(short, factors) else joint.total(short, factors)
    above = joint.reduce(short, [*factors, factor])
    top, bottom = without_common([above.constants, below.constants if below else []])
    result = finished(top / bottom)
    return Answer(
        (), result, partial(integrals.ratio, short, subject, above, below, (top, bottom), result), uses
    )


@derivation
def probability(state: State, event: Any) -> Answer:
    subject = of(state, "P", event)
    title = words("Probability that {}", AsTyped(event))
    if is_listed(state, event) and event.free_symbols <= set(state.unknowns):
        return _by_table(state, subject, event, of_event(state, event))._replace(title=title)
    x, condition = _as_one_quantity(state, event)
    if (
        x is not None
        and (source := _marginal(state, x))
        and (x.is_Symbol or not isinstance(source.result, Density))
    ):
        u, found = source.result.variable(), source.result
        pieces = [piece for term in indicator(condition(u)) for piece in smooth(term, [u])]
        if not all(linear(limit.expr, u) for piece in pieces for limit in piece.region):
            pieces = multiply(
                pieces, [Term((), found.region(u))]
            )  # log(x) < 0 has a meaning only on the support
        stretches = joined(
            [r for piece in pieces for r in ranges(piece.region, u, found.discrete)], found.discrete
        )
        masses = [Term((found.mass_between(low, high),), rest) for low, high, rest in stretches]
        result = finished(value_of(masses))
        return Answer(
            title,
            result,
            partial(summaries.probability, subject, x, found, stretches, masses, result),
            [source],
        )
    return _by_ratio(state, subject, event, of_event(state, event))._replace(title=title)


def _as_one_quantity(state: State, event: Any) -> tuple[Any | None, Any]:
    """One quantity whose law settles the event, and the event as a function of it.

    For a > b that is a − b if they range over the line, and a/b if they are positive and unbounded.
    """
    if (x := _only_unknown(state, event)) is not None:
        return x, lambda u: event.xreplace({x: u})
    variables = state.unknowns_in(event.free_symbols)
    relations = event.atoms(sp.core.relational.Relational)
    if any(
        variable.discrete or (variable.symbol.is_Matrix and variable.symbol[0].is_positive)
        for variable in variables
    ):
        return None, None
    gaps = {
        relation: (relation.lhs - relation.rhs).as_independent(*state.unknowns, as_Add=True)
        for relation in relations
    }
    quantities = {max(gap, -gap, key=lambda g: not g.could_extract_minus_sign()) for _, gap in gaps.values()}
    if len(quantities) > 1:
        return None, None
    (x,) = quantities
    supports = [
        own.support() for variable in variables if not variable.symbol.is_Matrix for own in variable.laws
    ]
    if isinstance(x, sp.Abs) and all(low == -sp.oo for low, _ in supports):
        return x.args[0], lambda u: event.xreplace(
            {r: r.func(c + gap.xreplace({x: abs(u)}), 0) for r, (c, gap) in gaps.items()}
        )
    if any(high != sp.oo for _, high in supports):
        return None, None
    if (
        len(relations) == 1
        and x.is_Add
        and len(x.args) == 2
        and all(holds(at_least(low, 0)) for low, _ in supports)
    ):
        ((relation, (constant, gap)),) = gaps.items()
        above, below = sorted(gap.args, key=lambda term: term.could_extract_minus_sign())
        if constant == 0 and above.is_positive and below.is_negative:
            return -above / below, lambda u: event.xreplace({relation: relation.func(u, 1)})
    return x, lambda u: event.xreplace(
        {r: r.func(c + (u if gap == x else -u), 0) for r, (c, gap) in gaps.items()}
    )


@derivation
def expectation(state: State, expr: Any) -> Answer:
    return _expectation(state, expr)._replace(title=words("Mean of {}", shown(state, expr)))


def shown(state: State, expr: Any) -> Any:
    variable = _as_unknown(state, expr)
    return expr if variable is None else variable.shown


def _as_unknown(state: State, expr: Any) -> Any | None:
    """The unknown variable that `expr` is the whole of, if there is one."""
    return next((v for v in state.unknowns_in(expr.free_symbols) if v.symbol == expr), None)


def _expectation(state: State, expr: Any) -> Answer:
    subject = of(state, "E", shown(state, expr))
    if (inner := _mean_given_parents(state, expr)) is not None:
        source = expectation(state, inner)
        chain = Chain(subject).equals(of(state, "E", inner), "tower", "average the mean of one draw")
        return Answer((), source.result, lambda: chain.concludes(source.result), [source])
    if expr.is_Matrix:
        return _of_entries(
            state,
            expr,
            "mean",
            subject,
            lambda: expr.applyfunc(lambda entry: expectation(state, entry).result),
        )
    if is_listed(state, expr):
        return _by_table(state, subject, expr, of_function(expr))
    x = _only_unknown(state, expr)
    if expr == x and isinstance(x, Entry) and x in (matrix := state.unknowns[x].symbol).flat():
        source = expectation(state, matrix)
        result = source.result[matrix.flat().index(x)]
        return Answer((), result, lambda: Chain(subject).concludes(result), [source])
    if expr == x and (source := _marginal(state, x)):
        result = source.result.mean()
        return Answer(
            (), result, partial(summaries.moment, subject, x, source.result, "mean", result), [source]
        )
    unknowns = [symbol for symbol in expr.free_symbols if symbol in state.unknowns]
    parts = separate(expr, unknowns) if x is None and expr.is_polynomial(*unknowns) else {}
    if len(parts) > 1 and all(feature is ONE or feature.is_Symbol for feature in parts):
        formula, values, means = by_linearity(state, parts)
        result = finished(formula.xreplace(values))
        return Answer(
            (), result, partial(summaries.combination, subject, formula, values, "linearity", result), means
        )
    try:
        return _by_ratio(state, subject, expr, of_function(expr))
    except DivergenceError as error:
        if "improper" in error.cause:
            raise
        raise DivergenceError(f"the mean of {pretty(expr)} does not exist: {error.cause}") from None


def by_linearity(state: State, parts: dict[Any, Any]) -> tuple[Any, dict[Any, Any], list[Derivation]]:
    """The mean of Σ coefficient · feature as a formula in the features' means, their values, and their derivations."""
    means = {of(state, "E", feature): expectation(state, feature) for feature in parts if feature is not ONE}
    formula = sp.Add(
        *(c * (ONE if feature is ONE else of(state, "E", feature)) for feature, c in parts.items())
    )
    return formula, {symbol: mean.result for symbol, mean in means.items()}, list(means.values())


def _mean_given_parents(state: State, expr: Any) -> Any | None:
    """The mean of a new count as a formula in the unknowns. It is never negative, so the order is free."""
    draw = _as_unknown(state, expr)
    if (
        draw is None
        or draw in state.informed
        or not isinstance(draw.law, Binomial | Poisson | Multinomial)
        or expr in state.domains
    ):
        return None
    mean = (
        draw.law.n * draw.law.p if isinstance(draw.law, Multinomial) else draw.law.factorial_moment(1)
    ).xreplace(state.known)
    return mean if state.unknowns_in(mean.free_symbols) and not mean.has(*state.rows) else None


def _of_entries(state: State, expr: Any, method: str, subject: Any, entry_by_entry: Any) -> Answer:
    """From a vector's named law if it has one."""
    source = _marginal(state, expr)
    result = finished(getattr(source.result, method)()) if source else entry_by_entry()
    return Answer((), result, lambda: Chain(subject).concludes(result), [source] if source else [])


@derivation
def variance(state: State, expr: Any) -> Answer:
    title, subject = words("Variance of {}", shown(state, expr)), of(state, "Var", shown(state, expr))
    if expr.is_Matrix:

        def pairwise() -> Any:
            return sp.ImmutableMatrix(
                len(expr), len(expr), lambda i, j: covariance(state, expr[i], expr[j]).result
            )

        return _of_entries(state, expr, "cov", subject, pairwise)._replace(title=title)
    if (
        not is_listed(state, expr)
        and expr == _only_unknown(state, expr)
        and (source := _marginal(state, expr))
    ):
        result = source.result.var()
        return Answer(
            title,
            result,
            partial(summaries.moment, subject, expr, source.result, "variance", result),
            [source],
        )
    return _second_moment(state, subject, expr, expr)._replace(title=title)


@derivation
def covariance(state: State, first: Any, second: Any) -> Answer:
    answer = _second_moment(state, of(state, "Cov", first, second), first, second)
    return answer._replace(title=words("Covariance of {} and {}", first, second))


def _second_moment(state: State, subject: Any, first: Any, second: Any) -> Answer:
    means = {of(state, "E", expr): expectation(state, expr) for expr in (first, second, first * second)}
    formula = of(state, "E", first * second) - of(state, "E", first) * of(state, "E", second)
    values = {symbol: mean.result for symbol, mean in means.items()}
    result = finished(formula.xreplace(values))
    return Answer(
        (),
        result,
        partial(summaries.combination, subject, formula, values, "second-moment", result),
        means.values(),
    )


@derivation
def density(state: State, expr: Any, at: Any) -> Answer:
    title, subject = (
        words("Density of {} at {}", shown(state, expr), AsTyped(at)),
        of(state, "p", equation(shown(state, expr), at)),
    )
    if is_listed(state, expr):
        return _by_table(state, subject, expr, of_event(state, sp.Eq(expr, at, evaluate=False)))._replace(
            title=title
        )
    try:
        source = law(state, expr)
    except IntractableError:
        if expr.is_Matrix:
            raise
        if all(variable.discrete for variable in state.unknowns_in(expr.free_symbols)):
            return _by_ratio(state, subject, expr, of_event(state, sp.Eq(expr, at)))._replace(title=title)
        return _by_ratio(state, subject, expr, Factor([Case({}, [Term((Atom(expr - at),))])]))._replace(
            title=title
        )
    result = source.result.pdf(at)
    return Answer(title, result, partial(summaries.density, subject, source.result, at, result), [source])


@derivation
def mode(state: State, expr: Any) -> Answer:
    title, subject = words("Mode of {}", shown(state, expr)), of(state, "mode", shown(state, expr))
    if expr in state.domains:
        source = weights(state, (expr,))
        values, heights = state.domains[expr], source.result[0].values
        if columns.is_rational(heights):
            top = max(heights)
            best = [from_flint(value) for value, height in zip(values, heights, strict=True) if height == top]
        else:
            best = greatest(zip(columns.as_sympy(values), heights, strict=True))
        result = only_mode(best, expr)
        return Answer(
            title,
            result,
            lambda: Chain(subject).concludes(result, "mode", "the most probable value"),
            [source],
        )
    source = law(state, expr)
    result = source.result.mode()
    return Answer(
        title, result, partial(summaries.mode, subject, shown(state, expr), source.result, result), [source]
    )


def _univariate(state: State, expr: Any) -> Derivation:
    if expr.is_Matrix:
        raise SymbayesError(f"{pretty(shown(state, expr))} has several entries; ask about one of them")
    return law(state, expr)


@derivation
def quantile(state: State, expr: Any, q: Any) -> Answer:
    source = _univariate(state, expr)
    result = source.result.quantile(q)
    title = (
        words("Median of {}", expr) if q == sp.S.Half else words("The {} quantile of {}", AsTyped(q), expr)
    )
    symbol = sp.Symbol("m" if q == sp.S.Half and expr != sp.Symbol("m") else "q")
    return Answer(
        title, result, partial(summaries.quantile, state, expr, source.result, q, symbol, result), [source]
    )


@derivation
def interval(state: State, expr: Any, level: Any, highest: bool) -> Answer:
    source = _univariate(state, expr)
    result = source.result.hdi(level) if highest else source.result.interval(level)
    title = words(
        ("Highest-density" if highest else "Equal-tailed") + " interval for {} at level {}",
        expr,
        AsTyped(level),
    )
    return Answer(
        title,
        result,
        partial(summaries.interval, state, expr, source.result, level, highest, result),
        [source],
    )


@derivation
def evidence(state: State) -> Answer:
    if not state.observed:
        raise SymbayesError("there are no data, so there is no evidence")
    factors = joint.all_factors(state)
    for variable in state.informed:
        if any(map(is_improper, variable.laws)):
            raise SymbayesError(
                f"the prior of {variable.name} is improper, so the evidence is undefined", variable.place
            )
    reduction = joint.total(state, factors)
    result = finished(sp.Mul(*reduction.constants))
    return Answer(("Evidence",), result, partial(integrals.evidence, state, reduction, result))


@derivation
def bayes_factor(state: State, before: State, first: Any, second: Any) -> Answer:
    """The posterior odds over the prior odds, which is the ratio of the two evidences."""
    if not state.observed:
        raise SymbayesError("there are no data, so there is no Bayes factor")
    priors = [probability(before, event) for event in (first, second)]
    posteriors = [probability(state, event) for event in (first, second)]
    for event, prior in zip((first, second), priors, strict=True):
        if prior.result == 0:
            raise SymbayesError(f"{pretty(event)} has prior probability zero; give it a branch of its own")
    if posteriors[1].result == 0:
        raise SymbayesError(f"the data are impossible if {pretty(second)}, so the Bayes factor is infinite")
    result = finished(posteriors[0].result / posteriors[1].result * priors[1].result / priors[0].result)

    def working() -> Chain:
        evidences = (applied("p", *state.given, given=[event]) for event in (first, second))
        odds = (
            Over(*(of(state, "P", event) for event in (first, second))),
            Over(applied("P", second), applied("P", first)),
        )
        values = Over(*(p.result for p in posteriors)), Over(*(p.result for p in reversed(priors)))
        chain = Chain(Over(*evidences)).equals(Times(*odds), "bayes-factor", "posterior odds over prior odds")
        return chain.equals(Times(*values), "substitute").concludes(result)

    return Answer(words("Bayes factor for {} against {}", first, second), result, working, posteriors)
