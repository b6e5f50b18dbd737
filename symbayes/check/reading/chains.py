"""The claims in a chain such as `P(H|D) = 7/12 ≈ 0.58`, or in a list or a table of such chains."""

import re
from dataclasses import replace
from typing import Any

import sympy as sp

from symbayes.check.reading import headings
from symbayes.check.reading.claims import Claim, Equation, Want, gathered, is_number
from symbayes.check.reading.laws import law_in
from symbayes.check.reading.numerals import decimals_in
from symbayes.check.reading.quantities import as_coverage
from symbayes.check.reading.reader import AnswerReader
from symbayes.check.reading.supports import range_in
from symbayes.core import limits
from symbayes.core.errors import NotationError
from symbayes.core.labels import Label
from symbayes.core.numbers import stack
from symbayes.distributions.base import Distribution
from symbayes.distributions.closing import closed
from symbayes.notation.reader import UnknownWordError, name_key
from symbayes.notation.tree import (
    Chain,
    Draw,
    Grid,
    Group,
    Name,
    Node,
    Operation,
    Pair,
    Quoted,
    Run,
    as_call,
    as_keyword,
    bare,
    children,
    names_in,
)

_MOST_MEMBERS = 50
_EQUALITIES = {"=", "≈", ":=", "∝", "in"}
_ONLY_A_NAME = "this only names a quantity; an answer gives its value"
_NOTATION = re.compile(r"(?<=[\w)][CP])[kr(]|(?:\\left)?\((?:-?[\d./]++|\\?\w++)(?:\\right)?\)")
_UNIT = re.compile(r"[\d.,]++(?:\s++[smhgJKV]|[kKM])")


