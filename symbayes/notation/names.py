"""How a name such as `mu0`, `xbar` or `p[1]` is typeset."""

import re
from typing import NamedTuple

from symbayes.notation.alphabet import ACCENTS, GREEK

_NAME = re.compile(r"(?P<stem>[^\W\d_]+)(?:_(?P<script>.+)|(?P<digits>\d+)|\[(?P<index>.+)\])?")


class Parts(NamedTuple):
    stem: str
    accent: str
    script: str


def split_name(name: str) -> Parts | None:
    """The parts of a one-letter or Greek name, or None for a word such as `urn_size`."""
    match = _NAME.fullmatch(name)
    if not match:
        return None
    stem = match["stem"]
    accent = next((a for a in ACCENTS if stem.endswith(a) and stem != a), "")
    stem = stem.removesuffix(accent)
    if len(stem) > 1 and stem not in GREEK:
        return None
    return Parts(stem, accent, match["script"] or match["digits"] or match["index"] or "")
