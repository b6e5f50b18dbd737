"""Values from elsewhere, which may always confirm a link, but refute one only if near and unambiguous."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from symbayes.check.proofread.claims import RESTATED, Claim
from symbayes.check.proofread.links import Judgement, Verdict
from symbayes.check.proofread.steps.names import Given, Lookup
from symbayes.check.proofread.steps.reader import tree
from symbayes.check.proofread.steps.trees import as_pattern, is_label, is_numeric, key, keys_in
from symbayes.notation.tree import Node, as_call, names_in

Judge = Callable[[Claim, Lookup], Judgement]

_MEAN = re.compile("[xyXY]bar(?:_n)?")
_WEIGHT = re.compile(
    r"[^xyXY]_\{?[ijk](?!\s*=)|_\{[ijk],? ?[ijk]|=\s*1\}\^\{[^{}]{2}"
)  # nᵢxᵢ, xᵢⱼ, or not to n
_WITHIN_SIGHT = 2_000  # characters back that a value is sought, unless it might clear a link of blame


def with_carried_values(claim: Claim, alone: Judgement, judge: Judge) -> Judgement:
    """`alone` is the verdict without them."""
    left = tree(claim.texts[0])
    if alone.verdict == Verdict.RIGHT or _only_gives_a_value(claim, left):
        return alone
    ours, theirs = keys_in(left), keys_in(tree(claim.texts[1]))
    shared, unshared = ours & theirs, ours ^ theirs
    if alone.verdict != Verdict.WRONG and _may_be_refuted(claim, left):
        found = _Values(claim, shared, math.inf, only_certain=True).judged(unshared, judge)
        if found and found.verdict == Verdict.RIGHT:
            return found
        alone = found if found and found.verdict == Verdict.WRONG else alone
    reach = math.inf if alone.verdict == Verdict.WRONG else _WITHIN_SIGHT
    for kept, wanted in ((shared, unshared), (set(), shared)):
        found = _Values(claim, kept, reach).judged(wanted, judge)
        if found and found.verdict == Verdict.RIGHT:
            return found
    return alone


def _only_gives_a_value(claim: Claim, left: Node) -> bool:
    """Perhaps once more. `f(2) = 8` does more than that if f(x) was given."""
    if earlier := claim.memory.definition(key(left), claim.chain):
        is_new = is_label(left) and earlier.chain.section != claim.chain.section
        return is_new or earlier.given.text == claim.texts[1] or not names_in(tree(claim.texts[1]))
    call = as_call(left)
    pattern = call and as_pattern(*call)
    is_an_instance = call and pattern and (is_numeric(pattern[1]) or "_prime" in call[0].text)
    return is_label(left) and not is_an_instance


def _may_be_refuted(claim: Claim, left: Node) -> bool:
    """`2x + y = 4` may be a line or a condition, and a left side that was worked out before has new values now."""
    is_bare = len(claim.chain.steps) == 2 and re.fullmatch(r"-?\d+", claim.texts[1]) and not as_call(left)
    is_a_condition = is_bare or claim.texts[1] in ("0", "1") or claim.steps[0].relation == RESTATED
    return not is_a_condition and not claim.memory.definition(key(left), claim.chain)


@dataclass
class _Values:
    """Looks up the names that are not `kept`, up to `reach` characters away, and notes which were used."""

    claim: Claim
    kept: set[str]
    reach: float
    only_certain: bool = False
    used: dict[str, str] = field(default_factory=dict)

    def judged(self, wanted: set[str], judge: Judge) -> Judgement | None:
        """None if none of `wanted` has a value."""
        if not any(map(self.find, wanted)):
            return None
        found = judge(self.claim, self)
        values = ", ".join(f"{self.claim.memory.spelling(name)} = {text}" for name, text in self.used.items())
        return found._replace(reason=f"with {values}, {found.reason}") if self.used else None

    def find(self, name: str) -> Given | None:
        memory, chain = self.claim.memory, self.claim.chain
        if name in self.kept:
            return None
        texts = " ".join(self.claim.texts)
        if _MEAN.fullmatch(name) and re.search(rf"{name[0]}_\{{?[ijk]", texts):
            is_doubtful = self.only_certain and _WEIGHT.search(texts)
            return None if is_doubtful else _customary(name, texts)  # whatever number it was given
        if self.only_certain and not memory.is_certain(name, chain):
            return None
        return memory.value(name, chain, self.reach) or _customary(name, texts)

    def __call__(self, name: str) -> Given | None:
        if given := self.find(name):
            self.used[name] = given.text
        return given


def _customary(name: str, texts: str) -> Given | None:
    """What x̄ and q mean when nobody says."""
    if _MEAN.fullmatch(name):
        size = next(iter(re.findall(r"\^\{?([A-Zm])\b", texts)), "n")
        return Given(rf"\frac{{1}}{{{size}}} \sum_{{i=1}}^{size} {name[0]}_i")
    return Given("1 - p") if name == "q" else None
