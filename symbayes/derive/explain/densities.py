"""Working that ends in a named distribution or a density."""

from collections.abc import Iterator
from typing import Any

import sympy as sp

from symbayes.algebra.shapes import Shape
from symbayes.algebra.terms import between
from symbayes.derive.answers import of
from symbayes.derive.explain import parts
from symbayes.derive.joint import Reduction
from symbayes.derive.state import State
from symbayes.distributions.compound import Mixture
from symbayes.distributions.elimination import Move
from symbayes.distributions.families import Normal
from symbayes.distributions.finite import Finite
from symbayes.distributions.marginals import Unknown
from symbayes.distributions.naming import Named, law_of, without_common
from symbayes.distributions.working import brief, is_short, kernel_of, move_steps, reading, reduced, relations
from symbayes.notation.display import (
    AsTyped,
    Beside,
    Between,
    Exp,
    Listing,
    Over,
    Plus,
    Rounded,
    Times,
    equation,
    filled,
)
from symbayes.working.derivation import CONCLUSION
from symbayes.working.digits import decimals, law_in_decimals
from symbayes.working.steps import Chain, Line, Note, Step, Table, note, words

_TOTAL = sp.Symbol("Z")
_WIDEST_WEIGHT = 64  # characters, past which the table leaves the exact weights to the conclusion


def conclusion(state: State, shown: Any, law: Any, reason: str = "") -> Line:
    """θ | data ~ Beta(5, 2)"""
    subject = Between(shown, "|", AsTyped(Listing(*state.given))) if state.given else shown
    return Line(CONCLUSION, words(reason), subject, "~", law)


def working(state: State, shown: Any, target: Unknown, reduction: Reduction, named: Named) -> Iterator[Step]:
    factors, x, (law, pieces, weights) = reduction.factors, target.symbol, named
    others = [
        v
        for v in state.unknowns_in(s for f in factors for s in f.symbols)
        if not set(v.unknown.symbols) & set(target.symbols)
    ]
    is_formula = isinstance(x, sp.Dummy)
    subject = of(state, "p", x if is_formula else shown)
    yield from parts.preamble(state, factors)
    if is_formula:
        yield note("change-of-variable", "Write {}.", equation(x, shown))
    region = [
        condition
        for factor in factors
        if not factor.selectors
        for condition in factor.cases[0].terms[0].region
    ]
    chain = Chain(subject, target.symbols, relations(tuple(region)))
    if (
        any(factor.variable in state.informed or factor.variable is None for factor in factors)
        and state.informed
    ):
        chain.then("∝", parts.over(parts.labels(state, factors), others), "bayes-rule", "Bayes' rule")
    elif not is_formula:
        chain.equals(
            parts.over(parts.labels(state, factors), others), "total-probability", "total probability"
        )
    if (written := parts.product_of(factors)) is not None:
        why = "prior times likelihood" if state.informed else "write out each density"
        chain.equals(parts.over(written, others), "substitute", why)
    if others:
        yield from chain
        yield from parts.integrals(reduction)
        chain = Chain(subject, target.symbols)
        value = sp.Mul(*reduction.constants, reduction.terms[0].value)
        if target.whole and not state.informed and len(reduction.terms) == 1 and is_short(value):
            yield from Chain(subject, where=relations(reduction.terms[0].region)).equals(value, "substitute")
            yield conclusion(state, shown, law)
            return
    if x.is_Matrix:
        kernel, found = pieces[0].block.kernel, pieces[0].match
        if is_short(kernel):
            yield from chain.then("∝", kernel, "drop-constants", words("drop the factors free of {}", shown))
        else:
            yield from chain
        yield Note("kernel", ("This is ", *reading(found, x), "."))
    elif weights:
        yield from chain
        yield from _points_and_rest(x, pieces, weights)
    elif len(pieces) == 1:
        yield from _one_kernel(chain, *pieces[0][:2])
    elif pieces:
        yield from chain
        yield from _several_kernels(subject, pieces, law)
    else:
        yield from chain
    yield from _concluding(state, shown, law)
    if rounded := law_in_decimals(law):
        yield note("decimal", "In decimals, this is about {}.", rounded)
    if not x.is_Matrix and pieces and not isinstance(law, Mixture):
        yield from _density(subject, x, law)


def _concluding(state: State, shown: Any, law: Any) -> Iterator[Step]:
    """A long sum that every weight of a mixture is divided by is written once."""
    is_free = _TOTAL.name not in {*state.variables, *(symbol.name for symbol in law.free_symbols)}
    is_long = isinstance(law, Mixture) and not is_short(sp.Tuple(*law.weights))
    shared = set.intersection(*map(_sums_below, law.weights)) if is_free and is_long else set()
    if len(shared) != 1:
        yield conclusion(state, shown, law)
        return
    total = shared.pop()
    yield from Chain(_TOTAL).equals(total, "normaliser", "the total weight, up to a factor")
    yield conclusion(state, shown, filled(law, {total: _TOTAL}))


