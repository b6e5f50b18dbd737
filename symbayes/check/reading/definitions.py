"""Names that an answer defines for itself, as in `N(m, s²), where m = 6 and s² = 1/6`."""

from contextlib import suppress
from decimal import Decimal
from graphlib import CycleError, TopologicalSorter
from itertools import islice
from typing import Any

import sympy as sp

from symbayes.algebra.equality import compare
from symbayes.algebra.rounding import rounds_to
from symbayes.check.reading.claims import Want
from symbayes.check.reading.laws import is_squared
from symbayes.check.reading.numerals import as_written, decimals_in
from symbayes.check.reading.reader import AnswerReader
from symbayes.check.reading.rules import blanked, outside_brackets
from symbayes.core.errors import NotationError
from symbayes.notation.reader import name_key
from symbayes.notation.tree import Chain, Draw, Group, Name, Node, children, names_in

_LINK = r"(?:[,;]|\bwith\b|\\text ?\{ ?with ?\})"
_OPENER = _LINK + r"(?=[^=,]{1,40}=)"
_DRAW_OPENER = _LINK + r"(?=[^=,]{1,40}(?:[~∼]|\\sim))"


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
        updated = _updated(needs, reader)
        needs = {name: others - updated for name, others in needs.items()}
        if None in defined or len(defined) < len(items) or not defined.keys() <= used.union(*needs.values()):
            break
        updates = {}
        try:
            for name in TopologicalSorter(needs).static_order():
                head, value = children(defined[name])[0], _agreed(defined[name], reader)
                (updates if name in updated else reader.symbols)[str(name)] = (
                    sp.sqrt(value) if is_squared(head) else value
                )
        except CycleError:
            raise tail.span.error("these names are defined by each other") from None
        reader.symbols.update(updates)
        return front, decimals_in(tail)
    return text, {}


def draw_in(text: str, reader: AnswerReader) -> tuple[str, Any, Node] | None:
    """`5 + 2T, where T ~ t₈` as its formula, the letter T, and that letter's law."""
    for opener in islice(outside_brackets(_DRAW_OPENER, text), 1):
        front = text[: opener.start()]
        with suppress(NotationError):
            match reader.parse(blanked(text, 0, opener.end())):
                case Draw(subject=Group(items=(Name() as name,), given=()), law=law):
                    if reader.known(name.text) is None and name_key(name.text) in _used_in(
                        reader.parse(front)
                    ):
                        return front, reader.unknown(name), law
    return None


def _updated(needs: dict[str | None, set[str]], reader: AnswerReader) -> set[str]:
    """In `Gamma(a, b) with a = a + 3, b = b + 1`, the names on the right keep their old values."""
    known = reader.vocabulary.symbols
    names = {name for name in needs if name and name in known}
    is_update = any(name in needs[name] or isinstance(known[name], sp.Symbol) for name in names)
    return names if is_update else set()


def _agreed(definition: Node, reader: AnswerReader) -> Any:
    """The value in `m = 10/2 = 5` or `v = 1/6 ≈ 0.167`."""
    first, *others = children(definition)[1:]
    value = reader.arithmetic(first)
    for other in others:
        restated = reader.arithmetic(other)
        written = as_written(restated, decimals_in(other))
        if not (compare(value, restated).equal or (written is not None and rounds_to(value, written))):
            raise other.span.error("this is not equal to what stands before it")
    return value


def _defined_by(item: Node, reader: AnswerReader) -> str | None:
    """A symbol of the key can be given a value only as the parameter of a law."""
    if not (isinstance(item, Chain) and set(item.relations) <= {"=", ":=", "≈"}):
        return None
    head = children(item.members[0])[0] if is_squared(item.members[0]) else item.members[0]
    name = name_key(head.text) if isinstance(head, Name) else None
    is_taken = isinstance(reader.vocabulary.symbols.get(name or ""), sp.Symbol)
    return None if is_taken and reader.vocabulary.want is not Want.LAW else name


def _used_in(node: Node) -> set[str]:
    """The names in it, but for a chain's heading."""
    parts = node.members[1:] if isinstance(node, Chain) else (node,)
    return {name_key(name.text) for part in parts for name in names_in(part)}
