"""Random models and data, against SciPy's densities and quadrature. No result may be wrong."""

import itertools

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import integrate, stats

import symbayes as sb

halves = st.integers(2, 12).map(lambda k: k / 2)
tenths = st.integers(-30, 30).map(lambda k: k / 10)
sizes = st.integers(1, 40).map(lambda k: k / 10)
quick = settings(max_examples=40, deadline=None, derandomize=True, database=None)

# By the range of t: (text, density) for priors, and (text, density of x given t, draws) for likelihoods.
PRIORS = {
    (0, 1): [
        lambda a, b: (f"Beta({a}, {b})", stats.beta(a, b).pdf),
        lambda a, b: (
            f"Mixture(1/4: Beta({a}, {b}), 3/4: Uniform(0, 1))",
            lambda t: stats.beta(a, b).pdf(t) / 4 + 0.75,
        ),
        lambda a, b: ("density(min(t, 1 - t), 0, 1)", lambda t: 4 * min(t, 1 - t)),
        lambda a, b: (
            f"Truncated(Normal(1/2, {a}), 0, 1)",
            stats.truncnorm(-0.5 / a**0.5, 0.5 / a**0.5, 0.5, a**0.5).pdf,
        ),
    ],
    (0, np.inf): [
        lambda a, b: (f"Gamma({a}, {b})", stats.gamma(a, scale=1 / b).pdf),
        lambda a, b: (f"InverseGamma({a + 2}, {b})", stats.invgamma(a + 2, scale=b).pdf),
        lambda a, b: (f"LogNormal(0, 1/{a})", stats.lognorm(a**-0.5).pdf),
        lambda a, b: (f"Uniform(1/2, {b + 4})", stats.uniform(0.5, b + 3.5).pdf),
    ],
    (-np.inf, np.inf): [
        lambda a, b: (f"Normal({a - 3}, {b})", stats.norm(a - 3, b**0.5).pdf),
        lambda a, b: (f"Laplace(1/2, {b})", stats.laplace(0.5, b).pdf),
        lambda a, b: (f"StudentT({a + 3}, 0, {b})", stats.t(a + 3, 0, b).pdf),
    ],
}
LIKELIHOODS = {
    (0, 1): [
        ("Binomial(6, t)", lambda x, t: stats.binom.pmf(x, 6, t), st.integers(0, 6)),
        ("Geometric(t)", stats.geom.pmf, st.integers(1, 6)),
        ("Binomial(3, 0.8*t + 0.1)", lambda x, t: stats.binom.pmf(x, 3, 0.8 * t + 0.1), st.integers(0, 3)),
    ],
    (0, np.inf): [
        ("Poisson(t)", stats.poisson.pmf, st.integers(0, 6)),
        ("Poisson(t + 1)", lambda x, t: stats.poisson.pmf(x, t + 1), st.integers(0, 4)),
        ("Exponential(t)", lambda x, t: stats.expon.pdf(x, scale=1 / t), sizes),
        ("Normal(0, t)", lambda x, t: stats.norm.pdf(x, 0, t**0.5), sizes),
        ("Uniform(0, t)", lambda x, t: stats.uniform.pdf(x, 0, t), sizes),
    ],
    (-np.inf, np.inf): [
        ("Normal(t, 2)", lambda x, t: stats.norm.pdf(x, t, 2**0.5), tenths),
        ("Laplace(t, 1)", lambda x, t: stats.laplace.pdf(x, t), tenths),
        ("Cauchy(t, 1)", lambda x, t: stats.cauchy.pdf(x, t), tenths),
    ],
}


@st.composite
def models(draw):
    ends = draw(st.sampled_from(list(PRIORS)))
    a, b = draw(halves), draw(halves)
    prior_text, prior = draw(st.sampled_from(PRIORS[ends]))(a, b)
    text, likelihood, values = draw(st.sampled_from(LIKELIHOODS[ends]))
    data = draw(st.lists(values, min_size=1, max_size=3))
    cuts = sorted({*ends, *(point for point in (0.4, 0.5, b + 4, *data) if ends[0] < point < ends[1])})

    def total(weight):
        def integrand(t):
            return weight(t) * prior(t) * np.prod(likelihood(np.array(data), t))

        return sum(
            integrate.quad(integrand, low, high, epsabs=0, epsrel=1e-9)[0]
            for low, high in itertools.pairwise(cuts)
        )

    return f"t ~ {prior_text}; x ~ {text}", data, total


@quick
@given(models())
def test_one_unknown_agrees_with_quadrature(case):
    text, data, total = case
    posterior, evidence = sb.Model.from_text(text).observe({"x": data}), total(lambda _: 1)
    assert float(posterior.evidence().result) == approx(evidence, rel=1e-6)
    assert float(posterior.ask("E[t]").result) == approx(total(lambda t: t) / evidence, rel=1e-6, abs=1e-9)
    assert float(posterior.ask("P(t > 0.4)").result) == approx(total(lambda t: t > 0.4) / evidence, rel=1e-6)


@quick
@given(
    st.lists(st.integers(1, 9), min_size=15, max_size=15),
    st.lists(st.sampled_from([0, 1, None]), min_size=3, max_size=3),
)
def test_a_network_agrees_with_enumeration(chances, seen):
    lines, table = [], np.ones(())
    for node in range(4):
        own = np.array(chances[2**node - 1 : 2 ** (node + 1) - 1]).reshape((2,) * node)
        for parents in np.ndindex(own.shape):
            given = " | " * bool(node) + ", ".join(f"n{i} = {value}" for i, value in enumerate(parents))
            lines.append(f"n{node}{given} ~ Bernoulli({own[parents]}/10)")
        table = np.stack([table * (10 - own), table * own], axis=-1)
    kept = table[(slice(None), *(slice(None) if value is None else value for value in seen))]
    posterior = sb.Model.from_text("\n".join(lines)).observe(
        {f"n{i}": v for i, v in enumerate(seen, 1) if v is not None}
    )
    assert posterior.ask("P(n0 = 1)").result * int(kept.sum()) == int(kept[1].sum())


@quick
@given(halves, halves, st.lists(st.integers(0, 9), min_size=2, max_size=5))
def test_draw_by_draw_equals_at_once(a, b, counts):
    posterior = sb.Model.from_text(f"r ~ Gamma({a}, {b}); y ~ Poisson(r)").observe({"y": counts})
    assert (
        posterior.ask("sequential(r)").result
        == posterior.ask("r").result
        == sb.Gamma(a + sum(counts), b + len(counts))
    )
