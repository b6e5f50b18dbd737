"""Where a function is zero: in closed form if there is one, else as an exact object with certified digits."""

from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise, permutations
from typing import Any

import sympy as sp
from flint import acb, arb, ctx, fmpq_poly

from symbayes.algebra.balls import ball, ball_function, enclose, interval, is_costly, midpoint, numeric_sign
from symbayes.algebra.bracketing import Root
from symbayes.algebra.polynomials import (
    as_rational_function,
    coefficients,
    depends,
    from_coefficients,
    separate,
)
from symbayes.algebra.signs import (
    ROOTED_DEGREE,
    at_least,
    decide,
    holds,
    point_between,
    real_roots,
    require,
    sign,
)
from symbayes.algebra.special import BetaRatio, Bound, GammaP, GammaQ, Gammas, InversePhi, Phi, bound, sqrt
from symbayes.algebra.tails import T, Tail, distances, towards
from symbayes.algebra.tidy import tidy
from symbayes.core.errors import IntractableError
from symbayes.core.limits import check_time
from symbayes.core.numbers import from_flint
from symbayes.notation.alphabet import spare_letter
from symbayes.notation.unicode import pretty

_MOST_BISECTIONS = 20_000
_HIGHEST_ORDER = 24  # of a zero at the end of a range


def rising_root(expr: Any, x: Any, low: Any, high: Any) -> Any:
    """The zero of a function that is known to rise through zero once between `low` and `high`."""
    expr = _with_one_tail(expr)
    if (closed := solutions(expr, x)) is not None:
        possible = [
            z
            for z in closed
            if decide(at_least(z, low)) is not False and decide(at_least(high, z)) is not False
        ]
        if len(possible) == 1 and not isinstance(possible[0], Root):
            return possible[0]
    is_taken = any(other.name == x.name for other in expr.atoms(Bound))
    variable = Bound(spare_letter(expr.atoms(sp.Symbol)) if is_taken else x.name, real=True)
    root = Root(expr.xreplace({x: variable}), variable, sp.S(low), sp.S(high))
    return _if_rational(root) if root.is_number and not is_costly(expr) else root


def _if_rational(root: Root) -> Any:
    """The root as a fraction, if one with a short denominator is near it and solves the equation exactly."""
    expr, x, low, high = root.args
    near = midpoint(enclose(root, 56))
    guess = sp.Rational(Fraction(near.p, near.q).limit_denominator(10**6))
    if (
        abs(near - guess) <= abs(near) / 10**14
        and low < guess < high
        and sp.expand(tidy(expr.xreplace({x: guess}))) == 0
    ):
        return guess
    return root


def _with_one_tail(expr: Any) -> Any:
    """Φ(−u) beside Φ(u) as 1 − Φ(u), and likewise for the other cdfs, so that the unknown appears once."""
    found = expr.atoms(Phi, GammaP, GammaQ, BetaRatio)
    for first, second in permutations(sorted(found, key=sp.default_sort_key), 2):
        twin = first.complement()
        if twin.func == second.func and all(
            sp.expand(a - b) == 0 for a, b in zip(twin.args, second.args, strict=True)
        ):
            return _with_one_tail(sp.expand_mul(expr.xreplace({second: 1 - first}), deep=False))
    return expr


def zeros(expr: Any, x: Any, low: Any, high: Any) -> list[Any]:
    """Every zero strictly between `low` and `high`, in order. Raises rather than miss one."""
    if expr.is_Mul:
        return in_order({zero for factor in expr.args for zero in zeros(factor, x, low, high)})
    if expr.is_Pow and not depends(expr.exp, [x]):
        return [] if expr.exp.is_negative else zeros(expr.base, x, low, high)
    if not depends(expr, [x]) or isinstance(expr, sp.exp | Gammas) or (expr.is_Pow and expr.base.is_positive):
        return []
    found = solutions(expr, x)
    if found is None and expr.has(sp.log) and not (opened := sp.expand_mul(expr)).has(sp.log):
        return zeros(opened, x, low, high)
    if found is None and expr.free_symbols == {x} and not (low.free_symbols or high.free_symbols):
        return _isolate(expr, x, low, high)
    if found is None:
        raise IntractableError(f"cannot solve {pretty(expr)} = 0 for {pretty(x)}")
    return in_order({zero for zero in found if _inside(zero, low, high)})


