"""A user's sentences with `$mathematics$` in them. The mathematics is shown as written, and never evaluated."""

import re
from itertools import accumulate
from typing import Any

from symbayes.notation import alphabet as abc
from symbayes.notation.display import Shown

_SPAN = re.compile(r"(?<!\\)\$\$?(?=\S)([^$]+?)(?<=\S)\$\$?(?!\d)")
_UNICODE = {
    s: next((u for u, t in abc.SIGNS.items() if t == sign and not u.isascii()), sign)
    for s, sign in abc.SIGNS.items()
    if s[1:].isalpha() and s[0] == "\\"
}
_UNICODE |= {"\\" + name: abc.GREEK.get(word, word) for name, word in abc.WORDS.items()} | {
    r"\infty": "∞",
    r"\mid": "|",
    r"\cdot": "·",
}
_SAFE = {
    *(c[1:] for c in _UNICODE),
    *abc.FONTS,
    *abc.TEXTS,
    *abc.ACCENT_COMMANDS,
    "left",
    "right",
    "quad",
} - {"over", "choose", "bm", "lt", "gt", "coloneqq", "leqq", "geqq", "leqslant", "geqslant"}


class Written(Shown):
    """LaTeX that uses only known commands."""

    @property
    def latex(self) -> str:
        return self.args[0].name

    @property
    def unicode(self) -> str:
        text = re.sub(
            r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}",
            lambda m: "/".join(p if p.isalnum() else f"({p})" for p in m.groups()),
            self.latex,
        )
        text = re.sub(r"\\([A-Za-z]+)|\\[,;! ]", lambda m: _UNICODE.get(m[0], "" if m[1] else " "), text)
        for mark, letters in (("\\^", abc.SUPERSCRIPTS), ("_", abc.SUBSCRIPTS)):
            text = re.sub(
                rf"{mark}(?:\{{([^{{}}]*)\}}|(\w))", lambda m, letters=letters: _script(m, letters), text
            )
        return re.sub(r"(?<!\\)[{}]|\\", "", text)


def _script(match: re.Match[str], letters: dict[str, str]) -> str:
    inside = match[1] or match[2] or ""
    return "".join(letters[c] for c in inside) if set(inside) <= set(letters) else f"{match[0][0]}({inside})"


def prose(text: str) -> tuple[Any, ...]:
    """Text and mathematics in turn. Anything between dollars that is not plainly mathematics stays text."""
    parts, start = [], 0
    for match in _SPAN.finditer(text):
        source = "".join(f"\\{abc.GREEK_NAMES[c]} " if c in abc.GREEK_NAMES else c for c in match[1])
        if _is_safe(source):
            parts += [text[start : match.start()], Written(source)]
            start = match.end()
    return tuple(part for part in (*parts, text[start:]) if part != "")


def _is_safe(source: str) -> bool:
    bare = re.sub(r"\\[{}%,;! ]", "", source)
    depths = list(accumulate((c == "{") - (c == "}") for c in bare)) or [0]
    commands = set(re.findall(r"\\([A-Za-z]+|.?)", bare))
    paired = bare.count(r"\left") == bare.count(r"\right")
    return (
        bare.isascii()
        and not re.search(r"[%&#]|\^\^", bare)
        and min(depths) >= 0 == depths[-1]
        and commands <= _SAFE
        and paired
    )
