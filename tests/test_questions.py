"""Kinds of question beyond the textbook cases, against values worked by hand or by mpmath."""

import threading
from dataclasses import replace

import mpmath as mp
import openpyxl
import pytest
import sympy as sp
from pytest import approx
from scipy import stats

import symbayes as sb
from symbayes.derive.recompute import recompute

COIN = "t ~ Beta(2, 2); x ~ Bernoulli(t)", {"x": [1, 0, 1, 1]}  # Beta(5, 3)
LINE = (
    "w ~ Normal([0, 0], [[10, 0], [0, 10]]); y ~ Normal(dot(w, x), 1)",
    {"x": [[1, 1], [1, 2], [1, 3]], "y": [1, 2, 2.5]},
)
SHARES = "p ~ Dirichlet(1, 2, 3); x ~ Multinomial(6, p)", {"x": [3, 2, 1]}
EGGS = "N ~ Poisson(10); y ~ Binomial(N, 0.25)", {"y": 4}
SPIKE = "t ~ Mixture(1/2: 0.5, 1/2: Uniform(0, 1)); y ~ Binomial(10, t)", {"y": 9}
AT_ZERO = "p ~ Mixture(1/2: 0, 1/2: Uniform(0, 1)); x ~ Binomial(3, p)", {"x": 0}
RULE = "t ~ Beta(a, b); x ~ Binomial(n, t)", {}
SAMPLE = "mu ~ Normal(m, tau^2); x ~ Normal(mu, sigma^2)", {"x": {"n": "n"}}


def ask(problem, question):
    return sb.Model.from_text(problem[0]).observe(problem[1]).ask(question)


@pytest.mark.parametrize(
    ("problem", "question", "expected"),
    [
        (COIN, "P(next(x) = 1 and next(x, 2) = 1)", "5/12"),
        (COIN, "t/(1 - t)", "BetaPrime(5, 3, 1)"),
        (COIN, "P(t^2 < 1/4)", "29/128"),
        (COIN, "E[t | t > 0.5]", "365/528"),
        (COIN, "E[log(t)]", "-107/210"),
        (COIN, "P(t > 1/2) / P(t < 1/2)", "99/29"),
        (COIN, "estimate(t, a, t/a - log(t/a) - 1)", "5/8"),
        (LINE, "w", "Normal([85/257, 575/771], [[470/257, -200/257], [-200/257, 310/771]])"),
        (LINE, "E[next(y, x = [1, 4])]", "2555/771"),
        (SHARES, "next(x)[1]", "BetaBinomial(6, 4, 8)"),
        (SHARES, "p[1] + p[2]", "Beta(8, 4)"),
        (SHARES, "Cov[p[1], p[2]]", "-1/117"),
        (EGGS, "N", "4 + Poisson(15/2)"),
        (EGGS, "mode(N)", "11"),
        (EGGS, "prior(y)", "Poisson(5/2)"),
        (SPIKE, "P(t = 0.5)", "55/567"),
        (SPIKE, "next(y)", "Mixture(55/567: Binomial(10, 1/2), 512/567: BetaBinomial(10, 10, 2))"),
        (RULE, "bayes_rule(t, x, squared)", "(a + x)/(a + b + n)"),
        (RULE, "risk(t, x, squared, rule = x/n)", "t*(1 - t)/n"),
        (RULE, "bayes_risk(t, x, squared)", "a*b/((a + b)*(a + b + 1)*(a + b + n))"),
        (SAMPLE, "risk(mu, x, squared, rule = mean(x))", "sigma**2/n"),
        (SAMPLE, "bayes_risk(mu, x, squared)", "sigma**2*tau**2/(n*tau**2 + sigma**2)"),
        (("t ~ Uniform(0, 1); z ~ Binomial(20000, t)", {"z": 12000}), "evidence()", "1/20001"),
        (("t ~ Beta(2.5, 2.5)", {}), "median(t)", "1/2"),
        (AT_ZERO, "P(p = 0)", "4/5"),
        (AT_ZERO, "bayes_factor(p = 0, p > 0)", "4"),
        (AT_ZERO, "E[p | p > 0]", "1/5"),
        (AT_ZERO, "median(p)", "0"),
        (AT_ZERO, "next(x)", "Mixture(4/5: {0}, 1/5: BetaBinomial(3, 1, 4))"),
        (("a, b ~ Mixture(1/2: 0, 1/2: Normal(0, 1))", {}), "P(a*b >= 0)", "7/8"),
        (("a ~ Exponential(1); b ~ Exponential(2)", {}), "min(a, b)", "Gamma(1, 3)"),
        (("x ~ Normal(0, 1)", {}), "x^2", "Gamma(1/2, 1/2)"),
        (("u ~ Uniform(0, 1)", {}), "floor(3u)", "{0: 1/3, 1: 1/3, 2: 1/3}"),
        (("t ~ Beta(5, 3)", {}), "estimate(t, a, t log(t/a) + (1 - t) log((1 - t)/(1 - a)))", "5/8"),
        (("x ~ Normal(0, 1)", {}), "E[sin(x)]", "0"),
        (("p ~ Beta(2, 3)", {}), "P(logit(p) > 0)", "5/16"),
        (("x ~ Binomial(2, 1/2)", {}), "E[1/x | x > 0]", "5/6"),
        (("σ² ~ InverseGamma(2, 2); x | σ² ~ Normal(0, σ²)", {"x": [1, 2]}), "σ²", "InverseGamma(3, 9/2)"),
        (("N ~ Poisson(3); x ~ Binomial(N, 1)", {"x": 2}), "E[N]", "2"),
        (("a ~ Gamma(1, 1); x ~ Beta(a, 1)", {"x": [1, 1]}), "a", "Gamma(3, 1)"),
        (
            ("p ~ Uniform(0, 1); x ~ Multinomial(4, [p^2, 2p(1 - p), (1 - p)^2])", {"x": [1, 2, 1]}),
            "E[next(x)][2]",
            "20/11",
        ),
    ],
)
def test_exact(problem, question, expected):
    assert str(ask(problem, question).result) == expected


