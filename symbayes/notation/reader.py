"""A tree to SymPy, given what the names mean. Nothing that a user wrote is ever run as code."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import sympy as sp

from symbayes.core.errors import NotationError, Place, SymbayesError, expect, nearest
from symbayes.core.labels import Label
from symbayes.core.numbers import from_decimal, stack
from symbayes.notation import conditions, functions, matrices, runs
from symbayes.notation.alphabet import GREEK
from symbayes.notation.ambiguity import with_quotients
from symbayes.notation.parser import parse
from symbayes.notation.readings import TOPICS, Reading
from symbayes.notation.tree import (
    Accumulation,
    Chain,
    Grid,
    Group,
    Name,
    Node,
    Number,
    Omission,
    Operation,
    Quoted,
    Run,
    as_keyword,
    children,
    names_in,
)

Form = Callable[[Group], Any]  # gets its arguments unread, as `P(…)` and `Normal(sd = 2)` must

_LOGIC = {"and": sp.And, "or": sp.Or, "not": sp.Not}
_SCALAR_OPERATORS = {
    "!": functions.factorial,
    "%": lambda x: x / 100,
    "/": lambda x: 1 / x,
    "abs": sp.Abs,
    "binom": functions.binomial,
}
_ACCUMULATIONS = {"integral": sp.Integral, "sum": sp.Sum, "product": sp.Product}


class UnknownWordError(NotationError):
    """A word that is no symbol and no function. It may still name a quantity, as in `mean = 5/7`."""


def read(text: str) -> Any:
    r"""The value of a formula in which every name is a real symbol.

    >>> read(r"5\theta^4(1-\theta)") == read("5θ⁴(1 − θ)") == read("5*theta**4*(1 - theta)")
    True
    """
    return Reader().value(parse(expect(text, str, "text")))


def name_key(name: str) -> str:
    """One key for `mu0`, `mu_0` and `μ₀`, and one for `xbar` and `x_bar`."""
    return re.sub(r"_(?=(?:\d+|bar|hat|tilde)$)", "", name) if "_" in name else name


class Reader:
    """Evaluates trees. A subclass says what names mean, through `known`, `unknown` and `forms`.

    With a `reading`, ambiguous notation is read that way. Without one it is read the usual way, or refused.
    """

    def __init__(self, reading: Reading | None = None) -> None:
        self.reading = reading
        self.symbols: dict[str, Any] = {}
        self.labels: dict[str, Label] = {}
        self.operators: dict[str, Callable[..., Any]] = _SCALAR_OPERATORS
        self.functions = functions.SCALAR_FUNCTIONS | functions.MATRIX_FUNCTIONS
        self.forms: dict[str, Form] = dict.fromkeys(
            ["piecewise", "Piecewise"], partial(conditions.piecewise, self)
        )
        self.indices: dict[str, Any] = {}

    def known(self, name: str) -> Any | None:
        return self.indices.get(name, self.symbols.get(name_key(name)))

    def unknown(self, name: Name) -> Any:
        symbol = self.symbols[name_key(name.text)] = sp.Symbol(name.text, real=True)
        return symbol

    def way(self, topic: str) -> str:
        return self.reading.choose(topic) if self.reading else next(iter(TOPICS[topic]))

    def value(self, node: Node) -> Any:
        """A number, an expression, a matrix, a condition, or whatever a form returns."""
        try:
            value = self._evaluate(node)
        except SymbayesError as error:
            if error.place == Place():
                error.place = node.span.place
            raise
        if isinstance(node, Operation | Run) and _is_undefined(value):
            raise node.span.error("this has no value: it divides by zero, or is undefined")
        return value

    def arithmetic(self, node: Node) -> Any:
        """A scalar or a matrix."""
        value = self.value(node)
        if not isinstance(value, sp.Expr) or isinstance(value, Label):
            raise node.span.error(f"expected a number or an expression, not '{node.span.text}'")
        return value

    def scalar(self, node: Node) -> sp.Expr:
        value = self.arithmetic(node)
        if value.is_Matrix:
            raise node.span.error("expected one number here, not a vector or a matrix")
        return value

    def condition(self, node: Node) -> Any:
        value = self.value(node)
        if isinstance(value, sp.Expr) or not isinstance(value, sp.logic.boolalg.Boolean):
            raise node.span.error(f"expected a condition such as 'x > 0', not '{node.span.text}'")
        return value

    def _evaluate(self, node: Node) -> Any:
        match node:
            case Number(value=value):
                return from_decimal(value)
            case Name():
                return self._name(node)
            case Quoted(text=text):
                return self.labels.get(text) or Label(text)
            case Run():
                return matrices.multiply(runs.factors(self, node))
            case Operation():
                return self._operation(node)
            case Group(given=(first, *_)):
                raise first.span.error("a condition after '|' cannot stand here")
            case Group(items=(item,), bracket="(" | "{" | "["):
                return self.value(item)
            case Group(items=items) if items:
                return stack([self.arithmetic(item) for item in items])
            case Chain():
                return conditions.comparisons(self, node)
            case Grid():
                return self._grid(node)
            case Accumulation(operator="difference"):
                return self._difference(node)
            case Omission():
                raise node.span.error("this leaves terms out; write them all, or use a sum with limits")
            case Accumulation():
                return self._accumulation(node)
        raise node.span.error(f"expected a value, not '{node.span.text}'")

    def _name(self, name: Name) -> Any:
        if (value := self.known(name.text)) is not None:
            return value
        base, _, index = name.text.rpartition("_")
        if index in self.indices:
            return sp.Indexed(sp.IndexedBase(base, real=True), self.indices[index])
        if index.isdecimal() and matrices.is_matrix(self.known(base)):
            return matrices.component(self.known(base), [sp.Integer(index)])
        if name.text in functions.CONSTANTS and not self._is_variable_here(name):
            return functions.CONSTANTS[name.text]
        if name.text in functions.PREFIX_FUNCTIONS:
            raise name.span.error(f"{name.text} needs an argument; in an exponent, put brackets round both")
        return self.unknown(name)

    def _is_variable_here(self, name: Name) -> bool:
        return "variable" in TOPICS.get(name.text, ()) and self.way(name.text) == "variable"

    def _operation(self, node: Operation) -> Any:
        operator, operands = node.operator, node.operands
        if operator in _LOGIC:
            return _LOGIC[operator](*map(self.condition, operands))
        if operator == "/" and isinstance(operands[0], Run):
            return runs.reciprocal(self, operands[0])
        if operator in self.operators:
            return self.operators[operator](*map(self.scalar, operands))
        match operator, operands:
            case "sqrt", (inside,):
                return self.power(self.scalar(inside), sp.S.Half)
            case "root", _:
                inside, index = map(self.scalar, operands)
                sign = (
                    -1 if inside.is_negative and index.is_odd else 1
                )  # the real root, not the principal one
                return sign * self.power(sign * inside, 1 / index)
            case "-", (operand,):
                return -self.arithmetic(operand)
            case "*", _:
                return matrices.multiply(map(self.arithmetic, with_quotients(operands, self.reading)))
            case "frac", (top, bottom):
                return self.arithmetic(top) / self.scalar(bottom)
            case "^", (base, exponent):
                return self.raised(self.arithmetic(base), exponent)
        return matrices.add([self.arithmetic(operand) for operand in operands])

    def raised(self, base: Any, exponent: Node) -> Any:
        if base.is_Matrix and (sign := _transposition(exponent)):
            return base.T if sign == 1 else self.power(base.T, sp.S.NegativeOne)
        return self.power(base, self.scalar(exponent))

    def power(self, base: Any, exponent: Any) -> Any:
        return functions.power(base, exponent)

    def _callable(self, name: Name, group: Group, marked: bool) -> Form | None:
        """What a name does to the bracket after it, or None if the two are a product."""
        known = self.known(name.text)
        if matrices.is_matrix(known) and group.bracket == "[" and not marked:
            return lambda group: matrices.component(known, [self.scalar(item) for item in group.items])
        if name.text in self.forms:
            return self.forms[name.text]
        one_item = len(group.items) == 1
        if name.text in self.functions:
            least = self.functions[name.text][1]
            is_product = one_item and (known is not None or least > 1 or self._is_variable_here(name))
            if not is_product:
                return partial(self.apply, name)
        if known is None and _looks_like_a_call(name, group):
            hint = nearest(name.text, [*self.forms, *self.functions], cutoff=0.7)
            advice = f"did you mean '{hint}'?" if hint else "write * for a product"
            raise UnknownWordError(f"unknown function '{name.text}'; {advice}", name.span.place)
        return None

    def apply(self, name: Name, group: Group) -> Any:
        function, least, most = self.functions[name.text]
        if group.given or not least <= len(group.items) <= most:
            count = f"{least}" if least == most else f"at least {least}" if most > 2 else f"{least} or {most}"
            raise group.span.error(f"{name.text} takes {count} argument{'s' * (most > 1)}")
        argument = self.arithmetic if name.text in functions.MATRIX_FUNCTIONS else self.scalar
        arguments = [argument(item) for item in group.items]
        if function in (sp.Min, sp.Max) and any(a.is_extended_real is False for a in arguments):
            raise group.span.error(f"{name.text} needs real numbers")
        if name.text == "log" and len(arguments) == 1 and (base := self.way("log")) != "e":
            arguments.append(sp.Integer(base))
        return function(*arguments)

    def label(self, node: Node) -> Label | None:
        """The label that `node` spells, even with spaces or hyphens in it."""
        text = node.text if isinstance(node, Name | Quoted) else " ".join(node.span.text.split())
        return self.labels.get(name_key(text))

    def sides(self, left: Node, right: Node) -> tuple[Any, Any]:
        """The two sides of an equation, where the right may be a label."""
        return self.arithmetic(left), self.label(right) or self.arithmetic(right)

    def _grid(self, grid: Grid) -> Any:
        if grid.environment == "cases" and grid.rows and all(len(row) == 2 for row in grid.rows):
            return conditions.cases(self, ((row[0], row[1]) for row in grid.rows))
        if grid.environment in ("matrix", "pmatrix", "bmatrix", "Bmatrix", "smallmatrix", "vmatrix"):
            matrix = stack([stack([self.scalar(cell) for cell in row]) for row in grid.rows])
            return self.functions["det"][0](matrix) if grid.environment == "vmatrix" else matrix
        raise grid.span.error(f"cannot read this {grid.environment}")

    def _accumulation(self, node: Accumulation) -> Any:
        if node.variable is None or node.low is None or node.high is None:
            raise node.span.error(f"this {node.operator} needs its variable and both limits")
        low, high = self.scalar(node.low), self.scalar(node.high)
        kind = {"real": True} if node.operator == "integral" else {"integer": True}
        index = sp.Symbol(node.variable.text, **kind)
        with self.binding(index.name, index):
            return _ACCUMULATIONS[node.operator](self.scalar(node.body), (index, low, high))

    @contextmanager
    def binding(self, name: str, value: Any) -> Iterator[None]:
        """`name` stands for `value` inside, as the k of a sum does."""
        outer, self.indices = self.indices, self.indices | {name: value}
        try:
            yield
        finally:
            self.indices = outer

    def _difference(self, node: Accumulation) -> Any:
        """`[F]_a^b`, where F has one variable, or else the limits name it."""
        terms = children(node.body) if getattr(node.body, "operator", "") == "+" else (node.body,)
        names = [{name.text for name in names_in(term)} for term in terms]
        shared = set.intersection(*names) - {*self.functions, *functions.CONSTANTS}
        new = {name for name in shared if self.known(name) is None} or shared
        new = shared & {node.variable.text} if node.variable else new
        if len(new) != 1 or node.low is None or node.high is None:
            raise node.span.error("cannot tell what takes these limits; write [F]_{x = a}^{b}")
        (name,) = new

        def at(end: Node) -> Any:
            with self.binding(name, self.scalar(end)):
                return self.scalar(node.body)

        return at(node.high) - at(node.low)

    def arguments(self, group: Group) -> tuple[list[Node], dict[str, Node]]:
        """The positional and the named arguments of a form."""
        positional, named = [], {}
        for item in group.items:
            keyword = as_keyword(item)
            if keyword and keyword[0].text in named:
                raise item.span.error(f"'{keyword[0].text}' is given twice")
            if keyword:
                named[keyword[0].text] = keyword[1]
            else:
                positional.append(item)
        return positional, named


def _looks_like_a_call(name: Name, group: Group) -> bool:
    """`f(a, b)` and `sqr(x)` do, while `a(1 - x)` and `theta(1 - x)` are products."""
    is_word = len(name.text) > 2 and name.text.isalpha() and not name.whole and name.text not in GREEK
    return name.span.end == group.span.start and group.bracket == "(" and (is_word or len(group.items) != 1)


def _is_undefined(value: Any) -> bool:
    return isinstance(value, sp.Expr) and not value.is_Rational and value.has(sp.zoo, sp.nan)


def _transposition(exponent: Node) -> int:
    """1 for the exponent T, −1 for −T (the inverse of the transpose), and 0 for any other."""
    match exponent:
        case Name(text="T"):
            return 1
        case Group(items=(inside,), given=()):
            return _transposition(inside)
        case Operation(operator="-", operands=(inside,)):
            return -_transposition(inside)
    return 0
