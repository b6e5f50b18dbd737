"""How wide TeX sets what the LaTeX printer writes, in ems of Latin Modern. It errs on the wide side."""

import re
from collections import deque
from functools import lru_cache

TOKEN = re.compile(
    r"""\\(?:text|textit|operatorname)\{(?P<words>(?:\\[a-z]+\{\}|\\.|\{\}|[^{}\\])*)\}
      | \\(?:begin|end)\{\w+\} | \\\\(?:\[\w+\])? | \\[A-Za-z]+ | \\. | \s+ | .""",
    re.VERBOSE | re.DOTALL,
)
OPERATIONS = {"+", "-", r"\cdot", r"\times"}
RELATIONS = {"=", "<", ">", r"\le", r"\ge", r"\ne", r"\approx", r"\propto", r"\sim", r"\in", r"\mid"}

_DISPLAY, _TEXT, _SCRIPTS = range(3)  # TeX's styles; a fraction sets its parts in the next one
_SCRIPT = 0.8  # small letters are cut wider than their size
_LETTERS = {
    **dict.fromkeys(" iljtf.,;:'!|()[]-", 0.35),
    **dict.fromkeys("rsI", 0.41),
    **dict.fromkeys("mwMW%&#@<>+=", 0.88),
}
_SYMBOLS = {
    **dict.fromkeys([*OPERATIONS, *RELATIONS], 0.78),
    **dict.fromkeys([*"()[]ijlt'!.", r"\lvert", r"\rvert", r"\langle", r"\rangle", r"\cdot", r"\mid"], 0.39),
    **dict.fromkeys([*"0123456789/abcegoqrsvyz", r"\theta"], 0.5),
    **dict.fromkeys([r"\left", r"\right", r"\Bigl", r"\Bigr"], 0.45),
    **dict.fromkeys([r"\bar", r"\hat", r"\tilde", r"\displaystyle"], 0),
    **dict.fromkeys([r"\sum", r"\prod", r"\ldots", r"\log", r"\sin", r"\cos", r"\tan", r"\det"], 1.6),
    **dict.fromkeys([r"\exp", r"\min", r"\max", r"\sinh", r"\cosh", r"\tanh", r"\qquad"], 2),
    **dict.fromkeys(["m", "M", "W", r"\infty", r"\sqrt", r"\quad", r"\int"], 1.08),
    ",": 0.45,
    r"\,": 0.17,
    r"\;": 0.28,
    r"\big": 0.1,
}


def text_width(text: str) -> float:
    return sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if (
        letter >= "\u2460"
    ):  # signs and scripts on a square body, and past them emoji, which are shown as codes
        return 1 if letter <= "\uffff" else 5.5
    return _LETTERS.get(letter) or (0.76 if letter.isupper() else 0.53)


@lru_cache(maxsize=4096)
def width(latex: str) -> float:
    return _row(deque(match for match in TOKEN.finditer(latex) if not match[0].isspace()), _DISPLAY)


def _row(tokens: deque[re.Match[str]], style: int) -> float:
    """Up to the end of a group or a cell. Scripts have no space round their signs."""
    total = 0.0
    while tokens and tokens[0][0] not in ("}", "&") and not tokens[0][0].startswith((r"\\", r"\end")):
        total += _scripts(tokens) if tokens[0][0] in ("^", "_") else _item(tokens, style)
    return total


def _scripts(tokens: deque[re.Match[str]]) -> float:
    widest = 0.0
    while tokens and tokens[0][0] in ("^", "_"):
        tokens.popleft()
        widest = max(widest, _item(tokens, _SCRIPTS))
    return widest * _SCRIPT + 0.05


def _item(tokens: deque[re.Match[str]], style: int) -> float:
    if not tokens:
        return 0
    match = tokens.popleft()
    token = match[0]
    if match["words"] is not None:
        return text_width(re.sub(r"\\[a-z]+\{\}", "+", match["words"]).replace("\\", ""))
    if token == "{":
        return _grid(tokens, style)
    if token.startswith(r"\begin"):
        return _grid(tokens, max(style, _TEXT)) + 1.7
    if token in (r"\frac", r"\binom"):
        inner = min(style + 1, _SCRIPTS)
        scale = _SCRIPT if style == _TEXT else 1
        return scale * max(_item(tokens, inner), _item(tokens, inner)) + (0.24 if token == r"\frac" else 1.5)
    space = 0 if style == _SCRIPTS else 0.45 if token in OPERATIONS else 0.56 if token in RELATIONS else 0
    return _SYMBOLS.get(token, 0.83 if token.lstrip("\\")[:1].isupper() else 0.61) + space


def _grid(tokens: deque[re.Match[str]], style: int) -> float:
    """Up to the close of an environment, or of a group, which is a grid of one cell."""
    columns, column = {0: 0.0}, 0
    while True:
        columns[column] = max(columns.get(column, 0), _row(tokens, style))
        stop = tokens.popleft()[0] if tokens else "}"
        if stop == "}" or stop.startswith(r"\end"):
            return sum(columns.values()) + len(columns) - 1
        column = column + 1 if stop == "&" else 0
