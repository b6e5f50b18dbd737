"""One conformance suite for every family, against SciPy and against quadrature of the density."""

import contextlib
import functools
import itertools
import pickle

import mpmath
import numpy as np
import pytest
import sympy as sp
from pytest import approx
from scipy import integrate, stats
from sympy import Rational as R

import symbayes as sb
from symbayes.distributions import families
from symbayes.distributions.naming import name
from symbayes.distributions.univariate import Univariate

x, n = sp.Symbol("x"), sp.Symbol("n")
COVARIANCE = [[2, 0.5], [0.5, 1]]

UNIVARIATE = [
    (sb.Bernoulli(0.3), stats.bernoulli(0.3)),
    (sb.Beta(2.5, 4), stats.beta(2.5, 4)),
    (sb.Beta(R(4, 3), 1.5), stats.beta(4 / 3, 1.5)),
    (sb.BetaBinomial(9, 2.5, 4), stats.betabinom(9, 2.5, 4)),
    (sb.BetaGeometric(7, 3), stats.betanbinom(1, 7, 3, loc=1)),
    (sb.BetaNegativeBinomial(3, 8, 4.5), stats.betanbinom(3, 8, 4.5)),
    (sb.BetaPrime(2.5, 6, 3), stats.betaprime(2.5, 6, scale=3)),
    (sb.Binomial(12, 0.35), stats.binom(12, 0.35)),
    (sb.Cauchy(1, 2), stats.cauchy(1, 2)),
    (sb.DiscreteUniform(-2, 7), stats.randint(-2, 8)),
    (sb.Exponential(1.5), stats.expon(scale=1 / 1.5)),
    (sb.Gamma(3.5, 2), stats.gamma(3.5, scale=0.5)),
    (sb.Gamma(237, scale=0.05), stats.gamma(237, scale=0.05)),
    (sb.Geometric(0.23), stats.geom(0.23)),
    (sb.Hypergeometric(20, 7, 12), stats.hypergeom(20, 7, 12)),
    (sb.InverseGamma(5.5, 2), stats.invgamma(5.5, scale=2)),
    (sb.Laplace(1, 2), stats.laplace(1, 2)),
    (sb.LogNormal(0.5, sd=0.4), stats.lognorm(0.4, scale=np.exp(0.5))),
    (sb.Lomax(4.5, 2), stats.lomax(4.5, scale=2)),
    (sb.NegativeBinomial(3.5, 0.4), stats.nbinom(3.5, 0.4)),
    (sb.Normal(1, precision=4), stats.norm(1, 0.5)),
    (sb.Pareto(2, 4.5), stats.pareto(4.5, scale=2)),
    (sb.Poisson(3.7), stats.poisson(3.7)),
    (sb.StudentT(5, 1, 2), stats.t(5, 1, 2)),
    (sb.Uniform(-1, 3), stats.uniform(-1, 4)),
    (sb.VonMises(0, 2), stats.vonmises(2)),
    (sb.Weibull(2.5, 3), stats.weibull_min(2.5, scale=3)),
    (sb.ChiSquared(5), stats.chi2(5)),
    (sb.ScaledInverseChiSquared(9, 2), stats.invgamma(4.5, scale=9)),
    (sb.FisherF(5, 14), stats.f(5, 14)),
    (sb.HalfNormal(2), stats.halfnorm(scale=2)),
    (sb.Rayleigh(3), stats.rayleigh(scale=3)),
    (sb.Logistic(1, 2), stats.logistic(1, 2)),
    (sb.Gumbel(1, 2), stats.gumbel_r(1, 2)),
    (sb.InverseGaussian(2, 5), stats.invgauss(2 / 5, scale=5)),
    (sb.LogUniform(1, 20), stats.loguniform(1, 20)),
    (sb.Triangular(1, 2, 5), stats.triang(0.25, 1, 4)),
    (sb.Triangular(1, 5, 5), stats.triang(1, 1, 4)),
    (sb.Zipf(6), stats.zipf(6)),
    (sb.Truncated(sb.Normal(0, 4), -1, 3), stats.truncnorm(-0.5, 1.5, scale=2)),
    (sb.Shifted(sb.Beta(2, 3), 1, 4), stats.beta(2, 3, 1, 4)),
    (sb.Shifted(sb.Poisson(2.5), 3), stats.poisson(2.5, loc=3)),
    (sb.Density(sp.Min(x / 3, (4 - x)), x, 0, 4), stats.triang(0.75, scale=4)),
    (sb.Mass(n**-6, n, 1, sp.oo), stats.zipf(6)),
    (sb.Mixture([(1, sb.Beta(2, 3)), (1, sb.Beta(3, 2))]), stats.beta(2, 2)),
    (sb.Finite({1: 2, 2: 5, 4: 3}), stats.rv_discrete(values=([1, 2, 4], [0.2, 0.5, 0.3]))()),
    (sb.Categorical([0.15, 0.5, 0.35]), stats.rv_discrete(values=([1, 2, 3], [0.15, 0.5, 0.35]))()),
]
MULTIVARIATE = [
    (sb.Normal([1, 2], COVARIANCE), stats.multivariate_normal([1, 2], COVARIANCE), [0.5, 1]),
    (sb.MultivariateT(5, [1, 2], COVARIANCE), stats.multivariate_t([1, 2], COVARIANCE, 5), [0.5, 1]),
    (sb.Dirichlet(2, 3.5, 4), stats.dirichlet([2, 3.5, 4]), [0.2, 0.3, 0.5]),
    (sb.Multinomial(6, [0.2, 0.3, 0.5]), stats.multinomial(6, [0.2, 0.3, 0.5]), [1, 2, 3]),
    (sb.DirichletMultinomial(6, [2, 3.5, 4]), stats.dirichlet_multinomial([2, 3.5, 4], 6), [1, 2, 3]),
    (sb.Wishart(5, COVARIANCE), stats.wishart(5, COVARIANCE), [[3, 1], [1, 2]]),
    (sb.InverseWishart(6, COVARIANCE), stats.invwishart(6, COVARIANCE), [[3, 1], [1, 2]]),
]
each_univariate = pytest.mark.parametrize(
    ("law", "peer"), UNIVARIATE, ids=[str(law)[:30] for law, _ in UNIVARIATE]
)


