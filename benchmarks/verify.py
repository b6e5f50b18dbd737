"""Time `symbayes verify` as a whole command, on a Unix: python -m benchmarks.verify [FILE...]

After the files comes a seeded LaTeX book in which no two exercises are alike, and one ten times as long.
"""

import compileall
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import symbayes
from benchmarks.jobs.documents import exercise


def book(size):
    draw = random.Random(0)
    return "".join(exercise(number, draw) for number in range(size // len(exercise(0, draw)) + 1))


def measure(path, repeats):
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        command = subprocess.Popen([sys.executable, "-m", "symbayes", "verify", path], stdout=subprocess.PIPE)
        summary = " ".join(command.stdout.read().decode().split("\n\n")[-1].split())
        usage = os.wait4(command.pid, 0)[2]
        runs.append((time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    seconds, processor, megabytes = sorted(runs)[repeats // 2]
    size = path.stat().st_size / 1000
    print(
        f"{path.name} | {size:,.0f} kB | {seconds:.2f} s ({processor:.2f} s CPU)",
        f"| {megabytes:.0f} MB | {summary}",
    )


def main():
    compileall.compile_dir(Path(symbayes.__file__).parent, quiet=1)
    for name in sys.argv[1:] or [Path(__file__).parent.parent / "derivations/proofreading/homework.md"]:
        measure(Path(name), 5)
    with tempfile.TemporaryDirectory() as folder:
        for size in (200_000, 2_000_000):
            path = Path(folder, "book.tex")
            path.write_text(book(size), encoding="utf-8")
            measure(path, 1)


if __name__ == "__main__":
    main()
