"""Working for a probability, a moment or a quantile of a distribution that has been found."""

from collections.abc import Iterator
from typing import Any

import sympy as sp

from symbayes.algebra.bracketing import Root
from symbayes.algebra.ranges import Range
from symbayes.algebra.special import BetaRatio, GammaP, GammaQ, StudentPhi
from symbayes.algebra.terms import Term
from symbayes.derive.answers import of
from symbayes.derive.explain import parts
from symbayes.derive.state import State
from symbayes.distributions.compound import Mixture
from symbayes.distributions.working import is_short, reduced
from symbayes.notation.abridging import heaviest, is_cut
from symbayes.notation.alphabet import spare_letter
from symbayes.notation.display import DOTS, Between, Plus, Times, applied, equation, filled
from symbayes.working.digits import decimals, digits_apart, showing_digits
from symbayes.working.steps import Chain, Step, note, words

_MOST_TERMS = 6  # of a density that is written under an integral
_LEGEND = {
    BetaRatio: "Here I is the regularised incomplete beta function.",
    GammaP: "Here GammaP is the regularised lower incomplete gamma function.",
    GammaQ: "Here GammaQ is the regularised upper incomplete gamma function.",
    StudentPhi: "Here T is the cdf of Student's t, with its degrees of freedom second.",
}


def _from_formula(chain: Chain, law: Any, formula_of: Any, rule: str, name: str) -> bool:
    """Formula, then substitution; False if the family has no formula."""
    generic = (
        law.in_letters()
        if (law.parameters and not hasattr(law, "table")) or law.title() == "Bernoulli"
        else None
    )
    if generic is None or (formula := formula_of(generic)) is None:
        return False
    values = law.letter_values()
    if formula in values:
        chain.equals(values[formula], rule, words("the " + name + " of {}", law))
    elif not any(own.name == letter.name for own in law.free_symbols for letter in generic.free_symbols):
        chain.equals(formula, rule, words("the " + name + " of {}", generic))
        chain.equals(filled(formula, values), "substitute")
    else:
        chain.equals(filled(formula, values), rule, words("the " + name + " of {}", law.in_letters()))
    return True


def _written_total(law: Any, x: Any, weight: Any, low: Any, high: Any) -> Any | None:
    """∫ weight × density, written out."""
    x = x if x.is_Symbol else sp.Symbol(spare_letter(x.free_symbols | law.free_symbols), real=True)
    terms = law.terms(x)
    if (
        len(terms) > _MOST_TERMS
        or len({term.region for term in terms}) > 1
        or not all(is_short(term.value) for term in terms)
    ):
        return None
    density = sp.Add(*(parts.tidy_constants(term.value, x) for term in terms))
    return (sp.Sum if law.discrete else sp.Integral)(
        density if weight is None else Times(weight(x), density), (x, low, high)
    )


def moment(subject: Any, x: Any, law: Any, name: str, result: Any) -> Iterator[Step]:
    chain = Chain(subject)
    if isinstance(law, Mixture) and name == "mean":
        _weighted_means(chain, law)
    elif not _from_formula(chain, law, lambda generic: getattr(generic, f"{name}_formula")(), name, name):
        if name == "variance":
            square, mean = (applied("E", power, given=subject.args[2]) for power in (x**2, x))
            chain.equals(square - mean**2, "second-moment")
            chain.equals(filled(square - mean**2, {square: law.moment(2), mean: law.mean()}), "substitute")
        elif (written := _written_total(law, x, lambda x: x, *law.support())) is not None:
            chain.equals(written, "expectation")
    yield from chain.concludes(result)
    yield from _numerical(result)


def _weighted_means(chain: Chain, law: Mixture) -> None:
    pairs = heaviest(list(zip(law.weights, law.parts, strict=True)), law.weights)
    terms = [pair if pair is DOTS else Times(pair[0], pair[1].mean()) for pair in pairs]
    why = "the components' means, weighted"
    if law.free_symbols or (is_short(Plus(*terms)) and not any(map(is_cut, law.weights))):
        chain.equals(Plus(*terms), "mixture", why)
    else:
        rounded = (t if t is DOTS else Times(*(decimals(n) or n for n in t.args)) for t in terms)
        chain.then("≈", Plus(*rounded), "mixture", why)


def _numerical(result: Any) -> Iterator[Step]:
    if any(hasattr(part, "enclose") for part in sp.preorder_traversal(result)):
        yield note("certified", "This has no closed form. The value is exact, and its digits are certified.")


