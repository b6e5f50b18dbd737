"""Cells as exact numbers, whichever of the point and the comma marks their decimals."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from symbayes.core.arrays import Entry, checked_places, whole
from symbayes.core.errors import SymbayesError
from symbayes.files.cells import QUOTE, SPACE, Spans

MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "."}

_SIGN = r"(?P<sign>[-+−]?)"
_DECIMAL = re.compile(
    _SIGN + r"(?=[.,]?\d)(?P<whole>\d*)(?:(?P<mark>[.,])(?P<part>\d*))?"
    r"(?:[eE](?P<power>[-+]?\d{1,9}))?(?P<percent>[ \xa0\u202f]?%)?",
    re.ASCII,
)
_GROUPED = re.compile(
    _SIGN + r"[1-9]\d{0,2}(?P<gap>[., '’\xa0\u202f])\d{3}(?:(?P=gap)\d{3})*(?:(?!(?P=gap))[.,]\d+)?", re.ASCII
)
_FRACTION = re.compile(_SIGN + r"(?P<top>\d+) */ *(?P<bottom>0*[1-9]\d*)", re.ASCII)
_FULL_WIDTH = {code + 0xFEE0: code for code in b"0123456789.,+-/%"}  # as Japanese keyboards type them
_LONGEST = 24  # characters in a plain decimal; the rest are read one by one


def is_number(cell: str) -> bool:
    return any(form.fullmatch(cell.translate(_FULL_WIDTH)) for form in (_DECIMAL, _GROUPED, _FRACTION))


def decimal_mark(cells: Iterable[str], usual: str) -> str:
    """The mark that most cells use, of those like 0,5 in which it cannot be setting off thousands."""
    clear = (_DECIMAL.fullmatch(cell) for cell in cells if not _GROUPED.fullmatch(cell))
    marks = Counter(match["mark"] for match in clear if match)
    return max((usual, ".", ","), key=marks.__getitem__)


def number(cell: str, mark: str) -> Entry:
    """A cell's digits, decimal places and divisor, in a table whose decimals follow `mark`.

    >>> number("-1,5e-3", ","), number("1,234.5", "."), number("2/3", "."), number("12%", ".")
    ((-15, 4, 1), (12345, 1, 1), (2, 0, 3), (12, 2, 1))
    """
    if match := _DECIMAL.fullmatch(cell):
        if match["mark"] not in (None, mark) and _GROUPED.fullmatch(cell):
            plain, decimal = cell.replace(match["mark"], ""), cell.replace(match["mark"], mark)
            raise SymbayesError(f"'{cell}' is ambiguous: write {plain} for thousands, or else {decimal}0")
        part = match["part"] or ""
        places = len(part) - int(match["power"] or 0) + 2 * bool(match["percent"])
        return _signed(match, match["whole"] + part), checked_places(places), 1
    if match := _GROUPED.fullmatch(cell):
        return number(cell.replace(match["gap"], ""), "," if "," in cell.replace(match["gap"], "") else ".")
    if match := _FRACTION.fullmatch(cell):
        return _signed(match, match["top"]), 0, whole(match["bottom"])
    if (narrow := cell.translate(_FULL_WIDTH)) != cell:
        return number(narrow, mark)
    if cell.casefold() in MISSING:
        raise SymbayesError(f"the value is missing ('{cell}')" if cell else "the cell is empty")
    raise SymbayesError(f"'{cell[:40]}' is not a number")


def _signed(match: re.Match[str], digits: str) -> int:
    return whole(digits) if match["sign"] in "+" else -whole(digits)


def plain_decimals(text: np.ndarray, spans: Spans, mark: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Digits and places of many cells at once, and which of them are read: those like -12.5 or 1.5e-07."""
    starts, ends = _trimmed(text, *spans)
    ends = ends - (is_percent := text.take(ends - 1) == ord("%"))
    digits, places, is_read = _positional(text, starts, ends, mark)
    for back in () if is_read.all() else (2, 3, 4):  # how far from the end the e may stand
        is_split = (text.take(ends - back, mode="clip") | 32 == ord("e")) & (ends - back > starts)
        if len(rows := np.flatnonzero(is_split)):
            cut = ends[rows] - back
            digits[rows], places[rows], has_digits = _positional(text, starts[rows], cut, mark)
            power, _, has_power = _positional(text, cut + 1, ends[rows], mark="\n")
            places[rows] -= power.astype(np.int16)
            is_read[rows] = has_digits & has_power
    places[is_percent] += 2
    return digits, places, is_read


def _positional(
    text: np.ndarray, starts: np.ndarray, ends: np.ndarray, mark: str
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    first = text.take(starts)
    negative = first == ord("-")
    starts = starts.astype(np.intp) + (negative | (first == ord("+")))
    lengths = (ends - starts).clip(0, _LONGEST + 1).astype(np.uint8)
    digits, four = np.zeros(len(starts), np.int64), np.zeros(len(starts), np.uint16)
    count, marks, places = np.zeros((3, len(starts)), np.uint8)
    scale, fits = np.ones_like(four), np.ones(len(starts), bool)
    width = min(int(lengths.max()), _LONGEST, len(text))
    for position in range(width):
        character, inside = text[position:].take(starts, mode="clip"), lengths > position
        digit = character - np.uint8(ord("0"))
        is_digit = ((digit < 10) & inside).view(np.uint8)
        marks += ((character == ord(mark)) & inside).view(np.uint8)
        count += is_digit
        places += is_digit & marks
        # Four digits at a time are gathered in 16 bits, where arithmetic is several times quicker.
        shift = is_digit * np.uint8(9) + np.uint8(1)
        four, scale = four * shift + digit * is_digit, scale * shift
        if position % 4 == 3 or position == width - 1:
            if position >= 18:
                fits &= digits * scale.astype(float) < 9e18
            digits = digits * scale + four
            four[:], scale[:] = 0, 1
    digits *= 1 - 2 * negative.view(np.int8)
    return digits, places.astype(np.int16), fits & (count > 0) & (marks <= 1) & (count + marks == lengths)


def _trimmed(text: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> Spans:
    if text.take(starts).min() > QUOTE and text.take(ends - 1).min() > QUOTE:
        return starts, ends
    for _ in range(_LONGEST):
        before, after = text.take(starts) == SPACE, text.take(ends - 1) == SPACE
        if not (before.any() or after.any()):
            break
        starts, ends = starts + before, ends - after
    quoted = (text.take(starts) == QUOTE) & (text.take(ends - 1) == QUOTE)
    return starts + quoted, ends - quoted
