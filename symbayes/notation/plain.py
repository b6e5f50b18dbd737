"""SymPy to ASCII text that the reader reads back. The Unicode and LaTeX printers refine this one."""

from collections.abc import Iterable
from decimal import Decimal
from enum import IntEnum
from typing import Any, ClassVar

import sympy as sp

from symbayes.core.numbers import digits, exact
from symbayes.notation.abridging import LEADING, LONGEST, abridged, as_powers, is_cut, leading
from symbayes.notation.display import Between, Filled, Over, Plus, Times, shortened
from symbayes.notation.order import as_fraction, is_negative, terms_in_order

_MOST_TERMS = 40  # of one sum, when shortening


class Binding(IntEnum):
    """How tightly a printed expression holds together."""

    OR = 0
    AND = 1
    RELATION = 2
    SUM = 3
    QUOTIENT = 4
    PRODUCT = 5
    POWER = 6
    ATOM = 7


Printed = tuple[str, Binding]


class Plain:
    """Prints `theta^4*(1 - theta)`. A node's class picks its `_Class` method."""

    signs: ClassVar[dict[str, str]] = {
        "==": "=",
        "·": "*",
        "′": "'",
        "×": "*",
        "…": "...",
        "≈": "~=",
        "∝": "prop. to",
        "∈": "in",
    }
    constants: ClassVar[dict[Any, str]] = {
        sp.pi: "pi",
        sp.E: "e",
        sp.oo: "oo",
        sp.true: "true",
        sp.false: "false",
    }
    function_names: ClassVar[dict[str, str]] = {
        "CompleteGamma": "gamma",
        "CompleteBeta": "B",
        "beta": "B",
        "Choose": "C",
        "binomial": "C",
        "Min": "min",
        "Max": "max",
        "Abs": "abs",
        "StudentPhi": "T",
    }

    def __init__(self, *, shorten: bool = False) -> None:
        """`shorten` leaves out the middle of long integers and lists."""
        self.shorten, self.decimals = shorten, False
        self.values: dict[Any, Any] = {}

    def __call__(self, expr: Any) -> str:
        return self.visit(expr)[0]

    def visit(self, expr: Any) -> Printed:
        if hasattr(expr, "notation"):
            return self.visit(expr.notation())
        if not isinstance(expr, sp.Basic):
            expr = exact(expr)
        if self.values and expr in self.values:
            return self.with_values({}, self.values[expr])
        if expr in self.constants:
            return self.constants[expr], Binding.ATOM
        method = next(m for cls in type(expr).__mro__ if (m := getattr(self, f"_{cls.__name__}", None)))
        return method(expr)

    def with_values(self, values: dict[Any, Any], expr: Any) -> Printed:
        outer, self.values = self.values, values
        printed = self.visit(expr)
        self.values = outer
        return printed

    def tight(self, expr: Any, binding: Binding) -> str:
        """`expr`, in brackets unless it binds at least as tightly as `binding`."""
        text, own = self.visit(expr)
        return text if own >= binding else self.bracket(text)

    def listed(self, items: Iterable[Any]) -> str:
        return ", ".join(map(self, items))

    # The pieces of layout that the other printers replace.

    def sign(self, sign: str) -> str:
        return self.signs.get(sign, sign)

    def bracket(self, text: str, pair: str = "()") -> str:
        return f"{pair[0]}{text}{pair[1]}"

    def name(self, name: str) -> str:
        return name

    def word(self, word: str) -> str:
        return word

    def head(self, name: str) -> str:
        return name

    def side_by_side(self, factors: list[str]) -> str:
        return "*".join(factors)

    def quotient(self, above: Printed, below: Printed) -> Printed:
        top = above[0] if above[1] > Binding.QUOTIENT else self.bracket(above[0])
        return f"{top}/{below[0] if below[1] >= Binding.POWER else self.bracket(below[0])}", Binding.QUOTIENT

    def raised(self, base: str, exponent: Any) -> str:
        return f"{base}^{self.tight(exponent, Binding.ATOM)}"

    def root(self, inside: Any) -> Printed:
        return self.call("sqrt", inside)

    def call(self, name: str, *arguments: Any) -> Printed:
        return self.head(name) + self.bracket(self.listed(arguments)), Binding.ATOM

    def accumulation(
        self, operator: str, body: Any, variable: Any, low: Any = None, high: Any = None
    ) -> Printed:
        head = {"integral": r"\int", "sum": r"\sum", "product": r"\prod"}[operator]
        if operator == "integral":
            limits = "" if low is None else f"_{{{self(low)}}}^{{{self(high)}}}"
            return f"{head}{limits} {self.integrand(body, variable)}", Binding.QUOTIENT
        limits = (
            f"_{{{self(variable)}}}" if low is None else f"_{{{self(variable)}={self(low)}}}^{{{self(high)}}}"
        )
        return f"{head}{limits} {self.tight(body, Binding.QUOTIENT)}", Binding.QUOTIENT

    def integrand(self, body: Any, variable: Any) -> str:
        return f"{self.tight(body, Binding.QUOTIENT)} d{self(variable)}"

    # Numbers and names.

    def _Integer(self, number: Any) -> Printed:
        text = digits(abs(number.p))
        if self.shorten and len(text) > LONGEST:
            if powers := as_powers(abs(number.p)):
                factors = [sp.Pow(*pair, evaluate=False) if pair[1] > 1 else pair[0] for pair in powers]
                return self.signed(number.p < 0, self.multiplied(factors))
            text = text[:LEADING] + self.sign("…") + text[-LEADING:] + self.word(f"[{len(text)} digits]")
        return self.signed(number.p < 0, (text, Binding.ATOM))

    def _Rational(self, number: Any) -> Printed:
        if self.shorten and is_cut(number):
            return self.signed(number.p < 0, self.numeral(leading(number), self.sign("…")))
        if self.decimals and _ends(number):
            return self.signed(number.p < 0, (f"{Decimal(abs(number.p)) / number.q:f}", Binding.ATOM))
        return self.signed(number.p < 0, self.quotient(self.visit(abs(number.p)), self.visit(number.q)))

    def _NegativeInfinity(self, _: Any) -> Printed:
        return self.signed(True, self.visit(sp.oo))

    def _Symbol(self, symbol: Any) -> Printed:
        if symbol.name.endswith("^2"):
            return self.raised(self.name(symbol.name[:-2]), sp.Integer(2)), Binding.POWER
        return self.name(symbol.name), Binding.ATOM

    def _Label(self, label: Any) -> Printed:
        return self.word(label.name), Binding.ATOM

    def _Verbatim(self, node: Any) -> Printed:
        text = node.args[0].name
        return self.signs.get(text) or self.word(text), Binding.ATOM

    def _Digits(self, node: Any) -> Printed:
        return self.signed(node.text[0] == "-", self.numeral(node.text.lstrip("-")))

    def numeral(self, text: str, dots: str = "") -> Printed:
        mantissa, _, exponent = text.partition("e")
        if not exponent:
            return mantissa + dots, Binding.ATOM
        return (
            f"{mantissa}{dots} {self.sign('×')} {self.raised('10', sp.Integer(exponent))}",
            Binding.QUOTIENT,
        )

    def _AsTyped(self, node: Any) -> Printed:
        return self.as_typed(self.visit, node.args[0])

    def as_typed(self, method: Any, node: Any) -> Any:
        """Halves and quarters stay fractions, unless they stand among decimals."""
        written = node.notation() if hasattr(node, "notation") else node
        numbers = [n for n in written.atoms(sp.Rational) if n.q > 1 and _ends(n)]
        outer, self.decimals = self.decimals, any(n.q not in (2, 4, 8, 16) or abs(n) > 1 for n in numbers)
        printed = method(node)
        self.decimals = outer
        return printed

    def _Whole(self, node: Any) -> Printed:
        outer, self.shorten = self.shorten, False
        printed = self.visit(node.args[0])
        self.shorten = outer
        return printed

    def _Rounded(self, node: Any) -> Printed:
        return (
            (f"{self.sign('≈')} {self(node.args[0])}", Binding.RELATION)
            if self.shorten
            else self.visit(node.args[1])
        )

    def _Written(self, node: Any) -> Printed:
        return node.unicode, Binding.OR

    def _Indexed(self, node: Any) -> Printed:
        return self.name(f"{node.base.name}_{''.join(map(str, node.indices))}"), Binding.ATOM

    def _Basic(self, node: Any) -> Printed:
        return self.word(str(node)), Binding.ATOM

    # Arithmetic.

    def signed(self, negative: bool, printed: Printed) -> Printed:
        if not negative:
            return printed
        return self.sign("-") + (
            printed[0] if printed[1] > Binding.SUM else self.bracket(printed[0])
        ), Binding.SUM

    def added(self, terms: Iterable[Any]) -> Printed:
        first, *rest = terms
        if self.shorten and len(rest) >= _MOST_TERMS:
            rest = shortened(rest)
        text = self.tight(first, Binding.SUM)
        for term in rest:
            printed = self(term) if is_negative(term) else self.tight(term, Binding.QUOTIENT)
            text += f" {self.sign('-')} {printed[1:]}" if is_negative(term) else f" + {printed}"
        return text, Binding.SUM

    def multiplied(self, factors: list[Any]) -> Printed:
        if len(factors) <= 1:
            return self.visit(factors[0] if factors else 1)
        last = factors[-1]
        open_ended = isinstance(last, sp.Integral | sp.Sum | sp.Product) or type(last).__name__ == "Across"
        texts = [self.tight(factor, Binding.PRODUCT) for factor in factors[:-1]]
        texts.append(self(last) if open_ended else self.tight(last, Binding.PRODUCT))
        return self.side_by_side(texts), Binding.QUOTIENT if open_ended else Binding.PRODUCT

    def _Add(self, total: Any) -> Printed:
        return self.added(terms_in_order(total))

    def _Mul(self, product: Any) -> Printed:
        coefficient, rest = product.as_coeff_Mul()
        if self.shorten and is_cut(coefficient):
            text = self.side_by_side([self(abs(coefficient)), self.tight(rest, Binding.QUOTIENT)])
            return self.signed(coefficient.p < 0, (text, Binding.QUOTIENT))
        negative, above, below = as_fraction(product)
        top = self.multiplied(above)
        return self.signed(negative, self.quotient(top, self.multiplied(below)) if below else top)

    def _Pow(self, power: Any) -> Printed:
        if power.exp == sp.S.Half:
            return self.root(power.base)
        if power.exp.is_Number and power.exp < 0:
            return self._Mul(power)
        return self.raised(self.tight(power.base, Binding.ATOM), power.exp), Binding.POWER

    def _Plus(self, total: Plus) -> Printed:
        return self.added(total.args)

    def _Times(self, product: Times) -> Printed:
        texts = [self.tight(factor, Binding.QUOTIENT) for factor in product.args]
        return (
            (f" {self.sign('·')} ".join(texts), Binding.QUOTIENT)
            if len(texts) > 1
            else self.visit(product.args[0])
        )

    def _Beside(self, product: Any) -> Printed:
        return self.multiplied(list(product.args))

    def _Over(self, node: Over) -> Printed:
        return self.quotient(*map(self.visit, node.args))

    def _Filled(self, node: Filled) -> Printed:
        return self.with_values(node.values, node.args[0])

    # Functions.

    def _Application(self, node: Any) -> Printed:
        name = type(node).__name__
        return self.call(self.function_names.get(name, name), *node.args)

    def _exp(self, node: Any) -> Printed:
        return self.call("exp", *node.args)

    def _Exp(self, node: Any) -> Printed:
        return self._exp(node)

    def _factorial(self, node: Any) -> Printed:
        return self.tight(node.args[0], Binding.ATOM) + "!", Binding.POWER

    def _Factorial(self, node: Any) -> Printed:
        return self._factorial(node)

    def _KroneckerDelta(self, node: Any) -> Printed:
        return self.bracket(self(sp.Eq(*node.args, evaluate=False)), "[]"), Binding.ATOM

    def _Piecewise(self, node: Any) -> Printed:
        pieces = (
            f"{self.word('otherwise') if when == sp.true else self(when)}: {self(value)}"
            for value, when in node.args
        )
        return self.head("piecewise") + self.bracket(", ".join(pieces)), Binding.ATOM

    def cases(self, node: Any) -> list[tuple[str, str]]:
        """Each value with its condition, in words."""
        return [
            (self(value), self.word("otherwise") if when == sp.true else self.word("if ") + self(when))
            for value, when in node.args
        ]

    def cases_in_a_row(self, node: Any) -> Printed:
        listed = "; ".join(f"{value}{self.word(' ')}{when}" for value, when in self.cases(node))
        return self.bracket(listed, "{}"), Binding.ATOM

    def _ExprWithLimits(self, node: Any) -> Printed:
        *inner, limits = node.limits
        operator = (
            "integral" if isinstance(node, sp.Integral) else "sum" if isinstance(node, sp.Sum) else "product"
        )
        return self.accumulation(
            operator, node.func(node.function, *inner) if inner else node.function, *limits
        )

    def _Across(self, node: Any) -> Printed:
        return self.accumulation(node.args[0].name, *node.args[1:])

    def _Applied(self, node: Any) -> Printed:
        head, items, given = node.args
        if head.name == "piecewise":  # cases whose conditions stay as they were written
            return self._Piecewise(sp.Tuple(*(sp.Tuple(*case.args[::-1]) for case in items)))
        show = (
            (lambda part: self.as_typed(self.listed, part))
            if self.shorten and head.name in ("P", "p", "E", "Var", "mode")
            else self.listed
        )
        inside = show(items) + (f" {self.sign('|')} {show(given)}" if given else "")
        primes = len(head.name) - len(head.name.rstrip("′"))
        return self.head(head.name.rstrip("′")) + self.sign("′") * primes + self.bracket(
            inside, "[]" if head.name in ("E", "Var", "Cov") else "()"
        ), Binding.ATOM

    # Collections and conditions.

    def _Tuple(self, items: Any) -> Printed:
        return self.bracket(self.listed(items)), Binding.ATOM

    def _MatrixBase(self, matrix: Any) -> Printed:
        if matrix.cols == 1:
            return self.bracket(self.listed(matrix), "[]"), Binding.ATOM
        rows = (self.bracket(self.listed(row), "[]") for row in matrix.tolist())
        return self.bracket(", ".join(rows), "[]"), Binding.ATOM

    def _Listing(self, node: Any) -> Printed:
        return self.listed(abridged(node.args) if self.shorten else node.args), Binding.OR

    def _Braced(self, node: Any) -> Printed:
        return self.bracket(self.listed(node.args), "{}"), Binding.ATOM

    def _Inner(self, node: Any) -> Printed:
        return self.call("dot", *node.args)

    def _Keyed(self, node: Any) -> Printed:
        return f"{self(node.args[0])}{self.sign(':')} {self(node.args[1])}", Binding.OR

    def _Between(self, node: Between) -> Printed:
        parts = (self.sign(part.name) if i % 2 else self(part) for i, part in enumerate(node.args))
        return " ".join(parts), Binding.RELATION

    def _Relational(self, node: Any) -> Printed:
        if not node.lhs.free_symbols and node.rhs.free_symbols:
            node = node.reversed
        return self._Between(Between(node.lhs, node.rel_op, node.rhs))

    def _And(self, node: Any) -> Printed:
        rising = [
            c if c.rel_op in ("<", "<=") else c.reversed
            for c in node.args
            if getattr(c, "rel_op", "=")[0] in "<>"
        ]
        for low, high in (rising, rising[::-1]) if len(rising) == len(node.args) == 2 else ():
            if low.rhs == high.lhs:
                return self._Between(Between(low.lhs, low.rel_op, low.rhs, high.rel_op, high.rhs))
        return f" {self.sign('and')} ".join(self.tight(c, Binding.RELATION) for c in node.args), Binding.AND

    def _Or(self, node: Any) -> Printed:
        return f" {self.sign('or')} ".join(self.tight(c, Binding.RELATION) for c in node.args), Binding.OR

    def _Not(self, node: Any) -> Printed:
        return f"{self.sign('not')} {self.bracket(self(node.args[0]))}", Binding.RELATION


def _ends(fraction: Any) -> bool:
    """Whether it is a short decimal."""
    return 10**12 % fraction.q == 0 and abs(fraction.p) < 10**15


def plain(expr: Any) -> str:
    """`expr` in ASCII, whole."""
    return Plain()(expr)