def test_eight_groups_with_an_unknown_spread():
    effects, errors = [28, 8, -3, 7, -1, 1, 18, 12], [15, 10, 16, 11, 9, 11, 10, 18]
    lines = [f"t{j} ~ Normal(mu, sd = tau); y{j} ~ Normal(t{j}, sd = {s})" for j, s in enumerate(errors)]
    model = "; ".join(["mu ~ density(1, -oo, oo); tau ~ Uniform(0, 20)", *lines])

    def weight_and_mean(tau):
        precisions = [1 / (s**2 + tau**2) for s in errors]
        mean = mp.fdot(precisions, effects) / mp.fsum(precisions)
        misfit = mp.fdot(precisions, [(y - mean) ** 2 for y in effects])
        return mp.sqrt(mp.fprod(precisions) / mp.fsum(precisions)) * mp.exp(-misfit / 2) * 1e9, mean

    expected = mp.quad(lambda t: mp.fprod(weight_and_mean(t)), [0, 20]) / mp.quad(
        lambda t: weight_and_mean(t)[0], [0, 20]
    )
    assert float(ask((model, {f"y{j}": y for j, y in enumerate(effects)}), "E[mu]").result) == approx(
        float(expected)
    )


def test_a_transformed_variable_keeps_its_range():
    assert ask(COIN, "t^2").result.support() == (0, 1)
    assert ask(("t ~ Uniform(1, 4)", {}), "sqrt(t)").result.support() == (1, 2)


def test_conditions_on_constants_are_stated():
    found = ask(("v ~ InverseGamma(a, b)", {}), "E[v]")
    assert list(map(sb.pretty, found.conditions)) == ["a > 1"]
    assert "provided that a > 1" in found.text()


