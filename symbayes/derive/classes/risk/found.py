"""A least loss with its working."""

from collections.abc import Callable, Iterator
from typing import Any

from symbayes.distributions.elimination import finished
from symbayes.working.steps import Chain, Step, note

Found = tuple[Any, Callable[[Chain], Iterator[Step]]]  # the value, and working that ends on a given chain


def numerically(value: Any, how: str) -> Found:
    result = finished(value)

    def working(chain: Chain) -> Iterator[Step]:
        yield note("overlap", "At each point the best class is chosen, and all the others are missed.")
        yield from chain.concludes(result, "overlap", how)

    return result, working
