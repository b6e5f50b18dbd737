"""The questions that can be asked of a model once its data are given."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING, Any

import sympy as sp
from sympy.logic.boolalg import Boolean

from symbayes.algebra.signs import Inequality, assuming, recording
from symbayes.core import limits
from symbayes.core.errors import IntractableError, SymbayesError, expect, suggest
from symbayes.core.labels import Label
from symbayes.core.numbers import exact, scalar
from symbayes.derive import families, laws, queries, rules, updating
from symbayes.derive.conditions import conditioned, whole_constants
from symbayes.derive.data import Draws
from symbayes.derive.decisions import STANDARD_LOSSES, Loss
from symbayes.derive.draws import with_draws
from symbayes.derive.samples import Missing, Statistic, Summarised
from symbayes.derive.source import Source
from symbayes.derive.state import State
from symbayes.derive.statements import as_variable, name_of, owner
from symbayes.derive.titles import provisos
from symbayes.distributions import conventions
from symbayes.distributions.finite import as_value
from symbayes.notation.parser import parse
from symbayes.working.derivation import Derivation
from symbayes.working.steps import listed

if TYPE_CHECKING:
    from symbayes.derive.model import Model


class Posterior:
    """Each method returns a `Derivation`. Arguments are SymPy expressions in the model's symbols; `ask` takes text."""

    def __init__(
        self, model: "Model", state: State, symbols: Mapping[Any, Any], facts: tuple[Inequality, ...]
    ) -> None:
        self.model, self.state, self.facts = model, state, facts
        self._symbols = dict(symbols)  # as written, to as typed
        self._typed = {symbol.name: symbol for symbol in self._symbols.values()}
        self._prior: Posterior | None = None
        self._conditioned: dict[Any, Posterior] = {}

    @property
    def assumptions(self) -> list[Any]:
        """What every result takes for granted about the symbolic constants."""
        declared = [
            sp.Gt(s, 0, evaluate=False)
            for s in self._typed.values()
            if s.is_positive and owner(s) not in self.state.variables
        ]
        return [*sorted(declared, key=str), *dict.fromkeys(fact.relation() for fact in self.facts)]

    def ask(
        self, question: str, losses: Mapping[str, Any] | None = None, sequentially: bool = False
    ) -> Derivation:
        """A question in the notation of problem files, such as `"P(theta > 1/2)"`."""
        from symbayes.derive.questions import QuestionReader

        expect(question, str, "a question as text; SymPy objects go to the other methods")
        table = expect({} if losses is None else losses, Mapping, "a dict from actions to losses")
        with limits.time_limit():
            reader = QuestionReader(self, table, sequentially)
            found = reader.question(parse(question.strip().rstrip("?")))
        source = found.source or Source.of(found, self, lambda other: other.ask(question, losses))
        return found.with_source(replace(source, text=question)).with_title(
            *found.title, *provisos(source, self.state)
        )

    def prior(self) -> "Posterior":
        """The same model before the data. Constants and covariates keep their values."""
        self._prior = self._prior or self._with(self.state.before_data())
        return self._prior

    def after(self, count: int) -> "Posterior":
        """The same model with only the first `count` of each list of draws."""
        data = {
            x: seen.first(count) if isinstance(seen, Draws) else seen for x, seen in self.state.data.items()
        }
        return self._with(self.state.changed(data=data))

    def given(self, *conditions: Any) -> "Posterior":
        """With further conditions. A bare variable is held fixed, so that results are formulas in it."""
        parts = [part for c in conditions for part in (c.args if isinstance(c, sp.And) else [c])]
        return reduce(Posterior._given_one, parts, self)

    def _given_one(self, condition: Any) -> "Posterior":
        """Remembered, so that later questions under the same condition cite the working."""
        with self._context():
            state, event = self._bound(self.state, condition, substitute=False)
            if event not in self._conditioned:
                new = (s for s in event.free_symbols - set(state.unknowns) if s.name not in self._typed)
                symbols = self._symbols | {s: s for s in new if s.is_integer}
                self._conditioned[event] = Posterior(
                    self.model, conditioned(state, event), symbols, self.facts
                )
        return self._conditioned[event]

    def distribution(self, quantity: Any, sequentially: bool = False) -> Derivation:
        """The marginal posterior, or with `Next` the predictive. `sequentially` updates draw by draw."""

        def named_if_possible(state: State, expr: Any) -> Derivation:
            try:
                return (updating.draw_by_draw if sequentially else laws.law)(state, expr)
            except IntractableError:
                if expr.is_Matrix:
                    raise
                return laws.law(state, expr, nested=True)

        return self._answer(named_if_possible, quantity)

    def probability(self, event: Any) -> Derivation:
        return self._answer(queries.probability, _event(event))

    def mean(self, quantity: Any) -> Derivation:
        return self._answer(queries.expectation, quantity, numeric=True)

    def var(self, quantity: Any) -> Derivation:
        """Of a vector, the covariance matrix."""
        return self._answer(queries.variance, quantity, numeric=True)

    def cov(self, first: Any, second: Any) -> Derivation:
        return self._answer(queries.covariance, scalar(first), scalar(second), numeric=True)

    def pdf(self, quantity: Any, at: Any) -> Derivation:
        return self._answer(queries.density, quantity, as_value(at))

    def mode(self, quantity: Any) -> Derivation:
        return self._answer(queries.mode, quantity)

    def median(self, quantity: Any) -> Derivation:
        return self.quantile(quantity, sp.S.Half)

    def quantile(self, quantity: Any, q: Any) -> Derivation:
        return self._answer(queries.quantile, quantity, scalar(q), numeric=True)

    def interval(self, quantity: Any, level: Any) -> Derivation:
        return self._answer(
            lambda *args: queries.interval(*args, highest=False), quantity, level, numeric=True
        )

    def hdi(self, quantity: Any, level: Any) -> Derivation:
        return self._answer(
            lambda *args: queries.interval(*args, highest=True), quantity, level, numeric=True
        )

    def evidence(self) -> Derivation:
        return self._answer(queries.evidence)

    def bayes_factor(self, first: Any, second: Any) -> Derivation:
        return self._answer(queries.bayes_factor, _event(first), _event(second))

    def estimate(self, theta: Any, loss: Any = "squared", action: Any = None) -> Derivation:
        """`loss` is `"squared"`, `"absolute"`, `"zero_one"`, or a formula in `action` and the unknowns."""
        return self._with_loss(rules.best_action, theta, loss, action)

    def decide(self, losses: Mapping[Any, Any]) -> Derivation:
        """The best of finitely many actions, given each one's loss as a formula in the unknowns."""
        return self._with_loss(rules.best_action, sp.S.Zero, losses, None)

    def bayes_rule(self, theta: Any, x: Any, loss: Any = "squared", action: Any = None) -> Derivation:
        """The best action as a function of `x`, which may be a list, or of a sample as large as its data."""
        return self._with_loss(
            lambda state, theta, loss: rules.bayes_rule(state, theta, self._names(x), loss),
            theta,
            loss,
            action,
        )

    def risk(
        self, theta: Any, x: Any, loss: Any = "squared", action: Any = None, rule: Any = None
    ) -> Derivation:
        """The mean loss over `x` of the Bayes rule, or of `rule`, as a function of `theta`."""
        return self._with_loss(
            lambda state, theta, loss: rules.risk(state, theta, self._names(x), loss, self._rule(rule)),
            theta,
            loss,
            action,
        )

    def bayes_risk(
        self, theta: Any, x: Any, loss: Any = "squared", action: Any = None, rule: Any = None
    ) -> Derivation:
        return self._with_loss(
            lambda state, theta, loss: rules.bayes_risk(state, theta, self._names(x), loss, self._rule(rule)),
            theta,
            loss,
            action,
        )

    def family(self, x: Any) -> Derivation:
        """The likelihood of `x` as an `ExponentialFamily` in the unknowns that it depends on."""
        return self._answer(lambda state: families.family(state, self._name(x)))

    def normaliser(self, theta: Any, phi: Any = None) -> Derivation:
        """z(v), for a given φ or for that of the draws that depend on `theta`."""
        return self._answer(
            families.normaliser,
            theta,
            *([] if phi is None else [expect(exact(phi), sp.Expr, "a vector for φ")]),
        )

    def sample_sum(self, x: Any) -> Any:
        """Σxᵢ, for writing a `rule` for a sample."""
        variable = self.state.variables[self._name(x)]
        size = rules.sample_size(self.state, variable)
        return (
            variable.symbol
            if size is None
            else Summarised(variable.symbol, variable.name, {"n": size}, ()).statistic(variable.symbol)
        )

    def _with(self, state: State) -> "Posterior":
        return Posterior(self.model, state, self._symbols, self.facts)

    @contextmanager
    def _context(self) -> Iterator[None]:
        with (
            limits.time_limit(),
            conventions.following(self.model.conventions),
            assuming(self.facts),
            recording(),
        ):
            yield

    def _name(self, x: Any) -> str:
        if name_of(as_variable(x)) not in self.state.variables:
            raise SymbayesError(f"{x} is no variable of the model{suggest(str(x), self.state.variables)}")
        return name_of(x)

    def _names(self, x: Any) -> tuple[str, ...]:
        """Of one variable, or of a list of them."""
        is_list = isinstance(x, list | tuple) or (
            getattr(x, "is_Matrix", False) and not name_of(as_variable(x))
        )
        return tuple(dict.fromkeys(map(self._name, x if is_list and len(x) else [x])))

    def _rule(self, rule: Any) -> Any:
        return None if rule is None else self._typed_form(scalar(rule))

    def _typed_form(self, expr: Any) -> Any:
        renamed = {
            s: self._typed[s.name]
            for s in expr.free_symbols
            if not s.is_Dummy and self._typed.get(s.name, s) != s
        }
        real = {
            s: sp.Symbol(s.name, real=True)
            for s in expr.free_symbols
            if s.name not in self._typed and not s.is_real
        }
        return expr.xreplace(renamed | real) if renamed or real else expr

    def _bound(self, state: State, expr: Any, substitute: bool = True) -> tuple[State, Any]:
        """`expr` in the state's own symbols, with new draws as variables and known values put in."""
        expr = expect(exact(expr), sp.Expr | Boolean, "a formula or a condition")
        state, expr = with_draws(state, self._typed_form(expr))
        for x in state.samples.intersection(map(owner, expr.free_symbols)):
            raise SymbayesError(
                f"{x} has many values in the data; for a new draw write next({x}), or use prior(…)"
            )
        if expr.has(sp.Eq):
            expr = expr.xreplace(whole_constants(state, expr))
        return state, expr.xreplace(state.known) if substitute and state.known else expr

    def _answer(
        self, question: Callable[..., Derivation], *arguments: Any, numeric: bool = False
    ) -> Derivation:
        with self._context():
            state, bound = self.state, []
            for argument in arguments:
                state, expr = self._bound(state, argument)
                bound.append(expr)
            if numeric and not isinstance(bound[0], sp.Expr):
                raise SymbayesError(
                    "this needs a quantity, not a condition; for a condition, ask for its probability"
                )
            if numeric and not bound[0].has(sp.Piecewise):
                for variable in state.unknowns_in(bound[0].free_symbols):
                    if getattr(variable.laws[0], "has_labels", False):
                        raise SymbayesError(
                            f"{variable.name} takes labels, not numbers; ask for a probability or its mode"
                        )
            found = self._exported(question(state, *bound), arguments)
            written = set().union(*(part.free_symbols for part in (*bound, *state.events)))
            if counts := [s for s in written - state.inputs - set(state.unknowns) if s.is_integer]:
                found = found.with_title(*found.title, ", for whole ", *listed(sorted(counts, key=str)))
            return found.with_source(
                Source.of(found, self, lambda other: other._answer(question, *arguments), arguments)
            )

    def _with_loss(
        self, question: Callable[..., Derivation], theta: Any, loss: Any, action: Any
    ) -> Derivation:
        if isinstance(loss, Mapping):
            if not (actions := list(map(as_value, loss))):
                raise SymbayesError("there are no actions to choose from")
            return self._answer(
                lambda state, theta, *costs: question(state, theta, tuple(zip(actions, costs, strict=True))),
                theta,
                *map(scalar, loss.values()),
            )
        if isinstance(loss, str):
            if loss not in STANDARD_LOSSES:
                raise SymbayesError(f"unknown loss '{loss}'{suggest(loss, STANDARD_LOSSES)}")
            return self._answer(
                lambda state, theta: question(state, theta, Loss.standard(loss, theta)),
                theta,
                numeric=loss != "zero_one",
            )
        if not isinstance(action, sp.Symbol) or (action.name in self._typed and not action.is_Dummy):
            raise SymbayesError(
                "a loss of your own needs a new name for the action, as in estimate(theta, d, (theta - d)^2)"
            )
        return self._answer(
            lambda state, theta, a, formula: question(state, theta, Loss(a, formula)),
            theta,
            action,
            scalar(loss),
        )

    def _exported(self, found: Derivation, arguments: tuple[Any, ...]) -> Derivation:
        """The result with its statistics spelt out, and in the user's own symbols."""
        result = found.result
        if isinstance(result, Label) or not hasattr(result, "free_symbols") or not result.free_symbols:
            return found
        for missing in (symbol for symbol in result.free_symbols if isinstance(symbol, Missing)):
            raise SymbayesError(missing.complaint)
        while statistics := {s: s.definition for s in result.free_symbols if isinstance(s, Statistic)}:
            result = result.xreplace(statistics)
        if not self.model.is_from_text:
            own = {s.name: s for argument in arguments for s in exact(argument).free_symbols} | {
                s.name: s for s in self._symbols
            }
            result = result.xreplace(
                {s: own[s.name] for s in result.free_symbols if s.name in own and own[s.name] != s}
            )
        return found.with_result(result)


def _event(event: Any) -> Any:
    if isinstance(event, sp.Expr) or not isinstance(event, Boolean):
        raise SymbayesError("this needs a condition, such as x > 0 or sympy.Eq(x, 1); == compares formulas")
    return event
