"""Where the mathematics stands in a passage: between delimiters, or as plain arithmetic in the prose."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from symbayes.files.documents.asides import CODE, blank

ENVIRONMENTS = (
    "equation|align|alignat|flalign|aligned|alignedat|eqnarray|IEEEeqnarray|gather|gathered|multline|split"
    "|displaymath|math|dmath"
)
_OPENER = re.compile(rf"\\begin\{{(?P<name>(?:{ENVIRONMENTS})\*?)\}}|\\\\?[(\[]|\\[\\$]|\$\$?")
_CLOSERS = {r"\(": r"\)", r"\[": r"\]", r"\\(": r"\\)", r"\\[": r"\\]", "$$": "$$"}
_INLINE = re.compile(r"((?:\\text\w*\{[^{}]*\}|\\.|[^$\\\n]|\n(?![ \t]*\n))++)\$", re.DOTALL)
_LONGEST = 50_000  # characters that are searched for a closing delimiter
_SENTENCE = re.compile(r"(?:\b[^\W\d_]{2,},? +){3}|^#+ |\\(?:sub)*section", re.MULTILINE)

_RELATION = re.compile(r"[=≈<>]|\\(?:approx|sim|propto|[lg]eq?)\b")

_FRACTIONS = "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
_FUNCTION = r"(?:√|\b(?:sqrt|exp|ln|log)(?=\())"
_BOUND = r"(?:[-−+*/.\d <>≤≥=]|\([-−+*/.\d ]{1,40}\)){0,60}+"
_AREA = rf"\bP ?\({_BOUND}[Zz]{_BOUND}\)"  # P(Z > 1.5)
_ARITHMETIC = re.compile(
    rf"(?:[-−(]|{_FUNCTION}){{0,9}}+(?:\.?[\d{_FRACTIONS}]|{_AREA})"
    rf"(?:{_AREA}|[-−+*/×÷·⋅^()\d \t=≈≒%!⁰¹²³⁴⁵⁶⁷⁸⁹⁻{_FRACTIONS}]|[.,](?=\d)|\\[%*]|x(?= ?\d)|{_FUNCTION})*+"
)
_RESULT = re.compile(rf" *[=≈] *{_ARITHMETIC.pattern}")
_LAW = re.compile(r"\b(?:Beta|Gamma|Normal)\([\d./]+, ?[\d./]+\)")
_CALCULATION = re.compile(rf"(?:[\d)²³{_FRACTIONS}] *(?:[-−+*/×÷·⋅^x]|\\\*)|{_AREA}).*[=≈≒]")
_RANGE = re.compile(r"[\d.,]+(?:-[\d.,]+)+ +=")  # pages 3-4, or a date
_TOUCHES_BEFORE = re.compile(
    rf"(?:[+*/×÷·^_√\\{{{CODE}]|\S *[-−–]|\d[:x]?|[)\]]"
    r"|\b(?:[b-zA-Z]|of|log|ln|exp|sqrt|times|choose|mod)) *\Z"
)
_TOUCHES_AFTER = re.compile(
    rf" +!| *(?:[-−+/×÷·^%‰²³√{CODE}\d]|\((?![^\W\d]{{2,}}[ )])|\*(?!\*)|\\[%a-z]|:\s?\d|[b-zA-Z]\b|[万億亿割]"
    r"|(?:per ?cent|million|billion|thousand|times|out|in \d|to \d|mod))"
)


@dataclass(frozen=True)
class Formula:
    """`text` starts at `start`. An edge is open where the prose beside it may be part of the mathematics."""

    text: str
    start: int
    end: int
    is_display: bool = False
    open_before: bool = False
    open_after: bool = False


def formulas(text: str) -> list[Formula]:
    """Every formula in `text`, in order. Each spans its delimiters, which are blanked."""
    marked = list(_joined(text, _delimited(text)))
    gaps = zip([0, *(f.end for f in marked)], [*(f.start for f in marked), len(text)], strict=True)
    plain = [
        formula for start, end in gaps for formula in (*_plain(text, start, end), *_laws(text, start, end))
    ]
    return sorted([*(_with_edges(f, text) for f in marked), *plain], key=lambda formula: formula.start)


def _delimited(text: str) -> Iterator[Formula]:
    at = 0
    while opener := _OPENER.search(text, at):
        formula = _inline(text, opener) if opener[0] == "$" else _enclosed(text, opener)
        at = formula.end if formula else opener.end()
        if formula:
            yield formula


def _inline(text: str, opener: re.Match[str]) -> Formula | None:
    match = _INLINE.match(text, opener.end(), opener.end() + _LONGEST)
    if not match or _is_price(match[1], text[match.end() : match.end() + 1]):
        return None
    return Formula(f" {match[1]} ", opener.start(), match.end(), "\\begin" in match[1])


def _is_price(inside: str, after: str) -> bool:
    if "\\" in inside:
        return False
    return after.isdigit() or bool(re.match(r"[\d.,]+ +[^\W\d_]{2,}", inside) or _SENTENCE.search(inside))


def _enclosed(text: str, opener: re.Match[str]) -> Formula | None:
    closer = rf"\end{{{opener['name']}}}" if opener["name"] else _CLOSERS.get(opener[0])
    if not closer:
        return None
    # Looking no further than the next opener keeps a text full of them from taking long.
    again = text.find(opener[0], opener.end(), opener.end() + _LONGEST)
    end = text.find(closer, opener.end(), opener.end() + _LONGEST if again < 0 else again + len(closer))
    inside = text[opener.end() : max(end, 0)]
    if end < 0 or _runs_into_prose(inside):
        return None
    if "alignat" in opener[0] or "IEEE" in opener[0]:
        inside = re.sub(r"\A\{\w+\}", lambda columns: blank(columns[0]), inside)
    return Formula(blank(opener[0]) + inside, opener.start(), end + len(closer), "(" not in opener[0])


def _runs_into_prose(inside: str) -> bool:
    """Whether a delimiter was left open, and so would pair with the next formula's."""
    return bool(re.search(r"\n[ \t]*\n", inside) and _SENTENCE.search(re.sub(r"\{[^{}]*\}", "", inside)))


