"""`symbayes verify`"""

import gc
from pathlib import Path

import click

from symbayes.cli.output import write

_EXTENSIONS = {".json": "json", ".html": "html", ".htm": "html"}


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--problem", type=click.Path(path_type=Path), help="Also judge claims about this problem's model."
)
@click.option("--unchecked", is_flag=True, help="Say why each unchecked link was not checked.")
@click.option(
    "-f",
    "--format",
    "form",
    type=click.Choice(["text", "json", "github", "html"], case_sensitive=False),
    help="Default: by the output's extension, or else text.",
)
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
def verify(
    files: tuple[Path, ...], problem: Path | None, unchecked: bool, form: str | None, output: Path | None
) -> None:
    """Proofread the mathematics in notebooks, Markdown and LaTeX FILES, or folders of them.

    Exits with 1 if it finds a slip.

    \b
    Examples:
      symbayes verify homework.ipynb
      symbayes verify notes/ -o report.html
    """
    gc.set_threshold(200_000)  # collecting garbage would take a fifth of a short run
    from symbayes.check.proofread import documents
    from symbayes.export.proofreading import FORMATS

    report = documents.verify(*files, problem=problem)
    if output and output.resolve() in {Path(file).resolve() for file in report.files}:
        raise click.UsageError(f"{output} is being proofread, and the report would overwrite it")
    form = form or _EXTENSIONS.get(output.suffix.lower() if output else "", "text")
    write(FORMATS[form](report, unchecked), output)
    gc.freeze()  # nor need Python sweep SymPy up on its way out
    if report.findings:
        raise click.exceptions.Exit(1)
