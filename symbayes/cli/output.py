"""Where a result goes and in which format, and writing it whole or not at all."""

import codecs
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from symbayes.cli import streams
from symbayes.core.errors import SymbayesError
from symbayes.notation.console import showing_on, spelt

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from symbayes.export.document import Document

FILE = click.Path(dir_okay=False, path_type=Path)

_EXTENSIONS = {
    ".txt": "text",
    ".md": "markdown",
    ".tex": "latex",
    ".html": "html",
    ".htm": "html",
    ".json": "json",
    ".pdf": "pdf",
    ".csv": "csv",
    ".toml": "toml",
}
_EVERY_COMMANDS = ["text", "markdown", "latex", "latex-fragment", "html", "json", "pdf"]
_PICTURES = (".png", ".svg", ".pdf")
_HOLD_PICTURES = ("html", "pdf")
_NO_NAME = Path("-")  # stands for standard output, and for a bare --plot

Command = Callable[..., Any]


class _Format(click.Choice[str]):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        """An extension, such as md, stands for its format."""
        return super().convert(_EXTENSIONS.get(f".{value}".lower(), value), param, ctx)


def with_bare_plot(words: list[str]) -> list[str]:
    """In `--plot homework.toml`, the file is the problem and not the picture."""
    return [
        f"--plot={_NO_NAME}"
        if word == "--plot" and re.search(r"~|\.(toml|[ct]sv|xlsx)$", after.lower())
        else word
        for word, after in zip(words, [*words[1:], ""], strict=False)
    ]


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
        needs_mark = (
            path.suffix.lower() == ".csv" and not data.isascii()
        )  # or Excel takes it for its own code page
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
        if self.plot != _NO_NAME:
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


def output_options(*own_forms: str, plots: str = "") -> Callable[[Command], Command]:
    """Gives a command an `output`. `plots` says what --plot draws, if it has that option."""
    forms = [*_EVERY_COMMANDS, *own_forms]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(
            *args: Any, form: str | None, path: Path | None, plot: Path | None = None, **rest: Any
        ) -> Any:
            path = None if path == _NO_NAME else path
            form = form or _form_of(path, forms)
            if form == "pdf":
                _require_tex(path)
            return command(*args, output=Output(form, path, plot and _plot_file(plot, form, path)), **rest)

        options = [
            click.option("-o", "--output", "path", type=FILE, help="Write to this file."),
            click.option(
                "-f",
                "--format",
                "form",
                type=_Format(forms, case_sensitive=False),
                metavar="FORMAT",
                help=f"{', '.join(forms)}. Default: by the output's extension, or else text.",
            ),
        ]
        if plots:
            where = "It goes into a PDF or HTML result, and to FILE (.png, .svg or .pdf) if one is named."
            options.append(
                click.option(
                    "--plot",
                    type=FILE,
                    is_flag=False,
                    flag_value=_NO_NAME,
                    metavar="[FILE]",
                    help=f"{plots} {where}",
                )
            )
        for option in options:
            run = option(run)
        return run

    return decorate


def _form_of(path: Path | None, forms: list[str]) -> str:
    known = {extension: form for extension, form in _EXTENSIONS.items() if form in forms}
    if path and path.suffix and path.suffix.lower() not in known:
        raise SymbayesError(f"no format goes with '{path.suffix}'; use {', '.join(known)}, or give --format")
    return known.get(path.suffix.lower() if path else "", "text")


def _require_tex(path: Path | None) -> None:
    from symbayes.export.pdf import engine

    if path is None and sys.stdout.isatty():
        raise SymbayesError("a PDF cannot be shown in a terminal; name a file with -o")
    engine()


def _plot_file(plot: Path, form: str, path: Path | None) -> Path:
    if plot != _NO_NAME and plot.suffix.lower() not in _PICTURES:
        raise SymbayesError(f"--plot {plot}: the name must end in {', '.join(_PICTURES)}")
    if plot != _NO_NAME or form in _HOLD_PICTURES:
        return plot
    if path is None:
        raise SymbayesError(
            "say where the plot goes: --plot FILE.png, or --plot with -o FILE.pdf or FILE.html"
        )
    if form.startswith("latex"):
        return path.with_name(re.sub(r"[^\w.-]+", "-", f"{path.stem}-plot.pdf", flags=re.ASCII).lstrip("-"))
    return path.with_name(f"{path.stem}-plot.png")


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
