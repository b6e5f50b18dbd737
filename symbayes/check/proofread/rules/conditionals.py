"""The rules of probability, which hold whatever the events are.

Each P(A | B) is read as P(A, B) / P(B), with one unknown for each set of plain events that all happen.
"""

import re
from collections import Counter
from collections.abc import Container, Iterable
from functools import reduce
from itertools import combinations
from typing import Any, NamedTuple

import sympy as sp
from sympy.core.function import AppliedUndef

from symbayes.algebra.equality import compare
from symbayes.algebra.points import plain_symbols
from symbayes.check.proofread.claims import Claim
from symbayes.check.proofread.links import Judgement, right, wrong
from symbayes.check.proofread.steps.names import symbol
from symbayes.check.proofread.steps.reader import StepReader, tree
from symbayes.check.proofread.steps.trees import bare, is_label, key
from symbayes.notation.readings import Reading
from symbayes.notation.tree import Group, Name, Node, Operation, Run, as_call, names_in

Event = Counter[frozenset[str]]  # its indicator, as a sum of products of the indicators of plain events

_PROBABILITIES = ("P", "p", "Pr", "Prob", "f", "pi")
_PROBABILITY = re.compile(r"(?:[Ppfπ]|Pr|Prob|\\pi)\}?\s*(?:_\S{1,16}\s*)?(?:\\[a-zB]+\s*)?(?:[(\[]|\\\{)")
_COMPLEMENT = re.compile(r"(?P<stem>[A-Z])bar(?P<script>.*)|(?P<primed>[A-Z].*)_prime|(?P<test>.+)negative")
_MOST_CONDITIONALS = 8
_CERTAIN: Event = Counter({frozenset(): 1})


class _Conditional(NamedTuple):
    text: str
    as_written: Any
    swapped: Any


def conditional(claim: Claim) -> Judgement | None:
    """Right by the rules alone, or wrong if turning bars round would make it so."""
    if claim.relation == "~" or not all(map(_PROBABILITY.search, claim.texts)):
        return None
    reader = _JointReader()
    nodes = [reader.parse(text) for text in claim.texts]
    left, other = map(reader.scalar, nodes)
    letters = reader.conditionals
    if len(letters) > _MOST_CONDITIONALS or not (letters or all("P" in text for text in claim.texts)):
        return None

    def holds(*swapped: Any) -> bool:
        ours, theirs = reader.meaning(left, swapped), reader.meaning(other, swapped)
        is_plausible = ours.free_symbols <= theirs.free_symbols or theirs.free_symbols <= ours.free_symbols
        return (
            is_plausible
            and not (ours - theirs).has(sp.Integral, sp.Sum, sp.nan, sp.zoo)
            and bool(compare(ours, theirs).equal)
        )

    if holds() or (claim.relation == "∝" and _lacks_only_the_evidence(claim, reader.meaning(left / other))):
        return right(f"by the {'definition of conditional' if letters else 'rules of'} probability")
    if sum(map(is_label, nodes)) != 1 or claim.relation != "=" or not reader.has_a_plain_one:
        return None  # elsewhere, equal priors that cancel look just like a swap
    on_one_side = [tuple(x for x in letters if side.has(x)) for side in (left, other)]
    for swapped in filter(None, (*combinations(letters, 1), *on_one_side, *combinations(letters, 2))):
        if holds(*swapped):
            culprits = " and ".join(dict.fromkeys(letters[letter].text for letter in swapped))
            return wrong(f"this holds only with the sides of the bar swapped in {culprits}")
    return None


def _lacks_only_the_evidence(claim: Claim, ratio: Any) -> bool:
    """p(θ | y) ∝ p(y | θ) p(θ): no probability that is left in the ratio mentions θ."""
    call = as_call(tree(claim.head))
    subject = set().union(*_all_of(call[1].items)) if call and call[1].given else set()
    names = [letter.name for letter in plain_symbols(ratio)]
    is_constant = all(name.startswith("P(") and subject.isdisjoint(name[2:-1].split(", ")) for name in names)
    return bool(subject) and is_constant and not ratio.has(AppliedUndef)


class _JointReader(StepReader):
    """Each conditional is read as a symbol, which stands for either of its two meanings."""

    def __init__(self) -> None:
        super().__init__(Reading())
        self.conditionals: dict[Any, _Conditional] = {}
        self.has_a_plain_one = False

    def _is_call(self, name: Name, group: Group) -> bool:
        is_factor = not group.given and key(name) in map(key, names_in(group))  # p(1 − p)
        return (name.text in _PROBABILITIES and not is_factor) or super()._is_call(name, group)

    def _opaque(self, name: Name, group: Group) -> Any:
        given = group.given
        if re.fullmatch(r"P_(?:bar|overline)?[A-Z]", name.text) and key(group)[1].isupper():
            given += (Name(name.span, re.sub(r"P_(?:bar|overline)(.)", r"P_\1bar", name.text)[2:]),)  # P_B(A)
        elif name.text not in _PROBABILITIES:
            return super()._opaque(name, group)
        event, condition = _all_of(group.items), _all_of(given)
        if not given:
            self.has_a_plain_one = True
            return _chance(event)
        both, letter = _chance(_both(event, condition)), symbol(f"conditional {len(self.conditionals)}")
        text = name.span.to(group.span).text
        self.conditionals[letter] = _Conditional(text, both / _chance(condition), both / _chance(event))
        return letter

    def meaning(self, value: Any, swapped: Container[Any] = ()) -> Any:
        meanings = {x: c.swapped if x in swapped else c.as_written for x, c in self.conditionals.items()}
        return value.xreplace(meanings)


def _event(node: Node) -> Event:
    match node := bare(node):
        case Operation(operator="and", operands=parts):
            return _all_of(parts)
        case Operation(operator="or", operands=parts):
            return _not(reduce(_both, (_not(_event(part)) for part in parts)))
        case Operation(operator="not", operands=(part,)):
            return _not(_event(part))
        case Operation(operator="^", operands=(part, mark)) if key(mark) in ("c", "C"):
            return _not(_event(part))
        case Run(items=parts) if _is_a_row_of_events(node.span.text, parts):
            return _all_of(parts)
        case Name(text=text) if re.fullmatch("[A-G]{2,3}", text) and len(set(text)) == len(text):
            return _all_of(Name(node.span, letter) for letter in text)  # P(AB)
        case Name(text=text) if match := _COMPLEMENT.fullmatch(text):
            plain = (
                f"{match['test']}positive"
                if match["test"]
                else match["primed"] or match["stem"] + match["script"]
            )
            return _not(_event(Name(node.span, plain)))
    return Counter({frozenset([key(node)]): 1})


def _is_a_row_of_events(text: str, parts: tuple[Node, ...]) -> bool:
    """`A B^c` is, while in `H H` and `H T` the order counts."""
    return bool(re.fullmatch(r"(?:[A-G]|[\\^_{}\s\dc]|bar|overline)+", text)) and len(
        set(map(key, parts))
    ) == len(parts)


def _all_of(nodes: Iterable[Node]) -> Event:
    return reduce(_both, map(_event, nodes), _CERTAIN)


def _both(first: Event, second: Event) -> Event:
    product: Event = Counter()
    for ours, weight in first.items():
        for theirs, times in second.items():
            product[ours | theirs] += weight * times
    return product


def _not(event: Event) -> Event:
    rest = _CERTAIN.copy()
    rest.subtract(event)
    return rest


def _chance(event: Event) -> Any:
    return sp.Add(
        *(
            weight * (symbol(f"P({', '.join(sorted(plain))})") if plain else 1)
            for plain, weight in event.items()
        )
    )
