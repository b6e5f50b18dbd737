"""What a mistake makes of a distribution. Each function gives None for a family that it does not apply to."""

from collections.abc import Callable
from typing import Any

import sympy as sp

from symbayes.distributions import conventions, families
from symbayes.distributions.compound import Mixture

Change = Callable[[Any], Any | None]

# The power of the variance that each way of giving a normal's spread is.
_SPREADS = {"variance": sp.S.One, "sd": sp.S.Half, "precision": sp.S.NegativeOne}


def spreads_confused(*pairs: tuple[str, str]) -> list[Change]:
    """One way to give a normal's spread, taken for the other. The course's own way is one of the two."""
    own = conventions.active()["normal"]
    ordered = [order for pair in pairs if own in pair for order in (pair, pair[::-1])]
    powers = dict.fromkeys(_SPREADS[meant] / _SPREADS[read] for meant, read in ordered)
    return [lambda law, power=power: _spread_raised(law, power) for power in powers]


def _spread_raised(law: Any, power: Any) -> Any | None:
    if type(law) is families.MultivariateNormal and power == -1:
        return law.func(law.mean(), law.cov().inv())
    return law.func(law.args[0], law.args[1] ** power) if type(law) is families.Normal else None


def inverted_rate(law: Any) -> Any | None:
    has_rate = type(law) in (families.Gamma, families.Exponential, families.InverseGamma)
    return law.func(*law.args[:-1], 1 / law.args[-1]) if has_rate else None


def exponents(law: Any) -> Any | None:
    """The law whose parameters are the exponents in this one's kernel."""
    match type(law), law.args:
        case families.Beta, (a, b):
            return law.func(a - 1, b - 1)
        case families.Gamma, (shape, rate):
            return law.func(shape - 1, rate)
        case families.InverseGamma, (shape, scale):
            return law.func(shape + 1, scale)
        case families.Pareto, (scale, shape):
            return law.func(scale, shape + 1)
        case families.Dirichlet, (alphas,):
            return law.func(alphas.applyfunc(lambda alpha: alpha - 1))
    return None


def swapped(law: Any) -> Any | None:
    is_pair = type(law) in (families.Beta, families.Gamma, families.InverseGamma, families.Pareto)
    return law.func(*law.args[::-1]) if is_pair else None


def miscounted(family: type, counts: Callable[..., tuple[Any, ...]]) -> Callable[[Any, Any], Any]:
    """An update that adds `counts(…)` to the prior's parameters, given what should have been added."""

    def update(prior: Any, posterior: Any) -> Any | None:
        if type(prior) is not family:
            return None
        wrong = counts(*(after - before for before, after in zip(prior.args, posterior.args, strict=True)))
        return prior.func(*(before + added for before, added in zip(prior.args, wrong, strict=True)))

    return update


def counts_alone(prior: Any, posterior: Any) -> Any | None:
    """What the data add, with nothing from the prior."""
    if type(prior) is families.MultivariateNormal:
        before, after = prior.cov().inv(), posterior.cov().inv()
        spread = (after - before).inv()
        return prior.func(spread * (after * posterior.mean() - before * prior.mean()), spread)
    if type(prior) in (families.Beta, families.Gamma, families.InverseGamma, families.Dirichlet):
        return prior.func(*(after - before for before, after in zip(prior.args, posterior.args, strict=True)))
    return None


def weights_swapped(prior: Any, posterior: Any) -> Any | None:
    """A normal mean that gives the prior the data's weight, and the data the prior's."""
    if type(prior) is not families.Normal:
        return None
    (before, spread), (after, variance) = prior.args, posterior.args
    data = before + (after - before) / (1 - variance / spread)
    return prior.func(before + data - after, variance)


def old_weights(prior: Any, posterior: Any) -> Any | None:
    return Mixture(zip(prior.weights, posterior.parts, strict=True)) if type(prior) is Mixture else None
