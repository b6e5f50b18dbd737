"""What is known about signs, and the conditions that a result rests on.

`decide` answers True or False only with a proof, and None otherwise. `require` turns what cannot be
decided about symbolic constants into a stated condition, such as "provided a > 1".
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import sympy as sp
from flint import arb, fmpq_poly

from symbayes.algebra.balls import ball, numeric_sign
from symbayes.algebra.factoring import factored
from symbayes.algebra.polynomials import as_rational_function, coefficients, depends, linear
from symbayes.algebra.special import Gammas
from symbayes.core.context import setting
from symbayes.core.errors import IntractableError, SymbayesError
from symbayes.core.limits import check_time
from symbayes.core.numbers import to_flint
from symbayes.notation.order import is_negative
from symbayes.notation.unicode import pretty

ROOTED_DEGREE = 120  # of a polynomial whose roots are all isolated; that call cannot be interrupted
_DEPTH = 3  # facts chained in one proof


class Inequality(NamedTuple):
    """expr > 0 if strict, else expr ≥ 0."""

    expr: Any
    strict: bool = False

    def negated(self) -> "Inequality":
        return Inequality(-self.expr, not self.strict)

    def at(self, values: dict[Any, Any]) -> "Inequality":
        return Inequality(self.expr.xreplace(values), self.strict)

    def relation(self) -> Any:
        """As SymPy, with the negative terms moved across: n ≥ k."""
        terms = sp.Add.make_args(self.expr.primitive()[1] if len(self.expr.free_symbols) > 1 else self.expr)
        left, right = sp.Add(*(t for t in terms if not is_negative(t))), -sp.Add(*filter(is_negative, terms))
        if left.is_Add and right == 0 and (number := left.as_coeff_Add()[0]):
            left, right = left - number, -number
        scale = (
            abs((right if left.is_number else left).as_coeff_Mul()[0])
            if left.is_number or right.is_number
            else 1
        )
        return (sp.Gt if self.strict else sp.Ge)(left / (scale or 1), right / (scale or 1), evaluate=False)


def positive(expr: Any) -> Inequality:
    return Inequality(sp.S(expr), strict=True)


def at_least(expr: Any, low: Any, strict: bool = False) -> Inequality:
    """expr ≥ low, where either may be infinite."""
    if low == -sp.oo or expr == sp.oo or low == sp.oo or expr == -sp.oo:
        return Inequality(sp.S(0 if expr == low else 1 if low == -sp.oo or expr == sp.oo else -1), strict)
    return Inequality(sp.S(expr - low), strict)


@dataclass(frozen=True)
class _Ledger:
    facts: tuple[Inequality, ...] = ()
    unknowns: frozenset[Any] = frozenset()
    conditions: list[Inequality] = field(default_factory=list)


_ledger: ContextVar[_Ledger | None] = ContextVar("ledger", default=None)


def _current() -> _Ledger:
    return _ledger.get() or _Ledger()


@contextmanager
def _using(ledger: _Ledger) -> Iterator[list[Inequality]]:
    with setting(_ledger, ledger):
        yield ledger.conditions


def assuming(facts: Iterable[Inequality] = (), unknowns: Iterable[Any] = ()) -> Any:
    """Take `facts` as true. A condition on one of `unknowns` has to be proved, and is never just stated."""
    ledger = _current()
    return _using(replace(ledger, facts=(*ledger.facts, *facts), unknowns=ledger.unknowns.union(unknowns)))


def recording(unknowns: Iterable[Any] = ()) -> Any:
    """Collect, in the list that this yields, the conditions required inside. Only `unknowns` vary there."""
    return _using(_Ledger(known_facts(), frozenset(unknowns)))


def known_facts() -> tuple[Inequality, ...]:
    ledger = _current()
    return (*ledger.facts, *ledger.conditions)


def varies(expr: Any) -> bool:
    """Whether `expr` holds an unknown, and not only constants."""
    return depends(expr, _current().unknowns)


def require(condition: Inequality, error: SymbayesError) -> None:
    """Raise `error` if `condition` is false, and state it as a condition if that is open."""
    verdict = decide(condition)
    if verdict is False:
        raise error
    if verdict is None:
        stated = on_constants(condition)
        if stated is None:
            raise IntractableError(f"cannot tell whether {pretty(condition.relation())} throughout")
        _current().conditions.append(stated)


def on_constants(condition: Inequality) -> Inequality | None:
    """An equivalent condition that no unknown enters, if there is one: v τ > 0 is v > 0 when τ is positive."""
    if not condition.expr.free_symbols:
        return None
    product = (
        factored(condition.expr) if varies(condition.expr) or not condition.expr.is_Add else condition.expr
    )
    kept: list[Any] = [
        factor if (side := sign(factor)) is None else sp.S(side) for factor in sp.Mul.make_args(product)
    ]
    expr = sp.Mul(*(f.base if f.is_Pow and f.exp == -1 and condition.strict else f for f in kept))
    return None if varies(expr) else condition._replace(expr=expr)


def decide(condition: Inequality) -> bool | None:
    if condition.expr.is_Rational:
        return condition.expr.p > 0 if condition.strict else condition.expr.p >= 0
    return True if holds(condition) else False if holds(condition.negated()) else None


def holds(condition: Inequality) -> bool:
    """Whether `condition` can be proved."""
    return _proves(condition.expr, condition.strict, known_facts(), _DEPTH)


def sign(expr: Any) -> int | None:
    """1 or −1 for what is surely positive or negative, and 0 for zero."""
    if expr.is_Rational:
        return numeric_sign(expr)
    return 1 if holds(positive(expr)) else -1 if holds(positive(-expr)) else None


@sp.cacheit  # a search meets the same part many times
def _proves(expr: Any, strict: bool, facts: tuple[Inequality, ...], depth: int) -> bool:
    if not expr.free_symbols:
        found = numeric_sign(expr)
        found = 0 if found is None and sp.expand(expr) == 0 else found
        return found is not None and found >= strict
    if any(f.expr == expr and f.strict >= strict for f in facts) or _by_form(expr, strict, facts, depth):
        return True
    if not depth or _is_unbounded(expr, facts):
        return False
    check_time()
    return any(
        way(expr, strict, facts, depth - 1) for way in (_by_facts, _by_roots, _by_squares, _by_factors)
    )


def _is_unbounded(expr: Any, facts: tuple[Inequality, ...]) -> bool:
    """Whether `expr` is a straight line in a symbol that nothing holds back from making it negative."""
    for symbol in expr.free_symbols:
        if (line := linear(expr, symbol)) and line[1].is_Rational:
            limits = (
                linear(fact.expr, symbol) for fact in (*facts, *_declared(symbol)) if fact.expr.has(symbol)
            )
            is_free = all(limit and limit[1].is_Rational and limit[1] * line[1] < 0 for limit in limits)
            if is_free and not symbol.is_nonpositive:
                return True
    return False


def _by_form(expr: Any, strict: bool, facts: tuple[Inequality, ...], depth: int) -> bool:
    def proves(part: Any, strict: bool) -> bool:
        return _proves(part, strict, facts, depth)

    def is_below_zero(part: Any) -> bool:
        if part.is_Pow and not part.is_number:
            return bool(part.exp.is_odd) and is_below_zero(part.base)
        if isinstance(part, sp.log):
            return proves(1 - part.args[0], strict)
        if part.is_Symbol and -part == expr:
            return bool(part.is_negative if strict else part.is_nonpositive)
        return (part.is_number or part.is_Add or part.is_Symbol) and proves(-part, strict)

    if expr.is_Add:
        return all(proves(term, False) for term in expr.args) and (
            not strict or any(proves(t, True) for t in expr.args)
        )
    if expr.is_Mul:
        flips = 0
        for factor in expr.args:
            if not proves(factor, strict):
                if not is_below_zero(factor):
                    return False
                flips += 1
        return flips % 2 == 0
    if expr.is_Pow:
        even = expr.exp.is_Integer and expr.exp.is_even
        return (even and not strict) or proves(expr.base, strict) or bool(even and is_below_zero(expr.base))
    if isinstance(expr, Gammas):
        return all(proves(argument, True) for argument, _ in expr.gammas(*expr.args))
    if isinstance(expr, sp.log):
        return proves(expr.args[0] - 1, strict)
    return bool(expr.is_positive if strict else expr.is_nonnegative)


def _by_facts(expr: Any, strict: bool, facts: tuple[Inequality, ...], depth: int) -> bool:
    """Take away a multiple of something known to be positive, so that a symbol drops out."""
    for symbol in sorted(expr.free_symbols, key=str):
        if not (line := linear(expr, symbol)):
            continue
        for fact in (*facts, *_declared(symbol)):
            other = linear(fact.expr, symbol) if depends(fact.expr, [symbol]) else None
            if other and other[1].is_Rational:
                weight, rest = line[1] / other[1], tuple(f for f in facts if f is not fact)
                if _proves(weight, False, rest, depth):
                    gained = strict and fact.strict and _proves(weight, True, rest, depth)
                    remainder = line[0] - weight * other[0]
                    if _proves(
                        remainder if remainder.is_number else sp.expand_mul(remainder),
                        strict and not gained,
                        rest,
                        depth,
                    ):
                        return True
    return False


def _declared(symbol: Any) -> list[Inequality]:
    if symbol.is_positive:
        return [Inequality(symbol - 1) if symbol.is_integer else positive(symbol)]
    return [Inequality(symbol)] if symbol.is_nonnegative else []


def _by_roots(expr: Any, strict: bool, facts: tuple[Inequality, ...], depth: int) -> bool:
    """A ratio of polynomials in one symbol keeps its sign where it has no root."""
    if len(expr.free_symbols) != 1:
        return False
    (x,) = expr.free_symbols
    if (
        not (fraction := as_rational_function(expr, x))
        or max(part.degree() for part in fraction) > ROOTED_DEGREE
    ):
        return False
    lines = [
        (line, f.strict)
        for f in (*facts, *_declared(x))
        if f.expr.free_symbols == {x} and (line := linear(f.expr, x))
    ]
    ends = [(-a / b, b > 0, open_) for (a, b), open_ in lines if a.is_Rational and b.is_Rational]
    low = max((end for end, rising, _ in ends if rising), default=-sp.oo)
    high = min((end for end, rising, _ in ends if not rising), default=sp.oo)
    if not low < high:
        return False
    excluded = {end for end, _, open_ in ends if open_}
    polynomial, inside = fraction[0] * fraction[1], to_flint(point_between(low, high))
    leading, factors = polynomial.factor()
    for factor, power in factors:
        if not strict and power % 2 == 0:
            continue
        leading *= factor(inside) ** (power % 2)
        if factor.degree() == 1:
            root = -sp.Rational(factor[0].p * factor[1].q, factor[0].q * factor[1].p)
            if low < root < high or (strict and root in (low, high) and root not in excluded):
                return False
        elif not all(_outside(root, low, high) for root in real_roots(factor)):
            return False
    return leading > 0 or (leading == 0 and not strict and not factors)


def real_roots(polynomial: fmpq_poly) -> list[arb]:
    """Disjoint balls around the real roots, in order."""
    roots: Any = polynomial.complex_roots()
    return [root.real for root, _ in roots if root.imag.is_zero()]


def _outside(root: arb, low: Any, high: Any) -> bool:
    return (low.is_finite and root < ball(low).real) or (high.is_finite and root > ball(high).real)


def point_between(low: Any, high: Any) -> Any:
    if low == -sp.oo:
        return sp.S.Zero if high == sp.oo else high - 1
    return low + 1 if high == sp.oo else (low + high) / 2


def _by_squares(expr: Any, strict: bool, facts: tuple[Inequality, ...], depth: int) -> bool:
    """An upward parabola is no lower than its vertex. Each use removes a symbol, so it costs no depth."""
    for symbol in sorted(expr.free_symbols, key=lambda s: (bool(s.is_positive), str(s))):
        found = coefficients(expr, symbol, most=2)
        if found and len(found) == 3 and _proves(found[2], True, facts, depth):
            c, b, a = found
            vertex = c - b**2 / (4 * a)
            return _proves(sp.expand(vertex) if a.is_number else factored(vertex), strict, facts, depth + 1)
    return False


def _by_factors(expr: Any, strict: bool, facts: tuple[Inequality, ...], depth: int) -> bool:
    if not expr.is_Add or depth < _DEPTH - 2 or all(term.as_coeff_Mul()[1].is_Atom for term in expr.args):
        return False
    product = factored(expr)
    return product != expr and _by_form(product, strict, facts, depth)
