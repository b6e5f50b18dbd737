"""An interval written `6 ± 0.82`, whose centre and half-width each hold to their own digits."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from symbayes.check.judging.findings import Finding, Fit, about, unsure, worst
from symbayes.check.judging.scalars import Scalars, is_within
from symbayes.check.reading.numerals import as_written
from symbayes.core.numbers import from_decimal


def centred_fit(expected: Sequence[Any], given: Sequence[Any], scalars: Scalars) -> Finding:
    """Both are pairs of ends."""
    (middle, reach), (centre, half) = _centred(*expected), _centred(*given)
    found = worst(
        [
            about(scalars.compare(middle, centre), "the centre"),
            about(scalars.compare(reach, half), "the half-width"),
        ]
    )
    written = as_written(centre, scalars.given), as_written(half, scalars.given)
    if found.fit is Fit.COARSE and written[0] is not None and written[1] is not None:
        # 6 ± 0.8 shows as many digits as (5.2, 6.8).
        ends = (written[0] - written[1], written[0] + written[1])
        as_ends = replace(scalars, given={from_decimal(abs(end)): abs(end) for end in ends})
        by_ends = worst(map(as_ends.compare, expected, given))
        found = by_ends if by_ends.is_match else found
    if found.is_match and centre.is_number and not is_within(middle - centre, reach / 10):
        return unsure("its centre has too few digits for so narrow an interval")
    return found


def _centred(low: Any, high: Any) -> tuple[Any, Any]:
    return (low + high) / 2, (high - low) / 2
