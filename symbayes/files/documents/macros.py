"""An author's own commands, expanded without moving anything to another line."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from symbayes.core import limits
from symbayes.files.documents.asides import CODE, blank
from symbayes.files.documents.passages import Passage, Unread, passages

_COMMAND = re.compile(r"\\(?:(?:begin|end)\{\w+\}|[A-Za-z]+|.)")
_NAME = r"\*?\s*+\{?\s*+(?P<name>\\[A-Za-z]++)\s*+\}?\s*+"
_COUNT = r"(?:\[(?P<count>\d)\]\s*+(?:\[(?P<default>[^][]*)\])?|(?P<marks>(?:#\d)+|\{[m ]*\}(?=\s*\{)))?\s*+"
_DEFINITION = re.compile(_NAME + _COUNT + r"(?=\{)")
_ENVIRONMENT = re.compile(r"\s*\{(?P<name>\w+)\}\s*(?=\{)")
_ALIAS = re.compile(r"\s*(?P<name>\\[A-Za-z]++)[\s=]*(?P<body>\\[A-Za-z]+)")
_FILE = re.compile(r"(?:\[[^][]*\])?\s*\{([^{}\0]+)\}")
_BARE_ARGUMENT = re.compile(r"\s*(\\[A-Za-z]+|\S|\Z)")
_BRACE = re.compile(r"\\.|[{}]")
_OPTION = re.compile(r"\s*\[([^][]*)\]")

_DEFINERS = {
    *(r"\newcommand", r"\renewcommand", r"\providecommand", r"\def", r"\gdef", r"\NewDocumentCommand"),
    *(r"\DeclareMathOperator", r"\DeclarePairedDelimiter"),
}
_INCLUDERS = {
    **dict.fromkeys([r"\input", r"\include", r"\subfile"], ".tex"),
    r"\usepackage": ".sty",
    r"\documentclass": ".cls",
}
# Authors redefine these for their looks alone.
_RESTYLED = re.compile(r"\\(?:left|right|[dt]?frac|sqrt|item|(?:sub)*section|chapter|paragraph|begin|end)")
_DEEPEST = 12  # commands within commands, which stops one that calls itself
_GROWTH = 10  # times its own length that a text may gain, besides `limits.STEP_CHARACTERS` for a short one
_LEAST_GAIN = 20  # characters that are charged for an expansion that gives none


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
    """The commands defined so far in one document, and the expanded text of the files that it `included`."""

    def __init__(self, file: Path) -> None:
        self.folder = file.parent
        self.defined: dict[str, Macro] = {}
        self.included: list[tuple[Passage, str]] = []
        self.unread: list[Unread] = []
        self._seen = {file.resolve()}
        self._allowance = limits.STEP_CHARACTERS

    def expanded(self, passage: Passage) -> str:
        self._allowance += _GROWTH * len(passage.source)
        return self._expanded(passage.prose, 0)

    def _expanded(self, text: str, depth: int) -> str:
        pieces, at, done = [], 0, 0
        while command := _COMMAND.search(text, at):
            name, at = command[0], command.end()
            if name in self.defined:
                new, at = self._applied(self.defined[name], text, at, depth)
            elif end := self._learnt(name, text, at):
                new, at = blank(text[command.start() : end]), end
            else:
                continue
            pieces += [text[done : command.start()], new]
            done = at
        return "".join(pieces) + text[done:]

    def _applied(self, macro: Macro, text: str, start: int, depth: int) -> tuple[str, int]:
        """A command's meaning, with as many line breaks as its arguments had, and where those end."""
        values, end = _arguments(macro, text, start)
        body = re.sub(r"#(\d)", lambda mark: f" {values.get(int(mark[1]), CODE)} ", macro.body)
        self._allowance -= len(body) + _LEAST_GAIN
        body = CODE if self._allowance < 0 or depth == _DEEPEST else self._expanded(body, depth + 1)
        breaks = text.count("\n", start, end)
        if body.count("\n") > breaks:
            body = body.replace("\n", " ")
        return f" {body} " + "\n" * (breaks - body.count("\n")), end

    def _learnt(self, command: str, text: str, at: int) -> int | None:
        """Where a definition or an inclusion ends, once it is taken in; None for any other command."""
        if command in _DEFINERS and (match := _DEFINITION.match(text, at)):
            macro, end = _defined(command, match)
            if not (command == r"\providecommand" and match["name"] in self.defined):
                self._define(match["name"], macro)
            return end
        if command == r"\let" and (match := _ALIAS.match(text, at)):
            self._define(match["name"], Macro(match["body"]))
            return match.end()
        if command == r"\newenvironment" and (match := _ENVIRONMENT.match(text, at)):
            opening, middle = argument(text, match.end())
            closing, end = argument(text, middle)
            if re.fullmatch(r"\s*(?:\\\]|\$\$|\\end\{(?:equation|align|eqnarray)\*?\})\s*", closing):
                self._define(rf"\begin{{{match['name']}}}", Macro(opening))
                self._define(rf"\end{{{match['name']}}}", Macro(closing))
            return end
        if command in _INCLUDERS and (match := _FILE.match(text, at)):
            self._include(match[1].strip(), _INCLUDERS[command])
            return match.end()
        return None

    def _define(self, name: str, macro: Macro) -> None:
        body = " ".join(macro.body.split())
        if not _RESTYLED.fullmatch(name):
            is_alias = not macro.arguments and body in self.defined
            self.defined[name] = self.defined[body] if is_alias else macro._replace(body=body)

    def _include(self, name: str, suffix: str) -> None:
        """Reads a file only from inside the document's folder, and only once."""
        file = self.folder / (name.removesuffix(suffix) + suffix)
        with suppress(ValueError, OSError, RuntimeError):
            real = file.resolve()
            if real.is_relative_to(self.folder.resolve()) and real.is_file() and real not in self._seen:
                self._seen.add(real)
                if isinstance(found := passages(file), Unread):
                    self.unread += [found] * (suffix == ".tex")
                    return
                text = self.expanded(found[0])
                self.included += [(found[0], text)] * (suffix == ".tex")


def _defined(command: str, match: re.Match[str]) -> tuple[Macro, int]:
    body, end = argument(match.string, match.end())
    if command == r"\DeclareMathOperator":
        return Macro(rf"\operatorname{{{body}}}"), end
    if command == r"\DeclarePairedDelimiter":
        closer, end = argument(match.string, end)
        return Macro(f"{body} #1 {closer}", 1), end
    count = int(match["count"] or len(re.findall("[#m]", match["marks"] or "")))
    return Macro(body, count, match["default"]), end


def _arguments(macro: Macro, text: str, at: int) -> tuple[dict[int, str], int]:
    """By their numbers. Those that the text ends without are left out."""
    values = []
    if macro.arguments and text.startswith("*{", at):
        at += 1
    if macro.default is not None:
        option = _OPTION.match(text, at)
        values.append(option[1] if option else macro.default)
        at = option.end() if option else at
    while len(values) < macro.arguments and at < len(text):
        value, at = argument(text, at)
        values.append(value)
    return dict(enumerate(values, 1)), at
