"""The stated limits, past which input is refused. docs/limits.md explains each."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from symbayes.core.errors import LimitError
from symbayes.core.watchdog import Interrupt, interrupted_at

CHARACTERS = 1_000_000  # in one formula; a list of 10,000 weighted hypotheses must fit
NESTING = 40  # brackets within brackets
DIGITS = 1_000_000  # in one exact number
GIVEN_DIGITS = 1_000  # in a parameter or a datum, which may end up under a root
ROOT_DIGITS = 1_000  # in a number under a root, which SymPy tries to factor in one call
DEGREE = 20_000  # of a polynomial that is multiplied out
CASES = 2_000_000  # rows of one table of discrete unknowns
TERMS = 20_000  # kernels in one sum
CELLS = 25_000_000  # in one table of data
BYTES = 500_000_000  # in one file of data
FEATURES = 1_000  # in one classifier or projection
CLASSES = 1_000  # in one classifier
PLACES = 1_000  # decimal places of a number in a table
SECONDS = 20  # for one question
TEX_SECONDS = 300  # for one run of TeX
PROBLEM_BYTES = 20_000_000  # of a problem file
DOCUMENT_BYTES = 100_000_000  # of a file to proofread
DOCUMENT_CHARACTERS = 10_000_000  # of its text, which leaves out a notebook's code and outputs
STEP_CHARACTERS = 3_000  # in one step of a document
STEP_DIGITS = 20_000  # in one exact number of such a step
LINK_SECONDS = 2  # for one link between two steps


class _Clock(threading.local):
    deadline = math.inf
    seconds = math.inf


_clock = _Clock()


def at_most(size: float, limit: int, what: str) -> None:
    """Refuse a size past its limit; `what` has a {} for the limit."""
    if size > limit:
        raise LimitError(what.format(f"{limit:,}"))


def check_digits(digits: float) -> None:
    """Refuse a number before it is computed, given an estimate of its length."""
    at_most(digits, DIGITS, "this needs an exact number of more than {} digits")


@contextmanager
def time_limit(seconds: float | None = None) -> Iterator[None]:
    """Work that outlasts this, or outgrows the machine, ends with a `LimitError`.

    Of nested limits, the first to run out holds.
    """
    seconds = seconds or SECONDS
    deadline, outer = time.monotonic() + seconds, (_clock.deadline, _clock.seconds)
    if deadline >= _clock.deadline:
        yield
        return
    try:
        _clock.deadline, _clock.seconds = deadline, seconds
        with interrupted_at(deadline):
            yield
    except Interrupt:
        raise _out_of_time() from None
    except (MemoryError, OverflowError, RecursionError):
        raise LimitError("this is too large, or too deeply nested, to work out") from None
    finally:
        _clock.deadline, _clock.seconds = outer


def check_time() -> None:
    """Lets a long loop stop between two steps, before it has to be interrupted."""
    if time.monotonic() > _clock.deadline:
        raise _out_of_time()


def _out_of_time() -> LimitError:
    return LimitError(f"no answer within the limit of {_clock.seconds} seconds")
