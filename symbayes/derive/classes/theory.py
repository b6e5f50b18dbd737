"""Gaussian discriminants and boundaries in matrix symbols, for any number of features."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

import sympy as sp

from symbayes.notation.display import Beside, Over, Plus, Shown, applied
from symbayes.working.derivation import CONCLUSION, Derivation
from symbayes.working.steps import Chain, Line, Step, note, words

X, W, K, D = sp.symbols("x w k D")
SIGMA = sp.Symbol("Sigma")
PI, MU, SIGMA_K = sp.symbols("pi_k mu_k Sigma_k")


class _OfMatrix(Shown):
    def operand(self, **hints: Any) -> Any:
        return self.args[0].doit(**hints)

    def raised(self, exponent: Any) -> Any:
        return sp.Pow(*self.args, exponent, evaluate=False)  # pyright: ignore[reportArgumentType, reportCallIssue]


class Transposed(_OfMatrix):
    def notation(self) -> Any:
        return self.raised(sp.Symbol("T"))

    def doit(self, **hints: Any) -> Any:
        return self.operand(**hints).T


class Inverted(_OfMatrix):
    def notation(self) -> Any:
        return self.raised(Plus(-1))

    def doit(self, **hints: Any) -> Any:
        return self.operand(**hints).inv()


class Determinant(_OfMatrix):
    def notation(self) -> Any:
        return applied("det", *self.args)

    def doit(self, **hints: Any) -> Any:
        return self.operand(**hints).det()


class Product(Beside):
    """Of matrices, in order. One that comes to a single entry is a number."""

    def doit(self, **hints: Any) -> Any:
        value: Any = sp.prod(arg.doit(**hints) for arg in self.args)
        return value[0, 0] if value.shape == (1, 1) and isinstance(self.args[0], Transposed) else value


def form(left: Any, covariance: Any, right: Any) -> Product:
    """leftᵀ covariance⁻¹ right"""
    return Product(Transposed(left), Inverted(covariance), right)


def letters(mark: Any) -> tuple[Any, Any, Any]:
    """π, μ and Σ for the class with that subscript."""
    return sp.Symbol(f"pi_{mark}"), sp.Symbol(f"mu_{mark}"), sp.Symbol(f"Sigma_{mark}")


def delta(mark: Any, x: Any = X) -> Any:
    return applied(f"delta_{mark}", x)


def _log(value: Any) -> Any:
    return sp.log(value, evaluate=False)


def _minus(a: Any, b: Any) -> Plus:
    return Plus(a, -b)


def bayes_rule(c: Any, x: Any, has_losses: bool = False) -> Iterator[Step]:
    """From the loss to log prior + log density."""
    chosen = sp.Eq(c, K, evaluate=False)
    yield note(
        "zero-one-loss",
        "Under 0-1 loss, choosing class {} has the expected loss {}, so the most probable class is best.",
        K,
        Plus(1, -applied("P", chosen, given=[x])),
    )
    likelihood = applied("p", x, given=[chosen])
    yield from Chain(applied("P", chosen, given=[x]), [K]).then(
        "∝", Beside(PI, likelihood), "bayes-rule", words("Bayes' rule, with prior {}", PI)
    )
    if has_losses:
        yield note(
            "losses",
            "With unequal losses, {} stands for the prior times the extra loss from missing class {}.",
            PI,
            K,
        )
    yield note(
        "logarithm",
        "Logarithms keep the order, and so does dropping a term that all classes share. So the "
        "discriminant {} is {}, less such terms.",
        delta(K, x),
        Plus(_log(PI), _log(likelihood)),
    )


def gaussian_discriminant(is_shared: bool) -> Iterator[Step]:
    """`is_shared` says that the classes have one covariance."""
    sigma, gap = SIGMA if is_shared else SIGMA_K, _minus(X, MU)
    constant, spread = -D * _log(2 * sp.pi) / 2, -_log(Determinant(sigma)) / 2
    distance = -form(gap, sigma, gap) / 2
    chain = Chain(_log(applied("p", X, given=[K]))).equals(Plus(constant, spread, distance), "log-density")
    if not is_shared:
        yield from chain
        yield Line(CONCLUSION, (), delta(K), "=", Plus(_log(PI), spread, distance))
        return
    quadratic, linear = -form(X, sigma, X) / 2, [form(MU, sigma, X), -form(MU, sigma, MU) / 2]
    yield from chain.equals(Plus(constant, spread, quadratic, *linear), "expand")
    reason = (
        "The classes have one {}, so the first three terms cancel between them, the quadratic one included."
    )
    yield note("cancel-quadratic", reason, SIGMA)
    yield Line(CONCLUSION, (), delta(K), "=", Plus(*linear, _log(PI)))


@lru_cache(maxsize=64)
def shared(steps: Callable[..., Iterable[Step]], *arguments: Any) -> Derivation:
    """Working that a document shows once, however many of its parts use it."""
    return Derivation((), None, lambda: steps(*arguments))


def gaussian_boundary(is_shared: bool, first: int = 1, second: int = 2) -> Iterator[Line]:
    """δ₁ − δ₂, which is 0 on the boundary."""
    (pi_1, mu_1, sigma_1), (pi_2, mu_2, sigma_2) = letters(first), letters(second)
    chain, odds = Chain(_minus(delta(first), delta(second))), _log(Over(pi_1, pi_2))
    if not is_shared:
        one, two = _minus(X, mu_1), _minus(X, mu_2)
        spreads = -_log(Over(Determinant(sigma_1), Determinant(sigma_2))) / 2
        terms = form(two, sigma_2, two) / 2, -form(one, sigma_1, one) / 2, spreads, odds
        yield from chain.equals(Plus(*terms), "subtract")
        return
    gap = _minus(mu_1, mu_2)
    ends = -form(mu_1, SIGMA, mu_1) / 2, form(mu_2, SIGMA, mu_2) / 2
    chain.equals(Plus(form(gap, SIGMA, X), *ends, odds), "subtract")
    centred = Product(Transposed(W), _minus(X, Over(Plus(mu_1, mu_2), 2)))
    yield from chain.equals(Plus(centred, odds), "factor", "a difference of two squares")
    yield from Chain(W).equals(Product(Inverted(SIGMA), gap), "weights")


def in_general(is_shared: bool) -> Derivation:
    """The boundary between two Gaussian classes in D dimensions. The result is δ₁ − δ₂."""
    lines = list(gaussian_boundary(is_shared))
    result = lines[-2].right.xreplace({W: lines[-1].right}) if is_shared else lines[-1].right
    title = "The boundary between Gaussian classes with " + (
        "one covariance" if is_shared else "two covariances"
    )
    return Derivation(
        (title,), result, lambda: [*bayes_rule(sp.Symbol("c"), X), *gaussian_discriminant(is_shared), *lines]
    )
