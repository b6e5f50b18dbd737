"""The reader of answers: the usual notation, the special functions, and what a key says that names mean."""

import itertools
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import sympy as sp

from symbayes.algebra import special
from symbayes.algebra.evaluation import Evaluation, NoValueError, magnitude
from symbayes.algebra.roots import Root
from symbayes.core import limits
from symbayes.core.errors import IntractableError, LimitError, NotationError
from symbayes.core.numbers import stack
from symbayes.distributions.reading import LawReader
from symbayes.notation import functions, respelling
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
    Operation,
    Run,
    as_keyword,
    names_in,
)

_ARGUMENT_BITS = 4096  # of an exponent, or of the argument of exp, Γ and the like
_SMALL = 1000  # SymPy works out roots and Γ's beyond this by methods that take minutes
_SYMBOLIC_ROWS = 6

SPECIAL_FUNCTIONS: dict[str, tuple[Callable[..., Any], int, float]] = {
    **dict.fromkeys(["Phi", "pnorm"], (special.Phi, 1, 1)),
    **dict.fromkeys(["InversePhi", "qnorm"], (special.InversePhi, 1, 1)),
    **dict.fromkeys(["psi", "Digamma", "digamma"], (special.Digamma, 1, 1)),
    **dict.fromkeys(["BetaRatio", "I", "pbeta"], (special.BetaRatio, 3, 3)),
    **dict.fromkeys(["T", "pt"], (special.StudentPhi, 2, 2)),
    "GammaP": (special.GammaP, 2, 2),
    "GammaQ": (special.GammaQ, 2, 2),
    "Beta": (functions.beta, 2, 2),
    **dict.fromkeys(["Binomial", "Binom", "Choose", "Comb"], (functions.binomial, 2, 2)),
    **{name.capitalize(): functions.SCALAR_FUNCTIONS[name] for name in ("exp", "ln", "log")},
    **{name.upper(): functions.SCALAR_FUNCTIONS[name] for name in ("exp", "ln")},
    **{
        name: (partial(getattr(sp, name), evaluate=False), least, most)
        for name, least, most in [("zeta", 1, 2), ("polygamma", 2, 2), ("besseli", 2, 2), ("lerchphi", 3, 3)]
    },
}
_AMBIGUOUS = {"gamma", "Gamma", "Phi", "psi", "zeta"}
_SLOPE = re.compile(r"\\frac\{(?:d|\\mathrm\{d\})\}\{(?:d|\\mathrm\{d\}) ?(\\?\w+)\}")
_KEYWORDS = {"otherwise", "else", "True", "EulerGamma", "integral", "integrate", "sum", "root", "piecewise"}


@dataclass(frozen=True)
class Vocabulary:
    """What names stand for, by `name_key`. In a key, which `is_open`, any name may be a new symbol."""

    symbols: Mapping[str, Any] = field(default_factory=dict)
    labels: Mapping[str, Any] = field(default_factory=dict)
    sample: tuple[Any, Any] | None = None  # the limits that a bare Σ stands for
    has_matrices: bool = False
    is_open: bool = False


def key_of(name: str) -> str:
    """One key for `p[1]`, `p_1` and `p1`."""
    return name_key(re.sub(r"\[(\d+)\]$", r"_\1", name))


