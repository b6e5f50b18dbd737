"""Fewer features that tell the classes apart just as well."""

from dataclasses import replace
from typing import Any

import sympy as sp
from sympy.polys.matrices import DomainMatrix

from symbayes.algebra.tidy import neat
from symbayes.derive.classes.choice import Choice, Feature, Independent
from symbayes.derive.classes.rule import Gaussian
from symbayes.distributions.families import Gamma, MultivariateNormal, Normal
from symbayes.notation.display import Listing, equation
from symbayes.working.steps import Step, note

Summary = tuple[Choice, Step]  # the choice from the fewer features, and why they are enough

_ENOUGH = "The ratios of the densities depend on the features only through {}, so nothing else counts."


def summary(choice: Choice) -> Summary | None:
    alike = [f for f in choice.features if len({own.laws[f.symbol] for own in choice.laws}) == 1]
    if 0 < len(alike) < len(choice.features):
        names = Listing(*(feature.shown for feature in alike))
        return choice.without(alike), note(
            "alike", "All the classes have one law for {}, which is left out.", names
        )
    if choice.gaussians:
        return _distance(choice, choice.gaussians) or _projection(choice, choice.gaussians)
    return None


def _distance(choice: Choice, laws: list[Gaussian]) -> Summary | None:
    """For classes with one mean, whose covariances are multiples of each other."""
    first = laws[0]
    ratios = [neat(law.covariance[0] / first.covariance[0]) for law in laws]
    for law, ratio in zip(laws, ratios, strict=True):
        if law.mean != first.mean or not (law.covariance - ratio * first.covariance).expand().is_zero_matrix:
            return None
    t, gap = _fresh(choice), sp.ImmutableMatrix(choice.symbols) - first.mean
    own = [Gamma.unchecked(sp.Rational(len(gap), 2), 1 / (2 * ratio)) for ratio in ratios]
    return _from(choice, t, own, equation(t, sp.factor_terms(gap.dot(first.precision * gap))))


def _projection(choice: Choice, laws: list[Gaussian]) -> Summary | None:
    """Onto the directions in which the means or the covariances differ."""
    first, *others = laws
    pulls = [law.precision * (law.mean - first.mean) for law in others]
    directions = sp.Matrix.hstack(*pulls, *(law.precision - first.precision for law in others))
    echelon, pivots = DomainMatrix.from_Matrix(directions.T.expand(), extension=True).to_field().rref()
    if not 0 < len(pivots) < len(choice.symbols):
        return None
    onto, name = sp.ImmutableMatrix(echelon.to_Matrix()[: len(pivots), :]), _fresh(choice)
    moments = [(neat(onto * law.mean), neat(onto * law.covariance * onto.T)) for law in laws]
    formula = onto * sp.ImmutableMatrix(choice.symbols)
    if len(pivots) == 1:
        own = [Normal.unchecked(mean[0], variance[0]) for mean, variance in moments]
        return _from(choice, name, own, equation(name, formula[0]))
    t = sp.ImmutableMatrix([sp.Symbol(f"{name}_{i + 1}", real=True) for i in range(len(pivots))])
    return _from(
        choice, t, [MultivariateNormal.unchecked(*pair) for pair in moments], equation(name, formula)
    )


def _fresh(choice: Choice) -> Any:
    """A symbol that the classes do not use."""
    laws = (law for own in choice.laws for law in own.laws.values())
    used = {
        str(s).partition("_")[0]
        for s in sp.Tuple(choice.c, *choice.symbols, *choice.priors, *laws).free_symbols
    }
    name = "t"
    while name in used:
        name += "'"
    return sp.Symbol(name, real=True)


def _from(choice: Choice, t: Any, laws: list[Any], definition: Any) -> Summary:
    feature = Feature(t, definition.args[0], is_discrete=False)
    smaller = replace(choice, features=[feature], laws=[Independent({t: law}) for law in laws])
    return smaller, note("sufficient", _ENOUGH, definition)
