"""Steps as HTML with MathML, which a browser shows with no script and no network."""

import re
from base64 import b64encode
from collections.abc import Iterable
from html import escape

from math_core import LatexError, LatexToMathML

from symbayes.working import breaking, chains
from symbayes.working.steps import Code, Line, Picture, Step, Table, Words, as_text, blocks

_BESIDE = 32  # ems of formula that leave room for a reason beside it
_STYLE = """
body { font: 17px/1.5 Georgia, serif; color: #1c2430; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
body { overflow-wrap: break-word } img { max-width: 100%; margin-top: 1rem } table { border-collapse: collapse }
math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math; font-size: 1.08em }
@media print { body { font-size: 10pt; margin: 0 } div { overflow: visible !important } tr { break-inside: avoid } }
"""
STEPS_STYLE = """
header { font-size: 2.2rem; text-align: center } h1 { font-size: 1.6rem; margin-top: 2.5rem }
h2 { font-size: 1.15rem; margin-top: 2rem; break-after: avoid }
div { overflow: auto hidden; padding: .4rem 0 .4rem 1.5rem } pre { white-space: pre-wrap; margin-left: 1.5rem }
.chain td { padding: .3rem 0; vertical-align: baseline }
 .chain td:first-child { text-align: right }
.chain .reason { padding-left: 2rem; min-width: 7em; color: #566070; font-size: .87em }
.values :is(th, td) { padding: .3rem .9rem; border-bottom: 1px solid #d9dee5; text-align: left }
.values td:first-child { overflow-wrap: anywhere; min-width: 4em } .values .number { text-align: right }
"""


def page(title: str, style: str, parts: Iterable[str]) -> str:
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">'
    head += f"<title>{escape(title)}</title><style>{_STYLE}{style}</style>"
    return "\n".join([f'<!doctype html>\n<html lang="en">{head}', *parts, "</html>", ""])


def mathml(latex: str) -> str:
    """What cannot be converted is shown as its source."""
    try:
        # The converter drops some spaces, prints the spacing of a row, and sets ~ and ^ as accents.
        source = re.sub(r"(?<=\\[%&#$_{}])(?= )", "{}", re.sub(r"(?<!\\)%", r"\\%", latex))
        source = source.replace(r"\colon ", r"\colon\; ").replace(r"\\[4pt]", r"\\")
        markup = LatexToMathML().convert_with_local_state(source, displaystyle=False)
        # A browser takes words for spaces, and moves the spacing of a lone sign among them outside the row.
        markup = re.sub(r"^(<math><mrow displaystyle[^>]*>)", r"\1<mi></mi>", markup)
        return re.sub("<mtext>.*?</mtext>", lambda text: text[0].replace("˜", "~").replace("ˆ", "^"), markup)
    except LatexError:
        return f"<code>{escape(latex)}</code>"


def sentence(parts: Words) -> str:
    """A browser never breaks a line inside <math>, so a long formula is several."""

    def mathematics(expr: object) -> str:
        first, *rest = breaking.inline(expr, breaking.room())
        return "<wbr>".join([mathml(first), *(mathml(f"{{}}{run}") for run in rest)])

    return "".join(escape(part) if isinstance(part, str) else mathematics(part) for part in as_text(parts))


def section(title: Words, steps: Iterable[Step], depth: int = 2) -> str:
    tag = f"h{depth}" if depth else "header"
    return "\n".join([*([f"<{tag}>{sentence(title)}</{tag}>"] if title else []), *map(_block, blocks(steps))])


def _block(block: Step | list[Line]) -> str:
    if isinstance(block, list):
        rows = chains.chain(block)
        is_wide = chains.extent(rows) > _BESIDE
        return f'<div><table class="chain">{"".join(_row(row, is_wide) for row in rows)}</table></div>'
    if isinstance(block, Picture):
        return f'<img alt="Plot" src="data:image/svg+xml;base64,{b64encode(block.draw(".svg")).decode()}">'
    reason = f"<p>{sentence(block.reason)}</p>" if block.reason else ""
    if isinstance(block, Table):
        return f'{reason}<div><table class="values">{_table(block)}</table></div>'
    return f"{reason}<pre>{escape(block.text)}</pre>" if isinstance(block, Code) else reason


def _row(row: chains.Row, is_wide: bool) -> str:
    left = mathml(rf"\displaystyle {{}}{row.left}{{}}") if row.left else ""
    right = mathml(rf"\displaystyle {{}} {row.right}")
    reason = f'<td class="reason">{sentence(row.line.reason)}</td>' if row.line and row.line.reason else ""
    between = "</tr><tr><td></td>" if is_wide and reason else ""
    return f"<tr><td>{left}</td><td>{right}</td>{between}{reason}</tr>"


def _table(table: Table) -> str:
    kinds = [' class="number"' * table.holds_numbers(j) for j in range(len(table.header))]
    tags = ["th", *["td"] * len(table.rows), "th"]
    return "".join(
        "<tr>"
        + "".join(f"<{tag}{kind}>{sentence((cell,))}</{tag}>" for kind, cell in zip(kinds, row, strict=True))
        + "</tr>"
        for tag, row in zip(tags, table.all_rows, strict=False)
    )
