"""The one judge of whether two values are equal. It has no tolerance, and it may say that it cannot tell.

A difference is always certain: the two sides lie in disjoint balls at a point. Equality is either proved by
exact cancellation, or rests on agreement at scattered points, to a precision that grows with the range of
sizes in the formulas, so that 1 − e⁻⁴⁰⁰ is not taken for 1.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import lru_cache
from typing import Any

import sympy as sp
from flint import acb, ctx

from symbayes.algebra.evaluation import Evaluation, NoValueError, magnitude
from symbayes.algebra.identities import cancels
from symbayes.algebra.points import KINKS, SIMPLE, Point, plain_symbols, points
from symbayes.algebra.signs import Inequality
from symbayes.core.errors import IntractableError, LimitError
from symbayes.core.labels import Label
from symbayes.notation.unicode import pretty

_PROPOSALS = 300


class Grounds(StrEnum):
    PROVED = "proved"
    SAMPLED = "sampled"  # agreement to high precision, at many points if there are symbols
    WITNESS = "witness"
    FORM = "form"  # a vector is no number, and a label is no other label
    LIMIT = "limit"


@dataclass(frozen=True)
class Witness:
    """Where two sides differ, and their values there, to enough digits to show it."""

    point: Point
    left: str
    right: str
    entry: tuple[int, ...] = ()  # of a vector or a matrix, counting from 1

    @property
    def where(self) -> str:
        """Such as `in entry 2 at θ = 1/3`; empty for plain numbers."""
        entry = f"in entry {', '.join(map(str, self.entry))}" if self.entry else ""
        values = ", ".join(f"{pretty(symbol)} = {pretty(value)}" for symbol, value in self.point.items())
        return " ".join(filter(None, [entry, values and f"at {values}"]))


@dataclass(frozen=True)
class Comparison:
    """`equal` is None when that cannot be told. `detail` says on what it rests, or what stood in the way."""

    equal: bool | None
    grounds: Grounds
    detail: str = ""
    witness: Witness | None = field(default=None, repr=False)


PROVED = Comparison(True, Grounds.PROVED)


def compare(left: Any, right: Any, where: Iterable[Any] = ()) -> Comparison:
    """Whether two numbers, formulas, tuples or matrices are equal wherever both are real.

    Symbols range over what their assumptions and the inequalities in `where` allow. The caller's
    `limits.time_limit` applies.

    >>> a, b = sp.symbols("a b", positive=True)
    >>> compare(sp.beta(a + 1, b) / sp.beta(a, b), a / (a + b)).equal
    True
    >>> compare(a / b, b / a).witness.where
    'at a = 2, b = 3'
    """
    if left == right:
        return PROVED
    facts = [fact for condition in where for fact in inequalities(condition)]
    (shape, entries), (other_shape, others) = _entries(left), _entries(right)
    if shape != other_shape:
        return Comparison(False, Grounds.FORM, "they have different shapes")
    if not shape:
        return _guarded(entries[0], others[0], facts)
    pairs = enumerate(zip(entries, others, strict=True))
    return all_of(_in_entry(compare(a, b, facts), index, shape) for index, (a, b) in pairs)


def proportional(left: Any, right: Any, symbols: Iterable[Any], where: Iterable[Any] = ()) -> Comparison:
    """Whether left/right is free of `symbols`. A witness gives that ratio at two values of them, x and x′."""
    where = list(where)
    zero = [compare(side, sp.S.Zero, where).equal for side in (left, right)]
    if any(zero):
        return PROVED if all(zero) else Comparison(False, Grounds.FORM, "only one of them is zero")
    if None in zero:
        return Comparison(None, Grounds.LIMIT, "cannot tell whether a side is zero")
    if left.has(*KINKS) or right.has(*KINKS):  # a ratio has no value where a side vanishes
        primed, facts = _primed(symbols, where)
        return compare(left * right.xreplace(primed), left.xreplace(primed) * right, facts)
    return is_free_of(left / right, symbols, where)


def is_free_of(expr: Any, symbols: Iterable[Any], where: Iterable[Any] = ()) -> Comparison:
    """Whether `expr` stays the same as `symbols` vary."""
    primed, facts = _primed(symbols, where)
    return compare(expr, expr.xreplace(primed), facts)


def all_of(comparisons: Iterable[Comparison]) -> Comparison:
    """The first difference, or else the weakest of the comparisons."""
    weakest = PROVED
    for comparison in comparisons:
        if comparison.equal is False:
            return comparison
        if weakest.equal and comparison.grounds != Grounds.PROVED:
            weakest = comparison
    return weakest


def inequalities(condition: Any) -> list[Inequality]:
    """An `Inequality`, a SymPy inequality, or a conjunction of those; anything else restricts nothing."""
    if isinstance(condition, Inequality):
        return [] if condition.expr.has(sp.oo, -sp.oo) else [condition]
    if isinstance(condition, sp.And):
        return [fact for part in condition.args for fact in inequalities(part)]
    if (sign := getattr(condition, "rel_op", "")) in ("<", "<=", ">", ">="):
        return inequalities(Inequality(condition.gts - condition.lts, "=" not in sign))
    return []


def _primed(symbols: Iterable[Any], where: Iterable[Any]) -> tuple[dict[Any, Any], list[Inequality]]:
    primed = {symbol: sp.Symbol(f"{pretty(symbol)}′", **symbol.assumptions0) for symbol in symbols}
    facts = [fact for condition in where for fact in inequalities(condition)]
    return primed, list(dict.fromkeys([*facts, *(fact.at(primed) for fact in facts)]))


def _entries(value: Any) -> tuple[tuple[int, ...], list[Any]]:
    """A shape and the entries. A row, a column and a tuple are all one vector."""
    if isinstance(value, sp.MatrixBase):
        shape = tuple(size for size in value.shape if size > 1)
        return shape, value.flat()
    return ((len(value),), list(value)) if isinstance(value, tuple | list | sp.Tuple) else ((), [value])


def _in_entry(comparison: Comparison, index: int, shape: tuple[int, ...]) -> Comparison:
    if comparison.witness is None:
        return comparison
    entry = tuple(k + 1 for k in (divmod(index, shape[1]) if len(shape) == 2 else (index,)))
    return replace(comparison, witness=replace(comparison.witness, entry=entry))


def _guarded(left: Any, right: Any, facts: list[Inequality]) -> Comparison:
    if not all(isinstance(side, sp.Expr) and not isinstance(side, Label) for side in (left, right)):
        return Comparison(False, Grounds.FORM, "they are different things")
    if left.is_Rational and right.is_Rational:
        return PROVED if left == right else _differing(Witness({}, _fraction(left), _fraction(right)))
    if left in (sp.oo, -sp.oo) or right in (sp.oo, -sp.oo):
        if left.has(sp.Integral, sp.Sum) or right.has(sp.Integral, sp.Sum):
            return Comparison(None, Grounds.LIMIT, "cannot compare an integral or a sum with infinity")
        return PROVED if left == right else _differing(Witness({}, pretty(left), pretty(right)))
    try:
        return _Trial(_differentiated(left), _differentiated(right), facts).outcome()
    except (LimitError, IntractableError) as error:
        return Comparison(None, Grounds.LIMIT, error.cause)


def _differentiated(expr: Any) -> Any:
    if not expr.has(sp.Derivative):
        return expr
    return expr.replace(
        lambda part: isinstance(part, sp.Derivative), lambda d: d.expr.diff(*d.variable_count)
    )


def _differing(witness: Witness) -> Comparison:
    return Comparison(False, Grounds.WITNESS, witness=witness)


class _Trial:
    """Looks for a point where two formulas differ, and for a proof once the first points agree."""

    def __init__(self, left: Any, right: Any, facts: list[Inequality]) -> None:
        self.sides = left, right
        self.symbols = plain_symbols(left) | plain_symbols(right)
        self.facts = _bearing_on(self.symbols, facts)
        costly, kinked = map(any, zip(*map(_traits, self.sides), strict=True))
        self.least_bits, self.most_bits = (80, 400) if costly else (200, 1 << (13 if self.symbols else 16))
        self.wanted = 1 if not self.symbols else 3 if costly else 60 if kinked else 12
        self.unreal: Witness | None = None

    def outcome(self) -> Comparison:
        agreed, is_tried = 0, False
        proposals = points(self.sides, self.facts, _PROPOSALS) if self.symbols else [{}]
        for turn, point in enumerate(proposals):
            found = self._at(point)
            if isinstance(found, Witness):
                return _differing(found)
            if not is_tried and (is_tried := True) and cancels(*self.sides):
                return PROVED
            agreed += bool(found) and (turn >= SIMPLE or not self.symbols)
            if agreed == self.wanted:
                at = f" at {agreed} points" if self.symbols else ""
                return Comparison(
                    True, Grounds.SAMPLED, f"they agree to {self.least_bits * 3 // 10} digits{at}"
                )
        if self.unreal and not agreed:
            return _differing(self.unreal)
        return Comparison(None, Grounds.LIMIT, "their values could not be found precisely enough to compare")

    def _at(self, point: Point) -> Witness | bool:
        """A witness, or whether the sides were seen to agree."""
        bits = self.least_bits + 48
        while bits <= self.most_bits:
            with ctx.workprec(bits):
                evaluate = Evaluation(point)
                try:
                    if not all(evaluate.sign(fact.expr) >= fact.strict for fact in self.facts):
                        return False
                    left, right = map(evaluate, self.sides)
                except NoValueError:
                    if self.symbols:
                        return False
                    bits *= 4
                    continue
                if not left.overlaps(right):
                    witness = _witness({s: v for s, v in point.items() if s in self.symbols}, left, right)
                    self.unreal = self.unreal or witness
                    return evaluate.is_real and witness
                needed, gap = self.least_bits + evaluate.spread, left - right
                if gap.is_zero() or (bits > needed and magnitude(gap) < -needed):
                    return evaluate.is_real or not self.symbols
            bits = max(2 * bits if self.least_bits > 100 else bits + 64, needed + 48)
        return False


def _bearing_on(symbols: set[Any], facts: Sequence[Inequality]) -> list[Inequality]:
    """The facts that restrict `symbols`, directly or through others."""
    bearing = [fact for fact in facts if plain_symbols(fact.expr) & symbols]
    reached = symbols.union(*(plain_symbols(fact.expr) for fact in bearing))
    return bearing if reached == symbols else _bearing_on(reached, facts)


@lru_cache(maxsize=1024)
def _traits(expr: Any) -> tuple[bool, bool]:
    """Whether it needs quadrature, a series or a search, and whether it changes its form somewhere."""
    parts = list(sp.preorder_traversal(expr))
    costly = any(
        hasattr(part, "enclose")
        or isinstance(part, sp.Integral)
        or (isinstance(part, sp.Sum) and part.has(sp.oo))
        for part in parts
    )
    return costly, any(isinstance(part, KINKS) or _is_root_of_a_sum(part) for part in parts)


def _is_root_of_a_sum(expr: Any) -> bool:
    """√(x² − 2x + 1) is |x − 1|."""
    return expr.is_Pow and expr.base.is_Add and expr.exp.is_Rational and not expr.exp.is_Integer


def _fraction(value: Any) -> str:
    return (
        f"{value.p}/{value.q}".removesuffix("/1")
        if max(abs(value.p), value.q).bit_length() < 100
        else pretty(value)
    )


def _witness(point: Point, left: acb, right: acb) -> Witness:
    size = max(magnitude(side) for side in (left, right) if not side.is_zero())
    digits = 6 + max(0, size - magnitude(left - right)) * 3 // 10
    return Witness(point, _spelt(left, digits), _spelt(right, digits))


def _spelt(value: acb, digits: int) -> str:
    if 0 not in value.imag:
        return "not real"
    if 0 in value.real:
        return "0"
    mantissa, mark, exponent = value.real.str(digits, radius=False).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + mark + exponent.lstrip("+")
