"""Discriminants, boundaries and Bayes errors from given parameters."""

import random
from pathlib import Path

import numpy as np
import pytest
import sympy as sp
from scipy import stats

import symbayes as sb
from symbayes.derive.classes import theory
from symbayes.export.formats import as_text
from symbayes.export.solution import solution

ROUND, TILTED = "[[1, 0], [0, 1]]", "[[2, 1], [1, 2]]"


def model(*laws, prior=None, data=None):
    labels = "ABCD"[: len(laws)]
    lines = [f"x | c = {label} ~ {law}" for label, law in zip(labels, laws, strict=True)]
    text = "\n".join([f"c ~ {prior or '{' + ', '.join(labels) + '}'}", *lines])
    return sb.Model.from_text(text).observe(data)


def by_name(expr, **values):
    return expr.subs({s: sp.Rational(str(values[s.name])) for s in expr.free_symbols})


def test_a_parabola_and_the_posterior_beside_it():
    found = model(
        "Normal([3, 6], [[0.5, 0], [0, 2]])", "Normal([3, -2], [[2, 0], [0, 2]])", data={"x": [3, 2]}
    )
    boundary = found.ask("boundary(c = A, c = B)").result
    assert boundary.shape == "parabola"
    assert boundary.function.subs(dict(zip(boundary.features, [3, 2], strict=True))) == sp.log(2)
    assert found.ask("P(c = A)").result == sp.Rational(2, 3)


@pytest.mark.parametrize(
    ("first", "second", "prior", "shape"),
    [
        (f"[0, 0], {TILTED}", f"[1, 2], {TILTED}", None, "line"),
        (f"[0, 0], {ROUND}", "[1, 0], [[4, 0], [0, 4]]", None, "circle"),
        (f"[0, 0], {ROUND}", "[0, 1], [[4, 0], [0, 1.000000000000000000000001]]", None, "ellipse"),
        (f"[0, 0], {ROUND}", "[0, 1], [[4, 0], [0, 0.999999999999999999999999]]", None, "hyperbola"),
        ("[0, 0], [[1, 0], [0, 4]]", "[0, 0], [[4, 0], [0, 1]]", None, "crossing lines"),
        (f"[0, 0], {ROUND}", "[0, 0], [[4, 0], [0, 1]]", None, "parallel lines"),
        (f"[0, 0], {ROUND}", "[0, 0], [[4, 0], [0, 1]]", "{A: 1, B: 2}", "double line"),
        (f"[0, 0], {ROUND}", "[0, 0], [[4, 0], [0, 4]]", "{A: 1, B: 4}", "point"),
        (f"[0, 0], {ROUND}", "[0, 0], [[4, 0], [0, 4]]", "{A: 1, B: 5}", "empty"),
        (f"[0, 0], {ROUND}", f"[0, 0], {ROUND}", None, "everywhere"),
        ("0, 1", "1, 4", "{A: 1, B: 2}", "two points"),
    ],
)
def test_shapes(first, second, prior, shape):
    found = model(f"Normal({first})", f"Normal({second})", prior=prior)
    assert found.ask("boundary(c = A, c = B)").result.shape == shape


def test_the_working_reaches_the_textbook_form():
    found = model(f"Normal([0, 0], {TILTED})", f"Normal([1, 2], {TILTED})").ask("boundary(c = A, c = B)")
    rules = [step.rule for step in found.steps]
    assert rules.index("zero-one-loss") < rules.index("cancel-quadratic") < rules.index("factor")
    assert "wᵀ (x − (μ₁ + μ₂)/2)" in found.text()
    assert "w = Σ⁻¹ (μ₁ − μ₂)" in found.text()


def test_a_solution_gives_the_general_argument_once():
    problem = sb.Problem.load(Path(__file__).parents[1] / "derivations/gaussian-classes.toml")
    assert as_text(solution(problem, problem.solve())).count("The classes have one Σ") == 1


