"""The questions about classes, as a problem file writes them."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import sympy as sp

from symbayes.derive.classes import questions
from symbayes.derive.classes.choice import features_of
from symbayes.distributions.finite import as_value
from symbayes.notation.tree import Group, as_keyword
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
        loss = [sp.Tuple(*(sp.Tuple(as_value(k), v) for k, v in reader._loss_table(c, group).items()))]
    posterior = reader._given(group)
    typed = posterior._typed_form  # without putting in observed values, which belong to another case
    features = features_of(posterior.state, typed(c), list(map(typed, variables)))
    arguments = typed(c), *(label for _, label in classes), features, *map(typed, loss)
    return posterior._answer(lambda state: getattr(questions, name)(state, *arguments))
