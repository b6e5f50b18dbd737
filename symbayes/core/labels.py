"""Values that are words, such as `red` or `H1`."""

from typing import Any

import sympy as sp

from symbayes.core.errors import expect


class Label(sp.Symbol):
    """A value that equals only itself. It prints as its text, and compares equal to that text."""

    def __new__(cls, name: str, **assumptions: Any) -> Any:
        return super().__new__(cls, expect(name, str, "text for a label"), **assumptions)

    @property
    def free_symbols(self) -> set[Any]:
        return set()

    def _eval_Eq(self, other: sp.Basic) -> sp.Basic | None:
        if isinstance(other, Label) or other.is_number:
            return sp.true if self == other else sp.false
        return None

    def __eq__(self, other: object) -> bool:
        return self.name == (
            other.name if isinstance(other, Label) else other if type(other) is str else None
        )

    def __hash__(self) -> int:
        return hash(self.name)
