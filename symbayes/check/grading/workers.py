"""Marking on several cores, once that looks like paying. However the run ends, no worker outlives it."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Generator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import partial
from pathlib import Path

from symbayes.check.grading.marking import Marker, Rules
from symbayes.check.grading.marks import Student
from symbayes.files.problem import Problem
from symbayes.files.submissions import Submission

_TRIAL_SECONDS = 0.3  # of marking alone, to see how long the rest would take
_WORTH_SHARING = 1.5  # seconds
_MOST_WORKERS = 61  # that Windows allows
_markers: dict[tuple[Path, Rules], Marker] = {}  # in each worker; a forked one inherits it


def marked(
    marker: Marker, entries: list[Submission], problem: Path | None, jobs: int | None
) -> Generator[Student, None, None]:
    """The students in order. Workers load `problem` for themselves, so without that path there are none."""
    workers = min(jobs or os.cpu_count() or 1, _MOST_WORKERS)
    done, started = 0, 0.0
    while done < len(entries):
        if done <= 1:  # the first student also pays for re-deriving the mistakes
            started = time.monotonic()
        spent, left = time.monotonic() - started, len(entries) - done
        if problem and workers > 1 and spent > _TRIAL_SECONDS and spent * left > _WORTH_SHARING * done:
            done += yield from _shared(marker, entries[done:], problem, min(workers, left))
            workers = 1
        else:
            yield marker.student(entries[done])
            done += 1


def _shared(
    marker: Marker, entries: list[Submission], path: Path, workers: int
) -> Generator[Student, None, int]:
    """Returns how many were marked, which is fewer than all if the system kills a worker."""
    _markers[path, marker.rules] = marker
    others, done = set(multiprocessing.active_children()), 0
    pool = ProcessPoolExecutor(workers, initializer=_follow_the_parent)
    try:
        with suppress(BrokenProcessPool):
            size = max(1, min(20, len(entries) // (4 * workers)))
            for student in pool.map(partial(_mark, path, marker.rules), entries, chunksize=size):
                yield student
                done += 1
    finally:
        _markers.clear()
        if done < len(entries):
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
        pool.shutdown(cancel_futures=True)
    return done


def _follow_the_parent() -> None:
    """Ctrl-C is for the parent to handle, and a worker ends when the parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def _mark(path: Path, rules: Rules, entry: Submission) -> Student:
    if (path, rules) not in _markers:
        _markers[path, rules] = Marker(Problem.load(path), rules)
    return _markers[path, rules].student(entry)
