"""Questions about how a step is written, which need no value."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from symbayes.notation.functions import SCALAR_FUNCTIONS
from symbayes.notation.reader import name_key
from symbayes.notation.tree import (
    Accumulation,
    Chain,
    Group,
    Name,
    Node,
    Number,
    Operation,
    Quoted,
    Run,
    children,
)

_FUNCTIONS = {*SCALAR_FUNCTIONS, "det", "Phi", "InversePhi", "between"}


def bare(node: Node) -> Node:
    """Without the brackets round the whole of it."""
    while isinstance(node, Group) and len(node.items) == 1 and not node.given:
        node = node.items[0]
    return node


def walk(node: Node) -> Iterator[Node]:
    yield node
    for part in children(node):
        yield from walk(part)


def key(node: Node) -> str:
    """One text for all the ways of typing the same thing."""
    match node:
        case Name(text=text) | Quoted(text=text):
            return name_key(text)
        case Number(value=value):
            return str(value)
        case Group(bracket="{" | "", items=(item,), given=()):
            return key(item)
        case Group(items=items, given=given):
            return f"({'|'.join(','.join(map(key, part)) for part in (items, given) if part)})"
        case Run(items=items):
            return " ".join(map(key, items))
        case Chain(members=members, relations=relations):
            return "".join(key(m) + sign for m, sign in zip(members, (*relations, ""), strict=True))
        case Operation(operator=operator) | Accumulation(operator=operator):
            return f"{operator}[{','.join(map(key, children(node)))}]"
    return node.span.text


def keys_in(node: Node) -> set[str]:
    """The key of each part that a value might have been given for, with each `f(x)` within a product."""
    parts = [part for part in walk(node) if not isinstance(part, Number)]
    pairs = [pair for part in parts if isinstance(part, Run) for pair in pairwise(part.items)]
    return {*map(key, parts), *(f"{key(head)} {key(group)}" for head, group in pairs)}


def decimals_in(node: Node) -> set[str]:
    """The numbers written with a point, as text, since 0.50 claims more than 0.5."""
    return {str(part.value) for part in walk(node) if isinstance(part, Number) and places(part.value) > 0}


def places(value: Decimal) -> int:
    return -int(value.as_tuple().exponent)


def lone_number(node: Node) -> Decimal | None:
    """The number that `node` spells, perhaps as a percentage or in scientific notation."""
    match bare(node):
        case Number(value=value):
            return value
        case Operation(operator="-", operands=(inner,)) if (size := lone_number(inner)) is not None:
            return size.copy_negate()
        case Operation(operator="%", operands=(Number(value=value),)):
            return _shifted(value, -2)
        case Operation(operator="*", operands=(Number(value=value), Operation(operator="^") as power)):
            base, exponent = map(lone_number, power.operands)
            if base == 10 and exponent is not None and not places(exponent) and abs(exponent) < 10**5:
                return _shifted(value, int(exponent))
    return None


def _shifted(value: Decimal, by: int) -> Decimal:
    sign, digits, _ = value.as_tuple()
    return Decimal((sign, digits, by - places(value)))


def is_label(node: Node) -> bool:
    """Whether `node` only names a quantity, as `x`, `P(A | B)` and `σ²` do."""
    match bare(node):
        case Name() | Quoted() | Group(given=(_, *_)):
            return True
        case Run(items=(Name(text=name), Group() as group)):
            inner = bare(group)
            return name not in _FUNCTIONS and not (isinstance(inner, Operation) and inner.operator == "+")
        case Operation(operator="^", operands=(Name(text=name), Number())):
            return name != "e"
    return False
