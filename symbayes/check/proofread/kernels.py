"""Judging `∝`, and links that name a distribution."""

import re
from dataclasses import replace
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from symbayes.algebra.equality import Comparison, compare, is_free_of, proportional
from symbayes.algebra.points import plain_symbols
from symbayes.check.proofread.claims import Claim, is_greek
from symbayes.check.proofread.equations import Attempt, equation
from symbayes.check.proofread.links import Judgement, Verdict, right, unchecked, wrong
from symbayes.check.proofread.reader import symbol
from symbayes.check.proofread.trees import bare, decimals_in, is_label, key
from symbayes.core.errors import NotationError
from symbayes.distributions import conventions, families
from symbayes.distributions.univariate import Univariate
from symbayes.notation.tree import Group, Name, Node, as_call, as_keyword
from symbayes.notation.unicode import pretty

_FAMILIES = {
    name.casefold(): family
    for family in (getattr(families, title) for title in families.__all__)
    for name in (family.__name__, *family.nicknames)
    if name not in ("t", "Exp")
} | {"be": families.Beta}


def as_law(node: Node) -> tuple[Any, Name | None, tuple[Node, ...]] | None:
    """The family, the variable if one is shown, and the arguments of `Beta(2, 3)` or `N(x | 0, 1)`."""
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
    return family, variable, arguments


def laws(attempt: Attempt, first: Node, second: Node) -> Judgement:
    """Two members of one family, argument by argument."""
    (family, _, ours), (other_family, _, theirs) = (
        as_law(node) or (None, None, ()) for node in (first, second)
    )
    if family is not other_family or len(ours) != len(theirs) or family is None:
        return unchecked("it names two kinds of distribution")
    if any(map(as_keyword, ours + theirs)) and [_keyword(n) for n in ours] != [_keyword(n) for n in theirs]:
        return unchecked("its distributions are given in different ways")
    texts = [(_argument(a), _argument(b)) for a, b in zip(ours, theirs, strict=True)]
    judged = [equation(attempt, a, b) for a, b in texts]
    if family.topic and judged[-1].verdict == Verdict.WRONG and _is_reparametrised(attempt, *texts[-1]):
        judged[-1] = unchecked("its last argument may be given in two ways")
    for number, judgement in enumerate(judged, 1):
        if judgement.verdict == Verdict.WRONG:
            return judgement._replace(reason=f"in argument {number}, {judgement.reason}")
    return next((j for j in judged if j.verdict == Verdict.UNCHECKED), right("argument by argument"))


def _keyword(node: Node) -> str:
    return key(pair[0]) if (pair := as_keyword(node)) else ""


def _argument(node: Node) -> str:
    return (pair[1] if (pair := as_keyword(node)) else node).span.text


def _is_reparametrised(attempt: Attempt, first: str, second: str) -> bool:
    """A standard deviation beside a variance, or a rate beside a scale."""
    forms = (f"({first})^2", f"({first})^{{1/2}}", f"1/({first})")
    return any(equation(attempt, form, second).verdict == Verdict.RIGHT for form in forms)


def named_kernel(attempt: Attempt, kernel: str, named: Node) -> Judgement:
    """Whether a kernel is that of the distribution that it is said to be."""
    side, reader, parts = attempt.side(kernel), attempt.reader(), as_law(named)
    assert parts
    family, shown, arguments = parts
    if is_label(side.node) or side.value.is_Matrix or not issubclass(family, Univariate):
        return unchecked("it is a definition, or gives a value")
    topic = family.topic
    style = {topic: attempt.reading.choose(topic, conventions.CHOICES[topic])} if topic else {}
    title = Name(named.span, family.__name__)
    with conventions.following(conventions.checked(style)):
        law = reader.law(replace(bare(named), items=(title, Group(named.span, "(", arguments))))  # pyright: ignore
    letters = plain_symbols(side.value) - law.free_symbols
    candidates = [symbol(key(shown))] if shown else attempt.claim.parameters(letters) or list(letters)
    if len(candidates) != 1 or not side.value.has(candidates[0]):
        return unchecked("cannot tell which letter the distribution is of")
    x = candidates[0]
    inside = [c._replace(strict=True) for c in law.region(x)]
    found = proportional(side.value, law.density(x), [x], inside)
    if found.equal:
        return right(f"the kernel is that of {family.title()}")
    if not attempt.claim.is_about_a_density or side.value.is_Add:
        return unchecked("it may be a variable, and no kernel")
    if _kernel_letters(side.value, x) != law.free_symbols | {x}:
        return unchecked("a symbol appears or vanishes")
    if any(len(text) > 3 for text in decimals_in(named) | decimals_in(side.node)):
        return unchecked("its decimals may be rounded")
    if "^" in attempt.claim.head or family.discrete:
        return unchecked("cannot tell which letter the distribution is of")
    return _ratio_slip(found, f"this is not the kernel of that distribution in {pretty(x)}")


def proportion(attempt: Attempt) -> Judgement:
    claim = attempt.claim
    left, other = (attempt.side(step.text) for step in claim.steps)
    if left.value.is_Matrix or other.value.is_Matrix:
        return _proportional_lists(left.value, other.value)
    if is_label(left.node) or is_label(other.node):
        return unchecked("it is a definition, or gives a value")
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
        return unchecked("a symbol appears or vanishes")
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
    factors = [factor for factor in sp.Mul.make_args(value) if factor.has(x)]
    kernel = sp.Mul(*factors)
    return plain_symbols(kernel) | {call.func for call in kernel.atoms(AppliedUndef)}


def _ratio_slip(found: Comparison, reason: str) -> Judgement:
    witness = found.witness
    if witness is None or "not real" in (witness.left, witness.right):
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
