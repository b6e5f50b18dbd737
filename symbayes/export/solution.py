"""A problem and its answers as a document."""

from collections.abc import Iterator, Mapping
from typing import Any

import sympy as sp

from symbayes.algebra.columns import as_sympy
from symbayes.derive.data import CENSORED, Counts, Draws, Observation, Summary, Value
from symbayes.derive.posterior import Posterior
from symbayes.distributions.base import Distribution
from symbayes.distributions.working import shown
from symbayes.export.document import Document, Part
from symbayes.files.problem import Problem
from symbayes.notation.display import (
    DOTS,
    AsTyped,
    Between,
    Braced,
    Keyed,
    Listing,
    Verbatim,
    Whole,
    equation,
)
from symbayes.notation.prose import passages
from symbayes.working.derivation import Derivation
from symbayes.working.steps import Line, Note, Step, listed

_MOST_LINES, _MOST_DRAWS = 24, 12
_MOST_ITEMS = 1000  # lines or draws on a question sheet
_UNDISPUTED = {"Beta", "Binomial", "DiscreteUniform", "Multinomial", "Uniform"}


Answers = Mapping[str, Derivation]
Checks = Mapping[str, Any] | None  # independent recomputations, each with a `sentence` and a `summary`


def solution(problem: Problem, answers: Answers, checks: Checks = None) -> Document:
    parts = {}
    for name, derivation in answers.items():
        question, check = problem.questions[name], (checks or {}).get(name)
        extra = {"question": question.question, **({"check": check.summary()} if check else {})}
        after = [Note("check", check.sentence())] if check else []
        parts[name] = Part(derivation, paragraphs(question.text), after, extra)
    results = [derivation.result for derivation in answers.values()]
    preamble = [*paragraphs(problem.statement), *setting(problem.posterior, results)]
    return Document(problem.title, preamble, parts, bool(problem.asked))


def paragraphs(text: str) -> list[Step]:
    return [
        Note("statement", part) if isinstance(part, tuple) else Line("statement", (), None, "", part)
        for part in passages(text)
    ]


def setting(posterior: Posterior, results: list[Any], whole: bool = False) -> Iterator[Step]:
    """The model and the data as they were read, the conventions, and what is assumed of the constants.

    With `whole`, lists are not shortened, up to the length that a page of questions can hold.
    """
    typed = (lambda expr: Whole(AsTyped(expr))) if whole else AsTyped
    most_lines, most_draws = (_MOST_ITEMS, _MOST_ITEMS) if whole else (_MOST_LINES, _MOST_DRAWS)
    model, lines = posterior.model, []
    for symbol, branches in model.branches.items():
        for branch in branches:
            given = [
                *(equation(*pair) for pair in branch.when.items()),
                *[branch.event] * (branch.event != sp.true),
            ]
            subject = Between(shown(symbol), "|", Listing(*given)) if given else shown(symbol)
            lines.append(Line("model", (), subject, "~", typed(branch.law)))
    lines += [
        Line("model", (), sp.Symbol(name), "=", value) for name, value in model.reader.definitions.items()
    ]
    yield from lines[:most_lines]
    if len(lines) > most_lines:
        yield Note("model", (f"The model has {len(lines) - most_lines} more lines.",))
    if data := [
        typed(_datum(shown(symbol), observation, most_draws))
        for symbol, observation in posterior.state.data.items()
    ]:
        yield Note("data", ("Data: ", *listed(data), "."))
    size = max(
        (len(seen.values) for seen in posterior.state.data.values() if isinstance(seen, Draws)), default=0
    )
    if whole and size > most_draws:
        yield Note("data", (f"There are {size:,} draws, too many to print; they come separately.",))
    laws = [*(branch.law for branches in model.branches.values() for branch in branches), *results]
    kinds = {
        type(part)
        for law in laws
        if isinstance(law, Distribution)
        for part in (law, *getattr(law, "parts", ()))
    }
    if conventions := sorted(
        kind.convention(model.conventions)
        for kind in kinds
        if kind.topic or (len(kind.parameters) > 1 and kind.title() not in _UNDISPUTED)
    ):
        yield Note("conventions", (f"Conventions: {'; '.join(conventions)}.",))
    if assumptions := posterior.assumptions:
        yield Note("assumptions", ("Throughout, ", *listed(assumptions), "."))


def _datum(x: Any, observation: Observation, most: int) -> Any:
    match observation:
        case Draws(values=[_], censored={0: event}):
            return event.xreplace({CENSORED: x})
        case Draws(values=values, censored=censored):
            rows = range(len(values)) if len(values) <= most else [*range(6), DOTS, len(values) - 1]
            each = (
                r
                if r is DOTS
                else censored[r].xreplace({CENSORED: x})
                if r in censored
                else as_sympy(values[r : r + 1])[0]
                for r in rows
            )
            return equation(x, sp.Tuple(*each))
        case Counts(counts=counts):
            return equation(
                Verbatim(f"counts of {x}"), Braced(Listing(*(Keyed(*pair) for pair in counts.items())))
            )
        case Summary(statistics=statistics):
            return Keyed(x, Braced(*(equation(Verbatim(key), value) for key, value in statistics.items())))
    assert isinstance(observation, Value)
    return equation(x, observation.value)
