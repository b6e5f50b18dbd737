"""`symbayes check`"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from symbayes.cli.options import output_options
from symbayes.cli.output import Output
from symbayes.core.errors import SymbayesError


def rounding_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds `digits` and `exact`."""
    digits = click.option(
        "--digits",
        type=click.IntRange(min=1),
        help="Significant digits that a rounded answer needs. Default: 2.",
    )
    return digits(click.option("--exact", is_flag=True, help="Accept no rounded answer.")(command))


class _TakesNegatives(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """An answer such as -1/2 or -q is no option; a space in front tells click so."""
        options = {name for option in self.get_params(ctx) for name in option.opts}

        def is_value(word: str) -> bool:
            return word.startswith("-") and not word.startswith("--") and word not in options

        return super().parse_args(ctx, [f" {word}" if is_value(word) else word for word in args])


@click.command(cls=_TakesNegatives, short_help="Check an answer, and name the mistake.")
@click.argument("expected")
@click.argument("answer")
@click.option(
    "--question", metavar="NAME", help="Which question, if EXPECTED is a problem file with several."
)
@rounding_options
@click.option(
    "--convention", multiple=True, metavar="TOPIC=CHOICE", help="For a given value, such as normal=sd."
)
@output_options()
def check(
    expected: str,
    answer: str,
    question: str | None,
    digits: int | None,
    exact: bool,
    convention: tuple[str, ...],
    output: Output,
) -> None:
    """Check an ANSWER against an EXPECTED value, or against a question of a problem file.

    Exits with 0 if the answer is accepted, and 1 if it is not.

    \b
    Examples:
      symbayes check "7/12" "58.3%"
      symbayes check homework.toml --question b "3/4"
    """
    from symbayes.check import checking
    from symbayes.export import verdict
    from symbayes.export.records import dumped
    from symbayes.files.arguments import conventions_from
    from symbayes.working.text import wrapped

    key = _key(expected.strip(), question, bool(convention))
    found = checking.check(
        key, answer.strip(), digits=digits, exact=exact, conventions=conventions_from(convention)
    )
    output.spare(None if isinstance(key, str) else Path(expected))
    own = {"text": lambda: wrapped(found.feedback) + "\n", "json": lambda: dumped(found.as_dict())}
    output.deliver(lambda: verdict.document(found, answer.strip()), own)
    if not found:
        raise click.exceptions.Exit(1)


def _key(expected: str, question: str | None, has_conventions: bool) -> Any:
    if not expected.lower().endswith(".toml"):
        if question is not None:
            raise SymbayesError("--question goes with a problem file, whose name ends in .toml")
        return expected
    if has_conventions:
        raise SymbayesError("a problem file states its own conventions, under [conventions]")
    from symbayes.files.problem import Problem

    problem = Problem.load(expected)
    if question is None and len(problem.questions) != 1:
        raise SymbayesError(
            f"say which question with --question; the choices are {', '.join(problem.questions)}"
        )
    return problem.answer(question or next(iter(problem.questions)))
