"""z(v) = 1/∫ exp⟨φ(θ), v⟩ dθ, the conditions under which it exists, and the name of the prior."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import sympy as sp

from symbayes.algebra.ranges import ranges
from symbayes.algebra.signs import recording, require
from symbayes.algebra.terms import Region, Term
from symbayes.algebra.tidy import neat
from symbayes.core.errors import DivergenceError, IntractableError, SymbayesError
from symbayes.core.numbers import scalars
from symbayes.distributions.elimination import value_of
from symbayes.distributions.marginals import BlockMove, Log, Unknown, integrate_out
from symbayes.distributions.naming import law_of
from symbayes.notation.reader import name_key
from symbayes.notation.unicode import pretty


class Space(NamedTuple):
    """The parameters, and where they may lie."""

    unknowns: list[Unknown]
    region: Region

    @property
    def symbols(self) -> list[Any]:
        return [symbol for unknown in self.unknowns for symbol in unknown.symbols]


class Normaliser:
    """`z` is a formula in the symbols `v`, which holds under `conditions`. `moves` are the integrals that gave it."""

    def __init__(self, phi: Sequence[Any], space: Space, beside: Sequence[Any] = ()) -> None:
        """The components of v are ṽ₁, ṽ₂, … if φ, or a formula `beside` it, has a v₁ of its own."""
        self.phi, self.space, numbers = tuple(phi), space, range(1, len(phi) + 1)
        taken = {name_key(str(symbol)) for symbol in sp.Tuple(*phi, *beside).free_symbols}
        letter = "v" if taken.isdisjoint(f"v{k}" for k in numbers) else "vtilde"
        self.v = tuple(sp.Symbol(f"{letter}_{k}", real=True) for k in numbers)
        self.exponent = sp.Add(*(v * phi for v, phi in zip(self.v, phi, strict=True)))
        self.moves: Log = []
        with recording(space.symbols) as self.conditions:
            try:
                terms = integrate_out(
                    [Term((sp.exp(self.exponent),), space.region)], space.unknowns, self.moves
                )
                self.integral = value_of(terms)
            except DivergenceError as error:
                raise DivergenceError(f"z(v) exists for no v: {error.cause}") from None
            except IntractableError:
                self.integral = self._unevaluated()
        self.z = neat(1 / self.integral)

    def _unevaluated(self) -> Any:
        self.moves.clear()
        self.conditions.clear()
        if any(unknown.symbol.is_Matrix for unknown in self.space.unknowns):
            raise IntractableError("z(v) has no closed form over this vector or matrix")
        limits, region = [], self.space.region
        for unknown in self.space.unknowns:
            (low, high, region), *_ = ranges(region, unknown.symbol, unknown.whole)
            limits.append((unknown.symbol, low, high))
        return sp.Integral(sp.exp(self.exponent), *limits)

    @property
    def is_closed(self) -> bool:
        return not self.integral.has(sp.Integral, sp.Sum)

    @cached_property
    def laws(self) -> list[tuple[Any, Any]] | None:
        """(variable, law), each given those before it, if every integral was one kernel."""
        if len(self.moves) != len(self.space.unknowns):
            return None
        found = []
        for move in reversed(self.moves):
            if isinstance(move, BlockMove):
                found.append((move.block.x, type(move.match.law).unchecked(*map(neat, move.match.law.args))))
            elif move.total.rule == "kernel" and move.total.match:
                found.append((move.shape.x, law_of(move.total.match)))
            else:
                return None
        return found

    def require_conditions(self, values: dict[Any, Any] | None = None) -> None:
        for condition in self.conditions:
            here = condition.at(values or {})
            require(here, SymbayesError(f"z(v) exists only where {pretty(condition.relation())}"))

    def values(self, v: Sequence[Any]) -> dict[Any, Any]:
        if len(v := scalars(v)) != len(self.v):
            raise SymbayesError(f"v has {len(self.v)} components, one for each of φ, not {len(v)}")
        return dict(zip(self.v, v, strict=True))

    def at(self, v: Sequence[Any]) -> Any:
        """1/z(v), not yet tidied."""
        self.require_conditions(values := self.values(v))
        return self.integral.xreplace(values)
