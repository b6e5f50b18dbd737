"""A document as JSON, with every result whole."""

import json
from decimal import Decimal
from typing import Any

from symbayes.export.document import Document, Part
from symbayes.notation.latex import latex
from symbayes.notation.plain import plain
from symbayes.notation.written import Written
from symbayes.working.digits import decimals
from symbayes.working.steps import Code, Line, Step, Table, Words


def dumped(content: Any) -> str:
    def plain_data(value: Any) -> Any:
        if isinstance(value, Decimal):
            return int(value) if value == int(value) else float(value)
        return value.tolist()  # an array, which is too long to turn into a list for other formats

    return json.dumps(content, indent=2, ensure_ascii=False, default=plain_data) + "\n"


def as_json(document: Document) -> str:
    return dumped(_document(document))


def _document(document: Document) -> dict[str, Any]:
    if document.chapters:
        return {"title": document.title, "problems": list(map(_document, document.chapters))}
    content = {
        "title": document.title,
        "preamble": list(map(_step, document.preamble)),
        "answers": {name: _part(part) for name, part in document.parts.items()},
    }
    if document.sections:
        content["sections"] = [
            {"title": _sentence(title), "steps": list(map(_step, steps))}
            for title, steps, _ in document.sections
        ]
    return content


def _part(part: Part) -> dict[str, Any]:
    found = part.derivation
    return {
        **part.extra,
        "title": _sentence(found.title),
        "result": {**_mathematics(found.result), "decimal": _decimal(found.result)},
        "conditions": list(map(plain, found.conditions)),
        "steps": list(map(_step, found.steps)),
    }


def _mathematics(expr: Any) -> dict[str, str]:
    return {"text": plain(expr), "latex": latex(expr)}


def _decimal(value: Any) -> str | None:
    digits = value if getattr(value, "is_Integer", False) else decimals(value)
    return None if digits is None else getattr(digits, "text", None) or plain(digits)


def _sentence(parts: Words) -> str:
    return "".join(
        part if isinstance(part, str) else f"${part.latex}$" if isinstance(part, Written) else plain(part)
        for part in parts
    )


def _step(step: Step) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "kind": type(step).__name__.lower(),
        "rule": step.rule,
        "reason": _sentence(step.reason),
    }
    if isinstance(step, Line):
        left = None if step.left is None else _mathematics(step.left)
        fields |= {"left": left, "relation": step.relation, "right": _mathematics(step.right)}
    elif isinstance(step, Table):
        header, footer, *rows = (
            [_sentence((cell,)) for cell in row] for row in (step.header, step.footer, *step.rows)
        )
        fields |= {"header": header, "rows": rows, "footer": footer}
    elif isinstance(step, Code):
        fields["text"] = step.text
    return fields
