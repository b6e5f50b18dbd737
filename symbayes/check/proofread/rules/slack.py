"""How far rounded decimals can move the two sides of a link."""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from typing import Any

import sympy as sp
from flint import arb, ctx

from symbayes.algebra.evaluation import Evaluation, NoValueError
from symbayes.algebra.points import SIMPLE, Point, points
from symbayes.algebra.rounding import last_place
from symbayes.core.numbers import from_decimal

Range = tuple[Any, Any, Any]  # least, as written, and most
# Left − right, entry by entry, with these decimals as symbols.
Gaps = Callable[[Mapping[str, Any]], list[Any]]

# How far below and above a decimal its true value may lie, in units of its last place.
ROUNDING = sp.Rational(1, 2), sp.Rational(999, 1000)
EITHER_WAY = sp.Rational(999, 1000), sp.Rational(999, 1000)  # as when a sample size is rounded up
SLOPPINESS = sp.Rational(3, 2), sp.Rational(3, 2)  # as when the working was rounded along the way

_MOST_DECIMALS = 40
_POINTS = SIMPLE + 6


def explains(gaps: Gaps, decimals: Iterable[str], reach: tuple[Any, Any] = ROUNDING) -> bool:
    """Whether values that round, or are cut off, to `decimals` can close every gap."""
    loose = {text: sp.Dummy(positive=True) for text in sorted(decimals)[:_MOST_DECIMALS]}
    if not loose:
        return False
    ranges = {letter: _range(Decimal(text), *reach) for text, letter in loose.items()}
    return all(_closes(gap, ranges) for gap in gaps(loose))


def _range(written: Decimal, below: Any, above: Any) -> Range:
    value, unit = from_decimal(written), last_place(written)
    return value - below * unit, value, value + above * unit


def _closes(gap: Any, ranges: Mapping[Any, Range]) -> bool:
    centre = {letter: value for letter, (_, value, _) in ranges.items()}
    has_letters = gap.free_symbols - set(ranges)
    outcomes = []
    for point in points([gap], [], _POINTS) if has_letters else [{}]:
        try:
            with ctx.workprec(128):
                outcomes.append(_reaches_zero(gap, point | centre, ranges))
        except NoValueError:
            continue
    return bool(outcomes) and all(outcomes)


def _reaches_zero(gap: Any, point: Point, ranges: Mapping[Any, Range]) -> bool:
    """Each decimal is moved in turn to the end of its range that lowers the gap, or that raises it."""
    lowest, highest = dict(point), dict(point)
    for letter in gap.free_symbols & set(ranges):
        low, _, high = ranges[letter]
        rises = _at(gap, point | {letter: high}).mid() > _at(gap, point | {letter: low}).mid()
        lowest[letter], highest[letter] = (low, high) if rises else (high, low)
    return not (_at(gap, lowest) > 0 or _at(gap, highest) < 0)


def _at(gap: Any, point: Point) -> arb:
    evaluate = Evaluation(point)
    value = evaluate(gap)
    if not evaluate.is_real:
        raise NoValueError
    return value.real
