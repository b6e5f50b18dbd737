"""What a derivation answers, kept so that the same thing can be asked of another model."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from symbayes.derive.state import State
from symbayes.working.derivation import Derivation

if TYPE_CHECKING:
    from symbayes.derive.posterior import Posterior


@dataclass(frozen=True)
class Source:
    """`question` was called on `arguments`; a formula of several questions has only its `text`.

    `digits` is how many significant digits an answer needs, where infinity asks for the exact value.
    """

    posterior: "Posterior"
    question: Callable[..., Derivation] | None = None
    arguments: tuple[Any, ...] = ()
    text: str = ""
    losses: Mapping[str, Any] = field(default_factory=dict)
    digits: float | None = None

    def under(self, state: State) -> "Posterior":
        return self.posterior._with(state)

    def again(self, state: State) -> Any:
        """The result, had the model and the data been `state`."""
        if self.question is None:
            return self.under(state).ask(self.text, self.losses).result
        return self.under(state)._answer(self.question, *self.arguments).result
