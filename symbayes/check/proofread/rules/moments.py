"""The algebra of expectations, variances and covariances, which is that of polynomials in the moments."""

import re
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from symbayes.algebra.equality import compare
from symbayes.algebra.points import plain_symbols
from symbayes.check.proofread.claims import Claim
from symbayes.check.proofread.links import Judgement, right, unchecked, wrong
from symbayes.check.proofread.steps.names import symbol
from symbayes.check.proofread.steps.reader import StepReader
from symbayes.check.proofread.steps.trees import bare, is_label
from symbayes.notation.readings import Reading
from symbayes.notation.tree import Group, Name, as_call

_MOMENT = re.compile(r"(?<![A-Za-z])(?:E|[Vv]ar|[Cc]ov|[VD])\}?\s*(?:\\left|\\[Bb]igg?l?)?\s*[(\[]")
_RANDOM = re.compile(r"[U-Zxyz](?:_?\w{1,2})?")
_PLAIN = re.compile(r"[XYZ](?:_?\d)?")  # variables that are no estimators, means or vectors by their names
_INDEPENDENT = "independent variables"
_MOST_OPERATIONS = 40  # inside one moment, which is expanded


def moments(claim: Claim) -> Judgement | None:
    """Right by linearity, or wrong if no usual fact about the variables could make it so."""
    if claim.relation != "=" or not all(map(_MOMENT.search, claim.texts)):
        return None
    readers = _MomentReader(), _MomentReader()
    nodes = [reader.parse(text) for reader, text in zip(readers, claim.texts, strict=True)]
    left, other = (sp.expand(reader.scalar(node)) for reader, node in zip(readers, nodes, strict=True))
    if compare(left, other).equal:
        return right("by the linearity of expectation")
    ours, theirs = readers
    known = ours.moments | theirs.moments
    if not known or not all(_PLAIN.fullmatch(x.name) for m in known.values() for x in m.free_symbols):
        return None
    call = as_call(bare(nodes[0]))
    is_a_name = call and all(map(is_label, call[1].items))  # E[X] = 1 + E[X]/2 is there to be solved
    if is_a_name or ours.written != theirs.written or not all(m.is_polynomial() for m in known.values()):
        return None
    facts = _usual_facts(known)
    sides = {fact: [sp.expand(side.xreplace(facts[fact])) for side in (left, other)] for fact in facts}
    if fact := next((fact for fact, pair in sides.items() if compare(*pair).equal is not False), None):
        return unchecked(f"it holds for {fact}")
    before, after = sides[_INDEPENDENT]
    means = {symbol(f"E {x} 1") for moment in known.values() for x in moment.free_symbols}
    gap = plain_symbols(sp.expand(before - after))
    if plain_symbols(before) != plain_symbols(after) or (gap and gap <= means):
        return None  # a moment may have been given its value
    return wrong("this breaks the rules for expectations and variances")


def _usual_facts(known: dict[Any, Any]) -> dict[str, dict[Any, Any]]:
    """What each moment comes to, if the variables are independent and perhaps more."""

    def given(moment: Any) -> dict[Any, Any]:
        return {
            name: sp.Mul(*(moment(x, k) for x, k in m.as_powers_dict().items())) for name, m in known.items()
        }

    return {
        _INDEPENDENT: given(lambda x, k: symbol(f"E {x} {k}")),
        "variables with one distribution": given(lambda _, k: symbol(f"E {k}")),
        "variables with a mean of 0": given(lambda x, k: symbol(f"E {x} {k}") if k > 1 else 0),
        "variables that are 0 or 1": given(lambda x, _: symbol(f"E {x}")),
    }


class _MomentReader(StepReader):
    """Each E[XᵐYⁿ] is read as a symbol, and `moments` has the product that it stands for."""

    def __init__(self) -> None:
        super().__init__(Reading())
        self.moments: dict[Any, Any] = {}

    def _is_call(self, name: Name, group: Group) -> bool:
        return bool(_MOMENT.fullmatch(f"{name.text}(")) or super()._is_call(name, group)

    def _opaque(self, name: Name, group: Group) -> Any:
        count = 2 if name.text.lower() == "cov" else 1
        if not _MOMENT.fullmatch(f"{name.text}(") or group.given or len(group.items) != count:
            return super()._opaque(name, group)
        x, y = self.scalar(group.items[0]), self.scalar(group.items[-1])
        letters = plain_symbols(sp.Tuple(x, y)) - set(self.moments)
        random = {letter for letter in letters if _RANDOM.fullmatch(letter.name)} or letters
        if sp.count_ops(x * y) > _MOST_OPERATIONS or any(
            p.exp.is_Integer and p.exp > 4 for p in (x * y).atoms(sp.Pow)
        ):
            return super()._opaque(name, group)
        if name.text == "E":
            return self._mean(x, random)
        return self._mean(x * y, random) - self._mean(x, random) * self._mean(y, random)

    def _mean(self, value: Any, random: set[Any]) -> Any:
        total = sp.S.Zero
        for term in sp.Add.make_args(sp.expand(value)):
            constant, varying = term.as_independent(*random, AppliedUndef, as_Add=False)
            if varying != 1:
                self.moments[letter := symbol(f"E[{varying}]")] = varying
                constant *= letter
            total += constant
        return total
