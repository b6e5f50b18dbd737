"""What to recompute for each kind of question, and whether the two values agree."""

import math
import random
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from symbayes.algebra.signs import Inequality, decide
from symbayes.algebra.terms import regions
from symbayes.core.errors import IntractableError, SymbayesError
from symbayes.derive.recompute.arrays import evaluate
from symbayes.derive.recompute.grid import Grid, Resolution
from symbayes.derive.samples import Missing
from symbayes.derive.state import State
from symbayes.notation.display import equation
from symbayes.working.derivation import Derivation
from symbayes.working.steps import Words, listed

_RESOLUTIONS = [
    (Resolution(0.1, 3.0, 300), Resolution(0.06, 3.18, 1500)),
    (Resolution(0.3, 2.7, 100), Resolution(0.22, 2.86, 200)),
]
_TOLERANCE = 1e-8
_ROUNDING = 1e-20  # below which floats may take zero for a number, or a number for zero
_COARSEST = 1e-3  # error of the grid beyond which it says nothing


class Agreement(NamedTuple):
    """`agrees` is None if the result could not be recomputed, and then `reason` says why."""

    agrees: bool | None
    digits: int = 0
    method: str = ""
    reason: str = ""
    at: tuple[Any, ...] = ()

    def sentence(self) -> Words:
        if self.agrees is None:
            return (f"Not checked: {self.reason}.",)
        where = (" at ", *listed(self.at)) if self.at else ()
        verdict = f"agrees to {self.digits} digits" if self.agrees else f"DISAGREES: {self.reason}"
        return (f"Check by {self.method}", *where, f": {verdict}.")

    def summary(self) -> dict[str, Any]:
        return {"agrees": self.agrees, "digits": self.digits, "method": self.method, "reason": self.reason}


class Estimate(NamedTuple):
    value: float
    error: float
    scale: float  # against which the error counts


class _Brute:
    """Means over the posterior, each from two grids whose difference stands for the error."""

    def __init__(self, state: State, constants: dict[Any, Any]) -> None:
        self.state, self.constants, self.method = state, constants, "enumeration"

    def number(self, value: Any) -> float:
        return float(evaluate(value.xreplace(self.constants), {}))

    def on_two_grids(
        self, formulas: list[Any], pinned: dict[Any, float] | None = None
    ) -> list[tuple[Any, Any, float]]:
        grid = Grid(self.state, formulas, self.constants, pinned)
        if not all(self.state.unknowns[x].discrete for x in grid.order):
            self.method = "quadrature"
        if any(x not in self.state.domains for x in grid.order):
            grid.focus()
        try:
            return [grid.points(resolution) for resolution in _RESOLUTIONS[0]]
        except IntractableError:
            return [grid.points(resolution) for resolution in _RESOLUTIONS[1]]

    def mean(self, formula: Any) -> Estimate:
        found = []
        for values, weights, _ in self.on_two_grids([formula]):
            with np.errstate(all="ignore"):
                terms = np.where(weights > 0, weights * evaluate(formula, values), 0.0)
            terms = terms[np.isfinite(terms)]
            found.append((terms.sum() / weights.sum(), np.abs(terms).sum() / weights.sum()))
        return Estimate(found[1][0], abs(found[0][0] - found[1][0]), found[1][1])

    def log_total(self, pinned: dict[Any, float] | None = None) -> tuple[float, float]:
        rough, fine = (
            scale + math.log(w.sum()) if len(w) else -math.inf
            for _, w, scale in self.on_two_grids([], pinned)
        )
        return fine, abs(rough - fine) if fine > -math.inf else 0.0

    def density(self, x: Any, at: float) -> Estimate:
        if x not in self.state.unknowns or self.state.unknowns[x].symbol != x:
            raise IntractableError("it is the density of a formula or of a component")
        (top, top_error), (bottom, error) = self.log_total({x: at}), self.log_total()
        return Estimate(value := math.exp(top - bottom), value * (top_error + error), value)


Comparison = tuple[float, str, Estimate]  # the derived value, how it has to relate to the estimate, and that


def _equal(brute: _Brute, derived: Any, formula: Any) -> Iterator[Comparison]:
    pairs = (
        zip(derived, formula, strict=True) if getattr(formula, "is_Matrix", False) else [(derived, formula)]
    )
    return ((brute.number(value), "=", brute.mean(entry)) for value, entry in pairs)


def _covariance(brute: _Brute, result: Any, first: Any, second: Any) -> Iterator[Comparison]:
    if first.is_Matrix:
        return (
            c
            for i, a in enumerate(first)
            for j, b in enumerate(first[: i + 1])
            for c in _covariance(brute, result[i, j], a, b)
        )
    return _equal(brute, result, sp.Mul(*(x - sp.Float(brute.mean(x).value) for x in (first, second))))


