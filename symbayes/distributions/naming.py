"""The distribution that a sum of terms is proportional to, by its name where it has one."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import sympy as sp

from symbayes.algebra.polynomials import ONE, ZERO
from symbayes.algebra.shapes import Shape
from symbayes.algebra.signs import Inequality, assuming, decide
from symbayes.algebra.terms import Term
from symbayes.algebra.tidy import neat
from symbayes.core.errors import SymbayesError
from symbayes.distributions.compound import Mixture, Shifted, Truncated
from symbayes.distributions.density import Density, Mass
from symbayes.distributions.elimination import (
    Move,
    atom_in,
    finished,
    points_and_rest,
    shapes,
    total_of,
    value_of,
)
from symbayes.distributions.families import Bernoulli, BetaBinomial, Binomial
from symbayes.distributions.finite import Finite
from symbayes.distributions.integrals import Total, by_kernel
from symbayes.distributions.kernels import Match

_MOST_COMPONENTS = 64


class ImpossibleError(SymbayesError):
    """The terms are zero everywhere."""


class Named(NamedTuple):
    """`pieces` are the shapes that the terms came to, with their integrals.

    Where single points have weight, `weights` has that of each point and that of the rest, not yet normalised.
    """

    law: Any
    pieces: list[Any]
    weights: tuple[tuple[Any, Any], ...] = ()

    @property
    def total(self) -> Any:
        """The integral of the terms, not yet tidied."""
        return sp.Add(*(sp.Mul(*shape.constant, total.value) for shape, total, _ in self.pieces))


def name(terms: list[Term], x: Any, whole: bool, total: Any = None) -> Named:
    """`total` is what the terms add up to, if that is known already."""
    if any(atom_in(term, x) for term in terms):
        return _with_atoms(terms, x)
    with assuming(unknowns=[x]):
        found = _merged(terms, x, whole)
        if total is not None and any(shape.others for shape in found):
            return Named(unnamed(found, total), [])
        pieces = [Move(shape, _total(shape)) for shape in found]
    if not pieces:
        raise ImpossibleError("this has probability zero")
    matches = [own.match for _, own, _ in pieces if own.rule == "kernel" and own.match]
    if len(matches) == len(pieces) == 1:
        return Named(law_of(matches[0]), pieces)
    if whole and [(shape.low, shape.high) for shape in found] == [(0, 1)]:
        masses = [found[0].kernel.xreplace({x: k}) for k in (ZERO, ONE)]
        return Named(Bernoulli.unchecked(finished(masses[1] / sum(masses))), pieces)
    constants = without_common([shape.constant for shape, _, _ in pieces])
    weights = [neat(constant * own.value) for constant, (_, own, _) in zip(constants, pieces, strict=True)]
    if len(matches) == len(pieces) <= _MOST_COMPONENTS and all(map(_is_weight, weights)):
        shares = sp.Tuple(*(finished(weight / sp.Add(*weights)) for weight in weights))
        if whole and all(shape.low == shape.high and shape.low.is_number for shape in found):
            points, shares = zip(*sorted(zip((s.low for s in found), shares, strict=True)), strict=True)
            return Named(Finite.unchecked(sp.Tuple(*points), sp.Tuple(*shares)), pieces)
        return Named(Mixture.unchecked(shares, sp.Tuple(*map(law_of, matches))), pieces)
    relative = [replace(shape, constant=[constant]) for constant, shape in zip(constants, found, strict=True)]
    return Named(unnamed(relative, sp.Add(*weights)), pieces)


def unnamed(found: list[Shape], total: Any) -> Density:
    pieces = [(neat(sp.Mul(*shape.constant)) * shape.kernel, shape.low, shape.high) for shape in found]
    return (Mass if found[0].whole else Density).of_pieces(pieces, found[0].x, total)


def _with_atoms(terms: list[Term], x: Any) -> Named:
    """A mixture of single points and of whatever the other terms come to."""
    with assuming(unknowns=[x]):
        points, spread = points_and_rest(terms, x, whole=False)
    masses: dict[Any, Any] = {}
    for point, weight in points:
        masses[neat(point)] = masses.get(neat(point), 0) + value_of([weight])
    weights, pieces = {Finite([point]): mass for point, mass in masses.items()}, []
    try:
        law, pieces, _ = named = name(spread, x, whole=False)
    except ImpossibleError:
        if not masses:
            raise
    else:
        weights[law] = named.total
    shares = sp.Tuple(*(finished(weight / sp.Add(*weights.values())) for weight in weights.values()))
    found = (
        Mixture.unchecked(shares, sp.Tuple(*weights))
        if pieces
        else Finite.unchecked(sp.Tuple(*masses), shares)
    )
    return Named(found, pieces, tuple(weights.items()))


def _total(shape: Shape) -> Total:
    """A short sum would be added up term by term, and lose its name."""
    with assuming(shape.region):
        named = by_kernel(shape) if shape.whole else None
    return named or total_of(shape)


def law_of(found: Match) -> Any:
    if found.low == found.high:
        return Finite([found.offset + found.scale * found.low])
    law = type(found.law).unchecked(*map(neat, found.law.args))
    if isinstance(law, Binomial | BetaBinomial) and law.args[0] == 1:
        law = Bernoulli.unchecked(law.mean())
    if not found.is_whole:
        law = Truncated.unchecked(law, found.low, found.high)
    return law if (found.offset, found.scale) == (0, 1) else Shifted.unchecked(law, found.offset, found.scale)


def _is_weight(weight: Any) -> bool:
    return decide(Inequality(weight)) is not False


def _merged(terms: Iterable[Term], x: Any, whole: bool) -> list[Shape]:
    """One shape for each kernel and range, with the constants of its terms added up."""
    groups: dict[Any, list[tuple[Shape, Any]]] = {}
    for shape, rest in shapes(terms, x, whole):
        parts = (shape.powers, shape.exponent, shape.gammas, shape.others)
        groups.setdefault((shape.low, shape.high, *(frozenset(part.items()) for part in parts)), []).append(
            (shape, rest)
        )
    everywhere = {rest for group in groups.values() for _, rest in group}
    if len(everywhere) == 1:
        value_of([Term((), everywhere.pop())])  # states what the constants must satisfy
    merged = []
    for group in groups.values():
        shape = group[0][0]
        if len(group) > 1 or everywhere:
            shape = replace(shape, constant=[value_of([Term(tuple(s.constant), rest) for s, rest in group])])
        merged.append(shape)
    return [shape for shape in merged if 0 not in shape.constant]  # ruled out by what was just stated


def without_common(constants: list[list[Any]]) -> list[Any]:
    """Each product of constants, less the factors that all of them have."""
    remaining = [list(factors) for factors in constants]
    for factor in list(remaining[0]):
        if all(factor in factors for factors in remaining):
            for factors in remaining:
                factors.remove(factor)
    return [sp.Mul(*factors) for factors in remaining]
