"""Steps as HTML with MathML, which a browser shows with no script and no network."""

import re
from collections.abc import Iterable
from html import escape
from typing import Any

from symbayes.notation.latex import Latex
from symbayes.working.steps import Line, Step, Table, Words, blocks
from symbayes.working.tex import formula


def page(title: str, style: str, parts: Iterable[str]) -> str:
    head = f'<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{escape(title)}</title>'
    return "\n".join(
        [f'<!doctype html>\n<html lang="en">{head}<style>{style}</style>', *parts, "</html>", ""]
    )


def mathml(latex: str) -> str:
    """What cannot be converted is shown as its source."""
    from math_core import LatexError, LatexToMathML

    try:
        return LatexToMathML().convert_with_local_state(
            re.sub(r"(?<!\\)%", r"\\%", latex), displaystyle=False
        )
    except LatexError:
        return f"<code>{escape(latex)}</code>"


def sentence(parts: Words) -> str:
    return "".join(escape(part) if isinstance(part, str) else mathml(formula(part)) for part in parts)


def section(title: Words, steps: Iterable[Step]) -> str:
    return "\n".join([*([f"<h2>{sentence(title)}</h2>"] if title else []), *map(_block, blocks(steps))])


def _block(block: Step | list[Line]) -> str:
    if isinstance(block, list):
        return f'<div><table class="chain">{"".join(map(_line, block))}</table></div>'
    reason = f"<p>{sentence(block.reason)}</p>" if block.reason else ""
    if not isinstance(block, Table):
        return reason
    rows = [_row("th", block.header), *(_row("td", row) for row in block.rows), _row("th", block.footer)]
    return f'{reason}<div><table class="values">{"".join(rows)}</table></div>'


def _line(line: Line) -> str:
    left = "" if line.left is None else mathml(rf"\displaystyle {formula(line.left)}")
    right = mathml(rf"\displaystyle {{}} {Latex().sign(line.relation)} {formula(line.right)}")
    return f"<tr><td>{left}</td><td>{right}</td><td>{sentence(line.reason)}</td></tr>"


def _row(tag: str, cells: tuple[Any, ...]) -> str:
    return (
        "<tr>" + "".join(f"<{tag}>{sentence((cell,))}</{tag}>" for cell in cells) + "</tr>" if cells else ""
    )
