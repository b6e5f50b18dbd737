"""Choosing a format, and writing a result whole or not at all."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from symbayes.core.errors import SymbayesError

if TYPE_CHECKING:
    from symbayes.export.document import Document

_EXTENSIONS = {".txt": "text", ".md": "markdown", ".tex": "latex", ".html": "html", ".json": "json"}


def output_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds `form` and `output`, for `emit`."""
    choices = click.Choice([*_EXTENSIONS.values(), "latex-fragment"], case_sensitive=False)
    form = click.option(
        "-f", "--format", "form", type=choices, help="Default: by the output's extension, or else text."
    )
    output = click.option(
        "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file."
    )
    return form(output(command))


def emit(document: "Document", form: str | None, output: Path | None) -> None:
    from symbayes.export.formats import FORMATS

    if form is None and output and output.suffix and output.suffix.lower() not in _EXTENSIONS:
        raise SymbayesError(
            f"no format goes with '{output.suffix}'; use {', '.join(_EXTENSIONS)}, or give --format"
        )
    write(FORMATS[form or _EXTENSIONS.get(output.suffix.lower() if output else "", "text")](document), output)


def write(content: str | bytes, output: Path | None) -> None:
    """As UTF-8, to a file or to standard output."""
    data = content.encode() if isinstance(content, str) else content
    if output is None:
        return click.echo(data, nl=False)
    target = output.resolve()
    draft = (
        target
        if target.exists() and not target.is_file()
        else target.with_name(f".{target.name}.{os.getpid()}")
    )
    try:
        draft.write_bytes(data)
        if draft != target:
            draft.replace(target)
    except OSError as error:
        raise SymbayesError(f"cannot write {output}: {error.strerror}") from None
    finally:
        if draft != target and draft.exists():
            draft.unlink()
    return None
