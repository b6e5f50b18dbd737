"""A result together with the steps that led to it."""

from collections.abc import Callable, Iterable
from contextvars import copy_context
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

from symbayes.core import limits
from symbayes.notation.display import Filled
from symbayes.working import markdown, tex, text
from symbayes.working.digits import law_in_decimals
from symbayes.working.provisos import proviso
from symbayes.working.steps import Line, Step, Words, note

CONCLUSION = "conclusion"  # the rule of the step that later parts may cite
_LONGEST_CITED = 160  # characters of a law that later parts repeat exactly


def _cited(conclusion: Step, part: str) -> Step:
    law = conclusion.right if isinstance(conclusion, Line) else None
    law = law.args[0] if isinstance(law, Filled) else law
    is_long = hasattr(law, "notation") and len(text.sentence((law,))) > _LONGEST_CITED
    if is_long and (rounded := law_in_decimals(law)):
        return replace(conclusion, right=rounded, reason=(f"from ({part}), rounded",))
    return replace(conclusion, reason=(f"from ({part})",))


class Derivation:
    """`result` is exact. `steps` is the working, which is written out the first time it is read.

    `conditions` are what the result assumes of symbolic constants, such as a > 1. `uses` are the
    derivations that this one builds on.
    """

    source: Any = None  # what was asked of which model, so that it can be recomputed or asked again

    def __init__(
        self,
        title: Words,
        result: Any,
        working: Callable[[], Iterable[Step]],
        conditions: Iterable[Any] = (),
        uses: Iterable["Derivation"] = (),
    ) -> None:
        self.title, self.result, self.conditions, self.uses = title, result, tuple(conditions), tuple(uses)
        self._working, self._context = working, copy_context()  # the facts and conventions in force

    @cached_property
    def own_steps(self) -> tuple[Step, ...]:
        """The working, without that of `uses`."""

        def write() -> tuple[Step, ...]:
            with limits.time_limit():
                return tuple(self._working())

        return (*self._context.copy().run(write), *([proviso(self.conditions)] if self.conditions else []))

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        return tuple(self.steps_after({}))

    def steps_after(self, shown: dict[Any, str], part: str = "") -> list[Step]:
        """The working, citing what `shown` says that earlier parts derived, and adding to it what `part` does."""
        if steps := self._new_steps(shown, part):
            return steps
        starts = [k for k, step in enumerate(self.own_steps) if getattr(step, "left", None) is not None]
        recalled = note("recalled", "This was found in ({}).", shown[self._working])
        return [recalled, *self.own_steps[max(starts, default=0) :]] if self.own_steps else []

    def _new_steps(self, shown: dict[Any, str], part: str) -> list[Step]:
        key = self._working
        if key in shown:
            conclusion = next((step for step in reversed(self.own_steps) if step.rule == CONCLUSION), None)
            is_at_hand, shown[key, part] = shown[key] == part or (key, part) in shown, part
            return [_cited(conclusion, shown[key])] if conclusion and not is_at_hand else []
        shown[key] = part
        return [*(step for used in self.uses for step in used._new_steps(shown, part)), *self.own_steps]

    def with_result(self, result: Any) -> Self:
        """The same working, for the result in another form."""
        return self._twin(result=result)

    def with_source(self, source: Any) -> Self:
        return self._twin(source=source)

    def with_title(self, *title: Any) -> Self:
        return self._twin(title=title)

    def _twin(self, **changes: Any) -> Self:
        twin = copy(self)
        vars(twin).update(changes)
        return twin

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
