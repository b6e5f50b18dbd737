"""Names that an answer defines for itself, as in `N(m, s²), where m = 6 and s² = 1/6`."""

from decimal import Decimal
from graphlib import CycleError, TopologicalSorter
from itertools import islice
from typing import Any

import sympy as sp

from symbayes.check.reading.laws import is_squared
from symbayes.check.reading.numerals import decimals_in
from symbayes.check.reading.reader import AnswerReader
from symbayes.check.reading.rules import blanked, outside_brackets
from symbayes.core.errors import NotationError
from symbayes.notation.reader import name_key
from symbayes.notation.tree import Chain, Group, Name, Node, children, names_in

_OPENER = r"(?:[,;]|\bwith\b|\\text ?\{ ?with ?\})(?=[^=,]{1,40}=)"


def apart(text: str, reader: AnswerReader) -> tuple[str, dict[Any, Decimal]]:
    """`text` without its definitions, which `reader` takes in, and the decimals that they write."""
    for opener in islice(outside_brackets(_OPENER, text), 1) if "=" in text else ():
        front = text[: opener.start()]
        try:
            used, tail = _used_in(reader.parse(front)), reader.parse(blanked(text, 0, opener.end()))
        except NotationError:
            break
        items = tail.items if isinstance(tail, Group) and not tail.bracket else (tail,)
        defined = {_defined_by(item, reader): item for item in items}
        needs = {name: _used_in(item) & defined.keys() for name, item in defined.items()}
        if None in defined or len(defined) < len(items) or not defined.keys() <= used.union(*needs.values()):
            break
        try:
            for name in TopologicalSorter(needs).static_order():
                head, value = children(defined[name])
                reader.symbols[str(name)] = (
                    sp.sqrt(reader.scalar(value)) if is_squared(head) else reader.arithmetic(value)
                )
        except CycleError:
            raise tail.span.error("these names are defined by each other") from None
        return front, decimals_in(tail)
    return text, {}


def _defined_by(item: Node, reader: AnswerReader) -> str | None:
    """A symbol of the key cannot be given a value."""
    if not (isinstance(item, Chain) and item.relations in (("=",), (":=",), ("≈",))):
        return None
    head = children(item.members[0])[0] if is_squared(item.members[0]) else item.members[0]
    name = name_key(head.text) if isinstance(head, Name) else None
    return None if isinstance(reader.vocabulary.symbols.get(name or ""), sp.Symbol) else name


def _used_in(node: Node) -> set[str]:
    """The names in it, but for a chain's heading."""
    parts = node.members[1:] if isinstance(node, Chain) else (node,)
    return {name_key(name.text) for part in parts for name in names_in(part)}
