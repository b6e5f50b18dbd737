"""An author's LaTeX, respelt in the notation that the reader knows."""

import re
from collections.abc import Callable
from functools import lru_cache

from symbayes.check.proofread.steps.progressions import written_out
from symbayes.core import limits
from symbayes.core.errors import NotationError
from symbayes.files.documents.asides import CODE
from symbayes.files.documents.macros import argument
from symbayes.notation.alphabet import LAYOUT, WORDS
from symbayes.notation.functions import SCALAR_FUNCTIONS

BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_SCRIPT = rf"(?:{BRACED}|\\[A-Za-z]+|\d+(?:\.\d+)?|[^\W\d_])"
_ONE = rf"(?:{BRACED}|\\[A-Za-z]+|[^\W_])"
_D = r"(?:\\partial|∂|d|\\delta(?=\s*[\\a-z}]))"
_LETTER = r"(?:\\[A-Za-z]+|[^\W\d_])"
_NAME = rf"{_LETTER}\}}?(?:_{_ONE})?"
_BEFORE_A_BRACKET = r"(?=\s*(?:\\left|\\[Bb]igg?l?)?\s*(?:[(\[]|\\\{))"
_END_OF_AN_EVENT = r"(?=\s*(?:[|),]|\\(?:mid|vert|right|cap|cup)))"
_ARITHMETIC = r"\\(?:[dt]?frac|cdot|times|left|right|sqrt)"
_SHORT_WORDS = {
    *SCALAR_FUNCTIONS,
    *("det", "and", "or", "not", "var", "cov", "sd", "se", "tr", "pdf", "inf", "oo"),
}

_NO_ONE_VALUE = {
    CODE: "it holds code",
    r"arg\s*\\?,?\s*\\?m(?:ax|in)|\\(?:max|min|sup|inf)\s*(?:\\limits)?_": "it takes a maximum or a minimum",
    r"\\lim(?!its)": "it takes a limit",
    r"\\[lcvd]?dots|\.\.\.|[…⋯]": "it leaves terms out",
    r"\\[pb]?mod": "it is modular arithmetic",
    r"(?<![A-Za-z])(?:[oO]|mathcal\{O\})(?:_[pP])?\s*(?:\\left)?\(": "it has an error term",
}


def _upright(letter: str) -> str:
    return rf"(?:{letter}|\\(?:mathrm|text|mathbf)\s*\{{\s*{letter}\s*\}})"


def _choices(letter: str) -> str:
    """₅C₂ or ⁵C₂"""
    return (
        rf"(?:\{{\s*\}}|(?<![\w}})]))\s*[_^]\s*(?P<n>{_SCRIPT})\s*{_upright(letter)}\s*_\s*(?P<k>{_SCRIPT})"
    )


def _binomial(match: re.Match[str]) -> str:
    total, chosen = (match[name].strip("{} ") for name in ("n", "k"))
    if chosen == "N" or (total.isdecimal() and chosen.isdecimal() and int(total) < int(chosen)):
        total, chosen = chosen, total
    return rf" \binom{{{total}}}{{{chosen}}} "


def _multinomial(match: re.Match[str]) -> str:
    return rf"\frac{{{match[1]}!}}{{{' * '.join(f'{count}!' for count in match[2].split(','))}}}"


def _letters(match: re.Match[str]) -> str:
    """`np` and `nlnx` are products, but `log` and `MSE` are words."""
    word = match["word"]
    return match[0] if not word or word in _SHORT_WORDS else " ".join(re.findall("ln|log|.", word))


def _differentials(match: re.Match[str]) -> str:
    """`xydxdy`"""
    return " ".join([*match[1], *re.findall("d.", match[2])]) if r"\int" in match.string else match[0]


def _with_its_dx(match: re.Match[str]) -> str:
    """An integral in one letter, whose author left out the dx."""
    letters = set(re.findall(r"\\[a-z]+|[A-Za-z]", re.sub(_ARITHMETIC, " ", match["body"]))) - {"e"}
    is_plain = letters in ({letter} for letter in "rstuvxyz") and match.string.count(r"\int") == 1
    return f"{match[0]} d{letters.pop()}" if is_plain else match[0]


def _test_result(match: re.Match[str]) -> str:
    """The events in `P(+ | D)` and `P(T- | D)`."""
    return rf" \mathrm{{{match['test'] or 'Test'}{'positive' if '+' in match[0] else 'negative'}}} "


def _primes(match: re.Match[str]) -> str:
    return match[1] + "_{prime}" * len(re.findall("['′]|prime", match[2]))


def _function(match: re.Match[str]) -> str:
    r"""`\E[X]` and `\Var(X)`, from a preamble that is out of reach."""
    return match[0] if match[1] in WORDS or match[1] in LAYOUT else rf"\mathrm{{{match[1]}}}"


def _derivative(match: re.Match[str]) -> str:
    operator = rf"\mathrm{{derivative}}({match['x'].strip()}, {match['order'] or 1})"
    return f"{{{operator} {{{match['of']}}}}}" if match["of"].strip() else f" {operator} "


