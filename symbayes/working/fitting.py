"""Fitting formulas, sentences and tables into a width, in whatever unit a layout measures."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

_NARROWEST = 0.3  # share of the room that a column keeps when it is wrapped
_WIDEST = 0.6  # and that one column of a table that is too wide may take


class Piece(NamedTuple):
    """A run that is never broken. `cost` is how bad a break before it is, and `opening` is its text after one."""

    text: str
    width: float
    cost: float = 0
    opening: str | None = None


def rows(pieces: Sequence[Piece], first: float, later: float) -> list[str]:
    """The pieces in rows, each broken at the cheapest place that fills a third of its room.

    >>> rows([Piece("ab", 2), Piece(" + c", 4), Piece(" d", 2, cost=1), Piece(" e", 2, cost=1)], 5, 9)
    ['ab', '+ c d e']
    """
    found, start = [], 0
    while start < len(pieces):
        end = _end_of_row(pieces, start, later if found else first)
        head, *rest = pieces[start:end]
        text = (head.opening or head.text.lstrip()) if found else head.text
        found.append(text + "".join(piece.text for piece in rest))
        start = end
    return found


def _end_of_row(pieces: Sequence[Piece], start: int, room: float) -> int:
    used, ends = 0.0, []
    for index in range(start, len(pieces)):
        if index > start:
            ends.append((used < room / 3, pieces[index].cost, -index))
        used += pieces[index].width
        if used > room and ends:
            return -min(ends)[2]
    return len(pieces)


def panels(widths: Sequence[float], room: float, gap: float) -> Iterator[dict[int, float]]:
    """The width of each column of a table. One too wide even so goes on in further panels, each led by column 0."""
    if fitted := _narrowed(widths, room - gap * (len(widths) - 1), room * _NARROWEST):
        yield dict(enumerate(fitted))
        return
    lead = {0: min(widths[0], room * _NARROWEST)}
    panel = dict(lead)
    for index, width in enumerate(min(width, room * _WIDEST) for width in widths[1:]):
        if len(panel) > 1 and sum(panel.values()) + gap * len(panel) + width > room:
            yield panel
            panel = dict(lead)
        panel[index + 1] = width
    yield panel


def _narrowed(widths: Sequence[float], room: float, least: float) -> list[float] | None:
    """The widest columns give way first, but not below `least`."""
    for count, width in enumerate(sorted(widths)):
        share = room / (len(widths) - count)
        if width > share:
            return [min(each, share) for each in widths] if share >= least else None
        room -= width
    return list(widths)
