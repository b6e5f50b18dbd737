"""TOML with exact decimals, the line of each key, and help with the backslashes of LaTeX."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from symbayes.core import limits
from symbayes.core.errors import LimitError, Place, SymbayesError, located
from symbayes.notation.alphabet import ACCENT_COMMANDS, FONTS, LAYOUT, SIGNS, TEXTS, WORDS

_ESCAPES = {"b": "\b", "t": "\t", "n": "\n", "f": "\f", "r": "\r"}
_COMMANDS = {*FONTS, *TEXTS, *LAYOUT, *WORDS, *ACCENT_COMMANDS, "begin", *(sign[1:] for sign in SIGNS)}
_KEYS = re.compile(r"[\s\[]*+([^=\]#]{1,200}+)[=\]]")  # at the start of a line, perhaps dotted and quoted
_LITERAL = "LaTeX needs single quotes ('…' or '''…'''), in which a backslash is a backslash"


class TomlFile:
    def __init__(self, text: str, name: str | None = None) -> None:
        self.text, self.name = text.removeprefix("\ufeff"), name
        _check_size(len(text), "this problem")
        self.lines = re.split(r"\r?\n", self.text)  # as TOML counts them
        with located(Place(name)), limits.time_limit():
            self.content = self._parsed()
            self._refuse_eaten_commands()

    def _parsed(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self.text, parse_float=Decimal)
        except SymbayesError:
            raise
        except tomllib.TOMLDecodeError as error:
            raise self._explained(str(error)) from None
        except (RecursionError, ValueError, ArithmeticError):
            raise LimitError(
                "this file is nested too deeply, or has too long a number; put a long one in quotes",
            ) from None

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with located(Place(str(path))):
                _check_size(path.stat().st_size, "this file")
            return cls(path.read_text(encoding="utf-8-sig"), str(path))
        except OSError as error:
            raise SymbayesError(f"cannot read {path}: {error.strerror}") from None
        except UnicodeDecodeError:
            raise SymbayesError(f"{path} is not UTF-8 text; save it as UTF-8") from None

    @cached_property
    def _lines_by_key(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for index, line in enumerate(self.lines):
            for key in match[1].split(".") if (match := _KEYS.match(line)) else ():
                found[key.strip(" \t\"'")].append(index)
        return found

    def place(self, *keys: str | None) -> Place:
        """The line of a key, found within the tables before it. The first key may be in any case."""
        first, *inner = (key or "" for key in keys)
        spellings = (first, first.title(), first.upper())
        found = min((index for key in spellings for index in self._lines_by_key.get(key, ())), default=0)
        for key in inner:
            found = next((index for index in self._lines_by_key.get(key, ()) if index >= found), found)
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
        elif text and text.lstrip().startswith("```"):
            cause += "; remove the ``` lines around the problem"
        elif text and (space := re.search(r"[^\S \t]", text)):
            cause += (
                f"; replace the {unicodedata.name(space[0], 'control character').lower()} with a plain space"
            )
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


def _check_size(size: int, what: str) -> None:
    limits.at_most(size, limits.PROBLEM_BYTES, what + " is larger than {} bytes; put the data in a table")


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
