"""A problem: a model, its data and the questions asked, as a TOML file has them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Self

from symbayes.core.errors import Place, SymbayesError, expect, located, suggest
from symbayes.derive.data import Draws
from symbayes.derive.model import Model
from symbayes.derive.posterior import Posterior
from symbayes.distributions import conventions as styles
from symbayes.files.toml import TomlFile
from symbayes.working.derivation import Derivation

_SECTIONS = {
    "title": str,
    "statement": str,
    "model": str,
    "data": dict,
    "ask": dict,
    "conventions": dict,
    "loss": dict,
}
_COLUMN_KEYS = ("column", "columns", "sheet")
_QUESTION_KEYS = ("question", "points", "text", "digits", "exact")


@dataclass(frozen=True)
class Question:
    """`text` is the wording that a reader sees, if the question has one."""

    question: str
    points: Decimal = Decimal(1)
    text: str = ""
    place: Place = field(default_factory=Place)
    digits: float | None = None  # that an answer needs; infinity asks for the exact value


@dataclass(frozen=True)
class Problem:
    """`data` and `losses` hold what the file's tables hold; `places` says where each datum stands."""

    model: Model
    data: Mapping[str, Any] = field(default_factory=dict)
    asked: Mapping[str, Question] = field(default_factory=dict)
    title: str = ""
    statement: str = ""
    losses: Mapping[str, Any] = field(default_factory=dict)
    places: Mapping[str, Place] = field(default_factory=dict)
    folder: Path = Path()

    @classmethod
    def load(cls, path: str | Path) -> Self:
        path = Path(expect(path, str | PathLike, "the name of a file"))
        return cls._from_file(TomlFile.load(path), path.parent)

    @classmethod
    def from_toml(cls, text: str, folder: str | Path = ".") -> Self:
        """Data files are looked for in `folder`."""
        return cls._from_file(
            TomlFile(expect(text, str, "TOML text")), Path(expect(folder, str | PathLike, "a folder"))
        )

    @classmethod
    def _from_file(cls, file: TomlFile, folder: Path) -> Self:
        content = {key.lower(): value for key, value in file.content.items()}
        if isinstance(content.get("model"), list) and all(isinstance(line, str) for line in content["model"]):
            content["model"] = "\n".join(content["model"])
        for key, value in content.items():
            if key not in _SECTIONS:
                raise SymbayesError(f"unknown key '{key}'{suggest(key, _SECTIONS)}", file.place(key))
            if not isinstance(value, _SECTIONS[key]):
                raise SymbayesError(
                    f"'{key}' must be {'text in quotes' if _SECTIONS[key] is str else f'a table, written [{key}]'}",
                    file.place(key),
                )
        if "model" not in content:
            table = next(
                (key for key, value in content.items() if isinstance(value, dict) and "model" in value), None
            )
            advice = f"'model' must come before [{table}]" if table else 'it needs a line model = """…"""'
            raise SymbayesError(
                f"this problem has no model: {advice}",
                file.place(table, "model") if table else Place(file.name),
            )
        with located(file.place("conventions")):
            conventions = styles.checked(content.get("conventions", {}))
        model = Model.from_text(content["model"], conventions, file.start_of_text("model"))
        data = content.get("data", {})
        asked = {
            name: _question(raw, file.place("ask", name)) for name, raw in content.get("ask", {}).items()
        }
        places = {name: file.place("data", name) for name in data}
        return cls(
            model,
            data,
            asked,
            content.get("title", ""),
            content.get("statement", "").strip(),
            content.get("loss", {}),
            places,
            folder,
        )

    @cached_property
    def posterior(self) -> Posterior:
        """The model given its data, which can be asked anything."""
        return self.model.observe(
            {name: self._resolved(name, raw) for name, raw in self.data.items()}, self.places
        )

    @property
    def questions(self) -> Mapping[str, Question]:
        """Without `[ask]`, the posterior of each variable that is not observed."""
        unobserved = {variable.name: None for variable in self.posterior.state.unknowns.values()}
        return self.asked or {name: Question(name) for name in unobserved}

    def answer(self, name: str, sequentially: bool = False) -> Derivation:
        if expect(name, str, "the name of a question") not in self.questions:
            raise SymbayesError(f"there is no question '{name}'{suggest(name, self.questions)}")
        question = self.questions[name]
        with located(question.place):
            found = self.posterior.ask(question.question, self.losses, sequentially)
        return found.with_source(replace(found.source, digits=question.digits))

    def solve(self, sequentially: bool = False) -> dict[str, Derivation]:
        """Each question's derivation, by its name. `sequentially` shows posteriors draw by draw."""
        return {name: self.answer(name, sequentially) for name in self.questions}

    def _resolved(self, name: str, raw: Any) -> Any:
        """A column of a file as its draws."""
        source = {key.lower(): value for key, value in raw.items()} if isinstance(raw, Mapping) else {}
        if "file" not in source:
            return raw
        from symbayes.files.tables import read_table

        with located(self.places.get(name, Place())):
            for key in source.keys() - {"file", *_COLUMN_KEYS}:
                raise SymbayesError(f"unknown key '{key}' beside 'file'{suggest(key, _COLUMN_KEYS)}")
            interpreter, wanted = (
                self.model.interpreter(name),
                source.get("columns", source.get("column", name)),
            )
            if not isinstance(source["file"], str) or not all(
                isinstance(c, str) for c in (wanted if isinstance(wanted, list) else [wanted])
            ):
                raise SymbayesError("the file and its column are given by their names, in quotes")
            table = read_table(self.folder / source["file"], str(source.get("sheet", "")) or None)
            if isinstance(wanted, list):
                return [list(row) for row in zip(*map(table.numbers, wanted), strict=True)]
            if not interpreter.labels:
                return (
                    Draws(table.numbers(wanted))
                    if not interpreter.symbol.is_Matrix
                    else table.numbers(wanted)
                )
            cells, labels = table.texts(wanted), {}
            for row, cell in enumerate(cells):
                if cell not in labels:
                    with located(table.place(row, wanted)):
                        labels[cell] = interpreter.value(cell)
            return Draws([labels[cell] for cell in cells])


