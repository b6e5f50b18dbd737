"""The slips in a student's working, as lines of feedback."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from symbayes.check.proofread.documents import verify
from symbayes.core.errors import SymbayesError
from symbayes.files.documents.passages import SUFFIXES


def slips_in(files: Iterable[Path]) -> Iterator[str]:
    """The problem is not consulted and no value is shown, so nothing gives an answer away."""
    for file in (file for file in files if file.suffix.lower() in SUFFIXES):
        try:
            findings = verify(file).findings
        except SymbayesError:
            continue  # grading reports an unreadable file itself
        for link, *_ in (finding for finding in findings if finding[0].file == str(file)):
            cell = f", cell {link.cell}" if link.cell else ""
            claim = f"{link.left} {link.relation} {link.right}"
            yield f"{file.name}{cell}, line {link.line}: {claim} does not hold"
