"""Links between one chain and the next, which the author wrote no sign for."""

import re
from dataclasses import replace

from symbayes.check.proofread.claims import RESTATED, TAKEN_UP
from symbayes.check.proofread.memory import is_near
from symbayes.check.proofread.steps.spelling import has_letters
from symbayes.files.documents.reading import Chain

_LAW = re.compile(r"(?:\\[a-z]+\s*\{)?\s*\\?(?:[A-Z][A-Za-z]+|N|beta|gamma)\s*\}?\s*(?:\\left)?\([^,]*,.*\)")
_NAMES_IT = re.compile(
    r"kernel|(?:which|this|that|posterior|distribution) is|recogni"
    r"|Kern|noyau|núcleo|核|即|すなわち|事後分布は",
    re.IGNORECASE,
)
_NAMES_ANOTHER = re.compile(r"prior|not|rather|instead|if |事前|先验", re.IGNORECASE)


class Joiner:
    """Takes a document's chains in order."""

    def __init__(self) -> None:
        self.last: Chain | None = None
        self.last_claim: Chain | None = None  # which a lone `$θ$` in between does not displace

    def joined(self, chain: Chain) -> tuple[Chain, int]:
        """`chain`, perhaps with a step taken over from the one before, and the first step to link from."""
        joined = (self.last_claim and _with_kernel(self.last_claim, chain)) or (
            self.last and _restated(self.last, chain)
        )
        self.last = joined if joined and RESTATED in joined.relations else chain
        if chain.steps[1:] or _LAW.fullmatch(chain.steps[0].text):
            self.last_claim = chain
        if not joined:
            return chain, 0
        return joined, next(i for i, step in enumerate(joined.steps) if step.relation in (RESTATED, TAKEN_UP))


def _with_kernel(before: Chain, chain: Chain) -> Chain | None:
    """`p(θ | y) ∝ kernel` and the distribution that it is then said to be."""
    if not is_near(before, chain) or "∝" not in before.relations:
        return None
    head, (first, *rest) = before.steps[0], chain.steps
    if rest:
        is_named, (law, *later) = _subject(head.text) == _subject(first.text), rest
    else:
        is_named, law, later = (
            _NAMES_IT.search(chain.lead) and not _NAMES_ANOTHER.search(chain.lead),
            first,
            [],
        )
    if not (is_named and _LAW.fullmatch(law.text)):
        return None
    kernel = replace(before.steps[-1], relation=TAKEN_UP)
    return replace(chain, steps=(head, kernel, replace(law, relation="~"), *later))


def _restated(before: Chain, chain: Chain) -> Chain | None:
    """`f = a` and on the very next line `f = b`, as `f = a = b`. After `0 =`, each line is a new equation."""
    head, *rest = chain.steps
    relations = before.relations - {RESTATED} | {step.relation for step in rest[:1]}
    if not (head.starts_row and rest and before.relations and relations <= {"=", "≈", "∝"}):
        return None
    last, next_ = before.steps[-1], rest[0]
    if (
        not has_letters(head.text)
        or _squeezed(head.text) != _squeezed(before.steps[0].text)
        or last.text == next_.text
    ):
        return None
    relation = next(sign for sign in "∝≈=" if sign in relations)
    earlier = replace(
        last, relation=RESTATED, partial=last.partial or head.partial or before.steps[0].partial
    )
    older = [replace(step, relation="=") for step in before.steps[1:-1][-1:]]
    return replace(chain, steps=(head, *older, earlier, replace(next_, relation=relation), *rest[1:]))


def _squeezed(text: str) -> str:
    return re.sub(r"\s|\\left|\\right", "", text.replace(r"\mid", "|"))


def _subject(text: str) -> str:
    """`θ|y`, from itself or from `p(θ | y)`."""
    return re.sub(r"\A[^()|]*\((.*)\)\Z", r"\1", _squeezed(text))
