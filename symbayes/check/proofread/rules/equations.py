"""Judging `=` and `≈` under one reading."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any

import sympy as sp

from symbayes.algebra.decimals import decimal
from symbayes.algebra.equality import Comparison, Grounds, Witness, compare
from symbayes.algebra.points import Point
from symbayes.check.proofread.claims import Attempt, Side
from symbayes.check.proofread.links import Judgement, right, unchecked, wrong
from symbayes.check.proofread.rules import rounding
from symbayes.check.proofread.rules.excuses import CONDITION, UNLESS_MISTYPED, unknowns, why_no_identity
from symbayes.check.proofread.rules.typos import is_a_detour, is_mistyped
from symbayes.check.proofread.steps.trees import decimals_in, lone_number
from symbayes.core.errors import NotationError
from symbayes.core.numbers import from_decimal
from symbayes.distributions.closing import closed
from symbayes.notation.unicode import pretty

_TRIALS = 3
_COUNTS = tuple("kmnN")  # letters that stay whole, and the largest, in a trial


def equation(attempt: Attempt, first: str, second: str) -> Judgement:
    if _is_a_percentage_by_hand(attempt, first, second):
        first = f"({first}) / 100"
    left, other = attempt.side(first), attempt.side(second)
    if len(left.entries) != len(other.entries):
        raise NotationError("its sides have different shapes")
    excuse = why_no_identity(attempt.claim, left, other) if left.written != other.written else None
    if excuse and _is_costly(left.value, other.value):
        return unchecked(excuse)
    left, other = (side._replace(value=closed(side.value)) for side in (left, other))
    found = _compared(left.value, other.value)
    if found.equal:
        return right("proved" if found.grounds == Grounds.PROVED else found.detail)
    if excuse and excuse not in UNLESS_MISTYPED:
        return unchecked(excuse)
    if not (witness := real_witness(found)):
        return unchecked(found.detail or "a side has no real value")
    if left.value.is_Matrix and re.search(r"\d,\d", second) and not re.search(r"[(\[]|begin", second):
        raise NotationError("its commas may be decimal points")
    return (
        rounding.by_its_digits(attempt, left, other)
        or _excused(attempt, left, other)
        or rounding.roughly(attempt.claim, left, other)
        or wrong(
            f"the two sides differ {witness.where}".strip(),
            _shown(left, witness.left),
            _shown(other, witness.right),
        )
    )


def real_witness(found: Comparison) -> Witness | None:
    witness = found.witness
    return witness if witness and "not real" not in (witness.left, witness.right) else None


def _is_a_percentage_by_hand(attempt: Attempt, first: str, second: str) -> bool:
    """`3/4 × 100 = 75%`"""
    ways = ("a hundredth", "a unit")
    return "100" in first and "%" in second and attempt.reading.choose("%", ways) == "a unit"


def _is_costly(*values: Any) -> bool:
    return any(v.has(sp.Integral, sp.oo) or _has_nested_sums(v) for v in values) and any(
        map(unknowns, values)
    )


def _has_nested_sums(value: Any) -> bool:
    return any(
        total.limits[1:] or total.function.has(sp.Sum, sp.Product)
        for total in value.atoms(sp.Sum, sp.Product)
    )


def _compared(left: Any, other: Any) -> Comparison:
    """Costly sides are tried at a few chosen points."""
    if left == other or not _is_costly(left, other):
        return compare(left, other)
    for point in _trials(left, other):
        found = compare(*(closed(side.subs(point)) for side in (left, other)))
        if not found.equal:
            return replace(found, witness=found.witness and replace(found.witness, point=point))
    return Comparison(True, Grounds.SAMPLED, f"they agree at {_TRIALS} points")


def _trials(*sides: Any) -> Iterator[Point]:
    """Whole letters give integrals closed forms and keep sums short, while a series needs a small ratio."""
    both = sp.Tuple(*sides)
    letters = sorted(both.free_symbols, key=lambda x: (str(x) in _COUNTS, str(x)))
    is_series = both.has(sp.oo) and not both.has(sp.Integral)
    ratios = sp.Tuple(*(power.base for power in both.atoms(sp.Pow) if is_series and power.exp.free_symbols))
    growth = int(both.has(sp.Integral, sp.oo))
    for turn in range(1, _TRIALS + 1):
        sizes = {x: sp.Integer(turn + 1 + i + growth * i * (i + turn - 1)) for i, x in enumerate(letters)}
        yield {
            x: 1 / (size + 1) if ratios.has(x) and str(x) not in _COUNTS else size
            for x, size in sizes.items()
        }


def _excused(attempt: Attempt, left: Side, other: Side) -> Judgement | None:
    excuse = why_no_identity(attempt.claim, left, other)
    may_give_way = excuse in UNLESS_MISTYPED and not _is_costly(left.value, other.value)
    may_give_way &= not (excuse == CONDITION and attempt.lookup)
    if not excuse or (may_give_way and is_mistyped(attempt, left, other)):
        return None
    if excuse == CONDITION and not attempt.lookup and is_a_detour(attempt, other):
        return None
    return unchecked(excuse)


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
