"""The law of θ, from that of a function of it, as in `(θ − 5)/2 ~ t₈`, or from another draw, as in `5 + 2t₈`."""

from contextlib import suppress
from typing import Any

import sympy as sp

from symbayes.algebra.polynomials import linear
from symbayes.core.errors import SymbayesError
from symbayes.distributions.compound import Shifted
from symbayes.distributions.families import Gamma, InverseGamma, LogNormal, Normal, StudentT
from symbayes.distributions.univariate import Univariate


def moved(law: Any, offset: Any, scale: Any) -> Any:
    """The law of offset + scale × a draw. It keeps its family if it can, so that its parameters may be rounded."""
    if type(law) is Normal and scale.is_nonzero:
        return Normal.unchecked(offset + scale * law.args[0], scale**2 * law.args[1])
    if type(law) is StudentT and scale.is_nonzero:
        return StudentT.unchecked(law.nu, offset + scale * law.mu, abs(scale) * law.sigma)
    parts: Any = law.args if isinstance(law, Shifted) else (law, 0, 1)
    return Shifted(parts[0], offset + scale * parts[1], scale * parts[2])


def solved(law: Any, function: Any, x: Any) -> Any | None:
    """The law of `x`, if `function` has `law`, and that has a name."""
    if not isinstance(law, Univariate):
        return None
    if line := linear(function, x):
        with suppress(SymbayesError):
            return moved(law, -line[0] / line[1], 1 / line[1])
    for inverse, family, other in (
        (sp.log(x), Normal, LogNormal),
        (sp.exp(x), LogNormal, Normal),
        (1 / x, Gamma, InverseGamma),
        (1 / x, InverseGamma, Gamma),
    ):
        if function == inverse and type(law) is family:
            return other.unchecked(*law.args)
    return None
