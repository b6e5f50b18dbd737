"""What the top of a file tells of its table: the delimiter, the header and the decimal mark."""

from collections import Counter
from dataclasses import dataclass

from symbayes.core import limits
from symbayes.core.errors import Place, SymbayesError
from symbayes.files.cells import Cells
from symbayes.files.numerals import MISSING, decimal_mark, is_number

_ROWS, _BYTES = 200, 1 << 16  # how much of the file is looked at
_MOST_BYTES = 1_000_000  # when its lines are long
_ONE_COLUMN = "\n"  # as a delimiter, it leaves each line whole

Rows = dict[int, list[str]]


@dataclass(frozen=True)
class Layout:
    delimiter: str
    header: int  # its row
    mark: str


def find_layout(text: bytes, delimiters: str) -> Layout:
    """The delimiter is the one that gives most rows the same width, and the earliest of any that tie."""
    top = _top(text)
    readings = {delimiter: _rows(top, delimiter) for delimiter in delimiters if delimiter.encode() in top}
    splitting = [d for d, rows in readings.items() if _regularity(rows) and not _is_one_column(top, d)]
    delimiter = max(splitting, key=lambda d: _regularity(readings[d]), default=_ONE_COLUMN)
    rows = readings.get(delimiter) or _rows(top, _ONE_COLUMN)
    if not rows:
        raise SymbayesError("the table is empty", Place(line=1))
    header = _header(rows)
    body = (cell for row, cells in rows.items() if row > header for cell in cells)
    return Layout(delimiter, header, decimal_mark(body, usual="," if delimiter == ";" else "."))


def _top(text: bytes) -> bytes:
    """Whole lines, and a fair number of them however wide they are."""
    end = _BYTES
    while end < min(len(text), _MOST_BYTES) and text.count(b"\n", 0, end) < 20:
        end *= 2
    limits.at_most(
        text.find(b"\n"), _MOST_BYTES, "the first line is longer than {} bytes, so this is no table"
    )
    return text[: text.rfind(b"\n", 0, end) + 1]


def _rows(text: bytes, delimiter: str) -> Rows:
    cells = Cells(text, delimiter)
    return {int(row): cells.row(row) for row in cells.filled_rows()[:_ROWS]}


def _regularity(rows: Rows) -> int:
    """How many rows have the commonest width, if the delimiter splits a fair share of them."""
    widths = Counter(len(cells) for cells in rows.values() if len(cells) > 1)
    last_is_split = bool(rows) and len(rows[max(rows)]) > 1
    enough = 2 * widths.total() >= len(rows) or (last_is_split and widths.total() > 1)
    return max(widths.values(), default=0) if enough else 0


def _is_one_column(text: bytes, delimiter: str) -> bool:
    """Whether the commas are all within numbers, as in 1,5 under a lone name."""
    return delimiter == "," and all(
        "," not in line or is_number(line) for (line,) in _rows(text, _ONE_COLUMN).values()
    )


def _header(rows: Rows) -> int:
    """The first row that names the columns in use; what stands above it is a title."""
    order = list(rows)
    filled = Counter(column for cells in rows.values() for column, cell in enumerate(cells) if cell)
    most = max(filled.values(), default=0)
    used = sorted(column for column, count in filled.items() if 2 * count > most)
    needed = used[1:] or used or [0]  # an index column may have no name
    several = len(filled) > 1 and max(sum(map(bool, cells)) for cells in rows.values()) > 1

    def names_all(row: int) -> bool:
        cells = rows[row]
        is_title = several and len(used) == 1 and sum(map(bool, cells)) == 1
        return len(cells) > needed[-1] and all(cells[column] for column in needed) and not is_title

    at = next((i for i, row in enumerate(order) if names_all(row)), 0)
    if len(used) <= 2:
        at = _below_titles(rows, at)
    if not _is_data(rows[order[at]], [rows[row] for row in order[at + 1 :]]):
        return order[at]
    if at and sum(map(bool, rows[order[at - 1]])) > 1:  # a header with gaps, or one that is too short
        return order[at - 1]
    raise SymbayesError(
        "the table starts with numbers; add a first row that names the columns", Place(line=order[at] + 1)
    )


def _below_titles(rows: Rows, at: int) -> int:
    """In a narrow table a title is as wide as the header, which is then the last row of words."""
    order, cells = list(rows), list(rows.values())
    for i in range(at + 1, len(rows) - 1):
        if not _is_title(cells[i - 1], stands_apart=order[i] > order[i - 1] + 1):
            break
        is_words = not any(is_number(cell) or cell.casefold() in MISSING for cell in cells[i])
        if is_words and all(any(map(is_number, below)) for below in cells[i + 1 : i + 3]):
            return i
    return at


def _is_title(cells: list[str], stands_apart: bool) -> bool:
    first, *rest = filter(None, cells) if any(cells) else [""]
    if is_number(first):
        return False
    return first.endswith(":") or first.startswith("#") or (not rest and (stands_apart or " " in first))


def _is_data(cells: list[str], below: list[list[str]]) -> bool:
    """Whether a row that stands where the header should be is a row of the table itself."""
    under = [(cell, [row[i] for row in below if i < len(row)]) for i, cell in enumerate(cells) if cell]
    numbers = [cell for cell in cells if is_number(cell)]
    words = [(cell, column) for cell, column in under if not is_number(cell)]
    if not numbers or any(_names_numbers(*pair) for pair in words):
        return False
    # Numbers may name columns if they count upwards, like years or the 0, 1, 2 that pandas gives.
    counts = [int(cell) for cell in numbers if cell.isdecimal() and len(cell) < 10]
    if len(counts) < len(numbers) or counts != sorted(set(counts)):
        return True
    if words:
        return any(cell in column for cell, column in words)
    return counts[0] != 0 or not all(any("." in cell for cell in column) for _, column in under)


def _names_numbers(word: str, column: list[str]) -> bool:
    return bool(column) and all(map(is_number, column)) and word.casefold() not in MISSING
