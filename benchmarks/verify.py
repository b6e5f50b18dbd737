"""Time `symbayes verify` as a whole command: python benchmarks/verify.py [FILE...]

It writes a seeded LaTeX book in which no two exercises are alike, and one ten times as long. It needs a Unix.
"""

import compileall
import os
import random
import subprocess
import sys
import tempfile
import time
from fractions import Fraction
from pathlib import Path
from string import Template

import symbayes

EXERCISE = Template(r"""
\section{Exercise $number}
A coin of unknown bias is tossed $n times and shows $k heads. Before the tosses we held a Beta prior, whose
parameters can be read as counts of earlier heads and tails. We want the posterior, its mean, and the chance
that a second, unrelated screening test is right when it sounds an alarm.
\begin{align*}
p(\theta \mid y) &\propto \binom{$n}{$k} \theta^{$k} (1-\theta)^{$n-$k} \theta^{$a-1} (1-\theta)^{$b-1} \\
&\propto \theta^{$p} (1-\theta)^{$q} && \text{collect the powers}
\end{align*}
The mean lies between the prior mean and the share of heads, and moves towards the share as the sample grows:
\[ E[\theta \mid y] = \frac{$a + $k}{$a + $b + $n} = \frac{$top}{$bottom} \approx $mean. \]
For a general sample the same mean is a weighted average, in which the prior counts as so many extra tosses,
\[ m = \frac{$a + y}{$s + n} = \frac{n}{$s + n} \frac{y}{n} + \frac{$a}{$s + n}. \]
For the test, Bayes' rule weighs the true alarms against all alarms, and the rarity of the illness dominates:
\[ P(I \mid T) = \frac{0.9 \cdot 0.0$k}{0.9 \cdot 0.0$k + 0.$a \cdot (1 - 0.0$k)} \approx $alarm. \]
""")


def exercise(number, draw):
    a, b, k = draw.randint(2, 99), draw.randint(2, 99), draw.randint(10, 99)
    n = k + draw.randint(2, 99)
    mean, ill = Fraction(a + k, a + b + n), float(f"0.0{k}")
    alarm = 0.9 * ill / (0.9 * ill + float(f"0.{a}") * (1 - ill))
    numbers = {"a": a, "b": b, "k": k, "n": n, "s": a + b, "p": k + a - 1, "q": n - k + b - 1}
    results = {"top": mean.numerator, "bottom": mean.denominator, "mean": f"{float(mean):.4f}"}
    return EXERCISE.substitute(numbers | results, number=number, alarm=f"{alarm:.4f}")


def book(size):
    draw = random.Random(0)
    return "".join(exercise(number, draw) for number in range(size // len(exercise(0, draw)) + 1))


def measure(path, repeats):
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        command = subprocess.Popen([sys.executable, "-m", "symbayes", "verify", path], stdout=subprocess.PIPE)
        summary = command.stdout.read().decode().splitlines()[-1]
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
