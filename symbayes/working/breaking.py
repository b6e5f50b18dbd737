"""LaTeX formulas in rows of a given width, for TeX and for browsers alike."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager
from contextvars import ContextVar
from itertools import pairwise
from typing import Any

import sympy as sp

from symbayes.core.context import setting
from symbayes.notation.latex import Latex
from symbayes.notation.plain import Binding, Plain, Printed
from symbayes.working import fitting
from symbayes.working.fitting import Piece
from symbayes.working.metrics import OPERATIONS, RELATIONS, TOKEN, width

_room = ContextVar("room", default=42.0)  # ems across a page
RELATION, INDENT = 1.4, 1  # a chain's sign, and a \quad
_SHRINK = 1.6  # times the room, for a matrix that is scaled down
_DECIMALS = 25  # that stay in one run
_INLINE = 14  # of mathematics that a sentence keeps in one piece


def room() -> float:
    return _room.get()


def on_a_page(ems: float) -> AbstractContextManager[None]:
    return setting(_room, ems)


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

    def numeral(self, text: str, dots: str = "") -> Printed:
        """Many decimals go in groups of ten."""
        latex, binding = super().numeral(text, dots)
        return re.sub(r"(\d{10})(?=\d)", r"\1 \\; ", latex) if len(text) > _DECIMALS else latex, binding

    def _MatrixBase(self, matrix: Any) -> Printed:
        whole = super()._MatrixBase(matrix)  # in small type it is still easier to read than a list of lists
        is_kept = self.can_shrink and width(whole[0]) <= _SHRINK * self.room
        return whole if is_kept else self._either(whole, lambda: Plain._MatrixBase(self, matrix))

    def _Piecewise(self, node: Any) -> Printed:
        return self._either(super()._Piecewise(node), lambda: self.cases_in_a_row(node))


def formula(expr: Any) -> str:
    return Latex(shorten=True)(expr)


def pieces(expr: Any, room: float, can_shrink: bool = False) -> list[Piece]:
    """`expr` cut wherever a row may end."""
    if width(latex := formula(expr)) > room:
        latex = _Breakable(room - 2 * INDENT - 2 * RELATION, can_shrink)(expr)
    costs = {0: 0.0, **dict(_breaks(latex)), len(latex): 0.0}
    texts = {start: latex[start:end] for start, end in pairwise(costs)}
    return [
        Piece(text, width(text), costs[start], re.sub(r"^ +\\(,|cdot\b)", r"\\times", text).lstrip())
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
        if token.isspace() and not groups:
            if before == ";":
                yield position, 2 * brackets - 1
            elif before in (",", r"\colon") or after in RELATIONS or after in ("+", "-", r"\big"):
                if before not in ("(", "[", *RELATIONS):
                    yield position, 2 * brackets + 1.5 * (before == r"\colon")
            elif after in (*OPERATIONS, r"\;") or (
                after == r"\," and not latex.startswith(r" \, d", position)
            ):
                yield (
                    position,
                    2 * brackets + (1.9 if after == r"\times" else 1),
                )  # which is part of a decimal
        position += len(token)


def inline(expr: Any, room: float) -> list[str]:
    """`expr` in runs, between which a sentence may go on to the next line."""
    if width(latex := formula(expr)) <= min(room, _INLINE):
        return [latex]
    runs = [piece._replace(opening=None) for piece in pieces(expr, room)]
    return fitting.rows(runs, min(room, _INLINE), min(room, _INLINE) - RELATION)


def in_rows(expr: Any, room: float) -> list[str]:
    if width(latex := formula(expr)) <= room:
        return [latex]
    return fitting.rows(pieces(expr, room, can_shrink=True), room, room - 2 * INDENT - RELATION)
