"""The classical integrals that define Bessel's, Kummer's, Tricomi's and Gauss's functions (DLMF 10.32, 13.4, 15.6)."""

from typing import Any

import sympy as sp
from flint import acb

from symbayes.algebra.polynomials import ONE
from symbayes.algebra.shapes import Shape
from symbayes.algebra.signs import sign
from symbayes.algebra.special import CompleteBeta, CompleteGamma, Special, power, sqrt
from symbayes.notation.display import applied

_LARGEST = 200  # parameter for which these are quicker to evaluate than the integral


class Hypergeometric(Special):
    """pFq. Its arguments are p, then the p upper and the q lower parameters, then z."""

    @staticmethod
    def ball(_: bool, p: acb, *rest: acb) -> acb:
        count = round(float(p.real))
        return (
            rest[-1].hypgeom_2f1(rest[0], rest[1], rest[2])
            if (count, len(rest)) == (2, 4)
            else rest[-1].hypgeom(list(rest[:count]), list(rest[count:-1]))
        )

    def notation(self) -> Any:
        p, *rest, z = self.args
        return applied("hyper", sp.Tuple(*rest[:p]), sp.Tuple(*rest[p:]), z)


class TricomiU(Special):
    @staticmethod
    def ball(_: bool, a: acb, b: acb, z: acb) -> acb:
        return z.hypgeom_u(a, b)


class BesselK(Special):
    @staticmethod
    def ball(_: bool, order: acb, z: acb) -> acb:
        return z.bessel_k(order)


def hypergeometric(upper: list[Any], lower: list[Any], z: Any) -> Any:
    for shared in [a for a in upper if a in lower]:
        if shared in lower:
            upper.remove(shared)
            lower.remove(shared)
    if (
        sorted(upper, key=str) == sorted([ONE, lower[0] - 1] if len(lower) == 1 else [], key=str)
        and lower
        and lower[0].is_Integer
        and lower[0] < 100
    ):
        n = int(lower[0]) - 1  # the tail of the logarithm's series
        return n * (-sp.log(1 - z) - sp.Add(*(z**k / k for k in range(1, n)))) / z**n
    return Hypergeometric(len(upper), *upper, *lower, z)


def standard_integral(shape: Shape) -> Any | None:
    """Only for numbers: as a factor of a further integrand, these functions have no bounds on their tails."""
    x, lines = shape.x, shape.lines()
    if (
        shape.kernel.free_symbols != {x}
        or shape.low.free_symbols
        or any(abs(p) > _LARGEST for p in shape.powers.values())
    ):
        return None
    a, rate = shape.power(x) + 1, -shape.coefficient(x)
    foreign = [(base, root) for base, (root, _) in lines.items() if root not in (shape.low, shape.high)]
    if (shape.low, shape.high) == (0, sp.oo) and sign(rate) == 1:
        if 1 / x in shape.exponent and shape.fits(powers=[x], features=[x, 1 / x]):
            pull = -shape.coefficient(1 / x)
            return 2 * (pull / rate) ** (a / 2) * BesselK(a, 2 * sqrt(pull * rate))
        if len(foreign) == 1 and shape.fits(powers=[x, foreign[0][0]], features=[x]):
            gap, p = -foreign[0][1], shape.power(foreign[0][0])
            return CompleteGamma(a) * power(gap, a + p) * TricomiU(a, a + p + 1, rate * gap)
    if shape.high == sp.oo and sign(shape.low) == sign(rate) == 1 and shape.fits(powers=[x], features=[x]):
        return power(shape.low, a) * sp.exp(-rate * shape.low) * TricomiU(1, a + 1, rate * shape.low)
    if (shape.low, shape.high) == (0, 1):
        b = shape.power(1 - x) + 1
        if shape.exponent and shape.fits(powers=[x, 1 - x], features=[x]):
            return CompleteBeta(a, b) * hypergeometric([a], [a + b], -rate)
        if len(foreign) == 1 and shape.fits(powers=[x, 1 - x, foreign[0][0]]) and sign(foreign[0][0]) == 1:
            (base, root), p = foreign[0], shape.power(foreign[0][0])
            return (
                CompleteBeta(a, b)
                * power(base.xreplace({x: 0}), p)
                * hypergeometric([-p, a], [a + b], 1 / root)
            )
    return None
