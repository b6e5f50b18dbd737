"""The integral of one shape: by a kernel if there is one, and by certified quadrature if there is no closed form."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import sympy as sp

from symbayes.algebra.antiderivatives import by_parts, rational_integral
from symbayes.algebra.balls import enclose
from symbayes.algebra.convergence import require_convergence
from symbayes.algebra.hypergeometric import standard_integral
from symbayes.algebra.polynomials import (
    ONE,
    as_rational_function,
    coefficients,
    depends,
    from_coefficients,
    join,
    linear,
    separate,
)
from symbayes.algebra.quadrature import Quadrature
from symbayes.algebra.shapes import Shape
from symbayes.algebra.signs import assuming, holds, positive, sign, varies
from symbayes.algebra.special import GammaP, GammaQ, Phi, sqrt
from symbayes.algebra.tidy import written_out
from symbayes.core.errors import DivergenceError, IntractableError, LimitError
from symbayes.core.limits import DEGREE, check_time
from symbayes.distributions.kernels import Match, match
from symbayes.notation.unicode import pretty

_MOST_SUMMANDS = 400
_SUBSTITUTED = "new variable"  # a name that no model has
_MOST_BRACKETS = 5  # sums that are multiplied out, where no like terms gather and each doubles the length
_TANGLED_DEGREE = 60  # of a power of a sum that is worth multiplying out before a further integral


class Total(NamedTuple):
    """The integral or sum of a shape without its constant, as addends, and the rule that found it."""

    addends: tuple[Any, ...]
    rule: str
    match: Match | None = None

    @property
    def value(self) -> Any:
        return sp.Add(*self.addends)


Rule = Callable[[Shape], Total | None]


def closed_integral(shape: Shape, rules: tuple[Rule, ...] | None = None) -> Total | None:
    """The first closed form that a rule finds. Raises if the integral is seen to diverge."""
    check_time()
    with assuming(shape.region):
        require_convergence(shape)
        return next((total for rule in rules or _RULES if (total := rule(shape))), None)


def by_kernel(shape: Shape) -> Total | None:
    found = match(shape)
    return found and Total((found.value,), "kernel", found)


def _as_rational(shape: Shape) -> Total | None:
    value = rational_integral(shape)
    return None if value is None else Total((value,), "antiderivative")


def polynomial_parts(shape: Shape) -> Iterator[tuple[list[Any], Shape]]:
    """Ways to see a shape as a polynomial times a simpler one; at first, x and 1 − x stay with the simpler."""
    whole_powers = {
        base: power for base, power in (shape.powers | shape.others).items() if power.is_Integer and power > 0
    }
    bases = [base for base in whole_powers if base in shape.powers or coefficients(base, shape.x) is not None]
    if sum(not _has_plain_coefficients(base) for base in bases) > _MOST_BRACKETS:
        return
    kept = ((shape.x, 1 - shape.x), (shape.x,), ())
    for taken in dict.fromkeys(tuple(base for base in bases if base not in own) for own in kept):
        product = sp.Mul(*(base ** whole_powers[base] for base in taken))
        is_tangled = any(varies(symbol) for symbol in product.free_symbols - {shape.x})
        polynomial = coefficients(product, shape.x, most=_TANGLED_DEGREE if is_tangled else DEGREE)
        if polynomial is not None:
            yield polynomial, shape.without(*taken)


def _has_plain_coefficients(base: Any) -> bool:
    return all(atom.is_Symbol or atom.is_Rational for atom in base.atoms(sp.Atom, sp.Function))


def _by_parts(shape: Shape) -> Total | None:
    for polynomial, kernel in polynomial_parts(shape):
        if require_convergence(kernel, len(polynomial) - 1) and (found := by_parts(polynomial, kernel)):
            multiple, rest = found
            if multiple == 0:
                return Total((rest,), "by-parts")
            if base := len(polynomial) > 1 and closed_integral(
                kernel, (by_kernel, _as_rational, _by_substitution)
            ):
                return Total(
                    tuple(part for part in (multiple * base.value, rest) if part != 0), "by-parts", base.match
                )
    return None


def _by_differentiation(shape: Shape) -> Total | None:
    """∫ logᵐ(b) K is the m-th derivative of ∫ bˢ K at s = 0."""
    logarithm = next(
        (f for f, m in shape.others.items() if isinstance(f, sp.log) and m.is_Integer and 0 < m < 5), None
    )
    if logarithm is None:
        return None
    s = sp.Dummy("s", positive=True)
    with assuming([positive(sp.Rational(1, 10**9) - s)], [s]):
        tilted = Shape.of(
            [*shape.without(logarithm).factors, logarithm.args[0] ** s], shape.x, shape.low, shape.high
        )
        found = _attempt(tilted, (by_kernel, _by_parts, _by_substitution))
    value = found and (sp.Mul(*tilted.constant) * found.value).diff(s, shape.others[logarithm])
    if (
        value is None
        or value.has(sp.Derivative, sp.Subs)
        or (value := value.xreplace({s: 0})).has(sp.nan, sp.zoo)
    ):
        return None
    return Total((value,), "differentiation")


def _attempt(shape: Shape, rules: tuple[Rule, ...] | None = None) -> Total | None:
    """For a helper integral, whose divergence says nothing about the one that is wanted."""
    try:
        return closed_integral(shape, rules)
    except (DivergenceError, IntractableError):
        return None


def _by_substitution(shape: Shape) -> Total | None:
    x = shape.x
    for new, inverse, direction, u in _substitutions(shape):
        low, high = (new.xreplace({x: end}) for end in (shape.low, shape.high))
        ends = [
            sp.oo if end == sp.zoo and direction < 0 else -sp.oo if end == sp.zoo else end
            for end in (low, high)
        ]
        moved = shape.substituted(inverse, u, *ends[::direction], jacobian=direction * inverse.diff(u))
        rules = (by_kernel, _as_rational, _by_parts)[: 2 + bool(moved.powers or moved.exponent)]
        try:
            found = closed_integral(moved, rules)
        except DivergenceError:
            raise DivergenceError(f"the total over {pretty(x)} is infinite") from None
        if found:
            return Total(tuple(sp.Mul(*moved.constant, addend) for addend in found.addends), "substitution")
    return None


def _substitutions(shape: Shape) -> Iterator[tuple[Any, Any, int, Any]]:
    """(u as a function of x, x as a function of u, whether u rises or falls, u)"""
    x, u, real = shape.x, sp.Dummy(_SUBSTITUTED, positive=True), sp.Dummy(_SUBSTITUTED, real=True)
    if x.name == _SUBSTITUTED or len(shape.powers) > 3:  # once is enough, for a short shape
        return
    inner = [*shape.exponent, *shape.others, *(base for base in shape.powers if base != x)]
    if shape.within(0, sp.oo):
        powers = {
            power.exp
            for part in inner
            for power in part.atoms(sp.Pow)
            if power.base == x and not depends(power.exp, [x])
        }
        for k in sorted(powers, key=sp.default_sort_key) if len(powers) <= 3 else ():  # no kernel has more
            if side := sign(k):
                yield x**k, u ** (1 / k), side, u
        if any(part.has(sp.log(x)) for part in inner):
            yield sp.log(x), sp.exp(real), 1, real
    if x**2 in shape.exponent:  # a Gaussian factor gains nothing from u = exp(x)
        return
    lines = {line for part in inner for e in part.atoms(sp.exp) if (line := linear(e.exp, x))}
    for _, slope in sorted(lines, key=sp.default_sort_key):
        if side := sign(slope):
            yield sp.exp(slope * x), sp.log(u) / slope, side, u


def summands(shape: Shape) -> list[Shape] | None:
    """The shapes that add up to this one, if it has a sum for a factor."""
    if sum(factor.is_Add for factor in shape.others) > _MOST_BRACKETS and shape.kernel.free_symbols == {
        shape.x
    }:
        return None
    for factor, power in shape.others.items():
        tails = factor.atoms(GammaP, GammaQ)
        if any(x.is_Add and a.is_Integer and a > _TANGLED_DEGREE for a, x in (tail.args for tail in tails)):
            return None
        if power.is_Integer and 0 < power <= _MOST_SUMMANDS:
            try:
                parts = separate(written_out(factor) ** power, [shape.x])
            except LimitError:
                return None
            if 1 < len(parts) <= _MOST_SUMMANDS or (len(parts) == 1 and set(parts) != {factor**power}):
                rest = shape.without(factor).factors
                return [
                    Shape.of([*rest, *pair], shape.x, shape.low, shape.high, shape.whole)
                    for pair in parts.items()
                ]
    return None


def _term_by_term(shape: Shape) -> Total | None:
    parts, addends = summands(shape), []
    for part in parts or ():
        try:
            found = closed_integral(part)
        except DivergenceError:
            with assuming(shape.region):
                if all(holds(positive(sp.Mul(*other.constant, *other.factors))) for other in parts or ()):
                    raise
            return None  # infinite parts of opposite sign may cancel
        if found is None:
            return None
        addends += [sp.Mul(*part.constant, addend) for addend in found.addends]
    return Total(tuple(addends), "term-by-term") if parts else None


def _by_special_function(shape: Shape) -> Total | None:
    value = standard_integral(shape)
    return None if value is None else Total((value,), "special-function")


def _with_normal_cdf(shape: Shape) -> Total | None:
    """E[Φ(α + βX)] is a Φ again for a normal X. A power of x comes from differentiating in the exponent."""
    x, (cdf, power) = shape.x, next(iter(shape.others.items()), (None, None))
    line = isinstance(cdf, Phi) and power == 1 and linear(cdf.args[0], x)
    if not line or (shape.low, shape.high) != (-sp.oo, sp.oo):
        return None
    if not (ways := list(polynomial_parts(shape.without(cdf)))):
        return None
    polynomial, kernel = ways[-1]
    if not kernel.fits(features=[x, x**2]) or sign(precision := -2 * kernel.coefficient(x**2)) != 1:
        return None
    pull = sp.Dummy(real=True)
    spread = sqrt(1 + line[1] ** 2 / precision)
    total = (
        sqrt(2 * sp.pi / precision)
        * sp.exp(pull**2 / (2 * precision))
        * Phi((line[0] + line[1] * pull / precision) / spread)
    )
    value = sp.Add(*(c * total.diff(pull, k) if k else c * total for k, c in enumerate(polynomial) if c != 0))
    return Total((value.xreplace({pull: kernel.coefficient(x)}),), "special-function")


_RULES: tuple[Rule, ...] = (
    by_kernel,
    _as_rational,
    _by_parts,
    _by_differentiation,
    _by_substitution,
    _with_normal_cdf,
    _term_by_term,
    _by_special_function,
)


def numerical_integral(shape: Shape) -> Total:
    x, constant = shape.x, ONE
    if (
        shape.high.is_number and shape.high <= 0
    ):  # mirrored, so that the two halves of an odd integrand cancel
        shape = shape.substituted(-x, x, -shape.high, -shape.low)
        constant = sp.Mul(*shape.constant)
    body = _well_conditioned(shape)
    mirror = shape.low == -shape.high and shape.substituted(-x, x, shape.low, shape.high)
    if mirror and body.free_symbols == {x} and sp.Mul(*mirror.constant, _well_conditioned(mirror)) == -body:
        enclose(Quadrature.of(body, x, sp.S.Zero, shape.high), 8)  # each half has to converge
        return Total((), "symmetry")
    return Total((constant * Quadrature.of(body, x, shape.low, shape.high),), "quadrature")


def _well_conditioned(shape: Shape) -> Any:
    """The kernel, written so that large terms do not cancel: balls would lose track of that."""
    x = shape.x
    rational = {feature: c for feature, c in shape.exponent.items() if feature.is_rational_function(x)}
    exponent = join(rational)
    if fraction := as_rational_function(exponent, x):
        whole, part = divmod(*fraction)
        exponent = from_coefficients(whole.coeffs(), x)
        exponent = _as_square(exponent, x) + from_coefficients(part.coeffs(), x) / from_coefficients(
            fraction[1].coeffs(), x
        )
    rest = replace(
        shape, exponent={}, powers={_as_square(base, x): power for base, power in shape.powers.items()}
    )
    return rest.kernel * sp.exp(
        exponent + join({f: c for f, c in shape.exponent.items() if f not in rational})
    )


def _as_square(polynomial: Any, x: Any) -> Any:
    match coefficients(polynomial, x, most=2):
        case [c, b, a]:
            return a * (x + b / (2 * a)) ** 2 + c - b**2 / (4 * a)
    return polynomial
