"""Two sides that differ only because something was rounded."""

import re
from collections.abc import Mapping
from decimal import Decimal
from functools import partial
from typing import Any

import sympy as sp

from symbayes.algebra.decimals import DIGITS
from symbayes.algebra.evaluation import Evaluation
from symbayes.algebra.rounding import rounds_to, significant_digits
from symbayes.check.proofread.claims import Attempt, Claim, Side
from symbayes.check.proofread.links import Judgement, right, unchecked
from symbayes.check.proofread.rules import slack
from symbayes.check.proofread.steps.spelling import unit_of
from symbayes.check.proofread.steps.trees import (
    decimals_in,
    is_finely_printed,
    lone_number,
    numbers_in,
    places,
)

_INEXACT = re.compile(r"frac|[/÷^]|sqrt|exp|log|ln")
_QUOTIENT = re.compile(r"frac|over|[/÷]")
_ESTIMATED = re.compile(r"binom|choose|sum|\^")  # a limit theorem may stand behind its `≈`

_NEAR = sp.Rational(1, 50)  # the relative error that `≈`, or a table of Φ, is never blamed for
_COARSE = sp.Rational(1, 8)  # the same, for `≈` and a whole number
_RESCALED = sp.Rational(1, 2)  # past this, a unit inside the formula may be to blame
_CONVERSIONS = (12, 24, 60, 100, 1000, 3600, 10**6)  # that a word after the formula may stand for


def by_its_digits(attempt: Attempt, left: Side, other: Side) -> Judgement | None:
    """A result holds to its printed digits, while an input is exact unless it was itself a rounded result."""
    claim, rounded = attempt.claim, attempt.claim.memory.rounded
    quoted = set().union(*map(decimals_in, attempt.carried.values()))  # as a program printed them, perhaps
    inputs = decimals_in(left.node) | quoted
    results = {text for text in decimals_in(other.node) - inputs if _may_be_rounded(text, left, other)}
    if lone_number(left.node) is not None:
        results |= inputs
    explains = partial(slack.explains, partial(_gaps, attempt, left, other))
    loose = results | (inputs & rounded)
    long = _long(inputs, quoted)
    short = {text for text in results if 1 < significant_digits(Decimal(text)) < DIGITS}
    if _is_printed(left, other, claim) or _is_printed(other, left, claim):
        found = right("to the digits printed")
    elif (inputs & rounded or lone_number(other.node) is None) and explains(loose):
        found = right("given that its decimals are rounded")
    elif (long - rounded and explains(loose | long)) or (
        _shows_hidden_digits(left, other) and explains(loose | long, slack.SLOPPINESS)
    ):
        found = unchecked("it holds only if its inputs were rounded")
    elif _rounds_on_the_way(claim, left) and explains(short, slack.SLOPPINESS):
        found = unchecked("its last digit is out by one")
    elif (whole := _whole_results(left, other)) and explains(loose | whole, slack.EITHER_WAY):
        found = unchecked("it may be rounded to a whole number")
    else:
        return None
    rounded |= results
    return found


def roughly(claim: Claim, left: Side, other: Side) -> Judgement | None:
    """Why numbers that fail at their last digit may still be as close as the author meant."""
    if left.written or other.written:
        return None
    written, texts = lone_number(other.node), left.text + other.text
    is_decimal = bool(decimals_in(other.node)) and (written is not None or other.value.is_Matrix)
    if unit_of(left.text) != unit_of(other.text) and not _is_within(left, other, _RESCALED):
        return unchecked("its unit may rescale it")
    ends_in_a_word = claim.index == len(claim.chain.steps) - 2 and re.match(
        r"[$ ]*[^\W\d_]", claim.chain.trail
    )
    factors = _CONVERSIONS if ends_in_a_word else (100,) * ("%" in left.text)
    if written and any(_is_within(left, other, _NEAR, f) for n in factors for f in (n, sp.Rational(1, n))):
        return unchecked("its unit may rescale it")
    if claim.relation == "≈" and not is_decimal:
        is_far = (
            written and significant_digits(written.normalize()) > 1 and not _is_within(left, other, _COARSE)
        )
        return None if is_far else unchecked("it is an approximation")
    if written == 0 and rounds_to(left.value, Decimal("0.00")):
        return unchecked("it may be rounded to nothing")
    if written and _is_whole(written) and not left.value.is_Integer:
        is_coarse = rounds_to(left.value, written.normalize()) or _is_within(left, other, _NEAR)
        return unchecked("it may be rounded to a whole number") if is_coarse else None
    is_estimate = claim.relation == "≈" and (
        left.value.is_Rational is not True or _ESTIMATED.search(left.text)
    )
    is_from_a_table = "Phi" in texts and decimals_in(other.node)
    if (
        (is_estimate or is_from_a_table)
        and not is_finely_printed(other.node)
        and _is_within(left, other, _NEAR)
    ):
        return unchecked("it is near, though not to its last digit")
    return None


