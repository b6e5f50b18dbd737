"""Words that stand for signs, such as `is`, `about` and `which is`. Any other word is left for the reader."""

import re
from contextlib import suppress

from symbayes.check.reading.claims import Want
from symbayes.check.reading.laws import is_law_name
from symbayes.check.reading.vocabulary import Vocabulary
from symbayes.check.reading.wrappers import END, START, TEXT, blank, places_of, rules, unboxed
from symbayes.core.errors import NotationError
from symbayes.notation.parser import parse
from symbayes.notation.reader import name_key


def _words(pattern: str) -> str:
    """Words, bare or in `\\text{…}`, with or without a capital."""
    is_apart, is_no_acronym = r"(?<![\w\\{/^])", r"(?=[^A-Z]|.[^A-Z])"
    return (
        rf"(?:{TEXT}\{{ ?(?i:{pattern}) ?\}}|{is_apart}{is_no_acronym}(?i:{pattern})(?![\w}}+/^]|[-*][^\d*]))"
    )


_SO = _words("so|thus|hence|therefore|then|giving|which gives|this gives") + ",?"
_ARROW = r"(?:[⇒⟹∴⇔⟺]|==?>|\\(?:Rightarrow|Longrightarrow|implies|therefore|iff|Leftrightarrow)(?![a-z]))"
_MAPS_TO = r"(?:[→⟶↦]|-+>|\\(?:to|rightarrow|longrightarrow|mapsto)(?![a-z]))"
_THAT_IS = _words(r"i\.e\.|that is|which is|which equals|or equivalently|equivalently") + ",?"
_OPENING = _words(
    r"(?:the |my )?(?:final )?(?:answer|ans\.?|solution|result)(?: is)?|答え?|(?:we|I) (?:get|got|have|find|obtain)"
    r"(?: that)?|it'?s|(?:it|this|there) is"
)
_PRECISION = (
    r"(?:(?:rounded|correct) )?(?:to )?(?:\d+|two|three|four|five) ?"
    r"(?:s\.? ?f|d\.? ?p|sig\.? ?figs?|significant (?:figures|digits)|decimal places|decimals)\.?"
    r"|rounded|approx(?:\.|imately)?|respectively|exactly"
)
_IS = r"(?:is|are|was|will be|would be)"

_PHRASES = rules(
    (START + r"(?:[-•] (?=[^\W\d][^\n]{0,80}:)|(?:[a-h]|\d{1,2})\) )", ""),
    (rf"{START}(?:(?:{_SO}|{_ARROW}|{_MAPS_TO}|{_OPENING} ?[:=]?)\s*+)++", ""),
    (rf"(?:,? ?(?:\({_words(_PRECISION)}\)|{_words(_PRECISION)})|です|である){END}", ""),
    (rf"(?:[,.;]\s*+)?(?:{_words('and')}\s++)?(?:{_SO}|{_ARROW}|{_THAT_IS})|,(?=\s*+{_words('or')})", "⇒"),
    (_words(rf"(?:{_IS} )?(?:about|approximately|approx\.?|roughly|around|ca\.)") + "|約|およそ", "≈"),
    (_words(rf"(?:{_IS} )?(?:proportional|prop\.) to"), "∝"),
    (_words(r"is distributed(?: as)?|follows"), "~"),
    (_words(rf"(?:{_IS} )?(?:equal to|given by|exactly)|equals|{_IS}"), "="),
    (r"=\s++≈", "≈"),
    (_words("per ?cent"), "%"),
    (rf"(?<=%) {_words('chance|probability')}{END}", ""),
    (r"(?:^|(?<=[=~⇒]))\s*+an? (?=[\d.]++ ?\\?%\s*+$)", ""),
    (r"(?<=\d) " + _words("out of|in|over|divided by") + r"(?= \d)", "/"),
    (_words("times"), "*"),
    (_words("standard deviation|std dev"), "sd"),
    (r"(?<![\w\\])int(?=_\S{1,20}\^)", "  ∫"),
    (r"(?<![\w\\])sum(?=_[{(]\w ?=)", "  ∑"),
    (r"(?<![\w\\])prod(?=_[{(]\w ?=)", "   ∏"),
    (r"Σ(?=_\{?\(?\w{1,9} ?=|[ᵢⱼₖₙₓ]₌)", "∑"),
)
_OVER_THE_SAMPLE = rules(
    (r"(?:Σ|\\Sigma|(?<![\w\\])sum(?![a-z]))(?=(?:_\{?[ij]\}?|[ᵢⱼ])?[ (]*+[^\W\d](?:_\{?[ij]|[ᵢⱼ]))", "∑"),
)
_SEPARATORS = rules(
    (r"(?:,\s{0,20}+)?(?:" + _words("for all|for|if|where|when|and") + r"|\\forall|∀)", ","),
    (r"(?<=\n)\s*+[-•](?= [^\W\d][^\n]{0,80}:)", ""),
    (r"(?<=[\w)}%]) *+\n(?=\s*+(?!\\(?:approx|propto|sim|times|cdot))(?:[^\W\d]|\\)[^\n]{0,200}[=:≈])", ","),
)
_IN_A_LIST = rules(
    (START + r"(?:(?:\\left)?\\langle|[⟨<])(?=[^<]*+$)", "("),
    (rf"(?:\\rangle|⟩|(?<=[\d%])>){END}", ")"),
    (r"(?<![\w\\])c(?=\([^()]*,)", ""),
    (_words("between|from") + r"(?= [-−.\d\\])", ""),
    (r"(?<=[\d%}]) " + _words("to") + r"(?= [-−.\d\\])", "、"),  # a comma that is never a decimal point
    (r"(?<=[\d}]) *+\n(?=\s*+\\[dt]?frac)", ","),
    (_words("(?:an? |the )?standard normal"), "N(0, 1)"),
    (r"(?:\\?Gamma|Γ)(?:\^\{-1\}|⁻¹)(?=(?:\\left)?\([^()]*,)", "IG"),
    (r"(?<=[)\]])['′]" + END, "ᵀ"),
    (_MAPS_TO + r"(?= *+[.\d]| *+\\[dt]?frac)", ":"),
)
_LINK = rules((_MAPS_TO, "⇒"))[0]
_ONLY_NUMBERS = re.compile(r"[-−–\d./%eE\s\[\]();]*")
_DASHED = re.compile(r"^(\s*+[\d.]++%?( ?))[-–](\2[\d.]++%?\s*+)$")  # an interval
_GAP = re.compile(r"(?<=[\d%\]])\s(?=\s*+(?:[-−]?\.?\d|\[))")
_LABEL_FIRST = re.compile(r"(?:^|(?<=[,;\n])) *+(\w++) (?=[.\d])")
_WEIGHT_FIRST = re.compile(r"(?:^|(?<=[,;]))( *+[\d./]++ ?%?) for ([^\W\d]\w*+)(?= *+(?:[,;.]|and |$))")
_LAW_IN_WORDS = re.compile(
    rf"(?:^|(?<=[=~⇒:]))\s*+(?P<article>an? ++)?(?P<name>{TEXT}\{{\w++\}}|[^\W\d][\w-]*+)"
    rf"(?P<rest>(?: ++distribut(?:ion|ed))?,?\s++(?:with(?: parameters?)?|(?P<on>on|over)|(?=mean)))?"
)
_KEYWORD = re.compile(
    r"(?<=[(,])(\s*+(?:mean|variance|var|sd|precision|shape|rate|scale|df|location))( of)? (?! *=)"
)
_EVENT = re.compile(r"(?<![A-Za-z])(?:P|Pr|p|E|Var)\}?(?:\\left)?[(\[]([^()\[\]]{1,200}?)(?:\\right)?[)\]]")
_ORDINARY = re.compile(r"(?:[\w |=,]|\\(?:mid|theta|mu|lambda) ?)*+")


