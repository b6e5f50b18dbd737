"""Steps as Markdown with LaTeX mathematics, as Jupyter and GitHub show it."""

import re
from collections.abc import Iterable
from typing import Any

from symbayes.working.steps import Line, Step, Table, Words, blocks
from symbayes.working.tex import aligned, formula


def escape(text: str) -> str:
    """A user's text, safe to show as text."""
    return re.sub(r"([\\`*_\[\]|$#])", r"\\\1", text).replace("&", "&amp;").replace("<", "&lt;")


def sentence(parts: Words) -> str:
    return "".join(escape(part) if isinstance(part, str) else f"${formula(part).strip()}$" for part in parts)


def section(title: Words, steps: Iterable[Step]) -> str:
    return "\n\n".join([*([f"## {sentence(title)}"] if title else []), *map(_block, blocks(steps))])


def _block(block: Step | list[Line]) -> str:
    if isinstance(block, list):
        return f"$$\n\\begin{{aligned}}\n{aligned(block)}\n\\end{{aligned}}\n$$"
    return _table(block) if isinstance(block, Table) else sentence(block.reason)


def _table(table: Table) -> str:
    def row(cells: tuple[Any, ...]) -> str:
        return "| " + " | ".join(sentence((cell,)) for cell in cells) + " |"

    rows = [
        row(table.header),
        "|---" * len(table.header) + "|",
        *map(row, filter(None, [*table.rows, table.footer])),
    ]
    return "\n\n".join(filter(None, [sentence(table.reason), "\n".join(rows)]))
