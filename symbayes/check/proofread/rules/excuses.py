"""Why two sides that differ may both be what the author meant."""

import re
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from symbayes.algebra.equality import compare, is_free_of, proportional
from symbayes.algebra.points import plain_symbols
from symbayes.check.proofread.claims import RESTATED, Claim, Side, is_greek
from symbayes.check.proofread.links import DEFINITION
from symbayes.check.proofread.steps.trees import bare, is_label, lone_number
from symbayes.notation.tree import Name, Node, as_call

VANISHES = "a symbol appears or vanishes"
TO_SOLVE = "it may be an equation to solve"
CONDITION = "it may be a condition on its letters"
_ABOUT_SUMS = "it may use a fact about its sums"
_ANOTHER_CASE = "it may be another case of the line before"
UNLESS_MISTYPED = (CONDITION, _ABOUT_SUMS)  # these give way if one small change would mend the link

_CONSTANT = re.compile(r"[cCkKZA](?:_?\w)?|[cC]onst\w*|cte")
_COUNTING = (sp.gamma, sp.factorial, sp.binomial, sp.beta)
_INDEX_ABOVE = re.compile(r"(?<![A-Za-z\\])[A-Z]\^\{?\(?[a-z]")


def why_no_identity(claim: Claim, left: Side, right: Side) -> str | None:
    if re.search(r"\\lim(?!its)", claim.head):
        return "it may take a limit"
    if re.search(r"/\s*-", left.text + right.text):
        return "cannot tell what its slash divides by"
    if claim.steps[0].relation == RESTATED and _is_parallel(left, right):
        return _ANOTHER_CASE
    return (_in_letters if left.written or right.written else _in_numbers)(claim, left, right)


def _in_numbers(claim: Claim, left: Side, right: Side) -> str | None:
    texts = left.text + right.text
    numbers = [lone_number(side.node) for side in (left, right)]
    if None not in numbers and "%" not in texts and "^" not in texts and claim.index == 0:
        return "it matches one number with another"
    if numbers[0] == 0:
        return TO_SOLVE
    if re.search(r"[01]{4}", texts) and not re.search(r"[2-9.,/]|frac", texts):
        return "its numbers may be binary"
    if re.search("sin|cos|tan", texts) and "pi" not in texts:
        return "its angles may be in degrees"
    first = re.match(r"\s*([\d.]+)\s*(?:[-+*/×]|\\times|\\cdot)", right.text)
    if first and numbers[0] is None and left.value.is_Rational and f"{float(left.value):g}" == first[1]:
        return "the calculation runs on from its own result"
    return None


def _in_letters(claim: Claim, left: Side, right: Side) -> str | None:
    if is_label(left.node) or is_label(right.node) or (not claim.index and _is_a_signature(left.node)):
        return DEFINITION
    if left.written != right.written and unknowns(left.value) != unknowns(right.value):
        return VANISHES
    if not (unknowns(left.value) and unknowns(right.value)):
        return TO_SOLVE
    if any(step.relation == "≈" for step in claim.chain.steps[: claim.index + 2]):
        return "it is an approximation"  # and once small terms are dropped, `=` often drops more
    if claim.steps[1].cites:
        return "it cites a fact from elsewhere"
    if _INDEX_ABOVE.search(left.node.span.text + right.node.span.text):
        return "a superscript may be an index"
    if left.value.is_Add and sum(bool(re.match(r"(?:P|Prob|p) \(", name)) for name in left.written) > 1:
        return "it may use a fact about its probabilities"
    if _holds_for_a_binary_letter(left.value, right.value):
        return "it holds if a letter is 0 or 1"
    if left.value.is_Matrix or right.value.is_Matrix:
        return None if claim.index else TO_SOLVE
    if _absorbs_a_constant(claim, left.value, right.value):
        return "a constant may have been absorbed"
    if _may_use_a_fact_about_sums(left, right):
        return _ABOUT_SUMS
    return CONDITION if _may_be_solved(claim, left, right) else None


