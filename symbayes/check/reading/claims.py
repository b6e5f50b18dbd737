"""What an answer claims. `P(H|D) = 7/12 ≈ 0.58` names a quantity, and then claims two things of it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import Enum, auto
from typing import Any

import sympy as sp

from symbayes.check.reading.laws import is_law_name, law_in
from symbayes.check.reading.numerals import decimals_in
from symbayes.check.reading.vocabulary import AnswerReader, Vocabulary
from symbayes.check.reading.wrappers import unwrapped, with_range_apart
from symbayes.core import limits
from symbayes.core.labels import Label
from symbayes.core.numbers import stack
from symbayes.distributions.equality import closed
from symbayes.notation import respelling
from symbayes.notation.display import Braced, Keyed, Listing, equation
from symbayes.notation.lexer import Token
from symbayes.notation.reader import UnknownWordError, name_key
from symbayes.notation.readings import Reading
from symbayes.notation.tree import (
    Accumulation,
    Chain,
    Draw,
    Grid,
    Group,
    Name,
    Node,
    Number,
    Operation,
    Pair,
    Quoted,
    Run,
    as_call,
    as_keyword,
    bare,
    children,
)

_MOST_MEMBERS = 50
_QUESTIONS = {"P", "Pr", "Prob", "E", "Var", "var", "V", "Cov", "SD", "sd", "MAP", "BF", "mean", "mode"}
_EQUALITIES = {"=", "≈", ":=", "∝", "in"}
_LEADING = re.compile(r"^(?:\\[(\[]|\\boxed\{|\\displaystyle|[\s$])*+(=|≈|∝|\\approx|\\propto|\\simeq|≃|≒)")
_BOTH_SIGNS = re.compile(r"±|\\pm(?![a-z])|\+/-")
_REPEATING = re.compile(r"[\s$]*+(-?\d++[.,]\d*+)\((\d++)\)[\s$]*+")
_RESTATED = re.compile(r"\s\(( ?[\d.,]++ ?\\?%? ?)\)\s*+$")


class Want(Enum):
    """The kind of thing that a key is. It settles what `Exp(2)`, `x = 3` and `red` mean in an answer."""

    ANY = auto()
    NUMBER = auto()
    FORMULA = auto()
    LAW = auto()
    LABEL = auto()
    BOUNDARY = auto()


class Table(dict[Any, Any]):
    """Values by their labels, as in `H1: 0.3, H2: 0.7`."""

    def notation(self) -> Any:
        return Braced(Listing(*(Keyed(label, value) for label, value in self.items())))


class Equation(sp.Basic):
    @property
    def difference(self) -> Any:
        sides: Any = self.args
        return sides[0] - sides[1]

    def notation(self) -> Any:
        return equation(*self.args)


@dataclass(frozen=True)
class Claim:
    """`decimals` has each number that was written as one, by its size, since it may have been rounded."""

    value: Any
    decimals: Mapping[Any, Decimal] = field(default_factory=dict)
    is_proportional: bool = False
    is_unevaluated: bool = False  # written as an integral or a sum
    is_approximate: bool = False  # written after ≈


@dataclass(frozen=True)
class Statement:
    """`variable` is the θ of a leading p(θ | x), and `support` is a remark such as 0 < θ < 1."""

    claims: tuple[Claim, ...]
    variable: str | None = None
    support: tuple[Any, Any] | None = None
    new_symbols: int = 0  # names that the key does not have


def statement(text: str, vocabulary: Vocabulary, want: Want, reading: Reading) -> Statement:
    """What `text` says, under one reading."""
    text = with_range_apart(unwrapped(text)) if want in (Want.LAW, Want.FORMULA) else unwrapped(text)
    if (repeating := _REPEATING.fullmatch(text)) and reading.choose(
        "the bracket", ("repeated", "a factor")
    ) == "repeated":
        text = rf"{repeating[1]}\overline{{{repeating[2]}}}"
    if (
        want is Want.NUMBER
        and (aside := _RESTATED.search(text))
        and text[: aside.start()].strip()[-1:].isdigit()
    ):
        is_restated = reading.choose("the number in brackets", ("a restatement", "a factor")) != "a factor"
        text = f"{text[: aside.start()]} ≈{aside[1]}" if is_restated else text
    if _BOTH_SIGNS.search(text):
        signed = (_BOTH_SIGNS.sub(lambda match, sign=sign: sign.ljust(len(match[0])), text) for sign in "-+")
        low, high = (_Claims(vocabulary, Want.NUMBER, reading).statement(one).claims for one in signed)
        return Statement(tuple(map(_gathered, zip(low, high, strict=True))))
    return _Claims(vocabulary, want, reading).statement(text)


class _Claims:
    def __init__(self, vocabulary: Vocabulary, want: Want, reading: Reading) -> None:
        self.reader, self.want, self.reading = AnswerReader(vocabulary, reading), want, reading
        self.variable: str | None = None
        self.support: tuple[Any, Any] | None = None

    def statement(self, text: str) -> Statement:
        leading = _LEADING.match(text)
        if leading:
            text = text[: leading.start(1)].ljust(leading.end(1)) + text[leading.end(1) :]
        node = self.without_support(bare(self.reading.parse(text, self.respell)))
        claims = self.claims(node)
        if leading and leading[1] in ("∝", r"\propto"):
            claims = [replace(claim, is_proportional=True) for claim in claims]
        new_symbols = len(self.reader.symbols) - len(self.reader.vocabulary.symbols)
        return Statement(tuple(claims), self.variable, self.support, new_symbols)

    def respell(self, tokens: list[Token]) -> list[Token]:
        def whole(token: Token) -> Token:
            is_whole = token.text in _QUESTIONS or is_law_name(token.text) or self.want is Want.LABEL
            return (
                token._replace(kind="word")
                if token.kind == "name" and is_whole and len(token.text) > 1
                else token
            )

        return self.reader.respell(list(map(whole, respelling.joined_names(tokens, is_law_name))))

    def without_support(self, node: Node) -> Node:
        """`30θ⁴(1 − θ), 0 < θ < 1` without its remark, which is kept to be checked."""
        match node:
            case Group(bracket="", items=(formula, Chain() as remark), given=()) if self.want in (
                Want.LAW,
                Want.FORMULA,
            ):
                self.support = self.ends(remark)
                return formula if self.support else node
        return node

    def ends(self, chain: Chain) -> tuple[Any, Any] | None:
        scalar, signs = self.reader.scalar, "".join(relation[0] for relation in chain.relations)
        match signs, chain.members:
            case "<<", (low, Name(), high):
                return scalar(low), scalar(high)
            case "i", (Name(), Group(items=(low, high), bracket="(" | "[")):
                return scalar(low), scalar(high)
            case "i", (Name(), Name(text="R")):
                return -sp.oo, sp.oo
            case "<" | ">", (Name(), end):
                return (scalar(end), sp.oo) if signs == ">" else (-sp.oo, scalar(end))
        return None

    def claims(self, node: Node) -> list[Claim]:
        match node:
            case Draw(subject=Group(items=items), law=law) if all(map(self.is_name, items)):
                return self.claims(law)
            case Draw(subject=Group(items=(first,), given=()), law=second):
                return self.claims(first) + [replace(c, is_approximate=True) for c in self.claims(second)]
            case Chain(relations=relations) if self.want is Want.BOUNDARY and set(relations) <= {"=", "≈"}:
                return self.equations(node)
            case Chain(relations=relations) if set(relations) <= _EQUALITIES:
                return self.chain(node)
            case Chain() if len(node.members) == 3 and (ends := self.ends(node)):
                return [Claim(stack(list(ends)), decimals_in(node))]
            case Operation(operator="or" | "and", operands=items) if self.want is Want.BOUNDARY:
                return self.listing(items)
            case Group(items=items, given=()) if any(isinstance(item, Pair | Chain) for item in items):
                return self.listing(items)
            case Pair(key=key, value=value) if self.want is Want.LAW and not self.reader.label(key):
                claims = self.claims(value) if self.is_name(key) else []
                return claims if claims and not _is_number(claims[0].value) else self.listing((node,))
            case Pair(key=key, value=value) if self.want is Want.LAW or self.is_name(key):
                return self.listing((node,)) if self.want is Want.LAW else self.claims(value)
            case Operation(operator="or"):
                raise node.span.error("this offers more than one answer")
        if self.want is Want.LAW and (cases := _cases(node)):
            return self.listing(cases)
        if question := _question_in(node, self.reader):
            raise question.span.error("this only names a quantity; an answer gives its value")
        return [self.claim(node)]

    def chain(self, chain: Chain) -> list[Claim]:
        """The members that can be evaluated. The others name the quantity, or a step towards it."""
        limits.at_most(len(chain.members), _MOST_MEMBERS, "a chain may have at most {} members")
        claims, names = [], []
        for index, member in enumerate(map(bare, chain.members)):
            try:
                if _question_in(member, self.reader) or (index == 0 and self.is_heading(member)):
                    names.append(member)
                    continue
                before = chain.relations[:index]
                signs = {"is_proportional": "∝" in before, "is_approximate": "≈" in before}
                claims += [replace(claim, **signs) for claim in self.claims(member)]
            except UnknownWordError:
                if index:
                    raise
        if names and (call := as_call(names[0])) and call[1].items and isinstance(call[1].items[0], Name):
            self.variable = name_key(call[1].items[0].text)
        if not claims:
            raise chain.members[-1].span.error("this only names a quantity; an answer gives its value")
        return claims

    def is_name(self, node: Node) -> bool:
        """Whether `node` only says what is meant: a heading, P(…), or a few words."""
        is_words = isinstance(node, Run) and all(isinstance(item, Name | Quoted) for item in node.items)
        return is_words or self.is_heading(node) or _question_in(node, self.reader) is not None

    def is_heading(self, node: Node) -> bool:
        """`θ`, `σ²` or `f(x)` before the first sign."""
        match node:
            case Name(text=text):
                return text not in ("e", "pi") or self.reader.known(text) is not None
            case Quoted():
                return True
            case Operation(operator="^", operands=(Name(text=text), Number())):
                return text not in ("e", "pi") and not text.startswith("C_")
            case Run(items=(Name(text=text), Group(items=items))):
                is_function = text in self.reader.functions or is_law_name(text)
                return not is_function and all(isinstance(item, Name) for item in items)
        return False

    def equations(self, chain: Chain) -> list[Claim]:
        """`x = 3/2 = 1.5` equates x with each, and `g(x) = x − 3 = 0` leaves out the name."""
        members = list(chain.members)
        if len(members) > 2 and not isinstance(members[0], Name) and _holds_heading(members[0], self):
            del members[0]
        first, *rest = map(self.claim, members)
        return [
            replace(
                claim, value=Equation(first.value, claim.value), decimals={**first.decimals, **claim.decimals}
            )
            for claim in rest
        ]

    def listing(self, items: tuple[Node, ...]) -> list[Claim]:
        """Entries may be chains of different lengths; the last member of a short one is repeated."""
        each = [self.claims(item.value if isinstance(item, Pair) else item) for item in items]
        labels = [None] if self.want is Want.BOUNDARY else list(map(self.label_of, items))
        if repeated := next((i for i, label in enumerate(labels) if label and label in labels[:i]), None):
            raise items[repeated].span.error(f"'{labels[repeated]}' is listed twice")
        rows = ([own[min(step, len(own) - 1)] for own in each] for step in range(max(map(len, each))))
        return [_gathered(row, labels) for row in rows]

    def label_of(self, item: Node) -> Any | None:
        """`H1` in `H1: …`, `H1 = …`, `P(H1 | D) = …` and `P(urn = H1) = …`, and `f` in `f(x) = …`."""
        node = item.key if isinstance(item, Pair) else item.members[0] if isinstance(item, Chain) else None
        if node is None or not (isinstance(item, Pair) or self.is_heading(node) or as_call(node)):
            return None
        if call := as_call(node):
            node = call[1].items[0] if call[0].text in ("P", "Pr", "p") and call[1].items else call[0]
            node = node.members[-1] if isinstance(node, Chain) and node.relations == ("=",) else node
        text = node.text if isinstance(node, Name | Quoted) else " ".join(node.span.text.split())
        if isinstance(node, Name | Quoted) or not re.match(r"[-−.\d\\(]", text):
            return self.reader.labels.get(name_key(text)) or Label(name_key(text))
        return self.reader.label(node) or self.reader.scalar(node)

    def claim(self, node: Node) -> Claim:
        if (label := self.as_label(node)) is not None:
            return Claim(label)
        is_wanted = self.want is Want.LAW or (self.want is Want.FORMULA and _is_capitalised(node))
        is_function = (
            self.want is Want.NUMBER and (call := as_call(node)) and call[0].text in self.reader.functions
        )
        law = None if is_function and _fits(node, self.reader) else law_in(node, self.reader, is_wanted)
        if law is not None:
            return Claim(law, decimals_in(node))
        if isinstance(node, Group) and node.bracket == "{" and len(node.items) > 1 and self.want is Want.LAW:
            return Claim(self.reader.law(node), decimals_in(node))
        value = self.reader.arithmetic(node)
        if not value.is_Rational and value.has(sp.Integral, sp.Sum, sp.Product):
            return Claim(closed(value), decimals_in(node), is_unevaluated=True)
        return Claim(value, decimals_in(node))

    def as_label(self, node: Node) -> Any | None:
        if self.want is not Want.LABEL:
            is_word = isinstance(node, Name | Quoted) and self.reader.known(node.text) is None
            return self.reader.label(node) if self.want is Want.LAW and is_word else None
        words = node.items if isinstance(node, Run) else (node,)
        if not all(isinstance(word, Name | Quoted) for word in words):
            return self.reader.label(node)
        return self.reader.label(node) or Label(name_key(getattr(node, "text", node.span.text)))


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


def _is_number(value: Any) -> bool:
    return isinstance(value, sp.Expr) and not value.is_Matrix and value.is_number


def _fits(node: Node, reader: AnswerReader) -> bool:
    name, group = children(node)
    _, least, most = reader.functions[getattr(name, "text", "")]
    arguments = children(group)
    return least <= len(arguments) <= most and not any(isinstance(item, Chain) for item in arguments)


def _is_capitalised(node: Node) -> bool:
    """`Exp(λ)` may be the law whose density a key is, where `exp(λ)`, `Γ(a)` and `B(a, b)` are functions."""
    call = as_call(node)
    return call is not None and call[0].text[0].isupper() and call[0].text not in ("B", "Gamma")


def _holds_heading(node: Node, claims: _Claims) -> bool:
    return (
        claims.is_heading(node) if as_call(node) else any(_holds_heading(n, claims) for n in children(node))
    )


def _question_in(node: Node, reader: AnswerReader) -> Node | None:
    """A part such as P(A | B) or E[θ], which has no value by itself."""
    if isinstance(node, Run):
        for name, after in zip(node.items, node.items[1:], strict=False):
            group = after.operands[0] if isinstance(after, Operation) and after.operator == "^" else after
            if isinstance(name, Name) and isinstance(group, Group) and not is_law_name(name.text):
                is_asked = name.text in _QUESTIONS and reader.known(name.text) is None
                if is_asked or (group.given and name.text != "N"):
                    return name
    if isinstance(node, Accumulation) and node.operator == "integral" and node.low is None:
        return node if _question_in(node.body, reader) else None
    return next(filter(None, (_question_in(part, reader) for part in children(node))), None)


def _gathered(row: Any, labels: list[Any] | None = None) -> Claim:
    values = [claim.value for claim in row]
    if labels and None not in labels:
        whole: Any = Table(zip(labels, values, strict=True))
    else:
        whole = stack(values) if all(isinstance(value, sp.Expr) for value in values) else sp.Tuple(*values)
    return Claim(
        whole,
        {size: written for claim in row for size, written in claim.decimals.items()},
        all(claim.is_proportional for claim in row),
        any(claim.is_unevaluated for claim in row),
        any(claim.is_approximate for claim in row),
    )
