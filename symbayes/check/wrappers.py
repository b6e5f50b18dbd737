"""What stands round an answer and says nothing about its value. It is blanked out, so that columns hold."""

import re
from collections.abc import Callable

from symbayes.notation.lexer import folded

_TEXT = r"\\(?:text|textrm|textbf|mbox)\s*\{{\s*(?:{0})\s*\}}|(?<!\\)\b(?:{0})(?!\w)"
_CLOSERS = r"(?=(?:\s|[$}*`]|\\[)\],;]|\\end\{\w+\*?\})*$)"
_LAYOUTS = r"(?:align|aligned|equation|gather|gathered|split|eqnarray|displaymath)\*?"
_BLANKED = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"`|\\checkmark|\\[nN]onumber|\\fbox|\\underline",
        r"^\s*\*\*|\*\*(?=\s*[.。]?\s*$)",
        r"^[\s$]*(?:"
        + _TEXT.format(r"(?:the |my )?(?:final )?(?:answer(?: is)?|ans|答え?)\s*[:=]?")
        + r")\s*:?",
        r"(?<=\d)(?:\.\.\.|…|\\[lc]?dots)",
        r"(?<![.\\])(?<!\\right)[.。]" + _CLOSERS,
        r"\\(?:text(?:bf|rm|it)?|math(?:bf|rm|it)|boldsymbol|bm)(?=\s*\{\s*(?:[-−.\d]|\\[dt]?frac))",
        r"(?:(?<=\\begin\{array\})|(?<=\\begin\{array\} ))\{[lcr| ]+\}",
        r"(?<=[^\W\d])(?:['′]+|\^\*|\^\{\*\})(?=\s*[=≈])",
    )
]
_RESPELT = [
    (re.compile(pattern), sign)
    for pattern, sign in (
        (_TEXT.format(r"[aA]bout|[aA]pproximately|[aA]pprox\.?|[rR]oughly"), "≈"),
        (r"^[\s$]*~(?=\s*[-.\d])|~=|=~|\\doteq|\\cong|≅|\\fallingdotseq", "≈"),
        (r"^[\s$]*(?:~|∼|\\sim\b)", "="),
        (r"prop\. to", "∝"),
        (_TEXT.format("per ?cent") + r"|\\text\{\s*\\%\}", "%"),
        (r"Σ(?=_\{?\(?\w+\s*=|[ᵢⱼₖₙₓ]₌)", "∑"),
    )
]
_RANGE_WORD = re.compile(r",?(?:\s|\\q?quad|\\[ ,;])*(?:" + _TEXT.format("for|if|where|when") + ")")
_LAYOUT = re.compile(rf"\\(?:begin|end)\{{{_LAYOUTS}\}}")
_GRID_OR_BREAK = re.compile(r"(\\begin\{(\w+)\}.*?\\end\{\2\})|&|\\\\", re.DOTALL)
_EVENT = re.compile(r"(?<![A-Za-z])(?:P|Pr|p)\}?(?:\\left)?[(\[][^()]*[)\]]")
_SIGN_AS_NAME = re.compile(r"[-+−'′](?=\s*(?:[)\]}|,]|\\mid|\\right))")
_ASIDE = re.compile(r"\s\((?=\s*(?:[=≈]|\\approx))([^()]*)\)\s*$")
_MIXED_NUMBER = re.compile(r"^(\s*(-?)\d+) (?=\d+/\d+\s*$)")
_NEW_ITEM = re.compile(r"(?<=[\w)}%])\n(?=\s*[^\W\d][^\n]*[=:≈])")


def unwrapped(text: str) -> str:
    r"""`text` at the same length, with only its mathematics left.

    >>> unwrapped("Answer: about 58 percent.").split()
    ['≈', '58', '%']
    """
    text = folded(text)
    if _LAYOUT.search(text):
        text = _GRID_OR_BREAK.sub(lambda match: match[1] or " " * len(match[0]), _LAYOUT.sub(_as(""), text))
    for pattern in _BLANKED:
        text = pattern.sub(_as(""), text)
    for pattern, sign in _RESPELT:
        text = pattern.sub(_as(sign), text)
    if "cases" not in text:
        text = _NEW_ITEM.sub(",", _RANGE_WORD.sub(_as(","), text))
    text = _EVENT.sub(lambda match: _SIGN_AS_NAME.sub(_letter_for_sign, match[0]), text)
    text = _ASIDE.sub(lambda match: f"  {match[1]} ".ljust(len(match[0])), text)
    return _MIXED_NUMBER.sub(lambda match: match[1] + (match[2] or "+"), text)


def _as(sign: str) -> Callable[[re.Match[str]], str]:
    return lambda match: sign.ljust(len(match[0]))


def _letter_for_sign(match: re.Match[str]) -> str:
    """A test's result, as in P(D | +), is only a name."""
    return "p" if match[0] == "+" else "n"
