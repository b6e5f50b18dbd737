"""Checking one answer: read it in every plausible way, judge each reading, and see whether they agree."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any

from symbayes.check.judging.attempts import Attempt
from symbayes.check.judging.findings import unsure
from symbayes.check.judging.scalars import LEAST_DIGITS
from symbayes.check.keys import Key, key_for
from symbayes.check.limits import CHARACTERS, limited
from symbayes.check.mistakes.diagnosis import mistakes_in
from symbayes.check.reading.statements import statement
from symbayes.check.reading.values import as_text
from symbayes.check.results import Check, Verdict, shown_value
from symbayes.core import limits
from symbayes.core.errors import IntractableError, LimitError, Place, SymbayesError
from symbayes.notation.plain import plain
from symbayes.notation.readings import Outcome, Reading, readings


def check(
    expected: Any,
    answer: Any,
    *,
    digits: int | None = None,
    exact: bool = False,
    conventions: Mapping[str, str] | None = None,
) -> Check:
    """Judge `answer` against text, a SymPy object or a `Derivation`. Only a bad `expected` raises.

    A rounded answer needs two significant digits, or `digits` of them; with `exact`, none is accepted.

    >>> [str(check("7/12", answer).verdict) for answer in ("1 - 5/12", "58.3%", "0.6", "7/12 +")]
    ['correct', 'rounded', 'incorrect', 'unreadable']
    """
    key = key_for(expected, conventions)
    return checked(key, answer, digits_needed(key, digits, exact))


def digits_needed(key: Key, digits: int | None, exact: bool) -> float:
    """The stricter of what the question and the caller demand."""
    if digits is not None and (type(digits) is not int or digits < 1):
        raise SymbayesError(f"digits must be a whole number, one or more, not {digits!r}")
    demands = [digits, key.source and key.source.digits, exact and math.inf]
    return max(filter(None, demands), default=LEAST_DIGITS)


def assert_answer(expected: Any, answer: Any, **options: Any) -> None:
    """Raise `AssertionError` with the student's feedback unless `check` accepts the answer."""
    __tracebackhide__ = True
    if not (found := check(expected, answer, **options)):
        raise AssertionError(found.hint)


def checked(key: Key, answer: Any, digits: float) -> Check:
    text = answer if isinstance(answer, str) else ""
    try:
        text = as_text(answer)
        if len(text) > CHARACTERS:  # a long key needs a long answer
            most = max(CHARACTERS, 3 * len(plain(key.value)))
            limits.at_most(len(text), most, "an answer may have at most {} characters")
        if not text.strip():
            raise SymbayesError("there is no answer")
        with limited(key.conventions):
            return _settled(key, text, digits)
    except (LimitError, IntractableError) as error:
        return Check(Verdict.UNDECIDED, unsure(error.cause))
    except SymbayesError as error:
        column = error.place.column  # in the text as respelt, whose columns are those of the original
        place = Place() if column is None else Place(text=text, column=min(column, len(text)))
        return Check(Verdict.UNREADABLE, unsure(error.cause + place.excerpt()), column=place.column)


def _attempt(key: Key, text: str, digits: float, reading: Reading) -> Attempt:
    return Attempt(key, statement(text, key.vocabulary, reading), digits)


def _settled(key: Key, text: str, digits: float) -> Check:
    (first, reading), *others = _plausible(list(readings(partial(_attempt, key, text, digits))))
    for other, another in others:
        verdicts = {Verdict.of(first.finding.fit), Verdict.of(other.finding.fit)}
        if len(verdicts) > 1 and not all(verdict.is_accepted for verdict in verdicts):
            return Check(Verdict.UNDECIDED, unsure(_doubt((first, reading), (other, another))))
    if first.doubt:
        raise first.doubt
    return _result(first)


def _plausible(outcomes: list[Outcome[Attempt]]) -> list[tuple[Attempt, Reading]]:
    """The readings that strain least. A far-fetched one does not excuse an error in the usual one."""
    errors = [outcome.error for outcome in outcomes if outcome.error]
    read = [(outcome.value, outcome.reading) for outcome in outcomes if outcome.value]
    if limit := next((error for error in errors if isinstance(error, LimitError)), None):
        raise limit
    if not read:
        raise errors[0]
    least = min(attempt.implausibility for attempt, _ in read)
    if outcomes[0].error and any(least) and not read[0][0].finding.is_match:
        raise errors[0]
    return [pair for pair in read if pair[0].implausibility == least]


def _doubt(*rivals: tuple[Attempt, Reading]) -> str:
    (_, one), (_, other) = rivals
    topic = next(
        topic for topic in one.chosen if other.chosen.get(topic, one.chosen[topic]) != one.chosen[topic]
    )
    ways = (
        f"{shown_value(attempt.claims[-1].value, attempt.claims[-1].decimals)} if {reading.describe(topic)}"
        for attempt, reading in rivals
    )
    return f"this is {', and '.join(ways)}"


def _result(attempt: Attempt) -> Check:
    verdict, claims = Verdict.of(attempt.finding.fit), attempt.claims
    is_open = verdict in (Verdict.INCORRECT, Verdict.ROUNDED)
    return Check(
        verdict,
        attempt.finding,
        tuple(claims),
        tuple(symbol for symbol in attempt.key.assumed_positive if symbol.is_positive),
        diagnose=partial(mistakes_in, attempt) if is_open else tuple,
    )
