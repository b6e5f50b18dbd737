"""Every failure that a user can cause, and where in the input it lies."""

import re
import reprlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from typing import Any
from unicodedata import category, east_asian_width

_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_LONGEST_WORD = 200  # characters that are compared, which takes quadratic time
_EXCERPT = 36  # characters shown on each side of a fault


@dataclass(frozen=True)
class Place:
    """A spot in the user's input. `column` counts from 0 within `text`; lines count from 1."""

    file: str | None = None
    line: int | None = None
    part: str | None = None
    text: str | None = None
    column: int | None = None

    def within(self, outer: "Place") -> "Place":
        """This place, with whatever it lacks taken from the one around it."""
        return replace(outer, **{key: value for key, value in vars(self).items() if value is not None})

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.file, f"line {self.line}" if self.line else None, self.part]))

    def excerpt(self) -> str:
        """The text at fault, with a caret under the character if that is known."""
        if self.text is None:
            return ""
        text, column = printable(self.text), self.column or 0
        start = max(0, column - _EXCERPT)
        before = ("…" if start else "") + text[start:column]
        after = text[column : start + 2 * _EXCERPT] + ("…" if len(text) > start + 2 * _EXCERPT else "")
        caret = "" if self.column is None else f"\n    {' ' * display_width(before)}^"
        return f"\n    {before}{after}{caret}"


class SymbayesError(ValueError):
    """Input that symbayes cannot use, with the cause and the place."""

    def __init__(self, cause: str, place: Place | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.place = place or Place()

    def __str__(self) -> str:
        where = str(self.place)
        return f"{where}{': ' if where else ''}{self.cause}{self.place.excerpt()}"


class NotationError(SymbayesError):
    """Text that cannot be read as mathematics."""


class LimitError(SymbayesError):
    """Input past one of the stated limits."""


class DivergenceError(SymbayesError):
    """A sum or an integral that is known to be infinite."""


class ImproperError(DivergenceError):
    """A prior or a posterior whose total is infinite, so that no question about it has an answer."""


class IntractableError(SymbayesError):
    """A sound question that symbayes cannot answer with certainty."""


class NothingToPlotError(SymbayesError):
    """A problem none of whose quantities can be drawn."""


@contextmanager
def located(place: Place) -> Iterator[None]:
    """Give `place` to any error raised inside that does not already know its line."""
    try:
        yield
    except SymbayesError as error:
        if error.place.line is None and error.place.part is None:
            error.place = error.place.within(place)
        elif error.place.file is None:
            error.place = replace(error.place, file=place.file)
        raise


def nearest(word: str, options: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The option that `word` is most likely a misspelling of."""
    folded = {option.casefold(): option for option in options}
    matches = get_close_matches(word[:_LONGEST_WORD].casefold(), folded, n=1, cutoff=cutoff)
    return folded[matches[0]] if matches else None


def suggest(word: str, options: Iterable[str]) -> str:
    """The end of a message about an unknown word: the likely one, or else the choices."""
    options = list(options)
    if match := nearest(word, options):
        return f"; did you mean '{match}'?"
    shown = ", ".join(options[:12]) + (", …" if len(options) > 12 else "")
    return f"; the choices are {shown}" if options else ""


def display_width(text: str) -> int:
    """Columns that `text` fills in a terminal."""
    if text.isascii():
        return len(text)
    return sum(map(_columns, text))


@cache
def _columns(character: str) -> int:
    """Marks, joiners and the later letters of a Korean syllable take no room of their own."""
    if category(character) in ("Mn", "Me", "Cf") or "\u1160" <= character <= "\u11ff":
        return 0
    return 2 if east_asian_width(character) in "WF" else 1


def printable(text: str) -> str:
    """On one line, and with no control character, which could rewrite a terminal or stop TeX."""
    return _CONTROL.sub(" ", text)


def expect(value: Any, kind: Any, description: str) -> Any:
    """`value`, which a caller passed from Python, if it is an instance of `kind`."""
    if not isinstance(value, kind):
        raise SymbayesError(f"expected {description}, not {reprlib.repr(value)}")
    return value
