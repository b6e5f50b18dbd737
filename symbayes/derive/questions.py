"""Reading a question, and answering it."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import sympy as sp

from symbayes.algebra.signs import recording
from symbayes.algebra.special import sqrt
from symbayes.core.errors import Place, SymbayesError, nearest, suggest
from symbayes.derive.classes.asking import class_questions
from symbayes.derive.draws import Next, NextDraw
from symbayes.derive.lines import ModelReader
from symbayes.derive.losses import decision_questions
from symbayes.derive.posterior import Posterior
from symbayes.derive.statements import name_of, owner
from symbayes.distributions.elimination import finished
from symbayes.notation.alphabet import GREEK
from symbayes.notation.display import Verbatim
from symbayes.notation.reader import name_key
from symbayes.notation.tree import Group, Name, Node, as_call, as_keyword
from symbayes.working.derivation import Derivation
from symbayes.working.steps import Chain

# Each of these takes a quantity, then this many numbers, and is the `Posterior` method that is named.
_SUMMARIES = {
    **dict.fromkeys(["E", "mean"], ("mean", 0)),
    **dict.fromkeys(["Var", "var", "V", "variance"], ("var", 0)),
    **dict.fromkeys(["Cov", "cov"], ("cov", 1)),
    **dict.fromkeys(["mode", "MAP", "map"], ("mode", 0)),
    **dict.fromkeys(["hdi", "HDI", "hpd", "HPD"], ("hdi", 1)),
    "median": ("median", 0),
    "quantile": ("quantile", 1),
    "interval": ("interval", 1),
}


class QuestionReader(ModelReader):
    """Each form answers its question at once and stands for the result, so questions can be nested and combined."""

    def __init__(self, posterior: Posterior, losses: Mapping[str, Any], sequentially: bool) -> None:
        super().__init__()
        source = posterior.model.reader
        self.symbols, self.labels, self.declared = dict(source.symbols), source.labels, source.declared
        self.variable_labels = source.variable_labels
        self.posterior, self.losses, self.sequentially, self.parts = posterior, losses, sequentially, []
        self.questions: dict[str, Callable[[Group], Derivation]] = {
            **{name: partial(self._summary, *how) for name, how in _SUMMARIES.items()},
            **dict.fromkeys(["P", "Pr", "Prob", "p"], self._probability),
            **dict.fromkeys(["pdf", "pmf"], self._pdf),
            "cdf": self._cdf,
            **dict.fromkeys(["normaliser", "normalizer"], self._normaliser),
            **dict.fromkeys(["posterior", "predictive"], self._whole),
            "prior": self._prior,
            "sequential": self._sequential,
            "evidence": self._evidence,
            "bayes_factor": self._bayes_factor,
            "family": self._family,
            **decision_questions(self),
            **class_questions(self),
        }
        if self.known("p") is not None:
            del self.questions["p"]
        self.forms |= {name: partial(self._nested, name) for name in self.questions}
        self.forms |= {
            "next": self._next,
            **dict.fromkeys(["sd", "SD", "std"], self._deviation),
            **dict.fromkeys(["Corr", "corr", "Cor", "cor"], self._correlation),
            "odds": self._odds,
        }

    def question(self, node: Node) -> Derivation:
        if isinstance(node, Group) and not node.bracket and (node.given or len(node.items) == 1):
            return self._on(self._given(node), lambda: self.question(self._only(node)))
        if (
            (call := as_call(node))
            and call[0].text in self.questions
            and not getattr(self.known(call[0].text), "is_Matrix", False)
        ):
            with_place = self.questions[call[0].text]
            return self._located(node, lambda: with_place(call[1]))
        if isinstance(node, Name) and node.text == "evidence" and self.known(node.text) is None:
            return self.posterior.evidence()
        outer, self.parts = self.parts, []
        value, parts, self.parts = self.value(node), self.parts, outer
        if not isinstance(value, sp.Expr):
            return self._located(node, lambda: self.posterior.probability(value))
        if parts and not self._is_random(value):
            counts = {sp.Symbol(str(s), real=True): s for s in value.free_symbols if s.is_integer}
            with recording():
                result = finished(value.xreplace(counts | self._known_values()))
            subject = Verbatim(node.span.text)
            return Derivation((node.span.text,), result, lambda: Chain(subject).concludes(result), uses=parts)
        self._require_random(value, node)
        return self._located(node, lambda: self.posterior.distribution(value, self.sequentially))

    def _known_values(self) -> dict[Any, Any]:
        by_name = {symbol.name: value for symbol, value in self.posterior.state.known.items()}
        return {
            symbol: by_name[symbol.name]
            for symbol in self.symbols.values()
            if getattr(symbol, "name", None) in by_name
        }

    def _located(self, node: Node, ask: Callable[[], Derivation]) -> Derivation:
        try:
            return ask()
        except SymbayesError as error:
            if error.place.line is None and error.place.text is None and error.place.part is None:
                error.place = Place(text=node.span.source)
            raise

    def _is_random(self, value: Any) -> bool:
        return value.has(NextDraw) or any(self.is_variable(owner(symbol)) for symbol in value.free_symbols)

    def _require_random(self, value: Any, node: Node) -> None:
        if not self._is_random(value):
            names = [name_of(symbol) for symbol in self.posterior.model.branches]
            raise node.span.error(
                f"'{node.span.text}' holds no variable of the model{suggest(node.span.text, names)}"
            )

    def unknown(self, name: Name) -> Any:
        """A new constant has a short name that is nothing like a variable's."""
        names = [
            *(name_of(symbol) for symbol in self.posterior.model.branches),
            *self.posterior.model.reader.definitions,
        ]
        stem = name.text.split("_")[0].rstrip("0123456789")
        meant = nearest(name.text, names, cutoff=0.75) if stem == name.text else None
        if meant or (len(stem) > 1 and stem not in GREEK and not all(map(self.is_variable, name.text))):
            hint = suggest(
                name.text, names if meant or not nearest(name.text, self.questions, 0.75) else self.questions
            )
            raise name.span.error(f"the model has no '{name.text}'{hint}")
        return super().unknown(name)

    def labels_of(self, value: Any) -> dict[Any, None]:
        return super().labels_of(value.args[0] if isinstance(value, NextDraw) else value)

    def _on(self, posterior: Posterior, ask: Callable[[], Derivation]) -> Derivation:
        outer, self.posterior = self.posterior, posterior
        try:
            return ask()
        finally:
            self.posterior = outer

    def _nested(self, name: str, group: Group) -> Any:
        found = self.questions[name](group)
        self.parts.append(found)
        if not isinstance(found.result, sp.Expr):
            raise group.span.error(f"{name}(…) is no number, so it cannot be part of a formula")
        return found.result

    def _deviation(self, group: Group) -> Any:
        spread = self._nested("Var", group)
        return sp.ImmutableMatrix(spread.diagonal().T).applyfunc(sqrt) if spread.is_Matrix else sqrt(spread)

    def _correlation(self, group: Group) -> Any:
        pair = self._arguments(group, 2, "Corr[quantity, quantity]")
        a, b = (self._nested("Var", Group(group.span, group.bracket, (item,), group.given)) for item in pair)
        if a.is_Matrix or b.is_Matrix or a * b == 0:
            raise group.span.error("a correlation needs two numbers that both vary")
        return self._nested("Cov", group) / sqrt(a * b)

    def _odds(self, group: Group) -> Any:
        chance = self._nested("P", group)
        return sp.oo if chance == 1 else chance / (1 - chance)

    def _given(self, group: Group) -> Posterior:
        nodes = [
            node for node in group.given if not (isinstance(node, Name) and self._means_the_data(node.text))
        ]
        return self.posterior.given(*map(self.value, nodes)) if nodes else self.posterior

    def _means_the_data(self, name: str) -> bool:
        observed = {name_key(name_of(symbol)) for symbol in self.posterior.state.data}
        return name_key(name) in observed or (name in ("data", "D") and self.known(name) is None)

    def _only(self, group: Group) -> Node:
        if len(group.items) != 1:
            raise group.span.error("expected one quantity here; for several, write them as a vector [a, b]")
        return group.items[0]

    def _arguments(self, group: Group, count: int, usage: str) -> list[Node]:
        """Positional arguments, each of which may carry a name, as in `level = 0.95`."""
        nodes = [
            keyword[1] if index and (keyword := as_keyword(item)) else item
            for index, item in enumerate(group.items)
        ]
        if len(nodes) != count:
            raise group.span.error(f"write {usage}")
        return nodes

    def quantity(self, node: Node) -> Any:
        value = self.arithmetic(node)
        self._require_random(value, node)
        return value

    def _summary(self, method: str, extra: int, group: Group) -> Derivation:
        if extra and len(group.items) == 1 and len(group.given) > 1:  # quantile(theta | data, 0.9)
            group = Group(group.span, group.bracket, (*group.items, group.given[-1]), group.given[:-1])
        first, *rest = self._arguments(group, 1 + extra, f"{method}(quantity{', number' * extra})")
        value = self.value(first)
        value = value if isinstance(value, sp.Expr) else sp.Piecewise((1, self.condition(first)), (0, True))
        self._require_random(value, first)
        return getattr(self._given(group), method)(value, *map(self.scalar, rest))

    def _probability(self, group: Group) -> Derivation:
        if not group.items:
            raise group.span.error("write an event inside P(…)")
        if (
            len(group.items) == 1
            and isinstance(group.items[0], Name)
            and self._means_the_data(group.items[0].text)
        ):
            return self._given(group).evidence()
        events = [self.value(item) for item in group.items]
        if len(events) == 1 and isinstance(events[0], sp.Expr):
            return self._given(group).distribution(self.quantity(group.items[0]))
        event = sp.And(*map(self.condition, group.items))
        self._require_random(event, group)
        return self._given(group).probability(event)

    def _pdf(self, group: Group) -> Derivation:
        quantity, at = self._arguments(group, 2, "pdf(quantity, value)")
        self.quantity(quantity)
        return self._given(group).pdf(*self.sides(quantity, at))

    def _cdf(self, group: Group) -> Derivation:
        quantity, at = self._arguments(group, 2, "cdf(quantity, value)")
        return self._given(group).probability(sp.Le(self.quantity(quantity), self.scalar(at), evaluate=False))

    def _whole(self, group: Group) -> Derivation:
        return self.question(Group(group.span, "", group.items, group.given))

    def _prior(self, group: Group) -> Derivation:
        return self._on(self.posterior.prior(), lambda: self._whole(group))

    def _sequential(self, group: Group) -> Derivation:
        return self._given(group).distribution(self.quantity(self._only(group)), sequentially=True)

    def _evidence(self, group: Group) -> Derivation:
        if group.items or group.given:
            return self._given(Group(group.span, "", (), group.items + group.given)).evidence()
        return self.posterior.evidence()

    def _bayes_factor(self, group: Group) -> Derivation:
        if len(group.items) != 2:
            raise group.span.error("write bayes_factor(M = one, M = other)")
        return self._given(group).bayes_factor(*map(self.condition, group.items))

    def _next(self, group: Group) -> Any:
        positional, named = self.arguments(group)
        if not 1 <= len(positional) <= 2 or group.given:
            raise group.span.error("write next(x), next(y, t = 5), or next(x, 2) for a second new draw")
        draw = self.scalar(positional[1]) if len(positional) == 2 else sp.S.One
        if not (draw.is_Integer and draw > 0):
            raise positional[1].span.error(
                "new draws are numbered 1, 2, …; a covariate needs its name, as in t = 5"
            )
        at = (
            dict(self.sides(keyword[0], keyword[1]) for item in group.items if (keyword := as_keyword(item)))
            if named
            else {}
        )
        return Next(self.quantity(positional[0]), at, int(draw))

    def _family(self, group: Group) -> Derivation:
        return self.posterior.family(self.quantity(self._only(group)))

    def _normaliser(self, group: Group) -> Derivation:
        if not 1 <= len(group.items) <= 2:
            raise group.span.error("write normaliser(theta, phi = [-theta^2/2, theta])")
        theta, *phi = self._arguments(group, len(group.items), "")
        return self.posterior.normaliser(self.quantity(theta), *map(self.arithmetic, phi))
