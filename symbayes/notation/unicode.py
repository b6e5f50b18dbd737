"""SymPy to Unicode text, for the terminal."""

import re
from typing import Any, ClassVar

import sympy as sp

from symbayes.notation.alphabet import ACCENTS, GREEK, SUBSCRIPTS, SUPERSCRIPTS
from symbayes.notation.names import split_name
from symbayes.notation.plain import Binding, Plain, Printed

_ONE_LETTER = re.compile(r"[^\W\d_][\u0300-\u036f₀-ₜᵢ-ᵥⱼ⁰-ⁿ¹²³]*|\(.*|√.*")


def script(text: str, letters: dict[str, str], mark: str) -> str:
    """Text in small letters if Unicode has them all, else after `^` or `_`."""
    compact = text.replace("−", "-")
    if all(c in letters for c in compact):
        return "".join(letters[c] for c in compact)
    return mark + (text if re.fullmatch(r"[\w\u0300-\u036f]+|∞", text) else f"({text})")


class Unicode(Plain):
    """Prints `θ⁴ (1 − θ)`."""

    signs: ClassVar[dict[str, str]] = {"==": "=", "-": "−", "<=": "≤", ">=": "≥", "!=": "≠"}
    constants: ClassVar[dict[Any, str]] = Plain.constants | {sp.pi: "π", sp.oo: "∞"}
    function_names: ClassVar[dict[str, str]] = Plain.function_names | {
        "CompleteGamma": "Γ",
        "gamma": "Γ",
        "Phi": "Φ",
        "InversePhi": "Φ⁻¹",
        "zeta": "ζ",
        "Digamma": "ψ",
    }

    def name(self, name: str) -> str:
        parts = split_name(name)
        if parts is None:
            return name
        lower = script(GREEK.get(parts.script, parts.script), SUBSCRIPTS, "_") if parts.script else ""
        return GREEK.get(parts.stem, parts.stem) + ACCENTS.get(parts.accent, "") + lower

    def head(self, name: str) -> str:
        return name if name == "Gamma" else self.name(name)

    def side_by_side(self, factors: list[str]) -> str:
        if len(factors) == 2 and factors[0].isdecimal() and _ONE_LETTER.fullmatch(factors[1]):
            return "".join(factors)
        return factors[0] + "".join((" · " if f[0].isdecimal() else " ") + f for f in factors[1:])

    def raised(self, base: str, exponent: Any) -> str:
        return base + script(self(exponent), SUPERSCRIPTS, "^")

    def root(self, inside: Any) -> Printed:
        text = self(inside)
        return "√" + (text if text.isdecimal() or len(text) == 1 else f"({text})"), Binding.POWER

    def accumulation(
        self, operator: str, body: Any, variable: Any, low: Any = None, high: Any = None
    ) -> Printed:
        head = {"integral": "∫", "sum": "∑", "product": "∏"}[operator]
        upper = "" if high is None else script(self(high), SUPERSCRIPTS, "^")
        if operator == "integral":
            lower = "" if low is None else script(self(low), SUBSCRIPTS, "_")
            if "_" in lower or (
                "^" in upper and high != sp.oo
            ):  # small letters for both limits, or for neither
                lower, upper = script(self(low), {}, "_"), script(self(high), {}, "^")
            return f"{head}{lower}{upper} {self.integrand(body, variable)}", Binding.QUOTIENT
        start = self(variable) + ("" if low is None else f"={self(low)}")
        lower = script(start, SUBSCRIPTS, "_")
        return f"{head}{lower}{upper} {self.tight(body, Binding.QUOTIENT)}", Binding.QUOTIENT

    def _Abs(self, node: Any) -> Printed:
        return f"|{self(node.args[0])}|", Binding.ATOM

    def _BetaRatio(self, node: Any) -> Printed:
        x, a, b = node.args
        return self.call("I", x, a, b)[0].replace(f"{self(x)},", f"{self(x)};", 1), Binding.ATOM

    def _Inner(self, node: Any) -> Printed:
        return f"⟨{self.listed(node.args)}⟩", Binding.ATOM


def pretty(expr: Any) -> str:
    """`expr` in Unicode, with long integers shortened."""
    return Unicode(shorten=True)(expr)
