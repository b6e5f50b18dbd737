"""Verdicts on short pieces of mathematics, as people write them."""

import random
from fractions import Fraction
from pathlib import Path

import pytest

from symbayes.check.proofread.documents import verify


def snippets(name):
    lines = (Path(__file__).parent / "proofreading" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [pytest.param(line.replace("⏎", "\n"), id=line[:60]) for line in lines[1:]]


@pytest.fixture
def verdicts(tmp_path):
    def of(text):
        path = tmp_path / "note.md"
        path.write_text(text + "\n", encoding="utf-8")
        links = verify(path).links
        assert not [link for link in links if "could not be worked out" in link.reason]
        return [str(link.verdict) for link in links]

    return of


@pytest.mark.parametrize("text", snippets("right"))
def test_sound_working_is_confirmed(verdicts, text):
    found = verdicts(text)
    assert "right" in found and "wrong" not in found


@pytest.mark.parametrize("text", snippets("wrong"))
def test_a_slip_is_found(verdicts, text):
    assert "wrong" in verdicts(text)


@pytest.mark.parametrize("text", snippets("silent"))
def test_no_false_alarm(verdicts, text):
    assert "wrong" not in verdicts(text)


def test_sums_of_fractions_agree_with_pythons(verdicts):
    draw, lines, expected = random.Random(0), [], []
    for _ in range(100):
        terms = [(draw.randint(1, 40), draw.randint(2, 40)) for _ in range(3)]
        slip = draw.choice([0, 1])
        total = sum(Fraction(*term) for term in terms)
        left = " + ".join(rf"\frac{{{top}}}{{{bottom}}}" for top, bottom in terms)
        lines.append(rf"$${left} = \frac{{{total.numerator + slip}}}{{{total.denominator}}}$$")
        expected.append("wrong" if slip else "right")
    assert verdicts("\n\n".join(lines)) == expected
