"""Model-written exercises in the manner of the standard courses, and awkward cases beside them.

Each expected number came from enumeration, quadrature or SciPy, and has ten digits. `at` gives values to
the symbolic constants. A text is a result as it prints, and "error" is a question with no answer.
"""

import json
from pathlib import Path

import pytest
import sympy as sp

import symbayes as sb

LINES = (Path(__file__).parent / "cases/textbook.jsonl").read_text(encoding="utf-8").splitlines()


def decimals(result, at):
    value = result.subs({symbol: sp.Rational(at[symbol.name]) for symbol in result.free_symbols}).doit()
    return (
        [float(entry) for entry in value]
        if value.is_Matrix or isinstance(value, tuple | sp.Tuple)
        else float(value)
    )


@pytest.mark.parametrize("case", list(map(json.loads, LINES)), ids=lambda case: case["id"])
def test_exercise(case):
    problem = sb.Problem.from_toml(case["problem"])
    for question, want in case["expect"].items():
        if want == "error":
            with pytest.raises(sb.SymbayesError):
                problem.posterior.ask(question)
            continue
        found = problem.posterior.ask(question, problem.losses)
        assert found.text()
        if isinstance(want, str):
            assert str(found.result) == want
        else:
            assert decimals(found.result, case.get("at")) == pytest.approx(want, rel=3e-7, abs=1e-300), (
                question
            )