class AnswerReader(LawReader):
    """New symbols are positive. Sizes are checked before SymPy sees them, so that no answer takes long."""

    def __init__(self, vocabulary: Vocabulary, reading: Reading) -> None:
        super().__init__()
        self.vocabulary, self.reading, self.digits_so_far = vocabulary, reading, 0.0
        self.symbols, self.labels = dict(vocabulary.symbols), dict(vocabulary.labels)
        self.functions = _FUNCTIONS | dict.fromkeys(["sqrt", "Sqrt", "SQRT"], (self._square_root, 1, 1))
        self.operators = {
            **self.operators,
            "binom": _binomial,
            "!": lambda n: functions.factorial(_modest(n)),
        }
        self.forms |= {
            **dict.fromkeys(["integral", "integrate", "Integral"], partial(self._called, "integral")),
            **dict.fromkeys(["sum", "Sum"], partial(self._called, "sum")),
            "root": self._root,
        }

    def respell(self, tokens: list[Token]) -> list[Token]:
        names = [token for token in tokens if token.kind in ("name", "word")]
        if not names:
            return tokens
        if self.vocabulary.is_open:
            self._note_variables(tokens)
        elif not any(name.startswith("x") for name in self.symbols):
            tokens = respelling.x_as_times(tokens)
        tokens = respelling.differentials_last(respelling.infix_binomials(tokens, self.symbols))
        is_free = self.vocabulary.is_open or any(token.kind in ("integral", "sum") for token in tokens)
        alone = {token.text for token in names if len(token.text) == 1}
        before = {a.text for a, b in itertools.pairwise(tokens) if b.kind in (":", "=")}

        def is_known(text: str) -> bool:
            return text in alone or self.knows(text) or (len(text) > 1 and text in before and not is_free)

        def strangers(word: str) -> int:
            stem = word.partition("_")[0]
            return 3 if is_free and len(stem) <= 3 else int(len(stem) <= 3 or not stem.isascii() or is_free)

        return respelling.letters_apart(tokens, is_known, strangers)

    def _note_variables(self, tokens: list[Token]) -> None:
        """In a key, γ is a variable, and so is a function's name that somewhere has no bracket after it."""
        for token, after in itertools.pairwise(tokens):
            is_bare = after.kind not in ("(", "{", "[", "^") or token.span.text in ("γ", r"\gamma")
            if token.text in _AMBIGUOUS and is_bare:
                self.unknown(Name(token.span, token.text))

    def knows(self, text: str) -> bool:
        """Whether `text` is one name, and so no product of shorter ones."""
        parts = split_name(text)
        return (
            key_of(text) in self.symbols
            or name_key(text) in self.labels
            or text in self.functions
            or text in functions.CONSTANTS
            or text in _KEYWORDS
            or (parts is not None and (parts.stem in GREEK or bool(parts.accent)))
        )

    def way(self, topic: str) -> str:
        """The key's symbols settle these: a name that it does not use has its usual meaning."""
        usual = {"log": "e", "pi": "constant", "e": "constant"}.get(topic)
        return usual or ("function" if topic in self.functions else super().way(topic))

    def known(self, name: str) -> Any | None:
        return sp.EulerGamma if name == "EulerGamma" else super().known(name)

    def unknown(self, name: Name) -> Any:
        if split_name(name.text) is None and not self.vocabulary.is_open:
            raise UnknownWordError(f"'{name.span.text}' is no symbol of this question", name.span.place)
        symbol = self.symbols[name_key(name.text)] = sp.Symbol(name.text, positive=True)
        return symbol

    def power(self, base: Any, exponent: Any) -> Any:
        _modest(exponent)
        if base.is_Matrix and base.free_symbols:
            limits.at_most(base.rows + abs(exponent), 2 * _SYMBOLIC_ROWS, "this matrix's power is past {}")
        number, rest = (sp.S.One, base) if base.is_Matrix else base.as_coeff_Mul(rational=True)
        shift = exponent.as_coeff_Add(rational=True)[0]
        if number > 0 and shift.q > 1 and max(shift.q, number.p.bit_length(), number.q.bit_length()) > _SMALL:
            return special.Power(number, exponent) * functions.power(rest, exponent)
        return functions.power(base, exponent)

    def _square_root(self, inside: Any) -> Any:
        return self.power(inside, sp.S.Half)

    def _evaluate(self, node: Node) -> Any:
        limits.check_time()
        match node:
            case Name(text=text) if text.startswith("C_") and "," in text and self.known(text) is None:
                return _binomial(*(self._script(part, node) for part in text[2:].split(",", 1)))
            case Operation(operator="^", operands=(Name(text=text), top)) if self._is_combinations(text):
                return self._combinations(self._script(text[2:], node), self.scalar(top))
            case Group(bracket="[", items=(Chain(relations=("=",)) as equation,)):
                return sp.KroneckerDelta(*map(self.scalar, equation.members))
            case Group(items=items, given=()) if len(items) > 2 and (rows := _rows(node)):
                return stack([stack([self.scalar(item) for item in row]) for row in rows])
            case Grid(environment="pmatrix" | "matrix" | "array", rows=((top,), (bottom,))) if (
                self._means_choose()
            ):
                return _binomial(self.scalar(top), self.scalar(bottom))
            case Operation(operator="binom", operands=(total, Group(items=(_, _, *_) as counts))):
                return self._multinomial(self.scalar(total), [self.scalar(count) for count in counts])
            case Operation(operator="^", operands=(Name(text="E"), exponent)) if self._is_free("E"):
                return self.power(sp.E, self.scalar(exponent))
            case Run(items=(first, *rest)) if (
                rest and (slope := _SLOPE.fullmatch(first.span.text)) and "d" not in self.symbols
            ):
                return sp.diff(self.scalar(Run(node.span, tuple(rest))), self._script(slope[1], first))
            case Grid(environment="array"):
                return super()._evaluate(Grid(node.span, "matrix", node.rows))
        value = super()._evaluate(node)
        if getattr(value, "is_Rational", False):
            digits = max(value.p.bit_length(), value.q.bit_length()) * 0.3
            self.digits_so_far += digits
            functions.check_digits(max(digits, self.digits_so_far / 20))
        return value

    def _is_free(self, name: str) -> bool:
        return not self.vocabulary.is_open and name not in self.symbols

    def _multinomial(self, total: Any, counts: list[Any]) -> Any:
        return self.operators["!"](total) / sp.Mul(*map(self.operators["!"], counts))

    def _means_choose(self) -> bool:
        return not (self.vocabulary.has_matrices or self.vocabulary.is_open)

    def _is_combinations(self, name: str) -> bool:
        return name.startswith("C_") and self.known(name) is None

    def _combinations(self, lower: Any, upper: Any) -> Any:
        """Books put n of C(n, k) either below or above; it is the larger, or the one that holds an n."""
        if lower.is_Rational and upper.is_Rational:
            return _binomial(max(lower, upper), min(lower, upper))
        is_below = upper.is_number or any(s.name in "nN" for s in lower.free_symbols - upper.free_symbols)
        is_below = is_below or not (lower.is_number or any(s.name in "nN" for s in upper.free_symbols))
        return _binomial(lower, upper) if is_below else _binomial(upper, lower)

    def _script(self, text: str, node: Node) -> Any:
        """The value of a subscript, which the lexer keeps as part of a name."""
        try:
            return self.scalar(Reading().parse(text, self.respell))
        except NotationError as error:
            raise node.span.error(error.cause) from None

    def _callable(self, name: Name, group: Group, marked: bool) -> Form | None:
        entry = self.known(key_of(name.text + group.span.text)) if group.bracket == "[" else None
        if entry is not None:
            return lambda _: entry
        if name.text.startswith("I_") and len(group.items) == 2:
            point = self._script(name.span.text.partition("_")[2] or name.text[2:], name)
            return lambda group: special.BetaRatio(point, *map(self.scalar, group.items))
        return super()._callable(name, group, marked)

    def _accumulation(self, node: Accumulation) -> Any:
        match node:
            case Accumulation(operator="product", body=Operation(operator="*", operands=(*inside, last))) if (
                self._is_outside(last, node)
            ):
                product = replace(node, body=Operation(node.span, "*", tuple(inside)))
                return self._accumulation(product) * self.scalar(last)
        if node.operator == "integral" or node.low or node.high or self.vocabulary.sample is None:
            return super()._accumulation(node)
        name = node.variable.text if node.variable else "i"
        outer, self.indices = self.indices, self.indices | {name: sp.Symbol(name, integer=True)}
        body, index, self.indices = self.scalar(node.body), self.indices[name], outer
        return (sp.Sum if node.operator == "sum" else sp.Product)(body, (index, *self.vocabulary.sample))

    def _is_outside(self, factor: Node, product: Accumulation) -> bool:
        """Whether the 2 of `∏ k · 2` is read as multiplying the whole product."""
        index = product.variable.text if product.variable else "i"
        is_constant = not any(index in (name.text, name.text.rpartition("_")[2]) for name in names_in(factor))
        if not (self.reading and is_constant) or getattr(factor, "operator", "") == "/":
            return False
        return self.reading.choose("the last factor", ("inside the product", "outside it")) == "outside it"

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
                outer, self.indices = self.indices, self.indices | {name: x}
                function, self.indices = self.scalar(left) - self.scalar(right), outer
                return Root(function, x, self.scalar(low), self.scalar(high))
        raise group.span.error("write root(equation, low < x < high)")

    def arguments(self, group: Group) -> tuple[list[Node], dict[str, Node]]:
        """`σ² = 4` names the variance, and beside a shape k, θ is the scale."""
        positional, named = super().arguments(group)
        if named.keys() == {"k", "theta"}:
            named["scale"] = named.pop("theta")
        for node in list(positional):
            match node:
                case Chain(members=(Operation(operator="^", operands=(Name(text="sigma"), _)), value)):
                    positional.remove(node)
                    named["variance"] = value
        return positional, named


