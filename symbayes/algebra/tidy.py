"""Results in the form that a textbook prints, by a few safe rules and never by `simplify`."""

import math
from collections import Counter
from itertools import pairwise
from typing import Any

import sympy as sp
from flint import fmpq, fmpz

from symbayes.algebra.factoring import factored
from symbayes.algebra.polynomials import ONE
from symbayes.algebra.shortening import shortest
from symbayes.algebra.special import (
    HELD,
    BetaRatio,
    Choose,
    CompleteBeta,
    CompleteGamma,
    Digamma,
    Factorial,
    GammaP,
    GammaQ,
    Gammas,
    Power,
    StudentPhi,
    hold,
)
from symbayes.core import limits
from symbayes.core.numbers import fold, from_flint, is_too_long_for_a_root, to_flint
from symbayes.notation import functions

_RELEASED = {held: usual for usual, held in HELD.items()}
_SHORT = 6  # terms or factors that are worth writing out


@sp.cacheit
def tidy(expr: Any) -> Any:
    """`expr` with Γ, B and C reduced: numbers multiplied out, and Γ(a + 1)/Γ(a) as a."""
    if expr.is_Atom or hasattr(expr, "enclose") or isinstance(expr, sp.Sum | sp.Product | sp.Integral):
        return expr
    if expr.is_Matrix:
        return expr.applyfunc(tidy)
    if isinstance(expr, sp.Expr) and any(_gamma_power(factor) for factor in sp.Mul.make_args(expr)):
        return _reduce_gammas(sp.Mul.make_args(expr))
    if expr.is_Mul and expr.has(Power):
        return sp.Mul(*_reduce_powers(expr.args))
    args = [tidy(arg) for arg in expr.args]
    if isinstance(expr, Power):
        return _released(*args)
    if isinstance(expr, BetaRatio | GammaP | GammaQ | Digamma | StudentPhi):
        return _elementary(expr.func(*args))
    if isinstance(expr, sp.exp):
        return _exponential(args[0])
    return expr if all(new is old for new, old in zip(args, expr.args, strict=True)) else expr.func(*args)


def neat(expr: Any) -> Any:
    """`tidy`, and then the shortest of a few equal forms."""
    if expr.is_Atom:
        return expr
    if expr.is_Matrix:
        return expr.applyfunc(neat)
    expr = tidy(expr)
    return shortest(_with_common_gammas(expr) if expr.has(*HELD) and expr.has(sp.Add) else expr)


def _with_common_gammas(expr: Any) -> Any:
    """B(a + 1, b)/(B(a + 1, b) + B(a, b + 1)) as a/(a + b): Γ's may cancel across a sum."""
    found = {f: hold(f) for f in expr.atoms(*HELD) if f.free_symbols}
    if not any(total.has(*found) for total in expr.atoms(sp.Add)):
        return expr
    arguments = {argument for f in found.values() for argument, _ in f.gammas(*f.args)}

    def from_the_least(argument: Any) -> Any:
        steps = max(int(gap) for other in arguments if (gap := argument - other).is_Integer and gap <= _SHORT)
        return (
            CompleteGamma(argument - steps) * _rising(argument - steps, steps, 1)
            if argument.free_symbols
            else tidy(CompleteGamma(argument))
        )

    cancelled = factored(
        expr.xreplace(
            {
                f: sp.Mul(*(from_the_least(a) ** n for a, n in held.gammas(*held.args)))
                for f, held in found.items()
            }
        )
    )
    return expr if cancelled.has(Gammas) else cancelled


def _gamma_power(factor: Any) -> tuple[Any, int] | None:
    base, power = factor.as_base_exp() if factor.is_Pow else (factor, ONE)
    return (base, power.p) if power.is_Integer and (isinstance(base, Gammas) or base.func in HELD) else None


def _reduce_powers(factors: Any) -> list[Any]:
    """Each factor tidied, with the held powers of one base cancelled first."""
    rest, exponents = [], Counter()
    for factor in factors:
        held, times = factor.as_base_exp() if factor.is_Pow else (factor, ONE)
        if isinstance(held, Power):
            exponents[held.args[0]] += held.args[1] * times
        else:
            rest.append(tidy(factor))
    return rest + [_released(base, exponent) for base, exponent in exponents.items()]


def _released(base: Any, exponent: Any) -> Any:
    """A held power written out, unless it is a root of a very long number."""
    if base.is_Rational and exponent.is_Rational and is_too_long_for_a_root(base, exponent.q):
        return functions.power(base, sp.floor(exponent)) * Power(base, exponent % 1)
    return functions.power(base, exponent)


def _reduce_gammas(factors: tuple[Any, ...]) -> Any:
    rest, written, powers = _reduce_powers([f for f in factors if not _gamma_power(f)]), [], Counter()
    for function, power in filter(None, map(_gamma_power, factors)):
        function = hold(function)
        function = function.func(*map(tidy, function.args))
        if isinstance(function, Choose) and (
            function.args[1] in (0, function.args[0]) or _is_worth_computing(*function.args)
        ):
            rest.append(
                functions.binomial(*function.args) ** power if function.args[0] != function.args[1] else ONE
            )
            continue
        written.append((function, power))
        for argument, sign in function.gammas(*function.args):
            powers[argument] += sign * power
    rest += _cancel(powers)
    for function, power in sorted(written, key=lambda pair: not isinstance(pair[0], Choose | CompleteBeta)):
        wanted = Counter()
        for argument, sign in function.gammas(*function.args):
            wanted[argument] += sign * power
        if function.free_symbols and all(powers[a] * n >= n * n for a, n in wanted.items()):
            rest.append(_RELEASED[function.func](*function.args, evaluate=False) ** power)
            powers.subtract(wanted)
    whole = {a for f, _ in written if isinstance(f, Choose | Factorial) for a, _ in f.gammas(*f.args)}
    rest += [
        (functions.factorial(a - 1) if a in whole else functions.gamma(a)) ** n
        for a, n in powers.items()
        if n
    ]
    return sp.Mul(*rest)


