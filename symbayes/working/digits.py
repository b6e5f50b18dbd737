"""The decimals that are shown beside exact values."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from typing import Any

import sympy as sp

from symbayes.algebra.decimals import DIGITS, decimal
from symbayes.core.context import setting
from symbayes.core.errors import SymbayesError
from symbayes.notation.abridging import abridged
from symbayes.notation.display import Applied, Digits, Keyed, Listing

_MOST_APART = 30  # digits that are spent on telling two values apart
_shown = ContextVar("digits", default=DIGITS)


def showing_digits(count: int) -> AbstractContextManager[None]:
    """At least this many."""
    return setting(_shown, max(count, _shown.get()))


def digits_apart(values: Sequence[Any]) -> int:
    """Enough digits that the ends of an interval differ in at least the last three."""
    for count in range(DIGITS, _MOST_APART, 3) if len(values) == 2 and values[0] != values[1] else ():
        low, high = (_digits(value, count - 2) for value in values)
        if low is None or low != high:
            return count
    return DIGITS


def _digits(value: Any, count: int) -> Digits | None:
    if not isinstance(value, sp.Expr) or not value.is_number or value.is_infinite:
        return None
    try:
        return None if value.is_Integer and abs(value) < 10**9 else Digits(decimal(value, count))
    except SymbayesError:
        return None


def decimals(value: Any) -> Any | None:
    """The decimals of a number, a vector or a tuple, if it has any that can be certified."""
    if not isinstance(value, sp.Tuple | sp.MatrixBase):
        return _digits(value, _shown.get())
    entries = list(value.args) if isinstance(value, sp.Tuple) else value.flat()
    with showing_digits(digits_apart(entries) if isinstance(value, sp.Tuple) else DIGITS):
        parts = [decimals(part) or part for part in entries]
    if parts == entries:
        return None
    return sp.Tuple(*parts) if isinstance(value, sp.Tuple) else sp.ImmutableMatrix(*value.shape, parts)


def law_in_decimals(law: Any) -> Any | None:
    """Normal(172.217, 2.27552), for a named law whose exact parameters say little to a reader."""
    if (
        law.free_symbols
        or not isinstance(form := law.notation(), Applied)
        or form.args[0].name in ("density", "mass")
    ):
        return None
    awkward: list[Any] = []

    def rounded(node: Any) -> Any:
        if hasattr(node, "notation") and not node.is_number:
            node = node.notation()
        if isinstance(node, Listing):
            return Listing(*map(rounded, abridged(node.args)))
        if isinstance(node, Applied | Keyed | sp.Tuple):
            return node.func(*map(rounded, node.args))
        numbers = node.flat() if node.is_Matrix else [node] * bool(getattr(node, "is_number", False))
        awkward.extend(n for n in numbers if not (n.is_infinite or (n.is_Rational and n.q <= 20)))
        return decimals(node) or node

    found = rounded(form)
    return found if awkward else None
