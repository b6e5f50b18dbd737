"""A document as its chains and tables, in the order in which a reader meets them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from symbayes.files.documents.chains import Step, chains
from symbayes.files.documents.formulas import Formula, formulas
from symbayes.files.documents.grids import grids
from symbayes.files.documents.macros import Macros
from symbayes.files.documents.passages import Passage, passages

_HEADING = re.compile(
    r"^ {0,3}(?:#+ |\(?(?:[a-h]|[ivx]+|\d+)[.)] |\*\*|-{3,})"
    r"|\\(?:(?:sub)*section|chapter|paragraph|item|question|part)\b|\\begin\{(?:prob|exer|exam|quest|frame)",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Located:
    """`position` counts characters from the start of the document, and `section` its headings and items."""

    passage: Passage
    position: int
    section: int


@dataclass(frozen=True)
class Chain(Located):
    """`lead` is the prose just before the formula, and `length` the formula's extent."""

    steps: tuple[Step, ...]
    lead: str = ""
    length: int = 0


@dataclass(frozen=True)
class Table(Located):
    """Each row is its line and its cells; the first is the header."""

    rows: tuple[tuple[int, list[str]], ...]


def read_document(file: Path) -> list[Chain | Table]:
    macros, found = Macros(file.parent), []
    position = section = 0
    for passage in passages(file):
        page = _Page(passage, macros, position, section)
        found += sorted([*page.chains(), *page.tables()], key=lambda part: part.position)
        position, section = position + len(page.text), section + len(page.headings)
    return found


class _Page:
    def __init__(self, passage: Passage, macros: Macros, position: int, section: int) -> None:
        self.passage, self.macros, self.position, self.section = passage, macros, position, section
        self.text = macros.learn(passage.text)
        self.headings = [heading.start() for heading in _HEADING.finditer(self.text)]

    def place(self, offset: int) -> tuple[Passage, int, int]:
        return self.passage, self.position + offset, self.section + bisect_right(self.headings, offset)

    def tables(self) -> Iterator[Table]:
        for rows in filter(None, grids(self.text)):
            lines = [self.passage.line_at(row.offset) for row in rows]
            cells = [list(map(self.macros.expand, row.cells)) for row in rows]
            yield Table(*self.place(rows[0].offset), tuple(zip(lines, cells, strict=True)))

    def chains(self) -> list[Chain]:
        found: list[Chain] = []
        end = alone = 0
        for formula in formulas(self.text):
            lead, end = self.text[end : formula.start], formula.end
            cut = self._cut(formula)
            if alone and cut and re.fullmatch(r"(?:\s|\\\\|<br/?>)*", lead):
                found[-1], cut = _continued(found[-1], cut)
            place, length = self.place(formula.start), formula.end - formula.start
            found += [Chain(*place, tuple(steps), lead[-200:], length) for steps in cut]
            alone = len(cut) == 1 or (alone and not cut)
        return found

    def _cut(self, formula: Formula) -> list[list[Step]]:
        first = self.passage.line_at(formula.start)
        if formula.is_display and first in self.passage.switched_off:
            self.passage.switched_off.update(range(first, self.passage.line_at(formula.end) + 1))
        cut = chains(self.macros.expand(formula.text), first)
        if cut and formula.open_before:
            cut[0][0] = replace(cut[0][0], partial=True)
        if cut and formula.open_after:
            cut[-1][-1] = replace(cut[-1][-1], partial=True)
        return cut


def _continued(chain: Chain, cut: list[list[Step]]) -> tuple[Chain, list[list[Step]]]:
    """`chain` with the part of the next formula that carries it on, and the rest of that formula."""
    *earlier, last = chain.steps
    first, *later = cut[0]
    if not first.text and later:
        steps = [*earlier, *([last] if last.text else []), replace(later[0], starts_row=True), *later[1:]]
    elif not last.text:
        steps = [*earlier, replace(first, relation=last.relation, starts_row=True), *later]
    elif first.text.startswith(("+", "-", r"\times", r"\cdot")) or last.text.endswith(("+", "-", r"\times")):
        cut[0][0] = replace(first, partial=True)
        return replace(chain, steps=(*earlier, replace(last, partial=True))), cut
    else:
        return chain, cut
    return replace(chain, steps=tuple(steps)), cut[1:]
