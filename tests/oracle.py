"""Values of displayed formulas by mpmath alone. This shares no arithmetic with the engine: it goes by class names."""

import random

import mpmath as mp
import sympy as sp


class AbstractError(Exception):
    """The formula names a quantity, such as p(θ | x), and has no value by itself."""


def _student(x, nu):
    tail = mp.betainc(nu / 2, 0.5, 0, nu / (nu + x**2), regularized=True) / 2
    return tail if x < 0 else 1 - tail


def _hyper(p, *rest):
    return mp.hyper(rest[: int(p)], rest[int(p) : -1], rest[-1])


FUNCTIONS = {
    **dict.fromkeys(["Add", "Plus"], lambda *terms: mp.fsum(terms)),
    **dict.fromkeys(["Mul", "Times", "Beside"], lambda *factors: mp.fprod(factors)),
    **dict.fromkeys(["Pow", "Power"], mp.power),
    **dict.fromkeys(["exp", "Exp"], mp.exp),
    **dict.fromkeys(["gamma", "CompleteGamma"], mp.gamma),
    **dict.fromkeys(["beta", "CompleteBeta"], mp.beta),
    **dict.fromkeys(["binomial", "Choose"], mp.binomial),
    **dict.fromkeys(["factorial", "Factorial"], mp.factorial),
    **dict.fromkeys(["zeta", "HurwitzZeta"], mp.zeta),
    **dict.fromkeys(["Guarded", "AsTyped"], lambda value: value),
    **{name: getattr(mp, name) for name in ("log", "sin", "cos", "atan", "erf", "erfc", "floor", "besseli")},
    "Over": lambda top, bottom: top / bottom,
    "Abs": abs,
    "Min": min,
    "Max": max,
    "Phi": mp.ncdf,
    "InversePhi": lambda q: mp.sqrt(2) * mp.erfinv(2 * q - 1),
    "StudentPhi": _student,
    "Digamma": mp.digamma,
    "GammaP": lambda a, x: mp.gammainc(a, 0, x, regularized=True),
    "GammaQ": lambda a, x: mp.gammainc(a, x, regularized=True),
    "BetaRatio": lambda x, a, b: mp.betainc(a, b, 0, x, regularized=True),
    "TricomiU": mp.hyperu,
    "BesselK": mp.besselk,
    "Hypergeometric": _hyper,
    "KroneckerDelta": lambda a, b: mp.mpf(a == b),
}
CONSTANTS = {sp.pi: mp.pi, sp.E: mp.e, sp.oo: mp.inf, -sp.oo: -mp.inf, sp.EulerGamma: mp.euler}


_TOTALS = {}


def compiled(expr):
    """A function from a dict of symbols' values to an mpmath number."""
    name = type(expr).__name__
    if name == "Label" or not isinstance(expr, sp.Expr) or expr.is_Matrix:
        raise AbstractError(name)
    if expr.is_Symbol:
        return lambda point: point[expr]
    if expr.is_Rational or expr in CONSTANTS or name == "Digits":
        value = (
            mp.mpf(expr.p) / expr.q
            if expr.is_Rational
            else +CONSTANTS[expr]
            if expr in CONSTANTS
            else mp.mpf(expr.text)
        )
        return lambda point: value
    if name == "Filled":
        return compiled(expr.args[0].xreplace({old: UnevaluatedValue(new) for old, new in expr.args[1]}))
    if name == "UnevaluatedValue":
        return compiled(expr.args[0])
    if isinstance(expr, sp.Integral | sp.Sum):
        return _accumulated(expr)
    if name not in FUNCTIONS:
        raise AbstractError(name)
    function, parts = FUNCTIONS[name], [compiled(arg) for arg in expr.args]
    return lambda point: function(*(part(point) for part in parts))


class UnevaluatedValue(sp.Expr):
    is_commutative = True


def _accumulated(expr):
    if len(expr.limits) > 1:
        raise AbstractError("several variables")
    ((x, *ends),) = expr.limits
    body, (low, high) = compiled(expr.function), map(compiled, ends)

    def value(point):
        key = (expr, *(point[symbol] for symbol in sorted(expr.free_symbols, key=str)))
        if key not in _TOTALS:
            _TOTALS[key] = computed(point)
        return _TOTALS[key]

    def computed(point):
        def at(t):
            return body({**point, x: t})

        a, b = low(point), high(point)
        if isinstance(expr, sp.Integral):
            return quadrature(at, a, b)
        return mp.fsum(
            at(mp.mpf(k)) for k in range(int(a), int(min(b, a + 600)) + 1)
        )  # every series here falls fast

    return value


def quadrature(function, low, high):
    """Tanh-sinh, with the range cut round the integrand's peak and the integrand scaled to it."""

    def guarded(t):
        try:
            value = function(t)
        except ZeroDivisionError:
            return 0
        return value if mp.isfinite(value) else 0

    if mp.isfinite(low) and mp.isfinite(high):
        scan = [low + (high - low) * (k + 0.5) / 40 for k in range(40)]
    else:
        start = low if mp.isfinite(low) else high if mp.isfinite(high) else 0
        scan = [t for k in range(-90, 91) if low < (t := start + mp.sinh(k / 12) / 2) < high]
    heights = [abs(guarded(t)) for t in scan]
    top = max(heights)
    near = [t for t, height in zip(scan, heights, strict=True) if height > top * 1e-6]
    cuts = sorted({low, *near[:: max(1, len(near) // 3)], near[-1], high})
    with mp.workdps(20):
        return top * mp.quad(lambda t: guarded(t) / top, cuts, maxdegree=6)


def holds(condition, point):
    return bool(condition.xreplace({symbol: sp.Rational(str(value)) for symbol, value in point.items()}))


def points(symbols, conditions, count, fixed=None):
    """Seeded points that respect each symbol's assumptions and the conditions."""
    chance, found = random.Random(1), []
    conditions = [c for c in conditions if c.free_symbols & set(symbols) or fixed is None]
    everything = sorted(
        {*symbols, *(s for c in conditions for s in c.free_symbols)} - set(fixed or ()), key=str
    )
    for _ in range(3000):
        point = {**(fixed or {}), **{symbol: _draw(symbol, chance) for symbol in everything}}
        if all(holds(condition, point) for condition in conditions):
            found.append(point)
        if len(found) == count:
            return found
    raise AssertionError(f"no point satisfies {conditions}")


def _draw(symbol, chance):
    if symbol.is_integer:
        return mp.mpf(chance.choice([1, 2, 3, 4, 5, 7, 9, 14, 30]))
    size = mp.mpf(chance.choice([1, 1, 1, 4, 4, 16, 128])) * chance.randint(9, 120) / 128
    return size if symbol.is_nonnegative or (chance.random() < 0.7 and not symbol.is_nonpositive) else -size
