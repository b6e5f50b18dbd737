"""An answer that is given as a Python value, as it would be written."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import sympy as sp

from symbayes.core.numbers import digits as integer_digits
from symbayes.distributions.base import Distribution
from symbayes.notation.plain import plain
from symbayes.working.derivation import Derivation

_FLOAT_DIGITS = 12  # of a Python float; those beyond are noise from its arithmetic


def as_text(answer: Any) -> str:
    answer = answer.result if isinstance(answer, Derivation) else answer
    answer = answer.tolist() if hasattr(answer, "tolist") else answer
    if answer is None or answer is ...:
        return ""
    if isinstance(answer, float | sp.Float):
        return _float_as_text(answer)
    if isinstance(answer, list | tuple):
        return f"[{', '.join(map(as_text, answer))}]"
    if isinstance(answer, Mapping):
        return ", ".join(f"{label}: {as_text(value)}" for label, value in answer.items())
    if isinstance(answer, Distribution) and answer.topic and answer.parameters:
        named = (f"{p.name} = {plain(v)}" for p, v in zip(answer.parameters, answer.args, strict=True))
        return f"{answer.title()}({', '.join(named)})"  # so that no convention can change it
    if isinstance(answer, sp.Basic) or hasattr(answer, "notation"):
        return plain(answer)
    return integer_digits(answer) if type(answer) is int else str(answer)


def _float_as_text(number: Any) -> str:
    written = Decimal(str(number)).normalize()
    if written.is_finite() and len(written.as_tuple().digits) > _FLOAT_DIGITS:
        return f"{written:.{_FLOAT_DIGITS - 1}e}"
    return str(number if type(number) is float else written)
