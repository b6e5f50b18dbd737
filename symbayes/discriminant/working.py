"""A fitted classifier in SymPy's terms, and the working for its estimates and for one point."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any

import sympy as sp
from flint import fmpq, fmpq_mat

from symbayes.algebra.special import Power
from symbayes.core.labels import Label
from symbayes.core.numbers import from_flint
from symbayes.derive.classes import theory
from symbayes.derive.classes.rule import Candidate, Gaussian, Rule
from symbayes.derive.classes.showing import number_tables
from symbayes.discriminant.enclosed import Enclosed
from symbayes.discriminant.fit import Fit
from symbayes.notation.display import (
    Across,
    AsTyped,
    Beside,
    Braced,
    Exp,
    Keyed,
    Over,
    Plus,
    applied,
    equation,
    shortened,
)
from symbayes.notation.plain import Plain
from symbayes.working.derivation import Derivation
from symbayes.working.steps import Chain, Note, Step, listed, note, words

C = sp.Symbol("c")
_PRIORS = {"frequencies": "the class frequencies", "equal": "equal"}
_MOST_ROWS = 16
_WIDEST = 5  # features for which covariances are shown


class Posterior(dict[Any, Any]):
    """The exact probability of each class."""

    def notation(self) -> Any:
        return Braced(*(Keyed(Label(str(label)), value) for label, value in self.items()))


def as_matrix(matrix: fmpq_mat) -> sp.ImmutableMatrix:
    return sp.ImmutableMatrix(matrix.nrows(), matrix.ncols(), list(map(from_flint, matrix.entries())))


def features(fit: Fit) -> tuple[Any, ...]:
    """x₁, x₂, …, numbered as the columns were given."""
    return tuple(sp.Symbol(f"x_{j + 1}", real=True) for j in fit.kept)


def rule_of(fit: Fit) -> Rule:
    covariances = {spread: as_matrix(spread.covariance) for spread in set(fit.spreads)}
    candidates = (
        Candidate(Label(str(label)), from_flint(prior), Gaussian(as_matrix(mean), covariances[spread]))
        for label, prior, mean, spread in zip(fit.labels, fit.priors, fit.means, fit.spreads, strict=True)
    )
    return Rule(C, theory.X, features(fit), tuple(candidates))


def settings(fit: Fit) -> Iterator[Step]:
    """What every result rests on: the divisor, the priors, and the columns."""
    method = fit.method
    if method.is_pooled:
        divisor = method.divisor_words(fit.overall.count, len(fit.labels))
        spread = f"The classes share one covariance, their pooled scatter over the divisor {divisor}."
    else:
        divisor = "its number of rows" + " less 1" * (method.estimator == "unbiased")
        spread = f"Each class has its own covariance, whose divisor is {divisor}."
    source = "as given" if isinstance(method.priors, tuple) else _PRIORS[method.priors]
    priors = [f"{prior} for {label}" for label, prior in zip(fit.labels, fit.priors, strict=True)]
    yield Note("settings", (f"{spread} The priors are {source}: ", *listed(shortened(priors, 12, "…")), "."))


def dropped(fit: Fit) -> Iterator[Step]:
    for relation in fit.dropped:
        found = relation.equation(fit.all_names, fit.overall)
        yield note("dropped", "{} is dropped, because {} in every row.", fit.all_names[relation.index], found)


def legend(fit: Fit) -> Iterator[Step]:
    if any(name != f"x{j + 1}" for j, name in zip(fit.kept, fit.names, strict=True)):
        pairs = shortened(list(zip(features(fit), fit.names, strict=True)), _MOST_ROWS, gap=None)
        template = ", ".join("{} is {}" if pair else "…" for pair in pairs)
        yield note("features", f"Here {template}.", *(part for pair in pairs for part in pair or ()))


def estimated(fit: Fit) -> Derivation:
    """The result has the mean of each class as a row."""
    means = sp.ImmutableMatrix([as_matrix(own.mean).T for own in fit.all_moments])
    return Derivation(("Estimates",), means, lambda: _estimates(fit))


def _estimates(fit: Fit) -> Iterator[Step]:
    x, labels = features(fit), list(map(str, fit.labels))
    rows = [
        ["rows", *map(str, fit.counts)],
        *([x[j], *(mean[j, 0] for mean in fit.means)] for j in range(len(x))),
    ]
    yield from number_tables("means", words("The means {} of the classes:", theory.MU), ["", *labels], rows)
    if len(x) > _WIDEST:
        return
    for label, spread in list(zip(labels, fit.spreads, strict=True))[: 1 if fit.method.is_pooled else None]:
        sigma = theory.SIGMA if fit.method.is_pooled else theory.SIGMA_K
        gap = Plus(theory.X, -theory.MU)
        scatter = Across("sum", theory.Product(gap, theory.Transposed(gap)), theory.X)
        over = "all rows" if fit.method.is_pooled else f"the rows of {label}"
        reason = words(
            "The covariance {}, summed over {}:", equation(sigma, Over(scatter, spread.divisor)), over
        )
        rows = [[name, *row] for name, row in zip(x, spread.covariance.tolist(), strict=True)]
        yield from number_tables("covariance", reason, ["", *x], rows)


def exact_posterior(fit: Fit, row: Sequence[fmpq]) -> Posterior:
    """The probabilities, known by their digits, which is far quicker than a formula."""
    posterior = cache(partial(fit.posterior, row))
    return Posterior(
        {label: Enclosed(lambda bits, k=k: posterior(bits)[k]) for k, label in enumerate(fit.labels)}
    )


def _in_closed_form(fit: Fit, distances: list[fmpq]) -> Posterior:
    near = min(range(len(distances)), key=distances.__getitem__)
    weights = [
        _root(height / fit.heights[near]) * sp.exp(from_flint((distances[near] - distance) / 2))
        for height, distance in zip(fit.heights, distances, strict=True)
    ]
    total = sp.Add(*weights)
    return Posterior({label: w / total for label, w in zip(fit.labels, weights, strict=True)})


def _root(value: fmpq) -> Any:
    """SymPy would try to factor a long number under a square root."""
    if value.p.is_square() and value.q.is_square():
        return from_flint(fmpq(value.p.isqrt(), value.q.isqrt()))
    return sp.sqrt(from_flint(value)) if value.height_bits() < 64 else Power(from_flint(value), sp.S.Half)


def posterior(fit: Fit, row: Sequence[fmpq]) -> Derivation:
    """`row` has all the features."""
    kept = [row[j] for j in fit.kept]
    distances = [fit.distance(kept, k) for k in range(len(fit.labels))]
    result = _in_closed_form(fit, distances)

    def working() -> Iterator[Step]:
        d, sigma = sp.Symbol("d_k"), theory.SIGMA if fit.method.is_pooled else theory.SIGMA_K
        gap, height = Plus(theory.X, -theory.MU), Beside(theory.PI, Exp(-d / 2))
        height = height if fit.method.is_pooled else Over(height, sp.sqrt(theory.Determinant(sigma)))
        left = applied("P", equation(C, theory.K), given=[theory.X])
        yield from Chain(left, [theory.K]).then("∝", height, "bayes-rule", "Bayes' rule")
        yield from Chain(d).equals(
            theory.form(gap, sigma, gap), "distance", "the squared Mahalanobis distance"
        )
        columns = {theory.PI: fit.priors, d: distances}
        if not fit.method.is_pooled:
            columns[theory.Determinant(sigma)] = [spread.determinant for spread in fit.spreads]
        rows = list(zip(map(str, fit.labels), *columns.values(), result.values(), strict=True))
        yield from number_tables("bayes-table", (), ["class", *columns, "posterior"], rows)
        best = [str(fit.labels[k]) for k in fit.best(kept)]
        if len(best) > 1:
            yield Note("tie", ("There is an exact tie between ", *listed(best), "."))
        else:
            yield note("verdict", "The prediction is {}.", best[0])

    point = ", ".join(shortened([Plain(shorten=True)(AsTyped(from_flint(v))) for v in row], 12, "…"))
    return Derivation((f"The posterior at ({point})",), result, working)
