"""A formula's value at a point, as a ball, with a note of how many bits a comparison there needs."""

from functools import lru_cache
from typing import Any
from zlib import crc32

import sympy as sp
from flint import acb, arb, ctx, fmpq
from sympy.core.function import AppliedUndef

from symbayes.algebra.balls import UNDEFINED, ball, operation
from symbayes.algebra.points import Point
from symbayes.algebra.quadrature import Quadrature, Series
from symbayes.algebra.special import BetaRatio, GammaP, GammaQ, Phi, StudentPhi
from symbayes.core import limits
from symbayes.core.errors import DivergenceError, IntractableError

# Far out, these are so near a whole number that only the gap to it tells two of their values apart.
_SATURATING = (sp.erf, sp.erfc, sp.tanh, Phi, GammaP, GammaQ, BetaRatio, StudentPhi)
_LARGEST_POWER = 1 << 40
_TOWER_BITS = 1 << 12


class NoValueError(Exception):
    """The formula has no value at this point, or none that this precision can find."""


class Evaluation:
    """`spread` is the most bits by which any part strays from 1; `is_real` says that every part was real."""

    def __init__(self, point: Point) -> None:
        self.point, self.spread, self.is_real = dict(point), 0, True

    def __call__(self, expr: Any) -> acb:
        if expr.is_Symbol and expr in self.point:
            return ball(self.point[expr])
        if expr.is_Rational:
            self.spread = max(self.spread, expr.p.bit_length(), expr.q.bit_length())
            return ball(expr)
        value = self._compound(expr)
        if not value.is_finite():
            raise NoValueError
        self.is_real &= 0 in value.imag
        if 0 not in value:
            self.spread = max(self.spread, abs(magnitude(value)))
        if isinstance(expr, _SATURATING):
            self._note_gap(value.real)
        return value

    def _note_gap(self, value: arb) -> None:
        gap = value - (value.mid() + 0.5).floor()
        if not gap.is_zero():
            self.spread = max(self.spread, 2 * ctx.prec if 0 in gap else -magnitude(gap))

    def _compound(self, expr: Any) -> acb:
        if isinstance(expr, sp.Indexed):
            return _arbitrary(str(expr.base), [self(index) for index in expr.indices])
        if expr.is_Atom:
            return acb(0, 1) if expr is sp.I else UNDEFINED if expr.is_finite is not True else ball(expr)
        if expr.is_Piecewise:
            return next((self(value) for value, when in expr.args if self.holds(when)), UNDEFINED)
        if isinstance(expr, sp.Sum | sp.Product | sp.Integral):
            return self._accumulation(expr)
        if hasattr(expr, "enclose"):
            return ball(expr.xreplace(self.point))
        if isinstance(expr, sp.KroneckerDelta):
            return acb(int(self.holds(sp.Eq(*expr.args[:2], evaluate=False))))
        if isinstance(expr, AppliedUndef):
            return _arbitrary(str(expr.func), [self(arg) for arg in expr.args])
        limits.check_time()
        if expr.is_Pow and expr.exp.is_Integer and abs(expr.exp.p) < _LARGEST_POWER:
            return self(expr.base) ** expr.exp.p
        parts = [self(arg) for arg in expr.args]
        if not isinstance(expr, sp.Add | sp.Mul | sp.log | sp.Abs) and magnitude(parts[-1]) > _TOWER_BITS:
            raise NoValueError  # the result's exponent alone would fill the memory
        return parts[0].sgn() if isinstance(expr, sp.sign) else operation(expr)(False, *parts)

    def holds(self, condition: Any) -> bool:
        if isinstance(condition, sp.And | sp.Or):
            return (all if isinstance(condition, sp.And) else any)(map(self.holds, condition.args))
        if isinstance(condition, sp.Not):
            return not self.holds(condition.args[0])
        if not condition.is_Relational:
            return bool(condition)
        return bool(condition.func(self.sign(condition.lhs - condition.rhs), 0))

    def sign(self, expr: Any) -> int:
        if expr.is_infinite:
            return 1 if expr == sp.oo else -1
        value = self(expr).real
        if value > 0 or value < 0:
            return 1 if value > 0 else -1
        if value.is_zero() or expr.xreplace(self.point) == 0:
            return 0
        raise NoValueError

    def _accumulation(self, expr: Any) -> acb:
        *inner, (x, *ends) = expr.limits
        if len(ends) != 2:
            raise IntractableError("an integral without limits has no one value")
        body = expr.func(expr.function, *inner) if inner else expr.function
        low, high = (sp.S(end.xreplace(self.point)) for end in ends)
        if isinstance(expr, sp.Integral) or (isinstance(expr, sp.Sum) and high == sp.oo and low.is_Integer):
            body = sp.S(body.xreplace({s: value for s, value in self.point.items() if s != x}))
            return self._numerical(
                Quadrature if isinstance(expr, sp.Integral) else Series, body, x, low, high
            )
        if low.is_infinite or high.is_infinite:
            raise IntractableError("cannot evaluate this infinite sum or product")
        if not (low.is_Integer and high.is_Integer and high >= low - 1):
            raise NoValueError
        limits.at_most(high.p - low.p, limits.TERMS, "a sum may have at most {} terms")
        outer, total = self.point, acb(int(isinstance(expr, sp.Product)))
        for index in range(low.p, high.p + 1):
            limits.check_time()
            self.point = {**outer, x: sp.Integer(index)}
            total = total * self(body) if isinstance(expr, sp.Product) else total + self(body)
        self.point = outer
        return total

    def _numerical(self, kind: Any, body: Any, x: Any, low: Any, high: Any) -> acb:
        if low == high and kind is Quadrature:
            return acb(0)
        if kind is Quadrature and (low == sp.oo or high == -sp.oo or self.sign(high - low) < 0):
            return -self._numerical(kind, body, x, high, low)
        if body.has(sp.Integral, sp.Sum, sp.Product):
            raise IntractableError("cannot evaluate an integral or an infinite sum with another inside it")
        try:
            return acb(_certified(kind, body, x, low, high).enclose())
        except DivergenceError:
            raise NoValueError from None


@lru_cache(maxsize=256)
def _certified(kind: Any, body: Any, x: Any, low: Any, high: Any) -> Any:
    return kind.of(body, x, low, high)


def _arbitrary(name: str, arguments: list[acb]) -> acb:
    """A value in (0, 1) for xᵢ or f(x): a fixed function that obeys no identity."""
    seed = crc32(name.encode())
    angle = sum((a * fmpq(seed % 997 + 31 * k + 1, 101) for k, a in enumerate(arguments)), acb(seed))
    return (angle.sin() + 2).log() * fmpq(3, 4) + fmpq(1, 10)


def magnitude(value: acb | arb) -> int:
    """About log₂ of a ball's size."""
    mantissa, exponent = value.abs_upper().man_exp()
    return int(exponent) + mantissa.bit_length()
