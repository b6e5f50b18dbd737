"""What is kept of long working, and where its lines break."""

import json
import re
import unicodedata
from fractions import Fraction

import pytest
import sympy as sp
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import symbayes as sb
from symbayes.cli import main
from symbayes.core.errors import display_width
from symbayes.notation.display import Digits
from symbayes.working import breaking, chains, html, text
from symbayes.working.steps import Chain, Line, Table

X = sp.Symbol("x")
CHANGE_POINT = [
    *[
        "k ~ DiscreteUniform(1, 39)",
        "a, b ~ Gamma(2, 1)",
        "y | t <= k ~ Poisson(a)",
        "y | t > k ~ Poisson(b)",
    ],
    *[f"y = {[4, 5, 3, 4] * 5 + [1, 0, 0, 1] * 5}", f"t = {list(range(1, 41))}"],
]
MIXTURE = [
    "m ~ Mixture(0.3: Normal(172.35, 12.7), 0.5: Normal(160.1, 33.3), 0.2: Normal(181, 9.1))",
    *["x ~ Normal(m, 41.3)", "x = [171.23, 168.91, 175.02]"],
]


def run(*arguments):
    return CliRunner().invoke(main, list(arguments), catch_exceptions=False).stdout


def test_a_change_point_is_brief_and_shows_where_the_weight_is():
    shown = run("derive", *CHANGE_POINT, "-a", "k", "-a", "E[a]", "-a", "P(k > 20)")
    assert len(shown.splitlines()) < 130 and "digits]" not in shown and "decimal\n" not in shown
    assert re.search(r"k \| data ~ \{…,[^}]* 20: 0\.\d{8}…", shown)
    assert re.search(r"Mixture\(…,[^=]*Gamma\(82, 21\)", shown)


def test_json_keeps_a_long_fraction_whole():
    result = json.loads(run("derive", *CHANGE_POINT, "-a", "E[k]", "-f", "json"))["answers"]["a"]["result"]
    assert len(result["text"]) > 1000 and float(Fraction(result["text"])) == pytest.approx(20, abs=1)


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 10**70), st.booleans())
def test_the_digits_of_a_long_fraction_are_its_first(above, is_negative):
    exact = Fraction(above, 2**127 - 1) / (2**61 - 1)
    shown = sb.pretty(sp.Rational(exact.numerator, exact.denominator) * (-1) ** is_negative)
    sign, digits, power = re.fullmatch(r"(−?)([\d.]+)…(?: × 10(.+))?", shown).groups("⁰")
    scale = Fraction(10) ** int(unicodedata.normalize("NFKC", power).replace("−", "-"))
    assert bool(sign) == is_negative
    assert 0 <= exact / scale - Fraction(digits) < Fraction(1, 10 ** len(digits.partition(".")[2]))


def test_a_long_coefficient_keeps_its_sign_and_its_brackets():
    third = sp.Rational(10**50 + 7, 3 * 10**50 + 1)
    assert sb.pretty(1 - third * X / (X + 1)) == "1 − 0.33333333… x/(x + 1)"
    assert sb.pretty(sp.Pow(third * X, X, evaluate=False)) == "(0.33333333… x)^x"


def test_a_mixtures_divisor_is_written_once_and_later_parts_cite_it_rounded():
    first, later = run("derive", *MIXTURE, "-a", "m", "-a", "E[m]").split("(b)")
    assert "    Z = " in first and first.count("/Z:") == 3
    assert "from (a), rounded" in later and "exp" not in later


def test_an_integral_is_done_once():
    shown = run("derive", "a, b ~ Normal(0, 1)", "-a", "a^2 + b^2")
    assert shown.count("B(1/2, 1/2)") == 1


def test_only_the_tightest_bounds_are_stated():
    shown = run("derive", "t ~ Triangular(0, 1/4, 1)", "z ~ Binomial(8, t)", "z = 3", "-a", "cdf(t, c)")
    assert "provided that c > 0 and c ≤ 1/4." in shown


def test_halves_among_decimals_are_decimals():
    shown = run("derive", "m ~ Normal(1/2, 1)", "x ~ Normal(m, 1)", "x = [0.5, 1.1]")
    assert "Normal(1/2, 1)" in shown and "x = (0.5, 1.1)" in shown


