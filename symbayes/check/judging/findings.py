"""What comparing one value with another can find."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum

from symbayes.algebra.equality import PROVED, Comparison, Grounds


class Fit(IntEnum):
    """From best to worst; several parts fit as well as the worst of them."""

    EQUAL = 0
    ROUNDED = 1
    UNSURE = 2
    COARSE = 3
    DIFFERENT = 4
    UNLIKE = 5  # another kind of thing


@dataclass(frozen=True)
class Finding:
    """`comparison` has the expected value on its left. `reason` is safe to show to a student."""

    fit: Fit
    comparison: Comparison = PROVED
    reason: str = ""
    is_cut_off: bool = False  # of too few digits: they are not even the nearest

    @property
    def is_match(self) -> bool:
        return self.fit <= Fit.ROUNDED


def finding_of(comparison: Comparison) -> Finding:
    if comparison.equal is None:
        return Finding(Fit.UNSURE, comparison, comparison.detail)
    if comparison.grounds is Grounds.FORM:
        return Finding(Fit.DIFFERENT, comparison, comparison.detail)
    return Finding(Fit.EQUAL if comparison.equal else Fit.DIFFERENT, comparison)


def unlike(reason: str) -> Finding:
    return Finding(Fit.UNLIKE, Comparison(False, Grounds.FORM, reason), reason)


def worst(findings: Iterable[Finding]) -> Finding:
    found = Finding(Fit.EQUAL)
    for finding in findings:
        if finding.fit >= Fit.DIFFERENT:
            return finding
        if (finding.fit, finding.comparison.grounds != Grounds.PROVED) > (found.fit, False):
            found = finding
    return found


def best(findings: Iterable[Finding]) -> Finding:
    return min(findings, key=lambda finding: finding.fit)


def about(finding: Finding, subject: str) -> Finding:
    """Says what a witness is the value of."""
    if finding.comparison.witness is None:
        return finding
    return replace(finding, comparison=replace(finding.comparison, detail=subject))


def differing(reason: str) -> Finding:
    """It is the right kind of thing, but wrong in a way that needs no witness."""
    return replace(unlike(reason), fit=Fit.DIFFERENT)


def unsure(reason: str) -> Finding:
    return Finding(Fit.UNSURE, reason=reason)
