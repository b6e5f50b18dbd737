"""A user's sentences, with `$mathematics$` in them."""

import re
from collections.abc import Iterator
from typing import Any

from symbayes.notation.written import Written, written

_INLINE = re.compile(r"(?<!\\)(?:\$(?=\S)([^$]+?)(?<=\S)\$(?!\d)|\$( [^$]+ )\$(?!\d)|\\\((.+?)\\\))")
_DISPLAY = re.compile(
    r"(?<!\\)(?:\$\$([^$]+)\$\$|\\\[(.+?)\\\]|\\begin\{(?:align|equation)\*?\}(.+?)\\end\{(?:align|equation)\*?\})",
    re.DOTALL,
)
_BREAK = re.compile(r"\n\s*\n|\n(?=[ \t]*(?:[-*•]|\d+\.|\(?[a-z]\)) )")  # a blank line, or an item of a list
_EMPHASIS = re.compile(r"\\(?:emph|textbf|textit)\{([^{}]*)\}")
_ESCAPE = re.compile(r"\\(?=[$%])")


def prose(text: str) -> tuple[Any, ...]:
    """Text and mathematics in turn. Anything between dollars that is not plainly mathematics stays text."""
    parts = (
        part if isinstance(part, Written) else _ESCAPE.sub("", _EMPHASIS.sub(r"\1", part))
        for part in _split(text, _INLINE)
    )
    return tuple(part for part in parts if part != "")


def passages(text: str) -> Iterator[Written | tuple[Any, ...]]:
    """Displayed formulas, and the `prose` of each paragraph."""
    for part in _split(text, _DISPLAY):
        if isinstance(part, Written):
            yield part
        else:
            yield from (prose(" ".join(each.split())) for each in _BREAK.split(part) if each.strip())


def _split(text: str, spans: re.Pattern[str]) -> Iterator[Any]:
    start = 0
    for match in spans.finditer(text):
        source = match[match.lastindex or 0]
        if found := written(source) or (
            spans is _DISPLAY and written(rf"\begin{{aligned}}{source}\end{{aligned}}")
        ):
            yield from (text[start : match.start()], found)
            start = match.end()
    yield text[start:]
