"""The verdict on one link: right if any plausible reading holds, and wrong only if every one fails."""

import re
from contextlib import suppress

from symbayes.algebra.signs import recording
from symbayes.check.proofread.claims import Attempt, Claim
from symbayes.check.proofread.links import DEFINITION, Judgement, Verdict, unchecked
from symbayes.check.proofread.rules.arguments import laws, worked_inside
from symbayes.check.proofread.rules.carried import with_carried_values
from symbayes.check.proofread.rules.conditionals import conditional
from symbayes.check.proofread.rules.equations import equation
from symbayes.check.proofread.rules.kernels import as_law, named_kernel, proportion
from symbayes.check.proofread.rules.moments import moments
from symbayes.check.proofread.rules.normal import normal_areas
from symbayes.check.proofread.steps.names import SPLIT_DIGITS, Lookup
from symbayes.check.proofread.steps.reader import is_readable, tree
from symbayes.check.proofread.steps.spelling import respelt
from symbayes.check.proofread.steps.trees import decimals_in, is_label, key, lone_number, numbers_in
from symbayes.core import limits
from symbayes.core.errors import LimitError, NotationError, SymbayesError
from symbayes.notation.functions import at_most_digits
from symbayes.notation.readings import readings

_MOST_DOUBTS = 6  # readings that leave a link unchecked, after which one that confirms it is unlikely
_CALL = re.compile(r"[A-Za-z}]\s*(?:\\left)?\([^()]*\)")
_LONE_LETTER = re.compile(
    r"(?:\\|(?<![A-Za-z]))(pi|phi|psi|sigma|eta|delta|[l-zN])(?![A-Za-z]|\s*(?:\^\{?\d\}?)?(?:[(\[_]|\\left))"
)
_DENIAL = re.compile(
    r"common (?:mistake|error)|not true|true or false|fallac|incorrectly|wrongly|up to (?:a |scal)|for large"
    r"|contradic(?!tory)|absurd|assurd|contraddi|contradiç|Widerspruch|противореч|矛盾|모순",
    re.IGNORECASE,
)
_DOUBT = re.compile(  # a question mark, or the answer to a question of true or false
    r"[$\s]*[?？]|(?:\\color\{\w+\}|\\[a-z]+|\W|answer|solution|(?:this|that|which) is|is)*+"
    r"(?:false|fals[oa]|faux|falsch)\b(?![ -](?:pos|neg|alarm|disc))",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!。](?!\d)|\n\s*\n")


def judge(claim: Claim) -> Judgement:
    try:
        with limits.time_limit(limits.LINK_SECONDS), at_most_digits(limits.STEP_DIGITS), recording():
            found = _judged(claim)
    except SymbayesError as error:
        return unchecked(error.cause)
    except Exception as error:  # SymPy has many ways to refuse nonsense, and one link must not end a run
        return unchecked(f"its value could not be worked out ({type(error).__name__})")
    if found.verdict == Verdict.WRONG and any(step.partial for step in claim.steps):
        return unchecked("a side may carry on outside its formula")
    if found.verdict == Verdict.WRONG and _is_denied(claim):
        return unchecked("its sentence doubts it, or qualifies it")
    return found


def _is_denied(claim: Claim) -> bool:
    before, after = _SENTENCE_END.split(claim.chain.lead)[-1], _SENTENCE_END.split(claim.chain.trail)[0]
    return bool(_DENIAL.search(f"{before} {after}") or _DOUBT.match(claim.chain.trail))


def _judged(claim: Claim) -> Judgement:
    alone = unchecked(DEFINITION) if _starts_with_a_name(claim) else _under_every_reading(claim)
    if alone.verdict == Verdict.RIGHT:
        return alone
    with suppress(NotationError):
        alone = conditional(claim) or alone
    if alone.verdict == Verdict.UNCHECKED:
        with suppress(NotationError):
            alone = normal_areas(claim, _under_every_reading) or moments(claim) or alone
    with suppress(NotationError):
        return with_carried_values(claim, alone, _under_every_reading)
    return alone


def _starts_with_a_name(claim: Claim) -> bool:
    """Half of all links do, and then what follows need not be read."""
    if claim.relation == "≈" or not is_readable(text := claim.texts[0]):
        return False
    return is_label(tree(text)) and not as_law(tree(text)) and len(numbers_in(tree(text))) < 2


def _under_every_reading(claim: Claim, lookup: Lookup | None = None) -> Judgement:
    found, errors = [], []
    for outcome in readings(lambda reading: _under(Attempt(claim, reading, lookup)), _settled(claim)):
        if isinstance(outcome.error, LimitError):
            return unchecked(outcome.error.cause)
        if outcome.value is None:
            errors.append(outcome.error)
        elif outcome.value.verdict == Verdict.RIGHT or outcome.value.reason == DEFINITION:
            return outcome.value
        else:
            found.append(outcome.value)
        doubts = [judgement for judgement in found if judgement.verdict == Verdict.UNCHECKED]
        if len(doubts) == (_MOST_DOUBTS // 2 if lookup else _MOST_DOUBTS):
            return doubts[0]
    if not found:
        return unchecked(f"it cannot be read: {errors[0].cause}")
    return next((judgement for judgement in found if judgement.verdict == Verdict.UNCHECKED), found[0])


def _settled(claim: Claim) -> dict[str, str]:
    """The readings that nothing in the document makes plausible are not tried."""
    text = " ".join(map(respelt, claim.texts))
    settled = dict.fromkeys(["Gamma", "Phi"], "function")
    settled |= {f"{letter}(…)": "a product" for letter in _LONE_LETTER.findall(text)}
    if not claim.memory.pi_varies or re.search(r"\{\s*2\s*\\pi", text):
        settled["pi"] = "constant"
    if "e" not in claim.memory.definitions or re.search(r"e\^\{\s*[-\\]", text):
        settled["e"] = "constant"
    if not SPLIT_DIGITS.search(_CALL.sub("", text)) and not re.search(r"\b0,\d|,0\d", text):
        settled["comma"] = "separator"
    return settled


def _under(attempt: Attempt) -> Judgement:
    claim = attempt.claim
    left, right = map(attempt.reader().parse, claim.texts)
    ours, theirs = as_law(left), as_law(right)
    if ours and theirs:
        return laws(attempt, ours, theirs)
    if theirs and not (is_label(left) or lone_number(left) is not None):
        return named_kernel(attempt, theirs)
    if claim.relation == "~" or ours or theirs:
        return unchecked(DEFINITION)
    if claim.relation == "∝":
        return unchecked(DEFINITION) if is_label(left) or is_label(right) else proportion(attempt)
    if not attempt.lookup and (found := worked_inside(attempt, left, right)):
        return found
    if is_label(left) and not attempt.lookup and key(left) != key(right):
        if claim.relation == "≈" and lone_number(right) is not None:
            claim.memory.rounded.update(decimals_in(right))
        return unchecked(DEFINITION)
    return equation(attempt, *claim.texts)
