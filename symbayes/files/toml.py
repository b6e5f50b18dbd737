"""TOML with exact decimals, the line of each key, and help with the backslashes of LaTeX."""

import re
import tomllib
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any, Self

from symbayes.core import limits
from symbayes.core.errors import LimitError, Place, SymbayesError
from symbayes.notation.alphabet import ACCENT_COMMANDS, FONTS, LAYOUT, SIGNS, TEXTS, WORDS

_ESCAPES = {"b": "\b", "t": "\t", "n": "\n", "f": "\f", "r": "\r"}
_COMMANDS = {*FONTS, *TEXTS, *LAYOUT, *WORDS, *ACCENT_COMMANDS, "begin", *(sign[1:] for sign in SIGNS)}
_LITERAL = "LaTeX needs single quotes ('…' or '''…'''), in which a backslash is a backslash"


class TomlFile:
    def __init__(self, text: str, name: str | None = None) -> None:
        self.text, self.name = text.removeprefix("\ufeff"), name
        self.lines = self.text.splitlines()
        try:
            self.content: dict[str, Any] = tomllib.loads(self.text, parse_float=Decimal)
        except tomllib.TOMLDecodeError as error:
            raise self._explained(str(error)) from None
        except (RecursionError, ValueError, ArithmeticError):
            raise LimitError(
                "this file is nested too deeply, or has too long a number; put a long one in quotes",
                Place(name),
            ) from None
        self._refuse_eaten_commands()

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            limits.at_most(
                path.stat().st_size,
                limits.PROBLEM_BYTES,
                f"{path} is larger than {{}} bytes; put the data in a table",
            )
            return cls(path.read_text(encoding="utf-8-sig"), str(path))
        except OSError as error:
            raise SymbayesError(f"cannot read {path}: {error.strerror}") from None
        except UnicodeDecodeError:
            raise SymbayesError(f"{path} is not UTF-8 text; save it as UTF-8") from None

    def place(self, *keys: str | None) -> Place:
        """The line of a key, found within the tables before it."""
        found = 0
        for key in keys:
            pattern = re.compile(
                rf"""\s*(\[+\s*)?(\S+\.)?["']?{re.escape(key or "")}["']?\s*[=\].]""",
                re.IGNORECASE if key == keys[0] else 0,
            )
            found = next((i for i in range(found, len(self.lines)) if pattern.match(self.lines[i])), found)
        return Place(self.name, found + 1)

    def start_of_text(self, key: str) -> Place:
        """Where the first line of a string stands: TOML drops a newline that follows the opening quotes."""
        line = self.place(key).line or 1
        return Place(
            self.name, line + self.lines[line - 1].rstrip().endswith(('= """', "= '''", '="""', "='''", "["))
        )

    def _explained(self, message: str) -> SymbayesError:
        match = re.search(r" \(at (?:line (\d+), column (\d+)|end of document)\)", message)
        cause, line = (
            message[: match.start()] if match else message,
            int(match[1]) if match and match[1] else None,
        )
        text = self.lines[line - 1] if line and line <= len(self.lines) else None
        if "\\" in (text or "") and ("'\\'" in cause or "hex" in cause):
            cause += f"; {_LITERAL}"
        elif text and re.search(r"[“”‘’]", text):
            cause += '; use straight quotes (")'
        elif text and "=" in text and cause.startswith(("Invalid value", "Expected newline", "Unclosed")):
            cause += '; words, fractions and formulas go in quotes, as in "13/2", and decimals take a point'
        column = int(match[2]) - 1 if match and match[2] else None
        return SymbayesError(
            f"this is not valid TOML: {cause[0].lower()}{cause[1:]}",
            Place(self.name, line, text=text, column=column),
        )

    def _refuse_eaten_commands(self) -> None:
        """In double quotes, `\\theta` is a tab and `heta`."""
        if "\\" not in self.text:
            return
        strings = "\0".join(_strings(self.content))
        for number, line in enumerate(self.lines, 1):
            for match in re.finditer(r"(?<!\\)\\([a-z]+)", line):
                command = match[1]
                eaten = _ESCAPES.get(command[0], "\0\0") + command[1:]
                if (
                    command in _COMMANDS
                    and eaten in strings
                    and (command[0] != "n" or match[0] not in strings)
                ):
                    cause = f"in double quotes, TOML reads \\{command[0]} as a control character; {_LITERAL}"
                    raise SymbayesError(cause, Place(self.name, number, text=line, column=match.start()))


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
