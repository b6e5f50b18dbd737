"""LDA and QDA from data, against published values, scikit-learn, and slow exact arithmetic."""

import csv
import pickle
import random
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from sklearn import datasets, discriminant_analysis, model_selection, pipeline, preprocessing

from symbayes.core.errors import SymbayesError
from symbayes.discriminant.containers import as_rows
from symbayes.discriminant.estimators import LDA, PCA, QDA, TieWarning
from symbayes.discriminant.floats import printed_decimals

with open(Path(__file__).parents[1] / "derivations/classes/iris.csv", encoding="utf-8") as file:
    _, *TABLE = csv.reader(file)
IRIS, SPECIES = np.array([row[:4] for row in TABLE], float), [row[4] for row in TABLE]
EXACT = [[Fraction(cell) for cell in row[:4]] for row in TABLE]
UCI = IRIS.copy()  # the copy with two slips in it
UCI[34, 3], UCI[37, 1], UCI[37, 2] = 0.1, 3.1, 1.5


@pytest.mark.parametrize("kind", [LDA, QDA])
@pytest.mark.parametrize("X", [IRIS, UCI], ids=["Fisher", "UCI"])
def test_iris_has_three_wrong_rows(kind, X):
    confusion = kind().fit(X, SPECIES).confusion()
    assert (confusion.right, confusion.misclassified) == (147, [70, 83, 133])
    assert confusion.counts.tolist() == [[50, 0, 0], [0, 48, 2], [0, 1, 49]]


def test_iris_pooled_covariance():
    assert LDA().fit(IRIS, SPECIES).covariance_[0, 0] == sp.Rational(64927, 245000)
    assert LDA(estimator="mle").fit(IRIS, SPECIES).covariance_[0, 0] == sp.Rational(64927, 250000)


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (LDA(), "0.25322822"),
        (QDA(), "0.33594418"),
        (LDA(estimator="mle"), "0.24907733"),
        (QDA(estimator="mle"), "0.32845133"),
    ],
    ids=repr,
)
def test_iris_row_70(model, expected):
    model.fit(IRIS, SPECIES)
    assert str(sp.N(model.posterior(IRIS[70]).result["versicolor"], 8)) == expected
    assert f"{model.predict_proba(IRIS)[70, 1]:.8f}" == expected


def test_scores_of_the_first_uci_row():
    model = LDA().fit(UCI, SPECIES)
    for label, expected in {"virginica": -3.517584, "setosa": 60.615621, "versicolor": 27.609643}.items():
        function = model.discriminant(label).result
        score = function.subs(dict(zip(sorted(function.free_symbols, key=str), EXACT[0], strict=True)))
        assert score.is_Rational
        assert round(float(score * 2 / 3), 6) == expected


def test_iris_has_no_parabola_among_its_18_plane_boundaries():
    shapes = []
    for i, j in [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)]:
        model = QDA().fit(IRIS[:, [i, j]], SPECIES)
        for a, b in [(0, 1), (0, 2), (1, 2)]:
            shapes.append(model.boundary(*model.classes_[[a, b]]).result.shape)
            inverses = [np.linalg.inv(np.cov(IRIS[50 * k : 50 * k + 50, [i, j]].T)) for k in (a, b)]
            assert shapes[-1] == ("ellipse" if np.linalg.det(inverses[0] - inverses[1]) > 0 else "hyperbola")
    assert len(shapes) == 18


@pytest.mark.parametrize("kind", [LDA, QDA])
def test_standardising_changes_no_posterior_at_all(kind):
    centres, scales = IRIS.mean(axis=0), IRIS.std(axis=0)
    moved = [
        [(v - Fraction(c)) / Fraction(s) for v, c, s in zip(r, centres, scales, strict=True)] for r in EXACT
    ]
    plain, standard = kind().fit(EXACT, SPECIES), kind().fit(moved, SPECIES)
    assert standard.posterior(moved[70]).result == plain.posterior(EXACT[70]).result
    assert standard.decide(moved) == plain.decide(EXACT)


@pytest.mark.parametrize("power", [-400, -170, -2, 30, 160, 400])
@pytest.mark.parametrize("kind", [LDA, QDA])
def test_units_and_origin_do_not_matter(kind, power):
    X = [[Decimal(f"{10**20 + int(v * 10)}e{power}") for v in row] for row in EXACT[40:]]
    model, usual = kind().fit(X, SPECIES[40:]), kind().fit(IRIS[40:], SPECIES[40:])
    assert model.confusion().misclassified == usual.confusion().misclassified
    assert np.abs(model.predict_proba(X) - usual.predict_proba(IRIS[40:])).max() < 1e-10


