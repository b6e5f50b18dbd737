"""The markup round an answer, which says nothing about its value."""

import re
from collections.abc import Collection
from itertools import islice

from symbayes.check.reading.rules import END, START, TEXT, Rule, blanked, only, respelt
from symbayes.notation.alphabet import DECORATIONS
from symbayes.notation.lexer import closing_brace, folded

_MOST_MARKED = 50  # boxes or braces in one answer
_STACKED = r"\\(?:overset|stackrel)"

MARKUP = [
    Rule(r"\[ 1 \]", r"\\?\$|`|(?<!\\)\\[()\[\]]|\\displaystyle|\\nonumber|\\notag|\\hfill"),
    Rule(r"\color{red} 1", rf"\\(?:{'|'.join(sorted(DECORATIONS))})\*? ?\{{[^{{}}]*+\}}"),
    Rule(
        r"\mathbf{0.5}",
        r"\\(?:text(?:bf|rm|it)?|math(?:bf|rm|it)|boldsymbol|bm)(?= ?\{ ?(?:[-−.\d]|\\[dt]?frac))",
    ),
    Rule(r"\begin{array}{cc}", r"(?<=\\begin\{array\}) ?\{[lcr| ]+\}"),
    Rule("array([1, 2])", r"\b(?:(?:np\.)?array|(?:sp\.)?Matrix)(?=\(\[)"),
    Rule(r"\Beta(1, 2)", r"\\(?=(?:Beta|Normal|Poisson|Bin|Exp|Unif|Var|Prob|[ENP])(?![A-Za-z]))"),
    # Spaces. A wide one may part two entries, as a line break may.
    Rule(r"a \quad b", r"\\q?quad(?![a-z])|\\newline", "\n"),
    Rule(r"a\,b", r"(?<!\\)\\[:; ]|(?<![\d\\])\\,|(?<!\\)\\,(?!\d)"),
    Rule("p~=~1", "~=~", "="),
    Rule("~0.58", rf"~=|= ?~(?= ?[-.\d])|{START}~(?= ?[-.\d])", "≈"),
    Rule("7~/~12", r"~(?=[-+*/,]?~|[*/,]|\\(?:sim|approx|propto|text))|(?<=[*/,])~(?! ?[A-Z])|(?<=\\sim)~"),
    # Signs with marks on them
    Rule(r"\overset{iid}{\sim}", _STACKED + r"(?:\{[dD]\}\{=\}|\{.{1,20}?\}\{\\sim\})", "~"),
    Rule(r"\overset{def}{=}", _STACKED + r"\{\\?\w{1,9}\}\{=\}", "="),
    Rule("p^* = 1", r"(?<=[^\W\d])(?:\^\*|\^\{\*\}|\*)(?= ?[=≈,)])", "′"),
    Rule("LR+ = 19", r"(?<=\bLR)\+(?= ?[=≈])"),
    Rule("s.d. = 2", r"\b([sS])\.([deDE])\.?(?= ?[=≈:]| is)", r"\1\2"),
    Rule("post. mean = 2", r"(?i)\b(post|std?|dev|var|prob|est|pred)\.(?= ?[=≈:]| [a-z])", r"\1"),
    Rule("P(A).P(B)", r"(?<=\)) ?\.(?=[(\\]|[^\W\d])|(?<=\d)\.(?=\()(?!\(\d++\))", "*"),
]
ENDINGS = [
    Rule("0.583…", r"(?<=\d)(?:\.\.\.|…|\\[lc]?dots)"),
    Rule("1 ✓", r"(?:\\checkmark|\\qed(?:here)?|\\(?:black)?square|[✓✔∎□■])" + END),
    Rule("1.", r"(?:(?<![.\\])|(?<=\\right\.))(?<!\\right)[.。;,]" + END),
]

_LAYOUT = re.compile(
    r"\\(?:begin|end)\{(?:align|equation|gather|split|multline|eqnarray|displaymath)(?:ed|\*)?\}"
)
_GRID_OR_BREAK = re.compile(r"(?s)(\\begin\{(\w+)\}.{0,5000}?\\end\{\2\})|&|\\\\(?:\[[-.\d]+[a-z]{2}\])?")
_EMPHASIS = re.compile(r"(?s)(?<![^\s:=])(\*\*|__|[*_\"“'])(?=[^\s*])(.{1,500}?)(?<!\s)(\1|”)(?=[.。]?\s*+$)")
_BOLD_LEAD = re.compile(START + r"\*\*([^\W\d][\w ]{1,40}:?)\*\*(?=[:\s]|$)")
_BOX = re.compile(r"(?:^|(?<=[=≈~:,∝⇒])|(?<=\\sim)|(?<=\\approx))\s*+\\(?:boxed|fbox|ensuremath) ?\{")
_PROSE = re.compile(TEXT + r"\{([^{}]*+)\}")
_UNDERBRACE = re.compile(r"\\(?:under|over)brace ?(?=\{)")
_NOTE = re.compile(r"\s*+[_^]\s*+(?:(?:\\[a-z]+ ?)?\{|\\?\w+)")


def unwrapped(text: str, labels: Collection[str] = ()) -> str:
    r"""`text` without dollars, boxes, fonts and a final full stop. A label keeps its `\text{…}` or its quotes.

    >>> unwrapped(r"$\boxed{\text{about 58\%}}$.").split()
    ['about', '58\\%']
    """
    text = _without_notes(_BOLD_LEAD.sub(only, _without_layout(folded(text))))
    text = _EMPHASIS.sub(lambda marked: marked[0] if marked[2] in labels else only(marked, 2), text)
    text = respelt(text, MARKUP)
    return unboxed(_PROSE.sub(lambda prose: prose[0] if _is_a_name(prose, labels) else only(prose), text))


def unboxed(text: str) -> str:
    """Without its ending, or a box that reaches to the end: there a box is no bracket."""
    text = respelt(text, ENDINGS)
    for box in islice(_BOX.finditer(text), _MOST_MARKED):
        if (end := closing_brace(text, box.end())) and not text[end + 1 :].strip("} \n"):
            text = blanked(blanked(text, *box.span()), end, end + 1)
    return text


def _without_layout(text: str) -> str:
    """The rows of `aligned` as lines. A matrix inside keeps its own `&` and `\\\\`."""
    if not (_LAYOUT.search(text) or ("\\\\" in text and r"\begin" not in text)):
        return text
    text = _LAYOUT.sub(lambda command: " " * len(command[0]), text)
    return _GRID_OR_BREAK.sub(
        lambda part: part[1] or (" " if part[0] == "&" else "\n").ljust(len(part[0])), text
    )


def _is_a_name(prose: re.Match[str], labels: Collection[str]) -> bool:
    inside = prose[1].strip().replace(r"\_", "_")
    is_script = prose.string.endswith(("_", "^", "_{", "^{"), 0, prose.start())
    return inside.isidentifier() or inside in labels or is_script


def _without_notes(text: str) -> str:
    r"""`\underbrace{x}_{a note}` as `{x}`."""
    for brace in islice(_UNDERBRACE.finditer(text), _MOST_MARKED):
        if (end := closing_brace(text, brace.end() + 1)) and (note := _NOTE.match(text, end + 1)):
            last = (closing_brace(text, note.end()) or end) + 1 if note[0].endswith("{") else note.end()
            text = blanked(text, end + 1, last)
        text = blanked(text, *brace.span())
    return text