class Chains:
    """`variable` becomes the θ of a leading p(θ | x)."""

    def __init__(self, reader: AnswerReader) -> None:
        self.reader, self.want = reader, reader.vocabulary.want
        self.variable: str | None = None
        self.sides: tuple[Node, ...] = ()

    def read(self, text: str) -> list[Claim]:
        node = _with_its_bar_first(bare(self.reader.parse(text)))
        if self.want is Want.LIST and (coverage := as_coverage(node)):
            self.sides = (node,)
            return self.claims(coverage[0])
        self.sides = _left_sides(node) or self.sides if self.want is not Want.BOUNDARY else ()
        is_column = self.want is Want.LIST and isinstance(node, Operation) and node.operator == "binom"
        return self.listing(children(node)) if is_column else self.claims(node)

    def is_name(self, node: Node) -> bool:
        return headings.is_name(node, self.reader)

    def claims(self, node: Node) -> list[Claim]:
        match node:
            case Draw(subject=subject, law=law) if subject.given or all(map(self.is_name, subject.items)):
                return self.claims(bare(law))
            case Draw(subject=Group(items=(first,), given=()), law=second):
                claims = self.claims(second)
                if isinstance(claims[0].value, Distribution):  # that of a function, such as (θ − 5)/2
                    return claims
                return self.claims(first) + [replace(claim, is_approximate=True) for claim in claims]
            case Chain(relations=relations) if self.want is Want.BOUNDARY and set(relations) <= {"=", "≈"}:
                return self.equations(node)
            case Chain(relations=relations) if set(relations) <= _EQUALITIES:
                return self.chain(node)
            case Chain(members=(_, _, _)) if self.want is not Want.LAW and (
                ends := range_in(node, self.reader)
            ):
                return [Claim(stack(list(ends.ends())), decimals_in(node))]
            case Operation(operator="or" | "and", operands=items) if self.want is Want.BOUNDARY:
                return self.listing(items)
            case Group(items=items, given=()) if any(isinstance(item, Pair | Chain) for item in items):
                return self.listing(items)
            case Pair(key=key, value=value) if self.want is Want.LAW:
                is_heading = self.is_name(key) and not self.reader.label(key)
                claims = self.claims(value) if is_heading else []
                return claims if claims and not is_number(claims[0].value) else self.listing((node,))
            case Pair(key=key, value=value) if self.is_name(key):
                return self.claims(value)
            case Operation(operator="or"):
                raise node.span.error("this offers more than one answer")
        if self.want is Want.LAW and (cases := _cases(node)):
            return self.listing(cases)
        return [self.claim(node)]

    def chain(self, chain: Chain) -> list[Claim]:
        """The members that can be evaluated. The others name the quantity, or a step towards it."""
        limits.at_most(len(chain.members), _MOST_MEMBERS, "a chain may have at most {} members")
        claims, names = [], []
        for index, member in enumerate(map(bare, chain.members)):
            is_heading = index == 0 and headings.is_heading(member, self.reader)
            if is_heading or headings.question_in(member, self.reader):
                names.append(member)
                continue
            before = chain.relations[:index]
            signs = {"is_proportional": "∝" in before, "is_approximate": "≈" in before}
            try:
                claims += [replace(claim, **signs) for claim in self.claims(member)]
            except NotationError as error:
                is_prose = (
                    isinstance(error, UnknownWordError) or as_call(member) or member.span.text.count(" ") > 1
                )
                if claims or not (is_prose and headings.is_words(member, self.reader)):
                    raise
        if names and (call := as_call(names[0])) and call[1].items and isinstance(call[1].items[0], Name):
            self.variable = name_key(call[1].items[0].text)
        if not claims:
            raise chain.members[-1].span.error(_ONLY_A_NAME)
        return claims

    def equations(self, chain: Chain) -> list[Claim]:
        """`x = 3/2 = 1.5` equates x with each, and `g(x) = x − 3 = 0` leaves out the name."""
        head = chain.members[0]
        if headings.is_a_threshold(head, self.reader):
            values = list(map(self.claim, chain.members[1:]))
            if all(is_number(claim.value) for claim in values):
                return values
        is_named = headings.holds_a_heading(head, self.reader) or headings.is_words(head, self.reader)
        first, *rest = map(self.claim, chain.members[len(chain.members) > 2 and is_named :])
        return [
            replace(
                side, value=Equation(first.value, side.value), decimals={**first.decimals, **side.decimals}
            )
            for side in rest
        ]

    def listing(self, items: tuple[Node, ...]) -> list[Claim]:
        """Entries may be chains of different lengths; the last member of a short one is repeated."""
        each = [self.claims(item.value if isinstance(item, Pair) else item) for item in items]
        labels = [None] if self.want is Want.BOUNDARY else list(map(self.label_of, items))
        seen = set()
        for item, label in zip(items, labels, strict=False):
            if label is not None and label in seen:
                raise item.span.error(f"'{label}' is listed twice")
            seen.add(label)
        steps = range(max(map(len, each)))
        return [gathered([own[min(step, len(own) - 1)] for own in each], labels) for step in steps]

    def label_of(self, item: Node) -> Any | None:
        """`H1` in `H1: …`, `H1 = …`, `P(H1 | D) = …` and `P(urn = H1) = …`, and `f` in `f(x) = …`."""
        match item:
            case Pair(key=node):
                pass
            case Chain(members=(node, *_)) if headings.is_heading(node, self.reader) or as_call(node):
                pass
            case Chain(members=(node, *_)) if headings.is_words(node, self.reader):
                pass
            case _:
                return None
        if call := as_call(node):
            node = call[1].items[0] if call[0].text in ("P", "Pr", "p") and call[1].items else call[0]
        node = node.members[-1] if isinstance(node, Chain) and node.relations == ("=",) else node
        if label := self.reader.label(node):
            return label
        is_numeral = not isinstance(node, Name | Quoted) and re.match(
            r"[-−.\d(]|\\[dt]?frac|\\sqrt", node.span.text
        )
        return self.reader.scalar(node) if is_numeral else _new_label(node)

    def claim(self, node: Node) -> Claim:
        if (label := self.as_label(node)) is not None:
            return Claim(label)
        if (law := law_in(node, self.reader)) is not None:
            return Claim(law, decimals_in(node), is_indirect=not as_call(node))
        if question := headings.question_in(node, self.reader):
            raise question.span.error(_ONLY_A_NAME)
        value = self.reader.arithmetic(node)
        if value.is_Rational:
            return Claim(value, decimals_in(node))
        is_unevaluated = value.has(sp.Integral, sp.Sum, sp.Product)
        return Claim(
            closed(value), decimals_in(node), is_unevaluated=is_unevaluated, doubt=self.doubt(node, value)
        )

    def doubt(self, node: Node, value: Any) -> NotationError | None:
        """In `σ(x)`, `z_{0.975}`, `nPk` or `12 m`, the new letter is likelier unknown notation than a factor."""
        if self.want not in (Want.NUMBER, Want.LIST, Want.FORMULA):
            return None
        strangers = {symbol.name for symbol in value.free_symbols} - self.reader.vocabulary.names
        for name in (name for name in names_in(node) if name.text in strangers):
            is_called = _NOTATION.match(name.span.source, name.span.end)
            is_scripted = self.want is not Want.FORMULA and any(map(str.isdigit, name.text))
            if is_called or is_scripted or _UNIT.fullmatch(node.span.text) or not name.text.isascii():
                return name.span.error(f"'{name.span.text}' is no symbol or function of this question")
        return None

    def as_label(self, node: Node) -> Any | None:
        if self.want is Want.LABEL:
            return self.reader.label(node) or self.capitalised_label(node) or self.other_label(node)
        is_word = isinstance(node, Name | Quoted) and self.reader.known(node.text) is None
        return self.reader.label(node) if self.want is Want.LAW and is_word else None

    def capitalised_label(self, node: Node) -> Label | None:
        """A word may have a capital because it starts the answer. For a letter, case matters."""
        text = node.span.text
        return self.reader.labels.get(text.lower()) if len(text) > 2 and text.istitle() else None

    def other_label(self, node: Node) -> Label | None:
        """Where all the labels are known, anything else may be one of them in other words."""
        words = node.items if isinstance(node, Run) else (node,)
        if len(self.reader.labels) > 1 or any(map(self.reader.label, words)):
            raise node.span.error("this is not one of the labels; give the label alone")
        return _new_label(node) if all(isinstance(word, Name | Quoted) for word in words) else None