@pytest.mark.parametrize("kind", [sb.LDA, sb.QDA])
def test_the_derivation_in_matrix_symbols_is_the_log_odds(kind):
    draw = random.Random(3)
    x, mu_1, mu_2, a, b = (sp.ImmutableMatrix(3, n, lambda *_: draw.randint(-3, 3)) for n in (1, 1, 1, 5, 5))
    one, two = a * a.T, a * a.T if kind is sb.LDA else b * b.T
    values = {"x": x, "mu_1": mu_1, "mu_2": mu_2, "Sigma": one, "Sigma_1": one, "Sigma_2": two}
    values |= {"pi_1": sp.Rational(1, 3), "pi_2": sp.Rational(2, 3), "w": one.inv() * (mu_1 - mu_2)}
    first, second = (
        stats.multivariate_normal(np.ravel(m).astype(float), np.array(s, float)).logpdf(
            np.ravel(x).astype(float)
        )
        for m, s in ((mu_1, one), (mu_2, two))
    )
    lines = [line.right for line in theory.gaussian_boundary(kind is sb.LDA) if line.left != theory.W]
    for formula in [kind.derivation().result, *lines]:
        value = formula.xreplace({sp.Symbol(name): value for name, value in values.items()}).doit()
        assert float(value) == pytest.approx(first - second - np.log(2))


def test_a_discriminant_leaves_out_what_all_classes_share():
    equal, unequal = (model("Normal(1, 2)", "Normal(3, 2)", prior=p) for p in (None, "{A: 1, B: 3}"))
    assert str(equal.ask("discriminant(c = B)").result) == "3*x/2 - 9/4"
    assert by_name(unequal.ask("discriminant(c = A)").result, x=2) == sp.Rational(3, 4) - sp.log(4)
    assert (
        by_name(model("Poisson(2)", "Poisson(5)").ask("discriminant(c = A)").result, x=3) == 3 * sp.log(2) - 2
    )


def test_symbolic_parameters():
    found = model("Normal(a, v)", "Normal(b, v)", prior="{A: p, B: 1 - p}")
    boundary, values = found.ask("boundary(c = A, c = B)"), {"a": 0, "b": 3, "v": 4, "p": 0.25}
    assert boundary.conditions
    assert float(by_name(boundary.result.points[0], **values)) == pytest.approx(1.5 - 4 * np.log(3) / 3)
    error = by_name(found.ask("bayes_error(c, x)").result, **values)
    assert float(error) == pytest.approx(least_loss([stats.norm(0, 2), stats.norm(3, 2)], [0.25, 0.75]))
    error = by_name(model("Normal(0, s)", "Normal(1, t)").ask("bayes_error(c, x)").result, s=1, t=4)
    assert float(error) == pytest.approx(least_loss([stats.norm(0, 1), stats.norm(1, 2)], [0.5, 0.5]))


@pytest.mark.parametrize(
    ("family", "laws", "values"),
    [
        ("Exponential({})", [stats.expon(scale=1 / 4), stats.expon()], {"a": 4, "b": 1}),
        ("Cauchy({}, 1)", [stats.cauchy(0), stats.cauchy(3)], {"a": 0, "b": 3}),
        ("Poisson({})", [stats.poisson(2), stats.poisson(7)], {"a": 2, "b": 7}),
    ],
)
def test_one_crossing_with_symbolic_parameters(family, laws, values):
    error = model(family.format("a"), family.format("b")).ask("bayes_error(c, x)")
    assert all(by_name(condition, **values) for condition in error.conditions)
    expected = stats.cauchy.sf(1.5) if "Cauchy" in family else least_loss(laws, [0.5, 0.5])
    assert float(by_name(error.result, **values)) == pytest.approx(expected)


def test_a_symbolic_error_holds_when_two_entries_of_the_means_agree():
    found = model("Normal([a, b], [[s, r], [r, 1]])", "Normal([0, 0], [[s, r], [r, 1]])").ask(
        "bayes_error(c)"
    )
    assert float(by_name(found.result, a=2, b=0, s=1, r=0)) == pytest.approx(stats.norm.cdf(-1))


def test_some_entries_of_a_vector_as_the_features():
    spread = "[[4, 1, 0], [1, 1, 0], [0, 0, 1]]"
    found = model(f"Normal([0, 0, 0], {spread})", f"Normal([6, 1, 4], {spread})")
    assert float(found.ask("bayes_error(c, x[1])").result) == pytest.approx(stats.norm.cdf(-1.5))
    assert float(found.ask("bayes_error(c, [x[1], x[3]])").result) == pytest.approx(stats.norm.cdf(-2.5))
    assert found.ask("boundary(c = A, c = B, x[3])").result.points == (2,)


def least_loss(laws, priors, losses=None):
    """By brute force, from SciPy's densities."""
    losses = 1 - np.eye(len(laws)) if losses is None else np.array(losses)
    if hasattr(laws[0], "pmf"):
        return (
            (losses.T @ [p * law.pmf(np.arange(200)) for p, law in zip(priors, laws, strict=True)])
            .min(0)
            .sum()
        )
    x = np.linspace(-60, 60, 1_200_001)[1:] - 5e-5
    return (losses.T @ [p * law.pdf(x) for p, law in zip(priors, laws, strict=True)]).min(0).sum() * 1e-4


