"""Bad problems get an error that names the line and the cause."""

import pytest
import sympy as sp

import symbayes as sb

COIN = "theta ~ Beta(1, 1)\nz ~ Binomial(5, theta)"
URN = "urn ~ {H1, H2}\nball | urn = H1 ~ {red: 1, blue: 1}"

# The model starts on line 2. With m model lines, the data are on line m + 4 and the question on line m + 6.
BAD = [
    (COIN, "z = 6", "theta", 6, "z = 6 is impossible"),
    (COIN, "z = [1, 2.5]", "theta", 6, "z = 5/2 is impossible"),
    (COIN, "z = { n = 2, sum = 11 }", "theta", 6, "impossible"),
    (COIN, "z = { n = 2, sum = 3 }", "evidence()", 8, "need the draws themselves"),
    (COIN, "zz = 1", "theta", 6, "did you mean 'z'"),
    (COIN, "z = { n = 2, meen = 1 }", "theta", 6, "did you mean 'mean'"),
    (COIN, "z = 1", "E[thetta]", 8, "did you mean 'theta'"),
    (COIN, "z = 1", "mediann(theta)", 8, "did you mean 'median'"),
    (COIN, "z = 1", "estimate(theta, square)", 8, "did you mean 'squared'"),
    (COIN, "z = 1", "P(theta > 0.5 | theta > 2)", 8, "probability zero"),
    (COIN, "z = [1, 2]", "E[z]", 8, r"write next\(z\)"),
    (COIN, "z = 0", "E[1/theta]", 8, "does not exist"),
    ("theta ~ Beta(1, 1)\nz ~ Binomial(5, thetta)", "z = 1", "theta", 3, "did you mean 'theta'"),
    ("theta ~ Beta(1, 1)\nz ~ Binomal(5, theta)", "z = 1", "theta", 3, "did you mean 'Binomial'"),
    ("theta ~ Beta(1, -1)\nz ~ Binomial(5, theta)", "z = 1", "theta", 2, "must be positive"),
    ("theta ~ Beta(1, 1\nz ~ Binomial(5, theta)", "z = 1", "theta", 2, "never closed"),
    ("theta ~ Normal(0, 1)\nz ~ Binomial(5, theta)", "z = 1", "theta", 3, "prior gives weight"),
    ("theta ~ Uniform(0, 1)\nz ~ Binomial(5, 1.001*theta)", "z = 1", "theta", 3, "between 0 and 1"),
    ("theta ~ {0.5, 2}\nz ~ Bernoulli(theta)", "z = 1", "theta", 3, "fails at θ = 2"),
    ("n ~ Uniform(1, 9)\nz ~ Binomial(n, 1/2)", "z = 1", "n", 3, "whole number"),
    ("l ~ Gamma(1, 1)\ny ~ Poisson(l*t)", "y = [1, 2]\nt = [1, -1]", "l", 3, "zero or more"),
    ("c ~ {A: 0.3, B: 0.6}", "", "c", 2, "sum to 1, not 9/10"),
    (URN, "", "urn", 3, "no branch for urn = H2"),
    (URN + "\nball | urn = H3 ~ {red}", "", "urn", 4, "no label 'H3'"),
    (URN + "\nball ~ {red}", "", "urn", 4, "both give the law"),
    (URN + "\nball | urn = H2 ~ {red}", 'ball = "rad"', "urn", 7, "did you mean 'red'"),
    ("m ~ Normal(0, 1)\ny | m > 0 ~ Bernoulli(1/2)", "", "m", 3, "no branch for"),
    ("a ~ Normal(b, 1)\nb ~ Normal(a, 1)", "", "a", 2, "circle"),
    ("m ~ Cauchy(0, 1)", "", "E[m]", 7, "does not exist"),
    ("v ~ InverseGamma(2, 1)", "", "Var[v]", 7, "variance of .* does not exist"),
    ("p ~ density(1/(p*(1 - p)), 0, 1)\nz ~ Binomial(5, p)", "z = 5", "E[p]", 2, "posterior is improper"),
    ("m ~ density(1, -oo, oo)\nx ~ Bernoulli(logistic(m))", "x = 1", "E[m]", 2, "posterior is improper"),
    ("m ~ density(1, -oo, oo)\nx ~ Normal(m, 1)", "x = 1", "evidence()", 2, "improper, so the evidence"),
    ("m ~ density(1, -oo, oo)\nx ~ Normal(m, 1)", "x = 1", "prior(P(m > 0))", 2, "prior is improper"),
    ("p ~ density(p - 1/1000, 0, 1)", "", "p", 2, "negative"),
    ("p ~ density((p - 1/3)^2 - 1/10^8, 0, 1)", "", "p", 2, "negative"),
    ("p ~ density(log(p), 0, 1)", "", "p", 2, "negative"),
    ("k ~ mass(3 - k, 0, 5)", "", "k", 2, "negative"),
    ("m ~ Normal(0, 1)\nx ~ Normal(m, 1)", "x = { n = 3 , mean = 1 }", "evidence()", 8, "sample_variance"),
    (
        "a ~ Cauchy(0, 1)\nb ~ Cauchy(0, 1)\ny ~ Bernoulli(logistic(a + 2*b))",
        "y = 1",
        "E[a^2/(1 + a^2)]",
        9,
        "only one unknown",
    ),
    ("x ~ Normal(0, 1)", "", "E[log(x)]", 7, "not a real number"),
    ("x ~ StudentT(2, 0, 1)", "", "E[sinh(x)]", 7, "cannot be certified"),
    ("x ~ Poisson(2)", "", "E[sqrt(x - 1)]", 7, "not a real number"),
    ("x ~ Poisson(2)", "", "E[1/x]", 7, "infinite or undefined"),
    ("x ~ Binomial(2, 1/2)", "", "E[1/x]", 7, "infinite, undefined"),
    ("x ~ Binomial(2, 1/2)", "", "P(1/x > 1)", 7, "no meaning at x = 0"),
    ("a ~ {1/2, 1}\nx ~ Beta(a, a)", "x = 0", "a", 8, "infinite or undefined"),
    (COIN, 'z = "1,200"', "theta", 6, "one number or several"),
    (COIN, "z = { n = 2, sum = 3, max = 1 }", "theta", 6, "no sample has this summary"),
    (COIN, "z = { n = 0, sum = 3 }", "theta", 6, "no sample has this summary"),
    ("a ~ Gamma(1, 1)\nx ~ Beta(a, 1)", "x = { n = 3, sum_of_logs = 0.5 }", "a", 6, "impossible"),
    ("x ~ Mixture(1/2: 0.5, 1/2: Poisson(2))", "", "x", 2, "both counts and fractions"),
    ("a ~ Cauchy(0, 1)\nb ~ Normal(0, 1)", "", "E[a*b]", 8, "does not exist"),
    ("x ~ Mixture(1: sqrt(-1), 2: Pareto(1, 3))", "", "x", 2, "not a real number"),
    (COIN, 'z = ["k", {}]', "theta", 6, "draw 2 of z: expected a number"),
    ("x | k < 1 ~ Poisson(1)\nx | k >= 1 ~ Dirichlet(1, 2)", "x = 1", "x", 3, "values of one kind"),
    ("s ~ Uniform(-1, 2)\ny ~ Normal(0, sd = s)", "y = 1", "s", 3, "a spread must be positive"),
    ("x ~ Normal(0, 9^9^9)", "", "x", 2, "digits"),
]


