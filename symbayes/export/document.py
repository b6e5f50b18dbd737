"""What every command produces, before any format is chosen."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from symbayes.working.derivation import Derivation
from symbayes.working.steps import Step, Words


class Section(NamedTuple):
    title: Words
    steps: Sequence[Step]


@dataclass(frozen=True)
class Part:
    """One answer. `before` and `after` go round its working; `extra` goes into JSON as it is."""

    derivation: Derivation
    before: Sequence[Step] = ()
    after: Sequence[Step] = ()
    extra: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Document:
    """`parts` are keyed by name. With `lettered`, headings carry the names, and later parts cite earlier ones."""

    title: str
    preamble: Sequence[Step]
    parts: Mapping[str, Part]
    lettered: bool = True

    def sections(self) -> Iterator[Section]:
        shown: dict[Any, str] = {}
        for name, part in self.parts.items():
            title = part.derivation.title
            steps = part.derivation.steps_after(shown if self.lettered else {}, name)
            yield Section(
                (f"({name}) ", *title) if self.lettered else title, [*part.before, *steps, *part.after]
            )
