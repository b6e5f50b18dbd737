"""Whatever a document holds, proofreading it gives a report or a `SymbayesError`."""

import json
import random
import re
from pathlib import Path

import pytest

from symbayes.check.proofread.documents import verify
from symbayes.core.errors import LimitError, SymbayesError

LINES = [
    line.replace("⏎", "\n")
    for file in sorted((Path(__file__).parent / "proofreading").glob("*.txt"))
    for line in file.read_text(encoding="utf-8").splitlines()
]
TOKENS = sorted({token for line in LINES for token in re.findall(r"\\[A-Za-z]+|\S", line)})
STRANGERS = ["\n", "\n\n", "\r", "\0", "\f", "\u2028", "\u202e", "```", "<!--", "\\\\", "$$", "#1", "٣"]


def damaged(draw):
    parts = re.findall(r"\\[A-Za-z]+|.", "\n".join(draw.sample(LINES, 2)), re.DOTALL)
    for _ in range(draw.randint(1, 6)):
        at = draw.randrange(len(parts) + 1)
        new = draw.choice([[], [draw.choice(TOKENS)], [draw.choice(STRANGERS)], parts[at : at + 5] * 2])
        parts[at : at + draw.randint(0, 2)] = new
    return "".join(parts)


@pytest.mark.parametrize("suffix", [".md", ".tex", ".ipynb"])
def test_a_damaged_document_gives_links_on_its_own_lines(tmp_path, suffix):
    draw, path = random.Random(suffix), tmp_path / f"note{suffix}"
    for _ in range(100):
        text = damaged(draw)
        notebook = json.dumps({"cells": [{"cell_type": "markdown", "source": text}]})
        path.write_text(notebook if suffix == ".ipynb" else text, encoding="utf-8")
        lines = len(re.split(r"\r\n?|\n", text))
        assert all(1 <= link.line <= lines for link in verify(path).links), text


@pytest.mark.parametrize(
    "unit",
    [
        *("-", "(", "`", "$", "> ", "\\[", "\\\\[", "\\left.", "\\verb|", "<table>", "|-\n", "\\text{", "1,"),
        *("\\begin{tabular}{c}", "\\begin{align}", "\\def\\a{", "\\def\\a{\\a\\a}\\a", "\\let\\a\\a\\a"),
    ],
)
@pytest.mark.parametrize("suffix", [".md", ".tex"])
def test_a_long_run_of_one_opener_spoils_nothing_before_it(tmp_path, unit, suffix):
    path = tmp_path / f"note{suffix}"
    path.write_text("So $1 + 1 = 3$.\n\n" + unit * (20_000 // len(unit)), encoding="utf-8")
    assert [finding[0].line for finding in verify(path).findings] == [1]


def test_brackets_past_the_limit_leave_one_link_unchecked(tmp_path):
    path = tmp_path / "note.md"
    path.write_text(f"${'(' * 5000}1{')' * 5000} = 2$ and $1 + 1 = 2$", encoding="utf-8")
    assert [str(link.verdict) for link in verify(path).links] == ["unchecked", "right"]


@pytest.mark.parametrize(
    "cells",
    [
        "3",
        "[3]",
        '[{"cell_type": "markdown"}]',
        '[{"cell_type": "markdown", "source": [1]}]',
        "[" * 10**5,
        "9" * 5000,
    ],
    ids=lambda cells: cells[:30],
)
def test_a_malformed_notebook_is_refused(tmp_path, cells):
    path = tmp_path / "note.ipynb"
    path.write_text(f'{{"cells": {cells}}}', encoding="utf-8")
    with pytest.raises(SymbayesError, match="notebook"):
        verify(path)


@pytest.mark.parametrize("limit", ["DOCUMENT_BYTES", "DOCUMENT_CHARACTERS"])
def test_a_document_past_a_limit_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(f"symbayes.core.limits.{limit}", 10)
    path = tmp_path / "note.md"
    path.write_text("So $1 + 1 = 2$.", encoding="utf-8")
    with pytest.raises(LimitError, match=r"note\.md: a document may have at most 10 "):
        verify(path)
