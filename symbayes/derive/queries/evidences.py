"""The probability of the data, and ratios of two such."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import sympy as sp

from symbayes.core.errors import SymbayesError
from symbayes.derive import joint
from symbayes.derive.answers import Answer, derivation, of
from symbayes.derive.explain import integrals
from symbayes.derive.queries.probabilities import probability
from symbayes.derive.state import State, is_improper
from symbayes.distributions.elimination import finished
from symbayes.notation.display import Over, Times, applied
from symbayes.notation.unicode import pretty
from symbayes.working.steps import Chain, Step, words


def _before(state: State, wanted: str) -> State:
    """The state before the data. With no data, the values that the question supposes stand for them."""
    if not state.observed:
        raise SymbayesError(f"there are no data, so there is no {wanted}")
    before = state.before_data()
    return before if len(before.observed) < len(state.observed) else state.unconditioned()


@derivation
def evidence(state: State) -> Answer:
    """Under further conditions, the probability of the data and the conditions over that of the conditions."""
    before = _before(state, "evidence")
    for variable in state.informed:
        if variable.symbol not in state.data and any(map(is_improper, variable.laws)):
            raise SymbayesError(
                f"the prior of {variable.name} is improper, so the evidence is undefined", variable.place
            )
    reduction = joint.total(state, joint.all_factors(state))
    both = sp.Mul(*reduction.constants)
    if not before.informed:
        return Answer(
            ("Evidence",), result := finished(both), partial(integrals.evidence, state, reduction, result)
        )
    conditions = sp.Mul(*joint.total(before, joint.all_factors(before)).constants)
    result = finished(both / conditions)

    def working() -> Iterator[Step]:
        yield from integrals.evidence(state, reduction, finished(both))
        data = [part for part in state.given if part not in state.supposed]
        chain = Chain(applied("p", *data, given=state.supposed))
        chain.equals(Over(applied("p", *state.given), applied("p", *state.supposed)), "conditioning")
        yield from chain.equals(Over(finished(both), finished(conditions)), "substitute").concludes(result)

    return Answer(("Evidence",), result, working)


@derivation
def bayes_factor(state: State, first: Any, second: Any) -> Answer:
    """The posterior odds over the prior odds, which is the ratio of the two evidences."""
    before = _before(state, "Bayes factor")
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
