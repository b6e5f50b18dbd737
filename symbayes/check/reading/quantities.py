"""What a question, or the left side of an answer, names: `P(θ < 0.5)`, `sd`, `the prior mean`, `log θ`."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from typing import Any

import sympy as sp

from symbayes.check.reading import guards
from symbayes.check.reading.vocabulary import key_of
from symbayes.core.errors import SymbayesError
from symbayes.notation import functions
from symbayes.notation.names import split_name
from symbayes.notation.parser import parse
from symbayes.notation.reader import Form, Reader
from symbayes.notation.tree import (
    Chain,
    Group,
    Name,
    Node,
    Operation,
    Run,
    as_call,
    as_keyword,
    bare,
    children,
    names_in,
)

IT = sp.Dummy("it", positive=True)


class Kind(StrEnum):
    """Each is spelt as the question that asks for it, where there is one."""

    VALUE = "value"  # a letter or a formula, which does not say what about it is meant
    LAW = "law"
    PROBABILITY = "P"
    MEAN = "E"
    VARIANCE = "Var"
    MEDIAN = "median"
    MODE = "mode"
    QUANTILE = "quantile"
    INTERVAL = "interval"
    EVIDENCE = "evidence"
    LIKELIHOOD = "likelihood"
    MAXIMUM_LIKELIHOOD = "MLE"
    ODDS = "odds"
    BAYES_FACTOR = "bayes_factor"


@dataclass(frozen=True)
class Quantity:
    """`subject` is None where it is not said, or not mathematics. A deviation is a variance whose `form` is √IT."""

    kind: Kind
    subject: Any = None
    given: frozenset[Any] = frozenset()
    form: Any = IT
    stage: str = ""  # "prior" or "posterior", if that is said
    level: Any = None  # of an interval
    mentions: frozenset[Any] = frozenset()  # the events whose labels stand among its words
    text: str = ""


# As a word, as the name of a call, or as the script of an estimate
_NAMES = [
    (re.compile(rf"(?<![^\W_])(?:{pattern})(?![^\W_])"), Quantity(kind, form=form))
    for pattern, kind, form in [
        (r"ML|(?i:mle|max(?:imum|\.)?[- ]likelihood)", Kind.MAXIMUM_LIKELIHOOD, IT),
        (r"BF\d*|(?i:bayes.? ?factor|likelihood ratio)", Kind.BAYES_FACTOR, IT),
        (r"(?i:evidence|marginal likelihood)", Kind.EVIDENCE, IT),
        (r"(?i:likelihood)|尤度", Kind.LIKELIHOOD, IT),
        (r"(?i:odds)", Kind.ODDS, IT),
        (r"EAP|(?i:mean|average|expectation|expected)|(?:事後)?(?:平均|期待値)", Kind.MEAN, IT),
        (r"(?i:var|variance)|(?:事後)?分散", Kind.VARIANCE, IT),
        (
            r"(?i:s\.?d|s\.?e|std|stdev|st\.? dev|standard (?:deviation|error))|標準偏差",
            Kind.VARIANCE,
            sp.sqrt(IT),
        ),
        (r"(?i:precision)", Kind.VARIANCE, 1 / IT),
        (r"(?i:median|med)|中央値", Kind.MEDIAN, IT),
        (r"(?i:mode|map)|最頻値", Kind.MODE, IT),
        (r"(?i:quantile|percentile)", Kind.QUANTILE, IT),
        (r"Cr?I|(?i:interval|hdi|hpdi?)", Kind.INTERVAL, IT),
        (r"(?i:probability|prob|chance)", Kind.PROBABILITY, IT),
    ]
]
_CALLS = {
    **dict.fromkeys(["P", "Pr", "p"], Kind.PROBABILITY),
    "E": Kind.MEAN,
    "V": Kind.VARIANCE,
    "L": Kind.LIKELIHOOD,
}
_ESTIMATES = {"squared": Kind.MEAN, "absolute": Kind.MEDIAN, "zero_one": Kind.MODE}
_STAGE = re.compile(r"(?i)^\W*+(?:text\{)?(?:the )?(prior|posterior)\b")
_ABOUT = re.compile(r"\s(?:of|for|that)\s")
_LEVEL = re.compile(r"(\d\d(?:\.\d+)?) ?\\?%")
_LOGARITHM = re.compile(r"\b(?:log|ln)\b")
_OPTIMUM = re.compile(r"arg\W*(?:max|min)")
_NEGATED = re.compile(r"(.+)(?:bar|′)")
_LONGEST = 200  # characters of a name


def quantity_in(sides: Iterable[Node], hypotheses: Mapping[str, Any]) -> Quantity | None:
    """The first of `sides` that says what kind of thing it is, or else the first that is a letter or a formula.

    `hypotheses` has the event that each label stands for.
    """
    short = [side for side in sides if len(side.span.text) <= _LONGEST]
    found = [
        replace(own, text=side.span.text) for side in short if (own := _Reader(hypotheses).quantity(side))
    ]
    first = min(found, key=lambda quantity: quantity.kind is Kind.VALUE, default=None)
    if not (hypotheses and any(map(_is_prose, short))):
        return first
    # Over all the sides, since the verb of `the chance that it is urn A` is read as a sign.
    text = " ".join(" ".join(side.span.text for side in short if not as_call(side)).split())
    events = frozenset(
        hypotheses[name] for name in map(key_of, re.findall(r"\w+", text)) if name in hypotheses
    )
    return replace(first or Quantity(Kind.VALUE), mentions=events, text=text) if events else first


def as_coverage(node: Node) -> tuple[Chain, Node] | None:
    """The range and the level of an interval that is written `P(5.2 < θ < 6.8) = 0.95`."""
    match node:
        case Chain(members=(Run(items=(Name(text="P" | "Pr"), Group(items=(Chain() as ends,)))), level)):
            is_range = len(ends.members) == 3 and node.relations[0] in "=≈"
            return (ends, level) if is_range and not names_in(level) else None
    return None


def is_only_a_kind(words: str) -> bool:
    """As `the posterior mean` is, and `twice the mean` is not."""
    rest = words[stage.end() :] if (stage := _STAGE.match(words)) else words.removeprefix("the ")
    return any(pattern.fullmatch(rest.strip()) for pattern, _ in _NAMES)


def _worded(text: str) -> Quantity | None:
    """By its first word that names a kind, so that `the variance of the mean` is a variance."""
    found = [(match.start(), quantity) for pattern, quantity in _NAMES if (match := pattern.search(text))]
    return min(found, key=lambda pair: pair[0])[1] if found else None


class _Reader(Reader):
    """A name is a real symbol, and a call such as E[…] is `IT`, and is noted in `calls`."""

    def __init__(self, hypotheses: Mapping[str, Any]) -> None:
        super().__init__()
        self.hypotheses, self.calls = hypotheses, []
        self.labels = {name: event.rhs for name, event in hypotheses.items() if event.rhs.is_Symbol}
        self.functions = guards.FUNCTIONS
        self.operators = {**self.operators, "binom": guards.binomial, "!": guards.factorial}
        self.forms = {"next": self._next}

    def power(self, base: Any, exponent: Any) -> Any:
        return guards.power(base, exponent)

    def unknown(self, name: Name) -> Any:
        """An estimate goes by the letter of what it estimates."""
        if name.text == "sigma2":
            return sp.Symbol("sigma", real=True) ** 2
        return sp.Symbol(key_of(re.sub(r"_?hat\b", "", name.text) or name.text), real=True)

    def quantity(self, node: Node) -> Quantity | None:
        node = bare(node)
        if _OPTIMUM.search(node.span.text):
            return None
        if coverage := as_coverage(node):
            ends, level = coverage
            return Quantity(Kind.INTERVAL, self.scalar(ends.members[1]), level=self.scalar(level))
        if (call := as_call(node)) and call[0].text in ("prior", "posterior", "predictive", "sequential"):
            inside = self.quantity(replace(call[1], bracket=""))
            return inside and replace(inside, stage=call[0].text if call[0].text == "prior" else inside.stage)
        if isinstance(node, Group):
            inside = self.quantity(node.items[0]) if len(node.items) == 1 else None
            return inside and replace(inside, given=inside.given | self._conditions(node.given))
        value = None
        with suppress(SymbayesError):
            value = self.scalar(node)
        if value is None or not self.calls:
            return self._in_words(node, value)
        if len(self.calls) > 1 or value.free_symbols != {IT}:
            # Several calls are a step of the working, as in Bayes' rule.
            return self._in_words(node, None) if _is_prose(node) else None
        (found,) = self.calls
        if found.kind is Kind.PROBABILITY and value == 1 - IT:
            return replace(found, subject=sp.Not(found.subject) if _is_event(found.subject) else None)
        return replace(found, form=value.xreplace({IT: found.form}))

    def _in_words(self, node: Node, value: Any) -> Quantity | None:
        text = node.span.text
        stage = match[1].lower() if (match := _STAGE.match(text)) else ""
        if last := self._call_after_words(node):
            return replace(last, stage=stage)
        head, *about = _ABOUT.split(text, 1)
        if self.calls or not (found := _worded(head)):
            if stage or _is_prose(node) or self.calls or value is None:
                return Quantity(Kind.VALUE, stage=stage) if stage == "prior" else None
            return Quantity(Kind.VALUE, value) if value.free_symbols else None
        subject = None
        with suppress(SymbayesError):
            subject = self._subject(found.kind, (parse(about[0]),)) if about else None
        level = sp.Rational(match[1]) / 100 if (match := _LEVEL.search(head)) else None
        form = (IT if level else self._around_the_word(node)).xreplace({IT: found.form})
        return replace(found, subject=subject, form=form, stage=stage, level=level)

    def _call_after_words(self, node: Node) -> Quantity | None:
        """`the posterior mean E[θ | x]`"""
        call = as_call(Run(node.span, node.items[-2:])) if isinstance(node, Run) else None
        if not call or not _is_prose(Run(node.span, children(node)[:-2])):
            return None
        last = Run(call[0].span.to(node.span), call)
        found = _Reader(self.hypotheses).quantity(last)
        return found if found and found.kind is not Kind.VALUE else None

    def _around_the_word(self, node: Node) -> Any:
        """The square in `sd²`, or the logarithm in `the log odds`."""
        reader = _Reader({})
        reader.symbols = {name.text: IT for name in names_in(node) if _worded(name.text)}
        with suppress(SymbayesError):
            if len(reader.symbols) == 1 and (form := reader.scalar(node)).free_symbols == {IT}:
                return form
        return sp.log(IT) if _LOGARITHM.search(node.span.text) else IT

    def _callable(self, name: Name, group: Group, marked: bool) -> Form | None:
        if group.bracket == "[" and group.span.text[1:-1].isdecimal():
            return lambda _: sp.Symbol(key_of(name.text + group.span.text), real=True)
        stem = name.text if name.text == "bayes_factor" else name.text.partition("_")[0]
        if stem == "estimate" and len(group.items) == 2 and group.items[1].span.text in _ESTIMATES:
            return partial(self._noted, Quantity(_ESTIMATES[group.items[1].span.text]))
        if found := (Quantity(_CALLS[stem]) if stem in _CALLS else _worded(stem.replace("_", " "))):
            return partial(self._noted, found)
        if group.given:  # as in π(θ | x)
            return partial(self._noted, Quantity(Kind.PROBABILITY))
        form = super()._callable(name, group, marked)
        if form is None and name.span.end == group.span.start:
            raise name.span.error("this may be any function, as in 1 − F(0.5)")
        return form

    def _noted(self, found: Quantity, group: Group) -> Any:
        items = group.items if found.kind is Kind.PROBABILITY else group.items[:1]
        subject, level, inside = None, None, _Reader(self.hypotheses)
        with suppress(SymbayesError):
            subject = inside._subject(found.kind, items)
            if found.kind is Kind.INTERVAL and len(group.items) == 2:
                level = inside.scalar((as_keyword(group.items[1]) or group.items)[1])
        subject = None if inside.calls else subject
        self.calls.append(replace(found, subject=subject, given=self._conditions(group.given), level=level))
        return IT

    def _next(self, group: Group) -> Any:
        """Students write a new draw with the letter of the old ones."""
        if not group.items or any(item.span.text.isdecimal() for item in group.items):
            raise group.span.error("this is one of several new draws")
        return self.scalar(group.items[0])

    def _subject(self, kind: Kind, items: tuple[Node, ...]) -> Any | None:
        if not items or (len(items) == 1 and isinstance(items[0], Run) and _is_prose(items[0])):
            return None
        return sp.And(*map(self._event, items)) if kind is Kind.PROBABILITY else self.scalar(items[0])

    def _conditions(self, nodes: Iterable[Node]) -> frozenset[Any]:
        found = set()
        for node in nodes:
            with suppress(SymbayesError):
                found |= set(sp.And.make_args(_Reader(self.hypotheses)._event(node)))
        return frozenset(found)

    def _event(self, node: Node) -> Any:
        match node := bare(node):
            case Operation(operator="and" | "or" | "not" as operator, operands=parts):
                return {"and": sp.And, "or": sp.Or, "not": sp.Not}[operator](*map(self._event, parts))
            case Operation(operator="^", operands=(event, mark)) if bare(mark).span.text in (
                "c",
                "C",
                r"\complement",
            ):
                return sp.Not(self._event(event))
            case Name(text=text):
                if key_of(text) not in self.hypotheses and (negated := _NEGATED.fullmatch(text)):
                    return sp.Not(self._event(Name(node.span, negated[1])))
                return self.hypotheses.get(key_of(text), sp.Symbol(key_of(text), real=True))
        value = self.value(node)
        return value if value.is_Symbol else self.condition(node)


def _is_event(subject: Any) -> bool:
    return isinstance(subject, sp.logic.boolalg.Boolean)


def _is_prose(node: Node) -> bool:
    """Whether a word stands outside its brackets."""
    parts = node.items if isinstance(node, Run) else (node,)
    words = (name.text for part in parts if not isinstance(part, Group) for name in names_in(part))
    known = {*guards.FUNCTIONS, *functions.CONSTANTS, "next"}
    return any(not split_name(word) and word not in known and not _is_called(word, node) for word in words)


def _is_called(word: str, node: Node) -> bool:
    return re.search(rf"{re.escape(word)}\}}?(?:\\left)?[(\[]", node.span.text) is not None
