"""How a function that answers a question becomes one that returns a `Derivation`."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec

from symbayes.algebra.signs import known_facts, recording, require
from symbayes.core.errors import SymbayesError
from symbayes.derive.source import Query
from symbayes.derive.state import State
from symbayes.notation.display import applied
from symbayes.working.derivation import Derivation
from symbayes.working.steps import Step, Words

P = ParamSpec("P")


class Answer(NamedTuple):
    title: Words
    result: Any
    working: Callable[[], Iterable[Step]]
    uses: Iterable[Derivation] = ()
    provided: Iterable[Any] = ()  # conditions on what the result is a function of


def derivation(
    answer: Callable[Concatenate[State, P], Answer],
) -> Callable[Concatenate[State, P], Derivation]:
    """Records the conditions that the answer rests on, and remembers it, so that later questions can cite it."""

    @wraps(answer)
    def derive(state: State, *args: P.args, **options: P.kwargs) -> Derivation:
        state = state.simplest_for(_symbols_in(args)) if state.base else state
        key = (answer, args, tuple(options.items()), known_facts())
        if key not in state.cache:
            with recording(state.unknowns) as conditions:
                title, result, working, uses, provided = answer(state, *args, **options)
                relations = dict.fromkeys([*(condition.relation() for condition in conditions), *provided])
                found = Derivation(title, result, working, relations, uses)
            found.source = Query(answer.__name__, state, (*args, *options.values()), result, known_facts())
            state.cache[key] = found, conditions
        found, conditions = state.cache[key]
        for condition in conditions:
            require(condition, SymbayesError("the conditions that this needs contradict each other"))
        return found

    return derive


def _symbols_in(value: Any) -> set[Any]:
    if isinstance(value, tuple):
        return set().union(*map(_symbols_in, value))
    return getattr(value, "free_symbols", set())


def of(state: State, head: str, *items: Any) -> Any:
    """`head(items | data)`"""
    return applied(head, *items, given=state.given)
