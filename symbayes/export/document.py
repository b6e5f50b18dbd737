"""What every command produces, before any format is chosen."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from symbayes.notation.prose import prose
from symbayes.working.derivation import Derivation
from symbayes.working.steps import Picture, Step, Words


class Section(NamedTuple):
    """`depth` is 0 for the title of a collection, 1 for that of a document, and 2 for a part."""

    title: Words
    steps: Sequence[Step]
    depth: int = 2


@dataclass(frozen=True)
class Part:
    """One answer. `before` and `after` go round its working; `extra` goes into JSON as it is."""

    derivation: Derivation
    before: Sequence[Step] = ()
    after: Sequence[Step] = ()
    extra: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Document:
    """`parts` are answers by name, and `sections` hold no answer. `chapters` make it a collection.

    With `lettered`, headings carry the names, and later parts cite earlier ones.
    """

    title: str
    preamble: Sequence[Step] = ()
    parts: Mapping[str, Part] = field(default_factory=dict)
    lettered: bool = True
    sections: Sequence[Section] = ()
    picture: Picture | None = None
    chapters: Sequence["Document"] = ()

    def outline(self) -> Iterator[Section]:
        yield Section(prose(self.title), self.preamble, 0 if self.chapters else 1)
        shown: dict[Any, str] = {}
        for name, part in self.parts.items():
            title = part.derivation.title
            steps = part.derivation.steps_after(shown if self.lettered else {}, name)
            yield Section(
                (f"({name}) ", *title) if self.lettered else title, [*part.before, *steps, *part.after]
            )
        yield from self.sections
        if self.picture:
            yield Section((), [self.picture])
        for chapter in self.chapters:
            yield from chapter.outline()
