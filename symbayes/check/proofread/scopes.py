"""How far a logarithm, a sum or a product reaches, when its author gave it no brackets."""

from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from symbayes.check.proofread.trees import bare, key
from symbayes.notation.readings import Reading
from symbayes.notation.tree import (
    Accumulation,
    Group,
    Name,
    Node,
    Number,
    Operation,
    Run,
    as_keyword,
    names_in,
)

_WAYS = ("as usual", "the other way")


def rescoped(node: Node, reading: Reading) -> Node:
    """`node` as `reading` takes it."""
    for topic, regroup in _REGROUPINGS.items():
        if (other := regroup(node)) and reading.choose(topic, _WAYS) != _WAYS[0]:
            return other
    return node


def _factors(node: Node) -> list[Node]:
    if isinstance(node, Operation) and node.operator == "*":
        return [factor for operand in node.operands for factor in _factors(operand)]
    return list(node.items) if isinstance(node, Run) else [node]


def _product(factors: list[Node]) -> Run:
    return Run(factors[0].span.to(factors[-1].span), tuple(factors))


def _wide_logarithm(node: Node) -> Node | None:
    """`log(1 − p)^n` and `log a · b`, as the logarithm of all the rest."""
    factors = _factors(node)
    for i, (factor, first) in enumerate(pairwise(factors)):
        if isinstance(factor, Name) and factor.text in ("log", "ln"):
            rest = _product(factors[i + 1 :])
            if len(rest.items) > 1 or (isinstance(first, Operation) and first.operator == "^"):
                return _product([*factors[: i + 1], Group(rest.span, "(", (rest,))])
    return None


def _wide_sum(node: Node) -> Node | None:
    """`Σ xᵢ − μ`, as the sum of all the rest; and likewise a derivative."""
    if isinstance(node, Operation) and node.operator == "+":
        for i, term in enumerate(node.operands[:-1]):
            if isinstance(term, Accumulation) and term.operator == "sum":
                body = replace(node, operands=(term.body, *node.operands[i + 1 :]))
                return replace(node, operands=(*node.operands[:i], replace(term, body=body)))
            if isinstance(term, Run) and key(term.items[0]) == "derivative" and len(term.items) > 2:
                body = replace(node, operands=(_product(list(term.items[2:])), *node.operands[i + 1 :]))
                return replace(node, operands=(*node.operands[:i], _product([*term.items[:2], body])))
    return None


def _narrow_product(node: Node) -> Node | None:
    """`∏ p(xᵢ | θ) p(θ)`, with the last factors outside."""
    if not (isinstance(node, Accumulation) and node.operator == "product"):
        return None
    factors, index = _factors(node.body), _index(node)
    indexed = [i for i, factor in enumerate(factors) if index in _scripts(factor)]
    if not indexed or indexed[-1] == len(factors) - 1:
        return None
    return _product([replace(node, body=_product(factors[: indexed[-1] + 1])), *factors[indexed[-1] + 1 :]])


_REGROUPINGS = {
    "the reach of log": _wide_logarithm,
    "the reach of Σ": _wide_sum,
    "the reach of ∏": _narrow_product,
}


def _scripts(node: Node) -> set[str]:
    return {letter for name in names_in(node) for letter in name.text.rpartition("_")[2][:2]}


def _index(node: Accumulation) -> str | None:
    return node.variable.text if node.variable else next((i for i in "ijk" if i in _scripts(node.body)), None)


def with_limits(node: Accumulation) -> Accumulation:
    """`Σ xᵢ` runs over a sample of size n. A sum whose terms do not vary is left unread."""
    index = _index(node)
    if index is None or index not in _scripts(node.body):
        if node.high is None or not node.variable or any("_" in name.text for name in names_in(node.body)):
            raise node.span.error(f"cannot tell what this {node.operator} runs over")
        return node
    if node.high is None and not any(name.text.endswith(f"_{index}") for name in names_in(node.body)):
        raise node.span.error(f"this {node.operator} has no limits")
    one = Number(node.span, Decimal(1))
    return replace(
        node, variable=Name(node.span, index), low=node.low or one, high=node.high or Name(node.span, "n")
    )


def limit(node: Node) -> Node:
    """`x = 0` as `0`."""
    keyword = as_keyword(bare(node))
    return keyword[1] if keyword else node