_RESPELLINGS: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    # Fonts, which change no meaning
    (r"\\(?:mathrm|mathbf|text|operatorname|rm)\s*\{\s*(d|e)\s*\}|\{\\rm\s+([de])\}", r" \1\2 "),
    (r"\{\s*\\(?:rm|bf|cal)\s+([A-Za-z]+)\s*\}", r"\\mathrm{\1}"),
    (r"\\(?:rm|bf|it|cal|limits|mathop)(?![A-Za-z])", " "),
    (
        rf"\\(?:math(?:bb|bbm|ds)\s*(?:\{{1\}}|1)|mathbf\{{1\}}(?:(?=_)|{_BEFORE_A_BRACKET}))",
        r"\\mathrm{Indicator}",
    ),
    (r"\\(?:mathbf|boldsymbol|bm|textbf|mathrm|text)\s*\{([-\d.,\s]+(?:\\?%)?|\s*\\?%)\}", r"\1"),
    (r"\\(?:mathsf\s*\{T\}|mathrm\s*\{T\})", "T"),
    (r"\\([*_])|\\\$|[€£]", r"\1"),
    (rf"\\([A-Z][A-Za-z]*|var|cov|corr|prob|pr){_BEFORE_A_BRACKET}", _function),
    # 3 x 4 and a.b as products
    (r"(?<=\d)\s*x\s*(?=\d)", r" \\times "),
    (r"(?<=[\w})])\s*\.\s*(?=[A-Za-z\\(])(?!\\(?:overline|bar|dot)\s*\{?\d|(?<=\d\.)\(\d+\))", r" \\times "),
    (r"(?<=\))\.(?=\d)|(?<=\d\})\.(?=\d)", r" \\times "),
    # Scripts that are no powers: σ²₀, θ′, θ*, x⁽ⁱ⁾ and a transpose
    (r"(?<=matrix\})(\s*(?:\\right)?[)\]]?)\s*'", r"\1^T"),
    (rf"({_LETTER}\}}?)\s*\^\s*({_ONE})\s*_\s*({_ONE})", r"\1_\3^\2"),
    (rf"({_NAME})\s*(['′]+|\^\s*\\prime|\^\s*\{{(?:\s*(?:\\prime|'))+\s*\}})", _primes),
    (rf"({_NAME})\s*[_^]\s*(?:\*|\\ast|\\star|\{{\s*(?:\*|\\ast|\\star)\s*\}})", r"\1_{star}"),
    (rf"({_NAME})\s*\^\s*\{{\s*\((\w|[itk][-+]1)\)\s*\}}", r"\1_{\2}"),
    # Counting: ₅C₂, C₅², 5C2, ₅P₂ and multinomial coefficients
    (_choices("C"), _binomial),
    (_choices("P"), r"\\frac{(\g<n>)!}{(\g<n> - \g<k>)!}"),
    (
        rf"(?<![A-Za-z]){_upright('C')}_\s*(?P<n>\{{[\d\s]+\}}|\d+|\{{?[nN]\}}?(?=\^))\s*\^\s*(?P<k>{_ONE})",
        _binomial,
    ),
    (r"(?<![\w.^])(?P<n>\d+)\s?C\s?(?P<k>\d+)", _binomial),
    (r"\\[dt]?binom\{(\d+)\}\{(\d\d?(?:, ?\d\d?){2,})\}", _multinomial),
    # Calculus
    (rf"(?<=\}}\{{)\s*({_D})\s*[({{]\s*({_NAME}(?:\^\{{?2\}}?)?)\s*[)}}]\s*(?=\}})", r"\1 \2"),
    (
        rf"\\[dt]?frac\s*\{{\s*{_D}\s*(?:\^\{{?(?P<order>\d)\}}?)?(?P<of>(?:[^{{}}]|{BRACED})*)\}}\s*"
        rf"\{{\s*{_D}\s*(?P<x>{_LETTER}(?:_{_ONE})?\s*(?(order)|(?:\^\{{?2\}}?)?))"
        rf"(?(order)\^\{{?(?P=order)\}}?)\s*\}}",
        _derivative,
    ),
    (r"(?<![A-Za-z\\{])([a-z]{0,3}?)((?:d[r-z])+)(?![A-Za-z_])", _differentials),
    (rf"(?=\{{\s*(?:\\left)?\[)({BRACED})(?=\s*[_^]\s*{_SCRIPT}\s*[_^])", lambda match: match[1][1:-1]),
    (r"\\infin\b|(?<=[-+^{])\\inf(?=\})", r"\\infty"),
    (r"\\Sigma(?=\s*_\s*\{\s*\w\s*=)", r"\\sum"),
    (r"\\Pi(?=\s*_\s*\{\s*\w\s*=)", r"\\prod"),
    (rf"(\\(?:sum|prod)(?:\s*[_^]\s*{_ONE}){{2}})\s*-", r"\1 (-1)"),
    (rf"\A[^+]*?\\int(?:\s*[_^]\s*{_ONE}){{2}}(?P<body>(?:[^-+({{]|\([^()]*\)|{BRACED})+)\Z", _with_its_dx),
    # Events
    (
        rf"(?:(?<![A-Za-z])(?P<test>[A-Z])\s*\^?|(?<=[(|,])|(?<=\\mid)|(?<=\\vert)|(?<=\\cap))\s*(?:[-+]|\{{[-+]\}}){_END_OF_AN_EVENT}",
        _test_result,
    ),
    (r"\\complement", "c"),
    (r"\\&", r" \\cap "),
    (r"\\big(c[au]p)(?!\s*_)", r"\\\1"),
    (r"(\||\\mid)\s*,", r"\1"),
    # Other spellings of what the reader knows
    (r"\\begin\{array\}\s*\{[lcr ]*\}", r"\\begin{matrix}"),
    (r"\\end\{array\}", r"\\end{matrix}"),
    (r"(?:\\left)?\\(?:\||lVert)(.+?)(?:\\right)?\\(?:\||rVert)", r"\\mathrm{norm}(\1)"),
    (r"(?<=[A-Za-z}])\s+(?=_)|(?<=_)\s+", ""),
    (r"(?<![A-Za-z}_^])\{(\\?[A-Za-z]+)\}(?=_)", r" \1"),
    (r"\\lg\b", r"\\log"),
    (r"\\(?:operatorname|mathrm|text)\s*\{(exp|log|ln)\}", r"\\\1 "),
    # Letters side by side, outside subscripts and commands
    (
        rf"_\s*(?:{BRACED})(?<!=\d\}})|\\(?:text\w*|math\w+|operatorname|mbox|begin|end)\s*{BRACED}|\\[A-Za-z]+"
        r"|(?<![A-Za-z])(?P<word>[a-z][A-Za-z]{1,2}|[A-Za-z]?(?:ln|log)[A-Za-z]?)(?![A-Za-z])",
        _letters,
    ),
]
_COMPILED = [(re.compile(pattern), replacement) for pattern, replacement in _RESPELLINGS]
_SAMPLE = re.compile(r"(?<=_1|1\}|_2|2\})\s*,\s*(?:\\[lc]?dots[a-z]?|\.{3,}|…)\s*,?")  # y₁, …, yₙ
_MORE_DIGITS = re.compile(
    r"(\d(?:[.,]|\{,\})\d+)\s*(?:\\[lc]?dots[a-z]?|…|\.{3})(?!\s*[\d(]|\s*\\(?:cdot|times))"
)
_WRAPPER = re.compile(
    r"\\(?:(?P<noted>underbrace|overbrace)|(?P<replaced>cancelto)|[bx]?cancel(?=\s*\{[^{}]*\}(?!\s*[_^\d]))"
    r"|(?:mathbf|boldsymbol|bm)(?=\s*\{\s*\\[dt]?frac))(?![A-Za-z])"
)
_UNIT = re.compile(
    r"(?<=[\d})%])\s*(?:\\(?:text\w*|mbox)\s*\{[^{}\d]*[^\W\d][^{}\d]*\}|\\mathrm\s*\{[~ ]*[a-z/]{2,}\})"
    r"(?:\^\{?[23]\}?)?\Z"
)


