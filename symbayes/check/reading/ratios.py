"""Odds such as `9 : 1` or `0.9 : 0.1 = 9 : 1`, as quotients, and the names in `A : B = 9 : 1`."""

import re
from itertools import groupby, islice, pairwise
from typing import TYPE_CHECKING

from symbayes.check.reading.claims import Want
from symbayes.check.reading.rules import START, blanked, outside_brackets
from symbayes.core.labels import Label
from symbayes.notation.lexer import Token
from symbayes.notation.names import split_name
from symbayes.notation.reader import name_key

if TYPE_CHECKING:
    from symbayes.check.reading.reader import AnswerReader

_ARITHMETIC = {"number", "+", "-", "*", "/", "^", "(", ")", "{", "}", "%", "frac"}
_BETWEEN_MEMBERS = {"=", "≈", "stop"}
_MOST_CUTS = 20
_NAME = r"(?:P\((?:\w++ ?= ?)?(\w++) ?(?:(?:\||\\mid)[^():]{1,40})?\)|([^\W\d]\w*+))"
_HEADING = re.compile(
    rf"{START}(?:(?:posterior )?odds:? )?(?P<names>{_NAME}(?: *+: *+{_NAME}){{1,19}}) *+[=≈]"
)


def heading_apart(text: str, reader: "AnswerReader") -> tuple[list[Label], str]:
    """The labels that open `A : B = …` or `P(A | D) : P(B | D) = …`, and the rest."""
    if not (heading := _HEADING.match(text)):
        return [], text
    names = [inside or alone for inside, alone in re.findall(_NAME, heading["names"])]
    if not all(name_key(name) in reader.labels or split_name(name) for name in names):
        return [], text
    labels = [reader.labels.get(name_key(name)) or Label(name_key(name)) for name in names]
    return labels, blanked(text, 0, heading.end())


def terms_in(text: str) -> list[list[str]]:
    """Those of each ratio in a chain, with spaces in front, so that their columns hold."""
    return [_split(":", member) for member in _split("[=≈]", text)]


def _split(sign: str, text: str) -> list[str]:
    cuts = [-1, *(match.start() for match in islice(outside_brackets(sign, text), _MOST_CUTS)), len(text)]
    return [blanked(text[:end], 0, start + 1) for start, end in pairwise(cuts)]


def with_ratios(tokens: list[Token], want: Want) -> list[Token] | None:
    """None if there are none. Only where a number is wanted, since elsewhere `9: 1` is an entry of a table."""
    if want is not Want.NUMBER or not any(token.kind == ":" for token in tokens):
        return None
    members = groupby(tokens, lambda token: token.kind in _BETWEEN_MEMBERS)
    respelt = [token for _, member in members for token in _as_quotient(list(member))]
    return respelt if len(respelt) > len(tokens) else None


def _as_quotient(member: list[Token]) -> list[Token]:
    """What is not arithmetic, before the ratio, is its heading: `odds: 9 : 1`."""
    colons = [index for index, token in enumerate(member) if token.kind == ":"]
    if not 1 <= len(colons) <= 2:
        return member
    start, middle = colons[0] + 1 if colons[1:] else 0, colons[-1]
    heading, top, bottom = member[:start], member[start:middle], member[middle + 1 :]
    if not (_is_arithmetic(top) and _is_arithmetic(bottom)) or _is_arithmetic(heading[:-1]):
        return member
    if not heading and _may_be_numbering(top, member[middle], bottom):
        return member
    return [*heading, *_bracketed(top), _sign("/", member[middle]), *_bracketed(bottom)]


def _may_be_numbering(top: list[Token], colon: Token, bottom: list[Token]) -> bool:
    """`2: 0.58` and `5:7/12` may be the answers to questions 2 and 5."""
    is_spaced = top[-1].span.end == colon.span.start and colon.span.end < bottom[0].span.start
    return len(top) == 1 and top[0].text.isdecimal() and (is_spaced or len(bottom) > 1)


def _is_arithmetic(tokens: list[Token]) -> bool:
    return bool(tokens) and all(token.kind in _ARITHMETIC for token in tokens)


def _bracketed(tokens: list[Token]) -> list[Token]:
    return [_sign("(", tokens[0]), *tokens, _sign(")", tokens[-1])]


def _sign(sign: str, at: Token) -> Token:
    return Token(sign, sign, at.span)
