"""Folders as files, and files as passages: the whole of one, or each Markdown cell of a notebook."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from symbayes.core import limits
from symbayes.core.errors import Place, SymbayesError, located
from symbayes.files.documents.asides import without_asides

SUFFIXES = (".ipynb", ".md", ".markdown", ".rmd", ".qmd", ".tex")
_KINDS = ".ipynb, .md, .Rmd, .qmd or .tex"
_SWITCH = re.compile(r"(?:<!--|%)\s*symbayes:\s*(ignore|off|on)\b")


@dataclass(frozen=True)
class Passage:
    file: Path
    cell: int | None
    source: str

    @property
    def prose(self) -> str:
        return without_asides(self.source, self.file.suffix.lower() in (".tex", ".sty", ".cls"))

    @cached_property
    def lines(self) -> list[str]:
        return self.source.split("\n")

    @cached_property
    def switched_off(self) -> set[int]:
        """The lines that a `symbayes: ignore` comment, or an `off` and `on` pair, covers."""
        covered, off = set(), False
        for number, line in enumerate(self.lines, 1):
            switch = _SWITCH.search(line)
            if switch and switch[1] == "ignore":
                covered.add(number if line[: switch.start()].strip() else number + 1)
            elif switch:
                off = switch[1] == "off"
            if off:
                covered.add(number)
        return covered


class Unread(NamedTuple):
    """A file that cannot be read, which is no reason to stop reading the others."""

    file: Path
    error: SymbayesError


def documents_in(path: Path) -> list[Path]:
    """The file itself, or the documents in a folder, leaving out hidden ones."""
    if not path.is_dir():
        if path.exists() and path.suffix.lower() not in SUFFIXES:
            raise SymbayesError(f"only {_KINDS} files can be proofread", Place(str(path)))
        return [path]
    found = [
        file
        for file in sorted(path.rglob("*"))
        if file.suffix.lower() in SUFFIXES
        and file.is_file()
        and not any(part.startswith(".") or part == "node_modules" for part in file.relative_to(path).parts)
    ]
    if not found:
        raise SymbayesError(f"this folder holds no {_KINDS} file", Place(str(path)))
    return found


def passages(file: Path) -> list[Passage] | Unread:
    try:
        with located(Place(str(file))):
            text = _read(file)
            found = (
                list(_cells(file, text)) if file.suffix.lower() == ".ipynb" else [Passage(file, None, text)]
            )
            size = sum(len(passage.source) for passage in found)
            limits.at_most(
                size, limits.DOCUMENT_CHARACTERS, "a document may have at most {} characters of text"
            )
    except SymbayesError as error:
        return Unread(file, error)
    return found


def _read(file: Path) -> str:
    try:
        limits.at_most(file.stat().st_size, limits.DOCUMENT_BYTES, "a document may have at most {} bytes")
        return file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise SymbayesError(f"cannot read this file: {error.strerror}") from None
    except UnicodeDecodeError:
        raise SymbayesError("this file is not UTF-8 text; save it as UTF-8") from None


def _cells(file: Path, text: str) -> Iterator[Passage]:
    try:
        for number, cell in enumerate(json.loads(text)["cells"], 1):
            if cell["cell_type"] == "markdown":
                yield Passage(file, number, re.sub(r"\r\n?", "\n", "".join(cell["source"])))
    except json.JSONDecodeError as error:
        raise SymbayesError(f"this notebook is not JSON: {error.msg}", Place(line=error.lineno)) from None
    except (KeyError, TypeError, ValueError, RecursionError):
        raise SymbayesError("this is not a notebook of format 4, with a list of cells") from None
