"""The limits on one answer, which are tighter than those on a problem."""

from collections.abc import Iterator
from contextlib import contextmanager

from symbayes.core.errors import IntractableError, SymbayesError
from symbayes.core.limits import time_limit
from symbayes.distributions import conventions
from symbayes.notation.functions import at_most_digits

CHARACTERS = 20_000  # in one answer
DIGITS = 100_000  # in one exact number of an answer
SECONDS = 5  # for one answer


@contextmanager
def limited(style: conventions.Conventions) -> Iterator[None]:
    """No answer may crash a grading run, so whatever SymPy raises on a strange one is a limit too."""
    try:
        with conventions.following(style), at_most_digits(DIGITS), time_limit(SECONDS):
            yield
    except SymbayesError:
        raise
    except Exception as error:
        raise IntractableError(f"this could not be evaluated ({type(error).__name__})") from error
