"""How each mistake is made. A function here gives the attempts that lead to its wrong results."""

from collections.abc import Callable
from functools import partial
from typing import Any

import sympy as sp

from symbayes.algebra.tidy import tidy
from symbayes.check.judging.laws import masses
from symbayes.check.mistakes import Mistake, changes, variations
from symbayes.check.mistakes.asked import Asked, Attempts
from symbayes.check.mistakes.changes import Change
from symbayes.check.reading.claims import Table
from symbayes.derive.draws import NextDraw
from symbayes.derive.posterior import Posterior
from symbayes.derive.state import entries
from symbayes.distributions import families
from symbayes.distributions.univariate import Univariate

Slip = Callable[[Asked], Attempts]
SLIPS: dict[Mistake, Slip] = {}

_MOST_HYPOTHESES = 50


def slip(mistake: Mistake) -> Callable[[Slip], Slip]:
    return lambda function: SLIPS.setdefault(mistake, function)


def parametrisations() -> dict[Mistake, list[Change]]:
    """These can be made in writing the result, in the posterior that it comes from, or in reading the model."""
    return {
        Mistake.PRECISION_FOR_VARIANCE: changes.spreads_confused(
            ("variance", "precision"), ("sd", "precision")
        ),
        Mistake.SD_FOR_VARIANCE: changes.spreads_confused(("variance", "sd")),
        Mistake.SCALE_FOR_RATE: [changes.inverted_rate],
    }


def rewritings() -> dict[Mistake, list[Change]]:
    """Mistakes in writing a distribution, which need no model."""
    others = {
        Mistake.EXPONENTS_AS_PARAMETERS: [changes.exponents],
        Mistake.PARAMETERS_SWAPPED: [changes.swapped],
    }
    return parametrisations() | others


def misread(asked: Asked, own: list[Change]) -> Attempts:
    """A parametrisation mistaken in the model, and perhaps again in the result."""
    for change in () if asked.is_numerical else own:  # each would be a quadrature
        for attempt in asked.in_models(variations.misread(asked.state, change)):
            yield attempt
            if asked.is_law:
                yield from (lambda attempt=attempt, back=back: back(attempt()) for back in own)


@slip(Mistake.OTHER_HYPOTHESIS)
def _other_hypothesis(asked: Asked) -> Attempts:
    if (h := asked.hypothesis) is not None and len(asked.state.domains[h]) <= _MOST_HYPOTHESES:
        for when in asked.state.assignments([h]):
            event = sp.Eq(h, when[h], evaluate=False)
            yield lambda event=event: asked.posterior.probability(event).result
    if len(table := masses(asked.right)) == 2 and not asked.predicts:
        yield lambda: Table(zip(table, reversed(table.values()), strict=True))


def _at_an_estimate(asked: Asked, summary: Callable[[Any], Any]) -> Any:
    """The subject with each unknown at its `summary`, which for a vector is taken of the whole."""
    symbols, values = {str(symbol): symbol for symbol in asked.subject.free_symbols}, {}
    for variable in asked.state.unknowns_in(
        symbol for symbol in asked.state.unknowns if str(symbol) in symbols
    ):
        values |= entries(variable.symbol, summary(variable.symbol).result)
    return asked.subject.xreplace(
        {symbols[str(own)]: value for own, value in values.items() if str(own) in symbols}
    )


def _summary(asked: Asked, kind: str, *wrong: Callable[[Any], Any]) -> Attempts:
    if asked.kind == kind:
        yield from (lambda summary=summary: summary(asked.subject).result for summary in wrong)


def _modes(asked: Asked, posterior: Posterior) -> Attempts:
    """The subject's own mode, or for one component of a vector, that of the joint mode."""
    yield from _summary(asked, "expectation", posterior.mode)
    if asked.kind == "expectation" and asked.subject.is_Symbol:
        yield partial(_at_an_estimate, asked, posterior.mode)


@slip(Mistake.MODE_FOR_MEAN)
def _mode_for_mean(asked: Asked) -> Attempts:
    return _modes(asked, asked.posterior)


@slip(Mistake.MAXIMUM_LIKELIHOOD)
def _maximum_likelihood(asked: Asked) -> Attempts:
    for state in () if asked.predicts else variations.with_flat_priors(asked.state):
        yield from _modes(asked, asked.source.under(state))


@slip(Mistake.MEAN_FOR_MODE)
def _mean_for_mode(asked: Asked) -> Attempts:
    return _summary(asked, "mode", asked.posterior.mean)


