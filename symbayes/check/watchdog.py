"""A time limit that holds inside SymPy too, in any thread and with no signals."""

import ctypes
import threading
from collections.abc import Callable
from typing import TypeVar

from symbayes.core import limits
from symbayes.core.errors import LimitError

T = TypeVar("T")

_GRACE = 0.5  # seconds for `limits.check_time` to notice first


class _Interrupt(BaseException):
    """Not an `Exception`, so that no library swallows it."""


def within(seconds: float, work: Callable[[], T]) -> T:
    """`work()`, or a `LimitError` once the time is up."""
    thread, lock = ctypes.c_ulong(threading.get_ident()), threading.Lock()

    def interrupt() -> None:
        if lock.acquire(blocking=False):
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_Interrupt))

    timer = threading.Timer(seconds + _GRACE, interrupt)
    timer.daemon = True
    try:
        timer.start()
        try:
            with limits.time_limit(seconds):
                return work()
        finally:
            timer.cancel()
            if not lock.acquire(blocking=False):  # too late: let the interrupt land here, or withdraw it
                timer.join()
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, None)
    except _Interrupt:
        raise LimitError(f"no verdict within the limit of {seconds} seconds") from None
