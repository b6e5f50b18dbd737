"""The steps of a worked solution. They hold SymPy objects, and are laid out only when asked."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import Any, Self

import sympy as sp

from symbayes.core.labels import Label
from symbayes.notation.abridging import is_cut
from symbayes.notation.display import Digits
from symbayes.notation.plain import plain
from symbayes.working.digits import decimals

_STACKED = {"model", "exponential-family", "update", "conjugate-prior"}  # rules whose lines stand together
_MOST_NODES = 800  # in a number whose formula is worth a page; past that only its decimals are shown
_NUMERAL = re.compile(r"[-−]?[\d.,]+")
Words = tuple[Any, ...]  # text and mathematics, in turn


def words(template: str, *mathematics: Any) -> Words:
    """A sentence with mathematics in place of each {}. A string given for one stays text."""
    return tuple(
        part
        for part in chain(*zip_longest(template.split("{}"), mathematics))
        if part is not None and part != ""
    )


def listed(items: Iterable[Any], last: str = " and ") -> Words:
    """a, b and c"""
    items = list(items)
    return words(", ".join(["{}"] * (len(items) - 1)) + (last if len(items) > 1 else "") + "{}", *items)


@dataclass(frozen=True)
class Step:
    """`rule` is a stable name, such as `bayes-rule`; `reason` says why, for a reader."""

    rule: str
    reason: Words


@dataclass(frozen=True)
class Note(Step):
    """A sentence."""


@dataclass(frozen=True)
class Line(Step):
    """`left relation right`. With no `left`, it goes on from the line before.

    `varying` holds the symbols in which a `∝` is meant, and `where` the conditions under which the line holds.
    """

    left: Any | None
    relation: str
    right: Any
    varying: tuple[Any, ...] = ()
    where: tuple[Any, ...] = ()


@dataclass(frozen=True)
class Table(Step):
    """Rows of values under a header, with an optional row of totals."""

    header: tuple[Any, ...]
    rows: tuple[tuple[Any, ...], ...]
    footer: tuple[Any, ...] = ()

    @property
    def all_rows(self) -> list[tuple[Any, ...]]:
        return [self.header, *self.rows, *[self.footer] * bool(self.footer)]

    def holds_numbers(self, column: int) -> bool:
        """Whether a column holds only counts and decimals, which line up on the right."""
        cells = (row[column] for row in self.rows)
        return column > 0 and all(
            _NUMERAL.fullmatch(cell) if isinstance(cell, str) else isinstance(cell, Digits | sp.Integer)
            for cell in cells
        )


@dataclass(frozen=True)
class Code(Step):
    """Someone's own text, shown as it was typed."""

    text: str


@dataclass(frozen=True)
class Picture(Step):
    """`draw` gives it as a file with a given extension. Formats that cannot hold it point to `file`."""

    draw: Callable[[str], bytes]
    file: str = ""


def as_text(parts: Words) -> Words:
    """With labels as words, so that they can be wrapped and searched for."""
    return tuple(part.name if isinstance(part, Label) else part for part in parts)


def note(rule: str, template: str, *mathematics: Any) -> Note:
    return Note(rule, words(template, *mathematics))


class Chain:
    """Builds lines that go on from each other, and leaves out any that would say nothing new."""

    def __init__(self, left: Any, varying: Iterable[Any] = (), where: Iterable[Any] = ()) -> None:
        self.left, self.varying, self.where = left, tuple(varying), tuple(where)
        self.lines: list[Line] = []
        self._last = ""  # how the last member prints

    def __iter__(self) -> Iterator[Line]:
        return iter(self.lines)

    def then(self, relation: str, right: Any, rule: str, reason: str | Words = "") -> Self:
        before, self._last = self._last or plain(self.left), plain(right)
        if self._last != before:
            reason = words(reason) if isinstance(reason, str) else reason
            # What is exact does not go on from what was rounded.
            goes_on = self.lines and (self.lines[-1].relation != "≈" or relation == "≈")
            left = None if goes_on else self.left
            self.lines.append(Line(rule, reason, left, relation, right, self.varying, self.where))
        return self

    def equals(self, right: Any, rule: str = "simplify", reason: str | Words = "") -> Self:
        return self.then("=", right, rule, reason)

    def concludes(self, value: Any, rule: str = "simplify", reason: str | Words = "") -> Self:
        """End on a value, and on its decimals if they say more."""
        digits = decimals(value)
        is_bulky = any(True for _ in islice(sp.preorder_traversal(value), _MOST_NODES, None))
        if digits is not None and is_cut(value):
            return self.then("≈", digits, rule, reason or "the exact fraction is too long to show")
        if digits is None or value.is_Rational or not (is_bulky or (self.lines and is_long(value))):
            self.equals(value, rule, reason)
        if digits is not None:
            is_exact = value.is_Rational and sp.Rational(digits.args[0].name) == value
            self.then("=" if is_exact else "≈", digits, "decimal")
        return self


def is_long(value: Any) -> bool:
    """Whether `value` holds a number that a reader would rather see as a formula."""
    return any(max(abs(number.p), number.q) > 10**15 for number in value.atoms(sp.Rational))


def blocks(steps: Iterable[Step]) -> list[Step | list[Line]]:
    """The steps with each chain of lines gathered into a list."""
    gathered: list[Any] = []
    for step in steps:
        previous = gathered[-1][-1] if gathered and isinstance(gathered[-1], list) else None
        if (
            isinstance(step, Line)
            and previous
            and (
                (step.left is None and step.relation)
                or (step.rule == previous.rule and step.rule in _STACKED and previous.left is not None)
            )
        ):
            gathered[-1].append(step)
        else:
            gathered.append([step] if isinstance(step, Line) else step)
    return gathered
