"""Finding f, φ and g in a density."""

from collections.abc import Iterator
from typing import Any

import sympy as sp

from symbayes.algebra.factoring import factored
from symbayes.algebra.polynomials import ONE, depends, separate
from symbayes.algebra.signs import Inequality, holds
from symbayes.algebra.tidy import neat, tidy
from symbayes.core.errors import SymbayesError
from symbayes.distributions.matrices import Entry
from symbayes.notation.order import counted, terms_in_order
from symbayes.notation.unicode import pretty


class NotExponentialError(SymbayesError):
    """A likelihood that is no exponential family, and why."""


def factorise(density: Any, xs: list[Any], thetas: list[Any]) -> tuple[Any, list[Any], list[Any]]:
    """f, φ and g. Numerical factors go with φ, so that a normal mean has φ = (−μ²/2, μ) and g = (λ, λx)."""
    free, logs = [], []
    for factor in sp.Mul.make_args(factored(density) if density.is_Add else density):
        for base, exponent in _powers(factor, ONE, xs, thetas):
            if not depends(base, thetas) and not depends(exponent, thetas):
                free.append(base**exponent)
            else:
                logs.append(exponent if base is sp.E else exponent * sp.log(base))
    parts = separate(sp.Add(*logs), thetas)
    free.append(sp.exp(parts.pop(ONE, 0)))
    for feature in parts:
        if depends(feature, xs):
            raise NotExponentialError(
                f"this is no exponential family: its log-density has the term {pretty(feature)}, which does not split "
                f"into a function of {_names(xs)} times a function of {_names(thetas)}"
            )
    if not parts:
        raise NotExponentialError(f"the density does not depend on {_names(thetas)}")
    merged: dict[Any, Any] = {}
    for feature in sorted(parts, key=_rank):
        number, statistic = _primitive(neat(parts[feature]))
        merged.setdefault(_key(statistic, feature, xs), [0, statistic])[0] += number * feature
    return tidy(sp.Mul(*free)), [tidy(phi) for phi, _ in merged.values()], [g for _, g in merged.values()]


def _key(statistic: Any, feature: Any, xs: list[Any]) -> Any:
    """Parts with one statistic merge, unless the kernel needs them apart, as log σ² and μ²/σ² are."""
    is_kernel_part = feature.is_rational_function() or (
        isinstance(feature, sp.log) and feature.args[0].is_polynomial()
    )
    if feature.has(Entry) and not isinstance(feature, sp.log):
        return statistic, Entry  # μᵀΛμ is one part
    return (statistic, feature) if is_kernel_part and not depends(statistic, xs) else statistic


def _names(symbols: list[Any]) -> str:
    return ", ".join(map(pretty, symbols[:3])) + ", …" * (len(symbols) > 3)


def _powers(factor: Any, power: Any, xs: list[Any], thetas: list[Any]) -> Iterator[tuple[Any, Any]]:
    base, exponent = factor.as_base_exp()
    if base.is_Add and depends(base, xs) and depends(base, thetas):
        base = factored(base)
    if base.is_Mul and sum(not holds(Inequality(part)) for part in base.args) <= 1:
        for part in base.args:
            yield from _powers(part, exponent * power, xs, thetas)
    else:
        yield base, exponent * power


def _primitive(statistic: Any) -> tuple[Any, Any]:
    number, rest = statistic.as_content_primitive()
    lead = terms_in_order(rest)[0] if rest.is_Add else rest
    return (-number, -rest) if lead.could_extract_minus_sign() else (number, rest)


def _rank(feature: Any) -> tuple[Any, ...]:
    """Logarithms first, then from the highest power down."""
    is_log = isinstance(feature, sp.log)
    degree = sum(e for _, e in (f.as_base_exp() for f in sp.Mul.make_args(feature)) if e.is_Rational)
    padded = feature.xreplace({symbol: sp.Symbol(counted(symbol)) for symbol in feature.free_symbols})
    return not is_log, sp.count_ops(feature) if is_log else -degree, sp.default_sort_key(padded)
