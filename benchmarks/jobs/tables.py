"""Classifying and projecting, beside pandas and scikit-learn."""

from functools import partial

from benchmarks.job import Job


def write_table(columns, places, rows, draw):
    """Three classes that overlap, in correlated columns. With no `places`, numbers keep all 17 digits."""
    import numpy as np
    import pandas as pd

    random = np.random.default_rng(draw.getrandbits(32))
    y = random.integers(0, 3, rows)
    white = random.normal(size=(rows, columns)) + random.normal(size=(3, columns))[y] / columns**0.5
    X = white @ random.normal(size=(columns, columns)) * 3 + 10
    X = X if places is None else X.round(places)
    np.savez("table.npz", X=X, y=y)
    pd.DataFrame(X).add_prefix("x").assign(kind=np.array(["a", "b", "c"])[y]).to_csv("table.csv", index=False)


def our_model(method):
    import symbayes as sb

    return {"lda": sb.LDA, "qda": sb.QDA, "fisher": partial(sb.LDA, estimator="mle"), "pca": sb.PCA}[method]()


def their_model(method):
    if method == "pca":
        from sklearn.decomposition import PCA

        return PCA()
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

    return QuadraticDiscriminantAnalysis() if method == "qda" else LinearDiscriminantAnalysis()


def fitted(model, method, X, y):
    """The share of rows that are classified rightly, or the spread along the first axis."""
    model.fit(X, y)
    return [
        float((model.predict(X) == y).mean() if method in ("lda", "qda") else model.transform(X)[:, 0].std())
    ]


def on_arrays(model_for, method):
    import numpy as np

    return partial(fitted, model_for(method), method, **np.load("table.npz"))


def script(method):
    """It leaves out the working and the leave-one-out accuracy, which the command also gives."""
    import pandas as pd

    table = pd.read_csv("table.csv")
    return partial(fitted, their_model(method), method, table.drop(columns="kind"), table["kind"])


def job(name, method, sizes, columns=10, places=6):
    command = ["classify" if method in ("lda", "qda") else "project", "table.csv", "-l", "kind", "-m", method]
    return Job(
        name,
        f"rows × {columns}",
        sizes,
        partial(write_table, columns, places),
        partial(on_arrays, our_model, method),
        lambda: command,
        "scikit-learn",
        partial(on_arrays, their_model, method),
        partial(script, method),
        warm_up=1000,
    )


JOBS = [
    job("lda", "lda", (150, 10**5, 10**6)),
    job("qda", "qda", (150, 10**5, 10**6)),
    job("lda-17-digits", "lda", (10**4, 10**5), columns=64, places=None),
    job("fisher", "fisher", (10**5, 10**6)),
    job("pca", "pca", (10**5, 10**6)),
]
