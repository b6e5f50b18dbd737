"""Answers to the questions of problem files, each listed under the verdict that it should get."""

import tomllib
from pathlib import Path

import pytest

import symbayes as sb


def questions():
    for name in ("left-sides", "other-forms"):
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
