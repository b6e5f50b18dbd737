"""The value of one step: its scopes, its matrices and its calculus."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import sympy as sp

from symbayes.algebra.special import Power
from symbayes.check.proofread.steps import calculus, scopes
from symbayes.check.proofread.steps.names import Lookup, NameReader, function, symbol
from symbayes.check.proofread.steps.trees import any_call_key, bare, is_numeric, key
from symbayes.core.errors import SymbayesError
from symbayes.core.limits import check_time
from symbayes.notation.reader import name_key
from symbayes.notation.readings import Reading
from symbayes.notation.tree import (
    Accumulation,
    Group,
    Name,
    Node,
    Number,
    Operation,
    Quoted,
    Run,
    as_keyword,
    names_in,
)

_SMALL_ROOT = 64


@lru_cache(maxsize=4096)
def tree(text: str) -> Node:
    """A step, read in the usual way."""
    return StepReader(Reading()).parse(text)


def is_readable(text: str) -> bool:
    try:
        return bool(tree(text))
    except SymbayesError:
        return False


class StepReader(NameReader):
    def __init__(
        self, reading: Reading, lookup: Lookup | None = None, loose: Mapping[str, Any] | None = None
    ) -> None:
        super().__init__(reading, lookup)
        self.loose = loose or {}  # decimals that are read as symbols
        self.forms = {"between": self._between, "norm": self._norm}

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
            case Operation(operator="^", operands=(Accumulation(operator="integral"), _)):
                raise node.span.error("it integrates over a power")
            case Operation(operator="abs", operands=(inner,)):
                return self._size(inner)
            case Run():
                return self._run(node)
            case Accumulation(operator="integral", high=None):
                return self._unknown_whole(node)
            case Accumulation(operator="integral") if self.indices:
                return calculus.closed_if_a_polynomial(super().value(node))
            case Accumulation(operator="sum" | "product"):
                return calculus.with_plain_limits(super().value(scopes.with_limits(node)))
        return super().value(node)

    def _run(self, run: Run) -> Any:
        match run.items:
            case (*front, Name(text="log" | "ln") as log, Name() as name, Group() as group) if self._is_call(
                name, group
            ):
                call = Run(name.span.to(group.span), (name, group))
                return super().value(Run(run.span, (*front, log, Group(call.span, "(", (call,)))))
            case (Name(text="det"), Group() as group) if "\\begin" not in group.span.text:
                return self._opaque(Name(run.span, "abs"), group)
            case (Name(text="derivative"), Group(items=(by, order)), *rest):
                if not rest:
                    raise run.span.error("cannot tell what its derivative applies to")
                return self._derivative(Run(run.span, tuple(rest)), by, int(key(order)))
            case (Group(bracket="{", items=(Number(),)), Group(bracket="{", items=(Number(),)), *_):
                raise run.span.error("two numbers stand side by side")
        return super().value(run)

    def power(self, base: Any, exponent: Any) -> Any:
        """SymPy would factorise a long number to take its root, in steps that no time limit can interrupt."""
        number, rest = (sp.S.One, base) if base.is_Matrix else base.as_coeff_Mul(rational=True)
        root = exponent.as_coeff_Add(rational=True)[0].q
        if root > 1 and max(root, abs(number.p).bit_length(), number.q.bit_length()) > _SMALL_ROOT:
            return Power(abs(number), exponent) * super().power(sp.sign(number) * rest, exponent)
        return super().power(base, exponent)

    def _unknown_whole(self, node: Accumulation) -> Any:
        """An integral without limits equals only itself."""
        self.written.add(key(node))
        inner = {name_key(name.text) for name in names_in(node)} - {node.variable and node.variable.text}
        return function(key(node))(*(self.indices.get(name) or symbol(name) for name in sorted(inner)), 1)

    def _transposed(self, base: Node) -> Any:
        if not (value := self.arithmetic(base)).is_Matrix:
            raise base.span.error("it is matrix algebra in letters")
        return value.T

    def _size(self, inner: Node) -> Any:
        value = self.arithmetic(inner)
        if value.is_Matrix:
            return self.functions["det"][0](value)
        if value.free_symbols - set(
            self.loose.values()
        ):  # letters are positive, and |Σ| may be a determinant
            return self._opaque(Name(inner.span, "abs"), Group(inner.span, "(", (inner,)))
        return sp.Abs(value)

    def _norm(self, group: Group) -> Any:
        value = self.arithmetic(group) if is_numeric(group) or "\\begin" in group.span.text else None
        if value is None or (value.is_Matrix and 1 not in value.shape):
            return self._opaque(Name(group.span, "norm"), group)
        return self.power(sum(x**2 for x in (value.flat() if value.is_Matrix else [value])), sp.S.Half)

    def _derivative(self, body: Run, by: Node, order: int) -> Any:
        """`by` is a letter or, as for σ², its square."""
        letter, inner = names_in(by)[0], bare(body.items[0])
        with self._binding(letter.text) as x:
            is_lone = len(body.items) == 1 and isinstance(inner, Name)
            value = self._given(any_call_key(inner)) if is_lone and isinstance(inner, Name) else None
            value, scale = self.scalar(body) if value is None else value, self.scalar(by).diff(x)
        is_a_likelihood = self.carried and re.fullmatch(r"\(?L(?: \(.*)?", key(body))
        if is_a_likelihood and self.choices.choose("dL", ("of L", "of log L")) == "of log L":
            value = sp.log(value)
        self.written.add(x.name)
        if not value.has(x) or calculus.hides(value, x):
            return self._opaque(
                Name(body.span, f"∂{order}/∂{key(by)}"), Group(body.span, "(", (body, letter))
            )
        return value.diff(x, order) / scale

    def _between(self, group: Group) -> Any:
        """An antiderivative between two limits, which may name their letter."""
        if len(group.items) != 3:
            raise group.span.error("cannot read these limits")
        ends = [as_keyword(bare(end)) or (None, end) for end in group.items[1:]]
        body, (low, high) = self.scalar(group.items[0]), (self.scalar(end) for _, end in ends)
        named = {name_key(letter.text) for letter, _ in ends if letter}
        free = {str(x): x for x in body.free_symbols - low.free_symbols - high.free_symbols}
        letters = [name for name in sorted(free) if (name in named if named else name not in self.indices)]
        if not letters or body.has(sp.Integral, sp.Sum):
            raise group.span.error("cannot tell what takes these limits")
        x = free[self.choices.choose(f"the letter of {group.span.text}", letters)]
        self.written.discard(str(x))
        return calculus.at(body, x, high) - calculus.at(body, x, low)
