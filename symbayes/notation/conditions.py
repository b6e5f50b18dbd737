"""Reading comparisons, and formulas that are given case by case."""

from collections.abc import Iterable
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import sympy as sp

from symbayes.core.errors import NotationError
from symbayes.notation.tree import Chain, Group, Name, Node, Pair

if TYPE_CHECKING:
    from symbayes.notation.reader import Reader

OTHERWISE = ("otherwise", "else", "elsewhere", "True")
_COMPARISONS = {"=": sp.Eq, "!=": sp.Ne, "<": sp.Lt, ">": sp.Gt, "<=": sp.Le, ">=": sp.Ge}


def comparisons(reader: "Reader", chain: Chain) -> Any:
    links = zip(pairwise(chain.members), chain.relations, strict=True)
    return sp.And(*(_link(reader, left, relation, right) for (left, right), relation in links))


def _link(reader: "Reader", left: Node, relation: str, right: Node) -> Any:
    span = left.span.to(right.span)
    match relation, right:
        case "in", Group(bracket="{", items=items):
            return sp.Or(*(_link(reader, left, "=", item) for item in items))
        case "in", Group(items=(low, high), given=()):
            above = _link(reader, left, ">=" if right.bracket == "[" else ">", low)
            return above & _link(reader, left, "<=" if right.span.text.endswith("]") else "<", high)
        case "=" | "!=", _:
            first, second = reader.sides(left, right)
            if not (first.is_Matrix or second.is_Matrix):
                return _COMPARISONS[relation](first, second, evaluate=False)
            if not (first.is_Matrix and second.is_Matrix and first.shape == second.shape):
                raise span.error("the two sides have different shapes")
            entries: Any = (sp.Eq(a, b, evaluate=False) for a, b in zip(first, second, strict=True))
            return sp.And(*entries) if relation == "=" else sp.Not(sp.And(*entries))
    if relation not in _COMPARISONS:
        raise span.error(f"'{relation}' makes no condition here")
    sides = reader.scalar(left), reader.scalar(right)
    if any(side.is_extended_real is False for side in sides):
        raise span.error("only real numbers can be compared")
    return _COMPARISONS[relation](*sides, evaluate=False)


def piecewise(reader: "Reader", group: Group) -> Any:
    """`piecewise(x < 1: x, otherwise: 1)`, or SymPy's `Piecewise((x, x < 1), (1, True))`."""
    return cases(reader, map(_piece, group.items))


def _piece(item: Node) -> tuple[Node, Node]:
    match item:
        case Pair(key=condition, value=value) | Group(items=(value, condition)):
            return value, condition
    raise item.span.error("each piece is written 'condition: value'")


def cases(reader: "Reader", pieces: Iterable[tuple[Node, Node]]) -> Any:
    """Each value with its condition. Where none applies, the value is 0."""

    def when(node: Node) -> Any:
        return sp.true if isinstance(node, Name) and node.text in OTHERWISE else reader.condition(node)

    read = [(reader.scalar(value), when(condition)) for value, condition in pieces]
    try:
        return sp.Piecewise(*read, (0, True))
    except TypeError:  # SymPy solves the conditions, and fails where that divides by zero
        raise NotationError("these conditions cannot be compared") from None
