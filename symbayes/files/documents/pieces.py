"""A formula as rows of pieces: the signs that stand outside all brackets, and whatever lies between them.

Brackets are only counted, so a step that is broken LaTeX spoils no other.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from symbayes.files.documents.asides import blank
from symbayes.files.documents.formulas import ENVIRONMENTS
from symbayes.files.documents.macros import argument

CLAIMS = {
    "=": "=",
    **dict.fromkeys([r"\approx", r"\approxeq", r"\thickapprox", r"\simeq", r"\cong", "≈", "≃", "≅"], "≈"),
    **dict.fromkeys([r"\doteq", r"\fallingdotseq", r"\risingdotseq", "≐", "≒", "≓"], "≈"),
    **dict.fromkeys([r"\propto", r"\varpropto", "∝"], "∝"),
    **dict.fromkeys([r"\sim", "∼"], "~"),
    **dict.fromkeys([":=", r"\coloneqq", r"\triangleq", r"\equiv", "≡"], ":="),
}
_OPERATORS = {"+", "-", "−", "*", "/", "×", r"\times", r"\cdot", r"\pm", r"\div"}


def _any_of(signs: set[str]) -> str:
    return "|".join(re.escape(sign) + "(?![A-Za-z])" * sign[-1].isalpha() for sign in sorted(signs))


_CLAIM = _any_of(set(CLAIMS))
_LAYOUT = re.compile(
    rf"""\\begin\{{aligne?d?at\*?\}}\{{\d\}}|\\(?:begin|end)\{{(?:{ENVIRONMENTS})\*?\}}(?:\[[tbc]\])?
    |\\(?:label|tag\*?|vspace|[hv]?phantom|color|textcolor|(?:short)?intertext)
        \{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}}
    |\\(?:nonumber|notag|displaystyle|textstyle|qedhere|qed|checkmark|blacksquare|square|ensuremath|xspace
        |hfill|small|large|Large|hline|space|enspace|thinspace|displaybreak|allowbreak)(?![A-Za-z])
    |\\(?:left|right|[Bb]igg?[lr]?)\s*+\.|\\hspace\{{-[^{{}}]*\}}|\\eqno.*|(?<![_^\w}}])\{{\}}(?!\s*+[_^])
    |(?<=\\\\)(?:\*|\[[-.\d]+\w\w\])|(?<!\\)(?:\\(?:[,;:!> ]|(?=\n))|~)|&nbsp;|&emsp;""",
    re.VERBOSE,
)
_WIDE_SPACE = re.compile(r"(?<!\\)(?:(?:\\[; ]|~) *+){3,}|\\hspace\*?\{[^-{}]*\}")
_BETWEEN_LIMITS = re.compile(
    r"\\left\.((?:(?!\\(?:left\.|right\.|int|\\))[^=])*?)\\right\s*(?:\||\\r?vert)(?=\s*[_^])"
)
_SYSTEM = re.compile(
    r"(\s*+(?:\\left\s*+\\\{\s*+)?(?:\\begin\{(?:array\}\s*+\{[lcr ]*|[dr]?cases)\})?)"
    r"(.*?)(?:\\end\{(?:array|[dr]?cases)\}[\s.,]*+)?",
    re.DOTALL,
)
_PIECE = re.compile(
    rf"""(?P<row>\\\\|\\(?:newline|cr)\b)
    |(?P<open>[(\[{{（]|\\\{{|\\begin\{{\w+\*?\}}|\\(?:langle|lbrace)\b)
    |(?P<close>[)\]}}）]|\\\}}|\\end\{{\w+\*?\}}|\\(?:rangle|rbrace)\b)
    |(?P<relation>\\(?:overset|stackrel|underset)\s*\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}}\s*(?:\{{\s*(?:=|\\[a-z]+)\s*\}}|=)
        |\\not\s*(?:=|\\[a-z]+)|<=|>=|=:|==|(?<=\s)!=|=(?!>)|(?!=)(?:{_CLAIM})|[<>≤≥≠∈]
        |\\(?:[lg]eq?q?|[lg]eqslant|[lg]t|neq?|in|ll|gg|subset(?:eq)?|to|rightarrow|leftarrow|gets|mapsto)(?![A-Za-z]))
    |(?P<stop>=>|[;；⇒⇔∴∵]|\\(?:(?:Left)?[Rr]ightarrow|Long(?:left)?rightarrow|longrightarrow|implies|iff|therefore
        |because|forall)(?![A-Za-z]))
    |(?P<gap>\\q?quad(?![A-Za-z]))
    |(?P<column>&)
    |(?P<bar>\||\\(?:mid|vert)(?![A-Za-z]))
    |(?P<words>\\(?:text(?:rm|it|bf|normal)?|mbox)\s*(?=\{{))
    |(?P<other>\\[A-Za-z]+|\\.|\S)""",
    re.VERBOSE | re.DOTALL,
)
_INDENT = r"(?:[\s&]|\\q?quad)*+"
_STARTS_A_STEP = re.compile(rf"{_INDENT}(?:{_CLAIM})")
_CARRIES_ON = re.compile(rf"\s*&|{_INDENT}(?:{_any_of(_OPERATORS)})")
_SIDE_NOTE = re.compile(r"\s*+(?:&|(?:\\q?quad\s*+)?\\text).*?(?=\\\\|\Z)", re.DOTALL)
_COMMA = re.compile(r"(?<!\d),|,(?!\d)|[，、:]|(?<!\.)\.(?=\s+\S)")


class Piece(NamedTuple):
    """`kind` is a group of `_PIECE`, or else `partial`, which marks where a step may not be whole."""

    kind: str
    text: str
    line: int

    @property
    def sign(self) -> str:
        return self.text.strip()

    @property
    def binds(self) -> bool:
        """Whether it needs something on each side."""
        return self.kind == "relation" or self.sign in _OPERATORS


def rows(formula: str, line: int) -> Iterator[list[Piece]]:
    text = _WIDE_SPACE.sub(r" \\quad ", _unboxed(formula).replace("&amp;", "&"))
    text = _BETWEEN_LIMITS.sub(r"\\left[\1\\right]", text)
    text = _LAYOUT.sub(lambda layout: blank(layout[0]), text)
    pieces = list(_pieces(_unbraced(text), line))
    cuts = [-1, *(i for i, piece in enumerate(pieces) if piece.kind == "row"), len(pieces)]
    return (pieces[start + 1 : end] for start, end in pairwise(cuts))


def items(text: str) -> list[str]:
    """The entries of a list that has no brackets. A comma between two digits separates nothing."""
    depth, cuts = 0, [-1]
    for match in _PIECE.finditer(text) if _COMMA.search(text) else ():
        depth += (match.lastgroup == "open") - (match.lastgroup == "close")
        if depth == 0 and _COMMA.match(text, match.start()):
            cuts.append(match.start())
    return [text[start + 1 : end].strip() for start, end in pairwise([*cuts, len(text)])]


def _unboxed(text: str) -> str:
    """Without boxes, which may hold relations."""
    for box in re.finditer(r"\\(?:boxed|fbox)\s*(?=\{)", text):
        _, end = argument(text, box.end())
        if end > box.end():
            inside = text[box.end() + 1 : end - 1]
            text = f"{text[: box.start()]}{blank(box[0])} {inside} {text[end:]}"
    return text


def _unbraced(text: str) -> str:
    """Without the brace or the array round a whole system of equations."""
    system = _SYSTEM.fullmatch(text)
    assert system
    is_system = system[1].strip() and "=" in system[2] and r"\end" not in system[2].split("=")[0]
    is_set = r"\right" in system[2][-12:] and r"\begin" not in system[1]
    return blank(system[1]) + system[2] if is_system and not is_set else text


def _pieces(text: str, line: int) -> Iterator[Piece]:
    """Inside brackets every piece is `other`, and the break of a long row is only a space."""
    opened: list[bool] = []  # for each bracket, whether it is LaTeX's own, in which rows and columns count
    at, last, is_broken = 0, Piece("", "", line), False
    while match := _PIECE.search(text, at):
        kind, end = match.lastgroup or "", match.end()
        if kind == "words":
            end = argument(text, end)[1]
        if kind == "row" and opened and _leaves_them_open(text, end, last, opened[-1]):
            opened.clear()
        if kind == "open":
            opened.append(match[0] == "{" or match[0].startswith(r"\begin") or opened[-1:] == [True])
        is_layout = kind in ("row", "column", "gap") and opened[-1:] == [False]
        if is_layout and kind == "column" and not is_broken and (note := _SIDE_NOTE.match(text, end)):
            end = note.end()
        start = line + text.count("\n", at, match.start())
        piece = Piece("other" if opened or kind == "close" else kind, text[at:end], start)
        is_repeated = is_broken and piece.binds and piece.sign == last.sign
        yield piece._replace(text=" ") if is_layout or is_repeated else piece
        if kind == "close":
            del opened[-1:]
        is_broken = is_layout and (is_broken or kind == "row")
        last = last if is_layout else piece
        line, at = line + text.count("\n", at, end), end


def _leaves_them_open(text: str, at: int, last: Piece, is_latex: bool) -> bool:
    """Whether the row that starts `at` shows that the brackets above it will never be closed."""
    return bool(_STARTS_A_STEP.match(text, at)) or not (is_latex or last.binds or _CARRIES_ON.match(text, at))
