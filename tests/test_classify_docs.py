"""The pages on tables and classifiers, and the worked classifiers, say what the product does."""

import doctest
import re
import runpy
import shlex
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


@pytest.mark.parametrize("page", ["classify.md", "tables.md"])
def test_the_examples_run(page):
    path = ROOT / "docs" / page
    failed, tried = doctest.testfile(str(path), module_relative=False, encoding="utf-8")
    assert tried and not failed
    for command in re.findall(r"^\$ symbayes (.+)", path.read_text(encoding="utf-8"), re.MULTILINE):
        assert CliRunner().invoke(main, shlex.split(command)).exit_code == 0


@pytest.mark.parametrize("command", runpy.run_path(str(WORKED / "make.py"))["COMMANDS"])
def test_the_worked_reports_hold_the_present_figures(command):
    words = command.partition(" --plot")[0].split()
    assert CliRunner().invoke(main, words).exit_code == 0
    name = words[words.index("-o") + 1]
    made, kept = (
        re.findall(r"\d[\d./]+", path.read_text(encoding="utf-8")) for path in (Path(name), WORKED / name)
    )
    assert made == kept
