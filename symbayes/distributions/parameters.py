"""How a family declares its parameters, and the values that each may take."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import sympy as sp

from symbayes.algebra.signs import Inequality, positive
from symbayes.algebra.special import sqrt


class Domain(NamedTuple):
    """`conditions` gives what must hold of a value; `assumptions` is what a bare symbol there becomes."""

    description: str
    conditions: Callable[[Any], list[Inequality]]
    assumptions: dict[str, bool]
    is_array: bool = False


REAL = Domain("a real number", lambda _: [], {})
INTEGER = Domain("a whole number", lambda _: [], {"integer": True})
POSITIVE = Domain("positive", lambda x: [positive(x)], {"positive": True})
NONNEGATIVE = Domain("zero or more", lambda x: [Inequality(x)], {"positive": True})
COUNT = Domain(
    "a whole number, zero or more", lambda n: [Inequality(n)], {"integer": True, "nonnegative": True}
)
PROBABILITY = Domain("between 0 and 1", lambda p: [Inequality(p), Inequality(1 - p)], {"positive": True})
CHANCE = Domain("above 0 and at most 1", lambda p: [positive(p), Inequality(1 - p)], {"positive": True})


def vector_of(domain: Domain) -> Domain:
    def conditions(vector: Any) -> list[Inequality]:
        return [condition for entry in vector for condition in domain.conditions(entry)]

    return Domain(
        f"a vector whose entries are each {domain.description}", conditions, domain.assumptions, True
    )


class Alternative(NamedTuple):
    """Another way to give a parameter, such as `sd` for a variance."""

    read: Callable[[Any], Any]
    write: Callable[[Any], Any]
    letter: str


def reciprocal(letter: str) -> Alternative:
    return Alternative(lambda x: 1 / x, lambda x: 1 / x, letter)


@dataclass(eq=False)
class Parameter:
    """Declared in a family's class body. The attribute's name is the letter that formulas use for it."""

    name: str
    domain: Domain
    aliases: tuple[str, ...] = ()
    alternatives: dict[str, Alternative] = field(default_factory=dict)
    default: int | None = None
    squared: bool = False  # the letter stands for the square root, as σ does for a variance
    letter: Any = field(init=False)
    index: int = field(init=False)

    def __set_name__(self, owner: Any, attribute: str) -> None:
        earlier = vars(owner).get("parameters", ())
        name = {"lam": "lambda"}.get(attribute, attribute)
        self.index = len(earlier)
        self.letter = (
            sp.Symbol(name.removesuffix("2"), positive=True) ** 2 if self.squared else sp.Symbol(name)
        )
        owner.parameters = (*earlier, self)

    def __get__(self, law: Any, owner: Any = None) -> Any:
        return self if law is None else law.args[self.index]

    def __set__(self, law: Any, value: Any) -> None:
        raise AttributeError("a distribution cannot be changed; use subs for a new one")

    @property
    def keywords(self) -> tuple[str, ...]:
        return (self.name, *self.aliases, *self.alternatives)


SPREADS = {
    **dict.fromkeys(["sd", "sigma", "std"], Alternative(lambda sd: sd**2, sqrt, "sigma")),
    **dict.fromkeys(["precision", "tau"], reciprocal("tau")),
}
