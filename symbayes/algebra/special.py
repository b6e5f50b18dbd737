"""Special functions that stay as they are written until `tidy` reduces them.

SymPy's own would turn C(5, 4) into 5 before it is shown, and Γ(10⁷) into 65 million digits
before it cancels.
"""

from typing import Any

import sympy as sp
from flint import acb, arb, ctx

from symbayes.algebra.balls import UNDEFINED, Certified
from symbayes.core.dynamic import Dynamic
from symbayes.core.limits import check_time
from symbayes.core.numbers import is_too_long_for_a_root
from symbayes.notation.display import applied


class Special(Certified, sp.Function):
    """A real function with certified digits."""

    is_real = True
    is_commutative = True

    @classmethod
    def _imp_(cls, *floats: float) -> float:
        """What `sympy.lambdify` calls."""
        return float(cls.ball(False, *map(acb, floats)).real)  # pyright: ignore[reportAttributeAccessIssue]


class Gammas(Special):
    """A product of powers of Γ, which `gammas` lists as (argument, power)."""

    @staticmethod
    def gammas(*args: Any) -> list[tuple[Any, int]]:
        raise NotImplementedError

    @classmethod
    def ball(cls, _: bool, *args: acb) -> acb:
        value = acb(1)
        for argument, power in cls.gammas(*args):
            value *= argument.gamma() if power > 0 else argument.rgamma()
        return value

    def _eval_derivative(self, s: Any) -> Any:
        return self * sp.Add(*(power * Digamma(a) * a.diff(s) for a, power in self.gammas(*self.args)))


class CompleteGamma(Gammas):
    @staticmethod
    def gammas(*args: Any) -> list[tuple[Any, int]]:
        return [(args[0], 1)]


class Factorial(Gammas):
    @staticmethod
    def gammas(*args: Any) -> list[tuple[Any, int]]:
        return [(args[0] + 1, 1)]


class Choose(Gammas):
    @staticmethod
    def gammas(*args: Any) -> list[tuple[Any, int]]:
        n, k = args
        return [(n + 1, 1), (k + 1, -1), (n - k + 1, -1)]


class CompleteBeta(Gammas):
    @staticmethod
    def gammas(*args: Any) -> list[tuple[Any, int]]:
        a, b = args
        return [(a, 1), (b, 1), (a + b, -1)]


HELD: dict[Any, Any] = {
    sp.gamma: CompleteGamma,
    sp.factorial: Factorial,
    sp.binomial: Choose,
    sp.beta: CompleteBeta,
}


def hold(expr: Any) -> Any:
    """`expr` with SymPy's Γ, factorial, binomial and beta swapped for ours."""
    return (
        expr.replace(lambda part: part.func in HELD, lambda part: HELD[part.func](*part.args))
        if expr.has(*HELD)
        else expr
    )


class Digamma(Special):
    """ψ(x), the derivative of log Γ(x)."""

    @staticmethod
    def ball(_: bool, x: acb) -> acb:
        return x.digamma()

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return sp.polygamma(1, self.args[0])


class ExpLessOne(Special):
    """eˣ − 1, which keeps its digits near zero."""

    @staticmethod
    def ball(_: bool, x: acb) -> acb:
        return x.expm1()


class HurwitzZeta(Special):
    """ζ(s, a) = Σ (a + k)⁻ˢ"""

    is_positive = True

    @staticmethod
    def ball(_: bool, s: acb, a: acb) -> acb:
        return s.zeta(a)

    def notation(self) -> Any:
        return applied("zeta", *self.args)


class Phi(Special):
    """Φ(x), the standard normal cdf."""

    is_nonnegative = True

    @classmethod
    def eval(cls, *args: Any) -> Any:
        (x,) = args
        return {sp.S.Zero: sp.S.Half, sp.oo: sp.S.One, -sp.oo: sp.S.Zero}.get(x)

    @staticmethod
    def ball(_: bool, x: acb) -> acb:
        return (-x / acb(2).sqrt()).erfc() / 2

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        return sp.exp(-(self.args[0] ** 2) / 2) / sp.sqrt(2 * sp.pi)

    def complement(self) -> Any:
        """1 less this, as one function."""
        return Phi(-self.args[0])

    def _eval_rewrite_as_erf(self, x: Any, **_: Any) -> sp.Expr:
        return (1 + sp.erf(x / sp.sqrt(2))) / 2


