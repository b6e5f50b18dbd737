"""The shortest of a few equal forms of a formula."""

from typing import Any

import sympy as sp

from symbayes.algebra.factoring import factored, is_arithmetic
from symbayes.algebra.polynomials import ONE, coefficients, linear
from symbayes.algebra.signs import Inequality, holds, sign

_LARGEST = 400  # operations in an expression that is worth factoring


def shortest(expr: Any) -> Any:
    if (
        expr.is_Atom
        or hasattr(expr, "enclose")
        or not isinstance(expr, sp.Expr)
        or isinstance(expr, sp.Sum | sp.Product)
    ):
        return expr
    if isinstance(expr, sp.Piecewise):
        return expr
    if not (expr.is_Add or expr.is_Mul or (isinstance(expr, sp.Pow) and expr.exp.is_Integer)):
        args = [shortest(arg) for arg in expr.args]
        return expr if args == list(expr.args) else expr.func(*args)
    return _rearranged(expr)


def _rearranged(expr: Any) -> Any:
    """The shortest form of a rational function of its atoms, each of which is made short first."""
    expr = _with_short_atoms(expr)
    if not is_arithmetic(expr) or _is_flat(expr) or _size(expr) > _LARGEST:
        return _merged_powers(
            _oriented(_without_content(expr)) if expr.is_Mul and expr.free_symbols else expr
        )
    product = factored(expr)
    if not expr.free_symbols:
        return _merged_powers(_distributed(min(expr, product, key=_size)))
    product = _oriented(product)
    rival = min(expr, _expanded_above(product), _by_linear_symbols(product), key=_size)
    # A product wins a close call: (b + n)/(b + n + 1) reads better than 1 − 1/(b + n + 1).
    is_shorter = _size(rival) < min(0.8 * _size(product), _size(product) - 1.5)
    return _merged_powers(_distributed(rival if is_shorter else product))


def _without_content(product: Any) -> Any:
    """5 (a + 4)/(a + b) for (5a + 20)/(a + b)."""
    parts = [factor.primitive() if factor.is_Add else (ONE, factor) for factor in product.args]
    is_worth_it = (
        any(number.is_Integer and number > 1 for number, _ in parts)
        and sum(not f.is_Number for f in product.args) > 1
    )
    return (
        sp.Mul(
            *(
                part
                for number, rest in parts
                for part in ((number, rest) if number.is_Integer else (number * rest,))
            )
        )
        if is_worth_it
        else product
    )


def _oriented(product: Any) -> Any:
    """θ (1 − θ) for −θ (θ − 1): each sum is turned to be positive, where its sign is known."""
    factors = []
    for base, power in (factor.as_base_exp() for factor in sp.Mul.make_args(product)):
        mixed = (
            base.is_Add and power.is_Integer and any(term.could_extract_minus_sign() for term in base.args)
        )
        factors += (
            [(-1) ** power, (-base) ** power]
            if mixed and not product.is_Add and holds(Inequality(-base))
            else [base**power]
        )
    return sp.Mul(*factors) if len(factors) > len(sp.Mul.make_args(product)) else product


def _distributed(expr: Any) -> Any:
    """2 (a + b) as SymPy itself holds it, so that results compare equal to what a user types."""
    return expr.func(*map(_distributed, expr.args)) if expr.is_Add or expr.is_Mul else expr


def _with_short_atoms(expr: Any) -> Any:
    if not is_arithmetic(expr):
        return (
            sp.Pow(shortest(expr.base), expr.exp) if expr.is_Pow and expr.exp.is_Integer else shortest(expr)
        )
    args = list(map(_with_short_atoms, expr.args))
    return expr if args == list(expr.args) else expr.func(*args)


def _is_flat(expr: Any) -> bool:
    """A sum of multiples of symbols, or a product of powers of such sums, has no shorter form."""
    bases = [
        factor.base if isinstance(factor, sp.Pow) and is_arithmetic(factor) else factor
        for factor in sp.Mul.make_args(expr)
    ]
    sums = [base for base in bases if base.is_Add]
    distinct = len({frozenset(total.free_symbols) for total in sums}) == len(sums)
    return distinct and all(
        not is_arithmetic(term.as_coeff_Mul()[1]) for base in bases for term in sp.Add.make_args(base)
    )


@sp.cacheit
def _size(expr: Any) -> float:
    """Roughly the ink that `expr` takes."""
    if expr.is_Rational:
        return 0 if abs(expr.p) == expr.q else 1 + (expr.q != 1)
    if expr.is_Mul:
        return sum(map(_size, expr.args)) + 0.2 * any(arg.is_Add for arg in expr.args)
    if expr.is_Add:
        return sum(_size(term) or 1 for term in expr.args) + 0.5 * (len(expr.args) - 1)
    if is_arithmetic(expr):
        return (
            _size(expr.base)
            + (0.1 if expr.exp == -1 else 0.5)
            + (abs(int(expr.exp)) / 2 if expr.base.is_Add else 0)
        )
    return 1


def _expanded_above(product: Any) -> Any:
    top, bottom = sp.fraction(product)
    return sp.expand(top, deep=False, power_exp=False, log=False) / bottom if _size(top) < 40 else product


def _by_linear_symbols(expr: Any) -> Any:
    """Terms in symbols that only ever add are set apart: b + S/2 + κn(x̄ − μ)²/(2(κ + n))."""
    apart, whole = [], expr
    for symbol in sorted(expr.free_symbols, key=sp.default_sort_key):
        match coefficients(expr, symbol, most=2):
            case ([rest, slope] | [rest, 0, slope]) as found if (
                _size(slope := factored(slope)) <= 5 and sp.denom(slope).is_Number
            ):
                apart.append(_distributed(slope) * symbol ** (len(found) - 1))
                expr = factored(rest)
    if apart or not whole.is_Mul:
        return sp.Add(*apart, expr)
    longest = max(whole.args, key=_size)  # such a sum may come with a factor
    slopes = (
        factored(line[1])
        for symbol in sorted(longest.free_symbols, key=sp.default_sort_key)
        if (line := linear(longest, symbol))
    )
    divisors = filter(sign, slopes)  # one that may be 0 would leave a hole in the formula
    scale = min(divisors, key=_size, default=None) if longest.is_Add and _size(longest) > 12 else None
    return (
        whole
        if scale is None or _size(scale) <= 2
        else factored(whole / longest * scale) * _by_linear_symbols(factored(longest / scale))
    )


def _merged_powers(expr: Any) -> Any:
    """xᵃ xᵇ as one power, and likewise exponentials."""
    if not expr.is_Mul:
        return expr
    exponents: dict[Any, list[Any]] = {}
    for factor in expr.args:
        base, exponent = (factor, ONE) if factor.is_Rational else factor.as_base_exp()
        exponents.setdefault((base, base.is_Rational and exponent.is_Rational), []).append(exponent)
    if len(exponents) == len(expr.args):
        return expr
    return sp.Mul(*(base ** shortest(sp.Add(*parts)) for (base, _), parts in exponents.items()))
