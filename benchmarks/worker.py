"""One side of one job, in a process of its own: python -m benchmarks.worker JOB ROLE [SIZE SEED]"""

import json
import random
import sys
import time
from contextlib import chdir
from pathlib import Path

from benchmarks.jobs import JOBS


def write(job, size, seed):
    job.write(size, random.Random(seed))
    Path("warm-up").mkdir()
    with chdir("warm-up"):
        job.write(job.warm_up or job.sizes[0], random.Random(seed + 1))


def timed(side):
    """Other inputs go first, so that imports are not timed and no cache holds the answer."""
    with chdir("warm-up"):
        side()()
    work = side()
    start = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - start
    are_numbers = isinstance(result, list) and all(isinstance(value, int | float) for value in result)
    print(json.dumps({"seconds": seconds, "result": result if are_numbers else None}))


if __name__ == "__main__":
    job, role = JOBS[sys.argv[1]], sys.argv[2]
    if role == "write":
        write(job, *map(int, sys.argv[3:]))
    elif role == "script":
        (job.script or job.peer)()()
    else:
        timed(getattr(job, role))
