"""Words that stand for signs, such as `is`, `about` and `which is`. Any other word is left for the reader."""

import re
from collections.abc import Iterator
from contextlib import suppress

from symbayes.check.reading import lists
from symbayes.check.reading.claims import Want
from symbayes.check.reading.laws import is_law_name
from symbayes.check.reading.lists import MAPS_TO
from symbayes.check.reading.rules import END, START, TEXT, Rule, blanked, only, respelt, words
from symbayes.check.reading.vocabulary import Vocabulary
from symbayes.check.reading.wrappers import unboxed
from symbayes.core.errors import NotationError
from symbayes.notation.parser import parse

_IS = "(?:is|are|was|will be|would be)"
_SO = words("so|thus|hence|therefore|then|giving|which gives|this gives") + ",?"
_IMPLIES = r"[⇒⟹∴⇔⟺]|==?>|\\(?:Rightarrow|Longrightarrow|implies|therefore|iff|Leftrightarrow)(?![a-z])"
_THAT_IS = words(r"i\.e\.|that is|which is|which equals|or equivalently|equivalently") + ",?"
_OPENING = words(
    r"(?:the |my )?(?:final )?(?:answer|ans\.?|solution|result)(?: is)?|答え?"
    r"|(?:we|I) (?:get|got|have|find|obtain)(?: that)?|it'?s|(?:it|this|there) is"
)
_PRECISION = words(
    r"(?:(?:rounded|correct) )?(?:to )?(?:\d+|two|three|four|five) ?"
    r"(?:s\.? ?f|d\.? ?p|sig\.? ?figs?|significant (?:figures|digits)|decimal places|decimals)\.?"
    r"|rounded|approx(?:\.|imately)?|respectively|exactly"
)

PHRASES = [
    # Openings and endings
    Rule("b) 1", START + r"(?:[-•] (?=[^\W\d][^\n]{0,80}:)|(?:[a-h]|\d{1,2})\) )"),
    Rule("So the answer is 1", rf"{START}(?:(?:{_SO}|{_IMPLIES}|{MAPS_TO}|{_OPENING} ?[:=]?)\s*+)++"),
    Rule("0.58 (2 d.p.)", rf"(?:,? ?(?:\({_PRECISION}\)|{_PRECISION})|です|である){END}"),
    Rule("58% chance", rf"(?<=%) {words('chance|probability')}{END}"),
    Rule("a 58%", r"(?:^|(?<=[=~⇒]))\s*+an? (?=[\d.]++ ?\\?%\s*+$)"),
    # Between two statements of the answer
    Rule(
        "1/2, that is 0.5",
        rf"(?:[,.;]\s*+)?(?:{words('and')}\s++)?(?:{_SO}|{_IMPLIES}|{_THAT_IS}|{MAPS_TO})",
        "⇒",
    ),
    Rule("1/2, or 0.5", rf",(?=\s*+{words('or')})", "⇒"),
    # Relations
    Rule(
        "is about",
        words(rf"(?:{_IS} )?(?:about|approximately|approx\.?|roughly|around|ca\.)") + "|約|およそ",
        "≈",
    ),
    Rule("proportional to", words(rf"(?:{_IS} )?(?:proportional|prop\.) to"), "∝"),
    Rule("follows", words("is distributed(?: as)?|follows"), "~"),
    Rule("is equal to", words(rf"(?:{_IS} )?(?:equal to|given by|exactly)|equals|{_IS}"), "="),
    Rule("= ≈", r"=\s++≈", "≈"),
    # Arithmetic
    Rule("58 per cent", words("per ?cent"), "%"),
    Rule("7 out of 12", rf"(?<=\d) {words('out of|in|over|divided by')}(?= \d)", "/"),
    Rule("6 plus or minus 1", words("plus or minus|plus/minus"), "±"),
    Rule("2 times 3", words("times"), "*"),
    Rule("int_0^1", r"(?<![\w\\])int(?=_\S{1,20}\^)", "∫"),
    Rule("Σ_k=1", r"Σ(?=_[{(]?\w{1,9} ?=|[ᵢⱼₖₙₓ]₌)", "∑"),
    Rule("sum_{k=1}", r"(?<![\w\\])sum(?=_[{(]\w ?=)", "∑"),
    Rule("prod_{k=1}", r"(?<![\w\\])prod(?=_[{(]\w ?=)", "∏"),
]
OF_NUMBERS = [
    Rule("9 to 1", rf"(?<=\d) {words('to')}(?= \d)", " :"),
    Rule("9:1 in favour", rf"(?<=\d) {words('in favou?r')}{END}"),
]
OF_LABELS = [
    Rule("C is most likely", rf"\s{words('is (?:the )?(?:most|more) (?:likely|probable)')}{END}"),
    Rule("choose C", rf"{START}{words('(?:we |I )?(?:choose|pick|select|decide for)')}(?= \S)"),
]
OVER_THE_SAMPLE = [
    Rule(
        "Σxᵢ",
        r"(?:Σ|\\Sigma|(?<![\w\\])sum(?![a-z]))(?=(?:_\{?[ij]\}?|[ᵢⱼ])?[ (]*+[^\W\d](?:_\{?[ij]|[ᵢⱼ]))",
        "∑",
    ),
]
OF_LAWS = [
    Rule("a standard normal", words("(?:an? |the )?standard normal"), "N(0, 1)"),
    Rule("Γ⁻¹(3, 2)", r"(?:\\?Gamma|Γ)(?:\^\{-1\}|⁻¹)(?=(?:\\left)?\([^()]*,)", "IG"),
    Rule("Beta(1, 2) distribution", words("distribution") + END),
    Rule("standard deviation 2", words("standard deviation|std dev"), "sd"),
]
KEYWORDS = [
    Rule(
        "N(0, variance of 2)",
        r"(?<=[(,])(\s*+(?:mean|variance|var|sd|precision|shape|rate|scale|df|location))"
        r"(?: of)? (?= *+(?:[\w\\.]|-\d))",
        r"\1=",
    ),
]

