"""Features that fall into a few cases, within each of which they say nothing more."""

from collections.abc import Iterator
from itertools import combinations_with_replacement, pairwise, product
from math import comb
from typing import Any

import sympy as sp

from symbayes.algebra.roots import in_order
from symbayes.core.limits import check_time
from symbayes.derive.classes.choice import Choice, Feature, has_range
from symbayes.distributions.families import Uniform
from symbayes.notation.display import Between

MOST_CASES = 5_000

Case = tuple[Any, list[Any]]  # how it is shown, and its chance in each class


def cases_of(choice: Choice, feature: Feature) -> list[Case] | None:
    laws = [own.laws[feature.symbol] for own in choice.laws]
    if all(isinstance(law, Uniform) for law in laws) and len(choice.features) > 1:
        stretches = pairwise(in_order({end for law in laws for end in law.support()}))
        return [
            (Between(a, "<", feature.shown, "<", b), [law.mass_between(a, b) for law in laws])
            for a, b in stretches
        ]
    supports: Any = list(map(_values, laws))
    if not all(supports):
        return None
    values = dict.fromkeys(value for support in supports for value in support)
    return [(value, [law.pdf(value) for law in laws]) for value in values]


def _values(law: Any) -> list[Any] | None:
    """Its support, if that is small."""
    if hasattr(law, "table"):
        return list(law.table)
    if not law.discrete:
        return None
    if has_range(law):
        low, high = law.support()
        is_small = low.is_Integer and high.is_Integer and high - low < MOST_CASES
        return list(map(sp.Integer, range(low, high + 1))) if is_small else None
    trials, size = getattr(law, "n", sp.oo), law.shape[0]
    if not trials.is_Integer or comb(trials + size - 1, size - 1) > MOST_CASES:
        return None
    draws = combinations_with_replacement(range(size), int(trials))
    return [sp.ImmutableMatrix(list(map(draw.count, range(size)))) for draw in draws]


def joint(columns: list[list[Case]]) -> Iterator[tuple[tuple[Any, ...], list[Any]]]:
    """The cases of several features that are independent within each class."""
    for case in product(*columns):
        check_time()
        shown, chances = zip(*case, strict=True)
        yield shown, [sp.Mul(*own) for own in zip(*chances, strict=True)]
