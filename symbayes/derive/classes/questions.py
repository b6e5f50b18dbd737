"""The three questions about classes: `discriminant`, `boundary` and `bayes_error`."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import sympy as sp

from symbayes.core.errors import IntractableError
from symbayes.derive.answers import Answer, derivation
from symbayes.derive.classes.boundary import Boundary, unnamed
from symbayes.derive.classes.choice import Choice, choice_in, has_range
from symbayes.derive.classes.regions import regions
from symbayes.derive.classes.risk.least import least_loss
from symbayes.derive.classes.showing import as_sum
from symbayes.derive.classes.theory import delta
from symbayes.derive.state import State
from symbayes.notation.display import Verbatim, applied
from symbayes.working.steps import Chain, Step, note, words

_POINTS = {0: "empty", 1: "point", 2: "two points"}
_NO_LOGARITHM = note(
    "expected-loss",
    "The loss from missing a class depends on which other is chosen, so a discriminant is minus the "
    "expected loss of a choice: the sum over the true classes of loss × prior × density.",
)


@derivation
def _setting(state: State, c: Any, features: Sequence[Any], losses: Any) -> Answer:
    """The result is the Choice."""
    choice = choice_in(state, c, features, losses)
    return Answer((), choice, lambda: [*choice.steps(), *[_NO_LOGARITHM] * (not choice.weights)])


@derivation
def discriminant(state: State, c: Any, label: Any, features: Sequence[Any], losses: Any = None) -> Answer:
    setting = _setting(state, c, features, losses)
    choice: Choice = setting.result
    k = choice.index(label)
    found = choice.rule.discriminant(k)
    if not choice.weights:
        result = -choice.cost(k, [own.density() for own in choice.laws])
        chain = Chain(delta(choice.rule.marks[k], choice.x)).equals(result, "expected-loss")
        return Answer(found.title, result, lambda: [*choice.rule.numbering([k]), *chain], [setting])
    result, outside = found.result, []
    if (support := _own_support(choice, k)) is not sp.true:
        result = sp.Piecewise((result, support), (-sp.oo, True))
        outside = [note("support", "That holds where {}. Elsewhere the class is impossible.", support)]
    return Answer(found.title, result, lambda: [*found.own_steps, *outside], [setting, *found.uses])


def _own_support(choice: Choice, k: int) -> Any:
    """The conditions on the features under which class k is possible, where the classes differ in that."""
    conditions = []
    for x, law in choice.laws[k].laws.items():
        is_ranged = all(has_range(own.laws[x]) for own in choice.laws)
        if is_ranged and len({own.laws[x].support() for own in choice.laws}) > 1:
            low, high = law.support()
            conditions += [sp.Ge(x, low, evaluate=False)] * (low != -sp.oo)
            conditions += [sp.Le(x, high, evaluate=False)] * (high != sp.oo)
    return sp.And(*conditions)


@derivation
def boundary(
    state: State, c: Any, first: Any, second: Any, features: Sequence[Any], losses: Any = None
) -> Answer:
    setting = _setting(state, c, features, losses)
    choice: Choice = setting.result
    a, b = choice.index(first), choice.index(second)
    title = choice.rule.boundary_title(a, b)
    is_on_a_line = len(choice.symbols) == 1 and not choice.features[0].is_discrete
    is_bounded = any(_own_support(choice, k) is not sp.true for k in range(len(choice.labels)))
    if choice.weights and (choice.gaussians or not (is_on_a_line or is_bounded)):
        found = choice.rule.boundary(a, b)
        return Answer(found.title, found.result, lambda: found.own_steps, [setting, *found.uses])
    if is_bounded and not is_on_a_line:
        raise IntractableError(
            "the classes allow different values of the features; ask for the discriminants"
        )
    densities = [own.density() for own in choice.laws]
    function = choice.cost(b, densities) - choice.cost(a, densities)
    function = as_sum(choice.rule.difference(a, b)) if choice.weights else function
    if is_on_a_line:
        points = [after.low for _, after in pairwise(regions(choice, [a, b]))]
        result = Boundary(function, choice.symbols, _POINTS.get(len(points), f"{len(points)} points"), points)
    else:
        result = Boundary(function, choice.symbols, unnamed(len(choice.symbols)))

    def working() -> Iterator[Step]:
        yield from choice.rule.numbering([a, b])
        yield from choice.rule.gap(a, b).equals(function, "substitute", "where both classes are possible")
        yield from choice.rule.outcome(a, b, result)

    return Answer(
        title, result, working, [setting, *(choice.rule.reasoning([a, b]) if choice.weights else ())]
    )


@derivation
def bayes_error(state: State, c: Any, features: Sequence[Any], losses: Any = None) -> Answer:
    setting = _setting(state, c, features, losses)
    choice: Choice = setting.result
    result, working = least_loss(choice)
    subject = Verbatim("risk") if choice.has_losses else applied("P", "error")
    title = words(f"The Bayes {'risk' if choice.has_losses else 'error'} for {{}} from {{}}", c, choice.x)
    general = (
        choice.rule.reasoning(to_boundary=len(choice.labels) == 2)
        if choice.weights and choice.gaussians
        else []
    )
    return Answer(title, result, lambda: working(Chain(subject)), [setting, *general])