def combination(subject: Any, formula: Any, values: dict[Any, Any], rule: str, result: Any) -> Chain:
    reason = "a mean is linear" if rule == "linearity" else ""
    return (
        Chain(subject)
        .equals(formula, rule, reason)
        .equals(filled(formula, values), "substitute")
        .concludes(result)
    )


def probability(
    subject: Any, x: Any, law: Any, stretches: list[Range], masses: list[Term], result: Any
) -> Iterator[Step]:
    chain, (first, last) = Chain(subject), law.support()
    cut = [
        (low, high) if low == high else (sp.Max(low, first), sp.Min(high, last))
        for (low, high, _), mass in zip(stretches, masses, strict=True)
        if mass.value != 0
    ]
    if len(cut) == 1 and cut[0][0] == cut[0][1] and law.parameters:
        chain.equals(law.density(cut[0][0]), "density", words("the mass function of {}", law))
    elif cut and not any(rest for _, _, rest in stretches):
        totals = [_written_total(law, x, None, low, high) for low, high in cut]
        if None not in totals:
            chain.equals(Plus(*totals) if len(totals) > 1 else totals[0], "probability")
        held = sp.Add(*(mass.value for mass in masses))
        if law.parameters and law.lower_tail(sp.Dummy()) is not None:
            chain.equals(held, "cdf", words("the cdf of {}", law))
    yield from chain.concludes(result)
    for function in (f for f in _LEGEND if any(line.right.has(f) for line in chain)):
        yield note("notation", _LEGEND[function])
    yield from _numerical(result)


def density(subject: Any, law: Any, at: Any, result: Any) -> Chain:
    chain = Chain(subject)
    if not at.is_Matrix and law.parameters and result != 0:
        x = law.variable()
        chain.equals(filled(law.density(x), {x: at}), "density", words("the density of {}", law))
    return chain.concludes(result)


def mode(subject: Any, x: Any, law: Any, result: Any) -> Iterator[Step]:
    chain, peak = Chain(subject), None if result.is_Matrix else law.mode_formula()
    if (
        peak is not None
        and reduced(peak) == result
        and _from_formula(chain, law, lambda g: g.mode_formula(), "mode", "mode")
    ):
        yield from chain.concludes(result)
    else:
        yield from root_steps(chain, result, "mode", "where the density is highest")


def root_steps(chain: Chain, result: Any, rule: str, reason: str = "") -> Iterator[Step]:
    """A root is shown by its digits, since its equation has been stated."""
    digits = decimals(result) if result.has(Root) else None
    yield from (
        chain.then("≈", digits, rule, reason) if digits is not None else chain.concludes(result, rule, reason)
    )


def quantile(state: State, x: Any, law: Any, q: Any, symbol: Any, result: Any) -> Iterator[Step]:
    below = of(state, "P", Between(x, "<=", symbol))
    if law.discrete:
        yield note("quantile", "We want the least {} with {}.", symbol, Between(below, ">=", q))
        if result.is_number and not result.is_infinite:
            yield from Chain(of(state, "P", Between(x, "<", result))).concludes(
                reduced(law.cdf(result) - law.pdf(result))
            )
            yield from Chain(of(state, "P", Between(x, "<=", result))).concludes(law.cdf(result))
    else:
        tail = law.lower_tail(symbol) if law.parameters else None
        yield note(
            "quantile",
            "We want the {} with {}.",
            symbol,
            equation(below, q) if tail is None else Between(below, "=", tail, "=", q),
        )
    yield from root_steps(Chain(symbol), result, "quantile")
    yield from _numerical(result)


def interval(state: State, x: Any, law: Any, level: Any, highest: bool, result: Any) -> Iterator[Step]:
    ends = sp.symbols("l u")
    if not highest:
        tails = [
            equation(of(state, "P", Between(x, "<=", end)), share)
            for end, share in zip(ends, ((1 - level) / 2, (1 + level) / 2), strict=True)
        ]
        yield note(
            "interval",
            "The ends are the first values at which "
            + ("{} and {} are reached." if law.discrete else "{} and {}."),
            *tails,
        )
    else:
        inside = Between(
            of(state, "P", Between(ends[0], "<=", x, "<=", ends[1])), ">=" if law.discrete else "=", level
        )
        yield note("hdi", "We want {}, with no value outside more probable than one inside.", inside)
    with showing_digits(digits_apart(result)):
        steps = [
            step
            for pair in zip(ends, result, strict=True)
            for step in root_steps(Chain(pair[0]), pair[1], "quantile")
        ]
    yield from steps
    yield from _numerical(result)