def in_signs(text: str, vocabulary: Vocabulary) -> str:
    """`text` with its columns unchanged. A `⇒` is left between two statements of the answer.

    >>> in_signs("So the mean is about 58 percent", Vocabulary()).split()
    ['the', 'mean', '≈', '58', '%']
    """
    text = _EVENT.sub(_as_a_name, text)
    kept = places_of((*vocabulary.labels, *(name for name in vocabulary.symbols if len(name) > 1)), text)
    kept += [range(*event.span(1)) for event in _EVENT.finditer(text)]
    if (part := re.match(r"\s*+\(([a-h])\) ", text)) and not (
        part[1] in vocabulary.symbols or vocabulary.is_open
    ):
        text = blank(part[0]) + text[part.end() :]
    is_listed = vocabulary.want in (Want.LIST, Want.LAW)
    if is_listed:
        text = _LABEL_FIRST.sub(
            lambda m: f"{m[0][:-1]}:" if name_key(m[1]) in vocabulary.labels else m[0], text
        )
        text = _WEIGHT_FIRST.sub(lambda match: f"{match[2]}:{match[1]}".ljust(len(match[0])), text)
    chosen = [*_IN_A_LIST * is_listed, *_PHRASES, _LINK, *_OVER_THE_SAMPLE * bool(vocabulary.sample)]
    for rule in chosen + _SEPARATORS * ("cases" not in text and "iecewise" not in text):
        text = rule(text, kept)
    text = unboxed(text)
    if (is_listed or ";" in text) and _ONLY_NUMBERS.fullmatch(text):
        text = _DASHED.sub(r"\1、\3", text) if is_listed else text
        return _GAP.sub(lambda gap: ";" if gap[0] == "\n" else "、", text)
    return _with_laws_called(text) if vocabulary.want in (Want.LAW, Want.ANY) else text


def _as_a_name(event: re.Match[str]) -> str:
    """What stands in P(…) only names an event, so it need not be mathematics: `P(D | +)`, `P(it's wet)`."""
    with suppress(NotationError):
        if _ORDINARY.fullmatch(event[1]) or parse(f"({event[1]})"):
            return event[0]
    inside = event[1].replace(r"\mid", "|   ").replace("+", "p")
    before, after = event.start(1) - event.start(), event.end(1) - event.start()
    return event[0][:before] + re.sub(r"[^A-Za-z| ]", "n", inside) + event[0][after:]


def _with_laws_called(text: str) -> str:
    """`a normal distribution with mean 6 and variance 2` as `normal(mean = 6, variance = 2)`."""
    for law in _LAW_IN_WORDS.finditer(text):
        if not is_law_name(re.sub(r"\\\w+ ?|[-{}]", "", law["name"])):
            continue
        name = law["name"].rjust(law.end("name") - law.start())
        if law["on"] or not law["rest"]:
            text = text[: law.start()] + name.ljust(len(law[0])) + text[law.end() :]
        else:
            return _with_keywords(
                text[: law.start()] + f"{name}(".ljust(len(law[0])) + text[law.end() :] + ")"
            )
    return _with_keywords(re.sub(_words("distribution") + END, lambda word: blank(word[0]), text))


def _with_keywords(text: str) -> str:
    return _KEYWORD.sub(lambda match: f"{match[1]}=".ljust(len(match[0])), text)