@pytest.mark.parametrize(
    ("model", "question", "value"),
    [
        (
            "x ~ density(x^(1/3) * sqrt(1 - x), 0, 1)",
            "pdf(x, 1/2)",
            lambda: 2 ** (-mp.mpf(5) / 6) / mp.beta(mp.mpf(4) / 3, 1.5),
        ),
        ("x ~ Uniform(0, 1)", "E[sqrt(1 - x) * log(1 - x)]", lambda: -mp.mpf(4) / 9),
        ("x ~ Normal(0, 1/2)", "P(abs(x) > 30)", lambda: mp.erfc(30)),
        ("x ~ Gamma(3, 1)", "P(x < 10^-40)", lambda: mp.gammainc(3, 0, mp.mpf(10) ** -40, regularized=True)),
        (
            "x ~ density(exp(-x^4 + x), -oo, oo)",
            "pdf(x, 0)",
            lambda: 1 / mp.quad(lambda x: mp.exp(x - x**4), [-6, 0, 6]),
        ),
        (
            "x ~ density(exp(sin(x))/sqrt(x), 0, 1)",
            "pdf(x, 1)",
            lambda: mp.exp(mp.sin(1)) / mp.quad(lambda u: 2 * mp.exp(mp.sin(u**2)), [0, 1]),
        ),
        ("k ~ mass(exp(-k^2), 0, oo)", "P(k = 0)", lambda: 2 / (1 + mp.jtheta(3, 0, mp.exp(-1)))),
        ("k ~ density(1/gamma(k), 0, oo)", "mode(k)", lambda: mp.findroot(mp.digamma, 1.5)),
        ("x ~ Beta(5, 2)", "median(x)", lambda: mp.findroot(lambda m: 6 * m**5 - 5 * m**6 - 0.5, 0.7)),
    ],
)
def test_forty_digits_are_right(model, question, value):
    with mp.workdps(60):
        assert mp.almosteq(
            mp.mpf(str(sp.N(ask((model, {}), question).result, 40))), value(), mp.mpf(10) ** -38, 0
        )


def test_a_divergent_mean_is_no_number():
    with pytest.raises(sb.DivergenceError):
        ask(("t ~ Uniform(0, 1)", {}), "E[t^2/(1 - t)]")


def test_decimals_are_rounded_correctly():
    near_a_tie = sp.Rational(1234565, 10**7) - sp.exp(-200)
    assert (sb.decimal(near_a_tie), sb.decimal(near_a_tie + 2 * sp.exp(-200))) == ("0.123456", "0.123457")


def test_a_window_loss_has_equal_density_at_its_ends():
    a = float(ask(COIN, "estimate(t, a, piecewise(abs(a - t) > 0.1: 1, otherwise: 0))").result)
    assert (a - 0.1) ** 4 * (1.1 - a) ** 2 == approx((a + 0.1) ** 4 * (0.9 - a) ** 2)


@pytest.mark.parametrize(
    "question",
    ["t", "E[t]", "Var[t]", "evidence()", "hdi(t, 0.9)", "mode(t)", "pdf(t, 0.3)", "P(next(x) = 1)"],
)
def test_recomputation_agrees_and_can_disagree(question):
    found = ask(COIN, question)
    assert recompute(found).agrees
    other = ask((COIN[0], {"x": [1, 0, 1, 1, 0]}), question)
    found.source = replace(found.source, result=other.result)
    assert recompute(found).agrees is False


def test_it_works_in_a_thread():
    found = []
    thread = threading.Thread(target=lambda: found.append(ask(COIN, "E[t]").result))
    thread.start()
    thread.join()
    assert found == [sp.Rational(5, 8)]


def test_a_parent_with_no_draws_constrains_nothing():
    model = sb.Model.from_text("a ~ Gamma(2, 1); x ~ Bernoulli(a); b ~ Beta(1, 3)")
    assert model.observe({"a": []}).ask("E[b]").result == sp.Rational(1, 4)


def test_membership_in_plain_text():
    found = sb.Model.from_text("x ~ Poisson(2)").observe().ask("P(x in {1, 2})").result
    assert found == 4 * sp.exp(-2)


def test_data_from_one_sheet_of_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for name, count in (("old", 7), ("new", 3)):
        sheet = book.create_sheet(name)
        sheet.append(["y"])
        sheet.append([count])
    book.save(tmp_path / "d.xlsx")
    text = 'model = "r ~ Gamma(1, 1); y ~ Poisson(r)"\ndata.y = { file = "d.xlsx", sheet = "new" }'
    assert sb.Problem.from_toml(text, tmp_path).solve()["r"].result == sb.Gamma(4, 2)