@pytest.mark.parametrize(
    "X",
    [IRIS.tolist(), EXACT, IRIS.astype(np.float32), pd.DataFrame(IRIS), [row[:4] for row in TABLE]],
    ids=["list", "fractions", "float32", "frame", "text"],
)
def test_every_container_means_the_same_decimals(X):
    assert LDA().fit(X, pd.Series(SPECIES)).covariance_[0, 0] == sp.Rational(64927, 245000)


def test_a_frame_is_matched_by_its_column_names():
    frame = pd.DataFrame(IRIS, columns=list("abcd"))
    model = LDA().fit(frame, SPECIES)
    assert model.predict(frame[list("dcba")]).tolist() == model.predict(IRIS).tolist()
    with pytest.raises(SymbayesError, match="no column 'd'"):
        model.predict(frame[list("abc")])


def test_a_point_is_matched_by_its_names():
    frame = pd.DataFrame(IRIS, columns=list("abcd"))
    model = LDA().fit(frame, SPECIES)
    for point in (frame.iloc[70][::-1], {"d": 1.8, "a": 5.9, "b": 3.2, "c": 4.8}):
        assert str(sp.N(model.posterior(point).result["versicolor"], 8)) == "0.25322822"


def test_floats_are_the_decimals_that_they_print_as():
    draw = np.random.default_rng(0)
    values = draw.normal(size=6000) * 10.0 ** draw.integers(-9, 20, 6000)
    edges = [
        0.0,
        5e-324,
        1e23,
        0.1 + 0.2,
        *2.0 ** np.arange(-20, 60),
        *np.nextafter(10.0 ** np.arange(16), 0),
    ]
    halves = np.arange(0x7C00, dtype=np.uint16).view(np.float16)  # every finite one
    for column in (np.append(values, edges), values.astype(np.float32), halves, values[:500].round(6)):
        assert [Fraction(str(v)) for v in printed_decimals(column).rationals()] == [
            Fraction(str(v)) for v in column
        ]


def test_covariances_are_exact_for_digits_of_any_length():
    draw = random.Random(0)
    X = [
        [Decimal(draw.randint(-(10**d), 10**d)).scaleb(draw.randint(-spread, 0)) for d, spread in shape]
        for shape in [[(2, 0), (17, 0), (17, 30), (27, 9), (6, 3)]] * 20
    ]
    rows = sp.Matrix([[sp.Rational(str(v)) for v in row] for row in X[:10]])
    centred = rows - sp.ones(10) * rows / 10
    assert QDA().fit(X, [0] * 10 + [1] * 10).covariances_[0] == centred.T * centred / 9


def test_sums_stay_exact_over_many_blocks():
    X = np.random.default_rng(1).integers(999_000, 10**6, (40_000, 1)) * 1_000_001
    values = X[::2, 0].tolist()
    scatter = sum(v * v for v in values) - Fraction(sum(values) ** 2, len(values))
    assert QDA(estimator="mle").fit(X, np.arange(len(X)) % 2).covariances_[0][0] == scatter / len(values)


@pytest.mark.parametrize(
    ("load", "ours", "theirs"),
    [
        (datasets.load_wine, LDA, discriminant_analysis.LinearDiscriminantAnalysis()),
        (datasets.load_wine, QDA, discriminant_analysis.QuadraticDiscriminantAnalysis()),
        (datasets.load_breast_cancer, LDA, discriminant_analysis.LinearDiscriminantAnalysis()),
        (datasets.load_breast_cancer, QDA, discriminant_analysis.QuadraticDiscriminantAnalysis(tol=0)),
        (datasets.load_digits, LDA, discriminant_analysis.LinearDiscriminantAnalysis()),
    ],
)
def test_agreement_with_scikit_learn(load, ours, theirs):
    X, y = load(return_X_y=True)
    model, peer = ours(estimator="mle").fit(X, y), theirs.fit(X, y)
    assert (model.predict(X) == peer.predict(X)).all()
    assert np.abs(model.predict_proba(X) - peer.predict_proba(X)).max() < 1e-6
    assert model.dropped_ == (["x1 = 0", "x33 = 0", "x40 = 0"] if load is datasets.load_digits else [])


