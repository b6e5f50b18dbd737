"""Checking one answer."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import numpy as np
import pytest
import sympy as sp
from click.testing import CliRunner

import symbayes as sb
from symbayes.check.reading import lists, numerals, phrases, wrappers
from symbayes.check.reading.rules import Rule
from symbayes.cli import main
from symbayes.notation.plain import plain

QUIZ = str(Path(__file__).parents[1] / "docs/grading/quiz.toml")


def pairs():
    key = None
    for path in sorted(Path(__file__).with_name("answers").glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            verdict, _, text = line.partition(" ")
            key = text if verdict == "=" else key
            if verdict not in ("", "#", "="):
                yield key, text.replace("⏎", "\n"), verdict


def ask(model, data, question, extra=""):
    return sb.Problem.from_toml(
        f"model = '{model}'\n[data]\n{data}\n[ask]\nq = '{question}'\n{extra}"
    ).answer("q")


@pytest.mark.parametrize(("expected", "answer", "verdict"), list(pairs()))
def test_pairs(expected, answer, verdict):
    found = sb.check(expected, answer)
    assert found.verdict == verdict
    assert found.feedback.startswith(verdict.capitalize())


RULES = [
    rule
    for module in (wrappers, phrases, lists, numerals)
    for table in vars(module).values()
    if isinstance(table, list | dict)
    for rule in table
    if isinstance(rule, Rule)
]


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.example)
def test_each_rule_applies_to_its_example(rule):
    assert rule.applied(rule.example) != rule.example


def test_check_is_still_a_function_once_its_package_is_imported():
    import symbayes.check.grading  # noqa: F401

    assert sb.check("1/2", "0.5").verdict == "correct"


def test_grounds_and_witness():
    assert sb.check("1/30", r"\int_0^1 x^4 (1-x) dx").grounds == "proved"
    assert sb.check(r"\ln 6", r"\ln 2 + \ln 3").grounds == "sampled"
    found = sb.check("n/N", "N/n")
    assert (found.witness.where, found.witness.left, found.witness.right) == (
        "at N = 2, n = 3",
        "1.5",
        "0.666667",
    )
    assert sb.check("9/58", "15.5").witness.right == "15.5"
    assert "taken to be positive" in found.feedback
    assert "1.5" not in found.hint


def test_unreadable_points_at_the_character():
    assert sb.check("1", r"Answer: $1 + \frac{2}{3} @ 4$").column == 25


@pytest.mark.parametrize(
    ("options", "verdict"),
    [
        ({}, "rounded"),
        ({"digits": 3}, "rounded"),
        ({"digits": 4}, "incorrect"),
        ({"exact": True}, "incorrect"),
    ],
)
def test_more_digits_can_be_demanded(options, verdict):
    found = sb.check("7/12", "0.583", **options)
    assert (found.verdict, found.mistake) == (verdict, None if verdict == "rounded" else "too-few-digits")


def test_a_question_can_demand_digits():
    question = sb.Problem.load(QUIZ).answer("c")
    assert [sb.check(question, answer).verdict for answer in ("0.23", "0.231")] == ["incorrect", "rounded"]


def test_cases_that_sympy_cannot_order_are_an_error():
    with pytest.raises(sb.NotationError):
        sb.check(r"\begin{cases} x & 0x < 1 \\ 0 & 0 < x < y \end{cases}", "1")


def test_values_from_python():
    x = sp.Symbol("x")
    assert sb.check(sp.Rational(7, 12), 7 / 12).verdict == "rounded"
    assert sb.check("3/10", 0.1 + 0.2).verdict == "correct"
    assert sb.check("(7/10, 7/12)", np.array([0.7, 7 / 12], dtype=np.float32)).verdict == "rounded"
    assert sb.check(0.583, "7/12").verdict == "undecided"
    assert sb.check(sp.sqrt(x**2), x).verdict == "correct"
    assert sb.check(sp.Abs(sp.Symbol("x", real=True)), "x").verdict == "incorrect"
    assert sb.check(sb.Beta(1, 1), sb.Uniform(0, 1)).verdict == "correct"
    assert sb.check({"red": sp.S.Half, "blue": sp.S.Half}, {"blue": 0.5, "red": 0.5}).verdict == "correct"
    assert sb.check([1, 2], (1, 2)).verdict == "correct"
    assert sb.check("1", None).verdict == "unreadable"


@pytest.mark.parametrize("expected", ["1/2π", "1,000", "7/12 +", "", "1/2 = 1/3", "7/12 or 5/12"])
def test_a_bad_key_is_an_error(expected):
    with pytest.raises(sb.SymbayesError):
        sb.check(expected, "1")


CLASSES = "c ~ {A: 1, B: 3}; x | c = A ~ Normal(1, 2); x | c = B ~ Normal(4, 2)"
COIN = "theta ~ Beta(a, b); z ~ Binomial(n, theta)"


@pytest.mark.parametrize(
    ("problem", "verdicts"),
    [
        (
            (CLASSES, "", "discriminant(c = A)"),
            {
                "x/2 - 1/4 + ln(1/4)": "correct",
                r"\delta_A(x) = -\frac{(x-1)^2}{4} - \ln 4": "correct",
                "-(x-1)^2/4 - ln(4 pi)/2 + ln(0.25)": "correct",
                "0.5x - 1.636": "rounded",
                "x/2 - 1/4": "incorrect",
                "2x - 4 + ln(3/4)": "incorrect",
                "x^2": "incorrect",
            },
        ),
        (
            (CLASSES, "", "boundary(c = A, c = B)"),
            {
                "x = 5/2 - (2/3) ln 3": "correct",
                "6x + 4 ln 3 = 15": "correct",
                "x ≈ 1.77": "rounded",
                "x = 5/2": "incorrect",
            },
        ),
        (
            ("c ~ {A, B}; x | c = A ~ Normal(0, 1); x | c = B ~ Normal(0, 4)", "", "boundary(c = A, c = B)"),
            {
                r"x = \pm\sqrt{8\ln(2)/3}": "correct",
                "3x^2 = 8 ln 2": "correct",
                "x = 1.36 or x = -1.36": "rounded",
                "x = 1.36": "incorrect",
            },
        ),
        (
            ("theta ~ Gamma(1, 1); x ~ Poisson(theta)", "", "family(x)"),
            {
                "f = 1/x!, phi = (ln theta, theta), g = (x, -1)": "correct",
                r"f(x) = 2/x!, \phi(\theta) = (2\ln\theta, -\theta - \ln 2), g(x) = (x/2, 1)": "correct",
                "f = 1, phi = (ln theta, theta), g = (x, -1)": "incorrect",
                "f = theta^x e^(-theta)/x!, phi = 0, g = 0": "incorrect",
            },
        ),
        (
            (COIN, "z = 'k'", "E[theta]"),
            {
                "(a + k)/(a + b + n)": "correct",
                "(a + |k|)/(a + b + k + |n - k|)": "correct",
                "E[theta]": "unreadable",
                "theta": "incorrect",
            },
        ),
        (
            ("mu ~ Normal(m, 1); x ~ Normal(mu, 1)", "x = 0", "E[mu]"),
            {"m/2": "correct", "(m + x)/2": "correct", "|m|/2": "incorrect"},
        ),
        (
            ("mu ~ Normal(0, 2); x ~ Normal(mu, 2)", "x = 2", "mu", "[conventions]\nnormal = 'sd'"),
            {
                "N(1, sqrt(2))": "correct",
                "N(1, 1.41)": "rounded",
                "N(1, variance = 2)": "correct",
                "N(1, 2)": "incorrect",
            },
        ),
        (
            ("mu ~ Normal(0, 1); x ~ Normal(mu, 1)", "x = 2", "next(x)"),
            {"N(1, 3/2)": "correct", "exp(-(x-1)^2/3)/sqrt(3pi)": "correct"},
        ),
        (
            ("mu ~ Normal(0, 1); x ~ Normal(mu, 1)", "x = 2", "interval(mu, 0.95)"),
            {r"1 \pm \Phi^{-1}(0.975)/\sqrt{2}": "correct", "[-0.39, 2.39]": "rounded"},
        ),
        (
            ("urn ~ {H1, H2}; x | urn = H1 ~ Bernoulli(0.2); x | urn = H2 ~ Bernoulli(0.6)", "x = 1", "urn"),
            {
                "P(urn = H2 | x) = 3/4, P(urn = H1 | x) = 1/4": "correct",
                "(0.25, 0.75)": "correct",
                "H1: 1/4": "undecided",
                "H1: 3/4": "incorrect",
            },
        ),
        (
            (
                "urn ~ {H1, H2}; x | urn = H1 ~ Bernoulli(0.2); x | urn = H2 ~ Bernoulli(0.6)",
                "x = 1",
                "mode(urn)",
            ),
            {"H_2": "correct", "urn = H₂": "correct", "H1": "incorrect", "urn 2": "unreadable"},
        ),
    ],
)
def test_against_a_problem(problem, verdicts):
    question = ask(*problem)
    assert {answer: sb.check(question, answer).verdict for answer in verdicts} == verdicts


def random_formula(random, depth):
    if not depth:
        symbols = sp.symbols("a n theta mu_0 lambda N", positive=True)
        return random.choice([*symbols, sp.Rational(random.randint(1, 30), random.randint(1, 9)), sp.pi])
    a, b = random_formula(random, depth - 1), random_formula(random, random.randrange(depth))
    makers = [
        lambda: a + b,
        lambda: a * b,
        lambda: a / b,
        lambda: a ** random.choice([2, -1, sp.S.Half, sp.Rational(2, 3)]),
        lambda: sp.exp(-a / 7),
        lambda: sp.log(1 + a),
        lambda: sp.gamma(a) if a.is_Symbol else a + 1,
        lambda: sp.beta(a, b) if a.is_Symbol else a * 2,
    ]
    return random.choice(makers)()


@pytest.mark.parametrize("printer", [plain, sb.pretty, sb.latex])
def test_what_is_printed_reads_back_and_a_perturbed_value_does_not(printer):
    random = Random(printer.__name__)
    for _ in range(60):
        value = random_formula(random, 3)
        assert sb.check(value, printer(value)).verdict == "correct", printer(value)
        nudge = sp.Rational(1, 10 ** random.randint(1, 35))
        for other in (value * (1 + nudge), value + nudge):
            assert sb.check(value, printer(other)).verdict != "correct", printer(other)


@pytest.mark.parametrize(
    "problem",
    [
        ("theta ~ Jeffreys(); z ~ Binomial(9, theta)", "z = 7", "P(theta > 1/2)"),
        ("theta ~ Uniform(0, 1); z ~ Binomial(5, theta)", "z = 4", "median(theta)"),
        ("theta ~ Mixture(1: Beta(2, 5), 1: Beta(5, 2)); z ~ Binomial(3, theta)", "z = 1", "theta"),
        ("theta ~ Truncated(Normal(0, 4), 0, oo); x ~ Normal(theta, 1)", "x = 1", "theta"),
        ("theta ~ density(1 + theta^3, 0, 2); x ~ Exponential(theta)", "x = 1", "theta"),
        ("n ~ Poisson(4); z ~ Binomial(n, 1/2)", "z = 3", "n"),
        ("theta ~ Gamma(a, b); x ~ Poisson(theta)", "x = { n = 'n' }", "theta"),
        ("theta ~ Gamma(2, 1); x ~ Poisson(theta)", "x = [30, 1]", "P(theta > 9)"),
        ("mu ~ Normal([0, 0], [[2, 1], [1, 2]]); x ~ Normal(mu, [[1, 0], [0, 1]])", "x = [1, 2]", "mu"),
        ("p ~ Dirichlet(1, 2, 3); x ~ Categorical(p)", "x = [1, 1]", "next(x)"),
        (
            "ill ~ Bernoulli(0.2); x ~ Bernoulli(0.1 + 0.8*ill)",
            "",
            "bayes_rule(ill, x, treat: 1 - ill, wait: 3*ill)",
        ),
        ("sides ~ {4, 6}; x ~ DiscreteUniform(1, sides)", "x = 3", "sides"),
        ("mu ~ Normal(0, 1); x ~ Normal(mu, 1)", "", "family(x)"),
        ("mu ~ Normal(0, 1); x ~ Normal(mu, 1)", "", "normaliser(mu)"),
        (
            "c ~ {A, B}; x | c = A ~ N([0, 0], [[1, 0], [0, 1]]); x | c = B ~ N([1, 2], [[2, 0], [0, 1]])",
            "",
            "boundary(c = A, c = B)",
        ),
    ],
)
def test_results_read_back(problem):
    question = ask(*problem)
    for printer in (plain, sb.pretty, sb.latex):
        assert sb.check(question, printer(question.result)).verdict == "correct", printer(question.result)


@pytest.mark.parametrize(
    "answer",
    [
        "9^{9^{9^9}}",
        "(2^{40})!",
        pytest.param("(" * 5000 + "1" + ")" * 5000, id="brackets"),
        pytest.param("1+" * 500_000 + "1", id="megabyte"),
        "e^{e^{e^{e^{10}}}}",
        r"\sum_{k=1}^{10^9} k^k",
        r"\binom{10^9}{5 \cdot 10^8}",
        "[[1,1],[1,1]]^{10^9}",
        "1e999999999",
        r"\sum_{j=1}^{(10^{12} k)!} j",
    ],
)
def test_enormous_answers_are_undecided_in_a_thread(answer):
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(sb.check, "7/12", answer).result().verdict == "undecided"


@pytest.mark.parametrize(
    "answer",
    [
        r"\binom5k 2^{2^{55-k}}",
        r"\int_0^3 x^{10^{12}} dx",
        "mass(3^{10^{12} k}, 0, 3)",
        "Binomial(10^{12}, 1/3)",
    ],
)
def test_a_power_that_could_not_be_interrupted_is_never_begun(answer):
    assert sb.check("Binomial(5, 1/3)", answer).verdict == "undecided"


def test_a_decision_rule():
    model = "ill ~ Bernoulli(0.2); x | ill = 1 ~ {pos: 9, neg: 1}; x | ill = 0 ~ {pos: 1, neg: 9}"
    rule = ask(model, "", "bayes_rule(ill, x, treat: 1 - ill, wait: 3*ill)")
    answers = [plain(rule.result), sb.latex(rule.result), "neg: wait, pos: treat", "pos: wait, neg: treat"]
    assert [sb.check(rule, answer).verdict for answer in answers] == [*["correct"] * 3, "incorrect"]


def test_a_long_key_allows_a_long_answer():
    value = sp.Rational(2, 3) ** 30_000
    assert sb.check(value, plain(value)).verdict == "correct"


def test_assert_answer_raises_without_the_answer_and_writes_nothing():
    script = """
import symbayes as sb
sb.assert_answer("7/12", 0.583)
try:
    sb.assert_answer("Beta(7, 3)", "Beta(6, 2)")
except AssertionError as error:
    print(error)
"""
    run = subprocess.run([sys.executable, "-O", "-c", script], capture_output=True, text=True, check=True)
    assert run.stderr == ""
    assert "exponents-as-parameters" in run.stdout
    assert "7" not in run.stdout


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["-1/2", "-0.5"], 0),
        (["-x", "-2x/2"], 0),
        (["7/12", "0.583", "--exact"], 1),
        (["7/12", "7/"], 1),
        (["7/", "7/12"], 2),
        (["N(0, 2)", "N(0, variance = 4)", "--convention", "normal=sd"], 0),
        ([QUIZ, "70%", "--question", "b", "--format", "json"], 0),
        ([QUIZ, "70%"], 2),
    ],
)
def test_exit_status(arguments, status):
    assert CliRunner().invoke(main, ["check", *arguments], catch_exceptions=False).exit_code == status
