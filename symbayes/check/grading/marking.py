"""Marking one submission. Nothing here depends on any other submission."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

from symbayes.check.checking import checked, digits_needed
from symbayes.check.grading.carrying import following
from symbayes.check.grading.marks import Mark, Student
from symbayes.check.keys import key_for
from symbayes.check.results import Check, Verdict
from symbayes.files.problem import Problem
from symbayes.files.submissions import Answers, Submission

_ZERO = Decimal(0)
_SHOWN = 500  # characters of an answer that reports keep
_BLANK = re.compile(r"[-–—.…_\s]*+")  # a dash is how some form tools export no answer
_DATE = re.compile(r"\d{4}-\d\d-\d\d( 00:00:00)?|\d{1,2}-[A-Z][a-z]{2}|[A-Z][a-z]{2}-\d\d|\d\d?/\d\d?/20\d\d")


@dataclass(frozen=True)
class Rules:
    """`carry_forward` is the share of its points that an answer gets for following from an earlier error."""

    digits: int | None = None
    exact: bool = False
    carry_forward: Decimal = _ZERO
    proofread: bool = False


class Marker:
    def __init__(self, problem: Problem, rules: Rules) -> None:
        self.rules = rules
        self.keys = {name: key_for(derivation) for name, derivation in problem.solve().items()}
        self.points = {name: question.points for name, question in problem.questions.items()}
        self.digits = {name: digits_needed(key, rules.digits, rules.exact) for name, key in self.keys.items()}
        self.judged = lru_cache(maxsize=4096)(self._judged)  # a class gives the same answers many times
        self.carries = lru_cache(maxsize=4096)(self._carries)

    def student(self, submission: Submission) -> Student:
        marks: dict[str, Mark] = {}
        given: dict[str, tuple[str, ...]] = {}
        for name in self.keys:
            given[name] = tuple(one for one in submission.answers.get(name, ()) if not _BLANK.fullmatch(one))
            marks[name] = self.mark(name, given[name], submission.fault)
            if self.rules.carry_forward and marks[name].verdict is Verdict.INCORRECT:
                marks[name] = next(self.carried(name, marks, given), marks[name])
        notes = tuple(filter(None, [submission.fault, "" if submission.is_named else "it has no name"]))
        return Student(submission.student, submission.origin, marks, notes, self.slips(submission))

    def slips(self, submission: Submission) -> tuple[str, ...]:
        if not self.rules.proofread:
            return ()
        from symbayes.check.proofread.feedback import slips_in

        return tuple(slips_in(submission.files))

    def mark(self, name: str, answers: tuple[str, ...], fault: str) -> Mark:
        if not answers:
            if fault:
                return Mark("", Verdict.UNREADABLE, _ZERO, f"No answer could be read: {fault}.")
            return Mark("", Verdict.BLANK, _ZERO, "Blank: no answer was given.")
        if len(answers) == 1 and not _DATE.fullmatch(answers[0]):
            return self.judged(name, answers[0])[0]
        reason = (
            "it has several answers" if answers[1:] else "a spreadsheet seems to have made a date of this"
        )
        return Mark(
            _shown(" | ".join(answers)), Verdict.UNDECIDED, _ZERO, f"Undecided: {reason}.", review=reason
        )

    def _judged(self, name: str, answer: str) -> tuple[Mark, Check]:
        found = checked(self.keys[name], answer, self.digits[name])
        points = self.points[name] if found else _ZERO
        return Mark(_shown(answer), found.verdict, points, found.hint, found.mistake, _doubt(found)), found

    def carried(self, name: str, marks: dict[str, Mark], given: Answers) -> Iterator[Mark]:
        """The mark for `name` as it is for each earlier wrong answer that it follows from."""
        for earlier, mark in marks.items():
            is_wrong = earlier != name and mark.verdict is Verdict.INCORRECT
            if is_wrong and self.carries(name, given[name][0], earlier, given[earlier][0]):
                yield replace(
                    marks[name],
                    points=self.points[name] * self.rules.carry_forward,
                    feedback=f"Incorrect, but it follows rightly from your answer to ({earlier}).",
                    mistake=None,
                    carried_from=earlier,
                )

    def _carries(self, name: str, answer: str, earlier: str, wrong: str) -> bool:
        values = self.judged(earlier, wrong)[1].values
        keys = (following(self.keys[name], self.keys[earlier], value) for value in reversed(values))
        return any(key and checked(key, answer, self.digits[name]) for key in keys)


def _doubt(found: Check) -> str:
    if found.verdict in (Verdict.UNREADABLE, Verdict.UNDECIDED):
        return f"{found.verdict}: {found.finding.reason.partition(chr(10))[0]}"
    if found.is_unevaluated:
        return f"{found.verdict}, but an integral or a sum is left unevaluated"
    if found.verdict is Verdict.ROUNDED and found.mistakes:
        return f"rounded, but these digits also fit {', '.join(found.mistakes)}"
    return ""


def _shown(answer: str) -> str:
    return answer if len(answer) <= _SHOWN else f"{answer[:_SHOWN]}… [{len(answer):,} characters]"
