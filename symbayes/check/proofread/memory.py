"""What a document says outside a link: the values that it gives, and which of its decimals are rounded."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from symbayes.check.proofread.spelling import respelt
from symbayes.check.proofread.trees import key, lone_number
from symbayes.core.errors import SymbayesError
from symbayes.files.documents.reading import Chain
from symbayes.notation.parser import parse
from symbayes.notation.tree import Operation

NEAR = 200  # characters between two formulas
_LONGEST_NAME = 80
_PI_AS_VARIABLE = re.compile(r"(?:\A|[-+(|,]|\\mid)\s*(?:\\pi|π)\s*(?:\Z|[-+)|,^]|\\mid|\\right)")


class Definition(NamedTuple):
    chain: Chain
    text: str


class Memory:
    def __init__(self, chains: Sequence[Chain]) -> None:
        self.rounded: set[str] = set()
        self.definitions: dict[str, list[Definition]] = defaultdict(list)
        self.constraints: dict[str, str] = {}
        for chain in chains:
            self._learn(chain)
        self._positions = {
            name: [d.chain.position for d in found] for name, found in self.definitions.items()
        }
        self._values = {name: {d.text for d in found} for name, found in self.definitions.items()}
        self.pi_varies = any(_PI_AS_VARIABLE.search(step.text) for chain in chains for step in chain.steps)

    def _learn(self, chain: Chain) -> None:
        head, *rest = chain.steps
        is_equation = rest and all(step.relation in ("=", ":=", "≈") for step in rest)
        if is_equation and len(head.text) < _LONGEST_NAME and not (head.partial or rest[-1].partial):
            with suppress(SymbayesError):
                name = parse(respelt(head.text))
                if isinstance(name, Operation) and name.operator == "+":  # p + q = 1 gives q
                    *others, name = name.operands
                    terms = " + ".join(term.span.text for term in others)
                    if lone_number(name) is None and rest[-1].text == "1":
                        self.constraints[key(name)] = f"1 - ({terms})"
                    return
                if lone_number(name) is None and re.search(r"(?<![\\a-z])[^\W\d]|\\(?!d?frac)", head.text):
                    self.definitions[key(name)].append(Definition(chain, rest[-1].text))

    def definition(self, name: str, chain: Chain) -> Definition | None:
        """The last one before `chain`, or else one just after it, as in 'where r = a + b'."""
        found = self.definitions.get(name, [])
        at = bisect_left(self._positions.get(name, []), chain.position)
        around = [d for d in found[max(0, at - 1) : at + 3] if d.chain is not chain]
        close = [d for d in around if 0 <= d.chain.position - chain.position <= chain.length + NEAR]
        before = [d for d in around if d.chain.position < chain.position]
        return next(iter([d for d in before if is_near(d.chain, chain)] + close + before), None)

    def value(self, name: str, chain: Chain, reach: float) -> str | None:
        definition = self.definition(name, chain)
        if name.endswith("bar") and any(f"{name[0]}_" in step.text for step in chain.steps):
            definition = None  # beside xᵢ, x̄ is their mean, whatever number it was given
        if definition and definition.text in ("0", "1") and not is_near(definition.chain, chain):
            definition = None  # a special case from elsewhere would make too many things equal
        if definition and chain.position - definition.chain.position <= reach:
            return definition.text
        return self.constraints.get(name) or _customary(name, chain)

    def spelling(self, name: str) -> str:
        return self.definitions[name][0].chain.steps[0].text if name in self.definitions else name

    def is_certain(self, name: str, chain: Chain) -> bool:
        """Whether `name` was given just before `chain`, and never any other value."""
        definition = self.definition(name, chain)
        if definition is None or definition.chain.position >= chain.position:
            return False
        return len(self._values[name]) == 1 and is_near(definition.chain, chain)


def _customary(name: str, chain: Chain) -> str | None:
    """What x̄ and q mean when nobody says."""
    if re.fullmatch("[xyXY]bar", name):
        text = " ".join(step.text for step in chain.steps)
        size = next(iter(re.findall(r"\^\{?([A-Zm])\b", text)), "n")
        return rf"\frac{{1}}{{{size}}} \sum_{{i=1}}^{size} {name[0]}_i"
    return "1 - p" if name == "q" else None


def is_near(earlier: Chain, later: Chain) -> bool:
    gap = later.position - earlier.position - earlier.length
    return earlier.section == later.section and earlier.position <= later.position and gap <= NEAR
