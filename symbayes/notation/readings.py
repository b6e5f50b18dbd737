"""Notation that can be read in more than one way, and every way to read it.

Code that meets an ambiguity asks its `Reading` which way to go. `readings` then runs that code once for
each combination of the choices that it actually met, so plain text costs a single run.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from symbayes.core.errors import LimitError, SymbayesError
from symbayes.notation.lexer import comma_ways
from symbayes.notation.parser import Respelling, parse
from symbayes.notation.tree import Node

T = TypeVar("T")

MOST_READINGS = 64

# The first way of each topic is the most usual.
TOPICS: dict[str, dict[str, str]] = {
    "comma": {
        "separator": "commas are read as usual",
        "decimal": "a comma is a decimal point",
        "mixed": "a comma is a decimal point, except between a function's arguments",
        "thousands": "digits are grouped in thousands",
    },
    "slash": {
        "wide": "a slash divides by the whole product after it",
        "narrow": "a slash divides by the next factor only",
    },
    "argument": {
        "wide": "a function without brackets takes the whole product after it",
        "narrow": "a function without brackets takes the next factor only",
    },
    "quotient": {
        "outside": "a slash after a function without brackets divides the function",
        "inside": "a slash after a function without brackets divides its argument",
    },
    "exponent": {
        "wide": "an exponent without brackets takes the whole product after it",
        "narrow": "an exponent without brackets is the next factor only",
    },
    "root": {"narrow": "√ takes the next factor only", "wide": "√ takes the whole product after it"},
    "fraction": {
        "mixed": "a whole number before a fraction is added to it",
        "product": "a whole number before a fraction multiplies it",
    },
    "log": {"e": "log is natural", "10": "log has base 10", "2": "log has base 2"},
    "pi": {"constant": "π is 3.14159…", "variable": "π is a variable"},
    "e": {"constant": "e is 2.71828…", "variable": "e is a variable"},
    **{
        name: {"function": f"{name}(…) is a function", "variable": f"{name}(…) is a product"}
        for name in ("B", "C", "gamma", "Gamma", "beta", "Phi")
    },
}

_DIGITS_APART = re.compile(r"\d(?:[,，\s]|\{,\})\d")


class Reading:
    """One way to settle each ambiguity. Set it as a `Reader`'s `reading`, and parse with it."""

    def __init__(self, chosen: Mapping[str, str] | None = None) -> None:
        self.chosen = dict(chosen or {})
        self.open: dict[str, Sequence[str]] = {}  # topics met that nothing had settled

    def choose(self, topic: str, ways: Sequence[str] = ()) -> str:
        """The way to read `topic`, which is one of `TOPICS` or else comes with its own `ways`."""
        if topic not in self.chosen:
            self.open[topic] = ways or list(TOPICS[topic])
            self.chosen[topic] = self.open[topic][0]
        return self.chosen[topic]

    def parse(self, text: str, respell: Respelling = list) -> Node:
        ways = comma_ways(text) if _DIGITS_APART.search(text) else []
        if len(ways) > 1 and "comma" in self.open:  # met before, in another text
            self.open["comma"] = list(dict.fromkeys([*self.open["comma"], *ways]))
        return parse(text, self.choose("comma", ways) if len(ways) > 1 else "separator", respell)

    def describe(self, topic: str) -> str:
        way = self.chosen[topic]
        return TOPICS.get(topic, {}).get(way, f"{topic} is {way}")


class Outcome(NamedTuple, Generic[T]):
    """What came of one reading: a value, or else an error."""

    reading: Reading
    value: T | None
    error: SymbayesError | None = None


def readings(
    attempt: Callable[[Reading], T], settled: Mapping[str, str] | None = None
) -> Iterator[Outcome[T]]:
    """`attempt` under each reading that matters to it, the most usual first. `settled` topics are not varied.

    >>> from symbayes.notation.reader import Reader
    >>> def values(text):
    ...     return {o.value for o in readings(lambda r: Reader(r).scalar(r.parse(text)), {"pi": "constant"})}
    >>> sorted(values("1/2π")), sorted(values("1,000") - {None})
    ([1/(2*pi), pi/2], [1, 1000])
    """
    pending = [dict(settled or {})]
    for _ in range(MOST_READINGS):
        fixed = pending.pop(0)
        reading = Reading(fixed)
        try:
            outcome = Outcome(reading, attempt(reading))
        except SymbayesError as error:
            outcome = Outcome(reading, None, error)
        yield outcome
        for topic, (usual, *others) in reading.open.items():
            pending += [{**fixed, topic: way} for way in others]
            fixed = {**fixed, topic: usual}
        if not pending:
            return
    yield Outcome(Reading(), None, LimitError(f"this can be read in more than {MOST_READINGS} ways"))
