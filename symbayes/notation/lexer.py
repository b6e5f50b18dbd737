"""Text to tokens. Plain text, Unicode and LaTeX spellings of one thing give one token."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from symbayes.core import limits
from symbayes.core.errors import suggest
from symbayes.notation import alphabet as abc
from symbayes.notation.tree import Span


class Token(NamedTuple):
    """`kind` is a sign, `number`, `name`, `word` (a whole name), `quoted`, `begin`, `end` or `stop`."""

    kind: str
    text: str
    span: Span


_RAISED = {raised: plain for plain, raised in abc.SUPERSCRIPTS.items()} | {"ᵅ": "α"}
_RAISED |= {c: unicodedata.normalize("NFKC", c) for c in "ᵃᵇᶜᵈᵉᶠᵍʰʲˡᵐᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵁⱽᵂᵝᵞᵟᶿᵠᵡ"}
_LOWERED = {lowered: plain for plain, lowered in abc.SUBSCRIPTS.items()}
_FRACTIONS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
_KEPT = {*_RAISED, *_LOWERED, *_FRACTIONS}
_LOOK_ALIKES = {
    "Β": "B",
    "Ν": "N",
    "Ρ": "P",
    "Ε": "E",
    "𝛴": "Σ",
    "Ʃ": "Σ",
    "ɑ": "α",
    "ɸ": "φ",
    "Ф": "Φ",
    "Г": "Γ",
}
_MARKS = {mark: accent for accent, mark in abc.ACCENTS.items()} | {"\u0305": "bar"}
_GREEK = "".join(abc.GREEK_NAMES)
_LETTER = rf"[^\W\d_{_GREEK}{''.join(_KEPT)}]"
_SIGN = "|".join(re.escape(s) for s in sorted(abc.SIGNS, key=len, reverse=True) if not s[-1].isalpha())
_BLANK = r"[\s$\u200b\u2060-\u2062\ufeff]"  # with the invisible characters that pasting brings

_TOKEN = re.compile(
    rf"""(?P<space>(?:{_BLANK}|(?<=\\\\)\[[-.0-9]+(?:pt|em|ex|mm)\]|\\[,;:!\ ()\[\]]|\\(?:left|right)\.)+)
    |(?P<number>(?:[0-9]+(?:(?:\.|\{{,\}})[0-9]+)?|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)
    |(?P<word>{_LETTER}(?:{_LETTER}|[0-9])*|[{_GREEK}][0-9]*|∞)
    |(?P<expansion>\\[lr](?:floor|ceil)|[⌊⌋⌈⌉∛∜])
    |(?P<styled>\{{\s*+\\(?:rm|bf|it|sf|cal)\s++[A-Za-z]++\s*+\}})
    |\\(?P<command>[A-Za-z]+)
    |(?P<quoted>"[^"]*"|'[^']*'|“[^”]*”)
    |(?P<raised>[{"".join(_RAISED)}]+)
    |(?P<lowered>[{"".join(_LOWERED)}]+)
    |(?P<fraction>[{_FRACTIONS}])
    |(?P<sign>{_SIGN})""",
    re.VERBOSE,
)
_ARGUMENT = re.compile(r"\s*(?:\{((?:[^{}]|\{[^{}]*\})*)\}|(\\[A-Za-z]+|\w))")
_SUBSCRIPT = re.compile(
    rf"""\\?_(?:\{{(?P<braced>(?:[^{{}}]|\{{[^{{}}]*\}})+)\}}|\((?P<sum>\w+[-+]\w+)\)|(?P<bare>[0-9]+|\\[A-Za-z]+|[{_GREEK}]|{_LETTER}+[0-9]*))
    |(?P<lowered>[{"".join(_LOWERED)}]+)""",
    re.VERBOSE,
)
_DECORATION = re.compile(rf"\\(?:{'|'.join(abc.FONTS | abc.TEXTS)})\b|[\\{{}}\s]")
_FORMULA = re.compile(r"frac|sqrt|binom|(?<![A-Za-z])[A-Za-z]-[A-Za-z](?![A-Za-z])|-\s*[\d\\]|\{\s*-")
_UPPER_LIMIT = re.compile(r"(?:C\}?|\\(?:sum|int|prod|limits)|[∑∫∏])\^$")  # in C^k_n, the n belongs to C
_SET = re.compile(r"in +(?:\\?\{|\[)")  # elsewhere it may be i times n
_GOES_ON = re.compile(r"(?:not|and|or)\\?_")  # not_spam is a name
_PRIME = re.compile(r"['′’]|\^(?:\\prime|\{\\prime\})")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)

_EXPONENT = r"(?:[eE][-+−]?[0-9]+)?"
_REPEATING = re.compile(
    r"([0-9]*)[.,]([0-9]*?)(?:\\(?:overline|bar|dot)\s*(?:\{([0-9]+)\}|([0-9]))|((?:[0-9][̄̅̇])+))"
)
_THIN_SPACED = re.compile(r"(?<![\^_])[1-9][0-9]{0,2}(?:\\,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?")
_THOUSANDS = re.compile(r"(?<![\^_])[1-9][0-9]{0,2}(?:(?:,|\{,\}| )[0-9]{3})+(?![0-9])(?:\.[0-9]+)?")
_GROUPED = r"(?:[1-9][0-9]{0,2}(?:[. ][0-9]{3}){1,9}|[0-9]++)"
_DECIMAL_COMMA = re.compile(rf"(?<![0-9],)(?<![\^_0-9]){_GROUPED},[0-9]+(?![0-9]|[.,][0-9]){_EXPONENT}")
_OPEN_CALL = re.compile(r"[^\W\d]\}?(?:\\left)?\($")


def tokenize(source: str, comma: str = "separator") -> list[Token]:
    """The tokens of `source`, ending in `stop`. `comma` is one of the ways in `readings.TOPICS`."""
    limits.at_most(len(source), limits.CHARACTERS, "a formula may have at most {} characters")
    return list(_Lexer(source, comma).tokens())


def comma_ways(text: str) -> list[str]:
    """The ways to read commas that could make a difference to `text`."""
    text = folded(text)
    decimals = len(_DECIMAL_COMMA.findall(text))
    ways = ["separator", "decimal", "mixed"][: decimals + 1]
    return [*ways, "thousands"] if _THOUSANDS.search(text) else ways


def closing_brace(text: str, inside: int) -> int | None:
    """Where the braces end that `inside` stands in."""
    depth = 1
    for brace in _BRACE.finditer(text, inside):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if not depth:
            return brace.start()
    return None


def folded(text: str) -> str:
    return text if text.isascii() else "".join(map(_fold, text))


def _fold(character: str) -> str:
    """Full-width and styled characters as plain ones, one for one so that positions hold."""
    plain = _LOOK_ALIKES.get(character) or unicodedata.normalize("NFKC", character)
    return plain if len(plain) == 1 and character not in _KEPT else character


def _spelt_out(text: str) -> str:
    """A fragment such as `\\text{obs}` or `θ` as part of a name."""
    return "".join(abc.GREEK_NAMES.get(c, c) for c in _DECORATION.sub("", text))


def _as_name(text: str) -> str | None:
    name = _spelt_out(text).replace("-", "")
    return name if name.isidentifier() else None


def _as_fraction(whole: str, fixed: str, repeated: str) -> str:
    """A repeating decimal, spelt as a sum."""
    return f"({whole or 0}.{fixed or 0}+{repeated}/{'9' * len(repeated)}{'0' * len(fixed)})"


class _Lexer:
    def __init__(self, source: str, comma: str) -> None:
        self.source, self.comma = source, comma
        self.text = folded(source)
        self.start = self.at = 0

    def span(self) -> Span:
        return Span(self.source, self.start, self.at)

    def token(self, kind: str, text: str = "") -> Token:
        return Token(kind, text or kind, self.span())

    def tokens(self) -> Iterator[Token]:
        while self.at < len(self.text):
            self.start = self.at
            match = _TOKEN.match(self.text, self.at)
            if not match:
                raise self.span().error(f"'{self.source[self.at]}' has no meaning here")
            self.at = match.end()
            yield from self.read(match.lastgroup, match.group())
        self.start = self.at
        yield self.token("stop")

    def read(self, kind: str | None, text: str) -> Iterator[Token]:
        match kind:
            case "number":
                yield from self.number(text)
            case "sign":
                yield self.sign(text)
            case "word":
                is_sign = text in abc.SIGNS and not _GOES_ON.match(self.text, self.at - len(text))
                yield self.sign(text) if is_sign else self.word(text)
            case "command":
                yield from self.command(text[1:])
            case "styled":
                yield self.name("word", text[:-1].split()[-1])
            case "expansion":
                yield from self.respelt(abc.EXPANSIONS[text])
            case "quoted":
                yield self.token("quoted", self.span().text[1:-1])
            case "raised":
                yield from self.respelt("^{" + "".join(_RAISED[c] for c in text) + "}")
            case "lowered":
                yield from self.respelt("_{" + "".join(_LOWERED[c] for c in text) + "}")
            case "fraction":
                yield from self.respelt("{" + unicodedata.normalize("NFKC", text) + "}")

    def number(self, text: str) -> Iterator[Token]:
        if match := _REPEATING.match(self.text, self.start):
            self.at = match.end()
            yield from self.respelt(_as_fraction(match[1], match[2], match[3] or match[4] or match[5][::2]))
            return
        grouped = _THOUSANDS if self.comma == "thousands" else _THIN_SPACED
        if match := grouped.match(self.text, self.start) or _THIN_SPACED.match(self.text, self.start):
            self.at, text = match.end(), re.sub(r"[^0-9.]", "", match[0])
        elif (match := _DECIMAL_COMMA.match(self.text, self.start)) and self.is_decimal_comma(match):
            self.at, text = match.end(), re.sub("[. ]", "", match[0]).replace(",", ".")
        yield self.token("number", text.replace("{,}", ".").replace("−", "-"))

    def is_decimal_comma(self, match: re.Match[str]) -> bool:
        if self.comma != "mixed":
            return self.comma == "decimal"
        opened = _OPEN_CALL.search(self.text, max(0, self.start - 8), self.start)
        return not (opened and self.text.startswith((")", r"\right)"), match.end()))

    def sign(self, text: str) -> Token:
        return self.token(abc.SIGNS[text])

    def respelt(self, text: str) -> Iterator[Token]:
        """The tokens of another spelling, placed where the original stands."""
        return (self.token(token.kind, token.text) for token in tokenize(text)[:-1])

    def word(self, text: str) -> Token:
        if text == "∞":
            return self.token("word", "oo")
        if (
            text == "in"
            and self.text[self.start - 1 : self.start] == " "
            and _SET.match(self.text, self.start)
        ):
            return self.token("in")
        if text[0] in abc.GREEK_NAMES:
            return self.name("word", _spelt_out(text))
        letter, *mark = unicodedata.normalize("NFD", text)
        if len(mark) == 1 and mark[0] in _MARKS:
            return self.name("word", letter + _MARKS[mark[0]])
        return self.name("name", text)

    def command(self, command: str) -> Iterator[Token]:
        if "\\" + command in abc.SIGNS:
            yield self.sign("\\" + command)
        elif command in abc.WORDS:
            yield self.name("word", abc.WORDS[command])
        elif command in abc.ACCENT_COMMANDS:
            yield self.accented(abc.ACCENT_COMMANDS[command])
        elif command in abc.FONTS:
            yield from self.in_a_font()
        elif command in abc.DECORATIONS:
            self.argument()
        elif command in abc.TEXTS:
            yield from self.prose(self.argument().strip().replace(r"\_", "_"))
        elif command in ("begin", "end"):
            yield self.token(command, self.argument().rstrip("*"))
        elif command not in abc.LAYOUT:
            known = [*abc.WORDS, *abc.FONTS, *(s[1:] for s in abc.SIGNS if s[1:].isalpha())]
            hint = suggest(command, known)
            raise self.span().error(f"unknown command \\{command}{hint if hint.endswith('?') else ''}")

    def in_a_font(self) -> Iterator[Token]:
        """A word in a font is one name. Anything else is read as it would be without."""
        match = _ARGUMENT.match(self.text, self.at)
        if match and not _FORMULA.search(match[0]) and (name := _as_name(match[0])):
            self.at = match.end()
            yield self.name("word", name)

    def prose(self, text: str) -> Iterator[Token]:
        if text in abc.SIGNS:
            yield self.sign(text)
        elif text.isidentifier() and text not in ("if", "for"):
            yield self.name("word", text)
        elif text not in ("", "if", "for"):
            yield self.token("quoted", text)

    def argument(self) -> str:
        match = _ARGUMENT.match(self.text, self.at)
        if not match:
            raise self.span().error("this command needs an argument in braces")
        self.at = match.end()
        return match[1] or match[2] or ""

    def accented(self, accent: str) -> Token:
        if not (name := _as_name(self.argument())):
            raise self.span().error("expected a name inside this command")
        stem, mark, script = name.partition("_")
        return self.name("word", stem + accent + mark + script)

    def name(self, kind: str, text: str) -> Token:
        """A name with whatever accent, primes and subscripts follow it."""
        if self.text[self.at : self.at + 1] in _MARKS:
            kind, text, self.at = "word", text + _MARKS[self.text[self.at]], self.at + 1
        primes = self.primes()
        is_a_limit = _UPPER_LIMIT.search(self.text, max(0, self.start - 10), self.start)
        while not is_a_limit and (match := _SUBSCRIPT.match(self.text, self.at)):
            self.at = match.end()
            script = (
                match["braced"]
                or match["sum"]
                or match["bare"]
                or "".join(_LOWERED[c] for c in match["lowered"])
            )
            if len(text) == 1 and len(match["bare"] or "") == 2 and self.text.startswith("_", self.at):
                self.at -= 1  # x_iy_i is two names
                return self.token(kind, f"{text}_{script[0]}")
            text += "_" + _spelt_out(script)
        return self.token(kind, text + primes + self.primes())

    def primes(self) -> str:
        found = ""
        while match := _PRIME.match(self.text, self.at):
            found, self.at = found + "′", match.end()
        return found