def _sums_below(weight: Any) -> set[Any]:
    powers = (factor.as_base_exp() for factor in sp.Mul.make_args(weight))
    return {base for base, exponent in powers if exponent == -1 and base.is_Add}


def _one_kernel(chain: Chain, shape: Shape, total: Any) -> Iterator[Step]:
    x, found = shape.x, total.match if total.rule == "kernel" else None
    if is_short(shape.kernel):
        cut = found is None or not found.is_whole or found.law.support()[0] not in (0, -sp.oo)
        why = words("drop the factors free of {}", x)
        if cut and (shape.low, shape.high) != (-sp.oo, sp.oo):
            why += words("; {}", parts.range_of(x, shape.low, shape.high))
        chain.where += tuple(relations(between(x, shape.low, shape.high)))
        chain.then("∝", kernel_of(shape), "drop-constants", why)
    if found and isinstance(found.law, Normal) and found.is_whole:
        mean, variance = map(reduced, found.law.args)
        square, is_precision = (x - mean) ** 2, sp.numer(variance) == 1 and sp.denom(variance).is_Add
        exponent = Over(Beside(1 / variance, square), 2) if is_precision else Over(square, Times(2, variance))
        yield from chain.then("∝", Exp(-exponent), "complete-the-square", "complete the square")
        yield Note("kernel", ("This is ", *reading(found, x), "."))
    elif found and shape.whole:
        yield from chain
        yield Note("kernel", ("This is ", *reading(found, x), "."))
    else:
        yield from chain
        yield from move_steps(Move(shape, total))


def _several_kernels(subject: Any, pieces: list[Any], law: Any) -> Iterator[Step]:
    x, constants = pieces[0].shape.x, without_common([piece.shape.constant for piece in pieces])
    if len(pieces) > 12 or not all(is_short(piece.shape.kernel) for piece in pieces):
        yield note("pieces", f"This is a sum of {len(pieces)} kernels, each integrated by itself.")
        return
    constants = list(map(reduced, constants))
    constants = (
        [c / sp.gcd(constants) for c in constants] if all(c.is_Rational for c in constants) else constants
    )
    terms = [
        Times(c, piece.shape.kernel) if c != 1 else piece.shape.kernel
        for c, piece in zip(constants, pieces, strict=True)
    ]
    if len({(piece.shape.low, piece.shape.high) for piece in pieces}) == 1:
        yield from Chain(subject, [x]).then("∝", Plus(*terms), "drop-constants")
    else:
        rows = tuple(
            (parts.range_of(x, p.shape.low, p.shape.high), term)
            for p, term in zip(pieces, terms, strict=True)
        )
        yield Table(
            "pieces",
            words("Up to a constant, {} is made of these pieces.", subject),
            ("range", "piece"),
            rows,
        )
    for piece in pieces:
        yield from move_steps(piece)
    if isinstance(law, Mixture) and not law.has(Finite):
        rows = [
            (law_of(p.total.match), parts.cell(w, _WIDEST_WEIGHT), decimals(w) or w)
            for p, w in zip(pieces, law.weights, strict=True)
        ]
        count = 2 if all(isinstance(exact, Rounded) or exact == digits for _, exact, digits in rows) else 3
        why = words("Each kernel is a component, weighted by its share of the total.")
        yield Table(
            "mixture", why, ("component", "weight", "decimal")[:count], tuple(row[:count] for row in rows)
        )


def _points_and_rest(x: Any, pieces: list[Any], weights: Any) -> Iterator[Step]:
    for piece in pieces[:4]:
        yield from move_steps(piece)
    total = sp.Add(*(weight for _, weight in weights))
    rows = tuple(
        (
            equation(x, *part.table) if isinstance(part, Finite) else part,
            *map(brief, (weight, weight / total)),
        )
        for part, weight in weights
    )
    why = words("Each single point has a weight of its own, and the density has its integral for a weight.")
    yield Table("point-masses", why, ("part", "weight, up to a factor", "share"), rows)


def _density(subject: Any, x: Any, law: Any) -> Iterator[Step]:
    terms = law.terms(x)
    if len(terms) == 1 and is_short(terms[0].value):
        written = terms[0].value if law.discrete else parts.tidy_constants(terms[0].value, x)
        yield from Chain(subject, where=relations(terms[0].region)).equals(written, "density")
