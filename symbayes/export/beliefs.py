"""A problem as a figure: prior, likelihood and posterior, intervals, predictives, and beliefs draw by draw."""

import textwrap
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import sympy as sp
from matplotlib.figure import Figure

from symbayes.core import limits
from symbayes.core.errors import DivergenceError, NothingToPlotError, SymbayesError
from symbayes.derive.data import Draws
from symbayes.derive.draws import Next, NextDraw
from symbayes.derive.posterior import Posterior
from symbayes.derive.state import is_improper
from symbayes.distributions.finite import Finite
from symbayes.distributions.univariate import Univariate
from symbayes.export import panels
from symbayes.export.curves import Curve
from symbayes.export.figures import Plot, styled
from symbayes.files.problem import Problem, as_problem
from symbayes.notation.unicode import pretty
from symbayes.working.derivation import Derivation
from symbayes.working.text import sentence

_MOST_PANELS = 6
_MOST_STEPS = 40  # points on the path of a hypothesis
_UNASKED_SECONDS = 4  # for each thing that is drawn only if it comes easily


class Panel(NamedTuple):
    title: str
    name: str
    draw: panels.Draw


@styled
def plot(problem: Problem | str | Path, answers: Mapping[str, Derivation] | None = None) -> Figure:
    """A panel for each quantity that the questions are about. One that cannot be drawn is named in the figure."""
    problem = as_problem(problem)
    posterior, found, faults = problem.posterior, {}, []
    asked = [a for a in (answers or problem.solve()).values() if a.source.posterior is posterior]
    for quantity in _quantities(posterior, asked)[:_MOST_PANELS]:
        try:
            with limits.time_limit():
                found[quantity] = _distribution(posterior, quantity, asked)
        except SymbayesError as error:
            faults.append(f"{pretty(quantity)}: {error.cause}")
    if not found:
        raise NothingToPlotError(f"there is nothing to plot{': ' * bool(faults)}{'; '.join(faults)}")
    shown = [*found.values(), *islice(_further(posterior, found), _MOST_PANELS - len(found))]
    across, down = min(len(shown), 2), (len(shown) + 1) // 2
    figure = Plot(figsize=(9 if across == 2 else 7, 3.3 * down + 0.3), layout="constrained")
    for number, panel in enumerate(shown, 1):
        axes = figure.add_subplot(
            down, across, number, title=textwrap.fill(panel.title, 44), xlabel=panel.name
        )
        panel.draw(axes)
        axes.set_ylim(bottom=0)
        axes.legend(fontsize="small")
    if faults:
        figure.supxlabel(textwrap.fill(f"Not drawn: {'; '.join(faults)}.", 100), fontsize="small")
    return figure


def _quantities(posterior: Posterior, asked: list[Derivation]) -> list[Any]:
    """What the questions ask the distribution of, and the unknowns and new draws that they mention."""
    found, unknowns = [], {symbol.name: symbol for symbol in posterior.state.unknowns}
    for answer in asked:
        arguments = [argument for argument in answer.source.arguments if isinstance(argument, sp.Basic)]
        if arguments and (isinstance(answer.result, Univariate) or _is_interval(answer)):
            found.append(arguments[0])
        for argument in arguments:
            draws = sorted(argument.atoms(NextDraw), key=str)
            names = set(map(str, argument.free_symbols))
            found += draws or [symbol for name, symbol in unknowns.items() if name in names]
    if all(quantity.has(NextDraw) for quantity in found):
        found[:0] = [
            s for s, variable in posterior.state.unknowns.items() if variable in posterior.state.informed
        ]
    return list({str(quantity): quantity for quantity in found or unknowns.values()}.values())


def _is_interval(answer: Derivation) -> bool:
    return answer.source.kind == "interval"


