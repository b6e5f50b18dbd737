"""Whether a claim fits a distribution: by its name, its table, its density or its kernel."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import permutations
from typing import Any, NamedTuple

import sympy as sp

from symbayes.algebra.equality import compare
from symbayes.algebra.polynomials import linear
from symbayes.check.judging.coordinates import numbered
from symbayes.check.judging.findings import (
    Finding,
    Fit,
    about,
    best,
    differing,
    finding_of,
    unlike,
    unsure,
    worst,
)
from symbayes.check.judging.formulas import FormulaJudge, for_some_symbol, named
from symbayes.check.keys import symbols_of
from symbayes.check.reading.claims import Table, is_scalar
from symbayes.check.reading.guards import substituted
from symbayes.check.reading.vocabulary import key_of
from symbayes.core.errors import SymbayesError
from symbayes.core.labels import Label
from symbayes.distributions.base import Distribution
from symbayes.distributions.compound import Mixture
from symbayes.distributions.equality import density_on, listed_values, same_law
from symbayes.distributions.families import Dirichlet, StudentT
from symbayes.distributions.univariate import Univariate
from symbayes.notation.matrices import is_matrix
from symbayes.notation.unicode import pretty

_MOST_PARTS = 4  # of a mixture or a vector, whose parts are tried in every order
_NO_LAW = unlike("a distribution is expected")
ONLY_PARAMETERS = unsure("it gives parameters, but names no distribution")


def masses(law: Any) -> Table:
    """Empty, unless the law has only a few values."""
    values = listed_values(law) if isinstance(law, Univariate) else []
    return Table({value: law.pdf(value) for value in values})


class Factorisation(NamedTuple):
    f: Any
    phi: list[Any]
    g: list[Any]

    @property
    def density(self) -> Any:
        return self.f * sp.exp(sp.Add(*(a * b for a, b in zip(self.phi, self.g, strict=True))))


def factorisation(table: Any) -> Factorisation | None:
    """What `f = …, phi = (…), g = (…)` says."""
    if not (isinstance(table, Table) and set(table) == {"f", "phi", "g"} and is_scalar(table["f"])):
        return None
    phi, g = (table[name].flat() if is_matrix(table[name]) else [table[name]] for name in ("phi", "g"))
    return Factorisation(table["f"], phi, g) if len(phi) == len(g) and all(map(is_scalar, phi + g)) else None


class LawJudge(FormulaJudge):
    def law(self, expected: Any, given: Any) -> Finding:
        if self._is_one_of_two(expected, given):
            return unsure("it gives the probability of only one of the two values")
        if isinstance(given, Distribution):
            found = self._named_law(expected, given)
        elif isinstance(given, Table) and (member := _with_parameters(expected, given)):
            found = self._named_law(expected, member)
            return ONLY_PARAMETERS if found.is_match else found
        elif is_scalar(given):
            found = self._written_out(expected, given)
        else:
            found = self.table(table, given) if (table := masses(expected)) else _NO_LAW
            return ONLY_PARAMETERS if not found.is_match and self._has_parameters(expected, given) else found
        is_ranged = found.is_match and self.statement.support and isinstance(expected, Univariate)
        return self.on_range(found, expected.support(), expected.discrete) if is_ranged else found

    def _is_one_of_two(self, law: Any, given: Any) -> bool:
        if not getattr(law, "has_labels", False) or len(table := masses(law)) != 2:
            return False
        if isinstance(given, Table) and len(given) == 1:
            table, given = {label: table[label] for label in table.keys() & given.keys()}, *given.values()
        return is_scalar(given) and any(self.scalars.compare(p, given).is_match for p in table.values())

    def _has_parameters(self, law: Any, given: Any) -> bool:
        """As `m = 6, s = 0.41` has, in their order, under names of the student's own."""
        if not isinstance(given, Table) or len(given) != len(law.parameters):
            return False
        if not all(isinstance(name, Label) and is_scalar(value) for name, value in given.items()):
            return False
        return all(
            any(self._parameter(form, value).is_match for form, _ in _forms(parameter, wanted, wanted))
            for parameter, wanted, value in zip(law.parameters, law.args, given.values(), strict=True)
        )

    def _named_law(self, expected: Any, given: Any) -> Finding:
        if expected.discrete != given.discrete:
            return unlike(f"a {'discrete' if expected.discrete else 'continuous'} distribution is expected")
        found = finding_of(same_law(expected, given, self.key.facts))
        if not found.is_match and type(given) is StudentT and self._has_its_scale_squared(expected, given):
            return unsure("it is right if its last parameter is the square of the scale, as in some books")
        if found.fit is Fit.EQUAL or type(expected) is not type(given) or not self.scalars.has_points:
            return found
        rounded = self._rounded_law(expected, given) or found
        if rounded.fit < Fit.DIFFERENT:
            return replace(rounded, comparison=found.comparison)
        # The witness must not be a parameter that is only rounded.
        is_by_parameter = found.comparison.detail.startswith("the parameter") and rounded.comparison.witness
        return rounded if is_by_parameter else found

    def _has_its_scale_squared(self, expected: Any, given: Any) -> bool:
        if type(expected) is not StudentT or self.claim.is_indirect:
            return False
        if self._parameter(expected.sigma, given.sigma).is_match:
            return False
        return worst(map(self._parameter, (expected.nu, expected.mu, expected.sigma**2), given.args)).is_match

    def _rounded_law(self, expected: Any, given: Any) -> Finding | None:
        """Two laws of one family, parameter by parameter."""
        if isinstance(expected, Mixture) and len(expected.parts) == len(given.parts) <= _MOST_PARTS:
            wanted = list(zip(expected.weights, expected.parts, strict=True))
            orders = permutations(zip(given.weights, given.parts, strict=True))
            return best(worst(map(self._component, wanted, order)) for order in orders)
        if not expected.parameters:
            return None
        return worst(
            about(
                best(self._parameter(*pair) for pair in _forms(parameter, wanted, value)),
                f"the parameter '{parameter.name}'",
            )
            for parameter, wanted, value in zip(expected.parameters, expected.args, given.args, strict=True)
        )

    def _component(self, expected: tuple[Any, Any], given: tuple[Any, Any]) -> Finding:
        return worst([self._parameter(expected[0], given[0]), self._named_law(expected[1], given[1])])

    def _parameter(self, expected: Any, given: Any) -> Finding:
        if expected.is_Matrix:
            return self.entries(expected, given)
        return self.scalars.compare(expected, given, may_be_whole=False)

    def _written_out(self, law: Any, formula: Any) -> Finding:
        """Its variable is whichever symbol the law does not have."""
        if getattr(law, "has_labels", False):
            return _NO_LAW
        own = sorted(symbols_of(formula) - law.free_symbols, key=lambda symbol: key_of(symbol.name))
        own, is_kernel = named(own, self.key.variable), self.claim.is_proportional
        if not isinstance(law, Univariate):
            return self._joint_density(law, formula, own)
        if not own:
            return self._constant(law, formula)
        if not is_kernel and len(own) == 1 and own[0].name in ("Z", "T") and linear(formula, own[0]):
            return unsure(f"it does not say what {own[0]} is")
        if len(own) > 1 and not is_kernel:
            return unlike(f"a density has one variable, and this has {', '.join(map(pretty, own))}")
        findings = [
            self.density(law, formula, x, is_kernel) for x in named(own, self.statement.variable, "theta")
        ]
        return findings[0] if len(findings) == 1 else for_some_symbol(findings)

    def _constant(self, law: Any, formula: Any) -> Finding:
        """A flat density, or one in π, which some courses use for a chance."""
        x, is_kernel = sp.Symbol("x", positive=True), self.claim.is_proportional
        if (found := self.density(law, formula, x, is_kernel)).is_match:
            is_meant = self.statement.variable or self.statement.support or is_kernel
            return (
                found if is_meant else unsure("this number is the flat density, but may not be meant as one")
            )
        if (
            formula.has(sp.pi)
            and (found := self.density(law, formula.xreplace({sp.pi: x}), x, is_kernel)).is_match
        ):
            return found
        return _NO_LAW

    def density(self, law: Any, formula: Any, variable: Any, is_kernel: bool) -> Finding:
        """A formula is the density if the two agree on the support."""
        if table := masses(law):
            given = self.scaled([substituted(formula, variable, value) for value in table], 1)
            pairs = zip(table.items(), given, strict=True)
            return worst(about(self.scalars.compare(p, q), f"the probability of {v}") for (v, p), q in pairs)
        x = sp.Dummy(variable.name, **law.variable().assumptions0)
        inside = [condition._replace(strict=not law.discrete) for condition in law.region(x)]
        sides, scalars = (
            (density_on(law, x, inside), formula.xreplace({variable: x})),
            self.scalars.assuming(*inside),
        )
        return (
            scalars.proportional(*sides, [x]) if is_kernel else about(scalars.compare(*sides), "the density")
        )

    def _joint_density(self, law: Any, formula: Any, own: list[Any]) -> Finding:
        """Numbered letters say which entry each is. Others may be in the alphabet's order, or in any."""
        size = law.shape[0]
        if law.shape[1] != 1 or not 0 < len(own) <= size:
            return _NO_LAW
        if places := numbered(own, size):
            return self._density_in(law, formula, own, places)
        found = self._density_in(law, formula, own, range(len(own)))
        orders = permutations(range(size), len(own)) if size <= _MOST_PARTS else ()
        if not found.is_match and any(
            self._density_in(law, formula, own, order).is_match for order in orders
        ):
            return unsure("that depends on which letter is which entry")
        return found

    def _density_in(self, law: Any, formula: Any, own: list[Any], places: Iterable[int]) -> Finding:
        """Shares add up to 1, so the last may be written as 1 less the others."""
        x = list(unknown := law.unknown("x"))
        sides = [law.density(unknown), formula.xreplace({s: x[k] for s, k in zip(own, places, strict=True)})]
        inside = [condition for condition in law.region(unknown) if condition.expr.is_Symbol]
        if isinstance(law, Dirichlet) and any(term.has(*x) for term in sides[1].atoms(sp.Add)):
            *x, share = x
            last = {share: 1 - sp.Add(*x)}
            sides = [side.xreplace(last) for side in sides]
            inside = [condition._replace(expr=condition.expr.xreplace(last)) for condition in inside]
        scalars = self.scalars.assuming(*inside)
        wanted, given = sides
        if self.claim.is_proportional:
            return scalars.proportional(wanted, given, x)
        return scalars.compare(wanted, given)

    def family(self, density: Any, draw: Iterable[Any], parameters: Iterable[Any], given: Any) -> Finding:
        """Any f, φ and g will do, if they keep to their own variables and rebuild the density."""
        if not (parts := factorisation(given)):
            return unlike("three parts are expected: f = …, phi = (…), g = (…), with φ as long as g")
        if sp.Tuple(*parts.phi).has(*draw) or sp.Tuple(parts.f, *parts.g).has(*parameters):
            return differing("φ may hold only the parameter, and f and g only the draw")
        return about(finding_of(compare(density, parts.density, self.key.facts)), "the density")


def _with_parameters(law: Any, table: Table) -> Any | None:
    """The member of a law's family that `a = 7, b = 3` would mean."""
    try:
        return type(law)(**{str(name): value for name, value in table.items()}) if law.parameters else None
    except SymbayesError:
        return None


def _forms(parameter: Any, expected: Any, given: Any) -> Iterator[tuple[Any, Any]]:
    """A variance may have been written, and so rounded, as a standard deviation."""
    yield expected, given
    if not expected.is_Matrix:
        for write in {alternative.write for alternative in parameter.alternatives.values()}:
            yield write(expected), write(given)
