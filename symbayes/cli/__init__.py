"""The command line. Each command imports the mathematics only once it runs, so that help is instant."""

import gc
import os
from typing import Any

import click

from symbayes.cli import streams
from symbayes.cli.check import check
from symbayes.cli.classify import classify, project
from symbayes.cli.conjugate import conjugate
from symbayes.cli.derive import derive
from symbayes.cli.examples import examples
from symbayes.cli.grade import grade
from symbayes.cli.options import with_bare_plot
from symbayes.cli.verify import verify
from symbayes.core.errors import SymbayesError

_UNUSABLE, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141  # the last two as a shell reports those signals


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, with_bare_plot(args))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with streams.showing_progress():
                return super().invoke(ctx)
        except (SymbayesError, MemoryError) as error:
            streams.say(f"error: {str(error) or 'there is not enough memory for this'}")
            ctx.exit(_UNUSABLE)
        except KeyboardInterrupt:
            streams.say("Interrupted.")
            ctx.exit(_INTERRUPTED)
        except BrokenPipeError:
            ctx.exit(_PIPE_CLOSED)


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


def program() -> None:
    """`main` as a process of its own, which is too short to gain from frequent collections or BLAS's threads."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(400_000)
    try:
        main(prog_name="symbayes")
    finally:
        gc.freeze()  # nor need Python sweep SymPy up on its way out
