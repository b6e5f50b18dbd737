"""A verdict with its grounds, and the feedback that words it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from typing import Any

from symbayes.algebra.equality import Grounds, Witness
from symbayes.check.judging.findings import Finding, Fit
from symbayes.check.mistakes import Mistake
from symbayes.check.reading.claims import Claim
from symbayes.notation.plain import Binding, Printed
from symbayes.notation.unicode import Unicode, pretty

_LONGEST = 300  # characters of a value in feedback


class Verdict(StrEnum):
    CORRECT = "correct"
    ROUNDED = "rounded"
    INCORRECT = "incorrect"
    UNREADABLE = "unreadable"
    UNDECIDED = "undecided"
    BLANK = "blank"  # only in grading

    @classmethod
    def of(cls, fit: Fit) -> "Verdict":
        return {Fit.EQUAL: cls.CORRECT, Fit.ROUNDED: cls.ROUNDED, Fit.UNSURE: cls.UNDECIDED}.get(
            fit, cls.INCORRECT
        )

    @property
    def is_accepted(self) -> bool:
        return self in (Verdict.CORRECT, Verdict.ROUNDED)


@dataclass(frozen=True, eq=False, repr=False)
class Check:
    """What `check` found. It is true if the answer is accepted."""

    verdict: Verdict
    finding: Finding = field(default_factory=lambda: Finding(Fit.UNSURE))
    claims: tuple[Claim, ...] = ()
    assumed_positive: tuple[Any, ...] = ()
    column: int | None = None  # of the character that could not be read, counting from 0
    diagnose: Callable[[], tuple[Mistake, ...]] = tuple

    def __bool__(self) -> bool:
        return self.accepted

    @property
    def accepted(self) -> bool:
        return self.verdict.is_accepted

    @property
    def values(self) -> tuple[Any, ...]:
        """The members of the answer, as they were read."""
        return tuple(claim.value for claim in self.claims)

    @property
    def is_unevaluated(self) -> bool:
        """Whether it ends in an integral or a sum."""
        return bool(self.claims) and self.claims[-1].is_unevaluated

    @cached_property
    def mistakes(self) -> tuple[Mistake, ...]:
        """Every mistake that leads to this answer. A rounded answer can fit one by chance."""
        return self.diagnose()

    @property
    def mistake(self) -> Mistake | None:
        return self.mistakes[0] if self.verdict is Verdict.INCORRECT and self.mistakes else None

    @property
    def grounds(self) -> Grounds | None:
        return (
            self.finding.comparison.grounds if self.verdict in (Verdict.CORRECT, Verdict.INCORRECT) else None
        )

    @property
    def witness(self) -> Witness | None:
        return self.finding.comparison.witness if self.verdict is Verdict.INCORRECT else None

    @cached_property
    def read_as(self) -> str:
        shown = (
            "∝ " * claim.is_proportional + shown_value(claim.value, claim.decimals) for claim in self.claims
        )
        return ", then ".join(dict.fromkeys(shown))

    @property
    def feedback(self) -> str:
        """For whoever holds the key: a witness shows the expected value."""
        return self._worded(self._difference())

    @property
    def hint(self) -> str:
        """The feedback for a student, which does not give the answer away."""
        return self._worded("")

    def _worded(self, difference: str) -> str:
        reason = self._agreement() if self.verdict is Verdict.CORRECT else self.finding.reason
        stop = "" if "\n" in reason else "."
        lines = [f"{self.verdict.capitalize()}{': ' if reason else ''}{reason}{stop}"]
        lines += [f"Read as {self.read_as}"] * bool(self.values) + [difference] * bool(difference)
        if self.assumed_positive and self.values:
            names = ", ".join(map(pretty, self.assumed_positive))
            lines.append(f"With no problem to say more, symbols are taken to be positive: {names}.")
        if self.mistake:
            lines.append(f"Likely mistake: {self.mistake}. {self.mistake.hint}")
        if others := self.mistakes[bool(self.mistake) :]:
            lines.append(f"It also fits: {', '.join(others)}.")
        return "\n".join(lines)

    def _agreement(self) -> str:
        if self.finding.comparison.grounds is Grounds.PROVED:
            return "proved equal"
        return f"not proved, but {self.finding.comparison.detail}"

    def _difference(self) -> str:
        witness, subject = self.witness, self.finding.comparison.detail
        if witness is None:
            return ""
        at = f" {witness.where}" if witness.where else ""
        if subject == "ratio":
            return (
                f"Its ratio to the expected answer is not constant: {witness.left} and {witness.right}{at}."
            )
        about = subject.capitalize()[:1] + subject[1:] if subject else "Its value"
        return f"{about}{at} is {witness.right}, where {witness.left} is expected."

    def as_dict(self) -> dict[str, Any]:
        witness = self.witness
        return {
            "verdict": self.verdict,
            "accepted": self.accepted,
            "read_as": self.read_as,
            "grounds": self.grounds,
            "witness": witness
            and {"where": witness.where, "expected": witness.left, "answer": witness.right},
            "column": self.column,
            "mistake": self.mistake,
            "mistakes": self.mistakes,
            "feedback": self.feedback,
            "hint": self.hint,
        }

    def __str__(self) -> str:
        return self.feedback

    def __repr__(self) -> str:
        return f"<Check {self.verdict}{f': {self.mistake}' if self.mistake else ''}>"


class _AsWritten(Unicode):
    """Prints 0.583 as that, where it was written so, and not as 583/1000."""

    def __init__(self, written: Mapping[Any, Decimal]) -> None:
        super().__init__(shorten=True)
        self.written = written

    def _Rational(self, number: Any) -> Printed:
        if (written := self.written.get(abs(number))) is None:
            return super()._Rational(number)
        return self.signed(number < 0, (f"{written:g}", Binding.ATOM))


def shown_value(value: Any, decimals: Mapping[Any, Decimal] | None = None) -> str:
    text = _AsWritten(decimals or {})(value)
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "…"
