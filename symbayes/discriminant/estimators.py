"""LDA, QDA and PCA, with the methods that scikit-learn expects and exact values beside them."""

import warnings
from collections.abc import Iterator
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import sympy as sp
from flint import arb

from symbayes.core.arrays import nearest_float
from symbayes.core.errors import SymbayesError, suggest
from symbayes.core.numbers import from_flint
from symbayes.derive.classes import theory
from symbayes.derive.classes.rule import Rule
from symbayes.discriminant import linear, projection, verdicts, working
from symbayes.discriminant.affine import BITS, Affine
from symbayes.discriminant.confusion import Confusion
from symbayes.discriminant.containers import as_point, as_rows
from symbayes.discriminant.fit import Fit
from symbayes.discriminant.labels import Labels
from symbayes.discriminant.leaving_out import leave_one_out
from symbayes.discriminant.method import Method, check_classes, read_priors
from symbayes.discriminant.moments import Moments, moments_of, within
from symbayes.discriminant.projection import Projection
from symbayes.discriminant.protocol import Estimator, Transformer
from symbayes.discriminant.rows import Rows, check_features
from symbayes.discriminant.screen import Screen
from symbayes.working.derivation import Derivation
from symbayes.working.steps import Step


class TieWarning(UserWarning):
    """`predict` met an exact tie, and had to name one class."""


class Projector(Transformer):
    """What LDA and PCA have in common."""

    fit: Any
    projection_: Projection

    def transform(self, X: Any) -> Any:
        """The projected rows, as floats."""
        return self._framed(self.projection_.floats(self._read(X))[0], X)

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        rows = as_rows(X, keep=isinstance(self, Classifier))
        return self._framed(self.fit(rows, y).projection_.floats(rows)[0], X)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(self.projection_.headings, dtype=object)

    @property
    def eigenvalues_(self) -> list[Any]:
        return self.projection_.eigenvalues

    @property
    def explained_variance_ratio_(self) -> list[Any]:
        """Each eigenvalue's share of the total."""
        return self.projection_.shares

    @property
    def axes_(self) -> sp.ImmutableMatrix:
        """One row of exact weights for each axis."""
        return self.projection_.weights

    def projection(self) -> Derivation:
        """The axes with their working. The result is the eigenvalues."""
        return self.projection_.derivation()


