"""Reading distributions from notation."""

import re
from functools import partial
from typing import Any

import sympy as sp

from symbayes.core.errors import SymbayesError, located, suggest
from symbayes.core.labels import Label
from symbayes.distributions import conventions, families
from symbayes.distributions.base import Distribution
from symbayes.distributions.compound import Mixture, Truncated
from symbayes.distributions.density import Density, Jeffreys, Mass
from symbayes.distributions.finite import Categorical, Finite
from symbayes.distributions.multivariate import Multivariate
from symbayes.notation.reader import Reader, name_key
from symbayes.notation.tree import Group, Name, Node, Pair, Quoted, as_call, names_in

_WORDS = re.compile(r"(?:[^\W\d]|\d+(?![eE]\d)[^\W\d])\w*(?:[ -][^\W\d]\w*| \d+)*")


def _key(name: str) -> str:
    return name.replace("_", "").casefold()


def _family(name: str) -> Any | None:
    everything = [*(getattr(families, title) for title in families.__all__), Categorical]
    return next((f for f in everything if _key(name) in map(_key, (f.__name__, *f.nicknames))), None)


class LawReader(Reader):
    """Reads `Beta(5, 2)`, `{red: 3, blue: 7}` and the rest, under the active conventions."""

    def __init__(self) -> None:
        super().__init__()
        self.subject: Any = None  # the variable that a `density(…)` is written in
        self.spreads: list[Any] = []  # the standard deviations read so far
        self.builders = {
            "density": partial(self._own, Density),
            "mass": partial(self._own, Mass),
            "Mixture": self._mixture,
            "Truncated": self._truncated,
            "Jeffreys": self._jeffreys,
        }

    def law(self, node: Node) -> Any:
        with located(node.span.place):
            if isinstance(node, Group) and node.bracket == "{" and not node.given:
                return self._table(node)
            name, group = as_call(node) or (node, Group(node.span, "(", ()))
            if not isinstance(name, Name) or group.given:
                raise node.span.error("expected a distribution, such as Beta(1, 1) or {red: 3, blue: 7}")
            builder = next((b for title, b in self.builders.items() if _key(title) == _key(name.text)), None)
            if builder:
                return builder(group)
            if family := _family(name.text):
                return self._member(family, group)
            known = [*families.__all__, "Categorical", *self.builders]
            raise name.span.error(f"unknown distribution '{name.text}'{suggest(name.text, known)}")

    def parameter(self, node: Node, is_array: bool) -> Any:
        return self.arithmetic(node)

    def _member(self, family: Any, group: Group) -> Distribution:
        positional, named = self.arguments(group)
        arrays = [parameter.domain.is_array for parameter in family.parameters]
        spread_out = len(positional) > len(arrays)
        values = [self.parameter(node, not spread_out and arrays[i]) for i, node in enumerate(positional)]
        keywords = {keyword: self.arithmetic(node) for keyword, node in named.items()}
        style = conventions.active()
        if family is families.Geometric and style["geometric"] == "failures":
            return families.NegativeBinomial(1, *family.bind(tuple(values), keywords))
        if spread_out or issubclass(family, Multivariate) or any(value.is_Matrix for value in values):
            return family(*values, **keywords)
        by_convention = dict(zip(family.keywords(style), values, strict=False))
        if twice := set(by_convention) & set(keywords):
            raise SymbayesError(f"the {twice.pop()} of {family.title()} is given twice")
        self.spreads += [
            v for k, v in (by_convention | keywords).items() if k in ("sd", "sigma", "std", "scale")
        ]
        return family(**by_convention, **keywords)

    def _table(self, group: Group) -> Finite:
        pairs = [item for item in group.items if isinstance(item, Pair)]
        if pairs and len(pairs) < len(group.items):
            raise next(item for item in group.items if item not in pairs).span.error(
                "give a weight to every value, or to none"
            )
        table = {}
        for item in group.items:
            key = item.key if isinstance(item, Pair) else item
            value = self._table_value(key)
            if value in table:
                raise key.span.error(f"'{key.span.text}' is listed twice")
            table[value] = self.scalar(item.value) if isinstance(item, Pair) else sp.S.One
        return Finite(table)

    def is_variable(self, name: str) -> bool:
        return False

    def _table_value(self, node: Node) -> Any:
        text = node.text if isinstance(node, Name | Quoted) else " ".join(node.span.text.split())
        formula = not isinstance(node, Name) and any(self.is_variable(name.text) for name in names_in(node))
        if isinstance(node, Quoted) or (_WORDS.fullmatch(text) and not formula):
            return self.labels.setdefault(name_key(text), Label(text))
        return self.scalar(node)

    def _bound_arguments(self, group: Group, title: str, first: str) -> tuple[Node, Any, Any]:
        """The arguments of `title(first, low, high)`."""
        positional, named = self.arguments(group)
        nodes = dict(zip((first, "low", "high"), positional, strict=False)) | named
        if first not in nodes or len(positional) > 3 or set(nodes) - {first, "low", "high"}:
            raise group.span.error(f"write {title}({first}, low, high)")
        low, high = (
            self.scalar(nodes[end]) if end in nodes else side * sp.oo
            for end, side in (("low", -1), ("high", 1))
        )
        return nodes[first], low, high

    def _own(self, kind: type[Density], group: Group) -> Density:
        node, low, high = self._bound_arguments(group, kind.__name__.lower(), "formula")
        if self.subject is None:
            raise group.span.error("a density needs a line that names its variable")
        return kind(self.scalar(node), self.subject, low, high)

    def _truncated(self, group: Group) -> Any:
        node, low, high = self._bound_arguments(group, "Truncated", "distribution")
        return Truncated(self.law(node), low, high)

    def _mixture(self, group: Group) -> Any:
        def component(node: Node) -> Any:
            name = call[0].text if (call := as_call(node)) else None
            is_table = isinstance(node, Group) and node.bracket == "{"
            is_law = is_table or (name and (name not in self.functions or _family(name)))
            return self.law(node) if is_law else self.scalar(node)

        if not group.items or len({isinstance(item, Pair) for item in group.items}) > 1:
            raise group.span.error("write each component as 'weight: distribution'")
        return Mixture(
            (self.scalar(i.key), component(i.value)) if isinstance(i, Pair) else (1, component(i))
            for i in group.items
        )

    def _jeffreys(self, group: Group) -> Jeffreys:
        if group.items:
            raise group.span.error("Jeffreys() takes no arguments")
        return Jeffreys()
