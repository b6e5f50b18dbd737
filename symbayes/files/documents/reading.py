"""Documents as their chains and tables, in the order in which a reader meets them."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from symbayes.files.documents.chains import Step, chains
from symbayes.files.documents.formulas import Formula, formulas
from symbayes.files.documents.grids import grids
from symbayes.files.documents.macros import Macros
from symbayes.files.documents.passages import Passage, Unread, documents_in, passages

_HEADING = re.compile(
    r"^ {0,3}(?:#+ |\(?(?:[a-h]|[ivx]+|\d+)[.)] |\*\*|-{3,})"
    r"|\\(?:(?:sub)*section|chapter|paragraph|item|question|part)\b|\\begin\{(?:prob|exer|exam|quest|frame)",
    re.MULTILINE,
)
_NO_WORDS = re.compile(r"(?:\s|\\\\|<br ?/?>|\\newline)*+")
_CONTEXT = 200  # characters of prose that are kept on each side of a formula
_LONGEST_CHAIN = 500  # steps that are gathered from several formulas


@dataclass(frozen=True)
class Located:
    """`position` counts characters from the start of the document, and `section` its headings and items."""

    passage: Passage
    position: int
    section: int


@dataclass(frozen=True)
class Chain(Located):
    """`length` is the extent of its formula, and `lead` and `trail` are the prose on either side of that."""

    steps: tuple[Step, ...]
    length: int = 0
    lead: str = ""
    trail: str = ""

    @cached_property
    def relations(self) -> set[str]:
        return {step.relation for step in self.steps[1:]}


@dataclass(frozen=True)
class Table(Located):
    """Each row is its line and its cells; the first is the header."""

    rows: tuple[tuple[int, list[str]], ...]


class Document(NamedTuple):
    file: Path
    parts: list[Chain | Table]


def read_documents(paths: Iterable[Path]) -> Iterator[Document | Unread]:
    """Each file once. Those that a LaTeX file includes follow it, and are read with its macros."""
    files = [file for path in paths for file in documents_in(path)]
    done: set[Path] = set()
    for file in sorted(files, key=lambda file: not _is_a_main_file(file)):
        for document in _with_included(file) if file.resolve() not in done else ():
            if document.file.resolve() not in done:
                done.add(document.file.resolve())
                yield document


def _is_a_main_file(file: Path) -> bool:
    found = file.suffix.lower() == ".tex" and passages(file)
    return isinstance(found, list) and r"\documentclass" in found[0].source


def _with_included(file: Path) -> Iterator[Document | Unread]:
    if isinstance(found := passages(file), Unread):
        yield found
        return
    macros = Macros(file)
    yield _document(file, [(passage, macros.expanded(passage)) for passage in found])
    yield from (_document(passage.file, [(passage, text)]) for passage, text in macros.included)
    yield from macros.unread


def _document(file: Path, texts: list[tuple[Passage, str]]) -> Document:
    parts, position, section = [], 0, 0
    for passage, text in texts:
        page = _Page(passage, text, position, section)
        parts += sorted([*page.chains(), *page.tables()], key=lambda part: part.position)
        position, section = position + len(text), section + len(page.headings)
    return Document(file, parts)


class _Page:
    """A passage, with its text as it would be printed."""

    def __init__(self, passage: Passage, text: str, position: int, section: int) -> None:
        self.passage, self.text, self.position, self.section = passage, text, position, section
        self.headings = [heading.start() for heading in _HEADING.finditer(text)]
        self.breaks = [match.end() for match in re.finditer("\n", text)]

    def place(self, offset: int) -> tuple[Passage, int, int]:
        return self.passage, self.position + offset, self.section + bisect_right(self.headings, offset)

    def line_at(self, offset: int) -> int:
        return bisect_right(self.breaks, offset) + 1

    def tables(self) -> Iterator[Table]:
        for rows in filter(None, grids(self.text)):
            lines = tuple((self.line_at(row.offset), row.cells) for row in rows)
            yield Table(*self.place(rows[0].offset), lines)

    def chains(self) -> list[Chain]:
        found: list[Chain] = []
        end, is_alone = 0, False  # whether the last formula held one chain, which the next may carry on
        for formula in formulas(self.text):
            lead, end = self.text[end : formula.start], formula.end
            is_next_row = bool(_NO_WORDS.fullmatch(lead))
            cut = self._cut(formula, is_next_row)
            if is_alone and cut and is_next_row and len(found[-1].steps) < _LONGEST_CHAIN:
                found[-1], cut = _continued(found[-1], cut)
            context = end - formula.start, lead[-_CONTEXT:], self.text[end : end + _CONTEXT]
            found += [Chain(*self.place(formula.start), tuple(steps), *context) for steps in cut]
            is_alone = len(cut) == 1 or (is_alone and not cut)
        return found

    def _cut(self, formula: Formula, is_next_row: bool) -> list[list[Step]]:
        first = self.line_at(formula.start)
        if formula.is_display and first in self.passage.switched_off:
            self.passage.switched_off.update(range(first, self.line_at(formula.end) + 1))
        if cut := chains(formula.text, first):
            head = cut[0][0]
            cut[0][0] = replace(head, partial=head.partial or formula.open_before, starts_row=is_next_row)
            cut[-1][-1] = replace(cut[-1][-1], partial=cut[-1][-1].partial or formula.open_after)
        return cut


def _continued(chain: Chain, cut: list[list[Step]]) -> tuple[Chain, list[list[Step]]]:
    """`chain` with the part of the next formula that carries it on, and the rest of that formula."""
    *earlier, last = chain.steps
    first, *later = cut[0]
    if not first.text and later:
        steps = [*earlier, *([last] if last.text else []), replace(later[0], starts_row=True), *later[1:]]
    elif not last.text:
        steps = [*earlier, replace(first, relation=last.relation), *later]
    elif first.text.startswith(("+", "-", r"\times", r"\cdot")) or last.text.endswith(("+", "-", r"\times")):
        cut[0][0] = replace(first, partial=True)
        return replace(chain, steps=(*earlier, replace(last, partial=True))), cut
    else:
        return chain, cut
    return replace(chain, steps=tuple(steps)), cut[1:]
