"""Why two sides that differ may both be what the author meant. Each excuse is a test, tried in order."""

import re
from collections.abc import Callable
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from symbayes.algebra.equality import compare, is_free_of, proportional
from symbayes.algebra.points import plain_symbols
from symbayes.check.proofread.claims import RESTATED, Claim, Side, is_greek
from symbayes.check.proofread.links import DEFINITION
from symbayes.check.proofread.steps.names import symbol
from symbayes.check.proofread.steps.trees import (
    bare,
    calls_in,
    decimals_in,
    is_finely_printed,
    is_label,
    lone_number,
    numbers_in,
)
from symbayes.notation.tree import Name, Operation, as_call, walk

Test = Callable[[Claim, Side, Side], object]

VANISHES = "a symbol appears or vanishes"
CONDITION = "it may be a condition on its letters"
_TO_SOLVE = "it may be an equation to solve"
_ABOUT_SUMS = "it may use a fact about its sums"
_ABOUT_A_NAME = "it may use what a function is known to be"
UNLESS_MISTYPED = (CONDITION, _ABOUT_SUMS, _ABOUT_A_NAME)  # these give way if one small change mends the link

_MANY = 6
_CONSTANT = re.compile(r"[cCkKZA](?:_?\w)?|[cC]onst\w*|cte")
_REFERENCES = (
    r"(?=.*(?:[-+*/]|frac|times|cdot))(?:\(\d\d?\)|[-+*/{}\s]|\\(?:d?frac|times|cdot))+"  # (1) + (2)
)
_SIZE = re.compile(r"\b(?:abs|distan|magnitude|Betrag|модул)|绝对|絶対", re.IGNORECASE)
_BOUND = re.compile(
    r"(?:probability|chance|proportion|share|\bPr?\b)[^.:;]*"
    r"(?:\b(?:than|above|below|over|under|exceed(?:s|ing)?|at (?:least|most)|or equal to)|[<>≤≥])\s*\Z",
    re.IGNORECASE,
)
_COUNTING = (sp.gamma, sp.factorial, sp.binomial, sp.beta)
_LIKELIHOOD = re.compile(
    r"(?:L|\\mathcal\s*\{?L\}?)\s*(?:\\left)?\(|[pfP]\(.*(?:\||\\mid)|.+[)}]\s*\\?[a-z]+\(\\?[a-z]+\)"
)


def why_no_identity(claim: Claim, left: Side, right: Side) -> str | None:
    excuses = [*_ALWAYS, *(_IN_LETTERS if left.written or right.written else _IN_NUMBERS)]
    return next((excuse for applies, excuse in excuses if applies(claim, left, right)), None)


def unknowns(value: Any) -> set[Any]:
    """The letters and the unknown functions."""
    return plain_symbols(value) | {call.func for call in value.atoms(AppliedUndef)}


def _shows(pattern: str, but_not: str = r"(?!)") -> Test:
    def test(_: Claim, left: Side, right: Side) -> object:
        text = f"{left.text} = {right.text}"
        return re.search(pattern, text) and not re.search(but_not, text)

    return test


def _is_another_case(claim: Claim, left: Side, right: Side) -> bool:
    """A restatement that is no reworking, but the same form with other numbers or signs, or a fresh start."""
    if claim.steps[0].relation != RESTATED:
        return False
    first, second = (re.sub(r"[-+\d.,\s{}]|\\left|\\right", "", side.text) for side in (left, right))
    is_finished = len(numbers_in(left.node)) < max(3, len(numbers_in(right.node)))
    return first == second or (is_finished and not left.written and not _is_calculus(left))


def _is_calculus(side: Side) -> bool:
    return bool(re.search(r"\\int\s*[_^]|between", side.node.span.text))


# In numbers


def _works_nothing_out(claim: Claim, left: Side, right: Side) -> bool:
    """As in a code, `1 = 2`, or a matrix that is reduced by rows."""
    if left.value.is_Matrix:
        return all(map(_is_written_out, (left, right)))
    are_numbers = all(lone_number(side.node) is not None for side in (left, right))
    return are_numbers and not claim.index and not re.search(r"[%^]", left.text + right.text)


