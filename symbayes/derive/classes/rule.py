"""The Bayes rule for some classes, whether their parameters were given or estimated."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from operator import and_
from typing import Any

import sympy as sp

from symbayes.algebra.quadrics import Quadric
from symbayes.algebra.signs import sign
from symbayes.core.errors import SymbayesError
from symbayes.derive.classes import theory
from symbayes.derive.classes.boundary import Boundary, described
from symbayes.derive.classes.showing import Parts, as_sum, sum_steps, value_steps
from symbayes.derive.classes.theory import Determinant, Inverted, Product, delta
from symbayes.distributions.matrices import determinant, inverse
from symbayes.notation.display import Over, Plus, equation
from symbayes.working.derivation import Derivation
from symbayes.working.steps import Chain, Step, note, words

ONE = sp.S.One
Term = tuple[Any, Any]  # a function of the features, or 1, and its coefficient

_inverse, _determinant = lru_cache(maxsize=32)(inverse), lru_cache(maxsize=32)(determinant)


@dataclass(frozen=True)
class Gaussian:
    mean: Any
    covariance: Any

    @property
    def precision(self) -> Any:
        return _inverse(self.covariance)

    @property
    def determinant(self) -> Any:
        return _determinant(self.covariance)

    def log_density(self, x: Sequence[Any]) -> list[Term]:
        """Without the term in 2π, which every Gaussian of its size has."""
        precision, pull = self.precision, self.precision * self.mean
        pairs = ((i, j) for i in range(len(x)) for j in range(i, len(x)))
        return [
            *((x[i] * x[j], -precision[i, j] / (2 if i == j else 1)) for i, j in pairs),
            *zip(x, pull, strict=True),
            (ONE, -pull.dot(self.mean) / 2),
            (ONE, -_log(self.determinant) / 2),
        ]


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
        terms = [
            Counter(
                (f, _tidied(c)) for f, c in [*one.law.log_density(self.features), (ONE, _log(one.weight))]
            )
            for one in self.candidates
        ]
        shared = reduce(and_, terms)
        return [_gathered((own - shared).elements()) for own in terms]

    def difference(self, a: int, b: int) -> Parts:
        """δ_a − δ_b"""
        parts = _gathered([*self.scores[a].items(), *((f, -c) for f, c in self.scores[b].items())])
        return {f: joined for f, c in parts.items() if (joined := _one_logarithm(c)) != 0}

    def discriminant(self, k: int) -> Derivation:
        def working() -> Iterator[Step]:
            yield from self.reasoning(range(len(self.candidates)))
            yield from self.numbering([k])
            yield from self.discriminant_steps(k)

        title = words("The discriminant of {}", equation(self.c, self.candidates[k].label))
        return Derivation(title, as_sum(self.scores[k]), working)

    def quadric_boundary(self, a: int, b: int) -> tuple[Boundary, list[Any]]:
        """With the conditions for its shape. One that is no quadric is called a curve or a surface."""
        if a == b:
            raise SymbayesError("a boundary lies between two different classes")
        parts, x = self.difference(a, b), list(self.features)
        if (quadric := Quadric.of(parts, x)) is None:
            return Boundary(as_sum(parts), x, "curve" if len(x) == 2 else "surface"), []
        shape, slopes = quadric.shape()
        conditions = [sp.Or(*(_nonzero(slope) for slope in slopes))] if slopes else []
        return Boundary(as_sum(parts), x, shape, _points(quadric, shape) if len(x) == 1 else ()), conditions

    def boundary(self, a: int, b: int, found: tuple[Boundary, list[Any]] | None = None) -> Derivation:
        boundary, conditions = found or self.quadric_boundary(a, b)
        first, second = (self.candidates[k].label for k in (a, b))

        def working() -> Iterator[Step]:
            yield from self.reasoning([a, b])
            yield from self.numbering([a, b])
            if self.is_gaussian:
                yield from theory.gaussian_boundary(
                    self.shares_covariance([a, b]), self.marks[a], self.marks[b]
                )
            yield from self.boundary_steps(a, b, boundary)

        title = words("The boundary between {} and {}", equation(self.c, first), equation(self.c, second))
        return Derivation(title, boundary, working, conditions)

    def reasoning(self, classes: Sequence[int]) -> Iterator[Step]:
        yield from theory.bayes_rule(self.c, self.x, self.has_losses)
        if self.is_gaussian:
            yield from theory.gaussian_discriminant(self.shares_covariance(classes))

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

    def boundary_steps(self, a: int, b: int, boundary: Boundary) -> Iterator[Step]:
        first, second = self.candidates[a], self.candidates[b]
        if self.shares_covariance([a, b]):
            weights = first.law.precision * (first.law.mean - second.law.mean)
            middle = Chain(Over(Plus(*(theory.letters(self.marks[k])[1] for k in (a, b))), 2))
            yield from value_steps(Chain(theory.W), _plainly(weights), "weights")
            yield from value_steps(middle, _plainly((first.law.mean + second.law.mean) / 2), "midpoint")
        chain = Chain(Plus(delta(self.marks[a], self.x), -delta(self.marks[b], self.x)))
        yield from sum_steps(chain, self.difference(a, b), "substitute", "put in the values")
        yield note(
            "shape",
            "Choose {} where this is positive, and {} where it is negative. The boundary is {}.",
            first.label,
            second.label,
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


def _gathered(terms: Any) -> Parts:
    lists: dict[Any, list[Any]] = {}
    for feature, coefficient in terms:
        lists.setdefault(feature, []).append(coefficient)
    totals = {feature: _tidied(sp.Add(*own)) for feature, own in lists.items()}
    return {feature: total for feature, total in totals.items() if total != 0}


def _one_logarithm(value: Any) -> Any:
    """With the logarithms of fractions joined, so that any that cancel do: log 4 − 2 log 2 is 0."""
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


def _nonzero(value: Any) -> Any:
    factors = sp.Mul.make_args(sp.numer(sp.factor(value)))
    return sp.Ne(sp.Mul(*(factor for factor in factors if not sign(factor))), 0, evaluate=False)


def _points(quadric: Quadric, shape: str) -> list[Any]:
    a, b, c = quadric.matrix[0, 0], quadric.vector[0], quadric.constant
    if shape == "point":
        return [
            _tidied(sp.expand_mul(-c / b) if b.is_number else sp.Add(*(-t / b for t in sp.Add.make_args(c))))
        ]
    if shape == "double point":
        return [_tidied(-b / (2 * a))]
    if shape == "two points":
        centre = _tidied(-b / (2 * a))
        reach = sp.sqrt(_tidied(sp.expand_mul(centre**2 - c / a)))
        return [centre - reach, centre + reach]
    return []
