"""What positional parameters mean, where courses differ."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from contextvars import ContextVar
from typing import Any

from symbayes.core.context import setting
from symbayes.core.errors import SymbayesError, expect, suggest

Conventions = Mapping[str, str]

# The first choice of each is the default.
CHOICES = {
    "normal": ("variance", "sd", "precision"),
    "gamma": ("rate", "scale"),
    "geometric": ("trials", "failures"),
}
DEFAULTS: Conventions = {topic: choices[0] for topic, choices in CHOICES.items()}

_active: ContextVar[Conventions] = ContextVar("conventions", default=DEFAULTS)


def checked(conventions: Mapping[str, Any]) -> Conventions:
    """The defaults, with `conventions` over them."""
    expect(conventions, Mapping, "a dict of conventions")
    chosen = {str(topic).lower(): str(choice).lower() for topic, choice in conventions.items()}
    for topic, choice in chosen.items():
        if topic not in CHOICES:
            raise SymbayesError(f"there is no convention for '{topic}'{suggest(topic, CHOICES)}")
        if choice not in CHOICES[topic]:
            raise SymbayesError(f"'{choice}' is no convention for {topic}{suggest(choice, CHOICES[topic])}")
    return {**DEFAULTS, **chosen}


def active() -> Conventions:
    return _active.get()


def following(conventions: Conventions) -> AbstractContextManager[None]:
    """Distributions made inside print by these conventions, wherever they go."""
    return setting(_active, conventions)
