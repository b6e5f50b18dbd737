"""Steps as LaTeX, needing amsmath, and for tables and pictures array, longtable and graphicx."""

import re
from collections.abc import Iterable
from itertools import cycle
from typing import Any

from symbayes.notation.latex import escape
from symbayes.working import breaking, chains, fitting
from symbayes.working.metrics import text_width, width
from symbayes.working.steps import Code, Line, Picture, Step, Table, Words, as_text, blocks

_HEADINGS = [r"\part*", r"\section*", r"\subsection*"]
_GAP = 1.2  # ems between columns
_UNBROKEN = 16  # rows of a table that stay on one page
_SHORT_TABLE = r"""\par\nopagebreak{\renewcommand{\arraystretch}{1.4}\hspace*{1.5em}%%
\begin{tabular}{%s}
%s
\end{tabular}\par\medskip}"""
_LONG_TABLE = r"""{\renewcommand{\arraystretch}{1.4}\setlength{\LTleft}{1.5em}\setlength{\LTpre}{0pt}
\begin{longtable}{%s}
%s
\end{longtable}}"""
_QUOTE = r"\par\nopagebreak{\raggedright\leftskip=2em\parskip=0pt\ttfamily"
_SHRUNK = r"\resizebox{\ifdim\width>.95\linewidth .95\linewidth\else\width\fi}{!}"


def _text(text: str) -> str:
    """A word too long for a narrow column may break anywhere, but only if it must."""
    runs = re.split(r"([!-~]{20,})", text)
    return "".join(
        r"\linebreak[0]".join(map(escape, re.findall("..?.?.?", run))) if is_long else escape(run)
        for is_long, run in zip(cycle([False, True]), runs)
    )


def sentence(parts: Words, room: float | None = None) -> str:
    room = room or breaking.room()
    return "".join(_text(part) if isinstance(part, str) else _inline(part, room) for part in as_text(parts))


def _inline(expr: Any, room: float) -> str:
    """A justified line may end short before a wide run, such as a matrix."""
    runs = breaking.inline(expr, room)
    is_wide = width(runs[0]) > breaking.room() / 2
    return r"\hfil\penalty0\hfilneg" * is_wide + "${}$".format(r" \allowbreak ".join(runs))


def section(title: Words, steps: Iterable[Step], depth: int = 2) -> str:
    heading = [rf"{_HEADINGS[depth]}{{{sentence(title, breaking.room() / 2)}}}"] if title else []
    return "\n".join([*heading, *map(_block, blocks(steps))])


def _block(block: Step | list[Line]) -> str:
    match block:
        case list():
            return _chain(chains.chain(block))
        case Table():
            return "\n".join([_paragraph(block.reason), *_tables(block)])
        case Code():
            lines = (_text(line).replace(" ", "\\ ") for line in block.text.splitlines())
            body = "\\par\n".join(rf"\strut{{}}{line}" for line in lines)
            return "\n".join(
                [r"\par\medskip" * bool(block.reason), _paragraph(block.reason), _QUOTE, body + r"\par}"]
            )
        case Picture(file=file) if re.fullmatch(r"[\w ./-]+\.(png|pdf)", file, re.ASCII | re.IGNORECASE):
            size = r"width=\linewidth,height=0.9\textheight,keepaspectratio"
            return f"\\begin{{center}}\n\\includegraphics[{size}]{{{file}}}\n\\end{{center}}"
    return _paragraph(block.reason)


def _paragraph(parts: Words) -> str:
    return f"\n{sentence(parts)}"


def _chain(rows: list[chains.Row]) -> str:
    """What cannot be broken, such as a long exponent, is scaled down."""
    if chains.extent(rows) > breaking.room():
        return f"\\[{_SHRUNK}{{$\\begin{{aligned}}\n{chains.aligned(rows)}\n\\end{{aligned}}$}}\\]"
    return f"\\begin{{alignat*}}{{2}}\n{chains.aligned(rows, unbroken='*')}\n\\end{{alignat*}}"


def _cell_width(cell: Any) -> float:
    (cell,) = as_text((cell,))
    return text_width(cell) if isinstance(cell, str) else width(breaking.formula(cell))


def _tables(table: Table) -> Iterable[str]:
    widths = [max(map(_cell_width, column)) for column in zip(*table.all_rows, strict=True)]
    for panel in fitting.panels(widths, breaking.room(), _GAP):
        wrapped = {j: room for j, room in panel.items() if room < widths[j]}
        columns = (
            rf">{{\raggedright\arraybackslash}}p{{{wrapped[j]:.1f}em}}"
            if j in wrapped
            else "r"
            if table.holds_numbers(j)
            else "l"
            for j in panel
        )
        header, *rows = (
            "{}" + " & ".join(sentence((row[j],), room) for j, room in panel.items()) + r" \\"
            for row in table.all_rows
        )
        if table.footer:
            rows.insert(-1, r"\hline")
        is_long = bool(wrapped) or len(rows) > _UNBROKEN
        body = "\n".join([header + r" \hline" + r" \endhead" * is_long, *rows])
        yield (_LONG_TABLE if is_long else _SHORT_TABLE) % (f"@{{}}{''.join(columns)}@{{}}", body)
