"""What follows the bar in a question, as a change to the state."""

from typing import Any

import sympy as sp

from symbayes.algebra.special import Atom
from symbayes.algebra.terms import KINKS
from symbayes.core.errors import SymbayesError
from symbayes.core.labels import Label
from symbayes.derive.data import Supposed
from symbayes.derive.state import State
from symbayes.derive.statements import name_of, owner
from symbayes.distributions.finite import Finite
from symbayes.notation.display import equation


def conditioned(state: State, condition: Any) -> State:
    """One value of one variable is like data, which works for a continuous one too. Any other event is a factor."""
    if isinstance(condition, sp.Expr):
        return _holding_fixed(state, condition)
    event = condition.xreplace(state.known)
    if condition.func is sp.Eq:
        x, value = sorted(condition.args, key=lambda side: side.is_number or isinstance(side, Label))
        if not state.unknowns_in((value := value.xreplace(state.known)).free_symbols):
            if x.is_Symbol and x not in state.data and not _is_an_entry(state, x):
                return _supposing(state, equation(x, value), data={**state.data, x: Supposed(value)})
            if _has_a_density(state, x):
                event = Atom(x.xreplace(state.known) - value)
    if event.free_symbols - set(state.unknowns):  # a table cannot tell where it holds
        counts = (
            v for v in state.unknowns_in(event.free_symbols) if not any(law.has(Finite) for law in v.laws)
        )
        state = state.changed(unlisted=state.unlisted.union(variable.symbol for variable in counts))
    return _supposing(state, condition, events=(*state.events, event))


def whole_constants(state: State, condition: Any) -> dict[Any, Any]:
    """In X + Y = n, a constant that the model does not have is a count like the other side."""
    gaps = (eq.lhs - eq.rhs for eq in condition.atoms(sp.Eq) if not eq.has(Label) and not eq.lhs.is_Matrix)
    return {
        n: sp.Symbol(n.name, integer=True)
        for gap in gaps
        for n in gap.free_symbols
        if state.unknowns_in(gap.free_symbols) and owner(n) not in state.variables and not n.is_integer
        if ((gap - n).is_integer or (gap + n).is_integer) and n not in state.inputs
    }


def _supposing(state: State, shown: Any, **changes: Any) -> State:
    return state.changed(given=(*state.given, shown), supposed=(*state.supposed, shown), **changes)


def _holding_fixed(state: State, x: Any) -> State:
    """Results are then formulas in `x`."""
    if x not in {variable.symbol for variable in state.unknowns.values()}:
        raise SymbayesError(f"a condition is an event, or a variable that is not observed, not {x}")
    variable = state.variables[name_of(x)]
    if state.unknowns_in(variable.inputs):
        return _supposing(state, variable.shown, data={**state.data, x: Supposed(x)})
    others = {name: other for name, other in state.variables.items() if other is not variable}
    return _supposing(state, variable.shown, variables=others)


def _is_an_entry(state: State, x: Any) -> bool:
    return owner(x) in state.variables and state.variables[owner(x)].symbol != x


def _has_a_density(state: State, quantity: Any) -> bool:
    """Whether no single value of `quantity` has weight, so that giving one means a limit of narrow intervals."""
    quantity = quantity.args[0] if isinstance(quantity, sp.Abs) else quantity
    variables = state.unknowns_in(quantity.free_symbols)
    smooth = [v.symbol for v in variables if not v.discrete and not any(law.has(Finite) for law in v.laws)]
    if quantity.has(*KINKS, sp.floor, sp.ceiling) or not smooth:
        return False
    symbols = [s for s in quantity.free_symbols if s in state.unknowns and state.unknowns[s].symbol in smooth]
    return len(smooth) == len(variables) or any(quantity.diff(s).is_nonzero for s in symbols)
