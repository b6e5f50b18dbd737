"""A zero with no closed form, as an exact object whose digits come from certified brackets."""

from functools import lru_cache
from typing import Any

import sympy as sp
from flint import acb, arb, ctx

from symbayes.algebra.balls import Certified, ball, ball_function, interval
from symbayes.algebra.signs import point_between
from symbayes.core.errors import IntractableError
from symbayes.core.limits import check_time
from symbayes.notation.display import Between, applied, equation
from symbayes.notation.unicode import pretty


class Root(Certified, sp.Expr):
    """`Root(f, x, low, high)`: the one point between low and high where f rises through zero."""

    is_real = True
    is_commutative = True

    @property
    def free_symbols(self) -> set[Any]:
        return set().union(*(arg.free_symbols for arg in self.args)) - {self.args[1]}

    @property
    def is_number(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        return not self.free_symbols

    def notation(self) -> Any:
        function, x, low, high = self.args
        constant, rest = function.as_independent(x, as_Add=True)
        return applied("root", equation(rest, -constant), Between(low, "<", x, "<", high))

    def enclose(self) -> arb:
        return _solve(self, max(64, -(-ctx.prec // 32) * 32))


@lru_cache(maxsize=256)
def _solve(root: Root, bits: int) -> arb:
    """Brent's idea, with every bracket certified: secant steps, and bisection when they stall."""
    expr, x, low, high = root.args
    for guard in (32, 128, 512):
        with ctx.workprec(bits + guard):
            function = ball_function(expr, x)
            found = _narrow(lambda point, f=function: f(acb(point), False).real, low, high, bits)
        if found is not None:
            return found
    raise IntractableError(f"cannot find certain digits for the {pretty(x)} that solves this equation")


def _narrow(function: Any, low: Any, high: Any, bits: int) -> arb | None:
    left, right = (arb(float(end)) if end.is_infinite else ball(end).real.mid() for end in (low, high))
    seen: list[tuple[arb, arb]] = []
    point, stride, leap = ball(point_between(low, high)).real.mid(), arb.pos_inf(), arb(1)
    if (
        left < 0 < right
        and 0 in function(arb(0))
        and function(-(tiny := arb(2) ** -bits)) < 0 < function(tiny)
    ):
        return arb(0, tiny)  # no relative error can be had at zero
    for _ in range(4 * bits + 2000):
        check_time()
        value, margin = function(point), (abs(point) * arb(2) ** -bits).mid()
        if not (value > 0 or value < 0):
            certain = function((point - margin).mid()) < 0 < function((point + margin).mid())
            return point if value.is_zero() else arb(point, 2 * margin) if certain else None
        left, right = (left, point) if value > 0 else (point, right)
        if right - left < 4 * margin and _passed(low, left) and _passed(high, right):
            return interval(left, right)
        seen.append((point, value.mid()))
        if not (left.is_finite() and right.is_finite()):
            point, leap = (point + (leap if left.is_finite() else -leap)).mid(), 4 * leap
            continue
        (a, fa), (b, fb) = seen[-2:] if len(seen) > 1 else (seen[0], seen[0])
        step = (-fb * (b - a) / (fb - fa)).mid() if fa != fb else arb.nan()
        step = (margin if value < 0 else -margin) if abs(step) < margin else step
        following = (
            (b + step).mid() if left < b + step < right and abs(step) < stride else ((left + right) / 2).mid()
        )
        stride, point = abs(b - a) / 2 if len(seen) > 1 else stride, following
    return None


def _passed(end: Any, side: arb) -> bool:
    """A bracket counts once the function's sign has been seen on each side of it."""
    return bool(end.is_infinite) or side != ball(end).real.mid()