@pytest.mark.parametrize(("model", "data", "question", "line", "cause"), BAD)
def test_line_and_cause(model, data, question, line, cause):
    text = f'model = """\n{model}\n"""\n[data]\n{data}\n[ask]\na = "{question}"\n'
    with pytest.raises(sb.SymbayesError, match=f"^line {line}: .*{cause}"):
        sb.Problem.from_toml(text).solve()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('modle = "x ~ Beta(1, 1)"', "line 1: .*did you mean 'model'"),
        ('model = "x ~ Beta(1, 1)"\n[conventions]\nnormal = "std"', "line 2: .*did you mean 'sd'"),
        ('model = "x ~ Beta(1, 1)"\n[ask]\na = { qestion = "x" }', "line 3: .*did you mean 'question'"),
        ('model = "\\theta ~ Beta(1, 1)"', "line 1: .*single quotes"),
        ('model = "\\mu ~ Beta(1, 1)"', "line 1: .*single quotes"),
        ('model = "x ~ Beta(1, 1)"\n[data]\nx = 1/2', "line 3: .*go in quotes"),
        ('```toml\nmodel = "x ~ Beta(1, 1)"\n```', "line 1: .*remove the ``` lines"),
        ('model\u00a0= "x ~ Beta(1, 1)"', "line 1: .*no-break space"),
        ('# \u2028\nmodel = "x ~ Beta(1, 1)"\n[data]\n"y" = 1', "line 4: .*does not use"),
        ('[data]\nmodel = "x ~ Beta(1, 1)"', r"must come before \[data\]"),
    ],
)
def test_problem_files(text, cause):
    with pytest.raises(sb.SymbayesError, match=cause):
        sb.Problem.from_toml(text).solve()