def _is_written_out(side: Side) -> bool:
    """Whether a list only shows whole numbers, or a matrix those and fractions."""
    parts = [part for entry in side.entries if entry.is_Rational for part in (abs(entry.p), entry.q)]
    shown = numbers_in(side.node)
    if 1 in side.value.shape:
        return list(map(abs, side.entries)) == list(map(int, shown))
    return [n for n in parts if n != 1] == [n for n in shown if n != 1] and not re.search(r"\^|'", side.text)


def _has_a_binomial_upside_down(_: Claim, left: Side, right: Side) -> bool:
    """Those who write C₅² may also put the 2 on top."""
    pairs = (p.operands for p in walk(left.node) if isinstance(p, Operation) and p.operator == "binom")
    return any(0 < (lone_number(top) or 0) < (lone_number(bottom) or 0) for top, bottom in pairs)


def _gives_only_a_size(claim: Claim, left: Side, right: Side) -> object:
    return left.value == -right.value and _SIZE.search(claim.chain.lead)


def _ends_an_event(claim: Claim, left: Side, _: Side) -> object:
    """In "the chance that θ is above 1/2 = 0.83", the left side is the whole phrase."""
    return not claim.index and len(numbers_in(left.node)) < 3 and _BOUND.search(claim.chain.lead)


def _runs_on(_: Claim, left: Side, right: Side) -> object:
    """`3/4 = 0.75 × 100`, as it is keyed into a calculator."""
    first = re.match(r"\s*([\d.]+)\s*(?:[-+*/×]|\\times|\\cdot)", right.text)
    is_a_result = lone_number(left.node) is None and left.value.is_Rational
    return first and is_a_result and f"{float(left.value):g}" == first[1]


# In letters


def _defines(claim: Claim, left: Side, right: Side) -> bool:
    """`C(x, y)` may be the author's own function, and no binomial coefficient."""
    call = None if claim.index else as_call(bare(left.node))
    items = call[1].items if call else ()
    is_own = all(isinstance(item, Name) for item in items) or not right.value.has(*_COUNTING)
    return is_label(left.node) or is_label(right.node) or (len(items) > 1 and is_own)


def _changes_its_symbols(_: Claim, left: Side, right: Side) -> bool:
    return left.written != right.written and unknowns(left.value) != unknowns(right.value)


def _approximates(claim: Claim, left: Side, right: Side) -> bool:
    """Once small terms are dropped, `=` often drops more. But `≈` may only turn the numbers into decimals."""
    is_in_decimals = is_finely_printed(right.node) and not decimals_in(left.node)
    return not is_in_decimals and any(step.relation == "≈" for step in claim.chain.steps[: claim.index + 2])


def _cuts_a_series_short(_: Claim, left: Side, right: Side) -> bool:
    is_endless = left.value.has(sp.exp, sp.log, sp.sin, sp.cos) or re.search(r"\\sum.{,20}\\infty", left.text)
    return (
        bool(is_endless) and right.value.is_Add and len(right.value.args) > 2 and right.value.is_polynomial()
    )


def _uses_stirling(_: Claim, left: Side, right: Side) -> bool:
    return left.value.has(*_COUNTING) and "pi" in right.text and "pi" not in left.text


def _holds_differentials(claim: Claim, left: Side, right: Side) -> object:
    pattern = (
        r"(?<![A-Za-z\\^_])(?<![\^_]\{)d\}?\s*(?:[A-Za-z]|\\(?!log|ln|cdot|times|left|right|frac))|\{d\("
    )
    return "d" in left.written | right.written and _shows(pattern)(claim, left, right)


def _has_an_index_above(_: Claim, left: Side, right: Side) -> object:
    return re.search(r"(?<![A-Za-z\\])[A-Z]\^\{?\(?[a-z]", left.node.span.text + right.node.span.text)


def _is_about_events(_: Claim, left: Side, right: Side) -> bool:
    """As in A(B − C) = AB − ABC."""
    are_capitals = all(re.fullmatch(r"[A-E](?:bar)?(?:_?\w)?(?: \(.*)?", name) for name in left.written)
    return are_capitals and not numbers_in(left.node) + numbers_in(right.node)


def _adds_probabilities(_: Claim, left: Side, right: Side) -> bool:
    return left.value.is_Add and sum(bool(re.match(r"(?:P|Prob|p) \(", name)) for name in left.written) > 1


