"""The integrals and series that someone has written, in closed form where the table of kernels knows one."""

from functools import lru_cache
from typing import Any

import sympy as sp

from symbayes.algebra.signs import Inequality, assuming, holds, recording
from symbayes.algebra.special import hold
from symbayes.algebra.terms import Term, between, inside
from symbayes.algebra.tidy import tidy
from symbayes.core.errors import LimitError, SymbayesError
from symbayes.distributions.elimination import eliminate, value_of

_OPEN = (sp.Integral, sp.Sum)


def closed(expr: Any, facts: tuple[Inequality, ...] = ()) -> Any:
    """`facts` hold of the variables of any integrals round `expr`."""
    if not expr.has(*_OPEN):
        return expr
    if type(expr) in _OPEN:
        return _closed_form(expr, facts)
    return expr.func(*(closed(part, facts) for part in expr.args))


@lru_cache(maxsize=256)
def _closed_form(node: Any, facts: tuple[Inequality, ...]) -> Any:
    *inner, (x, *ends) = node.limits
    if len(ends) != 2:
        return node
    is_sum, (low, high) = isinstance(node, sp.Sum), ends
    within = (*facts, *(between if is_sum else inside)(x, low, high))
    body = closed(node.func(node.function, *inner) if inner else node.function, within)
    node = node.func(body, (x, low, high))
    if body.has(*_OPEN, sp.Indexed) or (is_sum and high != sp.oo):
        return node
    try:
        with assuming(facts), recording() as conditions:
            if not (low == -sp.oo or high == sp.oo or holds(Inequality(high - low, True))):
                return node
            if not is_sum and low == 0:
                body, x, high = _in_one_power(body, x, high)
            term = Term(sp.Mul.make_args(hold(body)), between(x, low, high))
            value = tidy(value_of(eliminate([term], x, is_sum)))
    except LimitError:
        raise
    except SymbayesError:
        return node
    return node if conditions or value.has(*_OPEN, sp.Piecewise, sp.nan, sp.zoo) else value


def _in_one_power(body: Any, x: Any, high: Any) -> tuple[Any, Any, Any]:
    """In u = x⁴, a factor 1 − x⁴ is seen to be part of a Beta kernel."""
    terms = (term for total in body.atoms(sp.Add) for term in total.args if term.has(x))
    powers = {term.as_independent(x, as_Add=False)[1].as_base_exp() for term in terms}
    base, k = powers.pop() if len(powers) == 1 else (x, sp.S.One)
    if base != x or not (k.is_Rational and k > 1):
        return body, x, high
    u = sp.Dummy(positive=True)
    return body.xreplace({x: u ** (1 / k)}) * u ** (1 / k - 1) / k, u, high**k
