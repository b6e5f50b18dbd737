"""Exact numbers that are known by their digits."""

from collections.abc import Callable
from typing import Any

import sympy as sp
from flint import arb, ctx

from symbayes.algebra.balls import Certified
from symbayes.algebra.decimals import decimal
from symbayes.notation.display import Digits


class Enclosed(Certified, sp.AtomicExpr):
    """An exact number, known by a function that encloses it in a ball of any number of bits."""

    is_real = is_number = is_commutative = True  # pyright: ignore[reportIncompatibleVariableOverride]
    __slots__ = ("_ball",)

    def __new__(cls, ball: Callable[[int], arb]) -> Any:
        number = super().__new__(cls)
        number._ball = ball
        return number

    def _hashable_content(self) -> tuple[Any, ...]:
        return (id(self._ball),)

    def enclose(self) -> arb:
        return self._ball(ctx.prec)

    def notation(self) -> Any:
        return Digits(decimal(self))

    def _sympystr(self, _: Any) -> str:
        return f"{decimal(self, 12)}..."
