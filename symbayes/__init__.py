"""Exact Bayesian derivations, with the working shown.

Names are imported on first use, so that `symbayes --help` does not wait for SymPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from symbayes.api import *  # noqa: F403


def __getattr__(name: str) -> Any:
    if name.startswith("__") and name != "__all__":
        raise AttributeError(name)
    return getattr(import_module("symbayes.api"), name)


def __dir__() -> list[str]:
    return import_module("symbayes.api").__all__