def _question(raw: Any, place: Place) -> Question:
    fields = (
        {key.lower(): value for key, value in raw.items()} if isinstance(raw, dict) else {"question": raw}
    )
    for key in fields.keys() - set(_QUESTION_KEYS):
        raise SymbayesError(f"unknown key '{key}' in a question{suggest(key, _QUESTION_KEYS)}", place)
    if not isinstance(fields.get("question"), str) or not isinstance(fields.get("text", ""), str):
        raise SymbayesError(
            'a question is text in quotes, such as "E[theta]", or { question = "E[theta]", points = 2 }',
            place,
        )
    points = fields.get("points", 1)
    if type(points) not in (int, Decimal) or not Decimal(points).is_finite() or points < 0:
        raise SymbayesError("points must be a number, zero or more", place)
    digits, is_exact = fields.get("digits"), fields.get("exact", False)
    if type(is_exact) is not bool or not (digits is None or (type(digits) is int and digits > 0)):
        raise SymbayesError("digits must be a whole number, one or more, and exact true or false", place)
    digits = math.inf if is_exact else digits
    return Question(fields["question"], Decimal(points), fields.get("text", ""), place, digits)


def as_problem(problem: Any) -> Problem:
    if not isinstance(problem, Problem | str | Path):
        raise SymbayesError(f"expected a problem or the name of its file, not {type(problem).__name__}")
    return problem if isinstance(problem, Problem) else Problem.load(problem)


def data_files(path: Path) -> list[Path]:
    """The tables that a problem file reads."""
    problem = Problem.load(path)
    sources = (raw.items() for raw in problem.data.values() if isinstance(raw, Mapping))
    return [
        problem.folder / str(value) for source in sources for key, value in source if key.lower() == "file"
    ]