_PART = re.compile(START + r"\(([a-h])\) ")
_LAW_IN_WORDS = re.compile(
    rf"(?:^|(?<=[=~⇒:]))\s*+(?:an? ++)?(?P<name>{TEXT}\{{\w++\}}|[^\W\d][\w-]*+)"
    r"(?P<rest>(?: ++distribut(?:ion|ed))?,?\s++(?:with(?: parameters?)?|(?P<on>on|over)\b|(?=mean)))?"
)
_EVENT = re.compile(r"(?<![A-Za-z])(?:P|Pr|p|E|Var)\}?(?:\\left)?[(\[]([^()\[\]]{1,200}?)(?:\\right)?[)\]]")
_NOUN_AND_LABEL = re.compile(
    rf"(?:\b[Tt]he )?(?:{TEXT}\{{)?\b(?P<noun>[^\W\d]{{3,20}}) ?\}}?\s{{1,9}}(?P<label>[\w{{}}]{{1,20}}+){END}"
)
_NOUNS = {"urn", "box", "bag", "bowl", "jar", "coin", "die", "door", "machine"}
_NOUNS |= {"hypothesis", "model", "class", "action", "option"}
_ORDINARY = re.compile(r"(?:[\w |=,]|\\(?:mid|theta|mu|lambda) ?)*+")


def in_signs(text: str, vocabulary: Vocabulary) -> str:
    """`text` with signs for its words. A `⇒` is left between two statements of the answer.

    >>> in_signs("So the mean is about 58 percent", Vocabulary()).split()
    ['the', 'mean', '≈', '58', '%']
    """
    text = _EVENT.sub(_as_a_name, text)
    kept, want = list(_names_in(text, vocabulary)), vocabulary.want
    if (part := _PART.match(text)) and part[1] not in vocabulary.symbols and not vocabulary.is_open:
        text = blanked(text, *part.span())
    if want in (Want.LIST, Want.LAW):
        text = lists.with_signs(text, vocabulary.labels, kept)
    if want is Want.LABEL or len(vocabulary.symbols) <= 1:
        text = _without_its_noun(respelt(text, OF_LABELS, kept), vocabulary)
    rules = PHRASES + OVER_THE_SAMPLE * bool(vocabulary.sample) + OF_NUMBERS * (want is Want.NUMBER)
    text = respelt(text, rules, kept)
    text = unboxed(lists.with_commas(text, kept, is_wanted=want in (Want.LIST, Want.LAW)))
    if want in (Want.LAW, Want.ANY):
        return respelt(_with_laws_called(respelt(text, OF_LAWS, kept), vocabulary), KEYWORDS, kept)
    return text


def _without_its_noun(text: str, vocabulary: Vocabulary) -> str:
    """`urn C` as `C`, unless the noun is part of a label."""
    found = _NOUN_AND_LABEL.search(text)
    if (
        not found
        or vocabulary.is_open
        or any(found["noun"].casefold() in own.casefold() for own in vocabulary.labels)
    ):
        return text
    noun = found["noun"].casefold()
    is_known = noun in _NOUNS or (vocabulary.want is Want.LABEL and noun in vocabulary.symbols)
    return blanked(text, found.start(), found.start("label")) if is_known else text


def _names_in(text: str, vocabulary: Vocabulary) -> Iterator[range]:
    """Where the key's labels and symbols stand, and events. Words there are no signs."""
    yield from (range(*event.span(1)) for event in _EVENT.finditer(text))
    for name in (*vocabulary.labels, *vocabulary.symbols):
        if len(name) > 1 and name in text:
            yield from (range(*match.span()) for match in re.finditer(rf"\b{re.escape(name)}\b", text))


def _as_a_name(event: re.Match[str]) -> str:
    """What stands in P(…) only names an event, so it need not be mathematics: `P(D | +)`, `P(it's wet)`."""
    with suppress(NotationError):
        if _ORDINARY.fullmatch(event[1]) or parse(f"({event[1]})"):
            return event[0]
    inside = event[1].replace(r"\mid", "|   ").replace("+", "p")
    before, after = event.start(1) - event.start(), event.end(1) - event.start()
    return event[0][:before] + re.sub(r"[^A-Za-z| ]", "n", inside) + event[0][after:]


def _with_laws_called(text: str, vocabulary: Vocabulary) -> str:
    """`a normal distribution with mean 6` as `normal(mean 6)`. In `a exp(−x)`, the a is no article."""
    for law in _LAW_IN_WORDS.finditer(text):
        name = re.sub(r"\\\w+ ?|[-{}]", "", law["name"])
        if not is_law_name(name):
            continue
        before, after = text[: law.start()], text[law.end() :]
        if law["rest"] and not law["on"]:
            return f"{before}{only(law, 'name')[:-1]}({after})"
        if law["on"] or not (vocabulary.is_open or "a" in vocabulary.symbols or name.casefold() == "exp"):
            text = before + only(law, "name") + after
    return text