def _inside(point: Any, low: Any, high: Any) -> bool:
    """If that turns on symbolic constants, it becomes a stated condition."""
    sides = [at_least(point, low, strict=True), at_least(high, point, strict=True)]
    if any(decide(side) is False for side in sides):
        return False
    for side in sides:
        require(side, IntractableError("cannot place a root"))
    return True


def in_order(points: Any) -> list[Any]:
    """Exact values from least to greatest."""
    ordered: list[Any] = []
    for point in points:
        below = [holds(at_least(point, other)) for other in ordered]
        if any(
            not under and not holds(at_least(other, point))
            for under, other in zip(below, ordered, strict=True)
        ):
            raise IntractableError(f"cannot tell the order of {', '.join(map(pretty, [point, *ordered]))}")
        ordered.insert(sum(below), point)
    return ordered


def solutions(expr: Any, x: Any, target: Any = sp.S.Zero) -> list[Any] | None:
    """All real solutions of expr = target, or None if no rule applies."""
    if expr == x:
        return [target]
    if target.is_Rational and (fraction := as_rational_function(expr - target, x)):
        if fraction[0].degree() > ROOTED_DEGREE:
            return None
        return [zero for factor, _ in fraction[0].factor()[1] for zero in _polynomial_zeros(factor, x)]
    inner = [arg for arg in expr.args if depends(arg, [x])]
    if len(inner) == 1 and (targets := _undo(expr, inner[0], target)) is not None:
        found = [solutions(inner[0], x, value) for value in targets]
        return None if None in found else [zero for part in found for zero in part or ()]
    numerator = sp.numer(sp.together(expr - target))
    match coefficients(numerator, x, most=2):
        case [b, a]:
            return [-b / a]
        case [c, b, a] if (side := sign(b**2 - 4 * a * c)) is not None:
            return [(-b + s * sqrt(b**2 - 4 * a * c)) / (2 * a) for s in ((-1, 1) if side >= 0 else ())]
    return _zeros_of_two_terms(numerator, x)


def _zeros_of_two_terms(expr: Any, x: Any) -> list[Any] | None:
    """a·f + b·g = 0 is f/g = −b/a, which helps where f/g is one power or one exponential."""
    parts = separate(expr, [x])
    if len(parts) != 2 or sp.S.One in parts:
        return None
    (f, a), (g, b) = parts.items()
    ratio = sp.powsimp(f / g)
    return solutions(ratio, x, -b / a) if g.is_positive and not ratio.is_Mul else None


def _undo(expr: Any, inner: Any, target: Any) -> list[Any] | None:
    """The values of `inner` at which `expr` equals `target`."""
    if expr.is_Add or expr.is_Mul:
        others = expr.func(*(arg for arg in expr.args if arg != inner))
        return [target - others if expr.is_Add else target / others]
    if isinstance(expr, sp.log):
        return [sp.exp(target)]
    side = sign(target)
    if expr.func is Phi and side == 1 and sign(1 - target) == 1:
        return [InversePhi(target)]
    if side is None or not (expr.func is sp.exp or expr.is_Pow):
        return None
    if inner == expr.exp:
        return [sp.log(target) / sp.log(expr.base)] if side == 1 else []
    if side == 0:
        return [] if expr.exp.is_negative else [target]
    size = (side * target) ** (1 / expr.exp)
    if expr.exp.is_odd:
        return [side * size]
    return [] if side == -1 else [-size, size] if expr.exp.is_even else [size]


def _polynomial_zeros(factor: fmpq_poly, x: Any) -> list[Any]:
    """Of an irreducible polynomial."""
    values, degree = [from_flint(c) for c in factor.coeffs()], factor.degree()
    if degree == 2:
        c, b, a = values
        return [(-b + s * sqrt(b**2 - 4 * a * c)) / (2 * a) for s in (-1, 1)] if b**2 > 4 * a * c else []
    centre = -values[-2] / (degree * values[-1])
    centred = factor(fmpq_poly([-factor[degree - 1] / (degree * factor[degree]), 1]))
    if all(c == 0 for c in centred.coeffs()[1:-1]):  # a (x − centre)ⁿ + b
        target = from_flint(-centred[0] / centred[degree])
        return [centre + zero for zero in ([target] if degree == 1 else _undo(x**degree, x, target) or [])]
    polynomial, found = from_coefficients(values, bound(x)), []
    roots = real_roots(factor)
    below, above = ([midpoint(end(root)) for root in roots] for end in (arb.upper, arb.lower))
    for root, *room in zip(roots, [-sp.oo, *below], [*above[1:], sp.oo], strict=False):
        low, high = _short_bracket(root, *room)
        found.append(
            Root(polynomial * numeric_sign(polynomial.xreplace({bound(x): high})), bound(x), low, high)
        )
    return found


