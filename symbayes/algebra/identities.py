"""Proofs by exact cancellation, in which whatever is no ratio of polynomials is one more unknown."""

import math
from functools import reduce
from typing import Any

import sympy as sp
from flint import fmpq, fmpq_mpoly_ctx

from symbayes.algebra.special import HELD, Gammas, Guarded, Phi, Power
from symbayes.algebra.tidy import tidy
from symbayes.core import limits
from symbayes.core.errors import LimitError

_MOST_TERMS = 20_000
_MOST_DEGREE = 2_000
_SHORT_SUM = 200


class _TooLargeError(Exception):
    pass


def cancels(left: Any, right: Any) -> bool:
    """Whether left − right is provably zero wherever it is defined."""
    if _same_fraction(left, right):
        return True
    try:
        plainer = _plainer(left), _plainer(right)
        if plainer != (left, right) and _same_fraction(*plainer):
            return True
        has_gammas = left.has(Gammas, *HELD) or right.has(Gammas, *HELD)
        return has_gammas and right != 0 and _same_fraction(_plainer(left / right), sp.S.One)
    except LimitError:
        return False


def _plainer(expr: Any) -> Any:
    """Short sums written out, Γ's reduced, and Φ and erfc as erf."""
    if expr.has(sp.Sum, sp.Product, Phi, sp.erfc, Guarded):
        expr = expr.replace(lambda part: not part.is_Atom, _plainer_node)
    return tidy(expr) if expr.has(Gammas, *HELD) and not expr.has(Power) else expr


def _plainer_node(node: Any) -> Any:
    if isinstance(node, Phi | sp.erfc):
        return node.rewrite(sp.erf)
    if isinstance(node, Guarded):
        return node.args[0]
    if node.func in (sp.Sum, sp.Product) and len(node.limits) == 1:
        index, low, high = node.limits[0]
        if low.is_Integer and high.is_Integer and 0 <= low <= high <= _SHORT_SUM and _is_tame(node.function):
            terms = (node.function.xreplace({index: sp.Integer(k)}) for k in range(low, high + 1))
            return (sp.Add if node.func is sp.Sum else sp.Mul)(*terms)
    return node


def _is_tame(body: Any) -> bool:
    """Whether small whole numbers can be put in without making enormous ones."""
    growing = [p.exp for p in body.atoms(sp.Pow)] + [a for f in body.atoms(*HELD) for a in f.args]
    return not body.has(sp.Sum, sp.Product) and all(
        not part.has(sp.Pow, *HELD) and all(abs(n) < 1000 for n in part.atoms(sp.Rational))
        for part in growing
    )


def _same_fraction(left: Any, right: Any) -> bool:
    unknowns: dict[Any, int] = {}
    skeletons = _skeleton(left, unknowns), _skeleton(right, unknowns)
    ring = fmpq_mpoly_ctx.get(("x", max(len(unknowns), 1)), "lex")
    try:
        (a, b), (c, d) = (_fraction(skeleton, ring) for skeleton in skeletons)
        return b != 0 and d != 0 and _times(a, d) == _times(c, b)
    except _TooLargeError:
        return False


def _skeleton(expr: Any, unknowns: dict[Any, int]) -> Any:
    """A rational, an unknown's number, or (operator, *parts)."""
    if expr.is_Rational:
        return fmpq(expr.p, expr.q)
    if expr.is_Add or expr.is_Mul:
        return ("+" if expr.is_Add else "*", *(_skeleton(arg, unknowns) for arg in expr.args))
    base, exponent = expr.as_base_exp()
    if exponent == 1:
        return unknowns.setdefault(expr, len(unknowns))
    factors = []
    terms: Any = sp.Add.make_args(exponent)
    for term in terms:
        times, rest = term.as_coeff_Mul(rational=True)
        root = rest / times.q
        unit = _skeleton(base, unknowns) if root == 1 else unknowns.setdefault((base, root), len(unknowns))
        factors.append(("^", unit, times.p))
    return ("*", *factors)


def _fraction(skeleton: Any, ring: Any) -> tuple[Any, Any]:
    match skeleton:
        case int():
            return ring.gen(skeleton), ring.constant(1)
        case ("^", base, power):
            top, bottom = (_raised(part, abs(power)) for part in _fraction(base, ring))
            return (top, bottom) if power > 0 else (bottom, top)
        case (operator, *parts):
            return reduce(_sum if operator == "+" else _product, (_fraction(part, ring) for part in parts))
    return ring.constant(skeleton), ring.constant(1)


def _sum(first: tuple[Any, Any], second: tuple[Any, Any]) -> tuple[Any, Any]:
    (a, b), (c, d) = first, second
    return (a + c, b) if b == d else (_times(a, d) + _times(c, b), _times(b, d))


def _product(first: tuple[Any, Any], second: tuple[Any, Any]) -> tuple[Any, Any]:
    return _times(first[0], second[0]), _times(first[1], second[1])


def _times(first: Any, second: Any) -> Any:
    limits.check_time()
    if len(first) * len(second) > 10 * _MOST_TERMS:
        raise _TooLargeError
    return first * second


def _raised(polynomial: Any, power: int) -> Any:
    if power > _MOST_DEGREE or math.comb(len(polynomial) + power, power) > _MOST_TERMS * (power + 1):
        raise _TooLargeError
    if power * max((c.height_bits() for c in polynomial.coeffs()), default=0) > 100_000:
        raise _TooLargeError
    return polynomial**power
