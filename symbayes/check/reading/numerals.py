"""The decimals that an answer writes, each with the digits that it shows."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from symbayes.core.errors import LimitError
from symbayes.core.numbers import from_decimal
from symbayes.notation.tree import Node, Number, Operation, Run, bare, children


def decimals_in(node: Node) -> dict[Any, Decimal]:
    """The numerals in `node` by their values, with 58.3% and 5.83 × 10⁻¹ each as one."""
    return {from_decimal(written): written for written in _numerals(node)}


def _numerals(node: Node) -> Iterator[Decimal]:
    match node:
        case Number(value=value):
            yield value
        case Operation(operator="%", operands=(inner,)):
            yield from (_shifted(value, -2) for value in _numerals(inner))
        case Operation(operator="*", operands=(first, power, *rest)) | Run(items=(first, power, *rest)) if (
            exponent := _power_of_ten(power)
        ) is not None:
            yield from (_shifted(value, exponent) for value in _numerals(first))
            yield from (value for part in rest for value in _numerals(part))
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
    match node:
        case Operation(operator="^", operands=(Number(value=base), exponent)) if base == 10:
            match bare(exponent):
                case Number(value=size):
                    return int(size) if size == int(size) else None
                case Operation(operator="-", operands=(Number(value=size),)):
                    return -int(size) if size == int(size) else None
    return None
