"""SymPy nodes that keep what a blackboard shows and SymPy would tidy away."""

from collections.abc import Iterable, Mapping
from typing import Any

import sympy as sp
from sympy.core.symbol import Str

from symbayes.core.dynamic import Dynamic


class Shown(Dynamic, sp.Expr):
    """An expression that is never evaluated by itself. Where it has a value, `doit` gives it."""

    is_commutative = True
    is_number = False  # pyright: ignore[reportIncompatibleMethodOverride, reportAssignmentType]

    def __new__(cls, *args: Any) -> Any:
        return super().__new__(
            cls, *(Str(arg) if isinstance(arg, str) else sp.S(arg, strict=True) for arg in args)
        )


class Times(Shown):
    """A product in the order given, with dots: 1 · C(5, 4) θ⁴."""

    def doit(self, **hints: Any) -> sp.Expr:
        return sp.Mul(*(arg.doit(**hints) for arg in self.args))


class Beside(Times):
    """A product in the order given, without dots: p(θ) p(x | θ)."""


class Plus(Shown):
    """A sum in the order given."""

    def doit(self, **hints: Any) -> sp.Expr:
        return sp.Add(*(arg.doit(**hints) for arg in self.args))


class Over(Shown):
    """A quotient that is not cancelled."""

    def doit(self, **hints: Any) -> sp.Expr:
        return self.args[0].doit(**hints) / self.args[1].doit(**hints)


class Exp(Shown):
    """An exponential whose argument stays as it is, even if that is a logarithm."""

    def doit(self, **hints: Any) -> sp.Expr:
        return sp.exp(self.args[0].doit(**hints))


class Filled(Shown):
    """A formula with values written in place of its letters: 5/(5 + 2)."""

    @property
    def values(self) -> dict[Any, Any]:
        return dict(self.args[1])

    @property
    def free_symbols(self) -> set[Any]:
        return self.args[0].xreplace({old: Times(new) for old, new in self.values.items()}).free_symbols

    def doit(self, **hints: Any) -> sp.Expr:
        return self.args[0].xreplace(self.values).doit(**hints)


class Applied(Shown):
    """An abstract quantity or a named law: P(A | B), E[θ], z(v), Beta(5, 2)."""


class Verbatim(Shown):
    """A word or a sign, printed as it is."""


class Digits(Shown):
    """A rounded decimal, such as `0.714286` or `2.56e-393`."""

    @property
    def text(self) -> str:
        return self.args[0].name


class Rounded(Shown):
    """`≈ 0.00780`, in place of the exact value that it also holds."""

    def doit(self, **hints: Any) -> sp.Expr:
        return self.args[1]


class AsTyped(Shown):
    """Input, whose fractions are printed as decimals where those end: 6.5, not 13/2."""


class Whole(Shown):
    """Something that a reader needs all of, and that is never shortened."""


class Keyed(Shown):
    """`red: 3/10`"""


class Listing(Shown):
    """Items between commas, whose middle is left out if there are many and the printer shortens."""


class Braced(Shown):
    """`{red: 3/10, blue: 7/10}`"""


class Inner(Shown):
    """⟨φ, v⟩"""


class Across(Shown):
    """A sum, product or integral over a range that goes without saying: operator, body, variable."""


class Between(Shown):
    """A chain of inequalities, as members with relations between them: 0 < θ < 1."""


DOTS = Verbatim("…")


def filled(formula: Any, values: Mapping[Any, Any]) -> Filled:
    return Filled(formula, sp.Tuple(*(sp.Tuple(*pair) for pair in values.items())))


def applied(head: str, *items: Any, given: Iterable[Any] = ()) -> Applied:
    """`head(items | given)`; a word among the items is printed as it is."""
    items, given = ([Verbatim(x) if isinstance(x, str) else x for x in part] for part in (items, given))  # pyright: ignore
    return Applied(head, sp.Tuple(*items), sp.Tuple(*given))


def equation(left: Any, right: Any) -> Between:
    """`left = right`, whatever the two are."""
    return Between(left, "=", right)


def shortened(items: list[Any], most: int = 8, gap: Any = DOTS) -> list[Any]:
    """A long list with its middle left out."""
    return items if len(items) <= most else [*items[: most - 3], gap, *items[-2:]]
