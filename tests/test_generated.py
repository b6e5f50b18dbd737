"""The generated solutions and the table of conjugate pairs are current, and the table is right."""

import runpy
from pathlib import Path

import pytest

from symbayes.derive.recompute import recompute

GENERATOR = runpy.run_path(str(Path(__file__).parents[1] / "docs/generate.py"))


@pytest.mark.parametrize(
    ("path", "write"), list(GENERATOR["generated"]()), ids=lambda value: getattr(value, "stem", "")
)
def test_is_current(path, write):
    assert path.read_text(encoding="utf-8") == write(), "run python docs/generate.py"


@pytest.mark.parametrize(
    "pair", [p for p in GENERATOR["PAIRS"] if "Wishart" not in p[1][0]], ids=lambda pair: pair[0]
)
def test_a_pair_agrees_with_quadrature(pair):
    posterior, questions = GENERATOR["pair_problem"](*pair)
    derivation = posterior.ask(questions[0])
    assert not str(derivation.result).startswith(("density", "mass"))
    assert recompute(derivation).agrees


def test_the_tutorial_runs_and_is_current():
    fresh, stored = (GENERATOR["said"](GENERATOR["tutorial"](run)) for run in (True, False))
    assert fresh == stored, "run python docs/generate.py"
