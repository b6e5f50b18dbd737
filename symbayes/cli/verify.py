"""`symbayes verify`"""

from functools import partial
from pathlib import Path

import click

from symbayes.cli import streams
from symbayes.cli.options import output_options
from symbayes.cli.output import Output


@click.command(short_help="Proofread the mathematics in homework and notes.")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--problem", type=click.Path(path_type=Path), help="Also judge claims about this problem's model."
)
@click.option("--unchecked", is_flag=True, help="Say why each unchecked link was not checked.")
@output_options("github")
def verify(files: tuple[Path, ...], problem: Path | None, unchecked: bool, output: Output) -> None:
    """Proofread the mathematics in notebooks, Markdown and LaTeX FILES, or folders of them.

    Exits with 1 if it finds a slip, and with 2 if it cannot read one of the files.

    \b
    Examples:
      symbayes verify homework.ipynb
      symbayes verify notes/ -o report.html
    """
    from symbayes.check.proofread import documents
    from symbayes.export.proofreading import FORMATS, document

    streams.working_on("proofreading")
    report = documents.verify(*files, problem=problem)
    for _, error in report.unread:
        streams.say(f"error: {error}")
    output.spare(problem, *map(Path, report.files), *(file for file, _ in report.unread))
    own = {form: partial(write, report, unchecked) for form, write in FORMATS.items()}
    output.deliver(partial(document, report, unchecked), own)
    if report.unread or report.findings:
        raise click.exceptions.Exit(2 if report.unread else 1)
