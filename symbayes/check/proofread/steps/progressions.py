"""Sums and products whose middle is left to the reader: `1 + 2 + ⋯ + 10`."""

import re

_FACTOR = r"(?:\\[dt]?frac\{\d+\}\{\d+\}|\d+)"
_TERM = rf"(?:{_FACTOR}|(?:\\left)?\((?:1 ?- ?)?{_FACTOR}(?:/\d+)?(?:\\right)?\))(?:\^\d|\^\{{\d+\}})?"
_DOTS = r"(?:\\[lc]?dots[a-z]?|\.{3}|[…⋯])"
_TIMES = r"(?:\\cdot(?!s)|\\times|[*×·]|(?<=[)}]))"
_LONGEST = 400  # terms


def _pattern(sign: str, before: str, after: str) -> re.Pattern[str]:
    terms = rf"(?P<front>(?:{_TERM} ?{sign} ?){{1,9}}{_TERM}) ?{sign}? ?{_DOTS} ?{sign}? ?(?P<last>{_TERM})"
    return re.compile(rf"(?P<before>{before}) ?{terms}(?= ?(?:{after}))")


_ENDS = r"\Z|[-+)}\]]|\\right"
_PROGRESSIONS = {
    " + ": _pattern(r"\+", r"\A|[({\[]", _ENDS),
    " * ": _pattern(_TIMES, r"\A|[-+({\[]", rf"{_ENDS}|/|{_TIMES}"),
}


def written_out(text: str) -> str:
    r"""With every term, where each number in them moves by equal steps.

    >>> written_out(r"1^2 + 3^2 + \cdots + 7^2"), written_out(r"1 + 2 + 4 + \cdots + 16")
    ('1^{2} + 3^{2} + 5^{2} + 7^{2}', '1 + 2 + 4 + \\cdots + 16')
    """
    for sign, pattern in _PROGRESSIONS.items() if re.search(_DOTS, text) else ():
        text = pattern.sub(lambda match, sign=sign: _in_full(match, sign) or match[0], text)
    return text


def _in_full(match: re.Match[str], sign: str) -> str | None:
    shown = [
        re.sub(r"\^(\d)", r"^{\1}", term) for term in (*re.findall(_TERM, match["front"]), match["last"])
    ]
    first, second = ([int(number) for number in re.findall(r"\d+", term)] for term in shown[:2])
    frame, terms = re.sub(r"\d+", "%d", shown[0]), []
    while len(terms) < _LONGEST and len(first) == len(second) and terms[-1:] != shown[-1:]:
        terms.append(frame % tuple(a + len(terms) * (b - a) for a, b in zip(first, second, strict=True)))
    is_sound = len(terms) >= len(shown) and [*terms[: len(shown) - 1], terms[-1]] == shown
    return match["before"] + sign.join(terms) if is_sound else None
