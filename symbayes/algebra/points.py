"""Points at which to try an identity: simple ones first, then scattered ones, all within what is assumed."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from random import Random
from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import linear
from symbayes.algebra.signs import Inequality

Point = dict[Any, Any]

SIMPLE = 3  # the first points make readable witnesses, but are too special to count as evidence
KINKS = (sp.Abs, sp.Min, sp.Max, sp.Piecewise, sp.floor, sp.ceiling, sp.sign, sp.KroneckerDelta)
_LONGEST_SUM = 100
_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23)


def points(exprs: Sequence[Any], facts: Sequence[Inequality], count: int) -> Iterator[Point]:
    """`count` proposals, the same on every run. Linear facts are met; any others are left to the caller."""
    symbols = sorted(set().union(*(plain_symbols(e) for e in (*exprs, *(f.expr for f in facts)))), key=str)
    counters = set().union(*map(_counters, exprs))
    whole = counters | {s for s in symbols if s.is_integer}
    largest = _largest_argument(exprs) if whole else 0
    lines = {s: [line for f in facts if f.expr.has(s) and (line := linear(f.expr, s))] for s in symbols}
    landmarks, random = _landmarks(exprs), Random(0)
    for turn in range(count):
        point: Point = {}
        for place, symbol in enumerate(symbols):
            value = _simple(turn, place) if turn < SIMPLE else _scattered(turn, landmarks, random)
            if symbol in whole:
                top = min(largest, _LONGEST_SUM) if symbol in counters else largest
                value = Fraction(place + turn + 2 if turn < SIMPLE else _whole(turn, top, random))
            if turn >= SIMPLE and turn % 4 > 1 and random.random() < 0.5:
                value = -value
            low, high = _range(symbol, symbol in whole, lines[symbol], point)
            value = _moved_into(value, low, high)
            if symbol in whole and low is not None and high is not None and math.ceil(low) <= high:
                value = Fraction(random.randint(math.ceil(low), math.floor(high)))
            point[symbol] = sp.Integer(math.ceil(value)) if symbol in whole else sp.Rational(value)
        yield point


def plain_symbols(expr: Any) -> set[Any]:
    """The free symbols, without xᵢ or its x."""
    free = expr.free_symbols
    bases = {part.base.label for part in expr.atoms(sp.Indexed)} if free and expr.has(sp.Indexed) else set()
    return {symbol for symbol in free if isinstance(symbol, sp.Symbol)} - bases


def _counters(expr: Any) -> set[Any]:
    """Symbols that only make sense as whole numbers: the limits of sums, and n in (−1)ⁿ."""
    parts = [end for total in expr.atoms(sp.Sum, sp.Product) for _, *ends in total.limits for end in ends]
    parts += [power.exp for power in expr.atoms(sp.Pow) if power.base.is_Rational and power.base < 0]
    return set().union(*map(plain_symbols, parts))


def _landmarks(exprs: Iterable[Any]) -> list[Fraction]:
    """Where a formula may change its form, as min(x, 1000) does."""
    kinks = {kink for expr in exprs for kink in expr.atoms(*KINKS)}
    kinks |= {power.base for expr in exprs for power in expr.atoms(sp.Pow) if not power.exp.is_Integer}
    numbers = {abs(Fraction(n.p, n.q)) for kink in kinks for n in kink.atoms(sp.Rational) if n}
    return sorted(numbers | {1 / number for number in numbers})


def _largest_argument(exprs: Iterable[Any]) -> int:
    """C(n, 20) and min(n, 20) show what they are only once n is past 20."""
    numbers = (n for expr in exprs for f in expr.atoms(sp.Function, *KINKS) for n in f.atoms(sp.Rational))
    return max((min(abs(n.p) // n.q, 10**9) for n in numbers), default=0)


def _whole(turn: int, largest: int, random: Random) -> int:
    return random.randint(0, 12) if turn % 3 else largest + random.randint(0, 40)


def _simple(turn: int, place: int) -> Fraction:
    prime = _PRIMES[place % len(_PRIMES)]
    return (Fraction(prime), Fraction(1, prime + 1), Fraction(prime + 1, prime + 2))[turn]


def _scattered(turn: int, landmarks: list[Fraction], random: Random) -> Fraction:
    share = Fraction(random.randint(50_000, 950_000), 1_000_003)
    if turn % 3 == 0:
        return share
    if landmarks and turn % 3 == 1:
        return random.choice(landmarks) * (1 + (share - Fraction(1, 2)) / random.choice((1, 100)))
    return share * random.choice((1, 4, 10, 40))


def _range(symbol: Any, whole: bool, lines: list[tuple[Any, Any]], point: Point) -> tuple[Any, Any]:
    """The bounds on a symbol that follow from its kind and from the values chosen so far."""
    lows = [Fraction(int(whole and bool(symbol.is_positive)))] if symbol.is_nonnegative else []
    highs = [Fraction(0)] if symbol.is_nonpositive else []
    for constant, slope in lines:
        constant, slope = constant.xreplace(point), slope.xreplace(point)
        if constant.is_Rational and slope.is_Rational and slope:
            end = -constant / slope
            (lows if slope > 0 else highs).append(Fraction(end.p, end.q))
    return max(lows, default=None), min(highs, default=None)


def _moved_into(value: Fraction, low: Fraction | None, high: Fraction | None) -> Fraction:
    size = abs(value)
    if low is not None and high is not None:
        return value if low < value < high else low + (high - low) * size / (1 + size)
    if low is not None and value <= low:
        return low + size
    return high - size if high is not None and value >= high else value
