"""Choosing the action whose expected posterior loss is least."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import sympy as sp

from symbayes.algebra.extrema import Piece, greatest, summed
from symbayes.algebra.polynomials import separate
from symbayes.algebra.ranges import ranges
from symbayes.algebra.roots import least_whole
from symbayes.algebra.signs import assuming, at_least, holds, positive, sign
from symbayes.algebra.terms import KINKS, Term, between, inside, smooth
from symbayes.algebra.tidy import neat
from symbayes.core.errors import DivergenceError, IntractableError, SymbayesError
from symbayes.derive import joint, queries
from symbayes.derive.answers import Answer, derivation, of
from symbayes.derive.explain import parts
from symbayes.derive.explain.losses import Losses, stated
from symbayes.derive.explain.summaries import root_steps
from symbayes.derive.factors import Case, Factor
from symbayes.derive.laws import shortcut
from symbayes.derive.minimising import curves_upwards, least_point, turns_at_whole_numbers, where_slope_turns
from symbayes.derive.state import State
from symbayes.distributions.elimination import finished, shapes
from symbayes.distributions.naming import without_common
from symbayes.distributions.working import is_short, reduced
from symbayes.notation.display import Between, Plus, applied, equation, filled
from symbayes.notation.unicode import pretty
from symbayes.working.digits import decimals
from symbayes.working.steps import Chain, Line, Step, Table, note, words

STANDARD_LOSSES = {"squared": "squared", "absolute": "absolute", "zero_one": "0-1"}
_ACTION = sp.Dummy("a", real=True)  # one for all, so that questions with one loss share their working


class Loss(NamedTuple):
    """The cost of taking `action`, as a formula in it and the unknowns. A standard one has its `name`."""

    action: Any
    formula: Any
    name: str | None = None

    @classmethod
    def standard(cls, name: str, theta: Any) -> "Loss":
        a = _ACTION
        if theta.is_Matrix:
            return cls(a, sp.nan, name)
        miss = sp.Piecewise((0, sp.Eq(theta, a, evaluate=False)), (1, True), evaluate=False)
        return cls(
            a,
            {"squared": (theta - a) ** 2, "absolute": sp.Abs(theta - a, evaluate=False)}.get(name, miss),
            name,
        )


@derivation
def standard_estimate(state: State, theta: Any, name: str) -> Answer:
    a = sp.Symbol(
        "a"
        if "a" not in map(str, {*state.unknowns, *(s for v in state.variables.values() for s in v.inputs)})
        else "d",
        real=True,
    )
    risk, best, shown = applied("rho", a), sp.Symbol(f"{a}hat"), queries.shown(state, theta)
    shown = sp.Symbol(pretty(shown)) if shown.is_Matrix else shown
    mean = of(state, "E", shown)
    if name == "squared":
        source = queries.expectation(state, theta)
        chain = Chain(risk).equals(
            of(state, "E", (shown - a) ** 2), "expected-loss", "the expected posterior loss"
        )
        steps = [
            *chain.equals(Plus(of(state, "Var", shown), (mean - a) ** 2), "bias-variance"),
            note("minimise", "This is least at the mean."),
        ]
    elif name == "absolute":
        source = queries.quantile(state, theta, sp.S.Half)
        sides = [of(state, "P", Between(shown, relation, a)) for relation in "<>"]
        steps = [
            *Chain(risk).equals(
                of(state, "E", sp.Abs(shown - a, evaluate=False)),
                "expected-loss",
                "the expected posterior loss",
            ),
            *Chain(applied("rho′", a)).equals(sides[0] - sides[1], "differentiate"),
            note("minimise", "The slope changes sign at the median."),
        ]
    else:
        source = queries.mode(state, theta)
        if all(variable.discrete for variable in state.unknowns_in(theta.free_symbols)):
            loss, reason = 1 - of(state, "P", equation(shown, a)), words("the expected posterior loss")
        else:
            epsilon = sp.Symbol("epsilon")
            loss, reason = (
                1 - 2 * epsilon * of(state, "p", equation(shown, a)),
                words("for a miss by more than a small {}", epsilon),
            )
        steps = [
            *Chain(risk).then("=" if len(reason) == 1 else "≈", loss, "expected-loss", reason),
            note("minimise", "This is least at the mode."),
        ]
    title = words("Bayes estimate of {} under " + STANDARD_LOSSES[name] + " loss", shown)
    return Answer(
        title,
        source.result,
        lambda: [*steps, *source.own_steps, *root_steps(Chain(best), source.result, "estimate")],
        source.uses,
    )


@derivation
def estimate(state: State, theta: Any, loss: Loss) -> Answer:
    if not loss.formula.has(loss.action):
        raise SymbayesError(f"the loss does not depend on the action {pretty(loss.action)}")
    plain = (
        x for x in state.unknowns_in(loss.formula.free_symbols) if len(x.laws) == 1 and x.symbol.is_Symbol
    )
    with assuming(limit for x in plain for limit in state.within(x)):
        ends = _actions(loss)
    a = sp.Dummy(loss.action.name, **{"positive" if holds(at_least(ends[0], 0)) else "real": True})
    formula = loss.formula.xreplace({loss.action: a})
    unknowns = [symbol for symbol in formula.free_symbols if symbol in state.unknowns]
    features = {} if formula.has(*KINKS) else separate(formula, unknowns)
    chain = Chain(applied("rho", a)).equals(
        of(state, "E", formula), "expected-loss", "the expected posterior loss"
    )
    title = words("Bayes estimate of {} under the loss {}", theta, loss.formula)
    with assuming(inside(a, *ends), [a]):
        is_convex = curves_upwards(formula, unknowns, a)
        has_counts = any(x.is_integer and x not in state.domains for x in unknowns)
        if is_convex and has_counts and formula.has(*KINKS) and turns_at_whole_numbers(formula, unknowns, a):
            best = _best_whole_number(state, formula, a)
            return Answer(title, best, lambda: [*chain, *_minimising([], a, best)])
        if features and not any(feature.has(a) for feature in features):
            written, values, uses = queries.by_linearity(state, features)
            chain.equals(written, "linearity", "a mean is linear").equals(
                filled(written, values), "substitute"
            )
            risk = [(written.xreplace(values), *ends)]
            slope = [(risk[0][0].diff(a), *ends)]
        else:
            short, uses = shortcut(state, unknowns)
            pieces = smooth(Term((formula,)), [a, *unknowns])
            risk = [] if is_convex else _expected(short, pieces, a, ends)
            slope = (
                _expected(short, [Term((p.value.diff(a),), p.region) for p in pieces], a, ends)
                if is_convex
                else []
            )
        result = finished(where_slope_turns(slope, a) if is_convex else least_point(risk, a))
    return Answer(title, result, lambda: [*chain, *_minimising(slope, a, result)], uses)


def _actions(loss: Loss) -> tuple[Any, Any]:
    """The range where the loss has a value. An action that divides is taken to be positive."""
    a = loss.action
    powers = loss.formula.atoms(sp.Pow)
    needs = [
        *(logarithm.args[0] for logarithm in loss.formula.atoms(sp.log)),
        *(p.base for p in powers if not p.exp.is_Integer or (p.base == a and p.exp < 0)),
    ]
    positives = (sp.Mul(*(f for f in sp.Mul.make_args(need) if sign(f) != 1)) for need in needs)
    with assuming(unknowns=[a]):
        found = ranges(
            tuple(positive(part) for part in positives if part.free_symbols == {a}), a, whole=False
        )
    if len(found) != 1:
        raise IntractableError(f"the loss must have a value on one range of {pretty(a)}")
    return found[0].low, found[0].high


def _minimising(slope: list[Piece], a: Any, best: Any) -> Iterator[Step]:
    """The slope on the stretch where the best action lies, and that action."""
    around = (piece for piece in summed(slope) if all(map(holds, between(best, *piece[1:]))))
    for formula, low, high in islice(around, 1):
        if is_short(shown := reduced(formula)):
            where = words("for {}", parts.range_of(a, low, high)) if low.is_finite or high.is_finite else ""
            yield from Chain(applied("rho′", a)).equals(shown, "differentiate", where)
    why = "where the slope turns from negative to positive" if slope else "where this is least"
    yield from root_steps(Chain(sp.Symbol(f"{a.name}hat")), best, "minimise", why)


def _expected(state: State, terms: list[Term], a: Any, ends: tuple[Any, Any]) -> list[Piece]:
    """The posterior mean of a sum of terms, as pieces in the action."""
    symbols = {symbol for term in terms for symbol in term.symbols}
    factors = joint.relevant_factors(state, symbols - {a})
    weight = Factor(
        [Case({}, [term.times(Term((), between(a, *ends))) for term in terms if term.value != 0])]
    )
    try:
        above = joint.reduce(state, [*factors, weight], [a], nested=True)
    except DivergenceError as error:
        joint.total(state, factors)
        raise DivergenceError(f"the expected loss is infinite: {error.cause}") from None
    top, bottom = without_common([above.constants, joint.total(state, factors).constants])
    pieces = [
        (neat(top / bottom * sp.Mul(*s.constant)) * s.kernel, s.low, s.high)
        for s, _ in shapes(above.terms, a, whole=False)
    ]
    return [*pieces, (sp.S.Zero, *ends)]


def _best_whole_number(state: State, formula: Any, a: Any) -> Any:
    """The first whole number after which a convex expected loss stops falling."""

    def rise_after(k: Any) -> int:
        here, there = (queries.expectation(state, formula.xreplace({a: n})).result for n in (k, k + 1))
        if (side := 0 if sp.expand(there - here) == 0 else sign(there - here)) is None:
            raise IntractableError("cannot tell where the expected loss is least")
        return side

    best = least_whole(lambda k: rise_after(k) >= 0, -sp.oo)
    if rise_after(best) == 0:
        raise SymbayesError(f"every action between {best} and {best + 1} has the same expected loss")
    return best


@derivation
def decide(state: State, losses: Losses) -> Answer:
    means = {action: queries.expectation(state, loss) for action, loss in losses}
    best = greatest((action, -mean.result) for action, mean in means.items())
    if len(best) > 1:
        raise SymbayesError(
            f"the actions {' and '.join(map(pretty, best))} tie, with expected loss {pretty(means[best[0]].result)}"
        )

    def working() -> Iterator[Step]:
        for action, mean in means.items():
            lines = [step for step in mean.own_steps if isinstance(step, Line)]
            chain = Chain(applied("rho", action))
            for line in (
                lines
                if len(lines) == len(mean.own_steps) and not any(line.left for line in lines[1:])
                else ()
            ):
                if not line.right.has(sp.Piecewise):
                    chain.then(line.relation, line.right, line.rule, line.reason)
            yield from chain.lines or mean.own_steps
        rows = tuple(
            (action, mean.result, decimals(mean.result) or mean.result) for action, mean in means.items()
        )
        yield Table("expected-loss", (), ("action", "expected loss", "decimal"), rows)
        yield from Chain(sp.Symbol("action")).equals(best[0], "minimise", "the least expected loss")

    uses = [stated(state, losses), *(source for mean in means.values() for source in mean.uses)]
    return Answer(("Bayes action",), best[0], working, uses)
