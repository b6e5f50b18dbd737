"""The stated limits, past which input is refused. docs/limits.md explains each."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from symbayes.core.errors import LimitError

CHARACTERS = 1_000_000  # in one formula; a list of 10,000 weighted hypotheses must fit
NESTING = 40  # brackets within brackets
DIGITS = 1_000_000  # in one exact number
DEGREE = 20_000  # of a polynomial that is multiplied out
CASES = 2_000_000  # rows of one table of discrete unknowns
TERMS = 20_000  # kernels in one sum
CELLS = 25_000_000  # in one table of data
BYTES = 500_000_000  # in one file of data
FEATURES = 1_000  # in one classifier or projection
CLASSES = 1_000  # in one classifier
PLACES = 1_000  # decimal places of a number in a table
SECONDS = 20  # for one question
PROBLEM_BYTES = 20_000_000  # of a problem file
DOCUMENT_BYTES = 100_000_000  # of a file to proofread
STEP_CHARACTERS = 3_000  # in one step of a document
STEP_DIGITS = 20_000  # in one exact number of such a step
LINK_SECONDS = 2  # for one link between two steps

_deadline: ContextVar[tuple[float, float] | None] = ContextVar("deadline", default=None)


def at_most(size: float, limit: int, what: str) -> None:
    """Refuse a size past its limit; `what` has a {} for the limit."""
    if size > limit:
        raise LimitError(what.format(f"{limit:,}"))


def check_digits(digits: float) -> None:
    """Refuse a number before it is computed, given an estimate of its length."""
    at_most(digits, DIGITS, "this needs an exact number of more than {} digits")


@contextmanager
def time_limit(seconds: float | None = None) -> Iterator[None]:
    """Start the clock that `check_time` reads. It needs no signals, so it works in any thread."""
    token = _deadline.set((time.monotonic() + (seconds or SECONDS), seconds or SECONDS))
    try:
        yield
    finally:
        _deadline.reset(token)


def check_time() -> None:
    """Called from every loop whose length depends on the input."""
    deadline = _deadline.get()
    if deadline is not None and time.monotonic() > deadline[0]:
        raise LimitError(f"no answer within the limit of {deadline[1]} seconds")
