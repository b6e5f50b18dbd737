"""The kinds of panel in a figure of beliefs. Each function does its sums at once, and returns what draws them."""

import textwrap
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.ticker import MaxNLocator

from symbayes.algebra.decimals import decimal
from symbayes.core.errors import SymbayesError
from symbayes.derive.state import is_improper
from symbayes.distributions.finite import Finite
from symbayes.export.curves import Curve
from symbayes.notation.unicode import pretty

MOST_BARS, MOST_PATHS, MOST_CURVES = 16, 8, 7
_STYLES: dict[str, Any] = {
    "prior": {"color": "#8a8f98", "linestyle": "--", "label": "prior"},
    "improper": {"color": "#8a8f98", "linestyle": "--", "label": "prior (improper, scaled)"},
    "likelihood": {"color": "#d98a1f", "linestyle": ":", "label": "likelihood (scaled)", "zorder": 3},
    "posterior": {"color": "#1f62b0", "label": "posterior"},
    "predictive": {"color": "#2c8a5a", "label": "predictive"},
}

Draw = Callable[[Any], None]


class Interval(NamedTuple):
    name: str
    low: float
    high: float


def bars(role: str, law: Finite, prior: Any | None) -> Draw:
    """`role` says whether `law` is a prior, a posterior or a predictive."""
    values = _likeliest(law, prior, MOST_BARS)
    series = {role: _masses(law, values)}
    if prior is not None and not is_improper(prior):
        before = _masses(prior, values)
        ratios = np.divide(series[role], before, out=np.zeros(len(values)), where=before > 0)
        series = {"prior": before, "likelihood": ratios / ratios.sum(), **series}

    def draw(axes: Any) -> None:
        places, width = np.arange(len(values)), 0.8 / len(series)
        for k, (name, heights) in enumerate(series.items()):
            axes.bar(places + (k - (len(series) - 1) / 2) * width, heights, width, **_STYLES[name])
        names = [textwrap.fill(pretty(value), 20, max_lines=2, placeholder="…") for value in values]
        axes.set_xticks(
            places, names, **({"rotation": 40, "ha": "right"} if len("".join(names)) > 40 else {})
        )
        axes.set(ylabel="probability" + f" (the {len(values)} likeliest)" * (len(values) < len(law.table)))
        axes.margins(y=0.4)
        axes.set_yticks([tick for tick in axes.get_yticks() if tick < min(1.01, axes.get_ylim()[1])])

    return draw


def _likeliest(law: Finite, prior: Any | None, most: int) -> list[Any]:
    """In the prior's order, and with what the data ruled out if there is room."""
    values = list(prior.table if isinstance(prior, Finite) else law.table)
    kept = set(sorted(values, key=lambda value: -float(law.pdf(value)))[:most])
    return [value for value in values if value in kept]


def _masses(law: Any, values: list[Any]) -> np.ndarray:
    return np.array([float(law.pdf(value)) for value in values])


def curves(role: str, curve: Curve, prior: Curve | None, intervals: list[Interval]) -> Draw:
    """The likelihood is posterior over prior, so with several unknowns it is the marginal one."""
    xs = _points(curve, prior)
    logs = curve.log_heights(xs)
    series, peak = {role: np.exp(logs)}, _peak(np.exp(logs))
    if prior is not None:
        before = prior.log_heights(xs)
        with np.errstate(invalid="ignore"):
            likelihood = _scaled(logs - before, peak)
        first = (
            {"improper": _scaled(before, peak / 4)} if is_improper(prior.law) else {"prior": np.exp(before)}
        )
        series = {**first, "likelihood": likelihood, **series}
    spans = {each.name: curve.grid(max(each.low, xs[0]), min(each.high, xs[-1])) for each in intervals}
    shades = {name: curve.heights(span) for name, span in spans.items()}

    def draw(axes: Any) -> None:
        colour = _STYLES[role]["color"]
        for name, heights in series.items():
            _line(axes, xs, heights, curve, is_alone=len(series) == 1, **_STYLES[name])
        for name, span in spans.items():
            axes.fill_between(span, shades[name], color=colour, alpha=0.17, linewidth=0, label=name)
        for x, mass in {} if curve.law.discrete else curve.atoms.items():
            height = peak * mass / max(mass, 1 - sum(curve.atoms.values()))
            label = f"point mass {decimal(mass, 2)} at {x:g}"
            axes.plot([x, x], [0, height], color=colour, marker="^", markevery=[1], label=label)
        axes.set_ylim(top=1.5 * np.clip(_peak(series.get("prior", series[role])), peak, 2 * peak))

    return draw


