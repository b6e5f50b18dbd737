"""The classic worked examples, exactly, from files and from SymPy objects."""

from pathlib import Path

import sympy as sp
from sympy import Rational as R

import symbayes as sb

theta, mu, x, z, urn, ball = sp.symbols("theta mu x z urn ball")
URNS = sb.Cases(
    urn,
    {"H1": sb.Finite({"S": 3, "F": 1}), "H2": sb.Finite({"S": 1, "F": 1}), "H3": sb.Finite({"S": 1, "F": 2})},
)


def solved(name):
    answers = sb.Problem.load(Path(__file__).parents[1] / f"derivations/{name}.toml").solve()
    return [derivation.result for derivation in answers.values()]


def test_two_urns():
    posterior, second, _ = solved("two-urns")
    assert posterior.table == {"H1": R(81, 2482), "H2": R(2401, 2482)}
    assert second == R(2401, 2482)


def test_three_urns():
    evidence, posterior, again = solved("three-urns")
    assert (evidence, again) == (R(19, 36), R(7, 12))
    assert list(posterior.table.values()) == [R(9, 19), R(6, 19), R(4, 19)]


def test_draw_by_draw_equals_at_once():
    in_turn, at_once = solved("three-urns-twice")
    assert in_turn == at_once == sb.Finite({"H1": 81, "H2": 36, "H3": 16})
    assert list(at_once.table.values()) == [R(81, 133), R(36, 133), R(16, 133)]


def test_a_posterior_is_the_next_prior():
    belief = sb.Finite(["H1", "H2", "H3"])
    for _ in range(2):
        belief = sb.Model({urn: belief, ball: URNS}).observe({ball: "S"}).distribution(urn).result
    assert belief.pmf("H1") == R(81, 133)


def test_drug_trial():
    assert solved("drug-trial") == [sb.Beta(5, 2), R(5, 7), R(4, 5), R(1, 6), R(3, 11)]


def test_drug_trial_without_strings():
    posterior = sb.Model({theta: sb.Uniform(0, 1), z: sb.Binomial(5, theta)}).observe({z: 4})
    assert posterior.distribution(sb.Next(z)).result == sb.BetaBinomial(5, 5, 2)
    assert posterior.probability(theta > 0.5).result == R(57, 64)
    assert posterior.prior().mean(z).result == R(5, 2)
    assert posterior.estimate(theta, (theta - x) ** 2 / theta, x).result == R(2, 3)
    assert posterior.given(theta > R(1, 2)).distribution(theta).result == sb.Truncated(
        sb.Beta(5, 2), R(1, 2), 1
    )


def test_results_are_in_the_users_own_symbols():
    a, b, n, k = sp.symbols("a b n k")
    posterior = sb.Model({theta: sb.Beta(a, b), z: sb.Binomial(n, theta)}).observe({z: k})
    assert posterior.distribution(theta).result == sb.Beta(a + k, b + n - k)
    assert posterior.mean(theta).result == (a + k) / (a + b + n)
    assert str(posterior.distribution(theta).result) == "Beta(a + k, b + n - k)"


def test_vectors_and_matrices_without_strings():
    mean, draw, sigma = sb.vector("mu", 2), sb.vector("x", 2), sb.matrix("Sigma", 2)
    model = sb.Model(
        {
            sigma: sb.InverseWishart(4, sp.eye(2)),
            mean: sb.Normal([0, 0], sigma / 2),
            draw: sb.Normal(mean, sigma),
        }
    )
    posterior = model.observe({draw: [[1, 2], [2, 1], [0, 0.5]]})
    assert posterior.mean(mean).result == sp.Matrix([R(3, 5), R(7, 10)])  # n x̄/(κ + n)
    assert posterior.distribution(sigma).result.nu == 7


def test_normal_mean_directly_and_through_the_family():
    assert solved("normal-mean")[0] == sb.Normal(6, R(1, 6))
    family = sb.ExponentialFamily(
        sp.sqrt(2 / sp.pi) * sp.exp(-2 * x**2),
        [-(mu**2) / 2, mu],
        [4, 4 * x],
        x=x,
        theta={mu: sp.Reals},
        support=sp.Reals,
    )
    v = family.v_of(sb.Normal(5, R(1, 2)))
    assert v == (2, 10)
    assert family.update(v, [6.5]) == (6, 36)
    assert family.prior((6, 36)) == sb.Normal(6, R(1, 6))
    assert family.predictive_law((6, 36)) == sb.Normal(6, R(5, 12))


def test_the_normal_normaliser():
    found = solved("normal-family")[1]
    v1, v2 = sp.symbols("v_1 v_2", positive=True)
    found = found.xreplace({symbol: {"v_1": v1, "v_2": v2}[symbol.name] for symbol in found.free_symbols})
    assert found == sp.sqrt(v1 / (2 * sp.pi)) * sp.exp(-(v2**2) / (2 * v1))


def test_conventions_hold_for_the_model_and_the_output():
    conventions = {"normal": "sd", "gamma": "scale", "geometric": "failures"}
    model = sb.Model.from_text(
        "m ~ Normal(0, 3); x ~ Normal(m, 4); r ~ Gamma(2, 3); y ~ Poisson(r); k ~ Geometric(1/4)", conventions
    )
    posterior = model.observe({"x": 5, "y": 1})
    assert [str(posterior.ask(q).result) for q in ("m", "r", "k")] == [
        "Normal(9/5, 12/5)",
        "Gamma(3, 3/4)",
        "Geometric(1/4)",
    ]
    assert posterior.ask("E[k]").result == 3


def test_jupyter_shows_mathematics():
    derivation = (
        sb.Model({theta: sb.Uniform(0, 1), z: sb.Binomial(5, theta)}).observe({z: 4}).distribution(theta)
    )
    assert r"\theta^{4}" in derivation._repr_markdown_()
    assert derivation.result._repr_latex_() == r"$\operatorname{Beta}(5, 2)$"
