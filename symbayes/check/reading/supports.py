"""The range that follows a formula: `, 0 < θ < 1`, `for k = 0, 1, …`, `on [0, 1]`, or an indicator."""

import re

import sympy as sp

from symbayes.check.reading.claims import Support
from symbayes.check.reading.reader import AnswerReader
from symbayes.check.reading.rules import outside_brackets
from symbayes.core.errors import NotationError
from symbayes.notation.parser import parse
from symbayes.notation.reader import name_key
from symbayes.notation.tree import Chain, Group, Name, Node, Number, Omission, Run, as_keyword

_LONGEST = 200  # characters in a remark
_HAS_RANGE = re.compile(
    r"[<>≤≥⩽⩾∈…]|\\(?:[lg]eq?|[lg]t|in|[lc]?dots)(?![a-z])|\.\.\.|[oi]n\b|\}_|[1I]_|= ?\d, ?\d"
)
_ELSEWHERE = re.compile(r"[,;]\s*+(?:0|zero)[\s,]*+(?:\\text ?\{ ?)?(?:otherwise|elsewhere|else)[\s}]*+$")
_INDICATOR = (
    r"(?:\\cdot|\\times|[*·×])?\s{0,9}(?:\\math\w{1,4} ?(?:\{[1I]\}|[1I])|\{1\}|(?<![\w.^])[1I]|\\chi)"
)
_OPENER = (
    rf"(?P<ranged>{_INDICATOR}(?:_|(?=[(\[{{]|\\\{{|\\left))|\\text ?\{{ ?on ?\}}|\bon\b)|[,;\n]|\s(?=\()"
)
_NAMED_SET = re.compile(
    r"\s*+(?:\\?\w++\s*+(?:∈|\\in|in)\s*+)?(?:\\mathbb ?)?\{?([RNZ])\}?([\^_]\{?(?:\+|> ?0|0|\\geq? ?0)\}?|[⁺₊₀])?\s*+"
)


def apart(text: str, reader: AnswerReader) -> tuple[str, Support | None]:
    """`text` without the range at its end, and that range if its ends are certain."""
    if not _HAS_RANGE.search(text):
        return text, None
    whole = _ELSEWHERE.sub("", text).rstrip()
    for opener in outside_brackets(_OPENER, whole):
        if len(whole) - opener.end() > _LONGEST or not (formula := whole[: opener.start()]).strip():
            continue
        remark = whole[opener.end() :]
        if (named := _NAMED_SET.fullmatch(remark)) and (opener["ranged"] or "in" in remark or "∈" in remark):
            low = sp.S.Zero if named[2] else -sp.oo  # books differ on whether ℕ holds 0
            return formula, Support(None, low, sp.oo) if named[1] == "R" else None
        if support := _in_remark(remark, reader, bool(opener["ranged"])):
            return formula, support
    return text, None


def _in_remark(remark: str, reader: AnswerReader, is_ranged: bool) -> Support | None:
    try:
        node = parse(re.sub(r"(?<=\w) in (?=[(\[{])", " ∈  ", remark), respell=reader.respell)
        node = node.items[0] if is_ranged and isinstance(node, Run) and len(node.items) == 2 else node
        while isinstance(node, Group) and len(node.items) == 1:
            node = node.items[0]
        return (
            _within(None, node, reader) if is_ranged and isinstance(node, Group) else range_in(node, reader)
        )
    except NotationError:
        return None


def range_in(node: Node, reader: AnswerReader) -> Support | None:
    """`0 < θ < 1`, `θ > 0`, `θ ∈ [0, 1]` or `k = 0, 1, …`"""
    if isinstance(node, Group) and node.items and (first := as_keyword(node.items[0])):
        return _counted(name_key(first[0].text), (first[1], *node.items[1:]), reader)
    if not isinstance(node, Chain):
        return None
    members, relations = node.members, node.relations
    if all(relation[0] == ">" for relation in relations):
        members, relations = members[::-1], tuple(sign.replace(">", "<") for sign in reversed(relations))
    strict = [relation == "<" for relation in relations]
    match "".join(relation[0] for relation in relations), members:
        case "<<", (low, Name(text=x), high):
            return Support(name_key(x), reader.scalar(low), reader.scalar(high), (strict[0], strict[1]))
        case "<", (low, Name(text=x)) if not (isinstance(low, Name) and reader.known(x) is not None):
            return Support(name_key(x), reader.scalar(low), sp.oo, (strict[0], False))
        case "<", (Name(text=x), high):
            return Support(name_key(x), -sp.oo, reader.scalar(high), (False, strict[0]))
        case "i", (Name(text=x), Group() as group):
            return _within(name_key(x), group, reader)
    return None


def _within(variable: str | None, group: Group, reader: AnswerReader) -> Support | None:
    if group.bracket == "{":
        return _counted(variable, group.items, reader)
    if len(group.items) != 2:
        return None
    low, high = map(reader.scalar, group.items)
    return Support(variable, low, high, (group.bracket == "(", group.span.text.endswith(")")))


def _counted(variable: str | None, items: tuple[Node, ...], reader: AnswerReader) -> Support | None:
    """Whole numbers in order, perhaps with some left out."""
    listed = [item.value for item in items[:-1] if isinstance(item, Number)]
    is_open = any(isinstance(item, Omission) for item in items[-2:])
    if not listed or listed != [listed[0] + step for step in range(len(listed))]:
        return None
    high = sp.oo if isinstance(items[-1], Omission) else reader.scalar(items[-1])
    return (
        Support(variable, reader.scalar(items[0]), high) if is_open or high == int(listed[-1]) + 1 else None
    )
