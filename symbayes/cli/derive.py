"""`symbayes derive`"""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from symbayes.cli import streams
from symbayes.cli.options import output_options
from symbayes.cli.output import Output
from symbayes.core.errors import NothingToPlotError, SymbayesError

if TYPE_CHECKING:
    from symbayes.files.problem import Problem


@click.command(short_help="Solve problems, with the working shown.")
@click.argument("problem", nargs=-1, required=True)
@click.option(
    "-a",
    "--ask",
    multiple=True,
    metavar="QUESTION",
    help="Ask this instead of the file's questions. Repeatable.",
)
@click.option(
    "--convention", multiple=True, metavar="TOPIC=CHOICE", help="For model lines, such as normal=sd."
)
@click.option("--sequential", is_flag=True, help="Show posteriors draw by draw.")
@click.option(
    "--check",
    is_flag=True,
    help="Recompute each result by quadrature or enumeration. Exits with 1 if one differs.",
)
@click.option(
    "-s",
    "--sheet",
    type=click.Choice(["questions", "key", "solutions"], case_sensitive=False),
    default="solutions",
    help="A question sheet, an answer key, or (the default) full solutions.",
)
@click.option(
    "--digits",
    type=click.IntRange(6, 1000),
    default=6,
    metavar="N",
    help="Significant digits of decimals. Default: 6.",
)
@click.option("--title", help="A title for the whole document.")
@output_options(plots="Draw prior, likelihood, posterior and predictive.")
def derive(problem: tuple[str, ...], output: Output, **options: Any) -> None:
    """Solve one or more PROBLEM files, or a problem given as model lines and data.

    \b
    Examples:
      symbayes derive homework.toml --plot -o solution.pdf
      symbayes derive one.toml two.toml --sheet questions -o week3.pdf
      symbayes derive "p ~ Beta(1,1)" "z ~ Binomial(5,p)" "z = 4" -a "E[p]"
    """
    solve(problem, output, **options)


def solve(
    problem: Sequence[str],
    output: Output,
    ask: Sequence[str] = (),
    convention: Sequence[str] = (),
    sequential: bool = False,
    check: bool = False,
    sheet: str = "solutions",
    digits: int = 6,
    title: str | None = None,
) -> None:
    from symbayes.export import sheets
    from symbayes.files.arguments import problems_from
    from symbayes.working.digits import showing_digits

    if sheet == "questions" and (check or output.plot):
        raise SymbayesError("--check and --plot would give answers away on a question sheet")
    problems, documents, disagrees = problems_from(problem, ask, convention), [], False
    undrawn: list[NothingToPlotError] = []
    output.spare(*(Path(name) for name in problem if name.lower().endswith(".toml")))
    with showing_digits(max(digits, sheets.digits_for(problems))):
        for number, each in enumerate(problems, 1):
            answers = _solved(each, sequential)
            checks = _recomputed(answers) if check else {}
            disagrees |= any(found.agrees is False for found in checks.values())
            document, draw = sheets.SHEETS[sheet](each, answers, checks), partial(_plot, each, answers)
            try:
                document = output.pictured(document, draw, number * (len(problems) > 1))
            except NothingToPlotError as error:
                undrawn.append(error)
                if len(undrawn) == len(problems):
                    raise
                streams.say(f"Problem {number}: {error}")
            documents.append(document)
        output.deliver(lambda: sheets.collected(documents, title))
    if disagrees:
        raise click.exceptions.Exit(1)


def _solved(problem: "Problem", sequentially: bool) -> dict[str, Any]:
    streams.working_on("reading the data")
    answers = {}
    for name in problem.questions:
        streams.working_on(f"solving ({name})")
        answers[name] = problem.answer(name, sequentially)
    return answers


def _recomputed(answers: Mapping[str, Any]) -> dict[str, Any]:
    from symbayes.derive.recompute import recompute

    streams.working_on("recomputing the results")
    return {name: recompute(derivation) for name, derivation in answers.items()}


def _plot(problem: "Problem", answers: Mapping[str, Any]) -> Any:
    from symbayes.export.beliefs import plot

    return plot(problem, answers)
