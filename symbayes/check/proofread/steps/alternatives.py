"""Notation that is respelt in more than one way, so that a `Reading` must choose."""

import re

from symbayes.check.proofread.steps.spelling import BRACED
from symbayes.core.errors import NotationError
from symbayes.notation.readings import Reading

_LIST = r"(?:\\left)?[(\[][^()\[\]]*,[^()\[\]]*[)\]]"
_MATRIX = r"(?:\\left\s*[(\[]\s*)?\\begin"
_LIMIT = rf"\s*({BRACED}|\\[A-Za-z]+|\d+(?:\.\d+)?|\w)"
_BAR = re.compile(
    rf"(?:\\(?:right|[Bb]igg?[lr]?)\s*)?(?P<bar>\]|\||\\r?vert|\\mid)\s*(?:_{_LIMIT}\s*\^{_LIMIT}|\^{_LIMIT}\s*_{_LIMIT})"
)

# Each topic is taken as it is typed, or else respelt.
_RESPELLINGS = {
    topic: (re.compile(pattern), replacement)
    for topic, pattern, replacement in [
        ("1.000", r"(?<![\d.,])([1-9]\d{0,2})(?:\.(\d{3}))?(?:\.(\d{3}))?\.(\d\d0)(?![\d.])", r"\1\2\3\4"),
        ("0.1(6)", r"(?<=\d)(?:[.,]|\{,\})(\d*)\((\d+)\)", r".\1\\overline{\2}"),
        ("(2) 3 + 4 = 7 (50%)", r"\A\(\d\d?\) (?=\d)|(\A[\d.,]+)(?:!| \([\d.,]+ ?(?:\\?%)?\))\Z", r"\1"),
        ("(1-p)^n-k", r"(?<=\))\^(\d\d+|[a-z])-(\d+|[a-z])\b", r"^{\1-\2}"),
        ("a transposed list as a column", rf"(?<![\w)])({_LIST})\^(?:T|\\top|\{{(?:T|\\top)\}})", r"\1"),
        ("a list as a row", rf"(?<![\w)])({_LIST})(?=\s*(?:\\cdot|\\times|\*)?\s*{_MATRIX})", r"\1^T"),
        ("1/2*3", r"(?<=\d/)(\d+(?:\*\d+)+)(?![\d./^!])", r"(\1)"),
        ("an equation's number", r"(?<=\))\s*\(\d\d?\)\Z", ""),
        ("a brace that closes after the limits", rf"({_BAR.pattern})\s*\}}", r"}\1"),
        ("x^26x", r"\^(\d)(?=\d)", r"^{\1} \\cdot "),
        (
            "3 * -2^2",
            r"(?:(\*|\\cdot|\\times)\s*(-\s*[\d.]+)|(?<![\w)}] )(?<![\w)}])(-1))(?=\s*\^)",
            r"\1(\2\3)",
        ),
        (
            "a column of two",
            r"\\begin\{p?matrix\}([^&]*?)\\\\((?:(?!\\\\)[^&])*?)\\end\{p?matrix\}(?!\s*(?:\\right)?\])",
            r"\\binom{\1}{\2}",
        ),
    ]
}
_PLUS_OR_MINUS = re.compile(r"\\pm(?![a-z])|±")
_SIGN = re.compile(
    rf"(?P<open>[(\[{{])|(?P<close>[)\]}}])|(?P<term>[-+])|(?P<wall>\\int(?:\s*[_^]{_LIMIT})*)"
)


def as_read(text: str, reading: Reading) -> str:
    for topic, (pattern, replacement) in _RESPELLINGS.items():
        if pattern.search(text) and reading.choose(topic, ("as typed", "respelt")) == "respelt":
            text = pattern.sub(replacement, text)
    while bar := _BAR.search(text):
        text = _between_limits(text, bar, reading)
    if signs := _PLUS_OR_MINUS.findall(text):
        if signs[1:] or "%" in text:
            raise NotationError("it has more than two values, or a relative error")
        order = reading.choose("±", ("-+", "+-"))
        text = f"({', '.join(_PLUS_OR_MINUS.sub(sign, text) for sign in order)})"
    return text


def _between_limits(text: str, bar: re.Match[str], reading: Reading) -> str:
    r"""`[x^2]_0^1` or `x^2 \Big|_0^1` as a call. A bar may take the last term, or all that it can."""
    low, high = (bar[2], bar[3]) if bar[2] else (bar[5], bar[4])
    start, term = _reach(text[: bar.start()])
    if bar["bar"] == "]" and text[start - 1 : start] == "[":
        front, body = text[: start - 1], text[start : bar.start()]
    else:
        ways = ("all its terms", "the last term")
        is_narrow = term > start and reading.choose("the reach of a bar", ways) == ways[1]
        start = term if is_narrow or "between" in text[start : bar.start()] else start
        front, body = text[:start], text[start : bar.start()]
    return rf"{front} \mathrm{{between}}({body}, {low}, {high}) {text[bar.end() :]}"


def _reach(text: str) -> tuple[int, int]:
    """Where the bracket or the integrand that is open at the end of `text` starts, and its last term."""
    starts = [(0, 0)]
    for sign in _SIGN.finditer(text):
        if sign.lastgroup == "open":
            starts.append((sign.end(), sign.end()))
        elif sign.lastgroup == "close":
            starts = starts[:-1] or starts
        else:
            starts[-1] = (starts[-1][0] if sign["term"] else sign.end(), sign.end())
    return starts[-1]
