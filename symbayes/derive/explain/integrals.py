"""Working for the evidence, and for a mean that is one integral over another."""

from collections.abc import Iterator
from typing import Any

import sympy as sp

from symbayes.derive.explain import hypotheses, parts
from symbayes.derive.joint import Reduction
from symbayes.derive.state import State
from symbayes.distributions.elimination import Move
from symbayes.distributions.working import brief, is_short, reading, total_of
from symbayes.notation.display import Beside, Over, Times, applied
from symbayes.working.steps import Chain, Step, note


def evidence(state: State, reduction: Reduction, result: Any) -> Iterator[Step]:
    factors, subject = reduction.factors, applied("p", *state.given)
    unknowns = state.unknowns_in(symbol for factor in factors for symbol in factor.symbols)
    yield from parts.preamble(state, factors)
    chain = Chain(subject).equals(
        parts.over(parts.labels(state, factors), unknowns), "total-probability", "total probability"
    )
    moves = [move for _, log in reduction.integrals for move in log]
    if len(unknowns) == 1 and unknowns[0].symbol in state.domains:
        yield from hypotheses.evidence(state, chain, unknowns[0], factors, result)
        return
    if (written := parts.product_of(factors)) is not None:
        chain.equals(parts.over(written, unknowns), "substitute", "prior times likelihood")
    held = sp.Mul(*reduction.constants)
    if len(moves) == len(unknowns) == 1 and isinstance(moves[0], Move) and is_short(held):
        shape, total, _ = moves[0]
        constant = sp.Mul(*reduction.constants) / total.value
        chain.equals(_times(constant, total_of(shape)), "pull-constants", "take the constants outside")
        if total.rule == "kernel" and total.match:
            yield from chain.equals(
                _times(constant, total.value), "kernel", reading(total.match, shape.x)
            ).concludes(result)
            return
    yield from chain
    yield from parts.integrals(reduction)
    yield from hypotheses.eliminations(state, reduction)
    yield from Chain(subject).concludes(result)


def _times(constant: Any, value: Any) -> Any:
    return value if constant == 1 else Times(constant, value)


def ratio(
    state: State,
    subject: Any,
    above: Reduction,
    below: Reduction | None,
    values: tuple[Any, Any],
    result: Any,
) -> Iterator[Step]:
    *factors, weight = above.factors
    unknowns = state.unknowns_in(symbol for factor in above.factors for symbol in factor.symbols)
    joint = parts.labels(state, factors)
    quantity = subject.args[1][0]
    inside = (
        quantity
        if subject.args[0].name == "E"
        else weight.cases[0].terms[0].value
        if subject.args[0].name == "p" and not weight.cases[0].terms[0].region
        else applied("I", quantity)
    )
    top = parts.over(Beside(inside, *joint.args), unknowns)
    yield from parts.preamble(state, factors)
    yield from Chain(subject).equals(Over(top, parts.over(joint, unknowns)) if below else top, "expectation")
    if below:
        yield note("numerator", "Above the line:")
    yield from parts.integrals(above)
    if below:
        yield note("denominator", "Below the line:")
        yield from parts.integrals(below)
    chain, (top, bottom) = Chain(subject), values
    if is_short(top) and is_short(bottom):
        chain.equals(
            Over(brief(top), brief(bottom)) if bottom != 1 else top,
            "substitute",
            "common factors cancel" if below else "",
        )
    yield from chain.concludes(result)
