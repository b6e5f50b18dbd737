"""The choice of a class for one new case, as a model poses it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import sympy as sp

from symbayes.algebra.polynomials import separate
from symbayes.algebra.signs import assuming, positive, require
from symbayes.core.errors import IntractableError, SymbayesError, suggest
from symbayes.derive import queries
from symbayes.derive.classes.rule import ONE, Candidate, Gaussian, Rule, Term
from symbayes.derive.data import Value
from symbayes.derive.draws import Next, with_draws
from symbayes.derive.explain.losses import by_value
from symbayes.derive.laws import law
from symbayes.derive.state import State
from symbayes.derive.variables import Variable
from symbayes.distributions.families import MultivariateNormal, Normal
from symbayes.distributions.finite import Finite
from symbayes.distributions.univariate import Univariate
from symbayes.notation.display import Listing
from symbayes.working.steps import Step, Table


class OneClassError(SymbayesError):
    """There is nothing to tell apart."""


class Feature(NamedTuple):
    """`symbol` may be a vector of symbols, and `shown` is then its name."""

    symbol: Any
    shown: Any
    is_discrete: bool


@dataclass(frozen=True)
class Independent:
    """The laws of one class's features, each with its symbol."""

    laws: dict[Any, Any]

    def density(self) -> Any:
        """The formula that holds on the support."""
        ranged = [(x, own) for x, own in self.laws.items() if has_range(own)]
        with assuming(condition for x, own in ranged for condition in own.region(x)):
            return sp.Mul(*(own.pdf(x) for x, own in self.laws.items()))

    def log_density(self, x: Sequence[Any]) -> list[Term]:
        return log_terms(self.density(), x)


def has_range(law: Any) -> bool:
    """Whether its values are the numbers between two ends."""
    return isinstance(law, Univariate) and not isinstance(law, Finite)


def log_terms(product: Any, x: Sequence[Any]) -> list[Term]:
    """The logarithm of a positive product, term by term."""
    powers = (factor.as_base_exp() for factor in sp.Mul.make_args(product))
    parts = (part for base, exponent in powers for part in separate(exponent * sp.log(base), x).items())
    return [(f, term) for f, c in parts for term in (sp.Add.make_args(c) if f is ONE else [c])]


@dataclass(frozen=True)
class Choice:
    """`laws[k]` are those of class k, and `losses[k, j]` is the cost of choosing j when k is true.

    Unless it `chooses_a_class`, j counts other actions, such as declining to choose.
    """

    c: Any
    features: list[Feature]
    labels: list[Any]
    priors: list[Any]
    laws: list[Independent]
    losses: Any
    chooses_a_class: bool = True

    def index(self, label: Any) -> int:
        if label not in self.labels:
            options = suggest(str(label), map(str, self.labels))
            raise SymbayesError(f"{self.c} = {label} has no prior probability{options}")
        return self.labels.index(label)

    @property
    def has_losses(self) -> bool:
        return self.losses != zero_one(len(self.labels))

    @cached_property
    def weights(self) -> list[Any] | None:
        """Prior × the extra loss from missing each class, unless that loss turns on the class chosen."""
        if not self.chooses_a_class:
            return None
        weights = []
        for k, prior in enumerate(self.priors):
            extra, *others = {
                self.losses[k, j] - self.losses[k, k] for j in range(len(self.labels)) if j != k
            }
            if others:
                return None
            require(
                positive(extra), SymbayesError(f"missing {self.labels[k]} must cost more than finding it")
            )
            weights.append(prior * extra)
        return weights

    @property
    def unavoidable(self) -> Any:
        """The loss even when the class is chosen rightly."""
        return sp.Add(*self.joint(self.losses.diagonal()))

    def joint(self, chances: Sequence[Any]) -> list[Any]:
        return [prior * chance for prior, chance in zip(self.priors, chances, strict=True)]

    def among(self, classes: list[int]) -> "Choice":
        labels, priors, laws = ([own[k] for k in classes] for own in (self.labels, self.priors, self.laws))
        return Choice(self.c, self.features, labels, priors, laws, self.losses.extract(classes, classes))

    def without(self, features: list[Feature]) -> "Choice":
        kept = [feature for feature in self.features if feature not in features]
        laws = [Independent({f.symbol: own.laws[f.symbol] for f in kept}) for own in self.laws]
        return replace(self, features=kept, laws=laws)

    def cost(self, j: int, densities: Sequence[Any]) -> Any:
        """The expected loss from choosing class j, times the density of the features."""
        return sp.Add(*(self.losses[k, j] * self.priors[k] * density for k, density in enumerate(densities)))

    @cached_property
    def symbols(self) -> tuple[Any, ...]:
        return tuple(symbol for feature in self.features for symbol in sp.Matrix([feature.symbol]))

    @property
    def x(self) -> Any:
        """The features as they are written."""
        shown = [feature.shown for feature in self.features]
        return shown[0] if len(shown) == 1 else Listing(*shown)

    @cached_property
    def gaussians(self) -> list[Gaussian] | None:
        found = []
        for own in (list(independent.laws.values()) for independent in self.laws):
            if not all(isinstance(one, Normal | MultivariateNormal) for one in own):
                return None
            mean = sp.Matrix.vstack(*(sp.Matrix([one.args[0]]) for one in own))
            found.append(Gaussian(mean.as_immutable(), sp.diag(*(one.args[1] for one in own)).as_immutable()))
        return found

    @cached_property
    def rule(self) -> Rule:
        members = zip(self.labels, self.weights or self.priors, self.gaussians or self.laws, strict=True)
        return Rule(self.c, self.x, self.symbols, tuple(Candidate(*one) for one in members), self.has_losses)

    def table(self) -> Step:
        rows = (
            (label, prior, *own.laws.values())
            for label, prior, own in zip(self.labels, self.priors, self.laws, strict=True)
        )
        header = (self.c, "prior", *(feature.shown for feature in self.features))
        return Table("classes", ("For one new case:",), header, tuple(rows))

    def steps(self) -> Iterator[Step]:
        yield self.table()
        if self.has_losses:
            yield by_value(self.c, self.labels, self.labels, self.losses)


