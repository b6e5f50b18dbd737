"""The rules of conditional probability, which hold whatever the events are.

Each P(A | B) is read as P(A, B) / P(B), with one unknown for each set of events.
"""

from collections.abc import Container
from itertools import combinations
from typing import Any, NamedTuple

import sympy as sp
from sympy.core.function import AppliedUndef

from symbayes.algebra.equality import compare
from symbayes.algebra.points import plain_symbols
from symbayes.check.proofread.claims import Claim
from symbayes.check.proofread.links import Judgement, right, wrong
from symbayes.check.proofread.reader import StepReader, symbol
from symbayes.check.proofread.trees import is_label, key
from symbayes.notation.readings import Reading
from symbayes.notation.tree import Group, Name, Node, Operation, as_call, names_in

_PROBABILITIES = ("P", "p", "Pr", "Prob", "f", "pi")
_MOST_CONDITIONALS = 8


class _Conditional(NamedTuple):
    text: str
    as_written: Any
    swapped: Any


class _JointReader(StepReader):
    """Each conditional is read as a symbol, which stands for either of its two meanings."""

    def __init__(self) -> None:
        super().__init__(Reading())
        self.conditionals: dict[Any, _Conditional] = {}

    def _is_call(self, name: Name, group: Group) -> bool:
        is_factor = not group.given and key(name) in map(key, names_in(group))  # p(1 − p)
        return (name.text in _PROBABILITIES and not is_factor) or super()._is_call(name, group)

    def _opaque(self, name: Name, group: Group) -> Any:
        if name.text not in _PROBABILITIES:
            return super()._opaque(name, group)
        events, given = _events(group.items), _events(group.given)
        if not given:
            return _joint(events)
        both, letter = _joint(events | given), symbol(f"conditional {len(self.conditionals)}")
        text = name.span.to(group.span).text
        self.conditionals[letter] = _Conditional(text, both / _joint(given), both / _joint(events))
        return letter

    def meaning(self, value: Any, swapped: Container[Any] = ()) -> Any:
        return value.xreplace(
            {x: c.swapped if x in swapped else c.as_written for x, c in self.conditionals.items()}
        )


def _events(nodes: tuple[Node, ...]) -> set[str]:
    return {
        event
        for node in nodes
        for event in (
            _events(node.operands) if isinstance(node, Operation) and node.operator == "and" else {key(node)}
        )
    }


def _joint(events: set[str]) -> Any:
    return symbol(f"P({', '.join(sorted(events))})") if events else 1


def conditional(claim: Claim) -> Judgement | None:
    """Right by the definition alone, or wrong if turning bars round would make it so."""
    reader = _JointReader()
    nodes = [reader.parse(step.text) for step in claim.steps]
    left, other = map(reader.scalar, nodes)
    if not 0 < len(reader.conditionals) <= _MOST_CONDITIONALS:
        return None

    def holds(*swapped: Any) -> bool:
        ours, theirs = reader.meaning(left, swapped), reader.meaning(other, swapped)
        is_plausible = ours.free_symbols == theirs.free_symbols and not (ours - theirs).has(
            sp.Integral, sp.Sum
        )
        return is_plausible and bool(compare(ours, theirs).equal)

    if holds() or (claim.relation == "∝" and _lacks_only_the_evidence(claim, reader.meaning(left / other))):
        return right("by the definition of conditional probability")
    if all(map(is_label, nodes)) or claim.relation != "=":
        return None
    on_one_side = [tuple(x for x in reader.conditionals if side.has(x)) for side in (left, other)]
    for swapped in (
        *combinations(reader.conditionals, 1),
        *on_one_side,
        *combinations(reader.conditionals, 2),
    ):
        if holds(*swapped):
            culprits = " and ".join(dict.fromkeys(reader.conditionals[letter].text for letter in swapped))
            return wrong(f"this holds only with the sides of the bar swapped in {culprits}")
    return None


def _lacks_only_the_evidence(claim: Claim, ratio: Any) -> bool:
    """p(θ | y) ∝ p(y | θ) p(θ): no probability that is left in the ratio mentions θ."""
    subject = _subject(claim)
    varying = [letter for letter in plain_symbols(ratio) if subject & set(letter.name[2:-1].split(", "))]
    is_plain = all(letter.name.startswith("P(") for letter in plain_symbols(ratio))
    return bool(subject) and is_plain and not varying and not ratio.has(AppliedUndef)


def _subject(claim: Claim) -> set[str]:
    call = as_call(_JointReader().parse(claim.head))
    return _events(call[1].items) if call and call[1].given else set()
