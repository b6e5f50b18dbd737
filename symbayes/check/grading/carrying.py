"""An error carried forward: the later answer is what rightly follows from the student's own earlier one."""

from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import sympy as sp

from symbayes.check.keys import Key, as_value, symbols_of
from symbayes.check.mistakes import variations
from symbayes.check.mistakes.asked import Asked, tried
from symbayes.check.reading.claims import Table, is_number, is_scalar
from symbayes.derive.source import Source
from symbayes.derive.statements import name_of
from symbayes.derive.variables import Variable
from symbayes.distributions.base import Distribution
from symbayes.distributions.density import Density
from symbayes.distributions.equality import listed_values
from symbayes.distributions.finite import Finite
from symbayes.distributions.univariate import Univariate


def following(later: Key, earlier: Key, wrong: Any) -> Key | None:
    """The key to the later question, were `wrong` the answer to the earlier one."""
    if not (
        later.source and earlier.source and later.source.posterior.state is earlier.source.posterior.state
    ):
        return None
    value = tried(partial(_consequence, later, later.source, earlier, earlier.source, wrong))
    return None if value is None else replace(later, value=as_value(value))


def _consequence(later: Key, source: Source, earlier: Key, before: Source, wrong: Any) -> Any | None:
    state = source.posterior.state
    if before.kind == "evidence":
        is_posterior = source.kind == "probability" and _variable_asked(source) is not None
        return (
            later.value * earlier.value / wrong if is_posterior and is_number(wrong) and wrong != 0 else None
        )
    variable = _variable_asked(before)
    right = variable and _sufficient(later, variable)
    if not (variable and right):
        return None
    law = (
        _from_one_probability(right, before, wrong)
        if before.kind == "probability"
        else _as_law(earlier, wrong)
    )
    return law and source.again(variations.believing(state, variable, law))


def _variable_asked(source: Source) -> Variable | None:
    """The θ of a question `θ`, `E[θ]` or `P(θ = value)`."""
    subject: Any = source.arguments[0] if source.arguments else None
    subject = subject.lhs if isinstance(subject, sp.Eq) else subject
    is_variable = isinstance(subject, sp.Symbol) or (
        isinstance(subject, sp.MatrixBase) and subject.is_symbolic()
    )
    return (
        source.posterior.state.variables.get(name_of(subject))
        if is_variable and _has_names(subject)
        else None
    )


def _has_names(subject: Any) -> bool:
    return not subject.is_Matrix or all(entry.is_Symbol for entry in subject)


@lru_cache(maxsize=256)
def _sufficient(later: Key, variable: Variable) -> Any | None:
    return later.source and Asked(later.value, later.source).sufficient_law(variable)


def _from_one_probability(right: Any, source: Source, wrong: Any) -> Any | None:
    """With two hypotheses, one probability is the whole posterior."""
    values, asked = listed_values(right), source.arguments[0].rhs
    if len(values) != 2 or asked not in values or not is_number(wrong):
        return None
    return Finite({value: wrong if value == asked else 1 - wrong for value in values})


def _as_law(earlier: Key, wrong: Any) -> Any | None:
    right = earlier.value
    if not isinstance(right, Distribution):
        return None
    if isinstance(wrong, Distribution):
        return wrong if wrong.discrete == right.discrete else None
    if not isinstance(right, Univariate):
        return None
    values = listed_values(right)
    if isinstance(wrong, Table) or (getattr(wrong, "is_Matrix", False) and len(wrong) == len(values)):
        table = wrong if isinstance(wrong, Table) else dict(zip(values, wrong, strict=True))
        return Finite(table) if set(table) == set(values) else None
    own = symbols_of(wrong) - earlier.symbols if is_scalar(wrong) else set()
    return Density(wrong, own.pop(), *right.support()) if len(own) == 1 and not right.discrete else None