def test_a_chain_of_600_states_is_summed_and_shown():
    lines = [f"s{k + 1} | s{k} = {was} ~ Bernoulli({1 + was}/4)" for k in range(600) for was in (0, 1)]
    model, left = "\n".join(["s0 ~ Bernoulli(1/2)", *lines]), sp.Rational(1, 4) ** 600  # p ↦ (1 + p)/4
    assert ask((model, {}), "P(s600 = 1)").result == (2 + left) / 6
    answer = ask((model, {"s600": 1}), "P(s0 = 1)")
    assert answer.result == (1 + 2 * left) / (2 + left)
    assert "∑_(s₁, s₂, s₃, …, s₅₉₈, s₅₉₉)" in answer.text()


def test_components_are_in_the_order_of_their_numbers():
    answer = ask((f"p ~ Dirichlet({', '.join('1' * 11)}); x ~ Multinomial(5, p)", {}), "family(x)")
    assert [str(g) for g in answer.result.g] == [f"x[{k}]" for k in range(1, 12)]
    assert "x₈! x₉! x₁₀! x₁₁!" in " ".join(answer.text().split())


@pytest.mark.parametrize("inner", ["t", "1 - 2*t"])
def test_a_laplace_sample_is_cut_at_its_draws(inner):
    draws = [-1.5, 0.2, 0.2, 0.7, 1.1, 2.5, 3, 4.4, 9]
    place = sp.lambdify(sp.Symbol("t"), inner, "mpmath")
    corners = sorted({-2, 4, *(t for x in draws for t in (x, (1 - x) / 2) if -2 < t < 4)})
    total, first = (
        mp.quad(lambda t, k=k: t**k * mp.exp(-sum(abs(x - place(t)) for x in draws) / 2), corners)
        for k in (0, 1)
    )
    answer = ask((f"t ~ Uniform(-2, 4); x ~ Laplace({inner}, 2)", {"x": draws}), "E[t]")
    assert float(answer.result) == approx(float(first / total))


@pytest.mark.parametrize(
    ("model", "data", "line"),
    [
        ("h ~ {0.3, 0.6}; x ~ Binomial(4, h)", 3, "h = 0.3) = C(4, 3) (3/10)³ (1 − 3/10)^(4 − 3)"),
        ("h ~ {0.3, 0.6}; x ~ Bernoulli(h)", [1, 0, 1, 1], "h = 0.6) = (3/5)³ · 2/5"),
        ("h ~ {4, 6, 8, 12, 20}; x ~ DiscreteUniform(1, h)", [3, 5], "= 1/h²    for h ≥ 5, and otherwise 0"),
        ("h ~ {5, 7}; x ~ Normal(h, 4)", 6, "h = 5) = exp(−(6 − 5)²/(2 · 4))/√"),
        (
            "h ~ {A, B}; x | h = A ~ {r: 3, b: 7}; x | h = B ~ {r, b}",
            {"counts": {"r": 8, "b": 4}},
            "12!/(8! · 4!) · (3/10)⁸",
        ),
    ],
)
def test_a_bayes_table_shows_where_its_likelihoods_come_from(model, data, line):
    assert line in ask((model, {"x": data}), "h").text()


@pytest.mark.parametrize(
    ("model", "data", "density"),
    [
        (
            "t ~ Beta(4, 4); y ~ Binomial(10, t)",
            "< 3",
            lambda t: (t - t * t) ** 3 * stats.binom.cdf(2, 10, t),
        ),
        (
            "t ~ Beta(2, 2); y ~ Binomial(300, t)",
            "> 200",
            lambda t: (t - t * t) * stats.binom.sf(200, 300, t),
        ),
        ("t ~ Gamma(2, 4); y ~ Poisson(t)", ">= 3", lambda t: t * mp.exp(-4 * t) * stats.poisson.sf(2, t)),
        (
            "t ~ Gamma(2, 20); y ~ Poisson(t)",
            ">= 12",
            lambda t: t * mp.exp(-20 * t) * stats.poisson.sf(11, t),
        ),
    ],
)
def test_the_mode_after_a_censored_count(model, data, density):
    peak = max(range(1, 1000), key=lambda k: density(k / 1000)) / 1000
    assert float(ask((model, {"y": data}), "mode(t)").result) == approx(peak, abs=1e-3)