def _further(posterior: Posterior, found: Mapping[Any, Panel]) -> Iterator[Panel]:
    """Predictives, if none was asked for, and then beliefs draw by draw."""
    unknowns = [quantity for quantity in found if not quantity.has(NextDraw)]
    wishes = [partial(_distribution, posterior, Next(v.symbol), []) for v in posterior.state.observed[:2]]
    wishes *= len(unknowns) == len(found)
    wishes += [partial(_draw_by_draw, posterior, quantity, found[quantity].name) for quantity in unknowns]
    yield from filter(None, map(_if_easy, wishes))


def _if_easy(work: Callable[[], Any]) -> Any | None:
    with suppress(SymbayesError), limits.time_limit(_UNASKED_SECONDS):
        return work()
    return None


def _law(posterior: Posterior, quantity: Any) -> Any:
    law = posterior.distribution(quantity).result
    if not isinstance(law, Univariate):
        raise SymbayesError("it is no single number")
    if law.free_symbols:
        raise SymbayesError(
            f"its distribution is a formula in {', '.join(sorted(map(pretty, law.free_symbols)))}"
        )
    return law


def _prior(posterior: Posterior, quantity: Any) -> Any | None:
    variable = {symbol.name: v for symbol, v in posterior.state.unknowns.items()}.get(str(quantity))
    if variable and is_improper(variable.law) and not variable.inputs:
        return variable.law
    return _if_easy(lambda: _law(posterior.prior(), quantity))


def _distribution(posterior: Posterior, quantity: Any, asked: list[Derivation]) -> Panel:
    law, title = _law(posterior, quantity), posterior.distribution(quantity).title
    role = "predictive" if quantity.has(NextDraw) else "posterior" if posterior.state.observed else "prior"
    prior = _prior(posterior, quantity) if role == "posterior" else None
    if isinstance(law, Finite) and (law.has_labels or len(law.table) <= panels.MOST_BARS):
        draw = panels.bars(role, law, prior)
    else:
        intervals = [a for a in asked if _is_interval(a) and str(a.source.arguments[0]) == str(quantity)]
        shaded = list(map(_interval, intervals)) or _usual_interval(posterior, quantity) * (not law.discrete)
        draw = panels.curves(role, Curve(law), prior and Curve(prior), shaded)
    name = next((pretty(part) for part in title if not isinstance(part, str)), pretty(quantity))
    return Panel(sentence(title), name, draw)


def _usual_interval(posterior: Posterior, quantity: Any) -> list[panels.Interval]:
    return _if_easy(lambda: [_interval(posterior.interval(quantity, sp.Rational(95, 100)))]) or []


def _interval(answer: Derivation) -> panels.Interval:
    kind, level = sentence(answer.title).split()[0].lower(), float(100 * answer.source.arguments[1])
    return panels.Interval(f"{level:g}% {kind} interval", *map(float, answer.result))


def _draw_by_draw(posterior: Posterior, quantity: Any, name: str) -> Panel | None:
    """After each draw, or after some if there are many. Data with no order have no such panel."""
    total = max(
        (len(data.values) for data in posterior.state.data.values() if isinstance(data, Draws)), default=0
    )
    law = _law(posterior, quantity)
    if not law.discrete and Curve(law).atoms:  # curves alone would leave out a point mass
        return None
    has_paths = isinstance(law, Finite) and (law.has_labels or len(law.table) <= panels.MOST_PATHS)
    most = _MOST_STEPS if has_paths else panels.MOST_CURVES - 1
    counts = (
        range(1, total) if total <= most else np.geomspace(1, total, most).round().astype(int)[:-1].tolist()
    )
    history = {}
    for count in counts:
        with suppress(DivergenceError):  # an improper prior needs a few draws
            history[count] = _law(posterior.after(count), quantity)
    if not history:
        return None
    prior = _prior(posterior, quantity)
    history = {**({} if prior is None or is_improper(prior) else {0: prior}), **history, total: law}
    draw = panels.paths(history) if has_paths else panels.sharpening(history)
    return Panel(f"Beliefs about {name}, draw by draw", name, draw)
