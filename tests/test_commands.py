import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from symbayes.cli import main

COIN = ["derive", "theta ~ Beta(1,1)", "z ~ Binomial(5,theta)", "z = 4"]
EXAMPLES = sorted((Path(__file__).parents[1] / "derivations").glob("*.toml"))
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and named pipes")


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_json():
    answer = json.loads(run(*COIN, "--ask", "E[theta]", "--format", "json", "--check").stdout)["answers"]["a"]
    assert answer["result"] == {"text": "5/7", "latex": r"\frac{5}{7}", "decimal": "0.714286"}
    assert answer["steps"][0]["rule"] == "bayes-rule"
    assert answer["check"]["agrees"]


@pytest.mark.parametrize(
    ("data", "posterior"),
    [
        ("x = [3, 1/2]", "Gamma(3, 9/2)"),
        ("x = 3, 0.5", "Gamma(3, 9/2)"),
        ("x = {n = N, sum = S}", "Gamma(N + 1, S + 1)"),
        ("x > 5", "Gamma(1, 6)"),
    ],
)
def test_data_as_arguments(data, posterior):
    assert f"~ {posterior}" in run("derive", "r ~ Gamma(1, 1)", "x ~ Exponential(r)", data).stdout


def test_the_extension_picks_the_format(tmp_path):
    assert run(*COIN, "-o", tmp_path / "a.tex").stdout == ""
    assert (tmp_path / "a.tex").read_text().startswith(r"\documentclass")
    assert "documentclass" not in run(*COIN, "-f", "latex-fragment").stdout
    assert "$$" in run(*COIN, "-f", "markdown").stdout


def test_bad_input_writes_nothing(tmp_path):
    target = tmp_path / "a.md"
    target.write_text("before")
    result = run(*COIN[:-1], "z = 6", "-o", target)
    assert (result.exit_code, result.stdout, target.read_text()) == (2, "", "before")
    assert result.stderr.startswith("error: line 3: z = 6 is impossible")
    assert (
        run("derive", tmp_path / "missing.toml").exit_code
        == run(*COIN, "-o", tmp_path / "no/a.md").exit_code
        == 2
    )


def test_conjugate():
    assert "~ NegativeBinomial(v₁ + 1, v₂/(v₂ + 1))" in run("conjugate", "x ~ Poisson(lambda)").stdout
    assert "~ Dirichlet(v₁ + 1, v₂ + 1, v₃ + 1)" in run("conjugate", "x ~ Multinomial(n, [a, b, c])").stdout
    both = run(
        "conjugate", "x ~ Normal(m, S)", "S ~ InverseWishart(4, [[1, 0], [0, 1]])", "m ~ Normal([0, 0], S)"
    ).stdout
    assert "~ InverseWishart(" in both
    assert "no exponential family" in run("conjugate", "x ~ Uniform(0, theta)").stderr


def test_examples():
    assert {line.split()[0] for line in run("examples").stdout.splitlines()} == {
        path.stem for path in EXAMPLES
    } | {"iris", "athletes", "moons"}
    assert run("examples", "iris").stdout.count("\n") == 151
    assert "Beta(5, 2)" in run("examples", "drug-trial").stdout
    assert "did you mean 'drug-trial'" in run("examples", "drugtrial").stderr


def test_help_does_not_import_sympy():
    script = "import sys; from symbayes.cli import main; main(['derive', '--help'], standalone_mode=False)"
    script += "; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


@pytest.mark.parametrize("name", main.commands)
def test_help_has_an_example_and_fits(name):
    text = run(name, "--help").stdout
    assert f"    symbayes {name} " in text
    assert max(map(len, text.splitlines())) <= 80


def test_no_input_is_overwritten(tmp_path):
    problem = Path(shutil.copy(EXAMPLES[0], tmp_path))
    result = run("derive", problem, "-f", "text", "-o", problem)
    assert result.exit_code == 2 and "is an input" in result.stderr
    assert problem.read_bytes() == EXAMPLES[0].read_bytes()


def test_of_several_files_all_are_written_or_none(tmp_path):
    result = run(*COIN, "--plot", tmp_path / "a.png", "-o", tmp_path / "missing" / "a.md")
    assert result.exit_code == 2 and not list(tmp_path.iterdir())


def program(*arguments, **environment):
    command = [sys.executable, "-m", "symbayes", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, env=os.environ | environment, **pipes)


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp932"])
def test_a_console_that_is_not_utf8(encoding):
    out, err = program(*COIN, "--title", "壺", PYTHONIOENCODING=encoding).communicate()
    text = out.decode(encoding)
    assert not err and "?" not in text
    assert text.startswith("壺" if encoding == "cp932" else r"\u58fa")
    assert "p(theta | z = 4) = 30 theta^4 (1 - theta)" in text
    assert max(map(len, text.splitlines())) <= 80


@posix
def test_a_closed_pipe_ends_quietly():
    process = program(*COIN)
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 141)


@posix
def test_an_interrupt_ends_cleanly_and_writes_nothing(tmp_path):
    problem = tmp_path / "slow.toml"
    os.mkfifo(problem)
    process = program("derive", problem, "-o", tmp_path / "out.md")
    with problem.open("w"):  # returns once the command is reading it
        process.send_signal(signal.SIGINT)
        assert process.communicate() == (b"", b"Interrupted.\n")
    assert process.returncode == 130
    assert list(tmp_path.iterdir()) == [problem]


@posix
def test_long_work_shows_progress_on_a_terminal(tmp_path):
    problem, (screen, terminal) = tmp_path / "slow.toml", os.openpty()
    os.mkfifo(problem)
    command = [sys.executable, "-m", "symbayes", "derive", problem]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal)
    assert re.search(rb"working \(\d+ s\)", os.read(screen, 100))
    problem.write_text('model = "x ~ Beta(2, 3)"')
    assert b"Beta(2, 3)" in process.communicate()[0]


def test_a_problems_data_is_an_input_too(tmp_path):
    (tmp_path / "d.txt").write_text("x\n1\n")
    (tmp_path / "p.toml").write_text('model = "r ~ Gamma(1, 1); x ~ Poisson(r)"\ndata.x = { file = "d.txt" }')
    for command in (["derive", tmp_path / "p.toml"], ["check", tmp_path / "p.toml", "1"]):
        assert "is an input" in run(*command, "-o", tmp_path / "d.txt").stderr
    assert (tmp_path / "d.txt").read_text() == "x\n1\n"


def test_writing_the_review_sheet_again_keeps_its_decisions(tmp_path):
    quiz, sheet = EXAMPLES[0].parents[1] / "docs/grading", tmp_path / "review.csv"
    command = ["grade", quiz / "quiz.toml", quiz / "answers.csv", "-f", "review", "-o", sheet]
    run(*command)
    sheet.write_text(sheet.read_text().replace("S05,b,,,", "S05,b,0.5,half,"))
    assert run(*command).exit_code == 0 and "S05,b,0.5,half," in sheet.read_text()


def test_other_spellings_of_the_output_options(tmp_path):
    assert run(*COIN, "-f", "MD", "-o", "-").stdout == run(*COIN, "-f", "markdown").stdout
    assert "<img" in run("derive", "--plot", *COIN[1:], "-f", "html").stdout
    assert run("examples", "iris", "-o", tmp_path / "iris.html").exit_code == 2


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk():
    with open("/dev/full", "wb") as full:
        done = subprocess.run([sys.executable, "-m", "symbayes", *COIN], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2 and done.stderr.startswith(b"error: cannot write to standard output")
