"""Telling a named distribution from a formula, in the ways that students write one."""

import re
from typing import TYPE_CHECKING, Any

import sympy as sp

from symbayes.algebra.polynomials import ONE, ZERO
from symbayes.check.reading.claims import Want
from symbayes.check.reading.transforms import moved
from symbayes.core.errors import SymbayesError
from symbayes.distributions import families
from symbayes.distributions.compound import Mixture
from symbayes.notation.names import split_name
from symbayes.notation.tree import (
    Chain,
    Group,
    Name,
    Node,
    Number,
    Omission,
    Operation,
    Run,
    as_call,
    bare,
    children,
    names_in,
)

if TYPE_CHECKING:
    from symbayes.check.reading.reader import AnswerReader

_SHORT_NAMES = {
    "be": "Beta",
    "ber": "Bernoulli",
    "bi": "Binomial",
    "poi": "Poisson",
    "poiss": "Poisson",
    "norm": "Normal",
    "gauss": "Normal",
    "betabin": "BetaBinomial",
    "betabinom": "BetaBinomial",
    "nbinom": "NegativeBinomial",
    "negbinom": "NegativeBinomial",
    "invgam": "InverseGamma",
    "erlang": "Gamma",
    "expon": "Exponential",
    "normally": "Normal",
    "uniformly": "Uniform",
    "multinom": "Multinomial",
    "hypergeom": "Hypergeometric",
    "bb": "BetaBinomial",
    "pa": "Pareto",
    "chisquare": "ChiSquared",
    "chi2": "ChiSquared",
    "chisq": "ChiSquared",
}
_FAMILIES = [getattr(families, title) for title in families.__all__]
_TITLES = {
    **{name.casefold(): name for f in _FAMILIES for name in (f.__name__, *f.nicknames) if len(name) > 1},
    **{name.casefold(): name for name in ("Categorical", "Cat", "Mixture", "Truncated")},
    **{name: name for name in ("density", "mass")},
    **_SHORT_NAMES,
}
GREEK_GAMMAS = ("Γ", r"\Gamma", "γ", r"\gamma")
_LETTERS = {"N": "Normal", "U": "Uniform", "t": "StudentT", "G": "Gamma"}
_KEYWORDS = {"shape1": "a", "shape2": "b", "sigma2": "variance", "stdev": "sd", "prob": "p"}


def is_law_name(text: str) -> bool:
    """A letter with a subscript is none: `g_A` is not Ga."""
    return _folded(text) in _TITLES and text[1:2] != "_"


def _folded(name: str) -> str:
    return name.replace("_", "").casefold().removesuffix("distribution")


def law_in(node: Node, reader: "AnswerReader") -> Any | None:
    """The distribution that `node` names, or None for a formula. The key settles `B(…)` and `Exp(…)`."""
    want, call = reader.vocabulary.want, as_call(node)
    if want in (Want.LAW, Want.ANY) and (scripted := _with_script(node, reader)):
        return reader.law(scripted)
    if want is Want.LAW:
        is_table = isinstance(node, Group) and node.bracket == "{" and len(node.items) > 1
        return reader.law(node) if is_table else _law(node, reader, is_wanted=True)
    if call is None or (want in (Want.NUMBER, Want.LIST) and _is_function_call(*call, reader)):
        return None
    # `Exp(λ)` may be the law whose density a key is, where `exp(λ)`, `Γ(a)` and `B(a, b)` are functions.
    is_capitalised = call[0].text[0].isupper() and call[0].text not in ("B", "Gamma")
    return _law(node, reader, want is Want.FORMULA and is_capitalised)


def _is_function_call(name: Name, group: Group, reader: "AnswerReader") -> bool:
    if name.span.text in GREEK_GAMMAS:
        return True
    _, least, most = reader.functions.get(name.text, (None, 1, 0))
    return least <= len(group.items) <= most and not any(isinstance(item, Chain) for item in group.items)


def is_squared(node: Node) -> bool:
    return (
        isinstance(node, Operation)
        and node.operator == "^"
        and getattr(bare(node.operands[1]), "value", 0) == 2
    )


