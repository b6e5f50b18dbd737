"""Reading things that stand side by side: which are factors, and which are a function and its argument."""

from typing import TYPE_CHECKING, Any

import sympy as sp

from symbayes.notation import functions
from symbayes.notation.ambiguity import is_prefix_function, regrouped, unwrap
from symbayes.notation.matrices import component, is_matrix, multiply
from symbayes.notation.tree import Group, Name, Node, Operation, Run

if TYPE_CHECKING:
    from symbayes.notation.reader import Reader


def factors(reader: "Reader", run: Run) -> list[Any]:
    """The factors of a run, once each function has taken its argument."""
    found, items = [], regrouped(run.items, reader.reading)
    while items:
        item = items.pop(0)
        head, marks = unwrap(item)
        if _is_index(head) and found and is_matrix(found[-1]):
            found[-1] = _marked(reader, component(found[-1], [reader.scalar(head)]), marks)
        elif isinstance(head, Name) and items and (value := _called(reader, head, marks, items)) is not None:
            found.append(value)
        else:
            found.append(reader.value(item))
    return found


def reciprocal(reader: "Reader", run: Run) -> Any:
    """What `/2π` multiplies by."""
    first, *rest = factors(reader, run)
    if rest and reader.reading is None:
        whole, head = run.span.text, run.items[0].span.text
        other = f" or /{head} * {whole[len(head) :].strip()}" if len(run.items) == 2 else ", or use *"
        raise run.span.error(
            f"this may divide by all of '{whole}' or only by its first factor; write /({whole}){other}"
        )
    outside = rest if rest and reader.way("slash") == "narrow" else []
    divisor = first if outside else multiply([first, *rest])
    if not isinstance(divisor, sp.Expr) or divisor.is_Matrix or is_matrix(first):
        raise run.span.error("only a number can divide")
    return multiply([1 / divisor, *outside])


def _called(reader: "Reader", name: Name, marks: list[Operation], items: list[Node]) -> Any | None:
    """The value of a function, which takes its argument off the front of `items`; None for any other name."""
    if functions.INVERSES.get(name.text) in reader.functions and _is_inverse(marks):
        name, marks = Name(name.span, functions.INVERSES[name.text], whole=True), []
    group, later_marks = unwrap(items[0])
    if isinstance(group, Group) and (call := reader._callable(name, group, bool(marks))):
        del items[0]
        return _marked(reader, call(group), marks + later_marks)
    if name.text not in functions.PREFIX_FUNCTIONS or reader.known(name.text) is not None:
        return None
    count = next((i for i, item in enumerate(items) if i and is_prefix_function(item)), len(items))
    count = 1 if count > 1 and reader.way("argument") == "narrow" else count
    argument = Run(items[0].span.to(items[count - 1].span), tuple(items[:count]))
    del items[:count]
    return _marked(reader, reader.apply(name, Group(argument.span, "(", (argument,))), marks)


def _marked(reader: "Reader", value: Any, marks: list[Operation]) -> Any:
    for mark in marks:
        if not isinstance(value, sp.Expr) or (value.is_Matrix and mark.operator != "^"):
            raise mark.span.error(f"'{mark.operator}' cannot apply to this")
        is_power = mark.operator == "^"
        value = reader.raised(value, mark.operands[1]) if is_power else reader.operators[mark.operator](value)
    return value


def _is_index(node: Node) -> bool:
    return isinstance(node, Group) and node.bracket == "[" and len(node.items) == 1


def _is_inverse(marks: list[Operation]) -> bool:
    exponents = [mark.operands[-1].span.text.strip("{}()") for mark in marks]
    return exponents in (["-1"], ["−1"], ["⁻¹"])
