"""Rigorous bounds on a function all the way to infinity, where no ball can reach.

For t ≥ T a function is enclosed as ball × exp(Σ c · growth(t)), with each growth some tᵖ logᵏ t.
That bounds the tail of an integral or a sum, or proves that it diverges.
"""

from typing import Any, NamedTuple

import sympy as sp
from flint import acb, arb

from symbayes.algebra.balls import ball, interval, midpoint, numeric_sign, operation
from symbayes.algebra.polynomials import ONE, ZERO, depends, linear, separate
from symbayes.algebra.special import (
    BetaRatio,
    CompleteGamma,
    Digamma,
    ExpLessOne,
    GammaP,
    GammaQ,
    Gammas,
    Phi,
    StudentPhi,
    hold,
)

Growth = tuple[Any, Any]  # (p, k) is tᵖ logᵏ t, and (0, 0) stands for log log t
Scale = dict[Growth, Any]

_LOG_LOG, _LOG = (ZERO, ZERO), (ZERO, ONE)
_BOUNDED = (
    Phi,
    StudentPhi,
    GammaP,
    GammaQ,
    BetaRatio,
    sp.erf,
    sp.erfc,
    sp.atan,
    sp.tanh,
    sp.sin,
    sp.cos,
)  # all within ±2
NEAREST = 16  # the least T, past e^e, so that log log t / log t falls


class Envelope(NamedTuple):
    factor: arb
    scale: Scale


_UNKNOWN = Envelope(arb.nan(), {})


def _combine(first: Scale, second: Scale, weight: Any = ONE) -> Scale:
    total = {growth: first.get(growth, ZERO) + weight * second.get(growth, ZERO) for growth in first | second}
    return {growth: c for growth, c in total.items() if c != 0}


def _trend(scale: Scale) -> int | None:
    """1 if the scale grows without bound, −1 if it falls to zero, 0 if it is constant."""
    return numeric_sign(scale[max(scale)]) if scale else 0