def _joined(text: str, found: Iterator[Formula]) -> Iterator[Formula]:
    """`$a$ = $b$`, `$a$ + $b$`, `$a$ $b = c$` and `$a$ = 0.5` as one formula each."""
    last = None
    for formula in found:
        gap = text[last.end : formula.start] if last else ""
        if last and not formula.is_display and _is_one(last, gap, formula):
            last = replace(last, text=last.text + gap + formula.text, end=formula.end)
            continue
        if last:
            yield _with_result(last, text, formula.start)
        last = formula
    if last:
        yield _with_result(last, text, len(text))


def _is_one(first: Formula, gap: str, second: Formula) -> bool:
    """Two that each hold a relation are two claims, unless a sign stands between them."""
    is_a_piece = not all(_RELATION.search(formula.text) for formula in (first, second))
    return bool(re.fullmatch(r" *[=≈] *", gap) or (is_a_piece and re.fullmatch(r" *[+*×]? *", gap)))


def _with_result(formula: Formula, text: str, limit: int) -> Formula:
    match = _RESULT.match(text, formula.end, limit)
    tail = _balanced(match[0]) if match else ""
    return replace(formula, text=formula.text + tail, end=formula.end + len(tail))


def _balanced(arithmetic: str) -> str:
    """Without the brackets and marks at its end that belong to the sentence."""
    arithmetic = arithmetic.rstrip(" \t(*!=≈")
    return arithmetic[:-1] if arithmetic.endswith(")") and "(" not in arithmetic else arithmetic


def _with_edges(formula: Formula, text: str) -> Formula:
    if formula.is_display:
        return formula
    before = _TOUCHES_BEFORE.search(text[max(0, formula.start - 12) : formula.start].replace("**", "  "))
    after = _TOUCHES_AFTER.match(text, formula.end)
    return replace(formula, open_before=bool(before), open_after=bool(after))


def _plain(text: str, start: int, end: int) -> Iterator[Formula]:
    for match in _ARITHMETIC.finditer(text, start, end):
        arithmetic = _balanced(match[0].removeprefix("(") if _opens_aside(match[0]) else match[0])
        if not _CALCULATION.search(arithmetic[:200]) or _RANGE.match(arithmetic):
            continue
        first = match.start() + _opens_aside(match[0])
        formula = _with_edges(
            Formula(re.sub(r"(?<=[=≈] )\*\*", "  ", arithmetic), first, first + len(arithmetic)), text
        )
        before, after = text[match.start() - 1 : match.start()], text[formula.end : formula.end + 1]
        yield replace(
            formula,
            open_before=formula.open_before or _is_letter(before) or before in tuple(',$€£|"“「'),
            open_after=formula.open_after or _is_letter(after) or after in ("$", "="),
        )


def _laws(text: str, start: int, end: int) -> Iterator[Formula]:
    return (Formula(law[0], *law.span()) for law in _LAW.finditer(text, start, end))


def _opens_aside(arithmetic: str) -> bool:
    left = re.split("[=≈]", arithmetic)[0]
    return left.startswith("(") and left.count("(") > left.count(")")


def _is_letter(character: str) -> bool:
    """Of an alphabet that mathematics uses. Chinese and Japanese prose touches its numbers."""
    return character.isalpha() and character < "\u0400"
