"""A question that was put to a model, and the ways to put it again with something changed."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import Any

import sympy as sp

from symbayes.check.keys import as_value
from symbayes.check.mistakes import variations
from symbayes.check.mistakes.changes import Change
from symbayes.core.limits import time_limit
from symbayes.derive.draws import NextDraw
from symbayes.derive.source import Source
from symbayes.derive.state import State
from symbayes.derive.variables import Variable
from symbayes.distributions import families
from symbayes.distributions.base import Distribution

Attempts = Iterator[Callable[[], Any]]  # each gives one wrong result, or fails by itself

_SECONDS = 1.5  # for one attempt
_KINDS_OF_ESTIMATE = {"squared": "expectation", "absolute": "median", "zero_one": "mode"}


def tried(attempt: Callable[[], Any]) -> Any | None:
    """A mistake may lead nowhere, as to Beta(4, 0) or to an improper posterior."""
    try:
        with time_limit(_SECONDS):
            return attempt()
    except Exception:  # no one asked for this model, so a failure in it must not stop a verdict
        return None


class Asked:
    """`right` is the right result, and `subject` is the θ of `E[θ]` or the event of `P(…)`."""

    def __init__(self, right: Any, source: Source) -> None:
        self.right, self.source = right, source
        self.posterior, self.state = source.posterior, source.posterior.state
        self.subject: Any = source.arguments[0] if source.arguments else None
        self.predicts = any(part.has(NextDraw) for part in source.arguments)
        self.is_law = isinstance(right, Distribution)
        self.is_numerical = (
            isinstance(right, sp.Basic) and right.has(sp.Integral, sp.Sum) and not right.free_symbols
        )

    @cached_property
    def kind(self) -> str:
        """The source's, but that an estimate is the summary that it comes to."""
        if estimate := re.fullmatch(r"estimate\(.*, *(\w+) *\)", self.source.text):
            return _KINDS_OF_ESTIMATE.get(estimate[1], self.source.kind)
        if re.fullmatch(r"(?i:sd|std)\w*[(\[][^()]*(\([^()]*\))?[)\]]", self.source.text):
            return "deviation"
        if self.source.kind == "quantile" and self.source.arguments[1] == sp.S.Half:
            return "median"
        return self.source.kind

    @cached_property
    def hypothesis(self) -> Any | None:
        """The H of a question P(H = h)."""
        if self.kind == "probability" and isinstance(self.subject, sp.Eq) and self.subject.lhs.is_Symbol:
            return next(
                (symbol for symbol in self.state.domains if symbol.name == str(self.subject.lhs)), None
            )
        return None

    def sufficient_law(self, variable: Variable) -> Any | None:
        """The posterior of `variable`, if the right result follows from that alone."""
        law = self.posterior.distribution(variable.symbol).result
        return law if as_value(self.believing(variable, law)) == self.right else None

    @cached_property
    def beliefs(self) -> list[tuple[Variable, Any]]:
        unknowns = [] if self.is_numerical else variations.hidden(self.state)
        laws = ((variable, tried(partial(self.sufficient_law, variable))) for variable in unknowns)
        return [(variable, law) for variable, law in laws if law is not None]

    def believing(self, variable: Variable, law: Any) -> Any | None:
        """The result, were `law` the posterior of `variable`."""
        return law and self.source.again(variations.believing(self.state, variable, law))

    def in_models(self, states: Iterable[State]) -> Attempts:
        if self.kind != "bayes_factor":  # it is asked of two states at once
            yield from (partial(self.source.again, state) for state in states)

    def in_the_posterior(self, change: Change) -> Attempts:
        for variable, law in self.beliefs:
            yield lambda variable=variable, law=law: self.believing(variable, change(law))

    def in_the_update(self, update: Callable[[Any, Any], Any]) -> Attempts:
        """`update(prior, posterior)` gives a wrong posterior, where the two are of one family."""
        for variable, law in self.beliefs:
            prior = variable.law and variable.law.subs(self.state.known)
            prior = families.Beta(1, 1) if prior == families.Uniform(0, 1) else prior
            if type(prior) is type(law):
                yield lambda variable=variable, pair=(prior, law): self.believing(variable, update(*pair))
