"""Whether a claim fits a formula, a list or a table."""

from collections.abc import Iterable
from typing import Any

import sympy as sp

from symbayes.algebra.equality import compare
from symbayes.check.judging.classes import common_terms, discriminant_fit
from symbayes.check.judging.findings import (
    Finding,
    Fit,
    about,
    best,
    differing,
    finding_of,
    unlike,
    unsure,
    worst,
)
from symbayes.check.judging.intervals import centred_fit
from symbayes.check.judging.scalars import Scalars
from symbayes.check.keys import Key, symbols_of
from symbayes.check.reading.claims import Claim, Statement, Table, is_scalar
from symbayes.check.reading.vocabulary import key_of
from symbayes.core.labels import Label


class FormulaJudge:
    """Compares one claim of a statement with the key's value, or with what a mistake would make of that."""

    def __init__(self, key: Key, statement: Statement, claim: Claim, digits: float) -> None:
        self.key, self.statement, self.claim = key, statement, claim
        self.scalars = Scalars(key.facts, claim.decimals, key.decimals, digits, statement.calculations)
        self.is_proportional = claim.is_proportional or key.is_proportional

    def formula(self, expected: Any, given: Any) -> Finding:
        if not is_scalar(given):
            return unlike(f"{'a formula' if expected.free_symbols else 'a number'} is expected")
        may_be_a_kernel = self.key.source is None or self.key.source.kind == "density"
        if self.is_proportional and expected.free_symbols and may_be_a_kernel:
            found = self._up_to_a_factor(expected, given)
        elif terms := common_terms(self.key):
            found = discriminant_fit(expected, given, terms, self.scalars)
        else:
            found = self.scalars.compare(expected, given)
        if not found.is_match and isinstance(expected, sp.Piecewise) != isinstance(given, sp.Piecewise):
            return self._by_cases(expected, given) or found
        return self.on_range(found, self.key.support.ends()) if self.key.support else found

    def on_range(self, found: Finding, ends: tuple[Any, Any], discrete: bool = False) -> Finding:
        """A range that the answer states has to be right too."""
        if not (found.is_match and self.statement.support):
            return found
        stated = finding_of(compare(ends, self.statement.support.ends(discrete), self.key.facts))
        return found if stated.is_match else about(stated, "the support")

    def _by_cases(self, expected: Any, given: Any) -> Finding | None:
        """One side is a formula on a range and 0 elsewhere, and the other is that formula alone."""
        (formula, when), *others = (expected if expected.is_Piecewise else given).args
        sides = (formula, given) if expected.is_Piecewise else (expected, formula)
        if others != [(0, sp.true)] or not (found := self.scalars.assuming(when).compare(*sides)).is_match:
            return None
        if (stated := self.statement.support) and len(own := when.free_symbols) == 1:
            (x,) = own
            ranges = [
                sp.Piecewise((1, inside), (0, True))
                for inside in (when, (x > stated.low) & (x < stated.high))
            ]
            return found if compare(ranges[0], ranges[1]).equal else None
        return unsure("the formulas agree, but only one of them is 0 outside a range")

    def _up_to_a_factor(self, expected: Any, given: Any) -> Finding:
        """The factor is free of the parameter. If nothing says which that is, every choice must agree."""
        symbols = sorted(symbols_of(expected), key=str)
        varying = named(symbols, self.key.variable, self.statement.variable, "theta")
        found = self.scalars.proportional(expected, given, varying)
        if found.fit is Fit.EQUAL or len(varying) == 1:
            return found
        return for_some_symbol(self.scalars.proportional(expected, given, [symbol]) for symbol in symbols)

    def entries(self, expected: Any, given: Any) -> Finding:
        values = (
            list(given.values()) if isinstance(given, Table) else given.flat() if given.is_Matrix else [given]
        )
        shape = getattr(given, "shape", (len(values), 1))
        if sorted(shape) != sorted(expected.shape) or (1 not in shape and shape != expected.shape):
            sizes = " × ".join(str(size) for size in expected.shape if size > 1)
            return unlike(f"{sizes or 1} entries are expected")
        if not all(map(is_scalar, values)):
            return unlike("each entry should be a number")
        pairs = enumerate(zip(expected.flat(), self.scaled(values, sum(expected)), strict=True))
        found = worst(about(self.scalars.compare(*pair), _entry(index, expected)) for index, pair in pairs)
        if self.claim.is_centred and found.fit is not Fit.EQUAL and len(values) == 2:
            return centred_fit(expected.flat(), values, self.scalars)
        return found

    def scaled(self, values: list[Any], total: Any) -> list[Any]:
        """After ∝, weights are brought to the expected total."""
        if not self.is_proportional or total == 0 or (own := sum(values)) == 0:
            return values
        return [value * total / own for value in values]

    def table(self, expected: Table, given: Any) -> Finding:
        in_order = sp.ImmutableMatrix(list(expected.values()))
        if not isinstance(given, Table):
            return self.entries(in_order, given)
        weights = list(given.values())
        if not all(map(is_scalar, weights)):
            return unlike("each entry should be a number")
        if self._is_as_odds(expected, given):
            return unsure("it gives odds, where a probability is expected for each value")
        if strangers := [label for label in given if label not in expected and isinstance(label, Label)]:
            reason = f"'{strangers[0]}' is not one of the labels"
            return unsure(reason) if self.entries(in_order, given).is_match else differing(reason)
        total = sum(expected.values())
        if (
            total == 1
            and all(weight.is_Integer and weight >= 0 for weight in weights)
            and (own := sum(weights))
        ):
            weights = [weight / own for weight in weights]
        shares, zero = dict(zip(given, self.scaled(weights, total), strict=True)), sp.S.Zero
        return worst(
            about(self.scalars.compare(expected.get(v, zero), shares.get(v, zero)), f"the entry for {v}")
            for v in {**expected, **shares}
        )

    def _is_as_odds(self, expected: Table, given: Table) -> bool:
        """`9 : 1` reads as a table with one entry."""
        if len(given) != 1 or len(expected) != 2:
            return False
        ((first, second),), (p, q) = given.items(), expected.values()
        if isinstance(first, Label) or 0 in (p, q, second):
            return False
        return any(self.scalars.compare(odds * second, first).is_match for odds in (p / q, q / p))


def named(symbols: list[Any], *names: str | None) -> list[Any]:
    """The symbol with the first of `names` that any has, or else all of them."""
    by_name = {key_of(symbol.name): symbol for symbol in symbols}
    return next(([by_name[name]] for name in names if name in by_name), symbols)


def for_some_symbol(findings: Iterable[Finding]) -> Finding:
    if (found := best(findings)).is_match:
        return unsure("that depends on which symbol is the parameter; write p(θ | x) ∝ …")
    return found


def _entry(index: int, matrix: Any) -> str:
    row, column = divmod(index, matrix.cols)
    return f"entry {index + 1}" if 1 in matrix.shape else f"row {row + 1}, column {column + 1}"
