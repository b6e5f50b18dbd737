"""Floating-point work is done on a block of rows at a time, which stays in the processor's cache."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

ROUNDING = 2.0**-53
TINY = 2.0**-500  # added to a size or an error, it outweighs any underflow

_pools = cache(ThreadpoolController)


def block_length(width: int) -> int:
    """How many rows make a block, if the work on each takes `width` numbers."""
    return max(64, 2**17 // width)


@contextmanager
def in_floats() -> Iterator[None]:
    """Overflow is left to the error bounds. BLAS's threads would wait on each other at every block."""
    with np.errstate(all="ignore"), _pools().limit(limits=1, user_api="blas"):
        yield
