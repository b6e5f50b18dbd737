"""Bayes errors with several features, against closed forms, brute force and each other."""

import re
from itertools import product

import numpy as np
import pytest
import sympy as sp
from scipy import stats

import symbayes as sb
from symbayes.derive.classes.risk.conics import Conics

ROUND = [[1, 0], [0, 1]]
SPACE = np.eye(3, dtype=int).tolist()


def asked(*classes, weights=None, loss=None):
    """Each class is a law, or a tuple with one for each feature."""
    prior = ", ".join(f"K{k}: {weights[k] if weights else 1}" for k in range(len(classes)))
    lines = [
        f"{name} | c = K{k} ~ {law}"
        for k, laws in enumerate(classes)
        for name, law in zip("xyz", [laws] if isinstance(laws, str) else laws, strict=False)
    ]
    case = sb.Model.from_text("\n".join([f"c ~ {{{prior}}}", *lines])).observe()
    return case.ask(f"bayes_error(c, loss = {loss})" if loss else "bayes_error(c)")


def normal(mean, covariance=ROUND):
    return f"Normal({mean}, {covariance})"


def agree(first, second, digits=20):
    return abs(sp.N(first, digits + 2) / sp.N(second, digits + 2) - 1) < 10**-digits


def phi(x):
    return (1 + sp.erf(x / sp.sqrt(2))) / 2


def test_crossed_ellipses():
    found = asked(normal([0, 0], [[1, 0], [0, 4]]), normal([0, 0], [[4, 0], [0, 1]]))
    assert agree(found.result, 2 * sp.atan(sp.S.Half) / sp.pi, 38)


def test_nested_circles_have_an_exact_error():
    found = asked(normal([1, 5]), normal([1, 5], [[2, 0], [0, 2]]))
    assert found.result == sp.Rational(3, 8)
    assert "only through" in found.text()


@pytest.mark.parametrize("seed", range(10))
def test_errors_in_the_plane(seed):
    draw, size = np.random.default_rng(seed), 2 + seed % 4
    roots = draw.integers(-1, 2, (size, 2, 2))
    covariances = [roots[k * (seed > 2)] @ roots[k * (seed > 2)].T + ROUND for k in range(size)]
    means, weights = draw.integers(-2, 3, (size, 2)), draw.integers(1, 4, size)
    laws = [normal(m.tolist(), s.tolist()) for m, s in zip(means, covariances, strict=True)]
    line = np.linspace(-13, 13, 651)
    grid = np.dstack(np.meshgrid(line, line * 1.01))
    heights = [stats.multivariate_normal(m, s).pdf(grid) for m, s in zip(means, covariances, strict=True)]
    hits = (heights * weights[:, None, None]).max(axis=0).sum() * 0.04**2 * 1.01 / weights.sum()
    assert float(asked(*laws, weights=weights.tolist()).result) == pytest.approx(1 - hits, abs=1e-4)


@pytest.mark.parametrize(
    ("mean", "covariance"),
    [
        ([1, 0], [[4, 0], [0, 4]]),  # a circle
        ([0, 1], [[4, 0], [0, 1]]),  # a parabola
        ([0, 0], [[4, 0], [0, "1/4"]]),  # crossing lines
        ([0, 0], [[1, 0], [0, 4]]),  # parallel lines
        ([1, 2], [["1.000001", 0], [0, "0.999999"]]),  # nearly one line
        ([1, 2], [["1e-6", 0], [0, "1e4"]]),
        ([14, 3], [[2, 1], [1, 1]]),
    ],
)
def test_following_the_boundary_agrees_with_the_other_methods(mean, covariance):
    mean, covariance = (
        sp.ImmutableMatrix(mean),
        sp.ImmutableMatrix(covariance).applyfunc(lambda v: sp.Rational(str(v))),
    )
    parts = (sp.S.Half,) * 2, (0 * mean, mean), (sp.ImmutableMatrix(ROUND), covariance)
    expected = asked(normal([0, 0]), normal(list(mean), covariance.tolist())).result
    assert agree(Conics(*(sp.Tuple(*part) for part in parts)), expected, 12)


def test_a_class_that_is_there_twice_is_missed_once():
    wide = normal([1, 0], [[2, 1], [1, 3]])
    twice = asked(normal([0, 0]), wide, wide).result
    assert agree(twice, (1 + 2 * asked(normal([0, 0]), wide).result) / 3)


def test_a_turn_through_an_irrational_angle_changes_nothing():
    means, wide = [[0, 0], [2, 0], [0, 1]], sp.diag(3, 1)
    errors = [
        asked(
            *(normal(list(turn * sp.Matrix(mean))) for mean in means[:2]),
            normal(list(turn * sp.Matrix(means[2])), (turn * wide * turn.T).tolist()),
        ).result
        for turn in (sp.eye(2), sp.Matrix([[1, -sp.sqrt(3)], [sp.sqrt(3), 1]]) / 2)
    ]
    assert agree(*errors)


