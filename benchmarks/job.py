"""What a benchmark is."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Job:
    """`write(size, draw)` makes the inputs in the current folder; `unit` says what a size counts.

    `ours` and `peer` do their imports and loading, and return the work to time. Where that returns a list of
    numbers, the two must agree. `command` gives the arguments of the same job for `symbayes`, and the peer's
    whole process stands beside that, unless `script` is a shorter one.
    """

    name: str
    unit: str
    sizes: tuple[int, ...]
    write: Callable
    ours: Callable | None = None
    command: Callable | None = None
    peer_name: str = ""
    peer: Callable | None = None
    script: Callable | None = None
    warm_up: int = 0  # the size of the input that comes first in a timing through Python; default: the least
