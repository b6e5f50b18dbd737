"""Problems as a question sheet, an answer key or full solutions, and several as one document."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from symbayes.core.errors import SymbayesError, suggest
from symbayes.export.document import Document, Section
from symbayes.export.formats import FORMATS
from symbayes.export.solution import Answers, Checks, paragraphs, setting, solution
from symbayes.files.problem import Problem
from symbayes.working.derivation import Derivation
from symbayes.working.steps import Chain, Code, Line, Step, Table

_NOT_IN_A_TITLE = re.compile(r"(risk|rule|decide)\(.*[,:]|(loss|phi)\s*=")  # a loss, a rule or a φ


def key(problem: Problem, answers: Answers, checks: Checks = None) -> Document:
    """The results, with no statement and no working."""
    whole = solution(problem, {name: _bare(found) for name, found in answers.items()}, checks)
    preamble = [step for step in whole.preamble if step.rule in ("conventions", "assumptions")]
    return replace(
        whole, preamble=preamble, parts={name: replace(p, before=()) for name, p in whole.parts.items()}
    )


def _bare(found: Derivation) -> Derivation:
    def result() -> list[Line]:
        return Chain(found.result).concludes(found.result).lines or [
            Line("result", (), None, "", found.result)
        ]

    return Derivation(found.title, found.result, result, found.conditions)


def questions(problem: Problem, answers: Answers, checks: Checks = None) -> Document:
    """What a student is handed. The conventions leave out the results' families, which would be a hint."""
    sections = []
    for name, found in answers.items():
        question = problem.questions[name]
        worth = f" [{question.points.normalize():f} point{'s' * (question.points != 1)}]" * any(
            other.points != 1 for other in problem.questions.values()
        )
        label = (f"({name}) ",) * bool(problem.asked)
        steps = paragraphs(question.text)
        if not steps and _NOT_IN_A_TITLE.search(question.question):
            steps = [Code("question", (), question.question)]
        sections.append(Section((*label, *found.title, worth), steps))
    preamble = [
        *paragraphs(problem.statement),
        *setting(problem.posterior, [], whole=True),
        *_losses(problem),
    ]
    return Document(problem.title, preamble, sections=sections)


def _losses(problem: Problem) -> Iterator[Step]:
    def shown_loss(loss: Any) -> str:
        return ", ".join(f"{v} if {k}" for k, v in loss.items()) if isinstance(loss, Mapping) else str(loss)

    if rows := tuple((action, shown_loss(loss)) for action, loss in problem.losses.items()):
        yield Table("losses", (), ("action", "loss"), rows)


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


def document(
    *problems: Problem, format: str = "latex", sheet: str = "solutions", title: str | None = None
) -> Any:
    """What `symbayes derive` writes: text, or for a PDF bytes."""
    for kind, choice, choices in (("format", format, FORMATS), ("sheet", sheet, SHEETS)):
        if choice not in choices:
            raise SymbayesError(f"there is no {kind} '{choice}'{suggest(str(choice), choices)}")
    if not problems or not all(isinstance(problem, Problem) for problem in problems):
        raise SymbayesError("this needs one or more problems, such as sb.Problem.load(path)")
    return FORMATS[format](collected([SHEETS[sheet](each, each.solve()) for each in problems], title))
