"""Everything that `import symbayes as sb` offers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from symbayes.algebra.decimals import decimal
from symbayes.core.errors import DivergenceError, IntractableError, LimitError, NotationError, SymbayesError
from symbayes.core.labels import Label
from symbayes.derive.draws import Next
from symbayes.derive.model import Model
from symbayes.derive.posterior import Posterior
from symbayes.derive.statements import Cases, matrix, vector
from symbayes.distributions import families
from symbayes.distributions.base import Distribution
from symbayes.distributions.compound import Mixture, Shifted, Truncated
from symbayes.distributions.density import Density, Jeffreys, Mass
from symbayes.distributions.exponential.family import ExponentialFamily
from symbayes.distributions.families import *  # noqa: F403
from symbayes.distributions.finite import Categorical, Finite
from symbayes.files.problem import Problem
from symbayes.notation.latex import latex
from symbayes.notation.reader import read
from symbayes.notation.unicode import pretty
from symbayes.working.derivation import Derivation

__all__ = [
    "Cases",
    "Categorical",
    "Density",
    "Derivation",
    "Distribution",
    "DivergenceError",
    "ExponentialFamily",
    "Finite",
    "IntractableError",
    "Jeffreys",
    "Label",
    "LimitError",
    "Mass",
    "Mixture",
    "Model",
    "Next",
    "NotationError",
    "Posterior",
    "Problem",
    "Shifted",
    "SymbayesError",
    "Truncated",
    "decimal",
    "latex",
    "matrix",
    "pretty",
    "read",
    "vector",
]
__all__ += families.__all__
__all__ += ["LDA", "PCA", "QDA", "TieWarning"]
__all__ += ["Check", "Mistake", "Verdict", "assert_answer", "check", "document", "grade", "plot", "verify"]

# The estimators need NumPy, and deriving needs none of the rest, so these are imported on first use.
_ON_USE = {
    **dict.fromkeys(["LDA", "PCA", "QDA", "TieWarning"], "discriminant.estimators"),
    **dict.fromkeys(["assert_answer", "check"], "check.checking"),
    **dict.fromkeys(["Check", "Verdict"], "check.results"),
    "Mistake": "check.mistakes",
    "document": "export.sheets",
    "plot": "export.beliefs",
    "grade": "check.grading",
    "verify": "check.proofread.documents",
}

if TYPE_CHECKING:
    from symbayes.check.checking import assert_answer, check
    from symbayes.check.grading import grade
    from symbayes.check.mistakes import Mistake
    from symbayes.check.proofread.documents import verify
    from symbayes.check.results import Check, Verdict
    from symbayes.discriminant.estimators import LDA, PCA, QDA, TieWarning
    from symbayes.export.beliefs import plot
    from symbayes.export.sheets import document


def __getattr__(name: str) -> Any:
    if name not in _ON_USE:
        raise AttributeError(f"module 'symbayes' has no attribute '{name}'")
    return getattr(import_module(f"symbayes.{_ON_USE[name]}"), name)