@lru_cache(maxsize=4096)
def respelt(text: str) -> str:
    r"""Raises for a step that states no one value.

    >>> respelt(r"C_5^2 np").split(), respelt(r"\sigma^2_0")
    (['\\binom{5}{2}', 'n', 'p'], '\\sigma_0^2')
    """
    limits.at_most(len(text), limits.STEP_CHARACTERS, "a step may have at most {} characters")
    if not text:
        raise NotationError("one side is missing")
    text = _unwrapped(text.removesuffix(unit_of(text)))
    text = written_out(_MORE_DIGITS.sub(r"\1", _SAMPLE.sub(",", text)))
    for pattern, cause in _NO_ONE_VALUE.items():
        if re.search(pattern, text):
            raise NotationError(cause)
    for pattern, replacement in _COMPILED:
        text = pattern.sub(replacement, text)
    return text


def unit_of(text: str) -> str:
    """The words at the end of a step that otherwise has no letter."""
    unit = _UNIT.search(text)
    return unit[0] if unit and not has_letters(text[: unit.start()]) else ""


def has_letters(text: str) -> bool:
    return bool(re.search(r"[^\W\d_]", re.sub(_ARITHMETIC, "", text)))


def _unwrapped(text: str) -> str:
    r"""`\underbrace{x}_{a note}`, `\cancel{x}` and the like as `{x}`."""
    while wrapper := _WRAPPER.search(text):
        inside, end = argument(text, wrapper.end())
        if wrapper["noted"] and (note := re.match(r"\s*[_^]", text[end:])):
            end = argument(text, end + note.end())[1]
        elif wrapper["replaced"]:
            end = argument(text, end)[1]
        text = f"{text[: wrapper.start()]} {{{inside}}} {text[end:]}"
    return text
