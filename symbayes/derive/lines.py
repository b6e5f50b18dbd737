"""Reading the lines of a model."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import sympy as sp

from symbayes.algebra.special import InversePhi, Phi
from symbayes.core.errors import Place, located, suggest
from symbayes.core.numbers import check_given
from symbayes.derive.statements import Branch, name_of, parents_first, vector
from symbayes.distributions.finite import Finite
from symbayes.distributions.multivariate import Multivariate
from symbayes.distributions.reading import LawReader
from symbayes.notation.functions import dot
from symbayes.notation.parser import parse
from symbayes.notation.reader import name_key
from symbayes.notation.tree import (
    Chain,
    Draw,
    Group,
    Name,
    Node,
    Operation,
    Pair,
    as_call,
    children,
    names_in,
)


class ModelLine(NamedTuple):
    names: list[Name]
    node: Node
    place: Place


class ModelReader(LawReader):
    """Knows the variables of one model, and which labels each may take."""

    def __init__(self) -> None:
        super().__init__()
        self.variable_labels: dict[Any, dict[Any, None]] = {}
        self.declared: set[str] = set()
        self.definitions: dict[str, Any] = {}
        self.forms["dot"] = self._dot
        self.functions = self.functions | {"Phi": (Phi, 1, 1), "InversePhi": (InversePhi, 1, 1)}

    def _dot(self, group: Group) -> Any:
        """A new name opposite a vector is a vector of that length, such as a row of covariates."""
        if len(group.items) != 2:
            raise group.span.error("dot takes 2 arguments")
        fresh = [item for item in group.items if isinstance(item, Name) and self.known(item.text) is None]
        if len(fresh) == 1 and (other := self.arithmetic(group.items[group.items[0] is fresh[0]])).is_Matrix:
            self.symbols[name_key(fresh[0].text)] = vector(fresh[0].text, len(other))
        return dot(*map(self.arithmetic, group.items))

    def is_variable(self, name: str) -> bool:
        return name_key(name) in self.declared

    def unknown(self, name: Name) -> Any:
        if not name.whole and len(set(name.text)) > 1 and all(map(self.is_variable, name.text)):
            raise name.span.error(
                f"'{name.text}' could be one name or a product; write {'*'.join(name.text)}, or rename it"
            )
        return super().unknown(name)

    def sides(self, left: Node, right: Node) -> tuple[Any, Any]:
        if self.label(left) and not (isinstance(left, Name) and self.known(left.text) is not None):
            left, right = right, left
        first = self.arithmetic(left)
        if not (labels := self.labels_of(first)):
            second = self.arithmetic(right)
            if self.labels_of(second):
                raise right.span.error(
                    f"'{right.span.text}' takes labels, and '{left.span.text}' is a number"
                )
            return first, second
        if (label := self.label(right)) in labels:
            return first, label
        is_variable = as_call(right) or (isinstance(right, Name) and self.known(right.text) is not None)
        if is_variable and self.labels_of(second := self.arithmetic(right)):
            return first, second
        text = right.span.text
        raise right.span.error(f"{left.span.text} has no label '{text}'{suggest(text, map(str, labels))}")

    def labels_of(self, value: Any) -> dict[Any, None]:
        return self.variable_labels.get(value, {})

    def arithmetic(self, node: Node) -> Any:
        value = super().arithmetic(node)
        if not value.is_Rational and (
            value.has(sp.I) or (value.is_number and value.is_extended_real is False)
        ):
            raise node.span.error("this is not a real number")
        return value

    def scalar(self, node: Node) -> sp.Expr:
        value = super().scalar(node)
        self.refuse_labels(value, node)
        return value

    def parameter(self, node: Node, is_array: bool) -> Any:
        value = super().parameter(node, is_array)
        self.refuse_labels(value, node)
        return value

    def refuse_labels(self, value: Any, node: Node) -> None:
        if self.variable_labels and not value.is_Number and not value.has(sp.Piecewise):
            for symbol in filter(self.labels_of, value.free_symbols):
                raise node.span.error(f"{symbol} takes labels, not numbers; give each label its own branch")

    def read(self, text: str, start: Place) -> dict[Any, list[Branch]]:
        """Each variable's branches, parents first."""
        lines = list(_lines(text, start))
        by_name: dict[str, list[tuple[Name, ModelLine]]] = {}
        for line in lines:
            for name in line.names:
                by_name.setdefault(name_key(name.text), []).append((name, line))
        self.declared = set(by_name)
        parents = {
            key: [
                used
                for _, line in own
                for used in _used_names(line.node)
                if used in by_name and key not in (used, f"{used}^2")
            ]
            for key, own in by_name.items()
        }
        model = {}
        for key in parents_first(parents, {key: own[0][1].place for key, own in by_name.items()}):
            name, first = by_name[key][0]
            if isinstance(first.node, Draw):
                symbol, branches = self._variable(name, [line for _, line in by_name[key]])
                model[symbol] = branches
            else:
                self._define(name, [line for _, line in by_name[key]])
        return model

    def _define(self, name: Name, lines: list[ModelLine]) -> None:
        with located(lines[-1].place):
            if len(lines) > 1:
                raise lines[-1].node.span.error(f"{name.text} is already defined")
            value = self.arithmetic(children(lines[0].node)[1])
            if self.known(name.text) is not None:
                raise name.span.error(f"{name.text} is defined by itself")
        self.symbols[name_key(name.text)] = self.definitions[name.text] = value

    def _variable(self, name: Name, lines: list[ModelLine]) -> tuple[Any, list[Branch]]:
        symbol = self.subject = self.symbols[name_key(name.text)] = sp.Symbol(name.text, real=True)
        root = name.text.removesuffix("^2")
        own_root = {name_key(root): sp.sqrt(symbol)} if root != name.text else {}  # for density(1/sigma^2, …)
        self.symbols |= own_root
        branches = []
        for _, node, place in lines:
            with located(place):
                if not isinstance(node, Draw):
                    raise node.span.error(
                        f"{name.text} has a '~' line, so it cannot also be defined; data go under [data]"
                    )
                when, event = self._condition(node.subject.given)
                self.spreads.clear()
                law = self.law(node.law)
                check_given(law.args[0] if type(law) is Finite else law)  # a table's weights may be long
                branches.append(
                    Branch(law, when, event, replace(place, text=node.span.source), tuple(self.spreads))
                )
        for key in own_root:
            del self.symbols[key]
        if isinstance(branches[0].law, Multivariate):
            symbol = branches[0].law.unknown(name.text)
        self.declare(symbol, branches)
        return symbol, branches

    def declare(self, symbol: Any, branches: list[Branch]) -> None:
        self.symbols[name_key(name_of(symbol))] = symbol
        self.declared.add(name_key(name_of(symbol)))
        tables = [
            branch.law for branch in branches if isinstance(branch.law, Finite) and branch.law.has_labels
        ]
        if tables:
            self.variable_labels[symbol] = {label: None for law in tables for label in law.table}
            self.labels |= {name_key(label.name): label for label in self.variable_labels[symbol]}

    def _condition(self, given: tuple[Node, ...]) -> tuple[dict[Any, Any], Any]:
        when, events = {}, []
        for item in given:
            for part in item.operands if isinstance(item, Operation) and item.operator == "and" else [item]:
                if isinstance(part, Name) or (isinstance(part, Operation) and part.operator == "^"):
                    self.value(part)  # decoration, as in x | theta
                    continue
                event = self.condition(part)
                if (
                    isinstance(event, sp.Eq)
                    and event.lhs.is_Symbol
                    and not event.rhs.free_symbols
                    and event.lhs not in when
                ):
                    when[event.lhs] = event.rhs
                else:
                    events.append(event)
        return when, sp.And(*events) if events else sp.true


