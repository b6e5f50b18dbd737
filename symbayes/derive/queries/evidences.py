"""The probability of the data, and ratios of two such."""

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
from symbayes.working.steps import Chain, words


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
