"""A sum over the sample, which may be written Σxᵢ, x₁ + … + xₙ or n x̄."""

from typing import TYPE_CHECKING, Any

import sympy as sp

from symbayes.check.reading.vocabulary import Vocabulary
from symbayes.notation.reader import name_key
from symbayes.notation.tree import Accumulation, Name, Node, Omission, names_in

if TYPE_CHECKING:
    from symbayes.check.reading.reader import AnswerReader


def ends(node: Accumulation, reader: "AnswerReader") -> tuple[Any, Any] | None:
    """The limits of a bare Σxᵢ: those in the key, and in a key itself 1 and n."""
    if reader.vocabulary.is_open and any(name.text.endswith("_i") for name in names_in(node)):
        return sp.S.One, reader.scalar(Name(node.span, "n"))
    return reader.vocabulary.sample


def total(node: Accumulation, limits: tuple[Any, Any], reader: "AnswerReader") -> Any:
    index = sp.Symbol(node.variable.text if node.variable else "i", integer=True)
    kind = sp.Sum if node.operator == "sum" else sp.Product
    with reader.binding(index.name, index):
        return by_its_mean(kind(reader.scalar(node.body), (index, *limits)), reader.vocabulary)


def by_its_mean(value: Any, vocabulary: Vocabulary) -> Any:
    """Σxᵢ is n x̄, where the key has x̄ as a symbol."""
    if isinstance(value, sp.Sum) and isinstance(value.function, sp.Indexed):
        mean = vocabulary.symbols.get(f"{value.function.base}bar")
        index, low, high = value.limits[0]
        if (
            isinstance(mean, sp.Symbol)
            and value.function.indices == (index,)
            and (low, high) == vocabulary.sample
        ):
            return mean * high
    return value


def with_dots(terms: tuple[Node, ...], reader: "AnswerReader") -> Any | None:
    """`a + x₁ + x₂ + … + xₙ`"""
    gap = next(index for index, term in enumerate(terms) if isinstance(term, Omission))
    texts = [name_key(term.text) if isinstance(term, Name) else "" for term in terms]
    stem, _, size = "".join(texts[gap + 1 : gap + 2]).partition("_")
    if not size or f"{stem}1" not in texts[:gap]:
        return None
    first, index = texts.index(f"{stem}1"), sp.Symbol("i", integer=True)
    if texts[first:gap] != [f"{stem}{count + 1}" for count in range(gap - first)]:
        return None
    draw, last = sp.Indexed(sp.IndexedBase(stem, real=True), index), reader.script(size, terms[gap + 1])
    others = map(reader.scalar, terms[:first] + terms[gap + 2 :])
    return sp.Add(by_its_mean(sp.Sum(draw, (index, 1, last)), reader.vocabulary), *others)