@slip(Mistake.MEAN_FOR_MEDIAN)
def _mean_for_median(asked: Asked) -> Attempts:
    return _summary(asked, "median", asked.posterior.mean)


@slip(Mistake.MODE_FOR_MEDIAN)
def _mode_for_median(asked: Asked) -> Attempts:
    return _summary(asked, "median", asked.posterior.mode)


def _products(asked: Asked, divided: bool) -> Attempts:
    """Prior × likelihood, which is posterior × evidence, or with `divided` the likelihood alone."""
    is_linear = asked.kind in ("probability", "density") or (asked.kind == "expectation" and not divided)
    if not asked.predicts and (is_linear or isinstance(asked.right, Univariate)):
        for scale in dict.fromkeys([sp.S.One, 1 / variations.orderings(asked.state)]):
            yield partial(_product, asked, scale, divided)


def _product(asked: Asked, scale: Any, divided: bool) -> Any:
    right, evidence = asked.right, asked.posterior.evidence().result * scale
    prior = asked.source.again(asked.state.unconditioned()) if divided else None
    if not asked.is_law:
        return right * evidence / (1 if prior is None else prior)
    if table := masses(right):
        return Table({v: p * evidence / (prior.pdf(v) if prior else 1) for v, p in table.items()})
    x = right.variable()
    return tidy(right.density(x) * evidence / (prior.density(x) if prior else 1))


@slip(Mistake.LIKELIHOOD_AS_POSTERIOR)
def _likelihood_as_posterior(asked: Asked) -> Attempts:
    return _products(asked, divided=True)


@slip(Mistake.NOT_NORMALISED)
def _not_normalised(asked: Asked) -> Attempts:
    return _products(asked, divided=False)


@slip(Mistake.EVIDENCE_AS_POSTERIOR)
def _evidence_as_posterior(asked: Asked) -> Attempts:
    if asked.hypothesis is not None:
        yield lambda: asked.posterior.evidence().result


@slip(Mistake.PLUG_IN)
def _plug_in(asked: Asked) -> Attempts:
    """At the posterior mean, the posterior mode, and the maximum of the likelihood."""
    if asked.predicts or asked.source.text.startswith("predictive"):
        flat = [asked.source.under(state) for state in variations.with_flat_priors(asked.state)][-1:]
        for estimate in (asked.posterior.mean, asked.posterior.mode, *(one.mode for one in flat)):
            yield partial(_plugged, asked, estimate)
    elif asked.kind == "expectation":
        yield partial(_at_an_estimate, asked, asked.posterior.mean)


def _plugged(asked: Asked, estimate: Callable[[Any], Any]) -> Any:
    known = asked.state.unconditioned()
    for variable in variations.hidden(asked.state):
        known = variations.knowing(known, variable, estimate(variable.symbol).result)
    return asked.source.again(known)


def _powers(asked: Asked, **by_kind: tuple[Any, ...]) -> Attempts:
    if not asked.is_law and not getattr(asked.right, "is_Matrix", False):
        yield from (partial(pow, asked.right, power) for power in by_kind.get(asked.kind, ()))


def _reparametrised(asked: Asked, mistake: Mistake) -> Attempts:
    for change in parametrisations()[mistake]:
        yield from asked.in_the_posterior(change)


@slip(Mistake.PRECISION_FOR_VARIANCE)
def _precision_for_variance(asked: Asked) -> Attempts:
    yield from _powers(asked, variance=(-1,), deviation=(-1, -2))
    yield from _reparametrised(asked, Mistake.PRECISION_FOR_VARIANCE)


@slip(Mistake.SD_FOR_VARIANCE)
def _sd_for_variance(asked: Asked) -> Attempts:
    yield from _powers(asked, variance=(sp.S.Half,), deviation=(2,))
    yield from _reparametrised(asked, Mistake.SD_FOR_VARIANCE)


@slip(Mistake.SCALE_FOR_RATE)
def _scale_for_rate(asked: Asked) -> Attempts:
    return _reparametrised(asked, Mistake.SCALE_FOR_RATE)


@slip(Mistake.DATA_IGNORED)
def _data_ignored(asked: Asked) -> Attempts:
    return asked.in_models([asked.state.unconditioned()])


@slip(Mistake.PRIOR_IGNORED)
def _prior_ignored(asked: Asked) -> Attempts:
    yield from asked.in_models(variations.with_flat_priors(asked.state))
    if asked.is_law:  # for a mean, the counts alone give the maximum of the likelihood
        yield from asked.in_the_update(changes.counts_alone)


@slip(Mistake.EXPONENTS_AS_PARAMETERS)
def _exponents_as_parameters(asked: Asked) -> Attempts:
    return asked.in_the_posterior(changes.exponents)