def _with_script(node: Node, reader: "AnswerReader") -> Node | None:
    """`t_5`, `t_5(0, 1)`, `χ²_4` and `U_{[0, 1]}`, as calls. In a key, a bare `t_5` may be a symbol."""
    name, rest = (call[0], call[1].items) if (call := as_call(node)) else (node, ())
    if has_square := is_squared(name):
        name = children(name)[0]
    if not isinstance(name, Name) or reader.known(name.text) is not None:
        return None
    stem, _, script = name.text.partition("_")
    title = "ChiSquared" if stem == "chi" and has_square else None
    if not has_square and (len(rest) > 1 or not reader.vocabulary.is_open):
        title = {"t": "StudentT", "U": "Uniform"}.get(stem)
    if not (title and script):
        return None
    if title == "StudentT" and len(rest) == 1:
        raise node.span.error("this needs a location and a scale")
    if title == "StudentT" and len(rest) == 2 and is_squared(rest[1]):  # t₈(5, 2²) shows its scale
        rest = rest[0], children(rest[1])[0]
    inside = reader.parse(script.rjust(name.span.end))
    items = inside.items if isinstance(inside, Group) else (inside,)
    return Run(node.span, (Name(name.span, title), Group(node.span, "(", (*items, *rest))))


def _law(node: Node, reader: "AnswerReader", is_wanted: bool) -> Any | None:
    if isinstance(node, Operation) and node.operator in ("+", "*", "-"):
        return (_mixture(node, reader) or _shifted(node, reader)) if is_wanted else None
    if is_wanted and (scripted := _with_script(node, reader)):
        return reader.law(scripted)
    if not (call := as_call(node)):
        return _shifted(node, reader) if is_wanted and isinstance(node, Run) and node.items[1:] else None
    name, group = call
    if group.bracket == "{":
        return _equally_likely(group, reader) if is_wanted and name.text in ("U", "Unif", "Uniform") else None
    if (title := _title(name, group, reader, is_wanted)) is None:
        return None
    canonical = Run(node.span, (Name(name.span, title), _parameters(group, title)))
    if title in ("density", "mass") and group.items:
        letters = [own.text for own in names_in(group.items[0]) if split_name(own.text)]
        reader.subject = sp.Symbol(min(letters, key=reader.knows, default="x"), real=True)
        with reader.binding(reader.subject.name, reader.subject):
            return reader.law(canonical)
    try:
        return reader.law(canonical)
    except SymbayesError:
        if _is_function_call(name, group, reader) and not (is_wanted and len(group.items) > 1):
            return None
        raise


def _equally_likely(values: Group, reader: "AnswerReader") -> Any:
    """`U{1, 2, 3}` or `U{1, …, n}`"""
    match values.items:
        case (low, Omission(), high) | (Number(value=1) as low, Number(value=2), Omission(), high):
            return families.DiscreteUniform(reader.scalar(low), reader.scalar(high))
    return reader.law(values)


def _title(name: Name, group: Group, reader: "AnswerReader", is_wanted: bool) -> str | None:
    text, is_single = name.text, len(group.items) + len(group.given) == 1
    if text == "B" and is_wanted and not is_single:
        return reader.choices.choose("B(a, b)", ("Beta", "Binomial"))
    if text in _LETTERS and not is_single:
        return _LETTERS[text]
    if is_single and reader.known(text) is not None:
        return None
    is_letter = text in ("t", "U") or name.span.text.startswith((r"\mathcal{P", r"\mathcal{E"))
    if is_letter and is_single and reader.vocabulary.want is Want.LAW and not names_in(group):
        return {"P": "Poisson", "E": "Exponential"}.get(text, text)
    if not is_law_name(text) or (is_single and not is_wanted and text.islower()):
        return None
    if text in reader.functions and (text.islower() or is_single) and not (is_wanted and text != "exp"):
        return text if text == "Exp" and reader.vocabulary.is_open else None
    return _TITLES[_folded(text)]


