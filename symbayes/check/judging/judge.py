"""Which comparison a claim gets, by the kind of value that is expected."""

from dataclasses import replace
from typing import Any

import sympy as sp

from symbayes.algebra.equality import compare
from symbayes.check.judging.classes import boundary_fit
from symbayes.check.judging.findings import Finding, finding_of
from symbayes.check.judging.laws import LawJudge, masses
from symbayes.check.reading.claims import Table
from symbayes.core.labels import Label
from symbayes.derive.classes.boundary import Boundary
from symbayes.distributions.base import Distribution
from symbayes.distributions.exponential.family import ExponentialFamily
from symbayes.distributions.univariate import Univariate


class Judge(LawJudge):
    def fit(self, expected: Any) -> Finding:
        expected, given = _unboxed(expected), _unboxed(self.claim.value)
        if isinstance(expected, Label) or isinstance(given, Label):
            return finding_of(compare(expected, given))
        if isinstance(expected, Boundary):
            return boundary_fit(expected, given, self.scalars)
        if isinstance(expected, ExponentialFamily):
            return self.family(expected, given)
        if isinstance(expected, Table):
            return self.table(expected, masses(given) or given)
        if isinstance(expected, Distribution):
            return self.law(expected, given)
        if expected.is_Matrix:
            return self.entries(expected, given)
        if isinstance(given, Univariate) and len(own := self.key.symbols - given.free_symbols) == 1:
            return _swapped(self.density(given, expected, own.pop(), self.key.is_proportional))
        return self.formula(expected, given)


def _unboxed(value: Any) -> Any:
    return value[0] if isinstance(value, sp.MatrixBase) and len(value) == 1 else value


def _swapped(finding: Finding) -> Finding:
    witness = finding.comparison.witness
    if witness is None or finding.comparison.detail == "ratio":
        return finding
    turned = replace(witness, left=witness.right, right=witness.left)
    return replace(finding, comparison=replace(finding.comparison, witness=turned))
