"""A model, from text or from SymPy objects, and how data are attached to it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

from symbayes.algebra.signs import recording
from symbayes.core import limits
from symbayes.core.errors import Place, SymbayesError, expect, located, suggest
from symbayes.derive.data import Draws, Interpreter, Observation, Value
from symbayes.derive.lines import ModelReader
from symbayes.derive.posterior import Posterior
from symbayes.derive.priors import worked_out
from symbayes.derive.product import factors_of
from symbayes.derive.state import State
from symbayes.derive.statements import Branch, Cases, as_variable, name_of, owner, parents_first
from symbayes.derive.validation import check_branches, check_parameters
from symbayes.derive.variables import Variable, typed
from symbayes.distributions import conventions as styles
from symbayes.distributions.base import Distribution
from symbayes.distributions.multivariate import Multivariate
from symbayes.notation.display import Verbatim, equation
from symbayes.notation.parser import parse
from symbayes.notation.plain import plain
from symbayes.notation.reader import name_key


class Model:
    """Variables and their distributions: `Model({theta: Beta(1, 1), z: Binomial(5, theta)})`."""

    def __init__(self, laws: Mapping[Any, Any], conventions: Mapping[str, str] | None = None) -> None:
        self.conventions = styles.checked({} if conventions is None else conventions)
        self.reader, self.is_from_text = ModelReader(), False
        self.branches: dict[Any, list[Branch]] = {}
        given = {
            as_variable(symbol): law.branches if isinstance(law, Cases) else [Branch(law)]
            for symbol, law in expect(laws, Mapping, "a dict from symbols to distributions").items()
        }
        for symbol, branches in given.items():
            if not branches or not all(isinstance(branch.law, Distribution) for branch in branches):
                raise SymbayesError(f"{name_of(symbol)} needs a distribution, or Cases of distributions")
            if (symbol.shape if symbol.is_Matrix else None) != (
                branches[0].law.shape if isinstance(branches[0].law, Multivariate) else None
            ):
                raise SymbayesError(
                    f"the symbols for {name_of(symbol)} do not have its shape; use a Symbol, sb.vector or sb.matrix"
                )
        by_name = {name_of(symbol): symbol for symbol in given}
        inputs = {name: Variable(symbol, tuple(given[symbol])).inputs for name, symbol in by_name.items()}
        parents = {
            name: [owner(s) for s in sorted(used, key=str) if owner(s) in by_name]
            for name, used in inputs.items()
        }
        for name in parents_first(parents, dict.fromkeys(by_name, Place())):
            self.branches[by_name[name]] = given[by_name[name]]
            self.reader.declare(by_name[name], given[by_name[name]])
        for symbol in (s for used in inputs.values() for s in used if owner(s) not in by_name):
            self.reader.symbols[name_key(symbol.name)] = symbol

    @classmethod
    def from_text(
        cls, text: str, conventions: Mapping[str, str] | None = None, start: Place | None = None
    ) -> Self:
        """From lines such as `theta ~ Beta(1, 1)`. `start` is where the first line stands, for messages."""
        model, text = cls({}, conventions), expect(text, str, "the lines of a model, as text")
        with styles.following(model.conventions), limits.time_limit():
            model.branches, model.is_from_text = model.reader.read(text, start or Place()), True
        if not model.branches:
            raise SymbayesError("the model has no line of the form 'name ~ distribution'", start)
        return model

    def observe(
        self, data: Mapping[Any, Any] | None = None, places: Mapping[str, Place] | None = None
    ) -> Posterior:
        """The model given data, keyed by symbol or by name, in any of the forms that a problem file has."""
        with styles.following(self.conventions), limits.time_limit(), recording() as conditions:
            observations = self._observations({} if data is None else data, places or {})
            variables, symbols = typed(
                self.branches, {name_of(symbol): value for symbol, value in observations.items()}
            )
            retyped = {
                symbol.xreplace(symbols): value.mapped(lambda v: v.xreplace(symbols))
                for symbol, value in observations.items()
            }
            state = State(variables, retyped)
            _check_draws(state)
            state = worked_out(state.changed(given=_written(state)))
            prior = state.unconditioned()
            for variable in state.variables.values():
                check_branches(prior, variable)
                check_parameters(state, variable)
            factors_of(state, state.observed)
        return Posterior(self, state, symbols, tuple(conditions))

    def interpreter(self, name: str) -> Interpreter:
        """What reads the data for one name."""
        node = parse(name) if not name.isidentifier() or not name.isascii() else None
        name = getattr(node, "text", name)
        inputs = (Variable(symbol, tuple(branches)).inputs for symbol, branches in self.branches.items())
        used = set() if self.reader.is_variable(name) else set().union(*inputs)
        symbol = self.reader.known(name)
        if name in self.reader.definitions:
            raise SymbayesError(
                f"{name} is defined by a formula in the model, so it takes no data; ask with '| {name} = …'"
            )
        if symbol is None or not (self.reader.is_variable(name) or not used.isdisjoint(symbol.free_symbols)):
            options = [
                *map(name_of, self.branches),
                *sorted({owner(s) for s in used} - set(map(name_of, self.branches))),
            ]
            raise SymbayesError(
                f"there are data for '{name}', which the model does not use{suggest(name, options)}"
            )
        return Interpreter(
            name_of(symbol),
            symbol,
            self.reader.labels_of(symbol),
            lambda text: self.reader.value(parse(text)),
        )

    def _observations(self, data: Mapping[Any, Any], places: Mapping[str, Place]) -> dict[Any, Observation]:
        if not isinstance(data, Mapping):
            raise SymbayesError("data are keyed by variable, as in {x: [1, 0]}")
        found = {}
        for key, raw in data.items():
            name = key if isinstance(key, str) else name_of(as_variable(key))
            with located(place := places.get(name, Place())):
                interpreter = self.interpreter(name)
                if interpreter.symbol in found:
                    raise SymbayesError(f"the data for {interpreter.name} are given twice")
                found[interpreter.symbol] = replace(interpreter.observation(raw), place=place)
        return found


def _check_draws(state: State) -> None:
    for symbol, observation in state.data.items():
        name = name_of(symbol)
        for other in sorted((state.variables.keys() - {name}) & set(map(owner, observation.symbols))):
            raise SymbayesError(f"data cannot depend on the variable {other}", observation.place)
        is_plain = isinstance(observation, Value) or (
            isinstance(observation, Draws) and not observation.censored
        )
        if name not in state.variables and not is_plain:
            raise SymbayesError(
                f"{name} has no '~' line, so its data are one value or a list of values", observation.place
            )


def _written(state: State) -> tuple[Any, ...]:
    """The data as they stand after a bar: `z = 4` if they are that short."""
    observed = {variable.shown: state.data[variable.symbol] for variable in state.observed}
    if len(observed) <= 2 and all(
        isinstance(o, Value) and (o.value.is_Atom and len(plain(o.value)) < 8) for o in observed.values()
    ):
        return tuple(x if plain(x) == plain(o.value) else equation(x, o.value) for x, o in observed.items())  # pyright: ignore[reportAttributeAccessIssue]
    return (Verbatim("data"),)
