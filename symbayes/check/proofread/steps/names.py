"""What the names in a step mean, where nobody has said: a letter, an unknown function, or a value from elsewhere."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any, NamedTuple

import sympy as sp

from symbayes.algebra.special import InversePhi, Phi
from symbayes.check.proofread.steps import calculus
from symbayes.check.proofread.steps.alternatives import as_read
from symbayes.check.proofread.steps.spelling import respelt
from symbayes.check.proofread.steps.trees import as_pattern, bare, call_key, is_numeric, key
from symbayes.core.errors import NotationError
from symbayes.distributions.reading import LawReader
from symbayes.notation.alphabet import GREEK
from symbayes.notation.parser import parse
from symbayes.notation.reader import Form, name_key
from symbayes.notation.readings import Reading
from symbayes.notation.respelling import differentials_last
from symbayes.notation.tree import (
    Accumulation,
    Group,
    Name,
    Node,
    Number,
    Operation,
    Run,
    names_in,
)

SPLIT_DIGITS = re.compile(r"\d(?:[, ]|\{,\})\d")

_OPERATORS = re.compile(r"(?:E|P|Var|var|Cov|cov|tr|Tr|trace|sd|SD|lim|max|min|sup|log|ln|exp|mod)(?:_\D.*)?")
_FUNCTION_LETTERS = {*"fghpquvwzlFGHILNQRSTUVJKMD", "ell", "pi", "phi", "psi", "Psi", "delta", "sigma", "eta"}
_LOG_BASE = re.compile(r"(?<=log)\s*_\s*(?:\{\s*(\w+)\s*\}|(10|\w))")
_DIFFERENTIAL_ABOVE = re.compile(r"frac\s*\{[\w ]*d *\\?\w+\s*\}")
_DEEPEST = 3  # definitions within definitions


class Given(NamedTuple):
    """What a document said that a name is, and for a function, the letter that it said it in."""

    text: str
    variable: str = ""


Lookup = Callable[[str], Given | None]  # by a key


@lru_cache(maxsize=4096)
def symbol(name: str) -> sp.Symbol:
    return sp.Symbol(name, positive=True)


@lru_cache(maxsize=4096)
def function(name: str) -> Any:
    return sp.Function(name, positive=True)


@lru_cache(maxsize=4096)
def _parsed(text: str, comma: str) -> Node | str:
    """The tree, or why there is none, since a step is read many times and a failure costs the most."""
    try:
        return parse(text, comma, differentials_last if _DIFFERENTIAL_ABOVE.search(text) else list)
    except NotationError as error:
        return error.cause.partition("; did you mean")[0]


class NameReader(LawReader):
    """Letters are positive numbers, and `P(A | B)` or `f(x)` is a function about which nothing is known.

    `written` collects both kinds, by their keys. `lookup` gives values that were stated elsewhere, which
    `carried` collects.
    """

    def __init__(self, reading: Reading, lookup: Lookup | None = None) -> None:
        super().__init__()
        self.reading = self.choices = reading
        self.lookup = lookup
        self.functions = self.functions | {"Phi": (self._normal_cdf, 1, 1), "InversePhi": (InversePhi, 1, 1)}
        self.written: set[str] = set()
        self.carried: dict[str, Node] = {}
        self._within: list[str] = []
        self._base: str | None = None

    def parse(self, text: str) -> Node:
        text = as_read(respelt(text), self.choices)
        bases = {braced or plain for braced, plain in _LOG_BASE.findall(text)}
        if len(bases) > 1 or not all(base == "e" or base.isdecimal() for base in bases):
            raise NotationError("its logarithms have several bases, or an unknown one")
        if bases:
            self._base, text = bases.pop(), _LOG_BASE.sub(" ", text)
        node = _parsed(text, self.choices.choose("comma") if SPLIT_DIGITS.search(text) else "separator")
        if isinstance(node, str):
            raise NotationError(node)
        return node

    def way(self, topic: str) -> str:
        return self._base if topic == "log" and self._base else super().way(topic)

    def known(self, name: str) -> Any | None:
        base, _, script = name.partition("_")
        indices = [self.indices[letter] for letter in script if letter in self.indices]
        if not indices or len(script) > 3:
            return self.indices.get(name)
        pattern = base + "_" + "".join("·" if letter in self.indices else letter for letter in script)
        self.written.add(pattern)
        return function(pattern)(*indices)

    def unknown(self, name: Name) -> Any:
        if _OPERATORS.fullmatch(name.text) or name.text in ("derivative", *self.forms):
            raise name.span.error(f"cannot tell what {name.text} applies to")
        self.written.add(name_key(name.text))
        return symbol(name_key(name.text))

    def _given(self, name: str) -> Any | None:
        is_bound = name in self.indices or name in self._within or len(self._within) == _DEEPEST
        if not self.lookup or is_bound or (given := self.lookup(name)) is None:
            return None
        self.carried[name] = self.parse(given.text)
        self._within.append(name)
        value = self.arithmetic(self.carried[name])
        self._within.pop()
        return value

    @contextmanager
    def _binding(self, letter: str) -> Iterator[sp.Symbol]:
        """Within this, no value is looked up for `letter`."""
        outer, variable = self.indices, symbol(name_key(letter))
        self.indices = outer | {letter: variable}
        yield variable
        self.indices = outer

    def _callable(self, name: Name, group: Group, marked: bool) -> Form | None:
        if name.text in self.forms:
            return self.forms[name.text]
        if name.text in self.functions and not group.given:
            _, least, most = self.functions[name.text]
            if least <= len(group.items) <= most:
                return super()._callable(name, group, marked)
        return partial(self._opaque, name) if self._is_call(name, group) else None

    def _normal_cdf(self, x: Any) -> Any:
        """Some tables, as in Russian books, give the area from 0."""
        return Phi(x) - sp.S.Half if self.choices.choose("Φ starts at", ("−∞", "0")) == "0" else Phi(x)

    def _is_call(self, name: Name, group: Group) -> bool:
        inside, stem = bare(group), name.text.partition("_")[0].rstrip("0123456789")
        is_arithmetic = isinstance(inside, Name | Number | Run | Accumulation) or (
            isinstance(inside, Operation) and inside.operator not in ("and", "or", "not")
        )
        is_word = len(stem.removesuffix("bar").removesuffix("hat")) > 1 and not stem.startswith(tuple(GREEK))
        if not is_arithmetic or is_word or _OPERATORS.fullmatch(name.text):
            return not ("\\begin" in group.span.text and len(name.text) == 1 and name.text.islower())
        if group.bracket == "{" or name.text in self.indices or key(name) in map(key, names_in(group)):
            return False
        if self.lookup and (self.lookup(call_key(name, group)) or self._instance(name, group)):
            return True
        is_lone = isinstance(inside, Name | Number)
        topic = f"{name.text}({'·' if is_lone else '…'})"
        may_be = is_lone or stem in _FUNCTION_LETTERS
        return may_be and self.choices.choose(topic, ("a function", "a product")) == "a function"

    def _opaque(self, name: Name, group: Group) -> Any:
        whole = call_key(name, group)
        if (given := self._given(whole)) is not None or (given := self._applied(name, group)) is not None:
            return given
        self.written.add(whole)
        names = [name_key(inner.text) for inner in names_in(group)]
        scripts = {letter for inner in names for letter in inner.partition("_")[2] or inner[1:2]}
        arguments = [self.indices.get(inner) or symbol(inner) for inner in dict.fromkeys(names)]
        arguments += [index for letter, index in self.indices.items() if letter in scripts]
        return function(whole)(*arguments) if arguments else symbol(whole)

    def _instance(self, name: Name, group: Group) -> tuple[str, str, Node] | None:
        """For `f(2)` or `f′(x)` where `f(x)` was given: its key, its letter, and what stands for that."""
        pattern = self.lookup and as_pattern(name, group)
        if not pattern or not (is_numeric(pattern[1]) or "_prime" in name.text):
            return None  # p(x) says nothing of p(θ)
        given = self.lookup and self.lookup(pattern[0])
        return (pattern[0], given.variable, pattern[1]) if given else None

    def _applied(self, name: Name, group: Group) -> Any | None:
        if not (instance := self._instance(name, group)):
            return None
        pattern, letter, argument = instance
        with self._binding(letter) as x:
            value = self._given(pattern)
        if value is None or calculus.hides(value, x):
            return None
        return calculus.at(sp.diff(value, x, name.text.count("_prime")), x, self.scalar(argument))
