"""Regrouping a tree where the scope of a root, an exponent or a function is in doubt."""

import re

from symbayes.notation.functions import PREFIX_FUNCTIONS
from symbayes.notation.readings import Reading
from symbayes.notation.tree import Group, Name, Node, Number, Operation, Run, children

_FRACTION = re.compile(r"\\[dt]?frac\s*(?:\{(\d{1,9})\}|(\d))\s*(?:\{(\d{1,9})\}|(\d))")
_BARE_EXPONENT = re.compile(r"e\^[-−]?(?![-−({])[^\s^]+|\w+\^[-−](?![({])[^\s^]+")


def regrouped(items: tuple[Node, ...], reading: Reading | None) -> list[Node]:
    """The items of a run, with a mixed number, a wide root or a wide exponent as one item."""
    if reading is None or len(items) < 2:
        return list(items)
    fraction, marks = unwrap(items[1])
    if [mark.operator for mark in marks] in ([], ["%"]) and _is_mixed_number(items[0], fraction, reading):
        total = Operation(items[0].span.to(items[1].span), "+", (items[0], fraction))
        return [Operation(total.span, "%", (total,)) if marks else total, *items[2:]]
    for index, item in enumerate(items[:-1]):
        topic = _open_ended(item)
        end = _end_of_touching(items, index) if topic else index
        if topic and end > index + 1 and reading.choose(topic) == "wide":
            *front, last = children(item)
            span = item.span.to(items[end - 1].span)
            inside = Run(last.span.to(span), (last, *items[index + 1 : end]))
            widened = Operation(span, "sqrt" if topic == "root" else "^", (*front, inside))
            return [*items[:index], widened, *regrouped(items[end:], reading)]
    return list(items)


def with_quotients(factors: tuple[Node, ...], reading: Reading | None) -> list[Node]:
    """The factors of a product, with `ln 2/3` as one if it is read as ln(2/3)."""
    merged = [factors[0]]
    for factor in factors[1:]:
        match merged[-1], factor:
            case Run(items=(*front, head, last)) as run, Operation(operator="/", operands=(divisor,)) if (
                reading
                and not any(map(is_prefix_function, children(divisor)[:1]))
                and is_prefix_function(head)
                and not isinstance(unwrap(last)[0], Group)
                and reading.choose("quotient") == "inside"
            ):
                quotient = Operation(last.span.to(factor.span), "*", (last, factor))
                merged[-1] = Run(run.span.to(factor.span), (*front, head, quotient))
            case _:
                merged.append(factor)
    return merged


def unwrap(node: Node) -> tuple[Node, list[Operation]]:
    """A node without its powers and postfix marks, and those marks, innermost first."""
    marks: list[Operation] = []
    while isinstance(node, Operation) and node.operator in ("^", "!", "%"):
        marks.insert(0, node)
        node = node.operands[0]
    return node, marks


def is_prefix_function(node: Node) -> bool:
    head = unwrap(node)[0]
    return isinstance(head, Name) and head.text in PREFIX_FUNCTIONS


def _is_mixed_number(whole: Node, fraction: Node, reading: Reading) -> bool:
    """`2⅓` always is, and `2\\frac{1}{3}` may be."""
    if not (isinstance(whole, Number) and whole.span.text.isdecimal()):
        return False
    if match := _FRACTION.fullmatch(fraction.span.text):
        is_proper = int(match[1] or match[2]) < int(match[3] or match[4])
        return is_proper and reading.choose("fraction") == "mixed"
    return re.fullmatch("[¼-¾⅐-⅞]", fraction.span.text) is not None


def _open_ended(node: Node) -> str | None:
    """The topic, for `√2` or `e^-2`, which have no bracket to say where they end."""
    if not (isinstance(node, Operation) and node.operator in ("sqrt", "^")):
        return None
    text = node.span.text
    if node.operator == "sqrt":
        return "root" if text.startswith("√") and text[1:].isalnum() else None
    return "exponent" if _BARE_EXPONENT.fullmatch(text) else None


def _end_of_touching(items: tuple[Node, ...], index: int) -> int:
    """Where the names that follow an item with no space between them end."""
    end = index + 1
    while end < len(items) and items[end - 1].span.end == items[end].span.start:
        if not isinstance(unwrap(items[end])[0], Name) or is_prefix_function(items[end]):
            break
        end += 1
    return end
