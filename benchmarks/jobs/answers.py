"""Checking and grading, beside Math-Verify."""

import csv
import json
import logging
from math import comb
from pathlib import Path

from benchmarks.job import Job

QUIZ = """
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
KEYS = [
    *(r"\mathrm{Beta}(7, 3)", "7/10", "21/1100", "3/13", "233/256", "3/4", "N(6, 1/6)"),
    *(r"\Phi(-\sqrt{6}/5)", r"\sqrt{3/\pi}", "6"),
]


def some_pairs(draw):
    """A key and an answer of each common kind, in LaTeX. About half of the answers are wrong."""
    a, b, c, off = draw.randint(2, 19), draw.randint(2, 19), draw.randint(2, 99), draw.randint(0, 1)
    return [
        (rf"\frac{{{a}}}{{{a + b}}}", rf"1 - \frac{{{b + off}}}{{{a + b}}}"),
        (rf"\frac{{{c}}}{{{c + 7 * a}}}", f"{(c + off) / (c + 7 * a):.4f}"),
        (
            rf"\frac{{{a * c}}}{{{a * c + 100 * b}}}",
            rf"\frac{{{c / 100} \cdot {a}}}{{{c / 100} \cdot {a} + {b + off}}}",
        ),
        (rf"\frac{{{comb(a + b, a)}}}{{{2 ** (a + b)}}}", rf"\binom{{{a + b}}}{{{b + off}}} 0.5^{{{a + b}}}"),
        (rf"{c}\theta^{{{a}}}(1-\theta)", rf"{c}\theta^{{{a}}} - {c}\theta^{{{a + 1 + off}}}"),
        (
            rf"\frac{{{a} + k}}{{{c} + n}}",
            rf"\frac{{n}}{{n + {c}}}\frac{{k}}{{n}} + \frac{{{a + off}}}{{n + {c}}}",
        ),
        (rf"\frac{{1}}{{\sqrt{{{2 * c}\pi}}}}", rf"({2 * c + off}\pi)^{{-1/2}}"),
        (rf"e^{{-{a}}}\frac{{{a}^{{{b}}}}}{{{b}!}}", rf"\frac{{{a}^{{{b}}}}}{{{b + off}! \, e^{{{a}}}}}"),
        (rf"\left(\frac{{{a}}}{{{c}}}, {b}\right)", rf"({2 * a}/{2 * c}, {b + off})"),
        (rf"\frac{{{a}}}{{{b * c}}}", rf"\boxed{{\frac{{{a + off}}}{{{b}}} \times \frac{{1}}{{{c}}}}}"),
    ]


def write_pairs(count, draw):
    Path("pairs.json").write_text(json.dumps([pair for _ in range(count // 10) for pair in some_pairs(draw)]))


def write_answer(terms, draw):
    numbers = [draw.randint(1, 99) for _ in range(terms)]
    answer = " + ".join(rf"\frac{{{number}}}{{101}}" for number in numbers)
    Path("pairs.json").write_text(json.dumps([[rf"\frac{{{sum(numbers)}}}{{101}}", answer]]))


def pairs():
    return json.loads(Path("pairs.json").read_text())


def check():
    import symbayes as sb

    return lambda: [sb.check(*pair).accepted for pair in pairs()]


def math_verify(read=pairs):
    from math_verify import parse, verify

    logging.disable(logging.CRITICAL)
    return lambda: [verify(parse(f"${key}$"), parse(f"${answer}$")) for key, answer in read()]


def answers(k, off):
    """No two students write alike, and those that are off are wrong in a way of their own."""
    return [
        rf"\mathrm{{Beta}}({7 + off + k} - {k}, 3)",
        rf"\frac{{{7 * k + off}}}{{{10 * k}}}",
        f"{21 * k}/{1100 * k + off}",
        f"0.{2308 + k}" if off else rf"P(X = 5) = {3 * k}/{13 * k} \approx 0.231",
        f"1 - {23 * k + off}/{256 * k}",
        rf"{75 + off}\% + {k} - {k}",
        f"N(6, {k}/{6 * k + off})",
        rf"1 - \Phi({k + off}\sqrt{{6}}/{5 * k})",
        f"{0.9772 + k / 1e4:.4f}" if off else rf"\sqrt{{{3 * k}/({k} \pi)}}",
        f"({36 * k + off})/{6 * k}",
    ]


def write_class(size, draw):
    Path("quiz.toml").write_text(QUIZ)
    with Path("answers.csv").open("w", newline="") as file:
        rows = ([f"S{k}", *answers(k, draw.choice([0, k]))] for k in draw.sample(range(1, 5000), size))
        csv.writer(file).writerows([["student", *"abcdefghij"], *rows])


def class_pairs():
    _, *rows = csv.reader(Path("answers.csv").read_text().splitlines())
    return [pair for row in rows for pair in zip(KEYS, row[1:], strict=True)]


def grade():
    import symbayes as sb

    return lambda: sb.grade("quiz.toml", "answers.csv")


JOBS = [
    Job("check", "pairs", (200, 2000), write_pairs, check, None, "Math-Verify", math_verify, warm_up=10),
    Job(
        "one-answer",
        "terms",
        (3, 30),
        write_answer,
        None,
        lambda: ["check", *pairs()[0]],
        "Math-Verify",
        math_verify,
    ),
    Job(
        "grade",
        "students",
        (100, 1000),
        write_class,
        grade,
        lambda: ["grade", "quiz.toml", "answers.csv", "--format", "csv"],
        "Math-Verify",
        lambda: math_verify(class_pairs),
        warm_up=2,
    ),
]
