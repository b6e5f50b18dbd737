"""The command line. Each command imports the mathematics only once it runs, so that help is instant."""

from typing import Any

import click

from symbayes.cli.check import check
from symbayes.cli.classify import classify, project
from symbayes.cli.conjugate import conjugate
from symbayes.cli.derive import derive
from symbayes.cli.examples import examples
from symbayes.cli.grade import grade
from symbayes.cli.verify import verify
from symbayes.core.errors import SymbayesError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SymbayesError as error:
            click.echo(f"error: {error}", err=True)
            ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="symbayes")
def main() -> None:
    """Exact Bayesian derivations, with the working shown.

    \b
    Example:
      symbayes derive "theta ~ Beta(1,1)" "z ~ Binomial(5,theta)" "z = 4"
    """


for command in (derive, conjugate, check, verify, grade, classify, project, examples):
    main.add_command(command)
