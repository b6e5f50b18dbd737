"""Fisher's projection and principal components."""

import pickle
from decimal import Decimal

import numpy as np
import pytest
import sklearn
import sympy as sp
from sklearn import base, datasets, decomposition, discriminant_analysis, pipeline, preprocessing

from symbayes.core.errors import SymbayesError
from symbayes.discriminant.containers import as_rows
from symbayes.discriminant.estimators import LDA, PCA

IRIS, SPECIES = datasets.load_iris(return_X_y=True)


def floats(values):
    return np.array(sp.Matrix(values).evalf(), float)


def test_fishers_iris():
    model = LDA().fit(IRIS, SPECIES)
    for t in model.eigenvalues_:
        assert sp.expand(207158224311974679 * t**2 - 6727943991516423017 * t + 1903222317614917304) == 0
    assert floats(model.eigenvalues_).round(9).ravel().tolist() == [32.191929198, 0.285391043]
    assert floats(model.axes_)[0].round(6).tolist() == [-0.829378, -1.534473, 2.201212, 2.810460]


def test_principal_components_of_iris():
    values = PCA().fit(IRIS).eigenvalues_
    assert floats(values).round(8).ravel().tolist() == [4.22824171, 0.24267075, 0.07820950, 0.02383509]
    assert abs(values[0].polynomial.subs("t", sp.N(values[0], 80))) < 1e-55


@pytest.mark.parametrize("load", [datasets.load_iris, datasets.load_wine, datasets.load_digits])
def test_agreement_with_scikit_learn(load):
    X, y = load(return_X_y=True)
    assert np.allclose(PCA(3).fit_transform(X), decomposition.PCA(3, svd_solver="full").fit_transform(X))
    standard = decomposition.PCA(2, svd_solver="full").fit_transform(preprocessing.scale(X))
    assert np.allclose(PCA(2, standardise=True, estimator="mle").fit_transform(X), standard)
    peer = discriminant_analysis.LinearDiscriminantAnalysis().fit_transform(X, y)
    assert np.allclose(np.abs(LDA(estimator="mle").fit_transform(X, y)), np.abs(peer))


def test_standardising_changes_pca_but_not_fisher():
    scaled = IRIS * [1, 2, 4, 8]
    assert LDA().fit(scaled, SPECIES).eigenvalues_ == LDA().fit(IRIS, SPECIES).eigenvalues_
    assert not np.allclose(floats(PCA().fit(scaled).eigenvalues_), floats(PCA().fit(IRIS).eigenvalues_))


def test_repeated_eigenvalues_and_zero_weights():
    model = PCA().fit([[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 3], [0, 0, -3]])
    assert model.eigenvalues_ == [sp.Rational(18, 5), sp.Rational(2, 5), sp.Rational(2, 5)]
    assert np.allclose(floats(model.axes_), [[0, 0, 1], [1, 0, 0], [0, 1, 0]])
    assert "repeated" in model.projection().text()


def test_the_first_of_equal_weights_is_positive():
    axes = PCA(standardise=True).fit([[0, 5], [1, 3], [2, 4], [3, 0]]).axes_
    assert np.allclose(floats(axes) * 2**0.5, [[1, -1], [1, 1]])


def test_rows_far_from_the_origin_keep_their_digits():
    far = [[Decimal(str(v)) + 10**18 for v in row] for row in IRIS]
    assert np.allclose(PCA().fit_transform(far), PCA().fit_transform(IRIS))


def test_means_on_one_line_give_one_axis():
    X = [[k + dx, k + dy] for k in (0, 3, 6) for dx, dy in [(0, 0), (1, 0), (0, 2)]]
    assert LDA().fit_transform(X, np.repeat([0, 1, 2], 3)).shape == (9, 1)


def test_refusals():
    with pytest.raises(SymbayesError, match="from 1 to 2"):
        LDA(n_components=3).fit_transform(IRIS, SPECIES)
    with pytest.raises(SymbayesError, match="same mean"):
        LDA().fit_transform([[0], [2], [-1], [3]], [0, 0, 1, 1])
    with pytest.raises(SymbayesError, match="constant"):
        PCA().fit([[1, 2]])


@pytest.mark.parametrize("share", [0.5, 0.95, 0.999])
def test_a_share_of_the_variance_chooses_the_number_of_axes(share):
    X = datasets.load_iris().data
    found = PCA(share).fit(X).explained_variance_ratio_
    assert list(map(float, found)) == pytest.approx(decomposition.PCA(share).fit(X).explained_variance_ratio_)


