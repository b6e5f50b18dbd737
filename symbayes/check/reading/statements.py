"""An answer's text as a statement: one chain, or several joined by `or`, `so` or a bracketed aside."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from symbayes.algebra.polynomials import linear
from symbayes.algebra.rounding import rounds_to
from symbayes.check.reading import captions, definitions, ratios, regions, supports
from symbayes.check.reading.chains import Chains
from symbayes.check.reading.claims import Claim, Statement, Support, Want, gathered, is_number, is_scalar
from symbayes.check.reading.numerals import as_written, respelt_numerals
from symbayes.check.reading.phrases import in_signs
from symbayes.check.reading.reader import AnswerReader
from symbayes.check.reading.rules import blanked, outside_brackets
from symbayes.check.reading.transforms import moved
from symbayes.check.reading.vocabulary import Vocabulary
from symbayes.check.reading.wrappers import unboxed, unwrapped
from symbayes.core import limits
from symbayes.core.errors import NotationError
from symbayes.distributions.univariate import Univariate
from symbayes.notation.readings import Reading
from symbayes.notation.tree import Node, Span

_MOST_PARTS = 10
_PLAIN = re.compile(r"(?:[-+/^()%\d]|[.,](?=\d)|, | ?[-+/^] )*+")
_LEADING = re.compile(r"\s*+(=|≈|∝|~|∼|≃|≒|≅|\\(?:approx|propto|simeq|sim|doteq|cong)(?![a-z]))")
_BOTH_SIGNS = re.compile(r"±|\\pm(?![a-z])|\+ ?/ ?[-−]|\+-(?= )")
_OR = r"⇒\s*+(?:or\b)?|(?<![\w{])or(?!\w)|\\text ?\{ ?or ?\}"
_ASIDE = re.compile(r"(?<=[\d%})]) \s*+\((\s*+(?:(=|≈|~|⇒|or|\\approx)|[-\d.,/\\% ]*+(?=\)))[^()]*+)\)\s*+$")


def statement(text: str, vocabulary: Vocabulary, reading: Reading) -> Statement:
    """What `text` says, under one reading."""
    caption, region = (), None
    if not _PLAIN.fullmatch(text) or vocabulary.want is Want.LIST:
        text = unwrapped(text, vocabulary.labels)
        if vocabulary.want is Want.BOUNDARY and not vocabulary.is_open:
            text, region = regions.as_equation(text, vocabulary.labels)
        elif vocabulary.want in (Want.NUMBER, Want.LIST, Want.FORMULA):
            text, caption = captions.apart(text)
        text = in_signs(text, vocabulary)
    found = _Statement(vocabulary, reading).read(respelt_numerals(text, reading))
    return replace(found, caption=caption, region=region) if caption or region else found


class _Statement:
    """One reader serves all the parts, so that they share their new symbols."""

    def __init__(self, vocabulary: Vocabulary, reading: Reading) -> None:
        self.vocabulary, self.reading = vocabulary, reading
        self.reader = AnswerReader(vocabulary, reading)
        self.chains = Chains(self.reader)
        self.support: Support | None = None
        self.ratio_of: tuple[str, ...] = ()

    def read(self, text: str) -> Statement:
        parts = list(self.parts(self.with_aside_apart(text)))
        limits.at_most(len(parts), _MOST_PARTS, "an answer may be restated at most {} times")
        claims = [claim for part in parts for claim in self.claims(part)]
        rivalry = None
        if len(parts) > 1:
            link = len(parts[0].rstrip())
            rivalry = Span(text, link, link).error("this offers more than one answer")
        variable = self.chains.variable or (self.support and self.support.variable)
        new_symbols = len(self.reader.symbols) - len(self.vocabulary.symbols)
        return Statement(
            tuple(claims),
            variable,
            self.support,
            new_symbols,
            rivalry,
            self.reader.calculations,
            self.reader.has_ratio,
            self.chains.sides,
            ratio_of=self.ratio_of,
        )

    def parts(self, text: str) -> Iterator[str]:
        """Each with spaces in front, so that its columns hold. The points of a boundary are no rivals."""
        start, link = 0, "⇒" if self.vocabulary.want is Want.BOUNDARY else _OR
        for match in outside_brackets(link, text) if "⇒" in text or "or" in text else ():
            yield blanked(text[: match.start()], 0, start)
            start = match.end()
        yield blanked(text, 0, start)

    def with_aside_apart(self, text: str) -> str:
        """`7/12 (58.3%)` restates its value, while `0.3 (0.4)` is a product."""
        if not (aside := _ASIDE.search(text)):
            return text
        front, inside = text[: aside.start()], aside[1].rjust(aside.end(1))
        if aside[2] in ("⇒", "or"):
            return front + inside[len(front) :]
        if aside[2] or (self.vocabulary.want is Want.NUMBER and self.restates(front, inside)):
            return f"{front}⇒{inside[len(front) + 1 :]}"
        return text

    def restates(self, first: str, second: str) -> bool:
        try:
            one, other = self.claims(first)[-1], self.claims(second)[-1]
        except NotationError:
            return False
        if not (is_number(one.value) and is_number(other.value)):
            return False
        if one.value == other.value and "%" not in first + second:
            return self.reading.choose("the number in brackets", ("a restatement", "a factor")) != "a factor"
        return _rounds_to(one, other) or _rounds_to(other, one)

    def claims(self, text: str) -> list[Claim]:
        text = unboxed(text) if "box" in text else text
        if self.vocabulary.want in (Want.LAW, Want.FORMULA, Want.ANY):
            text, support = supports.apart(text, self.reader)
            self.support = support or self.support
        if ":" in text and (shares := self.shares(text)):
            return shares
        if self.vocabulary.want is Want.LAW and (draw := definitions.draw_in(text, self.reader)):
            front, letter, law = draw
            return [_of_a_draw(claim, letter, self.chains.claim(law), law) for claim in self.claims(front)]
        text, decimals = definitions.apart(text, self.reader)
        if leading := _LEADING.match(text):
            text = blanked(text, *leading.span(1))
        claims = self.both_signs(text) if _BOTH_SIGNS.search(text) else self.chains.read(text)
        if decimals:
            claims = [replace(claim, decimals={**decimals, **claim.decimals}) for claim in claims]
        if not leading or leading[1] == "=":
            return claims
        sign = "is_proportional" if leading[1] in ("∝", r"\propto") else "is_approximate"
        return [replace(claim, **{sign: True}) for claim in claims]

    def shares(self, text: str) -> list[Claim]:
        """`A : B = 9 : 1` is the odds 9 where a number is wanted, and else a table, up to a factor."""
        names, rest = ratios.heading_apart(text, self.reader)
        members, want = ratios.terms_in(rest), self.vocabulary.want
        if not names or any(len(terms) != len(names) for terms in members):
            return []
        if want is Want.NUMBER and len(names) == 2:
            self.ratio_of = tuple(map(str, names))
            return self.chains.read(rest)
        if want is not Want.LAW or len(set(names)) < len(names):
            return []
        tables = ([self.chains.claim(self.reader.parse(term)) for term in terms] for terms in members)
        return [replace(gathered(entries, names), is_proportional=True) for entries in tables]

    def both_signs(self, text: str) -> list[Claim]:
        """`6 ± 1` is the pair 5, 7. Another member of its chain may be that pair already."""
        chains = Chains(AnswerReader(replace(self.vocabulary, want=Want.NUMBER), self.reading))
        chains.reader.calculations = self.reader.calculations
        if self.vocabulary.want is Want.LIST:
            chains.reader.symbols = self.reader.symbols
        low, high = (
            chains.read(_BOTH_SIGNS.sub(lambda match, sign=sign: sign.ljust(len(match[0])), text))
            for sign in "-+"
        )
        self.chains.sides = chains.sides or self.chains.sides
        pairs = zip(low, high, strict=True)
        return [
            one if one.value == other.value and one.value.is_Matrix else _centred(one, other)
            for one, other in pairs
        ]


def _of_a_draw(claim: Claim, letter: Any, law: Claim, node: Node) -> Claim:
    """The law of `5 + 2T`, from that of T."""
    line = is_scalar(claim.value) and claim.value.has(letter) and linear(claim.value, letter)
    if not (line and isinstance(law.value, Univariate)):
        raise node.span.error(f"only a linear function of {letter} can be read; name the distribution")
    return Claim(moved(law.value, *line), {**law.decimals, **claim.decimals}, is_indirect=True)


def _centred(low: Claim, high: Claim) -> Claim:
    return replace(gathered([low, high]), is_centred=is_scalar(low.value) and is_scalar(high.value))


def _rounds_to(exact: Claim, rounded: Claim) -> bool:
    written = as_written(rounded.value, rounded.decimals)
    return bool(written is not None and not rounded.value.is_Integer and rounds_to(exact.value, written))
