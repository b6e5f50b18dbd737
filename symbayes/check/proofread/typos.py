"""Telling an identity with a typo in it from an equation that is there to be solved."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from symbayes.algebra.equality import compare
from symbayes.core.errors import NotationError

_SIGN_OR_NUMBER = re.compile(r"[-+]|(?<![_.\d])(?<!_\{)\d{1,6}(?![.\d])")
_MOST_MENDS = 60


def is_mistyped(first: str, second: str, value: Callable[[str], Any]) -> bool:
    """Whether one small change makes an identity of the link, other than by making both sides alike.

    So (x − 1)² = x² + 2x + 1 is mistyped, and (x − 1)² = (x − 3)² is an equation.
    """
    for text, other in ((second, value(first)), (first, value(second))):
        for mended in islice(_mends(text), _MOST_MENDS):
            with suppress(NotationError):
                if (
                    (side := value(mended)) != other
                    and _is_reworked(side, other)
                    and compare(side, other).equal
                ):
                    return True
    return False


def _is_reworked(side: Any, other: Any) -> bool:
    """2(x + 1) beside 2x + 2 is too plain to tell."""
    return side.count_ops() + other.count_ops() > 5


def _mends(text: str) -> Iterator[str]:
    for match in _SIGN_OR_NUMBER.finditer(text):
        if match[0] in "+-":
            others = ["-" if match[0] == "+" else "+"]
        else:
            number = int(match[0])
            others = sorted({number + 1, number - 1, 2 * number, number // 2} - {number, 0, -1})
        yield from (f"{text[: match.start()]}{other}{text[match.end() :]}" for other in others)
