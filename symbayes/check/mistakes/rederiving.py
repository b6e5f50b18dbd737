"""What each mistake makes of a question, found by deriving the answer again with that mistake made."""

import time
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache, partial
from itertools import takewhile
from typing import Any

import sympy as sp

from symbayes.algebra.tidy import tidy
from symbayes.check.judging.laws import masses
from symbayes.check.keys import Key, as_value
from symbayes.check.mistakes import Mistake, variations
from symbayes.check.mistakes.variations import Change
from symbayes.check.reading.claims import Table
from symbayes.core.limits import time_limit
from symbayes.derive.draws import NextDraw
from symbayes.derive.source import Source
from symbayes.derive.state import State
from symbayes.derive.variables import Variable
from symbayes.distributions import conventions, families
from symbayes.distributions.base import Distribution
from symbayes.distributions.univariate import Univariate

Attempts = Iterator[Callable[[], Any]]  # each gives one wrong result, or fails by itself

_SECONDS = 1.5  # for one attempt
_SECONDS_IN_ALL = 5
_MOST_HYPOTHESES = 50


@lru_cache(maxsize=64)
def wrong_results(key: Key) -> list[tuple[Mistake, Any]]:
    """Each mistake with each result that it can lead to, in the order of `Mistake`."""
    slips = _Slips(key.value) if key.source is None else _ModelSlips(key.value, key.source)
    found: list[tuple[Mistake, Any]] = []
    deadline = time.monotonic() + _SECONDS_IN_ALL

    def has_time(_: object) -> bool:
        return time.monotonic() < deadline

    with conventions.following(key.conventions):
        for mistake in takewhile(has_time, Mistake):
            attempts = tried(partial(_listed, slips, mistake)) or []
            results = (tried(partial(_result_of, attempt)) for attempt in takewhile(has_time, attempts))
            found += [(mistake, result) for result in results if result is not None and result != key.value]
    return [pair for index, pair in enumerate(found) if pair not in found[:index]]


def _listed(slips: "_Slips", mistake: Mistake) -> list[Callable[[], Any]]:
    return list(getattr(slips, mistake.name.lower(), tuple)())


def tried(attempt: Callable[[], Any]) -> Any | None:
    """A mistake may lead nowhere, as to Beta(4, 0) or to an improper posterior."""
    try:
        with time_limit(_SECONDS):
            return attempt()
    except Exception:  # no one asked for this model, so a failure in it must not stop a verdict
        return None


def sufficient_law(source: Source, right: Any, variable: Variable) -> Any | None:
    """The posterior of `variable`, if the right result follows from that alone."""
    law = source.posterior.distribution(variable.symbol).result
    result = source.again(variations.believing(source.posterior.state, variable, law))
    return law if as_value(result) == right else None


def _result_of(attempt: Callable[[], Any]) -> Any | None:
    result = attempt()
    result = None if result is None else as_value(result)
    return None if isinstance(result, sp.Basic) and result.has(sp.zoo, sp.nan) else result


class _Slips:
    """Mistakes in writing a distribution, which need no model. Each method is named after its mistake."""

    def __init__(self, right: Any) -> None:
        self.right = right

    def written(self, *changes: Change) -> Attempts:
        if isinstance(self.right, Distribution):
            yield from (partial(change, self.right) for change in changes)

    def everywhere(self, *changes: Change) -> Attempts:
        return self.written(*changes)

    def in_the_posterior(self, change: Change) -> Attempts:
        return self.written(change)

    def precision_for_variance(self) -> Attempts:
        return self.everywhere(variations.on_spread(lambda v: 1 / v), variations.inverted_covariance)

    def sd_for_variance(self) -> Attempts:
        return self.everywhere(variations.on_spread(sp.sqrt), variations.on_spread(lambda v: v**2))

    def scale_for_rate(self) -> Attempts:
        return self.everywhere(variations.inverted_rate)

    def exponents_as_parameters(self) -> Attempts:
        return self.in_the_posterior(variations.exponents)

    def parameters_swapped(self) -> Attempts:
        return self.written(variations.swapped)


