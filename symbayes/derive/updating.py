"""Updating draw by draw, with each posterior as the next prior."""

from collections.abc import Iterator
from typing import Any

import sympy as sp

from symbayes.algebra import columns
from symbayes.core import limits
from symbayes.core.errors import DivergenceError, SymbayesError
from symbayes.core.numbers import from_flint
from symbayes.derive.answers import Answer, derivation
from symbayes.derive.data import Draws, Observation, Value
from symbayes.derive.explain.densities import conclusion
from symbayes.derive.laws import law
from symbayes.derive.state import State
from symbayes.derive.statements import Branch
from symbayes.derive.variables import Variable
from symbayes.notation.display import DOTS, Listing, equation, shortened
from symbayes.working.steps import Step, Table, note, words

_IN_FULL = 3  # updates whose working is written out
_MOST = 2000


@derivation
def draw_by_draw(state: State, theta: Any) -> Answer:
    unknowns = [variable for variable in state.informed if variable.symbol not in state.data]
    lists = {symbol: data for symbol, data in state.data.items() if isinstance(data, Draws)}
    if len(unknowns) != 1 or unknowns[0].symbol != theta or state.events or not lists:
        at_once = law(state, theta)
        return Answer(at_once.title, at_once.result, tuple, [at_once])
    (variable,), count = unknowns, max(len(draws.values) for draws in lists.values())
    limits.at_most(count, _MOST, "draw by draw takes at most {} draws; update at once instead")
    constants = {symbol: data for symbol, data in state.data.items() if symbol not in lists}
    batches = [
        {s: _row(draws, row) for s, draws in lists.items() if row < len(draws.values)} for row in range(count)
    ]
    names, updates, seen = {v.symbol: v.shown for v in state.observed}, [], ()
    for index, batch in enumerate(batches):
        data = batch | {
            s: d
            for s, d in constants.items()
            if index == 0 or s not in names or (isinstance(d, Value) and s in state.inputs)
        }
        shown = [_shown(names[s], d, index) for s, d in batch.items() if s in names]
        seen = (*seen, *shown) if len(seen) < 2 else (seen[0], DOTS, *shown)
        variables = {
            n: v
            for n, v in state.variables.items()
            if v is unknowns[0] or (v.symbol in data and (index == 0 or v.symbol in batch))
        }
        try:
            update = law(State({**variables, variable.name: variable}, data, given=seen), theta)
        except DivergenceError as error:
            raise SymbayesError(f"after draw {index + 1}, {error.cause}; update at once instead") from None
        updates.append((Listing(*shown), update))
        variable = Variable(theta, (Branch(update.result),), seen)

    def working() -> Iterator[Step]:
        yield note("sequential", "Each posterior is the prior for the next draw.")
        for _, update in updates if len(updates) <= _IN_FULL else ():
            yield from update.steps
        if len(updates) > _IN_FULL:
            rows = shortened([(draw, update.result) for draw, update in updates], 16, gap=(DOTS, DOTS))
            yield Table("sequential", (), ("draw", "posterior"), tuple(rows))
        yield conclusion(state, variable.shown, updates[-1][1].result, "the same as updating at once")

    return Answer(words("Posterior of {}, draw by draw", variable.shown), updates[-1][1].result, working)


def _row(draws: Draws, row: int) -> Observation:
    if row in draws.censored:
        return Draws(columns.as_column([sp.S.Zero]), {0: draws.censored[row]}, place=draws.place)
    return Value(from_flint(draws.values[row]), place=draws.place)


def _shown(x: Any, observation: Observation, index: int) -> Any:
    symbol = sp.Symbol(f"{x.name}_{index + 1}", real=True)
    if isinstance(observation, Draws):
        return observation.censored[0].xreplace(
            {s: symbol for s in observation.censored[0].free_symbols if s.name == "draw"}
        )
    return equation(symbol, observation.value)  # pyright: ignore[reportAttributeAccessIssue]
