"""Every =, ≈ and ∝ between two concrete formulas, in every example's working, is true numerically."""

from itertools import pairwise
from pathlib import Path

import mpmath as mp
import pytest
import sympy as sp
from oracle import AbstractError, compiled, points

import symbayes as sb
from symbayes.notation.display import Filled
from symbayes.working.steps import Chain, Line, Table

EXAMPLES = sorted((Path(__file__).parents[1] / "derivations").glob("*.toml"))


def links(steps):
    """(earlier formula, line) for each line, across abstract members, and across chains about one quantity."""
    last, subject, proportional = {}, None, {}
    lines = [step for step in steps if isinstance(step, Line)]
    for line, following in pairwise([*lines, None]):
        if line.left is not None:
            subject = line.left
            if isinstance(subject, sp.Integral | sp.Sum) and is_concrete(subject):
                last[subject], proportional[subject] = subject, False
            elif is_concrete(subject):  # a letter, which the line defines
                last.pop(subject, None)
        proportional[subject] = proportional.get(subject, False) or line.relation == "∝"
        is_in_letters = (
            following and isinstance(following.right, Filled) and following.right.args[0] == line.right
        )
        is_in_letters = is_in_letters or (
            following
            and following.left is None
            and following.right.is_number
            and any(s.name.startswith("pi_") for s in line.right.free_symbols)
        )
        if line.relation != "~" and is_concrete(line.right) and not is_in_letters:
            if subject in last:
                yield (
                    last[subject],
                    line,
                    line.relation == "∝" or (line.left is not None and proportional[subject]),
                )
            if line.relation != "≈":
                last[subject] = line.right


def is_concrete(expr):
    try:
        return bool(compiled(expr))
    except AbstractError:
        return False


def check_link(earlier, line, proportional, conditions):
    left, right = compiled(earlier), compiled(line.right)
    symbols = earlier.free_symbols | line.right.free_symbols
    # Random points miss a simplex, and what holds on one here holds off it too.
    conditions = [
        *conditions,
        *(c for c in line.where if type(c)(c.rhs, c.lhs, evaluate=False) not in line.where),
    ]
    (point,) = points(symbols, conditions, 1)
    if proportional:
        varying = set(line.varying) or {
            s for s in symbols if any(s.name == t.name for t in line.left.args[1][0].free_symbols)
        }
        fixed = {symbol: value for symbol, value in point.items() if symbol not in varying}
        ratios = [left(p) / right(p) for p in points(varying, conditions, 3, fixed)]
        return all(mp.almosteq(ratio, ratios[0], 1e-9, 0) for ratio in ratios)
    if line.relation == "≈":
        last_digit = mp.mpf(10) ** (mp.floor(mp.log10(abs(right(point)))) - 5)
        return abs(left(point) - right(point)) <= last_digit * 0.5000001
    return mp.almosteq(left(point), right(point), 1e-9, 1e-300)


def check_bayes_table(table):
    names = [str(cell) for cell in table.header]
    rows = [dict(zip(names, row, strict=True)) for row in table.rows if type(row[0]).__name__ != "Verbatim"]
    total = table.footer[names.index("product")].doit()
    for row in rows:
        if "prior" in row:
            assert mp.almosteq(
                compiled(row["prior"].doit() * row["likelihood"].doit())({}),
                compiled(row["product"].doit())({}),
                1e-12,
                0,
            )
        assert mp.almosteq(
            compiled(row["product"].doit() / total)({}), compiled(row["posterior"].doit())({}), 1e-12, 0
        )
    if len(rows) == len(table.rows):
        assert mp.almosteq(
            mp.fsum(compiled(row["product"].doit())({}) for row in rows), compiled(total)({}), 1e-12, 0
        )


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_the_steps_are_true(path):
    problem, checked, shown = sb.Problem.load(path), 0, {}
    for name, derivation in problem.solve().items():
        conditions = [*problem.posterior.assumptions, *derivation.conditions]
        steps = derivation.steps_after(shown, name)
        for earlier, line, proportional in links(steps):
            assert check_link(earlier, line, proportional, conditions), (
                f"({name}) {sb.pretty(earlier)} {line.relation} {sb.pretty(line.right)}"
            )
            checked += 1
        for table in (
            step for step in steps if isinstance(step, Table) and step.rule == "bayes-table" and step.footer
        ):
            check_bayes_table(table)
            checked += 1
    assert checked


def test_a_false_step_is_caught():
    x = sp.Symbol("x", positive=True)
    lines = Chain(sp.Integral(x**4 * (1 - x), (x, 0, 1))).equals(sp.Rational(1, 31))
    kernels = Chain(sp.Symbol("p"), [x]).then("∝", x**4, "drop").then("∝", x**3, "drop")
    assert [check_link(*link, []) for link in links([*lines, *kernels])] == [False, False]


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_the_working_is_free_of_clutter(path):
    for derivation in sb.Problem.load(path).solve().values():
        for line in (
            step for step in derivation.steps if isinstance(step, Line) and step.rule != "substitute"
        ):
            text = sb.pretty(line.right)
            assert "Piecewise" not in text and " 1 · " not in f" {text}" and not text.endswith(" · 1"), text
