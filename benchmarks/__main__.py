"""Times each job through Python and the command line, and prints a Markdown table. It needs a Unix."""

import argparse
import compileall
import json
import math
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import chdir
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from benchmarks.jobs import JOBS

PATIENCE = 40  # seconds that any one process gets
LONG = 8  # seconds past which a run is not repeated
PATH = os.pathsep.join([str(Path(__file__).parents[1]), *sys.path])


class Run(NamedTuple):
    seconds: float
    megabytes: float
    result: object = None


def process(*arguments, is_timed_inside=False):
    """This process stays small, since a child's peak memory starts at its parent's."""
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        child = subprocess.Popen(
            [sys.executable, "-m", *map(str, arguments)],
            stdout=output,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": PATH},
        )
        timer = threading.Timer(PATIENCE, child.kill)
        timer.start()
        _, status, usage = os.wait4(child.pid, 0)
        seconds, child.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        timer.cancel()
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        if child.returncode < 0:
            return Run(math.inf, megabytes)
        if child.returncode > (arguments[0] == "symbayes"):  # whose 1 is a verdict
            sys.exit(f"python -m {' '.join(map(str, arguments))} ended with status {child.returncode}")
        output.seek(0)
        return Run(megabytes=megabytes, **(json.load(output) if is_timed_inside else {"seconds": seconds}))


def best(sides, repeats, **options):
    """Each side's quickest run. They take turns, so that a busy moment costs both."""
    runs = [[] for _ in sides]
    for _ in range(repeats):
        for side, done in zip(sides, runs, strict=True):
            if not done or done[0].seconds < LONG:
                done.append(process(*side, **options))
    return [min(done, key=lambda run: run.seconds) for done in runs]


def measured(job, repeats):
    worker = ["benchmarks.worker", job.name]
    if job.ours:
        sides = [[*worker, "ours"], *[[*worker, "peer"]] * bool(job.peer)]
        yield "Python", best(sides, repeats, is_timed_inside=True)
    if job.command:
        sides = [["symbayes", *job.command()], *[[*worker, "script"]] * bool(job.peer or job.script)]
        yield "command", best(sides, repeats)


def shown(run):
    if run.seconds == math.inf:
        return f"over {PATIENCE} s"
    time_ = f"{run.seconds * 1000:.0f} ms" if run.seconds < 0.1 else f"{run.seconds:.2f} s"
    return f"{time_}, {run.megabytes:,.0f} MB"


def row(job, size, through, ours, peer=None):
    cells = [job.name, f"{size:,} {job.unit}", through, shown(ours), "", ""]
    if peer:
        pairs = list(zip(ours.result, peer.result, strict=True)) if ours.result and peer.result else []
        differing = sum(not math.isclose(a, b, rel_tol=1e-6) for a, b in pairs)
        cells[4] = f"{job.peer_name}: {shown(peer)}" + f"; {differing} of {len(pairs)} differ" * bool(
            differing
        )
        cells[5] = f"{peer.seconds / ours.seconds:.1f}×" if peer.seconds < math.inf else ""
    return f"| {' | '.join(cells)} |"


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"Default: all of {', '.join(JOBS)}.")
    parser.add_argument("--seed", type=int, default=2027, help="Another seed gives other inputs.")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    if unknown := set(options.jobs) - set(JOBS):
        parser.error(f"there is no job {', '.join(unknown)}")
    compileall.compile_dir(Path(find_spec("symbayes").origin).parent, quiet=1)  # as installing does
    print("| Job | Size | Through | symbayes | Peer | Ratio |\n|---|---|---|---|---|--:|")
    for job in map(JOBS.get, options.jobs or JOBS):
        for size in job.sizes:
            with tempfile.TemporaryDirectory() as folder, chdir(folder):
                process("benchmarks.worker", job.name, "write", size, options.seed)
                for through, runs in measured(job, options.repeats):
                    print(row(job, size, through, *runs), flush=True)


main()
