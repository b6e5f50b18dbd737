"""Bayes rules and risks, against SciPy's densities, and how they read."""

import numpy as np
import pytest
import sympy as sp
from scipy import integrate, stats

import symbayes as sb
from symbayes.core.errors import IntractableError

N = stats.norm
ZERO_ONE = {"0": [0, 1], "1": [1, 0]}
REJECT = {"yes": [1, 0], "no": [0, 1], "reject": [0.2, 0.2]}
LOSSES = [
    ZERO_ONE,
    REJECT,
    {"treat": [1, 0], "wait": [0, 8]},
    {"yes": [1, 0], "no": [0, 1], "reject": [0.6, 0.6]},  # never taken
    {"bad": [3, 4], "good": [1, 2]},
    {"a": [0, 1], "b": [0, 1], "c": [2, -1]},
]


def model(*laws, prior="{0: 0.75, 1: 0.25}", more="", data=None):
    lines = (f"x | c = {k} ~ {law}" for k, law in enumerate(laws))
    return sb.Model.from_text("\n".join([f"c ~ {prior}", *lines, more])).observe(data)


def ask(posterior, question, losses):
    if losses is ZERO_ONE:
        return posterior.ask(question[:-1] + ", zero_one)")
    return posterior.ask(question, {action: dict(enumerate(own)) for action, own in losses.items()})


def action(rule, **values):
    at = {
        s: sp.sympify(values[s.name.replace("[", "").replace("]", "")], rational=True)
        for s in rule.free_symbols
    }
    return str(rule.subs(at))


def assert_best(chosen, losses, joint):
    costs = {name: np.dot(own, joint) for name, own in losses.items()}
    assert costs[chosen] == pytest.approx(min(costs.values()), rel=1e-9, abs=0)


@pytest.mark.parametrize("losses", LOSSES)
@pytest.mark.parametrize(
    ("laws", "peers"),
    [
        (("Normal(0, 4)", "Normal(3, 4)"), (N(0, 2), N(3, 2))),
        (("Normal(0, 1)", "Normal(1, 4)"), (N(0, 1), N(1, 2))),
        (("Exponential(2)", "Uniform(1, 3)"), (stats.expon(scale=0.5), stats.uniform(1, 2))),
        (("Poisson(2)", "Poisson(5)"), (stats.poisson(2), stats.poisson(5))),
    ],
)
def test_one_feature(laws, peers, losses):
    found, counts = model(*laws), hasattr(peers[0], "pmf")

    def joint(x):
        return [
            p * (peer.pmf if counts else peer.pdf)(x) for p, peer in zip((0.75, 0.25), peers, strict=True)
        ]

    def least(x):
        return min(np.dot(own, joint(x)) for own in losses.values())

    rule = ask(found, "bayes_rule(c, x)", losses)
    for x in range(15) if counts else np.arange(-6.01, 8, 0.37).round(2):
        assert_best(action(rule.result, x=str(x)), losses, joint(x))
    expected = (
        sum(map(least, range(60)))
        if counts
        else integrate.quad(least, -20, 20, points=[0, 1, 3], limit=200)[0]
    )
    risk = ask(found, "bayes_risk(c, x)", losses)
    assert float(risk.result) == pytest.approx(expected, rel=1e-6)
    assert "root(" not in risk.text()


@pytest.mark.parametrize("losses", LOSSES[:3])
@pytest.mark.parametrize(
    ("laws", "peers", "values"),
    [
        (("Normal(0, 1)", "Normal(1, 4)"), (N(0, 1).pdf, N(1, 2).pdf), [-3.1, -0.2, 0.9, 2.5]),
        (("Poisson(1)", "Poisson(3)"), (stats.poisson(1).pmf, stats.poisson(3).pmf), [0, 1, 2, 5]),
        (("Bernoulli(0.1)", "Bernoulli(0.7)"), (stats.bernoulli(0.1).pmf, stats.bernoulli(0.7).pmf), [0, 1]),
        (
            ("{1: 0.5, 2: 0.5}", "{1: 0.2, 5: 0.8}"),
            ({1: 0.5, 2: 0.5, 5: 0}.get, {1: 0.2, 2: 0, 5: 0.8}.get),
            [1, 2, 5],
        ),
    ],
)
def test_two_features(laws, peers, values, losses):
    found = model("Normal(0, 4)", "Normal(3, 4)", more=f"y | c = 0 ~ {laws[0]}\ny | c = 1 ~ {laws[1]}")
    rule = ask(found, "bayes_rule(c, [x, y])", losses)
    assert rule.text()
    for x in np.arange(-4.1, 8, 0.9).round(1):
        for y in values:
            joint = [0.75 * N(0, 2).pdf(x) * peers[0](y), 0.25 * N(3, 2).pdf(x) * peers[1](y)]
            assert_best(action(rule.result, x=str(x), y=str(y)), losses, joint)


