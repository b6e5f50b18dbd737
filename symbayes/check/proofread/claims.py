"""One link in its setting, and the rules that say when it claims no identity."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

import sympy as sp

from symbayes.algebra.equality import compare, is_free_of, proportional
from symbayes.algebra.points import plain_symbols
from symbayes.check.proofread.memory import Memory
from symbayes.check.proofread.trees import bare, is_label, lone_number
from symbayes.files.documents.chains import Step
from symbayes.files.documents.reading import Chain
from symbayes.notation.alphabet import GREEK, GREEK_NAMES
from symbayes.notation.tree import Name, Node, as_call

TAKEN_UP = "is as"  # the relation of a kernel that is repeated from the chain before
UNLESS_MISTYPED = "it may be a condition on its letters"

_CONSTANT = re.compile(r"[cCkKZA](?:_?\w)?|[cC]onst\w*|cte")
_LOGARITHMIC = re.compile(r"log|ln|\\ell|\A\\?[lgQ](?![a-z])|\\delta|\\mathcal\s*\{?L|LL")
_DENSITY = re.compile(r"(?:[pPfgqw]|\\pi)[^(=]{0,12}\(")
_HEAD = re.compile(r"[(\[](.*?)(?:\||\\mid|\\vert|;|[)\]]|\Z)")
_SUBSCRIPT = re.compile(r"_(?:\{[^{}]*\}|\w)")
_COUNTING = (sp.gamma, sp.factorial, sp.binomial, sp.beta)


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
    def relation(self) -> str:
        return self.steps[1].relation

    @property
    def head(self) -> str:
        return self.chain.steps[0].text

    @property
    def is_logarithmic(self) -> bool:
        return bool(_LOGARITHMIC.search(self.head))

    @property
    def is_about_a_density(self) -> bool:
        """In `Z = aX + b ~ N(0, 1)` the middle is a variable, and no kernel."""
        return self.has("∝") or self.has(TAKEN_UP) or bool(_DENSITY.match(self.head))

    def has(self, relation: str) -> bool:
        return any(step.relation == relation for step in self.chain.steps)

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

    node: Node
    value: Any
    written: set[str]


def why_no_identity(claim: Claim, left: Side, right: Side) -> str | None:
    """Why two sides that differ may both be what the author meant."""
    if "\\lim" in claim.head.replace("\\limits", ""):
        return "it may take a limit"
    if re.search(r"/\s*-|(?<![A-Za-z\\])[A-Z]\^\{?\(?[a-z]", left.node.span.text + right.node.span.text):
        return "its notation is ambiguous"  # a sign after a slash, or a superscript that may be an index
    if not (left.written or right.written):
        return _why_no_arithmetic(claim, left, right)
    if is_label(left.node) or is_label(right.node) or (not claim.index and _is_a_signature(left.node)):
        return "it is a definition, or gives a value"
    if left.written != right.written and _unknowns(left.value) != _unknowns(right.value):
        return "a symbol appears or vanishes"
    if not (_unknowns(left.value) and _unknowns(right.value)):
        return "it may be an equation to solve"
    if _may_use_a_fact_about_sums(left, right):
        return "it may use a fact about its sums"
    if left.value.is_Add and sum(bool(re.match(r"(?:P|Prob|p) \(", name)) for name in left.written) > 1:
        return "it may use a fact about its probabilities"
    if _holds_for_a_binary_letter(left.value, right.value):
        return "it holds if a letter is 0 or 1"
    if claim.relation == "≈":
        return "it is an approximation"
    if left.value.is_Matrix or right.value.is_Matrix:
        return None if claim.index else "it may be an equation to solve"
    if _absorbs_a_constant(claim, left.value, right.value):
        return "a constant may have been absorbed"
    return UNLESS_MISTYPED if _may_be_solved(claim, left, right) else None


def _is_a_signature(node: Node) -> bool:
    """`C(x, y)` may be the author's own function."""
    call = as_call(bare(node))
    return bool(call and len(call[1].items) > 1 and all(isinstance(item, Name) for item in call[1].items))


def _unknowns(value: Any) -> set[Any]:
    functions = {call.func for call in value.atoms(sp.core.function.AppliedUndef)}
    return plain_symbols(value) | functions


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
    letters = [x for x in flipped if x.is_Symbol or isinstance(x, sp.core.function.AppliedUndef)]

    def holds_at(x: Any, value: sp.Integer) -> bool:
        return bool(compare(left.xreplace({x: value}), right.xreplace({x: value})).equal)

    return any(holds_at(x, sp.S.Zero) and holds_at(x, sp.S.One) for x in letters)


def _why_no_arithmetic(claim: Claim, left: Side, right: Side) -> str | None:
    texts = left.node.span.text + right.node.span.text
    numbers = [lone_number(side.node) for side in (left, right)]
    if None not in numbers and "%" not in texts and "^" not in texts and claim.index == 0:
        return "it matches one number with another"
    if numbers[0] == 0:
        return "it may be an equation to solve"
    if re.search(r"[01]{4}", texts) and not re.search(r"[2-9.,/]|frac", texts):
        return "its numbers may be binary"
    if re.search("sin|cos|tan", texts) and "pi" not in texts:
        return "its angles may be in degrees"
    first = re.match(r"\s*([\d.]+)\s*(?:[-+*/×]|\\times|\\cdot)", right.node.span.text)
    if first and numbers[0] is None and left.value.is_Rational and f"{float(left.value):g}" == first[1]:
        return "the calculation runs on from its own result"
    return None


def _absorbs_a_constant(claim: Claim, left: Any, right: Any) -> bool:
    letters = plain_symbols(right)
    for constant in (letter for letter in letters if _CONSTANT.fullmatch(letter.name)):
        rests = (right - constant, right / constant, right * constant)
        if any(not rest.has(constant) for rest in rests):
            return True
    varying = claim.parameters(letters) or [x for x in letters if is_greek(x)] or letters
    if claim.has("∝") and any(proportional(left, right, [x]).equal for x in varying):
        return True
    return claim.is_logarithmic and any(_drops_terms(left, right, x) for x in varying)


def _drops_terms(left: Any, right: Any, x: Any) -> bool:
    before, after = (sum(not term.has(x) for term in sp.Add.make_args(side)) for side in (left, right))
    return (after < before or not after) and bool(is_free_of(left - right, [x]).equal)


def _may_be_solved(claim: Claim, left: Side, right: Side) -> bool:
    """Whether the link may be a condition on its letters. Working that goes on from a name is not."""
    steps = claim.chain.steps
    if claim.index:
        return steps[claim.index].relation not in ("=", "≈", "∝", ":=")
    if len(steps) > 2 and steps[2].starts_row and steps[2].text not in ("0", "1"):
        return False
    if left.value.has(*_COUNTING) or re.match(r"\W*(?:int|mathrm\{derivative)", bare(left.node).span.text):
        return "\\int" in right.node.span.text
    letters = plain_symbols(left.value)
    return not is_free_of(left.value - right.value, letters).equal  # or else nothing solves it
