"""Delimited text, cut into cells. A cell is a pair of offsets, so that millions of them cost little."""

import re
from unicodedata import normalize

import numpy as np

from symbayes.core import limits
from symbayes.core.arrays import on_all_cores

NEWLINE, QUOTE, SPACE = b'\n" '
_BLOCK = 1 << 19  # bytes scanned at a time, few enough to stay in the processor's cache
_MANY_CELLS, _FEW_LABELS = 1000, 12

Spans = tuple[np.ndarray, np.ndarray]  # where cells start, and where they end


class Cells:
    """The cells of UTF-8 text in which every row ends with a newline. Rows count from 0."""

    def __init__(self, text: bytes, delimiter: str) -> None:
        self.text, self.delimiter = text, delimiter
        self.bytes = np.frombuffer(text, np.uint8)
        # Cell i lies between edges i and i + 1.
        self.edges, row_ends = self._separators()
        self.first = np.concatenate(([0], row_ends[:-1]))
        self.counts = row_ends - self.first

    def _separators(self) -> tuple[np.ndarray, np.ndarray]:
        quoted, count = self._quoted() if QUOTE in self.text else None, [0]

        def scan(block: slice) -> tuple[np.ndarray, np.ndarray]:
            is_separator = self._is_separator(self.bytes[block])
            offsets = np.flatnonzero(is_separator if quoted is None else is_separator & ~quoted[block])
            count.append(len(offsets))
            check_size(sum(count))
            return offsets.astype(np.int32) + block.start, self.bytes[block].take(offsets) == NEWLINE

        start = np.array([-1], np.int32), np.array([False])
        found, ends_row = zip(start, *on_all_cores(scan, self._blocks(), len(self.bytes) // 8), strict=True)
        return np.concatenate(found), np.flatnonzero(np.concatenate(ends_row))

    def _blocks(self) -> list[slice]:
        return [slice(start, start + _BLOCK) for start in range(0, len(self.bytes), _BLOCK)]

    def _is_separator(self, characters: np.ndarray) -> np.ndarray:
        return (characters == NEWLINE) | (characters == ord(self.delimiter))

    def _quoted(self) -> np.ndarray:
        """Which bytes lie within quotation marks. A mark inside a bare cell, as in 5", opens nothing."""
        inside = self.bytes == QUOTE
        np.logical_xor.accumulate(inside, out=inside)
        if not inside[-1] and all(self._is_regular(inside, block) for block in self._blocks()):
            return inside
        edge = re.escape(self.delimiter).encode() + rb"\n"
        inside[:] = False
        for cell in re.finditer(rb'(?<![^%b]) *"[^"]*+(?:""[^"]*+)*+" *(?=[%b])' % (edge, edge), self.text):
            inside[cell.start() : cell.end()] = True
        return inside

    def _is_regular(self, inside: np.ndarray, block: slice) -> bool:
        """Whether each mark starts a cell, ends one, or is half of a doubled mark, as programs write them."""
        marks = np.flatnonzero(self.bytes[block] == QUOTE) + block.start
        outer = self.bytes.take(np.where(inside.take(marks), marks - 1, marks + 1))
        return bool((self._is_separator(outer) | (outer == QUOTE)).all())

    def __len__(self) -> int:
        return len(self.first)

    def row(self, row: int) -> list[str]:
        edges = self.edges[self.first[row] :][: self.counts[row] + 1]
        return self.strings((edges[:-1] + 1, edges[1:]))

    def line(self, row: int) -> int:
        """The line on which a row starts, counted from 1. A quoted cell may take several."""
        return self.text.count(b"\n", 0, self.edges[self.first[row]] + 1) + 1

    def spans(self, rows: np.ndarray, column: int | np.ndarray) -> Spans:
        """A row that stops short of the column has an empty cell there."""
        cells, short = self.first.take(rows) + column, self.counts.take(rows) <= column
        starts, ends = self.edges.take(cells, mode="clip") + 1, self.edges[1:].take(cells, mode="clip")
        starts[short] = ends[short]
        return starts, ends

    def strings(self, spans: Spans) -> list[str]:
        """Cells without their padding and quotation marks, and with one spelling for each accent."""
        text, (starts, ends) = self.text, spans
        cells = (
            normalize("NFC", text[start:end].decode().strip())
            for start, end in zip(starts.data, ends.data, strict=True)
        )
        return [
            cell[1:-1].replace('""', '"').strip() if len(cell) > 1 and cell[0] == '"' == cell[-1] else cell
            for cell in cells
        ]

    def distinct(self, spans: Spans) -> tuple[list[str], np.ndarray]:
        """The different strings among some cells, and for each cell the index of its own."""
        starts, ends = spans
        lengths, codes = ends - starts, np.empty(len(starts), np.intp)
        found: dict[str, int] = {}
        rest = np.arange(len(starts))
        # A column of labels has a few cells many times over, and each is matched in all rows at once.
        while len(rest) > _MANY_CELLS and len(found) < _FEW_LABELS:
            cell = self.bytes[starts[rest[0]] : ends[rest[0]]]
            same = rest[lengths.take(rest) == len(cell)]
            offsets = starts.take(same).astype(np.intp)
            is_same = np.ones(len(same), bool)
            for position, byte in enumerate(cell):
                is_same &= self.bytes[position:].take(offsets) == byte
            (text,), same = self.strings((starts[rest[:1]], ends[rest[:1]])), same[is_same]
            codes[same], lengths[same] = found.setdefault(text, len(found)), -1
            rest = rest[lengths.take(rest) >= 0]
        codes[rest] = [
            found.setdefault(text, len(found)) for text in self.strings((starts[rest], ends[rest]))
        ]
        return list(found), codes

    def filled_rows(self) -> np.ndarray:
        """All but the blank rows. A lone "" is not blank: it is how one column is saved with a gap."""
        starts, ends = self.edges[self.first] + 1, self.edges[self.first + self.counts]
        opening = self.bytes[starts]
        opening = np.where(opening == QUOTE, self.bytes.take(starts + 1, mode="clip"), opening)
        filled = (opening > QUOTE) & (opening < 127) & (opening != ord(self.delimiter))
        for row in np.flatnonzero(~filled & (ends - starts >= self.counts)):
            line = self.text[starts[row] : ends[row]].decode()
            filled[row] = line == '""' or bool(line.replace(self.delimiter, "").replace('""', "").strip())
        return np.flatnonzero(filled)


def check_size(cells: int) -> None:
    limits.at_most(cells, limits.CELLS, "the table has more than {} cells")
