"""Answers to the questions of problem files, each listed under the verdict that it should get."""

import tomllib
from pathlib import Path

import pytest
import sympy as sp

import symbayes as sb


def questions():
    for name in ("left-sides", "other-forms", "coursework", "homework"):
        text = (Path(__file__).with_name("answers") / f"{name}.toml").read_text(encoding="utf-8")
        for problem in tomllib.loads(text)["problem"]:
            for question, answers in problem["ask"].items():
                yield pytest.param(problem, question, answers, id=f"{name}: {question}")


def key_to(problem, question):
    if "model" not in problem:
        return question
    return sb.Model.from_text(problem["model"]).observe(problem.get("data", {})).ask(question)


@pytest.mark.parametrize(("problem", "question", "answers"), list(questions()))
def test_verdicts(problem, question, answers):
    key = key_to(problem, question)
    expected = {answer: verdict for verdict, own in answers.items() for answer in own}
    assert {answer: sb.check(key, answer).verdict for answer in expected} == expected


def test_a_question_that_was_put_through_a_method():
    posterior = sb.Model.from_text("theta ~ Beta(7, 3)").observe({})
    variance = posterior.var(sp.Symbol("theta"))
    assert [sb.check(variance, f"{side} = 21/1100").verdict for side in ("Var", "sd")] == [
        "correct",
        "undecided",
    ]


def test_the_doubt_quotes_the_left_side():
    assert "'P(θ<0.5)'" in sb.check("P(θ > 1/2) = 233/256", "P(θ<0.5) = 0.91").hint


def test_the_witness_is_no_parameter_that_is_only_rounded():
    assert "'variance' is 36" in sb.check("Normal(7/3, 2/3)", "N(2.33, 36)").feedback
