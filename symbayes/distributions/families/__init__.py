"""One file for each family. Every file here is imported, which names its families and adds their kernels."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from symbayes.distributions.base import Distribution

_BY_NAME = {
    name: value
    for module in (import_module(f"{__name__}.{file.name}") for file in iter_modules(__path__))
    for name, value in vars(module).items()
    if isinstance(value, type)
    and issubclass(value, Distribution)
    and value.__module__ == module.__name__
    and not name.startswith("_")
}

__all__ = sorted(_BY_NAME)  # pyright: ignore[reportUnsupportedDunderAll]


def __getattr__(name: str) -> Any:
    if name not in _BY_NAME:
        raise AttributeError(f"there is no family '{name}'")
    return _BY_NAME[name]
