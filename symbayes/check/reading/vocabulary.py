"""What a key says that the names in an answer mean, and which words are whole rather than products."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from symbayes.check.reading.claims import Want
from symbayes.notation.reader import name_key

QUESTIONS = {"P", "Pr", "Prob", "E", "Var", "var", "V", "Cov", "SD", "sd", "MAP", "BF", "mean", "mode"}


@dataclass(frozen=True)
class Vocabulary:
    """What names stand for, by `name_key`. In a key, which `is_open`, any name may be a new symbol."""

    want: Want = Want.ANY
    symbols: Mapping[str, Any] = field(default_factory=dict)
    labels: Mapping[str, Any] = field(default_factory=dict)
    sample: tuple[Any, Any] | None = None  # the limits that a bare Σ stands for
    is_open: bool = False

    @cached_property
    def names(self) -> set[str]:
        return {symbol.name for symbol in self.symbols.values() if hasattr(symbol, "name")}


def key_of(name: str) -> str:
    """One key for `p[1]`, `p_1` and `p1`."""
    return name_key(re.sub(r"\[(\d+)\]$", r"_\1", name))
