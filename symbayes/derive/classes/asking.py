"""The questions about classes, as a problem file writes them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import sympy as sp

from symbayes.algebra.columns import as_sympy
from symbayes.core.errors import SymbayesError
from symbayes.derive.classes import questions
from symbayes.derive.losses import loss_table
from symbayes.derive.state import State
from symbayes.derive.variables import Variable
from symbayes.distributions.finite import as_value
from symbayes.notation.tree import Group, as_keyword
from symbayes.notation.unicode import pretty
from symbayes.working.derivation import Derivation

if TYPE_CHECKING:
    from symbayes.derive.questions import QuestionReader

# The number of `c = label` arguments that each takes, and how it is written.
_FORMS = {
    "discriminant": (1, "discriminant(c = A)"),
    "boundary": (2, "boundary(c = A, c = B)"),
    "bayes_error": (0, "bayes_error(c, x)"),
}


def class_questions(reader: "QuestionReader") -> dict[str, Callable[[Group], Derivation]]:
    return {name: partial(_ask, reader, name) for name in _FORMS}


def _ask(reader: "QuestionReader", name: str, group: Group) -> Derivation:
    count, usage = _FORMS[name]
    keywords = list(filter(None, map(as_keyword, group.items)))
    loss = [reader.arithmetic(value) for key, value in keywords if key.text == "loss"]
    classes = [reader.sides(key, value) for key, value in keywords if key.text != "loss"]
    variables = [reader.arithmetic(item) for item in group.items if not as_keyword(item)]
    if name == "boundary" and variables and not classes and (pair := _only_pair(reader, variables[0])):
        classes, variables = pair, variables[1:]
    if (
        len(classes) != count
        or len(loss) > 1
        or len({c for c, _ in classes}) > 1
        or not (classes or variables)
    ):
        raise group.span.error(f"write {usage}")
    c = classes[0][0] if classes else variables.pop(0)
    # A [loss] table moves the boundaries if its actions are the classes. The error rate has no use for it.
    if classes and not loss and reader.losses and {str(label) for _, label in classes} <= set(reader.losses):
        loss = [sp.Tuple(*(sp.Tuple(as_value(k), v) for k, v in loss_table(reader, c, group).items()))]
    posterior = reader._given(group)
    typed = posterior._typed_form  # without putting in observed values, which belong to another case
    features = _features(posterior.state, typed(c), list(map(typed, variables)))
    arguments = typed(c), *(label for _, label in classes), features, *map(typed, loss)
    return posterior._answer(lambda state: getattr(questions, name)(state, *arguments))


def _only_pair(reader: "QuestionReader", c: Any) -> list[tuple[Any, Any]]:
    """Two classes need not be named."""
    labels = reader.posterior.state.before_data().domains.get(reader.posterior._typed_form(c), ())
    return [(c, label) for label in as_sympy(labels)] if len(labels) == 2 else []


def _features(state: State, c: Any, named: Sequence[Any]) -> tuple[Any, ...]:
    """Those named, or else the variables under `c` that are observed or have nothing under them."""
    variables, unobserved = list(state.variables.values()), replace(state, data={})
    others = [v for v in variables if v.symbol != c]
    if len(others) == len(variables):
        raise SymbayesError(f"{pretty(c)} is no variable of the model, so it cannot be the class")
    below = [v for v in others if any(above.symbol == c for above in unobserved.ancestry([v]))]
    if not below:
        raise SymbayesError(f"no variable depends on {pretty(c)}, so nothing tells its classes apart")
    if named:
        return _named(others, named)
    return tuple(
        v.symbol for v in below if v.symbol in state.data or state.inputs.isdisjoint(v.unknown.symbols)
    )


def _named(variables: list[Variable], named: Sequence[Any]) -> tuple[Any, ...]:
    """Whole variables, and for vectors of which only some entries are named, those entries."""
    entries = [entry for item in named for entry in sp.Matrix([item])]
    found = []
    for variable in variables:
        own = [symbol for symbol in variable.unknown.symbols if symbol in entries]
        found += [variable.symbol] if len(own) == len(variable.unknown.symbols) else own
        entries = [entry for entry in entries if entry not in own]
    if entries:
        raise SymbayesError(f"a feature is a variable other than the class, not {pretty(entries[0])}")
    return tuple(found)
