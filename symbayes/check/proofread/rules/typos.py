"""Telling an identity with a typo in it from an equation that is there to be solved."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from sympy.core.function import AppliedUndef

from symbayes.algebra.equality import compare, is_free_of
from symbayes.algebra.points import plain_symbols
from symbayes.check.proofread.claims import RESTATED, Attempt, Side
from symbayes.core.errors import NotationError

_SIGN_OR_NUMBER = re.compile(r"[-+]|(?<![_.\d=])(?<!_\{)\d{1,6}(?![.\d])")
_MOST_MENDS = 60


def is_mistyped(attempt: Attempt, left: Side, right: Side) -> bool:
    """Whether one small change makes an identity of the link, other than by making both sides alike.

    So (x − 1)² = x² + 2x + 1 is mistyped, and (x − 1)² = (x − 3)² is an equation.
    """
    letters = plain_symbols(left.value) | plain_symbols(right.value)
    gaps = (left.value - right.value, left.value / right.value)
    is_shifted, is_scaled = (not gap.has(AppliedUndef) and is_free_of(gap, letters).equal for gap in gaps)
    if is_scaled and attempt.claim.steps[0].relation == RESTATED:
        return False  # a new line may rescale on purpose
    if is_shifted or is_scaled:
        return _is_reworked(left.value, right.value)  # a number was dropped, and no letter can make up for it
    for side, other in ((right, left.value), (left, right.value)):
        for mended in islice(_mends(side.text), _MOST_MENDS):
            with suppress(NotationError):
                value = attempt.side(mended).value
                if _is_reworked(value, other) and compare(value, other).equal:
                    return True
    return False


def is_a_detour(attempt: Attempt, right: Side) -> bool:
    """Whether the step before the link equals the step after it, which leaves the one between them at fault."""
    claim = attempt.claim
    if claim.index < 2 or (before := claim.chain.steps[claim.index - 1].text) == right.text:
        return False
    with suppress(NotationError):
        earlier = attempt.side(before)
        return earlier.value.is_Matrix == right.value.is_Matrix and bool(
            compare(earlier.value, right.value).equal
        )
    return False


def _is_reworked(value: Any, other: Any) -> bool:
    """2(x + 1) beside 2x + 2 is too plain to tell."""
    return value != other and value.count_ops() + other.count_ops() > 5


def _mends(text: str) -> Iterator[str]:
    for match in _SIGN_OR_NUMBER.finditer(text):
        if match[0] in "+-":
            others = ["-" if match[0] == "+" else "+"]
        else:
            number = int(match[0])
            others = sorted({number + 1, number - 1, 2 * number, number // 2} - {number, 0, -1})
        yield from (f"{text[: match.start()]}{other}{text[match.end() :]}" for other in others)
