"""Looking for a point at which a formula is negative."""

from collections import deque
from itertools import islice, product
from typing import Any

import sympy as sp
from flint import acb, ctx

from symbayes.algebra.balls import ball, ball_function, interval, numeric_sign
from symbayes.algebra.polynomials import linear
from symbayes.algebra.ranges import ranges
from symbayes.algebra.signs import Inequality, assuming, known_facts, point_between
from symbayes.algebra.terms import Region, Term, smooth
from symbayes.algebra.tidy import tidy
from symbayes.core.errors import IntractableError

_BISECTIONS = 600
_GRID = 3000
_SHARES = [
    sp.Rational(share)
    for share in ("1/2", "1/1000", "999/1000", "1/5", "4/5", "1/10000000", "9999999/10000000")
]


def negative_point(expr: Any, region: Region = ()) -> dict[Any, Any] | None:
    """Values within `region` and the known facts at which `expr` is negative, or is not real.

    In one variable the search is guided by balls, so even a narrow dip is found. In several it is a grid.
    """
    symbols = sorted(expr.free_symbols, key=sp.default_sort_key)
    facts = (*region, *known_facts())
    if not symbols:
        return {} if _is_negative(expr, {}) else None
    tied = any(len(fact.expr.free_symbols) > 1 and fact.expr.has(*symbols) for fact in facts)
    if len(symbols) == 1 and not symbols[0].is_integer and not tied:
        own = tuple(fact for fact in facts if fact.expr.free_symbols == set(symbols))
        with assuming(unknowns=symbols):
            pieces = [
                (p.value, r)
                for p in smooth(Term((expr,), own), symbols)
                for r in ranges(p.region, symbols[0], False)
            ]
        return next(
            filter(None, (_search(formula, symbols[0], low, high) for formula, (low, high, _) in pieces)),
            None,
        )
    linked = set(symbols)
    for _ in facts:
        linked.update(*(fact.expr.free_symbols for fact in facts if fact.expr.has(*linked)))
    symbols = sorted(linked, key=sp.default_sort_key)
    for values in islice(product(*(_samples(symbol, facts) for symbol in symbols)), _GRID):
        point = dict(zip(symbols, values, strict=True))
        if all(_allows(fact.at(point)) for fact in facts) and _is_negative(expr, point):
            return point
    return None


def _allows(fact: Inequality) -> bool:
    return bool(fact.expr.free_symbols) or (numeric_sign(fact.expr) or 0) >= fact.strict


def _is_negative(expr: Any, point: dict[Any, Any]) -> bool:
    value = tidy(expr.xreplace(point))
    try:
        return not value.has(sp.zoo, sp.nan) and numeric_sign(value) == -1
    except IntractableError:
        return value.is_real is False


def _at(share: Any, low: Any, high: Any) -> Any:
    """The point a share of the way along a range, which may be infinite."""
    if low.is_infinite and high.is_infinite:
        return (2 * share - 1) / (share * (1 - share))
    if low.is_infinite or high.is_infinite:
        return low + share / (1 - share) if high.is_infinite else high - (1 - share) / share
    return low + share * (high - low)


def _samples(symbol: Any, facts: Region) -> list[Any]:
    lines = [
        line for fact in facts if fact.expr.free_symbols == {symbol} and (line := linear(fact.expr, symbol))
    ]
    low = max([-a / b for a, b in lines if b > 0] + [sp.S.Zero if symbol.is_nonnegative else -sp.oo])
    high = min([-a / b for a, b in lines if b < 0] + [sp.oo])
    points = [_at(share, low, high) for share in _SHARES[:5]]
    if symbol.is_integer:
        start = sp.floor(point_between(low, high)) - 20 if low.is_infinite else sp.ceiling(low)
        points = [
            k
            for k in (*(start + k for k in range(40)), *map(sp.floor, points), high)
            if low <= k <= high and k.is_finite
        ]
    return list(dict.fromkeys(points))


def _search(expr: Any, x: Any, low: Any, high: Any) -> dict[Any, Any] | None:
    low = sp.Max(low, 0) if x.is_nonnegative else low
    with ctx.workprec(80):
        function = ball_function(expr, x)
        pending = deque([(_SHARES[-2], _SHARES[-1])])
        for _ in range(_BISECTIONS):
            if not pending:
                break
            a, b = pending.popleft()
            value = function(acb(interval(*(ball(_at(share, low, high)).real for share in (a, b)))), False)
            if not (value.real >= 0 and value.imag.is_zero()):
                middle = sp.S.Half if a + b == 1 else (a + b) / 2
                there = function(ball(point := _at(middle, low, high)), False)
                if there.real < 0 or (there.is_finite() and 0 not in there.imag):
                    return {x: _simplest(point, lambda p: _is_negative(expr, {x: p}) and low < p < high)}
                pending += [(a, middle), (middle, b)]
    return None


def _simplest(point: Any, works: Any) -> Any:
    """A short decimal near `point` that shows the same thing."""
    rounded = (sp.floor(point * 10**places + sp.S.Half) / 10**places for places in range(12))
    return next(filter(works, rounded), point)
