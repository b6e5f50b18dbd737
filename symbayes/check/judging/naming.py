"""Whether the left side of an answer names another quantity than the one that was asked for."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import Any

import sympy as sp

from symbayes.algebra.equality import compare
from symbayes.algebra.polynomials import linear
from symbayes.check.judging.questions import as_meant, is_spread, question_of
from symbayes.check.keys import Key
from symbayes.check.reading.quantities import IT, Kind, Quantity, quantity_in
from symbayes.check.reading.vocabulary import key_of
from symbayes.core.errors import SymbayesError
from symbayes.core.labels import Label
from symbayes.core.limits import time_limit
from symbayes.derive.draws import Next
from symbayes.notation.plain import plain
from symbayes.notation.tree import Node

_SECONDS = 2  # to work out what a left side names
_IN_ITS_UNITS = {Kind.LAW, Kind.MEAN, Kind.MEDIAN, Kind.MODE, Kind.QUANTILE, Kind.INTERVAL, Kind.VALUE}
_ASKABLE = {Kind.PROBABILITY, Kind.MEAN, Kind.VARIANCE, Kind.MEDIAN, Kind.MODE}
_NEW = re.compile(r"(?<=.)(?:tilde|_new|_next|_n\+1|′)$")
_STANDARDISED = {"Z", "z", "T", "t"}


class Naming:
    """What `sides` name, beside what `key` asks for. A name that says too little to tell is harmless."""

    def __init__(self, key: Key, sides: tuple[Node, ...]) -> None:
        self.key, self.question = key, question_of(key)
        self.asked, self.own = self.question.asked, self.question.subject_symbols
        self.variables = self.question.hidden | self.question.observed
        named = as_meant(quantity_in(sides, self.question.hypotheses), key, self.own)
        self.named = named and self._in_the_model(named)

    def _in_the_model(self, named: Quantity) -> Quantity:
        """`H1: 0.3` gives a probability, and `x_new ~ …` the law of a draw of x."""
        if (event := self._event_in_words(named)) is not None:
            return replace(named, kind=Kind.PROBABILITY, subject=event)
        if self.asked is None or not isinstance(named.subject, sp.Symbol):
            return named
        event = self.question.hypotheses.get(named.subject.name)
        if event is not None and (named.kind, self.asked.kind) == (Kind.VALUE, Kind.PROBABILITY):
            return replace(named, kind=Kind.PROBABILITY, subject=event)
        draw = sp.Symbol(_NEW.sub("", named.subject.name), real=True)
        is_new = draw in self.question.observed and named.subject not in self.variables
        return replace(named, subject=draw) if is_new else named

    def _event_in_words(self, named: Quantity) -> Any | None:
        """In `the chance that it came from urn A`, the one label of the variable that is asked about."""
        asked = self.asked
        if not (asked and asked.kind is Kind.PROBABILITY and isinstance(asked.subject, sp.Eq)):
            return None
        events = [event for event in named.mentions if event.lhs == asked.subject.lhs]
        is_vague = named.subject is None or named.subject.is_Symbol  # as `it` is
        is_open = named.kind is Kind.VALUE or (named.kind is Kind.PROBABILITY and is_vague)
        return events[0] if len(events) == 1 and is_open else None

    @property
    def other(self) -> str | None:
        """The left side as written, if it names something else, which need not have the same value."""
        if self.named is None or not self._differs(self.named):
            return None
        subject = self._subject(self.named)
        is_plain = not self._has_other_conditions(self.named)
        return None if is_plain and _has_the_same_value(self.key, self.named, subject) else self.named.text

    @property
    def pivot(self) -> tuple[Any, Any] | None:
        """In `(θ − 5)/2 ~ t₈`: the left side as a function of what is asked for, and a symbol for that."""
        named = self.named
        if not (named and named.kind is Kind.LAW and (x := self._letter(named.subject))):
            return None
        if self.asked and self.asked.subject is not None:
            function, target = self._in_our_letters(named.subject), self.asked.subject
        else:
            function, target = named.subject, x**2 if is_spread(x) and named.subject != x else x
        base, power = target.as_base_exp()
        if function is None or function == target or named.subject == x or not function.has(base):
            return None
        if not base.is_Symbol or self._has_other_conditions(named):
            return None
        unknown, constants = sp.Dummy(real=power == 1 or None, positive=power != 1 or None), self._constants
        values = {own: constants[own.name] for own in function.free_symbols if own.name in constants}
        return function.xreplace({**values, base: unknown ** (1 / power)}), unknown

    @property
    def _constants(self) -> dict[str, Any]:
        unknowns = {symbol.name for symbol in self.question.hidden - self._held}
        return {name: value for name, value in self.key.vocabulary.symbols.items() if name not in unknowns}

    @property
    def _held(self) -> set[Any]:
        """The variables that the result is a formula in."""
        return {sp.Symbol(key_of(symbol.name), real=True) for symbol in self.key.symbols}

    def _letter(self, formula: Any) -> Any | None:
        """Its one symbol that is no constant of the question."""
        if formula in self.variables:
            return formula
        letters = [own for own in getattr(formula, "free_symbols", ()) if own.name not in self._constants]
        return letters[0] if len(letters) == 1 else None

    def _differs(self, named: Quantity) -> bool:
        asked = self.asked
        if asked and (self._has_other_conditions(named) or _clash(asked.stage, named.stage)):
            return True
        if named.kind in (Kind.VALUE, Kind.LAW):
            return self._is_another_value(named.subject)
        if asked is None or asked.kind is Kind.VALUE:
            return False
        if asked.kind is not named.kind:
            return self._is_another_kind(asked, named)
        if named.form != asked.form or _clash(asked.level, named.level):
            return True
        subject = self._in_our_letters(named.subject)
        return _clash(_normal(asked.subject), _normal(subject))

    def _is_another_kind(self, asked: Quantity, named: Quantity) -> bool:
        symbols = set() if named.subject is None else named.subject.free_symbols
        is_vague = named.subject is None or (
            named.subject.is_Symbol and not symbols & (self.variables | self.own)
        )
        if named.kind is Kind.PROBABILITY and is_vague and named.form == IT:  # θ itself may be P(heads)
            return asked.kind not in {*_IN_ITS_UNITS, Kind.EVIDENCE}
        match asked.kind, named.kind:
            case Kind.LAW | Kind.INTERVAL, Kind.MEAN | Kind.VARIANCE:  # as in `the mean ~ N(6, 1)`
                return named.subject is not None
            case Kind.LAW, Kind.PROBABILITY:
                is_cumulative = isinstance(named.subject, sp.Rel) and not named.subject.is_Equality
                return named.form != IT or is_cumulative or bool(symbols & self.question.hidden - self.own)
            case Kind.EVIDENCE, Kind.PROBABILITY | Kind.LIKELIHOOD:
                is_other = bool(symbols & self.question.hidden) or self.question.denies(named.subject)
                return is_other or named.form != asked.form
        return True

    def _is_another_value(self, formula: Any) -> bool:
        """`1 − p` may be what is asked for, or a step towards it; but `np` or `1/λ²` is surely a step."""
        if (x := self._letter(formula)) is None:
            return False
        asked = self.asked
        if asked and asked.kind in _IN_ITS_UNITS and asked.subject is not None:
            if _normal(self._in_our_letters(formula)) == _normal(asked.subject):
                return False
            if formula == x:
                others = self.variables if asked.kind is Kind.LAW else self.question.hidden
                return x in others or x in self.own
        if formula == x or formula.free_symbols != {x}:
            return False
        return x in self.question.hidden | self.own or bool(linear(formula, x)) or formula == sp.log(x)

    def _has_other_conditions(self, named: Quantity) -> bool:
        """As P(D | H) has, for P(H | D). Any way to mention the data will do."""
        if self.asked is None:
            return False
        given = {_normal(condition) for condition in self.asked.given}
        stated = set().union(*(condition.free_symbols for condition in given))
        watched = ((self.own | self.question.hidden) - self.question.observed) | stated
        for condition in {_normal(own) for own in named.given} - given:
            symbols = condition.free_symbols
            is_shorter = condition in stated or (condition.is_Equality and symbols <= given)
            if (symbols & watched and not is_shorter) or self.question.denies(condition):
                return True
        return False

    def _in_our_letters(self, subject: Any) -> Any | None:
        """`P(p > 1/2)` as P(θ > 1/2). None, if it has names whose meaning cannot be told."""
        asked = self.asked and self.asked.subject
        if subject is None or asked is None:
            return None
        given = (condition.free_symbols for condition in self.asked.given) if self.asked else ()
        new = subject.free_symbols - self.own.union(self.variables, *given)
        new = {symbol for symbol in new if symbol.name not in self._constants}
        if not new:
            is_variable = subject.is_Symbol and isinstance(asked, sp.Rel | sp.And | sp.Or)  # P(θ | x)
            return None if is_variable or self._has_numbered_labels(subject) else subject
        old = self.own - subject.free_symbols
        if len(new) != 1 or len(old) != 1:
            return None
        (theirs,), (ours,) = new, old
        if _are_siblings(theirs.name, ours.name) and asked.is_Symbol:
            return subject
        is_alike = subject.has(sp.Rel) == asked.has(sp.Rel) and not asked.has(Label)
        is_an_alias = subject == theirs or isinstance(subject, sp.Not) or theirs.name in _STANDARDISED
        return subject.xreplace({theirs: ours}) if is_alike and not is_an_alias else None

    def _has_numbered_labels(self, subject: Any) -> bool:
        """As `urn = 1` has."""
        labelled = {event.lhs for event in self.question.hypotheses.values() if event.rhs.is_Symbol}
        return any(own.lhs in labelled and not own.has(Label) for own in subject.atoms(sp.Eq))

    def _subject(self, named: Quantity) -> Any | None:
        """What `mean` is the mean of."""
        if named.subject is not None:
            ours = self._in_our_letters(named.subject)
            return named.subject if ours is None else ours
        asked = self.asked and self.asked.subject
        if isinstance(asked, sp.Expr) or asked is None:
            return asked
        return next(iter(self.question.hidden)) if len(self.question.hidden) == 1 else None


@lru_cache(maxsize=1024)
def _has_the_same_value(key: Key, named: Quantity, subject: Any) -> bool:
    """The chance of one more success is E[θ], and P(x > 2) may be P(x ≥ 3)."""
    if key.source is None or not (
        named.kind is Kind.EVIDENCE or (named.kind in _ASKABLE and subject is not None)
    ):
        return False
    question, posterior = question_of(key), key.source.posterior
    if named.stage == "posterior" and not posterior.state.data:
        return False
    try:
        with time_limit(_SECONDS):
            draws = {x: Next(x) for x in question.observed}
            inside = "" if named.kind is Kind.EVIDENCE else plain(subject.xreplace(draws))
            found = (posterior.prior() if named.stage == "prior" else posterior).ask(
                f"{named.kind}({inside})"
            )
            return bool(compare(key.value, named.form.xreplace({IT: found.result}), key.facts).equal)
    except SymbayesError:
        return False


def _clash(asked: Any, named: Any) -> bool:
    """Whether both are said, and differ."""
    return all(side is not None and side != "" for side in (asked, named)) and asked != named


def _are_siblings(first: str, second: str) -> bool:
    """As H1 and H2 are."""
    stems = [re.fullmatch(r"(\D+)\d+", name) for name in (first, second)]
    return all(stems) and len({stem[1] for stem in stems if stem}) == 1


def _normal(subject: Any) -> Any:
    """One form for `θ > 1/2`, `0.5 < θ` and `θ ≥ 1/2`. At a whole number, `≥` may well matter."""
    if isinstance(subject, sp.And | sp.Or | sp.Not):
        return subject.func(*map(_normal, subject.args))
    if isinstance(subject, sp.Eq | sp.Ne):
        return subject if subject.has(Label) else subject.canonical
    if isinstance(subject, sp.Rel):
        ends: Any = subject
        gap = ends.gts - ends.lts
        is_closed = ends.rel_op in ("<=", ">=") and gap.as_coeff_Add()[0].is_Integer
        return (sp.Ge if is_closed else sp.Gt)(gap, 0, evaluate=False)
    return subject