def paths(history: Mapping[int, Any]) -> Draw:
    """Each hypothesis's probability against the number of draws."""
    values = _likeliest(history[max(history)], history.get(0), MOST_PATHS)
    masses = np.array([_masses(law, values) for law in history.values()])

    def draw(axes: Any) -> None:
        for value, path in zip(values, masses.T, strict=True):
            label = f" {pretty(value)}"[:30]  # a label that starts with _ would be left out
            axes.plot(list(history), path, marker="o", markersize=3.5, label=label)
        axes.set(xlabel="draws", ylabel="probability", ylim=(0, 1.04))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))

    return draw


def sharpening(history: Mapping[int, Any]) -> Draw:
    """The distribution after each number of draws, darker as they go on."""
    each = {count: Curve(law) for count, law in history.items()}
    first, *_, last = each.values()
    xs = _points(last, first)
    series = {count: curve.heights(xs) for count, curve in each.items()}

    def draw(axes: Any) -> None:
        shades = matplotlib.colormaps["Blues"](np.linspace(0.3, 0.95, len(series)))
        for (count, heights), shade in zip(series.items(), shades, strict=True):
            _line(axes, xs, heights, last, color=shade, label=f"after {count:,}" if count else "prior")
        axes.set_ylim(top=1.15 * min(max(map(_peak, series.values())), 2 * _peak(series[max(series)])))

    return draw


def _points(curve: Curve, prior: Curve | None) -> np.ndarray:
    """Across the posterior, with room for the likelihood and as much of the prior as does not dwarf them."""
    low, high = curve.window
    size = high - low
    if prior is not None:
        with suppress(SymbayesError):
            start, end = prior.support if is_improper(prior.law) else prior.window
            reach = size / 4 if end - start > 6 * size else 2 * size
            start, end = min(start, low - size / 4), max(end, high + size / 4)
            low, high = max(start, low - reach, prior.support[0]), min(end, high + reach, prior.support[1])
    return np.union1d((prior or curve).grid(low, high), curve.grid(*curve.window))


def _line(
    axes: Any, xs: np.ndarray, heights: np.ndarray, curve: Curve, is_alone: bool = False, **style: Any
) -> None:
    """A few separate values are marked, since nothing lies between them."""
    are_few = curve.law.discrete and len(xs) <= 60
    if are_few and is_alone:
        axes.bar(xs, heights, 0.8 * min(np.diff(xs), default=1), **style)
    else:
        axes.plot(
            xs, heights, marker="o" * are_few, markersize=3.5, linewidth=0.7 if are_few else 1.8, **style
        )
    axes.set(ylabel="probability" if curve.law.discrete else "density")
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=bool((xs % 1 == 0).all())))


def _peak(heights: np.ndarray) -> float:
    """The greatest height, short of a pole."""
    positive = heights[np.isfinite(heights) & (heights > 0)]
    return float(min(positive.max(), 3 * np.quantile(positive, 0.97))) if len(positive) else 1.0


def _scaled(logs: np.ndarray, height: float) -> np.ndarray:
    finite = logs[np.isfinite(logs)]
    shape = np.exp(logs - (finite.max() if len(finite) else 0))
    return shape * height / _peak(shape)
