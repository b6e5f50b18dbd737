"""Which of an answer's letters is which entry of a vector: x and y are x₁ and x₂."""

import re
from collections.abc import Callable
from itertools import permutations
from typing import Any

import sympy as sp

from symbayes.check.judging.findings import Finding, unsure
from symbayes.check.keys import symbols_of
from symbayes.check.reading.vocabulary import key_of

_AXES = ("x", "y", "z")


def numbered(symbols: list[Any], size: int) -> list[int] | None:
    """The places of p₁ and p₃, counting from 0, if each has a number of its own."""
    numbers = [re.search(r"\d+$", key_of(symbol.name)) for symbol in symbols]
    places = [int(number[0]) for number in numbers if number]
    places = places if 0 in places else [place - 1 for place in places]
    return places if len(set(places)) == len(symbols) and max(places, default=size) < size else None


def in_any_coordinates(
    fit: Callable[[Any], Finding], given: Any, features: list[Any], known: set[Any]
) -> Finding:
    """Letters whose order is not the usual one leave a doubt."""
    own = sorted(symbols_of(given) - known, key=str) if isinstance(given, sp.Basic) else []
    if not own or len(own) > len(features) or len(features) > len(_AXES) or given.has(*features):
        return fit(given)
    ours, theirs = _places(features), _places(own)
    at = dict(zip(ours or (), features, strict=False))
    if theirs and at.keys() >= set(theirs):
        return fit(given.xreplace({symbol: at[place] for symbol, place in zip(own, theirs, strict=True)}))
    renamed = (
        given.xreplace(dict(zip(own, order, strict=True))) for order in permutations(features, len(own))
    )
    if any(fit(other).is_match for other in renamed):
        return unsure("that depends on which letter is which coordinate")
    return fit(given)


def _places(symbols: list[Any]) -> list[int] | None:
    if all(symbol.name in _AXES for symbol in symbols):
        return [_AXES.index(symbol.name) for symbol in symbols]
    return numbered(symbols, len(_AXES))
