"""Pictures of classifiers and projections. Each function returns a Matplotlib figure."""

import textwrap
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from symbayes.core import limits
from symbayes.core.errors import SymbayesError
from symbayes.discriminant.containers import as_rows
from symbayes.discriminant.estimators import LDA, PCA, QDA, Classifier, Projector
from symbayes.discriminant.labels import Labels
from symbayes.discriminant.rows import Rows
from symbayes.export.figures import Plot, styled

_MARKERS = "osD^vP*X<>"
_MOST_POINTS = 4000
_MOST_PAIRED = 8
_MOST_CLASSES = 20
_GRID = 400


def classifier(model: Classifier, figure: str | None = None) -> Figure:
    """`figure` is regions, histogram or pairs; by default, the first of them that suits the model."""
    if figure == "pairs":
        return pairs(model.rows_, model.labels_)
    size, classes = len(model.screen_.kept), len(model.classes_)
    is_flat = size == 1 or (classes == 2 and size > 2)
    return (histogram if figure == "histogram" or (is_flat and not figure) else regions)(model)


@styled
def regions(model: Classifier) -> Figure:
    """LDA beside QDA in the plane of two features. With more, both are fitted afresh in Fisher's plane."""
    rows, labels, where = model.rows_.only(model.screen_.kept), model.labels_, ""
    if len(rows.names) > 2:
        rows, where = _along_fisher(model, 2), " in Fisher's plane"
    if len(rows.names) != 2:
        raise SymbayesError("the regions are drawn in a plane; choose two columns, or draw the histogram")
    figure = _figure(11, 5, labels)
    for panel, fitted in _refitted(figure, model, rows, where):
        _scatter(panel, _floats(rows), labels)
        panel.set(xlabel=rows.names[0], ylabel=rows.names[1])
        if fitted:
            _shade(panel, fitted)
    return figure


def _along_fisher(model: Classifier, size: int) -> Rows:
    """The rows along Fisher's first axes. For two classes the one axis is w, which points to the first."""
    fisher = LDA(model.priors, model.estimator).fit(model.rows_, model.labels_)
    along = fisher.transform(model.rows_).T[:size]
    if len(model.classes_) > 2:
        return Rows(list(along), fisher.projection_.headings[:size])
    return Rows(list(along * np.sign(along[0, model.labels_.members[0]].mean())), ["position along w"])


def _refitted(figure: Figure, model: Classifier, rows: Rows, where: str) -> Iterator[tuple[Any, Any]]:
    """A panel each for LDA and QDA, and that model on these rows, unless it cannot be drawn."""
    for panel, kind in zip(figure.subplots(1, 2, sharex=True, sharey=True), (LDA, QDA), strict=True):
        fitted = None
        with suppress(SymbayesError):
            fitted = kind(model.priors, model.estimator).fit(rows, model.labels_)
        if fitted and fitted.screen_.costs.whitenings and not fitted.dropped_:
            panel.set_title(f"{kind.__name__}{where}: {fitted.confusion().summary()}")
            yield panel, fitted
        else:
            panel.set_title(f"No {kind.__name__}: a covariance is singular, or nearly so")
            yield panel, None


def _shade(panel: Any, model: Classifier) -> None:
    """Decision regions, their edges, and each class's density at 1 and 2 standard deviations."""
    view = panel.get_xlim(), panel.get_ylim()
    across, up = np.meshgrid(*(np.linspace(low, high, _GRID) for low, high in view))
    distances = model.screen_.costs.distances(np.array([across.ravel(), up.ravel()])).reshape(
        -1, _GRID, _GRID
    )
    costs = distances + model.screen_.costs.penalties[:, :, None]
    for k, distance in enumerate(distances):
        lead = np.delete(costs, k, axis=0).min(axis=0) - costs[k]
        if lead.max() > 0:
            panel.contourf(across, up, lead, [0, lead.max()], colors=[_colour(k)], alpha=0.13, zorder=0)
        if lead.min() < 0 < lead.max():
            panel.contour(across, up, lead, [0], colors="0.15", linewidths=1)
        panel.contour(across, up, distance, [1, 4], colors=[_colour(k)], linewidths=0.9, linestyles="--")
    panel.set(xlim=view[0], ylim=view[1])


@styled
def histogram(model: Classifier) -> Figure:
    """LDA beside QDA on one feature. With more, both are fitted afresh along w, or Fisher's first axis."""
    rows, labels, where, unit = model.rows_.only(model.screen_.kept), model.labels_, "", ""
    if len(rows.names) > 1:
        rows, unit = _along_fisher(model, 1), ", in standard deviations within a class"
        where = f" along {rows.names[0].split()[-1]}"
    (along,), figure = _floats(rows), _figure(11, 4.5, labels)
    edges = np.histogram_bin_edges(along, min(60, max(12, int(2 * len(along) ** 0.5))))
    margin, priors = (edges[-1] - edges[0]) / 8, np.array(model.priors_, float)
    for panel, fitted in _refitted(figure, model, rows, where):
        for k, members in enumerate(labels.members):
            weights = np.full(len(members), priors[k] / len(members) / (edges[1] - edges[0]))
            panel.hist(along[members], edges.tolist(), weights=weights, color=_colour(k), alpha=0.45)
        panel.set(xlabel=rows.names[0] + unit, ylabel="prior × density")
        if fitted:
            _curves(panel, fitted, np.linspace(edges[0] - margin, edges[-1] + margin, 4 * _GRID))
    return figure


