"""Judging `=` and `≈` under one reading."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial
from typing import Any

import sympy as sp

from symbayes.algebra.decimals import DIGITS, decimal
from symbayes.algebra.equality import Comparison, Grounds, compare
from symbayes.algebra.evaluation import Evaluation
from symbayes.algebra.rounding import rounds_to, significant_digits
from symbayes.check.proofread import slack
from symbayes.check.proofread.claims import UNLESS_MISTYPED, Claim, Side, why_no_identity
from symbayes.check.proofread.links import Judgement, right, unchecked, wrong
from symbayes.check.proofread.reader import Lookup, StepReader
from symbayes.check.proofread.trees import decimals_in, lone_number, places, walk
from symbayes.check.proofread.typos import is_mistyped
from symbayes.core.errors import NotationError
from symbayes.core.numbers import from_decimal
from symbayes.distributions.closing import closed
from symbayes.notation.readings import Reading
from symbayes.notation.tree import Node, Number
from symbayes.notation.unicode import pretty

_INEXACT = re.compile(r"frac|[/÷^]|sqrt|exp|log|ln")
_TRIALS = 3
ROUGHLY = sp.Rational(1, 50)  # the relative error that `≈`, or a table of Φ, is never blamed for


@dataclass
class Attempt:
    """A claim under one reading. `carried` collects the values that `lookup` supplied."""

    claim: Claim
    reading: Reading
    lookup: Lookup | None = None
    carried: dict[str, Node] = field(default_factory=dict)

    def reader(self, loose: Mapping[str, Any] | None = None) -> StepReader:
        reader = StepReader(self.reading, self.lookup, loose)
        reader.carried = self.carried
        return reader

    def side(self, text: str, loose: Mapping[str, Any] | None = None) -> Side:
        reader = self.reader(loose)
        node = reader.parse(text)
        value = reader.arithmetic(node)
        return Side(node, value[0] if value.is_Matrix and len(value) == 1 else value, reader.written)


def equation(attempt: Attempt, first: str, second: str) -> Judgement:
    left, other = attempt.side(first), attempt.side(second)
    if _is_a_percentage_by_hand(attempt, first, second):
        first = f"({first}) / 100"
        left = attempt.side(first)
    if len(_entries(left.value)) != len(_entries(other.value)):
        raise NotationError("its sides have different shapes")
    excuse = why_no_identity(attempt.claim, left, other) if left.written != other.written else None
    if excuse and _is_costly(left.value, other.value):
        return unchecked(excuse)
    left, other = (side._replace(value=closed(side.value)) for side in (left, other))
    found = _compared(left.value, other.value)
    if found.equal:
        return right("proved" if found.grounds == Grounds.PROVED else found.detail)
    if excuse or found.witness is None or "not real" in (found.witness.left, found.witness.right):
        return unchecked(excuse or found.detail or "a side has no real value")
    if left.value.is_Matrix and re.search(r"\d,\d", second) and not re.search(r"[(\[]|begin", second):
        raise NotationError("its commas may be decimal points")
    return (
        _by_rounding(attempt, left, other, partial(_gaps, attempt, first, second))
        or _excused(attempt, left, other)
        or _slip(found, left, other)
    )


def _is_costly(*values: Any) -> bool:
    return any(value.has(sp.Integral, sp.oo) for value in values) and any(
        value.free_symbols for value in values
    )


def _compared(left: Any, other: Any) -> Comparison:
    """Integrals with letters in them are tried where the letters are whole, which gives closed forms."""
    if left == other or not _is_costly(left, other):
        return compare(left, other)
    letters = sorted(left.free_symbols | other.free_symbols, key=lambda x: (x.name in "mnN", x.name))
    for turn in range(1, _TRIALS + 1):
        point = {x: sp.Integer(turn + 1 + i * (i + turn)) for i, x in enumerate(letters)}
        found = compare(*(closed(side.subs(point)) for side in (left, other)))
        if not found.equal:
            return replace(found, witness=found.witness and replace(found.witness, point=point))
    return Comparison(True, Grounds.SAMPLED, f"they agree at {_TRIALS} points")


def _is_a_percentage_by_hand(attempt: Attempt, first: str, second: str) -> bool:
    """`3/4 × 100 = 75%`"""
    ways = ("a hundredth", "a unit")
    return "100" in first and "%" in second and attempt.reading.choose("%", ways) == "a unit"


def _entries(value: Any) -> list[Any]:
    return value.flat() if value.is_Matrix else [value]


def _gaps(attempt: Attempt, first: str, second: str, loose: Mapping[str, Any]) -> list[Any]:
    sides = (_entries(attempt.side(text, loose).value) for text in (first, second))
    return [a - b for a, b in zip(*sides, strict=True)]


def _by_rounding(attempt: Attempt, left: Side, other: Side, gaps: slack.Gaps) -> Judgement | None:
    """A result holds to its printed digits, while an input is exact unless it was itself a rounded result."""
    claim, rounded = attempt.claim, attempt.claim.memory.rounded
    inputs = decimals_in(left.node).union(*map(decimals_in, attempt.carried.values()))
    results = {text for text in decimals_in(other.node) - inputs if _may_be_rounded(text, left, other)}
    if lone_number(left.node) is not None:
        results |= inputs
    if _is_printed(left.value, other.node, claim) or _is_printed(other.value, left.node, claim):
        rounded |= results
        return right("to the digits printed")
    if (inputs & rounded or lone_number(other.node) is None) and slack.explains(
        gaps, results | inputs & rounded
    ):
        rounded |= results
        return right("given that its decimals are rounded")
    long = {text for text in inputs if significant_digits(Decimal(text)) > 2}
    if long - rounded and slack.explains(gaps, results | long | inputs & rounded):
        rounded |= results
        return unchecked("it holds only if its inputs were rounded")
    short = {text for text in results if 1 < significant_digits(Decimal(text)) < DIGITS}
    if _rounds_on_the_way(claim, left) and slack.explains(gaps, short, slack.SLOPPINESS):
        rounded |= results
        return unchecked("its last digit is out by one")
    return None


def _may_be_rounded(text: str, left: Side, other: Side) -> bool:
    """The 0.03 and 0.06 that come of multiplying short decimals are exact."""
    stands_alone = lone_number(other.node) is not None or other.value.is_Matrix
    return stands_alone or significant_digits(Decimal(text)) > 1 or bool(_INEXACT.search(left.node.span.text))


def _rounds_on_the_way(claim: Claim, left: Side) -> bool:
    """Whether the left side takes several operations, of which some give more digits than anyone keeps."""
    numbers = sum(isinstance(part, Number) for part in walk(left.node))
    return claim.relation == "≈" or (numbers > 2 and bool(_INEXACT.search(left.node.span.text)))


def _is_printed(value: Any, node: Node, claim: Claim) -> bool:
    written = lone_number(node)
    if written is None or value.is_Matrix:
        return False
    if claim.relation == "≈" and written and not places(written):
        written = written.normalize()  # the zeros of ≈ 2600 only hold places
    is_precise = claim.relation == "≈" or places(written) > 0 or significant_digits(written) > 1
    return is_precise and bool(rounds_to(value, written))


def _excused(attempt: Attempt, left: Side, other: Side) -> Judgement | None:
    claim = attempt.claim
    excuse = why_no_identity(claim, left, other)
    if excuse == UNLESS_MISTYPED and not (attempt.lookup or _is_costly(left.value, other.value)):
        first, second = (step.text for step in claim.steps)
        return (
            None if is_mistyped(first, second, lambda text: attempt.side(text).value) else unchecked(excuse)
        )
    if excuse:
        return unchecked(excuse)
    written = lone_number(other.node)
    if left.written or left.value.is_Matrix:
        return unchecked("it is an approximation") if claim.relation == "≈" else None
    if claim.relation == "≈" and (written is None or not decimals_in(other.node)):
        return unchecked("it is an approximation")
    is_from_a_table = "Phi" in left.node.span.text + other.node.span.text and decimals_in(other.node)
    is_rough = is_from_a_table or (claim.relation == "≈" and left.value.is_Rational is not True)
    if is_rough and not (written and significant_digits(written) > 4) and _is_within(left.value, other.value):
        return unchecked("it is near, though not to its last digit")
    if written and not places(written) and not left.value.is_Integer:
        is_coarse = rounds_to(left.value, written.normalize()) or _is_within(left.value, other.value)
        return unchecked("it may be rounded to a whole number") if is_coarse else None
    return None


def _is_within(value: Any, written: Any) -> bool:
    return Evaluation({}).sign((written - value) ** 2 - (ROUGHLY * value) ** 2) < 0


def _slip(found: Comparison, left: Side, other: Side) -> Judgement:
    assert found.witness
    values = _shown(left, found.witness.left), _shown(other, found.witness.right)
    return wrong(f"the two sides differ {found.witness.where}".strip(), *values)


def _shown(side: Side, witnessed: str) -> str:
    """A short fraction with its decimal; anything else as the witness has it."""
    value = side.value
    if (written := lone_number(side.node)) is not None:
        return str(written)
    if not value.is_Rational or value.is_Integer:
        return witnessed
    digits = decimal(value)
    is_exact = from_decimal(Decimal(digits)) == value
    if value.q > 10**4 or (is_exact and decimals_in(side.node)):
        return digits if is_exact else f"≈ {decimal(value, 8)}"
    return f"{pretty(value)} {'=' if is_exact else '≈'} {digits}"
