"""Verdicts set against the true classes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import sympy as sp

from symbayes.discriminant.verdicts import Verdicts
from symbayes.working import markdown, text
from symbayes.working.steps import Step, Table, note

_WIDEST = 12  # classes in a table that is shown


@dataclass(frozen=True)
class Confusion:
    """Rows count from 0. A tie is not counted as right, nor is a row without which no model can be fitted."""

    classes: list[Any]
    truth: np.ndarray
    verdicts: Verdicts

    @cached_property
    def counts(self) -> np.ndarray:
        """How many rows of each true class (down) are given to each class (across)."""
        size = len(self.classes)
        cells = self.truth * size + self.verdicts.codes
        others = np.bincount(cells[list(self.verdicts.others)], minlength=size**2)
        return (np.bincount(cells, minlength=size**2) - others).reshape(size, size)

    @property
    def right(self) -> int:
        return int(self.counts.trace())

    @property
    def accuracy(self) -> Any:
        return sp.Rational(self.right, len(self.truth))

    @cached_property
    def wrong_rows(self) -> np.ndarray:
        is_wrong = self.truth != self.verdicts.codes
        is_wrong[list(self.verdicts.others)] = False
        return np.flatnonzero(is_wrong)

    @property
    def misclassified(self) -> list[int]:
        return self.wrong_rows.tolist()

    @property
    def ties(self) -> list[int]:
        return [row for row, classes in self.verdicts.others.items() if classes]

    @property
    def unfitted(self) -> list[int]:
        return [row for row, classes in self.verdicts.others.items() if not classes]

    def summary(self) -> str:
        extras = [
            f"{len(rows):,} {what}"
            for rows, what in [(self.ties, "tied"), (self.unfitted, "with no model")]
            if rows
        ]
        return f"{self.right}/{len(self.truth)} right" + (f" ({', '.join(extras)})" if extras else "")

    def steps(self) -> Iterator[Step]:
        reason = f"{self.summary()}. The true class is on the left, and the predicted one on top."
        if len(self.classes) > _WIDEST:
            yield note("confusion", "{}.", self.summary())
            return
        labels = list(map(str, self.classes))
        extras = {name: rows for name, rows in [("tie", self.ties), ("no model", self.unfitted)] if rows}
        counts = [np.bincount(self.truth[rows], minlength=len(labels)) for rows in extras.values()]
        cells = np.column_stack([self.counts, *counts]).tolist()
        rows = tuple((label, *map(str, row)) for label, row in zip(labels, cells, strict=True))
        yield Table("confusion", (reason,), ("", *labels, *extras), rows)

    def __repr__(self) -> str:
        return text.section((), self.steps())

    def _repr_markdown_(self) -> str:
        return markdown.section((), self.steps())
