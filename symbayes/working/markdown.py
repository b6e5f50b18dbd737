"""Steps as Markdown with LaTeX mathematics, as Jupyter and GitHub show it."""

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

from symbayes.core.errors import printable
from symbayes.working import breaking, chains
from symbayes.working.metrics import TOKEN
from symbayes.working.steps import Code, Line, Picture, Step, Table, Words, as_text, blocks

_SIGNS = {
    **{f"\\{sign}": f"\\{sign}" for sign in "&%$#_{}"},
    r"\textless{}": r"\lt",
    r"\textgreater{}": r"\gt",
    r"\textbar{}": r"\vert",
    r"\textbackslash{}": r"\backslash",
    r"\textasciitilde{}": r"\sim",
    r"\textasciicircum{}": r"\hat{\ }",
}
_SIGN = re.compile(f"({'|'.join(map(re.escape, _SIGNS))})|{{}}")


def _portable(latex: str) -> str:
    """MathJax may read no command inside \\text, so a label's signs are set as mathematics."""

    def split(token: re.Match[str]) -> str:
        command, words = token[0].partition("{")[0], token["words"]
        if not words or command == r"\operatorname":
            return token[0]
        runs = filter(None, _SIGN.split(words))
        return "".join(f"{{{_SIGNS[run]}}}" if run in _SIGNS else f"{command}{{{run}}}" for run in runs)

    return TOKEN.sub(split, latex)


def escape(text: str) -> str:
    """A user's text, safe to show as text."""
    return re.sub(r"([\\`*_\[\]|$#~])", r"\\\1", printable(text)).replace("&", "&amp;").replace("<", "&lt;")


def sentence(parts: Words) -> str:
    return "".join(
        escape(part) if isinstance(part, str) else f"${_portable(breaking.formula(part)).strip()}$"
        for part in as_text(parts)
    )


def section(title: Words, steps: Iterable[Step], depth: int = 2) -> str:
    heading = f"{'#' * max(depth, 1)} {sentence(title)}" if title else ""
    return "\n\n".join(filter(None, [heading, *map(_block, blocks(steps))]))


def _block(block: Step | list[Line]) -> str:
    match block:
        case list():
            body = _portable(chains.aligned(chains.chain(block)))
            return f"$$\n\\begin{{aligned}}\n{body}\n\\end{{aligned}}\n$$"
        case Table():
            return f"{sentence(block.reason)}\n\n{_table(block)}".lstrip()
        case Code():
            lines = "\n".join(f"    {printable(line)}" for line in block.text.splitlines())
            return f"{sentence(block.reason)}\n\n{lines}".lstrip("\n")
        case Picture(file=file) if not file.lower().endswith(".pdf"):
            return f"![Plot]({quote(file)})"
    return sentence(block.reason)


def _table(table: Table) -> str:
    def row(cells: tuple[Any, ...]) -> str:
        return "| " + " | ".join(sentence((cell,)) for cell in cells) + " |"

    header, *rows = map(row, table.all_rows)
    rule = "".join("|--:" if table.holds_numbers(j) else "|---" for j in range(len(table.header)))
    return "\n".join([header, f"{rule}|", *rows])
