"""Checking one answer: read it in every plausible way, judge each reading, and see whether they agree."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any

import sympy as sp

from symbayes.check.judging.attempts import Attempt
from symbayes.check.judging.findings import Finding, Fit
from symbayes.check.judging.scalars import LEAST_DIGITS
from symbayes.check.keys import Key, key_for
from symbayes.check.mistakes import Mistake
from symbayes.check.mistakes.diagnosis import matching
from symbayes.check.mistakes.rederiving import wrong_results
from symbayes.check.reading.statements import statement
from symbayes.check.results import Check, Verdict, shown_value
from symbayes.core import limits
from symbayes.core.errors import IntractableError, LimitError, SymbayesError
from symbayes.core.limits import time_limit
from symbayes.core.numbers import digits as integer_digits
from symbayes.distributions import conventions as styles
from symbayes.distributions.base import Distribution
from symbayes.notation.functions import at_most_digits
from symbayes.notation.plain import plain
from symbayes.notation.readings import Reading, readings
from symbayes.working.derivation import Derivation

CHARACTERS = 20_000  # in one answer
DIGITS = 100_000  # in one exact number of an answer
SECONDS = 5  # for one answer
_FLOAT_DIGITS = 12  # of a Python float; those beyond are noise from its arithmetic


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
        text = _as_text(answer)
        if len(text) > CHARACTERS:  # a long key needs a long answer
            limits.at_most(
                len(text),
                max(CHARACTERS, 3 * len(plain(key.value))),
                "an answer may have at most {} characters",
            )
        if not text.strip():
            raise SymbayesError("there is no answer")
        with limited(key):
            return _settled(key, text, digits)
    except (LimitError, IntractableError) as error:
        return Check(Verdict.UNDECIDED, Finding(Fit.UNSURE, reason=error.cause))
    except SymbayesError as error:
        place = error.place  # it is in the text as respelt, whose columns are those of the original
        place = (
            replace(place, text=text, column=min(place.column, len(text)))
            if place.column is not None
            else place
        )
        return Check(
            Verdict.UNREADABLE, Finding(Fit.UNSURE, reason=error.cause + place.excerpt()), column=place.column
        )


@contextmanager
def limited(key: Key) -> Iterator[None]:
    """No answer may crash a grading run, so whatever SymPy raises on a strange one is a limit too."""
    try:
        with styles.following(key.conventions), at_most_digits(DIGITS), time_limit(SECONDS):
            yield
    except SymbayesError:
        raise
    except Exception as error:
        raise IntractableError(f"this could not be evaluated ({type(error).__name__})") from error


def _as_text(answer: Any) -> str:
    """A value from Python is checked as it would be written."""
    answer = answer.result if isinstance(answer, Derivation) else answer
    answer = answer.tolist() if hasattr(answer, "tolist") else answer
    if answer is None or answer is ...:
        return ""
    if isinstance(answer, float | sp.Float):
        written = Decimal(str(answer)).normalize()
        is_long = written.is_finite() and len(written.as_tuple().digits) > _FLOAT_DIGITS
        return (
            f"{written:.{_FLOAT_DIGITS - 1}e}"
            if is_long
            else str(answer if type(answer) is float else written)
        )
    if isinstance(answer, list | tuple):
        return f"[{', '.join(map(_as_text, answer))}]"
    if isinstance(answer, Mapping):
        return ", ".join(f"{label}: {_as_text(value)}" for label, value in answer.items())
    if isinstance(answer, Distribution) and answer.topic and answer.parameters:
        named = (f"{p.name} = {plain(v)}" for p, v in zip(answer.parameters, answer.args, strict=True))
        return f"{answer.title()}({', '.join(named)})"  # so that no convention can change it
    if isinstance(answer, sp.Basic) or hasattr(answer, "notation"):
        return plain(answer)
    return integer_digits(answer) if type(answer) is int else str(answer)


def _attempt(key: Key, text: str, digits: float, reading: Reading) -> Attempt:
    return Attempt(key, statement(text, key.vocabulary, reading), digits)


def _settled(key: Key, text: str, digits: float) -> Check:
    outcomes = list(readings(partial(_attempt, key, text, digits)))
    errors = [outcome.error for outcome in outcomes if outcome.error]
    read = [(outcome.value, outcome.reading) for outcome in outcomes if outcome.value]
    if limit := next((error for error in errors if isinstance(error, LimitError)), None):
        raise limit
    least = min((attempt.implausibility for attempt, _ in read), default=None) if len(outcomes) > 1 else None
    if not read or (outcomes[0].error and least and any(least) and not read[0][0].finding.is_match):
        raise errors[0]
    plausible = [pair for pair in read if least is None or pair[0].implausibility == least]
    first, reading = plausible[0]
    for other, another in plausible[1:]:
        verdicts = {Verdict.of(first.finding.fit), Verdict.of(other.finding.fit)}
        if len(verdicts) > 1 and not all(verdict.is_accepted for verdict in verdicts):
            return Check(
                Verdict.UNDECIDED, Finding(Fit.UNSURE, reason=_doubt((first, reading), (other, another)))
            )
    if first.doubt:
        raise first.doubt
    return _result(first)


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
        diagnose=partial(_mistakes, attempt) if is_open else tuple,
    )


def _mistakes(attempt: Attempt) -> tuple[Mistake, ...]:
    """None is named for a chain that ends well but is wrong on the way."""
    found = [Mistake.TOO_FEW_DIGITS] * (attempt.finding.fit is Fit.COARSE)
    if attempt.finding.is_match or not attempt.findings[-1].is_match:
        wrong, judged = wrong_results(attempt.key), partial(attempt.judged, digits=LEAST_DIGITS)
        with suppress(SymbayesError), limited(attempt.key):
            found += matching(attempt.key, attempt.claims[-1], wrong, judged)
    return tuple(dict.fromkeys(found))
