"""The working for one integral or sum."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import Any

import sympy as sp

from symbayes.algebra.shapes import Shape
from symbayes.algebra.special import Gammas, Power
from symbayes.algebra.terms import Region
from symbayes.algebra.tidy import neat
from symbayes.core.errors import LimitError
from symbayes.distributions.elimination import Move
from symbayes.distributions.kernels import Match
from symbayes.distributions.marginals import BlockMove
from symbayes.distributions.matrices import Entry
from symbayes.notation.display import Across, equation
from symbayes.notation.unicode import pretty
from symbayes.working.steps import Chain, Note, Step, Words, is_long, listed, note, words

_RULES = {
    "antiderivative": "by its antiderivative",
    "by-parts": "by parts",
    "differentiation": "by differentiating a kernel's integral in its exponent",
    "substitution": "by a change of variable",
    "term-by-term": "term by term",
    "symmetry": "the integrand is odd",
    "sum": "adding up the terms",
    "moments": "from the moments of a kernel",
    "special-function": "a standard result",
    "zeta": "a zeta series",
}
_LONGEST = 220  # characters in a formula that is worth showing


def is_short(expr: Any) -> bool:
    """Whether a formula is worth writing out. One in the entries of a matrix never is."""
    nodes = sum(1 for _ in islice(sp.preorder_traversal(expr), 2 * _LONGEST))
    return nodes < 2 * _LONGEST and not expr.has(Entry) and len(pretty(expr)) <= _LONGEST


def reduced(expr: Any) -> Any:
    """`neat`, unless that would be a number too long to compute."""
    try:
        return neat(expr)
    except LimitError:
        return expr


def brief(expr: Any) -> Any:
    """`reduced`, unless a formula such as Γ(237)/20²³⁷ is easier to read than its digits."""
    if any(abs(n) > 500 for part in expr.atoms(Gammas, Power) for n in part.args if n.is_Number):
        return expr
    value = reduced(expr)
    return expr if is_long(value) and not is_long(expr) else value


def kernel_of(shape: Shape) -> Any:
    """The kernel with neat powers and coefficients."""
    exponent = (sp.factor_terms(reduced(c) * feature) for feature, c in shape.exponent.items())
    if shape.whole or not shape.exponent:
        return shape.kernel
    return replace(shape, exponent={}).kernel * sp.exp(sp.Add(*exponent))


def relations(region: Region) -> list[Any]:
    return [condition.relation() for condition in region]


def total_of(shape: Shape) -> Any:
    return (sp.Sum if shape.whole else sp.Integral)(kernel_of(shape), (shape.x, shape.low, shape.high))


def reading(found: Match, x: Any) -> Words:
    """a Beta kernel with a − 1 = 4 and b − 1 = 1"""
    title = found.law.title()
    placed = "" if (found.offset, found.scale) == (0, 1) else "shifted "
    phrase = f"{placed}{'' if found.low is None or found.is_whole else 'truncated '}{title} kernel"
    values = {letter: reduced(value) for letter, value in found.readings.items() if not value.has(Entry)}
    letters = _apart(set().union(*(letter.free_symbols for letter in values)), [x, *values.values()])
    readings = [equation(letter.xreplace(letters), value) for letter, value in values.items()]
    article = "an" if phrase[0] in "AEIO" else "a"
    return (f"{article} {phrase}", *((" with ", *listed(readings)) if readings else ()))


def _apart(letters: set[Any], expressions: list[Any]) -> dict[Any, Any]:
    """A family's letters get a subscript if the problem uses any of them, or a − 1 = a + k − 1 would be written."""

    def stem(symbol: Any) -> str:
        return symbol.name.partition("[")[0].removesuffix("^2")

    taken = {stem(symbol) for expr in expressions for symbol in expr.free_symbols}
    marks = (mark for mark in ("", "_n", "_1", "_q") if taken.isdisjoint(stem(s) + mark for s in letters))
    mark = next(marks, "")
    return {
        s: sp.Symbol(stem(s) + mark + "^2" * s.name.endswith("^2"), **s.assumptions0) for s in letters if mark
    }


def move_steps(move: Move | BlockMove, where: Iterable[Any] = ()) -> Iterable[Step]:
    """One integral, with the rule that did it."""
    if isinstance(move, BlockMove):
        name, value = shown(move.block.x), brief(move.match.integral)
        if is_short(move.block.kernel) and is_short(value):
            return Chain(Across("integral", move.block.kernel, name)).equals(
                value, "kernel", reading(move.match, move.block.x)
            )
        return [
            Note(
                "kernel",
                ("In ", name, ", this is ", *reading(move.match, move.block.x), ", whose integral is known."),
            )
        ]
    shape, total, rest = move
    if not is_short(shape.kernel) or not is_short(total.value):
        return [
            note(
                total.rule,
                "Taking the total over {} gives a long formula, which is not written out.",
                shape.x,
            )
        ]
    chain = Chain(total_of(shape), where=[*relations(rest), *where])
    if total.rule in ("quadrature", "series"):
        if not total.value.is_number:
            return [
                note(total.rule, "The total over {} has no known closed form, and stays as it is.", shape.x)
            ]
        said = note(total.rule, "There is no closed form here, so the digits are certified numerically.")
        return [said, *chain.concludes(total.value)]
    reason = (
        reading(total.match, shape.x) if total.rule == "kernel" and total.match else words(_RULES[total.rule])
    )
    held, value = (
        total.value,
        total.value if isinstance(total.value, Gammas) and total.value.free_symbols else brief(total.value),
    )
    if held.is_Add or (held.free_symbols and total.match and not held.has(Gammas)):
        return chain.equals(value, total.rule, reason)
    return chain.equals(held, total.rule, reason).equals(value)


def shown(symbol: Any) -> Any:
    """A vector or a matrix of symbols by its name."""
    return (
        sp.Symbol(symbol[0].name.rpartition("[")[0]) if symbol.is_Matrix and "[" in symbol[0].name else symbol
    )