def _curves(panel: Any, model: Classifier, x: np.ndarray) -> None:
    """Prior × density for each class, and a line wherever another takes the lead."""
    variances = np.array([[float(spread.covariance[0, 0])] for spread in model.fit_.spreads])
    peaks = np.array(model.priors_, float)[:, None] / np.sqrt(2 * np.pi * variances)
    logarithms = np.log(peaks) - model.screen_.costs.distances(x[None]) / 2
    for k, own in enumerate(logarithms):
        panel.plot(x, np.exp(own), color=_colour(k))
    for change in np.flatnonzero(np.diff(logarithms.argmax(axis=0))):
        panel.axvline((x[change] + x[change + 1]) / 2, color="0.15", linewidth=1)


@styled
def axes(X: Any, y: Any = None, standardise: bool = False, estimator: str = "unbiased") -> Figure:
    """Fisher's projection beside PCA. Without labels there is only PCA."""
    rows = as_rows(X)
    labels = None if y is None else Labels.of(y, len(rows))
    models: list[Projector] = [LDA(estimator=estimator)] if labels else []
    models.append(PCA(standardise=standardise, estimator=estimator))
    figure = _figure(5.5 * len(models), 5, labels)
    for panel, model in zip(figure.subplots(1, len(models), squeeze=False)[0], models, strict=True):
        try:
            projection = model.fit(rows, labels).projection_
        except SymbayesError as error:
            if isinstance(model, PCA):
                raise
            panel.text(0.5, 0.5, textwrap.fill(f"No Fisher's projection: {error.cause}", 45), ha="center")
            panel.set_axis_off()
            continue
        points = model.transform(rows).T
        names = [
            f"{name} ({float(share):.1%})"
            for name, share in zip(projection.headings, projection.shares[:2], strict=False)
        ]
        if len(points) == 1:
            _counts(panel, points[0], labels)
        else:
            _scatter(panel, points, labels)
            panel.set_aspect("equal", adjustable="datalim")
        title = projection.title + ", standardised" * (standardise and isinstance(model, PCA))
        panel.set(xlabel=names[0], ylabel=[*names, "rows"][1], title=title)
    return figure


@styled
def pairs(X: Any, y: Any = None) -> Figure:
    """Each feature against each other one, with histograms on the diagonal."""
    rows = as_rows(X)
    labels, size, floats = None if y is None else Labels.of(y, len(rows)), len(rows.names), _floats(rows)
    if size > _MOST_PAIRED:
        raise SymbayesError(f"a pair plot has room for {_MOST_PAIRED} columns, not {size}; choose some")
    figure = _figure(2.1 * size + 1.5, 2.1 * size + 1, labels)
    for (i, j), panel in np.ndenumerate(figure.subplots(size, size, sharex="col", squeeze=False)):
        if j > i:
            panel.remove()
            continue
        if i == j:
            _counts(panel, floats[j], labels)
        else:
            _scatter(panel, floats[[j, i]], labels, area=8)
        panel.set(
            xlabel=rows.names[j] * (i == size - 1), ylabel="rows" if i == j else rows.names[i] * (j == 0)
        )
    return figure


def _floats(rows: Rows) -> np.ndarray:
    if not np.abs(rows.floats).max() < 1e150:
        raise SymbayesError("these numbers are too large to draw")
    return rows.floats


def _colour(k: int) -> Any:
    return matplotlib.colormaps["tab20"](2 * k % 20 + k // 10)


def _groups(labels: Labels | None, size: int) -> list[np.ndarray]:
    return labels.members if labels else [np.arange(size)]


def _figure(width: float, height: float, labels: Labels | None) -> Figure:
    figure = Plot(figsize=(width, height), layout="constrained")
    if labels:
        limits.at_most(len(labels.classes), _MOST_CLASSES, "a plot has colours for {} classes")
        keys = [
            Line2D([], [], color=_colour(k), marker=_MARKERS[k % 10], linestyle="")
            for k in range(len(labels.classes))
        ]
        figure.legend(
            keys,
            list(map(str, labels.classes)),
            loc="outside lower center",
            ncols=len(keys) if sum(len(str(c)) + 8 for c in labels.classes) < 11 * width else 4,
            frameon=False,
        )
    return figure


def _scatter(panel: Any, points: np.ndarray, labels: Labels | None, area: float = 16) -> None:
    """Of many rows, evenly spaced ones are drawn, and the panel says so."""
    step = -(-points.shape[1] // _MOST_POINTS)
    for k, members in enumerate(_groups(labels, points.shape[1])):
        style = {"color": _colour(k), "marker": _MARKERS[k % 10], "alpha": 0.75, "linewidths": 0}
        panel.scatter(*points[:2, members[::step]], s=area, **style)
    if step > 1:
        panel.text(0.99, 0.01, f"1 row in {step}", transform=panel.transAxes, ha="right", fontsize="small")


def _counts(panel: Any, values: np.ndarray, labels: Labels | None) -> None:
    edges = np.histogram_bin_edges(values, 20)
    for k, members in enumerate(_groups(labels, len(values))):
        panel.hist(values[members], edges, color=_colour(k), alpha=0.55)
    panel.locator_params(axis="y", integer=True)
