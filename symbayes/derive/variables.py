"""Variables and constants as SymPy symbols that carry what their place in the model says about them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import sympy as sp

from symbayes.algebra.signs import at_least, holds
from symbayes.core.errors import Place, SymbayesError, nearest
from symbayes.derive.data import Counts, Draws, Observation, Summary, Value
from symbayes.derive.statements import Branch, name_of, owner
from symbayes.distributions.density import Jeffreys
from symbayes.distributions.finite import Finite
from symbayes.distributions.marginals import Unknown
from symbayes.distributions.multivariate import Multivariate
from symbayes.working.steps import Step


@dataclass(frozen=True, eq=False)
class Variable:
    """`given` is what its law is already conditioned on, and `origin` writes the steps that found the law."""

    symbol: Any
    branches: tuple[Branch, ...]
    given: tuple[Any, ...] = ()
    origin: Callable[[], Iterable[Step]] = tuple
    key: Any = None  # tells apart the new draws of one variable

    @cached_property
    def name(self) -> str:
        return name_of(self.symbol)

    @property
    def place(self) -> Place:
        return self.branches[0].place

    @property
    def laws(self) -> list[Any]:
        return [branch.law for branch in self.branches]

    @property
    def law(self) -> Any | None:
        """The law, if there are no branches."""
        return None if self.branches[0].selectors else self.branches[0].law

    @cached_property
    def discrete(self) -> bool:
        return all(law.discrete for law in self.laws)

    @property
    def unknown(self) -> Unknown:
        """A table of values that need not be whole is a sum of point masses, unless it can be listed."""
        return Unknown(self.symbol, self.discrete and bool(self.symbol.is_Matrix or self.symbol.is_integer))

    @cached_property
    def inputs(self) -> set[Any]:
        """Every symbol that its lines use."""
        return set().union(*(branch.selectors | branch.law.free_symbols for branch in self.branches))

    @property
    def shown(self) -> Any:
        """Its name, as one symbol."""
        return sp.Symbol(self.name) if self.symbol.is_Matrix else self.symbol


def typed(
    model: Mapping[Any, list[Branch]], data: Mapping[str, Observation]
) -> tuple[dict[str, Variable], dict[Any, Any]]:
    """The variables by name, and the typed symbol for each symbol as it was written."""
    for symbol, branches in model.items():
        _require_one_kind(name_of(symbol), branches)
    names = {name_of(symbol) for symbol in model}
    written = {symbol: Variable(symbol, tuple(branches)).inputs for symbol, branches in model.items()}
    constants = {s for inputs in written.values() for s in inputs if owner(s) not in names}
    constants |= {s for observation in data.values() for s in observation.symbols}
    _refuse_misspellings(model, written, constants, data)
    flags: dict[str, dict[str, bool]] = {s.name: _declared(s) for s in constants}
    for name, assumptions in _from_places(model, data) if constants else ():
        if name in flags and name.partition("[")[0] not in data:
            flags[name] = {**assumptions, **flags[name]}
    by_name = {name: sp.Symbol(name, **{"real": True, **assumptions}) for name, assumptions in flags.items()}
    symbols = {s: by_name[s.name] for s in constants}
    variables = {}
    for symbol, branches in model.items():
        own = {s: by_name[s.name] for s in written[symbol] if s.name in by_name and by_name[s.name] != s}
        if missing := [s for s in written[symbol] if s.name not in by_name]:
            raise SymbayesError(
                f"{missing[0]} is not a part of {owner(missing[0])} that its line provides", branches[0].place
            )
        branches = [branch.renamed(own) for branch in branches] if own else branches
        new = _symbol_for(name_of(symbol), branches, model)
        if not symbol.is_Matrix and (extra := _declared(symbol).keys() - _declared(new).keys()):
            raise SymbayesError(
                f"the symbol {symbol} is declared {min(extra)}, but its distribution does not make it so"
            )
        variables[name_of(symbol)] = Variable(new, tuple(branches))
        by_name |= {s.name: s for s in Unknown(new).symbols}
        symbols |= own | {s: by_name[s.name] for s in Unknown(symbol).symbols if s.name in by_name}
    return variables, symbols


def _declared(symbol: Any) -> dict[str, bool]:
    return {
        flag: True
        for flag in ("integer", "positive", "nonnegative", "negative")
        if getattr(symbol, f"is_{flag}")
    }


def _from_places(
    model: Mapping[Any, list[Branch]], data: Mapping[str, Observation]
) -> Iterator[tuple[str, dict[str, bool]]]:
    """(name, assumptions) wherever a symbol's place says something: a variance is positive, a count is whole."""
    for symbol, branches in model.items():
        for law in (branch.law for branch in branches):
            for _, value, domain in law.slots():
                for entry in value.flat() if value.is_Matrix else [value]:
                    factors = [
                        factor.as_base_exp()[0]
                        for factor in sp.Mul.make_args(entry)
                        if not factor.is_positive
                    ]
                    if entry.is_Symbol or (
                        domain.assumptions.get("positive") and all(f.is_Symbol for f in factors)
                    ):
                        yield from ((str(factor), domain.assumptions) for factor in factors)
            yield from (
                (c.expr.name, {"positive": True})
                for c, _ in law.constraints()
                if c.strict and c.expr.is_Symbol
            )
        if observation := data.get(name_of(symbol)):
            drawn = _of_a_draw(branches)
            yield from (
                (value.name, flags) for value, flags in _data_places(observation, drawn) if value.is_Symbol
            )


