"""Questions about how a step is written, which need no value."""

from dataclasses import replace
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
    names_in,
    walk,
)

_FUNCTIONS = {*SCALAR_FUNCTIONS, "det", "Phi", "between", "norm"}


def bare(node: Node) -> Node:
    """Without the brackets round the whole of it."""
    while isinstance(node, Group) and len(node.items) == 1 and not node.given:
        node = node.items[0]
    return node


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
    """The key of each part that a value might have been given for."""
    parts = [part for part in walk(node) if not isinstance(part, Number)]
    patterns = [pattern[0] for call in calls(node) if (pattern := as_pattern(*call))]
    functions = map(any_call_key, names_in(node)) if "derivative" in node.span.text else ()
    return {*map(key, parts), *calls_in(node), *patterns, *functions}


def calls_in(node: Node) -> list[str]:
    """The key of each `f(x)`, as often as it is written."""
    return [call_key(*call) for call in calls(node)]


def calls(node: Node) -> list[tuple[Name, Group]]:
    pairs = (pair for part in walk(node) if isinstance(part, Run) for pair in pairwise(part.items))
    return [(name, group) for name, group in pairs if isinstance(name, Name) and isinstance(group, Group)]


def call_key(name: Name, group: Group) -> str:
    return f"{key(name)} {key(replace(group, bracket='('))}"


def any_call_key(name: Name) -> str:
    """For the ℓ of dℓ/dθ, which was defined with its arguments."""
    return f"{key(name)} (…)"


def as_pattern(name: Name, group: Group) -> tuple[str, Node] | None:
    """One key for `f(x)`, `f(2)` and `f′(2)`, or for `P(X = k)` and `P(X = 3)`; and the part that varies."""
    if not group.items:
        return None
    first, *others = group.items
    is_event = isinstance(first, Chain) and len(first.members) == 2
    slot, hole = children(first)[1] if is_event else first, Name(first.span, "·")
    first = replace(first, members=(children(first)[0], hole)) if is_event else hole
    stem = replace(name, text=name.text.replace("_prime", ""))
    return call_key(stem, replace(group, items=(first, *others))), slot


def is_numeric(node: Node) -> bool:
    return all(name.text in (*_FUNCTIONS, "e", "pi", "oo") for name in names_in(node))


def decimals_in(node: Node) -> set[str]:
    """The numbers written with a point, as text, since 0.50 claims more than 0.5."""
    return {str(number) for number in numbers_in(node) if places(number) > 0}


def places(value: Decimal) -> int:
    return -int(value.as_tuple().exponent)


def is_finely_printed(node: Node) -> bool:
    """Whether it has a decimal of more digits than a table or a rough estimate gives."""
    return any(places(number) > 0 and len(number.as_tuple().digits) > 4 for number in numbers_in(node))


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


def numbers_in(node: Node) -> list[Decimal]:
    return [part.value for part in walk(node) if isinstance(part, Number)]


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
