"""The options of a classifier: how covariances are pooled and divided, and the priors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from flint import fmpq

from symbayes.core import limits
from symbayes.core.errors import SymbayesError, suggest
from symbayes.discriminant.entries import rational

ESTIMATORS = ("unbiased", "mle")
_NEARLY = fmpq(1, 10**12)  # how far from 1 floats such as [1/3, 1/3, 1/3] may sum


@dataclass(frozen=True)
class Method:
    """`priors` is "frequencies", "equal" or one positive weight for each class."""

    is_pooled: bool
    estimator: str
    priors: str | tuple[fmpq, ...] = "frequencies"

    def __post_init__(self) -> None:
        if self.estimator not in ESTIMATORS:
            raise SymbayesError(
                f"unknown estimator '{self.estimator}'{suggest(str(self.estimator), ESTIMATORS)}"
            )

    def divisor(self, rows: int, classes: int = 1) -> int:
        return rows - classes if self.estimator == "unbiased" else rows

    def divisor_words(self, rows: int, classes: int = 1) -> str:
        formula = "n" if self.estimator == "mle" else "n − 1" if classes == 1 else "n − K"
        return f"{formula} = {self.divisor(rows, classes)}"

    def weights(self, counts: Sequence[int]) -> list[fmpq]:
        """The priors, up to a common factor."""
        if isinstance(self.priors, tuple):
            return list(self.priors)
        return [fmpq(1 if self.priors == "equal" else size) for size in counts]


def check_classes(labels: list[Any]) -> None:
    if len(labels) < 2:
        raise SymbayesError(f"every row is in class '{labels[0]}'; at least two classes are needed")
    limits.at_most(
        len(labels), limits.CLASSES, "there are more than {} classes; is this the column of labels?"
    )


def read_priors(given: Any, labels: list[Any]) -> str | tuple[fmpq, ...]:
    if given is None or (isinstance(given, str) and given in ("frequencies", "equal")):
        return given or "frequencies"
    classes = ", ".join(map(str, labels))
    if isinstance(given, str) or not hasattr(given, "__len__"):
        raise SymbayesError(f"priors must be 'frequencies', 'equal' or a probability for each of {classes}")
    if isinstance(given, Mapping) or hasattr(given, "iloc"):
        by_name = {str(label): prior for label, prior in given.items()}
        if set(by_name) == set(map(str, labels)):
            given = [by_name[str(label)] for label in labels]
        else:
            raise SymbayesError(f"priors are given for {', '.join(by_name)}, but the classes are {classes}")
    if len(given) != len(labels):
        raise SymbayesError(f"{len(given)} priors are given for the {len(labels)} classes {classes}")
    priors = tuple(map(rational, given))
    for label, prior, written in zip(labels, priors, given, strict=True):
        if prior <= 0:
            raise SymbayesError(f"the prior of '{label}' must be positive, not {written}")
    if abs(sum(priors, fmpq(-1))) > _NEARLY:
        raise SymbayesError(f"the priors must sum to 1, not {sum(priors)}")
    return priors