def _data_places(observation: Observation, drawn: dict[str, bool]) -> Iterator[tuple[Any, dict[str, bool]]]:
    count, signs = {"integer": True, "nonnegative": True}, {k: v for k, v in drawn.items() if k != "integer"}
    match observation:
        case Value(value=value):
            yield from ((entry, drawn) for entry in (value.flat() if value.is_Matrix else [value]))
        case Draws(values=values) if values and isinstance(values[0], sp.Basic):
            yield from ((value, drawn) for value in values)
        case Counts(counts=counts):
            yield from ((value, count) for value in counts.values())
        case Summary(statistics=statistics):
            special = {"n": {"integer": True, "positive": True}, "mean": signs, "sum_of_logs": {}}
            for key, value in statistics.items():
                yield value, special.get(key, drawn if key in ("sum", "min", "max") else {"positive": True})


def _of_a_draw(branches: list[Branch]) -> dict[str, bool]:
    """What holds of every value of a variable."""
    laws = [branch.law for branch in branches]
    if isinstance(laws[0], Multivariate):
        return laws[0].assumptions_of_a_draw()
    if any(isinstance(law, Finite) and law.has_labels for law in laws):
        return {}
    discrete = all(law.discrete for law in laws)
    whole = discrete and all(v.is_integer for law in laws if isinstance(law, Finite) for v in law.table)
    lows = [low for law in laws for low in (law.table if isinstance(law, Finite) else law.support()[:1])]
    flags = {"integer": True} if whole else {"real": True}
    if all(low.is_extended_nonnegative or (low.free_symbols and holds(at_least(low, 0))) for low in lows):
        touches_zero = any(
            not low.is_positive for law in laws if law.discrete or law.has(Finite) for low in lows
        )
        flags["nonnegative" if touches_zero else "positive"] = True
    return flags


def _require_one_kind(name: str, branches: list[Branch]) -> None:
    laws = [branch.law for branch in branches]
    kinds = [
        ("labels" if getattr(law, "has_labels", False) else getattr(law, "shape", "numbers")) for law in laws
    ]
    if len(set(kinds)) > 1:
        odd = next(branch for branch, kind in zip(branches, kinds, strict=True) if kind != kinds[0])
        raise SymbayesError(
            f"the branches of {name} must give values of one kind: labels, numbers, or vectors of one length",
            odd.place,
        )
    if len({law.discrete for law in laws if not isinstance(law, Finite)}) > 1:
        raise SymbayesError(
            f"{name} cannot be a count in one branch and continuous in another", branches[-1].place
        )


def _symbol_for(name: str, branches: list[Branch], model: Mapping[Any, list[Branch]]) -> Any:
    laws = [branch.law for branch in branches]
    if isinstance(laws[0], Multivariate):
        return laws[0].unknown(name)
    if isinstance(laws[0], Jeffreys):
        is_positive = any(found == name and flags.get("positive") for found, flags in _from_places(model, {}))
        return sp.Symbol(name, **{"positive" if is_positive else "real": True})
    return sp.Symbol(name, **_of_a_draw(branches))


def _refuse_misspellings(
    model: Mapping[Any, list[Branch]],
    inputs: Mapping[Any, set[Any]],
    constants: set[Any],
    data: Mapping[str, Any],
) -> None:
    """A constant that is spelt nearly like a variable that nothing uses is taken for a slip."""
    used = {owner(symbol) for symbols in inputs.values() for symbol in symbols} | set(data)
    idle = [name_of(symbol) for symbol in model if name_of(symbol) not in used]
    for symbol, branches in model.items():
        for constant in sorted(inputs[symbol] & constants, key=str):
            others = [
                n for n in idle if n != name_of(symbol) and len(n) > 1 and not _is_indexed(constant.name, n)
            ]
            if constant.name not in data and (meant := nearest(constant.name, others, cutoff=0.75)):
                place = next(b.place for b in branches if constant in b.selectors | b.law.free_symbols)
                raise SymbayesError(
                    f"'{constant}' has no '~' line, and nothing uses '{meant}'; did you mean '{meant}'?",
                    place,
                )


def _is_indexed(name: str, other: str) -> bool:
    """Whether two names differ only in a number, as `theta_0` and `theta` do."""
    return name != other and name.rstrip("0123456789_") == other.rstrip("0123456789_")