def height(peer):
    return peer.pmf if hasattr(peer.dist, "pmf") else peer.pdf


@functools.cache
def density_of(law):
    u = sp.Symbol("u", real=True)
    formula = law.density(u).replace(lambda part: part.is_number, lambda part: part.evalf(20))
    function = sp.lambdify(u, formula, "mpmath")
    return lambda t: float(function(mpmath.mpf(t)))


def total(law, peer, weight):
    """Of our own density, by SciPy's quadrature or by adding up."""
    low, high = map(float, law.support())
    if law.discrete:
        return sum(weight(k) * float(law.pmf(k)) for k in range(int(low), int(min(high, low + 150)) + 1))
    cuts = [low, *peer.ppf([0.01, 0.5, 0.75, 0.99]), high]
    return sum(
        integrate.quad(lambda t: weight(t) * density_of(law)(t), a, b)[0] for a, b in itertools.pairwise(cuts)
    )


def a_member(family):
    """With the first simple parameters that the family accepts."""
    for values in itertools.permutations([5, 7, 9, R(2, 5), 2], len(family.parameters)):
        with contextlib.suppress(sb.SymbayesError):
            return family(*values)
    raise AssertionError(f"no simple parameters suit {family.title()}")


@pytest.mark.parametrize("title", [t for t in families.__all__ if issubclass(getattr(sb, t), Univariate)])
def test_every_family_agrees_with_its_own_density(title):
    """A new family is tested here with no further entry."""
    law = a_member(getattr(sb, title))
    cut = law.quantile(0.6) if law.discrete else R(str(round(float(law.quantile(0.6)), 3)))
    low, high = map(float, law.support())

    def mass(weight, end):
        if law.discrete:
            return sum(weight(k) * float(law.pmf(k)) for k in range(int(low), int(min(end, 150)) + 1))
        return integrate.quad(lambda t: weight(t) * density_of(law)(t), low, end)[0]

    assert mass(lambda _: 1, high) == approx(1, rel=1e-5)
    assert float(law.cdf(cut)) == approx(mass(lambda _: 1, float(cut)), rel=1e-6)
    assert float(law.cdf(cut)) >= 0.6 if law.discrete else float(law.cdf(cut)) == approx(0.6, abs=0.01)
    with contextlib.suppress(sb.DivergenceError):
        assert float(law.mean()) == approx(mass(lambda t: t, high), rel=1e-3)


