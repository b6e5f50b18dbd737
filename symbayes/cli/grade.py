"""`symbayes grade`"""

import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from symbayes.cli import streams
from symbayes.cli.check import rounding_options
from symbayes.cli.options import FILE, output_options
from symbayes.cli.output import Output
from symbayes.core.errors import SymbayesError

if TYPE_CHECKING:
    from symbayes.check.grading import Grades


@click.command(short_help="Grade a class's answers.")
@click.argument("problem", type=click.Path(path_type=Path))
@click.argument("submissions", type=click.Path(path_type=Path))
@rounding_options
@click.option(
    "--carry-forward",
    type=click.FloatRange(0, 1),
    default=0,
    metavar="SHARE",
    help="The share of its points for an answer that follows rightly from an earlier error.",
)
@click.option("--proofread", is_flag=True, help="Add the slips in each student's working to their feedback.")
@click.option("--overrides", type=FILE, help="A table of points that a person has set.")
@click.option(
    "--feedback", type=click.Path(file_okay=False, path_type=Path), help="Write a file for each student here."
)
@click.option(
    "-j", "--jobs", type=click.IntRange(min=1), help="Processes to use. Default: all cores, if that pays."
)
@output_options("csv", "gradescope", "review")
def grade(problem: Path, submissions: Path, output: Output, feedback: Path | None, **options: Any) -> None:
    """Grade SUBMISSIONS, which are a table of answers or a folder of files, against a PROBLEM file.

    The format called review is the sheet that --overrides reads back.

    \b
    Examples:
      symbayes grade homework.toml answers.csv
      symbayes grade homework.toml folder/ --carry-forward 0.5 -o grades.html
    """
    from symbayes.check import grading
    from symbayes.export.grades import FORMATS, document

    if output.form == "review" and output.path and output.path.is_file() and output.path.stat().st_size:
        options["overrides"] = options["overrides"] or output.path  # so that its decisions are written again
        if not output.path.samefile(options["overrides"]):
            raise SymbayesError(f"{output.path} may hold decisions; remove it, or write to another file")
    streams.working_on("reading the submissions")
    progress = partial(streams.counting, what="graded")
    grades = grading.grade(
        problem, submissions, one_student=output.form == "gradescope", progress=progress, **options
    )
    output.spare(problem, submissions, options["overrides"] if output.form != "review" else None)
    if submissions.is_dir():
        output.spare(*(submissions / student.origin for student in grades.students))
    if feedback:
        _add_feedback(grades, feedback, output)
    output.deliver(
        partial(document, grades), {form: partial(write, grades) for form, write in FORMATS.items()}
    )
    streams.say(f"Graded {len(grades.students)}; {len(grades.review)} for a person to look at.")


def _add_feedback(grades: "Grades", folder: Path, output: Output) -> None:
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
        output.add(folder / f"{name}.txt", feedback(student, grades))
