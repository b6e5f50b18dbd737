"""Integrals and series with no closed form, as exact objects with certified digits."""

from functools import lru_cache
from typing import Any

import sympy as sp
from flint import acb, arb, ctx

from symbayes.algebra.balls import BallFunction, Certified, ball, ball_function
from symbayes.algebra.signs import point_between
from symbayes.algebra.special import bound
from symbayes.algebra.tails import NEAREST, T, Tail, distances, towards
from symbayes.core.errors import DivergenceError, IntractableError, SymbayesError
from symbayes.core.limits import at_most, check_time
from symbayes.notation.unicode import pretty

_EVALUATIONS = 400_000
_MOST_TERMS = 1 << 20
_GUARD_BITS = 24


class _Numerical(Certified):
    """A SymPy `Integral` or `Sum` that is never handed to SymPy's own algorithms."""

    @classmethod
    def of(cls, body: Any, x: Any, low: Any, high: Any) -> Any:
        """Raises if the body is numeric and is seen to diverge."""
        node: Any = cls(body.xreplace({x: bound(x)}), (bound(x), low, high))  # pyright: ignore[reportCallIssue]
        if not node.free_symbols:
            start = point_between(low, high)
            for end in (low, high) if isinstance(node, sp.Integral) else [high] * (high == sp.oo):
                path = towards(end, start)
                if any(Tail(T, far).diverges(_along(body, x, path)) for far in distances()[1::2]):
                    raise divergence(x, end)
        return node

    def enclose(self) -> arb:
        # Rounded up, so that the many precisions SymPy asks for share one computation.
        return _enclose(self, max(128, -(-ctx.prec // 64) * 64))

    def doit(self, **_: Any) -> Any:
        return self

    def _eval_is_zero(self) -> None:
        return None


class Quadrature(_Numerical, sp.Integral):  # pyright: ignore[reportIncompatibleVariableOverride]
    """A definite integral in one variable."""

    def compute(self) -> arb:
        x, low, high = self.args[1]
        pieces = _pieces(self.function, x, low, high)
        tolerance = max(piece.height() for piece in pieces) * arb(2) ** (_GUARD_BITS - ctx.prec - 12)
        return sum((piece.integral(tolerance) for piece in pieces), arb(0))


class Series(_Numerical, sp.Sum):
    """A sum from a whole number to infinity, or to a symbolic end that may get its value later."""

    def compute(self) -> arb:
        ((x, low, high),) = self.limits
        term, tail = ball_function(self.function, x), self.function.xreplace({x: T})
        if high.is_finite:
            at_most(int(high - low), _MOST_TERMS, "this sum has more than {} terms")
            return sum((_real(term(acb(n), False)) for n in range(int(low), int(high) + 1)), arb(0))
        total, reached, end = arb(0), int(low) - 1, max(NEAREST, 2 * int(low))
        beyond_reach = Tail(T, end + _MOST_TERMS).integral(tail)
        while end - int(low) < 2 * _MOST_TERMS:
            check_time()
            total += sum((_real(term(acb(n), False)) for n in range(reached + 1, end + 1)), arb(0))
            if not total.is_finite():
                raise SymbayesError(f"a term of the sum over {pretty(x)} is infinite or undefined")
            rest, share = Tail(T, end).integral(tail), arb(2) ** (_GUARD_BITS - ctx.prec)
            if abs(rest) < total.abs_upper() * share:
                return total + rest
            if not beyond_reach.is_finite() or beyond_reach.abs_upper() > (total + rest).abs_upper() * share:
                break
            reached, end = end, 2 * end
        raise IntractableError(
            f"the sum over {pretty(x)} has no closed form, and converges too slowly to certify"
        )


def _real(value: acb) -> arb:
    if value.is_finite() and 0 not in value.imag:
        raise SymbayesError("this quantity is not a real number for some values that have weight")
    return value.real


def divergence(x: Any, end: Any) -> DivergenceError:
    return DivergenceError(f"the total over {pretty(x)} is infinite as {pretty(x)} → {pretty(end)}")


@lru_cache(maxsize=256)
def _enclose(node: Any, precision: int) -> arb:
    with ctx.workprec(precision + _GUARD_BITS):
        value = node.compute()
    if not value.is_finite():
        raise IntractableError(
            f"the integral over {pretty(node.variables[0])} has no closed form, and cannot be certified"
        )
    return value


def _along(body: Any, x: Any, path: Any) -> Any:
    """The integrand in T, after the change of variable x = path(T)."""
    return body.xreplace({x: path}) * abs(path.diff(T))


class _Stretch:
    """A stretch over which the integrand is smooth up to both ends."""

    def __init__(self, function: BallFunction, low: arb, high: arb) -> None:
        self.function, self.low, self.high = function, low, high

    def height(self) -> arb:
        """Roughly the integral's size; it sets only how hard to try."""
        points = (self.low + (self.high - self.low) * (k + 0.5) / 32 for k in range(32))
        values = (abs(_real(self.function(acb(point), False))) for point in points)
        return (
            max((value.lower() for value in values if value.is_finite()), default=arb(0))
            * (self.high - self.low).abs_lower()
        )

    def integral(self, tolerance: arb) -> arb:
        raised: list[BaseException] = []

        def checked(x: acb, analytic: bool) -> acb:
            """FLINT cannot be left by an exception, so it is fed zeros until it returns."""
            try:
                check_time()
                return acb(0) if raised else self.function(x, analytic)
            except BaseException as error:
                raised.append(error)
                return acb(0)

        goal = arb(2) ** (_GUARD_BITS - ctx.prec - 4)
        options = {
            "abs_tol": tolerance,
            "rel_tol": goal,
            "eval_limit": _EVALUATIONS,
            "depth_limit": _EVALUATIONS,
        }
        total = _real(acb.integral(checked, self.low, self.high, use_heap=True, **options))
        if raised:
            raise raised[0]
        return total


class _Approach(_Stretch):
    """A stretch that runs to infinity or to a singular end: ∫₁^∞ body dT, taken in log T."""

    def __init__(self, body: Any) -> None:
        self.body, inner = body, ball_function(Tail(T, distances()[-1]).sharpened(body) * T, T)
        super().__init__(lambda u, analytic: inner(u.exp(), analytic), arb(0), arb(16))

    def integral(self, tolerance: arb) -> arb:
        reach = 3
        while not abs(rest := Tail(T, arb(reach).exp()).integral(self.body)) < tolerance:
            reach += max(1, reach // 2)
            if reach > 100_000:
                return arb.nan()
        self.high = arb(reach)
        return super().integral(tolerance) + rest


def _pieces(body: Any, x: Any, low: Any, high: Any) -> list[_Stretch]:
    function = ball_function(body, x)

    def smooth_at(end: Any) -> bool:
        return (
            end not in (sp.oo, -sp.oo)
            and function(ball(end) + acb(arb(0, 1e-30), arb(0, 1e-30)), True).is_finite()
        )

    if smooth_at(low) and smooth_at(high):
        return [_Stretch(function, ball(low).real, ball(high).real)]
    middle = point_between(low, high)
    return [
        _Stretch(function, ball(a).real, ball(b).real)
        if smooth_at(end)
        else _Approach(_along(body, x, towards(end, middle)))
        for end, a, b in ((low, low, middle), (high, middle, high))
    ]