def test_cases_stand_one_to_a_row_or_are_in_words():
    cases = sp.Piecewise((X, X < 0), (X**2, X < 1), (1, True))
    assert text.section((), [Line("", (), sp.Symbol("f"), "=", cases)]).splitlines() == [
        "    f = ⎧ x    if x < 0",
        "        ⎨ x²   if x < 1",
        "        ⎩ 1    otherwise",
    ]
    assert text.sentence((cases,)) == "{x if x < 0; x² if x < 1; 1 otherwise}"


def test_a_number_is_not_cut_where_a_formula_could_break():
    total = sp.Add(*(sp.exp(sp.Rational(1050285681089 + k, 485275003)) for k in range(4)))
    shown = text.section((), [Table("", (), ("a", "b"), ((total, total),))])
    assert all(shown.count(str(1050285681089 + k)) == 2 for k in range(4))
    small = sp.Tuple(*[Digits("5.79540e-8")] * 9)
    assert "\n".join(text.paragraph(("About ", small))).count("5.79540 × 10⁻⁸") == 9


@pytest.mark.parametrize("room", range(14, 43))
def test_a_reasons_brackets_never_stand_alone(room):
    value = sp.Add(*(sp.Rational(1000003, k + 2) * X**k for k in range(4)))
    with breaking.on_a_page(room):
        rows = chains.aligned(chains.chain([Line("", (value, " and then ", value), X, "=", X)]))
    assert not re.search(r"\\qquad \\text\{[()]\}( \\\\)?$", rows, re.MULTILINE)


def test_markdown_has_no_command_inside_text():
    shown = run("derive", 'my_urn ~ {"<5% a_b>", "x|y"}', "-f", "markdown")
    assert not re.search(r"\\text(it)?\{[^}]*\\", shown)
    assert r"{\lt}\text{5}{\%}\text{ a}{\_}\text{b}{\gt}" in shown


def test_a_sign_between_words_keeps_its_spaces_in_a_browser():
    assert "<mi></mi>" in html.mathml(r"\displaystyle \text{urn} \mid \text{data}")
    assert "<mi></mi>" not in html.mathml(r"\hat{\text{urn}}")  # where a third child would be an error


@pytest.mark.parametrize("words", ["ベイズ", "괬뜁소", "Müller"])
def test_decomposed_letters_are_no_wider(words):
    assert display_width(unicodedata.normalize("NFD", words)) == display_width(words)


def test_a_long_step_is_quoted_within_the_terminal(tmp_path):
    (tmp_path / "a.md").write_text(
        f"${'+'.join(f'x^{{{k}}}' for k in range(40))} = \\frac{{1-x^{{41}}}}{{1-x}}$"
    )
    quoted = [line for line in run("verify", str(tmp_path / "a.md")).splitlines() if line.startswith(" ")]
    assert quoted and max(map(display_width, quoted)) <= 80


def test_a_table_of_a_dozen_values_is_whole():
    assert "…" not in run("derive", "a, b ~ DiscreteUniform(1, 6)", "-a", "a + b").split("a + b ~")[-1]


def test_an_exact_value_does_not_go_on_from_a_rounded_one():
    chain = Chain(X).then("≈", Digits("0.33"), "decimal").concludes(sp.Rational(1, 3))
    assert [(line.left, line.relation) for line in chain] == [(X, "≈"), (X, "="), (None, "≈")]


def test_a_long_predictive_says_what_it_leaves_out():
    shown = run("derive", "p ~ {0.3, 0.6}", "z ~ Binomial(40, p)", "z = 17", "-a", "next(z)")
    assert "38 more values go the same way." in shown


@pytest.mark.parametrize("form", ["text", "latex"])
def test_a_density_in_pieces_is_written_as_cases(form):
    law = "density(piecewise(x < 1: x*exp(x^3), otherwise: exp(-x^3)), 0, 2)"
    assert "piecewise" not in run("derive", f"x ~ {law}", "y ~ Normal(x, 1)", "y = 1", "-f", form)


def test_a_sum_of_cut_fractions_breaks_and_is_not_scaled_down():
    assert "resizebox" not in run("derive", *CHANGE_POINT, "-a", "P(k > 20)", "-f", "latex")
