"""What is kept of a number or a table of weights that is too long to show."""

import heapq
from collections.abc import Sequence
from decimal import MAX_EMAX, MIN_EMIN, ROUND_DOWN, Context, Decimal
from functools import lru_cache
from typing import Any

import sympy as sp

from symbayes.core.numbers import digits
from symbayes.notation.display import DOTS, Keyed, shortened

LONGEST = 40  # digits of one integer
LEADING = 8  # digits that are kept of a longer one
_FACTORED = 20_000  # digits of the longest one that may be shown as powers
_MOST_POWERS = 4
_WHOLE_TABLE = 20  # entries
_HEAVIEST = 6  # entries that are kept of a longer table, or of a mixture of more than 8


@lru_cache(maxsize=256)
def as_powers(number: int) -> list[tuple[int, int]] | None:
    """(base, exponent) for a number that is a short product of powers, such as 3 · 10⁵⁰."""
    if len(digits(number)) > _FACTORED:
        return None
    bases: dict[int, int] = {}
    for prime in sp.primerange(100):
        if times := sp.multiplicity(prime, number):
            bases[times], number = bases.get(times, 1) * prime, number // prime**times
        if len(bases) > _MOST_POWERS:
            return None
    bases[1] = bases.get(1, 1) * number
    powers = [(base, times) for times, base in sorted(bases.items()) if base > 1]
    return powers if all(base < 10**8 for base, _ in powers) else None


def is_cut(number: Any) -> bool:
    """Whether it is a fraction with a part that cannot be shown whole."""
    return (
        number.is_Rational
        and number.q > 1
        and any(part >= 10**LONGEST and not as_powers(part) for part in (abs(number.p), number.q))
    )


def leading(fraction: Any) -> str:
    """The first digits of its size. They are cut off, not rounded, so that with dots after them an = holds."""
    cutting = Context(LEADING, ROUND_DOWN, MIN_EMIN, MAX_EMAX)
    value = cutting.divide(Decimal(digits(abs(fraction.p))), Decimal(digits(fraction.q)))
    return f"{value:f}" if -5 < value.adjusted() < LEADING - 1 else f"{value:e}".replace("e+", "e")


def abridged(items: Sequence[Any]) -> list[Any]:
    """A long list by its ends, or a table or a mixture by its heaviest entries."""
    if not all(isinstance(item, Keyed) for item in items):
        return shortened(list(items))
    is_table = not any(hasattr(item.args[1], "notation") for item in items)
    if is_table and len(items) <= _WHOLE_TABLE:
        return list(items)
    return heaviest(items, [item.args[is_table] for item in items])


def heaviest(items: Sequence[Any], weights: Sequence[Any]) -> list[Any]:
    """In their own order, with dots for the gaps."""
    if len(items) <= _HEAVIEST + 2 or (kept := _ranked(tuple(weights))) is None:
        return shortened(list(items))
    runs = ([DOTS] * (at > before + 1) + [items[at]] for before, at in zip([-1, *kept], kept, strict=False))
    return [item for run in runs for item in run] + [DOTS] * (kept[-1] < len(items) - 1)


@lru_cache(maxsize=8)
def _ranked(weights: tuple[Any, ...]) -> list[int] | None:
    """Their shared divisor is left out, which is as long as all of them together."""
    if len(set(weights)) == 1 or not all(isinstance(w, sp.Expr) and w.is_number for w in weights):
        return None
    factors = [set(sp.Mul.make_args(weight)) for weight in weights]
    shared = set.intersection(*factors)
    own = [sp.Mul(*each - shared) for each in factors]
    if any(hasattr(part, "enclose") for weight in own for part in sp.preorder_traversal(weight)):
        return None  # each would take a quadrature
    return sorted(heapq.nlargest(_HEAVIEST, range(len(own)), key=lambda at: abs(sp.N(own[at]))))