def test_inside_scikit_learn():
    steps = pipeline.make_pipeline(preprocessing.StandardScaler(), PCA(4), LDA(n_components=2), QDA())
    assert model_selection.cross_val_score(steps, IRIS, SPECIES).mean() > 0.95
    peer = discriminant_analysis.LinearDiscriminantAnalysis()
    scores = [model_selection.cross_val_score(m, IRIS, SPECIES).tolist() for m in (LDA(), peer)]
    assert scores[0] == scores[1]
    search = model_selection.GridSearchCV(QDA(), {"estimator": ["mle", "unbiased"]}, scoring="neg_log_loss")
    assert search.fit(IRIS, SPECIES).score(IRIS, SPECIES) > -0.1


def test_pickling_and_fitting_again():
    model = pickle.loads(pickle.dumps(LDA(priors="equal").fit(IRIS, SPECIES)))
    assert model.confusion().right == 147
    assert model.fit([[0], [1], [5], [6]], [1, 1, 2, 2]).predict([[4]]).tolist() == [2]


def test_a_tie_is_reported_and_the_least_nudge_breaks_it():
    model = LDA().fit([[0.1], [0.2], [0.4], [0.5]], list("aabb"))
    nudge = Fraction(1, 10**90)
    assert model.decide([[0.3], [Fraction(3, 10) - nudge], [0.1 + 0.2]]) == [("a", "b"), ("a",), ("b",)]
    with pytest.warns(TieWarning, match="row 0 is an exact tie between 'a' and 'b'"):
        model.predict([[0.3]])
    assert model.confusion([[0.3], [0]], ["a", "a"]).summary() == "1/2 right (1 tied)"
    assert "exact tie between a and b" in model.posterior([0.3]).text()


def test_a_tie_in_which_priors_and_determinants_cancel():
    model = QDA(priors=["1/3", "2/3"]).fit([[-1], [1], [1], [5]], list("aabb"))
    assert model.decide([[1], [-3], [0]]) == [("a", "b"), ("a", "b"), ("a",)]


def slow_verdict(kind, X, y, point, **options):
    """By the textbook formula, in SymPy's rationals and 60-digit logarithms."""
    groups = {k: sp.Matrix([row for row, own in zip(X, y, strict=True) if own == k]) for k in sorted(set(y))}
    means = {k: sp.ones(1, g.rows) * g / g.rows for k, g in groups.items()}
    scatters = {k: g.T * g - g.rows * means[k].T * means[k] for k, g in groups.items()}
    less, scores = options["estimator"] == "unbiased", {}
    for k, group in groups.items():
        pooled = sum(scatters.values(), sp.zeros(len(point))) / (len(X) - less * len(groups))
        sigma, gap = (
            pooled if kind is LDA else scatters[k] / (group.rows - less),
            sp.Matrix([point]) - means[k],
        )
        if sigma.det() == 0:
            return ()
        prior = 1 if options["priors"] else group.rows
        scores[k] = sp.N(sp.log(prior**2 / sigma.det()) - (gap * sigma.inv() * gap.T)[0], 60)
    return tuple(k for k, score in scores.items() if max(scores.values()) - score < 1e-50)


@pytest.mark.parametrize("seed", range(12))
def test_verdicts_and_leave_one_out_on_a_coarse_grid(seed):
    draw = random.Random(seed)
    kind, size = [LDA, QDA][seed % 2], draw.randint(1, 2)
    options = {"estimator": draw.choice(["mle", "unbiased"]), "priors": draw.choice([None, "equal"])}
    y = [0] * 6 + [1] * 6 + [2] * draw.choice([0, 7])
    X = [[draw.randint(0, 4) + k for _ in range(size)] for k in y]
    model = kind(**options).fit(X, y)
    assert model.decide(X[:4]) == [slow_verdict(kind, X, y, row, **options) for row in X[:4]]
    found = model.leave_one_out().verdicts
    for i, row in enumerate(X):
        assert found[i] == slow_verdict(kind, X[:i] + X[i + 1 :], y[:i] + y[i + 1 :], row, **options)


def test_leave_one_out_on_iris():
    assert LDA().fit(IRIS, SPECIES).leave_one_out().misclassified == [70, 83, 133]
    assert QDA().fit(IRIS, SPECIES).leave_one_out().misclassified == [68, 70, 83, 133]


def test_a_row_that_the_model_cannot_do_without():
    found = QDA().fit([[0], [0], [1], [5], [6], [8]], list("aaabbb")).leave_one_out()
    assert found.unfitted == [2]


def test_parameters_are_counted():
    assert [m.fit(IRIS, SPECIES).n_parameters_ for m in (LDA(), LDA("equal"), QDA())] == [24, 22, 44]


