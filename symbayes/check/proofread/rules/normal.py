"""Areas under the standard normal, written as `P(Z > 1.5)`."""

import re
from collections.abc import Callable
from dataclasses import replace

from symbayes.check.proofread.claims import Claim
from symbayes.check.proofread.links import Judgement, Verdict
from symbayes.check.proofread.steps.reader import tree
from symbayes.check.proofread.steps.trees import calls, is_numeric, key, numbers_in, places
from symbayes.notation.tree import Chain, Group, Name

_NORMAL = re.compile(r"normal|gauss|N\}?\(0, ?1\)|Phi|нормал|正态|正態|正規|정규", re.IGNORECASE)
_ANOTHER_Z = re.compile(r"\bZ\s*(?:=\s*(?:[XY]\s*[-+/XY^]|\\?m(?:ax|in))|\\sim(?!.{0,20}\(0, ?1\)))")
_TABLED = 4  # decimal places


def normal_areas(claim: Claim, judge: Callable[[Claim], Judgement]) -> Judgement | None:
    """Z may be any variable, so this refutes only what looks like a table's value, in a text on the normal."""
    if not any(re.search(r"(?<![A-Za-z\\])[Zz](?![A-Za-z_])", text) for text in claim.texts):
        return None
    texts = tuple(map(_with_phi, claim.texts))
    if not any(texts):
        return None
    steps = [replace(step, text=text or step.text) for step, text in zip(claim.steps, texts, strict=True)]
    if not all(is_numeric(tree(step.text)) for step in steps):
        return None
    found = judge(claim.with_steps(*steps))
    if found.verdict == Verdict.RIGHT or (found.verdict == Verdict.WRONG and _is_from_a_table(claim)):
        return found._replace(reason=f"for a standard normal Z, {found.reason}")
    return None


def _is_from_a_table(claim: Claim) -> bool:
    source = claim.chain.passage.source
    is_tabled = any(places(number) >= _TABLED for number in numbers_in(tree(claim.texts[1])))
    return is_tabled and bool(_NORMAL.search(source)) and not _ANOTHER_Z.search(source)


def _with_phi(text: str) -> str | None:
    """None if it has no such area."""
    node = tree(text)
    areas = [(name.span.to(group.span), area) for name, group in calls(node) if (area := _area(name, group))]
    text = node.span.source
    for span, area in sorted(areas, key=lambda pair: -pair[0].start):
        text = f"{text[: span.start]}({area}){text[span.end :]}"
    return text if areas else None


def _area(name: Name, group: Group) -> str | None:
    if name.text not in ("P", "Pr", "p") or group.given or not isinstance(event := group.items[0], Chain):
        return None
    signs = {relation[0] for relation in event.relations}
    if group.items[1:] or signs not in ({"<"}, {">"}):
        return None
    members = event.members if signs == {"<"} else event.members[::-1]
    below = [rf"\Phi({member.span.text})" for member in members]
    match ["number" if is_numeric(member) else key(member).upper() for member in members]:
        case ["Z", "number"]:
            return below[1]
        case ["number", "Z"]:
            return f"1 - {below[0]}"
        case ["number", "Z", "number"]:
            return f"{below[2]} - {below[0]}"
        case ["ABS[Z]", "number"]:
            return f"2 {below[1]} - 1"
        case ["number", "ABS[Z]"]:
            return f"2 - 2 {below[0]}"
    return None
