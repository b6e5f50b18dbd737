"""The many ways to part the entries of a list or a table."""

import re
from collections.abc import Collection

from symbayes.check.reading.rules import END, START, Rule, respelt, words
from symbayes.notation.reader import name_key

MAPS_TO = r"(?:[→⟶↦]|-+>|\\(?:to|rightarrow|longrightarrow|mapsto)(?![a-z]))"
_COMMA = "、"  # one that is never a decimal point

# Only where a list or a distribution is expected
SIGNS = [
    Rule("⟨1, 2⟩", START + r"(?:(?:\\left)?\\langle|[⟨<])(?=[^<]*+$)", "("),
    Rule("⟨1, 2⟩", rf"(?:\\rangle|⟩|(?<=[\d%])>){END}", ")"),
    Rule("c(1, 2)", r"(?<![\w\\])c(?=\([^()]*,)"),
    Rule("(1, 2)'", r"(?<=[)\]])['′]" + END, "ᵀ"),
    Rule("between 1 and 2", words("between|from") + r"(?= [-−.\d\\])"),
    Rule("1 to 2", rf"(?<=[\d%}}]) {words('to')}(?= [-−.\d\\])", _COMMA),
    Rule("5.2–6.8", r"^(\s*+[\d.]++%?( ?))[-–](\2[\d.]++%?\s*+)$", rf"\1{_COMMA}\3"),
    Rule("\\frac12\n\\frac13", r"(?<=[\d}]) *+\n(?=\s*+\\[dt]?frac)", ","),
    Rule(
        "a = 1 b = 2",
        r"([=:≈] ?[-−]?[\d./]++%?) (?= *+(?:P\([^()]{1,40}\)|\\?[^\W\d][\w′']{0,20}+(?:\^2)?) ?[=:≈] ?[-−.\d])",
        rf"\1{_COMMA}",
    ),
    Rule("H1 → 0.3", MAPS_TO + r"(?= *+[.\d]| *+\\[dt]?frac)", ":"),
]
WEIGHT_FIRST = [
    Rule("0.3 for H1", r"(?:^|(?<=[,;]))( *+[\d./]++ ?%?) for ([^\W\d]\w*+)(?= *+(?:[,;.]|and |$))", r"\2:\1")
]
COMMAS = [
    Rule("1 and 2", rf"(?:,\s{{0,20}}+)?(?:{words('for all|for|if|where|when|and')}|\\forall|∀)", ","),
    Rule("a: 1\n- b: 2", r"(?<=\n)\s*+[-•](?= [^\W\d][^\n]{0,80}:)"),
    Rule(
        "a = 1\nb = 2",
        r"(?<=[\w)}%]) *+\n(?=\s*+(?!\\(?:approx|propto|sim|times|cdot))(?:[^\W\d]|\\)[^\n]{0,200}[=:≈])",
        ",",
    ),
]
GAPS = [
    Rule("1 2\n3 4", r"(?<=[\d%\]])\n(?=\s*+(?:[-−]?\.?\d|\[))", ";"),
    Rule("[1 2]", r"(?<=[\d%\]])\s(?=\s*+(?:[-−]?\.?\d|\[))", _COMMA),
]

_LABEL_FIRST = re.compile(r"(?:^|(?<=[,;\n])) *+(\w++) (?=[.\d])")
_ONLY_NUMBERS = re.compile(r"[-−\d./%eE\s\[\]();]*")


def with_signs(text: str, labels: Collection[str], kept: Collection[range]) -> str:
    """Round brackets for other kinds, and a colon between each label and its value."""
    text = _LABEL_FIRST.sub(
        lambda label: f"{label[0][:-1]}:" if name_key(label[1]) in labels else label[0], text
    )
    return respelt(respelt(text, WEIGHT_FIRST), SIGNS, kept)


def with_commas(text: str, kept: Collection[range], is_wanted: bool) -> str:
    """Spaces part numbers only where a list `is_wanted`, or has rows. In cases, `if` and `and` are conditions."""
    if (is_wanted or ";" in text) and _ONLY_NUMBERS.fullmatch(text):
        return respelt(text, GAPS)
    return text if "cases" in text or "iecewise" in text else respelt(text, COMMAS, kept)
