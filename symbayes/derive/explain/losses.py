"""Losses as tables, which the working shows once and a question sheet hands out."""

from collections.abc import Iterator, Sequence
from typing import Any

import sympy as sp

from symbayes.algebra.columns import as_sympy
from symbayes.derive.classes.theory import shared
from symbayes.derive.state import State
from symbayes.notation.display import AsTyped
from symbayes.working.derivation import Derivation
from symbayes.working.steps import Table, words

LOSS_TABLE = "loss-table"
Losses = tuple[tuple[Any, Any], ...]  # each action with its loss

_MOST_VALUES = 12  # that get a row each


def by_value(theta: Any, values: Sequence[Any], actions: Sequence[Any], matrix: Any) -> Table:
    rows = tuple((value, *map(_typed, matrix.row(k))) for k, value in enumerate(values))
    reason = words("The loss from each choice (across) for each value of {} (down):", theta)
    return Table(LOSS_TABLE, reason, (theta, *actions), rows)


def loss_matrix(theta: Any, values: Sequence[Any], losses: Losses) -> Any:
    return sp.ImmutableMatrix([[loss.xreplace({theta: value}) for _, loss in losses] for value in values])


def stated(state: State, losses: Losses) -> Derivation:
    """With a row for each value, if the losses turn on one unknown that has few."""
    unknowns = [s for s in sp.Tuple(*(loss for _, loss in losses)).free_symbols if s in state.unknowns]
    values = state.domains.get(unknowns[0], ()) if len(unknowns) == 1 else ()
    listed = tuple(as_sympy(values)) if 0 < len(values) <= _MOST_VALUES else ()
    return shared(_table, losses, unknowns[0] if listed else None, listed)


def _table(losses: Losses, theta: Any, values: tuple[Any, ...]) -> Iterator[Table]:
    if values:
        yield by_value(theta, values, [action for action, _ in losses], loss_matrix(theta, values, losses))
    else:
        yield Table(LOSS_TABLE, (), ("action", "loss"), tuple((a, _typed(loss)) for a, loss in losses))


def _typed(loss: Any) -> Any:
    """Whole numbers stay as they are, so that a column of them lines up."""
    return loss if loss.is_Integer else AsTyped(loss)
