"""A user's sentences with `$mathematics$` in them. The mathematics is shown as written, and never evaluated."""

import re
from itertools import pairwise
from typing import Any

from math_core import LatexError, LatexToMathML

from symbayes.notation import alphabet as abc
from symbayes.notation.display import Shown
from symbayes.notation.latex import COMMANDS
from symbayes.notation.unicode import script

_LONGEST = 400  # tokens; this also bounds how deep braces nest
_SPAN = re.compile(r"(?<!\\)(?:\$\$([^$]+)\$\$|\$(?=\S)([^$]+?)(?<=\S)\$(?!\d)|\\\((.+?)\\\)|\\\[(.+?)\\\])")
_FURTHER = r"""≤\leq ≥\geq ≠\neq |\mid ~\sim ±\pm T\top …\dots …\ldots …\cdots ℓ\ell ¬\neg ⊂\subset ′\prime *\ast
    ⇒\Rightarrow"""
_SYMBOLS = {
    **{command: sign for sign, command in reversed(COMMANDS.items()) if command[0] == "\\"},
    **{rf"\{name}": abc.GREEK[word] for name, word in abc.WORDS.items() if word in abc.GREEK},
    **{pair[1:]: pair[0] for pair in _FURTHER.split()},
}
_OPERATORS = {rf"\{name}" for name, word in abc.WORDS.items() if word not in abc.GREEK} | {r"\arg", r"\lim"}
_STYLES = {rf"\{name}" for name in {*abc.FONTS, *abc.TEXTS, "left", "right", "big", "Big"} - {"bm", "mbox"}}
_FRACTIONS = {r"\frac", r"\dfrac", r"\tfrac"}
_KNOWN = {
    *_SYMBOLS,
    *_OPERATORS,
    *_STYLES,
    *_FRACTIONS,
    *(rf"\{name}" for name in [*abc.ACCENT_COMMANDS, "sqrt", "binom", "quad", "qquad", *"{}%,;! "]),
}
_GRID = re.compile(r"\\begin\{(pmatrix|bmatrix|cases)\}(.*?)\\end\{\1\}")
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.?|.")


class Written(Shown):
    """LaTeX that uses only known commands."""

    @property
    def latex(self) -> str:
        return self.args[0].name

    @property
    def unicode(self) -> str:
        tokens = _TOKEN.findall(_GRID.sub(_flat_grid, self.latex))[::-1]
        return " ".join(_group(tokens).split())


def _flat_grid(match: re.Match[str]) -> str:
    rows = (", ".join(map(str.strip, row.split("&"))) for row in match[2].split(r"\\"))
    return f"[{'; '.join(rows)}]"


def _group(tokens: list[str]) -> str:
    """Up to the closing brace. The next token is the last of `tokens`."""
    text = ""
    while tokens and tokens[-1] != "}":
        text += _item(tokens)
    del tokens[-1:]
    return text


def _argument(tokens: list[str]) -> str:
    while tokens[-1:] == [" "]:
        tokens.pop()
    return _item(tokens).strip() if tokens else ""


def _tight(text: str) -> str:
    return text if text.isdecimal() or len(text) == 1 else f"({text})"


def _item(tokens: list[str]) -> str:
    match token := tokens.pop():
        case "{":
            return _group(tokens)
        case "^" | "_":
            return script(_argument(tokens), abc.SUPERSCRIPTS if token == "^" else abc.SUBSCRIPTS, token)
        case r"\sqrt" if tokens[-1:] != ["["]:
            return f"√{_tight(_argument(tokens))}"
        case r"\binom":
            return f"C({_argument(tokens)}, {_argument(tokens)})"
        case _ if token in _FRACTIONS:
            return f"{_tight(_argument(tokens))}/{_tight(_argument(tokens))} "
        case _ if token[1:] in abc.ACCENT_COMMANDS:
            return _argument(tokens) + abc.ACCENTS[abc.ACCENT_COMMANDS[token[1:]]]
        case r"\quad" | r"\qquad" | r"\," | r"\;":
            return " "
    return "" if token in _STYLES or token == r"\!" else _SYMBOLS.get(token, token.removeprefix("\\"))


def prose(text: str) -> tuple[Any, ...]:
    """Text and mathematics in turn. Anything between dollars that is not plainly mathematics stays text."""
    parts, start = [], 0
    for match in _SPAN.finditer(text):
        source = "".join(
            f"{COMMANDS[c]} " if c in COMMANDS else c for c in match[match.lastindex or 0]
        ).strip()
        if _is_safe(source):
            parts += [text[start : match.start()], Written(source)]
            start = match.end()
    return tuple(part for part in (*parts, text[start:]) if part != "")


def _is_safe(source: str) -> bool:
    """Whether TeX and a browser will both set it, and do nothing else."""
    flat = re.sub(
        r"(?<=\\text\{)[^{}]*", lambda words: re.sub(r"\w", "a", words[0]), _GRID.sub(_flat_grid, source)
    )
    tokens = [token for token in _TOKEN.findall(flat) if token != " "]
    is_plain = all(
        t in _KNOWN if t[0] == "\\" else t.isascii() and t.isprintable() and t not in "%&#" for t in tokens
    )
    scripts = (after for before, after in pairwise(tokens) if before in "^_" and after[0] == "\\")
    if not is_plain or len(tokens) > _LONGEST or not {*scripts} <= {*_SYMBOLS, *_STYLES - {r"\left"}}:
        return False
    try:
        return bool(LatexToMathML().convert_with_local_state(source, displaystyle=False))
    except LatexError:
        return False
