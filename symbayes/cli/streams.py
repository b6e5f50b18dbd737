"""The console: results on standard output, and progress and errors on standard error."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

import click

from symbayes.core.errors import SymbayesError, display_width, printable
from symbayes.notation.console import showing_on, spelt

_PATIENCE = 1  # seconds of work before progress shows
_WIDTH = 60  # of the line of progress


class _Progress:
    """One line on a terminal, rewritten each second, with what is being done and for how long."""

    def __init__(self) -> None:
        self.task, self.shown, self.lock = "working", "", threading.Lock()

    def tick(self, is_done: threading.Event) -> None:
        start = time.monotonic()
        while not is_done.wait(_PATIENCE / 4 if self.shown else _PATIENCE):
            self.show(f"{printable(self.task)[:_WIDTH]} ({time.monotonic() - start:.0f} s)")

    def show(self, line: str) -> None:
        with self.lock:
            if line != self.shown:
                text = f"\r{' ' * display_width(self.shown)}\r{line}"
                # Unbuffered, since a worker forked at this moment would inherit the stream's lock.
                os.write(sys.stderr.fileno(), text.encode(sys.stderr.encoding, "replace"))
            self.shown = line


_progress = _Progress()


@contextmanager
def showing_progress() -> Iterator[None]:
    is_done = threading.Event()
    ticker = threading.Thread(target=_progress.tick, args=[is_done], daemon=True)
    if not sys.stderr.isatty():
        yield
        return
    ticker.start()
    try:
        yield
    finally:
        is_done.set()
        ticker.join()
        _progress.show("")


def working_on(task: str) -> None:
    _progress.task = task


def counting(done: int, total: int, what: str) -> None:
    """Where there is no terminal, a long count gets a line for each tenth."""
    working_on(f"{done:,} of {total:,} {what}")
    if not sys.stderr.isatty() and total >= 100 and done % (total // 10) == 0:
        say(_progress.task)


def encoding_of(stream: TextIO) -> str:
    return getattr(stream, "encoding", None) or "utf-8"


def say(message: str) -> None:
    """On standard error."""
    _progress.show("")
    with showing_on(encoding_of(sys.stderr)):
        click.echo(spelt(message), err=True)


def show(content: bytes) -> None:
    """On standard output."""
    _progress.show("")
    try:
        click.echo(content, nl=False)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes it once more
        if isinstance(error, BrokenPipeError):
            raise
        raise SymbayesError(f"cannot write to standard output: {error.strerror}") from None
