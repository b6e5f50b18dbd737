"""A chain of lines as aligned rows of LaTeX, with its reasons."""

import math
import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from symbayes.notation.latex import Latex, escape
from symbayes.working import breaking, fitting
from symbayes.working.breaking import INDENT, RELATION, formula, in_rows, inline
from symbayes.working.fitting import Piece
from symbayes.working.metrics import width
from symbayes.working.steps import Line, Words

_CLOSING = re.compile(r"\\text\{[),.;:]")
_GAP = 2.5  # ems before a reason
_SHORT = 6  # rows of a chain that stay on one page
_WIDEST_LEFT = 14  # ems, past which a chain that does not fit starts under its left side


def _sentence(parts: Words, room: float) -> list[str]:
    """Words and mathematics as rows of a formula."""
    parts = tuple(
        part
        for is_text, run in groupby(parts, lambda p: isinstance(p, str))
        for part in (["".join(run)] if is_text else run)
    )
    whole = "".join(_text(part) if isinstance(part, str) else formula(part) for part in parts)
    if width(whole) <= room:
        return [whole] * bool(whole)
    found: list[Piece] = []
    for part in parts:
        runs = map(_text, re.findall(r"\S+ *| +", part)) if isinstance(part, str) else inline(part, room)
        for run in runs:
            if found and (_CLOSING.match(run) or found[-1].text == _text("(")):  # neither stands alone
                run = found.pop().text + run
            found.append(Piece(run, width(run), cost=run.startswith(r"\text{ ")))
    return [re.sub(r"(?<= )\}\\text\{", "", row) for row in fitting.rows(found, room, room)]


def _bracketed(reason: Words, room: float) -> list[str]:
    """Every row starts as text, so that none reads as the next line of the formula."""
    rows = _sentence(("(", *reason, ")"), room)
    return [row if row.startswith(r"\text{") else _text(" ") + row for row in rows]


def _text(words: str) -> str:
    return rf"\text{{{escape(words)}}}"


class Row(NamedTuple):
    """A row of a chain, aligned between `left` and `right`. `line` is the line that it ends, if it does."""

    left: str
    right: str
    line: Line | None = None


def chain(lines: list[Line]) -> list[Row]:
    """The formulas of a chain, without its reasons."""
    lefts = ["" if line.left is None else formula(line.left) for line in lines]
    margin = max(map(width, lefts))
    is_stacked = margin > _WIDEST_LEFT and any(
        margin + RELATION + width(formula(line.right)) > breaking.room() for line in lines
    )
    indent, margin = (r"\quad ", INDENT) if is_stacked else ("", margin)
    found = []
    for line, left in zip(lines, lefts, strict=True):
        if is_stacked and left:
            found += [Row("", text) for text in _continued(in_rows(line.left, breaking.room()), "")]
        first, *rest = _continued(in_rows(line.right, breaking.room() - margin - RELATION), indent)
        found.append(Row("" if is_stacked else left, f"{indent}{Latex().sign(line.relation)} {first}"))
        found += [Row("", text) for text in rest]
        found[-1] = found[-1]._replace(line=line)
    return found


def _continued(rows: list[str], indent: str) -> list[str]:
    return [rows[0], *(rf"{indent}\qquad {row}" for row in rows[1:])]


def extent(rows: list[Row]) -> float:
    return max(width(row.left) for row in rows) + max(width(row.right) for row in rows)


def aligned(rows: list[Row], unbroken: str = "") -> str:
    """The body of an `aligned`. A reason stands beside its formula if there is room, and else beneath, in brackets.

    `unbroken` follows the `\\\\` of each row that a page should not end on.
    """
    margin = max(width(row.left) for row in rows)
    reasons = {row: row.line.reason for row in rows if row.line and row.line.reason}
    beside = {row: _sentence(reason, math.inf)[0] for row, reason in reasons.items()}
    beneath: dict[Row, list[str]] = {}
    reach = extent(rows)
    for row in sorted(beside, key=lambda row: -width(beside[row])):
        if reach + _GAP + width(beside[row]) > breaking.room():
            beneath[row] = _bracketed(reasons[row], breaking.room() - margin - 3 * INDENT)
            reach = max(reach, margin + 2 * INDENT + max(map(width, beneath[row])))

    def texts(row: Row) -> Iterator[str]:
        reason = rf" &\qquad& {_small(beside[row])}" if row in beside and row not in beneath else ""
        yield f"{row.left} &{row.right}{reason}".lstrip()
        yield from (rf"&\qquad {_small(text)}" for text in beneath.get(row, ()))

    groups = [f" \\\\{unbroken}\n".join(texts(row)) for row in rows]
    return f" \\\\{unbroken * (len(rows) <= _SHORT)}\n".join(groups)


def _small(reason: str) -> str:
    return rf"\textstyle {reason}" if re.search(r"\\(frac|sum|prod|int|binom)", reason) else reason