@each_univariate
def test_density_and_tails(law, peer):
    for point in map(float, np.round([*peer.ppf([0.1, 0.55, 0.95]), peer.ppf(0.3) + 0.25], 3)):
        assert float(law.pdf(point)) == approx(height(peer)(point), rel=1e-9)
        assert float(law.cdf(point)) == approx(peer.cdf(np.floor(point) if law.discrete else point), rel=1e-8)
        assert float(law.sf(point)) == approx(
            peer.sf(np.floor(point) if law.discrete else point), rel=1e-7, abs=1e-15
        )


@each_univariate
def test_support(law, peer):
    low, high = law.support()
    if not isinstance(law, sb.VonMises):  # SciPy repeats it round the line
        assert (float(low), float(high)) == peer.support()
    assert (law.pdf(low - 1), law.cdf(low - 1), law.cdf(high + 1)) == (0, 0, 1)


@each_univariate
def test_moments(law, peer):
    assert total(law, peer, lambda _: 1) == approx(1, rel=1e-6)
    if isinstance(law, sb.Cauchy):
        with pytest.raises(sb.DivergenceError, match="does not exist"):
            law.mean()
        return
    assert (
        float(law.mean())
        == approx(peer.mean(), abs=1e-9)
        == approx(total(law, peer, lambda t: t), rel=1e-5, abs=1e-9)
    )
    assert float(law.var()) == approx(peer.var(), rel=1e-8)
    assert float(law.moment(3)) == approx(total(law, peer, lambda t: t**3), rel=5e-3, abs=1e-8)


@each_univariate
def test_quantiles(law, peer):
    assert [float(law.ppf(q)) for q in (0.03, 0.91)] == approx(list(peer.ppf([0.03, 0.91])), rel=1e-8)
    assert float(law.median()) == approx(peer.median(), rel=1e-8, abs=1e-12)


@each_univariate
def test_mode_and_highest_density(law, peer):
    if isinstance(law, sb.Uniform | sb.DiscreteUniform):
        with pytest.raises(sb.SymbayesError, match="no single mode"):
            law.mode()
        return
    points = peer.ppf(np.linspace(0.001, 0.999, 300))
    assert height(peer)(float(law.mode())) >= height(peer)(points).max() * (1 - 1e-12)
    low, high = map(float, law.hdi(0.8))
    mass = peer.cdf(high) - peer.cdf(low - law.discrete)
    assert mass >= 0.8 if law.discrete else mass == approx(0.8)
    outside = points[(points < low) | (points > high)]
    assert min(height(peer)([low, high])) >= height(peer)(outside).max(initial=0)


@pytest.mark.parametrize("law", [law for law, _ in UNIVARIATE if "recognise" in vars(type(law))], ids=str)
def test_a_family_knows_its_own_kernel(law):
    u = law.variable()
    found = name(law.terms(u), u, law.discrete)
    assert found.law == law
    assert float(found.total) == approx(1, rel=1e-12)


