"""Shapes of quadrics, which no change of coordinates may alter."""

import random

import pytest
import sympy as sp

from symbayes.algebra.quadrics import Quadric
from symbayes.derive.classes.squares import of_the_same_shape

x, y, z = sp.symbols("x y z", real=True)


def shape(expr, variables):
    terms = sp.Poly(expr, *variables).terms()
    parts = {sp.prod(v**p for v, p in zip(variables, powers, strict=True)): c for powers, c in terms if c}
    return Quadric.of(parts, list(variables)).shape()


SHAPES = {
    (x,): {2 * x - 1: "point", x**2 - 2: "two points", x**2: "double point", x**2 + 1: "empty"},
    (x, y): {
        x - y: "line",
        x**2 + 1000 * y**2 - 1: "ellipse",
        x**2 - y: "parabola",
        x**2 + y**2 / 10**40 - y: "ellipse",
        x * y - 1: "hyperbola",
        x**2 - y**2: "crossing lines",
        x**2 - sp.log(2): "parallel lines",
        x**2: "double line",
        x**2 + y**2: "point",
        x**2 + y**2 + sp.log(2): "empty",
        sp.S.One: "empty",
        sp.S.Zero: "everywhere",
    },
    (x, y, z): {
        x + z: "plane",
        x**2 + y**2 + 1000 * z**2 - 1: "ellipsoid",
        x**2 + y**2 - z**2: "cone",
        x**2 + y**2 - z**2 + 1: "hyperboloid",
        x**2 + y**2 - z: "elliptic paraboloid",
        x * y - z: "hyperbolic paraboloid",
        x**2 + y**2 - 1: "elliptic cylinder",
        x * y - 1: "hyperbolic cylinder",
        x**2 - z: "parabolic cylinder",
        x**2 - 1: "parallel planes",
        x * y: "crossing planes",
        x**2 + y**2: "line",
    },
}


@pytest.mark.parametrize(
    ("variables", "expr", "name"), [(v, *p) for v, d in SHAPES.items() for p in d.items()]
)
def test_shapes(variables, expr, name):
    draw = random.Random(name)
    moved = {
        v: v + sum(draw.randint(-3, 3) * w for w in (1, *variables[:i])) for i, v in enumerate(variables)
    }
    assert shape(expr, variables) == (name, [])
    assert shape(-3 * expr.xreplace(moved), variables) == (name, [])


def test_round_shapes():
    assert shape((x - 1) ** 2 + y**2 - 3, (x, y))[0] == "circle"
    assert shape(x**2 + y**2 + z**2 - 3, (x, y, z))[0] == "sphere"


def test_symbols():
    a, b, m = *sp.symbols("a b", positive=True), sp.Symbol("m", real=True)
    assert shape(a * x**2 - b * y**2 + 1, (x, y)) == ("hyperbola", [])
    assert shape((a - b) * x**2 + y**2 - 1, (x, y)) == ("conic", [])
    assert shape(m * x + 1, (x, y)) == ("line", [m])


@pytest.mark.parametrize("size", [2, 3, 5])
def test_balls_find_the_shape_that_fractions_do(size):
    draw, shortened = random.Random(size), 0
    for _ in range(150):
        matrix = sp.Matrix(size, size, lambda *_: sp.Rational(draw.randint(-1, 1), 3))
        vector = sp.Matrix(size, 1, lambda *_: draw.randint(-1, 1))
        constant = draw.choice([0, 1, -1, sp.log(2), sp.log(4) - 2 * sp.log(2) + sp.Rational(1, 10**90)])
        quadric = Quadric(draw.choice([matrix + matrix.T, matrix * matrix.T]), vector, sp.sympify(constant))
        shortened += (short := of_the_same_shape(quadric)) is not quadric
        assert short.shape() == quadric.shape()
    assert 20 < shortened < 150
