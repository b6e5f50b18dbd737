"""A document in each format. A format is one function, one row of `FORMATS`, and an extension in `cli/options.py`."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from symbayes.export import typesetting
from symbayes.export.document import Document, Section
from symbayes.export.records import as_json
from symbayes.working import breaking, markdown, tex, text

_ARTICLE = 32  # ems of mathematics that fit the default page of LaTeX's article


def _joined(sections: Iterable[Section], layout: Any) -> str:
    return "\n\n".join(filter(None, (layout.section(*section) for section in sections))) + "\n"


def as_text(document: Document) -> str:
    return _joined(document.outline(), text)


def as_markdown(document: Document) -> str:
    return _joined(document.outline(), markdown)


def as_html(document: Document) -> str:
    from symbayes.working import html

    return html.page(document.title or "symbayes", html.STEPS_STYLE, [_joined(document.outline(), html)])


def as_latex_fragment(document: Document) -> str:
    with breaking.on_a_page(_ARTICLE):
        return typesetting.with_commands(_joined(document.outline(), tex))


def as_latex(document: Document) -> str:
    return typesetting.whole(typesetting.with_commands(_joined(document.outline(), tex)))


def as_pdf(document: Document) -> bytes:
    from symbayes.export import pdf

    pictures: dict[str, bytes] = {}

    def filed(each: Document) -> Document:
        picture = each.picture and replace(each.picture, file=f"plot-{len(pictures)}.pdf")
        if picture:
            pictures[picture.file] = picture.draw(".pdf")
        return replace(each, picture=picture, chapters=list(map(filed, each.chapters)))

    return pdf.compiled(as_latex(filed(document)), pictures)


FORMATS: dict[str, Callable[[Document], str | bytes]] = {
    "text": as_text,
    "markdown": as_markdown,
    "latex": as_latex,
    "latex-fragment": as_latex_fragment,
    "html": as_html,
    "json": as_json,
    "pdf": as_pdf,
}
