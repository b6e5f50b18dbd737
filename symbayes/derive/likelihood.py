"""The probability of one variable's data, as terms in the unknowns. A sample enters through its statistics."""

from collections.abc import Iterable, Mapping
from typing import Any

import sympy as sp

from symbayes.algebra import columns
from symbayes.algebra.polynomials import ONE, coefficients, depends, join, separate
from symbayes.algebra.ranges import ranges
from symbayes.algebra.signs import Inequality, assuming, holds, varies
from symbayes.algebra.special import Atom, exponential, power
from symbayes.algebra.terms import Term, multiply, narrowed, regions, substitute
from symbayes.algebra.tidy import tidy
from symbayes.core.errors import IntractableError, SymbayesError
from symbayes.derive.data import CENSORED
from symbayes.derive.samples import Missing, Rows, Sample, Summarised
from symbayes.derive.state import entries
from symbayes.distributions.elimination import eliminate
from symbayes.distributions.families.multinomial import arrangements
from symbayes.distributions.finite import Finite


def of_one(law: Any, x: Any, value: Any) -> list[Term]:
    """For one draw of the variable `x`."""
    if isinstance(law, Finite):
        if value.free_symbols and not law.free_symbols:
            raise SymbayesError("a draw from a table has to be one of its values; for symbols, give counts")
        return [term for term in substitute(law.terms(value), {}) if 0 not in term.factors]
    if hasattr(law, "table") and value.is_Rational:
        return [Term(sp.Mul.make_args(law.table[value]))] if value in law.table else []
    if law.discrete and any(number.is_integer is False for number in entries(x, value).values()):
        return []
    if not law.discrete and points_of(law):
        return _joined(_beside_points(substitute(law.terms(x), {x: value})))
    return substitute(_joined(law.terms(x)), entries(x, value))


def points_of(law: Any) -> set[Any]:
    """The values in a table, or those of the tables within a mixture."""
    return {value for table in law.atoms(Finite) for value in table.table}


def _beside_points(terms: list[Term]) -> list[Term]:
    """At a single point with weight, that weight; anywhere else, the density."""
    atoms = [next((factor for factor in term.factors if isinstance(factor, Atom)), None) for term in terms]
    if any(atom is not None and atom.free_symbols for atom in atoms):
        raise IntractableError("cannot tell whether a draw falls on one of the mixture's single points")
    wanted = Atom(0) if Atom(0) in atoms else None
    return [
        Term(tuple(factor for factor in term.factors if factor is not atom), term.region)
        for term, atom in zip(terms, atoms, strict=True)
        if atom == wanted
    ]


def of_counts(law: Any, x: Any, counts: Mapping[Any, Any]) -> list[Term]:
    if not law.discrete:
        raise SymbayesError("counts are for a discrete variable; list the draws instead")
    each = (_to_the_power(of_one(law, x, value), count) for value, count in counts.items() if count != 0)
    return multiply([Term((arrangements(list(counts.values())),))], *each)


def of_censored(law: Any, x: Any, event: Any, count: int) -> list[Term]:
    """For `count` draws of which only `event` is known."""
    limits = regions(event.xreplace({CENSORED: x}))
    if isinstance(law, Finite):
        terms = [
            t
            for value in law.table
            for t in multiply(law.terms(value), substitute([Term((), r) for r in limits], {x: value}))
        ]
    elif any(map(varies, law.support())) or not law.parameters:
        terms = eliminate(multiply(law.terms(x), [Term((), region) for region in limits]), x, law.discrete)
    else:
        with assuming(unknowns=[x]):
            stretches = [found for region in limits for found in ranges(region, x, law.discrete)]
        terms = [Term((tidy(law.mass_between(low, high)),), rest) for low, high, rest in stretches]
    return _to_the_power(_joined([term for term in terms if 0 not in term.factors]), sp.Integer(count))


def _joined(terms: list[Term]) -> list[Term]:
    """Terms on one region as one term, so that n draws from a mixture make n factors and not 2ⁿ terms."""
    by_region: dict[Any, list[Term]] = {}
    for term in terms:
        by_region.setdefault(frozenset(term.region), []).append(term)
    return [
        same[0] if len(same) == 1 else Term((sp.Add(*(t.value for t in same)),), same[0].region)
        for same in by_region.values()
    ]


