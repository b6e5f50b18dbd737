"""Which mistakes lead to an answer, exactly or once rounded."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import sympy as sp
from flint import arb, ctx

from symbayes.algebra.evaluation import Evaluation, NoValueError
from symbayes.algebra.rounding import significant_digits
from symbayes.check.judging.attempts import Attempt
from symbayes.check.judging.findings import Fit
from symbayes.check.judging.scalars import LEAST_DIGITS
from symbayes.check.keys import Key, symbols_of
from symbayes.check.limits import limited
from symbayes.check.mistakes import Mistake
from symbayes.check.mistakes.rederiving import wrong_results
from symbayes.check.reading.claims import Claim, Table, Want, is_scalar
from symbayes.check.reading.numerals import as_written
from symbayes.core.errors import IntractableError, SymbayesError
from symbayes.distributions.base import Distribution

_NEAR = 0.25  # no rounding to two digits moves a value, or its square, by this share


def mistakes_in(attempt: Attempt) -> tuple[Mistake, ...]:
    """An exact fit comes before a rounded one. None is named for a chain that ends well but is wrong on the way."""
    exact, rounded = [], []
    if attempt.finding.is_match or not attempt.findings[-1].is_match:
        wrong = wrong_results(attempt.key)
        with suppress(SymbayesError), limited(attempt.key.conventions):
            for mistake, fit in _fits(attempt, wrong):
                (exact if fit is Fit.EQUAL else rounded).append(mistake)
    if attempt.finding.fit is Fit.COARSE:
        (rounded if attempt.finding.is_cut_off else exact).insert(0, Mistake.TOO_FEW_DIGITS)
    return tuple(dict.fromkeys(exact + rounded))


def _fits(attempt: Attempt, wrong: list[tuple[Mistake, Any]]) -> Iterator[tuple[Mistake, Fit]]:
    key, claim, judged = attempt.key, attempt.claims[-1], partial(attempt.judged, digits=LEAST_DIGITS)
    is_density = is_scalar(claim.value) and isinstance(key.value, Distribution)
    is_weights = is_density or (key.want is Want.LAW and isinstance(claim.value, Table | sp.MatrixBase))
    if is_weights and judged(claim, key.value).fit is Fit.DIFFERENT:
        as_a_kernel = judged(replace(claim, is_proportional=True), key.value)
        yield from [(Mistake.NOT_NORMALISED, Fit.EQUAL)] * (as_a_kernel.fit is Fit.EQUAL)
    for mistake, result in wrong:
        if not _is_far(result, claim):
            found = judged(_in_its_variable(claim, result, key) if is_density else claim, result)
            if found.is_match:
                yield mistake, found.fit


def _in_its_variable(claim: Claim, result: Any, key: Key) -> Claim:
    """A likelihood is a formula in a variable of ours, where the student has chosen a letter."""
    if not isinstance(result, sp.Expr):
        return claim
    own, theirs = (symbols_of(side) - key.symbols for side in (claim.value, result))
    return replace(claim, value=claim.value.xreplace(dict(zip(own, theirs, strict=False))))


def _is_far(result: Any, claim: Claim) -> bool:
    """A quick look, which spares most of the exact comparisons."""
    given = claim.value
    is_alike = isinstance(given, Distribution) and type(result) is type(given) and not given.discrete
    is_alike = is_alike and bool(given.parameters)
    pairs = zip(result.args, given.args, strict=True) if is_alike else [(result, given)]
    for first, second in pairs:
        if isinstance(first, sp.Expr) and isinstance(second, sp.Expr) and not claim.is_proportional:
            a, b = _roughly(first), _roughly(second)
            written = as_written(second, claim.decimals)
            last_digit = 0 if written is None else arb(10) ** (1 - significant_digits(written))
            if abs(a - b) > abs(b) * (_NEAR if is_alike else last_digit):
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
