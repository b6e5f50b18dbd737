"""New draws: `next(x)` becomes one more variable with the same law."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count
from typing import Any

import sympy as sp

from symbayes.core.dynamic import Dynamic
from symbayes.core.errors import SymbayesError, expect, suggest
from symbayes.derive.data import Value
from symbayes.derive.state import State, entries
from symbayes.derive.statements import Branch, as_variable, name_of, owner
from symbayes.derive.validation import check_parameters
from symbayes.derive.variables import Variable
from symbayes.distributions.finite import as_value
from symbayes.notation.display import applied
from symbayes.notation.names import split_name
from symbayes.notation.unicode import pretty


class NextDraw(Dynamic, sp.Function):
    """Its arguments are the symbol, which further draw it is, and pairs that fix covariates."""

    is_real = True

    def notation(self) -> Any:
        return applied("next", self.args[0])


def Next(x: Any, at: Mapping[Any, Any] | None = None, draw: int = 1) -> Any:
    """A further draw of `x`, for use in any question. `at` gives its covariates, and `draw=2` is a second one."""
    x, draw = as_variable(x), expect(draw, int, "the number of a new draw")
    covariates = expect({} if at is None else at, Mapping, "a dict from covariates to values")
    pairs = [
        pair for key, value in covariates.items() for pair in _entries_of(as_variable(key), as_value(value))
    ]
    fixed = sp.Tuple(*(sp.Tuple(*pair) for pair in pairs))
    return (
        x.applyfunc(lambda entry: NextDraw(entry, draw, fixed)) if x.is_Matrix else NextDraw(x, draw, fixed)
    )


def _entries_of(covariate: Any, value: Any) -> Iterable[tuple[Any, Any]]:
    if getattr(value, "shape", None) != getattr(covariate, "shape", None):
        raise SymbayesError(f"{pretty(value)} does not have the shape of {name_of(covariate)}")
    return entries(covariate, value).items()


def with_draws(state: State, expr: Any) -> tuple[State, Any]:
    """A state that has a variable for each `next(…)` in `expr`, and `expr` in those variables."""
    symbols = {}
    for draw in sorted(expr.atoms(NextDraw), key=sp.default_sort_key):
        x, number, fixed = draw.args
        if not x.is_Symbol or owner(x) not in state.variables:
            raise SymbayesError(
                f"next(…) needs a variable with a '~' line, not {x}{suggest(str(x), state.variables)}"
            )
        original = state.variables[owner(x)]
        state, new = _drawn(state, original, number, dict(fixed))
        symbols[draw] = entries(original.symbol, new.symbol)[x]
    return state, expr.xreplace(symbols)


def _drawn(state: State, original: Variable, number: Any, fixed: dict[Any, Any]) -> tuple[State, Variable]:
    key = ("next", original.name, number, tuple(fixed.items()))
    if made := next((v for v in state.variables.values() if v.key == key), None):
        return state, made
    if key not in state.cache:
        state.cache[key] = _new_variable(state, original, number, fixed, key)
    return state.cache[key]


def _new_variable(
    state: State, original: Variable, number: Any, fixed: dict[Any, Any], key: Any
) -> tuple[State, Variable]:
    inputs = set().union(*(variable.inputs for variable in state.ancestry([original])))
    for symbol in fixed.keys() - inputs:
        raise SymbayesError(
            f"{original.name} does not depend on {symbol}{suggest(str(symbol), sorted(map(str, inputs)))}"
        )
    values = {symbol: value for symbol, value in fixed.items() if symbol in original.inputs}
    for symbol in sorted(original.inputs - set(values), key=str):
        parent = state.variables.get(owner(symbol))
        observation = state.data.get(parent.symbol if parent else symbol)
        if (
            parent and observation is not None and not isinstance(observation, Value)
        ):  # it changes from draw to draw too
            state, new = _drawn(
                state, parent, number, {s: v for s, v in fixed.items() if s not in original.inputs}
            )
            values[symbol] = entries(parent.symbol, new.symbol)[symbol]
        elif symbol in state.rows:
            raise SymbayesError(
                f"a new {original.name} needs its {owner(symbol)}: write next({original.name}, {owner(symbol)} = …)"
            )
    name = _unused_name(state, original.name)
    symbol = (
        original.laws[0].unknown(name)
        if original.symbol.is_Matrix
        else sp.Symbol(name, **original.symbol.assumptions0)
    )
    new = Variable(
        symbol, tuple(filter(None, (_at(branch, values) for branch in original.branches))), key=key
    )
    if not new.branches:
        raise SymbayesError(f"no branch of {original.name} covers these values")
    state = replace(state, variables={**state.variables, name: new}, base=state)
    if fixed:
        check_parameters(state, new)
    return state, new


def _at(branch: Branch, values: dict[Any, Any]) -> Branch | None:
    """The branch with some inputs replaced, or None if it then never applies."""
    fixed = {symbol: value for symbol, value in values.items() if not value.free_symbols}
    if any(fixed.get(symbol, value) != value for symbol, value in branch.when.items()):
        return None
    kept = replace(
        branch, when={symbol: value for symbol, value in branch.when.items() if symbol not in fixed}
    )
    return kept.renamed(values) if values else kept


def _unused_name(state: State, name: str) -> str:
    """x̃, or `ball_next` for a word, as one Japanese character is."""
    parts = split_name(name)
    stem = (
        f"{parts.stem}tilde{name[len(parts.stem) :]}"
        if parts and not parts.accent and name < "\u2e80"
        else f"{name}_next"
    )
    return next(
        found for k in count(1) if (found := stem if k == 1 else f"{stem}_{k}") not in state.variables
    )