@slip(Mistake.COMPLEMENT)
def _complement(asked: Asked) -> Attempts:
    if asked.kind == "probability":
        yield lambda: 1 - asked.right


@slip(Mistake.SECOND_MOMENT_FOR_VARIANCE)
def _second_moment_for_variance(asked: Asked) -> Attempts:
    if asked.kind == "variance":
        yield lambda: asked.right + asked.posterior.mean(asked.subject).result ** 2


@slip(Mistake.POSTERIOR_FOR_PREDICTIVE)
def _posterior_for_predictive(asked: Asked) -> Attempts:
    """The same question, of the new draw's mean."""
    questions = {"probability": asked.posterior.probability, "variance": asked.posterior.var}
    ask = asked.posterior.distribution if asked.is_law else questions.get(asked.kind)
    if ask and asked.predicts:
        laws: Any = {
            draw: asked.state.variables[str(draw.args[0])].law for draw in asked.subject.atoms(NextDraw)
        }
        if asked.kind == "variance" or all(type(law) is families.Normal for law in laws.values()):
            yield lambda: ask(asked.subject.xreplace({draw: law.mean() for draw, law in laws.items()})).result


@slip(Mistake.ODDS_FOR_PROBABILITY)
def _odds_for_probability(asked: Asked) -> Attempts:
    if asked.hypothesis is not None:
        yield lambda: asked.right / (1 - asked.right)


@slip(Mistake.RATIO_INVERTED)
def _ratio_inverted(asked: Asked) -> Attempts:
    return _powers(asked, bayes_factor=(-1,))


@slip(Mistake.ODDS_FOR_BAYES_FACTOR)
def _odds_for_bayes_factor(asked: Asked) -> Attempts:
    if asked.kind == "bayes_factor":
        first, second = (partial(asked.posterior.probability, event) for event in asked.source.arguments)
        yield lambda: first().result / second().result


@slip(Mistake.COEFFICIENT_DROPPED)
def _coefficient_dropped(asked: Asked) -> Attempts:
    if asked.kind == "evidence":
        yield lambda: asked.right / variations.orderings(asked.state)


@slip(Mistake.SUCCESSES_AND_FAILURES_SWAPPED)
def _successes_and_failures_swapped(asked: Asked) -> Attempts:
    return asked.in_the_update(changes.miscounted(families.Beta, lambda up, down: (down, up)))


@slip(Mistake.TRIALS_FOR_FAILURES)
def _trials_for_failures(asked: Asked) -> Attempts:
    return asked.in_the_update(changes.miscounted(families.Beta, lambda up, down: (up, up + down)))


@slip(Mistake.COUNT_AND_SUM_SWAPPED)
def _count_and_sum_swapped(asked: Asked) -> Attempts:
    return asked.in_the_update(changes.miscounted(families.Gamma, lambda shape, rate: (rate, shape)))


def _with_the_size(asked: Asked, wrong: Callable[[Any, Any], Any]) -> Attempts:
    """A Gamma update in which the size n of the sample is added to one parameter, and `wrong` changes each."""
    for n in variations.sizes(asked.state):

        def counts(*added: Any, n: Any = n) -> tuple[Any, ...]:
            return tuple(wrong(one, n) for one in added) if n in added else added

        yield from asked.in_the_update(changes.miscounted(families.Gamma, counts))


@slip(Mistake.MEAN_FOR_SUM)
def _mean_for_sum(asked: Asked) -> Attempts:
    return _with_the_size(asked, lambda added, n: added if added == n else added / n)


@slip(Mistake.ONE_OBSERVATION)
def _one_observation(asked: Asked) -> Attempts:
    yield from asked.in_models(variations.with_one_observation(asked.state))
    yield from _with_the_size(asked, lambda added, n: 1 if added == n else added)


@slip(Mistake.WEIGHTS_SWAPPED)
def _weights_swapped(asked: Asked) -> Attempts:
    return asked.in_the_update(changes.weights_swapped)


@slip(Mistake.WEIGHTS_NOT_UPDATED)
def _weights_not_updated(asked: Asked) -> Attempts:
    return asked.in_the_update(changes.old_weights)


@slip(Mistake.CENSORING_IGNORED)
def _censoring_ignored(asked: Asked) -> Attempts:
    return asked.in_models(variations.uncensored(asked.state))


@slip(Mistake.PERCENT_SIGN_MISSING)
def _percent_sign_missing(asked: Asked) -> Attempts:
    if asked.kind == "probability":
        yield lambda: 100 * asked.right
