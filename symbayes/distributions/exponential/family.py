"""An exponential family with its conjugate prior, update and predictive."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import sympy as sp

from symbayes.algebra.negativity import negative_point
from symbayes.algebra.polynomials import depends
from symbayes.algebra.signs import assuming, known_facts, recording
from symbayes.algebra.special import hold
from symbayes.algebra.terms import Region, Term
from symbayes.algebra.tidy import neat
from symbayes.core import limits
from symbayes.core.errors import DivergenceError, IntractableError, SymbayesError, expect
from symbayes.core.numbers import exact, scalar, scalars
from symbayes.distributions.base import Distribution
from symbayes.distributions.elimination import eliminate, finished, value_of
from symbayes.distributions.exponential import working
from symbayes.distributions.exponential.factorise import NotExponentialError, factorise
from symbayes.distributions.exponential.normaliser import Normaliser, Space
from symbayes.distributions.exponential.ranges import as_range, as_space, with_signs
from symbayes.distributions.marginals import Unknown, name_block
from symbayes.distributions.naming import name
from symbayes.notation.display import Listing, equation
from symbayes.notation.plain import plain
from symbayes.notation.unicode import pretty
from symbayes.working.derivation import Derivation


class ExponentialFamily:
    """p(x | θ) = f(x) exp⟨φ(θ), g(x)⟩, with the conjugate prior p(θ | v) = z(v) exp⟨φ(θ), v⟩.

    `theta` maps each parameter to its range: an interval, `sympy.Reals`, or for a vector of shares `"simplex"`.
    With a `support` for x, the density is checked to total 1.
    """

    def __init__(
        self,
        f: Any,
        phi: Sequence[Any],
        g: Sequence[Any],
        *,
        x: Any,
        theta: Mapping[Any, Any] | Space,
        support: Any = None,
    ) -> None:
        self.x, self.f, self.phi, self.g = x, scalar(f), scalars(phi), scalars(g)
        self.space, self.source = as_space(theta), None
        self.draw, self.draw_region = _draw_in(x, support)
        if not self.phi or len(self.phi) != len(self.g):
            raise SymbayesError(f"φ and g need the same length, not {len(self.phi)} and {len(self.g)}")
        for parts, banned, what in (
            (self.phi, self.draw.symbols, "φ"),
            ((self.f, *self.g), self.space.symbols, "f and g"),
        ):
            if tangled := next((part for part in parts if depends(part, banned)), None):
                raise SymbayesError(
                    f"{what} cannot depend on {', '.join(map(pretty, banned))}, but {pretty(tangled)} does"
                )
        if support is not None:
            self._check_total()

    @classmethod
    def from_density(cls, pdf: Any, *, x: Any, theta: Mapping[Any, Any], support: Any = None) -> Self:
        """Finds f, φ and g, or says why there are none."""
        family = cls._found_in(scalar(pdf), *_draw_in(x, support), as_space(theta))
        if support is not None:
            family._check_total()
        return family

    @classmethod
    def of_law(cls, law: Any, x: Any, space: Space) -> Self:
        """The family of a distribution whose parameters hold the unknowns."""
        if getattr(law, "has_labels", False):
            raise SymbayesError("an exponential family needs numbers for values; use Categorical(p)")
        return cls._found_in(law.density(x), Unknown(x, law.discrete), law.region(x), space)

    @classmethod
    def _found_in(cls, pdf: Any, draw: Unknown, region: Region | None, space: Space) -> Self:
        edges = [
            *(c.expr for c in region or ()),
            *(when for piece in pdf.atoms(sp.Piecewise) for _, when in piece.args),
        ]
        if any(depends(edge, draw.symbols) and depends(edge, space.symbols) for edge in edges):
            raise NotExponentialError(
                "this is no exponential family: the values that a draw can take depend on the parameter"
            )
        with assuming(space.region + (region or ())):
            f, phi, g = _factorised(pdf, draw.symbols, space)
        family = cls(f, phi, g, x=draw.symbol, theta=space)
        family.draw, family.draw_region, family.source = draw, region, pdf
        return family

    @property
    def density(self) -> Any:
        return self.f * sp.exp(sp.Add(*(phi * g for phi, g in zip(self.phi, self.g, strict=True))))

    @cached_property
    def normaliser(self) -> Normaliser:
        with limits.time_limit():
            return Normaliser(self.phi, self.space, beside=[self.f, *self.g])

    @property
    def v(self) -> tuple[Any, ...]:
        """The symbols v₁, v₂, … in which `conditions` are stated."""
        return self.normaliser.v

    @property
    def conditions(self) -> list[Any]:
        """Where z(v) exists."""
        return [condition.relation() for condition in self.normaliser.conditions]

    def z(self, v: Sequence[Any] | None = None) -> Any:
        """1/∫ exp⟨φ(θ), v⟩ dθ"""
        return self._finished(1 / self.normaliser.at(self.v if v is None else v))

    def prior(self, v: Sequence[Any] | None = None) -> Any:
        """The conjugate prior by its usual name. For several parameters, a dict: each one's law given those before."""
        normaliser = self.normaliser
        normaliser.require_conditions(values := normaliser.values(self.v if v is None else v))
        if normaliser.laws is None:
            if len(self.space.unknowns) > 1 or self.space.unknowns[0].symbol.is_Matrix:
                raise IntractableError("this conjugate prior has no name; its density is z(v) exp⟨φ, v⟩")
            return name(
                [Term((sp.exp(normaliser.exponent.xreplace(values)),), self.space.region)],
                *self.space.unknowns[0],
            ).law
        laws = {theta: law.xreplace(values) for theta, law in normaliser.laws}
        laws = {
            theta: law.func(*map(neat, law.args)) if law.parameters else law for theta, law in laws.items()
        }
        return laws if len(laws) > 1 else next(iter(laws.values()))

    def v_of(self, prior: Any) -> tuple[Any, ...]:
        """The v of a conjugate prior, given as `prior` returns it."""
        laws = prior if isinstance(prior, Mapping) else {self.space.unknowns[0].symbol: prior}
        for law in laws.values():
            expect(law, Distribution, "a distribution, or a dict of them")
        with assuming(self.space.region):
            _, _, g = _factorised(
                sp.Mul(*(law.density(theta) for theta, law in laws.items()))
                * sp.exp(-self.normaliser.exponent),
                [],
                self.space,
            )
        solved: Any = sp.linsolve(list(g), self.v)
        if not solved:
            raise SymbayesError(f"{', '.join(map(pretty, laws.values()))} is not in this conjugate family")
        return tuple(neat(value.xreplace(dict.fromkeys(self.v, 0))) for value in next(iter(solved)))

    def update(self, v: Sequence[Any], draws: Iterable[Any]) -> tuple[Any, ...]:
        """v + Σ g(xₙ)"""
        each = [
            scalars(draw) if self.x.is_Matrix else [scalar(draw)]
            for draw in expect(draws, Iterable, "a list of draws")
        ]
        if any(len(draw) != len(self.draw.symbols) for draw in each):
            raise SymbayesError(f"each draw needs {len(self.draw.symbols)} numbers")
        rows = [dict(zip(self.draw.symbols, draw, strict=True)) for draw in each]
        values = self.normaliser.values(v).values()
        return tuple(
            neat(start + sp.Add(*(g.xreplace(row) for row in rows)))
            for start, g in zip(values, self.g, strict=True)
        )

    def predictive(self, v: Sequence[Any] | None = None) -> Any:
        """f(x) z(v) / z(v + g(x)), as a formula in x."""
        return self._finished(self._predictive(self.v if v is None else v))

    def _predictive(self, v: Sequence[Any]) -> Any:
        after = self.normaliser.integral.xreplace(
            self.normaliser.values(
                [exact(a) + b for a, b in zip(self.normaliser.values(v).values(), self.g, strict=True)]
            )
        )
        return hold(self.f) * after / self.normaliser.at(v)

    def predictive_law(self, v: Sequence[Any] | None = None) -> Any | None:
        """The predictive by its name, if the support is known and it has one."""
        if self.draw_region is None or not self.normaliser.is_closed:
            return None
        v = self.v if v is None else v
        terms = [Term(sp.Mul.make_args(self._predictive(v)), self.draw_region)]
        try:
            with assuming(c.at(self.normaliser.values(v)) for c in self.normaliser.conditions), recording():
                law = name_block(terms, self.draw)[0] if self.x.is_Matrix else name(terms, *self.draw).law
        except IntractableError:
            return None
        return None if hasattr(law, "raw_terms") else law

    def _finished(self, value: Any) -> Any:
        return neat(value) if value.has(sp.Integral) and value.free_symbols else finished(value)

    def derivation(self) -> Derivation:
        """f, φ and g, z(v), the prior, the update and the predictive, with the working."""
        return Derivation(("Exponential family and conjugate prior",), self, lambda: working.family(self))

    @staticmethod
    def update_proof() -> Derivation:
        """Why the posterior is p(θ | v + Σ g(xₙ)), for any family."""
        return working.update_proof()

    @staticmethod
    def predictive_proof() -> Derivation:
        """Why the predictive is f(x) z(v) / z(v + g(x)), for any family."""
        return working.predictive_proof()

    def notation(self) -> Any:
        names = sp.symbols("f phi g")
        return Listing(*map(equation, names, (self.f, sp.Tuple(*self.phi), sp.Tuple(*self.g))))

    def __repr__(self) -> str:
        return f"ExponentialFamily({plain(self)})"

    def _repr_markdown_(self) -> str:
        return self.derivation().markdown()

    def _check_total(self) -> None:
        terms = [Term(sp.Mul.make_args(hold(self.density)), self.draw_region or ())]
        with limits.time_limit(), assuming(c._replace(strict=True) for c in self.space.region), recording():
            try:
                total = neat(value_of(eliminate(terms, *self.draw)))
            except DivergenceError:
                total = sp.oo
            if total == sp.oo or (
                total != 1 and any(negative_point(side * (total - 1)) is not None for side in (1, -1))
            ):
                raise SymbayesError(f"the density totals {pretty(total)} over its support, and not 1")


def _draw_in(x: Any, support: Any) -> tuple[Unknown, Region | None]:
    x = expect(x, sp.Symbol | sp.ImmutableMatrix, "a symbol or an sb.vector for x")
    return (Unknown(x), None) if support is None else as_range(x, support)


def _factorised(pdf: Any, xs: list[Any], space: Space) -> Any:
    """`factorise`, in symbols whose signs SymPy knows."""
    twins = with_signs(pdf)
    with assuming(fact.at(twins) for fact in known_facts()):
        f, phi, g = factorise(
            hold(pdf.xreplace(twins)), [twins.get(s, s) for s in xs], [twins.get(s, s) for s in space.symbols]
        )
    return sp.Tuple(f, sp.Tuple(*phi), sp.Tuple(*g)).xreplace(
        {twin: symbol for symbol, twin in twins.items()}
    )
