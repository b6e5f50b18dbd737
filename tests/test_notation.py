import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

import symbayes as sb
from symbayes.notation.plain import plain
from symbayes.notation.reader import read

theta, lam, n, k, x1 = sp.symbols("theta lambda n k x_1", real=True)


@pytest.mark.parametrize(
    ("value", "spellings"),
    [
        (
            5 * theta**4 * (1 - theta),
            ["5*theta**4*(1-theta)", "5θ⁴(1 − θ)", r"5\theta^{4}\left(1-\theta\right)"],
        ),
        (sp.Rational(3, 8), ["0.375", "０．３７５", "½ × ¾", r"\frac38", r"{3 \over 8}", "37.5%", "3.75e-1"]),
        (sp.Integer(495), [r"\binom{12}{8}", "C(12, 4)", r"{}_{12}C_8", r"{12 \choose 4}", "12!/(8! 4!)"]),
        (lam**k * sp.exp(-lam), ["lambda^k exp(-lambda)", r"\lambda^k e^{-\lambda}", "λᵏ·e^-λ"]),
        (2 * sp.Abs(x1 - n), ["2|x_1 - n|", "2 abs(x₁ − n)"]),
        (-(theta**2), ["-theta^2"]),
        (sp.Integer(512), ["2^3^2"]),
    ],
)
def test_spellings(value, spellings):
    assert [sb.read(text) for text in spellings] == [value] * len(spellings)


def test_any_name_is_a_variable():
    model = sb.Model.from_text(
        "lambda ~ Gamma(beta, S); N ~ Poisson(I*lambda); E ~ Bernoulli(1/2); pi ~ Beta(1, 3)"
    )
    posterior = model.observe({"N": 2})
    assert str(posterior.ask("lambda").result) == "Gamma(beta + 2, I + S)"
    assert posterior.ask("E[E*pi]").result == sp.Rational(1, 8)


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("1 + * 2", 4),
        ("(1 + 2", 0),
        ("1 @ 2", 2),
        (r"2\thta", 1),
        ("0.5.3", 3),
        ("1/2x", 2),
        ("3 + 1/0", 6),
        ("len('abc')", 0),
    ],
)
def test_an_error_points_at_the_character(text, column):
    with pytest.raises(sb.NotationError) as caught:
        sb.read(text)
    assert caught.value.place.column == column
    assert str(caught.value).splitlines()[-1] == " " * (4 + column) + "^"


@pytest.mark.parametrize("text", ["9^9^9^9", "(2^40)!", "(" * 5000 + "1" + ")" * 5000, "1e999999999"])
def test_limits(text):
    with pytest.raises(sb.LimitError):
        sb.read(text)


formulas = st.recursive(
    st.sampled_from([theta, lam, n, x1, sp.pi, sp.Integer(2), sp.Rational(-3, 7)]),
    lambda parts: st.one_of(
        st.tuples(parts, parts).map(lambda pair: pair[0] + pair[1]),
        st.tuples(parts, parts).map(lambda pair: pair[0] * pair[1]),
        st.tuples(parts, parts).map(lambda pair: pair[0] / (1 + pair[1] ** 2)),
        parts.map(lambda part: sp.sqrt(2 + part**2)),
        parts.map(lambda part: sp.exp(-(part**2))),
    ),
    max_leaves=6,
)


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(formulas)
def test_what_is_printed_reads_back(formula):
    point = {theta: sp.Rational(1, 3), lam: sp.Rational(7, 5), n: 2, x1: sp.Rational(-2, 3)}
    for printer in (plain, sb.pretty, sb.latex):
        assert float(sb.read(printer(formula)).subs(point)) == pytest.approx(
            float(formula.subs(point)), abs=1e-12
        )


def test_a_long_integer_is_printed_whole_or_shortened():
    number = sp.Integer(10) ** 5000 + 7
    assert len(plain(number)) == 5001
    assert sb.pretty(number) == "10000000…00000007[5001 digits]"


@pytest.mark.parametrize("exponent", ["^T", "ᵀ", r"^{\top}", r"^{\mathsf{T}}"])
def test_the_exponent_t_transposes(exponent):
    assert read("[[1, 2], [3, 4]]" + exponent) == sp.Matrix([[1, 3], [2, 4]])


@pytest.mark.parametrize("exponent", ["^{-T}", "^(-T)", r"^{-\top}"])
def test_minus_t_inverts_the_transpose(exponent):
    assert 2 * read("[[1, 2], [3, 4]]" + exponent) == sp.Matrix([[-4, 3], [2, -1]])


@pytest.mark.parametrize("exponent", ["^{2T}", "^{T+1}"])
def test_a_formula_in_t_is_no_transpose(exponent):
    with pytest.raises(sb.SymbayesError):
        read("[[1, 2], [3, 4]]" + exponent)


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (3 * 10**50, "3 · 10⁵⁰"),
        (sp.Rational(-(99**203), 203 * 10**406), "−11²⁰³ · 3⁴⁰⁶/(203 · 10⁴⁰⁶)"),
        (sp.Pow(sp.Rational(1, 2**200), sp.Symbol("n")), "(1/2²⁰⁰)ⁿ"),
    ],
)
def test_a_long_number_that_is_a_few_powers_is_shown_whole(number, text):
    assert sb.pretty(sp.S(number)) == text
