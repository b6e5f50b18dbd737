import mpmath as mp
import pytest
import sympy as sp
from pytest import approx
from sympy import Rational as R

import symbayes as sb

x, p, mu, tau, rate = sp.symbols("x p mu tau rate")
POSITIVE = sp.Interval.open(0, sp.oo)

# density, parameter's range, support of x, v, a draw, the prior
FAMILIES = [
    (p**x * (1 - p) ** (1 - x), {p: sp.Interval(0, 1)}, {0, 1}, (2, 3), 1, sb.Beta(3, 4)),
    (
        sp.binomial(6, x) * p**x * (1 - p) ** (6 - x),
        {p: sp.Interval(0, 1)},
        range(7),
        (R(1, 2), 3),
        2,
        sb.Beta(1.5, 4),
    ),
    (rate**x * sp.exp(-rate) / sp.factorial(x), {rate: POSITIVE}, sp.S.Naturals0, (2, 3), 4, sb.Gamma(3, 3)),
    (rate * sp.exp(-rate * x), {rate: POSITIVE}, POSITIVE, (2, 3), R(1, 2), sb.Gamma(3, 3)),
    (
        sp.exp(-((x - mu) ** 2) / 2) / sp.sqrt(2 * sp.pi),
        {mu: sp.Reals},
        sp.Reals,
        (2, 3),
        1,
        sb.Normal(1.5, 0.5),
    ),
    (
        sp.exp(-(x**2) / (2 * tau)) / sp.sqrt(2 * sp.pi * tau),
        {tau: POSITIVE},
        sp.Reals,
        (8, 3),
        2,
        sb.InverseGamma(3, 1.5),
    ),
]


@pytest.mark.parametrize(("pdf", "theta", "support", "v", "draw", "prior"), FAMILIES)
def test_against_quadrature(pdf, theta, support, v, draw, prior):
    family = sb.ExponentialFamily.from_density(pdf, x=x, theta=theta, support=support)
    ((parameter, values),) = theta.items()
    ends = [float(values.inf), float(values.sup)]
    kernel = sp.lambdify(parameter, sp.exp(sum(a * b for a, b in zip(family.phi, v, strict=True))), "mpmath")
    likelihood = sp.lambdify(parameter, pdf.subs(x, draw), "mpmath")
    z = 1 / mp.quad(kernel, ends)
    assert float(family.density.subs({x: draw, parameter: 0.3})) == approx(float(likelihood(0.3)))
    assert float(family.z(v)) == approx(float(z))
    assert float(family.predictive(v).subs(x, draw)) == approx(
        float(z * mp.quad(lambda t: kernel(t) * likelihood(t), ends))
    )
    assert float(family.predictive_law(v).pdf(draw)) == approx(float(family.predictive(v).subs(x, draw)))
    assert (family.prior(v), family.v_of(prior)) == (prior, v)


def test_a_vector_of_parameters():
    pdf = sp.sqrt(tau / (2 * sp.pi)) * sp.exp(-tau * (x - mu) ** 2 / 2)
    family = sb.ExponentialFamily.from_density(pdf, x=x, theta={mu: sp.Reals, tau: POSITIVE})
    v = family.v_of({tau: sb.Gamma(2, 3), mu: sb.Normal(1, 1 / (4 * tau))})
    after = family.prior(family.update(v, [2, 4]))
    assert after[tau] == sb.Gamma(3, 3 + 1 + R(4 * 2 * 2**2, 2 * 6))  # β + S/2 + κn(x̄ − m)²/(2(κ + n))
    assert after[mu] == sb.Normal(R(4 + 6, 6), 1 / (6 * tau))


def test_a_normaliser_with_no_closed_form():
    family = sb.ExponentialFamily.from_density(
        x ** (tau - 1) * sp.exp(-x) / sp.gamma(tau), x=x, theta={tau: POSITIVE}
    )
    v = [2 if phi.has(sp.gamma) else 1 for phi in family.phi]
    assert float(family.z(v)) == approx(
        float(1 / mp.quad(lambda a: mp.exp(a) / mp.gamma(a) ** 2, [0, 3, 40]))
    )


def test_z_exists_only_under_its_conditions():
    family = sb.ExponentialFamily(1, [sp.log(rate), -rate], [1, x], x=x, theta={rate: POSITIVE})
    assert set(map(sb.pretty, family.conditions)) == {"v₁ > −1", "v₂ > 0"}
    with pytest.raises(sb.SymbayesError, match="exists only where"):
        family.z([-1, 2])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (
            lambda: sb.ExponentialFamily.from_density(
                1 / (sp.pi * (1 + (x - mu) ** 2)), x=x, theta={mu: sp.Reals}
            ),
            "does not split",
        ),
        (
            lambda: sb.ExponentialFamily.from_density(
                1 / tau, x=x, theta={tau: POSITIVE}, support=sp.Interval(0, tau)
            ),
            "depend on the parameter",
        ),
        (
            lambda: sb.ExponentialFamily(
                2, [sp.log(rate), -rate], [1, x], x=x, theta={rate: POSITIVE}, support=POSITIVE
            ),
            "totals 2",
        ),
        (
            lambda: sb.ExponentialFamily(1, [-rate], [x], x=x, theta={rate: POSITIVE}, support=POSITIVE),
            "totals 1/rate",
        ),
        (lambda: sb.ExponentialFamily(1, [rate * x], [x], x=x, theta={rate: POSITIVE}), "cannot depend on x"),
    ],
)
def test_what_is_no_family_says_why(make, cause):
    with pytest.raises(sb.SymbayesError, match=cause):
        make()


def test_the_general_proofs():
    assert sb.pretty(sb.ExponentialFamily.update_proof().result) == "p(θ | v + ∑ₙ g(xₙ))"
    assert sb.pretty(sb.ExponentialFamily.predictive_proof().steps[-2].right) == "f(x) z(v)/z(v + g(x))"


def test_a_parameter_may_be_named_like_a_component_of_v():
    x, mean = sp.symbols("x v_1", real=True)
    family = sb.ExponentialFamily.from_density(sb.Normal(mean, 1).pdf(x), x=x, theta={mean: sp.Reals})
    assert mean not in family.v
    assert family.prior(family.update(family.v_of(sb.Normal(0, 1)), [3])) == sb.Normal(1.5, 0.5)
