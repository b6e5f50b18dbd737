"""Pictures of classifiers and projections. Each function returns a Matplotlib figure."""

import textwrap
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from symbayes.core import limits
from symbayes.core.errors import SymbayesError
from symbayes.discriminant.estimators import LDA, PCA, QDA, Classifier, Projector
from symbayes.discriminant.labels import Labels
from symbayes.discriminant.rows import Rows, as_rows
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
    size, classes = len(model.fit_.kept), len(model.classes_)
    is_flat = size == 1 or (classes == 2 and size > 2)
    return (histogram if figure == "histogram" or (is_flat and not figure) else regions)(model)


@styled
def regions(model: Classifier) -> Figure:
    """LDA beside QDA in the plane of two features. With more, both are fitted afresh in Fisher's plane."""
    rows, labels, where = model.rows_.only(model.fit_.kept), model.labels_, ""
    if len(rows.names) > 2:
        fisher = _twin(model, LDA).fit(rows, labels)
        rows = Rows(list(fisher.transform(rows).T[:2]), fisher.projection_.headings[:2])
        where = " in Fisher's plane"
    if len(rows.names) != 2:
        raise SymbayesError("the regions are drawn in a plane; choose two columns, or draw the histogram")
    figure = _figure(11, 5, labels)
    for panel, kind in zip(figure.subplots(1, 2, sharex=True, sharey=True), (LDA, QDA), strict=True):
        _scatter(panel, _floats(rows), labels)
        panel.set(xlabel=rows.names[0], ylabel=rows.names[1])
        try:
            fitted = _twin(model, kind).fit(rows, labels)
        except SymbayesError:
            panel.set_title(f"{kind.__name__} cannot be fitted: a class has a singular covariance")
            continue
        panel.set_title(f"{kind.__name__}{where}: {fitted.confusion().summary()}")
        _shade(panel, fitted)
    return figure


def _twin(model: Classifier, kind: Any) -> Any:
    return kind(model.priors, model.estimator)


def _shade(panel: Any, model: Classifier) -> None:
    """Decision regions, their edges, and each class's density at 1 and 2 standard deviations."""
    view = panel.get_xlim(), panel.get_ylim()
    across, up = np.meshgrid(*(np.linspace(low, high, _GRID) for low, high in view))
    grid = np.array([across.ravel(), up.ravel()])
    scores, distances = (
        found.reshape(-1, _GRID, _GRID)
        for found in (-model.screen_.costs(grid), model.screen_.distances(grid))
    )
    for k, distance in enumerate(distances):
        lead = scores[k] - np.delete(scores, k, axis=0).max(axis=0)
        if lead.max() > 0:
            panel.contourf(across, up, lead, [0, lead.max()], colors=[_colour(k)], alpha=0.13, zorder=0)
        if lead.min() < 0 < lead.max():
            panel.contour(across, up, lead, [0], colors="0.15", linewidths=1)
        panel.contour(across, up, distance, [1, 4], colors=[_colour(k)], linewidths=0.9, linestyles="--")
    panel.set(xlim=view[0], ylim=view[1])


@styled
def histogram(model: Classifier) -> Figure:
    """The rows along w, or Fisher's first axis for more classes, with the normal curves that LDA fits."""
    lda, labels = _twin(model, LDA).fit(model.rows_, model.labels_), model.labels_
    rows = model.rows_.only(lda.fit_.kept)
    if len(rows.names) == 1:
        along, name, spread = (
            _floats(rows)[0],
            rows.names[0],
            float(lda.fit_.spreads[0].covariance[0, 0]) ** 0.5,
        )
    else:
        along, name, spread = (
            lda.transform(model.rows_)[:, 0],
            "position along w" if len(labels.classes) == 2 else "LD1",
            1,
        )
        if len(labels.classes) == 2 and along[labels.members[0]].mean() < 0:
            along = -along  # w points towards the first class
        name += ", in standard deviations within a class"
    figure = _figure(8, 4.5, labels)
    panel, edges = (
        figure.subplots(),
        np.histogram_bin_edges(along, min(60, max(12, int(2 * len(along) ** 0.5)))),
    )
    x, heights = np.linspace(edges[0] - spread, edges[-1] + spread, 4 * _GRID), []
    for k, members in enumerate(labels.members):
        prior, own = float(lda.priors_[k]), along[members]
        weights = np.full(len(own), prior / len(own) / (edges[1] - edges[0]))
        panel.hist(own, edges.tolist(), weights=weights, color=_colour(k), alpha=0.45)
        heights.append(np.log(prior / spread / (2 * np.pi) ** 0.5) - ((x - own.mean()) / spread) ** 2 / 2)
        panel.plot(x, np.exp(heights[-1]), color=_colour(k))
    for change in np.flatnonzero(np.diff(np.argmax(heights, axis=0))):
        panel.axvline((x[change] + x[change + 1]) / 2, color="0.15", linewidth=1)
    panel.set(xlabel=name, ylabel="prior × density", title=f"LDA: {lda.confusion().summary()}")
    return figure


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
            ncols=min(len(keys), 7),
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
