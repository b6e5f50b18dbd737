"""One link in its setting, and its two sides under one reading."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from symbayes.check.proofread.memory import Memory
from symbayes.check.proofread.steps.names import Lookup
from symbayes.check.proofread.steps.reader import StepReader
from symbayes.files.documents.chains import Step
from symbayes.files.documents.reading import Chain
from symbayes.notation.alphabet import GREEK, GREEK_NAMES
from symbayes.notation.readings import Reading
from symbayes.notation.tree import Node

# The relations of a step that is repeated from the chain before.
TAKEN_UP = "is as"  # a kernel, which is now named
RESTATED = "was"  # the last word on a left side that is written again

_LOGARITHMIC = re.compile(r"log|ln|\\ell|\A\\?[lgQ](?![a-z])|\\delta|\\mathcal\s*\{?L|LL")
_DENSITY = re.compile(r"(?:[pPfgqw]|\\pi)[^(=]{0,12}\(")
_HEAD = re.compile(r"[(\[](.*?)(?:\||\\mid|\\vert|;|[)\]]|\Z)")
_SUBSCRIPT = re.compile(r"_(?:\{[^{}]*\}|\w)")


@dataclass(frozen=True)
class Claim:
    """The link between step `index` of a chain and the next."""

    chain: Chain
    index: int
    memory: Memory

    @property
    def steps(self) -> tuple[Step, Step]:
        return self.chain.steps[self.index], self.chain.steps[self.index + 1]

    @property
    def texts(self) -> tuple[str, str]:
        return self.steps[0].text, self.steps[1].text

    @property
    def relation(self) -> str:
        return self.steps[1].relation

    @property
    def head(self) -> str:
        return self.chain.steps[0].text

    def with_steps(self, left: Step, right: Step) -> "Claim":
        before, after = self.chain.steps[: self.index], self.chain.steps[self.index + 2 :]
        return replace(self, chain=replace(self.chain, steps=(*before, left, right, *after)))

    @property
    def is_logarithmic(self) -> bool:
        return bool(_LOGARITHMIC.search(self.head))

    @property
    def is_about_a_density(self) -> bool:
        """In `Z = aX + b ~ N(0, 1)` the middle is a variable, and no kernel."""
        return bool(self.chain.relations & {"∝", TAKEN_UP} or _DENSITY.match(self.head))

    def parameters(self, letters: set[Any]) -> list[Any]:
        """Those of `letters` that the chain's head is a function of, such as θ for p(θ | y)."""
        subject = _HEAD.search(self.head)
        words = re.findall(r"[A-Za-z]+|\w", _SUBSCRIPT.sub("", subject[1])) if subject else []
        names = {(GREEK_NAMES.get(word) or word).removeprefix("var") for word in words}
        is_scripted = bool(subject and "_" in subject[1])
        return [x for x in sorted(letters, key=str) if (_stem(x) if is_scripted else x.name) in names]


def _stem(letter: Any) -> str:
    return letter.name.partition("_")[0].rstrip("0123456789")


def is_greek(letter: Any) -> bool:
    return _stem(letter) in GREEK


class Side(NamedTuple):
    """`written` has the keys of its letters and unknown functions, even of those that cancel."""

    text: str
    node: Node
    value: Any
    written: set[str]

    @property
    def entries(self) -> list[Any]:
        return self.value.flat() if self.value.is_Matrix else [self.value]


@dataclass
class Attempt:
    """A claim under one reading. `carried` collects the values that `lookup` supplied."""

    claim: Claim
    reading: Reading
    lookup: Lookup | None = None
    carried: dict[str, Node] = field(default_factory=dict)

    def reader(self, loose: Mapping[str, Any] | None = None) -> StepReader:
        reader = StepReader(self.reading, self.lookup, loose)
        reader.carried = self.carried
        return reader

    def side(self, text: str, loose: Mapping[str, Any] | None = None) -> Side:
        reader = self.reader(loose)
        node = reader.parse(text)
        value = reader.arithmetic(node)
        return Side(text, node, value[0] if value.is_Matrix and len(value) == 1 else value, reader.written)
