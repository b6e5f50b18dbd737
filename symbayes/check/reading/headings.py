"""The parts of an answer that only name a quantity: `P(H | D)`, `σ²`, `the posterior mean`."""

import re

from symbayes.check.reading.laws import is_law_name
from symbayes.check.reading.reader import AnswerReader
from symbayes.check.reading.vocabulary import QUESTIONS
from symbayes.notation.ambiguity import unwrap
from symbayes.notation.names import split_name
from symbayes.notation.tree import (
    Accumulation,
    Group,
    Name,
    Node,
    Number,
    Omission,
    Operation,
    Quoted,
    Run,
    as_call,
    bare,
    children,
    names_in,
)

_A_VALUE = re.compile(r"\d[./]\d++(?! ?\\?%)|\\[dt]?frac")
_DENSITIES = ("p", "f", "F")  # p(0) is no product
_DENIALS = {"not", "no", "never", "neither", "wrong", "minus"}


def is_name(node: Node, reader: AnswerReader) -> bool:
    """Whether `node` only says what is meant: a heading, P(…), or a few words."""
    is_letters = isinstance(node, Run) and all(isinstance(item, Name | Quoted) for item in node.items)
    return is_letters or is_heading(node, reader) or is_words(node, reader) or bool(question_in(node, reader))


def is_heading(node: Node, reader: AnswerReader) -> bool:
    """`θ`, `σ²`, `f(x)` or `(θ | x)` before the first sign."""
    match node:
        case Name(text=text):
            return text not in ("e", "pi") or reader.known(text) is not None
        case Quoted() | Omission() | Group(given=(_, *_)):
            return True
        case Operation(operator="^", operands=(Name(text=text), power)) if isinstance(bare(power), Number):
            return text not in ("e", "pi") and not text.startswith("C_")
        case Run(items=(Name(text=text), Group(items=items))):
            is_function = text in reader.functions or is_law_name(text)
            kinds = Name | Number if text in _DENSITIES and reader.known(text) is None else Name
            return not is_function and all(isinstance(item, kinds) for item in items)
    return False


def is_words(node: Node, reader: AnswerReader) -> bool:
    """Prose such as `the 95% interval`, which must hold no value of its own and deny nothing."""
    words = [name.text for name in names_in(node) if not (split_name(name.text) or reader.knows(name.text))]
    return bool(words) and not (_DENIALS & {word.lower() for word in words} or holds_a_value(node))


def is_a_threshold(node: Node, reader: AnswerReader) -> bool:
    """`x*` or `the threshold`, which name the point of a boundary and are no coordinate."""
    return all(isinstance(part, Name) for part in children(node) or (node,)) and is_words(node, reader)


def holds_a_value(node: Node) -> bool:
    return _A_VALUE.search(re.sub(r"\([^()]*\)|_\{[^{}]*\}", "", node.span.text)) is not None


def holds_a_heading(node: Node, reader: AnswerReader) -> bool:
    """As `g(x) − h(x)` does."""
    if as_call(node):
        return is_heading(node, reader)
    return any(holds_a_heading(part, reader) for part in children(node))


def question_in(node: Node, reader: AnswerReader) -> Node | None:
    """A part such as P(A | B) or E[θ], which has no value by itself."""
    if isinstance(node, Run):
        for name, after in zip(node.items, node.items[1:], strict=False):
            group = unwrap(after)[0]
            if isinstance(name, Name) and isinstance(group, Group) and not is_law_name(name.text):
                is_asked = name.text in QUESTIONS and reader.known(name.text) is None
                if is_asked or (group.given and name.text != "N"):
                    return name
    if isinstance(node, Accumulation) and node.operator == "integral" and node.low is None:
        return node if question_in(node.body, reader) else None
    return next(filter(None, (question_in(part, reader) for part in children(node))), None)
