"""The order in which a textbook writes terms and factors, and what goes above and below the line."""

import math
import re
from functools import lru_cache
from typing import Any, NamedTuple

import sympy as sp

from symbayes.notation.alphabet import GREEK


def is_negative(term: Any) -> bool:
    """Whether a term is written with a leading minus."""
    lead = term.args[0] if term.is_Mul else term
    return bool(lead.is_Number and lead.is_extended_negative)


def _is_late(stem: str) -> bool:
    """Hyperparameters come before data: a + k, ν + n."""
    return stem not in GREEK and stem not in ("a", "b", "c")


def counted(symbol: Any) -> str:
    """A key by which x₂ comes before x₁₀."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), symbol.name)


def _letters(expr: Any) -> list[tuple[bool, str]]:
    return sorted(
        (_is_late(s.name.split("_")[0].rstrip("0123456789")), counted(s).lower()) for s in expr.free_symbols
    )


def _degree(term: Any) -> Any:
    powers = (factor.as_base_exp() for factor in sp.Mul.make_args(term) if not factor.is_number)
    return sum(exponent if base.is_Symbol and exponent.is_Integer else 1 for base, exponent in powers)


@lru_cache(maxsize=1024)
def terms_in_order(total: sp.Add) -> list[Any]:
    """1 − θ, b + n − k and θ² − 2θ + 1, where SymPy would lead with a minus or go by the alphabet."""
    terms = sorted(
        total.args, key=lambda t: (not t.free_symbols, not t.is_Number, _letters(t), sp.default_sort_key(t))
    )
    if any(
        isinstance(f, sp.Pow) and f.base.is_Symbol and f.exp.is_Integer and f.exp > 1
        for t in terms
        for f in sp.Mul.make_args(t)
    ):
        terms.sort(key=lambda term: -_degree(term))
        lead = next((i for i, term in enumerate(terms) if not is_negative(term)), 0)
        return [terms.pop(lead), *terms] if len(terms) == 2 else terms
    return sorted(terms, key=is_negative)


def _rank(factor: Any) -> tuple[Any, ...]:
    base, exponent = factor.as_base_exp()
    if base is sp.E:
        kind = 6
    elif isinstance(base, sp.Integral | sp.Sum | sp.Product | sp.log):
        kind = 7
    elif base.is_number and exponent.is_number and not base.is_Function:
        kind = 0
    elif base.is_Function:
        kind = {"Choose": 1, "binomial": 1, "Power": 0, "CompleteBeta": 2, "beta": 2}.get(
            type(base).__name__, 5
        )
    else:
        kind = 4 if base.is_Add else 3
    return kind, _letters(base), sp.default_sort_key(factor)


class Fraction(NamedTuple):
    negative: bool
    above: list[Any]
    below: list[Any]


@lru_cache(maxsize=1024)
def as_fraction(product: Any) -> Fraction:
    """The factors on each side of the line, with the square roots gathered into one: 1/√(2πσ²)."""
    coefficient, rest = product.as_coeff_Mul()
    if not coefficient.is_Rational:
        coefficient, rest = sp.S.One, product
    p, q = abs(coefficient.p), coefficient.q
    above, below, roots = [], [], []
    for factor in sp.Mul.make_args(rest):
        base, exponent = factor.as_base_exp() if factor.is_Pow else (factor, sp.S.One)
        if exponent.is_Rational and abs(exponent) == sp.S.Half:
            roots.append((base, 2 * exponent))
        elif is_negative(exponent) and (exponent.is_Number or base.is_number):
            below.append(base if exponent == -1 else sp.Pow(base, -exponent, evaluate=False))
        elif factor != 1:
            above.append(factor)
    whole = math.prod(base.p for base, sign in roots if base.is_Integer and sign == 1)
    shared = (
        math.gcd(whole, q) if any(sign == -1 for _, sign in roots) or math.gcd(whole, q) == q == whole else 1
    )
    over = [base for base, sign in roots if sign == 1 and not base.is_Integer] + [whole // shared] * (
        whole != shared
    )
    under = [base for base, sign in roots if sign == -1] + [shared] * (shared != 1)
    above, below = sorted(above, key=_rank), sorted(below, key=_rank)
    if over:
        above.insert(0, _root([*over, *(sp.Pow(base, -1, evaluate=False) for base in under)]))
    elif under:
        below.insert(0, _root(under))
    lead = [[sp.Integer(n)] if n != 1 else [] for n in (p, q // shared)]
    return Fraction(coefficient.p < 0, lead[0] + above, lead[1] + below)


def _root(factors: list[Any]) -> Any:
    numbers = [sp.S(f).doit() for f in factors if sp.S(f).is_number and sp.S(f).doit().is_Rational]
    others = [f for f in factors if not (sp.S(f).is_number and sp.S(f).doit().is_Rational)]
    number = sp.Mul(*numbers)
    inside = sp.Mul(*([number] if number != 1 else []), *others, evaluate=False)
    return sp.Pow(inside, sp.S.Half, evaluate=False)
