"""What stands round an answer and says nothing about its value. It is blanked out, so that columns hold."""

import re
from collections.abc import Callable

from symbayes.notation.lexer import folded


def _words(pattern: str) -> str:
    """Words, bare or in `\\text{…}`."""
    return rf"(?:\\(?:text|textrm|textbf|mbox) ?\{{ ?(?:{pattern}) ?\}}|(?<!\\)\b(?:{pattern})(?!\w))"


# Runs of white space are matched possessively or up to a bound, so that no text takes quadratic time.
_START = r"^[\s$]*+"
_END = r"(?=(?:\s|[$}*`]|\\[)\],;]|\\end\{\w+\*?\}){0,40}+$)"
_LAYOUTS = r"(?:align|aligned|equation|gather|gathered|split|eqnarray|displaymath)\*?"
_ANSWER = r"(?:the |my )?(?:final )?(?:answer(?: is)?|ans|答え?) ?[:=]?"
_BLANKED = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"`|\\checkmark|\\nonumber|\\fbox|\\underline",
        rf"^\s*+\*\*|\*\*(?=[.。]?{_END})",
        rf"{_START}(?:{_words(_ANSWER)}\s*+:?|∴|\\therefore)",
        r"(?<=\d)(?:\.\.\.|…|\\[lc]?dots)",
        rf"\((?:to )?\d+ ?(?:s\.?f|d\.?p|sig\.? figs?|decimal places)\.?\)(?=\.?{_END})",
        rf"(?<![.\\])(?<!\\right)[.。;]{_END}",
        rf"{_words('distribution')}{_END}",
        r"\\(?:text(?:bf|rm|it)?|math(?:bf|rm|it)|boldsymbol|bm)(?= ?\{ ?(?:[-−.\d]|\\[dt]?frac))",
        r"(?<=\\begin\{array\}) ?\{[lcr| ]+\}",
        r"\b(?:(?:np\.)?array|(?:sp\.)?Matrix)(?=\(\[)",
        r"(?<=[^\W\d])(?:['′]{1,3}|\^\*|\^\{\*\})(?= ?[=≈])",
    )
]
_RESPELT = [
    (re.compile(pattern), sign)
    for pattern, sign in (
        (_words(r"[aA]bout|[aA]pproximately|[aA]pprox\.?|[rR]oughly"), "≈"),
        (rf"{_START}~(?= ?[-.\d])|~=|=~|\\doteq|\\cong|≅|\\fallingdotseq", "≈"),
        (rf"{_START}(?:~|∼|\\sim\b)", "="),
        (r"prop\. to", "∝"),
        (_words("per ?cent") + r"|\\text\{ ?\\%\}", "%"),
        (r"Σ(?=_\{?\(?\w{1,9} ?=|[ᵢⱼₖₙₓ]₌)", "∑"),
        (rf"{_START}(?:\\left)?(?:\\langle|⟨)", "("),
        (rf"(?:\\rangle|⟩){_END}", ")"),
    )
]
_RANGE_WORD = re.compile(r"(?:,(?:\s|\\q?quad|\\[ ,;]){0,9})?" + _words("for|if|where|when|and"))
_INDICATOR = r"(?:\\cdot ?|\* ?)?(?:\\math(?:bb|bf)\{[1I]\}|\{1\}|\bI|1(?=_))_?"
_FINAL_RANGE = re.compile(
    rf"((?:{_INDICATOR}|,? )(?:[({{]))([^(){{}}]{{0,30}}(?:[<>≤≥]|\\[lg]eq?\b)[^(){{}}]{{0,30}})[)}}]{_END}"
)
_SPACED_ROWS = re.compile(r"\s*+\[[-\d./ ;]++\]\s*+")
_PLAIN = re.compile(r"(?:[-+/^(),%\d ]|\.(?=\d))*")
_LAYOUT = re.compile(rf"\\(?:begin|end)\{{{_LAYOUTS}\}}")
_GRID_OR_BREAK = re.compile(r"(\\begin\{(\w+)\}.*?\\end\{\2\})|&|\\\\", re.DOTALL)
_EVENT = re.compile(r"(?<![A-Za-z])(?:P|Pr|p)\}?(?:\\left)?[(\[][^()]{0,200}[)\]]")
_SIGN_AS_NAME = re.compile(r"[-+−'′](?=\s*(?:[)\]}|,]|\\mid|\\right))")
_ASIDE = re.compile(r"\s\((?=\s*(?:[=≈]|\\approx))([^()]*)\)\s*$")
_MIXED_NUMBER = re.compile(r"^(\s*+(-?)\d++) (?=\d+/\d+\s*$)")
_NEW_ITEM = re.compile(r"(?<=[\w)}%])\n(?= *+[^\W\d][^\n]*[=:≈])")


def unwrapped(text: str) -> str:
    r"""`text` at the same length, with only its mathematics left.

    >>> unwrapped("Answer: about 58 percent.").split()
    ['≈', '58', '%']
    """
    text = folded(text)
    if _PLAIN.fullmatch(text) and not _MIXED_NUMBER.match(text):
        return text
    if _LAYOUT.search(text):
        text = _GRID_OR_BREAK.sub(lambda match: match[1] or " " * len(match[0]), _LAYOUT.sub(_as(""), text))
    for pattern in _BLANKED:
        text = pattern.sub(_as(""), text)
    for pattern, sign in _RESPELT:
        text = pattern.sub(_as(sign), text)
    if "cases" not in text and "iecewise" not in text:
        text = _NEW_ITEM.sub(",", _RANGE_WORD.sub(_as(","), text))
    text = _EVENT.sub(lambda match: _SIGN_AS_NAME.sub(_letter_for_sign, match[0]), text)
    if ";" in text and _SPACED_ROWS.fullmatch(text):
        return re.sub(r"(?<=\d) (?=-?\.?\d)", "、", text)  # a comma that is never a decimal point
    text = _ASIDE.sub(lambda match: f"  {match[1]} ".ljust(len(match[0])), text)
    return _MIXED_NUMBER.sub(lambda match: match[1] + (match[2] or "+"), text)


def with_range_apart(text: str) -> str:
    """A final `(x > 0)`, or its indicator, as a remark after a comma."""
    return _FINAL_RANGE.sub(lambda match: f",{' ' * (len(match[1]) - 1)}{match[2]} ", text)


def _as(sign: str) -> Callable[[re.Match[str]], str]:
    return lambda match: sign.ljust(len(match[0]))


def _letter_for_sign(match: re.Match[str]) -> str:
    """A test's result, as in P(D | +), is only a name."""
    return "p" if match[0] == "+" else "n"
