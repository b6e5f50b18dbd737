"""Model-written problems of the textbook kinds, with values from enumeration and quadrature."""

import json
from decimal import Decimal
from pathlib import Path

import pytest
import sympy as sp

import symbayes as sb
from symbayes.export.formats import FORMATS
from symbayes.export.solution import solution

CASES = list(
    map(
        json.loads,
        (Path(__file__).parent / "cases/derivations.jsonl").read_text(encoding="utf-8").splitlines(),
    )
)


def assert_matches(result, want):
    if "text" in want:
        assert str(result) == want["text"]
        return
    assert not result.has(sp.Float)
    assert want.get("form") == "any" or not result.has(sp.Integral, sp.Sum)
    if "rational" in want:
        assert result == sp.Rational(*(int(Decimal(part)) for part in want["rational"].split("/")))
    else:
        point = {symbol: sp.Rational(want["at"][symbol.name]) for symbol in result.free_symbols}
        assert abs(sp.N(result.subs(point), 25) / sp.Float(want["value"], 25) - 1) < 1e-18


@pytest.mark.parametrize("case", [c for c in CASES if c["expect"] != "error"], ids=lambda case: case["id"])
def test_solved(case):
    problem = sb.Problem.from_toml(case["problem"])
    answers = problem.solve()
    for name, want in case["expect"].items():
        assert_matches(answers[name].result, want)
    assert all(FORMATS[form](solution(problem, answers)) for form in ("text", "latex"))


@pytest.mark.parametrize("case", [c for c in CASES if c["expect"] == "error"], ids=lambda case: case["id"])
def test_refused(case):
    with pytest.raises(sb.SymbayesError, match=r"line \d"):
        sb.Problem.from_toml(case["problem"]).solve()
