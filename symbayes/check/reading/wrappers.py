"""The markup round an answer, which says nothing about its value. It is blanked out, so that columns hold."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from symbayes.notation.alphabet import DECORATIONS, TEXTS
from symbayes.notation.lexer import closing_brace, folded

# Runs of white space are matched possessively or up to a bound, so that no text takes quadratic time.
START = r"^\s*+"
END = r"(?=(?:[\s}]|\\end\{\w+\*?\}){0,80}+$)"
TEXT = rf"\\(?:{'|'.join(TEXTS)}) ?"


class Rule(NamedTuple):
    """What `pattern` matches becomes `sign`, and spaces to fill its place."""

    pattern: re.Pattern[str]
    sign: str

    def __call__(self, text: str, kept: Collection[range] = ()) -> str:
        def replaced(match: re.Match[str]) -> str:
            is_kept = any(match.start() < span.stop and span.start < match.end() for span in kept)
            return match[0] if is_kept else self.sign.ljust(len(match[0]))

        return self.pattern.sub(replaced, text)


def rules(*rows: tuple[str, str]) -> list[Rule]:
    return [Rule(re.compile(pattern), sign) for pattern, sign in rows]


_MOST_MARKED = 50  # boxes or braces in one answer
_LAYOUTS = r"(?:align|aligned|alignat|equation|gather|gathered|split|multline|eqnarray|displaymath|math)\*?"
_MARKUP = rules(
    (r"\\?\$|`|(?<!\\)\\[()\[\]]|\\displaystyle|\\nonumber|\\notag|\\hfill", ""),
    (rf"\\(?:{'|'.join(DECORATIONS)})\*? ?\{{[^{{}}]*+\}}", ""),
    (r"\\checkmark|\\qed(?:here)?|\\(?:black)?square|[✓✔∎□■]", ""),
    (r"\\q?quad(?![a-z])|\\newline", "\n"),
    (r"(?<!\\)\\[:; ]|(?<![\d\\])\\,|(?<!\\)\\,(?!\d)", ""),
    (r"~=~", "="),
    (r"~=|= ?~(?= ?[-.\d])|" + START + r"~(?= ?[-.\d])", "≈"),
    (r"~(?=[-+*/,]?~|[*/,]|\\(?:sim|approx|propto|text))|(?<=[*/,])~(?! ?[A-Z])|(?<=\\sim)~", ""),
    (r"\\(?:overset|stackrel)(?:\{[dD]\}\{=\}|\{.{1,20}?\}\{\\sim\})", "~"),
    (r"\\(?:overset|stackrel)\{\\?\w{1,9}\}\{=\}", "="),
    (r"\\(?=(?:Beta|Normal|Poisson|Bin|Exp|Unif|Var|Prob|[ENP])(?![A-Za-z]))", ""),  # macros that many define
    (r"(?<=\)) ?\.(?= ?[(\w\\])(?! )(?!\d)|(?<=\d)\.(?=\()(?!\(\d++\))", "*"),
    (r"\\(?:text(?:bf|rm|it)?|math(?:bf|rm|it)|boldsymbol|bm)(?= ?\{ ?(?:[-−.\d]|\\[dt]?frac))", ""),
    (r"(?<=\\begin\{array\}) ?\{[lcr| ]+\}", ""),
    (r"\b(?:(?:np\.)?array|(?:sp\.)?Matrix)(?=\(\[)", ""),
    (r"(?<=[^\W\d])(?:['′]{1,3}|\^\*|\^\{\*\}|\*)(?= ?[=≈])", ""),
)
_ENDINGS = rules((r"(?<=\d)(?:\.\.\.|…|\\[lc]?dots)", ""), (rf"(?<![.\\])(?<!\\right)[.。;,]{END}", ""))
_LAYOUT = re.compile(rf"\\(?:begin|end)\{{{_LAYOUTS}\}}")
_GRID_OR_BREAK = re.compile(
    r"(\\begin\{(\w+)\}.{0,5000}?\\end\{\2\})|&|\\\\(?:\[[-.\d]+[a-z]{2}\])?", re.DOTALL
)
_EMPHASIS = re.compile(
    r"(?<![^\s:=])(\*\*|__|[*_\"“'])(?=[^\s*])(.{1,500}?)(?<!\s)(\1|”)(?=[.。]?\s*+$)", re.DOTALL
)
_BOLD_LEAD = re.compile(START + r"\*\*([^\W\d][\w ]{1,40}:?)\*\*")
_BOX = re.compile(r"(?:^|(?<=[=≈~:,∝⇒])|(?<=\\sim)|(?<=\\approx))\s*+\\(?:boxed|fbox|ensuremath) ?\{")
_PROSE = re.compile(TEXT + r"\{([^{}]*+)\}")
_UNDERBRACE = re.compile(r"\\(?:under|over)brace(?= ?\{)")
_NOTE = re.compile(r"\s*+[_^]\s*+(?:(\\[a-z]+ ?)?\{|\\?\w+)")
_BRACKET = r"(?P<opener>[(\[{]|\\begin)|(?P<closer>[)\]}]|\\end)"


def unwrapped(text: str, labels: Collection[str] = ()) -> str:
    r"""`text` at the same length, without dollars, boxes, fonts and a final full stop.

    >>> unwrapped(r"$\boxed{\text{about 58\%}}$.").split()
    ['about', '58\\%']
    """
    text = folded(text)
    if _LAYOUT.search(text) or ("\\\\" in text and "\\begin" not in text):
        text = _GRID_OR_BREAK.sub(_without_layout, _LAYOUT.sub(lambda match: blank(match[0]), text))
    text = _without_notes(_BOLD_LEAD.sub(_only(1), text))
    for rule in _MARKUP:
        text = rule(text)
    text = _PROSE.sub(lambda match: match[0] if _is_a_name(match, labels) else _only(1)(match), text)
    text = _EMPHASIS.sub(lambda match: match[0] if match[2] in labels else _only(2)(match), text)
    return unboxed(text)


def unboxed(text: str) -> str:
    """Without its ending, or a box that reaches to the end: there a box is no bracket."""
    for rule in _ENDINGS:
        text = rule(text)
    for box in islice(_BOX.finditer(text), _MOST_MARKED):
        if (end := closing_brace(text, box.end())) and not text[end + 1 :].strip("} \n"):
            text = blanked(blanked(text, *box.span()), end, end + 1)
    return text


def blank(text: str) -> str:
    return " " * len(text)


def blanked(text: str, start: int, end: int) -> str:
    return text[:start] + blank(text[start:end]) + text[end:]


def outside_brackets(pattern: str, text: str) -> Iterator[re.Match[str]]:
    depth = 0
    for match in re.finditer(f"{_BRACKET}|{pattern}", text):
        depth += bool(match["opener"]) - bool(match["closer"])
        if not (depth or match["opener"] or match["closer"]):
            yield match


def places_of(words: Iterable[str], text: str) -> list[range]:
    """Where each word stands whole in `text`."""
    patterns = (rf"(?<!\w){re.escape(word)}(?!\w)" for word in words if word in text)
    return [range(*match.span()) for pattern in patterns for match in re.finditer(pattern, text)]


def _only(group: int) -> Callable[[re.Match[str]], str]:
    return lambda match: match[group].rjust(match.end(group) - match.start()).ljust(len(match[0]))


def _without_layout(match: re.Match[str]) -> str:
    return match[1] or (" " if match[0] == "&" else "\n").ljust(len(match[0]))


def _is_a_name(prose: re.Match[str], labels: Collection[str]) -> bool:
    inside, before = (
        prose[1].strip().replace(r"\_", "_"),
        prose.string[max(0, prose.start() - 2) : prose.start()],
    )
    return inside.isidentifier() or inside in labels or before.rstrip("{").endswith(("_", "^"))


def _without_notes(text: str) -> str:
    r"""`\underbrace{x}_{a note}` as `{x}`."""
    for brace in islice(_UNDERBRACE.finditer(text), _MOST_MARKED):
        end = closing_brace(text, text.index("{", brace.end()) + 1) if text[brace.start()] != " " else None
        if end and (note := _NOTE.match(text, end + 1)):
            last = (closing_brace(text, note.end()) or end) + 1 if note[0].endswith("{") else note.end()
            text = blanked(text, end + 1, last)
        text = blanked(text, *brace.span())
    return text
