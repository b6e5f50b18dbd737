"""A boundary that is given by the rule that it makes: `decide A if x < 3.69, otherwise B`."""

import re
from collections.abc import Mapping
from typing import Any

from symbayes.check.reading.claims import Side
from symbayes.check.reading.rules import END, START, blanked
from symbayes.notation.reader import name_key

_VERB = r"(?i:(?:we )?(?:decide(?: for)?|choose|pick|predict|classify(?: \w+)? as|assign(?: \w+)? to) )?"
_CLASS = r"(?i:class )?(\w++)"
_SIGN = r"<=|>=|[<>≤≥⩽⩾]|\\(?:[lg]eq?|[lg]t)(?![a-z])"
_RULE = re.compile(
    rf"{START}(?:{_VERB}{_CLASS} (?:if|iff|when|for) )?"
    rf"(?P<test>[^<>≤≥⩽⩾=,;]{{1,300}}?(?P<sign>{_SIGN})[^<>≤≥⩽⩾=;]{{1,300}}?)"
    rf"(?:[,;]? (?:and )?(?:(?:otherwise|else) {_VERB}{_CLASS}|{_VERB}{_CLASS} otherwise))?{END}"
)


def as_equation(text: str, labels: Mapping[str, Any]) -> tuple[str, Side | None]:
    """The equation of the region's edge, and what the rule says of the region."""
    if len(re.findall(_SIGN, text)) != 1 or "=>" in text or "->" in text or not (rule := _RULE.match(text)):
        return text, None
    names = [name for name in (rule[1], rule[4] or rule[5]) if name]
    classes = [labels.get(name_key(name)) for name in names]
    if None in classes or len(set(classes)) < len(classes) or (names and not rule[1]):
        return text, None
    front, back = blanked(text[: rule.start("sign")], 0, rule.start("test")), text[rule.end("sign") :]
    equation = front + "=".ljust(len(rule["sign"])) + back[: rule.end("test") - rule.end("sign")]
    return equation, Side(tuple(classes), is_above=rule["sign"].startswith((">", "≥", "⩾", r"\g")))