class InversePhi(Special):
    """Φ⁻¹(q), the standard normal quantile."""

    @classmethod
    def eval(cls, *args: Any) -> Any:
        (q,) = args
        if q.is_Rational and q <= sp.S.Half:
            return -cls(1 - q) if q < sp.S.Half else sp.S.Zero
        return None

    @staticmethod
    def ball(analytic: bool, q: acb) -> acb:
        return UNDEFINED if analytic else acb((2 - 2 * q.real).erfcinv() * arb(2).sqrt())


class _GammaShare(Special):
    is_nonnegative = True
    direction: int

    @classmethod
    def eval(cls, *args: Any) -> Any:
        a, x = args
        return None if a != 1 else sp.exp(-x) if cls.direction == -1 else 1 - sp.exp(-x)

    def complement(self) -> Any:
        return (GammaQ if self.direction == 1 else GammaP)(*self.args)

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        a, x = self.args
        return (
            self.direction * x ** (a - 1) * sp.exp(-x) / CompleteGamma(a)
            if argindex == 2
            else super().fdiff(1)
        )


def _gamma_share(a: acb, x: acb, lower: bool) -> acb:
    """For a large shape, FLINT's functions are slow or lose their digits unless x is well above it."""
    if not abs(a) > 50 or not abs(x) < a.real + 8 * abs(a).sqrt():
        if lower and not x.real > a.real:
            return x.gamma_lower(a, regularized=1)
        upper = (
            acb(x.real.gamma_upper(a.real, regularized=1))
            if _are_real(a, x)
            else x.gamma_upper(a, regularized=1)
        )
        return 1 - upper if lower else upper
    with ctx.extraprec(0 if lower else 64):
        share = x**a * (-x).exp() * (a + 1).rgamma() * _gamma_series(a, x)
        return share if lower else 1 - share


def _gamma_series(a: acb, x: acb) -> acb:
    """Σ xᵏ/((a + 1) … (a + k)), of DLMF 8.7.1. Its tail is below a geometric series."""
    shape, point = (a.real, x.real) if _are_real(a, x) else (a, x)
    term = total = point**0
    while True:
        check_time()
        for _ in range(64):
            shape += 1
            term *= point / shape
            total += term
        ratio = abs(point) / shape.real
        if ratio < 1 and not (tail := abs(term) / (1 - ratio)) > abs(total).upper() * arb(2) ** -ctx.prec:
            return total + acb(arb(0, tail), 0 if _are_real(a, x) else arb(0, tail))


def _are_real(*balls: acb) -> bool:
    return all(value.imag.is_zero() for value in balls)


class GammaP(_GammaShare):
    """P(a, x) = γ(a, x)/Γ(a), the Gamma(a, 1) cdf."""

    direction = 1

    @staticmethod
    def ball(analytic: bool, a: acb, x: acb) -> acb:
        return UNDEFINED if analytic and not x.real > 0 else _gamma_share(a, x, lower=True)


class GammaQ(_GammaShare):
    """Q(a, x) = 1 − P(a, x), which keeps its digits far out in the tail."""

    direction = -1

    @staticmethod
    def ball(analytic: bool, a: acb, x: acb) -> acb:
        return UNDEFINED if analytic and not x.real > 0 else _gamma_share(a, x, lower=False)


class BetaRatio(Special):
    """I(x; a, b), the Beta(a, b) cdf."""

    is_nonnegative = True

    @classmethod
    def eval(cls, *args: Any) -> Any:
        x, a, b = args
        if x in (0, 1) or (x == sp.S.Half and a == b):
            return x
        return power(x, a) if b == 1 else 1 - power(1 - x, b) if a == 1 else None

    @staticmethod
    def ball(analytic: bool, x: acb, a: acb, b: acb) -> acb:
        if analytic and not 0 < x.real < 1:
            return UNDEFINED
        if _are_real(x, a, b) and 0 < x.real < 1:
            return acb(x.real.beta_lower(a.real, b.real, regularized=1))
        if (x * (a + b)).real > a.real:
            return 1 - BetaRatio._series(1 - x, b, a)
        return BetaRatio._series(x, a, b)

    def complement(self) -> Any:
        x, a, b = self.args
        return BetaRatio(1 - x, b, a)

    @staticmethod
    def _series(x: acb, a: acb, b: acb) -> acb:
        """DLMF 8.17.8, whose terms are positive, so that large a and b lose no digits."""
        return x**a * (1 - x) ** b / (a * CompleteBeta.ball(False, a, b)) * x.hypgeom_2f1(a + b, 1, a + 1)

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        x, a, b = self.args
        return (
            x ** (a - 1) * (1 - x) ** (b - 1) / CompleteBeta(a, b)
            if argindex == 1
            else super().fdiff(argindex)
        )


