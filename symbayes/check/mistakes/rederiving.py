"""What each mistake makes of a question, found by deriving the answer again with that mistake made."""

import time
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any

import sympy as sp

from symbayes.check.keys import Key, as_value
from symbayes.check.mistakes import Mistake, slips
from symbayes.check.mistakes.asked import Asked, tried
from symbayes.distributions import conventions
from symbayes.distributions.base import Distribution

_SECONDS_IN_ALL = 5


@lru_cache(maxsize=64)
def wrong_results(key: Key) -> list[tuple[Mistake, Any]]:
    """Each mistake with each result that it can lead to, the closest to what was asked first."""
    found: list[tuple[Mistake, Any]] = []
    deadline = time.monotonic() + _SECONDS_IN_ALL
    with conventions.following(key.conventions):
        for mistake, attempt in _attempts(key):
            if time.monotonic() > deadline:
                break
            result = tried(partial(_result_of, attempt))
            if result is not None and result != key.value and (mistake, result) not in found:
                found.append((mistake, result))
    return found


def _attempts(key: Key) -> Iterator[tuple[Mistake, Callable[[], Any]]]:
    """A misread model comes last, since it is further from the question than any slip in answering it."""
    asked = key.source and Asked(key.value, key.source)
    rewritings = slips.rewritings() if isinstance(key.value, Distribution) else {}
    for mistake in Mistake:
        yield from ((mistake, partial(change, key.value)) for change in rewritings.get(mistake, ()))
        if asked and mistake in slips.SLIPS:
            yield from ((mistake, attempt) for attempt in _listed(slips.SLIPS[mistake], asked))
    for mistake, changes in slips.parametrisations().items() if asked else ():
        yield from ((mistake, attempt) for attempt in _listed(slips.misread, asked, changes))


def _listed(slip: Callable[..., Any], *arguments: Any) -> list[Callable[[], Any]]:
    return tried(lambda: list(slip(*arguments))) or []


def _result_of(attempt: Callable[[], Any]) -> Any | None:
    result = attempt()
    result = None if result is None else as_value(result)
    return None if isinstance(result, sp.Basic) and result.has(sp.zoo, sp.nan) else result