def _to_the_power(terms: list[Term], count: Any) -> list[Term]:
    if len(terms) > 1 and len({term.region for term in terms}) == 1:
        terms = _joined(terms)
    if len(terms) <= 1:
        return [
            Term(tuple(power(factor, count, longest=0) for factor in term.factors), term.region)
            for term in terms
        ]
    if not count.is_Integer:
        raise IntractableError("a symbolic count needs a likelihood with one formula")
    return multiply(*[terms] * int(count))


def of_sample(law: Any, x: Any, sample: Sample) -> list[Term]:
    """For independent draws, in order."""
    if sample.size == 0:
        return [Term()]
    has_points = isinstance(law, Finite) or (not law.discrete and points_of(law))
    terms = None if has_points else _joined(law.terms(x))
    if isinstance(sample, Rows):
        if (
            law.discrete
            and not isinstance(law, Finite)
            and not all(map(_is_whole, (sample.table[s] for s in entries(x, x))))
        ):
            return []
        if terms is None or len(terms) > 1:
            rows = sample.distinct(sp.Tuple(x, law))
            return multiply(
                *(
                    _to_the_power(of_one(law.xreplace(row), x, x.xreplace(row)), sp.Integer(n))
                    for row, n in rows
                )
            )
    elif terms is None or len(terms) > 1:
        raise SymbayesError("this likelihood needs the draws themselves, or their counts")
    elif (
        isinstance(sample, Summarised)
        and law.discrete
        and any(k in ("sum", "min", "max") and v.is_integer is False for k, v in sample.given.items())
    ):
        return []
    region = narrowed(condition for own in terms[0].region for condition in sample.everywhere(own))
    if region is None:
        return []
    with assuming(terms[0].region):
        return [
            Term(tuple(part for factor in terms[0].factors for part in _over_rows(factor, sample)), region)
        ]


def _is_whole(column: Any) -> bool:
    return (
        all(value.q == 1 for value in column)
        if columns.is_rational(column)
        else all(v.is_integer is not False for v in column)
    )


def _over_rows(factor: Any, sample: Sample) -> Iterable[Any]:
    """Factors that multiply to the product of `factor` over the rows."""
    if not depends(factor, sample.symbols):
        return [
            power(tidy(factor) if factor.free_symbols and not sample.size.is_number else factor, sample.size)
        ]
    base, exponent = factor.as_base_exp()
    if base is sp.E:
        return _exponential(exponent, sample)
    if not depends(base, sample.symbols):
        return [power(base, sample.sum(exponent))] if _separates(exponent, sample) else sample.product(factor)
    if base.is_Mul and (exponent.is_integer or sum(not holds(Inequality(part)) for part in base.args) <= 1):
        return [part for inner in base.args for part in _over_rows(inner**exponent, sample)]
    if (
        not depends(exponent, sample.symbols)
        and varies(exponent)
        and base.free_symbols <= set(sample.symbols)
    ):
        return [sp.exp(exponent * sample.sum(sp.log(base)))]
    return sample.product(factor)


def _separates(expr: Any, sample: Sample) -> bool:
    return isinstance(sample, Rows) or not any(
        varies(feature.xreplace(dict.fromkeys(sample.symbols, sp.Dummy())))
        for feature in separate(expr, sample.symbols)
    )


def _exponential(exponent: Any, sample: Sample) -> Iterable[Any]:
    """exp Σ φ(θ) g(x) becomes exp Σ φ(θ) Σᵢ g(xᵢ). What has no unknown stays apart, to cancel."""
    unknowns = [symbol for symbol in exponent.free_symbols - set(sample.symbols) if varies(symbol)]
    parts = separate(exponent, unknowns)
    tangled = {feature: parts.pop(feature) for feature in list(parts) if depends(feature, sample.symbols)}
    free = parts.pop(ONE, sp.S.Zero)
    if isinstance(sample, Summarised):
        sample.centred = (
            sample.symbolic
            and len(parts) > 1
            and len(coefficients(exponent, sample.symbols[0], 2) or ()) == 3
        )
    summed = {
        feature: sp.expand_mul(total) if total.has(Missing) else total
        for feature, g in parts.items()
        for total in [sample.sum(g)]
    }
    rest = [
        exponential(part)
        for part in sp.expand_mul(sample.sum(free)).as_independent(Missing, as_Add=True)
        if part != 0
    ]
    return [*rest, exponential(join(summed)), *(sample.product(sp.exp(join(tangled))) if tangled else ())]
