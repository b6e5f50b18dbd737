"""Removing several unknowns from a sum of terms, in an order that keeps the integrals closed."""

from collections.abc import Sequence
from math import comb, inf, prod
from typing import Any, NamedTuple

import sympy as sp

from symbayes.algebra.balls import is_costly
from symbayes.algebra.polynomials import depends, separate
from symbayes.algebra.signs import Inequality, assuming
from symbayes.algebra.special import Atom
from symbayes.algebra.terms import Region, Term, multiply, substitute
from symbayes.algebra.tidy import neat
from symbayes.core.errors import IntractableError
from symbayes.distributions.elimination import Move, eliminate
from symbayes.distributions.families.dirichlet import adding_up_to
from symbayes.distributions.kernels import Match
from symbayes.distributions.matrices import Entry, inverse
from symbayes.distributions.multivariate import Block, match_block
from symbayes.notation.unicode import pretty


class Unknown(NamedTuple):
    """A symbol, or a vector or matrix of them; `whole` if it is summed rather than integrated."""

    symbol: Any
    whole: bool = False

    @property
    def symbols(self) -> list[Any]:
        if not self.symbol.is_Matrix:
            return [self.symbol]
        dual = inverse(self.symbol).flat() if isinstance(self.symbol[0], Entry) else []
        return list(dict.fromkeys([*self.symbol.flat(), *dual]))


class BlockMove(NamedTuple):
    """One integral over a vector or a matrix."""

    block: Block
    match: Match


_MOST_ORDERS = 4
_MOST_MONOMIALS = 30

Log = list[Move | BlockMove]


def integrate_out(
    terms: list[Term], unknowns: Sequence[Unknown], log: Log, nested: bool = False
) -> list[Term]:
    """The terms without `unknowns`. Only the last to go can be numerical, so the most awkward are tried there."""
    entries = {symbol for unknown in unknowns if unknown.symbol.is_Matrix for symbol in unknown.symbols}
    terms = [pinned for term in terms for pinned in _at_its_points(term, entries)]
    ordered = sorted(unknowns, key=lambda unknown: _awkwardness(unknown, terms))
    orders = [ordered, *([u for u in ordered if u != last] + [last] for last in reversed(ordered[:-1]))]
    best, failure = None, None
    with assuming(unknowns=[symbol for unknown in unknowns for symbol in unknown.symbols]):
        for order in orders[:_MOST_ORDERS]:
            moves: Log = []
            try:
                found = _in_turn(terms, order, moves, nested)
            except IntractableError as error:
                failure = failure or error
                continue
            is_closed = (
                not any(is_costly(factor) for term in found for factor in term.factors if not factor.is_Atom)
                if len(order) == 2
                else True
            )
            best = (found, moves) if is_closed or best is None else best
            if is_closed:
                break
    if best is None:
        raise failure or IntractableError("cannot integrate")
    log += best[1]
    return best[0]


def _at_its_points(term: Term, entries: set[Any]) -> list[Term]:
    """A term with each point mass's value put in first, since an integral ignores what happens at one point.

    The `entries` of vectors wait, because their region has to keep its form.
    """
    atoms = [f for f in term.factors if isinstance(f, Atom) and f.args[0].as_coeff_Add()[1].is_Symbol]
    atoms = [atom for atom in atoms if not depends(atom, entries)]
    points = {x: -offset for offset, x in (atom.args[0].as_coeff_Add() for atom in atoms)}
    if not points:
        return [term]
    rest = Term(tuple(factor for factor in term.factors if factor not in atoms), term.region)
    return multiply([Term(tuple(atoms))], substitute([rest], points))


def _awkwardness(unknown: Unknown, terms: list[Term]) -> tuple[bool, bool, bool]:
    """Unknowns with free range go first: a Gaussian integral leaves the other kernels as they were."""
    limits = [c.expr for term in terms for c in term.region if depends(c.expr, unknown.symbols)]
    tied = any(limit.free_symbols - set(unknown.symbols) for limit in limits)
    return tied, isinstance(unknown.symbols[0], Entry), bool(limits)