def test_priors_in_each_form():
    for priors in ([0.5, 0.25, 0.25], {"virginica": 0.25, "setosa": "1/2", "versicolor": Fraction(1, 4)}):
        assert LDA(priors).fit(IRIS, SPECIES).priors_ == [Fraction(1, 2), Fraction(1, 4), Fraction(1, 4)]
    assert LDA([1 / 3] * 3).fit(IRIS, SPECIES).priors_ == [Fraction(1, 3)] * 3


@pytest.mark.parametrize("kind", [LDA, QDA])
def test_dependent_columns_are_dropped_and_named(kind):
    X = [[*row, row[0] + row[1], 0.1, 32 + row[2] * Fraction(9, 5)] for row in EXACT]
    model = kind().fit(X, SPECIES)
    assert model.dropped_ == ["x5 = x1 + x2", "x6 = 0.1", "x7 = 9*x3/5 + 32"]
    assert model.confusion().right == 147
    assert "x5 = x1 + x2" in " ".join(model.estimates().text().split())


@pytest.mark.parametrize(
    ("model", "X", "y", "message"),
    [
        (LDA(), [[2], [2], [3], [3]], "aabb", "x1 is constant within each class"),
        (LDA(), [[0, 0], [1, 1], [0, 3], [2, 5]], "aabb", "x2 - x1 is constant within each class"),
        (QDA(), [[0, 1], [1, 3], [2, 5], [0, 0], [1, 5], [3, 2]], "aaabbb", r"class 'a'.*x2 = 2\*x1 \+ 1"),
        (QDA(), [[0], [1], [2]], "aab", "class 'b' has too few rows"),
        (LDA(), [[0, 1], [1, 3], [5, 2]], "aab", "too few rows"),
        (LDA(), [[1], [1], [1]], "aab", "every column is constant"),
        (LDA(), [[0], [1]], "aa", "at least two classes"),
        (LDA([-0.5, 1.5]), [[0], [1], [2]], "aab", "prior of 'a' must be positive"),
        (LDA([0.5, 0.6]), [[0], [1], [2]], "aab", "sum to 1"),
        (LDA([1]), [[0], [1], [2]], "aab", "1 priors are given"),
        (LDA({"a": 0.5, "c": 0.5}), [[0], [1], [2]], "aab", "classes are a, b"),
        (LDA(estimator="ml"), [[0], [1], [2]], "aab", "did you mean 'mle'"),
        (LDA(), [[0], [np.nan], [2]], "aab", "row 1, column 'x1': the value is missing"),
        (LDA(), [[0], ["tall"], [2]], "aab", "'tall' is not a number"),
        (LDA(), [[0], [1, 2], [2]], "aab", "rows of one length"),
        (LDA(), [[0], [1], [2]], "ab", "one label for each of the 3 rows"),
        (LDA(), [[0], [1], [2]], ["a", None, "b"], "row 1: the label is missing"),
    ],
)
def test_refusals_name_the_cause(model, X, y, message):
    with pytest.raises(SymbayesError, match=message):
        model.fit(X, list(y))


def test_a_model_that_is_not_fitted_says_so():
    with pytest.raises(SymbayesError, match="not fitted"):
        LDA().predict([[1]])
    assert not hasattr(QDA(), "classes_")


def awkward(seed, rows=40):
    """Nearly dependent columns, far from 0, in units of all sizes."""
    draw, y = np.random.default_rng(seed), np.arange(rows) % 3
    mixing = draw.normal(size=(4, 4)) * 10.0 ** draw.integers(-4, 2, (4, 1))
    white = draw.normal(size=(rows, 4)) + draw.normal(size=(3, 4))[y] * 10.0 ** draw.integers(-1, 3)
    return (white @ mixing + 10.0 ** draw.integers(0, 6)) * 10.0 ** draw.integers(-9, 9, 4), y


@pytest.mark.parametrize("seed", range(24))
def test_the_error_bounds_hold_on_awkward_data(seed):
    X, y = awkward(seed, 40 if seed % 4 < 2 else 3000)
    model = [LDA, QDA][seed % 2]().fit(X, y)
    rows, screen = as_rows(np.vstack([X[:20], X[:5] * 1000])), model.screen_.costs
    distances, costs = screen.distances(rows.floats), screen(rows.floats)
    for i in range(len(rows)):
        scores = model.fit_.scores(rows.exact(i))
        for k in range(3):
            distance = Fraction(str(model.fit_.distance(rows.exact(i), k)))
            assert abs(distance - Fraction(distances[k, i])) <= screen.error(distances[k, i])
            gap = float(2 * (scores[0] - scores[k])) - (costs[k, i] - costs[0, i])
            assert abs(gap) <= screen.error(costs[[0, k], i]).sum()


