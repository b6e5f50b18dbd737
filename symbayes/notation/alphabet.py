"""The many spellings of one sign, in plain text, Unicode and LaTeX."""

from collections.abc import Iterable
from typing import Any

_words = str.split

GREEK = dict(
    zip(
        _words("""
    alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon
    phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega
"""),
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ",
        strict=True,
    )
)
GREEK_NAMES = {letter: name for name, letter in GREEK.items()}

SUPERSCRIPTS = dict(zip("0123456789+-()nikT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵏᵀ", strict=True))
SUBSCRIPTS = dict(zip("0123456789+-=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))

# A decorated letter is a name of its own: \bar{x} and x̄ are both `xbar`.
ACCENTS = {"bar": "\u0304", "hat": "\u0302", "tilde": "\u0303"}
ACCENT_COMMANDS = {"overline": "bar", "widehat": "hat", "widetilde": "tilde", **{a: a for a in ACCENTS}}

_SIGNS = {
    "+": "+",
    "-": "- − – ‐ ‑ ‒ ﹣",
    "*": r"* × · ⋅ ∗ ∙ • ✕ ⨯ \cdot \cdotp \centerdot \bullet \times \ast",
    "/": r"/ ÷ ⁄ ∕ \div \slash",
    "^": "^ **",
    "_": "_",
    "!": "!",
    "%": r"% \%",
    "=": "= ==",
    ":=": r":= ≔ \coloneqq \equiv ≡ \triangleq ≜",
    "!=": r"!= ≠ \ne \neq",
    "<": r"< \lt",
    ">": r"> \gt",
    "<=": r"<= ≤ ≦ ⩽ \le \leq \leqslant \leqq",
    ">=": r">= ≥ ≧ ⩾ \ge \geq \geqslant \geqq",
    "≈": r"≈ ≃ ≒ ≅ ≐ \approx \thickapprox \simeq \cong \doteq \fallingdotseq",
    "∝": r"∝ \propto",
    "~": r"~ ∼ 〜 \sim",
    "in": r"∈ \in",
    "|": r"| ∣ \mid \vert \lvert \rvert",
    ",": ", 、",
    ";": ";",
    ":": r": \colon",
    "(": "(",
    ")": ")",
    "[": r"[ \lbrack",
    "]": r"] \rbrack",
    "{": r"{ \{ \lbrace",
    "}": r"} \} \rbrace",
    "&": "&",
    "\\\\": r"\\ \cr",
    "and": r"and ∧ ∩ \land \wedge \cap",
    "or": r"or ∨ ∪ \lor \vee \cup",
    "not": r"not ¬ \neg \lnot",
    "sqrt": r"√ \sqrt",
    "frac": r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac",
    "binom": r"\binom \dbinom \tbinom",
    "over": r"\over",
    "choose": r"\choose \atop",
    "integral": r"∫ \int",
    "sum": r"∑ \sum",
    "product": r"∏ \prod",
    "...": r"... … ⋯ \dots \ldots \cdots \dotsc \dotsb",
}
SIGNS = {spelling: sign for sign, spellings in _SIGNS.items() for spelling in spellings.split()}

# Signs that stand for several tokens.
EXPANSIONS = {
    **dict.fromkeys([r"\lfloor", "⌊"], "floor("),
    **dict.fromkeys([r"\lceil", "⌈"], "ceiling("),
    **dict.fromkeys([r"\rfloor", "⌋", r"\rceil", "⌉"], ")"),
    "∛": "√[3]",
    "∜": "√[4]",
}

RELATIONS = {"=", ":=", "!=", "<", ">", "<=", ">=", "≈", "∝", "in"}
BRACKETS = {"(": ")", "[": "]", "{": "}"}

WORDS = {
    **{name: name for name in GREEK},
    **{f"var{name}": name for name in ("epsilon", "theta", "phi", "rho", "sigma")},
    **{
        name: name
        for name in _words("""
    exp log ln min max sin cos tan arctan arcsin arccos sinh cosh tanh det ell
""")
    },
    "infty": "oo",
    "Pr": "P",
    "top": "T",
    "intercal": "T",
}

# Commands that change only how a formula looks.
LAYOUT = set(
    _words("""
    left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr bigm Bigm mleft mright
    displaystyle textstyle scriptstyle limits nolimits quad qquad enspace thinspace hfill strut mathstrut
    boxed fbox underline ensuremath mathop num rm bf it sf cal small large Large nonumber notag
""")
)
# So do these, together with their first argument.
DECORATIONS = set(_words("color textcolor colorbox hspace vspace phantom hphantom vphantom label tag"))
FONTS = set(
    _words("""
    mathrm mathit mathbf mathsf mathtt mathcal mathscr mathfrak mathbb mathbbm mathds boldsymbol bm pmb vec
    operatorname
""")
)
TEXTS = set(_words("text textrm textit textbf textsf texttt textnormal emph mbox"))


def spare_letter(symbols: Iterable[Any]) -> str:
    """A name for a new variable that none of `symbols` has."""
    taken = {symbol.name for symbol in symbols}
    return next((letter for letter in "uwsrq" if letter not in taken), "u′")
