"""A name that follows its value: `0.65 (the posterior mean)`, `a 42% chance that it came from urn C`."""

import re

from symbayes.check.reading.quantities import is_only_a_kind
from symbayes.check.reading.rules import END
from symbayes.notation.tree import Name, Node, Run, Span

_WORDS = r"[A-Za-z]{2,20}+(?: [A-Za-z]{2,20}+){0,5}"
_KIND = re.compile(rf"(?<=[\d%}})\]]) (?:\((?P<aside>{_WORDS})\)|is (?P<name>the {_WORDS})){END}")
_EVENT = re.compile(
    rf"(?<=%) (?P<name>(?:chance|probability) (?:that|of|it|the)(?: [A-Za-z]\w{{0,20}}+){{1,12}}){END}"
)
_CHANGES_THE_CLAIM = re.compile(
    r"\b(?:not?|never|neither|or|but|if|unless|times|plus|minus|more|less|at|than)\b", re.IGNORECASE
)


def apart(text: str) -> tuple[str, tuple[Node, ...]]:
    """`text` without the name at its end, and that name, to be judged as a left side is."""
    if found := _KIND.search(text):
        is_a_name = is_only_a_kind(found["aside"] or found["name"])
    else:
        is_a_name = (found := _EVENT.search(text)) and not _CHANGES_THE_CLAIM.search(found["name"])
    if not (found and is_a_name):
        return text, ()
    start, end = found.span(found.lastgroup or 0)
    words = (
        Name(Span(text, *word.span()), word[0]) for word in re.compile(r"\w+").finditer(text, start, end)
    )
    return text[: found.start()], (Run(Span(text, start, end), tuple(words)),)