def _law(brute: _Brute, law: Any, x: Any, *options: Any) -> Iterator[Comparison]:
    law = law.xreplace(brute.constants)
    if x.is_Matrix:
        yield from _equal(brute, law.mean(), x)
    elif getattr(law, "has_labels", False):
        yield from (
            c
            for value, p in list(law.table.items())[:12]
            for c in _equal(brute, p, sp.Eq(x, value, evaluate=False))
        )
    else:
        values, weights, _ = brute.on_two_grids([x])[0]
        draws = np.broadcast_to(evaluate(x, values), weights.shape)
        for point in np.quantile(draws, [0.2, 0.7], weights=weights, method="inverted_cdf"):
            at = (
                sp.Rational(f"{point + 1e-9 * abs(point):.8g}")
                if not law.discrete
                else sp.Rational(point) + sp.Rational(1, 10**7)
            )
            yield from _equal(brute, law.cdf(at), sp.Le(x, at, evaluate=False))


def _quantile(brute: _Brute, result: Any, x: Any, q: Any) -> Iterator[Comparison]:
    at = sp.Float(brute.number(result), 17)
    yield brute.number(q), "≤", brute.mean(sp.Le(x, at, evaluate=False))
    yield brute.number(q), "≥", brute.mean(sp.Lt(x, at, evaluate=False))


def _interval(brute: _Brute, result: Any, x: Any, level: Any, highest: bool) -> Iterator[Comparison]:
    if not highest:
        yield from (
            *_quantile(brute, result[0], x, (1 - level) / 2),
            *_quantile(brute, result[1], x, (1 + level) / 2),
        )
        return
    low, high = (sp.Float(brute.number(end), 17) for end in result)
    is_discrete = all(variable.discrete for variable in brute.state.unknowns_in(x.free_symbols))
    yield (
        brute.number(level),
        "≤" if is_discrete else "=",
        brute.mean(sp.And(sp.Ge(x, low, evaluate=False), sp.Le(x, high, evaluate=False))),
    )
    for inside, outside in ((0.999999, -0.001), (0.000001, 1.001)) if not is_discrete and x.is_Symbol else ():
        points = (float(low + share * (high - low)) for share in (inside, outside))
        yield brute.density(x, next(points)).value, "≥", brute.density(x, next(points))


def _mode(brute: _Brute, result: Any, x: Any) -> Iterator[Comparison]:
    if x.is_Matrix:
        raise IntractableError("it is the mode of a vector")
    at = brute.number(result)
    if all(variable.discrete for variable in brute.state.unknowns_in(x.free_symbols)):
        values, weights, _ = brute.on_two_grids([x])[1]
        points, positions = np.unique(evaluate(x, values), return_inverse=True)
        masses = np.bincount(positions, weights) / weights.sum()
        yield (
            masses[np.isclose(points, at, rtol=1e-14, atol=0)].sum(),
            "=",
            Estimate(masses.max(), 0.0, masses.max()),
        )
        return
    grid = Grid(brute.state, [x], brute.constants)
    grid.focus()
    centre, scale = grid.spreads.get(x, (at, 1.0))
    peak = max(brute.density(x, at + nudge * scale).value for nudge in (-1e-12, 1e-12))
    yield from (
        (peak, "≥", brute.density(x, point))
        for point in (at - scale / 100, at + scale / 100, centre, centre - scale, centre + scale)
    )


def _density(brute: _Brute, result: Any, x: Any, at: Any) -> Iterator[Comparison]:
    if all(variable.discrete for variable in brute.state.unknowns_in(x.free_symbols)) and not x.is_Matrix:
        return _equal(brute, result, sp.Eq(x, at, evaluate=False))
    return iter(
        [(brute.number(result), "=", brute.density(x, math.nan if x.is_Matrix else brute.number(at)))]
    )


def _evidence(brute: _Brute, result: Any) -> Iterator[Comparison]:
    if brute.state.supposed:
        raise IntractableError("it is under a further condition")
    logarithm, error = brute.log_total()
    yield (
        math.exp(min(700, brute.number(sp.log(result.xreplace(brute.constants).evalf(20))) - logarithm)),
        "=",
        Estimate(1.0, error, 1.0),
    )


def _bayes_factor(brute: _Brute, result: Any, first: Any, second: Any) -> Iterator[Comparison]:
    prior = _Brute(brute.state.before_data(), brute.constants)
    a, b, c, d = brute.mean(first), brute.mean(second), prior.mean(first), prior.mean(second)
    value = a.value / b.value * d.value / c.value
    yield (
        brute.number(result),
        "=",
        Estimate(value, value * sum(e.error / e.value for e in (a, b, c, d)), value),
    )


