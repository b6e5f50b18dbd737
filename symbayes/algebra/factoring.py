"""Cancelling and factoring a rational function of any atoms. FLINT does it far faster than SymPy."""

from typing import Any

import sympy as sp
from flint import fmpq_mpoly_ctx

from symbayes.core.numbers import from_flint, to_flint

_HIGHEST_POWER = 12  # that is multiplied out; a higher one is an atom
_MOST_TERMS = 3000
_LONGEST_RESULT = 300


class _TooLargeError(Exception):
    pass


def is_arithmetic(expr: Any) -> bool:
    return bool(
        expr.is_Add
        or expr.is_Mul
        or (expr.is_Pow and expr.exp.is_Integer and abs(expr.exp) <= _HIGHEST_POWER)
    )


def factored(expr: Any) -> Any:
    """`expr` in lowest terms, as a product of irreducible factors; unchanged if that would be too long.

    >>> a, b = sp.symbols("a b")
    >>> factored(1 - b / (a + b)), factored(a**2 - b**2)
    (a/(a + b), (a - b)*(a + b))
    """
    if not is_arithmetic(expr):
        return expr
    atoms = sorted(_atoms(expr), key=sp.default_sort_key)
    ring = fmpq_mpoly_ctx.get(("x", len(atoms)))
    try:
        top, bottom = _fraction(expr, dict(zip(atoms, ring.gens(), strict=True)), ring)
    except _TooLargeError:
        return expr
    if max(len(top), len(bottom)) > _LONGEST_RESULT or bottom.is_zero():
        return expr
    (above, tops), (below, bottoms) = top.factor(), bottom.factor()
    powers = [
        _as_sympy(part, atoms) ** (side * n)
        for side, parts in ((1, tops), (-1, bottoms))
        for part, n in parts
    ]
    number, product = from_flint(above / below), sp.Mul(*powers)
    return (
        sp.Mul(number, product, evaluate=False)
        if product.is_Add and abs(number) not in (0, 1)
        else number * product
    )


def _atoms(expr: Any) -> set[Any]:
    if not is_arithmetic(expr):
        return set() if expr.is_Rational else {expr}
    return set().union(*map(_atoms, expr.args))


def _fraction(expr: Any, generators: dict[Any, Any], ring: Any) -> tuple[Any, Any]:
    if not is_arithmetic(expr):
        return ring.constant(to_flint(expr)) if expr.is_Rational else generators[expr], ring.constant(1)
    (top, bottom), *rest = (
        _fraction(arg, generators, ring) for arg in (expr.args[:1] if expr.is_Pow else expr.args)
    )
    if expr.is_Pow:
        power = abs(expr.exp.p)
        if max(len(top), len(bottom)) ** min(power, 4) > 10 * _MOST_TERMS:
            raise _TooLargeError
        return (top**power, bottom**power) if expr.exp > 0 else (bottom**power, top**power)
    for p, q in rest:
        if max(len(top), len(bottom)) * max(len(p), len(q)) > 10 * _MOST_TERMS:
            raise _TooLargeError
        top, bottom = (
            (top * p, bottom * q)
            if expr.is_Mul
            else (top + p, bottom)
            if q == bottom
            else (top * q + p * bottom, bottom * q)
        )
        if not bottom.is_constant():
            common = top.gcd(bottom)
            top, bottom = top / common, bottom / common
    return top, bottom


def _as_sympy(polynomial: Any, atoms: list[Any]) -> Any:
    terms = (
        sp.Mul(from_flint(c), *(atom ** int(n) for atom, n in zip(atoms, degrees, strict=True) if n))
        for degrees, c in polynomial.terms()
    )
    return sp.Add(*terms)
