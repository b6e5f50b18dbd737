"""The manual's examples run: `pycon` blocks as doctests, `console` blocks as commands, `toml` ones as problems."""

import doctest
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import symbayes as sb
from symbayes.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


@pytest.fixture(autouse=True)
def at_the_root(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "pycon")], ids=lambda page: page.name
)
def test_python(page):
    test = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=FLAGS).run(test).failed == 0


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "console")], ids=lambda page: page.name
)
def test_commands(page):
    for block in blocks(page, "console"):
        for command, expected in re.findall(
            r"^\$ symbayes (.*)\n((?:(?!\$ ).*\n)*)", block.replace("\\\n", ""), re.MULTILINE
        ):
            output = CliRunner().invoke(main, shlex.split(command), catch_exceptions=False).output
            assert doctest.OutputChecker().check_output(expected, output, FLAGS), f"{command}\n{output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_problems_and_links(page):
    for block in blocks(page, "toml"):
        assert "model" not in block or sb.Problem.from_toml(block).solve()
    for target in re.findall(r"\]\((?!http)([^)#\s]+)[^)]*\)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target


def test_the_architecture_page_adds_a_distribution_in_one_file(tmp_path):
    (source,) = blocks(ROOT / "docs/architecture.md", "python")
    shutil.copytree(ROOT / "symbayes", tmp_path / "symbayes")
    (tmp_path / "symbayes/distributions/families/ramp.py").write_text(source, encoding="utf-8")
    script = "import symbayes as sb; print(sb.Model.from_text('x ~ Ramp(3)').observe().ask('E[x]').result)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True).strip() == "2"