def unknowns(value: Any) -> set[Any]:
    """The letters and the unknown functions."""
    return plain_symbols(value) | {call.func for call in value.atoms(AppliedUndef)}


def _is_parallel(left: Side, right: Side) -> bool:
    """Whether the second is no reworking of the first, but the same form with other numbers or signs."""
    first, second = (re.sub(r"[-+\d.,\s{}]|\\left|\\right", "", side.text) for side in (left, right))
    return first == second or lone_number(left.node) is not None


def _is_a_signature(node: Node) -> bool:
    """`C(x, y)` may be the author's own function."""
    call = as_call(bare(node))
    return bool(call and len(call[1].items) > 1 and all(isinstance(item, Name) for item in call[1].items))


def _may_use_a_fact_about_sums(left: Side, right: Side) -> bool:
    """Such as Σ pᵢ = 1 or Σ (xᵢ − x̄) = 0, or something known of a function that is summed."""
    before, after = (len(re.findall(r"\\sum|∑", side.node.span.text)) for side in (left, right))
    if any(low.free_symbols for total in left.value.atoms(sp.Sum) for _, low, _ in total.limits):
        return True  # that one limit is below the other
    if not (before or after) or not any("·" in name or "(" in name for name in left.written):
        return False
    return after < before or any("bar" in name or "hat" in name or "(" in name for name in left.written)


def _holds_for_a_binary_letter(left: Any, right: Any) -> bool:
    """The x of θˣ(1 − θ)¹⁻ˣ may take no other values."""
    flipped = {1 - power.exp for side in (left, right) for power in side.atoms(sp.Pow) if power.exp.is_Add}
    letters = [x for x in flipped if x.is_Symbol or isinstance(x, AppliedUndef)]

    def holds_at(x: Any, value: sp.Integer) -> bool:
        return bool(compare(left.xreplace({x: value}), right.xreplace({x: value})).equal)

    return any(holds_at(x, sp.S.Zero) and holds_at(x, sp.S.One) for x in letters)


def _absorbs_a_constant(claim: Claim, left: Any, right: Any) -> bool:
    letters = plain_symbols(right)
    for constant in (letter for letter in letters if _CONSTANT.fullmatch(letter.name)):
        others = letters - {constant}
        rests = (right - constant, right / constant, right * constant)
        if any(not rest.has(constant) for rest in rests) and _differ_by_a_constant(left, right, others):
            return True
    varying = claim.parameters(letters) or [x for x in letters if is_greek(x)] or letters
    if "∝" in claim.chain.relations and any(proportional(left, right, [x]).equal for x in varying):
        return True
    return claim.is_logarithmic and any(_drops_terms(left, right, x) for x in varying)


def _differ_by_a_constant(left: Any, right: Any, letters: set[Any]) -> bool:
    """Whether their ratio or their difference is free of one of `letters`."""
    gaps = (left / right, left - right)
    return not letters or any(is_free_of(gap, [x]).equal is not False for x in letters for gap in gaps)


def _drops_terms(left: Any, right: Any, x: Any) -> bool:
    before, after = (sum(not term.has(x) for term in sp.Add.make_args(side)) for side in (left, right))
    return (after < before or not after) and bool(is_free_of(left - right, [x]).equal)


def _may_be_solved(claim: Claim, left: Side, right: Side) -> bool:
    """Whether the link may be a condition on its letters. Working that goes on from a name is not."""
    steps = claim.chain.steps
    if claim.index:
        return steps[claim.index].relation not in ("=", "≈", "∝", ":=", RESTATED)
    if len(steps) > 2 and steps[2].starts_row and steps[2].text not in ("0", "1"):
        return False
    if left.value.has(*_COUNTING) or re.match(r"\W*(?:int|mathrm\{derivative)", bare(left.node).span.text):
        return "\\int" in right.text
    letters = plain_symbols(left.value)
    return not is_free_of(left.value - right.value, letters).equal  # or else nothing solves it
