"""`symbayes derive`"""

from pathlib import Path

import click

from symbayes.cli.output import emit, output_options


@click.command()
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
@output_options
def derive(
    problem: tuple[str, ...],
    ask: tuple[str, ...],
    convention: tuple[str, ...],
    sequential: bool,
    check: bool,
    form: str | None,
    output: Path | None,
) -> None:
    """Solve a PROBLEM file, or one given as model lines and data.

    \b
    Examples:
      symbayes derive homework.toml -o solution.tex
      symbayes derive "theta ~ Beta(1,1)" "z ~ Binomial(5,theta)" "z = 4" -a "E[theta]"
    """
    from symbayes.export.solution import solution
    from symbayes.files.arguments import problem_from

    loaded = problem_from(problem, ask, convention)
    answers, checks = loaded.solve(sequential), {}
    if check:
        from symbayes.derive.recompute import recompute

        checks = {name: recompute(derivation) for name, derivation in answers.items()}
    emit(solution(loaded, answers, checks), form, output)
    if any(found.agrees is False for found in checks.values()):
        raise click.exceptions.Exit(1)
