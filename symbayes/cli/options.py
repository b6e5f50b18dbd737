"""The options that say where a result goes and in which format."""

import re
import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from symbayes.cli.output import NO_NAME, Output
from symbayes.core.errors import SymbayesError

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

Command = Callable[..., Any]


class _Format(click.Choice[str]):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        """An extension, such as md, stands for its format."""
        return super().convert(_EXTENSIONS.get(f".{value}".lower(), value), param, ctx)


def with_bare_plot(words: list[str]) -> list[str]:
    """In `--plot homework.toml`, the file is the problem and not the picture."""
    return [
        f"--plot={NO_NAME}"
        if word == "--plot" and re.search(r"~|\.(toml|[ct]sv|xlsx)$", after.lower())
        else word
        for word, after in zip(words, [*words[1:], ""], strict=False)
    ]


def output_options(*own_forms: str, plots: str = "") -> Callable[[Command], Command]:
    """Gives a command an `output`. `plots` says what --plot draws, if it has that option."""
    forms = [*_EVERY_COMMANDS, *own_forms]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(
            *args: Any, form: str | None, path: Path | None, plot: Path | None = None, **rest: Any
        ) -> Any:
            path = None if path == NO_NAME else path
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
                    flag_value=NO_NAME,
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
    if plot != NO_NAME and plot.suffix.lower() not in _PICTURES:
        raise SymbayesError(f"--plot {plot}: the name must end in {', '.join(_PICTURES)}")
    if plot != NO_NAME or form in _HOLD_PICTURES:
        return plot
    if path is None:
        raise SymbayesError(
            "say where the plot goes: --plot FILE.png, or --plot with -o FILE.pdf or FILE.html"
        )
    if form.startswith("latex"):
        return path.with_name(re.sub(r"[^\w.-]+", "-", f"{path.stem}-plot.pdf", flags=re.ASCII).lstrip("-"))
    return path.with_name(f"{path.stem}-plot.png")
