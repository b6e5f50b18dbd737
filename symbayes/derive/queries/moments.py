"""Means, variances and covariances."""

from contextlib import suppress
from functools import partial
from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import ONE, depends, separate
from symbayes.algebra.signs import recording
from symbayes.core.errors import DivergenceError, ImproperError, IntractableError
from symbayes.derive.answers import Answer, derivation, of
from symbayes.derive.explain import summaries
from symbayes.derive.laws import is_listed, law
from symbayes.derive.queries.averages import as_unknown, by_ratio, by_table, marginal, only_unknown, shown
from symbayes.derive.state import State
from symbayes.derive.variables import Variable
from symbayes.distributions.elimination import finished
from symbayes.distributions.families import (
    Binomial,
    Dirichlet,
    Multinomial,
    MultivariateNormal,
    Normal,
    Poisson,
)
from symbayes.distributions.matrices import Entry
from symbayes.distributions.univariate import Univariate
from symbayes.notation.unicode import pretty
from symbayes.working.derivation import Derivation
from symbayes.working.steps import Chain, words


@derivation
def expectation(state: State, expr: Any) -> Answer:
    return _expectation(state, expr)._replace(title=words("Mean of {}", shown(state, expr)))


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
        return by_table(state, subject, expr, expr)
    x = only_unknown(state, expr)
    if expr == x and isinstance(x, Entry) and x in (matrix := state.unknowns[x].symbol).flat():
        source = expectation(state, matrix)
        result = source.result[matrix.flat().index(x)]
        return Answer((), result, lambda: Chain(subject).concludes(result), [source])
    if expr == x and (source := marginal(state, x)):
        return _from_its_law(subject, x, source)
    try:
        return _term_by_term(state, subject, expr) or _by_integrating(state, subject, expr)
    except IntractableError:
        with suppress(IntractableError):
            return _from_its_law(subject, expr, law(state, expr))
        raise


def _from_its_law(subject: Any, expr: Any, source: Derivation) -> Answer:
    result = source.result.mean()
    return Answer(
        (), result, partial(summaries.moment, subject, expr, source.result, "mean", result), [source]
    )


def _term_by_term(state: State, subject: Any, expr: Any) -> Answer | None:
    """For a sum whose terms each hold one unknown, and have a mean."""
    unknowns = [symbol for symbol in expr.free_symbols if symbol in state.unknowns]
    is_sum = expr.is_Add or (expr.is_Mul and sum(depends(factor, unknowns) for factor in expr.args) == 1)
    parts = separate(expr, unknowns) if len(unknowns) > 1 and is_sum else {}
    if len(parts) < 2 or not all(feature is ONE or only_unknown(state, feature) for feature in parts):
        return None
    try:
        formula, values, means = by_linearity(state, parts)
    except DivergenceError:
        return None  # a difference may still have one
    result = finished(formula.xreplace(values))
    return Answer(
        (), result, partial(summaries.combination, subject, formula, values, "linearity", result), means
    )


def _by_integrating(state: State, subject: Any, expr: Any) -> Answer:
    try:
        answer = by_ratio(state, subject, expr, expr)
        _require_a_finite_size(state, subject, expr)
    except ImproperError:
        raise
    except DivergenceError as error:
        raise DivergenceError(f"the mean of {pretty(expr)} does not exist: {error.cause}") from None
    return answer


def _require_a_finite_size(state: State, subject: Any, expr: Any) -> None:
    """One unknown after another, opposite signs can cancel an infinite total. So |expr| needs a mean too."""
    involved = state.ancestry([*state.informed, *state.unknowns_in(expr.free_symbols)])
    unknowns = [variable for variable in involved if variable.symbol not in state.data]
    if expr.is_nonnegative or sum(len(variable.unknown.symbols) for variable in unknowns) < 2:
        return
    if expr.is_polynomial() and all(_has_every_moment(state, variable) for variable in unknowns):
        return
    with suppress(DivergenceError, IntractableError), recording(state.unknowns) as conditions:
        by_ratio(state, subject, expr, expr**2)  # which suffices, and has no kink
        if not conditions:
            return
    try:
        by_ratio(state, subject, expr, sp.Abs(expr))
    except IntractableError as error:
        raise IntractableError(f"cannot tell whether {pretty(expr)} has a mean: {error.cause}") from None


def _has_every_moment(state: State, variable: Variable) -> bool:
    """Whether it is bounded, or normal about a polynomial with a fixed spread."""

    def is_light(own: Any) -> bool:
        if isinstance(own, Normal | MultivariateNormal):
            centre, spread = own.args
            is_tame = all(entry.is_polynomial() for entry in (centre if centre.is_Matrix else [centre]))
            return is_tame and is_listed(state, spread)
        return isinstance(own, Dirichlet) or (
            isinstance(own, Univariate) and all(end.is_number and end.is_finite for end in own.support())
        )

    return variable.symbol in state.domains or all(map(is_light, variable.laws))


def by_linearity(state: State, parts: dict[Any, Any]) -> tuple[Any, dict[Any, Any], list[Derivation]]:
    """The mean of Σ coefficient · feature as a formula in the features' means, their values, and their derivations."""
    means = {of(state, "E", feature): expectation(state, feature) for feature in parts if feature is not ONE}
    formula = sp.Add(
        *(c * (ONE if feature is ONE else of(state, "E", feature)) for feature, c in parts.items())
    )
    return formula, {symbol: mean.result for symbol, mean in means.items()}, list(means.values())


def _mean_given_parents(state: State, expr: Any) -> Any | None:
    """The mean of a new count as a formula in the unknowns. It is never negative, so the order is free."""
    draw = as_unknown(state, expr)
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
    source = marginal(state, expr)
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
    if not is_listed(state, expr) and expr == only_unknown(state, expr) and (source := marginal(state, expr)):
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
