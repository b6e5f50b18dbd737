"""The set where two classes are equally good choices."""

from typing import Any

import sympy as sp
from sympy.core.symbol import Str

from symbayes.notation.display import Listing, Verbatim, equation
from symbayes.notation.latex import latex
from symbayes.notation.plain import plain


class Boundary(sp.Basic):
    """Where `function` is 0. It is positive on the side of the first class.

    `points` lists the boundary of a single feature, where that can be done.
    """

    def __new__(cls, function: Any, features: Any, shape: str | Str, points: Any = ()) -> Any:
        return super().__new__(cls, function, sp.Tuple(*features), Str(str(shape)), sp.Tuple(*points))

    @property
    def function(self) -> Any:
        return self.args[0]

    @property
    def features(self) -> Any:
        return self.args[1]

    @property
    def shape(self) -> str:
        return str(self.args[2])

    @property
    def points(self) -> Any:
        return self.args[3]

    @property
    def equation(self) -> Any:
        return sp.Eq(self.function, 0, evaluate=False)

    def notation(self) -> Any:
        if self.points:
            return Listing(*(equation(self.features[0], point) for point in self.points))
        return Verbatim(self.shape) if self.shape in ("empty", "everywhere") else equation(self.function, 0)

    def __str__(self) -> str:
        return plain(self)

    __repr__ = __str__

    def _repr_latex_(self) -> str:
        return f"${latex(self)}$"


def unnamed(dimension: int) -> str:
    """The shape of a boundary that is no quadric."""
    return {1: "implicit", 2: "curve"}.get(dimension, "surface")


def described(shape: str) -> str:
    """The shape as it stands in a sentence."""
    if shape in ("empty", "everywhere", "implicit") or shape.endswith("s"):
        return shape
    return f"{'an' if shape[0] in 'aeiou' else 'a'} {shape}"