class Classifier(Estimator):
    is_pooled: ClassVar[bool]
    priors: Any
    estimator: str
    screen_: Screen
    labels_: Labels

    def fit(self, X: Any, y: Any) -> Self:
        rows = as_rows(X)
        check_features(len(rows.names))
        return self._fit(rows, Labels.of(y, len(rows)))

    def _fit(self, rows: Rows, labels: Labels) -> Self:
        classes = labels.classes.tolist()
        check_classes(classes)
        method = Method(self.is_pooled, self.estimator, read_priors(self.priors, classes))
        return self._fitted_to(rows, labels, screen_=Screen(method, rows, labels), labels_=labels)

    @property
    def fit_(self) -> Fit:
        return self.screen_.fit

    @cached_property
    def rule_(self) -> Rule:
        return working.rule_of(self.fit_)

    @property
    def classes_(self) -> np.ndarray:
        return self.labels_.classes

    @property
    def priors_(self) -> list[Any]:
        return list(map(from_flint, self.fit_.priors))

    @property
    def means_(self) -> sp.ImmutableMatrix:
        """One row for each class."""
        return working.estimated(self.fit_).result

    @property
    def dropped_(self) -> list[str]:
        """For each column that the others determine, the reason, such as `x5 = x1 + x2`."""
        return [relation.equation(self.fit_.all_names, self.fit_.overall) for relation in self.fit_.dropped]

    @property
    def n_parameters_(self) -> int:
        return self.fit_.parameters

    def predict(self, X: Any) -> np.ndarray:
        """The class that exact arithmetic gives. In an exact tie it is the first, with a TieWarning."""
        found = verdicts.decide(self.screen_, self._read(X))
        if found.others:
            row, tied = next(iter(found.others.items()))
            between = " and ".join(f"'{self.classes_[k]}'" for k in tied)
            more = f", and {len(found.others) - 1} more rows tie" * (len(found.others) > 1)
            message = f"row {row} is an exact tie between {between}{more}; decide() lists every tie"
            warnings.warn(message, TieWarning, stacklevel=2)
        return self.classes_.take(found.codes)

    def decide(self, X: Any) -> list[tuple[Any, ...]]:
        """For each row its class, or all the classes that tie exactly."""
        found, labels = verdicts.decide(self.screen_, self._read(X)), self.classes_.tolist()
        return [tuple(labels[k] for k in found[row]) for row in range(len(found.codes))]

    def predict_proba(self, X: Any) -> np.ndarray:
        """Floats within 10⁻⁷ of the exact posteriors, in the order of `classes_`."""
        return verdicts.probabilities(self.screen_, self._read(X))[0]

    def score(self, X: Any, y: Any) -> float:
        """The share of rows for which `predict` is right."""
        predicted = self.predict(X)
        truth = Labels.of(y, len(predicted))
        return float(np.mean(predicted == truth.classes.take(truth.codes)))

    def confusion(self, X: Any = None, y: Any = None) -> Confusion:
        """On the given rows, or else on those that the model was fitted to."""
        rows = self.rows_ if X is None else self._read(X)
        truth = self.labels_ if X is None else Labels.of(y, len(rows))
        codes = np.array([self._index(label) for label in truth.classes.tolist()]).take(truth.codes)
        return Confusion(self.classes_.tolist(), codes, verdicts.decide(self.screen_, rows))

    def leave_one_out(self) -> Confusion:
        """Each row as classified by the model fitted to all the others."""
        found = leave_one_out(self.screen_)
        return Confusion(self.classes_.tolist(), self.labels_.codes, found)

    def estimates(self) -> Derivation:
        """The means and covariances with their working. The result is the means."""
        return self._stated(working.estimated(self.fit_))

    def discriminant(self, label: Any) -> Derivation:
        return self._stated(self.rule_.discriminant(self._index(label)))

    def boundary(self, first: Any, second: Any) -> Derivation:
        return self._stated(self.rule_.boundary(self._index(first), self._index(second)))

    def posterior(self, point: Any) -> Derivation:
        """The result maps each class to its exact probability at one point."""
        rows = self._read(as_point(point))
        if len(rows) != 1:
            raise SymbayesError(f"posterior takes one point, not {len(rows)}; predict_proba takes many")
        return self._stated(working.posterior(self.fit_, rows.exact(0)))

    @classmethod
    def derivation(cls) -> Derivation:
        """The boundary between two classes for any number of features, in matrix symbols."""
        return theory.in_general(cls.is_pooled)

    def _stated(self, derivation: Derivation) -> Derivation:
        fit = self.fit_

        def steps() -> Iterator[Step]:
            yield from (
                *working.settings(fit),
                *working.dropped(fit),
                *working.legend(fit),
                *derivation.steps,
            )

        return Derivation(derivation.title, derivation.result, steps)

    def _index(self, label: Any) -> int:
        labels = self.classes_.tolist()
        if label not in labels:
            raise SymbayesError(f"there is no class {label!r}{suggest(str(label), map(str, labels))}")
        return labels.index(label)


