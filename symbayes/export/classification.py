"""A fitted classifier as a document, and its predictions as CSV."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import sympy as sp

from symbayes.algebra.decimals import decimal
from symbayes.core.errors import Place, located
from symbayes.derive.classes import theory
from symbayes.derive.classes.boundary import described
from symbayes.derive.classes.rule import Rule
from symbayes.derive.classes.showing import as_sum, coefficient_tables, sum_steps
from symbayes.discriminant import verdicts, working
from symbayes.discriminant.confusion import Confusion
from symbayes.discriminant.estimators import Classifier
from symbayes.discriminant.fit import Fit
from symbayes.discriminant.rows import Rows
from symbayes.discriminant.verdicts import Verdicts
from symbayes.export import columns
from symbayes.export.columns import SHOWN
from symbayes.export.document import Document, Part
from symbayes.files.datasets import Dataset
from symbayes.notation.display import Braced, Keyed, Verbatim
from symbayes.working.derivation import Derivation
from symbayes.working.steps import Chain, Step, Table, note

_MOST_COEFFICIENTS = 500  # in all the discriminants; past that, exact ones are slow to find and to no purpose
_MOST_CLASSES = 4  # for which every boundary is shown
_PLACES = 6


def report(model: Classifier, data: Dataset, new: Dataset | None, points: Rows | None) -> Document:
    fit = model.fit_
    parts = {"estimates": Part(working.estimated(fit), extra=_exact_estimates(model))}
    size, classes = len(fit.kept), len(fit.labels)
    if (
        size <= 32
        and classes * (size if fit.method.is_pooled else size * (size + 3) // 2) <= _MOST_COEFFICIENTS
    ):
        parts["discriminants"] = Part(_discriminants(model.rule_))
        if classes <= _MOST_CLASSES:
            parts["boundaries"] = _boundaries(model.rule_)
    parts["confusion"] = _confusion("On the rows that were fitted", model.confusion(), data)
    parts["leave_one_out"] = _confusion("Leaving out one row at a time", model.leave_one_out(), data)
    if points:
        parts |= {f"point_{row + 1}": _point(fit, points.exact(row)) for row in range(len(points))}
    if new:
        parts["predictions"] = _predictions(model, new)
    if new and new.labels:
        with located(Place(new.table.file)):
            found = model.confusion(new.rows, new.labels)
        parts["test"] = _confusion(f"On the rows of {columns.file_name(new)}", found, new)
    preamble = [
        *columns.source(data),
        *working.dropped(fit),
        *working.legend(fit),
        *working.settings(fit),
        note("parameters", "The model has {} parameters.", f"{fit.parameters:,}"),
    ]
    if "boundaries" not in parts:
        left = "boundaries" if "discriminants" in parts else "discriminants and boundaries"
        preamble.append(note("too-many", "The {} are too many to show; Python gives each one.", left))
    kind = "Linear" if fit.method.is_pooled else "Quadratic"
    return Document(
        f"{kind} discriminant analysis of {columns.file_name(data)}", preamble, parts, lettered=False
    )


def _exact_estimates(model: Classifier) -> dict[str, Any]:
    fit = model.fit_
    spreads = fit.spreads[:1] if fit.method.is_pooled else fit.spreads
    return {
        "classes": fit.labels,
        "features": fit.names,
        "dropped": model.dropped_,
        "parameters": fit.parameters,
        "priors": list(map(str, fit.priors)),
        "divisors": [spread.divisor for spread in spreads],
        "means": [list(map(str, mean.entries())) for mean in fit.means],
        "covariances": [[list(map(str, row)) for row in spread.covariance.tolist()] for spread in spreads],
    }


def _discriminants(rule: Rule) -> Derivation:
    classes, labels = range(len(rule.candidates)), [candidate.label for candidate in rule.candidates]

    def steps() -> Iterator[Step]:
        yield from rule.numbering(classes)
        yield from _functions({theory.delta(rule.marks[k]): rule.scores[k] for k in classes})

    result = Braced(*(Keyed(label, as_sum(parts)) for label, parts in zip(labels, rule.scores, strict=True)))
    return Derivation(("Discriminants",), result, steps, uses=rule.reasoning())


def _boundaries(rule: Rule) -> Part:
    pairs = list(combinations(range(len(rule.candidates)), 2))
    found = {(a, b): rule.boundary(a, b).result for a, b in pairs}
    names = {pair: [str(rule.candidates[k].label) for k in pair] for pair in pairs}

    def steps() -> Iterator[Step]:
        yield from theory.gaussian_boundary(rule.shares_covariance(pairs[0]), *rule.marks[:2])
        yield from _functions({rule.gap(*pair).left: rule.difference(*pair) for pair in pairs})
        for pair, boundary in found.items():
            yield note(
                "shape", "The boundary between {} and {} is {}.", *names[pair], described(boundary.shape)
            )
            for point in boundary.points:
                yield from Chain(rule.features[0]).concludes(point, "solve")

    shapes = [{"between": names[pair], "shape": boundary.shape} for pair, boundary in found.items()]
    return Part(Derivation(("Boundaries",), sp.Tuple(*found.values()), steps), extra={"shapes": shapes})


def _functions(functions: dict[Any, Any]) -> Iterator[Step]:
    """Polynomials, each on a line if they are short, and else side by side in a table."""
    if max(map(len, functions.values())) <= 6:
        for left, parts in functions.items():
            yield from sum_steps(Chain(left), parts, "substitute")
    else:
        yield from coefficient_tables(("With the estimates put in, the coefficients are:",), functions)


def _verdict(labels: list[Any], classes: tuple[int, ...]) -> str:
    names = [str(labels[k]) for k in classes]
    return names[0] if len(names) == 1 else f"tie: {' or '.join(names)}" if names else "no model"


def _confusion(title: str, confusion: Confusion, data: Dataset) -> Part:
    missed = np.sort(
        np.append(confusion.wrong_rows, np.array(list(confusion.verdicts.others), int)), kind="stable"
    )

    def steps() -> Iterator[Step]:
        yield from confusion.steps()
        rows = (
            (
                str(row),
                data.position(row),
                str(confusion.classes[confusion.truth[row]]),
                _verdict(confusion.classes, confusion.verdicts[row]),
            )
            for row in missed[:SHOWN].tolist()
        )
        if len(missed):
            which = f"The first {SHOWN} of the {len(missed):,}" if len(missed) > SHOWN else "The"
            reason = f"{which} rows that are not right, counted from 0:"
            yield Table("misclassified", (reason,), ("row", "in the file", "true", "predicted"), tuple(rows))

    extra = {
        "right": confusion.right,
        "rows": len(confusion.truth),
        "counts": confusion.counts.tolist(),
        "misclassified": confusion.wrong_rows,
        "ties": confusion.ties,
        "unfitted": confusion.unfitted,
    }
    return Part(Derivation((title,), confusion.accuracy, steps), extra=extra)


def _point(fit: Fit, row: Any) -> Part:
    found = working.posterior(fit, row)
    extra = {
        "prediction": [fit.labels[k] for k in fit.best([row[j] for j in fit.kept])],
        "probabilities": {label: decimal(value) for label, value in found.result.items()},
    }
    return Part(found, extra=extra)


def _all_verdicts(labels: list[str], found: Verdicts) -> list[str]:
    texts = np.array(labels, dtype=object).take(found.codes)
    for row, classes in found.others.items():
        texts[row] = _verdict(labels, classes)
    return texts.tolist()


def _posteriors(model: Classifier, rows: Rows, count: int | None = None) -> list[list[str]]:
    """A column of decimals for each class, for the first `count` rows."""
    fit, (values, errors) = model.fit_, verdicts.probabilities(model.screen_, rows)
    kept = rows.only(fit.kept)

    def column(k: int) -> list[str]:
        return columns.fixed(
            values[:count, k],
            errors[:count],
            _PLACES,
            lambda row: working.exact_posterior(fit, kept.exact(row))[fit.labels[k]],
        )

    return list(map(column, range(len(fit.labels))))


def _predictions(model: Classifier, new: Dataset) -> Part:
    labels = model.fit_.labels
    predicted = _all_verdicts(labels, verdicts.decide(model.screen_, new.rows))

    def steps() -> Iterator[Step]:
        places = map(new.position, range(min(SHOWN, len(predicted))))
        posteriors = _posteriors(model, new.rows, SHOWN) if len(labels) <= _MOST_CLASSES else []
        rows = zip(places, predicted[:SHOWN], *posteriors, strict=True)
        reason = (
            f"Each row's class{', and its posteriors' * bool(posteriors)}.{columns.some_of(len(predicted))}"
        )
        yield Table("predictions", (reason,), ("", "prediction", *labels[: len(posteriors)]), tuple(rows))

    result = Braced(*(Keyed(Verbatim(name), count) for name, count in sorted(Counter(predicted).items())))
    title = f"Predictions for {columns.file_name(new)}"
    return Part(Derivation((title,), result, steps), extra={"predictions": predicted})


def as_csv(model: Classifier, data: Dataset) -> str:
    labels = list(map(columns.as_text, model.fit_.labels))
    predicted = _all_verdicts(labels, verdicts.decide(model.screen_, data.rows))
    header = ["row", "prediction", *(f"P({label})" for label in model.fit_.labels)]
    return columns.as_csv(
        header, [list(map(str, range(len(predicted)))), predicted, *_posteriors(model, data.rows)]
    )