def test_three_classes_in_the_plane_with_a_reject_action():
    laws = [([0, 0], [[1, 0], [0, 1]]), ([2, 1], [[2, 1], [1, 2]]), ([-1, 3], [[1, 0], [0, 3]])]
    found = model(*(f"Normal({mean}, {spread})" for mean, spread in laws), prior="{0: 2, 1: 1, 2: 1}")
    losses = {"a": [0, 1, 1], "b": [1, 0, 1], "c": [1, 1, 0], "reject": [0.3] * 3}
    rule, taken = ask(found, "bayes_rule(c, x)", losses).result, set()
    for x in np.random.default_rng(0).normal(1, 2, (40, 2)).round(2):
        joint = [w * stats.multivariate_normal(*law).pdf(x) for w, law in zip((2, 1, 1), laws, strict=True)]
        taken.add(chosen := action(rule, x1=str(x[0]), x2=str(x[1])))
        assert_best(chosen, losses, joint)
    assert taken == set(losses)


def test_the_risk_from_two_features_is_the_bayes_error():
    found = model("Normal(0, 4)", "Normal(3, 4)", prior="{0, 1}", more="y | c ~ Normal(c, 1)")
    assert float(found.ask("bayes_risk(c, [x, y], zero_one)").result) == pytest.approx(
        N.cdf(-(3.25**0.5) / 2)
    )


def test_other_data_move_the_prior():
    found = model("Normal(0, 1)", "Normal(2, 1)", more="y | c ~ Bernoulli(1/4 + c/2)", data={"x": 9, "y": 1})
    assert found.ask("bayes_rule(c, x, zero_one)").result.args[0].cond.rhs == 1


def test_symbolic_means_come_with_their_order():
    rule = model("Normal(m, s^2)", "Normal(n, s^2)", prior="{0, 1}").ask("bayes_rule(c, x, zero_one)")
    assert str(rule.result.args[0].cond.rhs.expand()) == "m/2 + n/2"
    assert "provided that n > m" in rule.text()


@pytest.mark.parametrize("cost", [0.1, 0.4, 0.7, 2])
def test_a_symbolic_cost_of_rejecting(cost):
    rule = model("Normal(0, 1)", "Normal(2, 1)").ask("bayes_rule(c, x, yes: 1 - c, no: c, reject: k)")
    assert not rule.conditions
    for x in np.arange(-2, 5, 0.3).round(1):
        joint = [0.75 * N(0).pdf(x), 0.25 * N(2).pdf(x)]
        assert_best(action(rule.result, x=str(x), k=str(cost)), REJECT | {"reject": [cost] * 2}, joint)


@pytest.mark.parametrize(
    ("laws", "more", "features"),
    [
        (("Uniform(0, 1)", "Uniform(0, 2)"), "y | c ~ Normal(c, 1)", "[x, y]"),
        (("Multinomial(3, [0.5, 0.5])", "Multinomial(4, [0.2, 0.8])"), "", "x"),
        (("Normal(0, 1)", "Normal(1, 1)"), "y ~ Normal(x, 1)", "[x, y]"),
    ],
)
def test_what_is_out_of_reach_is_refused(laws, more, features):
    with pytest.raises(IntractableError):
        model(*laws, more=more).ask(f"bayes_rule(c, {features}, zero_one)")


def test_an_estimate_from_two_variables():
    found = sb.Model.from_text("t ~ Normal(0, 1)\nx ~ Normal(t, 1)\ny ~ Normal(t, 2)").observe()
    assert str(found.ask("bayes_rule(t, [x, y], squared)").result.expand()) == "2*x/5 + y/5"
    assert found.ask("bayes_risk(t, [x, y], squared)").result == sp.Rational(2, 5)


PROBLEM = '''
model = """
theta ~ Beta(a, b)
y ~ Binomial(n, theta)
"""
[ask]
a = "bayes_rule(theta, y, squared)"
b = "risk(theta, y, squared)"
c = "bayes_risk(theta, y, d, theta*(theta - d)^2, rule = y/n)"
d = "decide(stop: 2.5, go: 3 + theta^2)"
'''


@pytest.mark.parametrize("sheet", ["questions", "solutions"])
def test_sheets_say_the_whole_question_in_mathematics(tmp_path, sheet):
    (path := tmp_path / "risk.toml").write_text(PROBLEM)
    text = " ".join(sb.document(path, format="text", sheet=sheet).split())
    assert "(b) Risk of the Bayes rule for θ from y under squared loss" in text
    assert "Bayes risk of the rule δ(y) = y/n for θ from y under the loss L(θ, d) = θ (θ − d)²" in text
    assert "stop 2.5 go θ² + 3" in text
    assert not any(word in text for word in ("y = y", "risk(", "bayes_", "decide(", "theta"))
    if sheet == "solutions":
        assert text.count("p(θ) p(y | θ)") == 1
        assert "δ(y) = (a + y)/(a + b + n) from (a)" in text


@pytest.mark.parametrize("question", ["boundary(c)", "boundary(c, x)"])
def test_two_classes_need_not_be_named(question):
    model = sb.Model.from_text("c ~ Bernoulli(1/2); x ~ Normal(3c, 4)")
    assert sb.pretty(model.observe().ask(question).result) == "x = 3/2"
