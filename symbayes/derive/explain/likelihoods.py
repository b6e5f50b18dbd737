"""Where the likelihood column of a Bayes table comes from."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import sympy as sp

from symbayes.core.numbers import from_flint
from symbayes.derive.data import Counts, Draws, Value
from symbayes.derive.explain import parts
from symbayes.derive.factors import Factor
from symbayes.derive.state import Assignment, State
from symbayes.derive.variables import Variable
from symbayes.distributions.finite import Finite
from symbayes.distributions.univariate import Univariate
from symbayes.distributions.working import is_short, reduced
from symbayes.notation.display import Over, Times, applied, filled
from symbayes.working.steps import Chain, Step, listed

_FEW = 4  # hypotheses, or distinct draws, that are taken one at a time


def working(state: State, x: Any, factors: list[Factor]) -> Iterator[Step]:
    """`factors` are those of the data. Many hypotheses get one formula, and a few get their arithmetic."""
    head = "P" if all(factor.variable.discrete for factor in factors if factor.variable) else "p"
    if len(state.domains[x]) > _FEW:
        if factors and (formula := parts.product_of(factors)) is not None:
            region = [c.relation() for factor in factors for c in factor.cases[0].terms[0].region]
            reason = ("for ", *listed(region), ", and otherwise 0") if region else ""
            yield from Chain(applied(head, *state.given, given=[x])).equals(formula, "likelihood", reason)
        return
    for when in state.assignments([x]):
        if all(factor.at(when) and not any(term.region for term in factor.at(when)) for factor in factors):
            written = [part for factor in factors for part in _multiplied(state, factor, when)]
            product = Times(*written)
            if (len(written) > 1 or not all(part.is_Rational for part in written)) and is_short(product):
                subject = applied(head, *state.given, given=parts.conditions(when))
                yield from Chain(subject).equals(product, "likelihood").equals(reduced(product.doit()))


def _multiplied(state: State, factor: Factor, when: Assignment) -> list[Any]:
    """A factor as a product over the draws, if that is all that there is to it."""
    value = parts.formula(factor.at(when))
    draws = _draw_by_draw(state, factor.variable, when) if factor.variable else []
    is_whole = draws and is_short(Times(*draws)) and reduced(Times(*draws).doit() / value.doit()) == 1
    return draws if is_whole else [value]


def _draw_by_draw(state: State, variable: Variable, when: Assignment) -> list[Any]:
    values, orders = {**state.known, **when}, []
    match state.data[variable.symbol]:
        case Value(value=value):
            counts = {value: 1}
        case Draws(values=column, censored=censored) if not censored and len(set(column)) <= _FEW:
            counts = Counter(map(from_flint, column))
        case Counts(counts=counts) if len(counts) <= _FEW:
            above, *below = (
                sp.factorial(n, evaluate=False) for n in (sum(counts.values()), *counts.values())
            )
            orders = [Over(above, Times(*below))] * bool(below[1:])
        case _:
            return []
    laws = [b.law for b in variable.branches if all(values.get(s) == v for s, v in b.when.items())]
    law = laws[0].xreplace(values) if len(laws) == 1 else None
    if not isinstance(law, Finite) and not (isinstance(law, Univariate) and law.parameters):
        return []
    each = [(_chance(law, value), count) for value, count in counts.items() if count != 0]
    return [*orders, *(p if count == 1 else sp.Pow(p, count, evaluate=False) for p, count in each)]


def _chance(law: Any, value: Any) -> Any:
    if table := getattr(law, "table", None):
        return table.get(value, sp.S.Zero)
    x, letters = sp.Dummy("x"), [sp.Dummy(p.name, **p.domain.assumptions) for p in law.parameters]
    return filled(
        type(law).unchecked(*letters).density(x), {x: value, **dict(zip(letters, law.args, strict=False))}
    )
