"""`symbayes grade` on 1,000 students with 10 answers each, no two alike: python benchmarks/grading.py"""

import csv
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

STUDENTS = 1000
PROBLEM = """
model = "theta ~ Beta(3, 2); z ~ Binomial(5, theta); mu ~ Normal(5, 1/2); x ~ Normal(mu, 1/4)"
data = { z = 4, x = 6.5 }

[ask]
a = "theta"
b = "E[theta]"
c = "Var[theta]"
d = "P(next(z) = 5)"
e = "P(theta > 1/2)"
f = "mode(theta)"
g = "mu"
h = "P(mu > 6.2)"
i = "pdf(mu, 6)"
j = "E[mu]"
"""


def answers(k):
    """About half are right, and half are wrong in some way of their own."""
    off = k % 2 * k
    return [
        rf"\mathrm{{Beta}}({7 + off + k} - {k}, 3)",
        rf"\frac{{{7 * k + off}}}{{{10 * k}}}",
        f"{21 * k}/{1100 * k + off}",
        f"P(X = 5) = {3 * k}/{13 * k} ≈ 0.231" if k % 2 else f"0.{2308 + k}",
        f"1 - {23 * k + off}/{256 * k}",
        f"{75 + off}% + {k} - {k}",
        f"N(6, {k}/{6 * k + off})",
        rf"1 - \Phi({k + off}\sqrt{{6}}/{5 * k})",
        f"sqrt({3 * k}/({k} pi))" if k % 2 else f"{0.9772 + k / 1e4:.4f}",
        f"({36 * k + off})/{6 * k}",
    ]


def main():
    with tempfile.TemporaryDirectory() as folder:
        problem, table = Path(folder, "problem.toml"), Path(folder, "answers.csv")
        problem.write_text(PROBLEM, encoding="utf-8")
        with table.open("w", encoding="utf-8", newline="") as file:
            rows = ([f"S{k}", *answers(k)] for k in range(1, STUDENTS + 1))
            csv.writer(file).writerows([["student", *"abcdefghij"], *rows])
        for options in (["--jobs", "1"], []):
            start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
            command = [sys.executable, "-m", "symbayes", "grade", problem, table, "--format", "csv", *options]
            subprocess.run(command, check=True, capture_output=True)
            seconds, used = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
            busy = used.ru_utime + used.ru_stime - before.ru_utime - before.ru_stime
            name = "one process" if options else "all cores"
            print(
                f"{name:12} {seconds:.1f} s ({busy:.1f} s of CPU), {used.ru_maxrss / 1024:.0f} MB a process"
            )


if __name__ == "__main__":
    main()
