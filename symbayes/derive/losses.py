"""The questions about decisions, and their losses, as a problem file writes them."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import sympy as sp

from symbayes.core.errors import SymbayesError, suggest
from symbayes.core.numbers import exact, scalar
from symbayes.derive.decisions import STANDARD_LOSSES
from symbayes.notation.parser import parse
from symbayes.notation.reader import name_key
from symbayes.notation.tree import Group, Name, Node, Pair, as_keyword
from symbayes.working.derivation import Derivation

if TYPE_CHECKING:
    from symbayes.derive.questions import QuestionReader


def decision_questions(reader: "QuestionReader") -> dict[str, Callable[[Group], Derivation]]:
    rules = {name: partial(_decision_rule, reader, name) for name in ("bayes_rule", "risk", "bayes_risk")}
    return {"estimate": partial(_estimate, reader), "decide": partial(_decide, reader), **rules}


def _loss(reader: "QuestionReader", theta: Any, nodes: list[Node], group: Group) -> dict[str, Any]:
    """From nothing, a standard name, `action, formula`, or `action: formula` pairs."""
    if nodes and all(isinstance(node, Pair) for node in nodes):
        return {
            "loss": {
                reader._table_value(n.key): reader.arithmetic(n.value) for n in nodes if isinstance(n, Pair)
            }
        }
    if not nodes:
        return {"loss": loss_table(reader, theta, group) if reader.losses else "squared"}
    if len(nodes) == 1:
        name = nodes[0].span.text.replace("\\", "").replace("0-1", "zero_one").replace("-", "_")
        name = getattr(nodes[0], "text", name)
        if name not in STANDARD_LOSSES:
            raise nodes[0].span.error(f"unknown loss '{name}'{suggest(name, STANDARD_LOSSES)}")
        return {"loss": name}
    if len(nodes) != 2 or not isinstance(nodes[0], Name):
        raise group.span.error(
            "write a loss as squared, absolute, zero_one, or as 'a, formula' for an action a"
        )
    if reader.is_variable(nodes[0].text):
        raise nodes[0].span.error(f"{nodes[0].text} is a variable of the model; give the action another name")
    outer, action = reader.symbols, sp.Dummy(nodes[0].text, real=True)
    reader.symbols = {**outer, name_key(nodes[0].text): action}
    formula, reader.symbols = reader.arithmetic(nodes[1]), outer
    return {"loss": formula, "action": action}


def loss_table(reader: "QuestionReader", theta: Any, group: Group) -> dict[Any, Any]:
    if not reader.losses:
        raise group.span.error(
            "this needs a [loss] table, or pairs such as treat: 10*(1 - ill), wait: 100*ill"
        )
    return {action: _cost(reader, theta, action, cost) for action, cost in reader.losses.items()}


def _cost(reader: "QuestionReader", theta: Any, action: str, cost: Any) -> Any:
    """One row of the [loss] table: a number, a formula, or an entry for each value of `theta`."""
    if not isinstance(cost, Mapping):
        return reader.scalar(parse(cost)) if isinstance(cost, str) else scalar(cost)
    if not theta.is_Symbol:
        raise SymbayesError("a loss table by value needs one variable, as in decide(state)")
    interpreter = reader.posterior.model.interpreter(theta.name)
    by_value = {interpreter.value(key): _cost(reader, theta, action, entry) for key, entry in cost.items()}
    domains = {x.name: values for x, values in reader.posterior.state.unconditioned().domains.items()}
    if theta.name not in domains:
        raise SymbayesError(f"{theta} has no list of values, so write the loss of '{action}' as a formula")
    for missing in (value for value in map(exact, domains[theta.name]) if value not in by_value):
        raise SymbayesError(f"the loss of '{action}' needs an entry for {theta} = {missing}")
    return sp.Piecewise(*((loss, sp.Eq(theta, value)) for value, loss in by_value.items()), (0, True))


def _estimate(reader: "QuestionReader", group: Group) -> Derivation:
    if not group.items:
        raise group.span.error("write estimate(theta, squared)")
    theta = reader.quantity(group.items[0])
    nodes = [
        keyword[1] if (keyword := as_keyword(node)) and keyword[0].text == "loss" else node
        for node in group.items[1:]
    ]
    return reader._given(group).estimate(theta, **(_loss(reader, theta, nodes, group) if nodes else {}))


def _decide(reader: "QuestionReader", group: Group) -> Derivation:
    pairs = [item for item in group.items if isinstance(item, Pair)]
    theta = reader.quantity(group.items[0]) if len(group.items) > len(pairs) else sp.S.Zero
    return reader._given(group).decide(
        _loss(reader, theta, list(pairs), group)["loss"] if pairs else loss_table(reader, theta, group)
    )


def _decision_rule(reader: "QuestionReader", name: str, group: Group) -> Derivation:
    positional, named = reader.arguments(group)
    if len(positional) < 2 or set(named) - ({"rule"} if name != "bayes_rule" else set()):
        raise group.span.error(f"write {name}(theta, x, squared{', rule = x/n' * (name != 'bayes_rule')})")
    theta, x = map(reader.quantity, positional[:2])
    options = _loss(reader, theta, positional[2:], group)
    if "rule" in named:
        total = reader.posterior.sample_sum(x)
        outer, reader.forms = (
            reader.forms,
            reader.forms | {"sum": lambda _: total, "mean": lambda _: total / getattr(total, "size", 1)},
        )
        options["rule"], reader.forms = reader.scalar(named["rule"]), outer
    return getattr(reader.posterior, name)(theta, x, **options)
