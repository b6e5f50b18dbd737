"""What an answer claims. `P(H|D) = 7/12 ≈ 0.58` names a quantity, and then claims two things of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum, auto
from typing import Any, NamedTuple

import sympy as sp

from symbayes.check.reading.inputs import Calculations
from symbayes.core.errors import NotationError
from symbayes.core.numbers import stack
from symbayes.notation.display import Braced, Keyed, Listing, equation
from symbayes.notation.tree import Node


class Want(Enum):
    """The kind of thing that a key is. It settles what `Exp(2)`, `x = 3` and `red` mean in an answer."""

    ANY = auto()
    NUMBER = auto()
    FORMULA = auto()
    LIST = auto()
    LAW = auto()
    LABEL = auto()
    BOUNDARY = auto()


class Table(dict[Any, Any]):
    """Values by their labels, as in `H1: 0.3, H2: 0.7`."""

    def notation(self) -> Any:
        return Braced(Listing(*(Keyed(label, value) for label, value in self.items())))


class Equation(sp.Basic):
    @property
    def difference(self) -> Any:
        sides: Any = self.args
        return sides[0] - sides[1]

    def notation(self) -> Any:
        return equation(*self.args)


class Support(NamedTuple):
    """A range such as 0 < θ ≤ 1. `strict` says of each end whether it is left out."""

    variable: str | None
    low: Any
    high: Any
    strict: tuple[bool, bool] = (False, False)

    def ends(self, discrete: bool = False) -> tuple[Any, Any]:
        """Among whole numbers, k > 0 starts at 1."""
        return self.low + int(discrete and self.strict[0]), self.high - int(discrete and self.strict[1])


class Side(NamedTuple):
    """Of `A if u > v, else B`: the classes that it names, and whether the first is for where u is above v."""

    classes: tuple[Any, ...]
    is_above: bool


@dataclass(frozen=True)
class Claim:
    """`decimals` has each number that was written as one, by its size, since it may have been rounded."""

    value: Any
    decimals: Mapping[Any, Decimal] = field(default_factory=dict)
    is_proportional: bool = False
    is_unevaluated: bool = False  # written as an integral or a sum
    is_approximate: bool = False  # written after ≈
    is_centred: bool = False  # an interval written with ±
    is_indirect: bool = False  # a law whose parameters were not written, as in 5 + 2t₈
    doubt: NotationError | None = None  # notation that may not mean what it was read as


@dataclass(frozen=True)
class Statement:
    """`variable` is the θ of a leading p(θ | x), and `support` is a remark such as 0 < θ < 1."""

    claims: tuple[Claim, ...]
    variable: str | None = None
    support: Support | None = None
    new_symbols: int = 0  # names that the key does not have
    rivalry: NotationError | None = None  # for claims joined by `or` or `so`, should they disagree
    calculations: Calculations = field(default_factory=Calculations)
    has_ratio: bool = False  # written as 9 : 1
    sides: tuple[Node, ...] = ()  # that stand to the left of the last member, and may say what it is
    caption: tuple[Node, ...] = ()  # a name that follows the value
    ratio_of: tuple[str, ...] = ()  # the A and B of A : B = 9 : 1
    region: Side | None = None  # for a boundary that was written as an inequality


def gathered(entries: Sequence[Claim], labels: Sequence[Any] = ()) -> Claim:
    """Several claims as one list, or as a table if each has a label."""
    values = [claim.value for claim in entries]
    if labels and None not in labels:
        whole: Any = Table(zip(labels, values, strict=True))
    else:
        whole = stack(values) if all(isinstance(value, sp.Expr) for value in values) else sp.Tuple(*values)
    return Claim(
        whole,
        {size: written for claim in entries for size, written in claim.decimals.items()},
        all(claim.is_proportional for claim in entries),
        any(claim.is_unevaluated for claim in entries),
        any(claim.is_approximate for claim in entries),
        doubt=next((claim.doubt for claim in entries if claim.doubt), None),
    )


def is_scalar(value: Any) -> bool:
    return isinstance(value, sp.Expr) and not value.is_Matrix


def is_number(value: Any) -> bool:
    return is_scalar(value) and value.is_number