def test_the_corners_of_a_square_and_of_a_box():
    square = asked(*(normal(mean) for mean in ([1, 0], [0, 1], [-1, 0], [0, -1]))).result
    assert not square.has(sp.Integral)
    assert agree(square, 1 - phi(1 / sp.sqrt(2)) ** 2)
    box = asked(*(normal(list(mean), SPACE) for mean in product([0, 2], [0, 4], [0, 6]))).result
    assert sb.decimal(box, 8) == str(sp.N(1 - phi(1) * phi(2) * phi(3), 8))


@pytest.mark.parametrize("seed", range(3))
def test_four_classes_with_one_covariance_in_five_dimensions(seed):
    draw = np.random.default_rng(seed)
    root, means, weights = draw.integers(-1, 2, (5, 5)), draw.integers(-1, 2, (4, 5)), draw.integers(1, 9, 4)
    covariance, hits = root @ root.T + np.eye(5, dtype=int), 0
    for k, weight in enumerate(weights):
        gaps = np.delete(means - means[k], k, axis=0)
        gram = gaps @ np.linalg.solve(covariance, gaps.T)
        leads = gram.diagonal() / 2 + np.log(weight / np.delete(weights, k))
        hits += weight * stats.multivariate_normal(cov=gram, seed=0).cdf(leads) / weights.sum()
    found = asked(*(normal(mean, covariance.tolist()) for mean in means.tolist()), weights=weights.tolist())
    assert float(found.result) == pytest.approx(1 - hits, abs=1e-4)


def test_directions_in_which_the_classes_are_alike_do_not_count():
    flat = asked(normal([0, 0]), normal([2, 0]), normal([0, 2], [[1, 0], [0, 3]])).result
    shear = np.array([[1, 0, 2], [1, 1, 0], [0, 3, 1]])
    classes = [([0, 0, 7], [1, 1, 5]), ([2, 0, 7], [1, 1, 5]), ([0, 2, 7], [1, 3, 5])]
    laws = (normal((shear @ m).tolist(), (shear @ np.diag(d) @ shear.T).tolist()) for m, d in classes)
    assert agree(asked(*laws).result, flat)


def test_symbolic_means_along_a_line():
    found = asked(normal("[-a, 0]"), normal([0, 0]), normal("[a, 0]"))
    (a,) = found.result.free_symbols
    assert found.conditions
    assert agree(found.result.subs(a, 2), 4 * phi(-1) / 3)


def test_counts_with_a_matrix_of_losses():
    rates, losses, values = [(2, 3), (5, 1), (1, 0.5)], [[0, 1, 4], [1, 0, 1], [2, 1, 0]], np.arange(60)
    joint = [
        np.outer(stats.poisson(a).pmf(values), stats.poisson(b).pmf(values)).ravel() / 3 for a, b in rates
    ]
    found = asked(*((f"Poisson({a})", f"Poisson({b})") for a, b in rates), loss=losses)
    assert float(found.result) == pytest.approx((np.transpose(losses) @ joint).min(axis=0).sum(), abs=1e-13)
    assert "certified sum" in " ".join(found.text().split())


def test_a_measurement_beside_a_label():
    found = asked(("Normal(0, 1)", "{u: 1, v: 1}"), ("Normal(2, 1)", "{v: 1, w: 1}"))
    assert agree(found.result, phi(-1) / 2)


def test_rectangles_and_multinomial_counts():
    assert asked(("Uniform(0, 2)",) * 2, ("Uniform(1, 3)", "Uniform(1, 4)")).result == sp.Rational(1, 12)
    # The lesser of the two chances at (2, 0), (1, 1) and (0, 2)
    found = asked("Multinomial(2, [1/2, 1/2])", "Multinomial(2, [1/4, 3/4])")
    assert found.result == sp.Rational(1 + 6 + 4, 32)


def test_a_refusal_gives_bounds():
    means, variances = [[0, 0, 0], [2, 0, 1], [0, 2, 0]], [[1, 1, 1], [1, 1, 1], [2, 3, 4]]
    with pytest.raises(sb.SymbayesError, match="3 classes differ in 3 dimensions") as refusal:
        asked(*(normal(m, np.diag(v).tolist()) for m, v in zip(means, variances, strict=True)))
    laws = [stats.multivariate_normal(m, v, seed=0) for m, v in zip(means, variances, strict=True)]
    draws = [law.rvs(20_000) for law in laws]
    error = np.mean([np.argmax([law.pdf(x) for law in laws], axis=0) != k for k, x in enumerate(draws)])
    low, high = map(float, re.findall(r"0\.\d+", str(refusal.value)))
    assert low < error < high < 1.5 * low
