"""Which mistakes lead to an answer, exactly or once rounded."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import sympy as sp
from flint import arb, ctx

from symbayes.algebra.evaluation import Evaluation, NoValueError
from symbayes.algebra.rounding import significant_digits
from symbayes.check.judging.findings import Finding, Fit
from symbayes.check.keys import Key, symbols_of
from symbayes.check.mistakes import Mistake
from symbayes.check.reading.claims import Claim, Table, Want
from symbayes.check.reading.numerals import as_written
from symbayes.core.errors import IntractableError
from symbayes.distributions.base import Distribution

_NEAR = 0.25  # no rounding to two digits moves a value, or its square, by this share


def matching(
    key: Key, claim: Claim, wrong: list[tuple[Mistake, Any]], judged: Callable[[Claim, Any], Finding]
) -> list[Mistake]:
    """`wrong` has what each mistake leads to, and `judged` compares a claim with one of those."""
    is_formula = isinstance(claim.value, sp.Expr) and not claim.value.is_Matrix
    is_density = is_formula and isinstance(key.value, Distribution)
    found = [
        mistake
        for mistake, result in wrong
        if not _is_far(result, claim)
        and judged(_in_its_variable(claim, result, key) if is_density else claim, result).is_match
    ]
    is_weights = is_density or (key.want is Want.LAW and isinstance(claim.value, Table | sp.MatrixBase))
    if is_weights and judged(claim, key.value).fit is Fit.DIFFERENT:
        is_kernel = judged(replace(claim, is_proportional=True), key.value).fit is Fit.EQUAL
        return [Mistake.NOT_NORMALISED] * is_kernel + found
    return found


def _in_its_variable(claim: Claim, result: Any, key: Key) -> Claim:
    """A likelihood is a formula in a variable of ours, where the student has chosen a letter."""
    if not isinstance(result, sp.Expr):
        return claim
    own, theirs = (symbols_of(side) - key.symbols for side in (claim.value, result))
    return replace(claim, value=claim.value.xreplace(dict(zip(own, theirs, strict=False))))


def _is_far(result: Any, claim: Claim) -> bool:
    """A quick look, which spares most of the exact comparisons."""
    given = claim.value
    is_alike = (
        isinstance(given, Distribution)
        and type(result) is type(given)
        and given.parameters
        and not given.discrete
    )
    pairs = zip(result.args, given.args, strict=True) if is_alike else [(result, given)]
    for first, second in pairs:
        if isinstance(first, sp.Expr) and isinstance(second, sp.Expr) and not claim.is_proportional:
            a, b = _roughly(first), _roughly(second)
            written = as_written(second, claim.decimals)
            share = (
                _NEAR if is_alike else 0 if written is None else arb(10) ** (1 - significant_digits(written))
            )
            if abs(a - b) > abs(b) * share:
                return True
    return False


@lru_cache(maxsize=4096)
def _roughly(value: Any) -> arb:
    """A ball round a number, and NaN, which is far from nothing, for anything else."""
    try:
        with ctx.workprec(64):
            return Evaluation({})(value).real if not value.is_Matrix and value.is_number else arb.nan()
    except (NoValueError, IntractableError):
        return arb.nan()