class StudentPhi(Special):
    """T(x; ν), the cdf of Student's t with ν degrees of freedom."""

    is_nonnegative = True

    @classmethod
    def eval(cls, *args: Any) -> Any:
        x, nu = args
        if nu == 1:
            return sp.S.Half + sp.atan(x) / sp.pi
        return Phi.eval(x)

    @staticmethod
    def ball(_: bool, x: acb, nu: acb) -> acb:
        if not abs(x.imag) < abs(nu.sqrt()) / 2 and 0 in x.real:  # the cuts run along the imaginary axis
            return UNDEFINED
        half = acb(0.5)
        if x.real < -1 or x.real > 1:
            tail = BetaRatio.ball(False, nu / (nu + x**2), nu / 2, half) / 2
            return tail if x.real < 0 else 1 - tail
        return half + x * (-(x**2) / nu).hypgeom_2f1(half, (nu + 1) / 2, 1.5) / (
            nu.sqrt() * CompleteBeta.ball(False, nu / 2, half)
        )

    def fdiff(self, argindex: int = 1) -> sp.Expr:
        x, nu = self.args
        slope = (1 + x**2 / nu) ** (-(nu + 1) / 2) / (sp.sqrt(nu) * CompleteBeta(nu / 2, sp.S.Half))
        return slope if argindex == 1 else super().fdiff(argindex)


class Power(Special):
    """A power of a number that would be long to write out, and usually cancels."""

    is_positive = True

    @staticmethod
    def ball(analytic: bool, base: acb, exponent: acb) -> acb:
        return base.pow(exponent, analytic=analytic)

    def notation(self) -> Any:
        return sp.Pow(*self.args, evaluate=False)


def exponential(exponent: Any) -> Any:
    """exp, without the milliseconds that SymPy spends asking whether its argument is a multiple of iπ."""
    return sp.exp(exponent, evaluate=exponent.is_Number or exponent.has(sp.log))


def power(base: Any, exponent: Any, longest: int = 64) -> Any:
    """base^exponent, which is held as a `Power` if it is a number of more than `longest` bits."""
    is_number = base.is_Rational and exponent.is_Rational and 0 < base.p != base.q and abs(exponent) != 1
    if is_number and abs(exponent) * (base.p * base.q).bit_length() > longest:
        return Power(base, exponent) if exponent > 0 else 1 / Power(base, -exponent)
    return (
        base
        if exponent == 1
        else exponential(base.exp * exponent)
        if isinstance(base, sp.exp)
        else base**exponent
    )


def sqrt(value: Any) -> Any:
    """The square root, with that of a very long number held as a `Power`."""
    number, rest = sp.S(value).as_coeff_Mul(rational=True)
    if is_too_long_for_a_root(number, 2):
        return Power(abs(number), sp.S.Half) * sp.sqrt(sp.sign(number) * rest)
    return sp.sqrt(value)


class Guarded(Special):
    """A closed form whose terms cancel so far that `sympy.N` would lose the digits. It prints as itself."""

    @staticmethod
    def ball(_: bool, value: acb) -> acb:
        return value

    def notation(self) -> Any:
        return self.args[0]


class Atom(Dynamic, sp.Function):
    """Dirac's δ(g): all the weight lies where g is zero."""

    is_commutative = True
    is_nonnegative = True

    def notation(self) -> Any:
        return applied("delta", self.args[0])


class Bound(sp.Symbol):
    """A variable of integration. It prints like the free symbol of its name, but is never taken for it."""


def bound(variable: Any) -> Bound:
    return Bound(variable.name, real=True)
