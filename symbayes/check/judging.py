"""Whether a claim fits an expected value, for each kind of value."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations
from typing import Any

import sympy as sp

from symbayes.algebra.equality import compare, proportional
from symbayes.check.classes import boundary_fit, common_terms, discriminant_fit
from symbayes.check.findings import Finding, Fit, Scalars, best, finding_of, unlike, worst
from symbayes.check.keys import Key, symbols_of
from symbayes.check.reading.claims import Claim, Statement, Table, is_scalar
from symbayes.check.reading.vocabulary import key_of
from symbayes.core.errors import SymbayesError
from symbayes.core.labels import Label
from symbayes.derive.classes.boundary import Boundary
from symbayes.distributions.base import Distribution
from symbayes.distributions.compound import Mixture
from symbayes.distributions.equality import density_on, listed_values, same_law
from symbayes.distributions.exponential.family import ExponentialFamily
from symbayes.distributions.univariate import Univariate
from symbayes.notation.unicode import pretty

_MOST_PARTS = 4  # of a mixture whose rounded components are tried in every order


class Judge:
    """Compares one claim of a statement with the key's value, or with what a mistake would make of that."""

    def __init__(self, key: Key, statement: Statement, claim: Claim, digits: float) -> None:
        self.key, self.statement, self.claim = key, statement, claim
        self.scalars = Scalars(key.facts, claim.decimals, key.decimals, digits)

    def fit(self, expected: Any) -> Finding:
        expected, given = _unboxed(expected), _unboxed(self.claim.value)
        if isinstance(expected, Label) or isinstance(given, Label):
            return finding_of(compare(expected, given))
        if isinstance(expected, Boundary):
            return boundary_fit(expected, given, self.scalars)
        if isinstance(expected, ExponentialFamily):
            return self.family(expected, given)
        if isinstance(expected, Table):
            return self.table(expected, given)
        if isinstance(expected, Distribution):
            found = self.law(expected, given)
            is_ranged = self.statement.support and isinstance(expected, Univariate)
            return self.on_range(found, expected.support(), expected.discrete) if is_ranged else found
        if expected.is_Matrix:
            return self.entries(expected, given)
        if isinstance(given, Univariate) and len(own := self.key.symbols - given.free_symbols) == 1:
            return _swapped(self.density(given, expected, own.pop(), self.key.is_proportional))
        if isinstance(given, Table) and any(
            self.scalars.compare(expected, entry).is_match for entry in given.values()
        ):
            return Finding(Fit.UNSURE, reason="it gives several values, where one was asked for")
        if not is_scalar(given):
            return unlike(f"{'a formula' if expected.free_symbols else 'a number'} is expected")
        found = self.formula(expected, given)
        if not found.is_match and (expected.is_Piecewise or given.is_Piecewise):
            return self.by_cases(expected, given) or found
        return self.on_range(found, self.key.support.ends()) if self.key.support else found

    def on_range(self, found: Finding, ends: tuple[Any, Any], discrete: bool = False) -> Finding:
        """A range that the answer states has to be right too."""
        if not (found.is_match and self.statement.support):
            return found
        stated = finding_of(compare(ends, self.statement.support.ends(discrete), self.key.facts))
        return found if stated.is_match else _about(stated, "the support")

    def by_cases(self, expected: Any, given: Any) -> Finding | None:
        """One side is a formula on a range and 0 elsewhere, and the other is that formula alone."""
        cases, plain = (expected, given) if expected.is_Piecewise else (given, expected)
        if plain.is_Piecewise or len(cases.args) != 2 or tuple(cases.args[1]) != (0, sp.true):
            return None
        formula, when = cases.args[0]
        sides = (formula, plain) if expected.is_Piecewise else (plain, formula)
        if not (found := replace(self.scalars, facts=(*self.key.facts, when)).compare(*sides)).is_match:
            return None
        if (stated := self.statement.support) and len(own := when.free_symbols) == 1:
            x = own.pop()
            ranges = (when, (x > stated.low) & (x < stated.high))
            same = compare(*(sp.Piecewise((1, condition), (0, True)) for condition in ranges))
            return found if same.equal else None
        return Finding(Fit.UNSURE, reason="the formulas agree, but only one of them is 0 outside a range")

    def formula(self, expected: Any, given: Any) -> Finding:
        may_be_a_kernel = self.key.source is None or self.key.source.kind == "density"
        if (
            (self.claim.is_proportional or self.key.is_proportional)
            and expected.free_symbols
            and may_be_a_kernel
        ):
            return self.up_to_a_factor(expected, given)
        if terms := common_terms(self.key):
            return discriminant_fit(expected, given, terms, self.scalars)
        return self.scalars.compare(expected, given)

    def up_to_a_factor(self, expected: Any, given: Any) -> Finding:
        """The factor is free of the parameter. If nothing says which that is, every choice must agree."""
        symbols = sorted(symbols_of(expected), key=str)
        for name in (self.key.variable, self.statement.variable, "theta"):
            if named := [symbol for symbol in symbols if key_of(symbol.name) == name]:
                return self.kernel(expected, given, named, self.key.facts)
        if (strict := self.kernel(expected, given, symbols, self.key.facts)).fit is Fit.EQUAL or len(
            symbols
        ) == 1:
            return strict
        return _for_some_symbol(self.kernel(expected, given, [symbol], self.key.facts) for symbol in symbols)

    def kernel(self, expected: Any, given: Any, symbols: list[Any], facts: Any) -> Finding:
        comparison = proportional(given, expected, symbols, facts)
        return finding_of(replace(comparison, detail="ratio") if comparison.witness else comparison)

    def entries(self, expected: Any, given: Any) -> Finding:
        values = (
            list(given.values()) if isinstance(given, Table) else given.flat() if given.is_Matrix else [given]
        )
        shape = getattr(given, "shape", (len(values), 1))
        if sorted(shape) != sorted(expected.shape) or (1 not in shape and shape != expected.shape):
            sizes = " × ".join(str(size) for size in expected.shape if size > 1)
            return unlike(f"{sizes or 1} entries are expected")
        if not all(map(is_scalar, values)):
            return unlike("each entry should be a number")
        pairs = zip(expected.flat(), self.scaled(values, sum(expected)), strict=True)
        return worst(
            _about(self.scalars.compare(a, b), _entry(i, expected)) for i, (a, b) in enumerate(pairs)
        )

    def scaled(self, values: list[Any], total: Any) -> list[Any]:
        """After ∝, weights are brought to the expected total."""
        is_scaled = (self.claim.is_proportional or self.key.is_proportional) and sum(values) != 0
        return [value * total / sum(values) for value in values] if is_scaled and total != 0 else values

    def table(self, expected: Table, given: Any) -> Finding:
        if isinstance(given, Univariate) and (values := listed_values(given)):
            given = Table({value: given.pdf(value) for value in values})
        if not isinstance(given, Table):
            return self.entries(sp.ImmutableMatrix(list(expected.values())), given)
        weights = list(given.values())
        if not all(map(is_scalar, weights)):
            return unlike("each entry should be a number")
        total = sum(expected.values())
        if total == 1 and all(weight.is_Integer and weight >= 0 for weight in weights) and sum(weights):
            weights = [weight / sum(weights) for weight in weights]
        shares = dict(zip(given, self.scaled(weights, total), strict=True))
        if strangers := [label for label in shares if label not in expected and isinstance(label, Label)]:
            is_renamed = self.entries(sp.ImmutableMatrix(list(expected.values())), given).is_match
            reason = f"'{strangers[0]}' is not one of the labels"
            return replace(unlike(reason), fit=Fit.UNSURE if is_renamed else Fit.DIFFERENT)
        return worst(
            _about(
                self.scalars.compare(expected.get(v, sp.S.Zero), shares.get(v, sp.S.Zero)),
                f"the entry for {v}",
            )
            for v in {**expected, **shares}
        )

    def law(self, expected: Any, given: Any) -> Finding:
        if isinstance(given, Distribution):
            return self.named_law(expected, given)
        if isinstance(given, Table) and (named := _with_parameters(expected, given)):
            found = self.named_law(expected, named)
            return (
                Finding(Fit.UNSURE, reason="it gives parameters, but names no distribution")
                if found.is_match
                else found
            )
        if isinstance(given, Table) or (given.is_Matrix and isinstance(expected, Univariate)):
            values = listed_values(expected) if isinstance(expected, Univariate) else []
            masses = Table({value: expected.pdf(value) for value in values})
            return self.table(masses, given) if values else unlike("a distribution is expected, by its name")
        if not is_scalar(given) or getattr(expected, "has_labels", False):
            return unlike("a distribution is expected")
        own = sorted(symbols_of(given) - expected.free_symbols, key=lambda symbol: key_of(symbol.name))
        own = [s for s in own if key_of(s.name) == self.key.variable] or own
        if not isinstance(expected, Univariate):
            return self.joint_density(expected, given, own)
        if len(own) > 1 and not self.claim.is_proportional:
            return unlike(f"a density has one variable, and this has {', '.join(map(pretty, own))}")
        for name in (self.statement.variable, "theta"):
            own = [s for s in own if key_of(s.name) == name] or own
        if len(own) > 1:
            return _for_some_symbol(self.density(expected, given, x, is_kernel=True) for x in own)
        found = self.density(expected, given, own[0] if own else sp.Symbol("x"), self.claim.is_proportional)
        is_meant = self.statement.variable or self.statement.support or self.claim.is_proportional
        if own or (is_meant and found.is_match):
            return found
        if given.has(sp.pi) and not found.is_match:  # some courses call a chance π
            chance = sp.Symbol("pi", positive=True)
            if (
                other := self.density(
                    expected, given.xreplace({sp.pi: chance}), chance, self.claim.is_proportional
                )
            ).is_match:
                return other
        if found.is_match:
            return Finding(Fit.UNSURE, reason="this number is the flat density, but may not be meant as one")
        return unlike("a distribution is expected")

    def named_law(self, expected: Any, given: Any) -> Finding:
        if expected.discrete != given.discrete:
            return unlike(f"a {'discrete' if expected.discrete else 'continuous'} distribution is expected")
        found = finding_of(same_law(expected, given, self.key.facts))
        if found.fit is Fit.EQUAL or type(expected) is not type(given) or not self.scalars.has_points:
            return found
        rounded = self.rounded_law(expected, given) or found
        return replace(rounded, comparison=found.comparison) if rounded.fit < Fit.DIFFERENT else found

    def rounded_law(self, expected: Any, given: Any) -> Finding | None:
        """Two laws of one family, parameter by parameter."""
        if isinstance(expected, Mixture) and len(expected.parts) == len(given.parts) <= _MOST_PARTS:
            wanted = list(zip(expected.weights, expected.parts, strict=True))
            orders = permutations(zip(given.weights, given.parts, strict=True))
            return best(worst(map(self.component, wanted, order)) for order in orders)
        if not expected.parameters:
            return None
        return worst(
            best(self.parameter(*pair) for pair in _forms(parameter, wanted, value))
            for parameter, wanted, value in zip(expected.parameters, expected.args, given.args, strict=True)
        )

    def component(self, expected: tuple[Any, Any], given: tuple[Any, Any]) -> Finding:
        return worst([self.parameter(expected[0], given[0]), self.named_law(expected[1], given[1])])

    def parameter(self, expected: Any, given: Any) -> Finding:
        if expected.is_Matrix:
            return self.entries(expected, given)
        return self.scalars.compare(expected, given, may_be_whole=False)

    def density(self, law: Any, formula: Any, variable: Any, is_kernel: bool) -> Finding:
        """A formula is the density if the two agree on the support."""
        if values := listed_values(law):
            masses = [formula.subs(variable, value) for value in values]
            pairs = zip(values, self.scaled(masses, 1), strict=True)
            return worst(
                _about(self.scalars.compare(law.pdf(v), p), f"the probability of {v}") for v, p in pairs
            )
        x = sp.Dummy(variable.name, **law.variable().assumptions0)
        inside = [condition._replace(strict=not law.discrete) for condition in law.region(x)]
        density, formula = density_on(law, x, inside), formula.xreplace({variable: x})
        facts = (*self.key.facts, *inside)
        if is_kernel:
            return self.kernel(density, formula, [x], facts)
        return _about(replace(self.scalars, facts=facts).compare(density, formula), "the density")

    def joint_density(self, law: Any, formula: Any, own: list[Any]) -> Finding:
        if law.shape != (len(own), 1):
            return unlike("a distribution is expected")
        x = law.unknown("x")
        density, formula = law.density(x), formula.xreplace(dict(zip(own, x, strict=True)))
        facts = (*self.key.facts, *(c for c in law.region(x) if c.expr.is_Symbol))
        if self.claim.is_proportional:
            return self.kernel(density, formula, list(x), facts)
        return replace(self.scalars, facts=facts).compare(density, formula)

    def family(self, expected: ExponentialFamily, given: Any) -> Finding:
        """Any f, φ and g will do, if they keep to their own variables and rebuild the density."""
        if not isinstance(given, Table) or set(given) != {"f", "phi", "g"}:
            return unlike("three parts are expected: f = …, phi = (…), g = (…)")
        f, phi, g = (sp.Matrix([given[name]]).flat() for name in ("f", "phi", "g"))
        if len(f) != 1 or len(phi) != len(g):
            return unlike("f is one formula, and φ and g have the same length")
        if any(part.has(*expected.draw.symbols) for part in phi) or any(
            part.has(*expected.space.symbols) for part in (*f, *g)
        ):
            return replace(
                unlike("φ may hold only the parameter, and f and g only the draw"), fit=Fit.DIFFERENT
            )
        rebuilt = f[0] * sp.exp(sp.Add(*(a * b for a, b in zip(phi, g, strict=True))))
        return _about(finding_of(compare(expected.density, rebuilt, self.key.facts)), "the density")