def _holds_for_a_binary_letter(_: Claim, left: Side, right: Side) -> bool:
    """The x of θˣ(1 − θ)¹⁻ˣ may take no other values, and nor may a random variable."""
    flipped = {
        1 - power.exp for power in left.value.atoms(sp.Pow) | right.value.atoms(sp.Pow) if power.exp.is_Add
    }
    letters = [x for x in flipped if x.is_Symbol or isinstance(x, AppliedUndef)]
    letters += [x for x in plain_symbols(left.value) if re.match("[A-DIX-Z](?![a-z])", x.name)]

    def holds_at(x: Any, value: sp.Integer) -> bool:
        return bool(compare(left.value.xreplace({x: value}), right.value.xreplace({x: value})).equal)

    return any(holds_at(x, sp.S.Zero) and holds_at(x, sp.S.One) for x in letters)


def _holds_for_one_sign(_: Claim, left: Side, right: Side) -> bool:
    """√((1 − x)²) is 1 − x, if the author knows that x < 1."""
    gone = left.value.atoms(sp.Pow, sp.Abs) - right.value.atoms(sp.Pow, sp.Abs)
    if any(part.is_Pow and part.base.is_Add and part.exp == sp.S.Half for part in gone):
        return bool(compare(*([entry**2 for entry in side.entries] for side in (left, right))).equal)
    sizes = [part for part in gone if isinstance(part, sp.Abs)]
    signed = (left.value.xreplace({size: sign * size.args[0] for size in sizes}) for sign in (1, -1))
    return bool(sizes) and any(compare(value, right.value).equal for value in signed)


def _has_an_identity_matrix(_: Claim, left: Side, right: Side) -> bool:
    return any(symbol("I") in total.args for total in left.value.atoms(sp.Add))


def _absorbs_a_constant(claim: Claim, left: Side, right: Side) -> bool:
    if left.value.is_Matrix or right.value.is_Matrix:  # the t of t·(1, 2) may stand for any multiple
        return sp.Matrix([left.entries, right.entries]).rank() == 1 and not any(
            x.is_number and x for x in left.entries
        )
    before, after, letters = left.value, right.value, plain_symbols(right.value)
    for constant in (letter for letter in letters if _CONSTANT.fullmatch(letter.name)):
        stands_apart = any(
            not rest.has(constant) for rest in (after - constant, after / constant, after * constant)
        )
        if stands_apart and _differ_by_a_constant(before, after, letters - {constant}):
            return True
    named = claim.parameters(letters)
    varying = named or [x for x in letters if is_greek(x)] or letters
    is_a_kernel = _LIKELIHOOD.match(claim.head) and all(f.has(*named) for f in sp.Mul.make_args(after))
    may_scale = is_a_kernel or "∝" in claim.chain.relations
    if may_scale and any(proportional(before, after, [x]).equal for x in varying):
        return True
    return claim.is_logarithmic and any(_drops_terms(before, after, x) for x in varying)


def _differ_by_a_constant(before: Any, after: Any, letters: set[Any]) -> bool:
    """Whether their ratio or their difference is free of one of `letters`."""
    gaps = (before / after, before - after)
    return not letters or any(is_free_of(gap, [x]).equal is not False for x in letters for gap in gaps)


def _drops_terms(before: Any, after: Any, x: Any) -> bool:
    had, has = (sum(not term.has(x) for term in sp.Add.make_args(side)) for side in (before, after))
    return (has < had or not has) and bool(is_free_of(before - after, [x]).equal)


def _rests_on_its_sums(_: Claim, left: Side, right: Side) -> bool:
    """Such as Σ pᵢ = 1 or Σ (xᵢ − x̄) = 0, or something known of a function that is summed."""
    before, after = (len(re.findall(r"\\sum|∑", side.node.span.text)) for side in (left, right))
    if any(low.free_symbols for total in left.value.atoms(sp.Sum) for _, low, _ in total.limits):
        return True  # that one limit is below the other
    if not (before or after) or not any("·" in name or "(" in name for name in left.written):
        return False
    has_a_mean = any(f"{name}_·" in left.written for name in left.written)  # the p beside pᵢ
    if has_a_mean or re.search(r"1\s*-\s*\\sum", right.text):
        return True
    return after < before or any("bar" in name or "hat" in name or "(" in name for name in left.written)


