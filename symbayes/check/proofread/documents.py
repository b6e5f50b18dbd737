"""Proofreading files and folders."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from symbayes.check.proofread import tables
from symbayes.check.proofread.claims import TAKEN_UP, Claim
from symbayes.check.proofread.judge import judge
from symbayes.check.proofread.links import Judgement, Link, Report, Verdict, unchecked
from symbayes.check.proofread.memory import Memory, is_near
from symbayes.files.documents.passages import documents_in
from symbayes.files.documents.reading import Chain, Table, read_document

if TYPE_CHECKING:
    from symbayes.files.problem import Problem

_LAW = re.compile(r"(?:\\[a-z]+\s*\{)?\s*\\?(?:[A-Z][A-Za-z]+|N|beta|gamma)\s*\}?\s*(?:\\left)?\(.*,.*\)")
_NAMES_IT = re.compile(
    r"kernel|(?:which|this|that|posterior|distribution) is|recogni"
    r"|Kern|noyau|núcleo|核|即|すなわち|事後分布は",
    re.IGNORECASE,
)
_NAMES_ANOTHER = re.compile(r"prior|not|rather|instead|if |事前|先验", re.IGNORECASE)


def verify(*paths: str | Path, problem: "Problem | str | Path | None" = None) -> Report:
    """Judges each link in these files and folders, and with a `problem`, each claim about its model."""
    files = list(dict.fromkeys(file for path in paths for file in documents_in(Path(path))))
    reader = _Proofreader(problem)
    return Report(tuple(map(str, files)), tuple(link for file in files for link in reader.links(file)))


class _Proofreader:
    def __init__(self, problem: "Problem | str | Path | None") -> None:
        self.numbers = count(1)
        self.truth = None
        if problem is not None:
            from symbayes.check.proofread.truth import Truth

            self.truth = Truth(problem)

    def links(self, file: Path) -> Iterator[Link]:
        parts = read_document(file)
        chains = [part for part in parts if isinstance(part, Chain)]
        memory, before = Memory(chains), None
        by_the_model = self.truth.judgements(chains) if self.truth else {}
        for part in parts:
            if isinstance(part, Table):
                yield from self._table(part, memory)
            else:
                number = next(self.numbers)
                yield from _links_of(_with_kernel(before, part), memory, number)
                if found := by_the_model.get(id(part)):
                    ends = replace(part, steps=(part.steps[0], part.steps[-1]))
                    yield _link(Claim(ends, 0, memory), number, found)
                before = part if part.steps[1:] or _LAW.fullmatch(part.steps[0].text) else before

    def _table(self, table: Table, memory: Memory) -> Iterator[Link]:
        is_spoilt = False
        memory.rounded |= tables.rounded_inputs(table)
        for column in tables.columns(table):
            links = [_link(Claim(chain, 0, memory), next(self.numbers)) for chain in column.chains]
            is_misread = len(links) > 1 and all(link.verdict == Verdict.WRONG for link in links)
            for link in links:
                if is_misread:
                    yield replace(link, verdict=Verdict.UNCHECKED, reason=f"this may not be {column.title}")
                elif is_spoilt and link.verdict == Verdict.WRONG:
                    yield replace(link, verdict=Verdict.UNCHECKED, reason="it rests on a slip in the table")
                else:
                    yield replace(link, reason=f"for {column.title}, {link.reason}")
            is_spoilt |= any(link.verdict == Verdict.WRONG for link in links)


def _links_of(chain: Chain, memory: Memory, number: int) -> Iterator[Link]:
    for index, (left, right) in enumerate(pairwise(chain.steps)):
        names_a_kernel = right.relation == "~" and index and Claim(chain, index, memory).is_about_a_density
        if left.text and (right.relation in ("=", "≈", "∝") or names_a_kernel):
            yield _link(Claim(chain, index, memory), number)


def _with_kernel(before: Chain | None, chain: Chain) -> Chain:
    """`p(θ | y) ∝ kernel` and the distribution that it is then said to be, as one chain."""
    if before is None or not is_near(before, chain) or all(step.relation != "∝" for step in before.steps):
        return chain
    head, first = before.steps[0], chain.steps[0]
    kernel = replace(before.steps[-1], relation=TAKEN_UP)
    if len(chain.steps) == 1:
        is_named = _NAMES_IT.search(chain.lead) and not _NAMES_ANOTHER.search(chain.lead)
        if _LAW.fullmatch(first.text) and is_named:
            return replace(chain, steps=(head, kernel, replace(first, relation="~")))
    elif _LAW.fullmatch(chain.steps[1].text) and _subject(head.text) == _subject(first.text):
        return replace(chain, steps=(head, kernel, replace(chain.steps[1], relation="~"), *chain.steps[2:]))
    return chain


def _subject(text: str) -> str:
    """`θ|y`, from itself or from `p(θ | y)`."""
    return re.sub(r"\A[^()|]*\((.*)\)\Z", r"\1", re.sub(r"\s|\\left|\\right", "", text.replace(r"\mid", "|")))


def _link(claim: Claim, number: int, found: Judgement | None = None) -> Link:
    left, right = claim.steps
    passage = claim.chain.passage
    if right.line in passage.switched_off:
        found = unchecked("a comment switches it off")
    found = found or judge(claim)
    if found.verdict == Verdict.WRONG and left.line in passage.switched_off:
        found = unchecked("a comment switches it off")
    source = passage.lines[min(right.line, len(passage.lines)) - 1].strip()
    return Link(
        str(passage.file),
        passage.cell,
        right.line,
        source,
        number,
        left.text,
        right.relation,
        right.text,
        *found,
    )
