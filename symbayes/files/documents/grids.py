"""The tables of a passage, in Markdown, LaTeX or HTML, as rows of cells."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_PIPE_TABLE = re.compile(r"^[^|\n]*\|.*\n[ :|]*-[-:| ]*\n(?:[^|\n]*\|.*(?:\n|\Z))+", re.MULTILINE)
_PIPE_CELL = re.compile(r"((?:\$[^$]*\$|[Pp]\([^()]*\)|\\.|[^|])*+)(?:\||$)")
_TABULAR = re.compile(
    r"\\begin\{(?P<name>tabular[x*]?|longtable|array)\}(?:\s*+(?:\[\w\]|\{(?:[^{}]|\{[^{}]*\})*\})){1,3}+"
    r"(?P<body>(?:(?!\\begin\{(?P=name)).)*?)\\end\{(?P=name)\}",
    re.DOTALL,
)
_TABULAR_ROW = re.compile(r"((?:[^\\]|\\[^\\])*+)\\?\\?")
_RULES = re.compile(r"\\(?:hline|(?:top|mid|bottom)rule|endhead|cline\{[^{}]*\})|\A\[[.\d]+\w\w\]")
_HTML_TABLE = re.compile(r"<table\b(?P<body>(?:(?!</?table).)*+)", re.DOTALL)
_HTML_ROW = re.compile(r"<tr\b(?:(?!</?tr).)*+", re.DOTALL)
_DRESSING = re.compile(r"\$|\*\*|\\[()]|</?[a-z]+\b[^<>]*>")


class Row(NamedTuple):
    offset: int
    cells: list[str]


def grids(text: str) -> Iterator[list[Row]]:
    for table in _PIPE_TABLE.finditer(text):
        header, _, *body = re.finditer(".+", table[0])
        yield [_row(table.start() + row.start(), _pipe_cells(row[0])) for row in (header, *body)]
    for table in _TABULAR.finditer(text):
        rows = (row for row in _TABULAR_ROW.finditer(text, *table.span("body")) if "&" in row[1])
        yield [_row(row.start() + row[1].index("&"), _RULES.sub("", row[1]).split("&")) for row in rows]
    for table in _HTML_TABLE.finditer(text):
        rows = _HTML_ROW.finditer(text, *table.span("body"))
        yield [_row(row.start(), re.split(r"<t[dh]\b[^<>]*>", row[0])[1:] or [""]) for row in rows]


def _pipe_cells(row: str) -> list[str]:
    return _PIPE_CELL.findall(row.strip().removeprefix("|"))[:-1] or [""]


def _row(offset: int, cells: list[str]) -> Row:
    return Row(offset, [" ".join(_DRESSING.sub(" ", cell).split()) for cell in cells])
