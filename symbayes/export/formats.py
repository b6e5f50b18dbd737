"""A document as text, Markdown, LaTeX, HTML or JSON. A format is one function and one row of `FORMATS`."""

import json
from collections.abc import Callable
from typing import Any

from symbayes.export.document import Document
from symbayes.notation.latex import escape, latex
from symbayes.notation.plain import plain
from symbayes.working import html, markdown, tex, text
from symbayes.working.steps import Line, Step, Table, Words, decimals

_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern,amsmath,amssymb}
\usepackage[margin=2.2cm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5em}
\allowdisplaybreaks
\begin{document}"""


_STYLE = """
body { font: 17px/1.5 Georgia, serif; color: #1c2430; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
h2 { font-size: 1.15rem; margin-top: 2rem } div { overflow: auto hidden; padding: .4rem 0 .4rem 1.5rem }
table { border-collapse: collapse } .chain td { padding: .25rem .15rem } .chain td:first-child { text-align: right }
.chain td:last-child { padding-left: 2rem; color: #566070; font-size: .9rem }
.values :is(th, td) { padding: .3rem .9rem; border-bottom: 1px solid #d9dee5; text-align: left }
"""


def _joined(document: Document, layout: Any, heading: str) -> str:
    sections = [
        layout.section((), document.preamble),
        *(layout.section(*section) for section in document.sections()),
    ]
    return "\n\n".join(filter(None, [heading if document.title else "", *sections])) + "\n"


def as_text(document: Document) -> str:
    return _joined(
        document, text, f"{document.title}\n{'=' * min(text.WIDTH, text.display_width(document.title))}"
    )


def as_markdown(document: Document) -> str:
    return _joined(document, markdown, f"# {markdown.escape(document.title)}")


def as_latex_fragment(document: Document) -> str:
    return _joined(document, tex, rf"\section*{{{escape(document.title)}}}")


def as_latex(document: Document) -> str:
    return f"{_PREAMBLE}\n{as_latex_fragment(document)}\\end{{document}}\n"


def as_html(document: Document) -> str:
    return html.page(
        document.title or "symbayes",
        _STYLE,
        [_joined(document, html, f"<h1>{html.escape(document.title)}</h1>")],
    )


def as_json(document: Document) -> str:
    answers = {
        name: {
            **part.extra,
            "title": _sentence(part.derivation.title),
            "result": {**_mathematics(part.derivation.result), "decimal": _decimal(part.derivation.result)},
            "conditions": list(map(plain, part.derivation.conditions)),
            "steps": list(map(_step, part.derivation.steps)),
        }
        for name, part in document.parts.items()
    }
    content = {"title": document.title, "preamble": list(map(_step, document.preamble)), "answers": answers}
    return json.dumps(content, indent=2, ensure_ascii=False) + "\n"


def _mathematics(expr: Any) -> dict[str, str]:
    return {"text": plain(expr), "latex": latex(expr)}


def _decimal(value: Any) -> str | None:
    digits = value if getattr(value, "is_Integer", False) else decimals(value)
    return None if digits is None else getattr(digits, "text", None) or plain(digits)


def _sentence(parts: Words) -> str:
    return "".join(part if isinstance(part, str) else plain(part) for part in parts)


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
    return fields


FORMATS: dict[str, Callable[[Document], str]] = {
    "text": as_text,
    "markdown": as_markdown,
    "latex": as_latex,
    "latex-fragment": as_latex_fragment,
    "html": as_html,
    "json": as_json,
}
