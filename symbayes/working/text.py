"""Steps as aligned text for a terminal."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise, zip_longest
from typing import Any

from symbayes.core.errors import display_width, printable
from symbayes.notation.console import spelt
from symbayes.notation.plain import Printed
from symbayes.notation.unicode import Unicode
from symbayes.working import fitting
from symbayes.working.fitting import Piece
from symbayes.working.steps import Code, Line, Step, Table, Words, as_text, blocks

WIDTH = 80
_INDENT = "    "
_GAP = 3  # between columns
_INLINE = 30  # columns of mathematics that a sentence keeps in one piece
_WIDEST_LEFT = 32  # past which a chain that does not fit starts under its left side
_WIDE = "\u2e80-\u9fff\uff01-\uff60"  # scripts that break between any two letters
_WORD = re.compile(rf"\s*(?:[{_WIDE}][、。，）」ー\u3099\u309a]*|[^\s{_WIDE}]+)|\s+")
_AFTER = {";": -1, ",": 0, ":": 0.4}  # the cost of a break after each
_BEFORE = {" if": -0.5, " +": 0, " −": 0, " -": 0, " ·": 0.25, " *": 0.25, " ×": 1.9}  # and before each
_SIGNS = (" =", " +", " −")  # that a sentence keeps with the words on both sides


class _ForReading(Unicode):
    """Writes cases in words, which the notation does not read back. `last` is the cases that it wrote last."""

    def __init__(self) -> None:
        super().__init__(shorten=True)
        self.last: tuple[str, list[tuple[str, str]]] | None = None

    def _Piecewise(self, node: Any) -> Printed:
        cases, printed = self.cases(node), self.cases_in_a_row(node)
        self.last = printed[0], cases
        return printed


def sentence(parts: Words) -> str:
    return spelt("".join(printable(part if isinstance(part, str) else _ForReading()(part)) for part in parts))


def paragraph(parts: Words, indent: str = "", width: int = WIDTH) -> list[str]:
    """A sentence, wrapped between words and, if it can be, not inside mathematics."""
    texts, room = [sentence((part,)) for part in parts], width - len(indent)
    whole, costs, start = "".join(texts), {0: 0.0}, 0
    if display_width(whole) > room:
        is_kept = [
            not isinstance(p, str) and len(t) <= min(_INLINE, room) for p, t in zip(parts, texts, strict=True)
        ]
        is_words = [isinstance(p, str) and not kept for p, kept in zip(as_text(parts), is_kept, strict=True)]
        masked = "".join(t if free else "\0" * len(t) for t, free in zip(texts, is_words, strict=True))
        for before, word in pairwise(_WORD.finditer(masked)):
            costs[word.start()] = float(before[0] in _SIGNS or word[0] in _SIGNS)
        for text, kept, free in zip(texts, is_kept, is_words, strict=True):
            if not (kept or free):
                costs |= {start + at: max(cost, 0) for at, cost in _breaks(text)}
            start += len(text)
    return [indent + row.rstrip() for row in fitting.rows(_pieces(whole, costs, room), room, room) if row]


def wrapped(text: str) -> str:
    """Lines that are already laid out, with each long one wrapped. A long word, such as a path, stays whole,
    unless its line is indented, as a quotation is.
    """

    def rows(line: str) -> list[str]:
        if display_width(line) <= WIDTH:
            return [line]
        hanging = " " * min(len(line) - len(line.lstrip(" 0123456789|")) + 2, WIDTH // 2)
        longest = WIDTH - len(hanging) if line.startswith(" ") else display_width(line)
        pieces = [piece for word in _WORD.findall(line) for piece in _quoted(word, longest)]
        first, *rest = fitting.rows(pieces, WIDTH, WIDTH - len(hanging))
        return [first, *(hanging + row for row in rest)]

    return "\n".join(row for line in text.split("\n") for row in rows(printable(spelt(line))))


def _quoted(word: str, room: int) -> list[Piece]:
    """A formula typed without spaces breaks before a sign."""
    runs = [word] if display_width(word.lstrip()) <= room else re.split(r"(?<=\S)(?=[-+=\\])", word)
    return [piece for run in runs for piece in _cut(run, 0, room)]


def section(title: Words, steps: Iterable[Step], depth: int = 2) -> str:
    heading = paragraph(title)
    if heading and depth < 2:
        heading.append("#="[depth] * max(map(display_width, heading)))
    return "\n\n".join(filter(None, map("\n".join, [heading, *map(_block, blocks(steps))])))


def _block(block: Step | list[Line]) -> list[str]:
    if isinstance(block, list):
        return _chain(block)
    reason = paragraph(block.reason, _INDENT)
    if isinstance(block, Table):
        return [*reason, *_table(block)][not reason :]
    if isinstance(block, Code):
        return [*reason, *(row for line in block.text.splitlines() for row in _verbatim(line))]
    return reason


def _verbatim(line: str) -> list[str]:
    room = WIDTH - 2 * len(_INDENT)
    return [_INDENT * 2 + row for row in fitting.rows(_cut(sentence((line,)), 0, room), room, room)]


def _pad(text: str, width: int, on_the_left: bool = False) -> str:
    padding = " " * (width - display_width(text))
    return padding + text if on_the_left else text + padding


def _cut(text: str, cost: float, room: int) -> list[Piece]:
    """`text` as one piece, or letter by letter if no row could hold it."""
    runs = [text] if display_width(text.lstrip()) <= room else text
    return [Piece(run, display_width(run), cost) for run in runs]


def _chain(lines: list[Line]) -> list[str]:
    lefts = ["" if line.left is None else sentence((line.left,)) for line in lines]
    rights = [sentence((line.right,)) for line in lines]
    widest = max(map(display_width, lefts))
    is_short = all(lefts) and widest + max(map(display_width, rights)) <= WIDTH - 8
    is_stacked = widest > _WIDEST_LEFT and not is_short
    margin = _INDENT + " " * (3 if is_stacked else widest)
    formulas = []
    for line, left, right in zip(lines, lefts, rights, strict=True):
        above = _broken(left, _INDENT, _INDENT * 2) if is_stacked and left else []
        start = margin if is_stacked else _INDENT + _pad(left, widest)
        start = f"{start} {spelt(line.relation)} " if line.relation else start
        formulas.append(above + (_cases(line.right, start) or _broken(right, start, margin + " " * 5)))
    return list(_with_reasons(formulas, [line.reason for line in lines], margin + " " * 7))


def _cases(expr: Any, start: str) -> list[str] | None:
    """One case to a row, if the formula ends in cases and there is room."""
    printer = _ForReading()
    whole = printer(expr)
    if printer.last is None or not whole.endswith(printer.last[0]) or len(printer.last[1]) < 2:
        return None
    start += sentence((whole.removesuffix(printer.last[0]),))
    values, conditions = (
        [sentence((text,)) for text in column] for column in zip(*printer.last[1], strict=True)
    )
    braces = spelt("⎧" + "⎨".center(len(values) - 2, "⎪")[: len(values) - 2] + "⎩")
    widest = max(map(display_width, values))
    rows = [
        f"{_pad('' if number else start, display_width(start))}{brace} {_pad(value, widest)}   {when}"
        for number, (brace, value, when) in enumerate(zip(braces, values, conditions, strict=True))
    ]
    return rows if max(map(display_width, rows)) <= WIDTH else None


def _with_reasons(formulas: list[list[str]], reasons: list[Words], indent: str) -> Iterator[str]:
    """Reasons stand in one column beside the formulas that leave room for it, and beneath the others."""
    starts = [display_width(formula[-1]) + 4 for formula in formulas]
    sizes = [min(display_width(sentence(reason)), 24) for reason in reasons]
    column = max(
        (at for at, size in zip(starts, sizes, strict=True) if size and at + size <= WIDTH), default=0
    )
    for (*above, last), reason, start, size in zip(formulas, reasons, starts, sizes, strict=True):
        is_beside = size and start <= column <= WIDTH - size
        rows = paragraph(reason, " " * column if is_beside else indent)
        yield from [*above, _pad(last, column) + rows.pop(0).lstrip() if is_beside else last, *rows]


def _broken(formula: str, first: str, later: str) -> list[str]:
    """A formula over as many rows as it needs, broken at the outermost sign that helps."""
    rooms = [WIDTH - display_width(prefix) for prefix in (first, later)]
    if display_width(formula) <= rooms[0]:
        return [first + formula]
    pieces = _pieces(formula, {0: 0.0, **dict(_breaks(formula))}, min(rooms))
    return [(later if number else first) + row for number, row in enumerate(fitting.rows(pieces, *rooms))]


def _breaks(formula: str) -> Iterator[tuple[int, float]]:
    """Where a formula may break, and at what cost. Signs outside brackets are cheapest."""
    position, depth = 0, 0
    for before, run in pairwise(re.split(r"(?<=.)(?=[ /])", formula)):
        position += len(before)
        depth += sum((c in "([{") - (c in ")]}") for c in before)
        cost = 1.9 if before in _BEFORE else 0.5 if run[0] == "/" else _BEFORE.get(run, 1)
        yield position, 2 * depth + _AFTER.get(before[-1], cost)


def _pieces(text: str, costs: dict[int, float], room: int) -> list[Piece]:
    spans = pairwise([*sorted(costs), len(text)])
    return [piece for start, end in spans for piece in _cut(text[start:end], costs[start], room)]


def _table(table: Table) -> Iterator[str]:
    cells = [[sentence((cell,)) for cell in row] for row in table.all_rows]
    natural = [max(map(display_width, column)) for column in zip(*cells, strict=True)]
    for panel in fitting.panels(natural, WIDTH - len(_INDENT), _GAP):
        columns = [(j, int(width), table.holds_numbers(j)) for j, width in panel.items()]
        header, *rows = (_row(*row, columns) for row in zip(table.all_rows, cells, strict=True))
        rule = [_INDENT + spelt("─") * (sum(width + _GAP for _, width, _ in columns) - _GAP)]
        if table.footer:
            rows.insert(-1, rule)
        yield from (line for row in [[""], header, rule, *rows] for line in row)


def _row(values: Words, cells: list[str], columns: list[tuple[int, int, bool]]) -> list[str]:
    parts = [
        [cells[j]] if display_width(cells[j]) <= width else paragraph((values[j],), width=width)
        for j, width, _ in columns
    ]
    return [
        (
            _INDENT + (" " * _GAP).join(_pad(text, *c[1:]) for text, c in zip(texts, columns, strict=True))
        ).rstrip()
        for texts in zip_longest(*parts, fillvalue="")
    ]
