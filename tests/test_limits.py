"""The time limit, and the size checks that come before calls too long to interrupt."""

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
