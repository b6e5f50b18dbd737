"""A result together with the steps that led to it."""

from collections.abc import Callable, Iterable
from contextvars import copy_context
from functools import cached_property
from typing import Any

from symbayes.core import limits
from symbayes.working import markdown, tex, text
from symbayes.working.steps import Note, Step, Words, listed


class Derivation:
    """`result` is exact. `steps` is the working, which is written out the first time it is read.

    `conditions` are what the result assumes of symbolic constants, such as a > 1.
    """

    def __init__(
        self, title: Words, result: Any, working: Callable[[], Iterable[Step]], conditions: Iterable[Any] = ()
    ) -> None:
        self.title, self.result, self.conditions = title, result, tuple(conditions)
        self._working, self._context = working, copy_context()  # the facts and conventions in force

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        def write() -> tuple[Step, ...]:
            with limits.time_limit():
                return tuple(self._working())

        proviso = Note("conditions", ("This holds provided that ", *listed(self.conditions), "."))
        return (*self._context.copy().run(write), *[proviso] * bool(self.conditions))

    def text(self) -> str:
        return text.section(self.title, self.steps)

    def markdown(self) -> str:
        return markdown.section(self.title, self.steps)

    def latex(self) -> str:
        return tex.section(self.title, self.steps)

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"<Derivation {text.sentence(self.title)}: {text.sentence((self.result,))}>"

    def _repr_markdown_(self) -> str:
        return self.markdown()