def _lines(text: str, start: Place) -> Iterator[ModelLine]:
    """A line goes on while a bracket is open. `#` starts a comment, and `;` outside brackets a new line."""
    pending, depth, first, rows = "", 0, 0, text.splitlines()
    for number, raw in enumerate(rows):
        first = first if pending.strip() else number
        for piece in re.split(r"""("[^"]*"|\\.|[][(){};#])""", raw + " "):
            if piece == "#":
                break
            depth += (piece in ("(", "[", "{", "\\{")) - (piece in (")", "]", "}", "\\}"))
            if piece in (";", "\\\\") and depth <= 0 and "\\begin" not in pending:
                yield from _line(pending, start, first)
                pending, first = "", number
            else:
                pending += piece
        if depth <= 0 or "~" in "".join(rows[number + 1 : number + 2]):
            yield from _line(pending, start, first)
            pending, depth = "", 0
    yield from _line(pending, start, first)


def _line(text: str, start: Place, offset: int) -> Iterator[ModelLine]:
    if not text.strip():
        return
    place = replace(start, line=(start.line or 1) + offset)
    with located(place):
        node = parse(text.strip())
        match node:
            case Draw(subject=Group(items=items)) if all(isinstance(item, Name) for item in items):
                yield ModelLine([item for item in items if isinstance(item, Name)], node, place)
            case Draw(subject=Group(items=(Operation(operator="^", operands=(Name() as root, two)),))) if (
                two.span.text.strip("{}") in ("2", "²")
            ):
                square = Name(
                    root.span, f"{root.text}^2", whole=True
                )  # the variable, whose root is then defined
                yield ModelLine([square], node, place)
                yield ModelLine(
                    [root], Chain(root.span, (root, Operation(root.span, "sqrt", (square,))), ("=",)), place
                )
            case Draw(subject=subject):
                raise subject.span.error("a variable's name must stand before the '~'")
            case Chain(members=(Name() as name, _), relations=("=" | ":=",)):
                yield ModelLine([name], node, place)
            case _:
                raise node.span.error(
                    "a model line is 'name ~ distribution', or a definition 'name = formula'"
                )


def _used_names(node: Node) -> Iterator[str]:
    """The names that a line depends on: not its own, nor a distribution's, a keyword or a label."""
    match node:
        case Draw(subject=subject, law=law):
            for item in subject.given:
                parts = item.operands if isinstance(item, Operation) and item.operator == "and" else [item]
                equations = (
                    p.members[0] if isinstance(p, Chain) and p.relations == ("=",) else p for p in parts
                )
                yield from (name_key(name.text) for part in equations for name in names_in(part))
            yield from _used_in_law(law)
        case Chain(members=(_, formula)):
            yield from _used_in(formula)


def _used_in_law(node: Node) -> Iterator[str]:
    if call := as_call(node):
        for item in call[1].items:
            is_keyword = isinstance(item, Chain) and item.relations == ("=",)
            for part in (
                children(item)[1:] if is_keyword else children(item) if isinstance(item, Pair) else [item]
            ):
                yield from (
                    _used_in_law(part) if call[0].text.lower() in ("mixture", "truncated") else _used_in(part)
                )
    elif isinstance(node, Group) and node.bracket == "{":
        for item in node.items:
            key, *weight = children(item) if isinstance(item, Pair) else [item]
            yield from (
                name for part in [key] * (not isinstance(key, Name)) + weight for name in _used_in(part)
            )
    else:
        yield from _used_in(node)


def _used_in(node: Node) -> Iterator[str]:
    return (name_key(name.text) for name in names_in(node))
