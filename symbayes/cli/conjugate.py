"""`symbayes conjugate`"""

import click

from symbayes.cli.options import output_options
from symbayes.cli.output import Output


@click.command(short_help="Find the conjugate prior of a likelihood.")
@click.argument("likelihood", nargs=-1, required=True)
@click.option(
    "-k", "--known", multiple=True, metavar="NAME", help="Treat this parameter as known. Repeatable."
)
@click.option("--convention", multiple=True, metavar="TOPIC=CHOICE", help="Such as normal=sd.")
@click.option("--proofs", is_flag=True, help="Add the general proofs of the update and the predictive.")
@output_options()
def conjugate(
    likelihood: tuple[str, ...],
    known: tuple[str, ...],
    convention: tuple[str, ...],
    proofs: bool,
    output: Output,
) -> None:
    """Find the conjugate prior of a LIKELIHOOD, with z(v), the update and the predictive.

    Every parameter is unknown, except counts and those named by --known. If further lines give some parameters
    a distribution, those are the unknowns, and the lines set their ranges and sizes.

    \b
    Examples:
      symbayes conjugate "x ~ Poisson(lambda)"
      symbayes conjugate "x ~ Normal(mu, precision = tau)" --known tau
      symbayes conjugate "x ~ Multinomial(n, p)" "p ~ Dirichlet(1, 1, 1)"
    """
    from symbayes.derive.families import conjugate as find
    from symbayes.export.document import Document, Part
    from symbayes.export.solution import setting
    from symbayes.files.arguments import conventions_from, model_from

    posterior = model_from(likelihood, conventions_from(convention)).observe()
    derivation = find(posterior, known)
    parts = {"family": Part(derivation)}
    if proofs:
        parts |= {
            "update": Part(derivation.result.update_proof()),
            "predictive": Part(derivation.result.predictive_proof()),
        }
    laws = [law for _, law in derivation.result.normaliser.laws or ()]
    preamble = [step for step in setting(posterior, laws) if step.rule != "assumptions"]
    output.deliver(lambda: Document("", preamble, parts, lettered=False))