class _ModelSlips(_Slips):
    def __init__(self, right: Any, source: Source) -> None:
        super().__init__(right)
        self.source, self.posterior, self.state = source, source.posterior, source.posterior.state
        self.subject = source.arguments[0] if source.arguments else None
        self.is_probability = source.kind == "probability"
        self.is_law = isinstance(right, Distribution)
        self.is_variance = source.kind == "variance" and not right.is_Matrix
        self.is_mean = source.kind == "expectation" or (
            source.text.startswith("estimate") and "squared" in source.text
        )
        self.is_numerical = (
            isinstance(right, sp.Basic) and right.has(sp.Integral, sp.Sum) and not right.free_symbols
        )
        self.predicts = any(part.has(NextDraw) for part in source.arguments)

    def again(self, states: Iterable[State]) -> Attempts:
        if not self.source.text.startswith("bayes_factor"):
            yield from (partial(self.source.again, state) for state in states)

    @cached_property
    def beliefs(self) -> list[tuple[Variable, Any]]:
        """Each unknown's posterior, if the question depends on the data through that alone."""
        unknowns = [] if self.is_numerical else variations.hidden(self.state)
        laws = ((v, tried(partial(sufficient_law, self.source, self.right, v))) for v in unknowns)
        return [(variable, law) for variable, law in laws if law is not None]

    def believed(self, variable: Variable, wrong: Callable[[], Any]) -> Any | None:
        law = wrong()
        return law and self.source.again(variations.believing(self.state, variable, law))

    def in_the_posterior(self, change: Change) -> Attempts:
        yield from self.written(change) if not self.predicts else ()
        yield from (partial(self.believed, variable, partial(change, law)) for variable, law in self.beliefs)

    def everywhere(self, *changes: Change) -> Attempts:
        """In the result, in the posterior that it comes from, in the model, and in both model and result."""
        yield from self.written(*changes)
        for change in () if self.is_numerical else changes:  # each would be a quadrature
            yield from self.in_the_posterior(change)
            for attempt in self.again(variations.misread(self.state, change)):
                yield attempt
                if self.is_law:
                    yield from (lambda attempt=attempt, back=back: back(attempt()) for back in changes)

    def precision_for_variance(self) -> Attempts:
        if self.is_variance:
            yield lambda: 1 / self.right
        yield from super().precision_for_variance()

    def sd_for_variance(self) -> Attempts:
        if self.is_variance:
            yield lambda: sp.sqrt(self.right)
        if self.source.text.lower().startswith(("sd", "std")):
            yield lambda: self.right**2
        yield from super().sd_for_variance()

    @cached_property
    def hypothesis(self) -> Any | None:
        """The H of a question P(H = h)."""
        if (
            self.is_probability
            and isinstance(self.subject, sp.Eq)
            and isinstance(self.subject.lhs, sp.Symbol)
        ):
            return next((s for s in self.state.domains if s.name == self.subject.lhs.name), None)
        return None

    def other_hypothesis(self) -> Attempts:
        if self.hypothesis is not None and len(self.state.domains[self.hypothesis]) <= _MOST_HYPOTHESES:
            for when in self.state.assignments([self.hypothesis]):
                event = sp.Eq(self.hypothesis, when[self.hypothesis], evaluate=False)
                yield lambda event=event: self.posterior.probability(event).result
        if len(table := masses(self.right)) == 2 and not self.predicts:
            yield lambda: Table(zip(table, reversed(table.values()), strict=True))

    def products(self, divided: bool) -> Attempts:
        """Prior × likelihood, which is posterior × evidence, or with `divided` the likelihood alone."""
        if self.predicts or not (self.is_probability or isinstance(self.right, Univariate)):
            return
        orderings = variations.orderings(self.state)
        for scale in dict.fromkeys([sp.S.One, 1 / orderings]):
            yield partial(self._product, scale, divided)

    def _product(self, scale: Any, divided: bool) -> Any:
        evidence = self.posterior.evidence().result * scale
        prior = self.source.again(self.state.unconditioned()) if divided else None
        if self.is_probability:
            return self.right * evidence / (1 if prior is None else prior)
        if table := masses(self.right):
            return Table({v: p * evidence / (prior.pdf(v) if prior else 1) for v, p in table.items()})
        x = self.right.variable()
        return tidy(self.right.density(x) * evidence / (prior.density(x) if prior else 1))

    def likelihood_as_posterior(self) -> Attempts:
        return self.products(divided=True)

    def not_normalised(self) -> Attempts:
        return self.products(divided=False)

    def data_ignored(self) -> Attempts:
        return self.again([self.state.unconditioned()])

    def prior_ignored(self) -> Attempts:
        return self.again(variations.with_flat_priors(self.state))

    def one_observation(self) -> Attempts:
        return self.again(variations.with_one_observation(self.state))

    def mode_for_mean(self) -> Attempts:
        if self.is_mean:
            yield lambda: self.posterior.mode(self.subject).result

    def mean_for_mode(self) -> Attempts:
        if self.source.kind == "mode" or "zero_one" in self.source.text:
            yield lambda: self.posterior.mean(self.subject).result

    def maximum_likelihood(self) -> Attempts:
        for state in variations.with_flat_priors(self.state) if self.is_mean and not self.predicts else ():
            yield lambda state=state: self.source.under(state).mode(self.subject).result

    def plug_in(self) -> Attempts:
        """At the posterior mean, the posterior mode, and the maximum of the likelihood."""
        if self.predicts or self.source.text.startswith("predictive"):
            flat = [self.source.under(state) for state in variations.with_flat_priors(self.state)][-1:]
            for estimate in (self.posterior.mean, self.posterior.mode, *(one.mode for one in flat)):
                yield partial(self._plugged, estimate)

    def _plugged(self, estimate: Callable[[Any], Any]) -> Any:
        known = self.state.unconditioned()
        for variable in variations.hidden(self.state):
            known = variations.knowing(known, variable, estimate(variable.symbol).result)
        return self.source.again(known)

    def posterior_for_predictive(self) -> Attempts:
        if isinstance(self.subject, NextDraw) and (self.is_law or self.is_variance):
            for _, law in self.beliefs:
                if type(law) is families.Normal:
                    yield lambda law=law: law if self.is_law else law.var()

    def second_moment_for_variance(self) -> Attempts:
        if self.is_variance:
            yield lambda: self.right + self.posterior.mean(self.subject).result ** 2

    def complement(self) -> Attempts:
        if self.is_probability:
            yield lambda: 1 - self.right

    def odds_for_probability(self) -> Attempts:
        if self.hypothesis is not None:
            yield lambda: self.right / (1 - self.right)

    def percent_sign_missing(self) -> Attempts:
        if self.is_probability:
            yield lambda: 100 * self.right

    def ratio_inverted(self) -> Attempts:
        if self.source.text.startswith("bayes_factor"):
            yield lambda: 1 / self.right

    def coefficient_dropped(self) -> Attempts:
        if self.source.kind == "evidence":
            yield lambda: self.right / variations.orderings(self.state)

    def miscounted(self, counts: Callable[[Any, Any], tuple[Any, Any]]) -> Attempts:
        """A Beta prior updated with `counts(successes, failures)`."""
        for variable, law in self.beliefs:
            prior = families.Beta(1, 1) if variable.law == families.Uniform(0, 1) else variable.law
            if type(law) is families.Beta and type(prior) is families.Beta:
                a, b = variations.known_parameters(prior, self.state)
                up, down = counts(*(now - before for now, before in zip(law.args, (a, b), strict=True)))
                yield partial(self.believed, variable, partial(families.Beta, a + up, b + down))

    def successes_and_failures_swapped(self) -> Attempts:
        return self.miscounted(lambda successes, failures: (failures, successes))

    def trials_for_failures(self) -> Attempts:
        return self.miscounted(lambda successes, failures: (successes, successes + failures))