def test_a_cell_of_a_data_file_is_named(tmp_path):
    (tmp_path / "d.csv").write_text("id;Height\n1;1,5\n2;tall\n")
    text = 'model = "m ~ Normal(0, 1); x ~ Normal(m, 1)"\n[data]\nx = { file = "d.csv", column = "height" }'
    with pytest.raises(sb.SymbayesError, match=r"(?s)3.*Height.*tall"):
        sb.Problem.from_toml(text, tmp_path).solve()
    (tmp_path / "d.csv").write_text("id;Height\n1;1,5\n2;0,1\n")
    assert str(sb.Problem.from_toml(text, tmp_path).solve()["m"].result) == "Normal(8/15, 1/3)"


t, u = sp.symbols("t u")
PRIOR = sb.Model({t: sb.Beta(2, 2)}).observe()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: sb.Cases(u, [1, 2]), "a dict from values to distributions"),
        (lambda: sb.Cases((t, u), {1: sb.Beta(1, 1)}), "a value for each"),
        (lambda: sb.Model([t]), "a dict from symbols"),
        (lambda: sb.Model.from_text(None), "as text"),
        (lambda: sb.Model({t: sb.Beta(1, 1)}, "sd"), "a dict of conventions"),
        (lambda: sb.Model({t: sb.Beta(1, 1)}).observe({3: 1}), "a variable is a SymPy symbol"),
        (lambda: PRIOR.ask(None), "a question as text"),
        (lambda: PRIOR.bayes_factor(t, t), "needs a condition"),
        (lambda: PRIOR.interval(t, [0.5, 0.9]), "one number"),
        (lambda: PRIOR.estimate(t, (t - u) ** 2, "u"), "a new name for the action"),
        (lambda: sb.Dirichlet(1, 2).marginal(3), "run from 0 to 1"),
        (lambda: sb.Finite(3), "a dict from values to weights"),
        (lambda: sb.Finite([1, 2]).hdi(u), "need numbers"),
        (lambda: sb.Density(t, "t", 0, 1), "the symbol"),
        (lambda: sb.Truncated(1, 0, 1), "a distribution of one number"),
        (lambda: sb.Next(t, 5), "a dict from covariates"),
        (lambda: sb.vector("p", 0), "a name and a size"),
        (lambda: sb.Problem.load(3), "the name of a file"),
        (lambda: sb.ExponentialFamily(1, t, u, x=u, theta={t: sp.Reals}), "a sequence"),
        (lambda: sb.ExponentialFamily(1, [t], [u], x=u, theta=[t]), "a dict from parameters"),
    ],
)
def test_misuse_from_python(call, cause):
    with pytest.raises(sb.SymbayesError, match=cause):
        call()
