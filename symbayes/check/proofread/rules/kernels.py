"""Judging `∝`, and kernels that are named as a distribution."""

import re
from typing import Any, NamedTuple

import sympy as sp
from sympy.core.function import AppliedUndef

from symbayes.algebra.equality import Comparison, compare, is_free_of, proportional
from symbayes.algebra.points import plain_symbols
from symbayes.check.proofread.claims import Attempt, Claim, is_greek
from symbayes.check.proofread.links import DEFINITION, Judgement, right, unchecked, wrong
from symbayes.check.proofread.rules.equations import real_witness
from symbayes.check.proofread.rules.excuses import VANISHES, unknowns
from symbayes.check.proofread.steps.names import symbol
from symbayes.check.proofread.steps.trees import bare, decimals_in, is_label, key
from symbayes.core.errors import NotationError
from symbayes.distributions import conventions, families
from symbayes.distributions.univariate import Univariate
from symbayes.notation.tree import Group, Name, Node, Run, as_call
from symbayes.notation.unicode import pretty

_FAMILIES = {
    name.casefold(): family
    for family in (getattr(families, title) for title in families.__all__)
    for name in (family.__name__, *family.nicknames)
    if name not in ("t", "Exp")
} | {"be": families.Beta}


class Law(NamedTuple):
    """`Beta(2, 3)`, or with its variable shown, `N(x | 0, 1)`."""

    node: Node
    family: Any
    variable: Name | None
    arguments: tuple[Node, ...]


def as_law(node: Node) -> Law | None:
    call = as_call(bare(node))
    if not call or call[0].text in ("n", "u"):
        return None
    name, group = call
    family = _FAMILIES.get(re.sub(r"\Ad(?=beta|gamma)", "", name.text).casefold())
    if not family:
        return None
    items = group.items + group.given
    is_shown = bool(group.given) or ";" in group.span.text or name.text.startswith("d")
    arguments = items[is_shown:]
    if len(arguments) < min(2, len(family.parameters)) or (is_shown and not isinstance(items[0], Name)):
        return None
    variable = items[0] if is_shown and isinstance(items[0], Name) else None
    return Law(node, family, variable, arguments)


def named_kernel(attempt: Attempt, named: Law) -> Judgement:
    """Whether the left side is the kernel of the distribution that it is said to be."""
    side, (node, family, shown, arguments) = attempt.side(attempt.claim.texts[0]), named
    if is_label(side.node) or side.value.is_Matrix or not issubclass(family, Univariate):
        return unchecked(DEFINITION)
    topic = family.topic
    style = {topic: attempt.reading.choose(topic, conventions.CHOICES[topic])} if topic else {}
    call = Run(node.span, (Name(node.span, family.__name__), Group(node.span, "(", arguments)))
    with conventions.following(conventions.checked(style)):
        law = attempt.reader().law(call)
    letters = plain_symbols(side.value) - law.free_symbols
    candidates = [symbol(key(shown))] if shown else attempt.claim.parameters(letters) or list(letters)
    if len(candidates) != 1 or not side.value.has(candidates[0]):
        return unchecked("cannot tell which letter the distribution is of")
    x = candidates[0]
    inside = [c._replace(strict=True) for c in law.region(x)]
    found = proportional(side.value, law.density(x), [x], inside)
    if found.equal:
        return right(f"the kernel is that of {family.title()}")
    others = (plain_symbols(side.value) & law.free_symbols) - {x} if shown else ()
    if any(proportional(side.value, law.density(x), [other]).equal for other in others):
        return right("as a likelihood")
    if not attempt.claim.is_about_a_density or side.value.is_Add:
        return unchecked("it may be a variable, and no kernel")
    if _kernel_letters(side.value, x) != unknowns(sp.Tuple(x, *law.args)):
        return unchecked(VANISHES)
    if any(len(text) > 3 for text in decimals_in(node) | decimals_in(side.node)):
        return unchecked("its decimals may be rounded")
    if "^" in attempt.claim.head or family.discrete:
        return unchecked("cannot tell which letter the distribution is of")
    return _ratio_slip(found, f"this is not the kernel of that distribution in {pretty(x)}")


def proportion(attempt: Attempt) -> Judgement:
    claim = attempt.claim
    left, other = map(attempt.side, claim.texts)
    if left.value.is_Matrix or other.value.is_Matrix:
        return _proportional_lists(left.value, other.value)
    shared = plain_symbols(left.value) & plain_symbols(other.value)
    candidates = _varying(claim, shared)
    if not candidates:
        return unchecked("its sides share no letter")
    ratio = left.value / other.value
    found = {x: is_free_of(ratio, [x]) for x in candidates}
    free = [x for x in candidates if found[x].equal]
    if len(free) == len(candidates) or (free and not claim.parameters(shared)):
        return right(f"the ratio is free of {', '.join(map(pretty, free))}")
    if free:
        return unchecked("the ratio is free of only some of its parameters")
    if any(_kernel_letters(left.value, x) != _kernel_letters(other.value, x) for x in candidates):
        return unchecked(VANISHES)
    if not claim.parameters(shared) and _is_free_of_the_sample(ratio):
        return unchecked("it may be a function of the data")
    if claim.is_logarithmic or (left.value.is_Add and other.value.is_Add and left.value.has(sp.log)):
        is_shifted = is_free_of(left.value - other.value, candidates).equal
        return right("up to an added constant") if is_shifted else unchecked("terms may have been dropped")
    if any(len(text) > 3 for text in decimals_in(other.node) - decimals_in(left.node)):
        return unchecked("its decimals may be rounded")
    undecided = [comparison for comparison in found.values() if not comparison.witness]
    x = candidates[0]
    return _ratio_slip(undecided[0] if undecided else found[x], f"these are not proportional in {pretty(x)}")


def _varying(claim: Claim, shared: set[Any]) -> list[Any]:
    """The letters that `∝` may be about. A likelihood p(y | θ) is as often taken as a function of θ."""
    named, greek = claim.parameters(shared), sorted(filter(is_greek, shared), key=str)
    if named and (any(map(is_greek, named)) or not any(x.name in claim.head for x in greek)):
        return named
    return [*named, *greek] or sorted(shared, key=str)


def _is_free_of_the_sample(ratio: Any) -> bool:
    others = {x: sp.Function(f"{x.func}′", positive=True)(*x.args) for x in ratio.atoms(AppliedUndef)}
    return bool(others) and compare(ratio, ratio.xreplace(others)).equal is not False


def _kernel_letters(value: Any, x: Any) -> set[Any]:
    return unknowns(sp.Mul(*(factor for factor in sp.Mul.make_args(value) if factor.has(x))))


def _ratio_slip(found: Comparison, reason: str) -> Judgement:
    if not (witness := real_witness(found)):
        return unchecked(found.detail or "a side has no real value")
    return wrong(
        f"{reason}: the ratio of the sides is {witness.left} and then {witness.right} {witness.where}"
    )


def _proportional_lists(left: Any, other: Any) -> Judgement:
    if not (left.is_Matrix and other.is_Matrix and len(left) == len(other)):
        raise NotationError("its sides have different shapes")
    ours, theirs = left.flat(), other.flat()
    if compare([a * sum(theirs) for a in ours], [b * sum(ours) for b in theirs]).equal and sum(ours):
        return right("entry by entry")
    return unchecked("its entries may be rounded, or scaled")
