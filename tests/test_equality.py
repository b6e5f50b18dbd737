"""The judge of equality, rounding, and ambiguous readings."""

from decimal import Decimal
from random import Random

import pytest
import sympy as sp

import symbayes as sb
from symbayes.algebra.equality import Grounds, compare, proportional
from symbayes.algebra.rounding import rounds_to
from symbayes.algebra.special import Phi
from symbayes.distributions.closing import closed
from symbayes.distributions.equality import same_law
from symbayes.notation.reader import Reader
from symbayes.notation.readings import readings

a, b, n, x = sp.symbols("a b n x", positive=True)
t, k = sp.Symbol("t", real=True), sp.Symbol("k", integer=True)
R = sp.Rational


@pytest.mark.parametrize(
    ("left", "right", "grounds"),
    [
        (5 * x**4 * (1 - x), 5 * x**4 - 5 * x**5, Grounds.PROVED),
        (sp.beta(a + 1, b) / sp.beta(a, b), a / (a + b), Grounds.PROVED),
        (sp.erf(t) + sp.erfc(t), sp.S.One, Grounds.PROVED),
        (1 - Phi(2), Phi(-2), Grounds.PROVED),
        ((sp.exp(40) - 1) / sp.exp(40), 1 - sp.exp(-40), Grounds.PROVED),
        (sp.Derivative(x**a, x), a * x ** (a - 1), Grounds.PROVED),
        (sp.log(6), sp.log(2) + sp.log(3), Grounds.SAMPLED),
        (sp.sqrt(1 / (1 - x)), 1 / sp.sqrt(1 - x), Grounds.SAMPLED),
        (sp.Sum(k, (k, 1, n)), n * (n + 1) / 2, Grounds.SAMPLED),
        (sp.Integral(sp.sqrt(1 - t) * sp.log(1 - t), (t, 0, 1)), R(-4, 9), Grounds.SAMPLED),
        (sp.Integral(sp.exp(-a * t), (t, 0, sp.oo)), 1 / a, Grounds.SAMPLED),
    ],
)
def test_equal(left, right, grounds):
    found = compare(left, right)
    assert (found.equal, found.grounds) == (True, grounds)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (1 / sp.factorial(52), 1 / sp.factorial(51)),
        ((sp.exp(4000) - 1) / sp.exp(4000), sp.S.One),
        (Phi(60), sp.S.One),
        (sp.exp(sp.pi * sp.sqrt(163)), sp.Integer(262537412640768744)),
        (sp.Abs(t), t),
        (sp.Min(x, 1000), x),
        (sp.sqrt((x - 500) ** 2), 500 - x),
        (x + sp.exp(-900), x),
        (sp.sqrt(-2 - x), x),
        (sp.ImmutableMatrix([1, x]), sp.ImmutableMatrix([1, a])),
    ],
)
def test_different(left, right):
    found = compare(left, right)
    assert found.equal is False
    assert found.witness.left != found.witness.right


def test_what_is_too_fine_to_see_is_undecided():
    assert compare(1 + sp.exp(-(10**9)), sp.S.One).equal is None


def test_conditions_restrict_the_points():
    assert compare(sp.Abs(1 - x), 1 - x, [x < 1]).equal
    assert compare(sp.Abs(1 - x), 1 - x).equal is False


def test_proportional():
    assert proportional(x**a * (1 - x) ** b / sp.beta(a, b), 3 * x**a * (1 - x) ** b, [x]).equal
    assert proportional(sp.exp(-((t - a) ** 2)), sp.exp(2 * a * t - t**2), [t]).equal
    assert proportional(x**2, x**3, [x]).equal is False
    assert proportional(x, sp.S.Zero, [x]).equal is False


def test_rounding_agrees_with_the_decimal_module():
    random = Random(1)
    for _ in range(300):
        top, bottom, unit = random.randint(-9999, 9999), random.randint(1, 999), Decimal("0.01")
        value = Decimal(top) / bottom
        allowed = {value.quantize(unit, how) for how in ("ROUND_HALF_UP", "ROUND_DOWN")}
        for written in (value.quantize(unit) + step * unit for step in (-1, 0, 1)):
            assert rounds_to(R(top, bottom), written) == (written in allowed)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1/2π", {sp.pi / 2, 1 / (2 * sp.pi)}),
        ("1,000", {1, 1000}),
        ("0,5 + B(1,2)", {1, R(1, 2) + R(6, 5) * sp.Symbol("B", real=True)}),
        ("ln 2/3", {sp.log(2) / 3, sp.log(R(2, 3))}),
        ("log 3", {sp.log(3), sp.log(3) / sp.log(10), sp.log(3) / sp.log(2)}),
        (r"2\frac13", {R(7, 3), R(2, 3)}),
        ("√2π", {sp.sqrt(2) * sp.pi, sp.sqrt(2 * sp.pi)}),
        (r"0.1\overline{6}", {R(1, 6)}),
        (r"13\,983\,816", {13983816}),
    ],
)
def test_readings(text, values):
    outcomes = readings(lambda reading: Reader(reading).scalar(reading.parse(text)), {"pi": "constant"})
    assert {outcome.value for outcome in outcomes if not outcome.error} == values


@pytest.mark.parametrize(
    ("first", "second", "equal"),
    [
        (sb.Beta(1, 1), sb.Uniform(0, 1), True),
        (sb.Gamma(1, a), sb.Exponential(a), True),
        (sb.StudentT(1, 0, 1), sb.Cauchy(0, 1), True),
        (sb.BetaBinomial(4, 1, 1), sb.DiscreteUniform(0, 4), True),
        (sb.Binomial(1, R(3, 10)), sb.Finite({0: 7, 1: 3}), True),
        (sb.Density(x**4 * (1 - x), x, 0, 1), sb.Beta(5, 2), True),
        (sb.Mixture([(1, sb.Beta(2, 1)), (1, sb.Beta(1, 2))]), sb.Uniform(0, 1), True),
        (sb.Geometric(R(1, 3)), sb.NegativeBinomial(1, R(1, 3)), False),
        (sb.Normal(0, 1), sb.Truncated(sb.Normal(0, 1), -20, 20), False),
        (sb.Uniform(0, 1), sb.Uniform(R(1, 1000), R(1001, 1000)), False),
        (sb.Uniform(0, 1), sb.DiscreteUniform(0, 1), False),
        (sb.Dirichlet(1, 2, 3), sb.Dirichlet(1, 3, 2), False),
    ],
)
def test_laws(first, second, equal):
    assert same_law(first, second).equal is equal
    assert same_law(second, first).equal is equal


def test_known_integrals_are_closed():
    assert closed(sp.Integral(t**4 * (1 - t), (t, 0, 1))) == R(1, 30)
    assert closed(sp.Integral(t, (t, 1, 0))).has(sp.Integral)


def test_whole_symbols_are_tried_past_the_numbers_in_a_formula():
    m = sp.Symbol("m", integer=True, positive=True)
    assert compare(sp.binomial(m, 60), sp.binomial(m, 61)).equal is False
    assert compare(sp.Min(m, 500), m).equal is False
    assert compare(k**2, sp.S.One, [k >= 0, k <= 1]).equal is False