@pytest.mark.parametrize("stray", [0.5, 0.125001, 1e7, -1e14, 1e15, 1e308, 0.1 + 0.2, 5e-324])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.filterwarnings("error")
def test_one_long_number_among_many_short_ones(stray, order):
    whole = np.random.default_rng(0).integers(-999, 999, (300_000, 2))
    X = np.array(whole / 10, order=order)
    whole[-7, 0], X[-7, 0] = 0, stray
    x, (a, b) = sp.Rational(str(stray)), (sp.Rational(int(total), 10) for total in whole.sum(axis=0))
    squares = sp.Rational(int((whole**2).sum()), 100) + x**2
    variance = (squares - ((a + x) ** 2 + b**2) / len(X)) / (len(X) - 1)
    assert PCA().fit(X).projection_.axes.total == variance


@pytest.mark.parametrize("far", [1, 1e6, 1e13])
def test_the_errors_of_coordinates_are_bounded(far):
    model, new = PCA().fit(IRIS), np.vstack([IRIS[::10], IRIS[0] * far])
    values, errors = model.projection_.floats(as_rows(new))
    for row, k in np.ndindex(values.shape):
        exact = sp.N(model.projection_.coordinate(as_rows(new), k, row), 40)
        assert abs(sp.Rational(values[row, k]) - exact) <= errors[row, k]
    assert errors[:-1].max() < 1e-8 * far


def test_pca_keeps_no_rows():
    X = np.tile(IRIS, (100, 1))
    model, expected = PCA(2).fit(X), decomposition.PCA(2).fit(X).transform(IRIS)
    X[:] = 0
    assert len(saved := pickle.dumps(model)) < 2000
    assert np.allclose(pickle.loads(saved).transform(IRIS), expected)


@pytest.mark.parametrize("load", [datasets.load_iris, datasets.load_wine, datasets.load_digits])
@pytest.mark.parametrize("standardise", [False, True])
def test_components_and_the_way_back(load, standardise):
    X = load().data + 3
    scaler = preprocessing.StandardScaler(with_mean=False, with_std=standardise)
    peer = pipeline.make_pipeline(scaler, decomposition.PCA(3, svd_solver="full")).fit(X)
    model = PCA(3, standardise, "mle").fit(X)
    assert np.allclose(model.components_, peer[1].components_)
    assert np.allclose(model.explained_variance_, peer[1].explained_variance_ * (1 - 1 / len(X)))
    assert np.allclose(model.inverse_transform(model.transform(X)), peer.inverse_transform(peer.transform(X)))
    with pytest.raises(SymbayesError, match="a row needs 3 values"):
        model.inverse_transform([[1, 2]])


@pytest.mark.parametrize(("model", "headings"), [(PCA(2), ["PC1", "PC2"]), (LDA(), ["LD1", "LD2"])])
def test_output_as_a_data_frame(model, headings):
    X = datasets.load_iris(as_frame=True).data.set_axis(range(500, 650))
    steps = pipeline.make_pipeline(preprocessing.StandardScaler(), model)
    plain = base.clone(steps).fit_transform(X, SPECIES)
    framed = base.clone(base.clone(steps).set_output(transform="pandas"))
    found = [framed.fit_transform(X, SPECIES), pickle.loads(pickle.dumps(framed)).transform(X)]
    with sklearn.config_context(transform_output="pandas"):
        found.append(base.clone(steps).fit(X, SPECIES).transform(X))
        assert isinstance(
            base.clone(model).set_output(transform="default").fit_transform(X, SPECIES), np.ndarray
        )
    for frame in found:
        assert list(frame) == headings
        assert frame.index.equals(X.index)
        assert np.allclose(frame, plain)
    assert list(framed[1].feature_names_in_) == list(X)
    assert not hasattr(base.clone(model).fit(IRIS, SPECIES), "feature_names_in_")
    with pytest.raises(SymbayesError, match="pandas"):
        model.set_output(transform="panda")


@pytest.mark.parametrize("scale", [1e20, 1e60, 1e150])
def test_the_least_axis_keeps_its_digits_beside_a_vast_one(scale):
    X = np.random.default_rng(0).normal(size=(50, 3)) @ [[1, 2, 1], [0, 1, 3], [1, 0, 1]]
    X *= [1 / scale, 1, scale]
    model = PCA().fit(X)
    spreads = model.transform(X).std(axis=0, ddof=1)
    assert spreads == pytest.approx(np.sqrt(model.explained_variance_), rel=1e-9, abs=0)
