"""The working for an exponential family, and the two general proofs."""

from collections.abc import Iterator
from typing import Any

import sympy as sp

from symbayes.distributions.exponential.normaliser import Normaliser
from symbayes.distributions.working import move_steps, relations, shown
from symbayes.notation.display import (
    Across,
    Beside,
    Between,
    Exp,
    Inner,
    Listing,
    Over,
    Plus,
    Times,
    applied,
    equation,
)
from symbayes.working.derivation import Derivation
from symbayes.working.steps import Chain, Line, Step, listed, note, words

_V, _X, _THETA, _N, _I = sp.symbols("v x theta N n")
_XN = sp.Symbol("x_n")


def _thetas(normaliser: Normaliser) -> list[Any]:
    return [shown(unknown.symbol) for unknown in normaliser.space.unknowns]


def _pairing(thetas: list[Any], other: Any) -> Any:
    return Exp(Inner(applied("phi", *thetas), other))


def normaliser(found: Normaliser) -> Iterator[Step]:
    thetas, where = _thetas(found), relations(tuple(found.conditions))
    general, written = _pairing(thetas, _V), Exp(found.exponent)
    for theta in thetas:
        general, written = Across("integral", general, theta), Across("integral", written, theta)
    yield from (
        Chain(Over(1, applied("z", _V)))
        .equals(general, "normaliser", "the prior integrates to 1")
        .equals(written, "substitute")
    )
    for move in found.moves if found.is_closed else ():
        yield from move_steps(move, where)
    if not found.is_closed:
        yield note("quadrature", "This integral has no closed form, and z(v) exists wherever it is finite.")
    yield from Chain(applied("z", _V)).equals(
        found.z, "normaliser", ("for ", *listed(where)) if where else ""
    )


def family(found: Any) -> Iterator[Step]:
    own, x, thetas = found.normaliser, shown(found.x), _thetas(found.normaliser)
    f, g = applied("f", x), applied("g", x)
    where = relations(own.space.region + (found.draw_region or ()))
    chain = Chain(applied("p", x, given=thetas), where=where)
    if found.source is not None:
        chain.equals(found.source, "density")
    exponent = Plus(
        *(
            Times(phi, statistic) if statistic != 1 else phi
            for phi, statistic in zip(found.phi, found.g, strict=True)
        )
    )
    chain.equals(
        Exp(exponent) if found.f == 1 else Times(found.f, Exp(exponent)),
        "factorise",
        "gather the parameter into an exponential",
    )
    yield from chain.equals(Beside(f, _pairing(thetas, g)), "exponential-family")
    yield Line("exponential-family", (), f, "=", found.f)
    yield Line("exponential-family", (), applied("phi", *thetas), "=", sp.Tuple(*found.phi))
    yield Line("exponential-family", (), g, "=", sp.Tuple(*found.g))
    yield note(
        "conjugate-prior",
        "The conjugate prior is {}.",
        equation(applied("p", *thetas, given=[_V]), Beside(applied("z", _V), _pairing(thetas, _V))),
    )
    yield from normaliser(own)
    yield from _usual_parameters(found)
    yield note(
        "update",
        "After the draws {}, the posterior is the prior with {} in place of {}:",
        Listing(_nth(x, 1), sp.Symbol("…"), _nth(x, "N")),
        Plus(_V, Across("sum", applied("g", _nth(x, "n")), _I)),
        _V,
    )
    rows = {
        symbol: sp.Symbol(f"{symbol.name.replace('[', '_').rstrip(']')}{'_n' if symbol == found.x else ',n'}")
        for symbol in found.draw.symbols
    }
    for v, statistic in zip(own.v, found.g, strict=True):
        total = Across("sum", statistic.xreplace(rows), _I) if statistic.has(*rows) else _N * statistic
        yield Line("update", (), sp.Symbol(f"vhat_{v.name.rpartition('_')[2]}"), "=", Plus(v, total))
    chain = Chain(applied("p", x, given=[_V])).equals(
        Over(Beside(f, applied("z", _V)), applied("z", Plus(_V, g))), "predictive", "the predictive"
    )
    yield from (
        chain.equals(found.predictive(), "substitute") if own.is_closed and not found.x.is_Matrix else chain
    )
    if (law := found.predictive_law()) is not None:
        yield Line("predictive", (), Between(x, "|", _V), "~", law)


