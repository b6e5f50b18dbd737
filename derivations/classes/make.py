"""Write the two simulated tables, and every report and plot in this folder."""

import math
import random
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

from symbayes.cli import main

COMMANDS = [
    "classify iris.csv -l species -p 5.9,3.2,4.8,1.8 -o iris-lda.md --plot iris-lda.png",
    "classify iris.csv -l species -m qda -p 5.9,3.2,4.8,1.8 -o iris-qda.md",
    "project iris.csv -l species -o iris-fisher.md --plot iris-axes.png",
    "project iris.csv -l species -m pca -o iris-pca.md --figure pairs --plot iris-pairs.png",
    "classify athletes.csv -l sport -p 182,74 -o athletes-lda.md --figure histogram --plot athletes-w.png",
    "classify athletes.csv -l sport -m qda -p 182,74 -o athletes-qda.md --plot athletes.png",
    "classify moons.csv -l moon -m qda -o moons.md --plot moons.png",
]


def athletes(draw: random.Random) -> Iterator[str]:
    """Runners are light and much alike; wrestlers come in every weight."""
    yield "height,weight,sport"
    for sport, mean, spread, base, slope, noise in [
        ("runner", 176, 7, 62, 0.6, 3),
        ("wrestler", 174, 9, 80, 1.2, 9),
    ]:
        for _ in range(40):
            height = draw.gauss(mean, spread)
            yield f"{height:.0f},{draw.gauss(base + slope * (height - mean), noise):.1f},{sport}"


def moons(draw: random.Random) -> Iterator[str]:
    """Two half circles that reach into each other."""
    yield "x,y,moon"
    for moon, side in [("upper", 1), ("lower", -1)]:
        for step in range(100):
            angle = math.pi * step / 99
            x, y = side * (math.cos(angle) - 0.5), side * (math.sin(angle) - 0.25)
            yield f"{draw.gauss(x, 0.1):.3f},{draw.gauss(y, 0.1):.3f},{moon}"


if __name__ == "__main__":
    with chdir(Path(__file__).parent):
        for table in (athletes, moons):
            Path(f"{table.__name__}.csv").write_text("\n".join(table(random.Random(1))) + "\n", "utf-8")
        for command in COMMANDS:
            main(command.split(), standalone_mode=False)
