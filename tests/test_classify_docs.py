"""The page on classifiers, and the worked classifiers, say what the product does."""

import re
import runpy
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from symbayes.cli import main

ROOT = Path(__file__).parents[1]
WORKED = ROOT / "derivations/classes"


@pytest.fixture(autouse=True)
def beside_the_tables(tmp_path, monkeypatch):
    for table in WORKED.glob("*.csv"):
        shutil.copy(table, tmp_path)
    monkeypatch.chdir(tmp_path)


def test_the_commands_that_write_files():
    page = (ROOT / "docs/classify.md").read_text(encoding="utf-8")
    for command in re.findall(r"^symbayes (.+)", page, re.MULTILINE):
        assert CliRunner().invoke(main, command.split()).exit_code == 0
    assert Path("regions.png").read_bytes().startswith(b"\x89PNG")
    assert Path("scores.csv").read_text(encoding="utf-8").startswith("row,PC1,PC2,species")


@pytest.mark.parametrize("command", runpy.run_path(str(WORKED / "make.py"))["COMMANDS"])
def test_the_worked_reports_hold_the_present_figures(command):
    words = re.split(" --(?:figure|plot)", command)[0].split()
    assert CliRunner().invoke(main, words).exit_code == 0
    name = words[words.index("-o") + 1]
    made, kept = (
        re.findall(r"\d[\d./]+", path.read_text(encoding="utf-8")) for path in (Path(name), WORKED / name)
    )
    assert made == kept
