"""How far a logarithm, a derivative, a sum or a product reaches, when its author gave it no brackets."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from symbayes.notation.readings import Reading
from symbayes.notation.tree import (
    Accumulation,
    Group,
    Name,
    Node,
    Number,
    Operation,
    Run,
    children,
    names_in,
)


def rescoped(node: Node, reading: Reading) -> Node:
    """`node` as `reading` takes it."""
    if isinstance(node, Accumulation):
        return _narrowed_product(node, reading) if node.operator == "product" else node
    node = _delimited_derivative(node, reading)
    for topic, widen in (("the reach of log", _wide_logarithm), ("the reach of Σ", _wide_sum)):
        if (wide := widen(node)) and reading.choose(topic, ("narrow", "wide")) == "wide":
            return wide
    return node


def _factors(node: Node) -> list[Node]:
    if isinstance(node, Operation) and node.operator == "*":
        return [factor for operand in node.operands for factor in _factors(operand)]
    return list(node.items) if isinstance(node, Run) else [node]


def _product(factors: Sequence[Node]) -> Run:
    return Run(factors[0].span.to(factors[-1].span), tuple(factors))


def _bracketed(factors: list[Node]) -> Group:
    product = _product(factors)
    return Group(product.span, "(", (product,))


def _wide_logarithm(node: Node) -> Node | None:
    """`log(1 − p)^n` and `log a · b`, as the logarithm of all the rest."""
    factors = _factors(node)
    for i, (factor, first) in enumerate(pairwise(factors)):
        goes_on = factors[i + 2 :] or (isinstance(first, Operation) and first.operator == "^")
        if isinstance(factor, Name) and factor.text in ("log", "ln") and goes_on:
            return _product([*factors[: i + 1], _bracketed(factors[i + 1 :])])
    return None


def _delimited_derivative(node: Node, reading: Reading) -> Node:
    """In `a d/dx f · g`, the derivative takes all the rest, or ends after a bracket or at the dot."""
    factors = _factors(node)
    at = next((i for i, f in enumerate(factors) if isinstance(f, Name) and f.text == "derivative"), None)
    if at is None or not (body := factors[at + 2 :]) or not (at or body[1:]):
        return node
    starts = [_factors(operand)[0] for operand in node.operands] if isinstance(node, Operation) else []
    ends = [i for i in range(1, len(body)) if body[i] in starts or body[i - 1].span.text[0] in "(["]
    ways = [str(end) for end in (len(body), *ends[:1])]
    end = int(reading.choose(f"the reach of {node.span.text}", ways))
    whole = _bracketed([*factors[at : at + 2], _bracketed(body[:end]) if end > 1 else body[0]])
    return Operation(
        node.span, "*", tuple(_product(part) for part in (factors[:at], [whole], body[end:]) if part)
    )


def _wide_sum(node: Node) -> Node | None:
    """`Σ xᵢ − μ`, as the sum of all the rest; and likewise a product or a derivative."""
    if isinstance(node, Operation) and node.operator == "+":
        for i, term in enumerate(node.operands[:-1]):
            if wide := _taking(term, node.operands[i + 1 :]):
                return replace(node, operands=(*node.operands[:i], wide))
    return None


def _taking(term: Node, rest: tuple[Node, ...]) -> Node | None:
    """`term`, with the terms after it drawn into the operator that it ends in."""
    match term:
        case Accumulation(operator="sum" | "product", body=body):
            return replace(term, body=Operation(body.span.to(rest[-1].span), "+", (body, *rest)))
        case Operation(operator="-", operands=(inner,)) if wide := _taking(inner, rest):
            return replace(term, operands=(wide,))
        case Run(items=(Name(text="derivative") as name, by, *body)):
            terms = (_product(body), *rest) if body else rest
            return _product([name, by, Operation(terms[0].span.to(rest[-1].span), "+", terms)])
    return None


def _narrowed_product(node: Accumulation, reading: Reading) -> Node:
    """`∏ p(xᵢ | θ) p(θ)` may end after any factor beyond the last with its index, and ends at another ∏."""
    factors, index = _factors(node.body), _index(node)
    indexed = [i for i, factor in enumerate(factors) if index in _scripts(factor)]
    if not indexed:
        return node
    later = range(indexed[-1] + 1, len(factors))
    last = next((i for i in later if isinstance(factors[i], Accumulation)), len(factors))
    ends = [str(end) for end in range(last, indexed[-1], -1)]
    end = int(reading.choose(f"the reach of {node.span.text}", ends)) if ends[1:] else last
    if end == len(factors):
        return node
    inside = replace(node, body=_bracketed(factors[:end]))
    return _product([inside, *factors[end:]])


def _scripts(node: Node) -> set[str]:
    """The letters that may be an index of `node`, other than those that it runs over itself."""
    if isinstance(node, Name):
        return set(node.text.rpartition("_")[2][:3])
    inner = set().union(*map(_scripts, children(node)))
    return inner - {_index(node)} if isinstance(node, Accumulation) and node.operator != "integral" else inner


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
