"""Random problems, sensible and not: each gives a `SymbayesError`, or a result that quadrature does not contradict."""

import contextlib
import random
import re
import tomllib
from pathlib import Path

import pytest

import symbayes as sb
from symbayes.core import limits
from symbayes.derive.recompute import recompute

GRAMMAR = tomllib.loads((Path(__file__).parent / "cases/fuzz-grammar.toml").read_text(encoding="utf-8"))
EXAMPLES = sorted((Path(__file__).parents[1] / "derivations").glob("*.toml"))
STRAY = [
    *"()[]{}\"'=~|,.#\\\n\t\0^_-",
    "\ufeff",
    "\u00a0",
    "\u2028",
    "é",
    "θ",
    "'''",
    "[data]",
    "1e999",
    "9" * 5000,
]


def generated(chance, text="<problem>"):
    def filled(match):
        return generated(chance, chance.choice(GRAMMAR[match[1]]))

    return re.sub(f"<({'|'.join(GRAMMAR)})>", filled, text)


def sound(chance):
    return generated(chance, "<sound>")


def damaged(chance):
    pieces = re.findall(r"\w+|.", chance.choice(EXAMPLES).read_text(encoding="utf-8"), re.DOTALL)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(pieces))
        pieces[at : at + chance.randint(0, 2)] = [chance.choice(chance.choice([STRAY, pieces, [""]]))]
    return "".join(pieces)


def solve(text):
    with contextlib.suppress(sb.SymbayesError), limits.time_limit(2):
        for answer in sb.Problem.from_toml(text).solve().values():
            assert answer.text() and answer.latex()
            assert recompute(answer).agrees is not False, text


@pytest.mark.parametrize(("make", "count"), [(generated, 300), (damaged, 60), (sound, 60)])
def test_a_right_result_or_our_own_error(make, count):
    for seed in range(count):
        solve(make(random.Random(seed)))
