"""The curves of `derive --plot`, against SciPy."""

from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import stats

import symbayes as sb
from symbayes.cli import main

ROOT = Path(__file__).parents[1]
DRUG = str(ROOT / "derivations/drug-trial.toml")


def panels(model, data, ask=""):
    figure = sb.plot(sb.Problem.from_toml(f'model = "{model}"\n[data]\n{data}\n[ask]\n{ask}'))
    return {axes.get_title(): axes for axes in figure.axes}


def lines(axes):
    return {line.get_label().strip(): np.array(line.get_data()) for line in axes.lines}


@pytest.mark.parametrize(
    ("model", "data", "prior", "posterior"),
    [
        ("t ~ Beta(2, 3); z ~ Binomial(5, t)", "z = 4", stats.beta(2, 3), stats.beta(6, 4)),
        ("t ~ Beta(2, 2); z ~ Binomial(10^6, t)", "z = 300000", stats.beta(2, 2), stats.beta(300002, 700002)),
        ("t ~ Gamma(2, 1); x ~ Exponential(t)", "x = 999999999", stats.gamma(2), stats.gamma(3, scale=1e-9)),
        ("t ~ Normal(9000, 2); x ~ Normal(t, 2)", "x = 9004", stats.norm(9000, 2**0.5), stats.norm(9002, 1)),
    ],
)
def test_curves_and_window(model, data, prior, posterior):
    drawn = lines(panels(model, data)["Posterior of t"])
    for name, law in {"prior": prior, "posterior": posterior}.items():
        xs, heights = drawn[name]
        assert heights == pytest.approx(law.pdf(xs), rel=1e-6, abs=1e-9 * heights.max())
    assert posterior.cdf(xs[-1]) - posterior.cdf(xs[0]) > 0.99
    assert np.diff(posterior.cdf(xs)).max() < 0.03


@pytest.mark.parametrize(
    ("prior", "law"),
    [
        ("Beta(1/2, 21/2)", stats.beta(0.5, 10.5)),
        ("Gamma(1/5, 2)", stats.gamma(0.2, scale=0.5)),
        ("Cauchy(3, 1)", stats.cauchy(3)),
    ],
)
def test_the_window_holds_the_mass_despite_a_pole_or_a_heavy_tail(prior, law):
    xs, _ = lines(panels(f"t ~ {prior}", "")["Prior of t"])["prior"]
    assert 0.95 < law.cdf(xs[-1]) - law.cdf(xs[0]) < 0.9999


def test_the_likelihood_and_the_interval():
    axes = panels("t ~ Beta(2, 3); z ~ Binomial(5, t)", "z = 4", 'a = "interval(t, 0.9)"')["Posterior of t"]
    xs, heights = lines(axes)["likelihood (scaled)"][:, 1:-1]
    ratios = heights / stats.binom.pmf(4, 5, xs)
    assert ratios == pytest.approx(ratios[0])
    (shade,) = axes.collections
    ends = shade.get_paths()[0].vertices[:, 0]
    assert shade.get_label() == "90% equal-tailed interval"
    assert (ends.min(), ends.max()) == pytest.approx(stats.beta(6, 4).interval(0.9))


def test_the_predictive():
    axes = panels("t ~ Beta(2, 3); z ~ Binomial(5, t)", "z = 4")["Predictive of z̃"]
    assert [bar.get_height() for bar in axes.patches] == pytest.approx(stats.betabinom.pmf(range(6), 5, 6, 4))


def test_pieces_are_not_counted_twice_where_they_meet():
    xs, heights = lines(panels("t ~ Laplace(0, 1); x ~ Normal(t, 1)", "x = 0")["Posterior of t"])["posterior"]
    ratios = heights / (stats.laplace.pdf(xs) * stats.norm.pdf(xs))
    assert ratios == pytest.approx(ratios[0])


def test_beliefs_draw_by_draw():
    drawn = panels("t ~ {0.25, 0.75}; x ~ Bernoulli(t)", "x = [1, 1, 0]")["Beliefs about t, draw by draw"]
    assert lines(drawn)["3/4"] == pytest.approx(np.array([[0, 1, 2, 3], [0.5, 0.75, 0.9, 0.75]]))
    drawn = panels("t ~ density(1, -oo, oo); x ~ Normal(t, 1)", "x = [1, 3, 8]")[
        "Beliefs about t, draw by draw"
    ]
    xs, heights = lines(drawn)["after 2"]
    assert heights == pytest.approx(stats.norm(2, 0.5**0.5).pdf(xs))


def test_a_symbolic_posterior_is_refused():
    with pytest.raises(sb.SymbayesError, match=r"nothing to plot.*formula in a"):
        panels("t ~ Beta(a, 1); x ~ Bernoulli(t)", "x = 1")


def test_where_the_plot_goes(tmp_path):
    def run(*arguments):
        return CliRunner().invoke(main, ["derive", DRUG, *map(str, arguments)], catch_exceptions=False)

    assert "data:image/svg+xml" in run("--plot", "-f", "html").stdout
    run("--plot", "-o", tmp_path / "a.md")
    assert "![Plot](a-plot.png)" in (tmp_path / "a.md").read_text("utf-8")
    assert (tmp_path / "a-plot.png").read_bytes().startswith(b"\x89PNG")
    assert "say where the plot goes" in run("--plot").stderr
    assert "give answers away" in run("--plot", "-f", "html", "--sheet", "questions").stderr


def test_a_density_with_cases_is_drawn():
    drawn = lines(panels("t ~ Triangular(0, 1/4, 1); z ~ Binomial(8, t)", "z = 3")["Posterior of t"])
    xs, heights = drawn["prior"]
    assert heights == pytest.approx(stats.triang(0.25).pdf(xs), abs=1e-9)


def test_a_component_with_no_weight_does_not_widen_the_window():
    model = "t ~ Mixture(1: Normal(0, 1), 1: Normal(900, 1)); x ~ Normal(t, 9)"
    assert lines(panels(model, "x = 1")["Posterior of t"])["posterior"][0].max() < 20


def test_a_collection_goes_on_past_a_problem_with_no_plot(tmp_path):
    (symbolic := tmp_path / "symbolic.toml").write_text("model = 't ~ Beta(a, b)'")
    page = tmp_path / "out.html"
    result = CliRunner().invoke(main, ["derive", str(symbolic), DRUG, "--plot", "-o", str(page)])
    assert result.exit_code == 0 and "Problem 1: there is nothing to plot" in result.stderr
    assert page.read_text("utf-8").count("<img") == 1
