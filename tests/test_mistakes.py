"""Naming the mistake behind a wrong answer."""

import tomllib
from decimal import Decimal
from pathlib import Path

import pytest

import symbayes as sb

TEXT = (Path(__file__).parent / "answers/mistakes.toml").read_text(encoding="utf-8")
PROBLEMS = tomllib.loads(TEXT, parse_float=Decimal)["problem"]
COIN = "theta ~ Beta(3, 2); z ~ Binomial(6, theta)"


@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem["model"][:40])
def test_mistakes_are_named(problem):
    model = sb.Model.from_text(problem["model"], conventions=problem.get("conventions"))
    posterior = model.observe(problem.get("data", {}))
    for question, answers in problem["ask"].items():
        key = posterior.ask(question)
        found = {answer: sb.check(key, answer) for answer in answers}
        assert {check.verdict for check in found.values()} == {"incorrect"}, question
        assert {answer: check.mistake or "nothing" for answer, check in found.items()} == answers, question


def test_every_mistake_has_a_case_and_a_hint_of_its_own():
    cases = {name for problem in PROBLEMS for answers in problem["ask"].values() for name in answers.values()}
    assert cases == {*sb.Mistake, "nothing"}
    assert len({mistake.hint for mistake in sb.Mistake}) == len(sb.Mistake)


def test_feedback_gives_the_other_mistakes_that_fit():
    key = sb.Model.from_text(COIN).observe({"z": 4}).ask("E[theta]")
    assert "also fits: exponents-as-parameters" in sb.check(key, "2/3").feedback
