"""Checks that a model makes sense: every case has one branch, and every parameter stays in its range."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any

import sympy as sp

from symbayes.algebra import columns
from symbayes.algebra.negativity import negative_point
from symbayes.algebra.polynomials import linear
from symbayes.algebra.ranges import ranges
from symbayes.algebra.signs import Inequality, assuming, decide, holds, require
from symbayes.algebra.terms import KINKS, Region, Term, between, multiply, put, regions, smooth
from symbayes.algebra.tidy import tidy
from symbayes.core.errors import IntractableError, SymbayesError, located, suggest
from symbayes.core.numbers import from_flint
from symbayes.derive import joint
from symbayes.derive.factors import of_event
from symbayes.derive.samples import Rows
from symbayes.derive.state import Assignment, State, grid, is_improper
from symbayes.derive.statements import Branch
from symbayes.derive.variables import Variable
from symbayes.distributions.families import Dirichlet
from symbayes.distributions.finite import Finite
from symbayes.distributions.multivariate import Multivariate
from symbayes.notation.unicode import pretty


def facts_about(state: State, variable: Variable, when: Assignment) -> Region:
    """Where the unknowns that `variable` depends on may lie, in the branches that agree with `when`."""
    facts: list[Inequality] = []
    for parent in state.ancestry([variable])[:-1]:
        x = parent.symbol
        laws = [b.law for b in parent.branches if all(when.get(s, v) == v for s, v in b.when.items())]
        if x in state.data or x in when or not laws or getattr(laws[0], "has_labels", False):
            continue
        if isinstance(laws[0], Multivariate):
            facts += [
                *laws[0].region(x),
                *(Inequality(1 - share, True) for share in x if isinstance(laws[0], Dirichlet)),
            ]
            continue
        if any(isinstance(law, Finite) and any(value.free_symbols for value in law.table) for law in laws):
            continue
        lows, highs = zip(*(law.support() for law in laws), strict=True)
        own = between(
            x,
            *(ends[0] if len(set(ends)) == 1 else f(*ends) for f, ends in ((sp.Min, lows), (sp.Max, highs))),
        )
        strict = not any(law.discrete or law.has(Finite) for law in laws)
        facts += [condition.at(state.known)._replace(strict=strict) for condition in own]
    return tuple(facts)


def check_parameters(state: State, variable: Variable) -> None:
    for branch in variable.branches:
        if branch.law.free_symbols and all(state.known.get(s, v) == v for s, v in branch.when.items()):
            with located(branch.place):
                _check_branch(state, variable, branch)
    if len(variable.branches) > 1 and (
        odd := next((b for b in variable.branches if is_improper(b.law)), None)
    ):
        raise SymbayesError(
            f"an improper prior in one branch of {variable.name} leaves that branch's weight arbitrary",
            odd.place,
        )


def _check_branch(state: State, variable: Variable, branch: Branch) -> None:
    values = {**state.known, **branch.when}
    for name, value, domain in branch.law.slots():
        value = tidy(put(value, values)) if value.has(*values) else value  # which checks its size
        if domain.assumptions.get("integer") and not value.is_integer and not _stays_whole(state, value):
            raise SymbayesError(f"{name} must be {domain.description}, but {pretty(value)} need not be")
    limits = regions(branch.event.xreplace(values)) if not state.listed(branch.event.free_symbols) else []
    with assuming(
        [*facts_about(state, variable, branch.when), *(limits[0] if len(limits) == 1 else ())], state.unknowns
    ):
        spreads = [
            (Inequality(sd), lambda sd=sd: f"a spread must be positive, not {pretty(sd)}")
            for sd in branch.spreads
            if state.unknowns_in(sd.free_symbols) or sd.has(*state.known, *state.rows)
        ]
        for condition, cause in (*branch.law.conditions(), *spreads):
            if condition.expr.free_symbols:
                for case, given in _cases(state, branch, condition.at(values)):
                    _check_condition(
                        state,
                        case,
                        cause,
                        {**{s: v for s, v in state.known.items() if condition.expr.has(s)}, **given},
                    )


def _stays_whole(state: State, value: Any) -> bool:
    """Whether `value` is whole at every listed value and in every row; a constant is taken at its word."""
    if any(symbol in state.unknowns and symbol not in state.domains for symbol in value.free_symbols):
        return False
    table = grid(state.listed(value.free_symbols), state.domains)
    rows = {symbol: column for symbol, column in state.rows.items() if value.has(symbol)}
    found = columns.evaluate(value, *((rows, len(next(iter(rows.values())))) if rows else table))
    return (
        all(n.q == 1 for n in found)
        if columns.is_rational(found)
        else all(n.is_integer is not False for n in found)
    )


def _cases(state: State, branch: Branch, condition: Inequality) -> Iterator[tuple[Inequality, Assignment]]:
    """The condition in each row and at each listed value, unless it plainly holds."""
    if _holds_piece_by_piece(condition) or holds(condition):
        return
    rows = {s: column for s, column in state.rows.items() if condition.expr.has(s) or s in branch.selectors}
    if not all(rows.values()):  # no rows, so nothing to fail
        return
    if rows and not branch.selectors & set(rows) and all(map(holds, Rows(rows).everywhere(condition))):
        return
    for row, _ in Rows(rows).distinct(sp.Tuple(*rows)) if rows else [({}, 1)]:
        for when in state.assignments(state.listed(condition.expr.free_symbols | branch.event.free_symbols)):
            given = {**row, **when}
            if branch.event.xreplace(given) != sp.false and all(
                given.get(s, v) == v for s, v in branch.when.items()
            ):
                yield condition._replace(expr=tidy(put(condition.expr, given))), given


def _holds_piece_by_piece(condition: Inequality) -> bool:
    """Spares rebuilding a `min` or a `max` in every row, which SymPy does slowly."""
    offset = sp.Dummy()  # keeps the pieces that are zero
    pieces = (
        smooth(Term((condition.expr + offset,)), condition.expr.free_symbols)
        if condition.expr.has(*KINKS)
        else []
    )
    for piece in pieces:
        with assuming(piece.region):
            if not holds(condition._replace(expr=piece.value - offset)):
                return False
    return bool(pieces)


def _check_condition(state: State, condition: Inequality, cause: Any, given: Assignment) -> None:
    def failure(point: Assignment) -> SymbayesError:
        where = " and ".join(
            f"{pretty(symbol)} = {pretty(value)}" for symbol, value in {**given, **point}.items()
        )
        reach = (
            ", to which the prior gives weight"
            if any(symbol in state.unknowns for symbol in {**given, **point})
            else ""
        )
        return SymbayesError(
            cause().replace(", not ", ", but it is ", 1)
            + (f", which fails at {where}{reach}" if where else "")
        )

    unknowns = [symbol for symbol in condition.expr.free_symbols if symbol in state.unknowns]
    if condition.expr.has(sp.zoo, sp.nan) or (not unknowns and decide(condition) is False):
        if _is_possible(state, {symbol: value for symbol, value in given.items() if symbol in state.domains}):
            raise failure({})
    elif not unknowns:
        require(condition, failure({}))
    elif holds(condition):
        return
    elif len(unknowns) == len(condition.expr.free_symbols):
        if point := negative_point(
            condition.expr - int(bool(condition.strict and condition.expr.is_integer))
        ):
            raise failure(point)
    elif len(unknowns) == 1 and (line := linear(condition.expr, unknowns[0])):
        for end, side in zip(state.unknowns[unknowns[0]].laws[0].support(), (-1, 1), strict=True):
            limit = side * line[1] if end.is_infinite else line[0] + line[1] * end.xreplace(state.known)
            if state.unknowns.keys().isdisjoint(limit.free_symbols):
                require(Inequality(limit), failure({}))


def _is_possible(state: State, when: Assignment) -> bool:
    """Whether the prior gives these values any weight. If that cannot be told, it is taken to."""
    if not when:
        return True
    equations: list[Any] = [sp.Eq(symbol, value, evaluate=False) for symbol, value in when.items()]
    event = sp.And(*equations)
    prior = state.unconditioned()
    try:
        factors = [*joint.all_factors(prior, when), of_event(prior, event)]
        return 0 not in joint.reduce(prior, factors).constants
    except SymbayesError:
        return True


def check_branches(state: State, variable: Variable) -> None:
    """`state` is without data, so that a case is missed even if it was not observed."""
    if variable.law is not None and len(variable.branches) == 1:
        return
    for branch in variable.branches:
        for symbol, value in branch.when.items():
            if symbol in state.domains and value not in (values := columns.as_sympy(state.domains[symbol])):
                raise SymbayesError(
                    f"{symbol} is never {pretty(value)}{suggest(str(value), map(pretty, values[:13]))}",
                    branch.place,
                )
    selectors = set().union(*(branch.selectors for branch in variable.branches))
    rows = {symbol: column for symbol, column in state.rows.items() if symbol in selectors and column}
    for row, _ in Rows(rows).distinct(sp.Tuple(*rows)) if rows else [({}, 1)]:
        for when, active in state.cases(variable, row):
            case = ", ".join(
                f"{symbol} = {pretty(from_flint(value))}" for symbol, value in {**row, **when}.items()
            )
            facts = (
                facts_about(state, variable, when)
                if any(term.region for _, where in active for term in where)
                else ()
            )
            for (first, here), (second, there) in combinations(active, 2):
                if any(_has_room(state, (*facts, *term.region)) for term in multiply(here, there)):
                    line = f" and line {first.place.line}" if first.place.line else " and another"
                    raise SymbayesError(
                        f"this line{line} both give the law of {variable.name}"
                        + (f" when {case}" if case else ""),
                        second.place,
                    )
            covered = sp.Or(
                *(sp.And(*(c.relation() for c in term.region)) for _, where in active for term in where)
            )
            gaps = [gap for gap in regions(covered, happens=False) if _has_room(state, (*facts, *gap))]
            if gaps and _is_possible(state, when):
                case = ", ".join(
                    filter(None, [case, *(pretty(condition.relation()) for condition in gaps[0])])
                )
                raise SymbayesError(
                    f"{variable.name} has no branch for {case}",
                    replace(variable.branches[-1].place, text=None),
                )


def _has_room(state: State, region: Region) -> bool:
    """Whether a region has any weight, where that can be told."""
    symbols = sorted(
        {s for condition in region for s in condition.expr.free_symbols},
        key=lambda s: (s not in state.unknowns, s.name),
    )
    if not symbols:
        return all(decide(condition) for condition in region)
    x = symbols[0]
    try:
        with assuming(unknowns=symbols):
            return any(_has_room(state, rest) for _, _, rest in ranges(region, x, bool(x.is_integer)))
    except IntractableError:
        return False