@pytest.mark.parametrize(
    ("law", "peer", "point"), MULTIVARIATE, ids=[type(row[0]).__name__ for row in MULTIVARIATE]
)
def test_multivariate(law, peer, point):
    assert float(law.pdf(point)) == approx((peer.pmf if law.discrete else peer.pdf)(point), rel=1e-10)
    mean = (
        peer.loc if isinstance(law, sb.MultivariateT) else peer.mean() if callable(peer.mean) else peer.mean
    )
    assert np.array(law.mean(), float).ravel() == approx(np.ravel(mean))
    if law.shape[1] == 1:
        covariance = (
            np.array(COVARIANCE) * 5 / 3
            if isinstance(law, sb.MultivariateT)
            else peer.cov()
            if callable(peer.cov)
            else peer.cov
        )
        assert np.array(law.cov(), float) == approx(covariance)
        assert float(law.marginal(1).var()) == approx(covariance[1][1])


def test_edges():
    assert [law.pdf(0) for law in (sb.LogNormal(0, 1), sb.InverseGamma(2, 1), sb.Beta(0.5, 2))] == [
        0,
        0,
        sp.oo,
    ]
    assert (sb.Geometric(0.5).moment(-1), sb.Gamma(2, 1).moment(0.5)) == (sp.log(2), 3 * sp.sqrt(sp.pi) / 4)
    assert sb.Binomial(3, 0).mode() == sb.Binomial(3, 0).ppf(1) == 0
    assert list(sb.Beta(2, 2).cdf([0.5, 1])) == [R(1, 2), 1]


def test_they_are_immutable_sympy_objects():
    a = sp.Symbol("a", positive=True)
    law = sb.Beta(a, 2)
    assert (law.mean(), law.free_symbols) == (a / (a + 2), {a})
    assert law.subs(a, 5) == sb.Beta(5, 2) == pickle.loads(pickle.dumps(sb.Beta(b=2, a=5)))
    assert len({sb.Beta(0.5, 2), sb.Beta(R(1, 2), 2)}) == 1
    with pytest.raises(AttributeError):
        law.a = 3


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: sb.Beta(0, 1), "must be positive"),
        (lambda: sb.Beta(sp.Symbol("a"), 1).subs("a", -1), "must be positive"),
        (lambda: sb.Binomial(2.5, 0.5), "whole number"),
        (lambda: sb.Binomial(3, 1.5), "between 0 and 1"),
        (lambda: sb.Normal(0, sd=-1), "sd of Normal must be positive"),
        (lambda: sb.Normal(0, 1, sd=1), "given twice"),
        (lambda: sb.Normal(0, sp.oo), "must be positive"),
        (lambda: sb.Gamma(1, rte=2), "did you mean 'rate'"),
        (lambda: sb.Gamma(1), "needs its rate"),
        (lambda: sb.Uniform(2, 1), "low end"),
        (lambda: sb.Normal([0, 0], [[1, 2], [2, 1]]), "positive definite"),
        (lambda: sb.Normal([0, 0, 0], COVARIANCE), "one entry for each row"),
        (lambda: sb.Finite({"a": 0.3, "b": 0.6}), "sum to 1, not 9/10"),
        (lambda: sb.Truncated(sb.Beta(1, 1), 2, 3), "enclose"),
        (lambda: sb.Truncated(sb.Poisson(1), 0.2, 0.8), "enclose"),
        (lambda: sb.Gamma(2, 1).moment(-2), "does not exist"),
        (lambda: sb.Model({sp.Symbol("t", positive=True): sb.Normal(0, 1)}).observe(), "declared"),
        (lambda: sb.Beta("1", 1), "expected a number"),
        (lambda: sb.Beta(1, 1).quantile(2), "between 0 and 1"),
    ],
)
def test_parameters_are_validated(make, cause):
    with pytest.raises(sb.SymbayesError, match=cause):
        make()
