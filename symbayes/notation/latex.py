"""SymPy to LaTeX that needs only amsmath."""

import re
from typing import Any, ClassVar

import sympy as sp

from symbayes.core.errors import printable
from symbayes.notation.alphabet import GREEK, GREEK_NAMES
from symbayes.notation.names import split_name
from symbayes.notation.plain import Binding, Plain, Printed

_SIGNS = r"""≤\le ≥\ge ≠\ne ≈\approx ∝\propto ∞\infty ∈\in ∫\int ∑\sum ∏\prod √\surd ·\cdot ×\times ∂\partial →\to
    ⟨\langle ⟩\rangle ∼\sim ∩\cap ∪\cup ∣\mid ⋅\cdot"""
COMMANDS = {
    **{letter: "\\" + name for letter, name in GREEK_NAMES.items()},
    **{pair[0]: pair[1:] for pair in _SIGNS.split()},
    "−": "-",
    "′": "'",
}
_ESCAPES = str.maketrans(
    {
        **{c: "\\" + c for c in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=[`!?])(?=`)|(?<=')(?=')|(?<=,)(?=,)")
_TALL = re.compile(r"\\(frac|binom|sum|prod|int|begin)")
_OPERATORS = {"exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "min", "max", "det"}


def escape(text: str) -> str:
    """A user's text, safe to typeset as text."""
    return _LIGATURE.sub("{}", printable(text).translate(_ESCAPES))


class Latex(Plain):
    r"""Prints `\theta^{4} (1 - \theta)`."""

    signs: ClassVar[dict[str, str]] = {
        "==": "=",
        "<=": r"\le",
        ">=": r"\ge",
        "!=": r"\ne",
        "·": r"\cdot",
        "′": "'",
        "×": r"\times",
        "…": r"\ldots ",
        "≈": r"\approx",
        "∝": r"\propto",
        "∈": r"\in",
        "~": r"\sim",
        "|": r"\mid",
        ":": r"\colon",
        "and": r"\text{ and }",
        "or": r"\text{ or }",
        "not": r"\text{not }",
    }
    constants: ClassVar[dict[Any, str]] = {
        sp.pi: r"\pi",
        sp.E: "e",
        sp.oo: r"\infty",
        sp.true: r"\text{true}",
        sp.false: r"\text{false}",
    }
    function_names: ClassVar[dict[str, str]] = Plain.function_names | {"Digamma": "psi"}

    def bracket(self, text: str, pair: str = "()") -> str:
        left, right = (r"\{", r"\}") if pair == "{}" else pair
        return rf"\left{left} {text} \right{right}" if _TALL.search(text) else f"{left}{text}{right}"

    def name(self, name: str) -> str:
        parts = split_name(name)
        if parts is None:
            word, index = re.fullmatch(r"(.+?)(?:_([ijn]|\d+))?", name, re.DOTALL).groups()  # pyright: ignore
            return rf"\textit{{{escape(word)}}}" + (f"_{{{index}}}" if index else "")
        stem = (
            "\\" + parts.stem
            if parts.stem in GREEK
            else parts.stem
            if parts.stem.isascii()
            else self.word(parts.stem)
        )
        stem = rf"\{parts.accent}{{{stem}}}" if parts.accent else stem
        parts = parts._replace(script=re.sub(r"(?<=\d)_(?=\w$)", ",", parts.script))
        simple = re.fullmatch(r"[-+(),0-9]*[A-Za-z]?[-+(),0-9]*", parts.script)
        script = (
            "\\" + parts.script
            if parts.script in GREEK
            else parts.script
            if simple
            else self.word(parts.script)
        )
        return f"{stem}_{{{script}}}" if script else stem

    def word(self, word: str) -> str:
        return rf"\text{{{escape(word)}}}"

    def head(self, name: str) -> str:
        if name in _OPERATORS:
            return "\\" + name
        is_letter = split_name(name) and name not in ("Beta", "Gamma", "E", "B")
        return self.name(name) if is_letter else rf"\operatorname{{{escape(name)}}}"

    def side_by_side(self, factors: list[str]) -> str:
        return factors[0] + "".join(
            (r" \cdot " if re.match(r"\d|\\frac\{\d", f) else r" \, ") + f for f in factors[1:]
        )

    def quotient(self, above: Printed, below: Printed) -> Printed:
        return rf"\frac{{{above[0]}}}{{{below[0]}}}", Binding.PRODUCT

    def raised(self, base: str, exponent: Any) -> str:
        return f"{base}^{{{self.inline(exponent)}}}"

    def inline(self, expr: Any) -> str:
        """With simple fractions written flat, as scripts want."""
        return re.sub(r"\\frac\{(\w+)\}\{(\d+)\}(?! \\,)", r"\1/\2", self(expr))

    def root(self, inside: Any) -> Printed:
        return rf"\sqrt{{{self(inside)}}}", Binding.POWER

    def integrand(self, body: Any, variable: Any) -> str:
        return rf"{self.tight(body, Binding.QUOTIENT)} \, d{self(variable)}"

    def _Written(self, node: Any) -> Printed:
        return node.latex, Binding.OR

    def _exp(self, node: Any) -> Printed:
        inside = self(node.args[0])
        return (
            self.call("exp", *node.args)
            if _TALL.search(inside) or len(inside) > 24
            else (f"e^{{{inside}}}", Binding.POWER)
        )

    def _gamma(self, node: Any) -> Printed:
        return r"\Gamma" + self.bracket(self(node.args[0])), Binding.ATOM

    def _binomial(self, node: Any) -> Printed:
        return rf"\binom{{{self(node.args[0])}}}{{{self(node.args[1])}}}", Binding.ATOM

    _CompleteGamma, _Choose = _gamma, _binomial

    def _Abs(self, node: Any) -> Printed:
        return rf"\left\lvert {self(node.args[0])} \right\rvert", Binding.ATOM

    def _InversePhi(self, node: Any) -> Printed:
        return r"\Phi^{-1}" + self.bracket(self(node.args[0])), Binding.ATOM

    def _BetaRatio(self, node: Any) -> Printed:
        return f"I_{{{self.inline(node.args[0])}}}{self.bracket(self.listed(node.args[1:]))}", Binding.ATOM

    def _Inner(self, node: Any) -> Printed:
        return rf"\left\langle {self.listed(node.args)} \right\rangle", Binding.ATOM

    def _MatrixBase(self, matrix: Any) -> Printed:
        cells = [" & ".join(map(self, row)) for row in matrix.tolist()]
        rows = (r" \\[4pt] " if any(map(_TALL.search, cells)) else r" \\ ").join(cells)
        return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}", Binding.ATOM

    def _Piecewise(self, node: Any) -> Printed:
        rows = (
            f"{self(value)} & {self.word('otherwise') if when == sp.true else self(when)}"
            for value, when in node.args
        )
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}", Binding.QUOTIENT


def latex(expr: Any) -> str:
    """`expr` in LaTeX, whole."""
    return Latex()(expr)
