"""SymPy formulas over NumPy arrays."""

import math
from functools import reduce
from typing import Any

import numpy as np
import sympy as sp

from symbayes.algebra.special import Atom, Gammas, Power
from symbayes.algebra.terms import Term
from symbayes.core.errors import IntractableError
from symbayes.core.labels import Label

Values = dict[Any, Any]

_REDUCTIONS = {
    sp.Add: np.add,
    sp.Mul: np.multiply,
    sp.Min: np.minimum,
    sp.Max: np.maximum,
    sp.And: np.logical_and,
    sp.Or: np.logical_or,
}
_FUNCTIONS = {
    **{getattr(sp, name): getattr(np, name) for name in ("exp", "log", "sin", "cos", "tanh", "floor")},
    sp.Pow: np.power,
    Power: np.power,
    sp.Abs: np.abs,
    sp.Not: np.logical_not,
    sp.ceiling: np.ceil,
    sp.Lt: np.less,
    sp.Le: np.less_equal,
    sp.Gt: np.greater,
    sp.Ge: np.greater_equal,
    sp.Eq: np.equal,
    sp.Ne: np.not_equal,
    sp.KroneckerDelta: np.equal,
}
_MOST_SLOW_CALLS = 5000


def code(label: Label) -> float:
    """A number to stand for a label."""
    return float(hash(label.name) % 2**52)


def evaluate(expr: Any, values: Values) -> Any:
    if isinstance(expr, Label):
        return code(expr)
    if expr in values:
        return values[expr]
    if expr in (sp.true, sp.false):
        return np.bool_(bool(expr))
    if expr.is_number and not isinstance(expr, Atom):
        return np.float64(expr.evalf(17))
    if expr.is_Symbol or isinstance(expr, Atom):
        raise IntractableError(f"it involves {'a point mass' if isinstance(expr, Atom) else expr}")
    if expr.is_Piecewise:
        return np.select(
            [evaluate(when, values) for _, when in expr.args],
            [evaluate(value, values) for value, _ in expr.args],
        )
    if isinstance(expr, Gammas):
        return np.exp(logarithm(expr, values))
    if expr.func in _REDUCTIONS:
        return reduce(_REDUCTIONS[expr.func], (evaluate(arg, values) for arg in expr.args))
    if expr.func in _FUNCTIONS:
        return _FUNCTIONS[expr.func](*(evaluate(arg, values) for arg in expr.args)) + (
            0.0 if isinstance(expr, sp.Expr) else False
        )
    symbols = sorted(expr.free_symbols, key=str)
    return _each_distinct(
        lambda *row: _slowly(expr, dict(zip(symbols, row, strict=True))),
        [evaluate(s, values) for s in symbols],
        _MOST_SLOW_CALLS,
    )


def _slowly(expr: Any, point: dict[Any, float]) -> float:
    try:
        return float(expr.xreplace({symbol: sp.Rational(value) for symbol, value in point.items()}).evalf(17))
    except (TypeError, ValueError):
        return math.nan


def _each_distinct(function: Any, arguments: list[Any], most: float = math.inf) -> Any:
    arguments = list(np.broadcast_arrays(*arguments))
    table = np.column_stack([argument.ravel() for argument in arguments])
    rows, positions = np.unique(table, axis=0 if len(arguments) > 1 else None, return_inverse=True)
    if len(rows) > most:
        raise IntractableError("its special functions are too slow to evaluate on a grid")
    return np.array([function(*row) for row in rows.reshape(len(rows), -1).tolist()])[
        positions.ravel()
    ].reshape(arguments[0].shape)


def _log_gamma(x: float) -> float:
    return math.lgamma(x) if 0 < x < 1e300 else math.inf


def logarithm(expr: Any, values: Values) -> Any:
    """log |expr|, factor by factor so that nothing overflows."""
    if expr.is_Mul:
        return sum(logarithm(factor, values) for factor in expr.args)
    if isinstance(expr, sp.exp):
        return evaluate(expr.exp, values)
    if expr.is_Pow or isinstance(expr, Power):
        exponent = evaluate(expr.args[1], values)
        return np.where(exponent == 0, 0.0, exponent * logarithm(expr.args[0], values))
    if isinstance(expr, Gammas):
        return sum(
            power * _each_distinct(_log_gamma, [evaluate(a, values)]) for a, power in expr.gammas(*expr.args)
        )
    if expr.is_number and expr != 0 and not isinstance(expr, Atom):
        return np.float64(sp.log(abs(expr.evalf(17))))
    return np.log(np.abs(evaluate(expr, values)))


def log_density(terms: list[Term], values: Values) -> Any:
    total = np.float64(-np.inf)
    for term in terms:
        inside = np.bool_(True)
        for condition in term.region:
            margin = evaluate(condition.expr, values)
            inside = inside & (
                margin > 0 if condition.strict else margin >= -1e-13 * (len(condition.expr.args) > 2)
            )
        value = sum((logarithm(factor, values) for factor in term.factors), np.float64(0))
        total = np.logaddexp(total, np.where(inside & (value < np.inf), value, -np.inf))
    return total
