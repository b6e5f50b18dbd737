"""Steps as aligned text for a terminal."""

import textwrap
from collections.abc import Iterable
from typing import Any

from symbayes.core.errors import display_width
from symbayes.notation.unicode import pretty
from symbayes.working.steps import Line, Step, Table, Words, blocks

WIDTH = 80
_INDENT = "    "
_GLUE = "\N{NO-BREAK SPACE}"


def sentence(parts: Words) -> str:
    return "".join(part if isinstance(part, str) else pretty(part) for part in parts)


def paragraph(parts: Words, indent: str = "", width: int = WIDTH) -> list[str]:
    """A sentence, wrapped between words and, if it can be, not inside mathematics."""
    pieces = (part if isinstance(part, str) else pretty(part) for part in parts)
    glued = (
        p if isinstance(part, str) or len(p) > 30 else p.replace(" ", _GLUE)
        for part, p in zip(parts, pieces, strict=True)
    )
    lines = textwrap.wrap("".join(glued), width - len(indent), break_on_hyphens=False, break_long_words=False)
    return [indent + line.replace(_GLUE, " ") for line in lines]


def section(title: Words, steps: Iterable[Step]) -> str:
    body = ("\n".join(_block(block)) for block in blocks(steps))
    return "\n\n".join(filter(None, ["\n".join(paragraph(title)), *body]))


def _block(block: Step | list[Line]) -> list[str]:
    if isinstance(block, list):
        return _chain(block)
    return _table(block) if isinstance(block, Table) else paragraph(block.reason, _INDENT)


def _pad(text: str, width: int) -> str:
    return text + " " * (width - display_width(text))


def _chain(lines: list[Line]) -> list[str]:
    lefts = ["" if line.left is None else pretty(line.left) for line in lines]
    widest = max(map(display_width, lefts))
    too_wide = len(lines) > 1 or display_width(lefts[0] + pretty(lines[0].right)) > WIDTH - 8
    stacked = widest > 32 and too_wide and not any(lefts[1:])
    rows = _broken(lefts[0], _INDENT, _INDENT * 2) if stacked else []
    margin = _INDENT + " " * (3 if stacked else widest)
    starts = [margin if stacked else _INDENT + _pad(left, widest) for left in lefts]
    formulas = [
        _broken(pretty(line.right), f"{start} {line.relation} ", margin + " " * 5)
        for start, line in zip(starts, lines, strict=True)
    ]
    reasons = [sentence(line.reason) for line in lines]
    beside = [
        (display_width(f[-1]) + 4, display_width(r)) for f, r in zip(formulas, reasons, strict=True) if r
    ]
    column = max((start for start, size in beside if start + min(size, 24) <= WIDTH), default=0)
    for line, formula in zip(lines, formulas, strict=True):
        fits = display_width(formula[-1]) + 4 <= column
        reason = paragraph(line.reason, " " * column if fits else margin + " " * 7)
        if reason and fits:
            formula[-1] = _pad(formula[-1], column) + reason.pop(0).lstrip()
        rows += formula + reason
    return rows


def _broken(formula: str, first: str, later: str) -> list[str]:
    """A formula over as many rows as it needs, broken at the outermost sign that helps."""
    rows, prefix = [], first
    while display_width(prefix + formula) > WIDTH:
        room, depth, breaks = WIDTH - display_width(prefix), 0, []
        for i, character in enumerate(formula[: room + 1]):
            depth += (character in "([{") - (character in ")]}")
            if character in " /" and i > room // 3:
                breaks.append((formula[i + 1 : i + 2] in "+−·" or formula[i - 1] == ",", -depth, i))
        if not breaks:
            break
        cut = max(breaks, key=lambda option: (2 * option[1] + option[0], option[2]))[2]
        rows.append(prefix + formula[:cut])
        formula, prefix = formula[cut:].lstrip(), later
    return [*rows, prefix + formula]


def _table(table: Table) -> list[str]:
    def cells(row: tuple[Any, ...]) -> list[str]:
        return [sentence((cell,)) for cell in row]

    rows = [cells(table.header), *map(cells, table.rows), *([cells(table.footer)] if table.footer else [])]
    widths = [max(map(display_width, column)) for column in zip(*rows, strict=True)]
    lines = [(_INDENT + "   ".join(map(_pad, row, widths))).rstrip() for row in rows]
    rule = _INDENT + "─" * (sum(widths) + 3 * len(widths) - 3)
    lines.insert(1, rule)
    if table.footer:
        lines.insert(-1, rule)
    return [*paragraph(table.reason, _INDENT), *[""] * bool(table.reason), *lines]