def _short_bracket(root: arb, least: Any, most: Any) -> tuple[Any, Any]:
    """The shortest decimals around `root`, from `least` to `most`, since they are printed with it."""
    ends = midpoint(root.lower()), midpoint(root.upper())
    for unit in (sp.Rational(1, 10**places) for places in range(30)):
        low, high = (sp.ceiling(ends[0] / unit) - 1) * unit, (sp.floor(ends[1] / unit) + 1) * unit
        if least <= low and high <= most:
            return low, high
    return ends


def _isolate(expr: Any, x: Any, low: Any, high: Any) -> list[Any]:
    """Bisect until each piece either leaves out zero or is monotone."""
    failure = IntractableError(f"cannot find with certainty where {pretty(expr)} = 0")
    middle = point_between(low, high)
    with ctx.workprec(128):
        value, slope = ball_function(expr, x), ball_function(expr.diff(x), x)
        ends = [_clear_of(expr, x, end, middle) for end in (low, high)]
        if None in ends:
            raise failure
        pending: list[Any] = [ends]
        found = []
        for _ in range(_MOST_BISECTIONS):
            if not pending:
                return found
            check_time()
            a, b = pending.pop()
            piece = acb(interval(ball(a).real, ball(b).real))
            rate, centre = slope(piece, False).real, piece.mid()
            if (
                0 not in value(piece, False).real
                or 0 not in value(centre, False).real + rate * (piece - centre).real
            ):
                continue
            signs: list[Any] = (
                [numeric_sign(expr.xreplace({x: end})) for end in (a, b)] if 0 not in rate else [None]
            )
            if None in signs or (0 in signs and a != low and b != high):
                cut = a + (b - a) * sp.Rational(
                    63, 128
                )  # off centre, where a symmetric function has its zero
                pending += [(cut, b), (a, cut)]
            elif signs[0] * signs[1] < 0:
                zero = rising_root(expr * signs[1], x, a, b)
                is_bracketed = isinstance(zero, Root) and a.is_Rational and b.is_Rational
                found.append(
                    Root(*zero.args[:2], *_short_bracket(enclose(zero, 56), a, b)) if is_bracketed else zero
                )
    raise failure


def _clear_of(expr: Any, x: Any, end: Any, middle: Any) -> Any | None:
    """A point with no zero between it and `end`."""
    path = towards(end, middle)
    if not end.is_infinite and ball_function(expr, x)(ball(end), True).is_finite():
        order = next((k for k in range(_HIGHEST_ORDER) if expr.diff(x, k).xreplace({x: end}) != 0), 0)
        if order < 2:
            return end
        # By Taylor's theorem, a multiple zero is alone as far as its first other derivative keeps its sign.
        slope, points = ball_function(expr.diff(x, order), x), (path.subs(T, far) for far in distances())
        spans = {point: acb(interval(ball(end).real, ball(point).real)) for point in points}
        return next((point for point, span in spans.items() if 0 not in slope(span, False).real), None)
    for far in distances():
        factor = Tail(T, far).envelope(expr.xreplace({x: path})).factor
        if factor > 0 or factor < 0:
            return path.xreplace({T: sp.Integer(far)})
    return None


def stretches(expr: Any, x: Any, low: Any, high: Any) -> list[tuple[Any, Any, int]]:
    """(from, to, sign) for each stretch on which `expr` keeps one sign."""
    top, bottom = sp.fraction(sp.together(expr))
    cuts = in_order({*zeros(top, x, low, high), *zeros(bottom, x, low, high)})
    found = []
    for a, b in pairwise([low, *cuts, high]):
        side = sign(expr.xreplace({x: point_between(a, b)}))
        if side is None:
            raise IntractableError(f"cannot tell the sign of {pretty(expr)}")
        found.append((a, b, side))
    return found


def least_whole(reaches: Callable[[Any], bool], low: Any) -> Any:
    """The least whole number from `low` on that passes a test which all greater ones pass too."""
    below, step = sp.S.NegativeOne if low.is_infinite else low - 1, 1
    while low.is_infinite and reaches(below):
        below *= 2
    while not reaches(below + step):
        below, step = below + step, 2 * step
    while step > 1:
        step //= 2
        below += 0 if reaches(below + step) else step
    return below + 1
