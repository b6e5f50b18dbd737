"""Each wrong answer here was worked out by making the mistake on paper."""

import pytest

import symbayes as sb

URNS = "urn ~ {H1: 1, H2: 3}; ball | urn = H1 ~ {red: 3, blue: 7}; ball | urn = H2 ~ {red: 6, blue: 4}"
COUNTS = "ball = { counts = { red = 2, blue = 1 } }"
TEST = "ill ~ Bernoulli(0.001); test | ill = 1 ~ Bernoulli(0.99); test | ill = 0 ~ Bernoulli(0.05)"
COIN = ("theta ~ Beta(3, 2); z ~ Binomial(6, theta)", "z = 4")
NORMAL = ("theta ~ Normal(5, 4); x ~ Normal(theta, 9)", "x = [6, 10]")
RATE = ("theta ~ Gamma(2, 3); y ~ Poisson(theta)", "y = [3, 1, 5]")

CASES = {
    (URNS, COUNTS, "P(urn = H1)"): {
        "48/55": "other-hypothesis",
        "0.873": "other-hypothesis",
        "0.189": "likelihood-as-posterior",
        "0.3^2 * 0.7": "likelihood-as-posterior",
        "0.04725": "not-normalised",
        "0.3^2 * 0.7/4": "not-normalised",
        "7/23": "prior-ignored",
        "25%": "data-ignored",
        "7/48": "odds-for-probability",
        "12.7": "percent-sign-missing",
        "0.1": "too-few-digits",
        "17/40": None,
    },
    (URNS, COUNTS, "urn"): {
        "H1: 48/55, H2: 7/55": "other-hypothesis",
        "(0.189, 0.432)": "likelihood-as-posterior",
        "H1: 0.04725, H2: 0.324": "not-normalised",
        "(0.30, 0.70)": "prior-ignored",
    },
    (URNS, COUNTS, "evidence()"): {"0.12375": "coefficient-dropped"},
    (URNS, COUNTS, "bayes_factor(urn = H1, urn = H2)"): {"16/7": "ratio-inverted"},
    (TEST, "", "P(ill = 1 | test = 1)"): {
        "0.99": "likelihood-as-posterior",
        "0.00099": "not-normalised",
        "0.001": "data-ignored",
        "95.2%": "prior-ignored",
        "0": "too-few-digits",
    },
    (*COIN, "theta"): {
        "Beta(6, 3)": "exponents-as-parameters",
        "Beta(5, 3)": "prior-ignored",
        "105 t^4 (1-t)^2": "prior-ignored",
        "Beta(3, 2)": "data-ignored",
        "Beta(4, 7)": "parameters-swapped",
        "Beta(5, 6)": "successes-and-failures-swapped",
        "Beta(7, 8)": "trials-for-failures",
        "θ^6 (1-θ)^3": "not-normalised",
        "15 θ^4 (1-θ)^2": "likelihood-as-posterior",
        "Beta(9, 9)": None,
    },
    (*COIN, "E[theta]"): {"2/3": "mode-for-mean", "5/8": "prior-ignored", "7/15": "trials-for-failures"},
    (*COIN, "mode(theta)"): {"7/11": "mean-for-mode"},
    (*COIN, "Var[theta]"): {"14/33": "second-moment-for-variance", "0.139": "sd-for-variance"},
    (*COIN, "P(theta > 1/2)"): {"11/64": "complement"},
    (*COIN, "P(next(z) = 6)"): {"(7/11)^6": "plug-in", "0.0878": "plug-in"},
    (*COIN, "next(z)"): {"Binomial(6, 7/11)": "plug-in", "BetaBinomial(6, 3, 2)": "data-ignored"},
    (*NORMAL, "theta"): {
        "N(109/17, 17/36)": "precision-for-variance",
        "N(164/22, 1/22)": "precision-for-variance",
        "N(6.41, 1.455)": "sd-for-variance",
        "N(661/113, 1296/113)": "sd-for-variance",
        "N(661/113, 36/sqrt(113))": "sd-for-variance",
        "N(8, 9/2)": "prior-ignored",
        "N(77/13, 36/13)": "one-observation",
    },
    (*NORMAL, "next(x)"): {"N(109/17, 9)": "plug-in", "N(109/17, 36/17)": "posterior-for-predictive"},
    (*RATE, "theta"): {
        "Gamma(11, 1/6)": "scale-for-rate",
        "Gamma(11, 10/3)": "scale-for-rate",
        "Gamma(11, 0.3)": "scale-for-rate",
        "Gamma(10, 6)": "exponents-as-parameters",
        "Gamma(10, 3)": "prior-ignored",
    },
    (*RATE, "E[theta]"): {"66": "scale-for-rate", "5/3": "mode-for-mean", "3": "maximum-likelihood"},
    (*RATE, "P(next(y) = 0)"): {"exp(-11/6)": "plug-in", "e^{-3}": "plug-in"},
    ("theta ~ Beta(a, b); z ~ Binomial(n, theta)", "z = 'k'", "E[theta]"): {
        "(a+k-1)/(a+b+n-2)": "mode-for-mean",
        "a/(a+b)": "data-ignored",
        "(k+1)/(n+2)": "prior-ignored",
    },
    ("c ~ {A: 1, B: 3}; x | c = A ~ N(1, 2); x | c = B ~ N(4, 2)", "", "boundary(c = A, c = B)"): {
        "x = 2.5": "prior-ignored",
    },
}


@pytest.mark.parametrize(("model", "data", "question"), CASES)
def test_mistakes_are_named(model, data, question):
    key = sb.Problem.from_toml(f"model = '{model}'\n[data]\n{data}\n[ask]\nq = '{question}'").answer("q")
    found = {answer: sb.check(key, answer) for answer in CASES[model, data, question]}
    assert {check.verdict for check in found.values()} == {"incorrect"}
    assert {answer: check.mistake for answer, check in found.items()} == CASES[model, data, question]


def test_feedback_gives_the_other_mistakes_that_fit():
    key = sb.Model.from_text(COIN[0]).observe({"z": 4}).ask("E[theta]")
    assert "also fits: exponents-as-parameters" in sb.check(key, "2/3").feedback


def test_every_mistake_has_a_hint():
    assert len({mistake.hint for mistake in sb.Mistake}) == len(sb.Mistake)
