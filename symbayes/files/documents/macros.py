"""An author's own commands, expanded without moving anything to another line."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from symbayes.core import limits
from symbayes.core.errors import SymbayesError
from symbayes.files.documents.passages import CODE, Passage, blank, read_text

_DEFINITION = re.compile(
    r"""\\(?:(?:re)?newcommand|providecommand|(?P<operator>DeclareMathOperator)|g?def)\*?\s*
    \{?\s*\\(?P<name>[A-Za-z]+)\s*\}?\s*
    (?:\[(?P<count>\d)\]\s*(?:\[(?P<default>[^\]]*)\])?|(?P<marks>(?:\#\d)+))?\s*(?=\{)
    |\\(?P<verb>input|include|usepackage|documentclass)(?:\[[^\]]*\])?\s*\{(?P<file>[^{}\0]+)\}""",
    re.VERBOSE,
)
_COMMAND = re.compile(r"\\([A-Za-z]+|.)")
_BARE_ARGUMENT = re.compile(r"\s*(\\[A-Za-z]+|\S|\Z)")
_BRACE = re.compile(r"\\.|[{}]")
_OPTION = re.compile(r"\s*\[([^\]]*)\]")
_SUFFIXES = {"usepackage": ".sty", "documentclass": ".cls"}
_MOST_EXPANSIONS = 500  # in one formula, which stops a command that calls itself


class Macro(NamedTuple):
    body: str
    arguments: int = 0
    default: str | None = None


def argument(text: str, at: int) -> tuple[str, int]:
    """The LaTeX argument that starts at `at`, and where it ends. One that is never closed is empty."""
    first = _BARE_ARGUMENT.match(text, at)
    assert first
    if first[1] != "{":
        return first[1], first.end()
    depth = 0
    for brace in _BRACE.finditer(text, first.start(1), at + limits.STEP_CHARACTERS):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if not depth:
            return text[first.end() : brace.start()], brace.end()
    return "", first.start(1)


class Macros:
    """The commands defined so far in one document."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.defined: dict[str, Macro] = {}
        self.included: set[Path] = set()

    def learn(self, text: str) -> str:
        """Takes in the definitions of `text`, and gives it back without them."""
        pieces, at = [], 0
        while match := _DEFINITION.search(text, at):
            end = self._include(match) if match["file"] else self._define(match)
            pieces += [text[at : match.start()], blank(text[match.start() : end])]
            at = end
        return "".join(pieces) + text[at:]

    def _define(self, match: re.Match[str]) -> int:
        body, end = argument(match.string, match.end())
        count = int(match["count"] or len(match["marks"] or "") // 2)
        macro = Macro(rf"\operatorname{{{body}}}" if match["operator"] else body, count, match["default"])
        is_changed = self.defined.get(match["name"], macro) != macro
        self.defined[match["name"]] = Macro(CODE) if is_changed else macro
        return end

    def _include(self, match: re.Match[str]) -> int:
        """Learns from an included file, but only from inside the document's folder, and only once."""
        suffix = _SUFFIXES.get(match["verb"], ".tex")
        with suppress(SymbayesError, OSError, RuntimeError):
            file = (self.folder / (match["file"].strip().removesuffix(suffix) + suffix)).resolve()
            if file.is_relative_to(self.folder) and file.is_file() and file not in self.included:
                self.included.add(file)
                self.learn(Passage(file, None, read_text(file)).text)
        return match.end()

    def expand(self, text: str) -> str:
        at = expansions = 0
        while self.defined and (match := _COMMAND.search(text, at)):
            at = match.end()
            if macro := self.defined.get(match[1]):
                body, end = _applied(macro, text, at)
                expansions += 1
                if expansions > _MOST_EXPANSIONS or len(body) > limits.STEP_CHARACTERS:
                    body = CODE
                at = match.start()
                text = text[:at] + body + "\n" * text.count("\n", at, end) + text[end:]
        return text


def _applied(macro: Macro, text: str, at: int) -> tuple[str, int]:
    values = []
    if macro.default is not None:
        option = _OPTION.match(text, at)
        values.append(option[1] if option else macro.default)
        at = option.end() if option else at
    while len(values) < macro.arguments:
        value, at = argument(text, at)
        values.append(value)
    by_number = {f"#{number}": value for number, value in enumerate(values, 1)}
    body = re.sub(r"#\d", lambda mark: f" {by_number.get(mark[0], CODE)} ", macro.body)
    return f" {' '.join(body.split())} ", at