def _in_turn(terms: list[Term], order: list[Unknown], log: Log, nested: bool) -> list[Term]:
    """The first unknown that has a closed form goes next."""
    pending = list(order)
    while pending:
        for unknown in pending[:-1] or pending:
            moves: Log = []
            try:
                terms = _remove(terms, unknown, moves, nested and len(pending) == 1)
            except IntractableError:
                if unknown == (pending[:-1] or pending)[-1]:
                    raise
            else:
                pending.remove(unknown)
                log += moves
                break
    return terms


def _remove(terms: list[Term], unknown: Unknown, log: Any, nested: bool) -> list[Term]:
    if not unknown.symbol.is_Matrix:
        return eliminate(terms, unknown.symbol, unknown.whole, log, nested)
    found = []
    for term in [part for whole in terms for part in _monomials(whole, unknown)]:
        if matched := _as_block(term, unknown):
            move, rest = matched
            log.append(move)
            found.append(Term((*move.block.constant, *sp.Mul.make_args(move.match.integral)), rest))
        else:
            found += _entry_by_entry(term, unknown, log, nested)
    return found


def _monomials(term: Term, unknown: Unknown) -> list[Term]:
    """Over shares, a short polynomial such as (p₁ − p₂)² is multiplied out, so that each part has their kernel."""
    shares = unknown.symbols
    if {c for c in term.region if depends(c.expr, shares)} != set(adding_up_to(1, shares)):
        return [term]
    sums = [f for f in term.factors if (base := f.as_base_exp()[0]).is_Add and depends(base, shares)]
    counts = (
        comb(n + len(base.args) - 1, n) if n.is_Integer and n > 0 and base.is_polynomial(*shares) else inf
        for base, n in (factor.as_base_exp() for factor in sums)
    )
    if not 1 < prod(counts) <= _MOST_MONOMIALS:
        return [term]
    rest = tuple(factor for factor in term.factors if factor not in sums)
    return [Term((*rest, *part), term.region) for part in separate(sp.Mul(*sums), shares).items()]


def _as_block(term: Term, unknown: Unknown) -> tuple[BlockMove, Region] | None:
    own = tuple(condition for condition in term.region if depends(condition.expr, unknown.symbols))
    rest = tuple(condition for condition in term.region if condition not in own)
    with assuming(rest):
        block = Block(term.factors, unknown.symbol, unknown.symbols)
        found = match_block(block, own, unknown.whole)
        if found:
            found.law.require_valid()
    return found and (BlockMove(block, found), rest)


def _entry_by_entry(term: Term, unknown: Unknown, log: Log, nested: bool) -> list[Term]:
    entries, terms = unknown.symbols, [term]
    if isinstance(entries[0], Entry):
        raise IntractableError(f"the integral over the matrix {pretty(entries[0])[0]} has no Wishart kernel")
    if not unknown.whole and Inequality(sum(entries) - 1) in term.region:  # shares: one is 1 less the others
        tied = [
            c.expr
            for c in term.region
            if 0 < len(c.expr.free_symbols & set(entries)) < len(entries) and not c.expr.is_Symbol
        ]
        tied += [factor for factor in term.factors if isinstance(factor, Atom)]
        last = next(
            (entry for entry in reversed(entries) if not any(expr.has(entry) for expr in tied)), entries[-1]
        )
        entries = sorted(
            (entry for entry in entries if entry != last),
            key=lambda entry: any(expr.has(entry) for expr in tied),
        )
        terms = substitute(terms, {last: 1 - sum(entries)})
        return _in_turn(terms, [Unknown(entry) for entry in entries], log, nested)
    return integrate_out(terms, [Unknown(entry, unknown.whole) for entry in entries], log, nested)


def name_block(terms: list[Term], unknown: Unknown) -> tuple[Any, list[BlockMove]]:
    """The named distribution that one term is proportional to."""
    with assuming(unknowns=unknown.symbols):
        matched = _as_block(terms[0], unknown) if len(terms) == 1 else None
    if matched is None:
        raise IntractableError(
            f"the joint distribution of {pretty(unknown.symbol)} has no name; ask about its components"
        )
    law = matched[0].match.law
    return type(law).unchecked(*map(neat, law.args)), [matched[0]]
