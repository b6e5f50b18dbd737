"""A time limit that also holds inside SymPy, in any thread and with no signals."""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from symbayes.core import limits
from symbayes.core.errors import LimitError

_GRACE = 0.5  # seconds for `limits.check_time` to notice first


class _Interrupt(BaseException):
    """Not an `Exception`, so that no library swallows it."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Work that does not stop itself in time is interrupted, with a `LimitError`."""
    thread, lock = ctypes.c_ulong(threading.get_ident()), threading.Lock()

    def interrupt() -> None:
        if lock.acquire(blocking=False):
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_Interrupt))

    timer = threading.Timer(seconds + _GRACE, interrupt)
    try:
        timer.start()
        try:
            with limits.time_limit(seconds):
                yield
        finally:
            timer.cancel()
            if not lock.acquire(blocking=False):  # too late: let the interrupt land here, or withdraw it
                timer.join()
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, None)
                raise _Interrupt
    except _Interrupt:
        raise LimitError(f"no answer within the limit of {seconds} seconds") from None
