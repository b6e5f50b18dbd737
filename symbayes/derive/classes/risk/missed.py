"""What the least losses with no closed form have in common."""

from collections.abc import Callable
from functools import lru_cache
from random import Random
from typing import Any

import sympy as sp
from flint import acb, arb, arb_mat, ctx, fmpq

from symbayes.algebra.balls import BallFunction, Certified, ball
from symbayes.core.errors import IntractableError
from symbayes.core.limits import check_time
from symbayes.derive.classes import theory
from symbayes.notation.display import DOTS, Across, Beside, Plus, applied


def height(k: Any) -> Any:
    """Prior × density for one class."""
    return Beside(sp.Symbol(f"pi_{k}"), applied(f"p_{k}", theory.X))


class Missed(Certified, sp.Expr):
    """The weight of all the classes but the heaviest, totalled over the features."""

    is_number = is_commutative = True  # pyright: ignore

    def compute(self, bits: int) -> arb:
        """To about so many bits after the point."""
        raise NotImplementedError

    def enclose(self) -> arb:
        return _enclose(self, -(-ctx.prec // 32) * 32)  # rounded up, so that calls share their work

    def notation(self) -> Any:
        heaviest = applied("max", height(1), DOTS, height(len(self.args[0])))
        rest = Plus(Across("sum", height("k"), theory.K), sp.Mul(-1, heaviest, evaluate=False))
        return Across("integral", rest, theory.X)


@lru_cache(maxsize=64)
def _enclose(missed: Missed, bits: int) -> arb:
    if not (value := missed.compute(bits)).is_finite():
        raise IntractableError("cannot find certain digits for the overlap of these classes")
    return value


def integral(function: BallFunction, low: Any, high: Any, tolerance: Any) -> acb:
    def timed(x: acb, analytic: bool) -> acb:
        check_time()
        return function(x, analytic)

    limits = {"eval_limit": 10**6, "depth_limit": 10**5, "use_heap": True}
    return acb.integral(timed, low, high, abs_tol=tolerance, rel_tol=arb(2) ** -ctx.prec, **limits)


def nudger(bits: int) -> Callable[[arb], fmpq]:
    """A function that moves a number by less than 2^−bits, to a fraction in no special position.

    The loss depends continuously on the classes, so this costs a known error. In return no three
    boundaries coincide, and no two touch.
    """
    draw = Random(bits)

    def nudged(value: arb) -> fmpq:
        whole = (value * 2 ** (bits + 32)).mid().floor().unique_fmpz()
        return fmpq(whole + draw.getrandbits(31), 2 ** (bits + 32))

    return nudged


def reach(bits: int) -> int:
    """A standard normal lies farther out with a chance below 2^−bits."""
    return int((1.39 * bits) ** 0.5) + 1


def as_balls(matrix: Any) -> arb_mat:
    return arb_mat(matrix.rows, matrix.cols, [ball(entry).real for entry in matrix])


def sign_of(value: arb) -> int:
    if not (value > 0 or value < 0):
        raise IntractableError("cannot tell these boundaries apart")
    return 1 if value > 0 else -1


def give_or_take(error: arb) -> arb:
    return arb(0, error.abs_upper())
