"""A proofreading report as a compiler's messages, JSON, GitHub annotations or a web page."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from html import escape
from itertools import groupby

from symbayes.check.proofread.links import Finding, Link, Report, Verdict
from symbayes.core.errors import printable
from symbayes.export.document import Document, Section
from symbayes.export.records import dumped
from symbayes.working.html import mathml, page
from symbayes.working.steps import Code, Note, Table
from symbayes.working.text import wrapped

_WIDTH = 200  # characters shown of a line or a step
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif }
h2 { font-size: 1.05rem; margin-top: 2rem; overflow-wrap: anywhere }
section { display: grid; grid-template-columns: 7rem minmax(0, 1fr);
  border-top: 1px solid #ddd; padding: .6rem 0 }
section > div { overflow-x: auto; padding: .3rem 0 }
small { color: #555 } math { math-style: normal; margin: .3rem 0; font-size: 1.1rem } p { margin: .3rem 0 }
b { border-radius: .3rem; padding: .1rem .4rem; margin: 0 .4rem; white-space: nowrap }
b.right { background: #d8f3dc; color: #14532d } b.unchecked { background: #eee; color: #555 }
b.wrong { background: #b91c1c; color: white } p.wrong { color: #b91c1c }
"""
_MARKS = {Verdict.RIGHT: "✓", Verdict.WRONG: "✗", Verdict.UNCHECKED: "?"}


def _short(text: str) -> str:
    text = printable(text)
    return text if len(text) <= _WIDTH else text[: _WIDTH - 1] + "…"


def _plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def summary(report: Report) -> str:
    counts, slips = report.counts, len(report.findings)
    tally = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in Verdict)
    if slips:
        outcome = f"{_plural(slips, 'slip')} in {_plural(len(report.files), 'file')}"
    else:
        outcome = "No slip in the links that were checked" if counts[Verdict.RIGHT] else "Nothing was checked"
    unread = f" {_plural(len(report.unread), 'file')} could not be read." if report.unread else ""
    return f"{outcome}. Links: {tally}.{unread}"


def _unread(report: Report) -> list[str]:
    return [printable(f"{error.place}: not read: {error.cause}") for _, error in report.unread]


def _headline(finding: Finding) -> str:
    first, *second = finding
    if second and first.values and second[0].values and first.right == second[0].left:
        return "this step differs from both its neighbours"
    return "; and ".join(link.reason for link in finding)


def _sides(finding: Finding) -> Iterator[str]:
    """Each step of a finding, with its value where there is one. The typo is as often on the left."""
    for number, link in enumerate(finding):
        values = [f"   is {value}" for value in link.values] or ["", ""]
        if len(finding) > 1 and link.values and link.reason != "the two sides differ":
            yield f"{link.reason}:"
        elif number:
            yield f"{link.relation} {_short(link.right)}{values[1]}"
            continue
        yield f"  {_short(link.left)}{values[0]}"
        yield f"{link.relation} {_short(link.right)}{values[1]}"


def as_text(report: Report, unchecked: bool = False) -> str:
    lines = []
    for finding in report.findings:
        link = finding[0]
        lines += [f"{link.place}: wrong: {_headline(finding)}", f"{link.line:>5} | {_short(link.source)}"]
        lines += [*(f"        {side}" for side in _sides(finding)), ""]
    for link in _unchecked(report) if unchecked else ():
        lines.append(f"{link.place}: unchecked: {_short(link.reason)}: {_claim(link)}")
    return wrapped("\n".join([*lines, *_unread(report), summary(report), ""]))


def document(report: Report, unchecked: bool = False) -> Document:
    sections = [
        Section(
            (finding[0].place,),
            [
                Note("slip", (f"Wrong: {_headline(finding)}.",)),
                Code("source", ("The line:",), _short(finding[0].source)),
                Code("sides", ("The steps:",), "\n".join(_sides(finding))),
            ],
        )
        for finding in report.findings
    ]
    if rows := tuple(
        (link.place, _claim(link), _short(link.reason)) for link in _unchecked(report) if unchecked
    ):
        sections.append(Section(("Not checked",), [Table("unchecked", (), ("place", "link", "why"), rows)]))
    notes = [Note("summary", (summary(report),)), *(Note("unread", (line,)) for line in _unread(report))]
    return Document("Proofreading", [*notes], sections=sections)


