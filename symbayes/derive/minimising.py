"""Where an expected loss is least, from the shape of the loss and from its slope in the action."""

from itertools import permutations
from typing import Any

import sympy as sp

from symbayes.algebra.extrema import Piece, highest_points, slopes, summed
from symbayes.algebra.factoring import factored
from symbayes.algebra.polynomials import depends
from symbayes.algebra.ranges import ranges
from symbayes.algebra.roots import rising_root, solutions
from symbayes.algebra.signs import Inequality, assuming, holds, sign
from symbayes.algebra.terms import Term, inside, smooth
from symbayes.algebra.tidy import neat
from symbayes.core.errors import IntractableError, SymbayesError
from symbayes.notation.unicode import pretty


def curves_upwards(formula: Any, unknowns: list[Any], a: Any) -> bool:
    """Whether the loss surely curves upwards in the action: within each piece, and across each join."""
    offset = sp.Dummy(real=True)  # keeps the pieces on which the loss is zero
    try:
        pieces = [
            (p.value, found)
            for p in smooth(Term((formula + offset,)), [a, *unknowns])
            for found in ranges(p.region, a, whole=False)
        ]
    except IntractableError:
        return False
    for value, (low, high, rest) in pieces:
        with assuming(inside(a, low, high) + rest):
            if not holds(Inequality(factored(value.diff(a, 2)))):
                return False
    for (left, (_, join, _)), (right, (start, _, _)) in permutations(pieces, 2):
        gap = right - left
        if join == start and (
            sp.expand(gap.xreplace({a: join})) != 0
            or not holds(Inequality(sp.expand(gap.diff(a).xreplace({a: join}))))
        ):
            return False
    return True


def turns_at_whole_numbers(formula: Any, unknowns: list[Any], a: Any) -> bool:
    """Whether the loss is a broken line in the action, whose corners lie at whole numbers."""
    pieces = smooth(Term((formula + sp.Dummy(real=True),)), [a, *unknowns])
    ends = [end for piece in pieces for found in ranges(piece.region, a, whole=False) for end in found[:2]]
    return all(p.value.diff(a, 2) == 0 for p in pieces) and all(e.is_infinite or e.is_integer for e in ends)


def where_slope_turns(slope: list[Piece], a: Any) -> Any:
    """The zero of a slope that never falls."""
    pieces = list(summed(slope))
    for index, (formula, low, high) in enumerate(pieces):
        if not depends(formula := formula if depends(formula, [a]) else neat(formula), [a]):
            start = end = sign(formula)
            if start == 0:
                raise SymbayesError(
                    f"every action between {pretty(low)} and {pretty(high)} has the same expected loss"
                )
        else:
            start, end = (
                _sign_at(formula, a, point) if inner else outer
                for point, inner, outer in ((low, index > 0, -1), (high, index < len(pieces) - 1, 1))
            )
        if start is None or end is None:
            raise IntractableError("cannot tell on which stretch the expected loss is least")
        if (start >= 0 and index == 0) or (end < 0 and index == len(pieces) - 1):
            break
        if start >= 0:
            return low
        if end > 0:
            with assuming(inside(a, low, high)):
                return _root(formula, a, low, high)
    raise SymbayesError("the expected loss has no least value")


def _root(slope: Any, a: Any, low: Any, high: Any) -> Any:
    closed = solutions(slope, a)
    if closed == []:
        raise SymbayesError("the expected loss has no least value")
    return rising_root(slope, a, low, high)


def _sign_at(formula: Any, a: Any, point: Any) -> int | None:
    value = neat(formula.xreplace({a: point}))
    return None if value.has(sp.nan, sp.zoo) else 0 if sp.expand(value) == 0 else sign(value)


def least_point(risk: list[Piece], a: Any) -> Any:
    best = highest_points(list(slopes([(-formula, low, high) for formula, low, high in risk], a)))
    if len(best) > 1 or best[0].is_infinite:
        raise SymbayesError(
            "no single action has the least expected loss"
            + (f": {', '.join(map(pretty, best))} tie" if len(best) > 1 else "")
        )
    return best[0]
