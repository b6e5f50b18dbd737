"""When the integral of a shape is finite."""

from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import coefficients
from symbayes.algebra.quadrature import divergence
from symbayes.algebra.shapes import Shape
from symbayes.algebra.signs import at_least, holds, positive, require, sign


def require_convergence(shape: Shape, extra_degree: int = 0) -> bool:
    """Require that shape × (a polynomial of `extra_degree`) is integrable; False if these rules cannot tell."""
    rates = _rates(shape)
    if rates is None or shape.gammas or shape.others:
        return False
    degrees = {base: len(coefficients(base, shape.x) or ()) - 1 for base in shape.powers}
    for end, side in ((shape.low, -1), (shape.high, 1)):
        if end.is_infinite:
            fastest = max(rates, default=sp.S.Zero)
            if fastest > 0:
                require(positive(-rates[fastest] * side**fastest), divergence(shape.x, end))
            else:
                order = sum(degrees[base] * power for base, power in shape.powers.items()) + extra_degree
                require(positive(-1 - order), divergence(shape.x, end))
    slowest = min(rates, default=sp.S.Zero)
    if slowest < 0 and not shape.within(0, sp.oo):
        return False
    smothered = slowest < 0 and shape.low == 0  # by a factor such as exp(−b/x)
    if smothered:
        require(positive(-rates[slowest]), divergence(shape.x, 0))
    lines = shape.lines()
    for base, power in shape.powers.items():
        if base not in lines:
            if sign(base) != 1 and not holds(at_least(power, 0)):
                return False
        elif not (smothered and base == shape.x) and not _require_integrable(shape, lines[base][0], power):
            return False
    return True


def _rates(shape: Shape) -> dict[Any, Any] | None:
    """The coefficient of each power of x in the exponential, if it has nothing else."""
    powers = {feature: feature.as_base_exp() for feature in shape.exponent}
    if all(base == shape.x and power.is_Rational for base, power in powers.values()):
        return {powers[feature][1]: coefficient for feature, coefficient in shape.exponent.items()}
    return None


def _require_integrable(shape: Shape, root: Any, power: Any) -> bool:
    if (
        holds(positive(power + 1))
        or holds(at_least(shape.low, root, True))
        or holds(at_least(root, shape.high, True))
    ):
        return True
    if holds(at_least(root, shape.low)) and holds(at_least(shape.high, root)):
        require(positive(power + 1), divergence(shape.x, root))
        return True
    # A pole that at most touches an end does so only for one value of the other symbols.
    return holds(at_least(shape.low, root)) or holds(at_least(root, shape.high))
