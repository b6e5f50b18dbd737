"""An author's LaTeX, respelt in the notation that the reader knows."""

import re
from collections.abc import Callable
from functools import lru_cache

from symbayes.core import limits
from symbayes.core.errors import NotationError
from symbayes.files.documents.macros import argument
from symbayes.files.documents.passages import CODE
from symbayes.notation.functions import SCALAR_FUNCTIONS

_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_SCRIPT = rf"(?:{_BRACED}|\\[A-Za-z]+|\d+(?:\.\d+)?|[^\W\d_])"
_ONE = rf"(?:{_BRACED}|\\[A-Za-z]+|[^\W_])"
_C = r"(?:C|\\(?:mathrm|text|mathbf)\s*\{\s*C\s*\}|\{\\rm C\})"
_D = r"(?:\\partial|∂|d|\\delta(?=\s*[\\a-z}]))"
_LETTER = r"(?:\\[A-Za-z]+|[^\W\d_])"
_NAME = rf"{_LETTER}\}}?(?:_{_ONE})?"
_SIZE = r"(?:\\(?:left|right|[Bb]igg?[lr]?)\s*)?"
_SHORT_WORDS = {
    *SCALAR_FUNCTIONS,
    "det",
    "and",
    "or",
    "not",
    "var",
    "cov",
    "sd",
    "se",
    "tr",
    "pdf",
    "inf",
    "oo",
}

_NO_CLAIM = [
    (CODE, "it holds code"),
    (
        r"arg\s*\\?,?\s*\\?m(?:ax|in)|\\(?:max|min|sup|inf)\s*(?:\\limits)?_",
        "it takes a maximum or a minimum",
    ),
    (r"\\[lc]?dots|\.\.\.|[…⋯]", "it leaves terms out"),
    (r"\\p?mod|\\bmod|\\pm|\\mp|±", "it has more than one value"),
    (r"(?<![A-Za-z])(?:[oO]|mathcal\{O\})(?:_[pP])?\s*(?:\\left)?\(", "it has an error term"),
    (r"(?:sin|cos|tan)\s*\^\s*\{?\s*-", "it has an inverse function"),
]


def _binomial(match: re.Match[str]) -> str:
    total, chosen = (match[name].strip("{} ") for name in ("n", "k"))
    if chosen == "N" or (total.isdecimal() and chosen.isdecimal() and int(total) < int(chosen)):
        total, chosen = chosen, total
    return rf" \binom{{{total}}}{{{chosen}}} "


def _letters(match: re.Match[str]) -> str:
    """`np` is a product, but `log` and `MSE` are words."""
    word = match["word"]
    return match[0] if not word or word in _SHORT_WORDS else " ".join(word)


def _test_result(match: re.Match[str]) -> str:
    """The events in `P(+ | D)`."""
    return r" \mathrm{positive} " if "+" in match[0] else r" \mathrm{negative} "


def _derivative(match: re.Match[str]) -> str:
    operator = rf"\mathrm{{derivative}}({match['x']}, {match['order'] or 1})"
    return f"{{{operator} {{{match['of']}}}}}" if match["of"].strip() else f" {operator} "


