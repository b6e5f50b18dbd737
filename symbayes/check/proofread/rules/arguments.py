"""Links that change only what stands inside a bracket: `Beta(2 + 3, 1) = Beta(5, 1)`, `P(Z > 3 - 1) = P(Z > 2)`."""

from symbayes.check.proofread.claims import Attempt
from symbayes.check.proofread.links import Judgement, Verdict, right, unchecked
from symbayes.check.proofread.rules.equations import equation
from symbayes.check.proofread.rules.kernels import Law
from symbayes.check.proofread.steps.trees import is_numeric, key, numbers_in
from symbayes.notation.tree import (
    Chain,
    Group,
    Name,
    Node,
    Operation,
    Quoted,
    Run,
    as_keyword,
    children,
    walk,
)

Pairs = list[tuple[Node, Node]]


def laws(attempt: Attempt, first: Law, second: Law) -> Judgement:
    """Two members of one family, argument by argument."""
    if first.family is not second.family or len(first.arguments) != len(second.arguments):
        return unchecked("it names two kinds of distribution")
    ours, theirs = ([as_keyword(node) or (None, node) for node in law.arguments] for law in (first, second))
    if [name and name.text for name, _ in ours] != [name and name.text for name, _ in theirs]:
        return unchecked("its distributions are given in different ways")
    texts = [(a.span.text, b.span.text) for (_, a), (_, b) in zip(ours, theirs, strict=True)]
    judged = [equation(attempt, a, b) for a, b in texts]
    if first.family.topic and judged[-1].verdict == Verdict.WRONG and _is_reparametrised(attempt, *texts[-1]):
        judged[-1] = unchecked("its last argument may be given in two ways")
    return _worst({f"argument {number}": judgement for number, judgement in enumerate(judged, 1)})


def worked_inside(attempt: Attempt, left: Node, other: Node) -> Judgement | None:
    """Arithmetic in the arguments of unknown functions, if nothing else differs."""
    pairs = _differences(left, other, is_inside=False)
    if not pairs or not all(_is_a_calculation(before) for before, _ in pairs):
        return None
    judged = {
        before.span.text: equation(attempt, before.span.text, after.span.text) for before, after in pairs
    }
    failed = [pair for pair in pairs if judged[pair[0].span.text].verdict == Verdict.WRONG]
    if len(failed) > 1 or any(_may_be_even(attempt, left, *pair) for pair in failed):
        return unchecked("it may use a symmetry")
    return _worst(judged)


def _is_a_calculation(node: Node) -> bool:
    """In F(1/2) = F(3/4), nothing is being worked out."""
    operators = {part.operator for part in walk(node) if isinstance(part, Operation)}
    is_a_fraction = len(numbers_in(node)) < 3 and bool(operators & {"frac", "/"})
    return bool(operators - {"-", "%"}) and len(numbers_in(node)) > 1 and not is_a_fraction


def _worst(judged: dict[str, Judgement]) -> Judgement:
    for place, judgement in judged.items():
        if judgement.verdict == Verdict.WRONG:
            return judgement._replace(reason=f"in {place}, {judgement.reason}")
    return next((j for j in judged.values() if j.verdict == Verdict.UNCHECKED), right("argument by argument"))


def _is_reparametrised(attempt: Attempt, first: str, second: str) -> bool:
    """A standard deviation beside a variance, or a rate beside a scale."""
    forms = (f"({first})^2", f"({first})^{{1/2}}", f"1/({first})")
    return any(equation(attempt, form, second).verdict == Verdict.RIGHT for form in forms)


def _may_be_even(attempt: Attempt, whole: Node, before: Node, after: Node) -> bool:
    """φ(−x) is φ(x), but P(Z < −x) is not P(Z < x)."""
    is_one_sided = any(sign in key(whole) for sign in "<>") and "abs" not in key(whole)
    return (
        not is_one_sided
        and equation(attempt, f"-({before.span.text})", after.span.text).verdict != Verdict.WRONG
    )


def _differences(left: Node, other: Node, is_inside: bool) -> Pairs | None:
    """The numbers that differ inside calls, or None if anything else does."""
    if key(left) == key(other):
        return []
    if is_inside and is_numeric(left) and is_numeric(other):
        return [(left, other)]
    ours, theirs = children(left), children(other)
    if not ours or _frame(left) != _frame(other):
        return None
    found: Pairs = []
    for i, pair in enumerate(zip(ours, theirs, strict=True)):
        is_argument = isinstance(left, Run) and i > 0 and isinstance(ours[i - 1], Name | Quoted)
        if is_argument and isinstance(pair[0], Group) and _frame(pair[0]) == _frame(pair[1]):
            parts = [_differences(a, b, True) for a, b in zip(*map(children, pair), strict=True)]
        else:
            parts = [_differences(*pair, isinstance(left, Chain))]
        if None in parts:
            return None
        found += [difference for part in parts for difference in part or ()]
    return found


def _frame(node: Node) -> tuple[object, ...]:
    details = (getattr(node, name, None) for name in ("operator", "relations"))
    return type(node), len(children(node)), len(getattr(node, "given", ())), *details
