"""Problems as a question sheet, an answer key or full solutions, and several as one document."""

import heapq
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import sympy as sp

from symbayes.algebra.balls import is_costly
from symbayes.core.errors import SymbayesError, suggest
from symbayes.derive.explain.losses import LOSS_TABLE
from symbayes.distributions.base import Distribution
from symbayes.distributions.finite import Finite
from symbayes.export.document import Document, Section
from symbayes.export.formats import FORMATS
from symbayes.export.solution import Answers, Checks, paragraphs, setting, solution
from symbayes.files.problem import Problem, as_problem
from symbayes.notation.unicode import pretty
from symbayes.working.derivation import Derivation
from symbayes.working.digits import decimals, law_in_decimals, showing_digits
from symbayes.working.steps import Chain, Code, Line, Note, Step, Table, is_long

_MOST_ROWS = 50  # of a distribution in a key
_LONGEST = 160  # characters of an exact value in a key
_HAS_LOSSES = re.compile(r"risk|rule|decide|boundary|discriminant|bayes_error")
_NOT_IN_A_TITLE = re.compile(r"phi\s*=")


def key(problem: Problem, answers: Answers, checks: Checks = None) -> Document:
    """The results, with no statement and no working."""
    bare = {name: _bare(found, _worth(problem, name)) for name, found in answers.items()}
    whole = solution(problem, bare, checks)
    preamble = [step for step in whole.preamble if step.rule in ("conventions", "assumptions")]
    return replace(
        whole, preamble=preamble, parts={name: replace(p, before=()) for name, p in whole.parts.items()}
    )


def _worth(problem: Problem, name: str) -> str:
    points = problem.questions[name].points
    is_weighted = any(question.points != 1 for question in problem.questions.values())
    return f" [{points.normalize():f} point{'s' * (points != 1)}]" * is_weighted


def _bare(found: Derivation, worth: str) -> Derivation:
    return Derivation((*found.title, worth), found.result, partial(_result, found.result), found.conditions)


def _result(value: Any) -> list[Step]:
    if isinstance(value, Finite) and not value.free_symbols:
        kept = set(heapq.nlargest(_MOST_ROWS, value.table, key=lambda each: sp.N(value.table[each])))
        columns = 3 if all(_is_legible(value.table[x]) for x in kept) else 2
        rows = tuple((x, decimals(p) or p, p)[:columns] for x, p in value.table.items() if x in kept)
        reason = (f"The {len(kept)} likeliest of {len(value.table):,} values:",) * (
            len(kept) < len(value.table)
        )
        return [Table("result", reason, ("value", "probability", "exactly")[:columns], rows)]
    rounded = law_in_decimals(value) if isinstance(value, Distribution) else decimals(value)
    if rounded is None:
        return [Line("result", (), None, "", value)]
    if not _is_legible(value):
        return [Line("result", (), None, "≈", rounded)]
    return [*Chain(value).concludes(value)] or [Line("result", (), value, "≈", rounded)]


def _is_legible(value: Any) -> bool:
    """Whether an exact value tells a marker more than its decimals do."""
    return not is_costly(value) and not is_long(value) and len(pretty(value)) <= _LONGEST


def questions(problem: Problem, answers: Answers, checks: Checks = None) -> Document:
    """What a student is handed. The conventions leave out the results' families, which would be a hint."""
    sections, losses = [], {name: _losses(problem, name, found) for name, found in answers.items()}
    tables = {table for own in losses.values() for table in own}
    shared = list(tables) if problem.losses and len(tables) == 1 else []
    for name, found in answers.items():
        question, label = problem.questions[name], (f"({name}) ",) * bool(problem.asked)
        steps = paragraphs(question.text)
        if not steps and _NOT_IN_A_TITLE.search(question.question):
            steps.append(Code("question", (), question.question))
        steps += [table for table in losses[name] if table not in shared]
        if question.digits:
            demand = (
                "the exact value"
                if question.digits == math.inf
                else f"at least {question.digits} significant digits"
            )
            steps.append(Note("precision", (f"Give {demand}.",)))
        sections.append(Section((*label, *found.title, _worth(problem, name)), steps))
    preamble = [
        *paragraphs(problem.statement),
        *setting(problem.posterior, [], whole=True),
        *shared,
    ]
    return Document(problem.title, preamble, sections=sections)


def _losses(problem: Problem, name: str, found: Derivation) -> list[Step]:
    """The working of other questions has no losses, and may take long to write."""
    steps = found.steps if _HAS_LOSSES.search(problem.questions[name].question) else ()
    return [step for step in steps if step.rule == LOSS_TABLE]


SHEETS = {"questions": questions, "key": key, "solutions": solution}


def collected(documents: Sequence[Document], title: str | None = None) -> Document:
    """Several problems as one document, numbered."""
    if len(documents) == 1:
        return replace(documents[0], title=title or documents[0].title)
    chapters = [
        replace(each, title=f"Problem {number}{': ' * bool(each.title)}{each.title}")
        for number, each in enumerate(documents, 1)
    ]
    return Document(title or "", chapters=chapters)


def digits_for(problems: Sequence[Problem]) -> int:
    """As many as any question demands, so that a key's own decimals would be accepted."""
    demands = (question.digits or 0 for problem in problems for question in problem.asked.values())
    return int(max(filter(math.isfinite, demands), default=0))


def document(
    *problems: Problem | str | Path, format: str = "latex", sheet: str = "solutions", title: str | None = None
) -> Any:
    """What `symbayes derive` writes for these problems or problem files: text, or for a PDF bytes."""
    for kind, choice, choices in (("format", format, FORMATS), ("sheet", sheet, SHEETS)):
        if choice not in choices:
            raise SymbayesError(f"there is no {kind} '{choice}'{suggest(str(choice), choices)}")
    loaded = list(map(as_problem, problems))
    with showing_digits(digits_for(loaded)):
        return FORMATS[format](collected([SHEETS[sheet](each, each.solve()) for each in loaded], title))
