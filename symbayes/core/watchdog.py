"""Interrupting a thread that is busy inside a library. It needs no signals, so it works in any thread."""

import ctypes
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_TICK = 0.25  # seconds between looks; the work gets one tick to notice the time for itself


class Interrupt(BaseException):
    """Not an `Exception`, so that no library swallows it."""


class _Watch:
    """One thread watches all deadlines, since starting one costs as much as a check. It ends when idle."""

    def __init__(self) -> None:
        self.deadlines: dict[object, tuple[float, int]] = {}
        self.lock, self.is_running = threading.Lock(), False

    def add(self, token: object, deadline: float) -> None:
        with self.lock:
            self.deadlines[token] = deadline + _TICK, threading.get_ident()
            if not self.is_running:
                self.is_running = True
                threading.Thread(target=self.run, name="symbayes-watchdog", daemon=True).start()

    def remove(self, token: object) -> None:
        with self.lock:
            if self.deadlines.pop(token, None) is None:
                # One that is still on its way must land here. Withdrawing it would hang a traced Python 3.11.
                _interrupt(threading.get_ident())
                while True:
                    pass

    def run(self) -> None:
        while True:
            time.sleep(_TICK)
            with self.lock:
                for token, (deadline, thread) in list(self.deadlines.items()):
                    if time.monotonic() > deadline:
                        del self.deadlines[token]
                        _interrupt(thread)
                if not self.deadlines:
                    self.is_running = False
                    return


def _interrupt(thread: int) -> None:
    """Takes the place of any earlier one that has not landed."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(Interrupt))


_watch = _Watch()
if hasattr(os, "register_at_fork"):  # a forked process has none of its parent's threads
    os.register_at_fork(after_in_child=_watch.__init__)


@contextmanager
def interrupted_at(deadline: float) -> Iterator[None]:
    """Raise `Interrupt` in this thread if it is still here when `time.monotonic` passes the deadline."""
    token = object()
    _watch.add(token, deadline)
    try:
        yield
    finally:
        _watch.remove(token)
