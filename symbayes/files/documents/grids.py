"""The tables of a passage, as rows of cells."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_PIPE_TABLE = re.compile(r"^[^|\n]*\|.*\n[ :|]*-[-:| ]*\n(?:[^|\n]*\|.*(?:\n|\Z))+", re.MULTILINE)
_PIPE_CELL = re.compile(r"((?:\$[^$]*\$|[Pp]\([^()]*\)|\\.|[^|])*+)(?:\||$)")
_TABULAR = re.compile(
    r"(\\begin\{(tabular|longtable|array)\}\s*(?:\[\w\])?\s*\{(?:[^{}]|\{[^{}]*\})*\})(.{0,50000}?)\\end\{\2\}",
    re.DOTALL,
)
_RULES = re.compile(r"\\(?:hline|(?:top|mid|bottom)rule|endhead|cline\{[^{}]*\})|\A\[[.\d]+\w\w\]")


class Row(NamedTuple):
    offset: int
    cells: list[str]


def grids(text: str) -> Iterator[list[Row]]:
    for table in _PIPE_TABLE.finditer(text):
        header, _, *body = re.finditer(".+", table[0])
        yield [Row(table.start() + row.start(), _pipe_cells(row[0])) for row in (header, *body)]
    for table in _TABULAR.finditer(text):
        rows = re.finditer(r"((?:[^\\]|\\[^\\])++)(?:\\\\|\Z)", table[3])
        yield [
            Row(table.start(3) + row.start() + row[1].index("&"), _cleaned(_RULES.sub("", row[1]).split("&")))
            for row in rows
            if "&" in row[1]
        ]


def _pipe_cells(row: str) -> list[str]:
    return _cleaned(_PIPE_CELL.findall(row.strip().removeprefix("|"))[:-1])


def _cleaned(cells: list[str]) -> list[str]:
    return [" ".join(re.sub(r"\$|\*\*|\\[()]", " ", cell).split()) for cell in cells]
