"""What proofreading finds: a verdict on each link between two neighbouring steps."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from symbayes.files.documents.passages import Unread

DEFINITION = "it is a definition, or gives a value"


class Verdict(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    UNCHECKED = "unchecked"


class Judgement(NamedTuple):
    """A verdict, why it was reached, and for a slip the values of the two sides."""

    verdict: Verdict
    reason: str = ""
    values: tuple[str, ...] = ()


def right(reason: str = "") -> Judgement:
    return Judgement(Verdict.RIGHT, reason)


def wrong(reason: str, *values: str) -> Judgement:
    return Judgement(Verdict.WRONG, reason, values)


def unchecked(reason: str) -> Judgement:
    return Judgement(Verdict.UNCHECKED, reason)


@dataclass(frozen=True)
class Link:
    """`line` is where the right side starts, and `source` that line. Links of one chain share `chain`."""

    file: str
    cell: int | None
    line: int
    source: str
    chain: int
    left: str
    relation: str
    right: str
    verdict: Verdict
    reason: str = ""
    values: tuple[str, ...] = ()

    @property
    def place(self) -> str:
        return (
            f"{self.file}:{self.line}" if self.cell is None else f"{self.file}:cell {self.cell}:{self.line}"
        )


Finding = tuple[Link, ...]  # one wrong link, or the two around one step


@dataclass(frozen=True)
class Report:
    files: tuple[str, ...]
    links: tuple[Link, ...]
    unread: tuple[Unread, ...] = ()

    @property
    def counts(self) -> dict[Verdict, int]:
        counted = Counter(link.verdict for link in self.links)
        return {verdict: counted[verdict] for verdict in Verdict}

    @property
    def findings(self) -> list[Finding]:
        """A mistyped step breaks the links on both its sides, and is still one slip."""
        found: list[Finding] = []
        for before, link in zip((None, *self.links), self.links, strict=False):
            if link.verdict != Verdict.WRONG:
                continue
            if before and found and found[-1] == (before,) and _share_a_step(before, link):
                found[-1] = (before, link)
            else:
                found.append((link,))
        return found


def _share_a_step(first: Link, second: Link) -> bool:
    return first.chain == second.chain and first.right in (second.left, second.right)