class LDA(Classifier, Projector):
    """Gaussian classes with one covariance. `transform` is Fisher's projection.

    `priors` is "frequencies" (the default), "equal", or a probability for each class. `estimator` is
    "unbiased", for the divisor n − K, or "mle", for n.

    >>> model = LDA().fit([[0], [2], [4], [5], [6]], ["A", "A", "B", "B", "B"])
    >>> model.covariance_, model.predict([[2.5], [3]]).tolist()
    (Matrix([[4/3]]), ['A', 'B'])
    """

    is_pooled = True

    def __init__(
        self, priors: Any = None, estimator: str = "unbiased", n_components: float | None = None
    ) -> None:
        self.priors, self.estimator, self.n_components = priors, estimator, n_components

    @property
    def covariance_(self) -> sp.ImmutableMatrix:
        return working.as_matrix(within(self.fit_.all_moments) / self.fit_.spreads[0].divisor)

    @cached_property
    def projection_(self) -> Projection:  # pyright: ignore[reportIncompatibleVariableOverride]
        return projection.fisher(self.fit_, self.n_components)

    @cached_property
    def linear_(self) -> Affine:
        return linear.discriminants(self.fit_)

    @property
    def coef_(self) -> np.ndarray:
        """Floats: a row for each class, or for two classes one row. A dropped column has the weight 0."""
        return self.linear_.widened(self.n_features_in_)

    @property
    def intercept_(self) -> np.ndarray:
        return self.linear_.shift.flatten()

    def decision_function(self, X: Any) -> np.ndarray:
        """X · coef_ᵀ + intercept_ in floats. For two classes, the log odds of the second."""
        values = self.linear_(self._read(X))[0]
        return values[:, 0] if len(self.classes_) == 2 else values


class QDA(Classifier):
    """Gaussian classes, each with its own covariance. The options are those of LDA."""

    is_pooled = False

    def __init__(self, priors: Any = None, estimator: str = "unbiased") -> None:
        self.priors, self.estimator = priors, estimator

    @property
    def covariances_(self) -> list[sp.ImmutableMatrix]:
        pairs = zip(self.fit_.all_moments, self.fit_.spreads, strict=True)
        return [working.as_matrix(own.scatter / spread.divisor) for own, spread in pairs]


class PCA(Projector):
    """Principal components. Only those along which the rows vary are kept.

    >>> PCA().fit([[0, 0], [1, 1], [2, 2]]).eigenvalues_
    [2]
    """

    moments_: Moments

    def __init__(
        self, n_components: float | None = None, standardise: bool = False, estimator: str = "unbiased"
    ) -> None:
        self.n_components, self.standardise, self.estimator = n_components, standardise, estimator

    def fit(self, X: Any, y: Any = None) -> Self:
        rows = as_rows(X, keep=False)
        check_features(len(rows.names))
        return self._fit(rows.header(), *moments_of(rows, [range(len(rows))]))

    def _fit(self, header: Rows, moments: Moments) -> Self:
        method = Method(is_pooled=True, estimator=self.estimator)
        found = projection.principal(moments, header.names, self.n_components, self.standardise, method)
        return self._fitted_to(header, moments, projection_=found, moments_=moments)

    @property
    def mean_(self) -> np.ndarray:
        return np.array(list(map(nearest_float, self.moments_.mean.entries())))

    @property
    def explained_variance_(self) -> np.ndarray:
        """`eigenvalues_` as floats."""
        found = self.projection_
        return np.array([float(value.ball(BITS)) for value in found.axes.eigenvalues[: found.size]])

    @property
    def components_(self) -> np.ndarray:
        """`axes_` as floats."""
        return self.projection_.floats.widened(self.n_features_in_) * self._scales()

    def inverse_transform(self, X: Any) -> np.ndarray:
        """The rows that have these coordinates, as floats in the columns' own units."""
        size, scores = self.projection_.size, as_rows(X, keep=False)
        scores = scores.like(Rows(np.empty((size, 0)), self.projection_.headings))
        return scores.floats.T @ (self.components_ * self._scales()) + self.mean_

    def _scales(self) -> np.ndarray:
        """What standardising divides each column by."""
        scales, found = np.ones(self.n_features_in_), self.projection_
        scales[found.kept] = [float(arb(square).sqrt()) for square in found.axes.squared_scales]
        return scales