def _nth(x: Any, index: Any) -> Any:
    return sp.Symbol(f"{x.name}_{index}")


def _usual_parameters(found: Any) -> Iterator[Step]:
    laws = found.normaliser.laws or []
    for index, (theta, law) in enumerate(laws):
        given = Listing(*(shown(earlier) for earlier, _ in laws[:index]), _V)
        yield Line("conjugate-prior", (), Between(shown(theta), "|", given), "~", law)
    if len(laws) == 1 and laws[0][1].parameters and not laws[0][0].is_Matrix:
        generic = laws[0][1].in_letters()
        clashes = {
            s: sp.Symbol(f"{s.name}_0", positive=s.is_positive)
            for s in generic.free_symbols
            if s.name in {t.name for t in found.density.free_symbols}
        }
        generic = generic.unchecked(*(arg.xreplace(clashes) for arg in generic.args))
        yield note(
            "parameters", "Conversely, {} has {}.", generic, equation(_V, sp.Tuple(*found.v_of(generic)))
        )


def update_proof() -> Derivation:
    data, total = sp.Symbol("X"), Across("sum", applied("g", _XN), _I)
    after = Plus(_V, total)

    def steps() -> Iterator[Step]:
        yield note(
            "independence",
            "Let {} be draws that are independent given {}.",
            equation(data, sp.Tuple(sp.Symbol("x_1"), sp.Symbol("…"), sp.Symbol("x_N"))),
            _THETA,
        )
        chain = Chain(applied("p", _THETA, given=[data, _V]), [_THETA])
        chain.then(
            "∝",
            Beside(
                applied("p", _THETA, given=[_V]), Across("product", applied("p", _XN, given=[_THETA]), _I)
            ),
            "bayes-rule",
            "Bayes' rule",
        )
        likelihood = Across("product", Beside(applied("f", _XN), _pairing([_THETA], applied("g", _XN))), _I)
        chain.equals(Beside(applied("z", _V), _pairing([_THETA], _V), likelihood), "substitute")
        yield from chain.then(
            "∝",
            _pairing([_THETA], after),
            "drop-constants",
            words("add the exponents, and drop the factors free of {}", _THETA),
        )
        yield note(
            "normaliser",
            "The integral of this over {} is {}, by the definition of {}.",
            _THETA,
            Over(1, applied("z", after)),
            sp.Symbol("z"),
        )
        chain = Chain(applied("p", _THETA, given=[data, _V])).equals(
            Beside(applied("z", after), _pairing([_THETA], after)), "normalise"
        )
        yield from chain.equals(applied("p", _THETA, given=[after]), "update")

    return Derivation(
        ("The posterior stays in the conjugate family",), applied("p", _THETA, given=[after]), steps
    )


def predictive_proof() -> Derivation:
    f, z, after = applied("f", _X), applied("z", _V), Plus(_V, applied("g", _X))
    result = Over(Beside(f, z), applied("z", after))

    def steps() -> Iterator[Step]:
        chain = Chain(applied("p", _X, given=[_V]))
        chain.equals(
            Across(
                "integral", Beside(applied("p", _X, given=[_THETA]), applied("p", _THETA, given=[_V])), _THETA
            ),
            "total-probability",
            "total probability",
        )
        chain.equals(
            Across(
                "integral", Beside(f, _pairing([_THETA], applied("g", _X)), z, _pairing([_THETA], _V)), _THETA
            ),
            "substitute",
        )
        chain.equals(
            Beside(f, z, Across("integral", _pairing([_THETA], after), _THETA)),
            "pull-constants",
            "add the exponents",
        )
        yield from chain.equals(result, "normaliser", words("the definition of {}", sp.Symbol("z")))
        yield note("predictive", "After data, the same holds with the updated {}.", _V)

    return Derivation(("The predictive is a ratio of normalisers",), result, steps)
