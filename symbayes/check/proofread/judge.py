"""The verdict on one link: right if any plausible reading holds, and wrong only if every one fails."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass, field

from symbayes.algebra.signs import recording
from symbayes.check.proofread.claims import Claim
from symbayes.check.proofread.conditionals import conditional
from symbayes.check.proofread.equations import Attempt, equation
from symbayes.check.proofread.kernels import as_law, laws, named_kernel, proportion
from symbayes.check.proofread.links import Judgement, Verdict, unchecked
from symbayes.check.proofread.reader import SPLIT_DIGITS, Lookup, StepReader
from symbayes.check.proofread.spelling import respelt
from symbayes.check.proofread.trees import decimals_in, is_label, key, keys_in, lone_number
from symbayes.core import limits
from symbayes.core.errors import LimitError, NotationError, SymbayesError
from symbayes.core.limits import time_limit
from symbayes.notation.functions import at_most_digits
from symbayes.notation.readings import Reading, readings
from symbayes.notation.tree import names_in

_CALL = re.compile(r"[A-Za-z}]\s*(?:\\left)?\([^()]*\)")
_BAR = re.compile(r"\||\\mid|\\vert")
_WITHIN_SIGHT = 2_000  # characters back that a value is sought, unless it might clear a link of blame
_DEFINITION = "it is a definition, or gives a value"


def judge(claim: Claim) -> Judgement:
    try:
        with time_limit(limits.LINK_SECONDS), at_most_digits(limits.STEP_DIGITS), recording():
            found = _judged(claim)
    except SymbayesError as error:
        return unchecked(error.cause)
    except Exception as error:  # SymPy has many ways to refuse nonsense, and one link must not end a run
        return unchecked(f"its value could not be worked out ({type(error).__name__})")
    if found.verdict == Verdict.WRONG and any(step.partial for step in claim.steps):
        return unchecked("a side may carry on outside its formula")
    return found


def _judged(claim: Claim) -> Judgement:
    alone = _under_every_reading(claim)
    if alone.verdict == Verdict.RIGHT:
        return alone
    if claim.relation != "~" and any(_BAR.search(step.text) for step in claim.steps):
        with suppress(NotationError):
            if found := conditional(claim):
                return found
    with suppress(NotationError):
        return _with_carried_values(claim, alone) or alone
    return alone


def _with_carried_values(claim: Claim, alone: Judgement) -> Judgement | None:
    """Values from elsewhere may always confirm a link, but refute one only if near and unambiguous."""
    left, right = (StepReader(Reading(_settled(claim))).parse(step.text) for step in claim.steps)
    earlier = claim.memory.definition(key(left), claim.chain)
    is_repeated = earlier and (earlier.text == claim.steps[1].text or not names_in(right))
    if is_repeated or (is_label(left) and (not earlier or not names_in(right))):
        return None  # it only gives a value, perhaps once more
    ours, theirs = keys_in(left), keys_in(right)
    shared, unshared = ours & theirs, ours ^ theirs
    if alone.verdict != Verdict.WRONG and claim.steps[1].text not in ("0", "1"):
        found = _Given(claim, shared, math.inf, only_certain=True).judged(unshared)
        if found and found.verdict == Verdict.RIGHT:
            return found
        alone = found if found and found.verdict == Verdict.WRONG else alone
    reach = math.inf if alone.verdict == Verdict.WRONG else _WITHIN_SIGHT
    for kept, wanted in ((shared, unshared), (set(), shared)):
        found = _Given(claim, kept, reach).judged(wanted)
        if found and found.verdict == Verdict.RIGHT:
            return found
    return alone


@dataclass
class _Given:
    """Looks up the names that are not `kept`, up to `reach` characters away, and notes which were used."""

    claim: Claim
    kept: set[str]
    reach: float
    only_certain: bool = False
    used: dict[str, str] = field(default_factory=dict)

    def judged(self, wanted: set[str]) -> Judgement | None:
        """None if none of `wanted` has a value."""
        if not any(map(self.find, wanted)):
            return None
        found = _under_every_reading(self.claim, self)
        return found._replace(reason=f"with {self}, {found.reason}") if self.used else None

    def find(self, name: str) -> str | None:
        memory, chain = self.claim.memory, self.claim.chain
        if name in self.kept or (self.only_certain and not memory.is_certain(name, chain)):
            return None
        return memory.value(name, chain, self.reach)

    def __call__(self, name: str) -> str | None:
        if text := self.find(name):
            self.used[name] = text
        return text

    def __str__(self) -> str:
        return ", ".join(f"{self.claim.memory.spelling(name)} = {text}" for name, text in self.used.items())


def _under_every_reading(claim: Claim, lookup: Lookup | None = None) -> Judgement:
    found, errors = [], []
    for outcome in readings(lambda reading: _under(Attempt(claim, reading, lookup)), _settled(claim)):
        if isinstance(outcome.error, LimitError):
            return unchecked(outcome.error.cause)
        if outcome.value is None:
            errors.append(outcome.error)
        elif outcome.value.verdict == Verdict.RIGHT or outcome.value.reason == _DEFINITION:
            return outcome.value
        else:
            found.append(outcome.value)
    if not found:
        return unchecked(f"it cannot be read: {errors[0].cause}")
    return next((judgement for judgement in found if judgement.verdict == Verdict.UNCHECKED), found[0])


def _settled(claim: Claim) -> dict[str, str]:
    """The readings that nothing in the document makes plausible are not tried."""
    text = " ".join(respelt(step.text) for step in claim.steps)
    settled = dict.fromkeys(["Gamma", "Phi"], "function")
    if not claim.memory.pi_varies:
        settled["pi"] = "constant"
    if "e" not in claim.memory.definitions:
        settled["e"] = "constant"
    if not SPLIT_DIGITS.search(_CALL.sub("", text)) and not re.search(r"\b0,\d|,0\d", text):
        settled["comma"] = "separator"
    return settled


def _under(attempt: Attempt) -> Judgement:
    claim = attempt.claim
    first, second = (step.text for step in claim.steps)
    left, right = (attempt.reader().parse(text) for text in (first, second))
    if as_law(left) and as_law(right):
        return laws(attempt, left, right)
    if as_law(right) and not (is_label(left) or lone_number(left) is not None):
        return named_kernel(attempt, first, right)
    if claim.relation == "~" or as_law(left) or as_law(right):
        return unchecked(_DEFINITION)
    if claim.relation == "∝":
        return proportion(attempt)
    if is_label(left) and not attempt.lookup and key(left) != key(right):
        if claim.relation == "≈" and lone_number(right) is not None:
            claim.memory.rounded.update(decimals_in(right))
        return unchecked(_DEFINITION)
    return equation(attempt, first, second)
