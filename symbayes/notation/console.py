"""Unicode mathematics spelt out for a console that cannot show it."""

import re
from contextlib import AbstractContextManager
from contextvars import ContextVar

from symbayes.core.context import setting
from symbayes.notation.alphabet import ACCENTS, GREEK_NAMES, SUBSCRIPTS, SUPERSCRIPTS

_SPELLINGS = str.maketrans(
    {
        **GREEK_NAMES,
        **{mark: name for name, mark in ACCENTS.items()},
        **dict(zip("−–─·×′‘’“”⟨⟩", "---**'''\"\"<>", strict=True)),
        **dict.fromkeys("⎧⎨⎩⎪", "{"),
        "≤": "<=",
        "≥": ">=",
        "≠": "!=",
        "≈": "~=",
        "∝": "prop. to",
        "∈": "in",
        "∞": "oo",
        "…": "...",
        "∫": "int",
        "∑": "sum",
        "∏": "prod",
        "√": "sqrt",
        "±": "+-",
        "→": "->",
        "∂": "d",
    }
)
_SCRIPTS = {"^": SUPERSCRIPTS, "_": SUBSCRIPTS}
_encoding = ContextVar("encoding", default="utf-8")


def showing_on(encoding: str) -> AbstractContextManager[None]:
    return setting(_encoding, encoding)


def spelt(text: str) -> str:
    """`text` as the console can show it. A letter that has no spelling becomes its code, never a question mark.

    >>> with showing_on("ascii"):
    ...     spelt("∫₀¹ θ⁻² √2 dθ ≈ x̄")
    'int_0^1 theta^(-2) sqrt(2) dtheta ~= xbar'
    """
    encoding = _encoding.get()
    if text.isascii() or encoding.lower().startswith("utf"):
        return text
    text = re.sub(r"√(\d+|[^\W\d])", r"√(\1)", text)
    for mark, letters in _SCRIPTS.items():
        text = _flattened(text, mark, letters)
    return text.translate(_SPELLINGS).encode(encoding, "backslashreplace").decode(encoding)


def _flattened(text: str, mark: str, letters: dict[str, str]) -> str:
    def flat(match: re.Match[str]) -> str:
        script = match[0].translate({ord(small): plain for plain, small in letters.items()})
        return mark + (script if script.isdecimal() or len(script) == 1 else f"({script})")

    return re.sub(f"[{''.join(letters.values())}]+", flat, text)
