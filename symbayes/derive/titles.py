"""What a title must add so that it says the whole question."""

from symbayes.derive.draws import NextDraw
from symbayes.derive.source import Source
from symbayes.derive.state import State
from symbayes.notation.display import AsTyped, equation
from symbayes.working.steps import Words, listed


def provisos(source: Source, usual: State) -> Words:
    """How a question departs from `usual`: by a new draw's covariates, further conditions, or leaving out the data."""
    state = source.posterior.state
    draws = (
        draw for argument in source.arguments for draw in getattr(argument, "atoms", lambda _: ())(NextDraw)
    )
    covariates = sorted({AsTyped(equation(*pair)) for draw in draws for pair in draw.args[2]}, key=str)
    conditions = [AsTyped(condition) for condition in state.given if condition not in usual.given]
    return (
        *((" at ", *listed(covariates)) if covariates else ()),
        *((", given ", *listed(conditions)) if conditions else ()),
        *((", before the data",) if usual.data.keys() - state.data.keys() else ()),
    )