class Tail:
    """Bounds that hold for every t ≥ start."""

    def __init__(self, t: Any, start: Any) -> None:
        self.t, self.start = t, arb(start)

    def integral(self, expr: Any) -> arb:
        """A ball around ∫ expr from the start on, and around Σ expr over the integers past it."""
        factor, scale = self.envelope(expr)
        spare = (-1 - scale[_LOG]) / 2 if scale and max(scale) == _LOG else ONE
        if numeric_sign(spare) != 1:
            return arb.nan()
        margin = ball(spare).real
        return (
            factor
            * self.range(_combine(scale, {_LOG: 1 + spare}))
            * self.start**-margin
            / margin
            * interval(0, 1)
        )

    def diverges(self, expr: Any) -> bool:
        """Whether `expr` surely stays above a multiple of 1/t."""
        factor, scale = self.envelope(expr)
        return factor.is_finite() and 0 not in factor and _trend(_combine(scale, {_LOG: ONE})) in (0, 1)

    def limit(self, expr: Any) -> Any | None:
        """0 or ±∞ if `expr` surely tends there."""
        factor, scale = self.envelope(expr)
        trend = _trend(scale) if factor.is_finite() else None
        return ZERO if trend == -1 else None if trend != 1 or 0 in factor else sp.oo if factor > 0 else -sp.oo

    def range(self, scale: Scale) -> arb:
        """A ball around every value of a scale; not finite unless the scale has begun to fall."""
        if not scale:
            return arb(1)
        lead = max(scale)
        top = self._size(lead)
        rate = ball(scale[lead]).real
        for growth, coefficient in scale.items():
            if growth != lead:
                slower, faster = (
                    (max(growth[1], 1) if growth == _LOG_LOG else growth[1]) - lead[1],
                    lead[0] - growth[0],
                )
                if slower > 0 and not self.start.log() * ball(faster).real > ball(sp.S(slower)).real:
                    return arb.nan()  # the ratio of the two growths is still rising
                rate += ball(coefficient).real.max(arb(0)) * self._size(growth) / top
        return interval(0, (rate.upper() * top).exp()) if rate < 0 else arb.nan()

    def _size(self, growth: Growth) -> arb:
        log = self.start.log()
        return (
            log.log()
            if growth == _LOG_LOG
            else self.start ** ball(growth[0]).real * log ** ball(growth[1]).real
        )

    def values(self, expr: Any) -> arb:
        factor, scale = self.envelope(expr)
        return factor * self.range(scale)

    def envelope(self, expr: Any) -> Envelope:
        if not depends(expr, [self.t]):
            return Envelope(ball(expr).real, {})
        if expr == self.t:
            return Envelope(arb(1), {_LOG: ONE})
        if expr.is_Mul:
            return self._product([self.envelope(factor) for factor in expr.args])
        if expr.is_Add:
            found = self._sum([self.envelope(term) for term in expr.args])
            return (0 in found.factor and self._cancelled(expr)) or found
        if expr.is_Pow and not depends(expr.exp, [self.t]):
            factor, scale = self.envelope(expr.base)
            power = expr.exp.p if expr.exp.is_Integer else ball(expr.exp).real
            return Envelope(factor**power, _combine({}, scale, expr.exp))
        if (
            expr.is_Pow and expr.base.is_Rational and expr.base < 0
        ):  # real only at whole numbers, where it alternates
            return self._product([Envelope(interval(-1, 1), {}), self.envelope((-expr.base) ** expr.exp)])
        if expr.is_Pow or expr.func is sp.exp:
            return self._exponential(expr.exp * (self._split_logarithm(expr.base) if expr.is_Pow else 1))
        if isinstance(expr, sp.log):
            return self._logarithm(expr.args[0])
        if isinstance(expr := hold(expr), Gammas):
            parts = [(self._gamma(argument), power) for argument, power in expr.gammas(*expr.args)]
            return self._product(
                [Envelope(part.factor**power, _combine({}, part.scale, power)) for part, power in parts]
            )
        return self._function(expr)

    def _cancelled(self, total: Any) -> Envelope | None:
        """For a sum whose leading terms cancel."""
        merged: Any = sp.together(total)
        if not merged.is_Add:
            return self._product([self._expanded(factor) for factor in sp.Mul.make_args(merged)])
        return self._expanded(total) if self._without_ones(total) != total else None

    def sharpened(self, expr: Any) -> Any:
        """`expr` in a form whose balls keep their digits far out, where 1 − e⁻ʸ would lose them."""
        return expr.xreplace(
            {
                total: self._without_ones(total)
                for total in expr.atoms(sp.Add)
                if len(total.args) == 2 and total.has(sp.exp) and abs(total.as_coeff_Add()[0]) == 1
            }
        )

    def _without_ones(self, total: Any) -> Any:
        """With each Φ or exponential that tends to 1 written as 1 and what is left."""
        rising = (f for f in total.atoms(Phi) if self.limit(f.args[0]) == sp.oo)
        small = (f for f in total.atoms(sp.exp) if self.limit(f.exp) == 0)
        return total.xreplace(
            {f: 1 - f.complement() for f in rising} | {f: 1 + ExpLessOne(f.exp) for f in small}
        )

    def _expanded(self, expr: Any) -> Envelope:
        if not expr.is_Add:
            return self.envelope(expr)
        bare = self._without_ones(expr)
        terms: Any = sp.expand(expr) if bare == expr else sp.expand_mul(bare, deep=False)
        return self._sum([self.envelope(term) for term in sp.Add.make_args(terms)])

    def _product(self, parts: list[Envelope]) -> Envelope:
        factor, scale = arb(1), {}
        for part in parts:
            factor, scale = factor * part.factor, _combine(scale, part.scale)
        return Envelope(factor, scale)

    def _sum(self, parts: list[Envelope]) -> Envelope:
        lead = parts[0].scale
        for part in parts:
            lead = part.scale if _trend(_combine(part.scale, lead, -1)) == 1 else lead
        return Envelope(
            sum((p.factor * self.range(_combine(p.scale, lead, -1)) for p in parts), arb(0)), lead
        )

    def _exponential(self, exponent: Any) -> Envelope:
        parts, rest = [], []
        exponent = exponent.xreplace(
            {log: self._split_logarithm(log.args[0]) for log in exponent.atoms(sp.log)}
        )
        for feature, coefficient in separate(exponent, [self.t]).items():
            powers = feature.as_powers_dict()
            growth = sp.S(powers.get(self.t, 0)), sp.S(powers.get(sp.log(self.t), 0))
            if (
                set(powers) <= {self.t, sp.log(self.t)}
                and all(g.is_Rational for g in growth)
                and growth > _LOG_LOG
                and growth[1] >= 0
            ):
                parts.append(Envelope(arb(1), {growth: coefficient}))
            else:
                rest.append(coefficient * feature)
        factor, scale = self.envelope(sp.Add(*rest))
        if _trend(scale) in (0, -1):
            return self._product([*parts, Envelope((factor * self.range(scale)).exp(), {})])
        # What is left grows, so bound it from above by a multiple of a power of t.
        power = scale[_LOG] if scale and set(scale) == {_LOG} else ONE
        ratio = _combine(scale, {_LOG: power}, -1)
        rate = (
            factor.upper() / self.range(_combine({}, ratio, -1)).upper()
            if factor < 0
            else factor.upper() * self.range(ratio).upper()
        )
        if not rate < 1e100 or not power.is_Rational:
            return self._product([*parts, Envelope(interval(0, 1), {})]) if factor <= 0 else _UNKNOWN
        rate = (
            arb(-1e6) if rate < -1e6 else arb(1e-100) if 0 < rate < 1e-100 else rate
        )  # weaker, and small as a fraction
        return self._product(
            [*parts, Envelope(interval(0, 1), _combine({}, {(power, ZERO): midpoint(rate.upper())}))]
        )

    def _split_logarithm(self, inside: Any) -> Any:
        """log(at + b) as log a + log t + log(1 + b/(at)), whose parts can each be bounded."""
        line = linear(inside, self.t)
        if not line or line[0] == 0 or numeric_sign(line[1]) != 1:
            return sp.log(inside)
        return sp.log(line[1]) + sp.log(self.t) + sp.log(1 + line[0] / (line[1] * self.t))

    def _logarithm(self, inside: Any) -> Envelope:
        excess = self.envelope(inside - 1)
        if _trend(excess.scale) == -1:  # log(1 + y) = y/(1 + ξ) for some ξ between 0 and y
            return Envelope(excess.factor / (1 + excess.factor * self.range(excess.scale)), excess.scale)
        factor, scale = self.envelope(inside)
        if _LOG_LOG in scale:
            return _UNKNOWN
        parts = [Envelope(ball(c).real, _combine({_LOG: p}, {_LOG_LOG: k})) for (p, k), c in scale.items()]
        return self._sum([Envelope(factor.log(), {}), *parts])

    def _gamma(self, x: Any) -> Envelope:
        factor, scale = self.envelope(x)
        if _trend(scale) == -1:
            return self.envelope(CompleteGamma(x + 1) / x)
        if _trend(scale) == 0:
            return Envelope(factor.gamma(), {})
        if not factor > 0:
            return _UNKNOWN
        remainder = (interval(0, 1) * self.values(1 / x) / 12).exp()  # of Stirling's series
        stirling = self._exponential((x - sp.S.Half) * self._split_logarithm(x) - x)
        return Envelope(stirling.factor * remainder * (2 * arb.pi()).sqrt(), stirling.scale)

    def _function(self, expr: Any) -> Envelope:
        if hasattr(expr, "enclose"):
            return _UNKNOWN
        if isinstance(expr, ExpLessOne):  # eʸ − 1 = y e^ξ for some ξ between 0 and y
            factor, scale = self.envelope(expr.args[0])
            return Envelope(factor * (factor * self.range(scale) * interval(0, 1)).exp(), scale)
        arguments = [acb(self.values(argument)) for argument in expr.args]
        if (
            all(argument.is_finite() for argument in arguments)
            and (value := operation(expr)(False, *arguments)).is_finite()
        ):
            return Envelope(value.real, {})
        x = expr.args[0]
        if isinstance(expr, Digamma):  # log x − 1/x < ψ(x) < log x − 1/(2x) for x > 0
            inverse = self.envelope(1 / x)
            gap = Envelope(-interval(0.5, 1) * inverse.factor, inverse.scale)
            return self._sum([self._logarithm(x), gap]) if inverse.factor > 0 else _UNKNOWN
        if isinstance(expr, Phi) and self.envelope(x).factor < 0:  # by the bounds on Mills's ratio
            share = interval(1 / (1 + self.values(x**-2).upper()), 1) / (2 * arb.pi()).sqrt()
            return self._product([Envelope(share, {}), self.envelope(-1 / x), self._exponential(-(x**2) / 2)])
        if isinstance(expr, Phi) and self.envelope(x).factor > 0:
            return Envelope(interval(0.5, 1), {})
        return Envelope(interval(-2, 2), {}) if isinstance(expr, _BOUNDED) else _UNKNOWN


T = sp.Dummy("t", positive=True)


def towards(end: Any, start: Any) -> Any:
    """The point that runs from `start` to `end` as T runs from 1 to infinity."""
    if end in (sp.oo, -sp.oo):
        return start + (T - 1) * (1 if end == sp.oo else -1)
    return end + (start - end) / T


def distances() -> list[int]:
    """Starts to try, in turn, for a statement that holds only far enough out."""
    return [NEAREST * 2**power for power in (0, 4, 12, 28, 60, 200)]
