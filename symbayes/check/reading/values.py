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
_SINGLE_DIGITS = 5  # likewise, of a float32


def as_text(answer: Any, float_digits: int = _FLOAT_DIGITS) -> str:
    answer = answer.result if isinstance(answer, Derivation) else answer
    if str(getattr(answer, "dtype", "")).endswith("float32"):
        float_digits = _SINGLE_DIGITS
    answer = answer.tolist() if hasattr(answer, "tolist") else answer
    if answer is None or answer is ...:
        return ""
    if isinstance(answer, float | sp.Float):
        return _float_as_text(answer, float_digits)
    if isinstance(answer, list | tuple):
        return f"[{', '.join(as_text(item, float_digits) for item in answer)}]"
    if isinstance(answer, Mapping):
        return ", ".join(f"{label}: {as_text(value)}" for label, value in answer.items())
    if isinstance(answer, Distribution) and answer.topic and answer.parameters:
        named = (f"{p.name} = {plain(v)}" for p, v in zip(answer.parameters, answer.args, strict=True))
        return f"{answer.title()}({', '.join(named)})"  # so that no convention can change it
    if isinstance(answer, sp.Basic) or hasattr(answer, "notation"):
        return plain(answer)
    return integer_digits(answer) if type(answer) is int else str(answer)


def _float_as_text(number: Any, digits: int) -> str:
    written = Decimal(str(number)).normalize()
    if written.is_finite() and len(written.as_tuple().digits) > digits:
        return f"{written:.{digits - 1}e}"
    return str(number if type(number) is float else written)