def _with_its_bar_first(node: Node) -> Node:
    """`θ | x ∝ …` as `(θ | x) ∝ …`, where the parser takes all that follows the bar for a condition."""
    match node:
        case Group(bracket="", given=(*given, Chain(members=members, relations=signs))) if "∝" in signs:
            cut = signs.index("∝")
            span = members[0].span.to(members[cut].span)
            last = Chain(span, members[: cut + 1], signs[:cut]) if cut else members[0]
            side = Group(node.span.to(span), "(", node.items, (*given, last))
            return Chain(node.span, (side, *members[cut + 1 :]), signs[cut:])
    return node


def _left_sides(node: Node) -> tuple[Node, ...]:
    """What follows ∝ is not equal to the quantity, and so is no name for it."""
    match node:
        case Draw(subject=side, law=rest) | Pair(key=side, value=rest):
            return side, *_left_sides(bare(rest))
        case Chain(members=members, relations=relations) if set(relations) <= _EQUALITIES:
            return members[: relations.index("∝") + 1 if "∝" in relations else -1]
        case Chain(members=(_, middle, _)):
            return (middle,)
    return ()


def _new_label(node: Node) -> Label:
    return Label(name_key(node.text if isinstance(node, Name | Quoted) else " ".join(node.span.text.split())))


def _cases(node: Node) -> tuple[Pair, ...]:
    """`piecewise(x = a: u, x = b: v)`, or the same as LaTeX cases, as the pairs a: u and b: v."""
    call = as_call(node)
    rows = [children(item)[::-1] for item in call[1].items] if call and call[0].text == "piecewise" else []
    pairs = []
    for row in node.rows if isinstance(node, Grid) and node.environment == "cases" else rows:
        if len(row) != 2 or not (keyword := as_keyword(row[1])):
            return ()
        pairs.append(Pair(node.span, keyword[1], row[0]))
    return tuple(pairs)
