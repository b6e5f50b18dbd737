"""`symbayes grade`"""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from symbayes.cli.check import rounding_options
from symbayes.cli.output import write
from symbayes.core.errors import SymbayesError

if TYPE_CHECKING:
    from symbayes.check.grading import Grades

_EXTENSIONS = {".csv": "csv", ".json": "json", ".html": "html"}
_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("problem", type=click.Path(path_type=Path))
@click.argument("submissions", type=click.Path(path_type=Path))
@click.option(
    "-f",
    "--format",
    "form",
    type=click.Choice(["text", "csv", "json", "html", "gradescope", "review"], case_sensitive=False),
    help="Default: by the output's extension, or else text. review is the sheet for --overrides.",
)
@click.option("-o", "--output", type=_FILE, help="Write to this file.")
@rounding_options
@click.option(
    "--carry-forward",
    type=click.FloatRange(0, 1),
    default=0,
    metavar="SHARE",
    help="The share of its points for an answer that follows rightly from an earlier error.",
)
@click.option("--proofread", is_flag=True, help="Add the slips in each student's working to their feedback.")
@click.option("--overrides", type=_FILE, help="A table of points that a person has set.")
@click.option(
    "--feedback", type=click.Path(file_okay=False, path_type=Path), help="Write a file for each student here."
)
@click.option(
    "-j", "--jobs", type=click.IntRange(min=1), help="Processes to use. Default: all cores, if that pays."
)
def grade(
    problem: Path,
    submissions: Path,
    form: str | None,
    output: Path | None,
    feedback: Path | None,
    **options: Any,
) -> None:
    """Grade SUBMISSIONS, which are a table of answers or a folder of files, against a PROBLEM file.

    \b
    Examples:
      symbayes grade homework.toml answers.csv
      symbayes grade homework.toml submissions/ --carry-forward 0.5 -o grades.html
    """
    from symbayes.check import grading
    from symbayes.export.grades import FORMATS

    form = form or _EXTENSIONS.get(output.suffix.lower() if output else "", "text")
    inputs = [
        problem,
        submissions,
        *([options["overrides"]] if options["overrides"] and form != "review" else []),
    ]
    if output and output.resolve() in [path.resolve() for path in inputs]:
        raise SymbayesError(f"{output} is an input; write the grades to another file")
    grades = grading.grade(problem, submissions, progress=_show_progress, **options)
    content = FORMATS[form](grades)
    if feedback:
        _write_feedback(grades, feedback)
    write(content, output)
    click.echo(f"Graded {len(grades.students)}; {len(grades.review)} for a person to look at.", err=True)


def _show_progress(done: int, total: int) -> None:
    """One line that is rewritten on a terminal, and a line for each tenth in a log."""
    if sys.stderr.isatty():
        click.echo(f"\r{done} of {total} graded" if done < total else f"\r{' ' * 30}\r", err=True, nl=False)
    elif total >= 100 and done % (total // 10) == 0:
        click.echo(f"{done} of {total} graded", err=True)


def _write_feedback(grades: "Grades", folder: Path) -> None:
    from symbayes.export.grades import feedback

    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SymbayesError(f"cannot make {folder}: {error.strerror}") from None
    taken: set[str] = set()
    for student in grades.students:
        stem = re.sub(r"[^\w@.-]+", "_", student.name).strip("._-")[:60] or "student"
        names = (f"{stem}-{count}" if count > 1 else stem for count in range(1, len(grades.students) + 2))
        name = next(name for name in names if name.casefold() not in taken)
        taken.add(name.casefold())
        write(feedback(student, grades), folder / f"{name}.txt")
