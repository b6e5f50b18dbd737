"""The time limit, and the size checks that come before calls too long to interrupt."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import sympy as sp

import symbayes as sb
from symbayes.core.limits import time_limit


def spin(*seconds):
    with time_limit(seconds[0]):
        if seconds[1:]:
            spin(*seconds[1:])
        while True:
            pass


@pytest.mark.parametrize("seconds", [(0.01,), (0.01, 600), (600, 0.01)])
def test_the_first_limit_to_run_out_stops_a_loop_that_never_looks_at_the_clock(seconds):
    with pytest.raises(sb.LimitError, match=r"0\.01 seconds"):
        spin(*seconds)


def test_the_limit_holds_in_another_thread():
    with ThreadPoolExecutor() as pool, pytest.raises(sb.LimitError):
        pool.submit(spin, 0.01).result()


def test_the_limit_holds_under_a_profiler_or_debugger():
    program = (
        "import sys; from symbayes.core.limits import time_limit; sys.setprofile(lambda *event: None)\n"
        "with time_limit(0.01):\n    while True: pass"
    )
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=120)
    assert "LimitError: no answer within" in run.stderr


@pytest.mark.parametrize("mean", [r"\sqrt{5000!+1}", "sqrt(5000!+1)", "(x/(5000!+1))^(2/3)"])
def test_a_root_too_long_to_factor_is_refused(mean):
    with pytest.raises(sb.LimitError, match="root of a number"):
        sb.Model.from_text(f"y ~ Normal({mean}, 1)")


def test_a_long_root_that_comes_out_exactly_is_taken():
    assert sb.read("sqrt((5000!+1)^2)") == sp.factorial(5000) + 1


def test_the_sign_of_a_long_integer_needs_no_primality_test(monkeypatch):
    monkeypatch.setattr("sympy.ntheory.primetest.isprime", pytest.fail)
    for fact in ("negative", "nonnegative", "nonpositive", "nonzero", "extended_nonnegative"):
        for n in (side * (10**50 + 100 * len(fact) + k) for k in range(20) for side in (1, -1)):
            alike = sp.Symbol("n", **{"positive" if n > 0 else "negative": True})
            assert getattr(sb.read(str(n)), f"is_{fact}") == getattr(alike, f"is_{fact}")


@pytest.mark.parametrize(
    ("model", "data", "question", "cause"),
    [
        ("x ~ Gamma(1/2, 5000! + 1)", {}, "pdf(x, 1)", "at most 1,000 digits"),
        ("x ~ Normal(log(5000! + 1), 1)", {}, "P(x > 1)", "at most 1,000 digits"),
        ("v ~ Gamma(1, 1); x ~ Normal(0, v)", {"x": "5000! + 1"}, "v", "at most 1,000 digits"),
        ("x ~ Normal(a^b, 1)", {"a": 10, "b": 10**10}, "x", "1,000,000 digits"),
        ("x ~ Normal(a!, 1)", {"a": 10**8}, "x", "1,000,000 digits"),
        ("k ~ {2, 3}; x ~ Bernoulli(1/k^(10^(10*k)))", {"x": 1}, "k", "1,000,000 digits"),
        ("x ~ Binomial(10^12, 1/3)", {}, "pdf(x, 10^11)", "1,000,000 digits"),
        ("x ~ Geometric(1/3)", {}, "P(x > 10^12)", "1,000,000 digits"),
        ("x ~ Pareto(2, 10^12)", {}, "P(x > 3)", "1,000,000 digits"),
    ],
)
def test_sizes_are_checked_before_the_long_call(model, data, question, cause):
    with pytest.raises(sb.LimitError, match=cause):
        sb.Model.from_text(model).observe(data).ask(question)


def test_a_long_decimal_is_read_exactly():
    assert sb.read("0." + "3" * 3000) == (1 - sp.Rational(1, 10**3000)) / 3


def test_a_label_may_be_typed_in_full_width():
    assert sb.Model.from_text("c ~ {red: 1, blue: 3}").observe(
        {"c": "ｒｅｄ"}
    ).evidence().result == sp.Rational(1, 4)
