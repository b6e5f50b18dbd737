"""The little calculus that reading a step takes."""

import re
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from symbayes.algebra.polynomials import coefficients
from symbayes.core.errors import NotationError

_HIGHEST_DEGREE = 50


def hides(value: Any, x: Any) -> bool:
    """Whether `x` stands inside a function about which nothing is known, or is αₖ and one of the αⱼ in a sum."""
    family = re.sub(r"(?:_\w+|\d+)\Z", "_·", x.name)
    return any(call.has(x) or str(call.func) == family for call in value.atoms(AppliedUndef))


def at(value: Any, x: Any, point: Any) -> Any:
    """The value at a point, which for x e⁻ˣ at infinity is a limit."""
    found = value.subs(x, point)
    if point.is_infinite and found.has(sp.nan):
        found = sp.limit(value.subs(x, x * sp.sign(point)), x, sp.oo)
    if found.has(sp.nan, sp.zoo, sp.Limit, sp.AccumBounds) or (
        found.has(sp.oo, -sp.oo) and found.free_symbols
    ):
        raise NotationError(f"it has no value at {point}")
    return found


def with_plain_limits(total: Any) -> Any:
    """A sum up to |D| as one up to a letter, which can be tried at whole numbers."""
    sizes = sp.Tuple(*total.limits).atoms(AppliedUndef)
    return total.xreplace({size: sp.Symbol(str(size.func), positive=True) for size in sizes})


def closed_if_a_polynomial(integral: Any) -> Any:
    """An inner integral has letters in its limits, where neither kernels nor quadrature can take it."""
    (x, low, high), *others = integral.limits
    terms = None if others else coefficients(integral.function, x, _HIGHEST_DEGREE)
    if terms is None or low.is_infinite or high.is_infinite:
        return integral
    return sp.Add(*(term * (high**k - low**k) / k for k, term in enumerate(terms, 1)))
