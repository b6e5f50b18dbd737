"""Respelling an answer in place. The text keeps its length, so that an error points at the right character."""

import re
from collections.abc import Collection, Iterable, Iterator

from symbayes.notation.alphabet import TEXTS

# Runs of white space are matched possessively or up to a bound, so that no text takes quadratic time.
START = r"^\s*+"
END = r"(?=(?:[\s}]|\\end\{\w+\*?\}){0,80}+$)"
TEXT = rf"\\(?:{'|'.join(sorted(TEXTS))}) ?"

_BRACKET = r"(?P<opener>[(\[{]|\\begin)|(?P<closer>[)\]}]|\\end)"


class Rule:
    """What `pattern` matches, as it does in `example`, becomes `sign`. That may refer to groups, as in `re.sub`."""

    def __init__(self, example: str, pattern: str, sign: str = "") -> None:
        self.example, self.pattern, self.sign = example, re.compile(pattern), sign

    def applied(self, text: str, kept: Collection[range] = ()) -> str:
        def replaced(match: re.Match[str]) -> str:
            is_kept = any(match.start() < span.stop and span.start < match.end() for span in kept)
            return match[0] if is_kept else match.expand(self.sign).ljust(len(match[0]))

        return self.pattern.sub(replaced, text)


def respelt(text: str, rules: Iterable[Rule], kept: Collection[range] = ()) -> str:
    """Each rule in turn, except on the characters that are `kept`."""
    for rule in rules:
        if rule.pattern.search(text):
            text = rule.applied(text, kept)
    return text


def words(pattern: str) -> str:
    """A pattern for words that stand apart, bare or in `\\text{…}`, with or without a capital."""
    bare = rf"(?<![\w\\{{/^])(?=[^A-Z]|.[^A-Z])(?i:{pattern})(?![\w}}+/^]|[-*][^\d*])"
    return rf"(?:{TEXT}\{{ ?(?i:{pattern}) ?\}}|{bare})"


def blanked(text: str, start: int, end: int) -> str:
    return text[:start] + " " * (end - start) + text[end:]


def only(match: re.Match[str], group: int | str = 1) -> str:
    """A match with all but one group blanked."""
    return match[group].rjust(match.end(group) - match.start()).ljust(len(match[0]))


def outside_brackets(pattern: str, text: str) -> Iterator[re.Match[str]]:
    depth = 0
    for match in re.finditer(f"{_BRACKET}|{pattern}", text):
        depth += bool(match["opener"]) - bool(match["closer"])
        if not (depth or match["opener"] or match["closer"]):
            yield match
