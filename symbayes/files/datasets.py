"""A table as features and labels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from symbayes.core.arrays import Decimals
from symbayes.core.errors import Place, SymbayesError, located
from symbayes.discriminant.labels import Labels
from symbayes.discriminant.rows import Rows, check_features
from symbayes.files.numerals import is_number, number
from symbayes.files.tables import SAMPLE, Table

_NO_LABEL = {"na", "n/a", "#n/a", "nan"}
_IDENTIFIER = re.compile(r"(.* )?id|id .*|unnamed \d+( \d+)*|row ?(id|names?)")
_WITH_UNIT = re.compile(r"(?P<before>[$€£¥]?) ?[-−+]?\d[\d.,]*\s?(?P<after>[^\d]{0,12})")
_COUNTER = re.compile(
    r"(.* )?(index|idx|no|nº|nr|num|number|#|番号)|(row|obs|observation|case|record|sample|serial|seq|subject)"
    r"|(s|sl|sr|row) ?(no|num)|i|sn|level 0"
)


@dataclass(frozen=True)
class Dataset:
    """The last three name the columns that were passed over; `ignored` are those that hold no numbers."""

    table: Table
    rows: Rows
    label: str | None
    labels: Labels | None
    ignored: Sequence[str] = ()
    indices: Sequence[str] = ()
    unnamed: Sequence[str] = ()

    @classmethod
    def of(cls, table: Table, label: str | None, columns: Sequence[str] = ()) -> Self:
        """With the given columns as features, or else every column of numbers but the label."""
        label = label and table.name(label)
        others = [name for name in table.columns if name != label]
        names, ignored, indices = [table.name(name) for name in _split(columns, table)], [], []
        for name in () if columns else others:
            if not any(map(is_number, table.cells(name, SAMPLE))):
                _refuse_units(table, name)
                ignored.append(name)
            else:
                (indices if _numbers_the_rows(table, name) else names).append(name)
            check_features(len(names))
        if label in names:
            raise SymbayesError(f"'{label}' is the label, so it cannot be a feature too")
        if not names:
            hint = f"; '{indices[0]}' only numbers the rows, but --columns can choose it" if indices else ""
            raise SymbayesError(f"there is no column of numbers to use as a feature{hint}", Place(table.file))
        rows, labels = Rows(table.decimals(names), names), _labels(table, label) if label else None
        unnamed = [] if columns else [name for name in table.unnamed if name != label]
        return cls(table, rows, label, labels, ignored, indices, unnamed)

    def like(self, table: Table) -> "Dataset":
        """Another table with these features, and with labels if it has any."""
        is_labelled = (
            self.label is not None and table.has(self.label) and any(table.cells(self.label, SAMPLE))
        )
        labels = _labels(table, self.label) if self.label and is_labelled else None
        return Dataset(table, Rows(table.decimals(self.rows.names), self.rows.names), self.label, labels)

    def points(self, texts: Sequence[str]) -> Rows:
        """New rows, each written as `5.9, 3.2`, or as `5,9; 3,2` with decimal commas."""
        names, entries = self.rows.names, []
        for text in texts:
            mark = "," if ";" in text else "."
            cells = re.split(
                r"\s*;\s*" if ";" in text else r"\s*,\s*|\s+", text.strip().strip("()[]").strip()
            )
            with located(Place(part=f"the point '{text}'")):
                if len(cells) != len(names):
                    raise SymbayesError(
                        f"it needs one value for each of {', '.join(names)}, but has {len(cells)}"
                    )
                entries.append([number(cell, mark) for cell in cells])
        rows = np.arange(len(texts))
        return Rows(
            [Decimals.zeros(len(rows)).replaced(rows, own) for own in zip(*entries, strict=True)], names
        )

    def position(self, row: int) -> str:
        """Where a row stands in the file: `line 72`, or in a workbook `row 72`."""
        place = self.table.place(row, self.rows.names[0])
        return f"line {place.line}" if place.line else str(place.part).partition(",")[0]


def _split(columns: Sequence[str], table: Table) -> list[str]:
    """Each may be a list with commas, unless it is itself a name."""
    return [name.strip() for given in columns for name in ([given] if table.has(given) else given.split(","))]


def _refuse_units(table: Table, name: str) -> None:
    """`1.29 cm` is meant as a feature, so leaving it out would fit another model."""
    cells = [_WITH_UNIT.fullmatch(cell) for cell in table.cells(name, SAMPLE) if cell]
    units = {match and (match["before"] or match["after"]) for match in cells}
    if len(units) == 1 and (unit := units.pop()):
        raise SymbayesError(
            f"its numbers have the unit '{unit}'; take that out, or choose other features with --columns",
            table.place(0, name),
        )


def _numbers_the_rows(table: Table, name: str) -> bool:
    """Under a name like `index` its whole numbers must be consecutive; under one like `id`, just different."""
    words = " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).casefold()
    is_identifier = bool(_IDENTIFIER.fullmatch(words))
    if len(table) < 2 or not (is_identifier or _COUNTER.fullmatch(words)):
        return False
    try:
        values = table.decimals([name])[0].floats()
    except SymbayesError:  # its fault is reported when it is read as a feature
        return False
    steps = np.diff(np.sort(values))
    return bool((values == np.rint(values)).all() and (steps > 0 if is_identifier else steps == 1).all())


def _labels(table: Table, column: str) -> Labels:
    texts, codes = table.categories(column)
    for k, text in enumerate(texts):
        if text.casefold() in _NO_LABEL:
            raise SymbayesError(
                f"the label is missing ('{text}')", table.place(int(np.argmax(codes == k)), column)
            )
    are_whole = all(re.fullmatch(r"-?[0-9]{1,18}", text) for text in texts)
    keys: list[Any] = [int(text) if are_whole else text for text in texts]
    order = sorted(range(len(texts)), key=keys.__getitem__)
    return Labels(np.array(texts, dtype=object)[order], np.argsort(order).take(codes))
