"""Which way the least loss is found, and the ways that suit any distribution."""

from collections.abc import Iterator
from dataclasses import replace
from math import prod
from typing import Any

import sympy as sp

from symbayes.algebra.extrema import greatest
from symbayes.core.errors import IntractableError
from symbayes.derive.classes.choice import Choice, Feature, Independent, has_range
from symbayes.derive.classes.regions import region_table, regions, within
from symbayes.derive.classes.risk import gaussians
from symbayes.derive.classes.risk.cases import MOST_CASES, Case, cases_of, joint
from symbayes.derive.classes.risk.counts import Counts
from symbayes.derive.classes.risk.found import Found, numerically
from symbayes.derive.classes.risk.summaries import summary
from symbayes.derive.classes.showing import rounded
from symbayes.distributions.elimination import finished
from symbayes.notation.display import Times, applied, shortened
from symbayes.working.steps import Chain, Step, Table, Words, words

_SHOWN = 16  # cases


def least_loss(choice: Choice) -> Found:
    laws, weights = choice.gaussians, choice.weights
    if laws and weights and len(laws) == 2 and choice.rule.shares_covariance([0, 1]):
        return gaussians.by_distance(choice, laws, weights)
    if all(own == choice.laws[0] for own in choice.laws):
        least = finished(_best(choice, [1] * len(choice.labels))[1])
        return least, lambda chain: iter(chain.concludes(least, "same-law", "the classes have one law"))
    few = {feature: cases for feature in choice.features if (cases := cases_of(choice, feature))}
    is_small = prod(map(len, few.values())) <= MOST_CASES
    if is_small and len(few) == len(choice.features):
        return _by_cases(choice, list(few.values()))
    if len(choice.symbols) == 1:
        return _by_regions(choice)
    if found := summary(choice):
        smaller, reason = found
        result, working = least_loss(smaller)
        return result, lambda chain: iter([reason, smaller.table(), *working(chain)])
    if laws and weights:
        return gaussians.by_integration(choice, laws, weights)
    if all(law.discrete and has_range(law) for own in choice.laws for law in own.laws.values()):
        return _by_summing(choice)
    if few and is_small:
        return _case_by_case(choice, few)
    raise IntractableError(
        "these losses make boundaries that are no conics; give one loss for missing each class"
        if laws
        else "the Bayes error is out of reach for several features of these kinds; ask about one at a time"
    )


def _best(choice: Choice, chances: list[Any]) -> tuple[Any, Any]:
    """The best class where the features have these chances, and the loss that it leaves."""
    best = greatest((j, -choice.cost(j, chances)) for j in range(len(chances)))[0]
    return choice.labels[best], choice.cost(best, chances)


def _by_cases(choice: Choice, columns: list[list[Case]]) -> Found:
    rows = [(*shown, *choice.joint(chances), *_best(choice, chances)) for shown, chances in joint(columns)]
    header = (*(feature.shown for feature in choice.features), *choice.labels, "choice")
    reason = ("Prior × likelihood for each class, the best choice, and the expected loss that it leaves:",)
    return _added_up(reason, header, rows)


def _case_by_case(choice: Choice, few: dict[Feature, list[Case]]) -> Found:
    """In each case of some features, what is left is a choice from the others, with new priors."""
    rest, rows = choice.without(list(few)), []
    for shown, chances in joint(list(few.values())):
        given = replace(rest, priors=rest.joint(chances))
        possible = [k for k, chance in enumerate(chances) if chance != 0]
        if len(possible) < 2:
            loss = _best(choice, chances)[1]
        else:
            loss = least_loss(given.among(possible) if choice.weights else given)[0]
        rows.append((*shown, *given.priors, loss))
    reason = words("Prior × likelihood in each case, and the least loss that {} then leaves:", rest.x)
    return _added_up(reason, (*(feature.shown for feature in few), *choice.labels), rows)


def _added_up(reason: Words, header: tuple[Any, ...], rows: list[tuple[Any, ...]]) -> Found:
    result = finished(sp.Add(*(row[-1] for row in rows)))

    def working(chain: Chain) -> Iterator[Step]:
        shown = shortened(rows, _SHOWN, gap=None)
        cells = ((*row[:-1], _briefly(row[-1])) if row else ("…",) * len(rows[0]) for row in shown)
        yield Table("cases", reason, (*header, "loss"), tuple(cells))
        yield from chain.concludes(result, "total", "the sum of the last column")

    return result, working


def _briefly(loss: Any) -> Any:
    return loss if loss.is_Rational else rounded(loss)


def _by_summing(choice: Choice) -> Found:
    def described(law: Any, x: Any) -> Any:
        return sp.Tuple(sp.Lambda(x, Independent({x: law}).density()), *law.support())

    laws = sp.Tuple(*(sp.Tuple(*(described(own.laws[x], x) for own in choice.laws)) for x in choice.symbols))
    value = Counts(sp.ImmutableMatrix(sp.diag(*choice.priors) * choice.losses), laws)
    if value.free_symbols or laws.has(-sp.oo):
        raise IntractableError("with several counts, this needs numbers for the parameters")
    return numerically(value, "by a certified sum")


def _by_regions(choice: Choice) -> Found:
    (x,), found = choice.symbols, regions(choice, range(len(choice.labels)))
    losses = [
        (choice.losses[k, best] * choice.priors[k], k, low, high)
        for low, high, best in found
        for k in range(len(choice.labels))
    ]
    masses = [
        (w, k, low, high, choice.laws[k].laws[x].mass_between(low, high))
        for w, k, low, high in losses
        if w != 0
    ]
    masses = [row for row in masses if row[-1] != 0]
    result = finished(sp.Add(*(row[0] * row[-1] for row in masses)))

    def working(chain: Chain) -> Iterator[Step]:
        yield region_table(choice, found, choice.labels)
        for weight, k, low, high, mass in masses:
            chance = applied(
                "P", within(choice, low, high), given=[sp.Eq(choice.c, choice.labels[k], evaluate=False)]
            )
            yield from Chain(Times(weight, chance)).concludes(finished(weight * mass), "miss")
        yield from chain.concludes(result, "total", "the sum of these")

    return result, working