@pytest.mark.parametrize("seed", range(12))
def test_rows_ever_closer_to_a_boundary_get_the_exact_verdict(seed):
    X, y = awkward(seed, 600)
    model = [LDA, QDA][seed % 2]().fit(X, y)

    def exactly(row):
        return model.fit_.best(as_rows([row]).exact(0))

    inner = X[0]
    outer = next(row for row in X if exactly(row) != exactly(inner))
    for _ in range(55):
        middle = (inner + outer) / 2
        assert model.decide([middle]) == [exactly(middle)]
        inner, outer = (middle, outer) if exactly(middle) == exactly(inner) else (inner, middle)


@pytest.mark.parametrize("seed", range(8))
def test_leave_one_out_is_a_refit_on_awkward_data(seed):
    (X, y), kind = awkward(seed, 24), [LDA, QDA][seed % 2]
    refits = [kind().fit(np.delete(X, i, 0), np.delete(y, i)).decide(X[[i]])[0] for i in range(len(X))]
    found = kind().fit(X, y).leave_one_out().verdicts
    assert [found[i] for i in range(len(X))] == refits


@pytest.mark.parametrize("kind", [LDA, QDA])
def test_a_column_that_others_determine_to_thirty_digits(kind):
    X = [[a, b, c + 10**9, a + b + d / 10**30] for a, b, c, d in EXACT]
    model, usual = kind().fit(X, SPECIES), kind().fit(IRIS, SPECIES)
    assert model.leave_one_out().misclassified == usual.leave_one_out().misclassified
    found = model.predict_proba([*X, [0, 0, 0, 10**400]])
    assert np.abs(found - usual.predict_proba([*EXACT, [0, 0, 0, 10**400]])).max() < 1e-10


@pytest.mark.parametrize("kind", [LDA, QDA])
def test_exact_values_wait_until_they_are_read_and_ignore_later_changes(kind):
    X = IRIS.copy()
    model = kind().fit(X, SPECIES)
    X[:] = 0
    assert (model.predict_proba(IRIS).argmax(axis=1) == np.arange(150) // 50).sum() == 147
    assert "fit" not in vars(model.screen_)
    assert model.means_[0, 0] == sp.Rational(5006, 1000)


def test_a_column_that_is_almost_always_zero():
    draw, y = np.random.default_rng(0), np.arange(6000) % 2
    X = np.column_stack([draw.normal(y).round(2), np.isin(range(6000), [2, 3])])
    model, peer = (
        QDA(estimator="mle").fit(X, y),
        discriminant_analysis.QuadraticDiscriminantAnalysis().fit(X, y),
    )
    assert (model.predict(X) == peer.predict(X)).all()
    assert "fit" not in vars(model.screen_)


@pytest.mark.parametrize("kind", [str, np.int8, float])
def test_a_rare_class_among_many_rows(kind):
    y = np.arange(5000) % 2 * 2
    y[[1, 7]] = 1
    model = LDA().fit((y * 100 + np.arange(5000) % 7)[:, None], y.astype(kind))
    assert model.predict([[0], [100], [200]]).tolist() == np.arange(3).astype(kind).tolist()


@pytest.mark.parametrize(
    ("load", "priors"),
    [
        (datasets.load_wine, None),
        (datasets.load_wine, [0.1, 0.2, 0.7]),
        (datasets.load_breast_cancer, [0.9, 0.1]),
        (datasets.load_digits, None),
    ],
)
def test_coefficients_agree_with_scikit_learn(load, priors):
    X, y = load(return_X_y=True)
    ours, theirs = (
        LDA(priors, "mle").fit(X, y),
        discriminant_analysis.LinearDiscriminantAnalysis(priors=priors),
    )
    theirs.fit(X, y)
    for found, expected in [
        (ours.coef_, theirs.coef_),
        (ours.intercept_, theirs.intercept_),
        (ours.decision_function(X), theirs.decision_function(X)),
    ]:
        np.testing.assert_allclose(found, expected, rtol=1e-6, atol=1e-8, strict=True)


def test_log_odds_keep_their_digits_far_from_the_origin():
    far = 10**30
    model = LDA().fit([[far], [far + 2], [far + 4], [far + 6]], list("aabb"))
    assert model.coef_.tolist() == [[2]]
    assert np.allclose(model.decision_function([[far], [far + 3], [far + 4]]), [-6, 0, 2])
