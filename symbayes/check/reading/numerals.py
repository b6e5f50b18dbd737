"""The numerals that an answer writes: their loose spellings, and the digits that each shows."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any
from unicodedata import normalize

from symbayes.check.reading.rules import Rule, respelt
from symbayes.core.errors import LimitError
from symbayes.core.numbers import from_decimal
from symbayes.notation.readings import Reading
from symbayes.notation.tree import Node, Number, Operation, Run, bare, children

_RAISED_FRACTION = re.compile(r"(?<![^\s=≈(])[⁰¹²³⁴-⁹]++[/⁄][₀-₉]++")


def _alone(pattern: str) -> str:
    """As a whole member of a chain."""
    return rf"(?:^|(?<=[=≈⇒]))\s*+{pattern}(?=\s*+(?:$|[=≈⇒]|\\approx))"


_GROUPED = re.compile(
    _alone(r"(?:\d+\.\d{3}(?:(?:\\,| )\d{3})*(?:\\,| )\d{1,3}|([1-9]\d{0,2}(?:\.\d{3}){2,}))")
)
CERTAIN = [
    Rule("1 1/2", _alone(r"(\d++) (\d++/\d++)"), r"\1+\2"),
    Rule("-1 1/2", _alone(r"-(\d++) (\d++/\d++)"), r"-\1-\2"),
    Rule("58 1/3 %", _alone(r"(\d++) (\d++/\d++) ?\\?%"), r"\1%+\2/100"),
    Rule("0·58", _alone(r"0·(\d++)"), r"0.\1"),
    Rule(
        r"5.8\mathrm{e}{-1}",
        _alone(r"(\d+\.\d++)\\(?:text|mathrm)\{([eE][-+]?)\}\{?([-+]?\d++)\}?"),
        r"\1\2\3",
    ),
    Rule("7./12", r"(?<=\d)\.(?=[-+*/)])"),
    Rule("1'500", r"(?<=\d)['’](?=\d{3}(?!\d))"),
]
# Each with its topic, and two ways to read it, of which the first is the rule's.
DOUBTFUL = {
    Rule("0.58(3)", _alone(r"(-?\d++[.,]\d*+)\((\d++)\)"), r"\1\\bar{\2}"): (
        "the bracket",
        "repeated",
        "a factor",
    ),
    Rule("5.8 e-1", _alone(r"(\d\.\d++) ++[eE][-−] ?(\d++)"), r"\1e-\2"): (
        "the e",
        "a power of ten",
        "Euler's number",
    ),
    Rule("5.8x10-1", _alone(r"(\d\.\d++) ?[x×*] ?10[-−](\d++)"), r"\1e-\2"): (
        "the end",
        "a power",
        "subtracted",
    ),
}


def respelt_numerals(text: str, reading: Reading) -> str:
    """`⁷⁄₁₂`, `0.000 072`, `13.983.816` and the examples above, as the parser knows them."""
    text = _RAISED_FRACTION.sub(lambda fraction: normalize("NFKC", fraction[0]), text)
    text = _GROUPED.sub(lambda n: re.sub(r"\." if n[1] else r"[\\, ]", "", n[0]).rjust(len(n[0])), text)
    for rule, (topic, *ways) in DOUBTFUL.items():
        if rule.pattern.search(text) and reading.choose(topic, ways) == ways[0]:
            text = rule.applied(text)
    return respelt(text, CERTAIN)


def as_written(value: Any, decimals: Mapping[Any, Decimal]) -> Decimal | None:
    written = decimals.get(abs(value)) if value.is_Rational else None
    return written.copy_negate() if written is not None and value < 0 else written


def decimals_in(node: Node) -> dict[Any, Decimal]:
    """The numerals in `node` by their values, with 58.3% and 5.83 × 10⁻¹ each as one."""
    return {from_decimal(written): written for written in _numerals(node)}


def _numerals(node: Node) -> Iterator[Decimal]:
    match node:
        case Number(value=value):
            yield value
        case Operation(operator="%", operands=(inner,)):
            yield from (_shifted(value, -2) for value in _numerals(inner))
        case Operation(operator="*", operands=factors) | Run(items=factors) if any(
            map(_power_of_ten, factors)
        ):
            shift = sum(_power_of_ten(factor) or 0 for factor in factors)
            first, *rest = [factor for factor in factors if not _power_of_ten(factor)] or factors
            yield from (_shifted(value, shift) for value in _numerals(first))
            yield from (value for part in rest for value in _numerals(part))
        case (
            Operation(operator="frac", operands=(top, bottom))
            | Operation(operator="*", operands=(top, Operation(operator="/", operands=(bottom,))))
        ) if "." in top.span.text and (places := _power_of_ten(bottom)):
            yield from (_shifted(value, -places) for value in _numerals(top))
        case Operation(operator="frac" | "/" | "binom" | "!") if "." not in node.span.text:
            return
        case _:
            yield from (value for part in children(node) for value in _numerals(part))


def _shifted(value: Decimal, places: int) -> Decimal:
    sign, digits, exponent = value.as_tuple()
    if abs(places) > 10**6:
        raise LimitError("this power of ten is too large")
    return Decimal((sign, digits, int(exponent) + places))


def _power_of_ten(node: Node) -> int | None:
    """The k of a factor 10ᵏ, however it is written."""
    match bare(node):
        case Operation(operator="^", operands=(Number(value=10), exponent)):
            return _whole(exponent)
        case Operation(operator="%", operands=(inner,)) if places := _power_of_ten(inner):
            return places - 2
    return None


def _whole(node: Node) -> int | None:
    match bare(node):
        case Number(value=size) if size == size.to_integral_value() and size.adjusted() < 9:
            return int(size)
        case Operation(operator="-", operands=(inner,)) if size := _whole(inner):
            return -size
    return None
