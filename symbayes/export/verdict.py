"""The verdict on one answer, as a document."""

import textwrap
from itertools import groupby

from symbayes.check.results import Check
from symbayes.export.document import Document
from symbayes.working.steps import Code, Note, Step


def document(found: Check, answer: str) -> Document:
    return Document(
        "Check of an answer", [Code("answer", ("The answer:",), answer), *feedback(found.feedback)]
    )


def feedback(text: str) -> list[Step]:
    """Its indented lines quote the answer, and point into it."""
    steps: list[Step] = []
    for is_quoted, lines in groupby(text.splitlines(), lambda line: line.startswith(" ")):
        if is_quoted:
            steps.append(Code("excerpt", (), textwrap.dedent("\n".join(lines))))
        else:
            steps.append(
                Note(
                    "feedback",
                    (" ".join(line if line.endswith((".", "?")) else f"{line}." for line in lines),),
                )
            )
    return steps
