"""The expected answer, with all that it settles: its symbols, where they range, and its conventions."""

import re
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property, lru_cache
from numbers import Integral, Real
from typing import Any
from unicodedata import normalize

import sympy as sp

from symbayes.algebra.equality import compare
from symbayes.algebra.points import plain_symbols
from symbayes.algebra.signs import Inequality
from symbayes.algebra.terms import inside
from symbayes.check.reading.claims import Claim, Equation, Support, Table, Want, is_scalar
from symbayes.check.reading.statements import statement
from symbayes.check.reading.vocabulary import Vocabulary, key_of
from symbayes.check.reading.wrappers import unwrapped
from symbayes.core import limits
from symbayes.core.errors import Place, SymbayesError, located
from symbayes.core.labels import Label
from symbayes.core.numbers import exact, from_decimal
from symbayes.derive.classes.boundary import Boundary
from symbayes.derive.draws import NextDraw
from symbayes.derive.source import Source
from symbayes.derive.statements import owner
from symbayes.distributions import conventions as styles
from symbayes.distributions.base import Distribution
from symbayes.distributions.exponential.family import ExponentialFamily
from symbayes.distributions.finite import Finite
from symbayes.notation.matrices import is_matrix
from symbayes.notation.names import split_name
from symbayes.notation.reader import name_key
from symbayes.notation.readings import Reading
from symbayes.notation.tree import Node
from symbayes.working.derivation import Derivation

_COORDINATE = re.compile(r"[xyz]_?\d*")
_WITH_DECIMAL_COMMAS = re.compile(r"-?(0,\d+|\d+,\d{1,2}|\d,\d+[eE]-?\d+)\s*%?|[(\[]?0,\d+(; ?0,\d+)+[)\]]?")
_WORD = re.compile(r"(?:\\text\{)?([^\W\d_]{3,}\d*(?: [^\W\d_]{2,})*)\}?")


