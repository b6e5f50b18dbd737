"""A tree to SymPy, given what the names mean. Nothing that a user wrote is ever run as code."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise
from typing import Any

import sympy as sp

from symbayes.core.errors import Place, SymbayesError, nearest
from symbayes.core.labels import Label
from symbayes.core.numbers import from_decimal, stack
from symbayes.notation import functions
from symbayes.notation.alphabet import GREEK
from symbayes.notation.ambiguity import is_prefix_function, regrouped, unwrap, with_quotients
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
    Operation,
    Pair,
    Quoted,
    Run,
    as_keyword,
)

Form = Callable[[Group], Any]  # gets its arguments unread, as `P(…)` and `Normal(sd = 2)` must

_COMPARISONS = {"=": sp.Eq, "!=": sp.Ne, "<": sp.Lt, ">": sp.Gt, "<=": sp.Le, ">=": sp.Ge}
_LOGIC = {"and": sp.And, "or": sp.Or, "not": sp.Not}
_SCALAR_OPERATORS = {
    "!": functions.factorial,
    "%": lambda x: x / 100,
    "/": lambda x: 1 / x,
    "abs": sp.Abs,
    "binom": functions.binomial,
}
_ACCUMULATIONS = {"integral": sp.Integral, "sum": sp.Sum, "product": sp.Product}


def read(text: str) -> Any:
    r"""The value of a formula in which every name is a real symbol.

    >>> read(r"5\theta^4(1-\theta)") == read("5θ⁴(1 − θ)") == read("5*theta**4*(1 - theta)")
    True
    """
    return Reader().value(parse(text))


def name_key(name: str) -> str:
    """One key for `mu0`, `mu_0` and `μ₀`."""
    return re.sub(r"_(?=\d+$)", "", name)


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
        self.forms: dict[str, Form] = dict.fromkeys(["piecewise", "Piecewise"], self.piecewise)
        self.indices: dict[str, sp.Symbol] = {}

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
            case Run(items=items):
                return self._multiply(self._run(regrouped(items, self.reading)))
            case Operation():
                return self._operation(node)
            case Group(given=(first, *_)):
                raise first.span.error("a condition after '|' cannot stand here")
            case Group(items=(item,), bracket="(" | "{" | "["):
                return self.value(item)
            case Group(items=items) if items:
                return stack([self.arithmetic(item) for item in items])
            case Chain():
                return self._chain(node)
            case Grid():
                return self._grid(node)
            case Accumulation():
                return self._accumulation(node)
        raise node.span.error(f"expected a value, not '{node.span.text}'")

    def _name(self, name: Name) -> Any:
        if (value := self.known(name.text)) is not None:
            return value
        base, _, index = name.text.rpartition("_")
        if index in self.indices:
            return sp.Indexed(sp.IndexedBase(base, real=True), self.indices[index])
        if index.isdecimal() and getattr(self.known(base), "is_Matrix", False):
            return self.component(self.known(base), [sp.Integer(index)])
        if name.text in functions.CONSTANTS and not self._is_variable_here(name):
            return functions.CONSTANTS[name.text]
        if name.text in functions.PREFIX_FUNCTIONS:
            raise name.span.error(f"{name.text} needs an argument; in an exponent, put brackets round both")
        return self.unknown(name)

    def _is_variable_here(self, name: Name) -> bool:
        return "variable" in TOPICS.get(name.text, ()) and self.way(name.text) == "variable"

    def component(self, matrix: Any, indices: list[sp.Expr]) -> Any:
        """An entry, counting from 1."""
        sizes = [len(matrix)] if 1 in matrix.shape else list(matrix.shape)
        if len(indices) != len(sizes) or not all(
            i.is_Integer and 1 <= i <= size for i, size in zip(indices, sizes, strict=False)
        ):
            raise SymbayesError(f"components run from [{', '.join('1' for _ in sizes)}] to {sizes}")
        return matrix[tuple(i - 1 for i in indices) if len(sizes) == 2 else indices[0] - 1]

    def _operation(self, node: Operation) -> Any:
        operator, operands = node.operator, node.operands
        if operator in _LOGIC:
            return _LOGIC[operator](*map(self.condition, operands))
        if operator == "/" and isinstance(operands[0], Run):
            return self._reciprocal(operands[0])
        if operator in self.operators:
            return self.operators[operator](*map(self.scalar, operands))
        match operator, operands:
            case "sqrt" | "root", (inside, *index):
                return self.power(self.scalar(inside), 1 / self.scalar(index[0]) if index else sp.S.Half)
            case "-", (operand,):
                return -self.arithmetic(operand)
            case "*", _:
                return self._multiply(map(self.arithmetic, with_quotients(operands, self.reading)))
            case "frac", (top, bottom):
                return self.arithmetic(top) / self.scalar(bottom)
            case "^", (base, exponent):
                return self._raise(self.arithmetic(base), exponent)
        terms = [self.arithmetic(operand) for operand in operands]
        if len({term.shape if term.is_Matrix else None for term in terms}) > 1:
            raise node.span.error("the terms of this sum have different shapes")
        return sum(terms[1:], terms[0]) if terms[0].is_Matrix else sp.Add(*terms)

    def _raise(self, base: Any, exponent: Node) -> Any:
        if base.is_Matrix and (sign := _transposition(exponent)):
            return base.T if sign == 1 else self.power(base.T, sp.S.NegativeOne)
        return self.power(base, self.scalar(exponent))

    def power(self, base: Any, exponent: Any) -> Any:
        return functions.power(base, exponent)

    def _reciprocal(self, run: Run) -> Any:
        factors = self._run(regrouped(run.items, self.reading))
        if len(factors) > 1 and self.reading is None:
            first, rest = run.items[0].span.text, run.span.text[len(run.items[0].span.text) :].strip()
            raise run.span.error(
                f"this may divide by all of '{run.span.text}' or only by its first factor; "
                f"write /({run.span.text})"
                + (f" or /{first} * {rest}" if len(run.items) == 2 else ", or use *")
            )
        if not isinstance(factors[0], sp.Expr) or factors[0].is_Matrix:
            raise run.span.error("only a number can divide")
        if len(factors) > 1 and self.way("slash") == "narrow":
            return self._multiply([1 / factors[0], *factors[1:]])
        if (divisor := self._multiply(factors)).is_Matrix:
            raise run.span.error("only a number can divide")
        return 1 / divisor

    def _multiply(self, factors: Iterable[Any]) -> Any:
        factors = list(factors)
        if len(factors) == 1:
            return factors[0]
        if not all(isinstance(factor, sp.Expr) and not isinstance(factor, Label) for factor in factors):
            raise SymbayesError("only numbers, vectors and matrices can be multiplied")
        matrices = [factor for factor in factors if factor.is_Matrix]
        product: Any = sp.Mul(*(factor for factor in factors if not factor.is_Matrix))
        for matrix in matrices:
            if product.is_Matrix and product.cols == matrix.cols == 1:
                product = functions.dot(product, matrix)
            elif product.is_Matrix and product.cols != matrix.rows:
                raise SymbayesError("these matrices have shapes that cannot be multiplied")
            else:
                product = product * matrix
        return product[0] if product.is_Matrix and product.shape == (1, 1) else product

    def _run(self, items: list[Node]) -> list[Any]:
        """The factors of a run, once each function has taken its argument."""
        factors = []
        while items:
            item = items.pop(0)
            head, marks = unwrap(item)
            group, later_marks = unwrap(items[0]) if items else (None, [])
            if (
                isinstance(head, Group)
                and head.bracket == "["
                and len(head.items) == 1
                and factors
                and getattr(factors[-1], "is_Matrix", False)
            ):
                factors[-1] = self._marked(self.component(factors[-1], [self.scalar(head.items[0])]), marks)
            elif not isinstance(head, Name):
                factors.append(self.value(item))
            elif functions.INVERSES.get(head.text) in self.functions and items and _is_inverse(marks):
                items.insert(0, Name(item.span, functions.INVERSES[head.text], whole=True))
            elif isinstance(group, Group) and (call := self._callable(head, group, bool(marks))):
                items.pop(0)
                factors.append(self._marked(call(group), marks + later_marks))
            elif head.text in functions.PREFIX_FUNCTIONS and items and self.known(head.text) is None:
                count = next((i for i, n in enumerate(items) if i and is_prefix_function(n)), len(items))
                count = 1 if count > 1 and self.way("argument") == "narrow" else count
                argument = Run(items[0].span.to(items[count - 1].span), tuple(items[:count]))
                del items[:count]
                factors.append(self._marked(self._apply(head, Group(argument.span, "(", (argument,))), marks))
            else:
                factors.append(self.value(item))
        return factors

    def _marked(self, value: Any, marks: list[Operation]) -> Any:
        for mark in marks:
            if not isinstance(value, sp.Expr) or (value.is_Matrix and mark.operator != "^"):
                raise mark.span.error(f"'{mark.operator}' cannot apply to this")
            value = (
                self._raise(value, mark.operands[1])
                if mark.operator == "^"
                else self.operators[mark.operator](value)
            )
        return value

    def _callable(self, name: Name, group: Group, marked: bool) -> Form | None:
        """What a name does to the bracket after it, or None if the two are a product."""
        known = self.known(name.text)
        if getattr(known, "is_Matrix", False) and group.bracket == "[" and not marked:
            return lambda group: self.component(known, [self.scalar(item) for item in group.items])
        if name.text in self.forms:
            return self.forms[name.text]
        one_item = len(group.items) == 1
        if name.text in self.functions and not (
            one_item and (known is not None or self.functions[name.text][1] > 1)
        ):
            return None if one_item and self._is_variable_here(name) else partial(self._apply, name)
        touching = name.span.end == group.span.start and group.bracket == "("
        if (
            known is None
            and touching
            and (not one_item or (len(name.text) > 2 and name.text.isalpha() and not name.whole))
        ):
            self.unknown_function(name, group)
        return None

    def unknown_function(self, name: Name, group: Group) -> None:
        """A word before a bracket is taken for a misspelt function, unless it is a Greek letter."""
        if name.text not in GREEK or len(group.items) != 1:
            hint = nearest(name.text, [*self.forms, *self.functions], cutoff=0.7)
            advice = f"did you mean '{hint}'?" if hint else "write * for a product"
            raise name.span.error(f"unknown function '{name.text}'; {advice}")

    def _apply(self, name: Name, group: Group) -> Any:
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

    def _chain(self, chain: Chain) -> Any:
        links = zip(pairwise(chain.members), chain.relations, strict=True)
        return sp.And(*(self.compare(left, relation, right) for (left, right), relation in links))

    def compare(self, left: Node, relation: str, right: Node) -> Any:
        if relation == "in" and isinstance(right, Group) and right.bracket == "{":
            return sp.Or(*(self.compare(left, "=", item) for item in right.items))
        if relation not in _COMPARISONS:
            raise left.span.to(right.span).error(f"'{relation}' makes no condition here")
        if relation not in ("=", "!="):
            sides = self.scalar(left), self.scalar(right)
            if any(side.is_extended_real is False for side in sides):
                raise left.span.to(right.span).error("only real numbers can be compared")
            return _COMPARISONS[relation](*sides, evaluate=False)
        first, second = self.sides(left, right)
        if first.is_Matrix or second.is_Matrix:
            if not (first.is_Matrix and second.is_Matrix and first.shape == second.shape):
                raise left.span.to(right.span).error("the two sides have different shapes")
            entries: Any = (sp.Eq(a, b, evaluate=False) for a, b in zip(first, second, strict=True))
            equal = sp.And(*entries)
            return equal if relation == "=" else sp.Not(equal)
        return _COMPARISONS[relation](first, second, evaluate=False)

    def sides(self, left: Node, right: Node) -> tuple[Any, Any]:
        """The two sides of an equation, where the right may be a label."""
        return self.arithmetic(left), self.label(right) or self.arithmetic(right)

    def piecewise(self, group: Group) -> Any:
        """`piecewise(x < 1: x, otherwise: 1)`, or SymPy's `Piecewise((x, x < 1), (1, True))`."""
        pieces = []
        for item in group.items:
            match item:
                case Pair(key=condition, value=value) | Group(items=(value, condition)):
                    pieces.append((value, condition))
                case _:
                    raise item.span.error("each piece is written 'condition: value'")
        return self._pieces(pieces)

    def _pieces(self, pieces: Iterable[tuple[Node, Node]]) -> Any:
        def when(node: Node) -> Any:
            otherwise = isinstance(node, Name) and node.text in ("otherwise", "else", "True")
            return sp.true if otherwise else self.condition(node)

        return sp.Piecewise(
            *((self.scalar(value), when(condition)) for value, condition in pieces), (0, True)
        )

    def _grid(self, grid: Grid) -> Any:
        if grid.environment == "cases" and grid.rows and all(len(row) == 2 for row in grid.rows):
            return self._pieces((row[0], row[1]) for row in grid.rows)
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
        outer, self.indices = self.indices, self.indices | {index.name: index}
        body = self.scalar(node.body)
        self.indices = outer
        return _ACCUMULATIONS[node.operator](body, (index, low, high))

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


def _is_inverse(marks: list[Operation]) -> bool:
    exponents = [mark.operands[-1].span.text.strip("{}()") for mark in marks]
    return exponents in (["-1"], ["−1"], ["⁻¹"])
