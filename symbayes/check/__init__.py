"""Checking answers, naming mistakes, grading a class, and proofreading."""

import sys
from types import ModuleType
from typing import Any


class _Callable(ModuleType):
    """Importing this package binds it to `symbayes.check`, which users know as a function."""

    def __call__(self, *args: Any, **options: Any) -> Any:
        from symbayes.check.checking import check

        return check(*args, **options)


sys.modules[__name__].__class__ = _Callable