@dataclass(frozen=True, eq=False)
class Key:
    """`decimals` has the numbers that the key itself gave as decimals, and so may have rounded."""

    value: Any
    source: Source | None = None
    facts: tuple[Any, ...] = ()
    conventions: styles.Conventions = field(default_factory=lambda: styles.DEFAULTS)
    decimals: dict[Any, Decimal] = field(default_factory=dict)
    is_proportional: bool = False
    variable: str | None = None  # that a density or a kernel is a function of
    assumed_positive: tuple[Any, ...] = ()
    support: Support | None = None  # a range that the key itself states
    sides: tuple[Node, ...] = ()  # the `Var[θ]` of a key `Var[θ] = 1/72`

    @cached_property
    def symbols(self) -> set[Any]:
        return symbols_of(self.value)

    @cached_property
    def want(self) -> Want:
        for kinds, want in (
            (Label, Want.LABEL),
            (Distribution | Table | ExponentialFamily, Want.LAW),
            (Boundary, Want.BOUNDARY),
        ):
            if isinstance(self.value, kinds):
                return want
        if isinstance(self.value, sp.MatrixBase | sp.Tuple):
            return Want.LIST
        return Want.FORMULA if self.symbols else Want.NUMBER

    @cached_property
    def vocabulary(self) -> Vocabulary:
        own = {key_of(symbol.name): symbol for symbol in self.symbols}
        labels = self.value.atoms(Label) if isinstance(self.value, sp.Basic) else self._table_labels()
        known, named = self._from_the_problem()
        sample, means = _sample_in(self.value)
        if sample is None and any(name.endswith("bar") for name in own):
            sample = sp.S.One, {**known, **own}.get("n", sp.Symbol("n", positive=True))
        return Vocabulary(
            self.want,
            {**_identity_in(self.value), **known, **means, **own},
            {**named, **{name_key(str(label)): label for label in labels}},
            sample,
        )

    def _table_labels(self) -> list[Any]:
        parts = [*self.value, *self.value.values()] if isinstance(self.value, Table) else []
        return [part for part in parts if isinstance(part, Label)]

    def _from_the_problem(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Its constants, with their values where it gives them, and its labels."""
        if self.source is None:
            return {}, {}
        state = self.source.posterior.state
        inputs = {s for variable in state.variables.values() for s in variable.inputs}
        constants = {key_of(s.name): s for s in inputs if owner(s) not in state.variables}
        long_names = {key_of(v.name): v.symbol for v in state.variables.values() if not split_name(v.name)}
        values = {key_of(s.name): value for s, value in state.known.items() if not isinstance(value, Label)}
        if self.want is Want.LAW and not isinstance(self.value, Finite):
            values.pop(self.variable or "", None)
        return {**constants, **long_names, **values}, self.source.posterior.model.reader.labels


def symbols_of(value: Any) -> set[Any]:
    if isinstance(value, ExponentialFamily):
        return symbols_of(value.density)
    if isinstance(value, Table):
        return set().union(*map(symbols_of, value.values()))
    if isinstance(value, Boundary):
        return symbols_of(value.function) | set(value.features)
    return plain_symbols(value)


def _sample_in(value: Any) -> tuple[tuple[Any, Any] | None, dict[str, Any]]:
    """If `value` has a sum over x₁, …, xₙ: its limits, and what x̄ then means."""
    totals = value.atoms(sp.Sum, sp.Product) if isinstance(value, sp.Basic) else ()
    for total in sorted(totals, key=sp.default_sort_key):
        index, low, high = total.limits[0]
        if draws := total.atoms(sp.Indexed):
            means = {f"{x.base}bar": sp.Sum(x, (index, low, high)) / (high - low + 1) for x in draws}
            return (low, high), means
    return None, {}


def _identity_in(value: Any) -> dict[str, Any]:
    """What I means, if `value` is a square matrix or has one for a parameter."""
    parts = value.args if isinstance(value, Distribution) else [value]
    sizes = [part.rows for part in parts if is_matrix(part) and part.is_square]
    return {name: sp.ImmutableMatrix.eye(size) for size in sizes for name in ("I", f"I{size}")}


def key_for(expected: Any, conventions: styles.Conventions | None = None) -> Key:
    """From text, a number, a SymPy object, a distribution or a `Derivation`."""
    if isinstance(expected, Key):
        return expected
    if isinstance(expected, Derivation):
        return _from_derivation(expected)
    style = styles.checked(conventions) if conventions else getattr(expected, "_conventions", styles.DEFAULTS)
    if isinstance(expected, Real | Decimal) and not isinstance(expected, sp.Basic | Integral):
        expected = str(expected)
    if isinstance(expected, str):
        with located(Place(part="the expected answer")), styles.following(style), limits.time_limit():
            return _from_text(expected, tuple(style.items()))
    value = as_value(expected)
    bare = {s: sp.Symbol(s.name, positive=True) for s in symbols_of(value) if s.is_real is None}
    if not isinstance(value, sp.Basic):
        return Key(value, conventions=style)
    written = [Decimal(str(number)).normalize() for number in _floats_in(expected)]
    decimals = {from_decimal(abs(number)): abs(number) for number in written}
    return Key(value.xreplace(bare), None, (), style, decimals, assumed_positive=tuple(bare.values()))


def _floats_in(expected: Any) -> set[Any]:
    if isinstance(expected, list | tuple):
        return set().union(*map(_floats_in, expected))
    if isinstance(expected, sp.Basic):
        return expected.atoms(sp.Float)
    return {expected} if type(expected) is float else set()


def as_value(result: Any) -> Any:
    """A result in the form in which it is judged."""
    if isinstance(result, dict):
        return Table({Label(k) if type(k) is str else exact(k): as_value(v) for k, v in result.items()})
    if isinstance(result, sp.Piecewise) and result.has(Label) and (rule := _as_rule(result)):
        return rule
    if isinstance(result, sp.Eq):
        return _boundary(result.lhs, result.rhs)
    if isinstance(result, ExponentialFamily | Distribution | Boundary | Label):
        return result
    return exact(list(result) if isinstance(result, sp.Tuple) else result)


def _as_rule(cases: Any) -> Table | None:
    """A decision rule or a risk, by the value that each case is for."""
    rule = Table()
    for value, when in cases.args:
        fixed = [side for side in when.args if not side.free_symbols] if isinstance(when, sp.Eq) else []
        if len(fixed) != 1:
            return None
        rule[fixed[0]] = value
    return rule


@lru_cache(maxsize=64)
def _from_derivation(derivation: Derivation) -> Key:
    value, source = as_value(derivation.result), derivation.source
    if not isinstance(source, Source):
        return Key(value, facts=derivation.conditions)
    posterior = source.posterior
    facts: list[Any] = [*posterior.facts, *derivation.conditions]
    for symbol in symbols_of(value):
        variable = posterior.state.variables.get(owner(symbol))
        law: Any = variable and variable.law
        if hasattr(law, "support") and not isinstance(law, Finite):
            facts += law.region(symbol)
    if isinstance(value, ExponentialFamily):
        facts += [*value.space.region, *(value.draw_region or ())]
    asked = source.arguments[0] if source.arguments else None
    asked = asked.args[0] if isinstance(asked, NextDraw) else asked
    name = key_of(asked.name) if isinstance(asked, sp.Symbol) else None
    usable = [f for f in facts if not isinstance(f, Inequality) or not f.expr.has(sp.Indexed)]
    return Key(value, source, tuple(usable), posterior.model.conventions, variable=name)


@lru_cache(maxsize=256)
def _from_text(text: str, style: tuple[tuple[str, str], ...]) -> Key:
    bare = unwrapped(text).strip(" $")
    if (word := _WORD.fullmatch(bare)) and split_name(word[1]) is None and _is_a_label(word[1]):
        return Key(Label(word[1]))
    reading = Reading({"comma": "decimal"} if _WITH_DECIMAL_COMMAS.fullmatch(bare) else {})
    found = statement(text, Vocabulary(is_open=True), reading)
    if "slash" in reading.chosen or re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", bare):
        raise SymbayesError(
            "this can be read in two ways; use brackets after a slash, and no comma in a number"
        )
    exact_values = {claim.value for claim in found.claims if _is_exact(claim)}
    if len(exact_values) > 1:
        raise SymbayesError("it gives several values, which are not equal")
    claim = _as_equation(text, bare) or _surest(found.claims)
    value = Table(claim.value) if isinstance(claim.value, Table) else claim.value
    symbols = tuple(sorted(symbols_of(value), key=str))
    decimals = {size: written for size, written in claim.decimals.items() if not size.is_Integer}
    key = Key(value, None, (), dict(style), decimals, claim.is_proportional, found.variable, symbols)
    key = replace(key, sides=found.sides)
    return _on_its_range(key, found.support) if found.support else key


def _on_its_range(key: Key, support: Support) -> Key:
    """A key such as `6θ(1 − θ), 0 < θ < 1` says where its variable ranges."""
    named = [symbol for symbol in key.symbols if support.variable in (None, key_of(symbol.name))]
    if len(named) != 1 or not is_scalar(key.value):
        return replace(key, support=support)
    x = named[0] if support.low.is_nonnegative else sp.Symbol(named[0].name, real=True)
    others = tuple(symbol for symbol in key.assumed_positive if symbol != named[0])
    value, facts = key.value.xreplace({named[0]: x}), inside(x, support.low, support.high)
    return replace(key, value=value, facts=facts, assumed_positive=others, support=support)


def _is_a_label(word: str) -> bool:
    is_formula = word in ("inf", "infinity", "npq") or re.match(r"(sqrt|log|ln|exp)\d", word)
    return not is_formula and normalize("NFKC", word) == word  # ⁹C₅ is no word


def _is_decimal(claim: Claim) -> bool:
    value = claim.value
    return isinstance(value, sp.Rational) and not value.is_Integer and abs(value) in claim.decimals


def _is_exact(claim: Claim) -> bool:
    is_whole = all(size.is_Integer for size in claim.decimals)
    return (
        isinstance(claim.value, sp.Rational)
        and is_whole
        and not claim.is_approximate
        and not claim.is_proportional
    )


def _surest(claims: tuple[Claim, ...]) -> Claim:
    """Of `P = 7/12 ≈ 0.58`, the exact member, and of a chain of formulas, the last."""
    return min(
        reversed(claims),
        key=lambda claim: (len(symbols_of(claim.value)), claim.is_approximate, _is_decimal(claim)),
    )


def _as_equation(text: str, bare: str) -> Claim | None:
    """A key such as `2x + 3y = 6` or `x = 3/2` is a boundary, where `μ = a/b` only names its value."""
    left, *right = bare.split("=")
    if len(right) != 1 or not left.strip() or re.search(r"[|~∝,:]|\\(mid|sim|propto)|^\w+\(\w\)\s*$", left):
        return None
    try:
        (claim,) = statement(text, Vocabulary(Want.BOUNDARY, is_open=True), Reading()).claims
    except (SymbayesError, ValueError):
        return None
    if not isinstance(claim.value, Equation) or not all(is_scalar(side) for side in claim.value.args):
        return None
    first, second = claim.value.args
    has_coordinates = any(_COORDINATE.fullmatch(symbol.name) for symbol in symbols_of(first))
    if not has_coordinates or compare(first, second).equal is not False:
        return None
    return replace(claim, value=_boundary(first, second))


def _boundary(left: Any, right: Any) -> Boundary:
    """Its coordinates take any real value."""
    function = left - right
    symbols = sorted(symbols_of(function), key=str)
    named = [symbol for symbol in symbols if _COORDINATE.fullmatch(symbol.name)] or symbols
    real = {symbol: sp.Symbol(symbol.name, real=True) for symbol in named}
    is_point = named == [left] and not right.has(left)
    return Boundary(function.xreplace(real), real.values(), "", [right] if is_point else [])
