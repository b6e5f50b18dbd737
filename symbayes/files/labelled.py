"""Finding each question's answer in a student's document, by its label or its box."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from symbayes.notation.lexer import closing_brace

_WORD = r"(?:(?:question|problem|part|exercise|answer|ans|response|q|問題?)[ _#]{0,3})"
_OPENING = r"(?:\\item ?\[|\\(?:(?:sub)*section|paragraph|textbf)\*?\{|\\noindent|\\item\b|[-#>*_ \t]){0,20}"
_HEADING = r"[ \t]*+(?:#++ ++|\\(?:(?:sub)*section|paragraph)\*?\{|\\item *\[)"
_CLOSING = r"(?:[\]}*_:.]*(?:(?<![\w)])|(?!\.\d))[ \t]*)"
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_ITEM = re.compile(r"^[ \t]*+(?:\\(?:item|part|question)(?![a-z])(?! ?\[)|(\d{1,3})[.)] )", re.MULTILINE)
_ROMAN_ITEM = re.compile(
    rf"^{_OPENING}((?:\d{{1,3}}\.? ?)?(?:\([ivx]{{1,4}}\)|[ivx]{{1,4}}[.)](?![a-z]))){_CLOSING}", re.MULTILINE
)
_OUTER_ITEM = re.compile(r"\\(?:item|question)\s*+\\begin\{(?:enumerate|parts)\}")
_NESTED = re.compile(r"[qQ]?(\d+)[ ._-]?\(?([A-Za-z]{1,4})\)?")
_BOX = re.compile(r"\\(?:boxed|fbox)\s*\{")
_STATED = re.compile(
    r"^[-#>*_ \t]{0,20}(?:\\textbf\{)?(?:final )?answer[*_}]*\s*:[*_}]*(.+)$", re.IGNORECASE | re.MULTILINE
)
_STRUCTURE = re.compile(
    r"\\(?:begin|end)\{(?:document|enumerate|itemize|description|parts|questions|solution|answer)\}|\\\\ *+$|^---+$",
    re.MULTILINE,
)
_NOT_PROSE = re.compile(r"<!--.*?(?:-->|\Z)|^```[^\n`]*\n.*?(?:^```|\Z)", re.DOTALL | re.MULTILINE)
_LATEX_COMMENT = re.compile(r"(?<!\\)%.*")
_NO_CONTENT = re.compile(r"\\(?:begin|end)\{\w+\*?\}|\\[a-z]+|\b(?:final )?answer\b", re.IGNORECASE)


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
    """A question named q1 is also question 1, and 1a is also 1(a) and 1.a, up to the closing bracket."""
    if nested := _NESTED.fullmatch(name):
        return rf"{re.escape(name)}|{nested[1]}[.):]?[ _-]?(?:part )?\(?{nested[2]}"
    return "|".join(map(re.escape, {name, re.sub(r"^[qQ](?=\d)", "", name)}))


def answers_in(text: str, names: Sequence[str], is_latex: bool = False) -> dict[str, tuple[str, ...]]:
    """Under a label, the answer is what is boxed, or else what follows `Answer:`, or else everything.

    With no labels, the items of a list go to the questions in order if there are as many, or else the boxes do.
    """
    text = _without_comments(text, is_latex)
    sections: dict[str, list[str]] = {}
    for name, section in [*_sections(text, names)] or _in_order(text, names):
        sections.setdefault(name, []).append(_STRUCTURE.sub("", section).strip())
    return {name: _answers_under(parts) for name, parts in sections.items()}


def has_more(text: str, names: Sequence[str], answers: Iterable[str], is_latex: bool = False) -> bool:
    """Whether anything is written besides labels, markup and these answers."""
    text = _without_comments(text, is_latex) if is_latex else text
    text = _label_pattern(_labels(names)).sub(" ", text)
    for answer in sorted(answers, key=len, reverse=True):
        text = text.replace(answer, " ", 1)
    text = re.sub(r"(?m)^[ \t]*+\w++[ \t]*+=\W*?$", "", text)  # what is left of a = "…"
    return re.search(r"[^\W_]", _NO_CONTENT.sub("", _ITEM.sub("", text))) is not None


def _without_comments(text: str, is_latex: bool) -> str:
    if is_latex:
        return _LATEX_COMMENT.sub("", text).rpartition(r"\begin{document}")[2]
    return _NOT_PROSE.sub("", text)


def _in_order(text: str, names: Sequence[str]) -> Iterable[tuple[str, str]]:
    text = _OUTER_ITEM.sub("\n", text)
    for item in (_ITEM, _ROMAN_ITEM):
        if [re.sub(r"\W", "", mark).lstrip("0") for mark in item.findall(text)] in _numberings(names):
            return zip(names, item.split(text)[2::2], strict=True)
    parts = [] if _ROMAN_ITEM.search(text) else list(_boxes(text))  # numerals may give another order
    return zip(names, parts, strict=True) if len(parts) == len(names) else ()


def _numberings(names: Sequence[str]) -> list[list[str]]:
    """The marks that a whole list may have: none; 1, 2, …; i, ii, …; or 1i, 1ii, 2i for 1a, 1b, 2a."""
    by_number = groupby(names, _number_of)
    nested = [f"{number}{roman}" for number, own in by_number for roman in _ROMAN[: len([*own])]]
    lists = [[""] * len(names), [str(k + 1) for k in range(len(names))], [*_ROMAN[: len(names)]], nested]
    return [marks for marks in lists if len(marks) == len(names)]


def _number_of(name: str) -> str | None:
    """The 1 of 1a."""
    return nested[1] if (nested := _NESTED.fullmatch(name)) else None


def _answers_under(sections: list[str]) -> tuple[str, ...]:
    text = "\n".join(sections)
    found = list(_boxes(text)) or _STATED.findall(text) or sections
    return tuple(dict.fromkeys(filter(None, map(str.strip, found))))


def _labels(names: Sequence[str]) -> list[str]:
    """The names, and the 1 and the a of a name such as 1a."""
    halves = (half for nested in map(_NESTED.fullmatch, names) if nested for half in nested.groups())
    return list(dict.fromkeys([*names, *halves]))


def _label_pattern(labels: Sequence[str]) -> re.Pattern[str]:
    own = "|".join(map(_spellings, sorted(labels, key=len, reverse=True)))
    heading = rf"{_HEADING}({own})\)?[}}\]]?[ \t]*(?:$|(?<=[}}\]]))"
    bracketed, worded = rf"{_WORD}?\(({own})\)(?![\^(])", rf"{_WORD}({own})(?!\w|\.\d)\)?"
    marked = rf"{_OPENING}(?:{bracketed}|{worded}|({own})[*_}}]*(?:[):：]|\.(?!\d)))"
    return re.compile(rf"^(?:{heading}|{marked}{_CLOSING})", re.IGNORECASE | re.MULTILINE)


def _sections(text: str, names: Sequence[str]) -> Iterator[tuple[str, str]]:
    labels = _labels(names)
    found = _label_pattern(labels).finditer(text)
    starts = [(start, name_for(next(filter(None, start.groups())), labels)) for start in found]
    # Beside a clear label such as (a), a line like `A: 0.3` is part of an answer.
    clear = {name for start, name in starts if not start[4]}
    starts = [(start, name) for start, name in starts if name and not (start[4] and name in clear)]
    # So is that line beside a full label such as 1a.
    own = [label for _, label in starts]
    meant, written = zip(starts, _questions(own, names), strict=True), set(own)
    kept = [(start, label, name) for (start, label), name in meant if name == label or name not in written]
    ends = [start.start() for start, _, _ in kept[1:]] + [len(text)]
    labelled = {_number_of(name) for _, _, name in kept if name}
    for (start, label, name), end in zip(kept, ends, strict=False):
        title, _, body = (section := text[start.end() : end]).partition("\n")
        is_titled = start[0].lstrip().startswith("#") and body.strip() and not _BOX.search(title)
        if name:
            yield name, body if is_titled else section
        elif label not in labelled:  # its parts may be (i), (ii), …
            yield from _in_order(section, [own for own in names if _number_of(own) == label])


def _questions(labels: list[str], names: Sequence[str]) -> Iterator[str | None]:
    """The question that each label opens, if any: (a) is 1a while the last number was 1."""
    number = ""
    for label in labels:
        nested = _NESTED.fullmatch(label)
        number = nested[1] if nested else label if label[-1].isdigit() else number
        yield label if label in names else name_for(f"{number}{label}", names) if label.isalpha() else None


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
