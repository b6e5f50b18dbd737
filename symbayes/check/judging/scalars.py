"""Comparing two numbers or formulas, either of which may have been rounded."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from decimal import Context, Decimal
from typing import Any

import sympy as sp

from symbayes.algebra.equality import compare, proportional
from symbayes.algebra.polynomials import separate
from symbayes.algebra.rounding import last_place, rounds_to, significant_digits
from symbayes.check.judging.findings import Finding, Fit, about, finding_of, unsure, worst
from symbayes.check.reading.inputs import Calculations
from symbayes.check.reading.numerals import as_written
from symbayes.core.errors import LimitError
from symbayes.core.numbers import from_decimal

LEAST_DIGITS = 2
_GOOD_DIGITS = 3  # of an input, and of what is calculated from it, for that to count as rounded
_FLOAT_DIGITS = 14  # that a double-precision calculation can be trusted for


@dataclass(frozen=True)
class Scalars:
    """Compares numbers and formulas. `given` and `expected` have the decimals that each side wrote."""

    facts: tuple[Any, ...]
    given: Mapping[Any, Decimal]
    expected: Mapping[Any, Decimal]
    digits: float = LEAST_DIGITS
    calculations: Calculations = field(default_factory=Calculations)

    def compare(self, expected: Any, given: Any, may_be_whole: bool = True) -> Finding:
        """With `may_be_whole`, 12 can be a rounding of 12.3; a parameter or a coefficient needs its point."""
        found = finding_of(compare(expected, given, self.facts))
        if found.fit is Fit.EQUAL or not all(isinstance(side, sp.Expr) for side in (expected, given)):
            return found
        if expected.is_number and given.is_number:
            return self._numbers(expected, given, may_be_whole, found)
        return self._coefficients(expected, given, found) if self.has_points else found

    def proportional(self, expected: Any, given: Any, symbols: Iterable[Any]) -> Finding:
        """Whether the two differ by a factor that is free of `symbols`."""
        return about(finding_of(proportional(given, expected, symbols, self.facts)), "ratio")

    def assuming(self, *facts: Any) -> "Scalars":
        return replace(self, facts=(*self.facts, *facts))

    @property
    def has_points(self) -> bool:
        return any(_has_point(written) for written in (*self.given.values(), *self.expected.values()))

    def _numbers(self, expected: Any, given: Any, may_be_whole: bool, found: Finding) -> Finding:
        written, key = as_written(given, self.given), as_written(expected, self.expected)
        found = _in_decimals(found, key, written)
        if written is not None and (may_be_whole or _has_point(written)):
            fit, reason = self._rounding(expected, written)
            if fit is not Fit.DIFFERENT:
                return Finding(
                    fit, found.comparison, reason, fit is Fit.COARSE and not is_nearest(expected, written)
                )
        if written is None and self.has_points and (near := self._from_rounded_inputs(expected, given)):
            return replace(near, comparison=found.comparison)
        if key is not None and significant_digits(key) >= LEAST_DIGITS and rounds_to(given, key):
            reason = "the expected answer is a decimal, and this rounds to it but is not equal to it"
            return Finding(Fit.UNSURE, found.comparison, reason)
        return found

    def _from_rounded_inputs(self, expected: Any, given: Any) -> Finding | None:
        """`1 − Φ(1.2247)`, for 1 − Φ(√1.5). A short decimal may be exact, so it excuses less."""
        error = expected - given
        if given not in self.calculations or not is_within(error, expected / 20):
            return None
        digits = max(self.digits, _GOOD_DIGITS)
        if (
            digits < _FLOAT_DIGITS
            and is_within(error, expected * 2 / 10 ** int(digits))
            and is_within(error, self.calculations.slack(given, _GOOD_DIGITS))
        ):
            return Finding(Fit.ROUNDED, reason="it is right but for the rounding of the decimals in it")
        # Where the value is a fraction, a decimal of two digits is likelier one of the problem's own.
        rounded_to = _GOOD_DIGITS if expected.is_Rational else LEAST_DIGITS
        if is_within(error, 2 * self.calculations.slack(given, rounded_to)):
            return unsure("it is near the value, and the decimals in it may have been rounded")
        return None

    def _rounding(self, value: Any, written: Decimal) -> tuple[Fit, str]:
        holds, shown = rounds_to(value, written), significant_digits(written)
        if holds is None:
            return Fit.UNSURE, "the value could not be found precisely enough to check these digits"
        if not holds:
            is_long = shown > _FLOAT_DIGITS and _is_float(written)
            if is_long and rounds_to(value, Context(_FLOAT_DIGITS).plus(written)):
                return Fit.UNSURE, "only the last digits are off, as they would be from floating point"
            return Fit.DIFFERENT, ""
        if not written:
            return (Fit.COARSE, "it is rounded to 0") if is_nearest(value, written) else (Fit.DIFFERENT, "")
        if written == 1 and rounds_to(value, Decimal(0)):
            return Fit.COARSE, "it is rounded to 1"
        if shown < self.digits:
            is_exact = self.digits == math.inf
            return (
                Fit.COARSE,
                "the exact value is needed" if is_exact else f"{self.digits} significant digits are needed",
            )
        return Fit.ROUNDED, f"it is right to the {shown} significant digits shown"

    def _coefficients(self, expected: Any, given: Any, found: Finding) -> Finding:
        """0.399 exp(−x²/2) has a rounded coefficient, as 0.399 is a rounded number."""
        symbols = expected.free_symbols | given.free_symbols
        try:
            wanted, parts = separate(expected, symbols), separate(given, symbols)
        except LimitError:
            return found
        if wanted.keys() != parts.keys():
            (number, rest), (other, others) = (
                side.as_independent(*symbols, as_Add=False) for side in (expected, given)
            )
            if not compare(rest, others, self.facts).equal:
                return found
            wanted, parts = {rest: number}, {rest: other}
        rounded = worst(self.compare(wanted[part], parts[part], may_be_whole=False) for part in wanted)
        is_near = Fit.EQUAL < rounded.fit < Fit.DIFFERENT
        return Finding(rounded.fit, found.comparison, rounded.reason) if is_near else found


def _in_decimals(found: Finding, expected: Decimal | None, given: Decimal | None) -> Finding:
    """A witness shows a short decimal as it was written."""
    if (witness := found.comparison.witness) is None:
        return found
    left, right = (
        shown if written is None or significant_digits(written) > _FLOAT_DIGITS else f"{written:g}"
        for written, shown in ((expected, witness.left), (given, witness.right))
    )
    return replace(
        found, comparison=replace(found.comparison, witness=replace(witness, left=left, right=right))
    )


def is_nearest(value: Any, written: Decimal) -> bool:
    """Whether `written` is within half a unit of `value`, and so not merely cut off."""
    return is_within(value - from_decimal(written), last_place(written) / 2)


def is_within(error: Any, bound: Any) -> bool:
    """Whether `error` is certainly smaller in size than `bound`."""
    return bound != 0 and bool(rounds_to(error / bound, Decimal(0)))


def _has_point(written: Decimal) -> bool:
    return int(written.as_tuple().exponent) < 0


def _is_float(written: Decimal) -> bool:
    return Decimal(repr(float(written))) == written
