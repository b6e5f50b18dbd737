"""Which of an answer's words are whole names, and which are letters that multiply."""

from itertools import pairwise
from typing import TYPE_CHECKING

from symbayes.check.reading.claims import Want
from symbayes.check.reading.laws import is_law_name
from symbayes.check.reading.vocabulary import QUESTIONS
from symbayes.notation import respelling
from symbayes.notation.lexer import Token
from symbayes.notation.tree import Name

if TYPE_CHECKING:
    from symbayes.check.reading.reader import AnswerReader

_AMBIGUOUS = {"gamma", "Gamma", "Phi", "psi", "zeta", "E", "V"}


def respelt(tokens: list[Token], reader: "AnswerReader") -> list[Token]:
    if not any(token.kind in ("name", "word") for token in tokens):
        return tokens
    symbols, want = reader.symbols, reader.vocabulary.want
    tokens = respelling.joined_names(tokens, lambda text: is_law_name(text) and "chi" not in symbols)
    tokens = [*(_kept_whole(token, after, want) for token, after in pairwise(tokens)), tokens[-1]]
    if reader.vocabulary.is_open:
        _note_variables(tokens, reader)
    elif not any(name.startswith("x") for name in symbols):
        tokens = respelling.x_as_times(tokens)
    return _letters_apart(respelling.differentials_last(respelling.infix_binomials(tokens, symbols)), reader)


def _kept_whole(token: Token, after: Token, want: Want) -> Token:
    """`NB(…)` and `Beta with …` name laws, while `nb` and `nb(1 − p)` are products."""
    text = token.text
    is_law = is_law_name(text) and (len(text) > 2 or (after.kind in ("(", "[") and not text.islower()))
    is_whole = text in QUESTIONS or is_law or want is Want.LABEL
    return token._replace(kind="word") if token.kind == "name" and is_whole and text[1:] else token


def _note_variables(tokens: list[Token], reader: "AnswerReader") -> None:
    """In a key, a function's letter is a variable if it somewhere has no bracket, or has `(1 − …)`."""
    for index, (token, after) in enumerate(pairwise(tokens)):
        if token.text in _AMBIGUOUS:
            is_bare = after.kind not in ("(", "{", "[", "^") or token.span.text in ("γ", r"\gamma")
            is_factor = [own.text for own in tokens[index + 1 : index + 4]] == ["(", "1", "-"]
            if is_bare or (is_factor and token.text not in ("Gamma", "gamma", "Phi")):
                reader.unknown(Name(token.span, token.text))


def _letters_apart(tokens: list[Token], reader: "AnswerReader") -> list[Token]:
    """A key, a sum or an integral brings in letters of its own, so its words may hold more new ones."""
    is_free = reader.vocabulary.is_open or any(token.kind in ("integral", "sum") for token in tokens)
    whole = {token.text for token in tokens if token.kind in ("name", "word") and len(token.text) == 1}
    whole |= {a.text for a, b in pairwise(tokens) if b.kind in (":", "=") and len(a.text) > 1 + is_free}

    def strangers(word: str) -> int:
        stem = word.partition("_")[0]
        return 3 if is_free and len(stem) <= 3 else int(len(stem) <= 3 or not stem.isascii() or is_free)

    return respelling.letters_apart(tokens, lambda text: text in whole or reader.knows(text), strangers)