POLL = "p ~ Dirichlet(728, 584, 138)", {}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("P(p[1] > p[2])", stats.beta.sf(1 / 2, 728, 584)),
        ("P(p[1] < 1.2 p[2])", stats.betaprime.cdf(1.2, 728, 584)),
        ("P(p[1] + p[3] > 0.6)", stats.beta.cdf(0.4, 584, 866)),
        ("P(p[3] > p[1]/10 + p[2]/10)", stats.beta.sf(1 / 11, 138, 1312)),
        ("median(p[1]/p[2])", stats.betaprime.median(728, 584)),
        ("cdf(p[1]/(p[1] + p[3]), 0.84)", stats.beta.cdf(0.84, 728, 138)),
        ("Var[p[1] - p[2]]", [1, -1, 0] @ stats.dirichlet.cov([728, 584, 138]) @ [1, -1, 0]),
    ],
)
def test_shares_are_compared_and_pooled(question, expected):
    assert float(ask(POLL, question).result) == approx(expected)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("X | X + Y = n", "Binomial(n, a/(a + b))"),
        ("E[X/n | X + Y = n]", "a/(a + b)"),
        ("P(X = k)", "a^k exp(-a)/k!"),
        ("P(X = k - 1)", "a^(k - 1) exp(-a)/(k - 1)!"),
    ],
)
def test_a_new_constant_that_a_count_equals_is_said_to_be_whole(question, expected):
    answer = ask(("X ~ Poisson(a); Y ~ Poisson(b)", {}), question)
    assert sb.check(answer, expected).verdict == "correct"
    assert ", for whole " in answer.text().splitlines()[0]


def test_a_condition_stands_in_bayes_rule():
    assert "p(X) p(Y) I(X + Y = 4)" in ask(("X ~ Poisson(2); Y ~ Poisson(3)", {}), "X | X + Y = 4").text()


def test_a_point_mass_keeps_its_weight_in_the_working():
    steps = ask(SPIKE, "t").steps
    assert not any(step.rule == "drop-constants" for step in steps)
    (table,) = (step for step in steps if step.rule == "point-masses")
    assert [row[1] for row in table.rows] == [sp.Rational(1, 2**10), sp.Rational(1, 110)]


def test_a_part_that_an_earlier_one_worked_out_still_gives_its_answer():
    problem = sb.Problem.from_toml('model = "a, b ~ Beta(6, 4)"\n[ask]\na = "Var[a b]"\nb = "E[a b]"')
    assert "= 9/25" in sb.document(problem, format="text").partition("(b) Mean")[2]


def test_a_label_may_start_with_a_word_of_logic():
    assert ask(("h ~ {spam, not_spam, or_gate}", {}), "P(not h = not_spam)").result == sp.Rational(2, 3)


def test_a_lone_censored_value_is_stated_as_its_range():
    problem = sb.Problem.from_toml('model = "t ~ Beta(4, 4); y ~ Binomial(10, t)"\n[data]\ny = "< 3"')
    assert "Data: y < 3." in sb.document(problem, format="text")


@pytest.mark.parametrize(
    ("model", "question", "expected"),
    [
        ("x ~ Uniform(0, 1); y ~ Uniform(0, x)", "Corr[x, y]", sp.sqrt(21) / 7),
        ("x ~ Normal(0, 1); y ~ Normal(-2x, 5)", "corr(x, y)", -sp.Rational(2, 3)),
        ("d ~ Bernoulli(0.01); t ~ Bernoulli(0.05 + 0.9d)", "odds(d = 1 | t = 1)", sp.Rational(19, 99)),
        ("d ~ Bernoulli(0.01)", "odds(d < 2)", sp.oo),
    ],
)
def test_correlation_and_odds(model, question, expected):
    assert ask((model, {}), question).result == expected


@pytest.mark.parametrize(
    ("model", "question", "ending"),
    [
        ("s ~ HalfCauchy(1); x ~ Normal(0, s^2)", "mode(s)", "0 < s < 1)"),
        ("s ~ HalfCauchy(1); x ~ Normal(0, s^2)", "median(s)", "0 < u < ∞)"),
        ("s ~ Gamma(2, 1); x ~ Weibull(s, 1)", "mode(s)", "49/25 < s < 197/100)"),
    ],
)
def test_a_root_is_printed_with_a_plain_range(model, question, ending):
    assert sb.pretty(ask((model, {"x": [0.5, 1.5, 0.9]}), question).result).endswith(ending)