def _is_whole(number: Decimal) -> bool:
    """A program may print a sample size as 361.00."""
    return not places(number) or (number >= 100 and number == int(number))


def _gaps(attempt: Attempt, left: Side, other: Side, loose: Mapping[str, Any]) -> list[Any]:
    sides = (attempt.side(side.text, loose).entries for side in (left, other))
    return [a - b for a, b in zip(*sides, strict=True)]


def _long(inputs: set[str], quoted: set[str]) -> set[str]:
    """The inputs that look like someone's results: by their digits, or by having as many places as one that does."""
    numbers = {text: Decimal(text) for text in inputs}
    long = {text for text, x in numbers.items() if significant_digits(x) > (1 if text in quoted else 2)}
    usual = {places(numbers[text]) for text in long} - {1, 2}
    tabled = {text for text, x in numbers.items() if places(x) > 3 and significant_digits(x) > 1}
    return long | tabled | {text for text, x in numbers.items() if places(x) in usual}


def _shows_hidden_digits(left: Side, other: Side) -> bool:
    """A result with more places than its inputs can give was worked out from longer ones."""
    written = lone_number(other.node)
    return bool(
        written
        and left.value.is_Rational
        and (left.value * sp.Integer(10) ** (places(written) - 1)).is_Integer
    )


def _may_be_rounded(text: str, left: Side, other: Side) -> bool:
    """The 0.03 and 0.06 that come of multiplying short decimals are exact."""
    stands_alone = lone_number(other.node) is not None or other.value.is_Matrix
    return stands_alone or significant_digits(Decimal(text)) > 1 or bool(_INEXACT.search(left.text))


def _whole_results(left: Side, other: Side) -> set[str]:
    """The new whole numbers of a side that is no fraction, where the side before was not whole."""
    if left.written or _QUOTIENT.search(other.text) or all(entry.is_Integer for entry in left.entries):
        return set()
    written = lone_number(other.node)
    new = {abs(written)} if written is not None else set(numbers_in(other.node)) - set(numbers_in(left.node))
    least = 0 if written is not None or other.value.is_Matrix else 10
    return {str(number) for number in new if not places(number) and number > least}


def _rounds_on_the_way(claim: Claim, left: Side) -> bool:
    """Whether some of the left side's operations, or of its inputs, have more digits than anyone keeps."""
    numbers = numbers_in(left.node)
    is_inexact = len(numbers) > 2 and bool(_INEXACT.search(left.text))
    return (
        claim.relation == "≈"
        or is_inexact
        or any(places(x) > 2 and significant_digits(x) > 1 for x in numbers)
    )


def _is_printed(exact: Side, printed: Side, claim: Claim) -> bool:
    written = lone_number(printed.node)
    if written is None or exact.value.is_Matrix:
        return False
    if claim.relation == "≈" and written and not places(written):
        written = written.normalize()  # the zeros of ≈ 2600 only hold places
    is_precise = claim.relation == "≈" or places(written) > 0 or significant_digits(written) > 1
    return is_precise and bool(rounds_to(exact.value, written))


def _is_within(left: Side, other: Side, share: Any, scale: Any = 1) -> bool:
    """Entry by entry, by the larger of the two."""
    sign = Evaluation({}).sign
    return all(
        any(sign((a - b) ** 2 - (share * size) ** 2) <= 0 for size in (a, b))
        for a, b in zip((scale * entry for entry in left.entries), other.entries, strict=True)
    )