_RESPELLINGS: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    # Fonts, which change no meaning
    (r"\\(?:mathrm|text|operatorname|rm)\s*\{\s*([de])\s*\}|\{\\rm\s+([de])\}", r" \1\2 "),
    (r"\{\s*\\(?:rm|bf|cal)\s+([A-Za-z]+)\s*\}", r"\\mathrm{\1}"),
    (r"\\(?:rm|bf|it|cal|limits|mathop|mathstrut|strut|(?:big|Big|bigg|Bigg)m)(?![A-Za-z])|(?<!\\)~", " "),
    (r"\\(?:mathbf|boldsymbol|bm|textbf|mathrm|text|underline)\s*\{([-\d.,\s]+(?:\\?%)?|\s*\\?%)\}", r"\1"),
    (r"\\(?:nicefrac|sfrac)\b", r"\\frac"),
    (r"\\(?:mathscr|mathfrak|mathds|mathbbm|pmb|textsf)\b", r"\\mathrm"),
    (r"\\(?:intercal|mathsf\s*\{T\}|mathrm\s*\{T\})", "T"),
    (r"\\([*_])|\\\$|[€£]", r"\1"),
    # 3 x 4 and a.b as products
    (r"(?<=\d)\s*x\s*(?=\d)", r" \\times "),
    (r"(?<=[\w})])\s*\.\s*(?=[A-Za-z\\(])|(?<=\))\.(?=\d)|(?<=\d\})\.(?=\d)", r" \\times "),
    # Superscripts that are no powers: Φ⁻¹, σ²₀, θ′, θ* and x⁽ⁱ⁾
    (r"\\Phi\s*\^\s*\{\s*-\s*1\s*\}", r"\\mathrm{InversePhi}"),
    (rf"({_LETTER}\}}?|[\]|])\s*\^\s*({_ONE})\s*_\s*({_ONE})", r"\1_\3^\2"),
    (rf"({_NAME})\s*(?:'|′|\^\s*\\prime|\^\s*\{{\s*(?:\\prime|')\s*\}})", r"\1_{prime}"),
    (rf"({_NAME})\s*\^\s*(?:\*|\\ast|\\star|\{{\s*(?:\*|\\ast|\\star)\s*\}})", r"\1_{star}"),
    (rf"({_NAME})\s*\^\s*\{{\s*\((\w|[itk][-+]1)\)\s*\}}", r"\1_{\2}"),
    # ₅C₂, C₅² and 5C2
    (rf"(?:\{{\s*\}}|(?<![\w}})]))\s*[_^]\s*(?P<n>{_SCRIPT})\s*{_C}\s*_\s*(?P<k>{_SCRIPT})", _binomial),
    (rf"(?<![A-Za-z]){_C}_\s*(?P<n>\{{[\d\s]+\}}|\d+|\{{?[nN]\}}?(?=\^))\s*\^\s*(?P<k>{_ONE})", _binomial),
    (r"(?<![\w.^])(?P<n>\d+)\s?C\s?(?P<k>\d+)", _binomial),
    # Derivatives, and an antiderivative between its limits
    (
        rf"\\[dt]?frac\s*\{{\s*{_D}\s*(?:\^\{{?(?P<order>\d)\}}?)?(?P<of>(?:[^{{}}]|{_BRACED})*)\}}\s*"
        rf"\{{\s*{_D}\s*(?P<x>{_LETTER}(?:_{_ONE})?)\s*(?(order)\^\{{?(?P=order)\}}?)\s*\}}",
        _derivative,
    ),
    (rf"\[([^\[\]]+?){_SIZE}\]\s*_\s*({_ONE})\s*\^\s*({_ONE})", r"\\mathrm{between}(\1, \2, \3)"),
    (rf"\A([^|]+?){_SIZE}(?:\||\\r?vert)\s*_\s*({_ONE})\s*\^\s*({_ONE})\Z", r"\\mathrm{between}(\1, \2, \3)"),
    # Other spellings of what the reader knows
    (r"\\begin\{array\}\s*\{[lcr ]*\}", r"\\begin{matrix}"),
    (r"\\end\{array\}", r"\\end{matrix}"),
    (r"(?<=[A-Za-z}])\s+(?=_)|(?<=_)\s+", ""),
    (r"(?<![A-Za-z}_^])\{(\\?[A-Za-z]+)\}(?=_)", r" \1"),
    (r"\\(?:bullet|centerdot|cdotp)\b", r"\\cdot"),
    (r"(?<=[(|,])\s*([-+])\s*(?=[|),]|\\mid)|(?<=\\mid)\s*([-+])\s*(?=[),])", _test_result),
    (r"\\lg\b", r"\\log"),
    (r"\\(?:operatorname|mathrm|text)\s*\{(exp|log|ln)\}", r"\\\1 "),
    # Letters side by side, outside subscripts and commands
    (rf"_\s*(?:{_BRACED})(?<!=\d\}})|\\(?:text\w*|math\w+|operatorname|mbox|begin|end)\s*{_BRACED}|\\[A-Za-z]+"
     r"|(?<![A-Za-z])(?P<word>[a-z][A-Za-z]{1,2})(?![A-Za-z])", _letters),
]  # fmt: skip
_COMPILED = [(re.compile(pattern), replacement) for pattern, replacement in _RESPELLINGS]
_SAMPLE = re.compile(r"(?<=_1|1\}|_2|2\})\s*,\s*(?:\\[lc]?dots[a-z]?|\.{3,}|…)\s*,?")  # y₁, …, yₙ
_BRACE = re.compile(r"\\(?:under|over)brace(?![A-Za-z])")


@lru_cache(maxsize=4096)
def respelt(text: str) -> str:
    r"""Raises for a step that states no one value.

    >>> respelt(r"C_5^2 np").split(), respelt(r"\sigma^2_0")
    (['\\binom{5}{2}', 'n', 'p'], '\\sigma_0^2')
    """
    limits.at_most(len(text), limits.STEP_CHARACTERS, "a step may have at most {} characters")
    if not text:
        raise NotationError("one side is missing")
    text = _SAMPLE.sub(",", text)
    for pattern, cause in _NO_CLAIM:
        if re.search(pattern, text):
            raise NotationError(cause)
    text = _without_braces(text)
    for pattern, replacement in _COMPILED:
        text = pattern.sub(replacement, text)
    return text


def _without_braces(text: str) -> str:
    """`\\underbrace{x}_{a note}` as `{x}`."""
    while brace := _BRACE.search(text):
        inside, end = argument(text, brace.end())
        if note := re.match(r"\s*[_^]", text[end:]):
            end = argument(text, end + note.end())[1]
        text = f"{text[: brace.start()]} {{{inside}}} {text[end:]}"
    return text
