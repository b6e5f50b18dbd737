"""LaTeX that a user wrote in a sentence. It is shown as written, and never evaluated."""

import re
from itertools import pairwise
from unicodedata import normalize

from math_core import LatexError, LatexToMathML

from symbayes.notation import alphabet as abc
from symbayes.notation.display import Shown
from symbayes.notation.latex import COMMANDS
from symbayes.notation.unicode import script

_LONGEST = 400  # tokens; this also bounds how deep braces nest
_FURTHER = r"""≤\leq ≥\geq ≠\neq |\mid |\vert |\lvert |\rvert ‖\| ‖\lVert ‖\rVert ~\sim ±\pm T\top …\dots …\ldots
    ⋮\vdots ℓ\ell ¬\neg ⊂\subset ⊆\subseteq ′\prime *\ast *\star ⇒\Rightarrow ⇒\implies ⇔\iff →\rightarrow ↦\mapsto
    ∉\notin ≡\equiv ≃\simeq ⊥\perp ∀\forall ∃\exists ∇\nabla ∅\emptyset ∖\setminus ⌊\lfloor ⌋\rfloor ⌈\lceil ⌉\rceil
    ∘\circ ≪\ll ≫\gg ∧\wedge ∨\vee :\colon …\cdots"""
_SYMBOLS = {
    **{command: sign for sign, command in reversed(COMMANDS.items()) if command[0] == "\\"},
    **{rf"\{name}": abc.GREEK[word] for name, word in abc.WORDS.items() if word in abc.GREEK},
    **{pair[1:]: pair[0] for pair in _FURTHER.split()},
    **dict.fromkeys([r"\quad", r"\qquad", r"\,", r"\;", r"\ "], " "),
}
_OPERATORS = {rf"\{name}" for name, word in abc.WORDS.items() if word not in abc.GREEK}
_OPERATORS |= {r"\arg", r"\lim", r"\sup", r"\inf"}
_FONTS = {rf"\{name}" for name in {*abc.FONTS, *abc.TEXTS} - {"bm", "mbox", "vec"}}
_LAYOUT = {rf"\{name}" for name in {*abc.LAYOUT, "!"} - {"limits", "nolimits", "quad", "qquad"}}
_FRACTIONS = {r"\frac", r"\dfrac", r"\tfrac"}
_STACKED = {r"\overset": "^", r"\stackrel": "^", r"\underset": "_"}
_KNOWN = {*_SYMBOLS, *_OPERATORS, *_FONTS, *_LAYOUT, *_FRACTIONS, *_STACKED}
_KNOWN |= {rf"\{name}" for name in [*abc.ACCENT_COMMANDS, "sqrt", "binom", "not", "vec", *"{}%"]}
_GRID = re.compile(r"\\begin\{(pmatrix|bmatrix|cases|aligned)\}(.*?)\\end\{\1\}")
_IN_WORDS = re.compile(r"\\(?:text|mathrm)\{ *(?:if|for|when|otherwise|else)")
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.?|.")


class Written(Shown):
    """LaTeX that uses only known commands."""

    @property
    def latex(self) -> str:
        return self.args[0].name

    @property
    def unicode(self) -> str:
        tokens = _TOKEN.findall(_GRID.sub(_flat_grid, self.latex))[::-1]
        return re.sub(r" (?=[),])", "", " ".join(_group(tokens).split()))


def written(source: str) -> Written | None:
    """None unless TeX and a browser will both set it, and do nothing else."""
    source = "".join(f"{COMMANDS[c]} " if c in COMMANDS else c for c in " ".join(source.split())).strip()
    flat = _GRID.sub(_flat_grid, source)
    flat = re.sub(r"(?<=\\text\{)[^{}]*", lambda words: re.sub(r"\w", "a", words[0]), flat)
    tokens = [token for token in _TOKEN.findall(flat) if token != " "]
    scripts = {after for before, after in pairwise(tokens) if before in "^_" and after[0] == "\\"}
    if not 0 < len(tokens) <= _LONGEST or not all(map(_is_known, tokens)) or scripts - {*_SYMBOLS, *_FONTS}:
        return None
    try:
        LatexToMathML().convert_with_local_state(source, displaystyle=False)
    except LatexError:
        return None
    return Written(source)


def _is_known(token: str) -> bool:
    return (
        token in _KNOWN
        if token[0] == "\\"
        else token.isascii() and token.isprintable() and token not in "%&#"
    )


def _flat_grid(match: re.Match[str]) -> str:
    rows = [[cell.strip() for cell in row.split("&")] for row in match[2].split(r"\\") if row.strip()]
    if match[1] == "aligned":  # a row with nothing before its & goes on from the last
        return "".join(("; " if row[0] else " ") + " ".join(row) for row in rows).removeprefix(";")
    if match[1] == "cases":
        return r"\{" + "; ".join(_case(*row) for row in rows) + r"\}"
    return f"[{'; '.join(map(', '.join, rows))}]"


def _case(value: str, *condition: str) -> str:
    joint = ["if"] if condition and not _IN_WORDS.match(condition[0]) else []
    return " ".join([value.removesuffix(","), *joint, *condition])


def _group(tokens: list[str], end: str = "}") -> str:
    """Up to `end`. The next token is the last of `tokens`."""
    text = ""
    while tokens and tokens[-1] != end:
        is_fraction, item = tokens[-1] in _FRACTIONS, _item(tokens)
        after = next((token for token in reversed(tokens) if token != " "), "")
        if is_fraction and (text.rstrip()[-1:].isalpha() or after == "^" or _is_factor(after)):
            item = f"({item})"
        text += " " * (is_fraction and text[-1:].isdigit()) + item
    del tokens[-1:]
    return text


def _is_factor(token: str) -> bool:
    shown = _SYMBOLS.get(token, token.removeprefix("\\"))
    return token != r"\right" and (shown.isalnum() or shown in ("(", "∑", "∏", "∫"))


def _argument(tokens: list[str]) -> str:
    while tokens[-1:] == [" "]:
        tokens.pop()
    return _item(tokens).strip() if tokens else ""


def _tight(text: str) -> str:
    return text if text.isdecimal() or len(text) == 1 else f"({text})"


def _script(text: str, mark: str) -> str:
    return script(text, abc.SUPERSCRIPTS if mark == "^" else abc.SUBSCRIPTS, mark)


def _item(tokens: list[str]) -> str:
    match token := tokens.pop():
        case "{":
            return _group(tokens)
        case "^" | "_":
            return _script(_argument(tokens), token)
        case r"\sqrt" if tokens[-1:] == ["["]:
            degree = _group(tokens, end="]")[1:]
            return f"{_tight(_argument(tokens))}^(1/{_tight(degree)})"
        case r"\sqrt":
            return f"√{_tight(_argument(tokens))}"
        case r"\binom":
            return f"C({_argument(tokens)}, {_argument(tokens)})"
        case r"\not":
            return normalize("NFC", _argument(tokens) + "\N{COMBINING LONG SOLIDUS OVERLAY}")
        case _ if token in _FRACTIONS:
            return f"{_tight(_argument(tokens))}/{_tight(_argument(tokens))}"
        case _ if token in _STACKED:
            mark = _script(_argument(tokens), _STACKED[token])
            return _argument(tokens) + mark
        case _ if accent := abc.ACCENT_COMMANDS.get(token[1:]):
            inside = _argument(tokens)
            return inside + abc.ACCENTS[accent] if len(inside) == 1 else f"{accent}({inside})"
    return "" if token in {*_FONTS, *_LAYOUT, r"\vec"} else _SYMBOLS.get(token, token.removeprefix("\\"))
