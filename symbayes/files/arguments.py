"""A problem from the arguments of a command: a file's name, or model lines and data."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from symbayes.core.errors import Place, SymbayesError, located
from symbayes.derive.model import Model
from symbayes.files.problem import Problem, Question
from symbayes.files.toml import TomlFile
from symbayes.notation.parser import parse
from symbayes.notation.tree import Group

_RELATION = re.compile(r"\s*(=|(?=[<>≤≥]))\s*")  # a bound such as "> 5" stays with its value
_DRAW = re.compile(r"[~∼～]|\\sim\b|:=")


def conventions_from(options: Sequence[str]) -> dict[str, str]:
    return {
        topic.strip(): choice.strip() for topic, _, choice in (option.partition("=") for option in options)
    }


def model_from(lines: Sequence[str], conventions: Mapping[str, str]) -> Model:
    """An error's line is the number of its argument."""
    return Model.from_text("\n".join(lines), conventions)


def problems_from(
    arguments: Sequence[str], questions: Sequence[str], conventions: Sequence[str]
) -> list[Problem]:
    are_files = all(argument.lower().endswith(".toml") for argument in arguments)
    if are_files or (len(arguments) == 1 and not _DRAW.search(arguments[0])):
        if conventions:
            raise SymbayesError("a problem file states its own conventions, under [conventions]")
        problems = [Problem.load(Path(argument)) for argument in arguments]
    else:
        problems = [_from_lines(arguments, conventions_from(conventions))]
    names = [ascii_lowercase[i] if len(questions) <= 26 else str(i + 1) for i in range(len(questions))]
    asked = {
        name: Question(text, place=Place(part=f"question ({name})"))
        for name, text in zip(names, questions, strict=True)
    }
    return [replace(problem, asked=asked) if asked else problem for problem in problems]


def _from_lines(arguments: Sequence[str], conventions: Mapping[str, str]) -> Problem:
    """`~` makes a model line and `:=` a definition; anything else is data."""
    data, places = {}, {}
    for number, argument in enumerate(arguments, 1):
        if not _DRAW.search(argument):
            place = Place(line=number, text=argument)
            name, sign, value, *_ = *_RELATION.split(argument.strip(), maxsplit=1), "", ""
            if not value:
                raise SymbayesError(
                    "expected a model line 'x ~ …' or data 'x = …'; problem files cannot be mixed with these",
                    place,
                )
            if name in data:
                raise SymbayesError(
                    f"the data for {name} are given twice; list the draws, as in {name} = [1, 2]", place
                )
            with located(place):
                data[name], places[name] = _datum(value) if sign else value, place
    lines = [argument if _DRAW.search(argument) else "" for argument in arguments]
    return Problem(model_from(lines, conventions), data, places=places)


def _datum(text: str) -> Any:
    """As TOML if it is that, and else as mathematics, so that `[red, blue]` and `13/2` need no quotes."""
    try:
        return TomlFile(f"value = {text}").content["value"]
    except SymbayesError:
        if text.startswith("{"):
            return TomlFile(
                "value = " + re.sub(r"""(=\s*)([^\s{}\[\]"',][^{}"',]*)""", r'\1"\2"', text)
            ).content["value"]
    return _items(parse(text)) if text.startswith("[") or ", " in text else text


def _items(node: Any) -> Any:
    return (
        [_items(item) for item in node.items]
        if isinstance(node, Group) and node.bracket in ("[", "")
        else node.span.text.strip("\"'")
    )
