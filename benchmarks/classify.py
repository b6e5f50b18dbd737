"""Time `symbayes classify`, `sb.LDA` and `sb.QDA` beside pandas and scikit-learn: python benchmarks/classify.py

Each pair runs in turn on the same seeded data, and the best time of each is reported. It needs a Unix.
"""

import argparse
import compileall
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

import symbayes as sb

# rows, columns, classes and decimal places; None leaves all 17 digits
COMMANDS = [(150, 10, 3, 6), (100_000, 10, 3, 6), (1_000_000, 10, 3, 6), (100_000, 64, 3, None)]
FITS = [*COMMANDS[1:], (100_000, 2, 2, 1), (100_000, 5, 5, 0), (100_000, 30, 2, 4), (100_000, 30, 10, 2)]
PEERS = {"LDA": LinearDiscriminantAnalysis, "QDA": QuadraticDiscriminantAnalysis}
OURS = "from symbayes.cli import program; program()"
# It leaves out the working and the leave-one-out accuracy, which the command also gives.
SCRIPT = """
import sys
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import confusion_matrix

table = pd.read_csv(sys.argv[1])
X, y = table.drop(columns="kind"), table["kind"]
print(confusion_matrix(y, LinearDiscriminantAnalysis().fit(X, y).predict(X)))
"""


def sample(rows, columns, classes, places):
    """Classes that overlap, in correlated columns; and a description."""
    draw = np.random.default_rng(0)
    y = draw.integers(0, classes, rows)
    white = draw.normal(size=(rows, columns)) + draw.normal(size=(classes, columns))[y] / columns**0.5
    X = white @ draw.normal(size=(columns, columns)) * 3 + 10
    size = (
        f"{rows:,} × {columns}, {classes} classes, {'17 digits' if places is None else f'{places} decimals'}"
    )
    return X if places is None else X.round(places), y, size


def named(X, y):
    return pd.DataFrame(X).add_prefix("x"), "class " + pd.Series(y).astype(str)


def side_by_side(ours, theirs, repeats):
    def seconds(task):
        start = time.perf_counter()
        task()
        return time.perf_counter() - start

    first, second = map(min, zip(*((seconds(ours), seconds(theirs)) for _ in range(repeats)), strict=True))
    return f"{first:.3f} s | {second:.3f} s | {second / first:.1f}×"


def python(*words):
    subprocess.run([sys.executable, "-c", *words], check=True, stdout=subprocess.DEVNULL)


def megabytes(*words):
    """The command's peak memory. A small process starts it, since a child's peak starts at its parent's."""
    watcher = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peak = int(subprocess.check_output([sys.executable, "-c", watcher, sys.executable, "-c", *words]))
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def time_command(X, y, size, repeats, path):
    frame, labels = named(X, y)
    frame.assign(kind=labels).to_csv(path, index=False)
    command = [OURS, "classify", path, "--label", "kind"]
    memory = megabytes(*command)
    times = side_by_side(lambda: python(*command), lambda: python(SCRIPT, path), repeats)
    print(f"| command, {memory:.0f} MB | {size} | {times} |", flush=True)


def time_fits(X, y, size, repeats):
    def task(kind, method, X, y):
        return lambda: getattr(kind().fit(X, y), method)(X)

    for form, method, data in [("array", "predict", (X, y)), ("frame", "predict_proba", named(X, y))]:
        for name, peer in PEERS.items():
            times = side_by_side(task(getattr(sb, name), method, *data), task(peer, method, *data), repeats)
            print(f"| {name} fit and {method}, {form} | {size} | {times} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats = parser.parse_args().repeats
    compileall.compile_dir(Path(sb.__file__).parent, quiet=1)  # as installing does
    print(f"{os.cpu_count()} cores\n\n| Task | Data | symbayes | Peer | Ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for shape in COMMANDS:
            time_command(*sample(*shape), repeats, Path(folder, "table.csv"))
    for shape in FITS:
        time_fits(*sample(*shape), repeats)
