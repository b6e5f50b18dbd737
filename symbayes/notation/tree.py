"""The tree that all notation is read into.

It records what was written, not what it means: `a(1 - x)` is a name beside a bracket, and only a
table of names can say whether that is a product or a call. So one tree can be read several ways.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from symbayes.core.errors import NotationError, Place


@dataclass(frozen=True, slots=True)
class Span:
    """Where a token or a node stands in its source."""

    source: str
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source[self.start : self.end]

    @property
    def place(self) -> Place:
        return Place(text=self.source, column=self.start)

    def to(self, last: "Span") -> "Span":
        return Span(self.source, self.start, last.end)

    def error(self, cause: str) -> NotationError:
        return NotationError(cause, self.place)


@dataclass(frozen=True, slots=True)
class Node:
    span: Span


@dataclass(frozen=True, slots=True)
class Number(Node):
    """A `Decimal` remembers how many digits were written."""

    value: Decimal


@dataclass(frozen=True, slots=True)
class Name(Node):
    """A word. `whole` marks one that cannot be a product of letters, such as `\\mathrm{Var}`."""

    text: str
    whole: bool = False


@dataclass(frozen=True, slots=True)
class Quoted(Node):
    text: str


@dataclass(frozen=True, slots=True)
class Omission(Node):
    """`…`"""


@dataclass(frozen=True, slots=True)
class Run(Node):
    """Things side by side: a product, a function and its argument, or both."""

    items: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class Operation(Node):
    """An operator whose meaning needs no context.

    Any number of operands: `+`, `*`, `and`, `or`. Two: `^`, `frac`, `binom`, `root`.
    One: `-`, `/` (a divisor within `*`), `not`, `!`, `%`, `abs`, `sqrt`.
    """

    operator: str
    operands: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class Group(Node):
    """Items in brackets (`bracket` is empty for a bare list), and those after a conditioning bar."""

    bracket: str
    items: tuple[Node, ...]
    given: tuple[Node, ...] = ()


@dataclass(frozen=True, slots=True)
class Pair(Node):
    """`red: 30`"""

    key: Node
    value: Node


@dataclass(frozen=True, slots=True)
class Chain(Node):
    """Members joined by relations: `a < x <= b`, `sd = 2`, `p = 7/12 ≈ 0.58`."""

    members: tuple[Node, ...]
    relations: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Draw(Node):
    """`x | theta ~ law`"""

    subject: Group
    law: Node


@dataclass(frozen=True, slots=True)
class Accumulation(Node):
    """An `integral`, a `sum`, a `product`, or the `difference` that `[F]_a^b` stands for."""

    operator: str
    body: Node
    variable: Name | None
    low: Node | None
    high: Node | None


@dataclass(frozen=True, slots=True)
class Grid(Node):
    """A LaTeX environment, such as `pmatrix` or `cases`."""

    environment: str
    rows: tuple[tuple[Node, ...], ...]


def children(node: Node) -> tuple[Node, ...]:
    """The nodes directly inside `node`."""
    match node:
        case Run(items=items) | Operation(operands=items) | Chain(members=items):
            return items
        case Group(items=items, given=given):
            return items + given
        case Pair(key=first, value=second) | Draw(subject=first, law=second):
            return first, second
        case Accumulation():
            return tuple(part for part in (node.body, node.low, node.high) if part)
        case Grid(rows=rows):
            return tuple(cell for row in rows for cell in row)
    return ()


def walk(node: Node) -> Iterator[Node]:
    """`node` and all that is inside it, in reading order."""
    yield node
    for part in children(node):
        yield from walk(part)


def names_in(node: Node) -> list[Name]:
    """Every name in `node`, in reading order."""
    return [part for part in walk(node) if isinstance(part, Name)]


def as_call(node: Node) -> tuple[Name, Group] | None:
    """The two parts of `name(…)` or `name[…]`, if that is all that `node` is."""
    match node:
        case Run(items=(Name() as name, Group() as group)):
            return name, group
    return None


def as_keyword(node: Node) -> tuple[Name, Node] | None:
    """The two sides of `name = value`."""
    match node:
        case Chain(members=(Name() as name, value), relations=("=",)):
            return name, value
    return None


def bare(node: Node) -> Node:
    """Without the braces of `\\boxed{…}`, or brackets round the whole."""
    while isinstance(node, Group) and node.bracket in ("{", "(") and len(node.items) == 1 and not node.given:
        node = node.items[0]
    return node
