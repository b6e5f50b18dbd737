"""Time `symbayes classify` and `sb.LDA` beside pandas and scikit-learn: python benchmarks/classify.py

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

# rows, columns and decimal places; None leaves all 17 digits
SIZES = [(150, 10, 6), (100_000, 10, 6), (1_000_000, 10, 6), (100_000, 64, None)]
PEERS = {"LDA": LinearDiscriminantAnalysis, "QDA": QuadraticDiscriminantAnalysis}
OURS = "from symbayes.cli import main; main()"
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


def sample(rows, columns, places):
    draw = np.random.default_rng(0)
    y = draw.integers(0, 3, rows)
    X = draw.normal(size=(rows, columns)) @ draw.normal(size=(columns, columns)) + 10 + y[:, None]
    return X if places is None else X.round(places), y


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


def measure(rows, columns, places, repeats, folder):
    X, y = sample(rows, columns, places)
    size, path = (
        f"{rows:,} × {columns}, {f'{places} decimals' if places else '17 digits'}",
        Path(folder, "t.csv"),
    )
    pd.DataFrame(X).add_prefix("x").assign(kind=np.array(["one", "two", "three"])[y]).to_csv(
        path, index=False
    )
    command = [OURS, "classify", path, "--label", "kind"]
    memory = megabytes(*command)
    times = side_by_side(lambda: python(*command), lambda: python(SCRIPT, path), repeats)
    print(f"| command, {memory:.0f} MB | {size} | {times} |", flush=True)
    for name, peer in PEERS.items() if rows >= 100_000 else ():
        tasks = (lambda kind=kind: kind().fit(X, y).predict(X) for kind in (getattr(sb, name), peer))
        print(f"| {name} fit and predict | {size} | {side_by_side(*tasks, repeats)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats = parser.parse_args().repeats
    compileall.compile_dir(Path(sb.__file__).parent, quiet=1)  # as installing does
    print(f"{os.cpu_count()} cores\n\n| Task | Data | symbayes | Peer | Ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for size in SIZES:
            measure(*size, repeats, folder)
