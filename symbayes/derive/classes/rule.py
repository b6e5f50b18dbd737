"""The Bayes rule for some classes, whether their parameters were given or estimated."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from itertools import combinations_with_replacement
from operator import and_
from typing import Any

import sympy as sp

from symbayes.algebra.quadrics import Quadric
from symbayes.algebra.signs import decide, positive, require, sign
from symbayes.core.errors import SymbayesError
from symbayes.derive.classes import theory
from symbayes.derive.classes.boundary import Boundary, described, unnamed
from symbayes.derive.classes.showing import Parts, as_sum, sum_steps, value_steps
from symbayes.derive.classes.squares import of_the_same_shape
from symbayes.derive.classes.theory import Determinant, Inverted, Product, delta
from symbayes.distributions.matrices import determinant, inverse
from symbayes.notation.display import Over, Plus, equation
from symbayes.working.derivation import Derivation
from symbayes.working.steps import Chain, Step, Words, note, words

ONE = sp.S.One
Term = tuple[Any, Any]  # a function of the features, or 1, and its coefficient

_inverse, _determinant = lru_cache(maxsize=32)(inverse), lru_cache(maxsize=32)(determinant)


@dataclass(frozen=True)
class Gaussian:
    mean: Any
    covariance: Any

    @cached_property
    def precision(self) -> Any:
        return _inverse(self.covariance)

    @property
    def determinant(self) -> Any:
        return _determinant(self.covariance)

    def log_density(self, x: Sequence[Any]) -> list[Term]:
        """Without the term in 2π, which every Gaussian of its size has."""
        pairs = combinations_with_replacement(range(len(x)), 2)
        return [
            *((x[i] * x[j], -self.precision[i, j] / (2 if i == j else 1)) for i, j in pairs),
            *self.linear_part(x),
            (ONE, -_log(self.determinant) / 2),
        ]

    def linear_part(self, x: Sequence[Any]) -> list[Term]:
        """The terms of the log density that hold the mean."""
        pull = self.precision * self.mean
        return [*zip(x, pull, strict=True), (ONE, -pull.dot(self.mean) / 2)]


@dataclass(frozen=True)
class Candidate:
    """A class. `weight` is its prior, times the loss from missing it if losses differ."""

    label: Any
    weight: Any
    law: Any  # a Gaussian, or anything else with a `log_density`


@dataclass(frozen=True)
class Rule:
    """`c` and `x` are how the class and the features are written; `features` are the entries of `x`."""

    c: Any
    x: Any
    features: tuple[Any, ...]
    candidates: tuple[Candidate, ...]
    has_losses: bool = False

    @property
    def is_gaussian(self) -> bool:
        return all(isinstance(candidate.law, Gaussian) for candidate in self.candidates)

    @cached_property
    def marks(self) -> list[int]:
        """The subscript of each class: its label if all are whole numbers, and else its place."""
        texts = [str(candidate.label) for candidate in self.candidates]
        are_numbers = all(text.isdecimal() and len(text) < 4 and str(int(text)) == text for text in texts)
        return list(map(int, texts) if are_numbers else range(1, len(texts) + 1))

    def numbering(self, classes: Sequence[int]) -> Iterator[Step]:
        named = [(str(self.marks[k]), self.candidates[k].label) for k in classes]
        if any(mark != str(label) for mark, label in named):
            yield note("numbering", f"Class {', class '.join(['{} is {}'] * len(named))}.", *sum(named, ()))

    def shares_covariance(self, classes: Sequence[int]) -> bool:
        return self.is_gaussian and len({self.candidates[k].law.covariance for k in classes}) == 1

    @cached_property
    def scores(self) -> list[Parts]:
        """Log prior + log density for each class, less the terms that all of them have."""
        is_linear, terms = self.shares_covariance(range(len(self.candidates))), []
        for one in self.candidates:
            own = (one.law.linear_part if is_linear else one.law.log_density)(self.features)
            terms.append(Counter((f, _tidied(c)) for f, c in [*own, (ONE, _log(one.weight))]))
        shared = reduce(and_, terms)
        scores = (gathered((own - shared).elements()) for own in terms)
        return [{f: c if f is ONE else _one_logarithm(c) for f, c in own.items()} for own in scores]

    def difference(self, a: int, b: int) -> Parts:
        """δ_a − δ_b"""
        parts = gathered([*self.scores[a].items(), *((f, -c) for f, c in self.scores[b].items())])
        return {f: joined for f, c in parts.items() if (joined := _one_logarithm(c)) != 0}

    def discriminant(self, k: int) -> Derivation:
        def working() -> Iterator[Step]:
            yield from self.numbering([k])
            yield from self.discriminant_steps(k)

        title = words("The discriminant of {}", equation(self.c, self.candidates[k].label))
        return Derivation(title, as_sum(self.scores[k]), working, uses=self.reasoning())

    def boundary_title(self, a: int, b: int) -> Words:
        if a == b:
            raise SymbayesError("a boundary lies between two different classes")
        return words(
            "The boundary between {} and {}", *(equation(self.c, self.candidates[k].label) for k in (a, b))
        )

    def boundary(self, a: int, b: int) -> Derivation:
        title, parts, x = self.boundary_title(a, b), self.difference(a, b), list(self.features)
        quadric = Quadric.of(parts, x)
        shape, slopes = of_the_same_shape(quadric).shape() if quadric else (unnamed(len(x)), [])
        if slopes:
            require(positive(sp.Add(*map(_square, slopes))), SymbayesError("the classes have one mean"))
        if quadric and shape == "up to two points":
            shape = _usual_shape(quadric) or shape
        boundary = Boundary(
            as_sum(parts), x, shape, _points(quadric, shape) if quadric and len(x) == 1 else ()
        )

        def working() -> Iterator[Step]:
            yield from self.numbering([a, b])
            if self.shares_covariance([a, b]):
                yield from self._weight_steps(a, b)
            yield from sum_steps(self.gap(a, b), parts, "substitute", "put in the values")
            yield from self.outcome(a, b, boundary)

        return Derivation(title, boundary, working, uses=self.reasoning([a, b], to_boundary=True))

    def reasoning(self, classes: Sequence[int] = (), to_boundary: bool = False) -> list[Derivation]:
        """The general argument for some of the classes, or for all."""
        classes = classes or range(len(self.candidates))
        found = [theory.shared(theory.bayes_rule, self.c, self.x, self.has_losses)]
        if self.is_gaussian:
            is_shared, marks = self.shares_covariance(classes), (self.marks[k] for k in classes)
            found.append(theory.shared(theory.gaussian_discriminant, is_shared))
            found += [theory.shared(theory.gaussian_boundary, is_shared, *marks)] if to_boundary else []
        return found

    def discriminant_steps(self, k: int) -> Iterator[Step]:
        law, (pi, mu, sigma) = self.candidates[k].law, theory.letters(self.marks[k])
        yield from value_steps(Chain(pi), self.candidates[k].weight, "prior")
        if self.is_gaussian:
            is_shared = self.shares_covariance(range(len(self.candidates)))
            sigma = theory.SIGMA if is_shared else sigma
            pull = Chain(Product(Inverted(sigma), mu))
            yield from value_steps(Chain(Inverted(sigma)), _plainly(law.precision), "inverse")
            yield from value_steps(pull, _plainly(law.precision * law.mean), "multiply")
            if not is_shared:
                yield from value_steps(Chain(Determinant(sigma)), law.determinant, "determinant")
        yield from sum_steps(
            Chain(delta(self.marks[k], self.x)), self.scores[k], "substitute", "put in the values"
        )

    def _weight_steps(self, a: int, b: int) -> Iterator[Step]:
        first, second = self.candidates[a].law, self.candidates[b].law
        middle = Chain(Over(Plus(*(theory.letters(self.marks[k])[1] for k in (a, b))), 2))
        yield from value_steps(
            Chain(theory.W), _plainly(first.precision * (first.mean - second.mean)), "weights"
        )
        yield from value_steps(middle, _plainly((first.mean + second.mean) / 2), "midpoint")

    def gap(self, a: int, b: int) -> Chain:
        return Chain(Plus(delta(self.marks[a], self.x), -delta(self.marks[b], self.x)))

    def outcome(self, a: int, b: int, boundary: Boundary) -> Iterator[Step]:
        yield note(
            "shape",
            "Choose {} where this is positive, and {} where it is negative. The boundary is {}.",
            *(self.candidates[k].label for k in (a, b)),
            described(boundary.shape),
        )
        for point in boundary.points:
            yield from Chain(self.features[0]).concludes(point, "solve")


def _plainly(matrix: Any) -> Any:
    """One feature needs no brackets."""
    matrix = matrix.applyfunc(_tidied)
    return matrix[0, 0] if matrix.shape == (1, 1) else matrix


def _log(value: Any) -> Any:
    return sp.expand_log(sp.log(value)) if value.is_Pow else sp.log(value)


def _tidied(value: Any) -> Any:
    """In one form for equal values, with logarithms apart from the rest."""
    if value.is_Rational or (value.is_number and not value.is_Add):
        return value
    rest, logarithms = value.as_independent(sp.log, as_Add=True)
    return sp.factor(rest) + logarithms


def gathered(terms: Any) -> Parts:
    lists: dict[Any, list[Any]] = {}
    for feature, coefficient in terms:
        lists.setdefault(feature, []).append(coefficient)
    totals = {feature: _tidied(sp.Add(*own)) for feature, own in lists.items()}
    return {feature: total for feature, total in totals.items() if total != 0}


def _one_logarithm(value: Any) -> Any:
    """With the logarithms of fractions joined, so that any that cancel do: log 4 − 2 log 2 is 0."""
    if value.is_Rational:
        return value
    terms: Any = sp.Add.make_args(value)
    powers, rest = [], []
    for term in terms:
        power, body = term.as_coeff_Mul()
        if isinstance(body, sp.log) and body.args[0].is_Rational and abs(power.p) * power.q < 1000:
            powers.append((body.args[0], power))
        else:
            rest.append(term)
    root = math.lcm(*(power.q for _, power in powers))
    inside: Any = sp.Mul(*(base ** (power * root) for base, power in powers))
    (top, is_top), (bottom, is_bottom) = (sp.integer_nthroot(part, root) for part in (inside.p, inside.q))
    return sp.Add(*rest, sp.log(sp.Rational(top, bottom)) if is_top and is_bottom else sp.log(inside) / root)


def _square(value: Any) -> Any:
    """A square that is 0 only when `value` is."""
    return (
        sp.Mul(*(factor for factor in sp.Mul.make_args(sp.numer(sp.factor(value))) if not sign(factor))) ** 2
    )


def _usual_shape(quadric: Quadric) -> str | None:
    """Two points, under stated conditions on the symbols, unless those cannot hold."""
    a = quadric.matrix[0, 0]
    if a == 0 or decide(apart := positive(_reach_squared(quadric))) is False or apart.expr.is_number:
        return None
    for condition in (positive(_square(a)), apart):
        require(condition, SymbayesError("the boundary is not two points"))
    return "two points"


def _reach_squared(quadric: Quadric) -> Any:
    a, b, c = quadric.matrix[0, 0], quadric.vector[0], quadric.constant
    rest, logarithms = c.as_independent(sp.log, as_Add=True)
    return _tidied((b / (2 * a)) ** 2 - rest / a) - sp.logcombine(2 * logarithms) / (2 * a)


def _points(quadric: Quadric, shape: str) -> list[Any]:
    a, b, c = quadric.matrix[0, 0], quadric.vector[0], quadric.constant
    if shape == "point":
        rest, logarithms = c.as_independent(sp.log, as_Add=True)
        return [
            _tidied(-rest / b) - (logarithms if c.is_number else sp.logcombine(logarithms, force=True)) / b
        ]
    if shape == "double point":
        return [_tidied(-b / (2 * a))]
    if shape == "two points":
        centre = _tidied(-b / (2 * a))
        reach = sp.sqrt(_reach_squared(quadric))
        return [centre - reach, centre + reach]
    return []
