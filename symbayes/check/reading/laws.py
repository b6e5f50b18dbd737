"""Telling a named distribution from a formula, in the ways that students write one."""

from typing import Any

import sympy as sp

from symbayes.check.reading.vocabulary import AnswerReader
from symbayes.core.errors import SymbayesError
from symbayes.distributions import families
from symbayes.distributions.compound import Mixture, Shifted
from symbayes.notation.names import split_name
from symbayes.notation.tree import Group, Name, Node, Operation, Run, as_call, names_in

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
_LETTERS = ("N", "U", "t")


def is_law_name(text: str) -> bool:
    return text.replace("_", "").casefold() in _TITLES


def law_in(node: Node, reader: AnswerReader, is_wanted: bool) -> Any | None:
    """The distribution that `node` names, or None for a formula. `is_wanted` settles `B(…)` and `Exp(…)`."""
    if isinstance(node, Operation) and node.operator in ("+", "*", "-"):
        return (_mixture(node, reader) or _shifted(node, reader)) if is_wanted else None
    if not (call := as_call(node)) or call[1].bracket == "{":
        return None
    name, group = call
    title = _title(name, group, reader, is_wanted)
    if title is None:
        return None
    if title in ("density", "mass") and group.items:
        free = [n for n in names_in(group.items[0]) if split_name(n.text) and not reader.knows(n.text)]
        free = free or [n for n in names_in(group.items[0]) if split_name(n.text)]
        reader.subject = sp.Symbol(free[0].text if free else "x", real=True)
        reader.indices = {reader.subject.name: reader.subject}
    try:
        return reader.law(_call(node, title, name, _parameters(group)))
    except SymbayesError:
        if name.text in reader.functions and not (is_wanted and len(group.items) > 1):
            return None
        raise
    finally:
        reader.indices = {}


def _title(name: Name, group: Group, reader: AnswerReader, is_wanted: bool) -> str | None:
    text, is_single = name.text, len(group.items) + len(group.given) == 1
    if text == "B" and is_wanted and not is_single and reader.reading:
        return reader.reading.choose("B(a, b)", ("Beta", "Binomial"))
    if text == "G" and not is_single:
        return "Gamma"
    if text in _LETTERS:
        return None if is_single else text
    if not is_law_name(text) or (
        is_single and (reader.known(text) is not None or (not is_wanted and text.islower()))
    ):
        return None
    if text in reader.functions and (text.islower() or is_single) and not (is_wanted and text != "exp"):
        return text if text == "Exp" and reader.vocabulary.is_open else None
    return _TITLES[text.replace("_", "").casefold()]


def _parameters(group: Group) -> Group:
    """Without the variable, in `N(x | 0, 1)` and `N(x; 0, 1)`."""
    first, rest = group.items[:1], group.given or group.items[1:]
    if not (first and rest and isinstance(first[0], Name)):
        return group
    is_variable = group.given or ";" in group.span.source[first[0].span.end : rest[0].span.start]
    return Group(group.span, "(", rest) if is_variable else group


def _call(node: Any, title: str, name: Name, group: Group) -> Node:
    return type(node)(node.span, (Name(name.span, title), group))


def _mixture(node: Operation, reader: AnswerReader) -> Any | None:
    """`⅓ Beta(2, 5) + ⅔ Beta(5, 2)`"""
    pairs = [_weighted(term) for term in node.operands] if node.operator == "+" else [None]
    laws = [pair and law_in(pair[1], reader, is_wanted=True) for pair in pairs]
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


def _shifted(node: Operation, reader: AnswerReader) -> Any | None:
    """`3 + Poisson(2)` or `2 * Beta(1, 2)`, as such a law is printed."""
    *front, last = node.operands
    call = as_call(last)
    if not (
        isinstance(last, Operation) or (call and call[0].text[0].isupper() and is_law_name(call[0].text))
    ):
        return None
    if call and call[0].text in reader.functions and len(call[1].items) == 1:
        return None
    if (law := law_in(last, reader, is_wanted=True)) is None:
        return None
    parts: Any = law.args if isinstance(law, Shifted) else (law, 0, 1)
    inner, offset, scale = parts
    values = [reader.scalar(part) for part in front]
    if node.operator == "+":
        return Shifted(inner, offset + sp.Add(*values), scale)
    factor = sp.Mul(*values) if node.operator == "*" else -1
    return Shifted(inner, offset * factor, scale * factor)
