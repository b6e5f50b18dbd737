"""The reader of answers: the usual notation, and the looser spellings that a key makes certain."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

import sympy as sp

from symbayes.algebra import special
from symbayes.algebra.bracketing import Root
from symbayes.check.reading import guards, samples, spelling
from symbayes.check.reading.claims import Want, is_scalar
from symbayes.check.reading.inputs import Calculations
from symbayes.check.reading.laws import GREEK_GAMMAS
from symbayes.check.reading.ratios import with_ratios
from symbayes.check.reading.vocabulary import Vocabulary, key_of
from symbayes.core import limits
from symbayes.core.errors import NotationError
from symbayes.core.numbers import stack
from symbayes.distributions.reading import LawReader
from symbayes.notation import conditions, functions
from symbayes.notation.alphabet import GREEK
from symbayes.notation.lexer import Token
from symbayes.notation.names import split_name
from symbayes.notation.reader import Form, UnknownWordError, name_key
from symbayes.notation.readings import Reading
from symbayes.notation.tree import (
    Accumulation,
    Chain,
    Grid,
    Group,
    Name,
    Node,
    Omission,
    Operation,
    Run,
    as_keyword,
    names_in,
)

_SPREADS = ("sigma", "tau", "s")
_SLOPE = re.compile(r"\\frac\{(?:d|\\mathrm\{d\})\}\{(?:d|\\mathrm\{d\}) ?(\\?\w+)\}")
_KEYWORDS = {*conditions.OTHERWISE, "EulerGamma"}
_USUAL_WAYS = {"log": "e", "pi": "constant", "e": "constant"}


class AnswerReader(LawReader):
    """New symbols are positive."""

    def __init__(self, vocabulary: Vocabulary, reading: Reading) -> None:
        super().__init__()
        self.vocabulary, self.digits_so_far = vocabulary, 0.0
        self.reading = self.choices = reading
        self.symbols, self.labels = dict(vocabulary.symbols), dict(vocabulary.labels)
        self.calculations, self.has_ratio = Calculations(), False
        self.nudge: tuple[Node, Any] | None = None  # a numeral, and the value to give it instead
        self.functions = guards.FUNCTIONS
        self.operators = {**self.operators, "binom": guards.binomial, "!": guards.factorial}
        self.forms |= {
            **dict.fromkeys(["integral", "integrate", "Integral"], partial(self._called, "integral")),
            **dict.fromkeys(["sum", "Sum"], partial(self._called, "sum")),
            "root": self._root,
        }

    def parse(self, text: str) -> Node:
        return self.choices.parse(text, self.respell)

    def respell(self, tokens: list[Token]) -> list[Token]:
        if ratios := with_ratios(tokens, self.vocabulary.want):
            tokens, self.has_ratio = ratios, True
        return spelling.respelt(tokens, self)

    def knows(self, text: str) -> bool:
        """Whether `text` is one name, and so no product of shorter ones."""
        is_the_keys = key_of(text) in self.symbols or name_key(text) in self.labels
        if is_the_keys or any(
            text in own for own in (self.functions, self.forms, functions.CONSTANTS, _KEYWORDS)
        ):
            return True
        parts = split_name(text.rstrip("′"))
        return parts is not None and (parts.stem in GREEK or bool(parts.accent))

    def way(self, topic: str) -> str:
        """The key's symbols settle these: a name that it does not use has its usual meaning."""
        return _USUAL_WAYS.get(topic) or ("function" if topic in self.functions else super().way(topic))

    def known(self, name: str) -> Any | None:
        return sp.EulerGamma if name == "EulerGamma" else super().known(name)

    def unknown(self, name: Name) -> Any:
        """A variance is σ² to some and `sigma2` to others, so either stands for the key's."""
        given, stem = self.vocabulary.symbols, name.text.removesuffix("2")
        if stem in _SPREADS and (stem in given or f"{stem}2" in given):
            return given[stem] ** 2 if stem in given else sp.sqrt(given[f"{stem}2"])
        if name.span.text in ("Pi", "PI"):
            return sp.pi
        if split_name(name.text) is None and not self.vocabulary.is_open:
            raise UnknownWordError(f"'{name.span.text}' is no symbol of this question", name.span.place)
        symbol = self.symbols[name_key(name.text)] = sp.Symbol(name.text, positive=True)
        return symbol

    def power(self, base: Any, exponent: Any) -> Any:
        return guards.power(base, exponent)

    def _evaluate(self, node: Node) -> Any:
        limits.check_time()
        if self.nudge and node is self.nudge[0]:
            return self.nudge[1]
        value = self._loosely(node)
        value = super()._evaluate(node) if value is None else value
        if isinstance(node, Operation | Run) and is_scalar(value) and not self.indices:
            self.calculations[value] = self, node
        if getattr(value, "is_Rational", False):
            digits = max(value.p.bit_length(), value.q.bit_length()) * 0.3
            self.digits_so_far += digits
            functions.check_digits(max(digits, self.digits_so_far / 20))
        return value

    def _loosely(self, node: Node) -> Any | None:
        """The value of a spelling that only answers use."""
        match node:
            case Name(text=text) if self._is_combinations(text) and "," in text:
                return guards.binomial(*(self.script(part, node) for part in text[2:].split(",", 1)))
            case Operation(operator="^", operands=(Name(text=text), top)) if self._is_combinations(text):
                return _combinations(self.script(text[2:], node), self.scalar(top))
            case Operation(operator="^", operands=(Name(text="E"), exponent)) if self._is_free("E"):
                return self.power(sp.E, self.scalar(exponent))
            case Operation(operator="binom", operands=(total, Group(items=(_, _, *_) as counts))):
                orders = (guards.factorial(self.scalar(count)) for count in counts)
                return guards.factorial(self.scalar(total)) / sp.Mul(*orders)
            case Operation(operator="+", operands=terms) if any(isinstance(t, Omission) for t in terms):
                return samples.with_dots(terms, self)
            case Group(bracket="[", items=(Chain(relations=("=",)) as equation,)):
                return sp.KroneckerDelta(*map(self.scalar, equation.members))
            case Group(items=(_, _, _, *_), given=()) if rows := _rows(node):
                return stack([stack([self.scalar(item) for item in row]) for row in rows])
            case Grid(environment="pmatrix" | "matrix" | "array", rows=((top,), (bottom,))) if (
                self.vocabulary.want in (Want.NUMBER, Want.FORMULA) and "&" not in node.span.source
            ):
                return guards.binomial(self.scalar(top), self.scalar(bottom))
            case Operation(operator="abs", operands=(Grid() as grid,)) if grid.environment != "cases":
                return self.functions["det"][0](self.arithmetic(grid))
            case Run(items=(Name(text=text) as log, *rest)) if (
                rest and text.startswith("log_") and text not in self.functions
            ):
                natural = self.scalar(Run(node.span, (Name(log.span, "ln"), *rest)))
                return natural / sp.log(self.script(text[4:], log))
            case Grid(environment="array"):
                return super()._evaluate(replace(node, environment="matrix"))
            case Run(items=(first, *rest)) if rest and (slope := _SLOPE.fullmatch(first.span.text)):
                if "d" not in self.symbols:
                    return sp.diff(self.scalar(Run(node.span, tuple(rest))), self.script(slope[1], first))
        return None

    def _is_free(self, name: str) -> bool:
        return not self.vocabulary.is_open and name not in self.symbols

    def _is_combinations(self, name: str) -> bool:
        return name.startswith("C_") and self.known(name) is None

    def script(self, text: str, node: Node) -> Any:
        """The value of a subscript, which the lexer keeps as part of a name."""
        try:
            return self.scalar(Reading().parse(text, self.respell))
        except NotationError as error:
            raise node.span.error(error.cause) from None

    def _callable(self, name: Name, group: Group, marked: bool) -> Form | None:
        entry = self.known(key_of(name.text + group.span.text)) if group.bracket == "[" else None
        if entry is not None:
            return lambda _: entry
        if self.known(name.text) is None and (function := self._special(name, len(group.items))):
            return lambda group: function(*map(guards.modest, map(self.scalar, group.items)))
        return super()._callable(name, group, marked)

    def _special(self, name: Name, count: int) -> Callable[..., Any] | None:
        """The incomplete Beta and Gamma functions and φ, whose letters mean something else in other places."""
        letter, _, script = name.text.partition("_")
        match letter, count:
            case "I" | "B", 2 if script:
                x = self.script(name.span.text.partition("_")[2] or script, name)
                return partial(special.BetaRatio if letter == "I" else _incomplete_beta, x)
            case "B", 3 if not script:
                return _incomplete_beta
            case "gamma" | "Gamma", 2 if name.span.text in GREEK_GAMMAS:
                share = special.GammaP if letter == "gamma" else special.GammaQ
                return lambda a, x: functions.gamma(a) * share(a, x)
            case "phi", 1 if not script and self.vocabulary.want is not Want.ANY:
                return guards.normal_density
        return None

    def _accumulation(self, node: Accumulation) -> Any:
        match node:
            case Accumulation(operator="product", body=Operation(operator="*", operands=(*inside, last))) if (
                self._is_outside(last, node)
            ):
                product = replace(node, body=Operation(node.span, "*", tuple(inside)))
                return self._accumulation(product) * self.scalar(last)
            case Accumulation(operator="sum" | "product", low=None, high=None) if ends := samples.ends(
                node, self
            ):
                return samples.total(node, ends, self)
        return samples.by_its_mean(super()._accumulation(node), self.vocabulary)

    def _is_outside(self, factor: Node, product: Accumulation) -> bool:
        """Whether the 2 of `∏ k · 2` is read as multiplying the whole product."""
        index = product.variable.text if product.variable else "i"
        is_constant = not any(index in (name.text, name.text.rpartition("_")[2]) for name in names_in(factor))
        if not is_constant or getattr(factor, "operator", "") == "/":
            return False
        return self.choices.choose("the last factor", ("inside the product", "outside it")) == "outside it"

    def _called(self, operator: str, group: Group) -> Any:
        """`integral(f, x, 0, 1)` or `integrate(f, (x, 0, 1))`"""
        match group.items:
            case (body, Name() as x, low, high) | (body, Group(items=(Name() as x, low, high))):
                return self._accumulation(Accumulation(group.span, operator, body, x, low, high))
        raise group.span.error(f"write {operator}(formula, variable, low, high)")

    def _root(self, group: Group) -> Any:
        """`root(x^3 + x = 1, 0 < x < 1)`, as a result with no closed form is printed."""
        match group.items:
            case Chain(members=(left, right)), Chain(members=(low, Name(text=name), high)):
                x = special.Bound(name, real=True)
                with self.binding(name, x):
                    function = self.scalar(left) - self.scalar(right)
                return Root(function, x, self.scalar(low), self.scalar(high))
        raise group.span.error("write root(equation, low < x < high)")


def _incomplete_beta(x: Any, a: Any, b: Any) -> Any:
    return special.BetaRatio(x, a, b) * functions.beta(a, b)


def _combinations(lower: Any, upper: Any) -> Any:
    """Books put n of C(n, k) either below or above; it is the larger, or the one that holds an n."""
    if lower.is_Rational and upper.is_Rational:
        return guards.binomial(max(lower, upper), min(lower, upper))
    is_below = upper.is_number or any(s.name in "nN" for s in lower.free_symbols - upper.free_symbols)
    is_below = is_below or not (lower.is_number or any(s.name in "nN" for s in upper.free_symbols))
    return guards.binomial(lower, upper) if is_below else guards.binomial(upper, lower)


def _rows(group: Group) -> list[list[Node]] | None:
    """The rows of `[2, 1; 1, 2]`, if both signs are used."""
    rows: list[list[Node]] = [[group.items[0]]]
    for before, item in pairwise(group.items):
        if ";" in group.span.source[before.span.end : item.span.start]:
            rows.append([])
        rows[-1].append(item)
    return rows if 1 < len(rows) < len(group.items) and not any(map(as_keyword, group.items)) else None
