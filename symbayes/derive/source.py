"""What a derivation answers, kept so that it can be recomputed, or asked again of another model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from symbayes.algebra.signs import Inequality
from symbayes.derive.state import State
from symbayes.working.derivation import Derivation

if TYPE_CHECKING:
    from symbayes.derive.posterior import Posterior


@dataclass(frozen=True, eq=False)
class Query:
    """`kind` names the function that was called on `state` and `bound`. All of it is in the state's own symbols."""

    kind: str
    state: State
    bound: tuple[Any, ...]
    result: Any
    facts: tuple[Inequality, ...]


@dataclass(frozen=True, eq=False)
class Source(Query):
    """A query that a user put to `posterior`, with its `arguments` as written. `repeat` puts it to another.

    `digits` is how many significant digits an answer needs, where infinity asks for the exact value.
    """

    posterior: "Posterior"
    repeat: Callable[["Posterior"], Derivation]
    arguments: tuple[Any, ...] = ()
    text: str = ""
    digits: float | None = None

    @classmethod
    def of(
        cls,
        found: Derivation,
        posterior: "Posterior",
        repeat: Callable[["Posterior"], Derivation],
        arguments: tuple[Any, ...] = (),
    ) -> Self:
        """A formula in several results has no query of its own."""
        query = found.source or Query("formula", posterior.state, (), found.result, posterior.facts)
        return cls(
            query.kind, query.state, query.bound, query.result, query.facts, posterior, repeat, arguments
        )

    def under(self, state: State) -> "Posterior":
        return self.posterior._with(state)

    def again(self, state: State) -> Any:
        """The result, had the model and the data been `state`."""
        return self.repeat(self.under(state)).result
