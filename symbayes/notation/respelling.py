"""Informal spellings as the tokens that the parser knows: `np` as n p, `12C8` as a binomial coefficient."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache

from symbayes.notation.lexer import Token
from symbayes.notation.tree import Span

_NAMES = ("name", "word")
_SIMPLE = {"number", *_NAMES}
_LONGEST = 24  # letters in a word that is worth splitting, or tokens in an operand
_JOINED = re.compile(r"[A-Za-z]{2,}(?:[- ]+[A-Za-z]{2,})+|Student[- ]+t|B e|G a|P o|chi \^ (?:2|\{ 2 \})")
_COMBINATIONS = re.compile(r"(?P<total>[a-zN])?C_?(?P<chosen>[0-9]+|[a-z])")


def letters_apart(
    tokens: list[Token], is_known: Callable[[str], bool], strangers: Callable[[str], int]
) -> list[Token]:
    """Each unknown word as the known names that spell it, with up to `strangers(word)` other letters."""
    found = []
    for token in tokens:
        is_open = token.kind == "name" and 1 < len(token.text) <= _LONGEST and not is_known(token.text)
        pieces = _pieces(token.text, is_known, strangers(token.text)) if is_open else None
        found += _placed(pieces, token.span) if pieces else [token]
    return found


def _pieces(word: str, is_known: Callable[[str], bool], strangers: int) -> tuple[str, ...] | None:
    @lru_cache
    def split(start: int, spare: int) -> tuple[str, ...] | None:
        if start == len(word):
            return ()
        for end in range(len(word), start, -1):
            piece = word[start:end]
            is_number = piece.isdecimal() and end == len(word) and start > 1 and is_known(word[:start])
            is_stranger = spare > 0 and re.fullmatch(r"[^\W\d_](_.+|\d*)", piece) is not None
            is_free = is_number or is_known(piece)
            if (is_free or is_stranger) and (rest := split(end, spare - (not is_free))) is not None:
                return piece, *rest
        return None

    return next(filter(None, (split(0, spare) for spare in range(strangers + 1))), None)


def _placed(pieces: tuple[str, ...], span: Span) -> Iterator[Token]:
    start = span.start
    for index, piece in enumerate(pieces, 1):
        end = span.end if index == len(pieces) else min(start + len(piece), span.end)
        yield Token("number" if piece.isdecimal() else "word", piece, Span(span.source, start, end))
        start = end


def infix_binomials(tokens: list[Token], symbols: Collection[str]) -> list[Token]:
    """`12C8`, `nCk`, `(n + 1)C(k)` and `12 choose 8`, unless C or the whole word is one of `symbols`."""
    found: list[Token] = []
    pending = tokens[::-1]
    while pending:
        token = pending.pop()
        is_free = token.kind in _NAMES and "C" not in symbols and token.text.replace("_", "") not in symbols
        match = _COMBINATIONS.fullmatch(token.text) if is_free and not _is_called(token, pending) else None
        is_word = token.kind in _NAMES and token.text == "choose"
        is_sign = is_free and token.text in ("C", "nCr")
        left, right = (
            (_operand(found, ")("), _operand(pending, "()")) if match or is_word or is_sign else ([], [])
        )
        is_counted = (
            bool(left) and left[0].kind not in _NAMES and found[-len(left) - 1 :][0].kind not in ("^", "_")
        )
        if is_word and _is_in_a_sum(found):
            found.append(token._replace(kind="choose"))
        elif (is_word and left and right) or (is_sign and is_counted and _are_counts(left, right)):
            found[-len(left) :], pending[-len(right) :] = _binomial(left[::-1], right), []
        elif match and match["total"] and _opens_script(found):
            found += [_token(match["total"], token), token._replace(kind="word", text=f"C_{match['chosen']}")]
        elif match and match["total"]:
            is_multiple = is_counted and left[0].kind == "number" and left[0].span.end == token.span.start
            total = [found.pop()] if is_multiple else []  # as in 2nCn
            found += _binomial([*total, _token(match["total"], token)], [_token(match["chosen"], token)])
        elif match and is_counted and pending[-1].kind != "^":
            found[-len(left) :] = _binomial(left[::-1], [_token(match["chosen"], token)])
        else:
            found.append(token)
    return found


def _operand(tokens: list[Token], brackets: str) -> list[Token]:
    """The number, name or bracket at the end of `tokens`, from the last token backwards."""
    if tokens and tokens[-1].kind in _SIMPLE:
        return tokens[-1:]
    depth, backwards = 0, tokens[:-_LONGEST:-1]
    for count, token in enumerate(backwards, 1):
        depth += (token.kind == brackets[0]) - (token.kind == brackets[1])
        if depth <= 0:
            is_called = brackets == ")(" and any(
                before.kind in _NAMES for before in backwards[count : count + 1]
            )
            return backwards[:count] if count > 2 and not is_called else []
    return []


def _are_counts(left: list[Token], right: list[Token]) -> bool:
    """Two numbers or two brackets are, but not the sides of C in `3 C(5, 2)` or `(1/2) C(5,2)`."""
    is_listed = any(token.kind in (",", ";") or "." in token.text for token in right)
    return (
        bool(right) and (left[0].kind, right[0].kind) in (("number", "number"), (")", "(")) and not is_listed
    )


def _is_in_a_sum(tokens: list[Token]) -> bool:
    """Whether the tokens end as in `(n + 1`, where `choose` takes the whole sum."""
    kinds = "".join(
        "n" if token.kind in _NAMES else "1" if token.kind == "number" else token.kind
        for token in tokens[-8:]
    )
    return re.search(r"\((?:1?n(?:[-+]1?[n1])+|1n)$", kinds) is not None


def _is_called(token: Token, pending: list[Token]) -> bool:
    return token.text == "nCr" and pending[-1].kind == "("


def _opens_script(tokens: list[Token]) -> bool:
    """Whether the tokens end in the `{}_` or `{}^` of `{}_nC_k`."""
    kinds = [token.kind for token in tokens[-3:]]
    return kinds[-1:] == ["_"] or kinds in (["^"], ["{", "}", "^"])


def _token(text: str, at: Token) -> Token:
    return Token("number" if text.isdecimal() else "word", text, at.span)


def _binomial(total: list[Token], chosen: list[Token]) -> list[Token]:
    def braced(tokens: list[Token]) -> list[Token]:
        return [Token("{", "{", tokens[0].span), *tokens, Token("}", "}", tokens[-1].span)]

    return [Token("binom", "binom", total[0].span), *braced(total), *braced(chosen)]


def x_as_times(tokens: list[Token]) -> list[Token]:
    """`7.15 x 10^-8`, for where x is no variable."""
    found: list[Token] = []
    for token, following in zip(tokens, [*tokens[1:], tokens[-1]], strict=True):
        match = re.fullmatch(r"[xX]([0-9]*)", token.text) if token.kind == "name" else None
        is_after_a_number = bool(found) and found[-1].kind == "number" and found[-1].text != "0"
        if match and is_after_a_number and (match[1] or following.kind == "number"):
            found += [Token("*", "*", token.span), *([_token(match[1], token)] if match[1] else [])]
        else:
            found.append(token)
    return found


def differentials_last(tokens: list[Token]) -> list[Token]:
    """`\\int \\frac{dx}{x}` as `\\int \\frac{1}{x} dx`."""
    kinds = [token.kind for token in tokens]
    for start in range(kinds.index("integral") if "integral" in kinds else len(kinds), len(kinds) - 1):
        top = _closer(kinds, start + 1) if kinds[start] == "frac" else None
        if top is None or (bottom := _closer(kinds, top + 1)) is None:
            continue
        first = top - 2 if tokens[top - 2].text == "d" else top - 1
        if tokens[first].kind in _NAMES and re.fullmatch(r"d\w*", tokens[first].text):
            one = [_token("1", tokens[first])] * (first == start + 2)
            return [
                *tokens[:first],
                *one,
                *tokens[top : bottom + 1],
                *tokens[first:top],
                *tokens[bottom + 1 :],
            ]
    return tokens


def _closer(kinds: list[str], opener: int) -> int | None:
    depth = 0
    for index in range(opener, len(kinds) if kinds[opener] == "{" else 0):
        depth += (kinds[index] == "{") - (kinds[index] == "}")
        if not depth:
            return index
    return None


def joined_names(tokens: list[Token], is_name: Callable[[str], bool]) -> list[Token]:
    """`Beta-Binomial(…)`, `Inverse Gamma(…)` and `χ²(…)`, each as one name."""
    found: list[Token] = []
    for token in tokens:
        for count in (5, 4, 3, 2, 1) if token.kind == "(" else ():
            parts = found[-count:]
            spelt = " ".join(part.text for part in parts)
            if _JOINED.fullmatch(spelt) and is_name(text := re.sub(r"\W", "", spelt)):
                found[-count:] = [Token("word", text, parts[0].span.to(parts[-1].span))]
                break
        found.append(token)
    return found
