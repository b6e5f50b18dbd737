"""What a key asks for, as far as its problem, or its own left side, says."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import sympy as sp

from symbayes.check.keys import Key
from symbayes.check.reading.claims import Want
from symbayes.check.reading.quantities import Kind, Quantity, quantity_in
from symbayes.check.reading.vocabulary import key_of
from symbayes.core.errors import SymbayesError
from symbayes.core.labels import Label
from symbayes.derive.source import Source
from symbayes.distributions.families import Bernoulli
from symbayes.notation.parser import parse
from symbayes.notation.plain import plain

_CALLS = {
    "law": "",
    "probability": Kind.PROBABILITY,
    "expectation": Kind.MEAN,
    "variance": Kind.VARIANCE,
    "mode": Kind.MODE,
    "quantile": Kind.QUANTILE,
    "interval": Kind.INTERVAL,
    "evidence": Kind.EVIDENCE,
}
_SPREADS = ("sigma", "s")


@dataclass(frozen=True)
class Question:
    """`hidden` and `observed` are the model's variables, and `hypotheses` the event for each label."""

    asked: Quantity | None = None
    hidden: frozenset[Any] = frozenset()
    observed: frozenset[Any] = frozenset()
    hypotheses: dict[str, Any] = field(default_factory=dict)
    data: dict[Any, Any] = field(default_factory=dict)  # of the variables that were drawn once

    @property
    def subject_symbols(self) -> set[Any]:
        return set() if self.asked is None or self.asked.subject is None else self.asked.subject.free_symbols

    def denies(self, event: Any) -> bool:
        """Whether `event` gives the data another value than they have."""
        if not isinstance(event, sp.Eq) or (seen := self.data.get(event.lhs)) is None:
            return False
        is_alike = all(side.is_number for side in (seen, event.rhs)) or all(
            isinstance(side, Label) for side in (seen, event.rhs)
        )
        return is_alike and seen != event.rhs


@lru_cache(maxsize=256)
def question_of(key: Key) -> Question:
    if key.source is None:
        return Question(as_meant(quantity_in(key.sides, {}), key, set()))
    state = key.source.posterior.state
    seen = {symbol for x in state.data for symbol in _entries(x)}
    everything = {symbol for variable in state.variables.values() for symbol in _entries(variable.symbol)}
    hypotheses = _hypotheses(key.source)
    try:
        asked = quantity_in([parse(_text_of(key.source))], hypotheses)
    except SymbayesError:
        asked = None
    if asked and asked.kind is Kind.VALUE:
        asked = replace(asked, kind=Kind.LAW) if key.source.kind in ("law", "draw_by_draw") else None
    if asked and asked.kind is not Kind.EVIDENCE and state.data:
        asked = replace(asked, stage=asked.stage or "posterior")
    data = {own: value for x, value in state.known.items() for own in _entries(x) & everything}
    return Question(asked, frozenset(everything - seen), frozenset(everything & seen), hypotheses, data)


def first_named(key: Key, names: Collection[str]) -> str | None:
    """Which of `names` the question mentions first."""
    text = _text_of(key.source) if key.source else " ".join(side.span.text for side in key.sides)
    own = {key_of(name): name for name in names}
    return next((own[word] for word in map(key_of, re.findall(r"\w+", text)) if word in own), None)


def as_meant(quantity: Quantity | None, key: Key, variables: set[Any]) -> Quantity | None:
    """A letter stands for its law if that is wanted. Else σ is a deviation, unless it is one of `variables`."""
    if quantity is None or quantity.kind is not Kind.VALUE or quantity.subject is None:
        return quantity
    if key.want is Want.LAW:
        return replace(quantity, kind=Kind.LAW)
    base, power = quantity.subject.as_base_exp()
    if is_spread(base) and base not in variables and power.is_Integer:
        form = quantity.form ** (power / 2)
        return replace(quantity, kind=Kind.VARIANCE, subject=None, form=form)
    return quantity


def is_spread(symbol: Any) -> bool:
    return symbol.is_Symbol and symbol.name.partition("_")[0].rstrip("0123456789′") in _SPREADS


def _text_of(source: Source) -> str:
    """A question that was put through a method has no text of its own."""
    if source.text or source.kind not in _CALLS:
        return source.text.strip().rstrip("?")
    return f"{_CALLS[source.kind]}({', '.join(map(plain, source.arguments))})"


def _entries(symbol: Any) -> set[Any]:
    names = ("sigma" if own.name == "sigma2" else key_of(own.name) for own in symbol.free_symbols)
    return {sp.Symbol(name, real=True) for name in names}


def _hypotheses(source: Source) -> dict[str, Any]:
    """`H1` is urn = H1, if no other variable has that label, and `rain` is rain = 1."""
    events: dict[str, list[Any]] = {}
    for variable, labels in source.posterior.model.reader.variable_labels.items():
        for label in labels:
            events.setdefault(key_of(str(label)), []).extend(sp.Eq(x, label) for x in _entries(variable))
    for variable in source.posterior.state.variables.values():
        if type(variable.laws[0]) is Bernoulli:
            events[key_of(variable.name)] = [sp.Eq(x, 1) for x in _entries(variable.symbol)]
    return {name: own[0] for name, own in events.items() if len(own) == 1}