def zero_one(size: int) -> Any:
    return sp.ImmutableMatrix(size, size, lambda k, j: int(k != j))


def choice_in(state: State, c: Any, symbols: Sequence[Any], losses: Any) -> Choice:
    """`symbols` are those of the features.

    `losses` is None, a vector with the cost of missing each class, a matrix, or pairs of a choice and its
    loss as a formula in `c`.
    """
    features = [v for v in state.variables.values() if {v.symbol, *v.unknown.symbols} & {*symbols}]
    data = {s: value for s, value in state.data.items() if all(s != v.symbol for v in features)}
    if isinstance(data.get(c), Value):
        del data[c]
    state = replace(state, data=data, given=())
    source, case = with_draws(state, Next(c)) if c in data else (state, c)
    if case not in source.domains:
        raise SymbayesError(f"the class {c} must take finitely many values")
    values = [when[case] for when in source.assignments([case])]
    priors = {
        value: queries.probability(source, sp.Eq(case, value, evaluate=False)).result for value in values
    }
    labels = [value for value in values if priors[value] != 0]
    if len(labels) < 2:
        raise OneClassError(f"{c} has only one possible class")
    laws = [_laws(replace(state, data={**data, c: Value(label)}), features) for label in labels]
    shown = [Feature(v.symbol, v.shown, v.discrete) for v in features]
    choice = Choice(c, shown, labels, [priors[k] for k in labels], laws, _loss_matrix(c, labels, losses))
    for feature in shown:
        choice = choice if feature.symbol in symbols else _some_entries(choice, feature, symbols)
    return choice


def _some_entries(choice: Choice, vector: Feature, symbols: Sequence[Any]) -> Choice:
    """With a vector among the features cut down to those of its entries that are in `symbols`."""
    kept = [i for i, entry in enumerate(vector.symbol) if entry in symbols]
    x = vector.symbol[kept[0]] if len(kept) == 1 else vector.symbol.extract(kept, [0])

    def marginal(law: Any) -> Any:
        if len(kept) == 1:
            return law.marginal(kept[0])
        if not isinstance(law, MultivariateNormal):
            raise IntractableError(f"name one entry of {vector.shown}, or all of it")
        return MultivariateNormal.unchecked(law.args[0].extract(kept, [0]), law.args[1].extract(kept, kept))

    rest = choice.without([vector])
    laws = [
        Independent(own.laws | {x: marginal(whole.laws[vector.symbol])})
        for own, whole in zip(rest.laws, choice.laws, strict=True)
    ]
    return replace(rest, features=[*rest.features, Feature(x, x, vector.is_discrete)], laws=laws)


def _laws(state: State, features: list[Variable]) -> Independent:
    """`state` knows the class."""
    for first, second in combinations(features, 2):
        shared = (v for v in state.ancestry([first]) if v in state.ancestry([second]))
        if link := next((v for v in shared if v.symbol not in state.data), None):
            raise IntractableError(
                f"{first.name} and {second.name} are linked through {link.name} within a class; "
                "write them as one vector"
            )
    return Independent({feature.symbol: _law(state, feature) for feature in features})


def _law(state: State, feature: Variable) -> Any:
    (_, active), *others = state.cases(feature, {})
    declared = active[0][0].law.xreplace(state.known) if len(active) == 1 and not others else None
    if declared is not None and not state.unknowns_in(declared.free_symbols):
        return declared
    return law(state, feature.symbol).result


def _loss_matrix(c: Any, labels: list[Any], losses: Any) -> Any:
    size, classes = len(labels), ", ".join(map(str, labels))
    if losses is None:
        return zero_one(size)
    if isinstance(losses, sp.Tuple):
        formulas: Any = dict(pair.args for pair in losses.args)  # pyright: ignore
        if set(formulas) != set(labels):
            raise SymbayesError(f"the choices in the loss table must be the classes {classes}")
        return sp.ImmutableMatrix(size, size, lambda k, j: formulas[labels[j]].xreplace({c: labels[k]}))
    if losses.is_Matrix and losses.shape in ((size, 1), (size, size)):
        return sp.ImmutableMatrix(sp.diag(*losses) * zero_one(size)) if losses.cols == 1 else losses
    raise SymbayesError(f"give a loss for missing each of {classes}, or a {size} × {size} matrix of losses")