def _estimate(brute: _Brute, result: Any, theta: Any, loss: Any) -> Iterator[Comparison]:
    if theta.is_Matrix:
        raise IntractableError("it is the estimate of a vector")
    at = brute.number(result)
    step = math.sqrt(brute.mean((theta - at) ** 2).value) / 200
    here, *near = (
        brute.mean(loss.formula.xreplace({loss.action: sp.Float(at + k * step, 17)})) for k in (0, -1, 1)
    )
    return ((here.value, "≤", other._replace(error=other.error + here.error)) for other in near)


def _standard_estimate(brute: _Brute, result: Any, theta: Any, name: str) -> Iterator[Comparison]:
    if name == "absolute":
        return _quantile(brute, result, theta, sp.S.Half)
    return (_equal if name == "squared" else _mode)(brute, result, theta)


def _decide(brute: _Brute, result: Any, losses: tuple[tuple[Any, Any], ...]) -> Iterator[Comparison]:
    chosen = brute.mean(dict(losses)[result])
    return ((chosen.value, "≤", brute.mean(loss)) for _, loss in losses)


_KINDS: dict[str, Callable[..., Iterator[Comparison]]] = {
    "probability": _equal,
    "expectation": _equal,
    "variance": lambda brute, result, x: _covariance(brute, result, x, x),
    "covariance": _covariance,
    "law": _law,
    "draw_by_draw": _law,
    "quantile": _quantile,
    "interval": _interval,
    "mode": _mode,
    "density": _density,
    "evidence": _evidence,
    "bayes_factor": _bayes_factor,
    "estimate": _estimate,
    "standard_estimate": _standard_estimate,
    "decide": _decide,
}


def recompute(derivation: Derivation) -> Agreement:
    """Symbolic constants get trial values. A formula in several results is checked by its parts."""
    query = derivation.source
    if (query is None or query.kind == "formula") and derivation.uses:
        parts = [recompute(part) for part in derivation.uses]
        return min(parts, key=lambda part: ({False: 0, None: 1, True: 2}[part.agrees], part.digits))
    if query is None or query.kind not in _KINDS:
        return Agreement(None, reason="this kind of result has no numerical check")
    try:
        brute = _Brute(query.state, _constants(query, derivation.conditions))
        comparisons = list(_KINDS[query.kind](brute, query.result, *query.bound))
    except SymbayesError as error:
        return Agreement(None, reason=error.cause)
    at = tuple(
        equation(symbol, value)
        for symbol, value in brute.constants.items()
        if not isinstance(symbol, Missing)
    )
    return _judged(comparisons)._replace(method=brute.method, at=at)


def _judged(comparisons: list[Comparison]) -> Agreement:
    worst = 1e-15
    for derived, relation, (value, error, scale) in comparisons:
        scale = max(scale, abs(derived), 1e-300)
        if (derived == 0) != (value == 0) and scale < _ROUNDING:
            return Agreement(None, reason="the grid cannot tell so small a value from zero")
        if not error / scale < _COARSEST:
            return Agreement(None, reason="the grid does not settle on a value")
        gap = {"=": abs(derived - value), "≤": derived - value, "≥": value - derived}[relation] / scale
        if not gap <= max(_TOLERANCE, 20 * error / scale):
            return Agreement(False, reason=f"it should find {derived:.10g} {relation} {value:.10g}")
        worst = max(worst, gap, 0 if relation == "=" else error / scale)
    return Agreement(True, int(-math.log10(worst)))


def _constants(query: Any, conditions: tuple[Any, ...]) -> dict[Any, Any]:
    state: State = query.state
    parts = [part for part in (query.result, *query.bound) if hasattr(part, "free_symbols")]
    formulas = [
        *parts,
        *(loss.formula.xreplace({loss.action: 0}) for loss in query.bound if hasattr(loss, "action")),
    ]
    symbols = set().union(
        *(part.free_symbols for part in formulas), *(part.symbols for part in Grid(state, parts, {}).parts)
    )
    symbols = sorted(symbols - set(state.unknowns), key=str)
    facts: list[Inequality] = [*query.facts, *(c for condition in conditions for c in regions(condition)[0])]
    chance = random.Random(0)
    for _ in range(2000):
        point = {symbol: _sample(symbol, chance) for symbol in symbols}
        if all(
            decide(fact.at(point)._replace(strict=bool(fact.expr.has(*symbols)))) is not False
            for fact in facts
            if fact.expr.free_symbols <= set(point)
        ):
            return point
    raise IntractableError("no simple values of the constants meet the conditions")


def _sample(symbol: Any, chance: random.Random) -> Any:
    if symbol.is_integer:
        return sp.Integer(chance.randint(1, 12))
    size = sp.Rational(chance.choice([3, 4, 6, 7, 13, 17, 23, 26, 34, 45]), 10)
    return -size if symbol.is_nonpositive else size
