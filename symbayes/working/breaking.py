"""LaTeX formulas in rows of a given width, for TeX and for browsers alike."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import sympy as sp

from symbayes.notation.latex import Latex, escape
from symbayes.notation.plain import Binding, Plain, Printed
from symbayes.working import fitting
from symbayes.working.fitting import Piece
from symbayes.working.metrics import OPERATIONS, RELATIONS, TOKEN, width
from symbayes.working.steps import Line, Words

_room = ContextVar("room", default=42.0)  # ems across a page
_RELATION, _INDENT, _GAP = 1.4, 1, 2.5  # a chain's sign, a \quad, and the space before a reason
_SHRINK = 1.6  # times the room, for a matrix that is scaled down
_SHORT = 6  # rows of a chain that stay on one page
_INLINE = 14  # of mathematics that a sentence keeps in one piece
_WIDEST_LEFT = 14  # past which a chain that does not fit starts under its left side


def room() -> float:
    return _room.get()


@contextmanager
def on_a_page(ems: float) -> Iterator[None]:
    token = _room.set(ems)
    try:
        yield
    finally:
        _room.reset(token)


class _Breakable(Latex):
    """Writes whatever is wider than `room` along the line, where a row can end inside it."""

    def __init__(self, room: float, can_shrink: bool) -> None:
        super().__init__(shorten=True)
        self.room, self.can_shrink = room, can_shrink

    def _either(self, whole: Printed, flat: Any) -> Printed:
        return whole if width(whole[0]) <= self.room else flat()

    def bracket(self, text: str, pair: str = "()") -> str:
        whole = super().bracket(text, pair)
        if whole.startswith(r"\left") and (width(whole) > self.room or r"\Bigl" in text):
            return r"\Bigl" + r"\Bigr".join(whole.removeprefix(r"\left").rsplit(r"\right", 1))
        return whole

    def quotient(self, above: Printed, below: Printed) -> Printed:
        def flat() -> Printed:
            top = above[0] if above[1] > Binding.QUOTIENT else self.bracket(above[0])
            bottom = below[0] if below[1] >= Binding.POWER else self.bracket(below[0])
            return rf"{top} \big/ {bottom}", Binding.SUM  # so that it is bracketed beside a factor

        return self._either(super().quotient(above, below), flat)

    def root(self, inside: Any) -> Printed:
        power = self.raised(self.bracket(self(inside)), sp.S.Half), Binding.POWER
        return self._either(super().root(inside), lambda: power)

    def _MatrixBase(self, matrix: Any) -> Printed:
        whole = super()._MatrixBase(matrix)  # in small type it is still easier to read than a list of lists
        is_kept = self.can_shrink and width(whole[0]) <= _SHRINK * self.room
        return whole if is_kept else self._either(whole, lambda: Plain._MatrixBase(self, matrix))

    def _Piecewise(self, node: Any) -> Printed:
        return self._either(super()._Piecewise(node), lambda: Plain._Piecewise(self, node))


def formula(expr: Any) -> str:
    return Latex(shorten=True)(expr)


def pieces(expr: Any, room: float, can_shrink: bool = False) -> list[Piece]:
    """`expr` cut wherever a row may end."""
    if width(latex := formula(expr)) > room:
        latex = _Breakable(room - 2 * _INDENT - 2 * _RELATION, can_shrink)(expr)
    costs = {0: 0.0, **dict(_breaks(latex)), len(latex): 0.0}
    texts = {start: latex[start:end] for start, end in pairwise(costs)}
    return [
        Piece(text, width(text), costs[start], re.sub(r"^ \\,", r"\\times", text).lstrip())
        for start, text in texts.items()
    ]


def _breaks(latex: str) -> Iterator[tuple[int, float]]:
    """The spaces outside all groups. Those outside more brackets are cheaper, and those before a sign cheapest."""
    tokens, groups, brackets = [match[0] for match in TOKEN.finditer(latex)], 0, 0
    position = 0
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        groups += token in ("{", r"\left") or token.startswith(r"\begin")
        groups -= token in ("}", r"\right") or token.startswith(r"\end")
        brackets += (token in ("(", "[", r"\{")) - (token in (")", "]", r"\}"))
        if token == " " and not groups:
            if before in (",", r"\colon") or after in RELATIONS or after in ("+", "-", r"\big"):
                if before not in ("(", "[", *RELATIONS):
                    yield position, 2 * brackets + 1.5 * (before == r"\colon")
            elif after in OPERATIONS or (after == r"\," and not latex.startswith(r" \, d", position)):
                yield position, 2 * brackets + 1
        position += len(token)


def inline(expr: Any, room: float) -> list[str]:
    """`expr` in runs, between which a sentence may go on to the next line."""
    if width(latex := formula(expr)) <= min(room, _INLINE):
        return [latex]
    runs = [piece._replace(opening=None) for piece in pieces(expr, room)]
    return fitting.rows(runs, min(room, _INLINE), min(room, _INLINE) - _RELATION)


def _in_rows(expr: Any, room: float) -> list[str]:
    if width(latex := formula(expr)) <= room:
        return [latex]
    return fitting.rows(pieces(expr, room, can_shrink=True), room, room - 2 * _INDENT - _RELATION)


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
        found += (Piece(run, width(run), cost=run.startswith((r"\text{ ", r"\text{,"))) for run in runs)
    return [re.sub(r"(?<= )\}\\text\{", "", row) for row in fitting.rows(found, room, room)]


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
        margin + _RELATION + width(formula(line.right)) > _room.get() for line in lines
    )
    indent, margin = (r"\quad ", _INDENT) if is_stacked else ("", margin)
    found = []
    for line, left in zip(lines, lefts, strict=True):
        if is_stacked and left:
            found += [Row("", text) for text in _continued(_in_rows(line.left, _room.get()), "")]
        first, *rest = _continued(_in_rows(line.right, _room.get() - margin - _RELATION), indent)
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
        if reach + _GAP + width(beside[row]) > _room.get():
            beneath[row] = _sentence(("(", *reasons[row], ")"), _room.get() - margin - 3 * _INDENT)
            reach = max(reach, margin + 2 * _INDENT + max(map(width, beneath[row])))

    def texts(row: Row) -> Iterator[str]:
        reason = rf" &\qquad& {_small(beside[row])}" if row in beside and row not in beneath else ""
        yield f"{row.left} &{row.right}{reason}".lstrip()
        yield from (rf"&\qquad {_small(text)}" for text in beneath.get(row, ()))

    groups = [f" \\\\{unbroken}\n".join(texts(row)) for row in rows]
    return f" \\\\{unbroken * (len(rows) <= _SHORT)}\n".join(groups)


def _small(reason: str) -> str:
    return rf"\textstyle {reason}" if re.search(r"\\(frac|sum|prod|int|binom)", reason) else reason
