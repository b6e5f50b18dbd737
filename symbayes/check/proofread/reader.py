"""The value of one step, where nobody has said what its names mean."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import sympy as sp

from symbayes.algebra.special import InversePhi, Phi, Power
from symbayes.check.proofread import scopes
from symbayes.check.proofread.spelling import respelt
from symbayes.check.proofread.trees import bare, key, walk
from symbayes.core.errors import NotationError
from symbayes.core.limits import check_time
from symbayes.distributions.reading import LawReader
from symbayes.notation.alphabet import GREEK
from symbayes.notation.parser import parse
from symbayes.notation.reader import Form, name_key
from symbayes.notation.readings import Reading
from symbayes.notation.tree import Accumulation, Group, Name, Node, Number, Operation, Quoted, Run, names_in

Lookup = Callable[[str], str | None]  # from a key to the text that was given for it

_OPERATORS = re.compile(r"(?:E|P|Var|var|Cov|cov|tr|Tr|trace|sd|SD|lim|max|min|sup|log|ln|exp|mod)(?:_\D.*)?")
_FUNCTION_LETTERS = {*"fghpquvwzlFGHILNQRSTUVJKMD", "ell", "pi", "phi", "psi", "Psi", "delta", "sigma", "eta"}
_LOG_BASE = re.compile(r"(?<=log)\s*_\s*(?:\{\s*(\w+)\s*\}|(10|\w))")
_COLUMN = re.compile(r"\\begin\{p?matrix\}([^&]*?)\\\\((?:(?!\\\\)[^&])*?)\\end\{p?matrix\}")
_COLUMNS = ("a vector", "a binomial coefficient")
_SMALL_ROOT = 64
_DEEPEST = 3  # definitions within definitions
SPLIT_DIGITS = re.compile(r"\d(?:[, ]|\{,\})\d")
_DOTTED_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:\.\d{3})*\.\d\d0(?![\d.])")


@lru_cache(maxsize=4096)
def symbol(name: str) -> sp.Symbol:
    return sp.Symbol(name, positive=True)


@lru_cache(maxsize=4096)
def _function(name: str) -> Any:
    return sp.Function(name, positive=True)


_parsed = lru_cache(maxsize=1024)(parse)


def _call_key(name: Name, group: Group) -> str:
    return f"{key(name)} {key(replace(group, bracket='('))}"


class StepReader(LawReader):
    """Letters are positive numbers, and `P(A | B)` or `f(x)` is a function about which nothing is known.

    `written` collects both kinds, by their keys. `lookup` gives values that were stated elsewhere, and each
    decimal in `loose` is read as a symbol.
    """

    def __init__(
        self, reading: Reading, lookup: Lookup | None = None, loose: Mapping[str, Any] | None = None
    ) -> None:
        super().__init__()
        self.reading = self.choices = reading
        self.lookup, self.loose = lookup, loose or {}
        self.functions = self.functions | {"Phi": (Phi, 1, 1), "InversePhi": (InversePhi, 1, 1)}
        self.forms = {"between": self._between}
        self.written: set[str] = set()
        self.carried: dict[str, Node] = {}
        self._within: set[str] = set()
        self._base: str | None = None

    def parse(self, text: str) -> Node:
        text = respelt(text)
        bases = {braced or plain for braced, plain in _LOG_BASE.findall(text)}
        if len(bases) > 1 or not all(base == "e" or base.isdecimal() for base in bases):
            raise NotationError("its logarithms have several bases, or an unknown one")
        if bases:
            self._base, text = bases.pop(), _LOG_BASE.sub(" ", text)
        if (
            _DOTTED_THOUSANDS.search(text)
            and self.choices.choose("point", ("decimal", "thousands")) != "decimal"
        ):
            text = _DOTTED_THOUSANDS.sub(lambda number: number[0].replace(".", ""), text)
        if _COLUMN.search(text) and self.choices.choose("a column of two", _COLUMNS) != _COLUMNS[0]:
            text = _COLUMN.sub(r"\\binom{\1}{\2}", text)
        return _parsed(text, self.choices.choose("comma") if SPLIT_DIGITS.search(text) else "separator")

    def power(self, base: Any, exponent: Any) -> Any:
        """SymPy would factorise a long number to take its root, in steps that no time limit can interrupt."""
        number, rest = (sp.S.One, base) if base.is_Matrix else base.as_coeff_Mul(rational=True)
        root = exponent.as_coeff_Add(rational=True)[0].q
        if root > 1 and max(root, abs(number.p).bit_length(), number.q.bit_length()) > _SMALL_ROOT:
            return Power(abs(number), exponent) * super().power(sp.sign(number) * rest, exponent)
        return super().power(base, exponent)

    def way(self, topic: str) -> str:
        return self._base if topic == "log" and self._base else super().way(topic)

    def value(self, node: Node) -> Any:
        check_time()
        if isinstance(node, Number):
            return self.loose.get(str(node.value)) or super().value(node)
        if self.lookup and (given := self._given(key(node))) is not None:
            return given
        node = scopes.rescoped(node, self.choices)
        match node:
            case Quoted():
                raise node.span.error("it holds words")
            case Operation(operator="^", operands=(base, power)) if key(power) == "T":
                return self._transposed(base)
            case Operation(operator="abs", operands=(inner,)):
                value = self.arithmetic(inner)
                return self.functions["det"][0](value) if value.is_Matrix else self._size(value, inner)
            case Run(items=(*front, Name(text="log" | "ln") as log, Name() as name, Group() as group)) if (
                self._is_call(name, group)
            ):
                call = Run(name.span.to(group.span), (name, group))
                node = Run(node.span, (*front, log, Group(call.span, "(", (call,))))
            case Run(items=(Name(text="det"), Group() as group)) if "\\begin" not in group.span.text:
                return self._opaque(Name(node.span, "abs"), group)
            case Run(items=(Name(text="derivative"), Group(items=(Name() as x, order)), *rest)) if rest:
                return self._derivative(Run(node.span, tuple(rest)), x, int(key(order)))
            case Run(
                items=(Group(bracket="{", items=(Number(),)), Group(bracket="{", items=(Number(),)), *_)
            ):
                raise node.span.error("two numbers stand side by side")
            case Accumulation(operator="integral", high=None):
                return self._unknown_whole(node)
            case Accumulation(operator="sum" | "product"):
                node = scopes.with_limits(node)
        return super().value(node)

    def _given(self, name: str) -> Any | None:
        is_bound = name in self.indices or name in self._within or len(self._within) == _DEEPEST
        if not self.lookup or is_bound or (text := self.lookup(name)) is None:
            return None
        self.carried[name] = self.parse(text)
        self._within.add(name)
        value = self.arithmetic(self.carried[name])
        self._within.remove(name)
        return value

    def known(self, name: str) -> Any | None:
        base, _, script = name.partition("_")
        indices = [self.indices[letter] for letter in script if letter in self.indices]
        if not indices or len(script) > 3:
            return self.indices.get(name)
        pattern = base + "_" + "".join("·" if letter in self.indices else letter for letter in script)
        self.written.add(pattern)
        return _function(pattern)(*indices)

    def unknown(self, name: Name) -> Any:
        if _OPERATORS.fullmatch(name.text) or name.text in ("derivative", "between"):
            raise name.span.error(f"cannot tell what {name.text} applies to")
        self.written.add(name_key(name.text))
        return symbol(name_key(name.text))

    def _callable(self, name: Name, group: Group, marked: bool) -> Form | None:
        if name.text in self.forms:
            return self.forms[name.text]
        if name.text in self.functions and not group.given:
            _, least, most = self.functions[name.text]
            if least <= len(group.items) <= most:
                return super()._callable(name, group, marked)
        return partial(self._opaque, name) if self._is_call(name, group) else None

    def _is_call(self, name: Name, group: Group) -> bool:
        inside, stem = bare(group), name.text.partition("_")[0].rstrip("0123456789")
        is_arithmetic = isinstance(inside, Name | Number | Run | Accumulation) or (
            isinstance(inside, Operation) and inside.operator not in ("and", "or", "not")
        )
        is_word = len(stem.removesuffix("bar").removesuffix("hat")) > 1 and not stem.startswith(tuple(GREEK))
        if not is_arithmetic or is_word or _OPERATORS.fullmatch(name.text):
            return not self._holds_vector(name, group)
        if group.bracket == "{" or name.text in self.indices or key(name) in map(key, names_in(group)):
            return False
        if self.lookup and self.lookup(_call_key(name, group)):
            return True
        if stem in _FUNCTION_LETTERS or isinstance(inside, Name | Number):
            return self.choices.choose(f"{name.text}(…)", ("a function", "a product")) == "a function"
        return False

    def _holds_vector(self, name: Name, group: Group) -> bool:
        return "\\begin" in group.span.text and len(name.text) == 1 and name.text.islower()

    def _opaque(self, name: Name, group: Group) -> Any:
        whole = _call_key(name, group)
        if (given := self._given(whole)) is not None:
            return given
        self.written.add(whole)
        names = [name_key(inner.text) for inner in names_in(group)]
        scripts = {letter for inner in names for letter in inner.partition("_")[2] or inner[1:2]}
        arguments = [self.indices.get(inner) or symbol(inner) for inner in dict.fromkeys(names)]
        arguments += [index for letter, index in self.indices.items() if letter in scripts]
        return _function(whole)(*arguments) if arguments else symbol(whole)

    def _unknown_whole(self, node: Accumulation) -> Any:
        """An integral without limits equals only itself."""
        self.written.add(key(node))
        inner = {name_key(name.text) for name in names_in(node)} - {node.variable and node.variable.text}
        return _function(key(node))(*(self.indices.get(name) or symbol(name) for name in sorted(inner)), 1)

    def _transposed(self, base: Node) -> Any:
        if not (value := self.arithmetic(base)).is_Matrix:
            raise base.span.error("it is matrix algebra in letters")
        return value.T

    def _size(self, value: Any, inner: Node) -> Any:
        if value.free_symbols:  # letters are taken as positive, and |Σ| may be a determinant
            return self._opaque(Name(inner.span, "abs"), Group(inner.span, "(", (inner,)))
        return sp.Abs(value)

    def _derivative(self, body: Run, x: Name, order: int) -> Any:
        variable, outer = symbol(name_key(x.text)), self.indices
        self.indices = outer | {x.text: variable}
        value = self.scalar(body)
        self.indices = outer
        self.written.add(variable.name)
        unknowns = value.atoms(sp.core.function.AppliedUndef)
        if not value.has(variable) or any(unknown.has(variable) for unknown in unknowns):
            return self._opaque(Name(body.span, f"∂{order}/∂{x.text}"), Group(body.span, "(", (body, x)))
        return value.diff(variable, order)

    def _between(self, group: Group) -> Any:
        """An antiderivative between two limits."""
        if len(group.items) != 3:
            raise group.span.error("cannot read these limits")
        body, low, high = (self.scalar(scopes.limit(item)) for item in group.items)
        names = sorted(str(letter) for letter in body.free_symbols - low.free_symbols - high.free_symbols)
        if not names or any(isinstance(part, Accumulation) for part in walk(group)):
            raise group.span.error("cannot tell what takes these limits")
        x = symbol(self.choices.choose("the variable", names))
        self.written.discard(x.name)
        return body.subs(x, high) - body.subs(x, low)