def _for_some_symbol(findings: Iterator[Finding]) -> Finding:
    if (found := best(findings)).is_match:
        return Finding(Fit.UNSURE, reason="that depends on which symbol is the parameter; write p(θ | x) ∝ …")
    return found


def _with_parameters(law: Any, table: Table) -> Any | None:
    """The member of a law's family that `a = 7, b = 3` would mean."""
    try:
        return type(law)(**{str(name): value for name, value in table.items()}) if law.parameters else None
    except SymbayesError:
        return None


def _entry(index: int, matrix: Any) -> str:
    row, column = divmod(index, matrix.cols)
    return f"entry {index + 1}" if 1 in matrix.shape else f"row {row + 1}, column {column + 1}"


def _unboxed(value: Any) -> Any:
    return value[0] if isinstance(value, sp.MatrixBase) and len(value) == 1 else value


def _forms(parameter: Any, expected: Any, given: Any) -> Iterator[tuple[Any, Any]]:
    """A variance may have been written, and so rounded, as a standard deviation."""
    yield expected, given
    if not expected.is_Matrix:
        for write in {alternative.write for alternative in parameter.alternatives.values()}:
            yield write(expected), write(given)


def _about(finding: Finding, subject: str) -> Finding:
    if finding.comparison.witness is None:
        return finding
    return replace(finding, comparison=replace(finding.comparison, detail=subject))


def _swapped(finding: Finding) -> Finding:
    witness = finding.comparison.witness
    if witness is None or finding.comparison.detail == "ratio":
        return finding
    turned = replace(witness, left=witness.right, right=witness.left)
    return replace(finding, comparison=replace(finding.comparison, witness=turned))