def _is_worth_computing(n: Any, k: Any) -> bool:
    """A long binomial coefficient usually cancels."""
    return n.is_Integer and k.is_Integer and min(k, n - k) <= limits.DEGREE


def _cancel(powers: Counter[Any]) -> list[Any]:
    """Move Γ's whose arguments differ by whole numbers to one argument; returns the factors that come out."""
    classes: dict[Any, list[Any]] = {}
    for argument in [a for a, n in powers.items() if n and not (a.is_Integer and a <= 0)]:
        number, rest = argument.as_coeff_Add()
        classes.setdefault((rest, number % 1), []).append(argument)
    factors = []
    for (rest, fraction), arguments in classes.items():
        if rest == 0:
            arguments = list({*arguments, fraction or ONE})
        arguments.sort(key=lambda argument: -argument.as_coeff_Add()[0])
        mixed = len({powers[argument] > 0 for argument in arguments}) > 1
        for high, low in pairwise(arguments):
            if powers[high] and (rest == 0 or (mixed and high - low <= 2 * _SHORT)):
                factors.append(_rising(low, int(high - low), powers[high]))
                powers[low] += powers.pop(high)
    if all(factor.is_Rational for factor in map(from_flint, factors)):
        return [from_flint(math.prod(map(to_flint, factors), start=fmpq(1)))]
    return [from_flint(factor) for factor in factors]


def _rising(start: Any, count: int, power: int) -> Any:
    """(start (start + 1) … (start + count − 1))^power"""
    if not start.is_Rational:
        return sp.Mul(*((start + k) ** power for k in range(count)))
    limits.check_digits(abs(power) * count * math.log10(abs(start.p) + count * start.q) / 2)
    top = (
        fmpz(start.p).rising(count)
        if start.q == 1
        else fold(fmpz.__mul__, (fmpz(start.p + k * start.q) for k in range(count)), fmpz(1))
    )
    return fmpq(top, fmpz(start.q) ** count) ** power


def _exponential(exponent: Any) -> Any:
    """exp(a log b + c) as bᵃ exp(c)."""
    powers, rest = [], []
    for term in sp.Add.make_args(exponent):
        logs = [factor for factor in sp.Mul.make_args(term) if isinstance(factor, sp.log)]
        if len(logs) == 1 and not (term / logs[0]).has(sp.log):
            powers.append(logs[0].args[0] ** (term / logs[0]))
        else:
            rest.append(term)
    return sp.Mul(*powers, sp.exp(sp.Add(*rest)))


def _elementary(function: Any) -> Any:
    """An incomplete Γ or B written out, where that makes it rational or short."""
    match function, function.args:
        case BetaRatio(), (x, a, b) if x.is_Rational and (a.is_Integer or b.is_Integer):
            return (
                _beta_ratio(x, a, b)
                if b.is_Integer and (not a.is_Integer or b <= a)
                else 1 - _beta_ratio(1 - x, b, a)
            )
        case BetaRatio(), (x, a, b) if b.is_Integer and b <= _SHORT and not x.free_symbols:
            return _beta_ratio(x, a, b)
        case GammaP() | GammaQ(), (a, x) if a.is_Integer and a <= _SHORT:
            return written_out(function)
        case StudentPhi(), (x, nu) if (
            nu.is_even and nu <= 200 and (x**2).is_Rational and (x / sp.sqrt(nu + x**2)).is_Rational
        ):
            return _beta_ratio((1 + x / sp.sqrt(nu + x**2)) / 2, nu / 2, nu / 2)
        case Digamma(), (x,) if x.is_Rational and x.q <= 2 and 0 < x < 1000:
            return sp.digamma(x)
    return function


def _beta_ratio(x: Any, a: Any, b: Any) -> Any:
    """I(x; a, b) = xᵃ Σ (a)ₖ (1 − x)ᵏ/k! over k < b, for whole b."""
    if b > limits.DEGREE or (not a.is_Rational and b > _SHORT):
        return BetaRatio(x, a, b)
    shape, miss = (to_flint(a), to_flint(1 - x)) if a.is_Rational and x.is_Rational else (a, 1 - x)
    total = miss**0
    for k in range(int(b) - 1, 0, -1):
        limits.check_time()
        total = 1 + total * ((shape + k - 1) * miss / k)
    return functions.power(x, a) * from_flint(total)


def written_out(expr: Any) -> Any:
    """`expr` with each incomplete Γ of whole shape as its finite Poisson sum."""

    def as_sum(function: Any) -> Any:
        a, x = function.args
        upper = sp.exp(-x) * sp.Add(*(x**k / math.factorial(k) for k in range(a)))
        return upper if isinstance(function, GammaQ) else 1 - upper

    return expr.xreplace(
        {f: as_sum(f) for f in expr.atoms(GammaP, GammaQ) if f.args[0].is_Integer and f.args[0] <= 1000}
    )
