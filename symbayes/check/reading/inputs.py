"""Calculations on decimals, such as 1 − Φ(1.22), and how far rounding those decimals can have moved them."""

from decimal import Decimal
from typing import TYPE_CHECKING, Any

import sympy as sp

from symbayes.algebra.rounding import last_place, significant_digits
from symbayes.core.errors import SymbayesError
from symbayes.core.numbers import from_decimal
from symbayes.notation.tree import Node, Number, walk

if TYPE_CHECKING:
    from symbayes.check.reading.reader import AnswerReader

_MOST_INPUTS = 12


class Calculations(dict[Any, tuple["AnswerReader", Node]]):
    """Where each value was written, so that it can be worked out again if it turns out to be nearly right."""

    def slack(self, value: Any, digits: int) -> Any:
        """Half a unit in the last place of each decimal with that many `digits`, carried to the value."""
        if value not in self:
            return sp.S.Zero
        reader, node = self[value]
        decimals = (own for own in walk(node) if isinstance(own, Number) and last_place(own.value) < 1)
        inputs = [own for own in decimals if _may_be_rounded(own.value, digits)]
        try:
            return sp.Add(*(abs(_nudged(node, own, reader) - value) for own in inputs[:_MOST_INPUTS]))
        except SymbayesError:
            return sp.S.Zero


def _may_be_rounded(written: Decimal, digits: int) -> bool:
    """0.45 is looked up in a table of Φ, but 1.4 is too coarse for that."""
    shown = significant_digits(written)
    return shown >= digits and (shown > 2 or last_place(written) * 10 < 1)


def _nudged(node: Node, number: Number, reader: "AnswerReader") -> Any:
    reader.nudge = number, from_decimal(number.value) + last_place(number.value) / 2
    try:
        return reader.scalar(node)
    finally:
        reader.nudge = None