def _rows(group: Group) -> list[list[Node]] | None:
    """The rows of `[2, 1; 1, 2]`, if both signs are used."""
    rows: list[list[Node]] = [[group.items[0]]]
    for before, item in zip(group.items, group.items[1:], strict=False):
        if ";" in group.span.source[before.span.end : item.span.start].replace("\\;", ""):
            rows.append([])
        rows[-1].append(item)
    return rows if 1 < len(rows) < len(group.items) and not any(map(as_keyword, group.items)) else None


def _guarded(function: Callable[..., Any]) -> Callable[..., Any]:
    if function is functions.logarithm:
        return function
    function = _binomial if function is functions.binomial else function
    return lambda *arguments: function(*map(_modest, arguments))


def _binomial(n: Any, k: Any) -> Any:
    is_quick = not k.is_number or (k.is_Integer and (abs(k) <= 50 or (n.is_Integer and n >= 0)))
    return functions.binomial(n, k) if is_quick else special.Choose(n, _modest(k))


def _modest(value: Any) -> Any:
    """`value`, unless it is so large that a power or a factorial of it could never be worked with."""
    if value.is_Rational:
        bits = value.p.bit_length() - value.q.bit_length()
    elif value.is_Matrix or not value.is_number or value.is_Atom or value.has(sp.Integral, sp.Sum):
        return value
    else:
        try:
            bits = magnitude(Evaluation({})(value))
        except (NoValueError, IntractableError):
            return value
    if bits > _ARGUMENT_BITS:
        raise LimitError(f"an exponent or an argument may be at most 2^{_ARGUMENT_BITS}")
    return value


_FUNCTIONS = functions.MATRIX_FUNCTIONS | {
    name: (_guarded(function), least, most)
    for name, (function, least, most) in (functions.SCALAR_FUNCTIONS | SPECIAL_FUNCTIONS).items()
}