def _parameters(group: Group, title: str) -> Group:
    """Without the variable of `N(x | 0, 1)` and `N(x; 0, 1)`, and with each keyword as the family has it."""
    items = group.items
    first, rest = items[:1], group.given or items[1:]
    if first and rest and isinstance(first[0], Name):
        is_variable = group.given or ";" in group.span.source[first[0].span.end : rest[0].span.start]
        items = rest if is_variable else items
    elif group.given:
        return group
    if title.startswith("U") and len(items) == 1 and isinstance(items[0], Group):
        items = items[0].items
    has_k = any(re.match(r"k ?=", item.span.text) for item in items)
    return Group(group.span, "(", tuple(_keyword(item, has_k) for item in items))


def _keyword(item: Node, has_k: bool) -> Node:
    """`α′`, `μₙ` and `σₙ²` name parameters too, and beside a shape k, θ is the scale."""
    match item:
        case Chain(members=(square, *values)) if is_squared(square) and len(names_in(square)) == 1:
            keyword = "variance"
        case Chain(members=(Name(text=text), *values)):
            stem = re.sub(r"(?:_.+|[01n]|′+)$", "", text)
            stem = stem if split_name(stem) and text != "x_m" else text
            keyword = "scale" if stem == "theta" and has_k else _KEYWORDS.get(stem, stem)
        case _:
            return item
    return Chain(item.span, (Name(item.span, keyword), *values), item.relations)


def _mixture(node: Operation, reader: "AnswerReader") -> Any | None:
    """`⅓ Beta(2, 5) + ⅔ Beta(5, 2)`"""
    pairs = [_weighted(term) for term in node.operands] if node.operator == "+" else [None]
    laws = [pair and _law(pair[1], reader, is_wanted=True) for pair in pairs]
    if not all(laws):
        return None
    return Mixture([(reader.scalar(pair[0]), law) for pair, law in zip(pairs, laws, strict=True) if pair])


def _weighted(term: Node) -> tuple[Node, Node] | None:
    """A term as its weight and its last call. The name of a law ends a divisor, as in `1/3 Beta(2, 5)`."""
    match term:
        case Run(items=(*front, Name() as name, Group() as group)) if front:
            return Run(term.span, tuple(front)), Run(name.span.to(group.span), (name, group))
        case Operation(operator="*" | "/", operands=(*front, last)):
            if front and as_call(last):
                return Operation(term.span, "*", tuple(front)), last
            if inner := _weighted(last):
                return Operation(term.span, term.operator, (*front, inner[0])), inner[1]
    return None


def _shifted(node: Node, reader: "AnswerReader") -> Any | None:
    """`3 + Poisson(2)`, `2 * Beta(1, 2)`, `5 + 2t₈` or `2t₈ + 5`"""
    operator, parts = getattr(node, "operator", "*"), children(node)
    if (
        isinstance(node, Run)
        and len(parts) > 2
        and as_call(call := Run(parts[-2].span.to(node.span), parts[-2:]))
    ):
        parts = (*parts[:-2], call)
    for *front, last in map(list, [parts, parts[::-1]] if operator == "+" else [parts]):
        if _is_a_draw(last, reader) and (law := _law(last, reader, is_wanted=True)) is not None:
            values = map(reader.scalar, [Run(node.span, tuple(front))] if isinstance(node, Run) else front)
            if operator == "+":
                return moved(law, sp.Add(*values), ONE)
            return moved(law, ZERO, -ONE if operator == "-" else sp.Mul(*values))
    return None


def _is_a_draw(node: Node, reader: "AnswerReader") -> bool:
    """Whether it may end in a law. Γ(a), `beta(a, b)` and the like are likelier functions here."""
    if isinstance(node, Operation) or _with_script(node, reader):
        return True
    if not (call := as_call(node)):
        return isinstance(node, Run)
    text, count = call[0].text, len(call[1].items)
    if text in ("N", "t", "U"):
        return reader.known(text) is None and (count > 1 or (text == "t" and not names_in(call[1])))
    return text[0].isupper() and is_law_name(text) and not (text in reader.functions and count == 1)