def _rests_on_a_function(_: Claim, left: Side, right: Side) -> bool:
    """E(θ | y) may have been written once more, or once less, in place of the letters that it equals."""
    before, after = ([call for call in calls_in(side.node) if call in left.written] for side in (left, right))
    return sorted(before) != sorted(after) and bool(left.written - set(before))


def _is_another_formula(claim: Claim, left: Side, right: Side) -> bool:
    """A restatement may be a second equation, unless it integrates, or only moves many numbers about."""
    before, after = (sorted(numbers_in(side.node)) for side in (left, right))
    is_reworked = _is_calculus(left) or (before == after and len(before) >= _MANY)
    return claim.steps[0].relation == RESTATED and not is_reworked


def _may_be_solved(claim: Claim, left: Side, right: Side) -> bool:
    """Working that goes on from a name is no condition on its letters, and nor is a special function's value."""
    steps = claim.chain.steps
    if claim.index:
        return steps[claim.index].relation not in ("=", "≈", "∝", ":=", RESTATED)
    if len(steps) > 2 and steps[2].starts_row and steps[2].text not in ("0", "1"):
        return False
    is_calculus = re.match(r"\W*(?:int|mathrm\{derivative)", bare(left.node).span.text)
    return not (is_calculus or left.value.has(*_COUNTING)) or "\\int" in right.text


_ALWAYS: list[tuple[Test, str]] = [
    (lambda claim, *_: re.search(r"\\lim(?!its)", claim.head), "it may take a limit"),
    (_shows(r"/\s*-"), "cannot tell what its slash divides by"),
    (_shows(r"\^\{\s*(?:\(\d\)\s*\}|\[|\\(?:under|over)line)"), "a superscript may be no power"),
    (_shows(r"= (?:\\left)?\\\{.*,"), "a set has no order"),
    (_is_another_case, "it may be another case of the line before"),
]
_IN_NUMBERS: list[tuple[Test, str]] = [
    (_works_nothing_out, "it matches one number with another"),
    (_shows(r"\A0 ="), _TO_SOLVE),
    (_shows(r"[01]{4}", but_not=r"[2-9.,/]|frac"), "its numbers may be binary"),
    (_shows("sin|cos|tan", but_not="pi"), "its angles may be in degrees"),
    (_shows(rf"\A{_REFERENCES} =|= {_REFERENCES}\Z"), "its numbers may refer to equations"),
    (
        _shows(r"\AB\s*(?:\\left)?\([^()]*\) =", but_not=r"Gamma|!|\\int|= (?:\\d?frac\{1\}|1/)[{}\d]+\Z"),
        "B may name a distribution",
    ),
    (_has_a_binomial_upside_down, "a binomial coefficient may be written upside down"),
    (_gives_only_a_size, "it may give a size, without its sign"),
    (_ends_an_event, "its left side may end an event that is put in words"),
    (_runs_on, "the calculation runs on from its own result"),
]
_IN_LETTERS: list[tuple[Test, str]] = [
    (_defines, DEFINITION),
    (_changes_its_symbols, VANISHES),
    (lambda _, *sides: not all(unknowns(side.value) for side in sides), _TO_SOLVE),
    (lambda claim, left, _: left.value.is_Matrix and not claim.index, _TO_SOLVE),
    (lambda claim, *_: claim.head == "0", _TO_SOLVE),
    (lambda claim, *_: claim.steps[1].cites, "it cites a fact from elsewhere"),
    (_approximates, "it is an approximation"),
    (_cuts_a_series_short, "it may be the first terms of a series"),
    (_uses_stirling, "it may use Stirling's formula"),
    (_holds_differentials, "it holds differentials"),
    (_has_an_index_above, "a superscript may be an index"),
    (_has_an_identity_matrix, "it may be matrix algebra"),
    (_is_about_events, "its letters may be events"),
    (_shows(r"sign|sgn|mathbbm|mathds|mathb[bf]\W?1"), "it may use the few values of a sign or an indicator"),
    (_adds_probabilities, "it may use a fact about its probabilities"),
    (_holds_for_a_binary_letter, "it holds if a letter is 0 or 1"),
    (_holds_for_one_sign, "it holds for one sign of what is squared"),
    (_absorbs_a_constant, "a constant may have been absorbed"),
    (_is_another_formula, CONDITION),
    (_may_be_solved, CONDITION),
    (_rests_on_its_sums, _ABOUT_SUMS),
    (_rests_on_a_function, _ABOUT_A_NAME),
]
