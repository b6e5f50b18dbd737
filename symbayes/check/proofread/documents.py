"""Proofreading files and folders."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from symbayes.check.proofread import tables
from symbayes.check.proofread.claims import Claim
from symbayes.check.proofread.joins import Joiner
from symbayes.check.proofread.judge import judge
from symbayes.check.proofread.links import Judgement, Link, Report, Verdict, unchecked
from symbayes.check.proofread.memory import Memory
from symbayes.files.documents.passages import Unread
from symbayes.files.documents.reading import Chain, Document, Table, read_documents

if TYPE_CHECKING:
    from symbayes.files.problem import Problem


def verify(*paths: str | Path, problem: "Problem | str | Path | None" = None) -> Report:
    """Judges each link in these files and folders, and with a `problem`, each claim about its model.

    A file that cannot be read is listed in the report's `unread`. If it is the only file, this raises.
    """
    reader, files, links, unread = _Proofreader(problem), [], [], []
    for document in read_documents(map(Path, paths)):
        if isinstance(document, Unread):
            unread.append(document)
        else:
            files.append(str(document.file))
            links += reader.links(document)
    if len(unread) == 1 and not files:
        raise unread[0].error
    return Report(tuple(files), tuple(links), tuple(unread))


class _Proofreader:
    def __init__(self, problem: "Problem | str | Path | None") -> None:
        self.numbers = count(1)
        self.truth = None
        if problem is not None:
            from symbayes.check.proofread.truth import Truth

            self.truth = Truth(problem)

    def links(self, document: Document) -> Iterator[Link]:
        chains = [part for part in document.parts if isinstance(part, Chain)]
        memory, joiner = Memory(chains), Joiner()
        by_the_model = self.truth.judgements(chains) if self.truth else {}
        for part in document.parts:
            if isinstance(part, Table):
                yield from self._table(part, memory)
                continue
            number, (chain, first) = next(self.numbers), joiner.joined(part)
            claims = (Claim(chain, index, memory) for index in range(first, len(chain.steps) - 1))
            yield from (_link(claim, number) for claim in claims if _is_a_link(claim))
            if found := by_the_model.get(id(part)):
                ends = replace(part, steps=(part.steps[0], part.steps[-1]))
                yield _link(Claim(ends, 0, memory), number, found)

    def _table(self, table: Table, memory: Memory) -> Iterator[Link]:
        for claim, judgement in tables.judged(table, memory):
            yield _link(claim, next(self.numbers), judgement)


def _is_a_link(claim: Claim) -> bool:
    names_a_kernel = claim.relation == "~" and claim.index > 0 and claim.is_about_a_density
    return bool(claim.texts[0]) and (claim.relation in ("=", "≈", "∝") or names_a_kernel)


def _link(claim: Claim, number: int, found: Judgement | None = None) -> Link:
    left, right = claim.steps
    passage = claim.chain.passage
    is_off = right.line in passage.switched_off
    found = None if is_off else found or judge(claim)
    if not found or (found.verdict == Verdict.WRONG and left.line in passage.switched_off):
        found = unchecked("a comment switches it off")
    source = passage.lines[min(right.line, len(passage.lines)) - 1].strip()
    place = str(passage.file), passage.cell, right.line, source, number
    return Link(*place, left.text, right.relation, right.text, *found)
