"""Finding each question's answer in a student's document, by its label or its box."""

import re
from collections.abc import Iterator, Sequence

from symbayes.notation.lexer import closing_brace

_WORD = r"(?:(?:question|problem|part|exercise|answer|ans|response|q|問題?)[ _#]{0,3})"
_OPENING = r"(?:\\item ?\[|\\(?:(?:sub)*section|paragraph|textbf)\*?\{|\\noindent|\\item\b|[-#>*_ \t]){0,20}"
_HEADING = r"[ \t]*+(?:#++ ++|\\(?:(?:sub)*section|paragraph)\*?\{|\\item *\[)"
_CLOSING = r"(?:[\]}*_:.]*(?:(?<![\w)])|(?!\.\d))[ \t]*)"
_BOX = re.compile(r"\\(?:boxed|fbox)\s*\{")
_STATED = re.compile(
    r"^[-#>*_ \t]{0,20}(?:\\textbf\{)?(?:final )?answer[*_}]*\s*:[*_}]*(.+)$", re.IGNORECASE | re.MULTILINE
)
_STRUCTURE = re.compile(
    r"\\(?:begin|end)\{(?:document|enumerate|itemize|description)\}|\\\\ *+$|^---+$", re.MULTILINE
)
_NOT_PROSE = re.compile(r"<!--.*?(?:-->|\Z)|^```[^\n`]*\n.*?(?:^```|\Z)", re.DOTALL | re.MULTILINE)
_LATEX_COMMENT = re.compile(r"(?<!\\)%.*")


def name_for(label: str, names: Sequence[str]) -> str | None:
    """The question that a key or a heading such as `(a)`, `Question 2` or `Q1: What is…` stands for."""
    label = " ".join(label.split())
    if label in names:
        return label
    for name in sorted(names, key=len, reverse=True):
        if re.fullmatch(
            rf"{_WORD}?\(?(?:{_spellings(name)})(?:\)?|(?:\)|[:：]|\.(?!\d)| [-–—] ).*)", label, re.IGNORECASE
        ):
            return name
    return None


def _spellings(name: str) -> str:
    """A question named q1 is also question 1."""
    return "|".join(map(re.escape, {name, re.sub(r"^[qQ](?=\d)", "", name)}))


def answers_in(text: str, names: Sequence[str], is_latex: bool = False) -> dict[str, tuple[str, ...]]:
    """Under a label, the answer is what is boxed, or else what follows `Answer:`, or else everything.

    With no labels, boxes go to the questions in order, if there are as many.
    """
    text = (
        _LATEX_COMMENT.sub("", text).rpartition(r"\begin{document}")[2]
        if is_latex
        else _NOT_PROSE.sub("", text)
    )
    sections: dict[str, list[str]] = {}
    for name, section in _sections(text, names):
        sections.setdefault(name, []).append(_STRUCTURE.sub("", section).strip())
    if not sections:
        boxes = list(_boxes(text))
        return (
            {name: (box,) for name, box in zip(names, boxes, strict=True)} if len(boxes) == len(names) else {}
        )
    return {name: _answers_under(parts) for name, parts in sections.items()}


def _answers_under(sections: list[str]) -> tuple[str, ...]:
    text = "\n".join(sections)
    found = list(_boxes(text)) or _STATED.findall(text) or sections
    return tuple(dict.fromkeys(filter(None, map(str.strip, found))))


def _sections(text: str, names: Sequence[str]) -> Iterator[tuple[str, str]]:
    own = "|".join(map(_spellings, sorted(names, key=len, reverse=True)))
    heading = rf"{_HEADING}({own})[}}\]]?[ \t]*(?:$|(?<=[}}\]]))"
    bracketed, worded = rf"{_WORD}?\(({own})\)(?![\^(])", rf"{_WORD}({own})(?!\w|\.\d)\)?"
    marked = rf"{_OPENING}(?:{bracketed}|{worded}|({own})[*_}}]*(?:[):：]|\.(?!\d)))"
    starts = list(re.finditer(rf"^(?:{heading}|{marked}{_CLOSING})", text, re.IGNORECASE | re.MULTILINE))
    for start, following in zip(starts, [*starts[1:], None], strict=False):
        section = text[start.end() : following.start() if following else len(text)]
        if start[0].lstrip().startswith("#") and section.partition("\n")[2].strip():
            section = section.partition("\n")[2] if not _BOX.search(section.partition("\n")[0]) else section
        if name := name_for(next(filter(None, start.groups())), names):
            yield name, section


def _boxes(text: str) -> Iterator[str]:
    end = 0
    for opening in _BOX.finditer(text):
        if opening.start() >= end:
            end = closing_brace(text, opening.end()) or len(text)
            yield text[opening.end() : end].strip()


def assigned(text: str, names: Sequence[str], literals_only: bool = False) -> dict[str, tuple[str, ...]]:
    """Lines of the form `a = "7/12"`. In code, only a string or a number counts, and nothing is run."""
    found = {}
    for key, value in re.findall(r"""^[ \t]*+"?([\w.]++)"?[ \t]*+=(.+)$""", text, re.MULTILINE):
        quoted = re.fullmatch(r"""\s*r?("{3}|'{3}|["'“‘])(.*?)(?:\1|[”’])\s*(?:#.*)?""", value)
        value = re.sub(r"\\\\(?=[A-Za-z])", r"\\", quoted[2]) if quoted else value.partition("#")[0].strip()
        is_literal = quoted or re.fullmatch(r"[-+*/()\d.e ]+", value)
        if (name := name_for(key, names)) and (is_literal or not literals_only):
            found[name] = (value,)
    return found
