"""Any text gives a result or a SymbayesError. `FUZZ=20000 pytest tests/test_check_fuzz.py` looks harder."""

import os
import re
from contextlib import suppress
from random import Random

import pytest
from test_check import pairs

import symbayes as sb
from symbayes.notation.alphabet import SIGNS

COUNT = int(os.environ.get("FUZZ", "300"))
PIECES = [
    *SIGNS,
    *[
        r"0",
        r"1",
        r"2",
        r"10",
        r"0.5",
        r"99999",
        r"1e9",
        r"x",
        r"n",
        r"e",
        r"pi",
        r"oo",
        r"theta",
        r"θ",
        r"x_i",
        r"x_1",
        r"²",
        r"₁",
        r"½",
        r"'",
        r"$",
        r".",
        r"\\",
        r"\,",
        r"\text{",
        r"\boxed{",
        r"\begin{pmatrix}",
        r"\end{pmatrix}",
        r"\begin{cases}",
        r"\end{cases}",
        r"\left",
        r"\right",
        r"\bar",
        r"ln",
        r"exp",
        r"sqrt",
        r"Gamma",
        r"B",
        r"C",
        r"P",
        r"E",
        r"N",
        r"Beta",
        r"Phi",
        r"max",
        r"det",
        r"dx",
        r"is",
        r"so",
        r"or",
        r"for",
        r"on",
        r"with",
        r"about",
        r"±",
        r"⇒",
        r"otherwise",
        r"density",
        r"Mixture",
        r"root",
        r"piecewise",
    ],
    " ",
    "\n",
]


def mutated(text, random):
    pieces = re.findall(r"\\?[A-Za-z]+|.", text, re.DOTALL)
    for _ in range(random.randint(1, 3)):
        start = random.randint(0, len(pieces))
        new = random.choice([[], [random.choice(PIECES)], pieces[random.randint(0, len(pieces)) :][:4]])
        pieces[start : start + random.randint(0, 2)] = new
    return "".join(pieces)


def texts(seed):
    """Each is a real answer with a few changes, or pieces at random, and comes with a real key."""
    random, real = Random(f"{seed} {os.environ.get('FUZZ_SEED', '')}"), list(pairs())
    for _ in range(COUNT):
        key, answer, _ = random.choice(real)
        soup = "".join(random.choices(PIECES, k=random.randint(1, 8)))
        yield key, mutated(answer, random) if random.random() < 0.8 else soup


def assert_is_handled(key, text):
    found = sb.check(key, text)
    assert "could not be evaluated" not in found.feedback, (key, text)
    assert found.column is None or 0 <= found.column <= len(text), (key, text)
    with suppress(sb.SymbayesError):
        assert sb.read(text) is not None
    with suppress(sb.SymbayesError):
        assert "could not be evaluated" not in sb.check(text, key).feedback, (text, key)


@pytest.mark.parametrize("seed", range(2))
def test_any_text_is_handled(seed):
    for key, text in texts(seed):
        assert_is_handled(key, text)


@pytest.mark.parametrize(
    "piece", ["|x|", "θ", "1, ", r"\boxed{", r"\underbrace{", "so ", "**", "\n ", "P(", "1 ("]
)
@pytest.mark.parametrize("key", ["7/12", "Beta(7, 3)"])
def test_one_piece_many_times_is_no_time_out(key, piece):
    assert "seconds" not in sb.check(key, piece * (10_000 // len(piece))).feedback


@pytest.mark.parametrize(
    ("key", "answer", "verdict"),
    [
        ("500", "+".join([r"\frac{1}{2}"] * 1000), "correct"),
        ("1250x", "+".join(["x/2"] * 2500), "correct"),
        ("1/3", "0." + "3" * 10_000, "rounded"),
        ("1/3", "0." + "3" * 10_000 + "43", "incorrect"),
        ("1201", "*".join(f"({k + 1}/{k})" for k in range(1, 1201)), "correct"),
    ],
    ids=range(5),
)
def test_an_answer_of_ten_thousand_characters(key, answer, verdict):
    assert len(answer) >= 9_999
    assert sb.check(key, answer).verdict == verdict