def _unchecked(report: Report) -> list[Link]:
    return [link for link in report.links if link.verdict == Verdict.UNCHECKED]


def _claim(link: Link) -> str:
    return _short(f"{link.left} {link.relation} {link.right}")


def as_json(report: Report, unchecked: bool = False) -> str:
    """Always has every link. A finding lists its links by their places in `links`."""
    numbers = {id(link): number for number, link in enumerate(report.links)}
    content = {
        "files": report.files,
        "unread": [
            {"file": str(file), "line": error.place.line, "cause": error.cause}
            for file, error in report.unread
        ],
        "counts": report.counts,
        "findings": [[numbers[id(link)] for link in finding] for finding in report.findings],
        "links": list(map(asdict, report.links)),
    }
    return dumped(content)


def as_github(report: Report, unchecked: bool = False) -> str:
    lines = [_on_link("error", f[0], "\n".join([_headline(f), *_sides(f)])) for f in report.findings]
    lines += [_on_link("notice", u, f"{u.reason}: {_claim(u)}") for u in _unchecked(report) if unchecked]
    lines += [_annotation("error", str(file), "title=not read", error.cause) for file, error in report.unread]
    return "\n".join([*lines, summary(report), ""])


def _on_link(level: str, link: Link, message: str) -> str:
    """A line in a cell is no line of the notebook's file, so there the place goes in the title."""
    in_cell = f"title=cell {link.cell} line {link.line}"
    return _annotation(
        level, link.file, in_cell if link.cell else f"line={link.line},title=symbayes", message
    )


def _annotation(level: str, file: str, place: str, message: str) -> str:
    def quoted(text: str, special: str) -> str:
        return "".join(f"%{ord(c):02X}" if c in special else c for c in text)

    file, text = quoted(file, "%\r\n:,"), quoted(message, "%\r\n")
    return f"::{level} file={file},{place}::{text}"


def as_html(report: Report, unchecked: bool = False) -> str:
    parts = [f"<h1>Proofreading</h1><p>{escape(summary(report))}</p>"]
    parts += [f'<p class="wrong">{escape(line)}</p>' for line in _unread(report)]
    parts += [f'<b class="{verdict}">{mark} {verdict}</b>' for verdict, mark in _MARKS.items()]
    for file, links in groupby(report.links, lambda link: link.file):
        parts.append(f"<h2>{escape(file)}</h2>")
        parts += [_chain(list(chain), unchecked) for _, chain in groupby(links, lambda link: link.chain)]
    return page("Proofreading", _STYLE, parts)


def _chain(links: list[Link], unchecked: bool) -> str:
    first, steps, notes = links[0], [], []
    for before, link in zip([None, *links], links, strict=False):
        if before is None or before.right != link.left:
            steps.append(("<br>" if before else "") + mathml(link.left))
        title = escape(f"{link.verdict}: {link.reason}")
        steps.append(f'<b class="{link.verdict}" title="{title}">{link.relation} {_MARKS[link.verdict]}</b>')
        steps.append(mathml(link.right))
        if link.verdict == Verdict.WRONG or (unchecked and link.verdict == Verdict.UNCHECKED):
            values = ": the left is {}, and the right is {}".format(*link.values) if link.values else ""
            notes.append(f'<p class="{link.verdict}">Line {link.line}: {escape(link.reason + values)}.</p>')
    place = f"line {first.line}" if first.cell is None else f"cell {first.cell}, line {first.line}"
    return f"<section><small>{place}</small><div>{''.join(steps + notes)}</div></section>"


FORMATS: dict[str, Callable[[Report, bool], str]] = {
    "text": as_text,
    "json": as_json,
    "github": as_github,
    "html": as_html,
}
