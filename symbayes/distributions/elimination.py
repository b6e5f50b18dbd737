"""Removing one variable from a sum of terms, by integrating or summing it out."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import sympy as sp

from symbayes.algebra.balls import enclose, is_costly, tightening
from symbayes.algebra.factoring import factored
from symbayes.algebra.polynomials import coefficients, depends
from symbayes.algebra.ranges import ranges
from symbayes.algebra.roots import solutions
from symbayes.algebra.shapes import Shape
from symbayes.algebra.signs import assuming, decide, positive, require, sign, varies
from symbayes.algebra.special import Atom, GammaP, GammaQ, Guarded
from symbayes.algebra.terms import Region, Term, smooth, substitute
from symbayes.algebra.tidy import neat, written_out
from symbayes.core.errors import IntractableError, SymbayesError
from symbayes.distributions.integrals import Total, closed_integral, numerical_integral
from symbayes.distributions.sums import closed_sum, numerical_sum
from symbayes.notation.unicode import pretty


class Move(NamedTuple):
    """One integral or sum that was done, as the working shows it."""

    shape: Shape
    total: Total
    rest: Region = ()  # where the other variables lie


def shapes(terms: Iterable[Term], x: Any, whole: bool) -> Iterator[tuple[Shape, Region]]:
    """Each piece of each term as a shape in `x`, with the region of the other variables."""
    for term in terms:
        if atom_in(term, x):
            raise IntractableError("this needs a density, and the distribution has weight on single points")
        for piece in smooth(term, [x]):
            for low, high, rest in ranges(piece.region, x, whole):
                with assuming(rest):
                    shape = Shape.of(piece.factors, x, low, high, whole)
                if 0 not in shape.constant:
                    yield shape, rest


def total_of(shape: Shape, nested: bool = False) -> Total:
    """`nested` allows a numerical integral that depends on other unknowns."""
    if found := closed_sum(shape) if shape.whole else closed_integral(shape):
        return found
    others = {
        s
        for part in (*shape.factors, shape.low, shape.high)
        for s in part.free_symbols - {shape.x}
        if varies(s)
    }
    if (others and not nested) or any(
        is_costly(factor) and depends(factor, [shape.x]) for factor in shape.factors
    ):
        names = " and ".join(sorted(map(pretty, {shape.x, *others})))
        raise IntractableError(
            f"the integral over {names} has no closed form, and only one unknown can be integrated numerically"
        )
    return numerical_sum(shape) if shape.whole else numerical_integral(shape)


def eliminate(
    terms: Iterable[Term], x: Any, whole: bool, log: list[Move] | None = None, nested: bool = False
) -> list[Term]:
    """The terms with `x` integrated out, or summed out if it is `whole`."""
    with assuming(unknowns=[x]):
        points, spread = points_and_rest(terms, x, whole)
        found = [weight for _, weight in points]
        for shape, rest in shapes(spread, x, whole):
            with assuming(rest):
                total = total_of(shape, nested)
            if log is not None:
                log.append(Move(shape, total, rest))
            found += [Term((*shape.constant, *sp.Mul.make_args(addend)), rest) for addend in total.addends]
    return found


def atom_in(term: Term, x: Any) -> Any | None:
    return next(
        (factor for factor in term.factors if isinstance(factor, Atom) and depends(factor, [x])), None
    )


def points_and_rest(terms: Iterable[Term], x: Any, whole: bool) -> tuple[list[tuple[Any, Term]], list[Term]]:
    """Each value of `x` that has weight by itself, with that weight; and the terms that are densities."""
    points, rest = [], []
    for term in terms:
        for piece in smooth(term, [x]) if atom_in(term, x) else [term]:
            if atom := atom_in(piece, x):
                points += _at_atom(piece, atom, x, whole)
            else:
                rest.append(piece)
    return points, rest


def _at_atom(term: Term, atom: Any, x: Any, whole: bool) -> list[tuple[Any, Term]]:
    """∫ δ(g(x)) f(x) dx is the sum of f/|g′| over the zeros of g."""
    gap, region = atom.args[0], term.region
    match coefficients(gap, x, most=2):
        case [c, b, a] if varies(square := sp.expand_mul(b**2 - 4 * a * c)):
            region += (positive(square),)  # elsewhere it has no zero
    with assuming(region):
        points = None if whole else solutions(gap, x)
        slope: Any = sp.together(gap.diff(x))
        size = side * slope if (side := sign(slope)) else sp.Abs(slope)
    if points is None:
        raise IntractableError(f"cannot solve {pretty(gap)} = 0 for {pretty(x)}")
    rest = Term((*(factor for factor in term.factors if factor is not atom), 1 / size), region)
    return [(point, found) for point in points for found in substitute([rest], {x: point})]


def value_of(terms: Iterable[Term]) -> Any:
    """The sum of terms that have no unknowns left. What all of them ask of the constants becomes a condition."""
    terms = [term for term in terms if all(decide(condition) is not False for condition in term.region)]
    for condition in terms[0].region if terms else ():
        if all(condition in term.region for term in terms):
            require(condition, SymbayesError("impossible"))
    cases = [(term.value, [c.relation() for c in term.region if not decide(c)]) for term in terms]
    return sp.Add(
        *(sp.Piecewise((value, sp.And(*when)), (0, True)) if when else value for value, when in cases)
    )


def finished(value: Any) -> Any:
    """A result as it is handed over: neat, and sure to give its digits to `sympy.N`."""
    value = neat(value)
    if value.is_Matrix:
        return value.applyfunc(finished)
    if value.has(sp.nan, sp.zoo, sp.I):
        raise SymbayesError(
            "this quantity is infinite, undefined or not real for some values that have weight"
        )
    if value.is_Atom or not value.is_number or (value.has(sp.oo, -sp.oo) and not is_costly(value)):
        return value
    if (cancelled := _without_exponentials(value)).is_Rational:
        return cancelled
    if is_costly(value):
        enclose(value, 64)
    elif next(tightening(value, 200)).rel_accuracy_bits() < 64:
        return sp.S.Zero if sp.expand(value) == 0 else Guarded(value)
    return value


def _without_exponentials(value: Any) -> Any:
    """e^x Q(n, x) is rational, and so is Q(m, x)/Q(n, x)."""
    tails = value.atoms(GammaP, GammaQ)
    if len(tails) + value.has(sp.exp) < 2 or len({tail.args[1] for tail in tails}) > 1:
        return value
    return factored(written_out(value))
