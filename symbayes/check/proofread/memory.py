"""What a document says outside a link: the values that it gives, and which of its decimals are rounded."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from symbayes.check.proofread.steps.names import Given
from symbayes.check.proofread.steps.reader import is_readable, tree
from symbayes.check.proofread.steps.trees import any_call_key, as_pattern, is_numeric, key
from symbayes.core.errors import SymbayesError
from symbayes.files.documents.reading import Chain
from symbayes.notation.tree import Name, Node, Operation, as_call

NEAR = 200  # characters between two formulas
IN_FORCE = 700  # the same, for a value that its section never changes
_FEW_WORDS = 6  # of prose, in which nobody moves on to another case
_SETTING = 3  # values in one formula, which are meant to last
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\W\d_]+")
_MOVING_ON = re.compile(r"\d|\b(?:(?:an)?other|after|but|instead|new|next|now|second)\b", re.IGNORECASE)
_LONGEST_NAME = 80
_SET = re.compile(r"(?:\\left)?\\(?:\{|lbrace)")
_LETTER = re.compile(r"(?:[A-Za-z]|\\[a-z]+)(?:_\w)?")
_PI_AS_VARIABLE = re.compile(r"(?:\A|[-+(|,]|\\mid)\s*(?:\\pi|π)\s*(?:\Z|[-+)|,^]|\\mid|\\right)")


class Definition(NamedTuple):
    chain: Chain
    given: Given


class Memory:
    def __init__(self, chains: Sequence[Chain]) -> None:
        self.rounded: set[str] = set()
        self.definitions: dict[str, list[Definition]] = defaultdict(list)
        self.pi_varies = any(_PI_AS_VARIABLE.search(step.text) for chain in chains for step in chain.steps)
        self._constraints: dict[str, Given] = {}
        self._values: dict[tuple[str, int], set[str]] = defaultdict(set)  # by name and section
        self._leads = {chain.position: chain.lead for chain in chains}  # by each formula's position
        self._positions = list(self._leads)
        self._chains_at = Counter(chain.position for chain in chains)
        for chain in chains:
            with suppress(SymbayesError):
                self._learn(chain)

    def _learn(self, chain: Chain) -> None:
        head, last = chain.steps[0], chain.steps[-1]
        is_equation = chain.relations and chain.relations <= {"=", ":=", "≈"}
        if (
            not is_equation
            or len(head.text) > _LONGEST_NAME
            or head.partial
            or last.partial
            or _SET.match(last.text)
        ):
            return
        node = tree(head.text)
        if isinstance(node, Operation) and node.operator == "+":  # p + q = 1 gives q
            *others, name = node.operands
            if last.text == "1" and not is_numeric(name):
                self._constraints[key(name)] = Given(f"1 - ({' + '.join(term.span.text for term in others)})")
        elif isinstance(node, Name) or not is_numeric(node):
            letters = [tree(step.text) for step in chain.steps[1:-1] if _LETTER.fullmatch(step.text)]
            for name, given in (pair for named in (node, *letters) for pair in _givens(named, last.text)):
                self.definitions[name].append(Definition(chain, given))
                self._values[name, chain.section].add(given.text)

    def definition(self, name: str, chain: Chain) -> Definition | None:
        """The last one before `chain`, or else one just after it, as in 'where r = a + b'."""
        found = self.definitions.get(name, [])
        at = bisect_left(found, chain.position, key=lambda definition: definition.chain.position)
        around = [d for d in found[max(0, at - 1) : at + 3] if d.chain.steps[0] is not chain.steps[0]]
        close = [d for d in around if 0 <= d.chain.position - chain.position <= chain.length + NEAR]
        before = [d for d in around if d.chain.position < chain.position]
        return next(iter([d for d in before if is_near(d.chain, chain)] + close + before), None)

    def value(self, name: str, chain: Chain, reach: float) -> Given | None:
        """As it was defined up to `reach` characters before, or as a constraint gives it."""
        definition = self.definition(name, chain)
        if (
            definition
            and definition.given.text in ("0", "1")
            and not is_near(definition.chain, chain, IN_FORCE)
        ):
            definition = None  # a special case from elsewhere would make too many things equal
        if definition and chain.position - definition.chain.position <= reach:
            return definition.given if is_readable(definition.given.text) else None
        return self._constraints.get(name)

    def spelling(self, name: str) -> str:
        return self.definitions[name][0].chain.steps[0].text if name in self.definitions else name

    def is_certain(self, name: str, chain: Chain) -> bool:
        """Whether `name` was given shortly before `chain`, no other value in its section, and still holds."""
        definition = self.definition(name, chain)
        if definition is None or definition.chain.position >= chain.position or re.match("P .*·", name):
            return False
        source, text = definition.chain, definition.given.text
        if self._values[name, chain.section] != {text} or not is_near(source, chain, IN_FORCE):
            return False
        is_one_chain = all(is_readable(step.text) for step in source.steps[1:])
        return is_one_chain and not (is_numeric(tree(text)) and self._may_have_changed(source, chain))

    def _may_have_changed(self, source: Chain, chain: Chain) -> bool:
        """Prose can give a letter a new number without any formula, as in 'with twice as many tosses'."""
        first, last = (bisect_right(self._positions, end.position) for end in (source, chain))
        prose = " ".join(self._leads[position] for position in self._positions[first:last])
        is_brief = len(_WORD.findall(prose)) <= _FEW_WORDS or self._chains_at[source.position] >= _SETTING
        return not is_brief or bool(_MOVING_ON.search(prose))


def _givens(head: Node, text: str) -> Iterator[tuple[str, Given]]:
    """Each key under which `head = text` is found. `f(x) = x²` also serves for f(2), f′(x) and df/dx."""
    yield key(head), Given(text)
    call = as_call(head)
    pattern = call and "_prime" not in call[0].text and as_pattern(*call)
    if not (call and pattern and isinstance(letter := pattern[1], Name) and letter.text.islower()):
        return
    if re.search(rf"(?<![A-Za-z\\_]){re.escape(letter.span.text)}(?![A-Za-z_])", text):
        yield from ((name, Given(text, letter.text)) for name in (pattern[0], any_call_key(call[0])))


def is_near(earlier: Chain, later: Chain, reach: int = NEAR) -> bool:
    gap = later.position - earlier.position - earlier.length
    return earlier.section == later.section and earlier.position <= later.position and gap <= reach
