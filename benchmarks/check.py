"""`check` beside Math-Verify on the pairs in tests/answers: python benchmarks/check.py

Each tool runs in a fresh process, is warmed up on one other pair, and then judges each pair once from its
two texts. Times are processor time.
"""

import logging
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

ACCEPTED = ("correct", "rounded")


def pairs():
    key = None
    for path in sorted((Path(__file__).parents[1] / "tests/answers").glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            verdict, _, text = line.partition(" ")
            key = text if verdict == "=" else key
            if verdict not in ("", "#", "="):
                yield key, text.replace("⏎", "\n"), verdict


def symbayes():
    import symbayes as sb
    from symbayes.check import keys

    def accepts(expected, answer):
        keys._from_text.cache_clear()  # or a key would be read only once
        return sb.check(expected, answer).accepted

    return accepts


def math_verify():
    from math_verify import parse, verify

    logging.disable(logging.CRITICAL)

    def read(text):
        return parse(text if "$" in text else f"${text}$")

    return lambda expected, answer: verify(read(expected), read(answer))


def measure(tool):
    accepts, seconds, rejected, accepted = tool(), [], 0, 0
    accepts(r"\frac{u^2-1}{u+1}", r"\sqrt{3} u - 1")
    for expected, answer, verdict in pairs():
        start = time.process_time()
        found = accepts(expected, answer)
        seconds.append(time.process_time() - start)
        rejected += verdict in ACCEPTED and not found
        accepted += verdict == "incorrect" and found
    return seconds, rejected, accepted


if __name__ == "__main__":
    for tool in (symbayes, math_verify):
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            seconds, rejected, accepted = pool.submit(measure, tool).result()
        print(
            f"{tool.__name__:12} {len(seconds)} pairs in {sum(seconds):.2f} s, "
            f"median {1000 * statistics.median(seconds):.2f} ms; "
            f"{rejected} right answers rejected, {accepted} wrong ones accepted"
        )
