"""Writing a result and the files beside it, whole or not at all."""

import codecs
import os
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from symbayes.cli import streams
from symbayes.core.errors import SymbayesError
from symbayes.notation.console import showing_on, spelt

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from symbayes.export.document import Document

NO_NAME = Path("-")  # stands for standard output, and for a bare --plot


@dataclass
class Output:
    """`files` gathers what is to be written beside the result, so that all is written at once."""

    form: str
    path: Path | None = None
    plot: Path | None = None
    files: dict[Path, bytes] = field(default_factory=dict)
    inputs: list[Path] = field(default_factory=list)

    def spare(self, *inputs: Path | None) -> None:
        """Name the files that were read, so that none is overwritten."""
        self.inputs += filter(None, inputs)

    def add(self, path: Path, content: str | bytes) -> None:
        if _target(path) in self.files:
            raise SymbayesError(f"two outputs would both be written to {path}")
        data = content.encode() if isinstance(content, str) else content
        # Without the mark, Excel takes a file for one in its own code page.
        needs_mark = path.suffix.lower() == ".csv" and not data.isascii()
        self.files[_target(path)] = codecs.BOM_UTF8 * needs_mark + data

    def pictured(self, document: "Document", draw: Callable[[], "Figure"], number: int = 0) -> "Document":
        """With its plot, if one was asked for. `number` tells the files of several plots apart."""
        if self.plot is None:
            return document
        from symbayes.export.figures import rendered
        from symbayes.working.steps import Picture

        streams.working_on("drawing")
        figure = draw()
        image, name = cache(lambda suffix: rendered(figure, suffix)), ""
        if self.plot != NO_NAME:
            path = self.plot.with_stem(f"{self.plot.stem}-{number}") if number else self.plot
            self.add(path, image(path.suffix))
            home = self.path.parent if self.path and self.form != "latex-fragment" else "."
            name = Path(os.path.relpath(path, home)).as_posix()
        return replace(document, picture=Picture("plot", (f"The plot is in {name}.",), image, name))

    def deliver(
        self, document: Callable[[], "Document"], own: Mapping[str, Callable[[], str]] | None = None
    ) -> None:
        """`own` has the formats that this command writes in a way of its own."""
        streams.working_on("typesetting" if self.form == "pdf" else "writing")
        encoding = streams.encoding_of(sys.stdout) if self.form == "text" and not self.path else "utf-8"
        with showing_on(encoding):
            result = own[self.form]() if own and self.form in own else _formatted(document(), self.form)
            self.finish(
                spelt(result).encode(encoding, "backslashreplace") if isinstance(result, str) else result
            )

    def finish(self, result: bytes) -> None:
        if self.path:
            self.add(self.path, result)
        if any(path.is_file() for path in self.files):
            for path in filter(lambda path: _target(path) in self.files, _with_their_data(self.inputs)):
                raise SymbayesError(f"{path} is an input, and would be overwritten; write to another file")
        _write(self.files)
        if not self.path:
            streams.show(result)


def _target(path: Path) -> Path:
    """A link is written through, and a device is left as it is named."""
    return path if path.exists() and not path.is_file() else path.resolve()


def _with_their_data(inputs: list[Path]) -> Iterator[Path]:
    for path in inputs:
        yield path
        if path.suffix.lower() == ".toml":
            from symbayes.files.problem import data_files

            with suppress(SymbayesError):  # a student's answers are no problem file
                yield from data_files(path)


def _formatted(document: "Document", form: str) -> str | bytes:
    from symbayes.export.formats import FORMATS

    return FORMATS[form](document)


def _write(files: Mapping[Path, bytes]) -> None:
    """No file is replaced until all have been drafted. A device or a pipe is written directly."""
    drafts = {
        path: path
        if path.exists() and not path.is_file()
        else path.with_name(f".symbayes-{os.getpid()}-{number}")
        for number, path in enumerate(files)
    }
    path = None
    try:
        for path, draft in drafts.items():
            draft.write_bytes(files[path])
        for path, draft in drafts.items():
            if draft != path:
                if path.exists():
                    shutil.copymode(path, draft)
                draft.replace(path)
    except OSError as error:
        raise SymbayesError(f"cannot write {path}: {error.strerror}") from None
    finally:
        for draft in set(drafts.values()) - set(drafts):
            with suppress(OSError):
                draft.unlink()
