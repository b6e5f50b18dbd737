"""Proofreading a LaTeX book in which no two exercises are alike. No other tool does this."""

from fractions import Fraction
from pathlib import Path
from string import Template

from benchmarks.job import Job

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


def write_book(kilobytes, draw):
    count = 1000 * kilobytes // len(exercise(0, draw)) + 1
    Path("book.tex").write_text("".join(exercise(number, draw) for number in range(count)))


def verify():
    import symbayes as sb

    return lambda: [len(sb.verify("book.tex").findings)]


JOBS = [Job("verify", "kB", (20, 200, 2000), write_book, verify, lambda: ["verify", "book.tex"], warm_up=1)]
