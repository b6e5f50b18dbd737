"""A class's answers, from a table or a folder. A fault in one submission stays with that submission."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any

from symbayes.core import limits
from symbayes.core.errors import SymbayesError
from symbayes.files import labelled
from symbayes.files.toml import TomlFile

TABLES = (".csv", ".tsv", ".xlsx", ".xlsm")
DOCUMENTS = (".md", ".markdown", ".rmd", ".qmd", ".tex", ".ipynb")
_FILES = (*DOCUMENTS, ".toml", ".txt")
_ABOUT = ("student", "name", "id", "email", "date")  # keys that are no questions
_DEFINES = re.compile(r"\\(?:(?:re)?newcommand|def|DeclareMathOperator)\b")
_JUNK = re.compile(
    r"[.~].*|__MACOSX|Thumbs\.db|desktop\.ini|.*~"
)  # hidden, or left by an editor or an archiver

Answers = dict[str, tuple[str, ...]]  # by question; a file may hold several for one


@dataclass(frozen=True)
class Submission:
    """`origin` is its row or its file. `fault` says what may have kept an answer from being read."""

    student: str
    origin: str
    answers: Answers = field(default_factory=dict)
    fault: str = ""
    files: tuple[Path, ...] = ()
    is_named: bool = True


def read_submissions(path: Path, questions: Mapping[str, tuple[str, ...]]) -> list[Submission]:
    """`questions` has each name with the wordings that a form may have used for its column."""
    if not path.exists():
        raise SymbayesError(f"cannot read {path}: there is no such file or folder")
    if path.is_file() and path.suffix.lower() in TABLES:
        from symbayes.files.responses import read_responses

        if not (rows := list(read_responses(path, questions))):
            raise SymbayesError(f"{path} has a header but no rows")
        return [
            Submission(name or line, line, answers, fault, is_named=bool(name))
            for name, line, answers, fault in rows
        ]
    if path.is_file() and path.suffix.lower() not in _FILES:
        raise SymbayesError(f"{path} is no table or submission; use one of {', '.join(TABLES + _FILES)}")
    entries = _visible(path) if path.is_dir() else [path.resolve()]
    if not entries:
        raise SymbayesError(f"the folder {path} holds no submissions")
    readable = {entry.stem for entry in entries if entry.suffix.lower() in _FILES}
    by_products = {
        entry for entry in entries if entry.stem in readable and entry.suffix.lower() not in _FILES
    }
    return [
        read_submission(entry, list(questions))
        for entry in entries
        if entry.is_dir() or entry not in by_products
    ]


def _visible(folder: Path) -> list[Path]:
    try:
        return sorted(entry for entry in folder.iterdir() if not _JUNK.fullmatch(entry.name))
    except OSError as error:
        raise SymbayesError(f"cannot read {folder}: {error.strerror}") from None


def _files_under(entry: Path, depth: int = 3) -> list[Path]:
    """Links are not followed, since one could lead to the key."""
    if entry.is_symlink() or not entry.is_dir():
        return [entry] if entry.is_file() and not entry.is_symlink() else []
    return [file for inner in _visible(entry) for file in _files_under(inner, depth - 1)] if depth else []


def read_submission(entry: Path, names: list[str]) -> Submission:
    """One file, or a folder of them."""
    student = entry.name if entry.is_dir() else entry.stem
    try:
        everything = _files_under(entry)
    except SymbayesError as error:
        return Submission(student, entry.name, fault=error.cause)
    files = [file for file in everything if file.suffix.lower() in _FILES]
    stems = {file.stem for file in files}
    has_more = any(file.stem not in stems for file in everything)
    faults = [] if files else [f"it has no file of a kind that can be read ({', '.join(_FILES)})"]
    answers: Answers = {}
    for file in files:
        try:
            found, fault, unused = _answers_in(file, names)
        except (SymbayesError, OSError, UnicodeDecodeError) as error:
            found, fault, unused = {}, _cause(error), False
        has_more |= unused
        answers |= {name: tuple(dict.fromkeys(answers.get(name, ()) + own)) for name, own in found.items()}
        faults += [f"{file.name}: {fault}"] * bool(fault)
    if not answers and not faults and any(file.stat().st_size > 2 for file in files):
        faults.append("no labelled or boxed answer was found")
    if has_more and not faults and (missing := [name for name in names if not answers.get(name)]):
        faults.append(f"no answer to {', '.join(missing)} was found, but some content belongs to no question")
    return Submission(student, entry.name, answers, "; ".join(faults), tuple(files))


def _cause(error: Exception) -> str:
    if isinstance(error, UnicodeDecodeError):
        return "this is not UTF-8 text"
    return getattr(error, "cause", None) or getattr(error, "strerror", None) or str(error)


def _answers_in(file: Path, names: list[str]) -> tuple[Answers, str, bool]:
    """Its answers, its fault, and whether it holds anything else."""
    limits.at_most(file.stat().st_size, limits.DOCUMENT_BYTES, "the file is larger than {} bytes")
    text, suffix = file.read_text(encoding="utf-8-sig"), file.suffix.lower()
    if suffix == ".toml":
        return *_from_toml(text, names), False
    if suffix == ".ipynb":
        prose, code = _notebook(text)
        found = labelled.assigned(code, names, literals_only=True) | labelled.answers_in(prose, names)
        text = f"{prose}\n{code}"
    else:
        text = _expanded(file, text) if suffix == ".tex" and _DEFINES.search(text) else text
        found = labelled.answers_in(text, names, is_latex=suffix == ".tex")
        found = found or (labelled.assigned(text, names) if suffix == ".txt" else {})
    return found, "", labelled.has_more(text, names, chain(*found.values()), is_latex=suffix == ".tex")


def _expanded(file: Path, text: str) -> str:
    from symbayes.files.documents.macros import Macros
    from symbayes.files.documents.passages import Passage

    return Macros(file).expanded(Passage(file, None, text))


def _from_toml(text: str, names: list[str]) -> tuple[Answers, str]:
    """Students write `a = 7/12` and "\\frac…", so a file that is no TOML is read line by line."""
    try:
        content = TomlFile(text).content
    except SymbayesError as error:
        return labelled.assigned(text, names), f"it was read line by line, because {error.cause}"
    for key in [key for key in content if key.lower() == "answers" and isinstance(content[key], dict)]:
        content |= content.pop(key)
    for key in [
        key for key in content if isinstance(content[key], dict) and not labelled.name_for(key, names)
    ]:
        parts = {f"{key}{part}": value for part, value in content[key].items()}  # a under [1] is 1a
        if any(labelled.name_for(part, names) for part in parts):
            content = {other: value for other, value in content.items() if other != key} | parts
    found = {
        name: (_spelt(value),) for key, value in content.items() if (name := labelled.name_for(key, names))
    }
    unknown = [key for key in content if not labelled.name_for(key, names) and key.lower() not in _ABOUT]
    return found, f"there is no question '{unknown[0]}'" if unknown else ""


def _spelt(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_spelt, value))}]"
    if isinstance(value, dict):
        return ", ".join(f"{label}: {_spelt(item)}" for label, item in value.items())
    return str(Decimal(value) if type(value) is int else value)


def _notebook(text: str) -> tuple[str, str]:
    """Its Markdown cells and its code cells."""
    try:
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(text)["cells"]]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise SymbayesError("this is not a Jupyter notebook") from None

    def of_kind(wanted: str) -> Iterator[str]:
        return (source for kind, source in cells if kind == wanted)

    return "\n\n".join(of_kind("markdown")), "\n".join(of_kind("code"))
