"""The class of each row."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from symbayes.core.errors import Place, SymbayesError
from symbayes.discriminant.entries import is_missing


@dataclass(frozen=True)
class Labels:
    """The classes in sorted order, and the index among them of each row's class."""

    classes: np.ndarray
    codes: np.ndarray

    @classmethod
    def of(cls, y: Any, size: int) -> Self:
        if isinstance(y, cls):
            return y
        values = np.asarray(y) if hasattr(y, "dtype") else np.array(y, dtype=object)
        values = values.ravel() if values.shape == (size, 1) else values
        if values.shape != (size,):
            raise SymbayesError(f"y must hold one label for each of the {size} rows of X")
        if values.dtype.kind in "biufU" and (found := cls._from_a_sample(values)):
            return found
        items = values.tolist()
        try:
            distinct = set(items)
            if any(map(is_missing, distinct)):
                row = next(i for i, item in enumerate(items) if is_missing(item))
                raise SymbayesError("the label is missing", Place(part=f"row {row}"))
            classes = sorted(distinct)
        except TypeError:
            raise SymbayesError("the labels must be all numbers or all text") from None
        index = {label: k for k, label in enumerate(classes)}
        kind = values.dtype if hasattr(y, "dtype") else None
        return cls(np.array(classes, kind), np.fromiter(map(index.__getitem__, items), np.intp, size))

    @classmethod
    def _from_a_sample(cls, values: np.ndarray) -> Self | None:
        """A few rows usually show every class, and then the rest need no sorting."""
        classes = np.unique(values[:: 1 + len(values) // 1000])
        codes = classes.searchsorted(values)
        return cls(classes, codes) if (classes.take(codes, mode="clip") == values).all() else None

    @cached_property
    def members(self) -> list[np.ndarray]:
        """The rows of each class."""
        order = np.argsort(self.codes.astype(np.min_scalar_type(len(self.classes))), kind="stable")
        return np.split(order, np.bincount(self.codes).cumsum()[:-1])
