"""A sheet of an .xlsx workbook, as tab-separated text."""

import csv
import io
import re
import zipfile
from functools import partial
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from symbayes.core import limits
from symbayes.core.errors import SymbayesError, suggest
from symbayes.files.cells import check_size

_LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')


def sheet_text(path: Path, name: str | None) -> bytes:
    try:
        _check_extent(path)
        with CalamineWorkbook.from_path(path) as book:
            rows = _sheet(book, name).to_python(skip_empty_area=False)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise SymbayesError(f"this is not a readable .xlsx workbook ({error})") from None
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows([*map(_spelt, row), ""] for row in rows)
    return text.getvalue().encode()


def _check_extent(path: Path) -> None:
    """Before a sheet is loaded, since one stray cell in a far corner makes it vast."""
    with zipfile.ZipFile(path) as archive:
        for part in archive.infolist():
            limits.at_most(part.file_size, 2 * limits.BYTES, "the workbook unpacks to more than {} bytes")
            with archive.open(part) as content:
                if corner := _LAST_CELL.search(content.read(4096)):
                    width = sum((letter - 64) * 26**i for i, letter in enumerate(reversed(corner[1])))
                    check_size(width * int(corner[2]))


def _sheet(book: CalamineWorkbook, name: str | None) -> Any:
    load = partial(book.get_sheet_by_name, load_merged_cells=False)
    if name is not None:
        if name not in book.sheet_names:
            raise SymbayesError(f"there is no sheet '{name}'{suggest(name, book.sheet_names)}")
        return load(name)
    visible = (about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible)
    sheets = [sheet for sheet in map(load, visible) if sheet.height > 1]
    # A sheet of notes has one column.
    tables = [sheet for sheet in sheets if sheet.width > 1] or sheets
    if len(tables) > 1:
        names = ", ".join(f"'{sheet.name}'" for sheet in tables)
        raise SymbayesError(f"the sheets {names} each hold a table; name one, or save it by itself")
    return tables[0] if tables else load(book.sheet_names[0])


def _spelt(value: Any) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return str(value).upper() if isinstance(value, bool) else str(value)