@pytest.mark.parametrize(
    "laws",
    [
        {"Normal(0, 4)": stats.norm(0, 2), "Normal(3, 4)": stats.norm(3, 2)},
        {"Normal(0, 1)": stats.norm(), "Normal(2, 1)": stats.norm(2), "Normal(5, 4)": stats.norm(5, 2)},
        {"Normal(5, 73)": stats.norm(5, 73**0.5), "Normal(0, 281/4)": stats.norm(0, 70.25**0.5)},
        {"Exponential(1)": stats.expon(), "Exponential(4)": stats.expon(scale=0.25)},
        {"Laplace(0, 1)": stats.laplace(), "Laplace(1, 2)": stats.laplace(1, 2)},
        {"Normal(0, 1)": stats.norm(), "Uniform(0, 2)": stats.uniform(0, 2)},
        {"Beta(2, 1)": stats.beta(2, 1), "Beta(2, 3)": stats.beta(2, 3)},
        {"Poisson(2)": stats.poisson(2), "Poisson(5)": stats.poisson(5)},
        {"Geometric(1/2)": stats.geom(0.5), "Geometric(1/4)": stats.geom(0.25)},
        {"Binomial(5, 0.3)": stats.binom(5, 0.3), "Binomial(7, 0.6)": stats.binom(7, 0.6)},
    ],
    ids=lambda laws: " ".join(laws),
)
def test_errors_along_one_feature(laws):
    error = model(*laws).ask("bayes_error(c, x)")
    assert float(error.result) == pytest.approx(least_loss([*laws.values()], [1 / len(laws)] * len(laws)))
    assert "P(error)" in error.text()


@pytest.mark.parametrize("losses", [[[0, 5], [1, 0]], [[1, 3], [7, -1]], [[0, 1, 2], [1, 0, 1], [2, 1, 0]]])
def test_unequal_losses(losses):
    means = [0, 2, 5][: len(losses)]
    risk = model(*(f"Normal({m}, 1)" for m in means)).ask(f"bayes_error(c, x, loss = {losses})").result
    expected = least_loss([stats.norm(m) for m in means], [1 / len(means)] * len(means), losses)
    assert float(risk) == pytest.approx(expected)


def test_a_loss_table_moves_the_boundary():
    problem = sb.Problem.from_toml("""
        model = ["c ~ {A, B}", "x | c = A ~ Normal(0, 1)", "x | c = B ~ Normal(2, 1)"]
        loss = { A = { A = 0, B = 1 }, B = { A = 5, B = 0 } }
        ask = { table = "boundary(c = A, c = B)", vector = "boundary(c = A, c = B, loss = [5, 1])" }
    """)
    assert [found.result.points[0] for found in problem.solve().values()] == [1 + sp.log(5) / 2] * 2


def test_several_features_that_are_independent_within_a_class():
    found = sb.Model.from_text(
        "c ~ Bernoulli(1/2)\nx ~ Bernoulli(0.1 + 0.7*c)\ny ~ Bernoulli(0.5 - 0.4*c)"
    ).observe({"x": 1})
    # The lesser of the two chances at (0, 0), (0, 1), (1, 0) and (1, 1)
    assert found.ask("bayes_error(c, x, y)").result == sp.Rational(18 + 2 + 5 + 5, 200)
    assert found.ask("boundary(c = 1, c = 0)").result.shape == "line"


def test_an_unknown_mean_is_integrated_out():
    found = sb.Model.from_text(
        "c ~ {A, B}\nm ~ Normal(0, 1)\nx | c = A ~ Normal(m, 1)\nx | c = B ~ Normal(3, 2)"
    ).observe()
    assert str(found.ask("boundary(c = A, c = B)").result) == "x = 3/2"


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("boundary(c = A, c = A)", "two different classes"),
        ("boundary(c = A)", r"write boundary\(c = A, c = B\)"),
        ("discriminant(c = Z)", "no label 'Z'"),
        ("bayes_error(x, c)", "no variable depends on x"),
        ("bayes_error(c, x, loss = [1, 2, 3])", "2 × 2 matrix"),
        ("bayes_error(c, x, loss = [1, -2])", "missing B must cost more"),
    ],
)
def test_refusals(question, message):
    with pytest.raises(sb.SymbayesError, match=message):
        model("Normal(0, 1)", "Normal(1, 1)").ask(question)
