"""The one reader of tables: CSV, TSV and .xlsx, as people save them. docs/tables.md gives the rules."""

import codecs
import re
from os import PathLike
from pathlib import Path
from unicodedata import normalize

import numpy as np
from flint import fmpq

from symbayes.core import limits
from symbayes.core.arrays import Decimals, Entry, on_all_cores
from symbayes.core.errors import Place, SymbayesError, located, suggest
from symbayes.files.cells import Cells
from symbayes.files.layout import Layout, find_layout
from symbayes.files.numerals import number, plain_decimals

_BLOCK = 1 << 16  # cells converted at a time, few enough that the cache holds them and memory is reused
_NO_NAME = ("", "Unnamed: 0")
SAMPLE = slice(200)  # the rows that tell what a column holds


class Table:
    """Named columns. Rows count from 0, and leave out titles, the header and blank rows."""

    def __init__(self, file: str, text: bytes, layout: Layout, is_sheet: bool = False) -> None:
        self.file, self._mark, self._is_sheet = file, layout.mark, is_sheet
        self._cells, self._header = Cells(text, layout.delimiter), layout.header
        self._names = self._cells.row(layout.header)
        self._by_name: dict[str, list[int]] = {}
        for index, name in enumerate(self._names):
            if name:
                self._by_name.setdefault(_folded(name), []).append(index)
        filled = self._cells.filled_rows()
        self._rows = filled[filled > layout.header]
        if not len(self._rows):
            raise SymbayesError("the table has a header but no rows", self._place(layout.header))
        self._check_widths()

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def columns(self) -> list[str]:
        """The names in the header. An index column has none, or the one that pandas gives it."""
        return [name for name in self._names if name not in _NO_NAME]

    @property
    def unnamed(self) -> list[str]:
        """The other columns that hold something, each by its place."""
        top = self._rows[SAMPLE]
        return [
            name or f"column {index + 1}"
            for index, name in enumerate(self._names)
            if name in _NO_NAME and any(self._cells.strings(self._cells.spans(top, index)))
        ]

    def has(self, column: str) -> bool:
        return _folded(column) in self._by_name

    def name(self, column: str) -> str:
        """A column's name as the header spells it."""
        return self._names[self._index(column)]

    def place(self, row_index: int, column: str) -> Place:
        return self._place(self._rows[row_index], f"column '{self.name(column)}'")

    def cells(self, column: str, rows: slice | np.ndarray = slice(None)) -> list[str]:
        """A column's cells, stripped. Some may be empty."""
        return self._cells.strings(self._cells.spans(self._rows[rows], self._index(column)))

    def texts(self, column: str) -> list[str]:
        """A column's cells, stripped. An empty one is an error."""
        texts, codes = self.categories(column)
        return np.array(texts, dtype=object).take(codes).tolist()

    def categories(self, column: str) -> tuple[list[str], np.ndarray]:
        """A column's different texts, and for each row the index of its own. An empty cell is an error."""
        texts, codes = self._cells.distinct(self._cells.spans(self._rows, self._index(column)))
        if "" in texts:
            raise SymbayesError(
                "the cell is empty", self.place(int(np.argmax(codes == texts.index(""))), column)
            )
        return texts, codes

    def numbers(self, column: str) -> list[fmpq]:
        return self.decimals([column])[0].rationals()

    def decimals(self, columns: list[str]) -> list[Decimals]:
        """Columns of numbers, in the compact form that large computations use."""
        indices, shape = [self._index(column) for column in columns], (len(columns), len(self))
        digits, places, is_read = np.empty(shape, np.int64), np.empty(shape, np.int16), np.empty(shape, bool)
        length = 1 + _BLOCK // len(columns)

        def read(start: int) -> None:
            block = slice(start, start + length)
            starts, ends = self._cells.spans(self._rows[block], np.array(indices)[:, None])
            parts = plain_decimals(self._cells.bytes, (starts.ravel(), ends.ravel()), self._mark)
            digits[:, block], places[:, block], is_read[:, block] = (p.reshape(starts.shape) for p in parts)

        on_all_cores(read, range(0, len(self), length), digits.size)
        rest = [np.flatnonzero(~row) for row in is_read]
        return [
            Decimals(digits[i], places[i]).replaced(rest[i], self._one_by_one(column, rest[i]))
            for i, column in enumerate(columns)
        ]

    def _one_by_one(self, column: str, rows: np.ndarray) -> list[Entry]:
        entries: list[Entry] = []
        try:
            entries.extend(number(cell, self._mark) for cell in self.cells(column, rows))
        except SymbayesError as error:
            error.place = self.place(rows[len(entries)], column)
            raise
        return entries

    def _index(self, column: str) -> int:
        alike = self._by_name.get(_folded(column), [])
        for found in ([i for i in alike if self._names[i] == column], alike):
            if len(found) == 1:
                return found[0]
            if found:
                raise SymbayesError(f"{len(found)} columns are named '{column}'", self._place(self._header))
        cause = f"the header has no column '{column}'{suggest(column, self.columns)}"
        raise SymbayesError(cause, self._place(self._header))

    def _place(self, row: int, part: str | None = None) -> Place:
        if self._is_sheet:
            return Place(self.file, part=", ".join(filter(None, [f"row {row + 1}", part])))
        return Place(self.file, self._cells.line(row), part)

    def _check_widths(self) -> None:
        """A row with more cells than the header has slipped sideways, so none of it can be trusted."""
        width = len(self._names)
        for row in self._rows[self._cells.counts[self._rows] > width]:
            if any((cells := self._cells.row(row))[width:]):
                cause = f"this row has {len(cells)} cells, but the header has {width}"
                hint = "; put quotation marks around a cell that holds a comma"
                raise SymbayesError(cause + hint * (self._cells.delimiter == ","), self._place(row))


def read_table(path: str | PathLike[str], sheet: str | None = None) -> Table:
    """`sheet` is needed only if a workbook holds several tables."""
    path = Path(path)
    is_sheet = _is_workbook(path)
    with located(Place(file=str(path))):
        text = table_text(path, sheet)
        # Excel's own way to state a delimiter; the line is then passed over like a title.
        stated = re.match(rb"sep=([,;\t|])\n", text)
        layout = find_layout(text, "\t" if is_sheet else stated[1].decode() if stated else "\t;,|")
        return Table(str(path), text, layout, is_sheet)


def table_text(path: Path, sheet: str | None = None) -> bytes:
    """A file as delimited UTF-8 text; a sheet is delimited by tabs."""
    try:
        limits.at_most(path.stat().st_size, limits.BYTES, "the file is larger than {} bytes")
        return _sheet_text(path, sheet) if _is_workbook(path) else _plain_text(path.read_bytes())
    except OSError as error:
        raise SymbayesError(f"cannot read the file: {error.strerror or error}") from None


def _is_workbook(path: Path) -> bool:
    return path.suffix.lower() in (".xlsx", ".xlsm")


def _sheet_text(path: Path, sheet: str | None) -> bytes:
    from symbayes.files.workbooks import sheet_text

    return sheet_text(path, sheet)


def _plain_text(content: bytes) -> bytes:
    """UTF-8 with no byte-order mark, in which a newline ends every line."""
    try:
        content.isascii() or content.decode()  # pyright: ignore[reportUnusedExpression]
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise SymbayesError(
            "this is not UTF-8 text; save it as CSV UTF-8 or .xlsx", Place(line=line)
        ) from None
    text = content.removeprefix(codecs.BOM_UTF8)
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text if text.endswith(b"\n") else text + b"\n"


def _folded(name: str) -> str:
    return " ".join(normalize("NFC", name).casefold().split())
