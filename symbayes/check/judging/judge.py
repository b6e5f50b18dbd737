"""Which comparison a claim gets, by the kind of value that is expected."""

from dataclasses import replace
from functools import partial
from typing import Any

import sympy as sp

from symbayes.algebra.equality import compare
from symbayes.check.judging.classes import boundary_fit, features_of
from symbayes.check.judging.coordinates import in_any_coordinates
from symbayes.check.judging.findings import Finding, Fit, finding_of, unlike, unsure, worst
from symbayes.check.judging.laws import LawJudge, factorisation, masses
from symbayes.check.reading.claims import Table, is_scalar
from symbayes.core.labels import Label
from symbayes.derive.classes.boundary import Boundary
from symbayes.distributions.base import Distribution
from symbayes.distributions.exponential.family import ExponentialFamily
from symbayes.distributions.univariate import Univariate


class Judge(LawJudge):
    def fit(self, expected: Any) -> Finding:
        found = self._fit(expected, given := self.claim.value)
        if found.fit >= Fit.DIFFERENT and isinstance(given, Table):
            entries = (entry for entry in given.values() if is_scalar(entry) == is_scalar(expected))
            if any(self._fit(expected, entry).is_match for entry in entries):
                return unsure("it gives several values, where one was asked for")
        return found

    def _fit(self, expected: Any, given: Any) -> Finding:
        expected, given = _unboxed(expected), _unboxed(given)
        if isinstance(expected, Label) or isinstance(given, Label):
            return finding_of(compare(expected, given))
        if isinstance(expected, Boundary):
            fit = partial(boundary_fit, expected, scalars=self.scalars)
            return in_any_coordinates(fit, given, list(expected.features), self.key.symbols)
        if features := features_of(self.key):
            return in_any_coordinates(partial(self.formula, expected), given, features, self.key.symbols)
        if isinstance(expected, ExponentialFamily):
            return self.family(expected.density, expected.draw.symbols, expected.space.symbols, given)
        if isinstance(expected, Table):
            return self._table(expected, given)
        if isinstance(expected, sp.Tuple):
            is_alike = isinstance(given, sp.Tuple) and len(given) == len(expected)
            return (
                worst(map(self._fit, expected, given))
                if is_alike
                else unlike(f"{len(expected)} entries are expected")
            )
        if isinstance(expected, Distribution):
            return self.law(expected, given)
        if expected.is_Matrix:
            return self.entries(expected, given)
        if isinstance(given, Univariate) and len(own := self.key.symbols - given.free_symbols) == 1:
            return _swapped(self.density(given, expected, own.pop(), self.key.is_proportional))
        return self.formula(expected, given)

    def _table(self, expected: Table, given: Any) -> Finding:
        if parts := factorisation(expected):
            draw, parameters = sp.Tuple(parts.f, *parts.g).free_symbols, sp.Tuple(*parts.phi).free_symbols
            return self.family(parts.density, draw - parameters, parameters - draw, given)
        if all(map(is_scalar, expected.values())):
            return self.table(expected, masses(given) or given)
        if not isinstance(given, Table) or given.keys() != expected.keys():
            return unlike(f"an entry is expected for each of {', '.join(map(str, expected))}")
        return worst(self._fit(entry, given[label]) for label, entry in expected.items())


def _unboxed(value: Any) -> Any:
    return value[0] if isinstance(value, sp.MatrixBase) and len(value) == 1 else value


def _swapped(finding: Finding) -> Finding:
    witness = finding.comparison.witness
    if witness is None or finding.comparison.detail == "ratio":
        return finding
    turned = replace(witness, left=witness.right, right=witness.left)
    return replace(finding, comparison=replace(finding.comparison, witness=turned))
