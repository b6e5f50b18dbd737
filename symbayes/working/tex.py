"""Steps as LaTeX, needing only amsmath."""

from collections.abc import Iterable
from typing import Any

from symbayes.notation.latex import Latex, escape
from symbayes.notation.unicode import pretty
from symbayes.working.steps import Line, Step, Table, Words, blocks
from symbayes.working.text import sentence as text_sentence

_ROOM = 78  # characters of text that fit across a page


def formula(expr: Any) -> str:
    return Latex(shorten=True)(expr)


def sentence(parts: Words) -> str:
    return "".join(escape(part) if isinstance(part, str) else f"${formula(part)}$" for part in parts)


def section(title: Words, steps: Iterable[Step]) -> str:
    heading = [rf"\subsection*{{{sentence(title)}}}"] if title else []
    return "\n".join([*heading, *map(_block, blocks(steps))])


def _block(block: Step | list[Line]) -> str:
    if isinstance(block, list):
        return f"\\begin{{align*}}\n{aligned(block)}\n\\end{{align*}}"
    return _table(block) if isinstance(block, Table) else f"\n{sentence(block.reason)}"


def aligned(lines: list[Line]) -> str:
    """The rows of a chain. Reasons stand beside the formulas if there is room, and else beneath."""
    left, rights = (
        max(len(pretty(line.left)) for line in lines if line.left is not None),
        [len(pretty(line.right)) for line in lines],
    )
    stacked = left > 32 and left + max(rights) > _ROOM and all(line.left is None for line in lines[1:])
    beside = (
        left + max(rights) + max(len(text_sentence(line.reason)) for line in lines) < _ROOM and not stacked
    )
    rows = [f"& {formula(lines[0].left)}"] if stacked else []
    for line in lines:
        start = r"&\quad " if stacked else "&" if line.left is None else f"{formula(line.left)} &"
        row = f"{start}{Latex().sign(line.relation)} {formula(line.right)}"
        reason = "".join(
            rf"\text{{{escape(part)}}}" if isinstance(part, str) else formula(part) for part in line.reason
        )
        rows += [row] if not reason else [f"{row} && {reason}"] if beside else [row, rf"&\qquad {reason}"]
    return " \\\\\n".join(rows)


def _table(table: Table) -> str:
    def row(cells: tuple[Any, ...]) -> str:
        return "{}" + " & ".join(sentence((cell,)) for cell in cells) + r" \\"

    footer = [r"\hline", row(table.footer)] if table.footer else []
    return "\n".join(
        [
            f"\n{sentence(table.reason)}",
            r"\begin{center}\renewcommand{\arraystretch}{1.5}",
            rf"\begin{{tabular}}{{l{'c' * (len(table.header) - 1)}}}",
            *[row(table.header), r"\hline", *map(row, table.rows), *footer],
            r"\end{tabular}",
            r"\end{center}",
        ]
    )
