"""The sentence that states what a result assumes."""

from collections.abc import Sequence
from typing import Any

from symbayes.working.steps import Note, listed


def proviso(conditions: Sequence[Any]) -> Note:
    """Of several bounds on one side of a quantity, only the tightest is worth stating."""
    tightest: dict[Any, tuple[Any, Any]] = {}
    for condition in conditions:
        side, strength = _as_a_bound(condition)
        if side not in tightest or strength > tightest[side][0]:
            tightest[side] = strength, condition
    return Note("conditions", ("This holds provided that ", *listed(c for _, c in tightest.values()), "."))


def _as_a_bound(condition: Any) -> tuple[Any, tuple[Any, ...]]:
    """What it bounds from below, and how high."""
    if getattr(condition, "rel_op", "") not in ("<", "<=", ">", ">="):
        return condition, ()
    number, rest = (condition.gts - condition.lts).as_coeff_Add(rational=True)
    return rest, (-number, "=" not in condition.rel_op)
