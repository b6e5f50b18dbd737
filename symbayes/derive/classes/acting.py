"""The best of finitely many actions as a function of the features, when the loss turns on a class."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any

import sympy as sp

from symbayes.algebra.signs import holds, positive
from symbayes.core.errors import IntractableError
from symbayes.derive.answers import Answer
from symbayes.derive.classes.choice import Choice
from symbayes.derive.classes.regions import Region, advantage, region_table, regions
from symbayes.derive.explain.losses import Losses, loss_matrix
from symbayes.notation.display import Across, Beside, Between, applied
from symbayes.working.steps import Chain, Step, note

_MOST_PAIRS = 6  # of actions that the working compares


def best_choice(choice: Choice, losses: Losses) -> Answer:
    choice, actions = _with_losses(choice, losses)
    pairs, found = list(combinations(range(len(actions)), 2)), _regions(choice, len(actions))
    rule = _along_a_line(choice, actions, found) if found else _first_best(choice, actions)

    def working() -> Iterator[Step]:
        yield choice.table()
        yield from _expected_loss(choice)
        for a, b in pairs if len(pairs) <= _MOST_PAIRS and _has_one_support(choice) else ():
            if (gap := _advantage(choice, a, b)).has(*choice.symbols):
                where = Between(gap, ">", 0)
                yield note("compare", "Choosing {} beats {} where {}.", actions[a], actions[b], where)
        if found:
            yield region_table(choice, found, actions)

    return Answer((), rule, working)


def _expected_loss(choice: Choice) -> Iterator[Step]:
    c, x = choice.c, choice.x
    a = sp.Symbol("d" if "a" in map(str, (c, *choice.symbols)) else "a")
    loss, chain = applied("L", c, a), Chain(applied("rho", a), [a])
    mean = Across("sum", Beside(loss, applied("P", c, given=[x])), c)
    joint = Across("sum", Beside(loss, applied("P", c), applied("p", x, given=[c])), c)
    chain.equals(mean, "expected-loss", "the expected posterior loss")
    yield from chain.then("∝", joint, "bayes-rule", "Bayes' rule")
    yield note("minimise", "The best choice makes this least. Where two tie, either will do.")


def _regions(choice: Choice, count: int) -> list[Region]:
    """None for several features, or where symbols leave the order of the ends open. Inequalities do then."""
    try:
        return regions(choice, range(count)) if len(choice.symbols) == 1 else []
    except IntractableError:
        if _has_one_support(choice):
            return []
        raise


def _along_a_line(choice: Choice, actions: list[Any], found: list[Region]) -> Any:
    (x,), below = choice.symbols, sp.Le if choice.features[0].is_discrete else sp.Lt
    pieces = ((actions[best], below(x, high, evaluate=False)) for _, high, best in found[:-1])
    return sp.Piecewise(*pieces, (actions[found[-1].best], True))


def _first_best(choice: Choice, actions: list[Any]) -> Any:
    """The first action that no later one beats."""
    if not _has_one_support(choice):
        raise IntractableError("the classes allow different values of the features; ask about one at a time")

    def at_least_as_good(a: int, b: int) -> Any:
        constant, rest = _advantage(choice, a, b).as_independent(*choice.symbols, as_Add=True)
        if rest.could_extract_minus_sign():
            return sp.Le(-rest, constant, evaluate=False)
        return sp.Ge(rest, -constant, evaluate=rest == 0)

    wins = (
        sp.And(*(at_least_as_good(a, b) for b in range(a + 1, len(actions)))) for a in range(len(actions))
    )
    return sp.Piecewise(*zip(actions, wins, strict=True))


def _advantage(choice: Choice, a: int, b: int) -> Any:
    return advantage(choice, [own.density() for own in choice.laws], a, b)


def _has_one_support(choice: Choice) -> bool:
    """Whether each density is one formula, on a region that the classes share."""
    for feature in choice.features:
        laws = [own.laws[feature.symbol] for own in choice.laws]
        if len({term.region for law in laws for term in law.terms(feature.symbol)}) > 1:
            return False
    return not any(own.density().has(sp.Piecewise) or _has_zero_base(own.density()) for own in choice.laws)


def _has_zero_base(density: Any) -> bool:
    return any(power.base == 0 for power in density.atoms(sp.Pow))


def _with_losses(choice: Choice, losses: Losses) -> tuple[Choice, list[Any]]:
    """If each class has a best action of its own, choosing that action is choosing the class."""
    actions, matrix = [action for action, _ in losses], loss_matrix(choice.c, choice.labels, losses)
    own = [next((j for j in range(len(row)) if _is_least(j, row)), None) for row in matrix.tolist()]
    if len(own) == len(actions) and set(own) == set(range(len(actions))):
        return replace(choice, losses=matrix[:, own]), [actions[j] for j in own if j is not None]
    return replace(choice, losses=matrix, chooses_a_class=False), actions


def _is_least(j: int, row: list[Any]) -> bool:
    return all(holds(positive(other - row[j])) for other in row[:j] + row[j + 1 :])
